//! One equilibrium, from the end of the logit path (McKelvey and Palfrey, 1995; Turocy, 2005).
//!
//! On the path, each move's probability is in proportion to `exp(sharpness * payoff)`. Each time
//! the sharpness has doubled, the likely moves are taken for a support, in which a solution is
//! polished and proved. A step costs the size of the table times the players. Nothing guarantees
//! that a path is followed to its end.

use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

use super::Profile;
use super::arena::Arena;
use super::path::{Linearised, Path, Tuning, logarithms};
use crate::math::random::Random;
use crate::math::roots::{self, Basis};
use crate::math::{Budget, Interval, Matrix, floats};
use crate::solve::Solved;
use crate::solve::strategic::equilibrium::Support;

const MOST_MOVES: usize = 400;
const TUNING: Tuning = Tuning {
    most_steps: 3_000,
    corrections: 5,
    tolerance: 1e-7,
    first_stride: 0.5,
    shortest_stride: 1e-9,
};
/// The powers of 2 at which a support is guessed, for payoffs between 0 and 1.
const SHARPNESSES: Range<i32> = 5..26;

/// Seed 0 starts from even mixes, and any other from uneven ones, which break ties.
pub fn equilibrium(arena: &Arena, seed: u64, budget: &Budget) -> Solved<Option<Profile>> {
    let Some(equations) = Equations::new(arena, seed, budget)? else { return Ok(None) };
    let (_, slopes) = equations.linearised(&equations.start);
    let Some(mut path) = Path::new(TUNING, &equations.start, slopes) else { return Ok(None) };
    let linearised = |point: &[f64]| {
        budget.check()?;
        Ok(equations.linearised(point))
    };
    let report = |steps| Ok(budget.report("steps along the logit path", steps, None)?);
    for sharpness in SHARPNESSES.map(|power| 2f64.powi(power)) {
        if !path.advance_to(sharpness, linearised, report)? {
            break;
        }
        let shares = path.shares();
        let mixes = equations.sides.iter().map(|side| &shares[side.own.clone()]);
        // A worse move fades exponentially, but one that ties only as a power of the sharpness.
        let likely = |least: f64| -> Support {
            let used = |mix: &[f64]| {
                (0..mix.len()).filter(|&choice| mix[choice] >= least * floats::norm(mix)).collect()
            };
            mixes.clone().map(used).collect()
        };
        let mut supports = Vec::from(
            [sharpness.powi(-2), sharpness.recip(), sharpness.cbrt().recip()].map(likely),
        );
        supports.dedup();
        for support in supports {
            let mixers = support.iter().zip(mixes.clone()).filter(|(used, _)| used.len() > 1);
            let guess: Vec<f64> =
                mixers.flat_map(|(used, mix)| used.iter().map(|&choice| mix[choice])).collect();
            if guess.is_empty() {
                continue;
            }
            let system = match arena.system(&support, budget) {
                Err(failure) if failure.is_too_large() => continue,
                system => system?,
            };
            if let Some(root) = roots::polish(&system, &guess, budget)? {
                return Ok(Some(arena.profile(&support, root)));
            }
        }
    }
    Ok(None)
}

struct Side {
    /// The side's moves, and those of its rivals, are given as places in a point.
    own: Range<usize>,
    rivals: Vec<usize>,
    basis: Arc<Basis>,
    payoffs: Matrix<Interval>,
}

struct Equations {
    sides: Vec<Side>,
    /// The path starts at this point.
    start: Vec<f64>,
}

impl Equations {
    /// A game that is too large has no path.
    fn new(arena: &Arena, seed: u64, budget: &Budget) -> Solved<Option<Self>> {
        let shape = arena.shape();
        if shape.iter().sum::<usize>() > MOST_MOVES {
            return Ok(None);
        }
        let whole: Support = shape.iter().map(|&moves| (0..moves).collect()).collect();
        let places = |side: usize| shape[..side].iter().sum::<usize>()..shape[..=side].iter().sum();
        let mut sides = Vec::new();
        let mut start = Vec::new();
        let mut random = Random::new(seed);
        for (side, &moves) in shape.iter().enumerate() {
            let view = arena.view(side);
            let rivals = arena.rivals(side).collect_vec();
            let basis = match arena.basis(&rivals, &whole, budget) {
                Err(failure) if failure.is_too_large() => return Ok(None),
                basis => basis?,
            };
            let columns = arena.columns_of_terms(side, &basis, &rivals, &whole);
            // Only what a move gains on the first one matters.
            let gains = Matrix::from_fn(moves, columns.len(), |own, term| {
                &view[(own, columns[term])] - &view[(0, columns[term])]
            });
            let unit =
                gains.cells().iter().map(|gain| gain.abs()).max().filter(|unit| unit.is_positive());
            let payoffs = gains.map(|gain| {
                Interval::point(unit.as_ref().map_or(0.0, |unit| (gain / unit).to_f64()))
            });
            sides.push(Side {
                own: places(side),
                rivals: rivals.into_iter().flat_map(places).collect(),
                basis,
                payoffs,
            });
            let spread = if seed == 0 { 1 } else { 1000 };
            let weights: Vec<f64> =
                (0..moves).map(|_| (random.below(spread) as f64 / 250.0).exp()).collect();
            start.extend(logarithms(&weights));
        }
        start.push(0.0);
        Ok(Some(Self { sides, start }))
    }

    fn linearised(&self, point: &[f64]) -> Linearised {
        let size = point.len();
        let sharpness = point[point.len() - 1];
        let mut residuals = vec![0.0; size];
        let mut slopes = vec![0.0; size * size];
        for side in &self.sides {
            let shares: Vec<f64> = side.rivals.iter().map(|&place| point[place].exp()).collect();
            let (earnings, rates) = side.basis.evaluate(&side.payoffs, 0..side.own.len(), &shares);
            // Each move is compared with the likeliest, whose own equation adds the mix up to 1.
            let anchor = floats::last_highest(point, side.own.clone());
            let best = anchor - side.own.start;
            residuals[anchor] = -1.0;
            for (choice, place) in side.own.clone().enumerate() {
                residuals[anchor] += point[place].exp();
                slopes[anchor * size + place] = point[place].exp();
                if place == anchor {
                    continue;
                }
                let row = &mut slopes[place * size..][..size];
                let lead = earnings[choice] - earnings[best];
                residuals[place] = point[place] - self.start[place] - point[anchor]
                    + self.start[anchor]
                    - sharpness * lead;
                (row[place], row[anchor], row[size - 1]) = (1.0, -1.0, -lead);
                for (variable, &rival) in side.rivals.iter().enumerate() {
                    row[rival] -= sharpness
                        * shares[variable]
                        * (rates[(choice, variable)] - rates[(best, variable)]);
                }
            }
        }
        (residuals, slopes)
    }
}
