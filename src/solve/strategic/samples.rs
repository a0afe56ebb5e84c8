//! Seeded random games for the tests.

use fastrand::Rng;

use crate::math::{Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::profiles::multiset_count;
use crate::model::strategic::StrategicGame;

/// Payoffs take `levels` values, so that few levels give many ties.
pub fn random_game(random: &mut Rng, shape: Vec<usize>, levels: i64) -> StrategicGame {
    StrategicGame::from_fn(shape, |_, _| random.i64(0..levels).into())
}

pub fn by_counts(random: &mut Rng, players: usize, moves: usize, levels: i64) -> StrategicGame {
    let columns = multiset_count(moves, players - 1).unwrap();
    StrategicGame::symmetric(
        players,
        Matrix::from_fn(moves, columns, |_, _| random.i64(0..levels).into()),
    )
}

pub fn random_mix(random: &mut Rng, moves: usize) -> Mix {
    let mut weights: Vec<i64> = (0..moves).map(|_| random.i64(0..3)).collect();
    weights[random.usize(..moves)] += 1;
    weights.iter().map(|&weight| Rational::new(weight, weights.iter().sum())).collect()
}

/// Games of up to four players, half of them stored by counts.
pub fn small_games() -> impl Iterator<Item = StrategicGame> {
    let mut random = fastrand::Rng::with_seed(4);
    (0..400).map(move |round| {
        let players = random.usize(1..5);
        let moves = random.usize(1..4);
        let levels = random.i64(1..7);
        let shape = (0..players).map(|_| random.usize(1..4)).collect();
        match round % 2 {
            0 => by_counts(&mut random, players, moves, levels),
            _ => random_game(&mut random, shape, levels),
        }
    })
}
