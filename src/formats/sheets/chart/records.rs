//! One record for each pair, from what either side reports of it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Options;
use super::picks::Picks;
use crate::formats::sheets::numbers::shown;
use crate::formats::sheets::{Cell, Result};
use crate::math::{Budget, Rational};
use crate::model::chart::{ByPair, Record};

/// The record of the first of `pair` against the second.
pub struct Report<'a> {
    pub pair: [usize; 2],
    pub cell: &'a Cell,
    pub record: Record,
}

impl Report<'_> {
    /// The pair with the earlier pick first, and that pick's record.
    fn ordered(&self) -> ([usize; 2], Record) {
        match self.pair {
            [pick, opponent] if pick < opponent => (self.pair, self.record.clone()),
            [pick, opponent] => ([opponent, pick], self.record.reversed()),
        }
    }

    fn is_mirror(&self) -> bool {
        self.pair[0] == self.pair[1]
    }

    fn statement(&self, picks: &Picks) -> String {
        let Record { wins, losses, ties } = &self.record;
        let ties = if ties.is_zero() { String::new() } else { format!("-{}", shown(ties)) };
        format!("{} is {}-{}{ties}", picks.title(self.pair), shown(wins), shown(losses))
    }
}

/// Takes each report for games of its own.
pub fn added<'a>(reports: impl Iterator<Item = Report<'a>>) -> ByPair<Record> {
    let mut records = ByPair::<Record>::default();
    for (pair, record) in reports.filter(|report| !report.is_mirror()).map(|it| it.ordered()) {
        records.entry(pair).or_default().add(&record);
    }
    records
}

/// Two sides that report the same record report the same games. Other reports are refused, or added
/// if the options say so.
pub fn combined<'a>(
    picks: &Picks,
    reports: impl IntoIterator<Item = Report<'a>>,
    options: &Options,
    budget: &Budget,
) -> Result<ByPair<Record>> {
    const HELP: &str = "add them up with `matchups(…, symmetrize: true)`";
    let mut sides = IndexMap::<[usize; 2], Report, FxBuildHasher>::default();
    for report in reports
        .into_iter()
        .filter(|report| !report.is_mirror() && report.record.games().is_positive())
    {
        budget.check()?;
        match sides.get_mut(&report.pair) {
            None => _ = sides.insert(report.pair, report),
            Some(first) if options.symmetrize => first.record.add(&report.record),
            Some(first) => {
                let help = format!("keep one row for each pair, or {HELP}");
                return Err(picks.given_twice(report.pair, report.cell, first.cell).help(help));
            }
        }
    }
    let mut records = ByPair::<Record>::default();
    for report in sides.values() {
        budget.check()?;
        let (pair, record) = report.ordered();
        let Some(known) = records.get_mut(&pair) else {
            records.insert(pair, record);
            continue;
        };
        if are_the_same_games(known, &record) {
            known.losses = (&known.losses + record.losses) / Rational::whole(2);
            known.wins = (&known.wins + record.wins) / Rational::whole(2);
        } else if options.symmetrize {
            known.add(&record);
        } else {
            let first = &sides[&[report.pair[1], report.pair[0]]];
            let message = format!("{}, but {}", first.statement(picks), report.statement(picks));
            let cells = [(report.cell, "this record"), (first.cell, "the opposite one")];
            let help = format!("correct one of them; if they are different games, {HELP}");
            return Err(picks.sheet.fault_among(message, &cells).help(help));
        }
    }
    Ok(records)
}

/// Wins that come from two rates may differ by the rounding of those, which is up to a point.
fn are_the_same_games(one: &Record, other: &Record) -> bool {
    let is_estimate = !one.wins.is_integer() || !other.wins.is_integer();
    let is_near = (&one.wins - &other.wins).abs() * Rational::whole(100) <= one.games();
    one == other || is_estimate && is_near && one.games() == other.games() && one.ties == other.ties
}
