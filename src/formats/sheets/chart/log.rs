//! The layout of a log: a row for each match, which says who played and who won.
//!
//! Each row is read once, so a log may be longer than a sheet can hold.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::columns::{Header, Role, are_opposed, is_majority};
use super::picks::{Picks, Roster};
use super::rates::{Rate, Reading, is_rate};
use super::tallies::Tallies;
use super::{Options, Results};
use crate::diagnostic::wording::listed;
use crate::formats::sheets::words::{is_among, is_caption, is_placeholder, is_total};
use crate::formats::sheets::{Cell, CellKind, Result, Row, Sheet};
use crate::math::{Budget, Rational};
use crate::model::chart::{ByPair, Record};

const WIN: &str = "w win won victory победа sieg";
const LOSS: &str = "l loss lose lost defeat поражение niederlage";
const TIE: &str = "t d tie tied draw drawn ничья remis unentschieden nul empate";
const YES: &str = "1 true yes y x";
/// The columns that hold the winners are sought among this many.
const MOST_COLUMNS: usize = 200;

pub struct Log {
    /// This is a place among the sheet's rows.
    header: usize,
    /// These columns name the two who played.
    sides: [usize; 2],
    verdict: Verdict,
}

/// How a row says who won.
#[derive(Clone, Copy)]
enum Verdict {
    /// The first side won, unless a column marks the match as tied.
    FirstSide { tied: Option<usize> },
    /// This column names the winner.
    Name(usize),
    /// This column says `win` or `loss` of the first side.
    Word(usize),
}

#[derive(Clone, Copy)]
enum Outcome {
    Win,
    Loss,
    Tie,
}

impl Outcome {
    fn of_word(cell: &Cell) -> Option<Self> {
        let word = cell.key();
        let outcomes = [(Self::Win, WIN), (Self::Loss, LOSS), (Self::Tie, TIE)];
        outcomes.into_iter().find(|(_, words)| is_among(&word, words)).map(|(outcome, _)| outcome)
    }
}

impl Log {
    pub fn find(sheet: &Sheet, header: &Header, place: usize) -> Result<Option<Self>> {
        let log = |sides, verdict| Ok(Some(Self { header: place, sides, verdict }));
        let winners = naming(header, Role::Winner, Role::Wins);
        let losers = naming(header, Role::Loser, Role::Losses);
        let outcomes = header.with(Role::Outcome);
        // Only two names beside the winner's can show who played a tie, so they come first.
        for verdict in winners.iter().chain(&outcomes) {
            if let Some(sides) = holders(header, verdict.column, &losers) {
                return log(sides, Verdict::Name(verdict.column));
            }
        }
        match (&winners[..], &losers[..]) {
            ([winner], [loser]) => {
                let tied = header.with(Role::Ties).first().map(|tied| tied.column);
                return log([winner.column, loser.column], Verdict::FirstSide { tied });
            }
            ([first, ..], [_, ..]) => {
                let names = listed(winners.iter().chain(&losers), "and");
                let message = format!("it is unclear which of {names} name the picks");
                return Err(sheet
                    .fault(message, first)
                    .help("call those two `winner` and `loser`"));
            }
            _ => {}
        }
        let holds_words = |outcome: &&&Cell| {
            is_majority(header.cells(outcome.column).map(|cell| Outcome::of_word(cell).is_some()))
        };
        let has_rates_beside = |winner: &Cell| {
            header.row.columns().any(|column| header.holds_rates(column) && column != winner.column)
        };
        let verdict = match (outcomes.iter().find(holds_words), &winners[..]) {
            (Some(outcome), _) => Verdict::Word(outcome.column),
            // Reading it will point at the first winner who is neither of the two.
            (None, [winner]) if !has_rates_beside(winner) => Verdict::Name(winner.column),
            (None, _) => return Ok(None),
        };
        header.sides().map_or(Ok(None), |sides| log(sides, verdict))
    }

