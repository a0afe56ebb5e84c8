//! The replicator dynamic, in which each move's share grows by how far it beats the average.
//!
//! The logarithms of the shares are integrated, so the shares stay positive and add up to 1
//! whatever the error. The method is Dormand and Prince's pair of orders 5 and 4, which chooses its
//! own steps.

use std::iter::zip;

use crate::math::{Budget, Failure, Matrix, Rational};
use crate::model::profiles::{all_multisets, all_profiles};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// Each step may be off by this much in the logarithm of a share.
const TOLERANCE: f64 = 1e-12;
const MAX_STEPS: usize = 5_000_000;
const FIRST_STEP: f64 = 0.01;
/// A longer time would overflow a float.
const LONGEST_INTERVAL: f64 = 1e300;

/// The weights of the earlier slopes in each stage. The last row is the step itself.
const STAGES: [&[f64]; 6] = [
    &[1.0 / 5.0],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];
/// The weights of the slopes in the difference between the two orders.
const ERROR: [f64; 7] = [
    71.0 / 57600.0,
    0.0,
    -71.0 / 16695.0,
    71.0 / 1920.0,
    -17253.0 / 339200.0,
    22.0 / 525.0,
    -1.0 / 40.0,
];

struct VectorField {
    /// The first row is subtracted and the rest scaled to at most 1. Neither changes the path.
    payoffs: Matrix<f64>,
    /// A column is the others' moves, with the logarithm of the number of their orders.
    columns: Vec<(Vec<usize>, f64)>,
}

fn shares(logarithms: &[f64]) -> Vec<f64> {
    let top = logarithms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let total: f64 = logarithms.iter().map(|logarithm| (logarithm - top).exp()).sum();
    logarithms.iter().map(|logarithm| (logarithm - top).exp() / total).collect()
}

impl VectorField {
    fn columns(game: &StrategicGame) -> Vec<(Vec<usize>, f64)> {
        let log_factorial =
            |count: usize| (2..=count).map(|factor| (factor as f64).ln()).sum::<f64>();
        let with_orders = |others: Vec<usize>| {
            let repeats: f64 = others.chunk_by(usize::eq).map(|run| log_factorial(run.len())).sum();
            let orders = log_factorial(others.len()) - repeats;
            (others, orders)
        };
        let mut columns: Vec<_> = if game.is_stored_by_counts() {
            all_multisets(game.shape()[0], game.players() - 1).map(with_orders).collect()
        } else {
            all_profiles(&game.shape()[1..]).map(|others| (others, 0.0)).collect()
        };
        columns.sort_by_cached_key(|(others, _)| game.column_of(0, &[&[0], &others[..]].concat()));
        columns
    }

    fn slope(&self, logarithms: &[f64]) -> Vec<f64> {
        let shares = shares(logarithms);
        let chance = |(others, orders): &(Vec<usize>, f64)| match others[..] {
            [other] => shares[other],
            _ => (orders + others.iter().map(|&other| shares[other].ln()).sum::<f64>()).exp(),
        };
        let dot = |left: &[f64], right: &[f64]| zip(left, right).map(|(x, y)| x * y).sum::<f64>();
        let chances = Vec::from_iter(self.columns.iter().map(chance));
        let earned =
            Vec::from_iter((0..shares.len()).map(|row| dot(self.payoffs.row(row), &chances)));
        let average = dot(&earned, &shares);
        earned.into_iter().map(|earned| earned - average).collect()
    }

    /// The point after one step, and the estimate of its error.
    fn step(&self, from: &[f64], length: f64) -> (Vec<f64>, f64) {
        let mut slopes = vec![self.slope(from)];
        let mut point = Vec::new();
        let blend = |weights: &[f64], slopes: &[Vec<f64>], place: usize| {
            length * zip(weights, slopes).map(|(weight, slope)| weight * slope[place]).sum::<f64>()
        };
        for weights in STAGES {
            point =
                (0..from.len()).map(|place| from[place] + blend(weights, &slopes, place)).collect();
            slopes.push(self.slope(&point));
        }
        let error = |place: usize| blend(&ERROR, &slopes, place).abs() / (1.0 + from[place].abs());
        (point, (0..from.len()).map(error).fold(0.0, f64::max))
    }
}

