//! The built-ins for sequential games.

mod equilibria;
pub mod explain;
pub mod figures;
mod files;
pub mod layout;
pub mod play;
mod profiles;
mod report;
mod structure;
mod zero_sum;

use std::rc::Rc;
use std::sync::Arc;

pub use equilibria::nash;
pub use files::{from_tree, to_tree};
pub use profiles::{given_play, payoffs, profile, regret};
pub use report::{best_play, facts, report};
pub use zero_sum::{optimal, value};

use super::shared::arguments::{any_game, not_applicable};
use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::{Arena, Play, Sequential};
use crate::eval::games::{Game, GameKind, Labels};
use crate::eval::{Builtin, Call, Machine};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::sequential::properties::forgetful_set;

pub fn builtins() -> Vec<Builtin> {
    [equilibria::builtins, profiles::builtins, structure::builtins]
        .into_iter()
        .flat_map(|declare| declare())
        .collect()
}

/// A game with its graph.
#[derive(Clone)]
pub struct Built {
    name: String,
    players: Labels,
    arena: Rc<Arena>,
}

/// The first argument.
fn game(call: &Call) -> Result<Rc<Sequential>> {
    match &*call.get(0, any_game)? {
        Game::Sequential(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, GameKind::Sequential)),
    }
}

/// The first argument, built.
pub fn built(call: &mut Call) -> Result<Built> {
    Built::new(&*game(call)?, call.machine)
}

/// The same, for an analysis that needs perfect recall.
fn recalling(call: &mut Call) -> Result<Built> {
    let game = built(call)?;
    let Some(fault) = game.forgetting() else { return Ok(game) };
    let error =
        error!(NotApplicable, "`{}` needs perfect recall, but in `{}` {fault}", call.name(), game.name);
    Err(call.blame(0, error.help("`size`, `payoffs` and `outcomes` apply to it")))
}

impl Built {
    fn new(game: &Sequential, machine: &mut Machine) -> Result<Self> {
        Ok(Self { name: game.name.clone(), players: game.players.clone(), arena: game.arena(machine)? })
    }

    pub fn model(&self) -> &Arc<SequentialGame> {
        &self.arena.model
    }

    /// Who forgets, and where. Only in a game from a file can anyone.
    fn forgetting(&self) -> Option<String> {
        let set = self.arena.is_from_file().then(|| forgetful_set(self.model()))??;
        let player = self.players.name(self.model().graph.set(set).player as usize);
        Some(format!(
            "`{player}` has forgotten something at the information set {}",
            self.arena.set_name(set)?.brief()
        ))
    }

    fn play(&self, game: Arc<SequentialGame>, profile: Profile) -> Rc<Play> {
        self.rough_play(game, profile, false)
    }

    fn rough_play(&self, game: Arc<SequentialGame>, profile: Profile, is_approximate: bool) -> Rc<Play> {
        Rc::new(Play {
            players: self.players.clone(),
            arena: self.arena.clone(),
            game,
            profile,
            is_approximate,
        })
    }
}
