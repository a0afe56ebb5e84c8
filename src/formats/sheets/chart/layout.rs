//! Decides what kind of chart a sheet holds. The evidence is weighed here, once, strongest first,
//! and a layout that then fails to read is an error: no other is tried in its place.
//!
//! | Evidence | Layout |
//! | --- | --- |
//! | Headings that abbreviate the rows' names in order | A square |
//! | Words that head both rows and columns, with rates where they cross | A square |
//! | A column of numbers called `win rate`, or of percentages called `wins` | A list of rates |
//! | Columns called `wins` and `losses` or `games` | Tallies, a row for each pair |
//! | Columns that say who won | A log, a row for each match |
//! | Two columns that share names, beside rates | A list of rates |
//! | As many rates in each row as there are rows, even on the diagonal | A square without a header |
//! | Any name or number that heads both a row and a column | A square |

use super::columns::{Header, Role};
use super::corner::Corner;
use super::entries::Cells;
use super::log::Log;
use super::rates::{Rate, Reading, is_rate};
use super::tallies::Tallies;
use super::{Options, pairs, square, unlabelled};
use crate::formats::sheets::table::{self, DataTable};
use crate::formats::sheets::{Datum, Fault, Result, Row, Sheet, payoffs};
use crate::math::{Budget, Rational};

/// This many rows are tried as the header.
pub const MOST_TITLE_ROWS: usize = 100;
/// The first rows are evidence enough, and no square that fits on a sheet has more.
const SAMPLE_ROWS: usize = 5000;

pub const LAYOUTS_HELP: &str = "a chart has the same names across the top and down the side; or \
                                two names in each row, with a `win rate`, `wins` and `losses`, or \
                                a `winner`; or the columns `winner` and `loser`. `load` reads any \
                                other table";

pub enum Layout<'a> {
    Log(Log),
    Tallies(Tallies),
    /// Each cell holds one pick's results against another.
    Cells(Cells<'a>),
}

pub fn sample(rows: &[Row]) -> &[Row] {
    &rows[..rows.len().min(SAMPLE_ROWS)]
}

/// Gives the layout, if any fits, and a doubt if another fits too.
pub fn find<'a>(
    sheet: &'a Sheet,
    options: &Options,
    budget: &Budget,
) -> Result<Option<(Layout<'a>, Option<Fault>)>> {
    let corner = Corner::find(sheet, budget)?;
    let evident = unlabelled::abbreviated(sheet, budget)?
        .or_else(|| corner.filter(|corner| corner.is_evident(sheet)));
    let mut doubt = None;
    if evident.is_none() {
        match by_headings(sheet, options, budget)? {
            Headed::Counts(layout, doubt) => return Ok(Some((layout, doubt))),
            Headed::Rates(found) => doubt = found,
        }
    }
    sheet.check_whole()?;
    let cells = if let Some(corner) = evident {
        square::cells(sheet, corner, budget)?
    } else if let Some((cells, left_out)) = pairs::cells(sheet, budget)? {
        doubt = doubt.or(left_out);
        cells
    } else if let Some(cells) = unlabelled::headerless(sheet, budget)? {
        cells
    } else if let Some(corner) = corner.filter(|_| has_rates(sheet)) {
        square::cells(sheet, corner, budget)?
    } else {
        return Ok(None);
    };
    Ok(Some((Layout::Cells(cells), doubt)))
}

fn has_rates(sheet: &Sheet) -> bool {
    let mut cells = sample(&sheet.rows).iter().flat_map(|row| &row.cells);
    cells.any(|cell| is_rate(cell) || payoffs::pair(&cell.text).is_some())
}

enum Headed<'a> {
    Counts(Layout<'a>, Option<Fault>),
    /// No header promises counts, so any results are rates.
    Rates(Option<Fault>),
}

