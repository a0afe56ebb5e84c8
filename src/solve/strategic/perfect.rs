//! Trembling-hand perfection for two players (Selten, 1975). An equilibrium is perfect just when
//! neither mix is weakly dominated by any mix (van Damme, 1987).
//!
//! One linear program looks for the mix that gains most in all while it never loses. If it gains
//! nothing, its duals give a mix of all the other's moves to which the tested mix is a best reply.

use super::programs::{never_losing, optimum};
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::{Checked, Solved};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Perfection {
    /// The mix is a best reply to this one of the other player, which uses every move.
    BestAgainst(Mix),
    DominatedBy(Mix),
}

/// `view` holds the payoffs of the player whose mix it is.
pub fn perfection(view: &Matrix, mix: &Mix, budget: &Budget) -> Solved<Checked<Perfection>> {
    let shares = Fractions::new(mix);
    let earned = Vec::from_iter((0..view.columns()).map(|at| shares.dot(|own| &view[(own, at)])));
    let leads =
        Matrix::from_fn(view.rows(), view.columns(), |own, at| &view[(own, at)] - &earned[at]);
    let (mut program, totals) = never_losing(&leads, budget)?;
    let solution = optimum(&mut program, &totals, budget)?;
    let found = if solution.value.is_positive() {
        Perfection::DominatedBy(solution.primal.to_rationals().into())
    } else {
        let weights =
            Vec::from_iter((1..=view.columns()).map(|at| Rational::ONE - solution.duals.get(at)));
        let total: Rational = weights.iter().sum();
        Perfection::BestAgainst(weights.iter().map(|weight| weight / &total).collect())
    };
    Checked::new(found, &(view, mix), budget)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Claim;
    use crate::solve::strategic::dominance::{Dominance, undominated};

    #[test]
    fn a_pure_move_is_perfect_just_when_it_is_undominated() {
        let (mut random, budget) = (fastrand::Rng::with_seed(19), Budget::default());
        for _ in 0..200 {
            let view = Matrix::from_fn(4, 3, |_, _| Rational::whole(random.i64(0..4)));
            let kept = undominated(&view, Dominance::Weak, &budget).unwrap();
            for row in 0..4 {
                let mix = Mix::pure(row, 4);
                let found = perfection(&view, &mix, &budget).unwrap().into_inner();
                let is_perfect = matches!(found, Perfection::BestAgainst(_));
                assert_eq!(is_perfect, kept.contains(&row));
                let wrong = match is_perfect {
                    true => Perfection::DominatedBy(Mix::uniform(4)),
                    false => Perfection::BestAgainst(Mix::uniform(3)),
                };
                assert!(wrong.check(&(&view, &mix), &budget).is_err());
            }
        }
    }
}
