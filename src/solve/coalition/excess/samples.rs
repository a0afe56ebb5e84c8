//! Random games for the tests of the core and the nucleolus, rich in ties.

use fastrand::Rng;

use crate::math::{Budget, Rational};
use crate::model::coalition::{Bankruptcy, CoalitionGame, Voting, WorthTable, members};

pub fn game_of(players: usize, worth: impl FnMut(usize) -> Rational) -> CoalitionGame {
    let worths = std::iter::once(Rational::ZERO).chain((1..1 << players).map(worth));
    CoalitionGame::Table(WorthTable::new(worths.collect()))
}

pub fn table(game: &CoalitionGame) -> WorthTable {
    game.table(&Budget::default()).unwrap().unwrap().into_owned()
}

pub fn excess(table: &WorthTable, allocation: &[Rational], mask: usize) -> Rational {
    &table.worths()[mask] - members(mask).map(|player| &allocation[player]).sum::<Rational>()
}

/// Cores come out empty, flat and full, and some numbers are beyond the range or the precision of
/// floats.
pub fn random_table(random: &mut Rng, players: usize) -> CoalitionGame {
    let power = |exponent| Rational::whole(10).pow(exponent);
    let (unit, offset) = match random.u8(..12) {
        0 => (power(320), Rational::ZERO),
        1 => (power(320).recip(), Rational::ZERO),
        2 => (Rational::ONE, power(25)),
        3 => (Rational::new(1, 7), Rational::new(-10, 3)),
        _ => (Rational::ONE, Rational::ZERO),
    };
    let kind = random.u8(..5);
    let reach = *random.choice(&[1, 2, 5, 100]).unwrap();
    game_of(players, |mask| {
        let (size, is_everyone) = (i64::from(mask.count_ones()), mask + 1 == 1 << players);
        let worth = match kind {
            0 => random.i64(-reach..=reach).into(),
            1 => (random.i64(0..=reach) * (size - 1)).into(),
            2 if is_everyone => random.i64(0..=reach).into(),
            2 => random.i64(-reach..=0).into(),
            3 if !is_everyone && random.u8(..8) == 0 => -power(320),
            _ => {
                Rational::whole(size * size)
                    + Rational::new(random.i64(0..=2), random.i64(1..=reach))
            }
        };
        worth * &unit + &offset * Rational::whole(size)
    })
}

/// A voting game or a bankruptcy, with zeros and extremes among its numbers.
pub fn random_structured(random: &mut Rng, players: usize) -> CoalitionGame {
    let mut halves = Vec::from_iter((0..players).map(|_| random.i64(0..7)));
    halves[0] += 1;
    let total: i64 = halves.iter().sum();
    let numbers = halves.iter().map(|&half| Rational::new(half, 2)).collect();
    if random.bool() {
        CoalitionGame::Voting(Voting {
            weights: numbers,
            quota: Rational::new(random.i64(1..=total), 2),
        })
    } else {
        let estate = Rational::new(random.i64(0..=total), 2);
        CoalitionGame::Bankruptcy(Bankruptcy { claims: numbers, estate })
    }
}
