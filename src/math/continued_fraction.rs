//! Continued fractions, which give the best approximations of a number by short fractions.
//!
//! Each convergent costs one step of Euclid's algorithm.

use super::Rational;

/// A fraction in lowest terms. Convergents lie alternately below and above the number.
#[derive(Clone)]
pub struct Convergent<T> {
    pub numerator: T,
    pub denominator: T,
    /// The distance from the number, times both denominators.
    pub error: T,
}

/// Yields the convergents of `top / bottom`, from its floor to itself. `bottom` must be positive.
pub fn convergents<T: num_integer::Integer + Clone>(
    top: T,
    bottom: T,
) -> impl Iterator<Item = Convergent<T>> {
    let mut older = Convergent { numerator: T::zero(), denominator: T::one(), error: top };
    let mut newer = Convergent { numerator: T::one(), denominator: T::zero(), error: bottom };
    std::iter::from_fn(move || {
        let (term, error) =
            (!newer.error.is_zero()).then(|| older.error.div_mod_floor(&newer.error))?;
        let numerator = term.clone() * newer.numerator.clone() + older.numerator.clone();
        let denominator = term * newer.denominator.clone() + older.denominator.clone();
        older = std::mem::replace(&mut newer, Convergent { numerator, denominator, error });
        Some(newer.clone())
    })
}

/// Returns the first convergent that is within `2^-bits` of `number`.
pub fn nearby_fraction(number: &Rational, bits: usize) -> Rational {
    let bottom = number.denominator();
    let near = convergents(number.numerator(), bottom.clone())
        .find(|near| &near.error << bits <= &near.denominator * &bottom)
        .expect("the last convergent is the number itself");
    Rational::from_integers(near.numerator, near.denominator)
}
