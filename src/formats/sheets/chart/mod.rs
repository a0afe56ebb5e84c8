//! A chart of win rates as a symmetric zero-sum game.
//!
//! First the layout is found, a square or one pair to a row, which says what cell belongs to what
//! pair. Then the cells are read, the scale is settled, and each pair's one or two cells give its
//! payoff.

mod corner;
mod lines;
mod pairs;
mod rates;
mod scale;
mod square;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use super::numbers::{Notation, shown};
use super::{Cell, Datum, Fault, Result, Sheet};
use crate::math::{Budget, Matrix, Rational};
use rates::Rate;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A scale is positive.
    pub scale: Option<Rational>,
    pub symmetrize: bool,
}

#[derive(Debug, PartialEq)]
pub struct Chart {
    pub names: Vec<Datum>,
    /// A payoff is the row's win rate less a half.
    pub payoffs: Matrix,
}

struct Layout<'a> {
    /// These cells name the picks.
    picks: Vec<&'a Cell>,
    /// Each filled cell comes with its pick and opponent.
    cells: Vec<([usize; 2], &'a Cell)>,
}

struct Entry<'a> {
    pair: [usize; 2],
    cell: &'a Cell,
    rate: Rate,
}

/// The cells that hold a rate.
struct Entries<'a> {
    sheet: &'a Sheet,
    picks: Vec<&'a Cell>,
    all: Vec<Entry<'a>>,
    places: FxHashMap<[usize; 2], usize>,
}

pub fn read(sheet: &Sheet, options: &Options, budget: &Budget) -> Result<Chart> {
    let entries = Entries::read(sheet, layout(sheet, budget)?, budget)?;
    let count = entries.picks.len();
    let pairs =
        || (0..count).flat_map(|pick| (pick + 1..count).map(move |opponent| [pick, opponent]));
    // With every pair present, the matrix is at most about twice as large as the sheet.
    if let Some(pair) = pairs().find(|&pair| entries.both(pair).iter().all(Option::is_none)) {
        return Err(entries.missing(pair));
    }
    let scale = match &options.scale {
        Some(scale) => scale.clone(),
        None => scale::infer(&entries, budget)?,
    };
    let mut payoffs = vec![Rational::ZERO; count * count];
    for [pick, opponent] in pairs() {
        budget.check()?;
        let payoff = entries.win_rate([pick, opponent], &scale, options)? - Rational::new(1, 2);
        payoffs[opponent * count + pick] = -&payoff;
        payoffs[pick * count + opponent] = payoff;
    }
    if !options.symmetrize {
        (0..count).try_for_each(|pick| entries.check_mirror(pick, &scale))?;
    }
    Ok(Chart { names: entries.names()?, payoffs: Matrix::new(count, count, payoffs) })
}

fn layout<'a>(sheet: &'a Sheet, budget: &Budget) -> Result<Layout<'a>> {
    let first = sheet.first_cell()?;
    let corner = corner::Corner::find(sheet, budget)?;
    // One name that is both in a row and below it is what a list of pairs has too.
    if corner.as_ref().is_none_or(|corner| corner.shared.words < 2)
        && let Some(layout) = pairs::layout(sheet, budget)?
    {
        return Ok(layout);
    }
    match corner {
        Some(corner) => square::layout(sheet, &corner, budget),
        None => {
            let message = "found no chart: no row has the same names as a column below it";
            Err(sheet.fault(message, first).help(
                "a chart has the same names across the top and down the side, or two names and a \
                 win rate in each row; `load` reads any other table",
            ))
        }
    }
}

/// Whether they differ by no more than the floats of a spreadsheet's formulas do.
fn is_within_rounding(left: &Rational, right: &Rational) -> bool {
    left == right || (left - right).abs() * Rational::whole(1_000_000_000_000) <= right.abs()
}

