//! `sustains`: whether two automata that play for ever are an equilibrium.

use itertools::Itertools;

use super::letters::share;
use super::strategies::{Pair, Strategy};
use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::{Builtin, Call, Machine, Value};
use crate::library::shared::letters::printed;
use crate::library::shared::lines::nothing_to_say;
use crate::library::shared::steps::{MOST_LINES, omitting};
use crate::library::strategic::letters::{Table, two_player_table};
use crate::math::algebra::{Condition, Decided, Formula, Signs};
use crate::render::markdown::markdown;
use crate::solve::repeated::letters::{Deviation, Repetition};

pub fn builtin() -> Builtin {
    Builtin::new("sustains(g, first, second?, discount:)", sustains)
        .about(
            "`{nash, subgame_perfect}`: whether two automata that play for ever are such an \
             equilibrium, against every deviation. `second` is `first` unless it is given. With a \
             letter as the discount, it says how patient the players must be.",
        )
        .example(
            "given 0 < d < 1\ngame dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert \
             sustains(dilemma, grim_trigger, discount: d).nash == (d >= 1/2)",
        )
}

fn sustains(call: &mut Call) -> Result<Value> {
    let table = two_player_table(call)?;
    if call.is_absent("discount") {
        return Err(error!(Arguments, "`sustains` needs a `discount`")
            .help("give one below 1, or a letter: `given 0 < d < 1`"));
    }
    let discount = share(call, "discount", false)?;
    let other = if call.is_absent("second") { "first" } else { "second" };
    let both = Strategy::both(call, ["first", other])?;
    both.iter().try_for_each(|strategy| strategy.need_automaton(call))?;
    let (letters, strategies) =
        (table.letters(), &mut Pair::new(call, &table.moves, both.each_ref()));
    let mut repetition = Repetition {
        game: &table.model,
        discount: discount.clone(),
        noise: Formula::ZERO,
        strategies,
        letters,
    };
    let (best, singles) = (repetition.best_deviation()?, repetition.single_deviations()?);
    let unprofitable =
        singles.iter().map(|one| Condition::new(&one.gain, Signs::AT_MOST_ZERO)).collect_vec();
    let is_perfect = best.is_none() && letters.all_hold(&unprofitable)?;
    let has_letters = singles.iter().chain(&best).any(|one| one.gain.as_number().is_none());
    let mut document = Document::default().paragraph(match &best {
        Some(_) if has_letters => "This is no equilibrium.".into(),
        Some(best) => {
            let (name, gain) =
                (table.game.players.name(best.player), table.teller.words(&best.gain));
            format!(
                "This is no equilibrium: {name} gains {gain} by playing {}.",
                plan(&table, best)
            )
        }
        None if is_perfect => {
            "This is a subgame-perfect equilibrium: no deviation gains after any history.".into()
        }
        None => "This is a Nash equilibrium, but it is not subgame-perfect.".into(),
    });
    if has_letters && best.is_some() {
        let lines = best_plans(call, &table, &both, &discount)?;
        document =
            document.then(gains("It would be one if each of these gains were at most 0:", lines));
    } else if has_letters {
        let lines = temptations(&table, &singles)?;
        document = document
            .then(gains("Subgame perfection needs each of these gains to be at most 0:", lines));
    } else if best.is_none() && !singles.is_empty() {
        let gains = singles.iter().map(|one| one.gain.clone()).collect_vec();
        let most = &singles[letters.greatest(&gains)?];
        let (lead, verb) = if is_perfect {
            ("The closest call", "changes their total by")
        } else {
            ("The reason", "gains")
        };
        document = document.paragraph(format!(
            "{lead}: {} {verb} {}.",
            for_one_round(&table, most),
            table.teller.words(&most.gain)
        ));
    }
    let is_grim =
        |strategy: &Strategy| strategy.value.own_name().as_deref() == Some("grim_trigger");
    if best.is_none() && !is_perfect && both.iter().any(is_grim) {
        let [kind, harsh] = [0, 1].map(|place| table.moves[0][place].brief());
        document = document
            .paragraph(
                "`grim_trigger` ignores its own defection, and so goes on cooperating with a \
                 player who will punish it. Either player's defection sets off this trigger:",
            )
            .verbatim(format!(
                "automaton({kind}, play: mood => mood,\n  next: (mood, mine, theirs) => if \
                 [mood, mine, theirs] == [{kind}, {kind}, {kind}] then {kind} else {harsh})"
            ));
    }
    let value = Value::map([("nash", best.is_none()), ("subgame_perfect", is_perfect)]);
    let words = markdown(&document);
    Ok(printed(value, document.caption("Exact; every deviation is covered.")).showing(words.into()))
}

