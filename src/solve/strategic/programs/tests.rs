//! The solvers that rest on linear programming, against known answers and against plain methods
//! that take none of their shortcuts.

use fastrand::Rng;

use super::*;

use crate::model::profiles::{all_profiles, multiset_count};
use crate::model::strategic::StrategicGame;
use crate::solve::Checked;
use crate::solve::strategic::dominance::Dominance;
use crate::solve::strategic::{bargaining, commitment, correlated, dominance, usage, zero_sum};

fn go() -> Budget {
    Budget::default()
}

fn table<const N: usize>(rows: &[[i64; N]]) -> Matrix {
    Matrix::from_fn(rows.len(), N, |row, column| rows[row][column].into())
}

fn random_table(random: &mut Rng, most_moves: usize) -> Matrix {
    let reach = [1, 1, 2, 20][random.usize(..4)];
    Matrix::from_fn(random.usize(1..=most_moves), random.usize(1..=most_moves), |_, _| {
        random.i64(-reach..=reach).into()
    })
}

fn random_game(random: &mut Rng, players: usize, most_moves: usize) -> StrategicGame {
    let shape = (0..players).map(|_| random.usize(1..=most_moves)).collect();
    StrategicGame::from_fn(shape, |_, _| random.i64(-3..=3).into())
}

fn random_game_by_counts(random: &mut Rng) -> StrategicGame {
    let (players, moves) = (random.usize(2..=4), random.usize(1..=3));
    let columns = multiset_count(moves, players - 1).unwrap();
    StrategicGame::symmetric(
        players,
        Matrix::from_fn(moves, columns, |_, _| random.i64(-4..=4).into()),
    )
}

fn dot<'a>(left: impl IntoIterator<Item = &'a Rational>, right: &[Rational]) -> Rational {
    left.into_iter().zip(right).map(|(a, b)| a * b).sum()
}

/// The most that `objective` can be over the mixes that earn `floor(column)` against every column.
fn best_mix(
    view: &Matrix,
    floor: impl Fn(usize) -> Rational,
    objective: &[Rational],
) -> Option<Rational> {
    let mut program = Program::new(vec![Domain::NonNegative; view.rows()]);
    add_up_to_one(&mut program, view.rows());
    for column in 0..view.columns() {
        program.constrain(
            view.column(column).cloned().enumerate(),
            Relation::AtLeast,
            floor(column),
        );
    }
    optimum_if_any(&mut program, objective, &go()).unwrap().map(|solution| solution.value)
}

fn plain_usage(view: &Matrix, guarantee: &Rational) -> Vec<(Rational, Rational)> {
    let extreme = |row, sign: i64| {
        best_mix(view, |_| guarantee.clone(), &only(row, sign.into(), view.rows())).unwrap()
    };
    (0..view.rows()).map(|row| (-extreme(row, -1), extreme(row, 1))).collect()
}

fn assert_optimal(gains: &Matrix) -> zero_sum::Optimum {
    let found = zero_sum::solve(gains, &go()).unwrap().into_inner();
    let floor = (0..gains.columns()).map(|column| dot(gains.column(column), &found.mixes[0])).min();
    let ceiling = (0..gains.rows()).map(|row| dot(gains.row(row), &found.mixes[1])).max();
    assert_eq!([floor.as_ref(), ceiling.as_ref()], [Some(&found.value); 2]);
    found
}

#[test]
fn zero_sum_games_are_solved_at_every_scale() {
    let mut random = Rng::with_seed(1);
    let [large, vast] = [25, 400].map(|exponent| Rational::whole(10).pow(exponent));
    let distortions: [&dyn Fn(Rational, u8) -> Rational; 7] = [
        &|payoff, _| payoff,
        &|payoff, draw| payoff / Rational::whole(1 + i64::from(draw)),
        &|payoff, _| payoff + &large,
        &|payoff, _| payoff / &vast,
        &|payoff, draw| if draw < 8 { -&large } else { payoff },
        &|payoff, draw| payoff + Rational::whole(draw.into()) / &large,
        &|payoff, draw| if draw < 20 { payoff * &large } else { payoff / &large },
    ];
    for distort in distortions.repeat(12) {
        let gains = random_table(&mut random, 20);
        assert_optimal(&gains.map(|payoff| distort(payoff.clone(), random.u8(..))));
    }
}

#[test]
fn blotto_has_many_optimal_mixes_and_one_is_given_to_both() {
    let splits: Vec<[i64; 3]> =
        (0..=12).flat_map(|a| (0..=12 - a).map(move |b| [a, b, 12 - a - b])).collect();
    let gains = Matrix::from_fn(splits.len(), splits.len(), |own, other| {
        (0..3).map(|field| (splits[own][field] - splits[other][field]).signum()).sum::<i64>().into()
    });
    let found = assert_optimal(&gains);
    assert_eq!((&found.value, &found.mixes[0]), (&Rational::ZERO, &found.mixes[1]));
    assert_eq!(zero_sum::is_unique(&gains, &found, &go()), Ok([false, false]));
}

