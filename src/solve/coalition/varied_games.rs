//! Seeded games of every kind for the tests, with ties, zeros, fractions and huge numbers.

use fastrand::Rng;

use crate::math::Rational;
use crate::model::coalition::{Bankruptcy, CoalitionGame, Voting, WorthTable, members};

pub fn voting(weights: &[i64], quota: i64) -> CoalitionGame {
    CoalitionGame::Voting(Voting {
        weights: weights.iter().map(|&weight| weight.into()).collect(),
        quota: quota.into(),
    })
}

pub fn worths_of(game: &CoalitionGame) -> Vec<Rational> {
    (0..1 << game.players()).map(|mask| game.worth(&Vec::from_iter(members(mask)))).collect()
}

pub fn varied_games(
    seed: u64,
    count: usize,
    most_players: usize,
) -> impl Iterator<Item = CoalitionGame> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |_| {
        let players = random.usize(1..=most_players);
        let scale = Rational::whole(10).pow([0, 0, 0, 15, 25, 50][random.usize(..6)]);
        let game = with_structure(&mut random, players, &scale);
        let mut worths = match random.u8(..6) {
            0..3 => return game,
            3 => Vec::from_iter(
                (0..1 << players).map(|_| Rational::new(random.i64(-2..4), random.i64(1..3))),
            ),
            _ => worths_of(&game),
        };
        // One changed worth hides a witness deep in a game that otherwise has the property.
        worths[random.usize(..1 << players)] += Rational::whole(random.i64(-1..2));
        worths[0] = Rational::ZERO;
        CoalitionGame::Table(WorthTable::new(worths.iter().map(|worth| worth * &scale).collect()))
    })
}

fn with_structure(random: &mut Rng, players: usize, scale: &Rational) -> CoalitionGame {
    let (levels, parts) = (random.i64(2..12), random.i64(1..4));
    let mut number = || {
        let number = Rational::new(random.i64(0..levels), random.i64(1..=parts));
        if random.bool() { number * scale } else { number }
    };
    let numbers = Vec::from_iter((0..players).map(|_| number()));
    let total: Rational = numbers.iter().sum();
    let amount = match random.u8(..4) {
        0 => total.min(Rational::ONE),
        1 => numbers.iter().filter(|_| random.bool()).sum(),
        _ => total * Rational::new(random.i64(0..=8), 8),
    };
    if amount.is_positive() && random.u8(..3) > 0 {
        CoalitionGame::Voting(Voting { weights: numbers, quota: amount })
    } else {
        CoalitionGame::Bankruptcy(Bankruptcy { claims: numbers, estate: amount })
    }
}
