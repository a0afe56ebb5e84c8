//! The rows and columns of a square chart, and whether one of them holds the totals of the others.

use super::rates::float;
use crate::formats::sheets::{Cell, Result, Row};
use crate::math::Budget;

/// The share of a total that a spreadsheet may round away.
pub const ROUNDING: f64 = 1.0 / 80.0;

/// A row or a column, by the cell that names it.
pub struct Line<'a> {
    pub name: &'a Cell,
    pub key: String,
    /// A column has `None` here.
    pub row: Option<&'a Row>,
}

impl<'a> Line<'a> {
    pub fn new(name: &'a Cell, row: Option<&'a Row>) -> Self {
        Self { name, key: name.key(), row }
    }

    pub fn is_total(&self) -> bool {
        self.name.is_called_total()
    }

    /// The cells in which this line crosses `others`.
    pub fn cells(&self, others: &[Line<'a>]) -> impl Iterator<Item = &'a Cell> {
        others.iter().filter_map(|other| self.crossing(other))
    }

    pub fn crossing(&self, other: &Line<'a>) -> Option<&'a Cell> {
        match self.row {
            Some(row) => row.at(other.name.column),
            None => other.row?.at(self.name.column),
        }
    }

    pub fn noun(&self) -> &'static str {
        if self.row.is_some() { "row" } else { "column" }
    }

    /// Floats will do, since they only tell a total from a pick.
    fn number(&self, other: &Line<'a>) -> Option<f64> {
        float(self.crossing(other)?)
    }
}

/// What a line that crosses the picks would hold if it were a total.
pub struct Totals<'l, 'a> {
    picks: &'l [Line<'a>],
    /// These are each pick's sum and mean with the mirror match, and then without it.
    kinds: [Vec<f64>; 4],
    largest_rate: f64,
}

impl<'l, 'a> Totals<'l, 'a> {
    pub fn new(picks: &'l [Line<'a>], opponents: &[Line<'a>], budget: &Budget) -> Result<Self> {
        let mut totals = Self { picks, kinds: Default::default(), largest_rate: 0.0 };
        for pick in picks {
            budget.check()?;
            let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
            for opponent in opponents {
                let Some(rate) = pick.number(opponent) else { continue };
                totals.largest_rate = totals.largest_rate.max(rate);
                for kind in 0..if opponent.key == pick.key { 1 } else { 2 } {
                    (sums[kind], counts[kind]) = (sums[kind] + rate, counts[kind] + 1.0);
                }
            }
            let found = [sums[0], sums[0] / counts[0], sums[1], sums[1] / counts[1]];
            totals.kinds.iter_mut().zip(found).for_each(|(kind, total)| kind.push(total));
        }
        Ok(totals)
    }

    /// Whether the line holds one kind of total throughout, as a spreadsheet would round it.
    pub fn are_in(&self, line: &Line<'a>) -> bool {
        self.kinds.iter().any(|totals| {
            let rounding = totals.iter().copied().fold(0.0, f64::max) * ROUNDING;
            let is_held = |(pick, total): (&Line<'a>, &f64)| {
                line.number(pick).is_some_and(|written| (written - total).abs() <= rounding)
            };
            // In a balanced chart, a pick that is even with all the others looks like their mean.
            let is_telling =
                line.is_total() || totals.iter().any(|total| (total - totals[0]).abs() > rounding);
            is_telling && self.picks.iter().zip(totals).all(is_held)
        })
    }

    /// Whether the line has numbers, and they are not far too large for win rates.
    pub fn could_be_rates(&self, line: &Line<'a>) -> bool {
        let largest = self.picks.iter().filter_map(|pick| line.number(pick)).reduce(f64::max);
        largest.is_some_and(|largest| largest <= 1.5 * self.largest_rate)
    }
}