/// Each deviation that gains most somewhere, so that the cases with this verdict can share their words.
fn best_plans(
    call: &mut Call,
    table: &Table,
    both: &[Strategy; 2],
    discount: &Formula,
) -> Result<Vec<String>> {
    let topic =
        (table.game.clone(), both.each_ref().map(|own| own.value.clone()), discount.clone());
    let bounds =
        [Condition::new(discount, Signs::AT_LEAST_ZERO), Condition::above(&Formula::ONE, discount)];
    Machine::throughout(call, topic, |call| {
        let (letters, game) = (table.letters(), &table.model);
        let cases = letters.explore(&bounds, || {
            let strategies = &mut Pair::new(call, &table.moves, both.each_ref());
            Repetition {
                game,
                discount: discount.clone(),
                noise: Formula::ZERO,
                strategies,
                letters,
            }
            .best_deviation()
            .or_else(nothing_to_say)
        })?;
        let line = |one: Deviation| {
            let (name, gain) = (table.game.players.name(one.player), table.teller.words(&one.gain));
            format!("by playing {}, {name} gains {gain}", plan(table, &one))
        };
        let found = cases.into_iter().filter_map(|case| case.result);
        Ok(found.unique_by(|one| one.gain.clone()).map(line).collect())
    })
}

/// These too are the same in every case.
fn temptations(table: &Table, singles: &[Deviation]) -> Result<Vec<String>> {
    let letters = table.letters();
    let restore = letters.enter_givens();
    let distinct = singles.iter().unique_by(|one| &one.gain);
    let can_gain =
        |one: &Deviation| letters.can_hold(&[Condition::new(&one.gain, Signs::POSITIVE)]);
    let lines: Decided<_> = distinct
        .filter_map(|one| can_gain(one).map(|can| can.then_some(one)).transpose())
        .map_ok(|one| {
            format!("{} gains {}", for_one_round(table, one), table.teller.words(&one.gain))
        })
        .try_collect();
    restore(letters);
    Ok(lines?)
}

fn gains(lead: &str, lines: Vec<String>) -> Document {
    if lines.is_empty() {
        return Document::default();
    }
    let list = Document::default().paragraph(lead).bullets(lines.iter().take(MOST_LINES).cloned());
    omitting(list, lines.len(), MOST_LINES, "deviation")
}

fn plan(table: &Table, Deviation { player, moves, .. }: &Deviation) -> String {
    let names = moves.iter().map(|&own| table.moves[*player].name(own)).collect_vec();
    if names.iter().all_equal() {
        format!("{} throughout", names[0])
    } else {
        format!("{}, and so on", names.join(", "))
    }
}

fn for_one_round(table: &Table, Deviation { player, history, moves, .. }: &Deviation) -> String {
    let round = |&[row, column]: &[usize; 2]| {
        format!("({}, {})", table.moves[0].name(row), table.moves[1].name(column))
    };
    let when = if history.is_empty() {
        "in the first round".into()
    } else {
        format!("once after {}", history.iter().map(round).join(", "))
    };
    format!(
        "by playing {} {when}, {}",
        table.moves[*player].name(moves[0]),
        table.game.players.name(*player)
    )
}
