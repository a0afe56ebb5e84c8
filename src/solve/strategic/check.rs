//! Checks each kind of answer against its definition.
//!
//! A check shows that what is listed is right. That a list is complete rests on its search. That no
//! correlated equilibrium, commitment or share does better rests on linear programs, each of which
//! `math::lp` proves by its dual.

#[cfg(test)]
mod tests;

use super::bimatrix::ConvexSet;
use super::commitment::Commitment;
use super::correlated::Lottery;
use super::equilibrium::{CLEAN_BITS, Equilibrium, payoff_drift};
use super::expectation::{Standing, earnings, for_each_player, payoffs, responses, standings};
use super::nature::{Advice, Criterion, Decision};
use super::perfect::Perfection;
use super::pure::PureProfiles;
use super::usage::Range;
use super::zero_sum::Optimum;
use crate::math::parallel::{least_share, prelude::*};
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::checked::require;
use crate::solve::{Claim, Solved};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

fn are_mixes(mixes: &[Mix], shape: &[usize]) -> bool {
    mixes.iter().map(|mix| mix.len()).eq(shape.iter().copied())
        && mixes.iter().all(|mix| Fractions::new(mix).is_distribution())
}

impl Claim<Matrix> for Optimum {
    fn check(&self, gains: &Matrix, budget: &Budget) -> Solved<()> {
        best_responses(gains, self, budget).map(drop)
    }
}

/// Each player's moves that earn exactly the value against the other's mix. None may earn more.
pub(super) fn best_responses(
    gains: &Matrix,
    optimum: &Optimum,
    budget: &Budget,
) -> Solved<[Vec<usize>; 2]> {
    let mut replies = [Vec::new(), Vec::new()];
    for (player, moves) in [gains.rows(), gains.columns()].into_iter().enumerate() {
        let opposing = Fractions::new(&optimum.mixes[1 - player]);
        require(opposing.is_distribution(), "an optimal mix")?;
        let value = opposing.scale(&optimum.value);
        for own in 0..moves {
            budget.check()?;
            let earned = opposing
                .scaled_dot(|other| &gains[if player == 0 { (own, other) } else { (other, own) }]);
            if earned == value {
                replies[player].push(own);
            } else {
                require((earned < value) == (player == 0), "an optimal mix")?;
            }
        }
    }
    Ok(replies)
}

/// Proving each end of each range again would cost as much as finding it. So this checks only that
/// every range is one of probabilities, and holds the share in a checked optimum.
impl Claim<Optimum> for Vec<Range> {
    fn check(&self, known: &Optimum, _: &Budget) -> Solved<()> {
        let holds = |((least, most), share): (&Range, &Rational)| {
            [&Rational::ZERO, least, share, most, &Rational::ONE].is_sorted()
        };
        require(self.iter().zip(&known.mixes[0]).all(holds), "the range of a share")
    }
}

/// An exact equilibrium has no regret, and any other no more than its accuracy explains.
impl Claim<StrategicGame> for Vec<Equilibrium> {
    fn check(&self, game: &StrategicGame, budget: &Budget) -> Solved<()> {
        let drift = if self.iter().all(Equilibrium::is_exact) {
            Rational::ZERO
        } else {
            payoff_drift(game)
        };
        let check = |found: &Equilibrium| {
            require(are_mixes(&found.mixes, game.shape()), "the probabilities of an equilibrium")?;
            let holds = if found.is_exact() {
                has_no_regret(game, found, budget)?
            } else {
                has_little_regret(game, found, &drift, budget)?
            };
            require(holds, "an equilibrium")
        };
        let share = least_share(game.shape());
        self.par_iter().with_min_len(share).try_for_each(check)
    }
}

/// A perfect mix is a best reply to a mix that uses every move, and any other is dominated.
impl Claim<(&Matrix, &Mix)> for Perfection {
    fn check(&self, &(view, mix): &(&Matrix, &Mix), _: &Budget) -> Solved<()> {
        let holds = match self {
            Self::BestAgainst(trembling) => {
                let weights = Fractions::new(trembling);
                let earned = |own| weights.dot(|other| &view[(own, other)]);
                let best = (0..view.rows()).map(earned).max();
                trembling.len() == view.columns()
                    && trembling.iter().all(Rational::is_positive)
                    && mix.support().all(|own| Some(earned(own)) == best)
            }
            Self::DominatedBy(better) => {
                let [better, own] = [better, mix].map(|mix| Fractions::new(mix));
                let lead =
                    |at| better.dot(|row| &view[(row, at)]) - own.dot(|row| &view[(row, at)]);
                let leads = (0..view.columns()).map(lead).collect_vec();
                better.is_distribution()
                    && !leads.iter().any(Rational::is_negative)
                    && leads.iter().any(Rational::is_positive)
            }
        };
        require(holds, "a test of trembling-hand perfection")
    }
}

