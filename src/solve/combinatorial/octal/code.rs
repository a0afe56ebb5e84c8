//! Octal codes as text, and what their digits allow.

use crate::model::combinatorial::OctalCode;

/// This counts the digits after the point, without trailing zeros.
const MAX_DIGITS: usize = 256;

pub const LEAVES_NOTHING: u8 = 1;
pub const LEAVES_ONE_HEAP: u8 = 2;
pub const LEAVES_TWO_HEAPS: u8 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodeError {
    /// It is neither a digit from 0 to 7 nor the first point. Places count characters from 1.
    BadCharacter {
        character: char,
        place: usize,
    },
    NoDigits,
    NoPoint,
    /// What stands before the point, where only 0, 4 or nothing may.
    BadWholePart(String),
    /// More than `limit` digits follow the point.
    TooLong {
        limit: usize,
    },
}

pub fn parse(text: &str) -> Result<OctalCode, CodeError> {
    let point = text.find('.');
    let is_bad =
        |&(index, character): &(usize, char)| !character.is_digit(8) && Some(index) != point;
    // All that precedes the first bad character is ASCII, so its byte offset is its place.
    if let Some((index, character)) = text.char_indices().find(is_bad) {
        return Err(CodeError::BadCharacter { character, place: index + 1 });
    }
    if matches!(text, "" | ".") {
        return Err(CodeError::NoDigits);
    }
    let (whole, fraction) = text.split_once('.').ok_or(CodeError::NoPoint)?;
    let first = match whole {
        "" | "0" => 0,
        "4" => LEAVES_TWO_HEAPS,
        _ => return Err(CodeError::BadWholePart(whole.into())),
    };
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > MAX_DIGITS {
        return Err(CodeError::TooLong { limit: MAX_DIGITS });
    }
    Ok(std::iter::once(first).chain(fraction.bytes().map(|digit| digit - b'0')).collect())
}

pub fn code_text(code: &[u8]) -> String {
    let mut text = String::from_iter(code.iter().map(|digit| char::from(b'0' + digit)));
    while text.len() < 2 {
        text.push('0');
    }
    text.insert(1, '.');
    text
}

/// The amounts whose taking may leave `what`, in rising order.
pub fn takes(code: &[u8], what: u8) -> impl Iterator<Item = usize> {
    code.iter().enumerate().filter(move |(_, digit)| *digit & what != 0).map(|(take, _)| take)
}
