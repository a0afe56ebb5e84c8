//! The equations that make an opponent indifferent, solved by Gaussian elimination in cubic time.
//!
//! An equilibrium says which moves are used and which replies tie. Its shares are read only for
//! unknowns that those ties leave free. The rows are shown to a student as they would be worked by
//! hand, which is why `math::linear` does not make them.

use crate::math::{Rational, over_common_denominator};
use crate::model::mix::Mix;
use itertools::Itertools;

/// A coefficient for each used move, and then the right-hand side.
pub type Equation = Vec<Rational>;

pub struct Indifference {
    pub used: Vec<usize>,
    /// These replies pay the same, and none of their equations follows from those before it.
    pub replies: Vec<usize>,
    /// Each later reply has its payoffs here, less those of the first reply.
    pub differences: Vec<Equation>,
    /// These equations are in whole numbers. Each starts further right than the one before.
    pub triangle: Vec<Equation>,
    pub shares: Vec<Rational>,
    pub payoff: Rational,
}

pub fn leading(equation: &[Rational]) -> Option<usize> {
    equation.iter().position(|coefficient| !coefficient.is_zero())
}

/// `payoff(reply, own)` must be the same against the mix `own` for all the replies that `other`
/// uses. Ties with the replies in `spare` are added as far as they are needed.
pub fn equalise(
    payoff: &dyn Fn(usize, usize) -> Rational,
    own: &Mix,
    other: &Mix,
    spare: &[usize],
) -> Indifference {
    let used = own.support().collect_vec();
    let answers = other.support().collect_vec();
    let earned = |reply: usize| {
        used.iter().map(|&choice| payoff(reply, choice) * &own[choice]).sum::<Rational>()
    };
    let first = answers[0];
    let level = earned(first);
    let mut replies = vec![first];
    let mut differences = Vec::new();
    let mut triangle = vec![vec![Rational::ONE; used.len() + 1]];
    for &reply in answers[1..].iter().chain(spare.iter().filter(|&&reply| earned(reply) == level)) {
        if triangle.len() == used.len() {
            break;
        }
        let gaps = used.iter().map(|&choice| payoff(reply, choice) - payoff(first, choice));
        let difference: Equation = gaps.chain([Rational::ZERO]).collect();
        if let Some(reduced) = reduced(difference.clone(), &triangle) {
            triangle
                .insert(triangle.partition_point(|row| leading(row) < leading(&reduced)), reduced);
            replies.push(reply);
            differences.push(difference);
        }
    }

    let mut shares = vec![Rational::ZERO; used.len()];
    for place in (0..used.len()).rev() {
        shares[place] = match triangle.iter().find(|row| leading(row) == Some(place)) {
            Some(row) => {
                let known: Rational =
                    (place + 1..used.len()).map(|later| &row[later] * &shares[later]).sum();
                (&row[used.len()] - known) / &row[place]
            }
            None => own[used[place]].clone(),
        };
    }
    let payoff =
        used.iter().zip(&shares).map(|(&choice, share)| payoff(first, choice) * share).sum();
    Indifference { used, replies, differences, triangle, shares, payoff }
}

/// Eliminates the triangle's leading unknowns. Nothing is left of an equation that follows from it.
fn reduced(mut equation: Equation, triangle: &[Equation]) -> Option<Equation> {
    for row in triangle {
        let place = leading(row)?;
        let factor = &equation[place] / &row[place];
        equation.iter_mut().zip(row).for_each(|(own, other)| *own -= &factor * other);
    }
    let lead = equation[leading(&equation)?].clone();
    let scaled = Vec::from_iter(equation.iter().map(|coefficient| coefficient / &lead));
    Some(over_common_denominator(&scaled).0.into_iter().map(Rational::from).collect())
}
