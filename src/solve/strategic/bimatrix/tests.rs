//! The solvers against brute force, and on textbook games with many ties.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::super::expectation::{payoffs, regret};
use super::super::samples::{by_counts, random_game};
use super::*;
use crate::math::decimal::power_of_ten;
use crate::math::polytope::{Face, vertices};
use crate::math::{Matrix, Rational, Stop};

/// The one solution of a square system whose rows end with their right-hand sides.
fn solve_linear(mut rows: Vec<Vec<Rational>>) -> Option<Vec<Rational>> {
    for column in 0..rows.len() {
        let pivot = (column..rows.len()).find(|&row| !rows[row][column].is_zero())?;
        rows.swap(column, pivot);
        let unit: Vec<Rational> =
            rows[column].iter().map(|cell| cell / &rows[column][column]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&unit).map(|(cell, above)| cell - above * &row[column]).collect();
        }
        rows[column] = unit;
    }
    rows.into_iter().map(|mut row| row.pop()).collect()
}

/// Every mix that is pinned down by its support and as many best responses of the opponent.
fn corner_mixes(opponent: &Matrix) -> BTreeSet<Mix> {
    let subsets = |size: usize| {
        (1..1usize << size).map(move |bits| (0..size).filter(move |at| bits >> at & 1 == 1))
    };
    let mut corners = BTreeSet::new();
    for support in subsets(opponent.columns()).map(Vec::from_iter) {
        for replies in
            subsets(opponent.rows()).filter(|replies| replies.clone().count() == support.len())
        {
            let indifferent = |reply| {
                let payoffs = support.iter().map(|&own| opponent[(reply, own)].clone());
                payoffs.chain([-Rational::ONE, Rational::ZERO]).collect()
            };
            let mut rows: Vec<Vec<Rational>> = replies.map(indifferent).collect();
            rows.push(
                [vec![Rational::ONE; support.len()], vec![Rational::ZERO, Rational::ONE]].concat(),
            );
            let Some(solution) = solve_linear(rows) else { continue };
            let mut mix = Mix::zeros(opponent.columns());
            support.iter().zip(&solution).for_each(|(&own, chance)| mix[own] = chance.clone());
            let earns =
                |reply| opponent.row(reply).iter().zip(&mix).map(|(a, b)| a * b).sum::<Rational>();
            if !mix.iter().any(Rational::is_negative)
                && (0..opponent.rows()).all(|reply| earns(reply) <= solution[support.len()])
            {
                corners.insert(mix);
            }
        }
    }
    corners
}

fn by_brute_force(game: &StrategicGame) -> Vec<Equilibrium> {
    let (firsts, seconds) = (corner_mixes(game.view(1)), corner_mixes(game.view(0)));
    let pairs = firsts
        .iter()
        .rev()
        .flat_map(|a| seconds.iter().rev().map(move |b| vec![a.clone(), b.clone()]));
    let budget = Budget::default();
    let candidates = pairs.filter(|mixes| regret(game, mixes, &budget).unwrap().is_zero());
    candidates
        .map(|mixes| Equilibrium {
            payoffs: payoffs(game, &mixes, &budget).unwrap(),
            mixes,
            approximation: None,
        })
        .collect()
}

fn assert_limits_pick_from(all: &[Equilibrium], game: &StrategicGame) {
    for limit in [0, 1, 2, 5, all.len(), usize::MAX] {
        let (some, complete) = some_equilibria(game, limit, &Budget::default()).unwrap();
        assert_eq!(some.len(), limit.min(all.len()), "{game:?}");
        assert!(
            some.is_sorted_by(|a, b| a.mixes > b.mixes) && some.iter().all(|one| all.contains(one))
        );
        assert!(if complete { some.len() == all.len() } else { limit <= all.len() }, "{game:?}");
    }
}

