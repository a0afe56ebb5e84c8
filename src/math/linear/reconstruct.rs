//! Rational reconstruction: the extended Euclidean algorithm, stopped halfway (Wang, 1981).
//!
//! Lehmer's method takes about thirty bits' worth of steps at a time on the leading words alone.
//! The cost is quadratic in the length of the modulus. Without Lehmer's method, which
//! `continued_fraction` does not have, a system of 150 unknowns and 32-bit entries takes 1.6 times
//! as long to solve.

use dashu_base::DivRem;

use crate::math::{Budget, Integer, Stop, bit_length};

const LEADING_BITS: usize = 62;

/// Returns `(n, d)` with `n = d * residue` modulo `modulus`, `n` no longer than `bits`, and `d`
/// positive and as small as that allows. `residue` lies in `0..modulus`.
pub fn reconstruct(
    residue: Integer,
    modulus: &Integer,
    bits: usize,
    budget: &Budget,
) -> Result<(Integer, Integer), Stop> {
    let mut remainders = [modulus.clone(), residue];
    let mut factors = [Integer::ZERO, Integer::ONE];
    while bit_length(&remainders[1]) > bits {
        budget.check()?;
        let cannot_overshoot = bit_length(&remainders[1]) > bits + LEADING_BITS;
        if let Some(steps) = cannot_overshoot.then(|| leading_steps(&remainders)).flatten() {
            let apply = |pair: &[Integer; 2]| steps.map(|[a, b]| &pair[0] * a + &pair[1] * b);
            (remainders, factors) = (apply(&remainders), apply(&factors));
        } else {
            let ([larger, smaller], [earlier, later]) = (remainders, factors);
            let (quotient, rest) = larger.div_rem(&smaller);
            let next = earlier - quotient * &later;
            (remainders, factors) = ([smaller, rest], [later, next]);
        }
    }
    let ([_, numerator], [_, denominator]) = (remainders, factors);
    Ok(if denominator < Integer::ZERO {
        (-numerator, -denominator)
    } else {
        (numerator, denominator)
    })
}

/// Returns the product of the steps that the leading words determine, if they determine any.
fn leading_steps(remainders: &[Integer; 2]) -> Option<[[i64; 2]; 2]> {
    let shift = bit_length(&remainders[0]) - LEADING_BITS;
    let leading = |number: &Integer| i64::try_from(number >> shift).ok();
    let (mut larger, mut smaller) = (leading(&remainders[0])?, leading(&remainders[1])?);
    let [[mut a, mut b], [mut c, mut d]] = [[1, 0], [0, 1]];
    while smaller + c > 0 && smaller + d > 0 {
        let quotient = (larger + a) / (smaller + c);
        if quotient != (larger + b) / (smaller + d) {
            break;
        }
        (a, b, c, d) = (c, d, a - quotient * c, b - quotient * d);
        (larger, smaller) = (smaller, larger - quotient * smaller);
    }
    (b != 0).then_some([[a, b], [c, d]])
}