    fn pairs<'a>(&self, header: &Header<'a>) -> impl Iterator<Item = [String; 2]> {
        let [left, right] = self.sides;
        header.below.iter().filter_map(move |row| Some([row.key_at(left)?, row.key_at(right)?]))
    }

    /// Whether two rows have the same names in the same order, which a list of pairs never has.
    pub fn has_rematches(&self, header: &Header) -> bool {
        !self.pairs(header).all_unique()
    }

    /// The heading of the only column of numbers, if it gives what could be every pair's win rate.
    pub fn column_of_rates<'a>(&self, header: &Header<'a>, options: &Options) -> Option<&'a Cell> {
        let has_numbers = |heading: &&Cell| header.cells(heading.column).any(is_rate);
        let heading = header.row.cells.iter().filter(has_numbers).exactly_one().ok()?;
        let numbers = header.below.first()?.cells.iter().filter(|cell| is_rate(cell)).count();
        let could_be_rate = |reading: &Reading| match reading {
            Reading::Rate(Rate::Points(points)) => {
                options.scale.is_some() || !points.is_integer() && *points < Rational::ONE
            }
            other => matches!(other, Reading::Rate(_)),
        };
        let picks = self.pairs(header).flatten().unique().count();
        let met = self.pairs(header).filter(|[pick, opponent]| pick != opponent);
        let met = met.map(|pair| pair.into_iter().sorted().collect_vec()).unique().count();
        let is_complete = 2 * met + picks == picks * picks;
        (numbers == 1 && is_complete && header.mostly(heading.column, could_be_rate))
            .then_some(heading)
    }

    /// The same rows, each of which stands for as many wins as `column` says.
    pub fn weighted_by(self, column: usize) -> Tallies {
        Tallies::of_wins(self.header, self.sides, column)
    }

    pub fn results<'a>(&self, sheet: &'a Sheet, budget: &Budget) -> Result<Results<'a>> {
        let header = &sheet.rows[self.header];
        let mut roster = Roster::default();
        let mut counts = ByPair::<[i64; 3]>::default();
        let mut above = header.index();
        let mut is_apart = false;
        sheet.each_row(self.header + 1, budget, |row| {
            is_apart |= row.index() > std::mem::replace(&mut above, row.index()) + 1;
            let Some(names) = self.names(sheet, row, is_apart, &roster)? else { return Ok(()) };
            is_apart = false;
            sheet.check_length(row, header)?;
            let outcome = self.outcome(sheet, row, names, &roster)?;
            if are_one(names, &roster) {
                return Ok(());
            }
            let [pick, opponent] = [roster.add(sheet, names[0])?, roster.add(sheet, names[1])?];
            let [wins, losses, ties] =
                counts.entry([pick.min(opponent), pick.max(opponent)]).or_default();
            *match (outcome, pick < opponent) {
                (Outcome::Tie, _) => ties,
                (Outcome::Win, true) | (Outcome::Loss, false) => wins,
                (Outcome::Win, false) | (Outcome::Loss, true) => losses,
            } += 1;
            Ok(())
        })?;
        let records = counts.into_iter().map(|(pair, counts)| {
            let [wins, losses, ties] = counts.map(Rational::whole);
            (pair, Record { wins, losses, ties })
        });
        Ok(Results::of_records(Picks { sheet, cells: roster.cells }, records.collect()))
    }

    /// Gives `None` for a note, a total, or the header again, as it is in files that were joined.
    /// A row `is_apart` if a blank one lies between it and the last match.
    fn names<'r>(
        &self,
        sheet: &Sheet,
        row: &'r Row,
        is_apart: bool,
        roster: &Roster,
    ) -> Result<Option<[&'r Cell; 2]>> {
        let header = &sheet.rows[self.header];
        let names = self.sides.map(|side| {
            row.holding(side)
                .filter(|name| name.kind == CellKind::Literal || !is_placeholder(&name.text))
        });
        if names.iter().flatten().all(|name| roster.find(name).is_none()) {
            let is_heading = |side: usize| {
                names[side].map(|name| &name.text) == header.at(self.sides[side]).map(|it| &it.text)
            };
            let (first, rest) = row.cells.split_first().expect("a row has a cell");
            if rest.is_empty()
                || is_caption(&first.text)
                || is_total(&first.text) && rest.iter().all(is_rate)
                || is_heading(0) && is_heading(1)
                || names.iter().all(Option::is_none)
                || is_apart && names.iter().any(Option::is_none)
            {
                return Ok(None);
            }
        }
        match names {
            [Some(first), Some(second)] => Ok(Some([first, second])),
            _ => Err(sheet
                .fault("this match lacks one of its two names", &row.cells[0])
                .help("fill it in, or delete the row")),
        }
    }

    fn outcome(
        &self,
        sheet: &Sheet,
        row: &Row,
        names: [&Cell; 2],
        roster: &Roster,
    ) -> Result<Outcome> {
        let column = match self.verdict {
            Verdict::FirstSide { tied } => {
                let is_tied =
                    tied.and_then(|tied| row.key_at(tied)).is_some_and(|mark| is_among(&mark, YES));
                return Ok(if is_tied { Outcome::Tie } else { Outcome::Win });
            }
            Verdict::Name(column) | Verdict::Word(column) => column,
        };
        let Some(cell) = row.holding(column) else {
            return Err(sheet
                .fault("this match has no winner", names[0])
                .help("fill in the winner or `tie`, or delete the row"));
        };
        sheet.check_computed(cell)?;
        let [first, second] = names;
        match self.verdict {
            Verdict::Word(_) => Outcome::of_word(cell).ok_or_else(|| {
                sheet
                    .fault(format!("{cell} does not say who won"), cell)
                    .help("write `win`, `loss` or `tie`")
            }),
            _ if are_one([cell, first], roster) => Ok(Outcome::Win),
            _ if are_one([cell, second], roster) => Ok(Outcome::Loss),
            _ if let Some(Outcome::Tie) = Outcome::of_word(cell) => Ok(Outcome::Tie),
            _ => {
                let message = format!("the winner is {cell}, but {first} played {second}");
                Err(sheet.fault(message, cell).help("write the name of one of the two, or `tie`"))
            }
        }
    }
}

