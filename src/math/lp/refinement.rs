//! Shows the guide violations that are too small for it to see (Gleixner, Steffy and Wolter, 2016).
//!
//! The basis is solved exactly, and every value that dwarfs the worst violation is cut down. The
//! bounds that give those values pose the same problem near the vertex, but magnified. A round
//! costs a run of the guide and a few exact solves, and does the work of hundreds of exact pivots.

use super::Task;
use super::constraints::Range;
use super::exact::Simplex;
use super::guide::Guide;
use super::kernel::{Kernel, repair};
use super::proof::Proof;
use super::scaling::{Focus, Scaling};
use crate::math::{Failure, Integer, Stop, bit_length, sign_of};

const ROUNDS: usize = 40;
/// A value is cut down to this many bits above the worst violation.
const HEADROOM: i64 = 12;

/// Returns `None` if it leads to no conclusion from the basis `start`.
pub(super) fn refine(task: Task, start: &[bool]) -> Result<Option<Proof>, Failure> {
    let scaling = Scaling::new(task.constraints, Focus::Largest);
    let is_basic = &mut start.to_vec();
    repair(task, is_basic)?;
    for _ in 0..ROUNDS {
        let Some(bounds) = &magnified_bounds(task, &scaling, is_basic)? else { break };
        let magnified = Task { bounds, ..task };
        let before = is_basic.clone();
        let mut guide = Guide::new(magnified, Focus::Largest, is_basic)?;
        let culprit = guide.optimise(magnified, is_basic)?;
        repair(task, is_basic)?;
        let proof = Simplex::new(task, &scaling, &mut is_basic.clone(), culprit)?.run(1)?;
        if proof.is_some() || *is_basic == before {
            return Ok(proof);
        }
    }
    Ok(None)
}

/// Returns `None` if no variable is below zero that may not be.
fn magnified_bounds(
    task: Task,
    scaling: &Scaling,
    is_basic: &[bool],
) -> Result<Option<Vec<Integer>>, Stop> {
    let constraints = task.constraints;
    let ranges = &task.constraints.ranges;
    let mut values = Kernel::new(task, is_basic)?.express(task.bounds)?.numerators;
    let violated = (0..values.len())
        .filter(|&at| ranges[at] == Range::NonNegative && sign_of(&values[at]) < 0);
    let Some(worst) = violated.map(|at| bit_length(&values[at]) as i64 - scaling.unit(at)).max()
    else {
        return Ok(None);
    };
    for (variable, value) in values.iter_mut().enumerate() {
        let most_bits = (worst + HEADROOM + scaling.unit(variable)).max(1) as usize;
        *value >>= bit_length(value).saturating_sub(most_bits);
    }
    constraints.evaluate_all(&values, task.budget).map(Some)
}
