//! How far a chart's answers would move if its matches were played again.
//!
//! Each draw takes every pair's win rate from its Beta posterior, and solves that chart by the
//! simplex method in floats. A draw almost surely has one optimal mix, so a tier is a payoff against
//! it. If rounding spoils that mix, the exact solver stands in. A draw takes about the cube of the
//! number of picks in steps, and has its own random stream, so threads do not change the answer.

use super::tiers::tiers;
use crate::math::floats::{SmallTableau, highest};
use crate::math::parallel::prelude::*;
use crate::math::random::Random;
use crate::math::{Budget, Matrix, Rational, vectorised};
use crate::model::chart::{Record, pairs};
use crate::solve::Solved;

/// Payoffs are scaled to at most 1, and a smaller number is taken for zero.
const TOLERANCE: f64 = 1e-9;
const MOST_PIVOTS_PER_PICK: usize = 20;
/// More games than this are scaled down to it, since floats would not show their noise.
const MOST_GAMES: i64 = 1 << 50;
/// This many draws are solved between two reports of progress.
const BATCH: usize = 64;
/// `low` and `high` leave out this share of the draws at each end.
const TAIL: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub struct Confidence {
    /// The share of the draws in which best play uses the pick.
    pub used: f64,
    pub low: f64,
    pub high: f64,
}

/// `record` gives the earlier pick's record in a pair, which has no games if they never met. There
/// is at least one sample.
pub fn confidence(
    picks: usize,
    record: impl Fn([usize; 2]) -> Record,
    samples: usize,
    seed: u64,
    budget: &Budget,
) -> Solved<Vec<Confidence>> {
    budget.afford("the draws", samples.saturating_mul(picks).saturating_mul(size_of::<f64>()))?;
    let posteriors = Vec::from_iter(pairs(picks).map(|pair| posterior(&record(pair))));
    let mut random = Random::new(seed);
    let mut by_pick = vec![Vec::with_capacity(samples); picks];
    for done in (0..samples).step_by(BATCH) {
        budget.report("draws", done as u64, Some(samples as u64))?;
        let streams = Vec::from_iter((done..samples).take(BATCH).map(|_| random.split()));
        let solve = |stream| drawn_tiers(&drawn_chart(picks, &posteriors, stream), budget);
        for tiers in streams.into_par_iter().map(solve).collect::<Solved<Vec<_>>>()? {
            by_pick.iter_mut().zip(tiers).for_each(|(drawn, tier)| drawn.push(tier));
        }
    }
    Ok(by_pick.into_iter().map(summary).collect())
}

/// The shapes of the Beta distribution that follows from a flat prior.
fn posterior(record: &Record) -> [f64; 2] {
    let excess = (record.games() / Rational::whole(MOST_GAMES)).max(Rational::ONE);
    [record.points(), record.reversed().points()].map(|points| (points / &excess).to_f64() + 1.0)
}

fn drawn_chart(picks: usize, posteriors: &[[f64; 2]], mut random: Random) -> Matrix<f64> {
    let mut cells = vec![0.0; picks * picks];
    for ([pick, opponent], &shapes) in pairs(picks).zip(posteriors) {
        let payoff = random.beta(shapes) - 0.5;
        cells[pick * picks + opponent] = payoff;
        cells[opponent * picks + pick] = -payoff;
    }
    Matrix::new(picks, picks, cells)
}

/// A pick that best play uses has a tier of 0 exactly.
fn drawn_tiers(chart: &Matrix<f64>, budget: &Budget) -> Solved<Vec<f64>> {
    let scale = chart.cells().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mix = optimal_mix(chart, scale, budget)?;
    let earned = |pick: usize| chart.row(pick).iter().zip(&mix).map(|(gain, share)| gain * share);
    let earnings = Vec::from_iter((0..mix.len()).map(|pick| earned(pick).sum::<f64>()));
    if earnings.iter().all(|&earned| earned <= TOLERANCE * scale) {
        let tier = |(earned, &share): (f64, &f64)| if share > 0.0 { 0.0 } else { earned.min(0.0) };
        return Ok(earnings.into_iter().zip(&mix).map(tier).collect());
    }
    let exact = chart.map(|&gain| Rational::from_float(gain).unwrap_or_default());
    Ok(tiers(&exact, budget)?.by_move.iter().map(Rational::to_f64).collect())
}