/// The shares at `samples` even steps up to `time`, in a symmetric game.
pub fn path(
    game: &StrategicGame,
    start: &[Rational],
    time: &Rational,
    samples: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<f64>>> {
    let view = game.view(0);
    let leads = Matrix::from_fn(view.rows(), view.columns(), |row, column| {
        &view[(row, column)] - &view[(0, column)]
    });
    let scale = leads
        .cells()
        .iter()
        .map(Rational::abs)
        .max()
        .filter(Rational::is_positive)
        .unwrap_or(Rational::ONE);
    let field = VectorField {
        payoffs: leads.map(|lead| (lead / &scale).to_f64()),
        columns: VectorField::columns(game),
    };
    let logarithm = |share: &Rational| {
        let (mantissa, twos) = share.to_scaled_f64();
        mantissa.ln() + twos as f64 * std::f64::consts::LN_2
    };
    let interval = (time * scale / Rational::from(samples)).to_f64().min(LONGEST_INTERVAL);
    let mut point = Vec::from_iter(start.iter().map(logarithm));
    let mut length = FIRST_STEP;
    let mut steps = 0;
    let mut path = Vec::new();
    for sample in 0..samples {
        budget.report("steps", sample as u64, Some(samples as u64))?;
        let mut left = interval;
        while left > 0.0 {
            budget.check()?;
            steps += 1;
            if steps > MAX_STEPS {
                return Err(Failure::TooLarge {
                    what: "steps of the integrator",
                    limit: MAX_STEPS,
                });
            }
            let tried = length.min(left);
            let (next, error) = field.step(&point, tried);
            if error <= TOLERANCE {
                point = next;
                left -= tried;
            }
            // This is the usual controller for order 5: a safety factor, and at most a fivefold
            // change.
            length = tried * (0.9 * (TOLERANCE / error).powf(0.2)).clamp(0.2, 5.0);
        }
        path.push(shares(&point));
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(game: &StrategicGame, start: &[i64], time: i64) -> Vec<Vec<f64>> {
        let start =
            Vec::from_iter(start.iter().map(|&share| Rational::new(share, start.iter().sum())));
        path(game, &start, &Rational::whole(time), 100, &Budget::default()).unwrap()
    }

    #[test]
    fn a_constant_lead_gives_the_logistic_curve_and_an_absent_move_stays_absent() {
        let game = StrategicGame::from_fn(vec![3; 3], |player, profile| {
            Rational::from(2 * profile[player])
        });
        for (sample, shares) in run(&game, &[9, 1, 0], 3).into_iter().enumerate() {
            let odds = (2.0 * 0.03 * (sample + 1) as f64).exp() / 9.0;
            assert!((shares[1] - odds / (1.0 + odds)).abs() < 1e-10 && shares[2] == 0.0);
        }
    }

    #[test]
    fn rock_paper_scissors_keeps_the_product_of_its_shares() {
        let game = StrategicGame::zero_sum(Matrix::from_fn(3, 3, |row, column| {
            Rational::whole([0, 1, -1][(row + 3 - column) % 3])
        }));
        assert!(
            run(&game, &[6, 3, 1], 500)
                .iter()
                .all(|shares| (shares.iter().product::<f64>() - 0.018).abs() < 1e-9)
        );
    }

    #[test]
    fn a_game_stored_by_counts_moves_like_its_table() {
        let mut random = fastrand::Rng::with_seed(7);
        let counted = StrategicGame::symmetric(
            4,
            Matrix::from_fn(3, 10, |_, _| Rational::whole(random.i64(-5..=5))),
        );
        let table = StrategicGame::from_fn(vec![3; 4], |player, profile| {
            counted.payoff(player, profile).clone()
        });
        let first = run(&counted, &[1, 2, 3], 5).concat();
        let second = run(&table, &[1, 2, 3], 5).concat();
        assert!(first.iter().zip(second).all(|(first, second)| (first - second).abs() < 1e-9));
    }
}
