//! The layout of a summary: a row for each pair, with its wins and its losses or its games.

use super::columns::{Header, Role, are_swapped};
use super::picks::{Picks, numbered_by_own_rows, total_among};
use super::rates::{Reading, count};
use super::records::{Report, combined};
use super::{Options, Results};
use crate::formats::sheets::numbers::{in_ascii, shown};
use crate::formats::sheets::words::{is_caption, is_total};
use crate::formats::sheets::{Cell, CellKind, Result, Row, Sheet};
use crate::math::{Budget, Rational};
use crate::model::chart::Record;

pub struct Tallies {
    /// This is a place among the sheet's rows.
    header: usize,
    /// These columns name the pick and its opponent.
    sides: [usize; 2],
    counts: Counts,
}

/// The columns that count games.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    wins: Option<usize>,
    losses: Option<usize>,
    ties: Option<usize>,
    games: Option<usize>,
}

impl Tallies {
    pub fn find(sheet: &Sheet, header: &Header, place: usize) -> Result<Option<Self>> {
        let counting = |role| {
            let mut headings = header.with(role);
            // Beside the wins, one number is enough: a column that is passed over would change the rates.
            headings.retain(|heading| match role {
                Role::Wins => header.holds_numbers(heading.column),
                _ => header.cells(heading.column).any(|cell| number(cell).is_some()),
            });
            headings
        };
        let [mut wins, mut losses, ties, games] =
            [Role::Wins, Role::Losses, Role::Ties, Role::Games].map(counting);
        if let [left, right] = header.all_with(Role::Wins)[..]
            && losses.is_empty()
        {
            // In `wins a, wins b` and in `wins, opponent wins`, the one's wins are the other's losses.
            if are_swapped(header.row, [left.column, right.column]) {
                (wins, losses) = (vec![right], vec![left]);
            } else if are_swapped(header.row, [right.column, left.column]) {
                (wins, losses) = (vec![left], vec![right]);
            }
        }
        let Some(first) = wins.first() else { return Ok(None) };
        // A column called `win` holds rates, unless it has whole numbers beside the losses.
        let is_whole = |cell| number(cell).is_none_or(|number| number.is_integer());
        let may_be_rates = first.key() == "win"
            && (losses.is_empty() || !header.cells(first.column).all(is_whole));
        if may_be_rates || losses.is_empty() && games.is_empty() {
            return Ok(None);
        }
        let named = || {
            let side = |role| Some(header.with(role).first()?.column);
            Some([side(Role::Winner)?, side(Role::Loser)?])
        };
        let Some(sides) = named().or_else(|| header.sides()) else { return Ok(None) };
        let rest = if losses.is_empty() { &games } else { &losses };
        for headings in [&wins, rest, &ties] {
            let [one, other, ..] = headings[..] else { continue };
            let message = format!("{one} and {other} could count the same thing");
            return Err(sheet
                .fault_among(message, &[(one, ""), (other, "")])
                .help("call the columns that count `wins`, `losses`, `ties` or `games`"));
        }
        let [wins, losses, ties, games] = [wins, losses, ties, games].map(|it| only(&it));
        Ok(Some(Self { header: place, sides, counts: Counts { wins, losses, ties, games } }))
    }

    /// Each row gives only the wins of its first side.
    pub fn of_wins(header: usize, sides: [usize; 2], wins: usize) -> Self {
        Self { header, sides, counts: Counts { wins: Some(wins), ..Counts::default() } }
    }

    pub fn results<'a>(
        &self,
        sheet: &'a Sheet,
        options: &Options,
        budget: &Budget,
    ) -> Result<Results<'a>> {
        sheet.check_whole()?;
        let header = &sheet.rows[self.header];
        let mut rows = Vec::new();
        for row in &sheet.rows[self.header + 1..] {
            budget.check()?;
            if let Some(names) = self.names(sheet, row)? {
                sheet.check_length(row, header)?;
                rows.push((names, row, self.counts.record(sheet, row)?));
            }
        }
        if has_totals(&rows, budget)? {
            rows.retain(|(names, ..)| total_among(*names).is_none());
        }
        let (cells, pairs) = numbered_by_own_rows(sheet, rows.iter().map(|(names, ..)| *names))?;
        let picks = Picks { sheet, cells };
        let reports = pairs.into_iter().zip(rows).map(|(pair, (_, row, record))| Report {
            pair,
            cell: self.counts.first_cell(row),
            record,
        });
        let is_one_sided = self.counts.losses.is_none() && self.counts.games.is_none();
        let records = if is_one_sided {
            super::records::added(reports)
        } else {
            combined(&picks, reports, options, budget)?
        };
        Ok(Results::of_records(picks, records))
    }

    /// Gives `None` for a note, a total without names, or the header again.
    fn names<'r>(&self, sheet: &Sheet, row: &'r Row) -> Result<Option<[&'r Cell; 2]>> {
        let header = &sheet.rows[self.header];
        let wins = self.counts.wins.and_then(|wins| row.holding(wins));
        let is_header =
            wins.is_some_and(|wins| header.at(wins.column).is_some_and(|it| it.text == wins.text));
        let has_counts =
            self.counts.columns().any(|column| row.holding(column).and_then(number).is_some());
        let first = &row.cells[0].text;
        match self.sides.map(|side| row.holding(side)) {
            _ if is_header || is_caption(first) => Ok(None),
            [Some(own), Some(opponent)] if has_counts || wins.is_some() => {
                Ok(Some([own, opponent]))
            }
            [Some(own), Some(opponent)] => {
                // A pair that never met is a pair all the same, but a note of two cells is not.
                let is_listed = |name: &Cell| {
                    let others = sheet.rows[self.header + 1..]
                        .iter()
                        .filter(|other| other.index() != row.index());
                    let mut names = others
                        .flat_map(|other| self.sides.map(|side| other.holding(side)))
                        .flatten();
                    names.any(|other| other.text == name.text)
                };
                Ok((is_listed(own) && is_listed(opponent)).then_some([own, opponent]))
            }
            [Some(name), None] | [None, Some(name)]
                if has_counts && !is_total(&name.text) && !is_total(first) =>
            {
                Err(sheet
                    .fault("this row lacks one of its two names", name)
                    .help("fill it in, or delete the row"))
            }
            _ => Ok(None),
        }
    }
}

