//! Matchups as a symmetric zero-sum game.
//!
//! `layout` decides what kind of sheet it is. The reader of that layout names the picks and gives
//! each pair's results, as a rate or as a record. Here those become payoffs.

mod columns;
mod corner;
mod entries;
mod layout;
mod lines;
mod log;
mod pairs;
mod picks;
mod rates;
mod records;
mod scale;
mod square;
mod summaries;
mod tallies;
#[cfg(test)]
mod tests;
mod unlabelled;

pub use layout::holds_payoffs;

use super::{Cause, Datum, Fault, Result, Sheet};
use crate::diagnostic::wording::grouped;
use crate::math::{Budget, Matrix, Rational};
use crate::model::chart::{ByPair, Evidence, Record, pairs as all_pairs};
use crate::model::strategic::MAX_PAYOFFS;
use entries::Entries;
use layout::{LAYOUTS_HELP, Layout};
use picks::Picks;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A scale is positive.
    pub scale: Option<Rational>,
    pub symmetrize: bool,
    /// Whether plain numbers and scores count games.
    pub counts: bool,
    /// The win rate, from 0 to 1, of the earlier pick in a pair that never met.
    pub unplayed: Option<Rational>,
}

#[derive(Debug, PartialEq)]
pub struct Chart {
    pub names: Vec<Datum>,
    /// A payoff is the row's win rate less a half.
    pub payoffs: Matrix,
    pub evidence: Evidence,
}

/// What a sheet says of the pairs that met.
struct Results<'a> {
    picks: Picks<'a>,
    rates: ByPair<Rational>,
    /// If there are records, each pair with a rate has one.
    records: Option<ByPair<Record>>,
}

/// Gives the chart, and the doubt that its reading leaves.
pub fn read(sheet: &Sheet, options: &Options, budget: &Budget) -> Result<(Chart, Option<Fault>)> {
    let first = sheet.first_cell()?;
    let Some((layout, doubt)) = layout::find(sheet, options, budget)? else {
        let message = "found no chart: no row has the same names as a column below it, and no \
                       heading says who won";
        return Err(sheet.fault(message, first).help(LAYOUTS_HELP));
    };
    let results = match layout {
        Layout::Log(log) => log.results(sheet, budget)?,
        Layout::Tallies(tallies) => tallies.results(sheet, options, budget)?,
        Layout::Cells(cells) => Entries::read(sheet, cells, budget)?.results(options, budget)?,
    };
    Ok((results.into_chart(options, budget)?, doubt))
}

impl<'a> Results<'a> {
    fn of_records(picks: Picks<'a>, mut records: ByPair<Record>) -> Self {
        records.retain(|_, record| record.games().is_positive());
        let rates = records.iter().map(|(&pair, record)| (pair, record.win_rate())).collect();
        Self { picks, rates, records: Some(records) }
    }

    fn into_chart(self, options: &Options, budget: &Budget) -> Result<Chart> {
        let count = self.picks.len();
        self.picks.check_enough()?;
        if options.unplayed.is_none() || self.rates.is_empty() {
            self.check_all_met()?;
        }
        if count.saturating_mul(count) > MAX_PAYOFFS {
            let message = format!("a chart of {} picks has too many pairs", grouped(count));
            return Err(Fault::new(message).because(Cause::TooLarge));
        }
        let mut payoffs = vec![Rational::ZERO; count * count];
        let mut unplayed = Vec::new();
        for pair @ [pick, opponent] in all_pairs(count) {
            budget.check()?;
            let rate = self.rates.get(&pair);
            unplayed.extend(rate.is_none().then_some(pair));
            let rate = rate.or(options.unplayed.as_ref()).expect("every pair met, or has a rate");
            let payoff = rate - Rational::new(1, 2);
            payoffs[opponent * count + pick] = -&payoff;
            payoffs[pick * count + opponent] = payoff;
        }
        Ok(Chart {
            names: self.picks.names()?,
            payoffs: Matrix::new(count, count, payoffs),
            evidence: Evidence { unplayed, records: self.records },
        })
    }

    fn check_all_met(&self) -> Result<()> {
        let count = self.picks.len();
        let Some(pair) = all_pairs(count).find(|pair| !self.rates.contains_key(pair)) else {
            return Ok(());
        };
        let title = self.picks.title(pair);
        let first = format!("there is no win rate for {title}, either way round");
        let all = count * (count - 1) / 2;
        let message = match all - self.rates.len() {
            1 => format!("1 pair never met: {first}"),
            missing => {
                format!("{} of {} pairs never met: {first}", grouped(missing), grouped(all))
            }
        };
        let help = if self.rates.is_empty() {
            "a chart needs a result for at least one pair"
        } else {
            "take such pairs as even with `matchups(…, unplayed: 50%)`, or correct a misspelt name"
        };
        Err(self.picks.fault(message, pair).help(help))
    }
}
