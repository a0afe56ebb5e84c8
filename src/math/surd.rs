//! Numbers `a + b√d`, and guessing one from its leading bits.
//!
//! A guess is a short vector in the lattice of whole combinations of 1, x and x², which greedy
//! reduction finds in three dimensions. Whoever uses a guess must verify it.

use std::fmt;

use dashu_base::{SquareRoot, UnsignedAbs};

use super::{Integer, Rational, bit_length, over_common_denominator, sign_of};

/// A guess reads this many bits at most, a quarter of which is the longest coefficient it finds.
const MOST_BITS: usize = 192;
const LARGEST_TRIAL: u32 = 1000;

/// The number `plain + factor * √radicand`. The radicand is positive, and a square only if `factor`
/// is zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surd {
    pub plain: Rational,
    pub factor: Rational,
    pub radicand: Integer,
}

impl Surd {
    pub fn rational(plain: Rational) -> Self {
        Self { plain, factor: Rational::ZERO, radicand: Integer::ONE }
    }

    /// Guesses an irrational root of a quadratic with short coefficients from the first `bits`
    /// binary places of `number`.
    pub fn guess(number: &Rational, bits: usize) -> Option<Self> {
        let bits = bits.min(MOST_BITS);
        let unit = Rational::from(Integer::ONE << bits);
        let vector = |power: usize| {
            let mut vector = [0, 1, 2, 3].map(|place| Integer::from(u8::from(place == power)));
            vector[3] = (number.pow(power) * &unit).round().numerator();
            vector
        };
        let shortest = shortest_vector([0, 1, 2].map(vector));
        if shortest.iter().any(|entry| bit_length(entry) > bits / 4) {
            return None;
        }
        let [constant, linear, square, _] = shortest;
        let discriminant = &linear * &linear - &square * constant * 4u8;
        if sign_of(&discriminant) <= 0 || exact_root(&discriminant).is_some() {
            return None;
        }
        let plain = Rational::from_integers(-linear, &square * 2u8);
        let gap_squared = Rational::from_integers(discriminant, &square * &square * 4u8);
        let [(top, top_rest), (bottom, bottom_rest)] =
            [gap_squared.numerator(), gap_squared.denominator()].map(square_part);
        let size = Rational::from_integers(top, bottom * &bottom_rest);
        Some(Self {
            factor: if *number > plain { size } else { -size },
            plain,
            radicand: top_rest * bottom_rest,
        })
    }

    /// Rewrites the number with another radicand, if that is possible.
    pub fn with_radicand(&self, radicand: &Integer) -> Option<Self> {
        let root = if self.factor.is_zero() {
            Integer::ZERO
        } else {
            exact_root(&(&self.radicand * radicand))?
        };
        let factor = &self.factor * Rational::from_integers(root, radicand.clone());
        Some(Self { plain: self.plain.clone(), factor, radicand: radicand.clone() })
    }

    /// Returns the sign of this number minus `other`.
    pub fn sign_beside(&self, other: &Rational) -> i64 {
        let plain = &self.plain - other;
        let radical_square = self.factor.pow(2) * Rational::from(self.radicand.clone());
        if plain.pow(2) > radical_square { plain.signum() } else { self.factor.signum() }
    }

    /// Returns the value with the square root cut off after `bits` binary places.
    pub fn truncated(&self, bits: usize) -> Rational {
        let root = (&self.radicand << (2 * bits)).unsigned_abs().sqrt();
        &self.plain + &self.factor * Rational::from_integers(root.into(), Integer::ONE << bits)
    }
}

/// A surd is written as in print, such as "(√17 − 3)/4".
impl fmt::Display for Surd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tops, bottom) = over_common_denominator(&[self.plain.clone(), self.factor.clone()]);
        let [plain, factor] = [0, 1].map(|part| (&tops[part]).unsigned_abs());
        let multiple = if factor.is_one() { String::new() } else { factor.to_string() };
        let radical = format!("{multiple}√{}", self.radicand);
        let top = match (self.plain.signum(), self.factor.is_positive()) {
            (0, true) => radical,
            (0, false) => format!("−{radical}"),
            (1, true) => format!("{plain} + {radical}"),
            (1, false) => format!("{plain} − {radical}"),
            (_, true) => format!("{radical} − {plain}"),
            (_, false) => format!("−{plain} − {radical}"),
        };
        match (bottom.is_one(), plain.is_zero()) {
            (true, _) => write!(out, "{top}"),
            (false, true) => write!(out, "{top}/{bottom}"),
            (false, false) => write!(out, "({top})/{bottom}"),
        }
    }
}