fn only(headings: &[&Cell]) -> Option<usize> {
    if let [heading] = headings { Some(heading.column) } else { None }
}

/// Whether `Total` or the like is no pick in its rows: it has all the games of the other name.
fn has_totals(rows: &[([&Cell; 2], &Row, Record)], budget: &Budget) -> Result<bool> {
    let mut games = rustc_hash::FxHashMap::<_, Rational>::default();
    for (names, _, record) in rows.iter().filter(|(names, ..)| total_among(*names).is_none()) {
        budget.check()?;
        for side in [0, 1] {
            *games.entry((side, names[side].key())).or_default() += record.games();
        }
    }
    // One row may match by chance, so they are totals only if all of them do.
    Ok(rows.iter().all(|(names, _, record)| match names.map(Cell::is_called_total) {
        [false, false] | [true, true] => true,
        [is_first, _] => {
            let name = names[usize::from(is_first)].key();
            let [own, opposed] =
                [0, 1].map(|side| games.get(&(side, name.clone())).cloned().unwrap_or_default());
            [&own + &opposed, own, opposed].contains(&record.games())
        }
    }))
}

fn number(cell: &Cell) -> Option<Rational> {
    match &cell.kind {
        CellKind::Number(number) => Some(number.clone()).filter(|number| !number.is_negative()),
        CellKind::Typed | CellKind::Literal => count(in_ascii(&cell.text).trim()),
        _ => None,
    }
}

impl Counts {
    /// The columns that say how many games the rates in the column `rates` rest on.
    pub fn beside_rates(header: &Header, rates: usize) -> Option<Self> {
        let [wins, losses, ties, games] = [Role::Wins, Role::Losses, Role::Ties, Role::Games]
            .map(|role| only(&header.with(role)).filter(|&column| column != rates));
        if wins.is_some() && (losses.is_some() || games.is_some()) {
            Some(Self { wins, losses, ties, games })
        } else {
            games.map(|_| Self { games, ..Self::default() })
        }
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        [self.wins, self.losses, self.ties, self.games].into_iter().flatten()
    }

    pub fn first_cell<'r>(&self, row: &'r Row) -> &'r Cell {
        self.columns().find_map(|column| row.holding(column)).unwrap_or(&row.cells[0])
    }

    /// Without a column of wins, the rate gives them.
    pub fn record_at(&self, rate: &Rational, sheet: &Sheet, row: &Row) -> Result<Record> {
        let record = self.record(sheet, row)?;
        Ok(if self.wins.is_some() { record } else { Record::of_rate(rate, &record.games()) })
    }

    fn record(&self, sheet: &Sheet, row: &Row) -> Result<Record> {
        let count = |column: Option<usize>| {
            let Some(cell) = column.and_then(|column| row.holding(column)) else { return Ok(None) };
            sheet.check_computed(cell)?;
            match number(cell) {
                None if Reading::of(cell) != Reading::Filler => {
                    Err(sheet.fault(format!("{cell} is not a number of games"), cell))
                }
                number => Ok(number),
            }
        };
        let wins = count(self.wins)?;
        let losses = count(self.losses)?;
        let games = count(self.games)?;
        // A dash is how a spreadsheet shows 0, but a blank or `NaN` may be a lost number.
        let is_missing = |column: usize| {
            row.holding(column).is_none_or(|cell| {
                number(cell).is_none() && cell.text.contains(char::is_alphabetic)
            })
        };
        let has_games = [&wins, &losses, &games].into_iter().flatten().any(Rational::is_positive);
        let lacking = [(self.wins, "wins"), (self.losses, "losses")]
            .into_iter()
            .find(|(column, _)| column.is_some_and(is_missing))
            .or((self.losses.is_none() && self.games.is_some() && games.is_none())
                .then_some((None, "games")));
        if let Some((_, noun)) = lacking.filter(|_| has_games) {
            let message = format!("this row has results, but no number of {noun}");
            return Err(sheet
                .fault(message, self.first_cell(row))
                .help("fill it in, even if it is 0"));
        }
        let mut record = Record {
            wins: wins.unwrap_or_default(),
            losses: losses.unwrap_or_default(),
            ties: count(self.ties)?.unwrap_or_default(),
        };
        match games {
            Some(games) if games < record.games() => {
                let (total, noun) = if record.wins > games {
                    (record.wins, "wins")
                } else {
                    (record.games(), "results")
                };
                let message =
                    format!("there are {} {noun} in {} games", shown(&total), shown(&games));
                Err(sheet.fault(message, self.first_cell(row)).help("correct one of the numbers"))
            }
            Some(games) if self.losses.is_none() => {
                record.losses = games - record.games();
                Ok(record)
            }
            _ => Ok(record),
        }
    }
}
