//! What a profile pays, and the most that a player could get instead. Every history that can be
//! reached is followed, and those that a player cannot tell apart are decided together.

use super::{Position, Rules, Turn, add_weighted, after, are_alike};
use crate::math::algebra::{Decided, Fault, Formula, Letters};
use crate::model::formulas::{Lottery, Move};
use crate::solve::strategic::letters::intervals::{Choice, most};

/// Rules, with a behaviour for each player.
pub trait Profile: Rules {
    fn play(&mut self, history: &[Move]) -> Result<Lottery, Self::Error>;
}

pub struct Reached {
    pub history: Vec<Move>,
    pub probability: Formula,
    pub position: Position,
}

/// Histories at which a player chooses, and which they cannot tell apart.
pub struct Situation {
    pub choice: Choice,
    alike: Vec<Reached>,
}

impl Situation {
    pub fn after(&self, next: &Move) -> Vec<(Vec<Move>, Formula)> {
        self.alike.iter().map(|one| (after(&one.history, next), one.probability.clone())).collect()
    }
}

/// Parts the endings from the situations of the one player who chooses next.
pub fn sorted_out(
    reached: Vec<Reached>,
    letters: &Letters,
) -> Decided<(Vec<Reached>, Vec<Situation>)> {
    let (mut endings, mut situations) = (Vec::new(), Vec::<Situation>::new());
    'reached: for own in reached.into_iter().rev() {
        let Turn::Choice { choice, .. } = &own.position.turn else {
            endings.push(own);
            continue;
        };
        for situation in &mut situations {
            if are_alike(&own.position.seen, &situation.alike[0].position.seen, letters)? {
                situation.alike.push(own);
                continue 'reached;
            }
        }
        situations.push(Situation { choice: choice.clone(), alike: vec![own] });
    }
    Ok((endings, situations))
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

impl<E: From<Fault>> From<Fault> for Halt<E> {
    fn from(fault: Fault) -> Self {
        Self::Error(fault.into())
    }
}

fn best_from<P: Profile>(
    profile: &mut P,
    player: usize,
    starts: Vec<(Vec<Move>, Formula)>,
    letters: &Letters,
) -> Result<Formula, Halt<P::Error>> {
    let reached = follow(profile, starts, Some(player)).map_err(Halt::Error)?;
    let (endings, situations) = sorted_out(reached, letters)?;
    let mut total: Formula =
        endings.iter().map(|own| &own.probability * &own.position.paid[player]).sum();
    for situation in situations {
        let best = most(letters, &situation.choice, |next| {
            best_from(profile, player, situation.after(next), letters)
        })?;
        total = total + best.ok_or(Halt::Unbounded)?;
    }
    Ok(total)
}
