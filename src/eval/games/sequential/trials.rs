//! Plays a game with letters or intervals in every way, so that its errors show.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Replay, Stage, Starts, unending};
use crate::diagnostic::Result;
use crate::math::algebra::Formula;
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::Turn;
use crate::solve::sequential::letters::decisions::{Lap, MOST_LAPS, endless_loop};
use crate::solve::strategic::letters::intervals::{Choice, with_pieces};

impl Replay<'_> {
    pub fn try_everything(mut self) -> Result<()> {
        self.is_trying = true;
        let mut stages = IndexSet::new();
        self.try_every_history(&[], &mut stages)?;
        if stages.is_empty() || self.game.is_discounted() || self.game.has_endless_draws() {
            return Ok(());
        }
        self.check_that_play_ends()
    }

    /// It lets a game pass that has a move on an interval, or very many stages.
    fn check_that_play_ends(&mut self) -> Result<()> {
        let (mut starts, mut laps) = (Starts::from([None]), Vec::new());
        while let Some(start) = starts.get_index(laps.len()) {
            self.start_lap(start.as_ref());
            match self.lap_after(&[], &mut starts)? {
                Some(lap) if starts.len() <= MOST_LAPS => laps.push(lap),
                _ => return Ok(()),
            }
        }
        let stages =
            endless_loop(&laps).into_iter().filter_map(|lap| starts[lap].clone()).collect_vec();
        if stages.is_empty() { Ok(()) } else { Err(unending(stages, false)) }
    }

    /// All the players count as one, and probabilities are left out.
    fn lap_after(&mut self, history: &[Move], starts: &mut Starts) -> Result<Option<Lap>> {
        let (scene, mut lap) = (self.scene(history)?, Lap::default());
        let Some((_, moves)) = &scene.next else {
            lap.exits.push(scene.exit(Formula::ONE, 0, starts));
            return Ok(Some(lap));
        };
        let Some(labels) = moves.labels() else { return Ok(None) };
        let after = |own| self.lap_after(&[history, &[Move::Listed(own)]].concat(), starts);
        let Some(rests): Option<Vec<_>> = (0..labels.len()).map(after).try_collect()? else {
            return Ok(None);
        };
        lap.choices = match scene.position.turn {
            Turn::Draw(_) => rests.into_iter().map(|rest| vec![rest]).collect(),
            _ => vec![rests],
        };
        Ok(Some(lap))
    }

    /// Play is not followed into a stage with plain arguments that has been tried before.
    fn try_every_history(&mut self, history: &[Move], tried: &mut IndexSet<Stage>) -> Result<()> {
        let scene = self.scene(history)?;
        if let Some((stage, before)) = scene.stage.filter(|_| scene.position.is_public)
            && before == scene.seen.len()
            && stage.arguments.iter().all(|own| own.without_letters().is_key())
            && !tried.insert(stage)
        {
            return Ok(());
        }
        let choice = match scene.position.turn {
            Turn::End => return Ok(()),
            Turn::Draw(chances) => {
                let label = Rc::new(|_| String::new());
                Choice { name: String::new(), domain: Domain::Listed(chances.len()), label }
            }
            Turn::Choice { choice, .. } => choice,
        };
        let letters = self.machine.letters.clone();
        with_pieces(
            &letters,
            &[choice],
            |next| self.try_every_history(&[history, next].concat(), tried),
            |_| Ok(()),
        )
    }
}
