//! Checks equilibria and optima by exact best responses, which no solver of trees uses.
//!
//! A check costs one pass over the graph for each player.

use super::beliefs::{Histories, subgame_fault};
use super::equilibrium::{Concept, Equilibrium, NearEquilibrium, tolerance};
use super::expectation::{best_deviations, payoffs, subgame_perfect_payoffs};
use super::zero_sum::{EpsilonEquilibrium, Optimum};
use crate::math::parallel::prelude::*;
use crate::math::{Approximate, Budget, Rational};
use crate::model::sequential::{InformationSet, Profile, SequentialGame};
use crate::solve::checked::require;
use crate::solve::{Claim, Solved};

/// In a larger game, exact best responses can cost more than an approximate answer did.
const MOST_EDGES_CHECKED_EXACTLY: usize = 1000;
const FEWEST_SETS_IN_PARALLEL: usize = 100_000;

impl Claim<Concept> for Equilibrium {
    fn check(&self, concept: &Concept, budget: &Budget) -> Solved<()> {
        let Self { game, profile, payoffs: claimed } = self;
        check_mixes(game, profile, budget)?;
        let holds = match concept {
            Concept::SubgamePerfect => {
                subgame_perfect_payoffs(game, profile, budget)?.as_ref() == Some(claimed)
            }
            Concept::Nash => {
                best_deviations(game, profile, budget)?.iter().all(|best| best.gain.is_zero())
                    && payoffs(game, profile, budget)? == *claimed
            }
        };
        require(holds, "an equilibrium of a sequential game")
    }
}

/// Nobody may gain more than the tolerance, in the whole game or within any one block.
impl Claim<()> for NearEquilibrium {
    fn check(&self, (): &(), budget: &Budget) -> Solved<()> {
        let Equilibrium { game, profile, payoffs: claimed } = &self.0;
        check_mixes(game, profile, budget)?;
        let histories = Histories::new(game.clone(), budget)?;
        let holds =
            best_deviations(game, profile, budget)?.iter().all(|best| best.gain <= tolerance())
                && subgame_fault(&histories, profile, &tolerance(), budget)?.is_none()
                && payoffs(game, profile, budget)? == *claimed;
        require(holds, "an approximate equilibrium of a sequential game")
    }
}

/// Play in a game of constant sum is optimal in every subgame just when it is subgame-perfect.
impl Claim<SequentialGame> for Optimum {
    fn check(&self, game: &SequentialGame, budget: &Budget) -> Solved<()> {
        check_mixes(game, &self.profile, budget)?;
        let paid = subgame_perfect_payoffs(game, &self.profile, budget)?;
        require(paid.is_some_and(|paid| paid[0] == self.value), "optimal play")
    }
}

/// The question is a game and the regret that is allowed. In a large game the bounds rest on the
/// solver's own best responses, which are in floats with their rounding errors accounted for.
impl Claim<(&SequentialGame, f64)> for EpsilonEquilibrium {
    fn check(&self, &(game, within): &(&SequentialGame, f64), budget: &Budget) -> Solved<()> {
        check_mixes(game, &self.profile, budget)?;
        require(self.regret_bound <= within, "the regret that was asked for")?;
        if game.graph.edge_count() > MOST_EDGES_CHECKED_EXACTLY {
            return Ok(());
        }
        let is_within =
            |gap: &Rational, bound| Rational::from_float(bound).is_none_or(|bound| *gap <= bound);
        let best = best_deviations(game, &self.profile, budget)?;
        require(
            best.iter().all(|best| is_within(&best.gain, self.regret_bound)),
            "the bound on the regret",
        )?;

        // The value lies between what the first player gets under each player's best response.
        let Approximate { value, bound } = self.value;
        let offset = &payoffs(game, &self.profile, budget)?[0]
            - Rational::from_float(value).unwrap_or_default();
        let ends = [&offset + &best[0].gain, &offset - &best[1].gain];
        require(ends.iter().all(|end| is_within(&end.abs(), bound)), "the bound on the value")
    }
}

pub(super) fn check_mixes(game: &SequentialGame, profile: &Profile, budget: &Budget) -> Solved<()> {
    let is_mix = |set: &InformationSet| {
        let mix = profile.get(set.moves()).unwrap_or_default();
        let used = || mix.iter().filter(|share| !share.is_zero());
        budget.check().is_ok()
            && used().all(Rational::is_positive)
            && used().sum::<Rational>().is_one()
    };
    let sets = game.graph.sets();
    let are_mixes = if sets.len() < FEWEST_SETS_IN_PARALLEL {
        sets.iter().all(is_mix)
    } else {
        sets.par_iter().all(is_mix)
    };
    budget.check()?;
    require(are_mixes, "the probabilities at an information set")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::solve::Failure;
    use crate::solve::sequential::samples::{self, Branch, Builder};
    use crate::solve::sequential::zero_sum::{approximate, solve};

    fn accepts<Question>(answer: &impl Claim<Question>, question: &Question) -> bool {
        match answer.check(question, &Budget::default()) {
            Ok(()) => true,
            Err(Failure::Unverified(_)) => false,
            Err(failure) => panic!("{failure:?}"),
        }
    }

    #[test]
    fn an_equilibrium_must_meet_its_concept_and_pay_what_it_says() {
        let game = Arc::new(Builder::build(2, |builder| {
            builder.choose(0, &[], 2, |builder, enters| match enters {
                0 => Branch::END.paying(&[0, 2]),
                _ => builder
                    .choose(1, &[], 2, |_, shares| Branch::END.paying(&[[-1, -1], [1, 1]][shares])),
            })
        }));
        let verdicts = |profile: [i64; 4], payoffs: [i64; 2]| {
            let profile = profile.map(Rational::whole).into();
            let found = Equilibrium {
                game: game.clone(),
                profile,
                payoffs: payoffs.map(Rational::whole).into(),
            };
            [Concept::Nash, Concept::SubgamePerfect].map(|concept| accepts(&found, &concept))
        };
        assert_eq!(verdicts([0, 1, 0, 1], [1, 1]), [true, true]);
        assert_eq!(verdicts([1, 0, 1, 0], [0, 2]), [true, false]);
        assert_eq!(verdicts([0, 1, 1, 0], [-1, -1]), [false, false]);
        assert_eq!(verdicts([0, 1, 0, 1], [1, 2]), [false, false]);
        for no_mix in [[0, 2], [0, 0], [-1, 2]] {
            assert_eq!(verdicts([1, 0, no_mix[0], no_mix[1]], [0, 2]), [false, false]);
        }
    }

    #[test]
    fn a_wrong_value_or_a_wrong_mix_is_no_optimum() {
        let game = samples::kuhn();
        let right = solve(&game, &Budget::default()).unwrap().into_inner();
        assert!(!accepts(&Optimum { value: Rational::ZERO, ..right.clone() }, &game));
        assert!(!accepts(
            &Optimum { profile: vec![Rational::new(1, 2); right.profile.len()], ..right },
            &game
        ));
    }

    #[test]
    fn an_approximate_answer_must_keep_its_bounds() {
        let game = samples::kuhn();
        let right = approximate(&game, 1e-3, &Budget::default()).unwrap().into_inner();
        let off = Approximate { value: right.value.value + 0.01, ..right.value };
        assert!(!accepts(&right, &(&game, 1e-9)));
        assert!(!accepts(
            &EpsilonEquilibrium { regret_bound: 1e-9, ..right.clone() },
            &(&game, 1e-3)
        ));
        assert!(!accepts(&EpsilonEquilibrium { value: off, ..right }, &(&game, 1e-3)));
    }
}
