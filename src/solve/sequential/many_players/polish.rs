//! Turns mixes near an equilibrium into fractions that are one, or all but one.
//!
//! A damped Newton's method (Levenberg and Marquardt) makes the moves in use earn alike, and no
//! other earn more. Trees often have a continuum of equilibria, so each share in turn is then
//! pinned to a simple fraction if the others can make up for it. Exact best responses have the last
//! word. An iteration costs the tree times the shares, and the cube of the shares.

use super::rough::Rough;
use crate::math::simplest::simplest_fraction;
use crate::math::{Matrix, Rational, floats};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::sequential::equilibrium::tolerance;
use crate::solve::sequential::expectation::best_deviation;

const ITERATIONS: usize = 30;
/// The equations count as solved when no residual is larger.
const SOLVED: f64 = 1e-14;
const LEAST_DAMPING: f64 = 1e-13;
/// A share is moved by at most these distances to reach a simple fraction.
const PULLS: [f64; 2] = [0.05, 0.002];
/// A share stands for the simplest fraction within one of these distances.
const ROUNDINGS: [f64; 3] = [1e-9, 1e-12, 1e-15];
/// One block may use up this part of the tolerance.
const PARTS_OF_TOLERANCE: i64 = 100;

#[derive(Clone)]
struct Guess {
    shares: Vec<f64>,
    /// Each move has the likeliest move of its set, whose share makes the mix add up to 1.
    anchors: Vec<usize>,
    is_pinned: Vec<bool>,
}

/// Moves whose share is below `least` times the largest of their set are dropped.
pub fn polished(
    block: &SequentialGame,
    rough: &Rough,
    shares: &[f64],
    least: f64,
) -> Solved<Option<Profile>> {
    let mut anchors = Vec::new();
    for moves in block.graph.sets().iter().map(|set| set.moves()) {
        anchors.resize(moves.end, floats::last_highest(shares, moves));
    }
    let mut guess = Guess { shares: shares.into(), anchors, is_pinned: vec![false; shares.len()] };
    for place in guess.unknowns() {
        if shares[place] < least * shares[guess.anchors[place]] {
            guess.set(place, 0.0);
        }
    }
    if !guess.settle(rough)? {
        return Ok(None);
    }
    for place in guess.unknowns() {
        for pull in PULLS {
            let mut pinned = guess.clone();
            pinned.set(place, fraction(guess.shares[place], pull).to_f64());
            pinned.is_pinned[place] = true;
            if pinned.settle(rough)? {
                guess = pinned;
                break;
            }
        }
    }
    let mut near = None;
    for profile in ROUNDINGS.into_iter().filter_map(|within| guess.rounded(within)) {
        let gain = best_deviation(block, &profile, rough.budget)?.gain;
        if gain.is_zero() {
            return Ok(Some(profile));
        } else if gain * Rational::whole(PARTS_OF_TOLERANCE) <= tolerance() {
            near = Some(profile);
        }
    }
    Ok(near)
}

fn fraction(share: f64, within: f64) -> Rational {
    let end = |end: f64| Rational::from_float(end.clamp(0.0, 1.0)).unwrap_or_default();
    if share <= within {
        Rational::ZERO
    } else {
        simplest_fraction(&end(share - within), &end(share + within))
    }
}

impl Guess {
    fn unknowns(&self) -> Vec<usize> {
        let is_unknown = |&place: &usize| {
            self.anchors[place] != place && self.shares[place] > 0.0 && !self.is_pinned[place]
        };
        (0..self.shares.len()).filter(is_unknown).collect()
    }

    fn set(&mut self, place: usize, share: f64) {
        self.shares[self.anchors[place]] -= share - self.shares[place];
        self.shares[place] = share;
    }

    /// What each move earns more than its anchor.
    fn leads(&self, rough: &Rough) -> Solved<Vec<f64>> {
        let earnings = rough.counterfactual(&self.shares)?;
        Ok(earnings
            .iter()
            .zip(&self.anchors)
            .map(|(own, &anchor)| own - earnings[anchor])
            .collect())
    }

    /// Says whether the equations could be solved.
    fn settle(&mut self, rough: &Rough) -> Solved<bool> {
        let mut earlier = [f64::INFINITY; 3];
        for round in 0..ITERATIONS {
            let leads = self.leads(rough)?;
            let binds = |&place: &usize| self.shares[place] > 0.0 || leads[place] > 0.0;
            let rows = Vec::from_iter((0..leads.len()).filter(binds));
            let error = rows.iter().map(|&row| leads[row].abs()).fold(0.0, f64::max);
            let is_stuck = error > 0.5 * std::mem::replace(&mut earlier[round % 3], error);
            if error <= SOLVED || is_stuck || !self.shares.iter().all(|share| *share >= -SOLVED) {
                return Ok(error <= SOLVED && self.shares.iter().all(|share| *share >= -SOLVED));
            }
            // A lead is linear in the mix of one set, so a difference gives its slope exactly.
            let unknowns = self.unknowns();
            let mut slopes = Vec::new();
            for &place in &unknowns {
                let mut moved = self.clone();
                moved.set(place, self.shares[place] + 1.0);
                let after = moved.leads(rough)?;
                slopes.extend(rows.iter().map(|&row| after[row] - leads[row]));
            }
            rough.budget.charge(unknowns.len().pow(2) * rows.len())?;
            let slopes = Matrix::new(unknowns.len(), rows.len(), slopes);
            let damping = (error * error).max(LEAST_DAMPING);
            let residuals = Vec::from_iter(rows.iter().map(|&row| leads[row]));
            let step = floats::damped_step(&slopes, &residuals, damping);
            let Some(step) = step.filter(|step| !step.is_empty()) else { break };
            for (place, change) in unknowns.into_iter().zip(step) {
                self.set(place, (self.shares[place] - change).max(0.0));
            }
        }
        Ok(false)
    }

    fn rounded(&self, within: f64) -> Option<Profile> {
        let is_anchor = |place: usize| self.anchors[place] == place;
        let mut profile = vec![Rational::ONE; self.shares.len()];
        for place in (0..self.shares.len()).filter(|&place| !is_anchor(place)) {
            profile[place] = fraction(self.shares[place], within);
            profile[self.anchors[place]] = &profile[self.anchors[place]] - &profile[place];
        }
        profile.iter().all(|share| !share.is_negative()).then_some(profile)
    }
}
