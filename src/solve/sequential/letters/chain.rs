//! The expected visits to the states of a Markov chain whose probabilities are formulas.
//!
//! Each strongly connected part is one dense linear system, so the cost is cubic in the largest.

use itertools::Itertools;

use crate::math::algebra::linear::Row;
use crate::math::algebra::{Decided, Formula, Letters};
use crate::math::graph::Components;

/// The steps from one state: where each leads unless it ends play, and its weight, which is above 0.
/// The weights add up to at most 1.
pub type Steps = Vec<(Option<usize>, Formula)>;

pub struct Visits {
    pub counts: Vec<Formula>,
    /// Play never leaves these parts, and their counts are 0.
    pub closed: Vec<Vec<usize>>,
}

/// Play starts in state 0. With a discount in the weights, no part counts as closed.
pub fn visits(states: &[Steps], is_discounted: bool, letters: &Letters) -> Decided<Visits> {
    let successors =
        |state: u32| states[state as usize].iter().filter_map(|(to, _)| Some((*to)? as u32));
    let parts = Components::new(states.len(), [0], successors, letters.budget())?;
    let (mut counts, mut closed) = (vec![Formula::ZERO; states.len()], Vec::new());
    counts[0] = Formula::ONE;
    for part in parts.iter().rev() {
        let place = |to: &Option<usize>| parts.place_within(part[0], (*to)? as u32);
        let own = || part.iter().map(|&state| state as usize);
        let entering = own().map(|state| std::mem::replace(&mut counts[state], Formula::ZERO));
        let mut rows =
            entering.map(|bound| Row::new(vec![Formula::ZERO; part.len()], bound)).collect_vec();
        if !is_discounted
            && own().flat_map(|state| &states[state]).all(|(to, _)| place(to).is_some())
        {
            closed.push(own().rev().collect());
            continue;
        }
        letters.spend(1_000 * part.len().pow(2), "the visits to so many stages")?;
        for (column, state) in own().enumerate() {
            rows[column].coefficients[column] = &rows[column].coefficients[column] + Formula::ONE;
            for (row, weight) in
                states[state].iter().filter_map(|(to, weight)| Some((place(to)?, weight)))
            {
                rows[row].coefficients[column] = &rows[row].coefficients[column] - weight;
            }
        }
        let (_, solution) =
            letters.solve_square(&rows)?.expect("play leaves the part, or is discounted");
        for (state, count) in own().zip(solution) {
            for (to, weight) in states[state].iter().filter(|(to, _)| place(to).is_none()) {
                let size = if count.is_unwieldy() { usize::MAX } else { count.size() };
                letters.spend(
                    size.saturating_mul(size).saturating_mul(50),
                    "the visits to so many stages",
                )?;
                to.iter().for_each(|&to| counts[to] = &counts[to] + &count * weight);
            }
            counts[state] = count;
        }
    }
    Ok(Visits { counts, closed })
}
