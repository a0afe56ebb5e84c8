//! The extreme symmetric equilibria of two players, exactly.
//!
//! They are the vertices of one best-response polytope at which each move is unplayed or a best
//! response. The search splits on each move in turn, as that for all equilibria does with two
//! polytopes. One optimum settles most moves of a constant-sum game. In another large game, an
//! equilibrium from the tracing procedure says which case to try first.

use super::super::bimatrix::{best_response_constraints, mix_of_weights, traced_symmetric_mix};
use super::super::expectation::responses;
use super::super::zero_sum;
use super::search::Search;
use crate::math::Budget;
use crate::math::polytope::{BitSet, Dictionary, Face, vertices};
use crate::math::roots::Coordinate;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::strategic::equilibrium::Goal;

/// Up to this many moves, the search is quick in any order.
const FEW_MOVES: usize = 12;

/// A move's weight is the variable of its own number, and its shortfall that number plus the count
/// of moves.
#[derive(Clone)]
struct Node {
    face: Face,
    /// Vertices at which one of these is zero belong to another node.
    avoided: BitSet,
    /// The variables that must yet be made zero.
    due: Vec<usize>,
}

pub fn search(game: &StrategicGame, search: &mut Search) -> Solved<()> {
    let moves = game.shape()[0];
    let budget = search.budget;
    let is_large = moves > FEW_MOVES && game.constant_sum().is_err();
    let traced = match search.goal {
        Goal::UpTo(_) if is_large => traced_symmetric_mix(game, budget)?,
        _ => None,
    };
    if search.missing() == 1
        && let Some(mix) = traced
    {
        return search.add(vec![mix.into_iter().map(Coordinate::exact).collect()]);
    }
    let origin = Dictionary::at_origin(&best_response_constraints(game.view(0), budget)?);
    let due =
        if game.constant_sum().is_ok() { zero_in_every_optimum(game, budget)? } else { Vec::new() };
    let mut pending =
        vec![Node { face: Face::new(origin.clone()), avoided: BitSet::new(2 * moves), due }];
    for done in 0.. {
        let Some(mut node) = pending.pop() else { break };
        budget.report("cases", done, None)?;
        if search.missing() == 0 {
            return Ok(());
        }
        budget.afford("the search for equilibria", pending.len() * node.face.bytes())?;
        if !node.settle(moves, budget)? {
            continue;
        }
        if let Some(choice) = node.open_moves(moves).first().copied() {
            let mut unplayed = node.clone();
            unplayed.due.push(choice);
            unplayed.avoided.insert(moves + choice);
            node.due.push(moves + choice);
            let is_unlikely = traced.as_ref().is_some_and(|mix| !mix.uses(choice));
            pending.extend(if is_unlikely { [node, unplayed] } else { [unplayed, node] });
            continue;
        }
        let is_wanted = |zeros: &BitSet| {
            !zeros.intersects(&node.avoided) && !(0..moves).all(|own| zeros.contains(own))
        };
        // One more than is missing tells whether the list is complete.
        for zeros in vertices(&node.face, search.missing() + 1, is_wanted, budget)? {
            // A face forgets the weights that are positive throughout, so this starts afresh.
            let mut vertex = origin.clone();
            vertex.move_to(&zeros, budget)?;
            let mix = mix_of_weights(&vertex, 0..moves, budget)?;
            search.add(vec![mix.into_iter().map(Coordinate::exact).collect()])?;
        }
    }
    search.is_exhaustive = true;
    Ok(())
}

impl Node {
    fn open_moves(&self, moves: usize) -> Vec<usize> {
        let tight = self.face.tight();
        (0..moves)
            .filter(|&choice| !tight.contains(choice) && !tight.contains(moves + choice))
            .collect()
    }

    /// Narrows the face until each open move could go either way. False if nothing is left.
    fn settle(&mut self, moves: usize, budget: &Budget) -> Solved<bool> {
        loop {
            if !self.face.narrow(self.due.drain(..), budget)?
                || self.face.tight().intersects(&self.avoided)
            {
                return Ok(false);
            }
            let open =
                self.open_moves(moves).into_iter().flat_map(|choice| [choice, moves + choice]);
            let positive = self.face.never_zero(&BitSet::of(2 * moves, open), budget)?;
            if positive.is_empty() {
                return Ok(true);
            }
            self.due =
                positive.into_iter().map(|variable| (variable + moves) % (2 * moves)).collect();
        }
    }
}

/// A move that one optimal mix uses is a best response to all of them, and one that it punishes is
/// in none.
fn zero_in_every_optimum(game: &StrategicGame, budget: &Budget) -> Solved<Vec<usize>> {
    let [mix, _] = zero_sum::solve(game.view(0), budget)?.into_inner().mixes;
    let earnings = responses(game, 0, &[mix.clone(), mix.clone()], budget)?;
    let best = earnings.iter().max();
    let punished = (0..mix.len()).filter(|&choice| Some(&earnings[choice]) < best);

    Ok(punished.chain(mix.support().map(|choice| mix.len() + choice)).collect())
}
