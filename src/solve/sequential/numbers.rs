//! Arithmetic along paths, where most terms are 0, most factors are 1, and the rest can grow very
//! long.

use crate::math::Rational;
use crate::model::sequential::{Edge, SequentialGame};

/// One operation on short rationals counts for this many steps of an `Allowance`.
pub const RATIONAL_STEPS: usize = 8;

#[inline]
pub fn product(left: &Rational, right: &Rational) -> Rational {
    if left.is_one() || right.is_zero() {
        right.clone()
    } else if right.is_one() || left.is_zero() {
        left.clone()
    } else {
        left * right
    }
}

#[inline]
pub fn add_to(total: &mut Rational, term: &Rational) {
    if total.is_zero() {
        total.clone_from(term);
    } else if !term.is_zero() {
        *total += term;
    }
}

/// Adds what `edge` pays `player` to what they get `afterwards`.
#[inline]
pub fn worth(
    game: &SequentialGame,
    edge: Edge,
    player: usize,
    mut afterwards: Rational,
) -> Rational {
    if let Some(paid) = game.step(edge).payoffs.get(player) {
        add_to(&mut afterwards, paid);
    }
    afterwards
}

/// Scales weights into a mix. If all are 0, the mix takes the first move.
pub fn normalised(weights: &[Rational]) -> impl Iterator<Item = Rational> {
    let total: Rational = weights.iter().sum();
    weights.iter().enumerate().map(move |(index, weight)| {
        if total.is_zero() { Rational::whole((index == 0).into()) } else { weight / &total }
    })
}

/// `payoffs` may be empty, as a step's are where it pays nothing.
pub fn pay(totals: &mut [Rational], payoffs: &[Rational]) {
    totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| add_to(total, payoff));
}

/// Undoes `pay`.
pub fn refund(totals: &mut [Rational], payoffs: &[Rational]) {
    totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total -= payoff);
}
