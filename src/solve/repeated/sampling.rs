//! Estimates of the scores from matches played out at random, for strategies with too many states.

use super::{Strategies, Terms};
use crate::math::random::Random;
use crate::math::{Budget, Failure, Rational};

#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    /// `None` from a single sample.
    pub standard_error: Option<f64>,
}

pub fn sample<S: Strategies>(
    strategies: &mut S,
    terms: &Terms,
    rounds: usize,
    samples: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<[Estimate; 2], S::Error> {
    // Welford's running means, and sums of squared deviations.
    let (discount, mut means, mut squares) = (terms.discount.to_f64(), [0.0; 2], [0.0; 2]);
    for count in 1..=samples {
        budget.report("samples", count as u64, Some(samples as u64)).map_err(Failure::from)?;
        strategies.restart();
        let (mut states, mut scores, mut weight) = ([0, 0], [0.0; 2], 1.0);
        for round in 1..=rounds {
            budget.check().map_err(Failure::from)?;
            let mut play = |player: usize| {
                strategies.mix(player, states[player], round).map(|mix| draw(&terms.outcomes(mix), random))
            };
            let moves = [play(0)?, play(1)?];
            for player in 0..2 {
                scores[player] += weight * terms.game.payoff(player, &moves).to_f64();
                if round < rounds {
                    states[player] =
                        strategies.next(player, states[player], moves[player], moves[1 - player])?;
                }
            }
            weight *= discount;
        }
        for ((mean, square), score) in means.iter_mut().zip(&mut squares).zip(scores) {
            let deviation = score - *mean;
            *mean += deviation / count as f64;
            *square += deviation * (score - *mean);
        }
    }
    let count = samples as f64;
    Ok([0, 1].map(|player| Estimate {
        mean: means[player],
        standard_error: (samples > 1).then(|| (squares[player] / (count - 1.0) / count).sqrt()),
    }))
}

fn draw(outcomes: &[(usize, Rational)], random: &mut Random) -> usize {
    outcomes[random.weighted(outcomes.iter().map(|(_, share)| share.to_f64()))].0
}