fn are_one([first, second]: [&Cell; 2], roster: &Roster) -> bool {
    first.text == second.text
        || match (roster.find(first), roster.find(second)) {
            (None, None) => first.key() == second.key(),
            (first, second) => first == second,
        }
}

/// The headings with `role`. Over names and not counts, `won` and `lost` have it too.
fn naming<'a>(header: &Header<'a>, role: Role, of_counts: Role) -> Vec<&'a Cell> {
    let holds_words = |heading: &&Cell| {
        header.mostly(heading.column, |reading| *reading == Reading::Text)
            && header.cells(heading.column).any(|cell| !is_among(&cell.key(), "true false yes no"))
    };
    let mut found = header.with(role);
    if found.is_empty() {
        found.extend(header.with(of_counts).into_iter().filter(holds_words));
    }
    // Of `winner name` and `winner rank`, the first names the pick.
    if found.iter().any(holds_words) {
        found.retain(holds_words);
    }
    found
}

/// The two other columns that hold the winners. If one holds them all, its partner is the column
/// with which it shares the most names.
fn holders(header: &Header, winners: usize, losers: &[&Cell]) -> Option<[usize; 2]> {
    let columns =
        Vec::from_iter(header.columns().take(MOST_COLUMNS).filter(|&column| {
            column != winners && losers.iter().all(|loser| loser.column != column)
        }));
    let mut rows =
        Vec::from_iter(header.below.iter().filter_map(|row| Some((row, row.key_at(winners)?))));
    let holds =
        |(row, winner): &(&Row, String), column| row.key_at(column).as_ref() == Some(winner);
    let held = |rows: &[_], column| rows.iter().filter(|row| holds(row, column)).count();
    let first = *columns.iter().rev().max_by_key(|&&column| held(&rows, column))?;
    let all = rows.len();
    rows.retain(|row| !holds(row, first));
    if rows.len() == all {
        return None;
    }
    let names: FxHashSet<String> = header.cells(first).map(Cell::key).collect();
    let evidence = |column: usize| {
        let shared = header.cells(column).filter(|name| names.contains(&name.key()));
        (
            held(&rows, column),
            shared.count(),
            are_opposed(header.row, [first, column]),
            header.cells(column).any(|name| !is_rate(name)),
        )
    };
    let others = columns.iter().copied().filter(|&column| column != first);
    let second =
        others.max_set_by_key(|&column| evidence(column)).into_iter().exactly_one().ok()?;
    // Beside a column of losers, two other columns count only if they explain nearly every winner.
    rows.retain(|row| !holds(row, second) && !is_among(&row.1, TIE));
    let names_losers = |loser: &&Cell| {
        header
            .below
            .iter()
            .any(|row| row.key_at(loser.column).is_some_and(|key| Some(key) == row.key_at(second)))
    };
    (losers.is_empty() || 10 * rows.len() <= all && losers.iter().any(names_losers))
        .then_some([first.min(second), first.max(second)])
}
