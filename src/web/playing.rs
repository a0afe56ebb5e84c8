//! A game that the user plays by clicking.

use serde_json::{Value as Json, json};

use super::text;
use super::workspace::Workspace;
use crate::diagnostic::Span;
use crate::document::Document;
use crate::eval::games::Game;
use crate::eval::{Interpreter, Value};
use crate::library::play::{Playthrough, Settings};
use crate::render::html::section;

/// Lists the expressions that are likely to give a game to play.
pub fn playable(interpreter: &Interpreter) -> Vec<String> {
    let expression = |(name, value): (String, Option<Value>)| match value {
        Some(Value::Game(game)) if matches!(*game, Game::Strategic(_) | Game::Sequential(_)) => {
            Some(name)
        }
        Some(Value::Position(_)) => Some(name),
        Some(Value::Closure(closure)) => {
            let function = closure.function();
            (function.is_game() && !function.signature.needs_arguments()).then(|| name + "()")
        }
        _ => None,
    };
    interpreter.definitions().into_iter().filter_map(expression).collect()
}

pub struct OpenGame {
    workspace: Workspace,
    /// This is `None` after an error.
    playthrough: Option<Playthrough>,
    /// The place of the expression that gave the game, where errors are reported.
    span: Span,
    players: Vec<String>,
}

impl OpenGame {
    pub fn new(workspace: Workspace) -> Self {
        Self { workspace, playthrough: None, span: Span::default(), players: Vec::new() }
    }

    pub fn start(&mut self, request: &Json) -> Json {
        let settings = Settings {
            side: request["side"].as_str().map(Into::into),
            seed: request["seed"].as_u64().unwrap_or(0),
            misere: request["misere"] == true,
            has_buttons: true,
        };
        let opening = self.workspace.interpret(|interpreter| {
            let (span, game) = interpreter.evaluate(text(request, "expression")).last?;
            (self.span, self.players) = (span, players(&game));
            interpreter.with_machine(span, |machine| Playthrough::start(&game, &settings, machine))
        });
        let (playthrough, told) = opening.unzip();
        self.playthrough = playthrough;
        self.turn(told)
    }

    pub fn answer(&mut self, line: &str) -> Json {
        let told = self.workspace.interpret(|interpreter| {
            let playthrough = self.playthrough.as_mut()?;
            interpreter.with_machine(self.span, |machine| playthrough.answer(line, machine))
        });
        self.playthrough.take_if(|_| told.is_none());
        self.turn(told)
    }

    fn turn(&self, told: Option<Document>) -> Json {
        json!({
            "html": self.workspace.take_shown() + &told.as_ref().map(section).unwrap_or_default(),
            "moves": self.playthrough.as_ref().map(|open| Vec::from_iter(open.moves())),
            "players": self.players,
        })
    }
}

fn players(game: &Value) -> Vec<String> {
    let Value::Game(game) = game else { return Vec::new() };
    match &**game {
        Game::Strategic(game) => game.players.names().collect(),
        Game::Sequential(game) => game.players.names().collect(),
        Game::Lettered(_) | Game::Coalition(_) => Vec::new(),
    }
}
