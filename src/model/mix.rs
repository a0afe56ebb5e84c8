//! A mixed strategy.

use std::ops::{Deref, DerefMut};

use crate::math::Rational;

/// A probability for each move of one player. That they add up to 1 is for a checker to confirm.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mix(Vec<Rational>);

impl Mix {
    /// A share of zero for every move, to be filled in.
    pub fn zeros(moves: usize) -> Self {
        Self(vec![Rational::ZERO; moves])
    }

    /// Moves without a `(move, share)` are never played.
    pub fn sparse(moves: usize, shares: impl IntoIterator<Item = (usize, Rational)>) -> Self {
        let mut mix = Self::zeros(moves);
        shares.into_iter().for_each(|(choice, share)| mix[choice] = share);
        mix
    }

    pub fn pure(choice: usize, moves: usize) -> Self {
        Self::sparse(moves, [(choice, Rational::ONE)])
    }

    pub fn uniform(moves: usize) -> Self {
        Self(vec![Rational::from(moves).recip(); moves])
    }

    pub fn uses(&self, choice: usize) -> bool {
        !self[choice].is_zero()
    }

    /// The moves that are played with some probability, in order.
    pub fn support(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&choice| self.uses(choice))
    }

    /// The move that is always played, if there is one.
    pub fn as_pure(&self) -> Option<usize> {
        self.iter().position(Rational::is_one)
    }

    pub fn is_pure(&self) -> bool {
        self.as_pure().is_some()
    }
}

impl Deref for Mix {
    type Target = [Rational];
    fn deref(&self) -> &[Rational] {
        &self.0
    }
}

impl DerefMut for Mix {
    fn deref_mut(&mut self) -> &mut [Rational] {
        &mut self.0
    }
}

impl From<Vec<Rational>> for Mix {
    fn from(shares: Vec<Rational>) -> Self {
        Self(shares)
    }
}

impl From<Mix> for Vec<Rational> {
    fn from(mix: Mix) -> Self {
        mix.0
    }
}

impl FromIterator<Rational> for Mix {
    fn from_iter<Shares: IntoIterator<Item = Rational>>(shares: Shares) -> Self {
        Self(shares.into_iter().collect())
    }
}

impl IntoIterator for Mix {
    type Item = Rational;
    type IntoIter = std::vec::IntoIter<Rational>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Mix {
    type Item = &'a Rational;
    type IntoIter = std::slice::Iter<'a, Rational>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
