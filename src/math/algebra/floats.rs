//! Floats with a proved bound on their error, which settle most signs before any exact arithmetic.

use super::polynomial::{Letter, Polynomial};
use crate::math::{Approximate, Rational};

/// Ends on this grid keep to fractions of machine words.
const GRID: f64 = (1u64 << 30) as f64;

/// No bound is less, since arithmetic is slow on floats that are close to underflow.
const LEAST_BOUND: f64 = 1e-100;

pub(super) fn exactly(number: f64) -> Approximate {
    Approximate::within(number, LEAST_BOUND)
}

/// Holds every number between two floats, each of which may be off by a few roundings.
pub(super) fn between(low: f64, high: f64) -> Approximate {
    let rounding = 8.0 * f64::EPSILON * (low.abs() + high.abs()) + LEAST_BOUND;
    Approximate::within((low + high) / 2.0, (high - low).abs() / 2.0 + rounding)
}

pub(super) fn around([low, high]: &[Rational; 2]) -> Approximate {
    between(low.to_f64(), high.to_f64())
}

/// No number within the bounds of the letters moves it farther than it moves the sum of the sizes of
/// the terms. The roundings are a share of that sum too, so they need no bound of their own at each step.
pub(super) fn value(polynomial: &Polynomial, at: &impl Fn(Letter) -> Approximate) -> Approximate {
    let [value, size, most] = with_sizes(polynomial, at);
    Approximate::within(value, most - size + 8.0 * f64::EPSILON * polynomial.size() as f64 * most)
}

/// The value, the sum of the sizes of its terms, and the most that this sum can be.
fn with_sizes(polynomial: &Polynomial, at: &impl Fn(Letter) -> Approximate) -> [f64; 3] {
    let sized = |Approximate { value, bound }| [value, value.abs(), value.abs() + bound];
    match polynomial {
        Polynomial::Constant(number) => sized(i32::try_from(number).map_or_else(
            |_| exactly(Rational::from(number.clone()).to_f64()),
            |small| exactly(small.into()),
        )),
        Polynomial::In(letter, parts) => {
            let (x, mut sum) = (sized(at(*letter)), [0.0; 3]);
            for part in parts.iter().rev() {
                let part = with_sizes(part, at);
                (0..3).for_each(|place| sum[place] = sum[place] * x[place] + part[place]);
            }
            sum
        }
    }
}

pub(super) fn sign(number: Approximate) -> Option<i8> {
    (number.value.abs() > number.bound).then_some(number.value.signum() as i8)
}

/// The constant coefficient is first.
pub(super) fn sign_at(coefficients: &[Approximate], x: Approximate) -> Option<i8> {
    sign(coefficients.iter().copied().rev().reduce(|sum, next| sum * x + next)?)
}

/// Ends that lie strictly on either side of a line's root, if floats can prove it.
pub(super) fn root_of_line(constant: Approximate, slope: Approximate) -> Option<[Rational; 2]> {
    let Approximate { value, bound } = -constant / slope;
    let ends = [((value - bound) * GRID).floor() - 1.0, ((value + bound) * GRID).ceil() + 1.0];
    let [low, high] = ends.map(|end| end / GRID);
    let sign = |end| sign_at(&[constant, slope], exactly(end));
    (sign(low)? != sign(high)?).then_some([Rational::from_float(low)?, Rational::from_float(high)?])
}

/// Halves the range of a simple root for as long as floats can tell in which half it lies.
pub(super) fn narrowed(
    coefficients: &[Approximate],
    range: [Rational; 2],
    sign_below: i8,
) -> [Rational; 2] {
    let start = range.each_ref().map(Rational::to_f64);
    let mut ends = start;
    while ends[1] - ends[0] > 1.5 / GRID
        && let middle = (ends[0] + ends[1]) / 2.0
        // Far out, a rounded middle might not lie between the ends.
        && middle.abs() < GRID / 16384.0
        && let Some(sign) = sign_at(coefficients, exactly(middle))
    {
        ends[usize::from(sign != sign_below)] = middle;
    }
    let end = |side: usize| Rational::from_float(ends[side]).filter(|_| ends[side] != start[side]);
    [0, 1].map(|side| end(side).unwrap_or_else(|| range[side].clone()))
}
