//! Vectors over one denominator, and long sums of products, neither of which pays for a gcd.

use dashu_base::{Gcd, Sign};
use dashu_int::{UBig, Word};

use super::{Integer, Rational};

/// Numbers over one positive denominator, not necessarily in lowest terms.
#[derive(Clone, Debug)]
pub struct Fractions {
    pub numerators: Vec<Integer>,
    pub denominator: Integer,
}

impl Fractions {
    pub fn new(numbers: &[Rational]) -> Self {
        let (numerators, denominator) = over_common_denominator(numbers);
        Self { numerators, denominator }
    }

    pub fn get(&self, index: usize) -> Rational {
        Rational::from_integers(self.numerators[index].clone(), self.denominator.clone())
    }

    pub fn to_rationals(&self) -> Vec<Rational> {
        (0..self.numerators.len()).map(|index| self.get(index)).collect()
    }

    /// Tells whether the numbers are probabilities that add up to 1.
    pub fn is_distribution(&self) -> bool {
        self.numerators.iter().all(|share| *share >= Integer::ZERO)
            && self.numerators.iter().sum::<Integer>() == self.denominator
    }

    /// Multiplies `number` by the denominator, to compare with a `scaled_dot`.
    pub fn scale(&self, number: &Rational) -> Rational {
        number * Rational::from(self.denominator.clone())
    }

    /// Returns the dot product with `coefficient(index)`, times the denominator.
    pub fn scaled_dot<'a>(&self, coefficient: impl Fn(usize) -> &'a Rational) -> Rational {
        let mut whole = ProductSum::default();
        let mut weights = Vec::new();
        let mut others = Vec::new();
        for (index, weight) in
            self.numerators.iter().enumerate().filter(|(_, weight)| !weight.is_zero())
        {
            let coefficient = coefficient(index);
            if let Some(small) = coefficient.as_i64() {
                whole.add(weight, &small.into());
            } else {
                weights.push(weight);
                others.push(coefficient.clone());
            }
        }
        if others.is_empty() {
            return whole.total().into();
        }
        let others = Self::new(&others);
        let rest = ProductSum::of(weights.into_iter().zip(&others.numerators));
        Rational::from_integers(whole.total() * &others.denominator + rest, others.denominator)
    }

    /// Returns the dot product with `coefficient(index)`.
    pub fn dot<'a>(&self, coefficient: impl Fn(usize) -> &'a Rational) -> Rational {
        self.scaled_dot(coefficient) / Rational::from(self.denominator.clone())
    }
}

/// A sum of products of long numbers with mostly short ones. Carries wait until the end.
#[derive(Clone, Default)]
pub struct ProductSum {
    /// The positive and the negative terms each have a total for each word, with room for 2^31.
    places: [Vec<u128>; 2],
    rest: Integer,
}

impl ProductSum {
    /// Sums the products of pairs `(long, short)`.
    pub fn of<'a>(pairs: impl IntoIterator<Item = (&'a Integer, &'a Integer)>) -> Integer {
        let mut sum = Self::default();
        pairs.into_iter().for_each(|(long, short)| sum.add(long, short));
        sum.total()
    }

    #[inline]
    pub fn add(&mut self, long: &Integer, short: &Integer) {
        if long.is_zero() {
            return;
        }
        let ((sign, words), (short_sign, short_words)) =
            (long.as_sign_words(), short.as_sign_words());
        match *short_words {
            [] => {}
            [factor] if words.len() > 1 && u32::try_from(factor).is_ok() => {
                let places = &mut self.places[usize::from(sign != short_sign)];
                if places.len() < words.len() {
                    places.resize(words.len(), 0);
                }
                for (place, &word) in places.iter_mut().zip(words) {
                    *place += u128::from(word) * u128::from(factor);
                }
            }
            _ => self.rest += long * short,
        }
    }

    pub fn total(self) -> Integer {
        if self.places.iter().all(Vec::is_empty) {
            return self.rest;
        }
        let [added, subtracted] = self.places.map(|places| {
            let mut carry = 0;
            let settle = |place: u128| {
                let sum = carry + place;
                carry = sum >> Word::BITS;
                sum as Word
            };
            UBig::from_words(&places.into_iter().chain([0, 0]).map(settle).collect::<Vec<_>>())
        });
        self.rest + added - subtracted
    }
}

/// Returns the numerators of the numbers over their least common denominator, and that too.
pub fn over_common_denominator(numbers: &[Rational]) -> (Vec<Integer>, Integer) {
    let mut common = Integer::ONE;
    for bottom in numbers.iter().filter(|number| !number.is_integer()).map(Rational::denominator) {
        if !(&common % &bottom).is_zero() {
            common = num_integer::lcm(common, bottom);
        }
    }
    if common.is_one() {
        return (numbers.iter().map(Rational::numerator).collect(), common);
    }
    let scaled = |number: &Rational| number.numerator() * (&common / number.denominator());
    (numbers.iter().map(scaled).collect(), common)
}

/// Divides the numbers by their greatest common divisor.
pub fn without_common_factor(mut numbers: Vec<Integer>) -> Vec<Integer> {
    let mut common = Integer::ZERO;
    for number in numbers.iter().filter(|number| !number.is_zero()) {
        common = Gcd::gcd(&common, number).into();
        if common.is_one() {
            return numbers;
        }
    }
    numbers.iter_mut().filter(|number| !number.is_zero()).for_each(|number| *number /= &common);
    numbers
}

/// Returns -1, 0 or 1.
#[inline]
pub fn sign_of(number: &Integer) -> i8 {
    match number.sign() {
        Sign::Negative => -1,
        Sign::Positive => i8::from(!number.is_zero()),
    }
}

/// Returns the length in bits of the absolute value.
#[inline]
pub fn bit_length(number: &Integer) -> usize {
    let words = number.as_sign_words().1;
    words.last().map_or(0, |top| words.len() * Word::BITS as usize - top.leading_zeros() as usize)
}
