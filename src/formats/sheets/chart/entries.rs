//! Charts in which one cell holds a pick's results against an opponent. The cells are read, they
//! are found to be rates or counts, and each pair's one or two cells give its results.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::picks::Picks;
use super::rates::{self, DATE_HELP, Rate};
use super::records::{Report, combined};
use super::tallies::Counts;
use super::{Options, Results, scale};
use crate::formats::sheets::numbers::shown;
use crate::formats::sheets::{Cell, CellKind, Fault, Result, Row, Sheet, payoffs};
use crate::math::{Budget, Rational};
use crate::model::chart::{ByPair, Record};

/// A year of this century, in two digits or in four, is at least this.
const LEAST_YEAR: i64 = 20;

/// The rows of a list, each with its pick and opponent.
type PairedRows<'a> = Vec<([usize; 2], &'a Row)>;

pub struct Cells<'a> {
    /// These cells name the picks.
    pub picks: Vec<Cell>,
    /// Each filled cell comes with its pick and opponent.
    pub cells: Vec<([usize; 2], &'a Cell)>,
    /// A list may say, beside its rates, how many games they rest on.
    pub counts: Option<(Counts, PairedRows<'a>)>,
}

pub struct Entry<'a> {
    pub pair: [usize; 2],
    pub cell: &'a Cell,
    pub rate: Rate,
}

/// The cells that hold a rate.
pub struct Entries<'a> {
    picks: Picks<'a>,
    pub all: IndexMap<[usize; 2], Entry<'a>, FxBuildHasher>,
    counts: Option<(Counts, PairedRows<'a>)>,
}

/// Whether they differ by no more than the floats of a spreadsheet's formulas do.
pub fn is_within_rounding(left: &Rational, right: &Rational) -> bool {
    left == right || (left - right).abs() * Rational::whole(1_000_000_000_000) <= right.abs()
}

impl<'a> Entries<'a> {
    pub fn read(sheet: &'a Sheet, found: Cells<'a>, budget: &Budget) -> Result<Self> {
        let picks = Picks { sheet, cells: found.picks };
        picks.check_enough()?;
        let mut all = IndexMap::with_capacity_and_hasher(found.cells.len(), FxBuildHasher);
        for (pair, cell) in found.cells {
            budget.check()?;
            let Some(rate) = rates::read(sheet, cell, pair[0] == pair[1], || picks.title(pair))?
            else {
                continue;
            };
            if let Some(first) = all.insert(pair, Entry { pair, cell, rate }) {
                let help = "keep one row for each pair; a log of matches needs a column `winner`";
                return Err(picks.given_twice(pair, cell, first.cell).help(help));
            }
        }
        Ok(Self { picks, all, counts: found.counts })
    }

