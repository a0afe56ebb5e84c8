//! Phrases, sums and notes that the explanations share.

use super::answers::layout;
use super::wording::player_title;
use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Block, Cell, Document};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::math::Rational;
use crate::render::numbers::{Writer, compact};

/// The moves that a table lists, or spreads over its columns.
pub const MOST_MOVES: usize = 12;
/// The lines of any other table or list.
pub const MOST_LINES: usize = 16;
/// The terms of a sum that is written out.
pub const MOST_TERMS: usize = 5;

pub fn step(title: impl Into<String>) -> Document {
    Document::default().heading(title)
}

pub fn too_large() -> Document {
    Document::default().paragraph(
        "The steps are left out, because the game is too large to work through. The answer is:",
    )
}

pub fn answer_alone(result: &Value) -> Document {
    shown(result).caption("This has worked steps only with numbers and listed moves.")
}

/// A value as it prints, but with no heading that would pass for a step.
pub fn shown(value: &Value) -> Document {
    without_headings(layout(value))
}

pub fn without_headings(document: Document) -> Document {
    let demoted = |block| match block {
        Block::Heading(text) => Block::Paragraph(text),
        block => block,
    };
    Document { blocks: document.blocks.into_iter().map(demoted).collect() }
}

/// Says how many of `total` things were left out after `shown`. The noun must take a plain -s.
pub fn omitting(document: Document, total: usize, shown: usize, noun: &str) -> Document {
    match total.saturating_sub(shown) {
        0 => document,
        1 => document.caption(format!("1 more {noun} is left out.")),
        more => document.caption(format!("{} more {noun}s are left out.", grouped(more))),
    }
}

pub fn who(players: &Labels, player: usize) -> String {
    player_title(&players[player])
}

/// In prose, a bare number would read as a payoff.
pub fn label_name(labels: &Labels, place: usize, noun: &str) -> String {
    if labels[place].is_number() {
        format!("{noun} {}", labels.name(place))
    } else {
        labels.name(place)
    }
}

/// "rock", or "a mix of rock (1/3) and paper (2/3)".
pub fn playing(labels: &Labels, mix: &[Rational], write: Writer) -> String {
    let used = Vec::from_iter((0..mix.len()).filter(|&choice| !mix[choice].is_zero()));
    let part = |&choice: &usize| {
        format!("{} ({})", label_name(labels, choice, "move"), write(&mix[choice]))
    };
    match used[..] {
        [only] => label_name(labels, only, "move"),
        _ => format!("a mix of {}", listed(used.iter().map(part), "and")),
    }
}

/// A number's text as it must stand after an operator.
pub fn operand(text: String) -> String {
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// "twice", "3 times"
pub fn how_often(times: &Rational) -> String {
    match times.as_i64() {
        Some(1) => "once".into(),
        Some(2) => "twice".into(),
        _ => format!("{} times", compact(times)),
    }
}

/// A number as it must stand after ÷.
pub fn divisor(number: &Rational) -> String {
    if number.is_integer() { compact(number) } else { format!("({})", compact(number)) }
}

/// "1/4 × 4 + 3/4 × (-1)"
pub fn weighted_sum<'a>(
    terms: impl Iterator<Item = (&'a Rational, Rational)>,
    write_weight: Writer,
    write: Writer,
) -> String {
    let product = |(weight, number): (&Rational, Rational)| {
        format!("{} × {}", write_weight(weight), operand(write(&number)))
    };
    Vec::from_iter(terms.map(product)).join(" + ")
}

/// The terms of "4 p1 - p3", with an empty one for each coefficient of 0. A constant has no name.
fn terms<'a>(
    parts: impl IntoIterator<Item = (&'a Rational, &'a str)>,
    write: Writer,
) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for (coefficient, name) in parts {
        let is_first = texts.iter().all(String::is_empty);
        let sign = [["+ ", "- "], ["", "-"]][usize::from(is_first)]
            [usize::from(coefficient.is_negative())];
        texts.push(match coefficient.abs() {
            size if size.is_zero() => String::new(),
            size if name.is_empty() => format!("{sign}{}", write(&size)),
            size if size.is_one() => format!("{sign}{name}"),
            size => format!("{sign}{} {name}", write(&size)),
        });
    }
    texts
}

/// A linear expression on one line: "4 p1 - p3".
pub fn expression<'a>(
    parts: impl IntoIterator<Item = (&'a Rational, &'a str)>,
    write: Writer,
) -> String {
    let texts = Vec::from_iter(terms(parts, write).into_iter().filter(|term| !term.is_empty()));
    if texts.is_empty() { "0".into() } else { texts.join(" ") }
}

/// A line of a system, with a cell for each unknown so that like terms stand one above the other.
pub fn relation(
    label: String,
    coefficients: &[Rational],
    names: &[String],
    right: String,
    write: Writer,
) -> Vec<Cell> {
    let mut left = terms(coefficients.iter().zip(names.iter().map(String::as_str)), write);
    if left.iter().all(String::is_empty) {
        left[names.len() - 1] = "0".into();
    }
    [Cell::text(label)]
        .into_iter()
        .chain(left.into_iter().map(Cell::number))
        .chain([Cell::text(right)])
        .collect()
}

/// "p1 = 1/4 and p2 = 3/4"
pub fn solution<'a>(names: &[String], values: impl IntoIterator<Item = &'a Rational>) -> String {
    listed(
        names.iter().zip(values).map(|(name, value)| format!("{name} = {}", compact(value))),
        "and",
    )
}
