//! Guesses the supports of an optimum: the moves that each player uses once the goal is met.

use std::cmp::Reverse;

use super::newton::Guess;
use super::{Search, Tuned, negligible};
use crate::math::{Failure, Rational};
use crate::model::mix::Mix;

/// The attempts are numbered from 0. The first few try the obvious guesses from the start. Later
/// ones vary each choice with a period of its own, so that the choices meet in many combinations.
#[derive(Clone, Copy)]
pub(super) struct Attempt(pub usize);

/// How the opponent's support is guessed.
enum Opponent {
    Unchanged,
    BestReplies,
    Random,
}

impl Attempt {
    const PLAIN: usize = 3;
    const FROM_BEST_PERIOD: usize = 3;
    const SAME_SUPPORT_PERIOD: usize = 6;
    const SWAP_PERIOD: usize = 4;
    const RANDOM_OPPONENT_PERIOD: usize = 12;

    pub fn is_plain(self) -> bool {
        self.0 < Self::PLAIN
    }

    pub fn starts_from_best(self) -> bool {
        self.0.is_multiple_of(Self::FROM_BEST_PERIOD)
    }

    fn keeps_supports(self) -> bool {
        self.0 == Self::PLAIN - 1 || self.0 % Self::SAME_SUPPORT_PERIOD == Self::PLAIN
    }

    /// Whether to add a move that the goal excludes, rather than drop one that it wants.
    fn adds_a_move(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Whether to drop a random move, rather than the least wanted.
    fn drops_any_move(self) -> bool {
        !self.is_plain() && self.0 % Self::SWAP_PERIOD == 1
    }

    fn opponent(self) -> Opponent {
        if self.0.is_multiple_of(2) {
            Opponent::Unchanged
        } else if (self.0 + 1).is_multiple_of(Self::RANDOM_OPPONENT_PERIOD) {
            Opponent::Random
        } else {
            Opponent::BestReplies
        }
    }
}

impl<E: From<Failure>> Search<'_, E> {
    pub(super) fn guess(
        &mut self,
        targets: &[Option<Rational>],
        from: &Tuned,
        attempt: Attempt,
    ) -> Result<Guess, E> {
        let known = &from.optimum.mixes;
        if attempt.keeps_supports() {
            return Ok(Guess::new(from.parameters.clone(), known.clone()));
        }
        let own = self.guess_own_mix(targets, known, attempt);
        let mut columns = Vec::from_iter(0..known[1].len());
        self.random.shuffle(&mut columns);
        match attempt.opponent() {
            Opponent::Unchanged => columns.sort_by_key(|&column| !known[1].uses(column)),
            Opponent::BestReplies if !self.is_symmetric => {
                let gains = (self.family)(&from.parameters)?;
                columns.sort_by_cached_key(|&column| {
                    gains
                        .column(column)
                        .zip(&own)
                        .map(|(gain, share)| gain * share)
                        .sum::<Rational>()
                });
            }
            Opponent::BestReplies | Opponent::Random => {}
        }
        let size = own.support().count();
        let shares = columns[..size].iter().map(|&column| (column, Rational::from(size).recip()));
        Ok(Guess::new(from.parameters.clone(), [own, Mix::sparse(columns.len(), shares)]))
    }

    /// A move is wanted if its target is above 0, and free if it has none.
    fn guess_own_mix(
        &mut self,
        targets: &[Option<Rational>],
        [own, opposing]: &[Mix; 2],
        attempt: Attempt,
    ) -> Mix {
        let wanted_share = |row: usize| targets[row].as_ref().filter(|share| share.is_positive());
        let unclaimed = Rational::ONE - targets.iter().flatten().sum::<Rational>();
        let mut rows = Vec::from_iter(0..targets.len());
        if !attempt.is_plain() {
            self.random.shuffle(&mut rows);
        }
        rows.sort_by_key(|&row| {
            Reverse((wanted_share(row), targets[row].is_none(), own.uses(row)))
        });
        let wanted = (0..rows.len()).filter_map(wanted_share).count();
        let free = if unclaimed.is_zero() {
            0
        } else {
            targets.iter().filter(|target| target.is_none()).count()
        };
        let free_in_use = match attempt {
            _ if free == 0 => 0,
            Attempt(0) => own.support().filter(|&row| targets[row].is_none()).count().max(1),
            Attempt(1) => free,
            _ => 1 + self.random.below(free),
        };
        // A unique optimum uses as many columns as rows, and in a symmetric game an odd number.
        let mut size = opposing.len().min(wanted + free_in_use);
        if self.is_symmetric && size.is_multiple_of(2) {
            if size < rows.len() && (size < wanted + free || free == 0 && attempt.adds_a_move()) {
                size += 1;
            } else {
                if free == 0 && attempt.drops_any_move() {
                    rows.swap(self.random.below(size), size - 1);
                }
                size -= 1;
            }
        }
        let spare = unclaimed / Rational::from(size.saturating_sub(wanted).max(1));
        let share =
            |&row: &usize| (row, targets[row].as_ref().unwrap_or(&spare).clone().max(negligible()));
        Mix::sparse(rows.len(), rows[..size].iter().map(share))
    }
}