    pub fn results(self, options: &Options, budget: &Budget) -> Result<Results<'a>> {
        let has_records = self.opposed().any(|entry| matches!(entry.rate, Rate::Record(_)));
        // Where other columns count the games, the rates stay rates.
        if has_records || options.counts && self.counts.is_none() {
            let records = self.records(options, budget)?;
            return Ok(Results::of_records(self.picks, records));
        }
        let scale = match &options.scale {
            Some(scale) => scale.clone(),
            None => scale::infer(&self, budget)?,
        };
        let mut rates = ByPair::default();
        for &Entry { pair: [pick, opponent], .. } in self.opposed() {
            budget.check()?;
            if pick < opponent || self.get([opponent, pick]).is_none() {
                let pair = [pick.min(opponent), pick.max(opponent)];
                rates.insert(pair, self.win_rate(pair, &scale, options)?);
            }
        }
        if !options.symmetrize {
            (0..self.picks.len()).try_for_each(|pick| self.check_mirror(pick, &scale))?;
        }
        // The rates stand by themselves, so counts that do not fit are an error only if asked for.
        let records = match self.records_beside(&scale, options, budget) {
            Err(fault) if options.counts || fault.is_stop() => return Err(fault),
            records => records.ok().flatten().filter(|records| records.len() == rates.len()),
        };
        Ok(Results { picks: self.picks, rates, records })
    }

    /// The entries that are not mirror matches.
    fn opposed(&self) -> impl Iterator<Item = &Entry<'a>> + Clone {
        self.all.values().filter(|entry| entry.pair[0] != entry.pair[1])
    }

    fn get(&self, pair: [usize; 2]) -> Option<&Entry<'a>> {
        self.all.get(&pair)
    }

    /// The pair's cell and the one opposite.
    pub fn both(&self, [pick, opponent]: [usize; 2]) -> [Option<&Entry<'a>>; 2] {
        [self.get([pick, opponent]), self.get([opponent, pick])]
    }

    /// A statement looks like "`Ryu` against `Ken` is `6`".
    fn statement(&self, entry: &Entry) -> String {
        format!("{} is {}", self.picks.title(entry.pair), entry.cell)
    }

    /// The `verdict` follows the entry's statement.
    pub fn fault(&self, entry: &Entry, verdict: &str) -> Fault {
        self.picks.sheet.fault(format!("{}, {verdict}", self.statement(entry)), entry.cell)
    }

    /// What else cells that fail as rates could be, as the end of a hint.
    pub fn other_readings(&self) -> &'static str {
        let is_count = |entry: &Entry| match &entry.rate {
            Rate::Points(points) => points.is_integer(),
            Rate::Score(score) => score.wins.is_integer() && score.losses.is_integer(),
            Rate::Share(_) | Rate::Record(_) => false,
        };
        if self.all.values().all(|entry| payoffs::pair(&entry.cell.text).is_some()) {
            "; if the cells are pairs of payoffs, read the game with `load(…, pairs: true)`"
        } else if self.opposed().all(is_count) {
            "; if the cells count wins, give `counts: true`; if they are payoffs, use `load`"
        } else {
            ""
        }
    }

    fn records(&self, options: &Options, budget: &Budget) -> Result<ByPair<Record>> {
        if !options.counts {
            self.check_not_dates()?;
        }
        let report = |entry: &Entry<'a>| {
            Ok(Report { pair: entry.pair, cell: entry.cell, record: self.record(entry, options)? })
        };
        let reports: Vec<Report> = self.opposed().map(report).collect::<Result<_>>()?;
        combined(&self.picks, reports, options, budget)
    }

    fn record(&self, entry: &Entry, options: &Options) -> Result<Record> {
        let wins = |entry: &Entry| match &entry.rate {
            Rate::Points(wins) if options.counts => Some(
                rates::count(&entry.cell.text)
                    .filter(|_| entry.cell.kind == CellKind::Typed)
                    .unwrap_or(wins.clone()),
            ),
            _ => None,
        };
        if let Rate::Score(record) | Rate::Record(record) = &entry.rate {
            return Ok((**record).clone());
        }
        let Some(won) = wins(entry) else {
            let help = "write it as wins and losses, as in `26-11`, or with its games: `70% (40)`";
            return Err(self
                .fault(entry, "which does not say how many games it rests on")
                .help(help));
        };
        let by_scale = || options.scale.as_ref().map(|games| games - &won);
        match self.both(entry.pair)[1].and_then(wins).or_else(by_scale) {
            Some(losses) if losses.is_negative() => Err(self
                .fault(entry, "which is more wins than games")
                .help("give the right `scale:`")),
            Some(losses) => Ok(Record { wins: won, losses, ties: Rational::ZERO }),
            None => {
                let help = "fill in the opposite cell, with 0 if there were none; or give the \
                            number of games in each pair as `scale:`";
                Err(self.fault(entry, "but its losses are not given").help(help))
            }
        }
    }

    /// A spreadsheet turns `6-4` into a day of the current year, which may be written `6-4-25`.
    fn check_not_dates(&self) -> Result<()> {
        let year = |entry: &Entry, part: fn(&Record) -> &Rational| match &entry.rate {
            Rate::Record(record) if !entry.cell.text.contains('(') => part(record).as_i64(),
            _ => None,
        };
        let records = self.opposed().filter(|entry| matches!(entry.rate, Rate::Record(_)));
        let is_shared = |part, least: i64| {
            let year = records.clone().map(|entry| year(entry, part)).all_equal_value();
            year.is_ok_and(|year| year >= Some(least))
        };
        let is_dated = is_shared(|record| &record.ties, LEAST_YEAR)
            || is_shared(|record| &record.wins, 100 * LEAST_YEAR);
        match records.clone().next() {
            Some(first) if is_dated => {
                Err(self.fault(first, "which is a date, not a record").help(DATE_HELP))
            }
            _ => Ok(()),
        }
    }

    fn records_beside(
        &self,
        scale: &Rational,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<ByPair<Record>>> {
        let Some((counts, rows)) = &self.counts else { return Ok(None) };
        let mut reports = Vec::new();
        for &(pair, row) in rows.iter().filter(|([pick, opponent], _)| pick != opponent) {
            let Some(entry) = self.get(pair) else { continue };
            let record = counts.record_at(&entry.rate.share(scale), self.picks.sheet, row)?;
            reports.push(Report { pair, cell: counts.first_cell(row), record });
        }
        combined(&self.picks, reports, options, budget).map(Some)
    }

    fn share(&self, entry: &Entry, scale: &Rational) -> Result<Rational> {
        let share = entry.rate.share(scale);
        if share <= Rational::ONE {
            return Ok(share);
        }
        let most = if entry.rate.is_points() { shown(scale) } else { "100%".into() };
        Err(self.fault(entry, &format!("but a win rate is at most {most}")).help(format!(
            "correct the cell, or give `matchups` the right `scale:`{}",
            self.other_readings()
        )))
    }

    /// The pair has a cell on at least one side.
    fn win_rate(&self, pair: [usize; 2], scale: &Rational, options: &Options) -> Result<Rational> {
        let (own, opposite) = match self.both(pair) {
            [Some(own), Some(opposite)] => (own, opposite),
            [Some(own), None] => return self.share(own, scale),
            [None, Some(opposite)] => return Ok(Rational::ONE - self.share(opposite, scale)?),
            [None, None] => unreachable!("the pair met"),
        };
        let (won, lost) = (self.share(own, scale)?, self.share(opposite, scale)?);
        let total = &won + &lost;
        if is_within_rounding(&total, &Rational::ONE) {
            return Ok(if won.bits() <= lost.bits() { won } else { Rational::ONE - lost });
        }
        if options.symmetrize {
            return Ok((won + Rational::ONE - lost) / Rational::whole(2));
        }
        let (unit, sign) = match (&own.rate, &opposite.rate) {
            (Rate::Points(_), Rate::Points(_)) => (scale.clone(), ""),
            _ => (Rational::whole(100), "%"),
        };
        let message = format!(
            "{} and {}, which add up to {}{sign}, not {}{sign}",
            self.statement(own),
            self.statement(opposite),
            shown(&(total * &unit)),
            shown(&unit)
        );
        Err(self
            .picks
            .sheet
            .fault_among(message, &[(own.cell, "this cell"), (opposite.cell, "the opposite cell")])
            .help(format!(
                "correct one of them, or average the two with `matchups(…, symmetrize: true)`{}",
                self.other_readings()
            )))
    }

    fn check_mirror(&self, pick: usize, scale: &Rational) -> Result<()> {
        match self.get([pick, pick]) {
            Some(entry) if !is_within_rounding(&entry.rate.share(scale), &Rational::new(1, 2)) => {
                Err(self.fault(entry, "but a mirror match is even").help(format!(
                    "leave it blank, or ignore it with `matchups(…, symmetrize: true)`{}",
                    self.other_readings()
                )))
            }
            _ => Ok(()),
        }
    }
}
