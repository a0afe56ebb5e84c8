//! Games of heaps that have a rule of their own: the binary columns of Nim and Moore's Nim, and
//! Wythoff's pairs.

use dashu_base::BitTest;
use itertools::chain;

use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::value::{Part, Position};
use crate::library::combinatorial::layout::number;
use crate::library::shared::steps::{MOST_LINES, MOST_MOVES, omitting, step};
use crate::math::Integer;
use crate::solve::combinatorial::columns::Columns;
use crate::solve::combinatorial::search::nim_heaps;
use crate::solve::combinatorial::wythoff::times_golden_ratio;

const LISTED_PAIRS: usize = 8;

/// A row shows this many binary digits at most.
const MOST_DIGITS: usize = 13;

/// The heaps of Nim or of Moore's Nim, and from how many a move may take.
pub fn binary_heaps(position: &Position) -> Option<(Vec<Integer>, usize)> {
    match position.parts() {
        [Part::Moore(most_heaps, heaps)] => Some((heaps.to_vec(), *most_heaps)),
        parts => Some((nim_heaps(parts)?, 1)),
    }
}

fn place_value(place: usize) -> String {
    if place < MOST_DIGITS { (1_usize << place).to_string() } else { format!("2^{place}") }
}

/// The columns of long numbers are shown from the highest unbalanced one down.
pub fn columns_table(title: &str, heaps: &[Integer], columns: &Columns) -> Document {
    let digits = columns.ones.len();
    let top =
        columns.unbalanced().next().map_or(digits, |place| (place + 1).max(MOST_MOVES).min(digits));
    let places = Vec::from_iter((0..top).rev().take(if top > MOST_DIGITS {
        MOST_MOVES / 2
    } else {
        MOST_DIGITS
    }));
    let line = |title: String, count: &dyn Fn(usize) -> usize, is_count: bool| {
        let digit =
            |&place: &usize| Cell::number(count(place).to_string()).toned(Tone::Strong, is_count);
        chain([Cell::number(title)], places.iter().map(digit)).collect()
    };
    let rows = heaps
        .iter()
        .take(MOST_LINES)
        .map(|heap| line(number(heap), &|place| heap.bit(place).into(), false));
    let header = chain([title.into()], places.iter().map(|&place| place_value(place)));
    let table = Document::default()
        .table(header, rows.chain([line("ones".into(), &|place| columns.ones[place], true)]));
    omitting(omitting(table, heaps.len(), MOST_LINES, "row"), digits, places.len(), "column")
}

pub fn balance_text(columns: &Columns) -> String {
    let places = Vec::from_iter(columns.unbalanced().map(place_value));
    let (good, bad) = match columns.modulus {
        2 => ("even".into(), "odd".into()),
        modulus => (format!("a multiple of {modulus}"), format!("not a multiple of {modulus}")),
    };
    match places.len() {
        0 => format!("Every count is {good}, so the position is balanced."),
        _ => format!(
            "The count is {bad} in the {} headed {}, so the position is unbalanced.",
            if places.len() == 1 { "column" } else { "columns" },
            listed(places, "and")
        ),
    }
}

