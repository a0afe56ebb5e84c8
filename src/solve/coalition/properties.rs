//! Additivity, superadditivity, convexity and monotonicity.
//!
//! A table is searched from small coalitions to large. Convexity and monotonicity need only be
//! tried one player at a time, in n^2 2^n steps at most; superadditivity takes 3^n unless the game
//! is convex. Voting and bankruptcy games answer by their structure.

use std::cmp::Ordering;

use super::rivals::disjoint_winners;
use super::splits::{Scaled, Worth, best_split, find_smallest, split_worth};
use super::weights::{WholeVoting, heaviest_first};
use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{Bankruptcy, Coalition, CoalitionGame, members};
use crate::solve::Solved;

/// There is none where the property holds.
type Counterexample = Option<[Coalition; 2]>;
type Masks = Option<[usize; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Additive,
    Superadditive,
    Convex,
    /// In a game of costs it is the bills, the negated worths, that must not fall.
    Monotone {
        is_cost: bool,
    },
}

impl Property {
    /// Finds two coalitions that break the property, unless it holds.
    pub fn counterexample(self, game: &CoalitionGame, budget: &Budget) -> Solved<Counterexample> {
        match self {
            Self::Additive => not_additive(game, budget),
            Self::Superadditive => not_superadditive(game, budget),
            Self::Convex => not_convex(game, budget),
            Self::Monotone { is_cost } => not_monotone(game, is_cost, budget),
        }
    }
}

/// Disjoint coalitions whose union is worth something else than their sum.
fn not_additive(game: &CoalitionGame, budget: &Budget) -> Solved<Counterexample> {
    let first_and_rest = |coalition: &[usize]| [coalition[..1].to_vec(), coalition[1..].to_vec()];
    match game {
        CoalitionGame::Table(table) => {
            let worths = table.worths();
            let find = |mask: usize| {
                let first = mask & mask.wrapping_neg();
                Ok((worths[mask] != &worths[first] + &worths[mask ^ first])
                    .then_some([first, mask ^ first]))
            };
            Ok(coalitions(find_smallest(table.players(), find, budget)?))
        }
        CoalitionGame::Voting(voting) => {
            let voting = WholeVoting::new(voting, budget)?;
            match voting.fewest_winners(0..game.players())[..] {
                [_] => disjoint_winners(&voting, budget),
                ref winners => Ok(Some(first_and_rest(winners))),
            }
        }
        CoalitionGame::Bankruptcy(bankruptcy) if bankruptcy.shortfall().is_zero() => Ok(None),
        CoalitionGame::Bankruptcy(bankruptcy) => {
            let earners = fewest_earners(bankruptcy, 2, budget)?;
            Ok(earners.map(|earners| first_and_rest(&earners)))
        }
    }
}

/// Disjoint coalitions whose union is worth less than their sum.
fn not_superadditive(game: &CoalitionGame, budget: &Budget) -> Solved<Counterexample> {
    match game {
        CoalitionGame::Table(table) => Ok(coalitions(match Scaled::new(table, budget)? {
            Scaled::Narrow(worths) => gainful_split(&worths, budget)?,
            Scaled::Wide(worths) => gainful_split(&worths, budget)?,
            Scaled::Exact(worths) => gainful_split(worths, budget)?,
        })),
        CoalitionGame::Voting(voting) => {
            disjoint_winners(&WholeVoting::new(voting, budget)?, budget)
        }
        CoalitionGame::Bankruptcy(_) => Ok(None),
    }
}

/// Coalitions whose union and intersection are together worth less than they are.
fn not_convex(game: &CoalitionGame, budget: &Budget) -> Solved<Counterexample> {
    match game {
        CoalitionGame::Table(table) => Ok(coalitions(match Scaled::new(table, budget)? {
            Scaled::Narrow(worths) => falling_returns(&worths, budget)?,
            Scaled::Wide(worths) => falling_returns(&worths, budget)?,
            Scaled::Exact(worths) => falling_returns(worths, budget)?,
        })),
        CoalitionGame::Voting(voting) => {
            // Any two minimal winning coalitions will do, since their intersection loses.
            let voting = WholeVoting::new(voting, budget)?;
            let winners = voting.fewest_winners(0..game.players());
            let spare = voting.total() - &voting.quota;
            let replaceable =
                winners.iter().rev().copied().find(|&player| voting.weights[player] <= spare);
            Ok(replaceable.map(|left_out| {
                [
                    winners,
                    voting.fewest_winners((0..game.players()).filter(|&player| player != left_out)),
                ]
            }))
        }
        CoalitionGame::Bankruptcy(_) => Ok(None),
    }
}

/// A coalition, and one with one more member that is worth less.
fn not_monotone(game: &CoalitionGame, is_cost: bool, budget: &Budget) -> Solved<Counterexample> {
    let last_step = |coalition: Coalition| [coalition[..coalition.len() - 1].to_vec(), coalition];
    match game {
        CoalitionGame::Table(table) => {
            let worths = table.worths();
            let fall = if is_cost { Ordering::Greater } else { Ordering::Less };
            let find = |mask: usize| {
                let falls = |&larger: &usize| worths[larger].cmp(&worths[mask]) == fall;
                let mut larger = members(table.everyone() ^ mask).map(|player| mask | 1 << player);
                Ok(larger.find(falls).map(|larger| [mask, larger]))
            };
            Ok(coalitions(find_smallest(table.players(), find, budget)?))
        }
        _ if !is_cost => Ok(None),
        CoalitionGame::Voting(voting) => {
            Ok(Some(last_step(WholeVoting::new(voting, budget)?.fewest_winners(0..game.players()))))
        }
        CoalitionGame::Bankruptcy(bankruptcy) => {
            Ok(fewest_earners(bankruptcy, 1, budget)?.map(last_step))
        }
    }
}

