//! Reads the game that a built-in is asked about, and builds its graph.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::{Arena, Play, Sequential};
use crate::eval::games::{Game, GameKind, Labels};
use crate::eval::{Call, Machine, Subject};
use crate::library::shared::arguments::{any_game, not_applicable};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::sequential::properties::forgetful_set;

/// A game with its graph.
pub struct Built {
    pub name: String,
    pub players: Labels,
    pub arena: Rc<Arena>,
}

pub fn unbuilt(call: &Call) -> Result<Rc<Sequential>> {
    match &*call.get(Subject, any_game)? {
        Game::Sequential(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, GameKind::Sequential)),
    }
}

pub fn built(call: &mut Call) -> Result<Built> {
    Built::new(&*unbuilt(call)?, call.machine)
}

/// The game with the graph of its stages, which may loop. Its recall must be perfect.
pub fn staged(call: &mut Call) -> Result<Built> {
    let game = Built::staged(&*unbuilt(call)?, call.machine)?;
    recalling(call, game)
}

pub fn with_perfect_recall(call: &mut Call) -> Result<Built> {
    let game = built(call)?;
    recalling(call, game)
}

pub fn recalling(call: &Call, game: Built) -> Result<Built> {
    game.need_perfect_recall(&format!("`{}`", call.name())).map_err(|error| {
        call.blame(Subject, error.help("`size`, `payoffs` and `outcomes` apply to it"))
    })?;
    Ok(game)
}

impl Built {
    pub fn new(game: &Sequential, machine: &mut Machine) -> Result<Self> {
        Ok(Self::on(game, game.arena(machine)?))
    }

    pub fn staged(game: &Sequential, machine: &mut Machine) -> Result<Self> {
        Ok(Self::on(game, game.stages(machine)?))
    }

    pub fn on(game: &Sequential, arena: Rc<Arena>) -> Self {
        Self { name: game.name.clone(), players: game.players.clone(), arena }
    }

    pub fn model(&self) -> &Arc<SequentialGame> {
        &self.arena.model
    }

    /// Says who forgets, and where. That can happen only in a game from a file.
    pub fn forgetting(&self) -> Option<String> {
        let set = self.arena.is_from_file().then(|| forgetful_set(self.model()))??;
        let player = self.players.name(self.model().graph.player(set));
        let set = self.arena.set_name(set)?.brief();
        Some(format!("`{player}` has forgotten something at the information set {set}"))
    }

    pub fn need_perfect_recall(&self, analysis: &str) -> Result<()> {
        let Some(fault) = self.forgetting() else { return Ok(()) };
        let name = &self.name;
        Err(error!(NotApplicable, "{analysis} needs perfect recall, but in `{name}` {fault}"))
    }

    pub fn play(&self, game: Arc<SequentialGame>, profile: Profile) -> Play {
        Play {
            players: self.players.clone(),
            arena: self.arena.clone(),
            game,
            profile,
            is_approximate: false,
        }
    }
}
