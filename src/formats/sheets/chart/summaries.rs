//! Tells, in a list of rates, a pick's total from its match against a pick called `Total` or `Mean`.
//!
//! Floats will do, since they decide only which rows are data.

use rustc_hash::FxHashMap;

use super::lines::ROUNDING;
use super::rates::float;
use crate::formats::sheets::{Cell, Row};

/// A row of a list, and the cells that name its pick and its opponent.
pub type Named<'a> = (&'a Row, [&'a Cell; 2]);

#[derive(PartialEq, Eq)]
pub enum Verdict {
    /// The numbers are each pick's sum or mean.
    Totals,
    /// The numbers could be means whose weights the file does not give.
    Doubtful,
    Pick,
}

/// Judges the rows that hold a name such as `Total` by the `plain` ones.
pub fn judge(called: &[Named], plain: &[Named], rate_column: usize) -> Verdict {
    let rate = |row: &Row| float(row.holding(rate_column)?);
    let largest = plain.iter().filter_map(|(row, _)| rate(row)).fold(0.0, f64::max);
    let scale = [1.0, 10.0].into_iter().find(|&scale| largest <= scale).unwrap_or(100.0);
    let mut rates = FxHashMap::<String, FxHashMap<String, f64>>::default();
    for (row, names) in plain {
        let Some(rate) = rate(row) else { continue };
        let [own, opponent] = names.map(Cell::key);
        rates.entry(opponent.clone()).or_default().entry(own.clone()).or_insert(scale - rate);
        rates.entry(own).or_default().insert(opponent, rate);
    }
    let is_near = |one: f64, other: f64| (one - other).abs() <= ROUNDING * one.max(scale / 2.0);
    let mut rows = 0;
    let mut totals = 0;
    let mut within = 0;
    for (row, names) in called {
        let Some(side) = names.iter().position(|name| !name.is_called_total()) else { continue };
        let Some(written) = rate(row) else { continue };
        rows += 1;
        let Some(own) = rates.get(&names[side].key()) else { continue };
        let sum: f64 = own.values().sum();
        let count = own.len() as f64;
        // A total before the name may be the pick's own, or that of its opponents.
        let sums = [sum, count * scale - sum];
        let with_mirror = |sum: f64| [(sum, count), (sum + scale / 2.0, count + 1.0)];
        let mut kinds = sums[..=side].iter().flat_map(|&sum| with_mirror(sum));
        totals += usize::from(
            kinds.any(|(sum, count)| is_near(sum, written) || is_near(sum / count, written)),
        );
        let seen = if side == 0 { written } else { scale - written };
        let is_between =
            own.values().any(|&rate| rate <= seen) && own.values().any(|&rate| rate >= seen);
        within += usize::from(is_between || written > scale);
    }
    if totals == rows {
        Verdict::Totals
    } else if 2 * within > rows {
        Verdict::Doubtful
    } else {
        Verdict::Pick
    }
}
