//! Formulas and conditions as a textbook would write them, or as source.

mod conditions;
mod formulas;

pub(super) use formulas::Texts;

use super::Signs;
use crate::math::Integer;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    Book,
    Source,
}

impl Notation {
    fn pick(self, book: &'static str, source: &'static str) -> &'static str {
        if self == Self::Book { book } else { source }
    }

    fn power(self, base: String, exponent: usize) -> String {
        let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
        match (exponent, self) {
            (1, _) => base,
            (_, Self::Book) => {
                base + &String::from_iter(exponent.to_string().bytes().filter_map(raised))
            }
            (_, Self::Source) => format!("{base}^{exponent}"),
        }
    }

    /// A number needs no sign before a bracket or a name of one character.
    fn product(self, number: &Integer, parts: Vec<String>) -> String {
        let is_short = |part: &str| {
            part.chars()
                .take_while(|&sign| sign.is_alphabetic() || sign.is_ascii_digit() || sign == '_')
                .count()
                <= 1
        };
        let times = self.pick("·", "*");
        let joined = parts.join(times).replace(")·(", ")(");
        match parts.first() {
            None => number.to_string(),
            Some(_) if number.is_one() => joined,
            Some(first)
                if self == Self::Book
                    && is_short(first)
                    && !first.starts_with(char::is_numeric) =>
            {
                format!("{number}{joined}")
            }
            Some(_) => format!("{number}{times}{joined}"),
        }
    }

    fn relation(self, signs: Signs) -> &'static str {
        match signs {
            Signs::NEGATIVE => "<",
            Signs::POSITIVE => ">",
            Signs::ZERO => self.pick("=", "=="),
            Signs::AT_MOST_ZERO => self.pick("≤", "<="),
            Signs::AT_LEAST_ZERO => self.pick("≥", ">="),
            _ => self.pick("≠", "!="),
        }
    }
}
