//! One cell of a chart: `0.6`, `6`, `60%`, `6-4`, `6:4` or `3/5`.

use crate::formats::sheets::numbers::{Notation, in_ascii};
use crate::formats::sheets::{Cell, CellKind, Result, Sheet, words};
use crate::math::Rational;

pub const DATE_HELP: &str = "a spreadsheet turns `6-4` into a date and `6:4` into a time; type \
                             `6` or `60%` instead, or format the cells as text and type them again";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rate {
    /// Points are out of the chart's scale.
    Points(Rational),
    /// A share is out of 1, whatever the scale.
    Share(Rational),
}

impl Rate {
    pub fn share(&self, scale: &Rational) -> Rational {
        match self {
            Self::Points(points) => points / scale,
            Self::Share(share) => share.clone(),
        }
    }

    pub fn number(&self) -> &Rational {
        match self {
            Self::Points(number) | Self::Share(number) => number,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reading {
    Rate(Rate),
    /// A dash or the like, which stands for a blank.
    Filler,
    Date,
    /// A score such as `6/4`, which as a fraction is more than a whole.
    SlashedScore,
    Error,
    Text,
}

impl Reading {
    pub fn of(cell: &Cell) -> Self {
        match &cell.kind {
            CellKind::Number(points) => Self::Rate(Rate::Points(points.clone())),
            CellKind::Share(share) => Self::Rate(Rate::Share(share.clone())),
            CellKind::Date => Self::Date,
            CellKind::Error | CellKind::Uncomputed => Self::Error,
            CellKind::Typed | CellKind::Literal => Self::of_text(in_ascii(&cell.text).trim()),
        }
    }

    fn of_text(text: &str) -> Self {
        let number = |text: &str| Notation::NoThousands.number(text.trim()).ok().flatten();
        if let Some(number) = number(text) {
            let is_fraction =
                text.split_once('/').is_some_and(|(top, _)| !top.trim().contains(' '));
            return match is_fraction {
                true if number > Rational::ONE => Self::SlashedScore,
                _ if is_fraction || text.ends_with('%') => Self::Rate(Rate::Share(number)),
                _ => Self::Rate(Rate::Points(number)),
            };
        }
        if let Some((left, right)) = text.split_once(['-', ':'])
            && let (Some(won), Some(lost)) = (number(left), number(right))
            && !lost.is_negative()
        {
            let is_padded = |part: &str| matches!(part.as_bytes(), [b'0', b'0'..=b'9', ..]);
            return match &won + lost {
                total if total.is_zero() => Self::Filler,
                total if (is_padded(left) || is_padded(right)) && total != Rational::whole(100) => {
                    Self::Date
                }
                total => Self::Rate(Rate::Share(won / total)),
            };
        }
        let is_filler =
            text.chars().all(|sign| sign.is_ascii_punctuation() || " ×·•…■".contains(sign))
                || ["x", "х", "n/a", "na", "nan"].contains(&text.to_lowercase().as_str());
        if is_filler {
            Self::Filler
        } else if words::is_date(text) {
            Self::Date
        } else {
            Self::Text
        }
    }
}

/// Whether the cell holds a rate, or something that once was one.
pub fn is_rate(cell: &Cell) -> bool {
    !matches!(Reading::of(cell), Reading::Text | Reading::Filler)
}

/// Gives `None` if the cell stands for a blank. `title` names its pair.
pub fn read(
    sheet: &Sheet,
    cell: &Cell,
    is_mirror: bool,
    title: impl Fn() -> String,
) -> Result<Option<Rate>> {
    let (verdict, help) = match Reading::of(cell) {
        Reading::Filler => return Ok(None),
        // People fill the diagonal with anything: "mirror", 0, or the error of dividing by no
        // games.
        Reading::Text | Reading::Error if is_mirror => return Ok(None),
        Reading::Rate(rate) if is_mirror && rate.number().is_zero() => return Ok(None),
        Reading::Rate(rate) if !rate.number().is_negative() => return Ok(Some(rate)),
        Reading::Error => return sheet.check_computed(cell).map(|()| None),
        Reading::Rate(_) => (
            "but a win rate cannot be negative",
            "a table of gains and losses is a game as it is, and `load` reads it; within a \
             program, write a score in quotes: `\"4-6\"`",
        ),
        Reading::Date => ("which is a date or a time, not a win rate", DATE_HELP),
        Reading::SlashedScore => {
            ("which as a fraction is more than 1", "write a score as `6-4` or `6:4`")
        }
        Reading::Text => {
            ("which is not a win rate", "write it as `0.6`, `6`, `60%`, `6-4`, `6:4` or `3/5`")
        }
    };
    Err(sheet.fault(format!("{} is {}, {verdict}", title(), cell.quoted()), cell).help(help))
}
