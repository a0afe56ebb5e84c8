use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::math::decimal::{parse_number, power_of_ten};
use crate::math::{Budget, Failure, Matrix, Rational, Stop};
use crate::model::sequential::{Profile, SequentialGame, Step};
use crate::solve::sequential::expectation::{best_deviation, payoffs};
use crate::solve::sequential::samples::{
    self, Branch, Builder, Information, payoffs_by_paths, random_game,
};
use crate::solve::sequential::unfold::tree;
use crate::solve::strategic;

const LEDUC: &str = "-1454920850547486749701863871533/16995463438839962469905132501930";

fn random_games(seed: u64, count: usize) -> impl Iterator<Item = SequentialGame> {
    let mut random = Rng::with_seed(seed);
    let kinds =
        [Information::Perfect, Information::Hidden, Information::Simultaneous, Information::Hidden];
    (0..count).map(move |number| random_game(&mut random, kinds[number % 4], 2, true))
}

fn optimum(game: &SequentialGame) -> Optimum {
    solve(game, &Budget::default()).unwrap().into_inner()
}

fn won(amount: i64) -> Branch {
    Branch::END.paying(&[amount, -amount])
}

/// `earlier` is the player whose choice is written first.
fn matrix_game(gains: &Matrix<i64>, earlier: usize) -> SequentialGame {
    let moves = [gains.rows(), gains.columns()];
    Builder::build(2, |builder| {
        builder.choose(earlier, &[], moves[earlier], |builder, first| {
            builder.choose(1 - earlier, &[], moves[1 - earlier], |_, second| {
                won(gains[if earlier == 0 { (first, second) } else { (second, first) }])
            })
        })
    })
}

fn scaled(game: &SequentialGame, factor: &Rational) -> SequentialGame {
    let scale = |step: &Step| Step {
        probability: step.probability.clone(),
        payoffs: step.payoffs.iter().map(|payoff| payoff * factor).collect(),
    };
    SequentialGame { steps: game.steps.iter().map(scale).collect::<Arc<[Step]>>(), ..game.clone() }
}

/// Each as the places that it plays, if there are few enough.
fn pure_strategies(game: &SequentialGame, player: u32) -> Option<Vec<Vec<usize>>> {
    let mut strategies = vec![Vec::new()];
    for set in game.graph.sets().iter().filter(|set| set.player == player) {
        let extended =
            |place| strategies.iter().map(move |places| [&places[..], &[place]].concat());
        strategies = Some(set.moves().flat_map(extended).collect::<Vec<_>>())
            .filter(|all| all.len() <= 24)?;
    }
    Some(strategies)
}

fn value_of_strategic_form(game: &SequentialGame) -> Option<Rational> {
    let (rows, columns) = (pure_strategies(game, 0)?, pure_strategies(game, 1)?);
    let gains = Matrix::from_fn(rows.len(), columns.len(), |row, column| {
        let mut profile = vec![Rational::ZERO; game.graph.move_count()];
        rows[row].iter().chain(&columns[column]).for_each(|&place| profile[place] = Rational::ONE);
        payoffs_by_paths(game, &profile).swap_remove(0)
    });
    Some(strategic::zero_sum::solve(&gains, &Budget::default()).unwrap().into_inner().value)
}

/// Holds the estimate to every promise that it makes.
fn checked_estimate(game: &SequentialGame, within: f64, value: &Rational) -> EpsilonEquilibrium {
    let (budget, exact) = (Budget::default(), |number: f64| Rational::from_float(number).unwrap());
    let found = approximate(game, within, &budget).unwrap().into_inner();
    for mix in game.graph.sets().iter().map(|set| &found.profile[set.moves()]) {
        assert!(mix.iter().sum::<Rational>().is_one() && !mix.iter().any(Rational::is_negative));
    }
    assert!(found.regret_bound <= within);
    assert!(
        best_deviation(game, &found.profile, &budget).unwrap().gain <= exact(found.regret_bound)
    );
    assert!(
        found.value.bound == f64::INFINITY
            || (exact(found.value.value) - value).abs() <= exact(found.value.bound)
    );
    found
}

fn has_digits(profile: &Profile, digits: i64) -> bool {
    profile.iter().all(|share| (share * power_of_ten(digits)).is_integer())
}

