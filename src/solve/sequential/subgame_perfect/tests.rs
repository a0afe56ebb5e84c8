mod games;

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use self::games::*;
use super::{mixed, pure};
use crate::math::{Budget, Failure, Rational, Stop};
use crate::model::profiles::next_profile;
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Checked;
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::expectation::{best_deviation, payoffs, subgame_perfect_payoffs};
use crate::solve::sequential::samples::{self, Branch, Builder, Information};
use crate::solve::sequential::unfold::tree;

fn solve(game: &SequentialGame, limit: Option<usize>) -> Vec<Equilibrium> {
    pure(&Arc::new(game.clone()), limit, &Budget::default())
        .unwrap()
        .into_iter()
        .map(Checked::into_inner)
        .collect()
}

fn vectors(game: &SequentialGame, limit: Option<usize>) -> Vec<Vec<Rational>> {
    solve(game, limit).into_iter().map(|found| found.payoffs).collect()
}

fn wholes<const N: usize>(vectors: &[[i64; N]]) -> Vec<Vec<Rational>> {
    vectors.iter().map(|vector| vector.map(Rational::whole).into()).collect()
}

fn unfolded(game: &SequentialGame) -> SequentialGame {
    tree(game, &Budget::default()).unwrap()
}

/// Lists the payoffs in falling order, unless the tree has too many pure profiles.
fn by_brute_force(tree: &SequentialGame) -> Option<Vec<Vec<Rational>>> {
    let shape: Vec<usize> = tree.graph.sets().iter().map(|set| set.moves().len()).collect();
    shape.iter().try_fold(1, |count, moves| Some(count * moves).filter(|&count| count <= 2100))?;
    let mut moves = vec![0; shape.len()];
    let mut found = BTreeSet::new();
    let budget = Budget::default();
    loop {
        let mix = |(&count, &taken)| {
            (0..count).map(move |index| Rational::whole((index == taken).into()))
        };
        let profile: Profile = shape.iter().zip(&moves).flat_map(mix).collect();
        if subgame_perfect_payoffs(tree, &profile, &budget).unwrap().is_some() {
            found.insert(payoffs(tree, &profile, &budget).unwrap());
        }
        if !next_profile(&mut moves, &shape) {
            return Some(found.into_iter().rev().collect());
        }
    }
}

fn random_games(seed: u64) -> impl Iterator<Item = SequentialGame> {
    let mut random = Rng::with_seed(seed);
    samples::varied_games(seed, 600).chain((0..300).map(move |_| signals_and_rewards(&mut random)))
}

#[test]
fn the_payoffs_are_those_of_all_pure_profiles_of_the_tree() {
    // How many games had no vector, one, and several.
    let mut tally = [0; 3];
    for game in random_games(1) {
        let Some(expected) = by_brute_force(&unfolded(&game)) else { continue };
        assert_eq!(vectors(&game, None), expected);
        tally[expected.len().min(2)] += 1;
    }
    assert!(tally[0] > 5 && tally[1] > 100 && tally[2] > 100, "{tally:?}");
}

#[test]
fn merging_changes_no_payoffs_and_a_copy_is_the_same_game() {
    let mut copies = 0;
    for game in random_games(2) {
        let tree = unfolded(&game);
        let found = solve(&game, None);
        assert!(found.iter().map(|found| &found.payoffs).eq(&vectors(&tree, None)));
        for found in found.iter().filter(|found| *found.game != game) {
            assert_eq!(unfolded(&found.game), tree);
            copies += 1;
        }
    }
    assert!(copies > 100, "{copies}");
}

#[test]
fn a_limit_gives_that_many_of_the_payoffs() {
    for game in random_games(3) {
        let all = vectors(&game, None);
        for limit in [0, 1, 2, 7] {
            let some = vectors(&game, Some(limit));
            assert_eq!(some.len(), limit.min(all.len()));
            assert!(all.iter().filter(|vector| some.contains(vector)).eq(&some));
        }
    }
}

#[test]
fn a_second_round_sustains_a_first_that_is_no_equilibrium() {
    let game = Arc::new(repeated(2));
    let found = pure(&game, None, &Budget::default()).unwrap();
    let is_merged = |payoff: i64| {
        let found = found.iter().find(|found| found.payoffs == wholes(&[[payoff; 2]])[0]).unwrap();
        Arc::ptr_eq(&found.game, &game)
    };
    assert_eq!([7, 6, 4, 2].map(is_merged), [false, true, true, true]);
}

