//! Plays a game with letters or intervals in every way, so that its errors show.

use std::rc::Rc;

use indexmap::IndexSet;

use super::stages::StageKey;
use super::{Hiding, Replay};
use crate::diagnostic::{Code, Result};
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::Turn;
use crate::solve::strategic::letters::intervals::{Choice, with_pieces};

impl Replay<'_> {
    pub fn try_everything(mut self) -> Result<()> {
        self.is_trying = true;
        let mut stages = IndexSet::new();
        self.try_every_history(&[], &mut stages)?;
        if stages.is_empty() || self.game.is_discounted() {
            return Ok(());
        }
        // A game passes that has a move on an interval, or very many stages.
        match self.circuit(Hiding::Allowed) {
            Ok(Some(circuit)) => circuit.check_endless_play(self.game, &self.machine.letters),
            Err(error) if error.code != Code::TooLarge => Err(error),
            _ => Ok(()),
        }
    }

    /// Play is not followed into a stage with plain arguments that has been tried before.
    fn try_every_history(
        &mut self,
        history: &[Move],
        tried: &mut IndexSet<StageKey>,
    ) -> Result<()> {
        let scene = self.scene(history)?;
        if let Some((stage, before)) = scene.stage.filter(|_| scene.position.is_public)
            && before == scene.seen.len()
            && stage.arguments.iter().all(|own| own.without_letters().is_key())
            && !tried.insert(stage.key())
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
