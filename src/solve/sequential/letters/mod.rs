//! Sequential games with letters, or with moves on intervals.
//!
//! No graph is built. A solver asks the rules what follows a history, whose moves may be formulas.

mod alone;
pub mod chain;
mod check;
pub mod decisions;
pub mod expectation;
pub mod finite;
pub mod induction;
pub mod laps;
pub mod parts;
pub mod ways;

use crate::math::algebra::{Decided, Fault, Formula, Letters};
use crate::model::formulas::Move;
use crate::solve::strategic::letters::intervals::Choice;

/// What a player has seen. A value that is no number is listed under a number of its own.
pub type Seen = Vec<Move>;

pub struct Position {
    /// Each player has been paid this much since the start.
    pub paid: Vec<Formula>,
    pub turn: Turn,
    /// Everyone has seen all that has happened.
    pub is_public: bool,
    /// This is what the chooser has seen, or at a draw what everyone has.
    pub seen: Seen,
    /// At the first pick of a stage that depends on no earlier move, equal stages have one number.
    pub stage: Option<usize>,
}

pub enum Turn {
    End,
    /// Each probability is above zero.
    Draw(Vec<Formula>),
    Choice {
        player: usize,
        choice: Choice,
        is_together: bool,
    },
}

pub trait Rules {
    type Error: From<Fault>;

    fn position(&mut self, history: &[Move]) -> Result<Position, Self::Error>;
    /// The move after `history` that shows as `sight`, if there is one.
    fn move_seen_as(&mut self, history: &[Move], sight: &Move)
    -> Result<Option<Move>, Self::Error>;
}

fn after(history: &[Move], next: &Move) -> Vec<Move> {
    history.iter().chain([next]).cloned().collect()
}

pub fn are_alike(ones: &[Move], others: &[Move], letters: &Letters) -> Decided<bool> {
    let are_akin = |(one, other)| std::mem::discriminant(one) == std::mem::discriminant(other);
    let numbers = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::number));
    Ok(ones.len() == others.len()
        && ones.iter().zip(others).all(are_akin)
        && letters.are_equal(&numbers(ones), &numbers(others))?)
}

/// Adds `weight` times each payoff to its total.
fn add_weighted(totals: &mut Vec<Formula>, weight: &Formula, payoffs: &[Formula]) {
    totals.resize(payoffs.len(), Formula::ZERO);
    totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total = &*total + weight * payoff);
}