#[test]
fn the_value_is_that_of_the_strategic_form_and_of_the_tree() {
    let mut compared = 0;
    for game in random_games(1, 500) {
        let value = optimum(&game).value;
        assert_eq!(optimum(&tree(&game, &Budget::default()).unwrap()).value, value);
        if let Some(expected) = value_of_strategic_form(&game) {
            assert_eq!(value, expected);
            compared += 1;
        }
    }
    assert!(compared > 250, "{compared}");
}

#[test]
fn matrices_of_any_size_are_solved_whoever_is_written_first() {
    let mut random = Rng::with_seed(2);
    for round in 0..300 {
        let reach = [1, 5, 1000][round % 3];
        let size = if round == 0 { [101, 101] } else { [0; 2].map(|_| random.usize(1..10)) };
        let gains = Matrix::from_fn(size[0], size[1], |_, _| random.i64(-reach..=reach));
        let expected =
            strategic::zero_sum::solve(&gains.map(|&gain| gain.into()), &Budget::default());
        let game = matrix_game(&gains, round % 2);
        assert_eq!(optimum(&game).value, expected.as_ref().unwrap().value);
        checked_estimate(&game, 1e-4, &expected.unwrap().value);
    }
}

#[test]
fn a_symmetric_matrix_gives_both_the_same_mix() {
    let mut random = Rng::with_seed(3);
    for _ in 0..200 {
        let size = random.usize(2..10);
        let half = Matrix::from_fn(size, size, |_, _| random.i64(0..2));
        let gains = Matrix::from_fn(size, size, |row, column| {
            7 + half[(row, column)] - half[(column, row)]
        });
        let Optimum { value, profile } = optimum(&matrix_game(&gains, 0));
        assert_eq!((value, &profile[..size]), (Rational::whole(7), &profile[size..]));
    }
}

#[test]
fn known_games_have_their_known_values() {
    assert_eq!(optimum(&samples::kuhn()).value, Rational::new(-1, 18));
    assert_eq!(Ok(optimum(&samples::leduc()).value), parse_number(LEDUC));
    assert_eq!(optimum(&samples::liars_dice(4)).value, Rational::new(1, 16));
    for for_points in [true, false] {
        assert_eq!(optimum(&samples::goofspiel(4, for_points)).value, Rational::ZERO);
    }
    assert_eq!(optimum(&Builder::build(2, |_| won(3))).value, Rational::whole(3));
}

#[test]
fn a_lone_choice_takes_its_first_best_move() {
    for (player, expected) in [(0, [0, 1, 0, 0, 0]), (1, [0, 0, 1, 0, 0])] {
        let game = Builder::build(2, |builder| {
            builder.choose(player, &[], 5, |_, at| won([1, 2, 0, 2, 0][at]))
        });
        assert_eq!(optimum(&game).profile, expected.map(Rational::whole));
    }
}

#[test]
fn sets_that_their_owner_avoids_get_a_best_reply() {
    let budget = Budget::default();
    let mut avoided = 0;
    for game in random_games(4, 400).chain([samples::liars_dice(2)]) {
        let graph = &game.graph;
        let profile = optimum(&game).profile;
        for path in samples::all_paths(&game) {
            // The same play, but for one player who heads along the path.
            let mut detours = [profile.clone(), profile.clone()];
            for pair in path.windows(2) {
                let Some(set) = graph.set_of(pair[0].to).map(|set| graph.set(set)) else {
                    continue;
                };
                let player = set.player as usize;
                let force = |profile: &mut Profile, index: usize| {
                    profile[set.moves()].fill(Rational::ZERO);
                    profile[set.moves().start + index] = Rational::ONE;
                };
                let earned = |profile: &Profile| {
                    payoffs(&game, profile, &budget).unwrap().swap_remove(player)
                };
                let index = samples::index_of(&game, pair);
                let before = earned(&detours[player]);
                avoided += usize::from(profile[set.moves().start + index].is_zero());
                force(&mut detours[player], index);
                assert!(earned(&detours[player]) <= before);
            }
            if avoided > 20_000 {
                return;
            }
        }
    }
    assert!(avoided > 1000, "{avoided}");
}

