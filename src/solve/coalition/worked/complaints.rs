//! What each coalition would gain by leaving, and the rounds in which the nucleolus lowers those
//! complaints. Both go through every coalition.

use std::cmp::Reverse;

use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, Coalition, WorthTable, members};
use crate::solve::Solved;
pub use crate::solve::coalition::excess::Stage;
use crate::solve::coalition::excess::{Scanner, Stages};

pub struct Complaint {
    pub coalition: Coalition,
    pub worth: Rational,
    pub share: Rational,
    /// The worth less the share.
    pub excess: Rational,
}

/// Of each coalition of some players but not all, the largest first.
pub fn complaints(table: &WorthTable, allocation: &[Rational]) -> Vec<Complaint> {
    let mut complaints = Vec::from_iter((1..table.everyone()).map(|mask| {
        let share: Rational = members(mask).map(|player| &allocation[player]).sum();
        let worth = table.worths()[mask].clone();
        Complaint { coalition: members(mask).collect(), excess: &worth - &share, worth, share }
    }));
    complaints.sort_by_cached_key(|found| {
        (Reverse(found.excess.clone()), found.coalition.len(), found.coalition.clone())
    });
    complaints
}

/// The rounds, and the one split that they leave. With floors, there must be an imputation.
pub fn rounds(table: &WorthTable, has_floors: bool, budget: &Budget) -> Solved<(Vec<Stage>, Allocation)> {
    let scanner = Scanner::new(table, budget)?;
    let (mut stages, mut rounds) = (Stages::new(&scanner, has_floors), Vec::new());
    while let Some(stage) = stages.solve(budget)? {
        stages.settle(&stage);
        rounds.push(stage);
    }
    Ok((rounds, stages.allocation))
}