#[test]
fn equilibria_that_split_alike_share_a_copy() {
    let mut shared = 0;
    for found in random_games(4).map(|game| solve(&game, Some(20))) {
        for (index, first) in found.iter().enumerate() {
            for second in found[..index].iter().filter(|second| second.game == first.game) {
                assert!(Arc::ptr_eq(&first.game, &second.game));
                shared += usize::from(
                    first.game.graph.sets().iter().zip(0..).any(|(set, id)| set.origin != id),
                );
            }
        }
    }
    assert!(shared > 20, "{shared}");
}

#[test]
fn long_and_wide_games_have_their_known_payoffs() {
    assert_eq!(vectors(&samples::chain(100_000, false), None), wholes(&[[50_000, 50_000]]));
    assert_eq!(vectors(&ultimatum(1000), None), wholes(&[[1000, 0], [999, 1]]));
    assert_eq!(vectors(&tic_tac_toe(), None), wholes(&[[0, 0]]));
    assert_eq!(vectors(&monty_hall(12), None), [[Rational::new(11, 120)]]);
    assert_eq!(vectors(&samples::kuhn(), None), wholes::<2>(&[]));
}

#[test]
fn a_limit_spares_a_vast_set() {
    let game = Builder::build(2, |builder| gifts(builder, 60));
    assert_eq!(solve(&game, Some(1)).len(), 1);
    assert_eq!(solve(&game, Some(100)).len(), 100);
    assert_eq!(solve(&repeated(200), Some(1)).len(), 1);

    let pennies = |builder: &mut Builder| {
        builder.choose(0, &[100], 2, |builder, row| {
            builder.choose(1, &[100], 2, |_, column| {
                Branch::END.paying(&[[1, 0], [0, 1]][row ^ column])
            })
        })
    };
    let spoilt = Builder::build(2, |builder| {
        builder.draw(
            &[1, 1],
            |builder, index| if index == 0 { gifts(builder, 60) } else { pennies(builder) },
        )
    });
    assert_eq!(solve(&spoilt, Some(1)), []);
}

#[test]
fn an_auction_with_three_bidders_is_searched_completely() {
    let small = auction(3, 2, 3);
    assert_eq!(Some(vectors(&small, None)), by_brute_force(&small));
    // The bidders are alike, so the set of payoffs must be symmetric.
    let found = vectors(&auction(3, 3, 4), None);
    assert!(!found.is_empty());
    for order in [[1, 0, 2], [1, 2, 0]] {
        assert!(
            found
                .iter()
                .all(|vector| found.contains(&order.map(|player| vector[player].clone()).into()))
        );
    }
}

#[test]
fn a_mixed_equilibrium_has_no_regret_and_exists_for_two_players() {
    let budget = Budget::default();
    let mut mixing = 0;
    for game in random_games(5).map(Arc::new) {
        let Some(found) = mixed(&game, &budget).unwrap() else {
            assert!(game.players > 2);
            continue;
        };
        assert_eq!(best_deviation(&game, &found.profile, &budget).unwrap().gain, Rational::ZERO);
        assert_eq!(found.payoffs, samples::payoffs_by_paths(&game, &found.profile));
        mixing += usize::from(!found.profile.iter().all(Rational::is_integer));
    }
    assert!(mixing > 20, "{mixing}");
    let value = |game| mixed(&Arc::new(game), &budget).unwrap().unwrap().payoffs[0].clone();
    assert_eq!(value(samples::kuhn()), Rational::new(-1, 18));
    assert_eq!(value(samples::goofspiel(4, true)), Rational::ZERO);
    assert_eq!(value(monty_hall(3)), Rational::new(2, 3));
}

#[test]
fn three_movers_get_a_pure_equilibrium_if_their_block_has_one() {
    let mut random = Rng::with_seed(6);
    let mut tally = [0, 0];
    for _ in 0..200 {
        let game = three_at_once(&mut random);
        let exists = !vectors(&game, None).is_empty();
        assert_eq!(mixed(&Arc::new(game), &Budget::default()).unwrap().is_some(), exists);
        tally[usize::from(exists)] += 1;
    }
    assert!(tally.iter().all(|&count| count > 10), "{tally:?}");
}

#[test]
fn a_stopped_budget_stops_both_solvers() {
    let game =
        Arc::new(samples::random_game(&mut Rng::with_seed(7), Information::Hidden, 2, false));
    let budget = Budget::default();
    budget.stop(Stop::OutOfTime);
    assert_eq!(pure(&game, None, &budget), Err(Failure::Stopped(Stop::OutOfTime)));
    assert_eq!(mixed(&game, &budget), Err(Failure::Stopped(Stop::OutOfTime)));
}
