//! Expected scores of two strategies in a repeated two-player game.
//!
//! A strategy is a machine with numbered states, so a pair of them is a Markov chain on joint
//! states, which is explored only as far as play reaches.

mod chain;
mod endless;
mod finite;
pub mod letters;
mod sampling;
pub mod stock;
#[cfg(test)]
mod tests;

pub use endless::for_ever;
pub use finite::for_rounds;
pub use sampling::sample;

use crate::math::algebra::Formula;
use crate::math::{Failure, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;

pub type State = u32;

/// Both players' strategies. Each starts in state 0.
pub trait Strategies {
    type Error: From<Failure>;

    /// `round` counts from 1, and is only for messages.
    fn mix(&mut self, player: usize, state: State, round: usize) -> Result<Mix, Self::Error>;
    /// The same mix, which may hold letters.
    fn shares(
        &mut self,
        player: usize,
        state: State,
        round: usize,
    ) -> Result<Vec<Formula>, Self::Error> {
        Ok(self.mix(player, state, round)?.iter().map(Formula::from).collect())
    }
    fn next(
        &mut self,
        player: usize,
        state: State,
        mine: usize,
        theirs: usize,
    ) -> Result<State, Self::Error>;
    /// Says that no state but 0 will be named again.
    fn restart(&mut self);
    /// The error for a chain that has more than `limit` joint states.
    fn too_many_states(&self, limit: usize) -> Self::Error;
}

pub struct Terms<'a> {
    pub game: &'a StrategicGame,
    /// The discount and the noise are from 0 to 1.
    pub discount: Rational,
    /// The probability that a move comes out as one of the others.
    pub noise: Rational,
}

impl Terms<'_> {
    /// The moves that can come out when a player means to play `mix`.
    fn outcomes(&self, mix: Mix) -> Vec<(usize, Rational)> {
        let others = Rational::from(mix.len() - 1);
        let with_noise = |share: Rational| {
            if self.noise.is_zero() || others.is_zero() {
                return share;
            }
            (Rational::ONE - &share) * &self.noise / &others + share * (Rational::ONE - &self.noise)
        };
        mix.into_iter().map(with_noise).enumerate().filter(|(_, share)| !share.is_zero()).collect()
    }
}
