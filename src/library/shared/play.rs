//! What each kind of game offers to a person who plays it.

use super::menu::Choice;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Machine;
use crate::math::Rational;
use crate::math::random::Random;

/// The game between the person's turns.
pub trait Playable {
    /// Lets the others move until the person must. Gives what they see, and their moves unless play
    /// is over.
    fn advance(
        &mut self,
        machine: &mut Machine,
        random: &mut Random,
    ) -> Result<(Document, Vec<Choice>)>;
    /// Makes the move at this place of the last list.
    fn choose(&mut self, choice: usize, random: &mut Random) -> Document;
    fn hint(&mut self, machine: &mut Machine) -> Result<String>;
    /// Goes back to before the person's last move, of which there is one.
    fn undo(&mut self);
}

pub fn draw<'a>(shares: impl IntoIterator<Item = &'a Rational>, random: &mut Random) -> usize {
    random.weighted(shares.into_iter().map(Rational::to_f64))
}
