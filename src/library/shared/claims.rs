//! The caption that calls an answer exact.

use crate::document::Document;
use crate::math::Rational;
use crate::render::numbers::is_long;
use crate::solve::Checked;

/// Closes a solver's answer by saying that it is exact, which only a checked one may.
pub fn exact<'a, T>(
    document: Document,
    _proof: &Checked<T>,
    claim: &str,
    numbers: impl Iterator<Item = &'a Rational>,
) -> Document {
    computed(document, claim, numbers)
}

/// Closes an answer that is a plain sum in exact arithmetic, with no solver behind it.
pub fn computed<'a>(
    document: Document,
    claim: &str,
    mut numbers: impl Iterator<Item = &'a Rational>,
) -> Document {
    let cut = if numbers.any(is_long) {
        " Long fractions are shown as rounded decimals; --json prints them in full."
    } else {
        ""
    };
    document.caption(if claim.is_empty() {
        format!("Exact.{cut}")
    } else {
        format!("Exact; {claim}.{cut}")
    })
}
