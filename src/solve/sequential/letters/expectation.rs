//! What a profile pays, and the most that a player could get instead. Every history that can be
//! reached is followed, and those that a player cannot tell apart are decided together.

use super::{Position, Rules, Turn, add_weighted, after, are_alike};
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::{Lottery, Move};
use crate::solve::strategic::letters::intervals::most;

/// Rules, with a behaviour for each player.
pub trait Profile: Rules {
    fn play(&mut self, history: &[Move]) -> Result<Lottery, Self::Error>;
}

pub struct Reached {
    pub history: Vec<Move>,
    pub probability: Formula,
    pub position: Position,
}

/// Follows the profile from these histories, up to the end or to a choice of `player`.
pub fn follow<P: Profile>(
    profile: &mut P,
    mut pending: Vec<(Vec<Move>, Formula)>,
    player: Option<usize>,
) -> Result<Vec<Reached>, P::Error> {
    let mut reached = Vec::new();
    while let Some((history, probability)) = pending.pop() {
        let position = profile.position(&history)?;
        let lottery = match &position.turn {
            Turn::Draw(chances) => (0..).map(Move::Listed).zip(chances.iter().cloned()).collect(),
            Turn::Choice { player: mover, .. } if Some(*mover) != player => {
                profile.play(&history)?
            }
            _ => {
                reached.push(Reached { history, probability, position });
                continue;
            }
        };
        pending.extend(
            lottery.iter().rev().map(|(next, share)| (after(&history, next), &probability * share)),
        );
    }
    Ok(reached)
}

pub fn endings<P: Profile>(profile: &mut P) -> Result<Vec<Reached>, P::Error> {
    follow(profile, vec![(Vec::new(), Formula::ONE)], None)
}

pub fn payoffs<P: Profile>(profile: &mut P) -> Result<Vec<Formula>, P::Error> {
    let mut totals = Vec::new();
    for ending in endings(profile)? {
        add_weighted(&mut totals, &ending.probability, &ending.position.paid);
    }
    Ok(totals)
}

/// The least upper bound of what the player can get, or `None` where there is none.
pub fn best_payoff<P: Profile>(
    profile: &mut P,
    player: usize,
    letters: &Letters,
) -> Result<Option<Formula>, P::Error> {
    match best_from(profile, player, vec![(Vec::new(), Formula::ONE)], letters) {
        Ok(best) => Ok(Some(best)),
        Err(Halt::Unbounded) => Ok(None),
        Err(Halt::Error(error)) => Err(error),
    }
}

enum Halt<E> {
    Unbounded,
    Error(E),
}

impl<E: From<crate::math::algebra::Fault>> From<crate::math::algebra::Fault> for Halt<E> {
    fn from(fault: crate::math::algebra::Fault) -> Self {
        Self::Error(fault.into())
    }
}

fn best_from<P: Profile>(
    profile: &mut P,
    player: usize,
    starts: Vec<(Vec<Move>, Formula)>,
    letters: &Letters,
) -> Result<Formula, Halt<P::Error>> {
    let mut reached = follow(profile, starts, Some(player)).map_err(Halt::Error)?;
    let mut total = Formula::ZERO;
    while let Some(first) = reached.pop() {
        let Turn::Choice { choice, .. } = &first.position.turn else {
            total = total + &first.probability * &first.position.paid[player];
            continue;
        };
        let mut alike = Vec::new();
        for other in std::mem::take(&mut reached) {
            let is_choice = matches!(other.position.turn, Turn::Choice { .. });
            let is_alike =
                is_choice && are_alike(&other.position.seen, &first.position.seen, letters)?;
            if is_alike { &mut alike } else { &mut reached }.push(other);
        }
        let best = most(letters, choice, |next| {
            let starts = alike
                .iter()
                .chain([&first])
                .map(|one| (after(&one.history, next), one.probability.clone()));
            best_from(profile, player, starts.collect(), letters)
        })?;
        total = total + best.ok_or(Halt::Unbounded)?;
    }
    Ok(total)
}