#[test]
fn usage_and_uniqueness_agree_with_a_program_for_each_share() {
    let mut random = Rng::with_seed(2);
    for _ in 0..400 {
        let game = StrategicGame::zero_sum(random_table(&mut random, 6));
        let found = assert_optimal(game.view(0));
        let is_unique = zero_sum::is_unique(game.view(0), &found, &go()).unwrap();
        for (player, value) in [found.value.clone(), -&found.value].into_iter().enumerate() {
            let view = game.view(player);
            let tolerance = Rational::new(1, 7);
            let ranges = plain_usage(view, &value);
            assert_eq!(
                is_unique[player],
                ranges.iter().all(|(least, most)| least == most),
                "{view:?}"
            );
            assert_eq!(
                usage::usage(view, &Rational::ZERO, &go()).map(Checked::into_inner),
                Ok(ranges)
            );
            assert_eq!(
                usage::usage(view, &tolerance, &go()).map(Checked::into_inner),
                Ok(plain_usage(view, &(value - &tolerance)))
            );
        }
    }
}

#[test]
fn an_optimum_between_two_others_is_not_unique() {
    let half = vec![Rational::new(1, 2); 2];
    let between = zero_sum::Optimum {
        value: Rational::ONE,
        mixes: [half.into(), vec![Rational::ONE].into()],
    };
    assert_eq!(zero_sum::is_unique(&table(&[[1], [1]]), &between, &go()), Ok([false, true]));
}

fn kind(weakly: bool) -> Dominance {
    if weakly { Dominance::Weak } else { Dominance::Strict }
}

fn is_plainly_dominated(view: &Matrix, row: usize, weakly: bool) -> bool {
    let leads = Matrix::from_fn(view.rows(), view.columns(), |other, column| {
        &view[(other, column)] - &view[(row, column)]
    });
    if !weakly {
        return assert_optimal(&leads).value.is_positive();
    }
    let totals: Vec<Rational> =
        (0..view.rows()).map(|other| leads.row(other).iter().sum()).collect();
    best_mix(&leads, |_| Rational::ZERO, &totals).unwrap().is_positive()
}

#[test]
fn dominance_agrees_with_a_program_for_each_move() {
    let mut random = Rng::with_seed(3);
    let mut mixed = 0;
    for weakly in [false, true].repeat(400) {
        let view = random_table(&mut random, 7);
        let rows = 0..view.rows();
        let beats = |better: &[Rational], row: usize| {
            let signs: Vec<i64> =
                better.iter().zip(view.row(row)).map(|(a, b)| (a - b).signum()).collect();
            signs.contains(&1) && signs.iter().all(|&sign| sign >= i64::from(!weakly))
        };
        let found = dominance::dominated(&view, kind(weakly), &go()).unwrap();
        let expected = rows.clone().filter(|&row| is_plainly_dominated(&view, row, weakly));
        assert!(found.iter().map(|found| found.row).eq(expected), "{view:?}");
        for dominance::Dominated { row, by } in found {
            let earned: Vec<Rational> =
                (0..view.columns()).map(|column| dot(view.column(column), &by)).collect();
            assert!(beats(&earned, row));
            let is_pure = by.contains(&Rational::ONE);
            assert_eq!(is_pure, rows.clone().any(|other| beats(view.row(other), row)));
            mixed += usize::from(!is_pure);
        }
        let is_dominant =
            |&row: &usize| rows.clone().all(|other| other == row || beats(view.row(row), other));
        assert_eq!(
            dominance::dominant(&view, kind(weakly), &go()),
            Ok(rows.clone().filter(is_dominant).collect())
        );
    }
    assert!(mixed > 30);
}

#[test]
fn reduction_agrees_with_removal_round_by_round() {
    let mut random = Rng::with_seed(4);
    for weakly in [false, true].repeat(50) {
        for game in [
            random_game(&mut random, 2, 5),
            random_game(&mut random, 3, 3),
            random_game_by_counts(&mut random),
        ] {
            let written_out = game.written_out();
            let mut kept: Vec<Vec<usize>> =
                game.shape().iter().map(|&moves| (0..moves).collect()).collect();
            for _ in 0..8 {
                let rest = written_out.restricted(&kept).unwrap();
                for (player, kept) in kept.iter_mut().enumerate() {
                    let mut places = 0..;
                    kept.retain(|_| {
                        !is_plainly_dominated(rest.view(player), places.next().unwrap(), weakly)
                    });
                }
            }
            assert_eq!(dominance::reduce(&game, kind(weakly), &go()), Ok(kept));
        }
    }
}

