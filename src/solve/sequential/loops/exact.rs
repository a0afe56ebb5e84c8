//! Solves a game exactly, part by part. The cost grows with the square of the fractions' length,
//! which can grow with every part.

use super::parts::{Copy, Kind, Parts, step_back};
use super::sweeps::Sweeps;
use super::{pay_for, together, turns};
use crate::math::{Allowance, Approximate, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{NodeId, Profile};
use crate::solve::{Checked, Solved};

/// Floats get this many sweeps over a part to guess its best moves.
const GUESSING_SWEEPS: usize = 300;

#[derive(Clone)]
pub struct Solution {
    /// Each node that starts a subgame has its value.
    pub values: Vec<Rational>,
    pub profile: Profile,
}

pub fn solve(game: &LoopingGame, work: &mut Allowance) -> Solved<Option<Checked<Solution>>> {
    let budget = &work.budget().clone();
    let (parts, mut sweeps) = (Parts::new(game, budget)?, Sweeps::new(game));
    let mut values = vec![Rational::ZERO; game.graph().node_count()];
    let mut profile = game.first_moves();
    for part in parts.components.iter() {
        let (last, value) = (part[part.len() - 1], |node: NodeId| values[node as usize].clone());
        let (copy, found) = match parts.kind(part) {
            Kind::Single => {
                values[last as usize] = step_back(game, last, &values, &mut profile);
                pay_for(&values[last as usize], game.graph().edges(last).len(), work)?;
                continue;
            }
            Kind::Block => {
                let copy = Copy::of_block(game, &parts.hidden, last, value);
                values[last as usize] = copy.settle(game, &mut profile, budget)?;
                pay_for(&values[last as usize], 10 * copy.game.graph().edge_count(), work)?;
                continue;
            }
            Kind::Turns => {
                sweeps.load(&parts, part, |node| Approximate::unbounded(value(node).to_f64()));
                sweeps.settle(0.0, GUESSING_SWEEPS, budget)?;
                sweeps.write_moves(part, &mut profile);
                let copy = parts.copy(part, value);
                let found = turns::solve(&copy, game, &profile, work)?;
                (copy, found)
            }
            Kind::Together => {
                let copy = parts.copy(part, value);
                let Some((found, _)) = together::solve(&copy.game, None, work)? else {
                    return Ok(None);
                };
                (copy, found)
            }
        };
        copy.restore(&found.profile, game, &mut profile);
        for (&node, value) in copy.nodes.iter().zip(found.values.into_iter().skip(1)) {
            values[node as usize] = value;
        }
    }
    Checked::new(Solution { values, profile }, game, budget).map(Some)
}
