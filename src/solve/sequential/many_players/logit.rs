//! One equilibrium of a block, from the end of the logit path of its information sets (McKelvey and
//! Palfrey, 1998; Turocy, 2010).
//!
//! On the path, each move's probability is in proportion to `exp(sharpness * payoff)`. Each time
//! the sharpness has doubled, the likely moves go to `polish`. A step costs the tree times its
//! moves, and the cube of the moves.

use std::ops::Range;
use std::sync::Arc;

use super::polish::polished;
use super::rough::Rough;
use crate::math::random::Random;
use crate::math::{Budget, floats};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::strategic::many_players::path::{Linearised, Path, Tuning, logarithms};

const MOST_MOVES: usize = 600;
/// After a start from even mixes come uneven ones, which break ties.
const STARTS: u64 = 4;
const TUNING: Tuning = Tuning {
    most_steps: 2_000,
    corrections: 8,
    tolerance: 1e-6,
    first_stride: 0.1,
    shortest_stride: 1e-8,
};
/// Slopes are central differences over this distance.
const NUDGE: f64 = 1e-5;
/// The powers of 2 at which a support is guessed, for payoffs between -1 and 1.
const SHARPNESSES: Range<i32> = 6..24;

pub fn equilibrium(block: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Profile>> {
    let rough = &Rough::new(block, budget);
    for seed in (0..STARTS).filter(|_| block.graph.move_count() <= MOST_MOVES) {
        let equations = Equations::new(rough, seed);
        let slopes = equations.slopes(&equations.start)?;
        let Some(mut path) = Path::new(TUNING, &equations.start, slopes) else { continue };
        for sharpness in SHARPNESSES.map(|power| 2f64.powi(power)) {
            if !path.advance_to(sharpness, |point| equations.linearised(point), |_| Ok(()))? {
                break;
            }
            let shares = path.shares();
            // A worse move fades exponentially, but one that ties only as a power of the sharpness.
            for least in [sharpness.recip(), sharpness.cbrt().recip()] {
                if let Some(found) = polished(block, rough, &shares, least)? {
                    return Ok(Some(found));
                }
            }
        }
    }
    Ok(None)
}

struct Equations<'a> {
    rough: &'a Rough<'a>,
    /// The path starts at this point.
    start: Vec<f64>,
}

impl<'a> Equations<'a> {
    fn new(rough: &'a Rough, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut start = Vec::new();
        for set in rough.graph.sets() {
            let spread = if seed == 0 { 0.0 } else { 3.0 };
            let weights = Vec::from_iter(set.moves().map(|_| (spread * random.fraction()).exp()));
            start.extend(logarithms(&weights));
        }
        start.push(0.0);
        Self { rough, start }
    }

    fn linearised(&self, point: &[f64]) -> Solved<Linearised> {
        let slopes = self.slopes(point)?;
        Ok((self.residuals(point, point)?, slopes))
    }

    /// Each move is compared with the one that is likeliest at `centre`, whose own equation adds
    /// the mix up to 1. The last entry is 0.
    fn residuals(&self, point: &[f64], centre: &[f64]) -> Solved<Vec<f64>> {
        let (sharpness, logs) = point.split_last().expect("a point has a sharpness");
        let earnings = self.rough.conditional(logs)?;
        let lean = |place: usize| logs[place] - self.start[place];
        let mut residuals = vec![0.0; point.len()];
        for moves in self.rough.graph.sets().iter().map(|set| set.moves()) {
            let anchor = floats::last_highest(centre, moves.clone());
            for place in moves.clone() {
                let lead = earnings[place] - earnings[anchor];
                residuals[place] = lean(place) - lean(anchor) - sharpness * lead;
            }
            residuals[anchor] = logs[moves].iter().map(|log| log.exp()).sum::<f64>() - 1.0;
        }
        Ok(residuals)
    }

    fn slopes(&self, point: &[f64]) -> Solved<Vec<f64>> {
        let size = point.len();
        self.rough.budget.charge(size.pow(3) / 8)?;
        let mut slopes = vec![0.0; size * size];
        let mut moved = point.to_vec();
        for column in 0..size {
            let nudge = if column == size - 1 { 1.0 } else { NUDGE };
            moved[column] = point[column] + nudge;
            let above = self.residuals(&moved, point)?;
            moved[column] = point[column] - nudge;
            for (row, below) in self.residuals(&moved, point)?.into_iter().enumerate() {
                slopes[row * size + column] = (above[row] - below) / (2.0 * nudge);
            }
            moved[column] = point[column];
        }
        Ok(slopes)
    }
}
