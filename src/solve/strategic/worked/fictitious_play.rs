//! Brown and Robinson's fictitious play of a zero-sum game.
//!
//! The row player opens with the first move. Then the two take turns to answer all that the other
//! has played so far, with the first of their best moves. A round takes time in proportion to the
//! number of moves. Each round bounds the value, but the bounds close in only slowly.

use crate::math::{Matrix, Rational};

pub struct Round {
    pub moves: [usize; 2],
    /// What the rows played so far earn against each column, and what each row earns against the
    /// columns played so far.
    pub totals: [Vec<Rational>; 2],
    /// The value is at least the first, and at most the second.
    pub bounds: [Rational; 2],
}

pub fn rounds(gains: &Matrix, count: usize) -> Vec<Round> {
    let mut totals = [gains.columns(), gains.rows()].map(|moves| vec![Rational::ZERO; moves]);
    let mut next = 0;
    let round = |number: usize| {
        let row = next;
        let [earned, conceded] = &mut totals;
        earned.iter_mut().zip(gains.row(row)).for_each(|(total, gain)| *total += gain);
        let column = (0..earned.len()).min_by_key(|&column| &earned[column]).unwrap_or(0);
        conceded.iter_mut().zip(gains.column(column)).for_each(|(total, gain)| *total += gain);
        next = (0..conceded.len()).rev().max_by_key(|&row| &conceded[row]).unwrap_or(0);
        let bounds = [&earned[column], &conceded[next]].map(|total| total / Rational::from(number));
        Round { moves: [row, column], totals: totals.clone(), bounds }
    };
    (1..=count).map(round).collect()
}
