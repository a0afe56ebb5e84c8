//! Expected payoffs and regret, straight from their definitions. The checks rest on these, so they
//! share none of the solvers' methods.
//!
//! Each mix is put over one denominator, and the sums run in integers over what the others play
//! with positive probability. That costs one multiplication for each payoff reached. In a game
//! stored by counts, the chance of each multiset of moves comes from multiplying out the mixes as
//! polynomials, once for each distinct mix. Every mix must have one entry for each move.

use dashu_base::{BitTest, Gcd};
use rustc_hash::FxHashMap;

use super::tally::Tally;
use crate::math::{Budget, Integer, Rational, over_common_denominator};
use crate::model::mix::Mix;
use crate::model::profiles::multiset_count;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use std::ops::Range;

/// An entry of the table of multisets takes about this much memory, besides its weight's digits.
const ENTRY_BYTES: usize = 128;

/// What each move of `player` earns against the others' mixes. `profile[player]` is ignored.
pub fn responses(
    game: &StrategicGame,
    player: usize,
    profile: &[Mix],
    budget: &Budget,
) -> Solved<Vec<Rational>> {
    let (earnings, denominator) = earnings(game, player, 0..game.shape()[player], profile, budget)?;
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

/// What a player gets, and what a best response would get.
#[derive(Clone, PartialEq)]
pub(super) struct Standing {
    pub payoff: Rational,
    pub best: Rational,
}

pub(super) fn standings(
    game: &StrategicGame,
    profile: &[Mix],
    budget: &Budget,
) -> Solved<Vec<Standing>> {
    for_each_player(game, profile, |player| {
        let (earnings, denominator) =
            earnings(game, player, 0..game.shape()[player], profile, budget)?;
        let own = Weights::of(&profile[player]);
        let mut total = WeightedSum::new();
        for (choice, weight) in &own.support {
            budget.check()?;
            total.add(weight, &earnings[*choice]);
        }
        Ok(Standing {
            payoff: total.value() / (Rational::from(own.denominator) * &denominator),
            best: earnings.into_iter().max().unwrap_or_default() / denominator,
        })
    })
}

/// In a game stored by counts, players with the same mix fare the same, so `find` is asked for one.
pub(super) fn for_each_player<T: Clone>(
    game: &StrategicGame,
    profile: &[Mix],
    find: impl Fn(usize) -> Solved<T>,
) -> Solved<Vec<T>> {
    let mut found: Vec<T> = Vec::with_capacity(profile.len());
    let mut first_to_play = FxHashMap::default();
    for (player, mix) in profile.iter().enumerate() {
        let twin = if game.is_stored_by_counts() {
            *first_to_play.entry(mix).or_insert(player)
        } else {
            player
        };
        found.push(if twin < player { found[twin].clone() } else { find(player)? });
    }
    Ok(found)
}

/// What `moves` earn, as multiples of one long denominator that is left undivided to save its gcds.
pub(super) fn earnings(
    game: &StrategicGame,
    player: usize,
    moves: Range<usize>,
    profile: &[Mix],
    budget: &Budget,
) -> Solved<(Vec<Rational>, Rational)> {
    let view = game.view(player);
    let mut sums = vec![WeightedSum::new(); moves.len()];
    let mut add_column = |column: usize, weight: &Integer| {
        for (sum, own) in sums.iter_mut().zip(moves.clone()) {
            budget.check()?;
            sum.add(weight, &view[(own, column)]);
        }
        Ok(())
    };
    let others =
        profile.iter().enumerate().filter(|(other, _)| *other != player).map(|(_, mix)| mix);
    let denominator = if game.is_crowd() {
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
        let support =
            weights.into_iter().enumerate().filter(|(_, weight)| !weight.is_zero()).collect();
        Self { moves: mix.len(), support, denominator }
    }
}

/// Visits the column and the weight of each profile that the others may play.
fn weigh_profiles(
    others: &[Weights],
    mut visit: impl FnMut(usize, &Integer) -> Solved<()>,
) -> Solved<()> {
    let mut pending = vec![(0, 0, Integer::ONE)];
    while let Some((chosen, column, weight)) = pending.pop() {
        let Some(next) = others.get(chosen) else {
            visit(column, &weight)?;
            continue;
        };
        let extended = next.support.iter().rev();
        pending
            .extend(extended.map(|(choice, share)| {
                (chosen + 1, column * next.moves + choice, &weight * share)
            }));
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
    let mut groups: Vec<_> =
        players_of.into_iter().map(|(mix, size)| (Weights::of(mix), size)).collect();
    groups.sort_by_key(|(mix, size)| (mix.support.len() > 1, std::cmp::Reverse(*size)));
    afford_tallies(&groups, columns, budget)?;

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

fn afford_tallies(groups: &[(Weights, usize)], columns: usize, budget: &Budget) -> Solved<()> {
    let bits: usize =
        groups.iter().map(|(mix, size)| (&mix.denominator - 1u8).bit_len() * size).sum();
    let tallies = groups.iter().fold(1usize, |tallies, (mix, size)| {
        tallies.saturating_mul(multiset_count(mix.support.len(), *size).unwrap_or(usize::MAX))
    });
    // The table is rebuilt as each player joins, so two copies are held, each with room to grow.
    budget.afford(
        "the combinations of moves",
        tallies.min(columns).saturating_mul(4 * (bits / 8 + ENTRY_BYTES)),
    )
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
    use super::super::samples::{by_counts, random_mix};
    use super::*;
    use crate::math::Matrix;
    use crate::model::profiles::all_profiles;

    fn by_definition(game: &StrategicGame, player: usize, mixes: &[Mix]) -> Rational {
        let term = |profile: Vec<usize>| {
            let chances = profile.iter().zip(mixes).map(|(&choice, mix)| &mix[choice]);
            chances.fold(game.payoff(player, &profile).clone(), |product, chance| product * chance)
        };
        all_profiles(game.shape()).map(term).sum()
    }

    #[test]
    fn payoffs_are_the_sum_over_all_profiles() {
        let mut random = fastrand::Rng::with_seed(1);
        let budget = Budget::default();
        for _ in 0..200 {
            let shape: Vec<usize> = (0..random.usize(1..5)).map(|_| random.usize(1..4)).collect();
            let game = StrategicGame::from_fn(shape.clone(), |_, _| {
                Rational::new(random.i64(-9..9), random.i64(1..7))
            });
            let mixes: Vec<Mix> =
                shape.iter().map(|&moves| random_mix(&mut random, moves)).collect();
            let expected: Vec<_> =
                (0..shape.len()).map(|player| by_definition(&game, player, &mixes)).collect();
            assert_eq!(payoffs(&game, &mixes, &budget).unwrap(), expected);
        }
    }

    #[test]
    fn counts_agree_with_the_full_table() {
        let mut random = fastrand::Rng::with_seed(2);
        let budget = Budget::default();
        for _ in 0..200 {
            let (players, moves) = (random.usize(1..6), random.usize(1..4));
            let game = by_counts(&mut random, players, moves, 9);
            let stock = [(); 3].map(|()| random_mix(&mut random, moves));
            let mixes: Vec<Mix> = (0..players).map(|_| stock[random.usize(..3)].clone()).collect();
            let table = game.written_out();
            let player = random.usize(..players);
            assert_eq!(
                responses(&game, player, &mixes, &budget),
                responses(&table, player, &mixes, &budget)
            );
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
}
