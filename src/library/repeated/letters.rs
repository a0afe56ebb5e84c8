//! Matches with letters in the payoffs, the discount or the noise.

use itertools::Itertools;

use super::matches::rounds;
use super::strategies::{Pair, Strategy};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Lettered;
use crate::eval::{Call, Value};
use crate::library::shared::letters::printed;
use crate::library::strategic::letters::{Table, plainest, two_player_table};
use crate::math::algebra::{Condition, Formula};
use crate::model::formulas::{FormulaGame, Interval};
use crate::solve::repeated::letters::{Played, Repetition};

/// Reads a number from 0 to 1. Endless play needs a discount below 1.
pub fn share(call: &Call, parameter: &str, may_be_one: bool) -> Result<Formula> {
    call.get(parameter, |value, role| {
        let share = value.formula(role)?;
        let mut bounds = Interval { from: Formula::ZERO, to: Some(Formula::ONE) }.bounds(&share);
        bounds.extend((!may_be_one).then(|| Condition::above(&Formula::ONE, &share)));
        if call.letters().all_hold(&bounds)? {
            return Ok(share);
        }
        let range =
            if may_be_one { "from 0 to 1" } else { "at least 0 and below 1 in endless play" };
        Err(error!(BadValue, "{role} must be {range}, but it is {}", value.brief()))
    })
}

fn play(call: &mut Call, table: &Table, strategies: [&Strategy; 2]) -> Result<Played> {
    if !call.is_absent("samples") {
        return Err(call.blame(
            "samples",
            error!(NeedsNumbers, "play with letters cannot be sampled").help("leave `samples` out"),
        ));
    }
    let rounds = rounds(call)?;
    let (discount, noise) =
        (share(call, "discount", rounds.is_some())?, share(call, "noise", true)?);
    if rounds.is_none() {
        strategies.iter().try_for_each(|strategy| strategy.need_automaton(call))?;
    }
    let strategies = &mut Pair::new(call, &table.moves, strategies);
    let mut repetition =
        Repetition { game: &table.model, discount, noise, strategies, letters: table.letters() };
    match rounds {
        Some(rounds) => repetition.for_rounds(rounds),
        None => Ok((repetition.for_ever()?, None)),
    }
}

pub fn one_match(call: &mut Call) -> Result<Value> {
    let table = two_player_table(call)?;
    let [first, second] = ["s1", "s2"].map(|parameter| {
        Strategy::new(call, parameter, call.value(parameter), call.value(parameter).own_name())
    });
    let strategies = [&first?, &second?];
    let (scores, moves) = play(call, &table, strategies)?;
    let round =
        |&[row, column]: &[usize; 2]| Value::list([&table.moves[0][row], &table.moves[1][column]]);
    let moves = moves.map_or(Value::Nothing, |moves| Value::list(moves.iter().map(round)));
    let row = |player: usize| {
        let name =
            strategies[player].value.own_name().unwrap_or_else(|| table.game.players.name(player));
        vec![Cell::text(name), table.teller.cell(&scores[player])]
    };
    let document =
        Document::default().table(["strategy", "score"], (0..2).map(row)).caption("Exact.");
    let scores: Vec<Value> = scores.iter().map(|score| table.teller.value(score)).try_collect()?;
    Ok(printed(Value::map([("scores", Value::list(scores)), ("moves", moves)]), document))
}

pub fn repeated_game(call: &mut Call) -> Result<Value> {
    let (table, (names, strategies)) = (two_player_table(call)?, Strategy::named(call)?);
    let cell = |(first, second)| Result::Ok(play(call, &table, [first, second])?.0.to_vec());
    let cells = strategies.iter().cartesian_product(&strategies).map(cell).try_collect()?;
    let model = FormulaGame { shape: vec![names.len(); 2], cells };
    let name = format!("repeated {}", table.game.name);
    Ok(plainest(Lettered::finite(
        &name,
        table.game.players.clone(),
        &[names.clone(), names],
        model,
        table.letters(),
    )))
}
