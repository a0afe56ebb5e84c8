//! Expected payoffs and regret, straight from their definitions. This is the check on the solvers,
//! so it shares none of their methods.
//!
//! Each mix is put over one denominator, and the sums run in integers over what the others play
//! with positive probability. That costs one multiplication for each payoff reached. In a game
//! stored by counts, the chance of each multiset of moves comes from multiplying out the mixes as
//! polynomials, once for each distinct mix. Every mix must have one entry for each move.

use dashu_base::{BitTest, Gcd};
use rustc_hash::FxHashMap;

use super::capacity::MAX_BYTES;
use super::tally::Tally;
use crate::math::{Budget, Failure, Integer, Rational, over_common_denominator};
use crate::model::mix::Mix;
use crate::model::profiles::multiset_count;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equilibrium {
    pub mixes: Vec<Mix>,
    pub payoffs: Vec<Rational>,
}

/// What each move of `player` earns against the others' mixes. `profile[player]` is ignored.
pub fn responses(
    game: &StrategicGame,
    player: usize,
    profile: &[Mix],
    budget: &Budget,
) -> Solved<Vec<Rational>> {
    let (earnings, denominator) = earnings(game, player, profile, budget)?;
    let reduce = |earning: Rational| {
        budget.check()?;
        Ok(earning / &denominator)
    };
    earnings.into_iter().map(reduce).collect()
}

pub fn payoffs(game: &StrategicGame, profile: &[Mix], budget: &Budget) -> Solved<Vec<Rational>> {
    Ok(standings(game, profile, budget)?.into_iter().map(|standing| standing.payoff).collect())
}

/// The most that any one player gains by deviating.
pub fn regret(game: &StrategicGame, profile: &[Mix], budget: &Budget) -> Solved<Rational> {
    let mut standings = standings(game, profile, budget)?;
    // A crowd that plays alike needs only one subtraction of long fractions.
    standings.dedup();
    let gains = standings.into_iter().map(|standing| standing.best - standing.payoff);
    Ok(gains.max().unwrap_or_default())
}

/// The mixes with their payoffs, if they are probabilities and nobody gains by deviating.
pub fn verified(game: &StrategicGame, mixes: Vec<Mix>, budget: &Budget) -> Solved<Equilibrium> {
    let is_mix = |mix: &Mix| {
        let (weights, denominator) = over_common_denominator(mix);
        !mix.iter().any(Rational::is_negative) && weights.iter().sum::<Integer>() == denominator
    };
    if !mixes.iter().map(|mix| mix.len()).eq(game.shape().iter().copied()) || !mixes.iter().all(is_mix) {
        return Err(Failure::Unverified("a mix is not a probability for each move"));
    }
    let standings = standings(game, &mixes, budget)?;
    if standings.iter().any(|standing| standing.best != standing.payoff) {
        return Err(Failure::Unverified("a player gains by leaving the equilibrium"));
    }
    Ok(Equilibrium { mixes, payoffs: standings.into_iter().map(|standing| standing.payoff).collect() })
}

pub(super) fn is_equilibrium(game: &StrategicGame, claimed: &Equilibrium, budget: &Budget) -> Solved<()> {
    let is_right = verified(game, claimed.mixes.clone(), budget)? == *claimed;
    if is_right { Ok(()) } else { Err(Failure::Unverified("the payoffs of an equilibrium")) }
}

/// What a player gets, and what a best response would get.
#[derive(Clone, PartialEq)]
struct Standing {
    payoff: Rational,
    best: Rational,
}

fn standings(game: &StrategicGame, profile: &[Mix], budget: &Budget) -> Solved<Vec<Standing>> {
    let mut standings: Vec<Standing> = Vec::with_capacity(profile.len());
    let mut first_to_play = FxHashMap::default();
    for (player, mix) in profile.iter().enumerate() {
        let twin =
            if game.is_stored_by_counts() { *first_to_play.entry(mix).or_insert(player) } else { player };
        if twin < player {
            standings.push(standings[twin].clone());
            continue;
        }
        let (earnings, denominator) = earnings(game, player, profile, budget)?;
        let (own, mut total) = (Weights::of(mix), WeightedSum::new());
        for (choice, weight) in &own.support {
            budget.check()?;
            total.add(weight, &earnings[*choice]);
        }
        standings.push(Standing {
            payoff: total.value() / (Rational::from(own.denominator) * &denominator),
            best: earnings.into_iter().max().unwrap_or_default() / denominator,
        });
    }
    Ok(standings)
}

