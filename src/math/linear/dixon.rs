//! Solves an integer system by p-adic lifting (Dixon, 1982).
//!
//! Each step finds one more base-p digit of the solution from one factorisation modulo p. The
//! matrix and the residual are held in base p too, so a step is a word operation for each digit
//! of each entry, with no long arithmetic. Fractions are recovered at growing intervals, which
//! makes the number of steps follow the length of the answer and not a bound on it.

use std::collections::VecDeque;

use dashu_base::{DivRem, RemEuclid};

use super::reconstruct::reconstruct;
use crate::math::simd::vectorised;
use crate::math::{Budget, Fractions, Integer, Stop, bit_length};

/// A wrong guess passes for a fraction once in 2^this tries. It then only wastes time.
const SPARE_BITS: usize = 16;

struct Equation {
    /// The equation mentions these unknowns. The list is empty if it mentions all, in order.
    unknowns: Vec<u32>,
    /// The coefficients' lowest digits come first, then their next digits, and so on.
    planes: Vec<i32>,
    /// The residual is in base p, lowest place first, with no carries made.
    residual: VecDeque<i128>,
}

/// The matrix must be invertible. `row` gives the entries of a row, with or without its zeros,
/// and `solve_modulo` solves a system with the matrix modulo `prime`.
pub fn solve<'a, Row: ExactSizeIterator<Item = (u32, &'a Integer)>>(
    row: impl Fn(usize) -> Row,
    prime: u32,
    mut solve_modulo: impl FnMut(&[u32]) -> Vec<u32>,
    target: &[Integer],
    budget: &Budget,
) -> Result<Fractions, Stop> {
    let size = target.len();
    let mut equations = Vec::with_capacity(size);
    let mut entry_bits = 0;
    for (index, wanted) in target.iter().enumerate() {
        let length = row(index).len();
        let mut unknowns: Vec<u32> = row(index).map(|(at, _)| at).collect();
        if unknowns.iter().copied().eq(0..size as u32) {
            unknowns = Vec::new();
        }
        let mut planes = vec![0; length];
        for (position, (_, entry)) in row(index).enumerate() {
            budget.check()?;
            entry_bits = entry_bits.max(bit_length(entry));
            for_each_digit(entry, prime, |place, digit| {
                planes.resize(planes.len().max((place + 1) * length), 0);
                planes[place * length + position] = digit;
            });
        }
        let mut residual = VecDeque::new();
        for_each_digit(wanted, prime, |_, digit| residual.push_back(digit.into()));
        residual.resize(residual.len().max(planes.len() / length), 0);
        equations.push(Equation { unknowns, planes, residual });
    }
    let row_bits = entry_bits + bit_length(&size.into());
    let target_bits = target.iter().map(bit_length).max().unwrap_or(0);

    let steps_per_digit = equations.iter().map(|equation| equation.planes.len() / 4).sum();
    let mut digits = Vec::new();
    loop {
        for _ in 0..2 + digits.len() / 6 {
            budget.charge(steps_per_digit)?;
            digits.push(vectorised(
                #[inline(always)]
                || lift(&mut equations, prime, &mut solve_modulo),
            ));
        }
        let modulus = Integer::from(prime).pow(digits.len());
        if let Some(found) = recover(&digits, prime, &modulus, budget)? {
            // The two sides of `A n = d b` are congruent. Both under half the modulus, they are
            // equal.
            let left = found.numerators.iter().map(bit_length).max().unwrap_or(0) + row_bits;
            let right = bit_length(&found.denominator) + target_bits;
            if left.max(right) + 2 <= bit_length(&modulus) {
                return Ok(found);
            }
        }
    }
}

/// Visits the digits from the lowest, each with the sign of `number`.
#[inline]
fn for_each_digit(number: &Integer, prime: u32, mut visit: impl FnMut(usize, i32)) {
    let prime = prime as i32;
    if let Some(digit) =
        i32::try_from(number).ok().filter(|digit| (1 - prime..prime).contains(digit))
    {
        return visit(0, digit);
    }
    let mut rest = number.clone();
    let mut place = 0;
    while !rest.is_zero() {
        let (higher, digit) = rest.div_rem(prime);
        visit(place, digit);
        (rest, place) = (higher, place + 1);
    }
}

/// Finds the next digit of every unknown.
#[inline(always)]
fn lift(
    equations: &mut [Equation],
    prime: u32,
    solve_modulo: &mut impl FnMut(&[u32]) -> Vec<u32>,
) -> Vec<u32> {
    let prime = i128::from(prime);
    let lowest: Vec<u32> =
        equations.iter().map(|equation| equation.residual[0].rem_euclid(prime) as u32).collect();
    let digits = solve_modulo(&lowest);
    let mut gathered = Vec::new();
    for Equation { unknowns, planes, residual } in equations {
        gathered.clear();
        gathered.extend(unknowns.iter().map(|&unknown| digits[unknown as usize]));
        let digits = if unknowns.is_empty() { &digits } else { &gathered };
        for (place, plane) in residual.iter_mut().zip(planes.chunks_exact(digits.len())) {
            *place -= dot(plane, digits);
        }
        let carry = std::mem::take(&mut residual[0]) / prime;
        residual.rotate_left(1);
        residual[0] += carry;
    }
    digits
}

#[inline(always)]
fn dot(plane: &[i32], digits: &[u32]) -> i128 {
    let mut total = 0;
    // 128 products of 56 bits fit a signed word.
    for (plane, digits) in plane.chunks(128).zip(digits.chunks(128)) {
        let mut part = 0;
        for (&a, &b) in plane.iter().zip(digits) {
            part += i64::from(a) * i64::from(b as i32);
        }
        total += i128::from(part);
    }
    total
}

/// Finds short fractions congruent to the unknowns, if there are any. Once the first has revealed
/// the denominator, most of the others cost one multiplication.
fn recover(
    digits: &[Vec<u32>],
    prime: u32,
    modulus: &Integer,
    budget: &Budget,
) -> Result<Option<Fractions>, Stop> {
    let bits = (bit_length(modulus) - SPARE_BITS) / 2;
    let mut squares = vec![Integer::from(prime)];
    while 1 << squares.len() < digits.len() {
        squares.push(squares[squares.len() - 1].pow(2));
    }
    let mut found = Fractions { numerators: Vec::new(), denominator: Integer::ONE };
    for unknown in 0..digits[0].len() {
        budget.charge(digits.len() * digits.len() / 8)?;
        let scaled = assemble(digits, unknown, prime, &squares) * &found.denominator;
        let (numerator, factor) =
            reconstruct(scaled.rem_euclid(modulus).into(), modulus, bits, budget)?;
        if !factor.is_one() {
            found.denominator *= &factor;
            if bit_length(&found.denominator) > bits {
                return Ok(None);
            }
            found.numerators.iter_mut().for_each(|earlier| *earlier *= &factor);
        }
        found.numerators.push(numerator);
    }
    Ok(Some(found))
}

/// Joins one unknown's digits, by halves. `squares[k]` is the prime to the power 2^k.
fn assemble(digits: &[Vec<u32>], unknown: usize, prime: u32, squares: &[Integer]) -> Integer {
    if digits.len() <= 4 {
        let append =
            |high: u128, step: &Vec<u32>| high * u128::from(prime) + u128::from(step[unknown]);
        return digits.iter().rev().fold(0, append).into();
    }
    let level = (digits.len() - 1).ilog2() as usize;
    let (low, high) = digits.split_at(1 << level);
    assemble(high, unknown, prime, squares) * &squares[level]
        + assemble(low, unknown, prime, squares)
}
