//! Values of the shape number + ups + nimber, which add and compare without a look at their
//! options.

use crate::model::combinatorial::Side::{self, Left};
use std::fmt;

use super::dyadic::Dyadic;
use crate::math::{Failure, Integer, bit_length};

/// The largest nimber whose options are ever listed.
const MAX_LISTED_NIMBER: usize = 2_000;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Compact {
    pub number: Dyadic,
    /// Downs are negative.
    pub ups: Integer,
    pub nimber: Integer,
}

/// Whether `ups` ups and a nimber, which may be 0 or `*`, come to at least 0.
fn is_at_least_zero(ups: &Integer, is_nimber_zero: bool, is_nimber_star: bool) -> bool {
    if ups.is_zero() {
        is_nimber_zero
    } else if ups.is_one() {
        !is_nimber_star
    } else {
        *ups > Integer::ZERO
    }
}

/// The direction in which a side wants the value to go.
fn direction(side: Side) -> Integer {
    if side == Left { Integer::ONE } else { Integer::NEG_ONE }
}

impl Compact {
    pub fn starred(number: Dyadic, nimber: Integer) -> Self {
        Self { number, ups: Integer::ZERO, nimber }
    }

    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.nimber.is_zero()
    }

    pub fn bytes(&self) -> usize {
        self.number.bytes() + (bit_length(&self.ups) + bit_length(&self.nimber)) / 8
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self {
            number: &self.number + &other.number,
            ups: &self.ups + &other.ups,
            nimber: &self.nimber ^ &other.nimber,
        }
    }

    pub fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -&self.ups, nimber: self.nimber.clone() }
    }

    pub fn is_at_most(&self, other: &Self) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        let nimber = &self.nimber ^ &other.nimber;
        is_at_least_zero(&(&other.ups - &self.ups), nimber.is_zero(), nimber.is_one())
    }

    /// The tilts of the Left and the Right bound.
    pub fn tilts(&self) -> [i8; 2] {
        let falls_short =
            |ups| i8::from(!is_at_least_zero(ups, self.nimber.is_zero(), self.nimber.is_one()));
        [falls_short(&-&self.ups), -falls_short(&self.ups)]
    }

    /// A side's options in the canonical form, in rising structural order.
    pub fn options(&self, side: Side) -> Result<Vec<Self>, Failure> {
        let starred = |nimber: usize| Self::starred(self.number.clone(), nimber.into());
        if self.is_number() {
            let option = self.number.options()[side].take();
            return Ok(option
                .into_iter()
                .map(|number| Self::starred(number, Integer::ZERO))
                .collect());
        }
        if self.ups.is_zero() {
            return match usize::try_from(&self.nimber) {
                Ok(count) if count <= MAX_LISTED_NIMBER => Ok((0..count).map(starred).collect()),
                _ => {
                    Err(Failure::TooLarge { what: "options of a nimber", limit: MAX_LISTED_NIMBER })
                }
            };
        }
        Ok(if self.ups.signum() != direction(side) {
            vec![self.shifted(side)]
        } else if self.ups == direction(side) && self.nimber.is_one() {
            vec![starred(0), starred(1)]
        } else {
            vec![starred(0)]
        })
    }

    /// Adds `↑*` for Left, or `↓*` for Right.
    fn shifted(&self, side: Side) -> Self {
        Self {
            number: self.number.clone(),
            ups: &self.ups + direction(side),
            nimber: &self.nimber ^ Integer::ONE,
        }
    }

    /// The value with ups in favour of `side` that has just these options, both in structural
    /// order.
    pub fn with_ups(side: Side, own: &[&Self], opposing: &[&Self]) -> Option<Self> {
        let [reply] = opposing else { return None };
        let value = reply.shifted(side);
        let is_match = value.ups.signum() == direction(side)
            && value.options(side).is_ok_and(|options| options.iter().eq(own.iter().copied()));
        is_match.then_some(value)
    }
}

impl fmt::Display for Compact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.number.is_zero() || self.is_number() {
            write!(out, "{}", self.number.to_rational())?;
        }
        match i8::try_from(&self.ups) {
            Ok(ups @ -2..=2) => out.write_str(["⇓", "↓", "", "↑", "⇑"][(ups + 2) as usize])?,
            _ if self.ups > Integer::ZERO => write!(out, "↑{}", self.ups)?,
            _ => write!(out, "↓{}", -&self.ups)?,
        }
        match u8::try_from(&self.nimber) {
            Ok(0) => Ok(()),
            Ok(1) => out.write_str("*"),
            _ => write!(out, "*{}", self.nimber),
        }
    }
}
