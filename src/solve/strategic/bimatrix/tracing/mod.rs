//! Some equilibria of a large game, proposed by paths in floats and then solved exactly.
//!
//! A path's bonuses are the payoffs against a random prior, as in the tracing procedure of Harsanyi
//! and Selten. In some games all paths are long, and in others a few are very short. So two paths
//! run side by side: one is given time, and the other is restarted often. The end of a path names
//! the equations of an equilibrium, and counts only if their exact solution is one. Payoffs on very
//! different scales can defeat floats, so this may find nothing.

mod path;

use indexmap::IndexSet;
use itertools::Itertools;

use self::path::{Indifference, Path, Step};
use super::polytopes::{Pair, lowest_and_range};
use crate::math::floats::dot;
use crate::math::linear::{System, independent_part};
use crate::math::random::Random;
use crate::math::{Budget, Integer, Matrix, Stop, over_common_denominator, parallel};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::strategic::expectation::regret;
use crate::solve::strategic::nash::Scope;

/// Both paths take this many steps between looks at their ends, so threads change no answer.
const ROUND: usize = 256;
/// At first, the patient path may take this many steps for each move of the game.
const PATIENCE: usize = 256;
/// The search ends after this many paths that gave nothing new.
const MOST_FRUITLESS: usize = 24;
/// Each bonus gets noise of this size, which tells equal moves apart.
const NOISE: f64 = 1e-4;

/// Adds extreme equilibria to `found` until it holds `most`, or the paths give no more.
pub fn extend(
    found: &mut IndexSet<Pair>,
    game: &StrategicGame,
    scope: Scope,
    most: usize,
    budget: &Budget,
) -> Solved<()> {
    if found.len() >= most {
        return Ok(());
    }
    let sides = if scope == Scope::Symmetric { 1 } else { 2 };
    let payoffs = (0..sides).map(|side| in_unit_range(game.view(side))).collect_vec();
    let moves: usize = game.shape().iter().sum();
    let mut patient = Walker::new(&payoffs, 0, PATIENCE * moves);
    let mut hasty = Walker::new(&payoffs, 1, ROUND);
    let mut fruitless = 0;
    let mut steps = 0;
    while found.len() < most && fruitless < MOST_FRUITLESS {
        budget.report("pivots", steps, None)?;
        steps += 2 * ROUND as u64;
        let ends = parallel::join(|| patient.advance(budget), || hasty.advance(budget));
        for end in [ends.0?, ends.1?].into_iter().flatten() {
            if found.len() < most {
                let pair = equilibrium(game, &end, budget)?;
                fruitless += usize::from(!pair.is_some_and(|pair| found.insert(pair)));
            }
        }
    }
    Ok(())
}

fn in_unit_range(view: &Matrix) -> Matrix<f64> {
    let (lowest, range) = lowest_and_range(view);
    let (range, exponent) = range.to_scaled_f64();
    view.map(|payoff| {
        let (above, own_exponent) = (payoff - &lowest).to_scaled_f64();
        above / range * ((own_exponent - exponent).min(1000) as f64).exp2()
    })
}

/// Follows one path after another, each from a new prior and with more steps to spend.
struct Walker<'a> {
    payoffs: &'a [Matrix<f64>],
    random: Random,
    path: Option<Path>,
    steps_left: usize,
    cap: usize,
}

impl<'a> Walker<'a> {
    fn new(payoffs: &'a [Matrix<f64>], seed: u64, cap: usize) -> Self {
        Self { payoffs, random: Random::new(seed), path: None, steps_left: 0, cap }
    }

    /// Gives the equations at the end of a path, if one ended or was lost within a round.
    fn advance(&mut self, budget: &Budget) -> Result<Option<Vec<Indifference>>, Stop> {
        let mut path = match self.path.take().filter(|_| self.steps_left > 0) {
            Some(path) => path,
            None => self.restart(),
        };
        self.steps_left = self.steps_left.saturating_sub(ROUND);
        for _ in 0..ROUND {
            budget.charge(self.payoffs[0].cells().len() / 32)?;
            if matches!(path.step(), Step::Arrived | Step::Lost) {
                return Ok(Some(path.equations()));
            }
        }
        self.path = Some(path);
        Ok(None)
    }

    fn restart(&mut self) -> Path {
        self.steps_left = self.cap;
        self.cap += self.cap / 32;
        let mut draw = || self.random.below(1 << 30) as f64 / f64::from(1 << 30);
        let mut bonuses = |payoffs: &Matrix<f64>| {
            let prior = (0..payoffs.columns()).map(|_| draw()).collect_vec();
            let total: f64 = prior.iter().sum();
            let earned = |own| dot(payoffs.row(own), &prior);
            (0..payoffs.rows()).map(|own| earned(own) / total + NOISE * draw()).collect()
        };
        Path::new(self.payoffs, &self.payoffs.iter().map(&mut bonuses).collect_vec())
    }
}

fn equilibrium(
    game: &StrategicGame,
    end: &[Indifference],
    budget: &Budget,
) -> Solved<Option<Pair>> {
    let mix = |side: usize| opposing_mix(game.view(side), &end[side], budget);
    let (second, first) = parallel::join(|| mix(0), || (end.len() > 1).then(|| mix(1)));
    let second = second?;
    let first = first.unwrap_or_else(|| Ok(second.clone()))?;
    let Some(pair) = first.zip(second).map(Pair::from) else { return Ok(None) };
    Ok(regret(game, &pair, budget)?.is_zero().then_some(pair))
}

/// The one solution of the equations, if it exists and is a mix. Being the only one makes it a
/// vertex of its polytope.
fn opposing_mix(view: &Matrix, equations: &Indifference, budget: &Budget) -> Solved<Option<Mix>> {
    let Indifference { best_responses, opposing_support: support } = equations;
    let size = support.len();
    let mut cells = vec![Integer::ONE; size];
    for (&own, &next) in best_responses.iter().tuple_windows() {
        let leads = support.iter().map(|&other| &view[(own, other)] - &view[(next, other)]);
        cells.extend(over_common_denominator(&leads.collect_vec()).0);
    }
    let matrix = Matrix::new(size, size, cells);
    if size == 0 || independent_part(&matrix, budget)?[0].len() < size {
        return Ok(None);
    }
    let target = (0..size).map(|row| Integer::from(row == 0)).collect_vec();
    let shares = System::new(matrix, budget)?.solve(&target, budget)?;
    let mix = || Mix::sparse(view.columns(), support.iter().copied().zip(shares.to_rationals()));
    Ok(shares.is_distribution().then(mix))
}
