//! Arithmetic modulo a number that fits a machine word.

use super::Integer;

/// Returns `number` modulo `modulus`, in `0..modulus`. The modulus must be below 2^63.
#[inline]
pub fn residue(number: &Integer, modulus: u64) -> u64 {
    let modulus = modulus as i64;
    i64::try_from(number).unwrap_or_else(|_| number % modulus).rem_euclid(modulus) as u64
}

/// Inverts a residue that is coprime to a modulus below 2^63, by the extended Euclidean algorithm.
pub fn inverse(residue: u64, modulus: u64) -> u64 {
    let modulus = modulus as i64;
    num_integer::Integer::extended_gcd(&(residue as i64), &modulus).x.rem_euclid(modulus) as u64
}

/// Yields the odd primes below `bound`, largest first, by trial division.
pub fn primes_below(bound: u32) -> impl Iterator<Item = u32> {
    let is_prime = |&number: &u32| {
        (3..=number.isqrt()).step_by(2).all(|divisor| !number.is_multiple_of(divisor))
    };
    (1..bound / 2).rev().map(|half| 2 * half + 1).filter(is_prime)
}