/// The responses as multiples of one long denominator, which is left undivided to save its gcds.
fn earnings(
    game: &StrategicGame,
    player: usize,
    profile: &[Mix],
    budget: &Budget,
) -> Solved<(Vec<Rational>, Rational)> {
    let view = game.view(player);
    let mut sums = vec![WeightedSum::new(); view.rows()];
    let mut add_column = |column: usize, weight: &Integer| {
        for (sum, payoff) in sums.iter_mut().zip(view.column(column)) {
            budget.check()?;
            sum.add(weight, payoff);
        }
        Ok(())
    };
    let others = profile.iter().enumerate().filter(|(other, _)| *other != player).map(|(_, mix)| mix);
    let denominator = if game.is_stored_by_counts() && game.players() > 2 {
        let (tallies, denominator) = weigh_tallies(others, view.columns(), budget)?;
        tallies.iter().try_for_each(|(tally, weight)| add_column(tally.column(), weight))?;
        denominator
    } else {
        let others: Vec<Weights> = others.map(|mix| Weights::of(mix)).collect();
        weigh_profiles(&others, add_column)?;
        others.iter().map(|other| &other.denominator).product()
    };
    let finish = |sum: WeightedSum| budget.check().map(|()| sum.value());
    Ok((sums.into_iter().map(finish).collect::<Result<_, _>>()?, denominator.into()))
}

/// A mix as whole numbers over one denominator.
struct Weights {
    moves: usize,
    support: Vec<(usize, Integer)>,
    denominator: Integer,
}

impl Weights {
    fn of(mix: &[Rational]) -> Self {
        let (weights, denominator) = over_common_denominator(mix);
        let support = weights.into_iter().enumerate().filter(|(_, weight)| !weight.is_zero()).collect();
        Self { moves: mix.len(), support, denominator }
    }
}

/// Visits the column and the weight of each profile that the others may play.
fn weigh_profiles(others: &[Weights], mut visit: impl FnMut(usize, &Integer) -> Solved<()>) -> Solved<()> {
    let mut pending = vec![(0, 0, Integer::ONE)];
    while let Some((chosen, column, weight)) = pending.pop() {
        let Some(next) = others.get(chosen) else {
            visit(column, &weight)?;
            continue;
        };
        let extended = next.support.iter().rev();
        pending.extend(
            extended.map(|(choice, share)| (chosen + 1, column * next.moves + choice, &weight * share)),
        );
    }
    Ok(())
}

/// The weight of each multiset that the others may play, and the denominator of those weights.
fn weigh_tallies<'a>(
    others: impl Iterator<Item = &'a Mix>,
    columns: usize,
    budget: &Budget,
) -> Solved<(FxHashMap<Tally, Integer>, Integer)> {
    let mut players_of: FxHashMap<&Mix, usize> = FxHashMap::default();
    others.for_each(|mix| *players_of.entry(mix).or_default() += 1);
    let mut groups: Vec<_> = players_of.into_iter().map(|(mix, size)| (Weights::of(mix), size)).collect();
    groups.sort_by_key(|(mix, size)| (mix.support.len() > 1, std::cmp::Reverse(*size)));
    check_memory(&groups, columns)?;

    let mut tallies = FxHashMap::from_iter([(Tally::default(), Integer::ONE)]);
    for (mix, size) in &groups {
        // Multiplying two long polynomials costs more than bringing in one player at a time.
        let (together, rounds) = if tallies.len() == 1 { (*size, 1) } else { (1, *size) };
        let terms = multinomial(mix, together, budget)?;
        for _ in 0..rounds {
            let mut product: FxHashMap<Tally, Integer> = FxHashMap::default();
            for (tally, weight) in &tallies {
                for (added, share) in &terms {
                    budget.check()?;
                    let mut joined = tally.clone();
                    added.runs().iter().for_each(|&(choice, count)| joined.add(choice, count));
                    *product.entry(joined).or_default() += weight * share;
                }
            }
            tallies = product;
        }
    }
    Ok((tallies, groups.iter().map(|(mix, size)| mix.denominator.pow(*size)).product()))
}

fn check_memory(groups: &[(Weights, usize)], columns: usize) -> Solved<()> {
    let bits: usize = groups.iter().map(|(mix, size)| (&mix.denominator - 1u8).bit_len() * size).sum();
    let tallies = groups.iter().fold(1usize, |tallies, (mix, size)| {
        tallies.saturating_mul(multiset_count(mix.support.len(), *size).unwrap_or(usize::MAX))
    });
    let limit = MAX_BYTES / (bits / 8 + 128);
    if tallies.min(columns) > limit {
        return Err(Failure::TooLarge { what: "combinations of moves", limit });
    }
    Ok(())
}

/// The weight of each multiset when `players` players all use `mix`.
fn multinomial(mix: &Weights, players: usize, budget: &Budget) -> Solved<Vec<(Tally, Integer)>> {
    let mut terms = Vec::new();
    let mut pending = vec![(0, players, Tally::default(), Integer::ONE)];
    while let Some((place, left, mut tally, mut weight)) = pending.pop() {
        budget.check()?;
        let Some((choice, share)) = mix.support.get(place) else { continue };
        if left == 0 || place + 1 == mix.support.len() {
            tally.add(*choice, left);
            terms.push((tally, weight * share.pow(left)));
            continue;
        }
        for count in 0..=left {
            budget.check()?;
            pending.push((place + 1, left - count, tally.clone(), weight.clone()));
            tally.add(*choice, 1);
            weight = weight * share * (left - count) / (count + 1);
        }
    }
    Ok(terms)
}

