//! The Markov chain of two strategies. Each joint state is worked out once, when it is first
//! needed.

use indexmap::IndexMap;
use itertools::iproduct;
use rustc_hash::FxBuildHasher;

use super::{State, Strategies, Terms};
use crate::math::Rational;

const MAX_STATES: usize = 1_000_000;

/// What happens in one round from a joint state.
pub struct Round {
    pub moves: [Vec<(usize, Rational)>; 2],
    pub payoffs: [Rational; 2],
    /// Each next state is listed once, with its probability, but only if another round follows.
    pub next: Vec<(usize, Rational)>,
}

pub struct Chain<'a, S> {
    pub strategies: &'a mut S,
    terms: &'a Terms<'a>,
    states: IndexMap<[State; 2], Option<Round>, FxBuildHasher>,
}

impl<'a, S: Strategies> Chain<'a, S> {
    /// Play starts in joint state 0.
    pub fn new(strategies: &'a mut S, terms: &'a Terms) -> Self {
        Self { strategies, terms, states: IndexMap::from_iter([([0, 0], None)]) }
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The state must have been explored.
    pub fn round(&self, state: usize) -> &Round {
        self.states[state].as_ref().expect("it is explored first")
    }

    /// Works out the round that is played from a state. The last round leads to no new states.
    pub fn explore(
        &mut self,
        state: usize,
        round: usize,
        last_round: Option<usize>,
    ) -> Result<(), S::Error> {
        let (&own, known) = self.states.get_index_mut(state).expect("states come from this chain");
        let mut found = match known.take() {
            Some(found) => found,
            None => self.play(own, round)?,
        };
        if Some(round) != last_round && found.next.is_empty() {
            let mut next: IndexMap<usize, Rational, FxBuildHasher> = IndexMap::default();
            for (row, column, probability) in cells(&found.moves) {
                let after = [
                    self.strategies.next(0, own[0], row, column)?,
                    self.strategies.next(1, own[1], column, row)?,
                ];
                let entry = self.states.entry(after);
                *next.entry(entry.index()).or_default() += probability;
                entry.or_insert(None);
            }
            found.next = next.into_iter().collect();
        }
        self.states[state] = Some(found);
        if self.states.len() > MAX_STATES {
            return Err(self.strategies.too_many_states(MAX_STATES));
        }
        Ok(())
    }

    fn play(&mut self, states: [State; 2], round: usize) -> Result<Round, S::Error> {
        let mut outcomes = |player: usize| {
            self.strategies.mix(player, states[player], round).map(|mix| self.terms.outcomes(mix))
        };
        let moves = [outcomes(0)?, outcomes(1)?];
        let expected = |player| {
            cells(&moves)
                .map(|(row, column, probability)| {
                    probability * self.terms.game.payoff(player, &[row, column])
                })
                .sum()
        };
        Ok(Round { payoffs: [0, 1].map(expected), moves, next: Vec::new() })
    }
}

fn cells(
    [rows, columns]: &[Vec<(usize, Rational)>; 2],
) -> impl Iterator<Item = (usize, usize, Rational)> {
    iproduct!(rows, columns).map(|((row, first), (column, second))| (*row, *column, first * second))
}