fn coalitions(masks: Masks) -> Counterexample {
    masks.map(|masks| masks.map(|mask| members(mask).collect()))
}

/// A smallest coalition that is worth something, among those of at least `least` who all have
/// claims.
fn fewest_earners(
    bankruptcy: &Bankruptcy,
    least: usize,
    budget: &Budget,
) -> Result<Option<Coalition>, Stop> {
    let mut earners = Vec::new();
    let mut claimed = Rational::ZERO;
    let shortfall = bankruptcy.shortfall();
    for player in heaviest_first(&bankruptcy.claims, 0..bankruptcy.claims.len()) {
        budget.check()?;
        earners.push(player);
        claimed += &bankruptcy.claims[player];
        if earners.len() >= least && claimed > shortfall {
            earners.sort_unstable();
            return Ok(Some(earners));
        }
    }
    Ok(None)
}

/// Two coalitions that differ in one member each and break convexity.
pub(super) fn falling_returns<T: Worth>(worths: &[T], budget: &Budget) -> Result<Masks, Stop> {
    let find = |shared: usize| {
        let outsiders = (worths.len() - 1) ^ shared;
        for player in members(outsiders) {
            let first = shared | 1 << player;
            for second in
                members(outsiders & (usize::MAX << player << 1)).map(|other| shared | 1 << other)
            {
                if worths[first | second].plus(&worths[shared])
                    < worths[first].plus(&worths[second])
                {
                    return Ok(Some([first, second]));
                }
            }
        }
        Ok(None)
    };
    find_smallest(worths.len().ilog2() as usize, find, budget)
}

fn gainful_split<T: Worth>(worths: &[T], budget: &Budget) -> Result<Masks, Stop> {
    if falling_returns(worths, budget)?.is_none() {
        return Ok(None);
    }
    let find = |mask: usize| {
        let best = best_split(worths, mask, budget)?;
        if best == worths[mask] {
            return Ok(None);
        }
        Ok(split_worth(worths, mask, &best, budget)?.map(|part| [part, mask ^ part]))
    };
    find_smallest(worths.len().ilog2() as usize, find, budget)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::coalition::mask_of;
    use crate::solve::coalition::varied_games::{varied_games, voting, worths_of};

    #[test]
    fn witnesses_are_found_exactly_where_the_definitions_fail() {
        let budget = Budget::default();
        for game in varied_games(1, 1500, 7) {
            let v = worths_of(&game);
            let check = |found: Solved<Option<[Coalition; 2]>>,
                         breaks: &dyn Fn(usize, usize) -> bool| match found
                .unwrap()
            {
                Some([s, t]) => assert!(
                    s.is_sorted() && t.is_sorted() && breaks(mask_of(&s), mask_of(&t)),
                    "{game:?}"
                ),
                None => {
                    assert!(!(0..v.len()).any(|s| (0..v.len()).any(|t| breaks(s, t))), "{game:?}")
                }
            };
            let grows = |s: usize, t: usize| s & t == s && (s ^ t).is_power_of_two();
            check(not_additive(&game, &budget), &|s, t| s & t == 0 && v[s | t] != &v[s] + &v[t]);
            check(not_superadditive(&game, &budget), &|s, t| {
                s & t == 0 && v[s | t] < &v[s] + &v[t]
            });
            check(not_convex(&game, &budget), &|s, t| &v[s | t] + &v[s & t] < &v[s] + &v[t]);
            check(not_monotone(&game, false, &budget), &|s, t| grows(s, t) && v[t] < v[s]);
            check(not_monotone(&game, true, &budget), &|s, t| grows(s, t) && v[t] > v[s]);
        }
    }

    #[test]
    fn even_splits_of_a_vote_are_found_where_differencing_misses_them() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let most = random.i64(5..60);
            let weights = Vec::from_iter((0..random.usize(2..11)).map(|_| random.i64(3..most)));
            let game = voting(&weights, weights.iter().sum::<i64>() / 2 - random.i64(0..2));
            let v = worths_of(&game);
            match not_superadditive(&game, &Budget::default()).unwrap() {
                Some(pair) => {
                    let [s, t] = pair.map(|coalition| mask_of(&coalition));
                    assert!(s & t == 0 && v[s].is_one() && v[t].is_one());
                }
                None => assert!(
                    v.iter().zip(v.iter().rev()).all(|(s, rest)| s.is_zero() || rest.is_zero())
                ),
            }
        }
    }

    #[test]
    fn large_votes_answer_by_their_structure() {
        let weights = [vec![5; 20_001], vec![1]].concat();
        assert_eq!(not_superadditive(&voting(&weights, 50_002), &Budget::default()), Ok(None));
        assert!(
            not_superadditive(&voting(&weights, 50_001), &Budget::default()).unwrap().is_some()
        );
    }
}
