//! Play for ever, with a discount below 1.
//!
//! Where each state has one successor, play runs into a cycle, whose sum is a geometric series.
//! Otherwise the discounted visits to the states solve one linear system, in time cubic in their
//! number.

use super::chain::Chain;
use super::{Strategies, Terms};
use crate::math::linear::System;
use crate::math::{Budget, Failure, Fractions, Integer, Matrix, Rational};
use crate::solve::Solved;

const MAX_CERTAIN_STATES: usize = 20_000;
const MAX_RANDOM_STATES: usize = 1_000;

pub fn for_ever<S: Strategies>(
    strategies: &mut S,
    terms: &Terms,
    budget: &Budget,
) -> Result<[Rational; 2], S::Error> {
    let mut chain = Chain::new(strategies, terms);
    let mut is_certain = true;
    // Messages name the first round in which each state can occur.
    let mut rounds = vec![1];
    let mut state = 0;
    while state < chain.state_count() {
        budget.report("states", state as u64, None).map_err(Failure::from)?;
        chain.explore(state, rounds[state], None)?;
        rounds.resize(chain.state_count(), rounds[state] + 1);
        is_certain &= chain.round(state).next.len() == 1;
        let limit = if is_certain { MAX_CERTAIN_STATES } else { MAX_RANDOM_STATES };
        if chain.state_count() > limit {
            return Err(chain.strategies.too_many_states(limit));
        }
        state += 1;
    }
    Ok(if is_certain {
        along_a_cycle(&chain, &terms.discount, budget)
    } else {
        by_visits(&chain, &terms.discount, budget)
    }?)
}

/// The states are in the order of play, and the last leads back to one of them.
fn along_a_cycle<S: Strategies>(
    chain: &Chain<S>,
    discount: &Rational,
    budget: &Budget,
) -> Solved<[Rational; 2]> {
    let end = chain.state_count();
    let start = chain.round(end - 1).next[0].0;
    let score = |player: usize| {
        let before = |rest: Rational, state| {
            Ok(budget.check().map(|()| rest * discount + &chain.round(state).payoffs[player])?)
        };
        let lap: Solved<Rational> = (start..end).rev().try_fold(Rational::ZERO, before);
        (0..start).rev().try_fold(lap? / (Rational::ONE - discount.pow(end - start)), before)
    };
    Ok([score(0)?, score(1)?])
}

fn by_visits<S: Strategies>(
    chain: &Chain<S>,
    discount: &Rational,
    budget: &Budget,
) -> Solved<[Rational; 2]> {
    let states = chain.state_count();
    let mut cells = Vec::with_capacity(states * states);
    let mut scales = Vec::new();
    for state in 0..states {
        let mut row = vec![Rational::ZERO; states];
        row[state] = Rational::ONE;
        for (next, probability) in &chain.round(state).next {
            row[*next] -= discount * probability;
        }
        let row = Fractions::new(&row);
        cells.extend(row.numerators);
        scales.push(Rational::from(row.denominator));
    }
    let start = Vec::from_iter((0..states).map(|state| Integer::from(u8::from(state == 0))));
    let visits = System::new(Matrix::new(states, states, cells), budget)?
        .solve_transposed(&start, budget)?;
    Ok([0, 1].map(|player| {
        let payoffs = Vec::from_iter(
            (0..states).map(|state| &chain.round(state).payoffs[player] * &scales[state]),
        );
        visits.dot(|state| &payoffs[state])
    }))
}
