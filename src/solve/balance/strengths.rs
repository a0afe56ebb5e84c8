//! Splits a symmetric zero-sum game into a ladder and cycles (Jiang, Lim, Yao and Ye, 2011).
//!
//! The differences of the rows' means are the least-squares fit of a ladder to the payoffs. What is
//! left is orthogonal to that fit, so the sums of squares add up. It takes one pass over the cells.

use crate::math::{Budget, Fractions, Matrix, ProductSum, Rational, Stop};

pub struct Strengths {
    pub by_move: Vec<Rational>,
    /// The share of the sum of squares that the ladder leaves unexplained.
    pub cyclic: Rational,
}

/// Opposite cells of `gains` add up to one constant.
pub fn strengths(gains: &Matrix, budget: &Budget) -> Result<Strengths, Stop> {
    let count = Rational::from(gains.rows());
    let even = &gains[(0, 0)];
    let mut by_move = Vec::new();
    let mut total = Rational::ZERO;
    for row in 0..gains.rows() {
        budget.check()?;
        total += sum_of_squares(gains.row(row), even);
        by_move.push(gains.row(row).iter().sum::<Rational>() / &count);
    }
    let explained = Rational::whole(2) * count * sum_of_squares(&by_move, even);
    let cyclic = if total.is_zero() { total } else { Rational::ONE - explained / total };
    Ok(Strengths { by_move, cyclic })
}

fn sum_of_squares(numbers: &[Rational], centre: &Rational) -> Rational {
    let Fractions { numerators, denominator } =
        Fractions::new(&Vec::from_iter(numbers.iter().map(|number| number - centre)));
    Rational::from_integers(ProductSum::of(numerators.iter().zip(&numerators)), denominator.pow(2))
}
