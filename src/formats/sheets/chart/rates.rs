//! One cell of a chart: `0.6`, `6`, `60%`, `6-4`, `6:4`, `3/5`, or a record such as `26-11-3`.

use crate::formats::sheets::numbers::{Notation, in_ascii, is_digits, is_padded};
use crate::formats::sheets::{Cell, CellKind, Result, Sheet, payoffs, words};
use crate::math::Rational;
use crate::model::chart::Record;

pub const DATE_HELP: &str = "a spreadsheet turns `6-4` into a date and `6:4` into a time; type \
                             `6` or `60%` instead, or format the cells as text and type them again";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rate {
    /// Points are out of the chart's scale.
    Points(Rational),
    /// A share is out of 1, whatever the scale.
    Share(Rational),
    /// A score such as `6-4` may be a share, or wins and losses. It has at least one game.
    Score(Box<Record>),
    /// A record can only be counts.
    Record(Box<Record>),
}

impl Rate {
    pub fn share(&self, scale: &Rational) -> Rational {
        match self {
            Self::Points(points) => points / scale,
            _ => self.number(),
        }
    }

    /// The points, or else the share.
    pub fn number(&self) -> Rational {
        match self {
            Self::Points(number) | Self::Share(number) => number.clone(),
            Self::Score(record) | Self::Record(record) => record.win_rate(),
        }
    }

    pub fn is_points(&self) -> bool {
        matches!(self, Self::Points(_))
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
    /// A record and a rate that do not go together, such as `14-6-0 (30%)`.
    Contradiction,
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
        if let Some(number) = number(text) {
            let is_fraction =
                text.split_once('/').is_some_and(|(top, _)| !top.trim().contains(' '));
            return match is_fraction {
                true if number > Rational::ONE => Self::SlashedScore,
                _ if is_fraction || text.ends_with('%') => Self::Rate(Rate::Share(number)),
                _ => Self::Rate(Rate::Points(number)),
            };
        }
        if let Some(reading) = Self::of_score(text).or_else(|| Self::of_record(text)) {
            reading
        } else if words::is_placeholder(text) || ["x", "X", "х", "Х"].contains(&text) {
            Self::Filler
        } else if words::is_date(text) {
            Self::Date
        } else {
            Self::Text
        }
    }

    fn of_score(text: &str) -> Option<Self> {
        let (left, right) = text.split_once(['-', ':'])?;
        let wins = number(left)?;
        let losses = number(right).filter(|losses| !losses.is_negative())?;
        let total = &wins + &losses;
        Some(if total.is_zero() {
            Self::Filler
        } else if (is_padded(left) || is_padded(right)) && total != Rational::whole(100) {
            Self::Date
        } else {
            Self::Rate(Rate::Score(Record { wins, losses, ties: Rational::ZERO }.into()))
        })
    }

    /// Reads `26-11-3`, `14-6-0 (70%)`, `70% (14-6)` or `67.5% (40)`.
    fn of_record(text: &str) -> Option<Self> {
        let Some((outside, inside)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
        else {
            return results(text).map(Self::of_counts);
        };
        let [outside, inside] = [outside, inside].map(str::trim);
        let (rate, counts) =
            if inside.ends_with('%') { (inside, outside) } else { (outside, inside) };
        let rate = number(rate).filter(|number| rate.ends_with('%') || *number <= Rational::ONE)?;
        let (record, is_consistent) = match results(counts) {
            Some(record) => (record.clone(), fits(&rate, &record)),
            None => {
                let is_share = !rate.is_negative() && rate <= Rational::ONE;
                (Record::of_rate(&rate, &games(counts)?), is_share)
            }
        };
        Some(if is_consistent { Self::of_counts(record) } else { Self::Contradiction })
    }

    fn of_counts(record: Record) -> Self {
        if record.games().is_zero() {
            Self::Filler
        } else {
            Self::Rate(Rate::Record(record.into()))
        }
    }
}

fn number(text: &str) -> Option<Rational> {
    Notation::NoThousands.number(text.trim()).ok().flatten()
}

/// Reads a number of games, in which `1,200` and `1.200` can only have thousands.
pub fn count(text: &str) -> Option<Rational> {
    let [point, comma] = [Notation::DecimalPoint, Notation::DecimalComma]
        .map(|notation| notation.number(text).ok().flatten());
    point.max(comma).filter(|count| !count.is_negative() && !text.ends_with('%'))
}

/// Reads `40`, `n=40` or `40 games`.
fn games(text: &str) -> Option<Rational> {
    count(text.trim_matches(|letter: char| letter.is_alphabetic() || " =:".contains(letter)))
        .filter(Rational::is_integer)
}

/// Reads wins and losses, and perhaps ties. A zero in front belongs to a date.
fn results(text: &str) -> Option<Record> {
    let part = |part: &str| (is_digits(part) && !is_padded(part)).then(|| number(part))?;
    let mut parts = text.split('-').map(str::trim).map(part);
    let wins = parts.next()??;
    let losses = parts.next()??;
    let ties = parts.next().unwrap_or(Some(Rational::ZERO))?;
    parts.next().is_none().then_some(Record { wins, losses, ties })
}

/// Whether the rate is the record's to the nearest point, however its author counts ties.
fn fits(rate: &Rational, record: &Record) -> bool {
    let decided = &record.wins + &record.losses;
    let is_near = |wins: &Rational, games: Rational| {
        (rate * &games - wins).abs() * Rational::whole(100) <= games
    };
    is_near(&record.points(), record.games())
        || is_near(&record.wins, record.games())
        || is_near(&record.wins, decided)
}

/// Whether the cell holds a rate, or something that once was one.
pub fn is_rate(cell: &Cell) -> bool {
    !matches!(Reading::of(cell), Reading::Text | Reading::Filler)
}

/// The cell's points, or else its share.
pub fn float(cell: &Cell) -> Option<f64> {
    if let Reading::Rate(rate) = Reading::of(cell) { Some(rate.number().to_f64()) } else { None }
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
        Reading::Text | Reading::Error | Reading::Contradiction if is_mirror => return Ok(None),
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
        Reading::Contradiction => (
            "whose rate does not fit its counts",
            "a record is wins, losses and ties, in that order",
        ),
        Reading::Text if payoffs::pair(&cell.text).is_some() => (
            "which is a pair of payoffs, not a win rate",
            "`load` reads a table of pairs, and that stands for its game",
        ),
        Reading::Text => (
            "which is not a win rate",
            "write it as `0.6`, `6`, `60%`, `6-4`, `6:4` or `3/5`, or as a record such as `26-11-3`",
        ),
    };
    Err(sheet.fault(format!("{} is {cell}, {verdict}", title()), cell).help(help))
}