/// Returns `(a, b)` with `a² b` the positive number, and `b` as small as trial division can make
/// it.
fn square_part(mut number: Integer) -> (Integer, Integer) {
    let (mut outside, mut inside) = (Integer::ONE, Integer::ONE);
    for trial in (2..=LARGEST_TRIAL).map(Integer::from) {
        let mut count = 0;
        while (&number % &trial).is_zero() {
            number /= &trial;
            count += 1;
        }
        outside *= trial.pow(count / 2);
        inside *= trial.pow(count % 2);
    }
    match exact_root(&number) {
        Some(root) => (outside * root, inside),
        None => (outside, inside * number),
    }
}

fn exact_root(square: &Integer) -> Option<Integer> {
    let root = Integer::from(square.unsigned_abs().sqrt());
    (&root * &root == *square).then_some(root)
}

type Vector = [Integer; 4];

fn dot(left: &Vector, right: &Vector) -> Integer {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Subtracts the multiple of `by` that leaves the shortest vector. Returns whether that changed it.
fn shorten(vector: &mut Vector, by: &Vector) -> bool {
    let twice_along = dot(vector, by) * 2u8;
    let length = dot(by, by);
    if (&twice_along).unsigned_abs() <= (&length).unsigned_abs() {
        return false;
    }
    let multiple = (&twice_along + &length * sign_of(&twice_along)) / (length * 2u8);
    vector.iter_mut().zip(by).for_each(|(entry, by)| *entry -= &multiple * by);
    true
}

fn shortest_vector(mut basis: [Vector; 3]) -> Vector {
    loop {
        basis.sort_by_cached_key(|vector| dot(vector, vector));
        let [first, second, third] = &mut basis;
        let diagonal = |sign: i8, second: &Vector| {
            std::array::from_fn(|place| &first[place] + &second[place] * sign)
        };
        let has_changed = shorten(second, first) | shorten(third, second) | shorten(third, first)
            || shorten(third, &diagonal(1, second))
            || shorten(third, &diagonal(-1, second));
        if !has_changed {
            return first.clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::continued_fraction::nearby_fraction;

    fn surd(plain: i64, factor: i64, radicand: i64, bottom: i64) -> Surd {
        let (plain, factor) = (Rational::new(plain, bottom), Rational::new(factor, bottom));
        Surd { plain, factor, radicand: radicand.into() }
    }

    #[test]
    fn guesses_recover_the_number() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let factor = random.i64(1..50) * if random.bool() { 1 } else { -1 };
            let radicand = *random.choice(&[2, 3, 5, 17, 30, 9973]).unwrap();
            let number = surd(random.i64(-999..999), factor, radicand, random.i64(500..9999));
            assert_eq!(Surd::guess(&number.truncated(250), 192), Some(number));
            let fraction = Rational::new(random.i64(-999_999..999_999), random.i64(1..999_999));
            let blurred = &fraction + Rational::new(random.i64(-9..9), 1 << 60);
            assert_eq!(nearby_fraction(&blurred, 50), fraction);
        }
        let fourth_root = Integer::from((Integer::from(2) << 800).unsigned_abs().sqrt().sqrt());
        assert_eq!(
            Surd::guess(&Rational::from_integers(fourth_root, Integer::ONE << 200), 192),
            None
        );
    }

    #[test]
    fn closed_forms_read_as_in_print() {
        let written = [surd(-3, 1, 17, 4), surd(5, -1, 17, 2), surd(0, 1, 2, 2), surd(-3, 2, 3, 1)];
        assert_eq!(
            written.map(|surd| surd.to_string()),
            ["(√17 − 3)/4", "(5 − √17)/2", "√2/2", "2√3 − 3"]
        );
    }
}
