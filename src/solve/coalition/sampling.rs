//! The Shapley value estimated from random orders of arrival, at one worth per player per order.
//!
//! Marginal contributions are exact, and their means and standard errors are floats.

use crate::math::random::Random;
use crate::math::statistics::Sample;
use crate::math::{Budget, Rational, Stop};

/// Samples each player's marginal contribution.
///
/// `worth` gets the growing prefixes of each order, unsorted.
pub fn estimate_shapley<E: From<Stop>>(
    players: usize,
    samples: usize,
    seed: u64,
    mut worth: impl FnMut(&[usize]) -> Result<Rational, E>,
    budget: &Budget,
) -> Result<Vec<Sample>, E> {
    let mut random = Random::new(seed);
    let mut order = Vec::from_iter(0..players);
    let mut contributions = vec![Sample::EMPTY; players];
    for sample in 0..samples {
        budget.report("samples", sample as u64, Some(samples as u64))?;
        random.shuffle(&mut order);
        let mut before = Rational::ZERO;
        for (place, &player) in order.iter().enumerate() {
            budget.check()?;
            let after = worth(&order[..=place])?;
            contributions[player].add((&after - before).to_f64());
            before = after;
        }
    }
    Ok(contributions)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Player 0 holds a left glove, 1 and 2 a right one each, and 3 brings a fixed amount.
    fn gloves(pair: &Rational, seed: u64) -> Vec<Sample> {
        let worth = |coalition: &[usize]| {
            let has = |player| coalition.contains(&player);
            let units = i64::from(has(0) && (has(1) || has(2))) + 5 * i64::from(has(3));
            Ok::<_, Stop>(pair * Rational::whole(units))
        };
        estimate_shapley(4, 2000, seed, worth, &Budget::default()).unwrap()
    }

    #[test]
    fn estimates_lie_within_their_errors_at_any_scale() {
        let huge = Rational::whole(2).pow(900);
        for pair in [Rational::ONE, huge.recip(), -huge] {
            let found = gloves(&pair, 7);
            let scale = pair.to_f64();
            for (estimate, exact) in found.iter().zip([2.0 / 3.0, 1.0 / 6.0, 1.0 / 6.0]) {
                let error = estimate.standard_error().unwrap().value / scale.abs();
                assert!((estimate.mean().value / scale - exact).abs() < 4.0 * error);
                assert!((error / (exact * (1.0 - exact) / 2000.0).sqrt() - 1.0).abs() < 0.1);
            }
            assert_eq!(
                (found[3].mean().value, found[3].standard_error().unwrap().value),
                (5.0 * scale, 0.0)
            );
            assert_eq!(found, gloves(&pair, 7));
            assert_ne!(found, gloves(&pair, 8));
        }
    }
}
