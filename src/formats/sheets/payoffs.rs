//! A pair of payoffs in one cell: `3,2`, `2, 1`, `(4, 1)` or `[3, 0]`.

use super::numbers::{Notation, exact_decimal, in_ascii, is_padded};
use crate::math::Rational;

pub fn pair(text: &str) -> Option<[Rational; 2]> {
    if !text.contains([',', ';', '，']) {
        return None;
    }
    let text = in_ascii(text);
    let text = text.trim();
    let inside = [('(', ')'), ('[', ']')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(text);
    // Where the comma is the decimal mark, people write `(1,5; 2)`.
    let is_semicolon = inside.contains(';');
    let (first, second) = inside.split_once(if is_semicolon { ';' } else { ',' })?;
    let number = |part: &str| {
        let is_stray = is_padded(part.trim()) || !is_semicolon && part.contains(',');
        Notation::NoThousands.number(part.trim()).ok()?.filter(|_| !is_stray)
    };
    Some([number(first)?, number(second)?])
}

/// Whether a pair has neither brackets nor a space, and so is written like a decimal comma.
pub(super) fn is_tight(text: &str) -> bool {
    !in_ascii(text).contains([' ', '(', '[', ';'])
}

pub(super) fn written(pair: &[Rational; 2]) -> String {
    let [first, second] =
        pair.each_ref().map(|payoff| exact_decimal(payoff).unwrap_or_else(|| payoff.to_string()));
    format!("[{first}, {second}]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_is_two_numbers_and_nothing_else() {
        let expected = [Rational::new(3, 2), Rational::whole(-2)];
        for text in ["1.5,-2", "1.5, −2", "( 3/2 , -2 )", "[1.500, -2]", "(1,5; -2)"] {
            assert_eq!(pair(text).as_ref(), Some(&expected), "{text}");
        }
        for text in ["1", "1,", "1,2,3", "(1, 2]", "a, 2", "0,05", "1,000", "[1, 2], 3"] {
            assert_eq!(pair(text), None, "{text}");
        }
    }
}
