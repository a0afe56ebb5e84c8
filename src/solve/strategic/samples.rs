//! Seeded random games for the tests.

use fastrand::Rng;

use crate::math::{Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::profiles::{multiset_count, next_profile};
use crate::model::strategic::StrategicGame;

/// Payoffs take `levels` values, so that few levels give many ties.
pub fn random_game(random: &mut Rng, shape: Vec<usize>, levels: i64) -> StrategicGame {
    StrategicGame::from_fn(shape, |_, _| random.i64(0..levels).into())
}

pub fn by_counts(random: &mut Rng, players: usize, moves: usize, levels: i64) -> StrategicGame {
    let columns = multiset_count(moves, players - 1).unwrap();
    StrategicGame::symmetric(players, Matrix::from_fn(moves, columns, |_, _| random.i64(0..levels).into()))
}

pub fn full_table(game: &StrategicGame) -> StrategicGame {
    StrategicGame::from_fn(game.shape().to_vec(), |player, profile| game.payoff(player, profile).clone())
}

pub fn random_mix(random: &mut Rng, moves: usize) -> Mix {
    let mut weights: Vec<i64> = (0..moves).map(|_| random.i64(0..3)).collect();
    weights[random.usize(..moves)] += 1;
    weights.iter().map(|&weight| Rational::new(weight, weights.iter().sum())).collect()
}

pub fn all_profiles(game: &StrategicGame) -> Vec<Vec<usize>> {
    let mut profile = vec![0; game.players()];
    let mut profiles = vec![profile.clone()];
    while next_profile(&mut profile, game.shape()) {
        profiles.push(profile.clone());
    }
    profiles
}