fn by_headings<'a>(sheet: &'a Sheet, options: &Options, budget: &Budget) -> Result<Headed<'a>> {
    for (place, row) in sheet.rows.iter().enumerate().take(MOST_TITLE_ROWS) {
        budget.check()?;
        let header = Header::new(row, sample(&sheet.rows[place + 1..]));
        // A row with a rate, below another as long, is data whose names happen to be such words.
        let follows_its_like =
            sheet.rows[..place].last().is_some_and(|above| above.cells.len() >= row.cells.len());
        if !header.has_roles() || follows_its_like && row.cells.iter().any(is_rate) {
            continue;
        }
        let is_share = |reading: &Reading| matches!(reading, Reading::Rate(Rate::Share(_)));
        if header.all_with(Role::Rate).iter().any(|rate| header.holds_rates(rate.column))
            || header.all_with(Role::Wins).iter().any(|wins| header.mostly(wins.column, is_share))
        {
            break;
        }
        let log = Log::find(sheet, &header, place)?;
        // A log may give each match's score in games, and then its pairs come again and again.
        let has_rematches = log.as_ref().is_some_and(|log| log.has_rematches(&header));
        if !has_rematches && let Some(tallies) = Tallies::find(sheet, &header, place)? {
            return Ok(Headed::Counts(Layout::Tallies(tallies), None));
        }
        match log {
            Some(log) if has_rematches => return Ok(Headed::Counts(Layout::Log(log), None)),
            Some(log) => return Ok(log_or_list(sheet, &header, log, options)),
            None => {}
        }
    }
    Ok(Headed::Rates(None))
}

/// Where no pair comes twice, the rows under `winner` and `loser` may be pairs and not matches.
fn log_or_list<'a>(sheet: &Sheet, header: &Header, log: Log, options: &Options) -> Headed<'a> {
    let mut counts = header.with(Role::Wins).into_iter().chain(header.with(Role::Games));
    if let Some(count) = counts.find(|count| header.holds_numbers(count.column)) {
        if options.counts {
            return Headed::Counts(Layout::Tallies(log.weighted_by(count.column)), None);
        }
        let message = format!("each row is read as one match, whatever {count} says");
        let help = "if that column counts the winner's wins, give `matchups` the argument `counts: \
                    true`; if not, rename it";
        return Headed::Counts(Layout::Log(log), Some(sheet.fault(message, count).help(help)));
    }
    match log.column_of_rates(header, options).filter(|_| !options.counts) {
        Some(rates) => {
            let message = format!("{rates} is read as win rates, but each row could be one match");
            let help = "call that column `win rate`, or count the matches with `matchups(…, \
                        counts: true)`";
            Headed::Rates(Some(sheet.fault(message, rates).help(help)))
        }
        None => Headed::Counts(Layout::Log(log), None),
    }
}

/// Whether the sheet is a table of payoffs, and clearly not a chart, even one with mistakes.
pub fn holds_payoffs(sheet: &Sheet, budget: &Budget) -> bool {
    let has_layout = match find(sheet, &Options::default(), budget) {
        Ok(Some((Layout::Log(_) | Layout::Tallies(_), _))) => return false,
        found => !matches!(found, Ok(None)),
    };
    let Ok((DataTable { header, rows }, _)) = table::read(sheet, table::Options::default(), budget)
    else {
        return false;
    };
    let rows = Vec::from_iter(rows.iter().map(|row| &row[usize::from(header.is_some())..]));
    let cells = || rows.iter().copied().flatten();
    let is_pair = |datum: &Datum| match datum {
        Datum::Text(text) => payoffs::pair(text).is_some(),
        other => matches!(other, Datum::Pair(_)),
    };
    let number = |datum: &Datum| match datum {
        Datum::Number(number) => Some(number.clone()),
        _ => None,
    };
    let Some(numbers) = cells().map(number).collect::<Option<Vec<_>>>() else {
        return cells().all(is_pair);
    };
    let side = rows.len();
    let diagonal = || numbers.iter().step_by(side + 1);
    let has_even_diagonal = numbers.len() == side * side
        && diagonal().all(|mirror| mirror.is_positive() && *mirror == numbers[0]);
    // Numbers that recur by chance pass for names, so a matrix without names has no layout.
    let has_names = has_layout && header.is_some();
    let has_losses = numbers.iter().any(Rational::is_negative);
    let is_unlike_chart =
        if has_names { has_losses && !has_even_diagonal } else { has_losses || !has_even_diagonal };
    side > 1 && numbers.len() > side && is_unlike_chart
}
