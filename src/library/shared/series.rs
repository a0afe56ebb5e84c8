//! Turns numbers that were sampled along an axis into the lines of a figure.

use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::eval::value::Entries;
use crate::math::Rational;
use crate::math::decimal::look_decimal;
use crate::render::figures::lines::Line;

/// One line may have this many points.
pub const MOST_POINTS: usize = 10_000;
/// All the lines of a figure together may have this many.
const MOST_NUMBERS: usize = 500_000;

/// Each place along the axis comes with a map from the names of lines to their numbers there.
pub type Samples = Vec<(Rational, Value)>;

/// Each name comes with its line in each run.
pub type Series = Vec<(String, Vec<Line>)>;

pub fn check_room(count: usize, most: usize, things: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(error!(
        TooLarge,
        "a figure has room for {} {things}, but here are {}",
        grouped(most),
        grouped(count)
    ))
}

/// The entries of a map. Any other value has none.
pub fn rows(value: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let entries: Option<&Entries> =
        if let Value::Map(entries) = value { Some(entries) } else { None };
    entries.into_iter().flatten()
}

/// Sorts the rows of a map by their keys, if those are all numbers and fit on a line.
pub fn samples<'a>(rows: impl Iterator<Item = (&'a Value, &'a Value)>) -> Option<Samples> {
    let mut samples: Samples =
        rows.map(|(key, row)| Some((key.as_rational()?, row.clone()))).collect::<Option<_>>()?;
    samples.sort_by(|one, other| one.0.cmp(&other.0));
    Some(samples).filter(|samples| (1..=MOST_POINTS).contains(&samples.len()))
}

/// The names are written as their game writes its `moves`, if that is known.
pub fn series(runs: &[Samples], moves: Option<&Labels>) -> Result<Series> {
    let names: Labels = runs
        .iter()
        .flatten()
        .flat_map(|(_, row)| rows(row))
        .map(|(name, _)| name.clone())
        .collect();
    let has_decimals = moves.map_or_else(
        || look_decimal(names.iter().filter_map(Value::as_exact)),
        Labels::has_decimals,
    );
    let names = names.with_decimals(has_decimals);
    check_room(
        names.len().saturating_mul(runs.iter().map(Vec::len).sum()),
        MOST_NUMBERS,
        "points",
    )?;
    let line = |name: &Value, run: &Samples| {
        let point = |(place, row): &(Rational, Value)| {
            Some([place.clone(), row.entries("").ok()?.get(name)?.as_rational()?])
        };
        run.iter().map(point).collect()
    };
    Ok(names
        .iter()
        .map(|name| (names.written(name), runs.iter().map(|run| line(name, run)).collect()))
        .collect())
}
