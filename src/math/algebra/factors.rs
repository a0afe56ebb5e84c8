//! Common divisors, factors and resultants of polynomials.
//!
//! A common divisor is read off the digits of that of two values at a large power of 2, and is right
//! if it divides both (Char, Geddes and Gonnet, 1989). Factoring splits off contents, repeated factors,
//! each factor that is linear in some letter, and those of a short polynomial in one. What is left has no
//! repeated factor and no root that is a quotient of polynomials, but it may still be a product. The cost
//! grows with the product of the degrees in all the letters.

use dashu_base::{Gcd, RemEuclid};
use itertools::Itertools;

use super::polynomial::{Letter, Polynomial};
use crate::math::{Allowance, Failure, Integer};

const PRIMES: [u64; 12] = [101, 103, 107, 109, 113, 127, 131, 137, 139, 149, 151, 157];
/// No longer numbers are made, since their arithmetic cannot be interrupted.
const MOST_PACKED_BITS: usize = 1_000_000;

/// Each factor is primitive and upright, and comes with its power.
#[derive(Clone)]
pub struct Factors {
    pub constant: Integer,
    pub powers: Vec<(Polynomial, usize)>,
}

impl Polynomial {
    /// The result is upright.
    pub fn gcd(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() || self == other {
            return if self.is_zero() { other.upright() } else { self.upright() };
        }
        if self.is_constant() || other.is_constant() {
            return Self::Constant(Gcd::gcd(&self.content(), &other.content()).into());
        }
        for (one, another) in [(self, other), (other, self)] {
            if let Some(alone) = one.letters().into_iter().find(|&letter| !another.has(letter)) {
                return common_divisor(one.coefficients(alone), another.clone());
            }
        }
        for (one, another) in [(self, other), (other, self)] {
            if let Some(letter) = one.letters().into_iter().find(|&letter| one.degree(letter) == 1)
            {
                let content = one.content_in(letter);
                let (linear, common) = (one.over(&content).upright(), content.gcd(another));
                return if another.divided_by(&linear).is_some() {
                    &common * &linear
                } else {
                    common
                };
            }
        }
        self.gcd_by_digits(other)
    }

    fn gcd_by_digits(&self, other: &Self) -> Self {
        let letter = self.highest().expect("it is not constant");
        let content = Self::Constant(Gcd::gcd(&self.content(), &other.content()).into());
        let pair = [self.primitive(), other.primitive()];
        let mut bits = pair[0].bits().min(pair[1].bits()) + 8;
        loop {
            let [one, another] = pair.each_ref().map(|part| part.packed(letter, bits));
            let common = one.gcd(&another).unpacked(letter, bits).primitive().upright();
            if pair.iter().all(|part| part.divided_by(&common).is_some()) {
                return &common * &content;
            }
            bits += bits / 2;
        }
    }

    fn content_in(&self, letter: Letter) -> Self {
        common_divisor(self.coefficients(letter), Self::ZERO)
    }

    /// Puts `2^bits` for the letter.
    fn packed(&self, letter: Letter, bits: usize) -> Self {
        self.substituted(letter, &Self::Constant(Integer::ONE << bits), &Self::ONE)
    }

    /// Undoes `packed`, if the coefficients were short enough.
    fn unpacked(&self, letter: Letter, bits: usize) -> Self {
        let half = Integer::ONE << (bits - 1);
        self.map(&|number| {
            let (mut rest, mut digits) = (number.clone(), Vec::new());
            while !rest.is_zero() {
                let carried = (&rest + &half) >> bits;
                digits.push(Self::Constant(rest - (&carried << bits)));
                rest = carried;
            }
            Self::from_coefficients(letter, digits)
        })
    }

    /// Whether common divisors and factors of it would take too long.
    pub fn is_unwieldy(&self) -> bool {
        let degrees = self.letters().into_iter().map(|letter| self.degree(letter));
        let places = degrees.filter(|&degree| degree > 1).map(|degree| degree + 1);
        places.fold(self.bits() + 16, usize::saturating_mul) > MOST_PACKED_BITS
    }

    pub fn factors(&self) -> Factors {
        let constant = self.content() * self.leading_sign();
        let (mut pending, mut found) = (vec![self.primitive().upright()], Vec::new());
        while let Some(part) = pending.pop() {
            match part.proper_factor() {
                Some(factor) => pending.extend([part.over(&factor), factor]),
                None => found.extend((!part.is_constant()).then_some(part)),
            }
        }
        found.sort();
        let powers = found.into_iter().dedup_with_count().map(|(power, factor)| (factor, power));
        Factors { constant, powers: powers.collect() }
    }

    /// It must be primitive and upright, and so is the factor.
    fn proper_factor(&self) -> Option<Self> {
        let letters = self.letters().into_iter().sorted_by_key(|&letter| self.degree(letter));
        let letters = letters.collect_vec();
        let first = *letters.first()?;
        let is_proper = |factor: &Self| !factor.is_constant();
        if self.degree(first) == 1 {
            return Some(self.content_in(first)).filter(is_proper);
        }
        (letters.iter().map(|&letter| self.content_in(letter)).find(is_proper))
            .or_else(|| Some(self.gcd(&self.derivative(first)).primitive()).filter(is_proper))
            .or_else(|| letters.iter().find_map(|&letter| self.linear_factor(letter)))
            .or_else(|| super::conjugates::factor(self))
    }