fn assert_solved(game: &StrategicGame) {
    let all = by_brute_force(game);
    let budget = Budget::default();
    assert_eq!(*extreme_equilibria(game, &budget).unwrap(), all, "{game:?}");
    assert_limits_pick_from(&all, game);
    let mut ends = indexmap::IndexSet::new();
    lemke_howson::extend(&mut ends, &Polytopes::of(game, &budget).unwrap(), usize::MAX, &budget)
        .unwrap();
    assert!(
        !ends.is_empty() && ends.iter().all(|end| all.iter().any(|one| one.mixes == end)),
        "{game:?}"
    );
}

fn symmetric(moves: usize, payoff: impl Fn(i64, i64) -> i64) -> StrategicGame {
    StrategicGame::symmetric(
        2,
        Matrix::from_fn(moves, moves, |own, other| payoff(own as i64, other as i64).into()),
    )
}

fn count(game: &StrategicGame) -> usize {
    extreme_equilibria(game, &Budget::default()).unwrap().len()
}

#[test]
fn games_with_many_ties_match_brute_force() {
    let mut random = Rng::with_seed(1);
    for round in 0..450 {
        let rows = random.usize(1..6);
        let columns = random.usize(1..7);
        let levels = random.i64(2..5);
        let game = random_game(&mut random, vec![rows, columns], levels);
        assert_solved(&match round % 3 {
            0 => game,
            1 => StrategicGame::zero_sum(game.view(0).clone()),
            _ => by_counts(&mut random, 2, rows, levels),
        });
    }
}

#[test]
fn larger_games_match_the_pairing_of_all_vertices() {
    let mut random = Rng::with_seed(5);
    let budget = Budget::default();
    for round in 0..45 {
        let shape = vec![random.usize(6..10), random.usize(6..10)];
        let game = random_game(&mut random, shape, [2, 4, 1 << 20][round % 3]);
        let game =
            if round % 5 == 0 { StrategicGame::zero_sum(game.view(0).clone()) } else { game };
        let polytopes = Polytopes::of(&game, &budget).unwrap();
        let [firsts, seconds] = [0, 1].map(|player| {
            let is_mix = |vertex: &_| !polytopes.is_origin(player, vertex);
            vertices(&Face::new(polytopes.origin(player)), usize::MAX, is_mix, &budget).unwrap()
        });
        let mut expected = BTreeSet::new();
        for pair in
            firsts.iter().flat_map(|first| seconds.iter().map(move |second| [first, second]))
        {
            if (0..polytopes.labels()).all(|label| pair.iter().any(|vertex| vertex.contains(label)))
            {
                expected.insert(
                    [0, 1].map(|player| polytopes.mix(player, pair[player], &budget).unwrap()),
                );
            }
        }
        let found = extreme_equilibria(&game, &budget).unwrap();
        assert!(
            found.into_inner().into_iter().map(|one| one.mixes).eq(expected.into_iter().rev()),
            "{game:?}"
        );
    }
}

#[test]
fn a_long_path_is_followed_to_its_end() {
    // Nearly opposed interests leave no pure equilibrium and no short path.
    let mut random = Rng::with_seed(6);
    let gains = random_game(&mut random, vec![30, 30], 200);
    let game = StrategicGame::from_fn(vec![30, 30], |player, profile| match player {
        0 => gains.payoff(0, profile).clone(),
        _ => Rational::whole(random.i64(0..5)) - gains.payoff(0, profile),
    });
    assert_eq!(some_equilibria(&game, 1, &Budget::default()).unwrap().0.len(), 1);
}

#[test]
fn huge_payoffs_beside_tiny_ones_match_brute_force() {
    let mut random = Rng::with_seed(2);
    for _ in 0..30 {
        let game = StrategicGame::from_fn(vec![4, 4], |_, _| {
            Rational::whole(random.i64(-2..3)) * power_of_ten(25 * random.i64(-1..2))
        });
        assert_solved(&game);
        assert_solved(&StrategicGame::zero_sum(game.view(0).clone()));
    }
}

