//! The layout of a log: a row for each match, which says who played and who won.
//!
//! Each row is read once, so a log may be longer than a sheet can hold.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::columns::{Header, Role, are_opposed};
use super::picks::{Picks, Roster};
use super::rates::{Rate, Reading, is_rate};
use super::tallies::Tallies;
use super::{Options, Results};
use crate::diagnostic::wording::listed;
use crate::formats::sheets::words::{folded, is_among, is_caption, is_placeholder, is_total};
use crate::formats::sheets::{Cell, CellKind, Fault, Result, Row, Sheet};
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
        let word = folded(&cell.text);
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
                let names = listed(winners.iter().chain(&losers).map(|name| name.quoted()), "and");
                let message = format!("it is unclear which of {names} name the picks");
                return Err(sheet
                    .fault(message, first)
                    .help("call those two `winner` and `loser`"));
            }
            _ => {}
        }
        let holds_words = |outcome: &&&Cell| {
            let words = header.cells(outcome.column).map(Outcome::of_word);
            words.map(|word| if word.is_some() { 1 } else { -1 }).sum::<i64>() > 0
        };
        match (outcomes.iter().find(holds_words), &winners[..]) {
            (Some(outcome), _) => {
                header.sides().map_or(Ok(None), |sides| log(sides, Verdict::Word(outcome.column)))
            }
            // Reading it will point at the first winner who is neither of the two.
            (None, [winner])
                if !header.row.cells.iter().any(|cell| {
                    header.holds_rates(cell.column) && cell.column != winner.column
                }) =>
            {
                header.sides().map_or(Ok(None), |sides| log(sides, Verdict::Name(winner.column)))
            }
            (None, _) => Ok(None),
        }
    }

    fn pairs<'a>(&self, header: &Header<'a>) -> impl Iterator<Item = [String; 2]> {
        let name = |row: &Row, side| Some(folded(&row.holding(self.sides[side])?.text));
        header.below.iter().filter_map(move |row| Some([name(row, 0)?, name(row, 1)?]))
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
                let mark = tied.and_then(|tied| row.holding(tied));
                let is_tied = mark.is_some_and(|mark| is_among(&folded(&mark.text), YES));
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
        let outcome = match self.verdict {
            Verdict::Word(_) => Outcome::of_word(cell),
            _ if are_one([cell, names[0]], roster) => Some(Outcome::Win),
            _ if are_one([cell, names[1]], roster) => Some(Outcome::Loss),
            _ => Outcome::of_word(cell).filter(|outcome| matches!(outcome, Outcome::Tie)),
        };
        outcome.ok_or_else(|| self.stray(sheet, cell, names))
    }

    fn stray(&self, sheet: &Sheet, cell: &Cell, names: [&Cell; 2]) -> Fault {
        if let Verdict::Word(_) = self.verdict {
            let message = format!("{} does not say who won", cell.quoted());
            return sheet.fault(message, cell).help("write `win`, `loss` or `tie`");
        }
        let [first, second] = names.map(Cell::quoted);
        let message = format!("the winner is {}, but {first} played {second}", cell.quoted());
        sheet.fault(message, cell).help("write the name of one of the two, or `tie`")
    }
}

fn are_one([first, second]: [&Cell; 2], roster: &Roster) -> bool {
    first.text == second.text
        || match (roster.find(first), roster.find(second)) {
            (None, None) => folded(&first.text) == folded(&second.text),
            (first, second) => first == second,
        }
}

/// The headings with `role`. Over names and not counts, `won` and `lost` have it too.
fn naming<'a>(header: &Header<'a>, role: Role, of_counts: Role) -> Vec<&'a Cell> {
    let holds_words = |heading: &&Cell| {
        header.mostly(heading.column, |reading| *reading == Reading::Text)
            && header
                .cells(heading.column)
                .any(|cell| !is_among(&folded(&cell.text), "true false yes no"))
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
    let key = |row: &Row, column: usize| Some(folded(&row.holding(column)?.text));
    let filled = header.below.iter().take(2).chain([header.row]).flat_map(|row| &row.cells);
    let columns = filled.map(|cell| cell.column).sorted().dedup().take(MOST_COLUMNS);
    let columns =
        Vec::from_iter(columns.filter(|&column| {
            column != winners && losers.iter().all(|loser| loser.column != column)
        }));
    let mut rows =
        Vec::from_iter(header.below.iter().filter_map(|row| Some((row, key(row, winners)?))));
    let holds = |(row, winner): &(&Row, String), column| key(row, column).as_ref() == Some(winner);
    let held = |rows: &[_], column| rows.iter().filter(|row| holds(row, column)).count();
    let first = *columns.iter().rev().max_by_key(|&&column| held(&rows, column))?;
    let all = rows.len();
    rows.retain(|row| !holds(row, first));
    if rows.len() == all {
        return None;
    }
    let names: FxHashSet<String> = header.cells(first).map(|name| folded(&name.text)).collect();
    let evidence = |column: usize| {
        let shared = header.cells(column).filter(|name| names.contains(&folded(&name.text)));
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
        header.below.iter().any(|row| {
            key(row, loser.column).is_some() && key(row, loser.column) == key(row, second)
        })
    };
    (losers.is_empty() || 10 * rows.len() <= all && losers.iter().any(names_losers))
        .then_some([first.min(second), first.max(second)])
}
