//! A person plays a game against best play, a line at a time. Nothing here reads or prints.

use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::games::{Game, Labels};
use crate::eval::{Machine, Value};
use crate::library::shared::arguments::{any_game, takes_no_letters};
use crate::library::shared::menu::Menu;
use crate::library::shared::play::Playable;
use crate::library::{combinatorial, sequential, strategic};
use crate::math::random::Random;

#[derive(Default)]
pub struct Settings {
    /// Whom the person plays; by default the first.
    pub side: Option<String>,
    pub seed: u64,
    pub misere: bool,
    /// The caller offers the moves itself, so no document lists them.
    pub has_buttons: bool,
}

pub struct Playthrough {
    state: Box<dyn Playable>,
    random: Random,
    menu: Menu,
    moves_made: usize,
    is_over: bool,
    has_buttons: bool,
}

impl Playthrough {
    /// Gives the opening words too.
    pub fn start(
        game: &Value,
        settings: &Settings,
        machine: &mut Machine,
    ) -> Result<(Self, Document)> {
        let side = settings.side.as_deref();
        let (state, opening): (Box<dyn Playable>, _) = match game {
            Value::Position(_) | Value::Form(_) | Value::Number(_) => {
                combinatorial::play::start(&game.as_position()?, side, settings.misere, machine)?
            }
            _ if settings.misere => {
                return Err(error!(NotApplicable, "misère play applies only to a position"));
            }
            _ => match &*any_game(game, "what is played")? {
                Game::Lettered(game) => return Err(takes_no_letters("play", game)),
                Game::Strategic(game) => {
                    strategic::play::start(game, seat(&game.players, side)?, machine)?
                }
                Game::Sequential(game) => {
                    sequential::play::start(game, seat(&game.players, side)?, machine)?
                }
                Game::Coalition(game) => {
                    let error = error!(
                        NotApplicable,
                        "`{}` is a coalition game, which has no moves to play", game.name
                    );
                    return Err(error.help("`solve` says how to split what it earns"));
                }
            },
        };
        let mut playthrough = Self {
            state,
            random: Random::new(settings.seed),
            menu: Menu::default(),
            moves_made: 0,
            is_over: false,
            has_buttons: settings.has_buttons,
        };
        let mut opening = Document::default().paragraph(opening);
        if !settings.has_buttons {
            opening = opening.caption("Type a move, or `hint`, `undo` or `quit`.");
        }
        let first = playthrough.advance(machine)?;
        Ok((playthrough, opening.then(first)))
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The moves that `answer` takes now.
    #[cfg(target_family = "wasm")]
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.menu.texts()
    }

    fn advance(&mut self, machine: &mut Machine) -> Result<Document> {
        let (seen, choices) = self.state.advance(machine, &mut self.random)?;
        (self.is_over, self.menu) = (choices.is_empty(), Menu::new(choices));
        Ok(if self.has_buttons { seen } else { seen.then(self.menu.layout(false)) })
    }

    /// A move named like a command is the move; a colon in front makes it the command.
    pub fn answer(&mut self, line: &str, machine: &mut Machine) -> Result<Document> {
        let line = if self.menu.names(line) { line } else { line.trim() };
        let say = |text: &str| Document::default().paragraph(text);
        let command = if self.menu.names(line) {
            String::new()
        } else {
            line.trim_start_matches(':').to_lowercase()
        };
        Ok(match command.as_str() {
            "quit" | "exit" => {
                self.is_over = true;
                Document::default()
            }
            "hint" => say(&self.state.hint(machine)?),
            "moves" | "help" | "?" => {
                self.menu.layout(true).caption("Type a move, or `hint`, `undo` or `quit`.")
            }
            "undo" if self.moves_made == 0 => say("You have made no move to take back."),
            "undo" => {
                self.moves_made -= 1;
                self.state.undo();
                say("Your last move is taken back.").then(self.advance(machine)?)
            }
            _ => match self.menu.find(line) {
                Ok(choice) => {
                    self.moves_made += 1;
                    self.state.choose(choice, &mut self.random).then(self.advance(machine)?)
                }
                Err(complaint) => say(&complaint),
            },
        })
    }
}

fn seat(players: &Labels, side: Option<&str>) -> Result<usize> {
    let Some(side) = side else { return Ok(0) };
    let by_order = || {
        ["first", "second"]
            .iter()
            .position(|name| *name == side)
            .filter(|&place| place < players.len())
    };
    players
        .names()
        .position(|name| name == side)
        .or_else(by_order)
        .map_or_else(|| players.find(&side.into(), "player"), Ok)
}
