//! The pure equilibria of a block that is a table: one player's choice, or several made at once.
//!
//! A cell with a continuation is an equilibrium if it pays each mover what they could secure by any
//! move that is met with their worst continuation. The cost is that of reading each cell's
//! continuations.

use super::payoff_set::{PayoffCollector, PurePlay};
use super::stage::StageGame;
use crate::math::{Budget, Rational};
use crate::solve::Solved;
use crate::solve::sequential::sequence_form::{EMPTY, Exit, SequenceForm};

/// A block is a table if chance has no say, and each mover has one set, which is on every path.
pub fn is_table(form: &SequenceForm, players: usize) -> bool {
    let is_cell = |exit: Exit| {
        let is_made =
            |player| (exit.sequences[player] == EMPTY) == form.decisions(player).is_empty();
        exit.probability.is_one() && (0..players).all(is_made)
    };
    (0..players).all(|player| form.decisions(player).len() <= 1) && form.exits().all(is_cell)
}

pub fn gather(
    stage: &StageGame,
    found: &mut PayoffCollector<PurePlay>,
    budget: &Budget,
) -> Solved<()> {
    let movers: Vec<(usize, usize)> =
        stage.decisions().map(|(player, own)| (player, own.sequences().len())).collect();
    let move_of = |exit: &Exit, player: usize| exit.sequences[player] - 1;
    let column_of = |exit: &Exit, player: usize| {
        let others = movers.iter().filter(|&&(other, _)| other != player);
        others.fold(0, |column, &(other, moves)| column * moves + move_of(exit, other) as usize)
    };

    let mut secured: Vec<Vec<Option<Rational>>> =
        movers.iter().map(|&(_, moves)| vec![None; stage.after.len() / moves]).collect();
    for (exit, after) in stage.exits() {
        budget.check()?;
        for (&(player, _), secured) in movers.iter().zip(&mut secured) {
            let most = &mut secured[column_of(&exit, player)];
            *most = most.take().max(Some(&exit.payoffs[player] + after.worst(player)));
        }
    }

    for (exit, after) in stage.exits() {
        for (pick, (afterwards, _)) in after.points.iter().enumerate() {
            budget.check()?;
            let payoff = |player: usize| &exit.payoffs[player] + &afterwards[player];
            let mut columns = movers.iter().zip(&secured);
            if columns.all(|(&(player, _), secured)| {
                Some(payoff(player)) >= secured[column_of(&exit, player)]
            }) {
                found.add((0..stage.game.players).map(payoff).collect(), || PurePlay {
                    moves: movers.iter().map(|&(player, _)| move_of(&exit, player)).collect(),
                    picks: Box::new([pick as u32]),
                })?;
            }
        }
    }
    Ok(())
}
