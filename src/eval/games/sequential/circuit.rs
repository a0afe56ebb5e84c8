//! The laps of a game with letters, with the choices in them.

use itertools::Itertools;

use super::{Replay, Sequential, Stage, Starts, unending};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::value::SET_HINT;
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::Move;
use crate::solve::sequential::letters::Turn;
use crate::solve::sequential::letters::laps::{Lap, endless_loop};

pub const MOST_LAPS: usize = 5_000;

pub struct Circuit {
    /// The first starts with the game.
    pub laps: Vec<Lap>,
    starts: Starts,
}

pub fn too_many(most: usize, what: &str) -> Diagnostic {
    error!(TooLarge, "with letters, play can have at most {most} {what}").help(SET_HINT)
}

impl Circuit {
    /// `walk` gives the lap from a stage, and adds those that follow it. It may give up.
    pub fn new(
        mut walk: impl FnMut(Option<&Stage>, &mut Starts) -> Result<Option<Lap>>,
    ) -> Result<Option<Self>> {
        let (mut starts, mut laps) = (Starts::from([None]), Vec::new());
        while let Some(start) = starts.get_index(laps.len()).cloned() {
            let Some(lap) = walk(start.as_ref(), &mut starts)? else { return Ok(None) };
            laps.push(lap);
            if starts.len() > MOST_LAPS {
                return Err(too_many(MOST_LAPS, "stages"));
            }
        }
        Ok(Some(Self { laps, starts }))
    }

    /// Fails if the players can keep play going for ever, and the game does not say what that means.
    pub fn check_endless_play(&self, game: &Sequential, letters: &Letters) -> Result<()> {
        if game.is_discounted() {
            return Ok(());
        }
        let draws = game.has_endless_draws();
        let laps = endless_loop(&self.laps, draws, letters)?.into_iter();
        let stages = laps.filter_map(|lap| self.starts[lap].clone()).collect_vec();
        if stages.is_empty() { Ok(()) } else { Err(unending(stages, draws)) }
    }
}

impl Replay<'_> {
    /// Every player's choices, unless one is on an interval. With `in_turn`, nothing may be hidden at
    /// any of them.
    pub fn circuit(&mut self, in_turn: bool) -> Result<Option<Circuit>> {
        Circuit::new(|start, starts| {
            self.start_lap(start);
            self.lap_after(&[], Formula::ONE, in_turn, starts)
        })
    }

    fn lap_after(
        &mut self,
        history: &[Move],
        probability: Formula,
        in_turn: bool,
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
            (Turn::Choice { player, .. }, Some(count)) if scene.position.is_public || !in_turn => {
                (Some(*player), vec![probability; count])
            }
            _ => return Ok(None),
        };
        let after = |(own, reach)| {
            self.lap_after(&[history, &[Move::Listed(own)]].concat(), reach, in_turn, starts)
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
