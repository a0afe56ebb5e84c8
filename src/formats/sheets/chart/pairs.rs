//! The layout of a database's export: a pick, its opponent and a win rate in each row.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Layout;
use super::rates::{Reading, is_rate};
use crate::formats::sheets::words::{folded, is_total, mentions};
use crate::formats::sheets::{Cell, CellKind, Result, Row, Sheet};
use crate::math::Budget;

/// The two columns of names are sought among this many columns of text.
const MOST_TEXT_COLUMNS: usize = 12;
const OPPONENT: &str = "opponent opponents opp vs versus against enemy defender соперник \
                        противник против оппонент gegner adversaire rival oponente";
const WIN_RATE: &str = "winrate wr rate win winning ratio matchup винрейт процент siegquote";
const LOSS_RATE: &str = "loss losses lose losing lossrate draw draws pick ban play usage поражений";

/// Gives `None` if the sheet is not a list of pairs.
pub fn layout<'a>(sheet: &'a Sheet, budget: &Budget) -> Result<Option<Layout<'a>>> {
    let mut records = Vec::<&Row>::new();
    let mut counts = BTreeMap::<usize, [usize; 2]>::new();
    for row in &sheet.rows {
        budget.check()?;
        let kinds = row.cells.iter().filter_map(|cell| match Reading::of(cell) {
            Reading::Filler => None,
            reading => Some((cell.column, usize::from(reading != Reading::Text))),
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
    let Some(sides) = name_columns(&records, &texts).filter(|_| !rates.is_empty()) else {
        return Ok(None);
    };
    let mut rows = Vec::new();
    for row in &sheet.rows {
        budget.check()?;
        rows.extend(names(row, sides).map(|names| (row, names.map(|name| folded(&name.text)))));
    }
    let is_rated = |(row, _): &&(&Row, [String; 2])| {
        records.binary_search_by_key(&row.index(), |record| record.index()).is_ok()
            && rates.iter().any(|&rate| row.at(rate).is_some_and(is_rate))
    };
    let Some(&(first, _)) = rows.iter().find(is_rated) else { return Ok(None) };
    let known: FxHashSet<&String> =
        rows.iter().filter(is_rated).flat_map(|(_, keys)| keys).collect();
    // Any other row is a title or a note, which may well mention one pick.
    let is_pair = |(row, keys): &&(&Row, [String; 2])| {
        let needed = if rates.iter().any(|&rate| row.at(rate).is_some()) { 1 } else { 2 };
        keys.iter().filter(|key| known.contains(key)).count() >= needed
    };
    let (rows, others): (Vec<_>, Vec<_>) = rows.iter().partition(is_pair);
    let header = others.iter().map(|(row, _)| *row).rfind(|row| row.index() < first.index());
    if let Some(header) = header {
        rows.iter().try_for_each(|(row, ..)| sheet.check_length(row, header))?;
    }
    let rate = rate_column(sheet, &rates, header, first)?;
    let [own, other] =
        if header.is_some_and(|header| are_swapped(header, sides)) { [1, 0] } else { [0, 1] };

    // The picks come in the order of their own rows, and those that are only opponents come last.
    let mut picks = IndexMap::<_, _, FxBuildHasher>::default();
    for side in [own, other] {
        for (key, name) in
            rows.iter().filter_map(|(row, keys)| Some((&keys[side], row.at(sides[side])?)))
        {
            picks.entry(key).or_insert(name);
        }
    }
    let cells = rows.iter().filter_map(|(row, keys)| {
        Some((
            [picks.get_index_of(&&keys[own])?, picks.get_index_of(&&keys[other])?],
            row.at(rate)?,
        ))
    });
    Ok(Some(Layout { cells: cells.collect(), picks: picks.into_values().collect() }))
}

/// Gives `None` for a row that lacks a name, or is a total.
fn names(row: &Row, sides: [usize; 2]) -> Option<[&Cell; 2]> {
    let name =
        |side| row.at(side).filter(|name| name.kind != CellKind::Typed || !is_total(&name.text));
    Some([name(sides[0])?, name(sides[1])?])
}

/// The two columns that share the most names. A single pair shares none.
fn name_columns(records: &[&Row], texts: &[usize]) -> Option<[usize; 2]> {
    if let ([_], &[left, right]) = (records, texts) {
        return Some([left, right]);
    }
    let names_in = |&column: &usize| -> (usize, FxHashSet<String>) {
        (column, records.iter().filter_map(|row| Some(folded(&row.at(column)?.text))).collect())
    };
    let columns: Vec<_> = texts.iter().take(MOST_TEXT_COLUMNS).map(names_in).collect();
    let mut best = None;
    let mut most = 0;
    for (place, (left, names)) in columns.iter().enumerate() {
        for (right, others) in &columns[place + 1..] {
            let shared = names.intersection(others).count();
            if shared > most {
                (best, most) = (Some([*left, *right]), shared);
            }
        }
    }
    best
}

/// Whether the header says that the opponent comes first: "opponent, deck" or "player 2, player 1".
fn are_swapped(header: &Row, sides: [usize; 2]) -> bool {
    let [left, right] = sides.map(|side| header.at(side).map_or("", |title| title.text.as_str()));
    let is_numbered_back = |(first, second): (char, char)| {
        folded(left)
            .strip_suffix(second)
            .is_some_and(|stem| folded(right).strip_suffix(first) == Some(stem))
    };
    mentions(left, OPPONENT) && !mentions(right, OPPONENT)
        || [('1', '2'), ('a', 'b')].into_iter().any(is_numbered_back)
}

fn rate_column(sheet: &Sheet, rates: &[usize], header: Option<&Row>, first: &Row) -> Result<usize> {
    let title = |column: usize| header.and_then(|header| header.at(column));
    let is_titled = |column: usize, words: &str| {
        title(column).is_some_and(|title| mentions(&title.text, words))
    };
    let mut likely: Vec<usize> =
        rates.iter().copied().filter(|&column| !is_titled(column, LOSS_RATE)).collect();
    if rates.len() > 1 {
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
                .help("call that column, and no other, `win rate`"))
        }
    }
}