impl<'a> Entries<'a> {
    fn read(sheet: &'a Sheet, layout: Layout<'a>, budget: &Budget) -> Result<Self> {
        let mut entries =
            Self { sheet, picks: layout.picks, all: Vec::new(), places: FxHashMap::default() };
        entries.places.reserve(layout.cells.len());
        for (pair, cell) in layout.cells {
            budget.check()?;
            let Some(rate) = rates::read(sheet, cell, pair[0] == pair[1], || entries.title(pair))?
            else {
                continue;
            };
            if let Some(first) = entries.places.insert(pair, entries.all.len()) {
                let cells =
                    [(cell, "the second time"), (entries.all[first].cell, "the first time")];
                return Err(sheet
                    .fault_among(format!("{} is given twice", entries.title(pair)), &cells)
                    .help("keep one row for each pair"));
            }
            entries.all.push(Entry { pair, cell, rate });
        }
        Ok(entries)
    }

    fn get(&self, pair: [usize; 2]) -> Option<&Entry<'a>> {
        self.places.get(&pair).map(|&place| &self.all[place])
    }

    /// The pair's cell and the one opposite.
    fn both(&self, [pick, opponent]: [usize; 2]) -> [Option<&Entry<'a>>; 2] {
        [self.get([pick, opponent]), self.get([opponent, pick])]
    }

    fn title(&self, [pick, opponent]: [usize; 2]) -> String {
        format!("{} against {}", self.picks[pick].quoted(), self.picks[opponent].quoted())
    }

    /// A statement looks like "`Ryu` against `Ken` is `6`".
    fn statement(&self, entry: &Entry) -> String {
        format!("{} is {}", self.title(entry.pair), entry.cell.quoted())
    }

    fn missing(&self, pair: [usize; 2]) -> Fault {
        let message =
            format!("the chart has no win rate for {}, either way round", self.title(pair));
        self.sheet
            .fault_among(message, &pair.map(|pick| (self.picks[pick], "")))
            .help("fill in either cell (50% if it is unknown), or correct a misspelt name")
    }

    fn share(&self, entry: &Entry, scale: &Rational) -> Result<Rational> {
        let share = entry.rate.share(scale);
        if share <= Rational::ONE {
            return Ok(share);
        }
        let most = if let Rate::Share(_) = entry.rate { "100%".into() } else { shown(scale) };
        let message = format!("{}, but a win rate is at most {most}", self.statement(entry));
        Err(self
            .sheet
            .fault(message, entry.cell)
            .help("correct the cell, or give `matchups` the right `scale:`"))
    }

    fn win_rate(&self, pair: [usize; 2], scale: &Rational, options: &Options) -> Result<Rational> {
        let (own, opposite) = match self.both(pair) {
            [Some(own), Some(opposite)] => (own, opposite),
            [Some(own), None] => return self.share(own, scale),
            [None, Some(opposite)] => return Ok(Rational::ONE - self.share(opposite, scale)?),
            [None, None] => return Err(self.missing(pair)),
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
            .sheet
            .fault_among(message, &[(own.cell, "this cell"), (opposite.cell, "the opposite cell")])
            .help("correct one of them, or average the two with `matchups(…, symmetrize: true)`"))
    }

    fn check_mirror(&self, pick: usize, scale: &Rational) -> Result<()> {
        match self.get([pick, pick]) {
            Some(entry) if !is_within_rounding(&entry.rate.share(scale), &Rational::new(1, 2)) => {
                Err(self
                    .sheet
                    .fault(
                        format!("{}, but a mirror match is even", self.statement(entry)),
                        entry.cell,
                    )
                    .help("leave it blank, or ignore it with `matchups(…, symmetrize: true)`"))
            }
            _ => Ok(()),
        }
    }

    fn names(&self) -> Result<Vec<Datum>> {
        let mut seen = FxHashMap::default();
        let name = |&cell: &&'a Cell| {
            self.sheet.check_computed(cell)?;
            let name = match cell.datum(Notation::NoThousands) {
                Some(Datum::Text(text)) => {
                    Datum::Text(Vec::from_iter(text.split_whitespace()).join(" "))
                }
                number => number.unwrap_or(Datum::Blank),
            };
            match seen.insert(name.clone(), cell) {
                Some(first) => {
                    Err(self.sheet.repeated("row", cell, first).help("rename one of them"))
                }
                None => Ok(name),
            }
        };
        self.picks.iter().map(name).collect()
    }
}
