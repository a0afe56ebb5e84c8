use fastrand::Rng;

use super::super::bimatrix::extreme_equilibria;
use super::super::equilibrium::{BOUND, Equilibrium, Support};
use super::super::expectation::regret;
use super::super::samples::{by_counts, random_game};
use super::*;
use crate::math::roots::Accuracy;
use crate::math::{Matrix, Rational};

/// With this many payoff levels, no two payoffs tie.
const FINE: i64 = 1 << 30;

fn all(game: &StrategicGame) -> Findings {
    equilibria(game, Goal::All, &Budget::default()).unwrap()
}

fn symmetric(game: &StrategicGame) -> Findings {
    symmetric_equilibria(game, Goal::All, &Budget::default()).unwrap()
}

fn keys(findings: &Findings) -> Vec<Vec<Mix>> {
    findings.equilibria.iter().map(Equilibrium::key).collect()
}

/// Rounds each probability to a float, as a user gets it.
fn assert_no_regret(game: &StrategicGame, findings: &Findings) {
    let rounded = |mix: &Mix| {
        let shares: Mix =
            mix.iter().map(|share| Rational::from_float(share.to_f64()).unwrap()).collect();
        shares.iter().map(|share| share / shares.iter().sum::<Rational>()).collect()
    };
    for found in findings.equilibria.iter() {
        let mixes: Vec<Mix> = found.mixes.iter().map(rounded).collect();
        let regret = regret(game, &mixes, &Budget::default()).unwrap();
        assert!(regret.to_f64() <= BOUND * game.payoff_range().to_f64(), "{game:?}");
    }
}

#[test]
fn a_game_without_ties_has_an_odd_number() {
    let mut random = Rng::with_seed(1);
    let mut approximate = 0;
    let shapes = [&[2, 2, 2][..], &[3, 2, 2], &[3, 3, 3], &[2, 2, 2, 2], &[4, 3, 2], &[2; 5]];
    for shape in shapes.iter().cycle().take(90) {
        let game = random_game(&mut random, shape.to_vec(), FINE);
        let findings = all(&game);
        assert!(findings.is_complete() && findings.equilibria.len() % 2 == 1, "{game:?}");
        assert!(keys(&findings).is_sorted_by(|earlier, later| earlier > later));
        assert_no_regret(&game, &findings);
        approximate +=
            findings.equilibria.iter().filter(|found| found.approximation.is_some()).count();
    }
    assert!(approximate > 50);
}

#[test]
fn a_third_player_without_a_real_choice_changes_nothing() {
    let mut random = Rng::with_seed(2);
    let budget = Budget::default();
    for round in 0..200 {
        let shape = vec![random.usize(1..5), random.usize(1..5)];
        let pair = random_game(&mut random, shape.clone(), if round % 4 < 2 { FINE } else { 5 });
        let game = StrategicGame::from_fn(
            [&shape[..], &[1 + round % 2]].concat(),
            |player, profile| match (player, profile[2]) {
                (2, choice) => (random.i64(0..9) - 10 * choice as i64).into(),
                (_, 0) => pair.payoff(player, &profile[..2]).clone(),
                _ => random.i64(0..9).into(),
            },
        );
        let findings = all(&game);
        let extreme = extreme_equilibria(&pair, &budget).unwrap();
        let sets = super::super::bimatrix::convex_sets(&extreme, &budget).unwrap();
        let are_isolated = sets.iter().flat_map(|set| &set.mixes).all(|mixes| mixes.len() == 1);
        assert_eq!(findings.is_complete(), are_isolated, "{pair:?}");
        assert!(findings.doubts.iter().all(|doubt| doubt.is_continuum));
        if are_isolated {
            let found = findings.equilibria.iter().map(|found| &found.mixes[..2]);
            assert!(found.eq(extreme.iter().map(|equilibrium| &equilibrium.mixes[..])), "{pair:?}");
        }
    }
}

#[test]
fn a_complete_list_misses_nothing_on_a_grid_despite_ties() {
    let mut random = Rng::with_seed(3);
    let budget = Budget::default();
    let mut complete = 0;
    for _ in 0..150 {
        let game = random_game(&mut random, vec![2; 3], 4);
        let findings = all(&game);
        assert_no_regret(&game, &findings);
        complete += usize::from(findings.is_complete());
        for point in 0..7 * 7 * 7 {
            let shares = [point / 49, point / 7 % 7, point % 7];
            let mixes = shares
                .map(|share| Mix::from(vec![Rational::new(share, 6), Rational::new(6 - share, 6)]))
                .to_vec();
            if regret(&game, &mixes, &budget).unwrap().is_zero() {
                let used = |mix: &Mix| mix.support().collect();
                let support: Support = mixes.iter().map(used).collect();
                let is_doubted = findings.doubts.iter().any(|doubt| doubt.support == support);
                assert!(is_doubted || keys(&findings).contains(&mixes), "{game:?}");
            }
        }
    }
    assert!(complete > 30);
}

#[test]
fn sums_of_two_player_games_have_exact_equilibria() {
    let mut random = Rng::with_seed(4);
    for _ in 0..20 {
        let tables: Vec<i64> = (0..81).map(|_| random.i64(0..FINE)).collect();
        let game = StrategicGame::from_fn(vec![3; 3], |player, profile| {
            let against = |other: usize| {
                tables[27 * player + 9 * other + 3 * profile[player] + profile[other]]
            };
            (against((player + 1) % 3) + against((player + 2) % 3)).into()
        });
        let findings = all(&game);
        assert!(
            findings.is_complete()
                && findings.equilibria.iter().all(|found| found.approximation.is_none())
        );
    }
}

