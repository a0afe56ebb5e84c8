//! Solves a game to a proved bound, part by part.
//!
//! Each part takes the values of its exits as exact, and adds its own error to theirs. Where floats
//! cannot prove their error, the part is solved in fractions, which stay short since its exits are
//! floats. The time is that of some dozens of passes over the graph.

use super::parts::{Copy, Kind, Parts};
use super::sweeps::Sweeps;
use super::{Optimal, together, turns};
use crate::math::{Allowance, Approximate, Budget, Failure, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::NodeId;
use crate::solve::Solved;
use crate::solve::sequential::zero_sum;

/// A block with more moves than this is not solved exactly.
const MOST_EXACT_MOVES: usize = 3_000;
/// The sweeps over one part read at most this many edges.
const MOST_SWEPT_EDGES: usize = 2_000_000_000;
/// After this many sweeps, fractions are tried for this many steps for each edge.
const FIRST_SWEEPS: usize = 1_000;
const STEPS_PER_EDGE: u64 = 5_000;
const TOO_LARGE: Failure = Failure::TooLarge { what: "digits before the point", limit: 300 };

pub fn solve(game: &LoopingGame, within: f64, work: &mut Allowance) -> Solved<Option<Optimal>> {
    let budget = &work.budget().clone();
    let (parts, mut sweeps) = (Parts::new(game, budget)?, Sweeps::new(game));
    let share = within / (4 * depth(&parts).max(1)) as f64;
    let mut values = vec![Approximate::within(0.0, 0.0); game.graph().node_count()];
    let mut profile = game.first_moves();
    for (number, part) in parts.components.iter().enumerate() {
        if part.len() > 1 {
            budget.report("parts", number as u64, Some(parts.components.iter().len() as u64))?;
        }
        sweeps.load(&parts, part, |node| values[node as usize]);
        let (kind, last) = (parts.kind(part), part[part.len() - 1]);
        let exit =
            |node: NodeId| Rational::from_float(values[node as usize].value).unwrap_or_default();
        let mut in_fractions = None;
        let in_floats = match kind {
            Kind::Single => sweeps.settle(0.0, 1, budget).map(|_| Some(sweeps.rounding()))?,
            Kind::Turns if let Some(error) = iterate(&mut sweeps, share, FIRST_SWEEPS, budget)? => {
                Some(error)
            }
            // A thin part mixes slowly, and is sooner solved in fractions.
            Kind::Turns => {
                sweeps.write_moves(part, &mut profile);
                let steps = work.steps() + STEPS_PER_EDGE * sweeps.size() as u64;
                let mut trial = work.clone().with_max_steps(steps);
                match turns::solve(&parts.copy(part, exit), game, &profile, &mut trial) {
                    Err(failure) if failure.is_too_large() => {
                        let most = FIRST_SWEEPS + 10 * sweeps.size();
                        iterate(&mut sweeps, share, most, budget)?
                    }
                    solution => {
                        in_fractions = Some(solution?);
                        None
                    }
                }
            }
            Kind::Block | Kind::Together => None,
        };
        let mut found = Vec::new();
        let error = match (kind, in_floats) {
            (_, Some(error)) => {
                sweeps.write_moves(part, &mut profile);
                found.extend(part.iter().copied().zip(sweeps.values.iter().copied()));
                error
            }
            (Kind::Block, _) => {
                let copy = Copy::of_block(game, &parts.hidden, last, exit);
                let (value, regret) = if copy.game.graph().move_count() <= MOST_EXACT_MOVES {
                    (Approximate::from(&copy.settle(game, &mut profile, budget)?), 0.0)
                } else {
                    let near = zero_sum::approximate(&copy.game.rules, share / 2.0, budget)?;
                    copy.restore(&near.profile, game, &mut profile);
                    (near.value, near.regret_bound)
                };
                found.push((last, value.value));
                value.bound + regret
            }
            _ => {
                sweeps.write_moves(part, &mut profile);
                let copy = parts.copy(part, exit);
                let solved = match kind {
                    _ if let Some(solution) = in_fractions => Some((solution, 0.0)),
                    Kind::Turns => Some((turns::solve(&copy, game, &profile, work)?, 0.0)),
                    _ => together::solve(&copy.game, Some(share), work)?,
                };
                let Some((solution, error)) = solved else { return Ok(None) };
                copy.restore(&solution.profile, game, &mut profile);
                let near = solution.values[1..].iter().map(Approximate::from);
                found.extend(copy.nodes.iter().copied().zip(near.clone().map(|own| own.value)));
                error + near.map(|own| own.bound).fold(0.0, f64::max)
            }
        };
        let bound = (sweeps.inherited + error).next_up();
        for (node, value) in found {
            if !value.is_finite() {
                return Err(TOO_LARGE);
            }
            values[node as usize] = Approximate::within(value, bound);
        }
    }
    Ok(Some(Optimal::Approximate(values, profile)))
}

/// The most parts on a path whose error is more than rounding.
fn depth(parts: &Parts) -> usize {
    let mut depths = Vec::<u32>::new();
    for part in parts.components.iter() {
        let edges = part.iter().flat_map(|&node| parts.game.graph().edges(node));
        let below =
            edges.filter_map(|edge| depths.get(parts.components.of[edge.to as usize] as usize));
        depths.push(below.max().unwrap_or(&0) + u32::from(parts.kind(part) != Kind::Single));
    }
    depths.into_iter().max().unwrap_or(0) as usize
}

/// Gives the error that is proved, which is above `error` only where floats can do no better.
fn iterate(sweeps: &mut Sweeps, error: f64, most: usize, budget: &Budget) -> Solved<Option<f64>> {
    let most = most.min(MOST_SWEPT_EDGES / sweeps.size());
    let (mut change, mut done) = (error / 4.0, 0);
    loop {
        let Some(count) = sweeps.settle(change, most.saturating_sub(done), budget)? else {
            return Ok(None);
        };
        done += count;
        let is_last = change <= sweeps.rounding();
        let tries = if is_last { 20 + 2 * done } else { 3 + done / 8 };
        if let Some(above) = sweeps.prove(0, error, tries, budget)?
            && let Some(below) = sweeps.prove(1, error, tries, budget)?
            && (is_last || above.max(below) <= 1.5 * error)
        {
            return Ok(Some(above.max(below)));
        } else if is_last {
            return Ok(None);
        }
        change /= 16.0;
    }
}
