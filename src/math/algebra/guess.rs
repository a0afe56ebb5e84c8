//! Guesses in floats where conditions hold. A search that starts there need not project anything.
//!
//! From each of a few starting points, damped Newton steps (Levenberg, 1944) shorten the distances to
//! the conditions that fail. They aim inside each inequality, by a margin that shrinks. A step costs a
//! pass over the polynomials, and a small linear system.

use std::iter::repeat_n;
use std::ops::Range;

use super::ledger::Numbered;
use super::polynomial::{Letter, Term};
use super::workshop::{Worked, Workshop};
use super::{Point, Signs};
use crate::math::floats::{damped_step, dot, norm, subtract_multiple};
use crate::math::random::Random;
use crate::math::simplest::simplest_fraction;
use crate::math::{Matrix, Rational};

const MOST_STEPS: usize = 24;
/// A start is given up after this many steps that bring the conditions little nearer.
const MOST_STALLS: usize = 4;
const STEPS_PER_TERM: usize = 150;
/// An equation counts as met within this distance.
const CLOSE: f64 = 1e-7;
const FARTHEST: f64 = 1e6;
/// The starting points take turns to lie within these distances of the origin.
const SPREADS: [f64; 4] = [4.0, 16.0, 1.0, 64.0];

/// A term is a number times the letters at these places, which repeat for a power.
struct Border {
    terms: Vec<(f64, Vec<usize>)>,
    signs: Signs,
}

impl Border {
    /// To first order, how far the point is on the allowed side, and the direction of that side.
    fn depth(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let (mut value, mut slopes) = (0.0, vec![0.0; point.len()]);
        for (number, places) in &self.terms {
            let without = |left_out: usize| {
                let kept = places.iter().enumerate().filter(|one| one.0 != left_out);
                kept.fold(*number, |product, (_, &place)| product * point[place])
            };
            value += without(places.len());
            places.iter().enumerate().for_each(|(own, &place)| slopes[place] += without(own));
        }
        let scale = if self.signs.has(-1) { -1.0 } else { 1.0 } / dot(&slopes, &slopes).sqrt();
        slopes.iter_mut().for_each(|slope| *slope *= scale);
        (value * scale, slopes)
    }
}

/// Simple fractions near a point that seems to meet the conditions, if those hold no other letters.
pub(super) fn guess(
    conditions: &[Numbered],
    letters: &[Letter],
    starts: Range<u64>,
    shop: &mut Workshop,
) -> Worked<Option<Point>> {
    let term = |(number, powers): Term| {
        let each = powers.into_iter().flat_map(|(letter, power)| repeat_n(letter, power));
        let places = each.map(|letter| letters.iter().position(|&own| own == letter));
        Some((Rational::from(number).to_f64(), places.collect::<Option<_>>()?))
    };
    let border = |&(id, signs): &Numbered| {
        let terms = shop.polynomial(id).terms().into_iter().map(term);
        Some(Border { terms: terms.collect::<Option<_>>()?, signs })
    };
    let sided = conditions.iter().filter(|one| !Signs::NOT_ZERO.is_within(one.1));
    let Some(borders) = sided.map(border).collect::<Option<Vec<_>>>() else { return Ok(None) };
    for seed in starts {
        let (mut random, spread) = (Random::new(seed), SPREADS[seed as usize / 2 % SPREADS.len()]);
        let start = letters.iter().map(|_| spread * (2.0 * random.fraction() - 1.0)).collect();
        if let Some((point, room)) = descend(&borders, start, seed % 2 == 1, shop)? {
            let simple = |number: f64| {
                let [low, high] = [-room, room].map(|off| Rational::from_float(number + off));
                Some(simplest_fraction(&low?, &high?))
            };
            let numbers = point.into_iter().map(simple).collect::<Option<Vec<_>>>();
            return Ok(numbers.map(|numbers| Point::of(letters.iter().copied().zip(numbers))));
        }
    }
    Ok(None)
}

/// Gives a point that meets the conditions, and how far each coordinate may be moved. Weak
/// inequalities may hold only on their borders, but a point inside them is a better one.
fn descend(
    borders: &[Border],
    mut point: Vec<f64>,
    allows_borders: bool,
    shop: &mut Workshop,
) -> Worked<Option<(Vec<f64>, f64)>> {
    let terms: usize = borders.iter().map(|border| border.terms.len()).sum();
    let (mut margin, mut least, mut stalls) = (0.3, f64::INFINITY, 0);
    for _ in 0..MOST_STEPS {
        shop.work.spend(STEPS_PER_TERM * terms)?;
        let (mut room, mut misses, mut slopes) = (1f64, Vec::new(), Vec::new());
        for border in borders {
            let (depth, direction) = border.depth(&point);
            let is_equation = border.signs == Signs::ZERO;
            let may_touch = is_equation || allows_borders && border.signs.has(0);
            if !may_touch || depth.abs() > CLOSE {
                room = room.min(if is_equation { -depth.abs() } else { depth });
            }
            let miss = if may_touch { depth } else { depth - margin };
            if is_equation || miss < CLOSE {
                misses.push(miss);
                slopes.push(direction);
            }
        }
        if room > margin / 8.0 {
            return Ok((norm(&point) < FARTHEST).then_some((point, room / 8.0)));
        }
        let miss = dot(&misses, &misses).sqrt();
        stalls += usize::from(miss > 0.8 * least);
        least = least.min(miss);
        let slopes = Matrix::from_fn(point.len(), misses.len(), |place, own| slopes[own][place]);
        let step = damped_step(&slopes, &misses, 1e-3 * miss.min(1.0));
        let Some(step) = step.filter(|_| stalls < MOST_STALLS) else { break };
        subtract_multiple(&mut point, 1.0, &step);
        margin *= 0.6;
    }
    Ok(None)
}
