//! The laps of a game with letters, with the choices in them.

use itertools::Itertools;

use super::endless::unending;
use super::{Replay, Sequential, Stage, Starts};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::value::SET_HINT;
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::Move;
use crate::solve::sequential::letters::Turn;
use crate::solve::sequential::letters::laps::{Lap, endless_loop, paying_loop};

const MOST_LAPS: usize = 5_000;

pub struct Circuit<L = Lap> {
    /// The first starts with the game.
    pub laps: Vec<L>,
    starts: Starts,
}

/// Whether a player may choose while something is hidden.
#[derive(Clone, Copy, PartialEq)]
pub enum Hiding {
    Allowed,
    Refused,
}

impl<L> Circuit<L> {
    /// `walk` gives the lap from a stage, and adds those that follow it. It may give up.
    pub fn new(
        mut walk: impl FnMut(Option<&Stage>, &mut Starts) -> Result<Option<L>>,
    ) -> Result<Option<Self>> {
        let (mut starts, mut laps) = (Starts::from([(None, None)]), Vec::new());
        while let Some(start) = starts.get_index(laps.len()).map(|(_, start)| start.clone()) {
            let Some(lap) = walk(start.as_ref(), &mut starts)? else { return Ok(None) };
            laps.push(lap);
            if starts.len() > MOST_LAPS {
                let error =
                    error!(TooLarge, "with letters, play can have at most {MOST_LAPS} stages");
                return Err(error.help(SET_HINT));
            }
        }
        Ok(Some(Self { laps, starts }))
    }

    /// The error for a loop of these laps that need never be left.
    pub fn unending(&self, laps: &[usize], game: &Sequential) -> Diagnostic {
        let stages = laps.iter().filter_map(|&lap| self.starts[lap].clone());
        unending(stages.collect(), game.has_endless_draws())
    }
}

impl Circuit {
    /// Fails if the players can keep play going for ever, and the game does not say what that means.
    pub fn check_endless_play(&self, game: &Sequential, letters: &Letters) -> Result<()> {
        let laps = if game.is_discounted() {
            Vec::new()
        } else if game.has_endless_draws() {
            paying_loop(&self.laps, letters)?
        } else {
            endless_loop(&self.laps, letters)?
        };
        if laps.is_empty() { Ok(()) } else { Err(self.unending(&laps, game)) }
    }
}

impl Replay<'_> {
    /// Every player's choices, unless one is on an interval. It also gives `None` at hiding that is
    /// refused.
    pub fn circuit(&mut self, hiding: Hiding) -> Result<Option<Circuit>> {
        Circuit::new(|start, starts| {
            self.start_lap(start);
            self.lap_after(&[], Formula::ONE, hiding, starts)
        })
    }

    fn lap_after(
        &mut self,
        history: &[Move],
        probability: Formula,
        hiding: Hiding,
        starts: &mut Starts,
    ) -> Result<Option<Lap>> {
        let (scene, mut lap) = (self.scene(history)?, Lap::default());
        let count = scene.next.as_ref().and_then(|(_, moves)| Some(moves.labels()?.len()));
        let (mover, reaches) = match (&scene.position.turn, count) {
            (Turn::End, _) => {
                lap.exits.push(scene.exit(probability, starts));
                return Ok(Some(lap));
            }
            (Turn::Draw(chances), _) => {
                (None, chances.iter().map(|chance| chance * &probability).collect_vec())
            }
            (Turn::Choice { player, .. }, Some(count))
                if scene.position.is_public || hiding == Hiding::Allowed =>
            {
                (Some(*player), vec![probability; count])
            }
            _ => return Ok(None),
        };
        let after = |(own, reach)| {
            self.lap_after(&[history, &[Move::Listed(own)]].concat(), reach, hiding, starts)
        };
        let rests: Option<Vec<_>> = reaches.into_iter().enumerate().map(after).try_collect()?;
        let Some(rests) = rests else { return Ok(None) };
        match mover {
            Some(player) => lap.choices.push((player, rests)),
            None => rests.into_iter().for_each(|rest| lap.join(rest)),
        }
        Ok(Some(lap))
    }
}
