//! Runs the steps `show`, which building a game skips.

use super::script::Instruction;
use super::{Arena, Sequential, Start};
use crate::diagnostic::{At, Result};
use crate::eval::games::Picture;
use crate::eval::machine::Machine;
use crate::eval::value::Value;
use crate::model::sequential::Edge;

/// Play that makes no pick may go on for ever.
const MOST_STAGES: usize = 1_000;

impl Sequential {
    pub fn has_pictures(&self) -> bool {
        let mut steps = self.start.iter().flat_map(|start| start.script.instructions());
        steps.any(|step| matches!(step, Instruction::Show(_)))
    }

    /// The last picture that is shown before anything is chosen or drawn.
    pub fn opening_picture(&self, machine: &mut Machine) -> Result<Option<Picture>> {
        let start = self.start.as_ref().filter(|_| self.has_pictures());
        start.map_or(Ok(None), |start| start.picture(std::iter::empty(), machine))
    }

    /// The last picture that is shown along a path, from its last merged stage on.
    pub fn picture(
        &self,
        arena: &Arena,
        path: &[Edge],
        machine: &mut Machine,
    ) -> Result<Option<Picture>> {
        let Some(start) = self.start.as_ref().filter(|_| self.has_pictures()) else {
            return Ok(None);
        };
        let mut stages = path.iter().enumerate().rev();
        let last = stages.find_map(|(place, edge)| Some((place, arena.stages.at(edge.to)?)));
        let (place, start) =
            last.map_or((0, start.clone()), |(place, own)| (place, start.at(&own)));
        let picks = path[place + 1..].iter().map(|edge| arena.label(edge.step).clone());
        start.picture(picks, machine)
    }
}

impl Start {
    fn picture(
        &self,
        picks: impl Iterator<Item = Value>,
        machine: &mut Machine,
    ) -> Result<Option<Picture>> {
        let base = machine.stack.len();
        let picture = self.last_shown(picks, machine);
        machine.shrink_stack(base);
        picture
    }

    fn last_shown(
        &self,
        mut picks: impl Iterator<Item = Value>,
        machine: &mut Machine,
    ) -> Result<Option<Picture>> {
        let (mut cursor, mut last, mut stages) = (self.first_cursor(machine)?, None, 0);
        cursor.wants_pictures = true;
        while stages < MOST_STAGES {
            match self.next_event(&mut cursor, machine)? {
                Instruction::Show(picture) => {
                    let shown = machine.eval(picture, &self.frame(&cursor))?;
                    last = Some(Picture::new(&shown).at(picture.span)?);
                }
                Instruction::Pick(pick) => match picks.next() {
                    Some(picked) => machine.bind(&pick.variable, picked, &self.frame(&cursor))?,
                    None => break,
                },
                Instruction::Go { stage, arguments, span } => {
                    cursor = self.go(*stage, arguments, &cursor, machine).at(*span)?;
                    stages += 1;
                }
                Instruction::End => break,
                _ => {}
            }
        }
        Ok(last)
    }
}
