//! Coalition games that need no declaration, and what a coalition is worth.

use crate::diagnostic::{Result, error, warning};
use crate::eval::games::{Coalitional, Labels};
use crate::eval::{Builtin, Call, Subject, Value};
use crate::library::shared::arguments::non_negative;
use crate::library::strategic;
use crate::math::Rational;
use crate::model::coalition::{Bankruptcy, CoalitionGame, Voting};
use crate::solve::coalition::from_strategic;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("voting(weights, quota)", voting)
            .with_letters(super::letters::voting)
            .about(
                "The game in which a coalition is worth 1 if its weights reach the quota. \
                 `weights` is `{player: weight}`, or a list for players 1, 2, …. The quota is a \
                 number of votes, not a share of them.",
            )
            .example("assert worth(voting({a: 2, b: 1, c: 1}, quota: 3), {\"a\", \"c\"}) == 1"),
        Builtin::new("bankruptcy(claims, estate)", bankruptcy)
            .with_letters(super::letters::bankruptcy)
            .about(
                "The game in which a coalition is worth what is left of the estate once the \
                 others' claims are met. `claims` is `{player: claim}` or a list.",
            )
            .example(
                "assert nucleolus(bankruptcy({a: 100, b: 200, c: 300}, 200)) == {a: 50, b: 75, c: \
                 75}",
            ),
        Builtin::new("coalitional(g)", coalitional)
            .about(
                "The coalition game of a strategic game: each coalition is worth the total payoff \
                 that its members can guarantee against the rest by mixing their moves together.",
            )
            .example(
                "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert \
                 worth(coalitional(dilemma), {\"row\", \"column\"}) == 6",
            ),
        Builtin::new("worth(g, coalition)", worth)
            .with_letters(super::letters::worth)
            .about("What a set of players earns, or in a game of costs what it pays.")
            .example(
                "game pairs {\n  players = 1..100\n  coalition(s) = floor(len(s) / 2)\n}\nassert \
                 worth(pairs, {1, 2, 3}) == 1",
            ),
    ]
}

/// Reads the first argument, which gives each player a number that is not negative. `read` gives the
/// number, and whether it is negative.
pub(super) fn amounts<T>(
    call: &Call,
    noun: &str,
    read: impl Fn(&Value, &str) -> Result<(T, bool)>,
) -> Result<(Labels, Vec<T>)> {
    call.get(Subject, |value, role| {
        let (players, numbers): (Labels, Vec<&Value>) = match value {
            Value::Map(map) => (Labels::of(value, "player")?, map.values().collect()),
            Value::List(list) if list.is_empty() => (Labels::of(value, "player")?, Vec::new()),
            Value::List(list) => (Labels::numbered(list.len()), list.iter().collect()),
            _ => {
                return Err(value.mismatch(
                    role,
                    &format!("a map from each player to a {noun}, or a list of {noun}s"),
                ));
            }
        };
        let number = |(name, given): (String, &Value)| {
            let role = format!("the {noun} of `{name}`");
            match read(given, &role)? {
                (_, true) => Err(error!(BadValue, "{role} is negative: {}", given.brief())),
                (number, false) => Ok(number),
            }
        };
        let numbers = players.names().zip(numbers).map(number).collect::<Result<_>>()?;
        Ok((players, numbers))
    })
}

fn numbers(call: &Call, noun: &str) -> Result<(Labels, Vec<Rational>)> {
    amounts(call, noun, |given, role| given.exact(role).map(|own| (own.clone(), own.is_negative())))
}

fn voting(call: &mut Call) -> Result<Value> {
    let (players, weights) = numbers(call, "weight")?;
    let quota = call.get("quota", Value::exact)?.clone();
    let total: Rational = weights.iter().sum();
    let given = call.value("quota").brief();
    let votes = Value::from(&total).brief();
    if !quota.is_positive() {
        return Err(
            call.blame("quota", error!(BadValue, "the quota must be above 0, but it is {given}"))
        );
    }
    if quota > total {
        let error = error!(
            BadValue,
            "no coalition can reach the quota of {given}: all the weights add up to {votes}"
        );
        return Err(call.blame("quota", error));
    }
    if quota < Rational::ONE && total > Rational::ONE && weights.iter().all(Rational::is_integer) {
        let warning = warning!(
            Suspicious,
            "the quota counts votes, so {given} lets any one vote win"
        )
        .help(format!(
            "for that share of the votes, write `{given} * {votes}`; if any vote wins, write 1"
        ));
        call.machine.report(&call.blame("quota", warning));
    }
    Ok(Coalitional::new("voting", players, CoalitionGame::Voting(Voting { weights, quota })).into())
}

fn bankruptcy(call: &mut Call) -> Result<Value> {
    let (players, claims) = numbers(call, "claim")?;
    let estate = non_negative(call, "estate")?;
    let total: Rational = claims.iter().sum();
    if estate > total {
        let [estate, total] = [estate, total].map(|number| Value::from(number).brief());
        let error =
            error!(BadValue, "the estate of {estate} exceeds the claims, which add up to {total}");
        return Err(call.blame("estate", error.help("there is enough to pay every claim in full")));
    }
    let model = CoalitionGame::Bankruptcy(Bankruptcy { claims, estate });
    Ok(Coalitional::new("bankruptcy", players, model).into())
}

fn coalitional(call: &mut Call) -> Result<Value> {
    let game = strategic::game(call)?;
    let table = from_strategic::coalitional(&game.model, call.budget())?;
    Ok(Coalitional::new(&game.name, game.players.clone(), CoalitionGame::Table(table)).into())
}

fn worth(call: &mut Call) -> Result<Value> {
    let game = super::game(call)?;
    let coalition = call.get("coalition", |value, _| game.players.coalition(value))?;
    Ok(game.signed(&game.worth(call.machine, &coalition)?).into())
}
