use fastrand::Rng;

use super::envelope::{Line, lower};
use super::indifference::{equalise, leading};
use super::removals;
use crate::math::{Budget, Matrix, Rational};
use crate::model::strategic::StrategicGame;
use crate::solve::strategic::dominance::Dominance;

use crate::solve::strategic::samples::{random_game, random_mix};
use crate::solve::strategic::{bimatrix, dominance, nature, zero_sum};

fn random_table(random: &mut Rng, rows: usize, columns: usize) -> Matrix {
    let levels = [2, 4, 30][random.usize(..3)];
    Matrix::from_fn(rows, columns, |_, _| random.i64(-levels..levels).into())
}

#[test]
fn the_envelope_peaks_at_the_value() {
    let mut random = Rng::with_seed(1);
    for round in 0..300 {
        let gains = random_table(&mut random, 2, 1 + round % 7);
        let lines = Vec::from_iter(
            (0..gains.columns())
                .map(|column| Line::between(&gains[(1, column)], &gains[(0, column)])),
        );
        let envelope = lower(&lines);
        let optimum = zero_sum::solve(&gains, &Budget::default()).unwrap();
        assert_eq!(envelope.height, optimum.value);
        assert!((&envelope.peak[0]..=&envelope.peak[1]).contains(&&optimum.mixes[0][0]));
        assert!(
            envelope
                .pieces
                .is_sorted_by(|one, other| one.from < other.from && one.to == other.from)
        );
        for piece in &envelope.pieces {
            for end in [&piece.from, &piece.to] {
                assert_eq!(
                    Some(lines[piece.line].at(end)),
                    lines.iter().map(|line| line.at(end)).min()
                );
            }
        }
    }
}

#[test]
fn the_equations_alone_fix_each_extreme_equilibrium() {
    let mut random = Rng::with_seed(2);
    for round in 0..150 {
        let game = random_game(&mut random, vec![2 + round % 3, 2 + round % 4], [3, 40][round % 2]);
        for equilibrium in
            bimatrix::extreme_equilibria(&game, &Budget::default()).unwrap().into_inner()
        {
            for player in 0..2 {
                let view = game.view(1 - player);
                let own = &equilibrium.mixes[player];
                let payoff = |reply, choice| view[(reply, choice)].clone();
                let worked = equalise(
                    &payoff,
                    own,
                    &equilibrium.mixes[1 - player],
                    &Vec::from_iter(0..view.rows()),
                );
                assert!(
                    worked.triangle.len() == worked.used.len()
                        && worked
                            .triangle
                            .iter()
                            .enumerate()
                            .all(|(place, row)| leading(row) == Some(place))
                );
                assert!(worked.shares.iter().eq(own.iter().filter(|share| !share.is_zero())));
                assert_eq!(worked.payoff, equilibrium.payoffs[1 - player]);
            }
        }
    }
}

#[test]
fn removals_keep_the_value_and_the_optimal_moves() {
    let mut random = Rng::with_seed(3);
    let budget = Budget::default();
    for round in 0..200 {
        let game = StrategicGame::zero_sum(random_table(&mut random, 1 + round % 5, 1 + round % 6));
        let optimum = zero_sum::solve(game.view(0), &budget).unwrap();
        let (gone, kept) = removals::one_at_a_time(&game, &optimum.mixes, 1, &budget).unwrap();
        assert_eq!(
            zero_sum::solve(game.restricted(&kept).unwrap().view(0), &budget).unwrap().value,
            optimum.value
        );
        for removal in gone {
            assert!(optimum.mixes[removal.player][removal.choice].is_zero());
            assert!(removal.better.iter().zip(&removal.own).all(|(better, own)| better >= own));
        }
    }
}

#[test]
fn rounds_of_removals_leave_the_reduced_game() {
    let mut random = Rng::with_seed(4);
    let budget = Budget::default();
    for round in 0..150 {
        let game = match round % 3 {
            0 => StrategicGame::symmetric(2, random_table(&mut random, 4, 4)),
            1 => random_game(&mut random, vec![5, 3], 6),
            _ => random_game(&mut random, vec![3, 2, 2], 3),
        };
        let weakly = random.bool();
        let kind = if weakly { Dominance::Weak } else { Dominance::Strict };
        let sides = if round % 3 == 0 { 1 } else { game.players() };
        let (rounds, kept) = removals::in_rounds(&game, kind, sides, 99, &budget).unwrap();
        assert_eq!(kept, dominance::reduce(&game, kind, &budget).unwrap());
        assert!(weakly || rounds.iter().flatten().all(removals::Removal::is_strict));
    }
}

#[test]
fn the_scores_pass_their_check() {
    let mut random = Rng::with_seed(5);
    for round in 0..100 {
        let table = &random_table(&mut random, 1 + round % 5, 3);
        let optimism = &Rational::new(random.i64(0..=4), 4);
        let prior = random_mix(&mut random, 3);
        let decision = nature::Decision { table, optimism, prior: Some(&prior) };
        assert_eq!(nature::decide(&decision, &Budget::default()).unwrap().len(), 6);
    }
}

#[test]
fn the_tableaux_end_at_optimal_mixes_and_fictitious_play_bounds_the_value() {
    let (mut random, budget) = (Rng::with_seed(7), Budget::default());
    for round in 0..400 {
        let (rows, columns) = (1 + round % 6, 1 + round / 6 % 6);
        let gains = random_table(&mut random, rows, columns);
        let value = zero_sum::solve(&gains, &budget).unwrap().into_inner().value;
        let worked = super::simplex::simplex(&gains, &budget).unwrap();
        assert_eq!(worked.value(), value);
        let [own, other] = [(0, rows), (1, columns)]
            .map(|(player, moves)| worked.mix(player, &Vec::from_iter(0..moves), moves));
        let earned = |at| own.iter().zip(gains.column(at)).map(|(a, b)| a * b).sum::<Rational>();
        let conceded = |at| other.iter().zip(gains.row(at)).map(|(a, b)| a * b).sum::<Rational>();
        assert_eq!((0..columns).map(earned).min().unwrap(), value);
        assert_eq!((0..rows).map(conceded).max().unwrap(), value);
        for played in super::fictitious_play::rounds(&gains, 20) {
            assert!(played.bounds[0] <= value && value <= played.bounds[1]);
        }
    }
}
