//! A fixed number of rounds: the distribution over joint states is carried forward, round by round.
//!
//! Its weights are whole numbers over one denominator, so a round costs a product for each
//! transition and no long fraction is reduced until the end.

use indexmap::IndexMap;
use num_integer::Integer as _;
use rustc_hash::FxBuildHasher;

use super::chain::Chain;
use super::{Strategies, Terms};
use crate::math::decimal::{MAX_BITS, MAX_DIGITS};
use crate::math::{Budget, Failure, Integer, Rational, bit_length};

pub struct Played {
    pub scores: [Rational; 2],
    /// There is no list of moves where play is random.
    pub moves: Option<Vec<[usize; 2]>>,
}

pub fn for_rounds<S: Strategies>(
    strategies: &mut S,
    terms: &Terms,
    rounds: usize,
    budget: &Budget,
) -> Result<Played, S::Error> {
    let mut chain = Chain::new(strategies, terms);
    let mut moves = Some(Vec::new());
    // A state's weight is its probability times the discount so far. The weights and the scores
    // are kept multiplied by `denominator`.
    let mut weights: IndexMap<usize, Integer, FxBuildHasher> =
        IndexMap::from_iter([(0, Integer::ONE)]);
    let mut scores = [Rational::ZERO, Rational::ZERO];
    let mut denominator = Integer::ONE;
    for round in 1..=rounds {
        budget.report("rounds", round as u64, Some(rounds as u64)).map_err(Failure::from)?;
        let mut common = Integer::ONE;
        for (&state, weight) in &weights {
            budget.check().map_err(Failure::from)?;
            chain.explore(state, round, Some(rounds))?;
            let found = chain.round(state);
            for (score, payoff) in scores.iter_mut().zip(&found.payoffs) {
                *score += payoff * Rational::from(weight.clone());
            }
            for (_, probability) in &found.next {
                common = common.lcm(&probability.denominator());
            }
            match (&mut moves, &found.moves[0][..], &found.moves[1][..]) {
                (Some(moves), [(row, _)], [(column, _)]) => moves.push([*row, *column]),
                _ => moves = None,
            }
        }
        let scale = &common * terms.discount.denominator();
        for (state, weight) in std::mem::take(&mut weights) {
            for (next, probability) in &chain.round(state).next {
                let factor = probability.numerator()
                    * (&common / probability.denominator())
                    * terms.discount.numerator();
                *weights.entry(*next).or_default() += &weight * factor;
            }
        }
        scores.iter_mut().for_each(|score| *score *= Rational::from(scale.clone()));
        denominator *= scale;
        if bit_length(&denominator) > MAX_BITS {
            return Err(Failure::TooLarge { what: "digits", limit: MAX_DIGITS }.into());
        }
    }
    Ok(Played { scores: scores.map(|score| score / Rational::from(denominator.clone())), moves })
}