/// Maximises the total of weights against which no row earns more than 1, once every payoff has
/// been made positive. The caller must check the mix.
fn optimal_mix(chart: &Matrix<f64>, scale: f64, budget: &Budget) -> Solved<Vec<f64>> {
    let picks = chart.rows();
    // The last column holds the bounds, and the last row the objective.
    let cells =
        Matrix::from_fn(picks + 1, picks + 1, |row, column| match (row < picks, column < picks) {
            (true, true) => 2.0 + chart[(row, column)] / scale,
            (true, false) => 1.0,
            (false, true) => -1.0,
            (false, false) => 0.0,
        });
    let mut tableau = SmallTableau::new(picks + 1, cells.cells().into());
    // Each row and column holds the weight of a pick, or else a slack.
    let mut basic = vec![None; picks];
    let mut nonbasic = Vec::from_iter((0..picks).map(Some));
    for _ in 0..MOST_PIVOTS_PER_PICK * picks {
        budget.check()?;
        let Some([row, column]) = vectorised(|| steepest_pivot(&tableau, picks)) else { break };
        vectorised(|| tableau.pivot(row, column));
        std::mem::swap(&mut basic[row], &mut nonbasic[column]);
    }
    let mut weights = vec![0.0; picks];
    for (row, pick) in basic.into_iter().enumerate().filter_map(|(row, pick)| Some((row, pick?))) {
        weights[pick] = tableau.row(row)[picks].max(0.0);
    }
    let total: f64 = weights.iter().sum();
    Ok(weights.into_iter().map(|weight| weight / total).collect())
}

#[inline(always)]
fn steepest_pivot(tableau: &SmallTableau, picks: usize) -> Option<[usize; 2]> {
    let mut lengths = vec![1.0; picks];
    for row in 0..picks {
        lengths.iter_mut().zip(tableau.row(row)).for_each(|(length, cell)| *length += cell * cell);
    }
    let costs = tableau.row(picks).iter().zip(lengths).enumerate();
    let gaining = costs.filter(|(_, (cost, _))| **cost < -TOLERANCE / 100.0);
    let column = highest(gaining.map(|(at, (cost, length))| (at, cost * cost / length)), 0.0)?;
    let blocking = (0..picks).filter(|&row| tableau.row(row)[column] > TOLERANCE);
    let ratios = blocking.map(|row| (row, -tableau.row(row)[picks] / tableau.row(row)[column]));
    Some([highest(ratios, f64::NEG_INFINITY)?, column])
}

fn summary(mut tiers: Vec<f64>) -> Confidence {
    tiers.sort_by(f64::total_cmp);
    let samples = tiers.len();
    let tail = (TAIL * samples as f64) as usize;
    Confidence {
        used: tiers.iter().filter(|&&tier| tier == 0.0).count() as f64 / samples as f64,
        low: tiers[tail],
        high: tiers[samples - 1 - tail],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::parallel::with_threads;

    #[test]
    fn floats_give_the_exact_tiers() {
        let budget = Budget::default();
        let mut random = Random::new(3);
        for picks in 2..=24 {
            let posteriors = vec![[10f64.powi(picks as i32 % 7); 2]; picks * picks];
            let chart = drawn_chart(picks, &posteriors, random.split());
            let exact =
                tiers(&chart.map(|&gain| Rational::from_float(gain).unwrap()), &budget).unwrap();
            let mix = optimal_mix(&chart, 0.5, &budget).unwrap();
            for (pick, tier) in drawn_tiers(&chart, &budget).unwrap().into_iter().enumerate() {
                assert!((mix[pick] - exact.optimum.mixes[0][pick].to_f64()).abs() < 1e-6);
                assert!((tier - exact.by_move[pick].to_f64()).abs() < 1e-9);
                assert_eq!(tier == 0.0, exact.by_move[pick].is_zero());
            }
        }
    }

    #[test]
    fn threads_do_not_change_the_answer() {
        let record = |[pick, _]: [usize; 2]| Record::of_rate(&Rational::new(1, 2), &pick.into());
        let run = || confidence(7, record, 150, 1, &Budget::default()).unwrap();
        assert_eq!(with_threads(1, run), with_threads(3, run));
    }
}