fn has_no_regret(game: &StrategicGame, found: &Equilibrium, budget: &Budget) -> Solved<bool> {
    let earned = for_each_player(game, &found.mixes, |player| {
        let (earned, denominator) =
            earnings(game, player, 0..game.shape()[player], &found.mixes, budget)?;
        let payoff = &found.payoffs[player];
        let scaled = payoff * denominator;
        let is_best = earned.iter().all(|other| *other <= scaled)
            && found.mixes[player].support().all(|used| earned[used] == scaled);
        Ok(is_best.then_some(payoff))
    })?;
    Ok(earned.into_iter().eq(found.payoffs.iter().map(Some)))
}

fn has_little_regret(
    game: &StrategicGame,
    found: &Equilibrium,
    drift: &Rational,
    budget: &Budget,
) -> Solved<bool> {
    let is_close = |(Standing { payoff, best }, claimed): (Standing, &Rational)| {
        best - &payoff <= drift + drift
            && (payoff - claimed).abs() <= Rational::power_of_two(-CLEAN_BITS)
    };
    Ok(standings(game, &found.mixes, budget)?.into_iter().zip(&found.payoffs).dedup().all(is_close))
}

/// The best payoff of a column is looked up once, however many profiles share it. In a crowd,
/// profiles that differ only in who plays what are checked as one.
impl Claim<StrategicGame> for PureProfiles {
    fn check(&self, game: &StrategicGame, budget: &Budget) -> Solved<()> {
        let mut best = vec![Vec::new(); game.players()];
        let mut is_content = |player: usize, profile: &[usize]| {
            let view = game.view(player);
            let column = game.column_of(player, profile);
            let best = &mut best[if game.is_crowd() { 0 } else { player }];
            if best.is_empty() {
                *best = vec![None; view.columns()];
            }
            best[column] = best[column].or_else(|| view.column(column).max());
            best[column] == Some(&view[(profile[player], column)])
        };
        let mut splits = FxHashSet::default();
        for profile in self {
            budget.check()?;
            let holds = if game.is_crowd() {
                let sorted = profile.iter().copied().sorted_unstable().collect_vec();
                let mut one_of_each = (0..sorted.len()).dedup_by(|&a, &b| sorted[a] == sorted[b]);
                !splits.insert(sorted.clone())
                    || one_of_each.all(|player| is_content(player, &sorted))
            } else {
                (0..profile.len()).all(|player| is_content(player, profile))
            };
            require(holds, "a pure equilibrium")?;
        }
        Ok(())
    }
}

/// The pairs of corners in the sets must be exactly the extreme equilibria.
impl Claim<[Equilibrium]> for Vec<ConvexSet> {
    fn check(&self, extreme: &[Equilibrium], budget: &Budget) -> Solved<()> {
        // Mixes are numbered, so that a pair is cheap to look up.
        let mut numbers: FxHashMap<&Mix, usize> = FxHashMap::default();
        let mut number = |mix| {
            let next = numbers.len();
            *numbers.entry(mix).or_insert(next)
        };
        let expected: FxHashSet<_> = extreme
            .iter()
            .map(|found| (number(&found.mixes[0]), number(&found.mixes[1])))
            .collect();
        let mut pairs = FxHashSet::default();
        for set in self {
            budget.check()?;
            let [firsts, seconds] =
                set.mixes.each_ref().map(|mixes| mixes.iter().map(&mut number).collect_vec());
            pairs.extend(firsts.into_iter().cartesian_product(seconds));
        }
        require(pairs == expected, "a convex set of equilibria")
    }
}

/// The follower must play a best response, and the payoffs must be those of the two mixes.
impl Claim<StrategicGame> for Commitment {
    fn check(&self, game: &StrategicGame, budget: &Budget) -> Solved<()> {
        let Equilibrium { mixes, payoffs: claimed, .. } = &self.outcome;
        let follower = 1 - self.leader;
        let holds = are_mixes(mixes, game.shape())
            && payoffs(game, mixes, budget)? == *claimed
            && responses(game, follower, mixes, budget)?.iter().max() == Some(&claimed[follower]);
        require(holds, "a commitment")
    }
}

fn chances<'a>(draws: impl Iterator<Item = &'a (Vec<usize>, Rational)>) -> Fractions {
    Fractions::new(&draws.map(|(_, chance)| chance.clone()).collect_vec())
}

fn check_lottery(game: &StrategicGame, lottery: &Lottery) -> Solved<()> {
    let chances = chances(lottery.draws.iter());
    let pays = |(player, payoff)| {
        chances.scaled_dot(|draw| game.payoff(player, &lottery.draws[draw].0))
            == chances.scale(payoff)
    };
    require(chances.is_distribution() && lottery.payoffs.iter().enumerate().all(pays), "a lottery")
}

/// A correlated equilibrium of `game` whose payoffs add up to `total`.
pub(super) struct Correlation<'a> {
    pub game: &'a StrategicGame,
    pub total: Rational,
}

