//! What a chart's plain numbers are out of, where the caller does not say.

use itertools::Itertools;

use super::entries::{Entries, Entry, is_within_rounding};
use super::rates::DATE_HELP;
use crate::formats::sheets::Result;
use crate::formats::sheets::numbers::shown;
use crate::math::decimal::parse_number;
use crate::math::{Budget, Rational};

const USUAL_SCALES: [i64; 4] = [1, 10, 100, 1000];
/// The numbers under which spreadsheets store the days of 2000 to 2049.
const RECENT_DAYS: std::ops::Range<i64> = 36_526..54_789;

/// The scale that is found is positive.
pub fn infer(entries: &Entries, budget: &Budget) -> Result<Rational> {
    let in_points = || entries.all.values().filter(|entry| entry.rate.is_points());
    let is_mirror = |entry: &&Entry| entry.pair[0] == entry.pair[1];
    let mut sums = Vec::new();
    let mut doubled_mirrors = Vec::new();
    for entry in in_points() {
        budget.check()?;
        let points = &entry.rate.number();
        let [_, opposite] = entries.both(entry.pair);
        match opposite.map(|opposite| (opposite.rate.is_points(), opposite.rate.number())) {
            _ if is_mirror(&entry) => doubled_mirrors.push(points + points),
            Some((true, rest)) if entry.pair[0] < entry.pair[1] => sums.push(points + rest),
            Some((false, rest)) if rest < Rational::ONE => {
                sums.push(points / (Rational::ONE - rest))
            }
            _ => {}
        }
    }
    sums.retain(Rational::is_positive);
    sums.sort_unstable();
    let scale = settled(&sums, doubled_mirrors.iter().all_equal_value().ok());

    let Some(first) = in_points().find(|entry| !is_mirror(entry)) else {
        return Ok(scale.unwrap_or(Rational::ONE));
    };
    let is_day =
        |entry: &Entry| entry.rate.number().as_i64().is_some_and(|day| RECENT_DAYS.contains(&day));
    // The times 6:04 and 4:06 add up to 10:10.
    let is_time =
        scale.as_ref().is_some_and(|scale| is_near(scale, &Rational::new(610, 24 * 60), 100_000));
    let is_usual = scale == Some(Rational::whole(100_000));
    if is_time || !is_usual && in_points().all(is_day) {
        let verdict = "which is how a spreadsheet stores a date or a time";
        return Err(entries.fault(first, verdict).help(DATE_HELP));
    }
    scale.ok_or_else(|| {
        let reason = match &sums[..] {
            [least, .., most] => {
                format!(
                    "opposite cells add up to anything from {} to {}",
                    shown(least),
                    shown(most)
                )
            }
            _ => "no two opposite cells show it".into(),
        };
        let largest = in_points().map(|entry| entry.rate.number()).max();
        let likely =
            USUAL_SCALES.into_iter().find(|&scale| largest <= Some(Rational::whole(scale)));
        let verdict = format!("but out of what? The chart's scale is unknown: {reason}");
        entries.fault(first, &verdict).help(format!(
            "give it, as in `matchups(…, scale: {})`, or write the cells as `60%` or `6-4`{}",
            likely.unwrap_or(100),
            entries.other_readings()
        ))
    })
}

/// Whether the number is within one part in `parts` of the target.
fn is_near(number: &Rational, target: &Rational, parts: i64) -> bool {
    (number - target).abs() * Rational::whole(parts) <= *target
}

/// `sums` are those of opposite cells, sorted. Where they differ, as measured rates do, the scale
/// is the one that the diagonal shows, that most of them share, or that they scatter around.
fn settled(sums: &[Rational], by_mirrors: Option<&Rational>) -> Option<Rational> {
    let Some(median) = sums.get(sums.len() / 2) else { return by_mirrors.cloned() };
    if let Some(scale) = by_mirrors.filter(|scale| is_near(median, scale, 4)) {
        return Some(scale.clone());
    }
    let agreeing = sums.iter().filter(|sum| is_within_rounding(sum, median)).count();
    let rounded = parse_number(&shown(median)).ok();
    let common =
        rounded.filter(|short| short.bits() + 20 < median.bits()).unwrap_or_else(|| median.clone());
    if agreeing == sums.len() || agreeing >= 3 && 3 * agreeing >= 2 * sums.len() {
        return Some(common);
    }
    let middle = (median + &sums[(sums.len() - 1) / 2]) / Rational::whole(2);
    let usual =
        USUAL_SCALES.map(Rational::whole).into_iter().find(|scale| is_near(&middle, scale, 10));
    usual.or((2 * agreeing > sums.len()).then_some(common))
}
