//! Repeated removal of moves that another move strictly dominates, which keeps every equilibrium.
//!
//! A round compares each move that is never a best response with the others. Most comparisons end
//! within a few columns, so a round usually costs little more than a pass over the payoffs.

use super::polytopes::Pair;
use crate::math::{Budget, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

pub struct Reduction {
    pub game: StrategicGame,
    kept: Vec<Vec<usize>>,
    whole_shape: [usize; 2],
}

impl Reduction {
    pub fn of(game: &StrategicGame, budget: &Budget) -> Solved<Self> {
        let whole_shape = [game.shape()[0], game.shape()[1]];
        let mut kept = game.all_moves();
        for (round, player) in [0, 1].into_iter().cycle().enumerate() {
            let left = undominated(game.view(player), &kept[player], &kept[1 - player], budget)?;
            if round > 0 && left.len() == kept[player].len() {
                break;
            }
            kept[player] = left;
        }
        let game = if kept.iter().map(Vec::len).eq(whole_shape) {
            game.clone()
        } else {
            game.restricted(&kept)?
        };
        Ok(Self { game, kept, whole_shape })
    }

    pub fn in_whole_game(&self, pair: Pair) -> Vec<Mix> {
        let widen = |(player, mix): (usize, Mix)| {
            Mix::sparse(self.whole_shape[player], self.kept[player].iter().copied().zip(mix))
        };
        pair.into_iter().enumerate().map(widen).collect()
    }
}

fn undominated(
    view: &Matrix,
    moves: &[usize],
    columns: &[usize],
    budget: &Budget,
) -> Solved<Vec<usize>> {
    let mut maxima: Vec<&Rational> =
        columns.iter().map(|&column| &view[(moves[0], column)]).collect();
    for &own in moves {
        budget.check()?;
        maxima
            .iter_mut()
            .zip(columns)
            .for_each(|(best, &column)| *best = (*best).max(&view[(own, column)]));
    }
    let is_best = |own: &usize| {
        columns.iter().zip(&maxima).any(|(&column, &best)| view[(*own, column)] == *best)
    };
    let (mut kept, mut doubtful): (Vec<usize>, Vec<usize>) =
        moves.iter().copied().partition(is_best);
    // A move then comes after all that dominate it, and an undominated one is among those.
    doubtful.sort_by_key(|&own| std::cmp::Reverse(&view[(own, columns[0])]));
    for own in doubtful {
        budget.check()?;
        if !kept
            .iter()
            .any(|&rival| columns.iter().all(|&column| view[(rival, column)] > view[(own, column)]))
        {
            kept.push(own);
        }
    }
    kept.sort_unstable();
    Ok(kept)
}