#[test]
fn random_games_have_an_odd_number_whatever_the_threads() {
    let mut random = Rng::with_seed(3);
    for shape in [[10, 10], [17, 17], [2, 200], [40, 4]] {
        let game = random_game(&mut random, shape.to_vec(), 1000);
        let [alone, together] = [1, 3].map(|threads| {
            let budget = Budget::default();
            crate::math::parallel::with_threads(threads, || {
                (extreme_equilibria(&game, &budget).unwrap(), some_equilibria(&game, 3, &budget))
            })
        });
        assert_eq!(alone, together);
        assert_eq!(alone.0.len() % 2, 1);
    }
}

#[test]
fn limits_hold_in_a_game_too_large_for_brute_force() {
    let game = symmetric(
        18,
        |own, other| if own == other && own < 4 { 9 } else { -(own - other / 2).abs() },
    );
    assert_limits_pick_from(&extreme_equilibria(&game, &Budget::default()).unwrap(), &game);
}

#[test]
fn textbook_games_have_their_known_equilibria() {
    assert_eq!(count(&symmetric(12, |_, _| 0)), 144);
    assert_eq!(count(&symmetric(8, |own, other| i64::from(own == other))), 255);
    let travellers = symmetric(40, |own, other| own.min(other) + 2 * (other - own).signum());
    assert_eq!(count(&travellers), 1);
}

#[test]
fn a_game_of_indifference_is_one_convex_set() {
    let (game, budget) = (symmetric(3, |_, other| other), Budget::default());
    let sets = convex_sets(&extreme_equilibria(&game, &budget).unwrap(), &budget).unwrap();
    let pure: Vec<Mix> = (0..3).map(|own| Mix::pure(own, 3)).collect();
    assert_eq!(*sets, [ConvexSet { mixes: [pure.clone(), pure] }]);
}

#[test]
fn too_many_equilibria_need_a_limit() {
    let (game, budget) = (symmetric(250, |_, _| 0), Budget::default());
    budget.limit_memory(100 << 20);
    assert!(matches!(extreme_equilibria(&game, &budget), Err(Failure::NeedsMemory { .. })));
    assert_eq!(some_equilibria(&game, 3, &budget).unwrap().0.len(), 3);
}

#[test]
fn a_stop_is_obeyed() {
    let game = random_game(&mut Rng::with_seed(4), vec![60, 60], 1000);
    let budget = Budget::default();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while budget.progress().is_none() {
                std::thread::yield_now();
            }
            budget.stop(Stop::Interrupted);
        });
        assert_eq!(extreme_equilibria(&game, &budget), Err(Failure::Stopped(Stop::Interrupted)));
    });
}

#[test]
fn tracing_alone_finds_extreme_equilibria_with_and_without_ties() {
    let mut rng = Rng::with_seed(11);
    let budget = Budget::default();
    for round in 0..200 {
        let shape = vec![rng.usize(1..7), rng.usize(1..7)];
        let game = random_game(&mut rng, shape, [2, 3, 1000][round % 3]);
        let all = extreme_equilibria(&game, &budget).unwrap();
        let mut found = IndexSet::new();
        tracing::extend(&mut found, &game, Scope::Any, 2, &budget).unwrap();
        assert!(!found.is_empty(), "{game:?}");
        assert!(found.iter().all(|pair| all.iter().any(|known| known.mixes == pair)), "{game:?}");
    }
}

#[test]
fn tracing_finds_the_symmetric_equilibrium_of_a_price_war() {
    let sales = |own: i64, other: i64| 5 + 3 * (other - own).signum();
    let game = symmetric(70, |own, other| (own + 1) * sales(own, other));
    let mix = traced_symmetric_mix(&game, &Budget::default()).unwrap().unwrap();
    assert!(regret(&game, &[mix.clone(), mix], &Budget::default()).unwrap().is_zero());
}
