//! Numbers for people. A decimal that ends in `…` is an exact number cut short; `≈` marks an
//! approximate one.

use crate::diagnostic::wording::grouped;
use crate::document::{Cell, Tone};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::eval::value::short_number;
pub use crate::eval::value::{decimal, rounded_up as bound};
use crate::math::decimal::{self, fixed, significant};
use crate::math::{Integer, Rational};

const WIDEST_CELL: usize = 17;

pub type Writer = fn(&Rational) -> String;

pub fn is_long(number: &Rational) -> bool {
    number.bits() > 64 || number.to_string().len() > WIDEST_CELL
}

/// The fraction, or its decimal where the fraction is too long to take in.
pub fn compact(number: &Rational) -> String {
    if is_long(number) { decimal(number) } else { number.to_string() }
}

/// Writes a number for prose: "3", "110/399 (0.275689…)".
pub fn with_decimal(number: &Rational) -> String {
    if number.is_integer() || is_long(number) {
        compact(number)
    } else {
        format!("{number} ({})", decimal(number))
    }
}

/// A number that is the whole answer.
pub fn alone(number: &Rational) -> String {
    let digits = |whole: Integer| grouped(whole.to_string().trim_start_matches('-').len());
    match (number.is_integer(), number.bits()) {
        (true, ..=4000) => number.to_string(),
        (true, _) => short_number(number),
        (false, ..=200) if number.denominator() < 100.into() => number.to_string(),
        (false, ..=200) => format!("{number} ({})", decimal(number)),
        (false, _) => format!(
            "{} (exactly a fraction of {} and {} digits, which --json prints)",
            decimal(number),
            digits(number.numerator()),
            digits(number.denominator())
        ),
    }
}

/// The decimal where it is short and exact, and otherwise the fraction.
fn decimal_if_short(number: &Rational) -> String {
    if is_short_decimal(number) { significant(number, 2 * WIDEST_CELL) } else { compact(number) }
}

fn is_short_decimal(number: &Rational) -> bool {
    !is_long(number) && decimal::is_short_decimal(number)
}

/// Writes each of `numbers` as a decimal if all of them are short decimals, as measurements are.
pub fn writer_for<'a>(mut numbers: impl Iterator<Item = &'a Rational>) -> Writer {
    if numbers.all(is_short_decimal) { decimal_if_short } else { compact }
}

/// Writes the payoffs of a game with these players: as decimals, if the game is written in them.
pub fn as_written(players: &Labels) -> Writer {
    if players.has_decimals() { decimal_if_short } else { compact }
}

/// Writes a payoff for prose: as its game does, and with its decimal if that gives a fraction.
pub fn payoff_in_prose(players: &Labels, payoff: &Rational) -> String {
    if players.has_decimals() && is_short_decimal(payoff) {
        decimal_if_short(payoff)
    } else {
        with_decimal(payoff)
    }
}

/// Does the same for a payoff that may be approximate.
pub fn amount_in_prose(players: &Labels, amount: &Value) -> String {
    amount.as_exact().map_or_else(|| amount.with_bound(), |exact| payoff_in_prose(players, exact))
}

pub fn percentage(share: &Rational) -> String {
    match fixed(&(share * Rational::whole(100)), 1).as_str() {
        "0.0" if share.is_positive() => "<0.1%".into(),
        "100.0" if *share < Rational::ONE => ">99.9%".into(),
        digits => format!("{digits}%"),
    }
}

/// Writes a chart's payoff. A rate that is not quite 50% never prints as 50%.
pub fn win_rate(payoff: &Rational) -> String {
    let rate = percentage(&(payoff + Rational::new(1, 2)));
    let level = percentage(&Rational::new(1, 2));
    match payoff.signum() {
        1 if rate == level => ">50%".into(),
        -1 if rate == level => "<50%".into(),
        _ => rate,
    }
}

pub fn cell(number: &Rational) -> Cell {
    Cell::number(compact(number))
}

pub fn payoff_cell(players: &Labels, payoff: &Rational) -> Cell {
    Cell::number(as_written(players)(payoff))
}

/// A fraction and its percentage.
pub fn share_cells(share: &Rational) -> [Cell; 2] {
    [cell(share), Cell::number(percentage(share))]
        .map(|cell| cell.toned(Tone::Faint, share.is_zero()))
}

/// A payoff that may be approximate.
pub fn amount_cell(players: &Labels, amount: &Value) -> Cell {
    amount.as_exact().map_or_else(|| value_cell(amount), |exact| payoff_cell(players, exact))
}

pub fn value_cell(value: &Value) -> Cell {
    match value {
        Value::Number(number) => cell(number),
        Value::Approximate(number) => {
            Cell::number(format!("≈{}", significant(&number.supported_digits(), 6)))
        }
        Value::Text(_) => Cell::text(value.label()),
        _ => Cell::text(value.abridged(200)),
    }
}

/// "549,946", or "about 1.2e45".
pub fn large_count(count: &Integer) -> String {
    match u64::try_from(count) {
        Ok(count) => grouped(count),
        Err(_) => format!("about {}", significant(&count.clone().into(), 2)),
    }
}