    /// A root times the leading coefficient is a polynomial. With the other letters packed into a
    /// number, it is found modulo a prime, lifted by Newton's method, and unpacked.
    fn linear_factor(&self, letter: Letter) -> Option<Self> {
        let degrees: usize = self.letters().iter().map(|&other| self.degree(other)).sum();
        let mut bits = self.bits() + degrees + self.size().ilog2() as usize + 2;
        let mut layout = Vec::new();
        for other in self.letters().into_iter().filter(|&other| other != letter) {
            layout.push((other, bits));
            bits = bits.saturating_mul(self.degree(other) + 1);
        }
        (bits <= MOST_PACKED_BITS).then_some(())?;
        let packed =
            layout.iter().fold(self.clone(), |part, &(other, bits)| part.packed(other, bits));
        let numbers = packed.coefficients(letter);
        let numbers = numbers.iter().filter_map(|part| part.as_constant().cloned()).collect_vec();
        let (prime, roots) = simple_roots(&numbers)?;
        roots.into_iter().find_map(|root| {
            let scaled = Self::Constant(lifted(&numbers, prime, root, bits + 2));
            let root =
                layout.iter().rev().fold(scaled, |part, &(other, bits)| part.unpacked(other, bits));
            let multiple = &(&self.leading(letter) * &Self::letter(letter)) - &root;
            let factor = multiple.over(&multiple.content_in(letter)).upright();
            self.divided_by(&factor).map(|_| factor)
        })
    }

    /// That of `pseudo_division`. The divisor must not have the higher degree.
    pub fn remainder(
        &self,
        divisor: &Self,
        letter: Letter,
        allowance: &mut Allowance,
    ) -> Result<Self, Failure> {
        let rounds = self.degree(letter) - divisor.degree(letter) + 1;
        allowance.spend((40 * rounds.pow(2) * self.size()).saturating_mul(divisor.size()))?;
        let [_, remainder] = self.pseudo_division(divisor, letter);
        Ok(remainder)
    }

    /// The resultant in `letter`, up to its sign, by the sequence of subresultants (Collins, 1967).
    pub fn resultant(
        &self,
        other: &Self,
        letter: Letter,
        allowance: &mut Allowance,
    ) -> Result<Self, Failure> {
        let (mut larger, mut smaller) = (self.clone(), other.clone());
        if larger.degree(letter) < smaller.degree(letter) {
            std::mem::swap(&mut larger, &mut smaller);
        }
        let (mut leading, mut scale) = (Self::ONE, Self::ONE);
        while smaller.has(letter) {
            let gap = larger.degree(letter) - smaller.degree(letter);
            let remainder = larger.remainder(&smaller, letter, allowance)?;
            larger = std::mem::replace(&mut smaller, remainder.over(&(&leading * &scale.pow(gap))));
            leading = larger.leading(letter);
            if gap > 0 {
                scale = leading.pow(gap).over(&scale.pow(gap - 1));
            }
        }
        let degree = larger.degree(letter);
        allowance.spend(smaller.size().saturating_pow(degree.min(3) as u32))?;
        Ok(smaller.pow(degree).over(&scale.pow(degree.saturating_sub(1))))
    }
}

fn common_divisor(mut parts: Vec<Polynomial>, start: Polynomial) -> Polynomial {
    parts.sort_by_cached_key(Polynomial::size);
    parts.iter().fold(
        start,
        |common, part| {
            if common == Polynomial::ONE { common } else { common.gcd(part) }
        },
    )
}

/// A prime and the roots modulo it, which are all simple. `None` means that there is no rational
/// root, or that no prime served.
fn simple_roots(coefficients: &[Integer]) -> Option<(u64, Vec<u64>)> {
    let mut best: Option<(u64, Vec<u64>)> = None;
    for prime in PRIMES {
        let residue =
            |number: &Integer| u64::try_from(number.rem_euclid(Integer::from(prime))).ok();
        let residues: Vec<u64> = coefficients.iter().rev().map(residue).collect::<Option<_>>()?;
        if residues[0] == 0 {
            continue;
        }
        let value_and_slope = |x: u64| {
            residues.iter().fold((0, 0), |(value, slope), next| {
                ((value * x + next) % prime, (slope * x + value) % prime)
            })
        };
        let roots = (0..prime).filter(|&x| value_and_slope(x).0 == 0).collect_vec();
        roots.first()?;
        if roots.iter().all(|&x| value_and_slope(x).1 != 0)
            && best.as_ref().is_none_or(|(_, known)| roots.len() < known.len())
        {
            best = Some((prime, roots));
        }
    }
    best
}

/// The root times the leading coefficient, as the number nearest to 0 modulo at least `2^bits`.
fn lifted(coefficients: &[Integer], prime: u64, root: u64, bits: usize) -> Integer {
    let value_and_slope = |x: &Integer, modulus: &Integer| {
        coefficients.iter().rev().fold((Integer::ZERO, Integer::ZERO), |(value, slope), next| {
            ((&value * x + next) % modulus, (slope * x + value) % modulus)
        })
    };
    let (mut root, mut modulus) = (Integer::from(root), Integer::from(prime));
    let mut inverse = value_and_slope(&root, &modulus).1.pow(prime as usize - 2) % &modulus;
    while crate::math::bit_length(&modulus) <= bits {
        modulus = &modulus * &modulus;
        root = (&root - value_and_slope(&root, &modulus).0 * &inverse) % &modulus;
        let error = value_and_slope(&root, &modulus).1 * &inverse % &modulus;
        inverse = inverse * (2u8 - error) % &modulus;
    }
    let half = &modulus / 2u8;
    Integer::from((root * &coefficients[coefficients.len() - 1] + &half).rem_euclid(modulus)) - half
}
