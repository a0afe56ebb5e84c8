//! Coalition games that need no declaration, and what a coalition is worth.

use crate::diagnostic::{Result, error, warning};
use crate::eval::games::{Coalitional, Labels};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::non_negative;
use crate::library::strategic;
use crate::math::Rational;
use crate::model::coalition::{Bankruptcy, CoalitionGame, Voting};
use crate::solve::coalition::from_strategic;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("voting(weights, quota)", voting)
            .about("The game in which a coalition is worth 1 if its weights reach the quota. `weights` is `{player: weight}`, or a list for players 1, 2, …. The quota is a number of votes, not a share of them.")
            .example("assert worth(voting({a: 2, b: 1, c: 1}, quota: 3), {\"a\", \"c\"}) == 1"),
        Builtin::new("bankruptcy(claims, estate)", bankruptcy)
            .about("The game in which a coalition is worth what is left of the estate once the others' claims are met. `claims` is `{player: claim}` or a list.")
            .example("assert nucleolus(bankruptcy({a: 100, b: 200, c: 300}, 200)) == {a: 50, b: 75, c: 75}"),
        Builtin::new("coalitional(g)", coalitional)
            .about("The coalition game of a strategic game: each coalition is worth the total that a joint mix guarantees it against the rest.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert worth(coalitional(dilemma), {\"row\", \"column\"}) == 6"),
        Builtin::new("worth(g, coalition)", worth)
            .about("What a set of players earns, or in a game of costs what it pays.")
            .example("game pairs {\n  players = 1..100\n  coalition(s) = floor(len(s) / 2)\n}\nassert worth(pairs, {1, 2, 3}) == 1"),
    ]
}

/// The first argument: a number from 0 up for each player.
fn numbers(call: &Call, noun: &str) -> Result<(Labels, Vec<Rational>)> {
    call.get(0, |value, role| {
        let (players, numbers): (Labels, Vec<&Value>) = match value {
            Value::Map(map) => (Labels::of(value, "player")?, map.values().collect()),
            Value::List(list) if list.is_empty() => (Labels::of(value, "player")?, Vec::new()),
            Value::List(list) => (Labels::numbered(list.len()), list.iter().collect()),
            _ => {
                return Err(value
                    .mismatch(role, &format!("a map from each player to a {noun}, or a list of {noun}s")));
            }
        };
        let number =
            |(name, number): (String, &Value)| match number.exact(format_args!("the {noun} of `{name}`"))? {
                negative if negative.is_negative() => {
                    Err(error!(BadValue, "the {noun} of `{name}` is negative: {}", number.brief()))
                }
                number => Ok(number.clone()),
            };
        let numbers = players.names().zip(numbers).map(number).collect::<Result<_>>()?;
        Ok((players, numbers))
    })
}

fn voting(call: &mut Call) -> Result<Value> {
    let ((players, weights), quota) = (numbers(call, "weight")?, call.get(1, Value::exact)?.clone());
    let (total, given) = (Value::from(weights.iter().sum::<Rational>()), call.value(1).brief());
    if !quota.is_positive() {
        return Err(call.blame(1, error!(BadValue, "the quota must be above 0, but it is {given}")));
    }
    if quota < Rational::ONE && weights.iter().all(Rational::is_integer) && total > Value::from(Rational::ONE)
    {
        let warning = warning!(Suspicious, "the quota counts votes, so {given} lets any one vote win");
        let help = format!(
            "for that share of the votes, write `{given} * {}`; if any vote wins, write 1",
            total.brief()
        );
        call.machine.report(&call.blame(1, warning.help(help)));
    }
    if *call.value(1) > total {
        return Err(call.blame(
            1,
            error!(
                BadValue,
                "no coalition can reach the quota of {given}: all the weights add up to {}",
                total.brief()
            ),
        ));
    }
    Ok(Coalitional::new("voting", players, CoalitionGame::Voting(Voting { weights, quota })).into())
}

fn bankruptcy(call: &mut Call) -> Result<Value> {
    let ((players, claims), estate) = (numbers(call, "claim")?, non_negative(call, 1)?);
    let total = Value::from(claims.iter().sum::<Rational>());
    if *call.value(1) > total {
        let error = error!(
            BadValue,
            "the estate of {} exceeds the claims, which add up to {}",
            call.value(1).brief(),
            total.brief()
        );
        return Err(call.blame(1, error.help("there is enough to pay every claim in full")));
    }
    Ok(Coalitional::new("bankruptcy", players, CoalitionGame::Bankruptcy(Bankruptcy { claims, estate }))
        .into())
}

fn coalitional(call: &mut Call) -> Result<Value> {
    let game = strategic::game(call)?;
    let table = from_strategic::coalitional(&game.model, call.budget())?;
    Ok(Coalitional::new(&game.name, game.players.clone(), CoalitionGame::Table(table)).into())
}

fn worth(call: &mut Call) -> Result<Value> {
    let game = super::game(call)?;
    let coalition = call.get(1, |value, _| game.players.coalition(value))?;
    Ok(game.signed(&game.worth(call.machine, &coalition)?).into())
}
