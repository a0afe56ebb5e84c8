//! Estimates of the scores from matches played out at random, for strategies with too many states.

use super::{Strategies, Terms};
use crate::math::random::Random;
use crate::math::statistics::Sample;
use crate::math::{Budget, Failure, Rational};

pub fn sample<S: Strategies>(
    strategies: &mut S,
    terms: &Terms,
    rounds: usize,
    samples: usize,
    random: &mut Random,
    budget: &Budget,
) -> Result<[Sample; 2], S::Error> {
    let discount = terms.discount.to_f64();
    let mut totals = [Sample::EMPTY; 2];
    for count in 1..=samples {
        budget.report("samples", count as u64, Some(samples as u64)).map_err(Failure::from)?;
        strategies.restart();
        let mut states = [0, 0];
        let mut scores = [0.0; 2];
        let mut weight = 1.0;
        for round in 1..=rounds {
            budget.check().map_err(Failure::from)?;
            let mut play = |player: usize| {
                strategies
                    .mix(player, states[player], round)
                    .map(|mix| draw(&terms.outcomes(mix), random))
            };
            let moves = [play(0)?, play(1)?];
            for player in 0..2 {
                scores[player] += weight * terms.game.payoff(player, &moves).to_f64();
                if round < rounds {
                    states[player] = strategies.next(
                        player,
                        states[player],
                        moves[player],
                        moves[1 - player],
                    )?;
                }
            }
            weight *= discount;
        }
        totals.iter_mut().zip(scores).for_each(|(total, score)| total.add(score));
    }
    Ok(totals)
}

fn draw(outcomes: &[(usize, Rational)], random: &mut Random) -> usize {
    outcomes[random.weighted(outcomes.iter().map(|(_, share)| share.to_f64()))].0
}
