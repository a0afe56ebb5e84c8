//! The layout of a database's export: a pick, its opponent and a win rate in each row.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::columns::{Header, Role, WIN_RATE, are_swapped, name_columns};
use super::entries::Cells;
use super::picks::{numbered_by_own_rows, total_among};
use super::rates::{Reading, is_rate};
use super::summaries::{Named, Verdict, judge};
use super::tallies::Counts;
use crate::formats::sheets::words::mentions;
use crate::formats::sheets::{Cell, Fault, Result, Row, Sheet};
use crate::math::Budget;

const RECORD: &str = "record";
const LOSS_RATE: &str = "loss losses lose losing lossrate draw draws pick ban play usage поражений";

/// Gives `None` if the sheet is not a list of pairs, and a doubt if rows left out could be pairs.
pub fn cells<'a>(sheet: &'a Sheet, budget: &Budget) -> Result<Option<(Cells<'a>, Option<Fault>)>> {
    let mut records = Vec::<&Row>::new();
    let mut counts = BTreeMap::<usize, [usize; 2]>::new();
    for row in &sheet.rows {
        budget.check()?;
        let kinds = row.filled().filter_map(|(column, cell)| match Reading::of(cell) {
            Reading::Filler => None,
            reading => Some((column, usize::from(reading != Reading::Text))),
        });
        let kinds: Vec<(usize, usize)> = kinds.collect();
        let rates: usize = kinds.iter().map(|(_, kind)| kind).sum();
        if rates > 0 && kinds.len() >= rates + 2 {
            kinds
                .into_iter()
                .for_each(|(column, kind)| counts.entry(column).or_default()[kind] += 1);
            records.push(row);
        }
    }
    let [texts, rates] = [0, 1].map(|kind| {
        let usual = counts.iter().filter(|(_, count)| 2 * count[kind] > records.len());
        usual.map(|(&column, _)| column).collect::<Vec<usize>>()
    });
    let above = records
        .first()
        .and_then(|first| sheet.rows.iter().take_while(|row| row.index() < first.index()).last());
    let Some(sides) = name_columns(&records, &texts, above).filter(|_| !rates.is_empty()) else {
        return Ok(None);
    };
    let mut rows = Vec::new();
    for row in &sheet.rows {
        budget.check()?;
        let names = names(row, sides).filter(|&names| total_among(names).is_none());
        rows.extend(names.map(|names| (row, names.map(Cell::key))));
    }
    let is_rated = |(row, _): &&(&Row, [String; 2])| {
        records.binary_search_by_key(&row.index(), |record| record.index()).is_ok()
            && rates.iter().any(|&rate| row.holding(rate).is_some_and(is_rate))
    };
    let Some(&(first, _)) = rows.iter().find(is_rated) else { return Ok(None) };
    let known: FxHashSet<&String> =
        rows.iter().filter(is_rated).flat_map(|(_, keys)| keys).collect();
    // Any other row is a title or a note, which may well mention one pick.
    let is_pair = |(row, keys): &&(&Row, [String; 2])| {
        let needed = if rates.iter().any(|&rate| row.holding(rate).is_some()) { 1 } else { 2 };
        keys.iter().filter(|key| known.contains(key)).count() >= needed
    };
    let (rows, others): (Vec<_>, Vec<_>) = rows.iter().partition(is_pair);
    let header = others.iter().map(|(row, _)| *row).rfind(|row| row.index() < first.index());
    if let Some(header) = header {
        rows.iter().try_for_each(|(row, _)| sheet.check_length(row, header))?;
    }
    let rate = rate_column(sheet, &rates, header, first)?;
    let is_swapped = header.is_some_and(|header| are_swapped(header, sides));
    let sides = if is_swapped { [sides[1], sides[0]] } else { sides };
    let named = |row: &'a Row| Some((row, names(row, sides)?));
    let mut rows = Vec::from_iter(rows.iter().filter_map(|(row, _)| named(row)));
    let called = records.iter().filter_map(|row| named(row)).filter(|(row, names)| {
        total_among(*names).is_some() && row.holding(rate).is_some_and(is_rate)
    });
    let doubt = admit_picks(sheet, called.collect(), &mut rows, rate);
    let (picks, pairs) = numbered_by_own_rows(sheet, rows.iter().map(|(_, names)| *names))?;
    let rows = Vec::from_iter(pairs.into_iter().zip(rows.iter().map(|(row, _)| *row)));
    let cells = rows.iter().filter_map(|(pair, row)| Some((*pair, row.holding(rate)?))).collect();
    let counts = header.and_then(|header| Counts::beside_rates(&Header::new(header, &[]), rate));
    Ok(Some((Cells { picks, cells, counts: counts.map(|counts| (counts, rows)) }, doubt)))
}

fn names(row: &Row, sides: [usize; 2]) -> Option<[&Cell; 2]> {
    Some([row.holding(sides[0])?, row.holding(sides[1])?])
}

/// Adds to `rows` those in which `Total` or the like is a pick, and doubts any that could be.
fn admit_picks<'a>(
    sheet: &Sheet,
    called: Vec<Named<'a>>,
    rows: &mut Vec<Named<'a>>,
    rate_column: usize,
) -> Option<Fault> {
    let mut by_word = BTreeMap::<String, Vec<Named>>::new();
    for named in called {
        by_word.entry(total_among(named.1)?.key()).or_default().push(named);
    }
    let mut doubt = None;
    let mut admitted = Vec::<Named>::new();
    for called in by_word.values() {
        match judge(called, rows, rate_column) {
            Verdict::Totals => {}
            Verdict::Pick => admitted.extend(called),
            Verdict::Doubtful => {
                let name = total_among(called[0].1)?;
                let message = format!(
                    "the rows of {name} are left out as averages, though they are not the plain \
                     means"
                );
                let help = "if it is a pick, rename it; if not, delete those rows";
                doubt = doubt.or(Some(sheet.fault(message, name).help(help)));
            }
        }
    }
    rows.extend(admitted);
    rows.sort_by_key(|(row, _)| row.index());
    doubt
}

fn rate_column(sheet: &Sheet, rates: &[usize], header: Option<&Row>, first: &Row) -> Result<usize> {
    let title = |column: usize| header.and_then(|header| header.at(column));
    let is_titled = |column: usize, words: &str| {
        title(column).is_some_and(|title| mentions(&title.text, words))
    };
    let mut likely: Vec<usize> =
        rates.iter().copied().filter(|&column| !is_titled(column, LOSS_RATE)).collect();
    if rates.len() > 1 {
        likely.retain(|&column| is_titled(column, WIN_RATE) || is_titled(column, RECORD));
    }
    let is_called_rate =
        |column: &usize| title(*column).and_then(|title| Role::of(&title.text)) == Some(Role::Rate);
    if likely.iter().any(is_called_rate) {
        likely.retain(is_called_rate);
    } else if likely.iter().any(|&column| is_titled(column, WIN_RATE)) {
        likely.retain(|&column| is_titled(column, WIN_RATE));
    }
    match likely[..] {
        [column] => Ok(column),
        _ => {
            let cell = title(rates[0]).or(first.at(rates[0])).unwrap_or(&first.cells[0]);
            Err(sheet
                .fault(
                    "the rows are pairs, but it is unclear which column holds the win rate",
                    cell,
                )
                .help("call that column, and no other, `win rate`; for counts, call two columns `wins` and `losses`"))
        }
    }
}