#[test]
fn estimates_keep_their_bounds() {
    for (number, game) in random_games(5, 600).enumerate() {
        let digits = [1, 3, 6, 9, 0][number % 5];
        let found = checked_estimate(&game, power_of_ten(-digits).to_f64(), &optimum(&game).value);
        assert!(found.regret_bound > 0.0 && found.value.bound <= found.regret_bound);
        assert!(has_digits(&found.profile, digits + 3));
    }
}

#[test]
fn estimates_of_known_games_are_short_and_close() {
    let leduc = checked_estimate(&samples::leduc(), 1e-3, &parse_number(LEDUC).unwrap());
    assert!(has_digits(&leduc.profile, 4));
    checked_estimate(&samples::liars_dice(4), 1e-4, &Rational::new(1, 16));
    checked_estimate(&samples::kuhn(), 1e-11, &Rational::new(-1, 18));
    for for_points in [true, false] {
        let found = checked_estimate(&samples::goofspiel(5, for_points), 1e-3, &Rational::ZERO);
        assert!(has_digits(&found.profile, 6));
    }
}

#[test]
fn what_floats_cannot_vouch_for_is_still_answered_truly() {
    for game in random_games(6, 24).chain([samples::kuhn()]) {
        let value = optimum(&game).value;
        for within in [0.0, 1e-320, 1e-300, 1e-16, 1e-14, 1e-13, 1e-12, 1e300, f64::INFINITY] {
            checked_estimate(&game, within, &value);
        }
        for (exponent, within) in
            [(400, 1.0), (308, 1e300), (140, 1e137), (20, 1.0), (-300, 1e-303), (-400, 1e-3)]
        {
            let factor = power_of_ten(exponent);
            checked_estimate(&scaled(&game, &factor), within, &(&value * factor));
        }
    }
}

#[test]
fn long_play_needs_no_deep_stack() {
    let turns = 50_000;
    let game = Builder::build(2, |builder| {
        (0..turns).fold(won(0), |rest, turn| {
            builder.choose(turn % 2, &[turn], 2, |_, at| {
                rest.clone().paying(&[at as i64, -(at as i64)])
            })
        })
    });
    assert_eq!(optimum(&game).value, Rational::whole(25_000));
    checked_estimate(&game, 1e-2, &Rational::whole(25_000));
}

#[test]
fn answers_do_not_depend_on_the_number_of_threads() {
    let game = samples::goofspiel(4, false);
    let budget = Budget::default();
    let [alone, shared] = [1, 3].map(|threads| {
        crate::math::parallel::with_threads(threads, || {
            (solve(&game, &budget).unwrap(), approximate(&game, 1e-3, &budget).unwrap())
        })
    });
    assert_eq!(alone, shared);
}

#[test]
fn what_is_out_of_reach_exactly_is_refused() {
    // Each player is told one of many things, which neither can tell from the other's.
    let wide = Builder::build(2, |builder| {
        builder.draw(&[1; 20_000], |builder, drawn| {
            builder.choose(0, &[drawn / 2], 4, |builder, first| {
                builder
                    .choose(1, &[drawn.div_ceil(2)], 3, |_, second| won(i64::from(first == second)))
            })
        })
    });
    let pennies = Builder::build(2, |builder| {
        let last = [0, 1]
            .map(|stage| builder.stage(&[stage], |builder| builder.draw(&[1], |_, _| won(stage))));
        builder.choose(0, &[], 2, |builder, first| {
            builder.choose(1, &[], 2, |_, second| last[first ^ second].clone())
        })
    });
    for game in [wide, scaled(&pennies, &power_of_ten(-200_000))] {
        assert!(matches!(solve(&game, &Budget::default()), Err(Failure::TooLarge { .. })));
        assert!(approximate(&game, 0.01, &Budget::default()).is_ok());
    }
}

#[test]
fn a_stop_is_reported() {
    let (game, budget) = (samples::kuhn(), Budget::default());
    budget.stop(Stop::OutOfTime);
    assert_eq!(solve(&game, &budget), Err(Failure::Stopped(Stop::OutOfTime)));
    assert_eq!(approximate(&game, 1e-3, &budget), Err(Failure::Stopped(Stop::OutOfTime)));
}
