//! Expected scores of two strategies in a repeated two-player game.
//!
//! A strategy is a machine with numbered states, so a pair of them is a Markov chain on joint states,
//! which is explored only as far as play reaches.

mod chain;
mod endless;
mod finite;
mod sampling;
pub mod stock;
#[cfg(test)]
mod tests;

pub use chain::JOINT_STATES;
pub use endless::for_ever;
pub use finite::for_rounds;
pub use sampling::sample;

use crate::math::{Failure, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;

pub type State = u32;

/// Both players' strategies. Each starts in state 0.
pub trait Strategies {
    type Error: From<Failure>;

    /// `round` counts from 1, and is only for messages.
    fn mix(&mut self, player: usize, state: State, round: usize) -> Result<Mix, Self::Error>;
    fn next(&mut self, player: usize, state: State, mine: usize, theirs: usize)
    -> Result<State, Self::Error>;
    /// No state but 0 will be named again.
    fn restart(&mut self);
}

pub struct Terms<'a> {
    pub game: &'a StrategicGame,
    /// From 0 to 1, as is the noise.
    pub discount: Rational,
    /// The probability that a move comes out as one of the others.
    pub noise: Rational,
}

impl Terms<'_> {
    /// The moves that can come out when a player means to play `mix`.
    fn outcomes(&self, mix: Mix) -> Vec<(usize, Rational)> {
        let others = Rational::from(mix.len() - 1);
        let shaken = |share: Rational| match self.noise.is_zero() || others.is_zero() {
            true => share,
            false => (Rational::ONE - &share) * &self.noise / &others + share * (Rational::ONE - &self.noise),
        };
        mix.into_iter().map(shaken).enumerate().filter(|(_, share)| !share.is_zero()).collect()
    }
}