/// Gives the steps, and whether the mover wins.
pub fn by_columns(heaps: &[Integer], most_heaps: usize, misere: bool) -> (Document, bool) {
    let columns = Columns::new(heaps, most_heaps);
    let modulus = columns.modulus;
    let wins = columns.mover_wins(misere);
    if misere && columns.has_only_ones() {
        let rule = match most_heaps {
            1 => "Each move takes one of them, so with an odd number the mover takes the last, \
                  and loses."
                .into(),
            _ => format!(
                "A move takes up to {most_heaps} of them, and the opponent can always make that \
                 up to {modulus}. So the mover is left with the last one just when dividing their \
                 number by {modulus} leaves 1. Here it leaves {}.",
                heaps.len() % modulus
            ),
        };
        return (
            step("Count the heaps").paragraph(format!(
                "No heap has more than one counter, and this position has {}. {rule}",
                counted(heaps.len(), "such heap")
            )),
            wins,
        );
    }
    let rule = match most_heaps {
        1 => "A move changes one heap, so it always upsets a balanced position. From an \
              unbalanced one, some move restores the balance."
            .into(),
        _ => format!(
            "A move changes at most {most_heaps} heaps, too few to shift a count by {modulus}, so \
             it always upsets a balanced position. From an unbalanced one, some move restores the \
             balance."
        ),
    };
    let ending = match (misere, most_heaps) {
        (false, _) => "The empty position is balanced, so whoever keeps restoring the balance \
                       makes the last move."
            .into(),
        (true, 1) => "In misère play the same player wins while some heap has more than one \
                      counter. They keep restoring the balance until that would leave only heaps \
                      of 1, and then leave an odd number of those."
            .into(),
        (true, _) => format!(
            "In misère play the same player wins while some heap has more than one counter. They \
             keep restoring the balance until that would leave only heaps of 1, and then leave \
             one more of those than a multiple of {modulus}."
        ),
    };
    let document = step("Write the heaps in binary, and count the ones in each column")
        .then(columns_table("heap", heaps, &columns))
        .paragraph(balance_text(&columns))
        .paragraph(format!("{rule} {ending}"));
    (document, wins)
}

/// Why the mover loses a position that a winning move has left.
pub fn lost_columns(heaps: &[Integer], most_heaps: usize, misere: bool) -> Document {
    let columns = Columns::new(heaps, most_heaps);
    if misere && columns.has_only_ones() {
        return Document::default().paragraph(format!(
            "With {} of 1, the opponent will have to take the last counter.",
            counted(heaps.len(), "heap")
        ));
    }
    columns_table("heap", heaps, &columns).paragraph(balance_text(&columns))
}

/// The losing position of Wythoff's game in which the heaps differ by `gap`.
fn losing_pair(gap: &Integer, misere: bool) -> [Integer; 2] {
    let small = match u8::try_from(gap) {
        Ok(0) if misere => Integer::from(2),
        Ok(1) if misere => Integer::ZERO,
        _ => times_golden_ratio(gap),
    };
    let large = &small + gap;
    [small, large]
}

/// Gives the steps, and whether the mover wins.
pub fn by_pairs(heaps: &[Integer; 2], misere: bool) -> (Document, bool) {
    let pairs = Vec::from_iter((0..LISTED_PAIRS).map(|gap| losing_pair(&gap.into(), misere)));
    let line = |(side, title): (usize, &str)| {
        chain([Cell::text(title)], pairs.iter().map(|pair| Cell::number(number(&pair[side]))))
            .collect()
    };
    let change = if misere {
        " In misère play, (2, 2) and (0, 1) take the place of (0, 0) and (1, 2)."
    } else {
        ""
    };
    let list = step("List the losing pairs")
        .paragraph(format!(
            "For each difference between the heaps, there is just one pair on which the mover \
             loses. Its smaller heap is the least number that no earlier pair uses, which is the \
             difference times the golden ratio 1.618…, rounded down.{change} No move leads from \
             one such pair to another, and from anywhere else some move leads to one."
        ))
        .table(
            chain(["difference".into()], (0..LISTED_PAIRS).map(grouped)),
            ["smaller heap", "larger heap"].into_iter().enumerate().map(line),
        );
    (
        list.heading("Look up this position").paragraph(pair_text(heaps, misere)),
        losing_pair(&(&heaps[1] - &heaps[0]), misere) != *heaps,
    )
}

pub fn pair_text(heaps: &[Integer; 2], misere: bool) -> String {
    let gap = &heaps[1] - &heaps[0];
    let pair = losing_pair(&gap, misere);
    let text = |pair: &[Integer; 2]| format!("({}, {})", number(&pair[0]), number(&pair[1]));
    let verdict = if pair == *heaps {
        "this is the losing pair with that difference".into()
    } else {
        format!("the losing pair with that difference is {}, not this one", text(&pair))
    };
    format!("The heaps {} differ by {}, and {verdict}.", text(heaps), number(&gap))
}