#[test]
fn an_oligopoly_has_a_continuum_or_not_as_its_demand_decides() {
    let market = |demand: i64| {
        StrategicGame::from_fn(vec![13; 3], |firm, outputs| {
            (outputs[firm] as i64 * (demand - outputs.iter().sum::<usize>() as i64)).into()
        })
    };
    // All make 3, or they make 2, 3 and 4 in some order.
    let findings = all(&market(12));
    assert!(findings.is_complete() && findings.equilibria.len() == 7);
    assert!(all(&market(13)).doubts[0].is_continuum);
}

#[test]
fn counts_agree_with_the_full_table() {
    let mut random = Rng::with_seed(5);
    for (players, moves) in [(3, 2), (4, 2), (3, 3), (5, 2)].into_iter().cycle().take(40) {
        let game = by_counts(&mut random, players, moves, FINE);
        let table = game.written_out();
        let findings = symmetric(&game);
        assert!(findings.is_complete() && findings.equilibria.len() % 2 == 1);
        assert_eq!(keys(&findings), keys(&symmetric(&table)));
        let whole = all(&table);
        assert_eq!(keys(&whole), keys(&all(&game)));
        let mut alike = keys(&whole);
        alike.retain(|mixes| mixes.iter().all(|mix| *mix == mixes[0]));
        assert!(!whole.is_complete() || alike == keys(&findings), "{game:?}");
    }
}

#[test]
fn symmetric_equilibria_of_two_are_the_extreme_ones_played_alike() {
    let mut random = Rng::with_seed(6);
    let budget = Budget::default();
    for round in 0..300 {
        let moves = random.usize(1..7);
        let levels = *random.choice(&[2, 3, 100]).unwrap();
        let mut game = by_counts(&mut random, 2, moves, levels);
        if round % 3 == 0 {
            let view = game.view(0);
            game = StrategicGame::zero_sum(Matrix::from_fn(moves, moves, |a, b| {
                &view[(a, b)] - &view[(b, a)]
            }));
        }
        let extreme = extreme_equilibria(&game, &budget)
            .unwrap()
            .into_inner()
            .into_iter()
            .map(|found| found.mixes);
        let expected: Vec<_> = extreme.filter(|mixes| mixes[0] == mixes[1]).collect();
        assert_eq!(keys(&symmetric(&game)), expected, "{game:?}");
        let some = symmetric_equilibria(&game, Goal::UpTo(2), &budget).unwrap();
        assert_eq!(some.equilibria.len(), expected.len().min(2));
        assert!(!some.is_complete() || keys(&some) == expected);
    }
}

#[test]
fn a_limit_gives_that_many_of_the_whole_list() {
    let mut random = Rng::with_seed(7);
    for limit in (1..6).cycle().take(40) {
        let game = random_game(&mut random, vec![3, 3, 2], FINE);
        let whole = keys(&all(&game));
        let some = equilibria(&game, Goal::UpTo(limit), &Budget::default()).unwrap();
        assert_eq!(some.equilibria.len(), whole.len().min(limit));
        assert!(keys(&some).iter().all(|mixes| whole.contains(mixes)));
        assert!(keys(&some).is_sorted_by(|earlier, later| earlier > later));
        assert!(if limit > whole.len() {
            some.is_complete()
        } else {
            !some.is_complete() || limit == whole.len()
        });
    }
}

#[test]
fn the_logit_path_ends_at_an_equilibrium_with_or_without_ties() {
    let mut random = Rng::with_seed(8);
    let budget = Budget::default();
    for (size, levels) in [(5, FINE), (4, FINE), (4, 3), (3, 2), (3, 3), (3, FINE)] {
        // The first player gains what the second loses, which makes pure equilibria rare.
        let base = random_game(&mut random, vec![size; size], levels);
        let game = StrategicGame::from_fn(vec![size; size], |player, profile| match player {
            1 => -base.payoff(0, profile),
            _ => base.payoff(player, profile).clone(),
        });
        let arena = Arena::full(&game, Goal::All).unwrap();
        let found = (0..8).find_map(|seed| logit::equilibrium(&arena, seed, &budget).unwrap());
        search::checked(&game, vec![found.unwrap()], &budget).unwrap();
    }
}

#[test]
fn a_crowd_of_volunteers_has_its_known_equilibrium() {
    let volunteers = |players: usize| {
        let payoff =
            |own, others_idle| if own == 0 { 1 } else { 2 * i64::from(others_idle < players - 1) };
        StrategicGame::symmetric(
            players,
            Matrix::from_fn(2, players, |own, idle| payoff(own, idle).into()),
        )
    };
    let [crowd] = &symmetric(&volunteers(500)).equilibria[..] else { panic!("there is just one") };
    assert!((crowd.mixes[0][1].to_f64() - 0.5f64.powf(1.0 / 499.0)).abs() < BOUND);

    let three = symmetric(&volunteers(3));
    let accuracy = three.equilibria[0].accuracy(0, 1);
    assert!(matches!(accuracy, Accuracy::Quadratic(surd) if surd.to_string() == "√2/2"));
    // Any group of the players may be those who might volunteer.
    assert_eq!(all(&volunteers(5)).equilibria.len(), 31);
}