/// A sum of whole multiples of payoffs, reduced only at the end.
#[derive(Clone)]
struct WeightedSum {
    numerator: Integer,
    denominator: Integer,
}

impl WeightedSum {
    fn new() -> Self {
        Self { numerator: Integer::ZERO, denominator: Integer::ONE }
    }

    fn add(&mut self, weight: &Integer, payoff: &Rational) {
        let (mut top, bottom) = (payoff.numerator(), payoff.denominator());
        if bottom != self.denominator {
            let common = Integer::from(Gcd::gcd(&bottom, &self.denominator));
            top *= &self.denominator / &common;
            if common != bottom {
                let widening = bottom / common;
                self.numerator *= &widening;
                self.denominator *= widening;
            }
        }
        self.numerator += weight * top;
    }

    fn value(self) -> Rational {
        if self.denominator.is_one() {
            return self.numerator.into();
        }
        Rational::from_integers(self.numerator, self.denominator)
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{all_profiles, by_counts, full_table, random_game, random_mix};
    use super::*;
    use crate::math::Matrix;

    fn by_definition(game: &StrategicGame, player: usize, mixes: &[Mix]) -> Rational {
        let term = |profile: Vec<usize>| {
            let chances = profile.iter().zip(mixes).map(|(&choice, mix)| &mix[choice]);
            chances.fold(game.payoff(player, &profile).clone(), |product, chance| product * chance)
        };
        all_profiles(game).into_iter().map(term).sum()
    }

    #[test]
    fn payoffs_are_the_sum_over_all_profiles() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::default());
        for _ in 0..200 {
            let shape: Vec<usize> = (0..random.usize(1..5)).map(|_| random.usize(1..4)).collect();
            let game = StrategicGame::from_fn(shape.clone(), |_, _| {
                Rational::new(random.i64(-9..9), random.i64(1..7))
            });
            let mixes: Vec<Mix> = shape.iter().map(|&moves| random_mix(&mut random, moves)).collect();
            let expected: Vec<_> =
                (0..shape.len()).map(|player| by_definition(&game, player, &mixes)).collect();
            assert_eq!(payoffs(&game, &mixes, &budget).unwrap(), expected);
        }
    }

    #[test]
    fn counts_agree_with_the_full_table() {
        let (mut random, budget) = (fastrand::Rng::with_seed(2), Budget::default());
        for _ in 0..200 {
            let (players, moves) = (random.usize(1..6), random.usize(1..4));
            let game = by_counts(&mut random, players, moves, 9);
            let stock = [(); 3].map(|()| random_mix(&mut random, moves));
            let mixes: Vec<Mix> = (0..players).map(|_| stock[random.usize(..3)].clone()).collect();
            let (table, player) = (full_table(&game), random.usize(..players));
            assert_eq!(responses(&game, player, &mixes, &budget), responses(&table, player, &mixes, &budget));
            assert_eq!(payoffs(&game, &mixes, &budget), payoffs(&table, &mixes, &budget));
            assert_eq!(regret(&game, &mixes, &budget), regret(&table, &mixes, &budget));
        }
    }

    #[test]
    fn sixty_players_may_all_mix_differently() {
        // Everyone earns the number of others who play the second move.
        let game = StrategicGame::symmetric(60, Matrix::from_fn(2, 60, |_, column| column.into()));
        let mixes: Vec<Mix> =
            (0..60).map(|k| vec![Rational::new(60 - k, 60), Rational::new(k, 60)].into()).collect();
        let expected: Vec<_> = (0..60).map(|k| Rational::new(59 * 30 - k, 60)).collect();
        assert_eq!(payoffs(&game, &mixes, &Budget::default()).unwrap(), expected);
    }

    #[test]
    fn only_equilibria_are_verified() {
        let budget = Budget::default();
        let game =
            StrategicGame::zero_sum(Matrix::from_fn(2, 2, |row, column| usize::from(row == column).into()));
        let mix = |first, second| Mix::from(vec![Rational::new(first, 2), Rational::new(second, 2)]);
        assert_eq!(verified(&game, vec![mix(1, 1); 2], &budget).unwrap().payoffs, *mix(1, -1));
        assert_eq!(regret(&game, &[mix(2, 0), mix(1, 1)], &budget), Ok(Rational::new(1, 2)));
        assert!(verified(&game, vec![mix(2, 0), mix(1, 1)], &budget).is_err());

        let flat = random_game(&mut fastrand::Rng::with_seed(3), vec![2, 2], 1);
        for wrong in [vec![mix(3, -1); 2], vec![mix(1, 2); 2], vec![mix(1, 1)], vec![Mix::pure(0, 1); 2]] {
            assert!(matches!(verified(&flat, wrong, &budget), Err(Failure::Unverified(_))));
        }
    }
}