/// Nobody may gain by playing something other than the move drawn for them.
impl Claim<Correlation<'_>> for Lottery {
    fn check(&self, Correlation { game, total }: &Correlation, budget: &Budget) -> Solved<()> {
        check_lottery(game, self)?;
        for (player, &moves) in game.shape().iter().enumerate() {
            for told in 0..moves {
                budget.check()?;
                let draws = || self.draws.iter().filter(|(profile, _)| profile[player] == told);
                let columns =
                    draws().map(|(profile, _)| game.column_of(player, profile)).collect_vec();
                let belief = chances(draws());
                let earned =
                    |own: usize| belief.scaled_dot(|draw| &game.view(player)[(own, columns[draw])]);
                require(
                    Some(earned(told)) == (0..moves).map(earned).max(),
                    "a correlated equilibrium",
                )?;
            }
        }
        require(self.payoffs.iter().sum::<Rational>() == *total, "a correlated equilibrium")
    }
}

pub(super) struct Bargaining<'a> {
    pub game: &'a StrategicGame,
    pub disagreement: &'a [Rational; 2],
}

/// Every cell must lie on the near side of a line through the players' gains over disagreement.
impl Claim<Bargaining<'_>> for Option<Lottery> {
    fn check(
        &self,
        &Bargaining { game, disagreement }: &Bargaining,
        budget: &Budget,
    ) -> Solved<()> {
        self.iter().try_for_each(|lottery| check_lottery(game, lottery))?;
        let agreed = self
            .as_ref()
            .map(|lottery| [0, 1].map(|player| &lottery.payoffs[player] - &disagreement[player]));
        require(!agreed.iter().flatten().any(Rational::is_negative), "a bargain")?;
        // This is the most that each player gains in any cell for each unit that the other loses.
        let mut rates = [Rational::ZERO, Rational::ZERO];
        let tangent = agreed.as_ref().map(|[a, b]| {
            let normal = Fractions::new(&[b.clone(), a.clone()]);
            (normal.scale(&(a * b * Rational::whole(2))), normal)
        });
        for (row, column) in (0..game.shape()[0]).cartesian_product(0..game.shape()[1]) {
            budget.check()?;
            let gains =
                [0, 1].map(|player| game.payoff(player, &[row, column]) - &disagreement[player]);
            let [x, y] = &gains;
            let holds = match agreed.as_ref().zip(tangent.as_ref()) {
                // The line is the tangent to the curve of equal products.
                Some(([a, b], (height, normal))) if a.is_positive() && b.is_positive() => {
                    normal.scaled_dot(|player| &gains[player]) <= *height
                }
                // If one gains and the other could too, a blend would let both gain.
                Some(([a, b], _)) if a.is_positive() => (y, x) <= (b, a),
                Some(([a, b], _)) if b.is_positive() => (x, y) <= (a, b),
                _ if !x.is_negative() && !y.is_negative() => {
                    self.is_some() && x.is_zero() && y.is_zero()
                }
                _ => {
                    if let Some(player) = gains.iter().position(Rational::is_positive) {
                        let rate = &gains[player] / -&gains[1 - player];
                        rates[player] = rate.max(std::mem::take(&mut rates[player]));
                    }
                    true
                }
            };
            require(holds, "a bargain")?;
        }
        // Blending two cells lets both gain if the product exceeds 1, and break even if it is 1.
        let product = &rates[0] * &rates[1];
        require(product < Rational::ONE || product.is_one() && self.is_some(), "a bargain")
    }
}

/// The advised moves must be just those that reach the value, and no move may pass it.
impl Claim<Decision<'_>> for Vec<Advice> {
    fn check(
        &self,
        &Decision { table, optimism, prior }: &Decision,
        budget: &Budget,
    ) -> Solved<()> {
        let hindsight =
            (0..table.columns()).filter_map(|state| table.column(state).max()).collect_vec();
        for Advice { criterion, best, .. } in self {
            let mut reaching = Vec::new();
            for own in 0..table.rows() {
                budget.check()?;
                let row = || table.row(own).iter();
                let score =
                    match criterion {
                        Criterion::Wald => row().min().cloned(),
                        Criterion::Maximax => row().max().cloned(),
                        Criterion::Savage => {
                            hindsight.iter().zip(row()).map(|(&most, payoff)| most - payoff).max()
                        }
                        Criterion::Hurwicz => row().minmax().into_option().map(|(least, most)| {
                            optimism * most + (Rational::ONE - optimism) * least
                        }),
                        Criterion::Laplace => {
                            Some(row().sum::<Rational>() / Rational::from(table.columns()))
                        }
                        Criterion::Bayes => prior
                            .map(|prior| Fractions::new(prior).dot(|state| &table[(own, state)])),
                    };
                match score.as_ref().cmp(&Some(&best.value)) {
                    order if order.is_eq() => reaching.push(own),
                    order => {
                        require(order.is_gt() == (*criterion == Criterion::Savage), "a decision")?
                    }
                }
            }
            require(!reaching.is_empty() && reaching == best.moves, "a decision")?;
        }
        Ok(())
    }
}