#[test]
fn correlated_equilibria_agree_with_a_program_over_every_profile() {
    let mut random = Rng::with_seed(5);
    for players in [1, 2, 2, 3].repeat(25) {
        for game in [random_game(&mut random, players, 3), random_game_by_counts(&mut random)] {
            let profiles = Vec::from_iter(all_profiles(game.shape()));
            let swaps: Vec<[usize; 3]> = (0..game.players())
                .flat_map(|player| (0..9).map(move |pair| [player, pair / 3, pair % 3]))
                .filter(|&[player, told, instead]| told.max(instead) < game.shape()[player])
                .collect();
            let losses = Matrix::from_fn(profiles.len(), swaps.len(), |profile, swap| {
                let ([player, told, instead], profile) = (swaps[swap], &profiles[profile]);
                let swapped = &game.view(player)[(instead, game.column_of(player, profile))];
                if profile[player] == told {
                    game.payoff(player, profile) - swapped
                } else {
                    Rational::ZERO
                }
            });
            let total = |profile: &Vec<usize>| {
                (0..game.players()).map(|player| game.payoff(player, profile)).sum()
            };
            let best = best_mix(
                &losses,
                |_| Rational::ZERO,
                &profiles.iter().map(total).collect::<Vec<_>>(),
            );
            let lottery = correlated::correlated(&game, &go()).unwrap();
            assert_eq!(Some(lottery.payoffs.iter().sum()), best);
            assert!(lottery.draws.is_sorted_by(|a, b| a.0 < b.0));
            assert!(
                !game.is_symmetric()
                    || lottery.payoffs.iter().all(|payoff| *payoff == lottery.payoffs[0])
            );
        }
    }
}

#[test]
fn chicken_is_correlated_and_a_vast_game_refused() {
    let chicken = StrategicGame::symmetric(2, table(&[[6, 2], [7, 0]]));
    assert_eq!(
        correlated::correlated(&chicken, &go()).unwrap().payoffs,
        vec![Rational::new(21, 4); 2]
    );
    let vast = StrategicGame::zero_sum(Matrix::from_fn(100, 101, |_, _| Rational::ZERO));
    assert!(matches!(correlated::correlated(&vast, &go()), Err(Failure::TooLarge { .. })));
}

#[test]
fn commitment_agrees_with_a_program_for_each_reply() {
    let mut random = Rng::with_seed(6);
    for leader in [0, 1].repeat(100) {
        for game in
            [random_game(&mut random, 2, 5), StrategicGame::zero_sum(random_table(&mut random, 4))]
        {
            let leading = game.view(leader);
            let following = game.view(1 - leader);
            let inviting = |reply: usize| {
                let leads = Matrix::from_fn(leading.rows(), following.rows(), |led, other| {
                    &following[(reply, led)] - &following[(other, led)]
                });
                best_mix(
                    &leads,
                    |_| Rational::ZERO,
                    &leading.column(reply).cloned().collect::<Vec<_>>(),
                )
            };
            let mixes =
                commitment::commit(&game, leader, &go()).unwrap().into_inner().outcome.mixes;
            let reply = mixes[1 - leader].iter().position(Rational::is_one).unwrap();
            assert_eq!(
                Some(dot(leading.column(reply), &mixes[leader])),
                (0..following.rows()).filter_map(inviting).max()
            );
        }
    }
}

#[test]
fn no_lottery_between_two_cells_beats_the_bargain() {
    let mut random = Rng::with_seed(7);
    let mut kinds = [0; 3];
    for _ in 0..300 {
        let game = random_game(&mut random, 2, 3);
        let disagreement = [(); 2].map(|()| Rational::whole(random.i64(-3..=3)));
        let merit = |payoffs: &[Rational]| {
            let [a, b] = [0, 1].map(|player| &payoffs[player] - &disagreement[player]);
            (!a.is_negative() && !b.is_negative()).then(|| (&a * &b, a + b))
        };
        let found = bargaining::bargain(&game, &disagreement, &go())
            .unwrap()
            .into_inner()
            .map(|lottery| merit(&lottery.payoffs).unwrap());
        let profiles = Vec::from_iter(all_profiles(game.shape()));
        for (from, to) in profiles.iter().flat_map(|from| profiles.iter().map(move |to| (from, to)))
        {
            for share in (0..=6).map(|twelfths| Rational::new(twelfths, 12)) {
                let between = |player| {
                    game.payoff(player, from) * (Rational::ONE - &share)
                        + game.payoff(player, to) * &share
                };
                assert!(merit(&[0, 1].map(between)) <= found);
            }
        }
        kinds[found.map_or(0, |(product, _)| 1 + product.signum() as usize)] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
}
