//! Phrases that the worked steps of strategic games share.

use crate::diagnostic::wording::listed;
use crate::eval::Question;
use crate::eval::games::Strategic;
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::steps::label_name;
use crate::library::shared::wording::{player_title, spanned};

pub fn who(game: &Strategic, player: usize) -> String {
    player_title(&game.players[player])
}

pub fn both_players(game: &Strategic) -> [String; 2] {
    [who(game, 0), who(game, 1)]
}

/// The typed answer of the built-in that is being explained.
pub fn answer<'a, T: Answer>(question: &Question<'a>) -> &'a T {
    question.result.answer().expect("a built-in is explained with its own result")
}

pub fn move_name(game: &Strategic, player: usize, choice: usize) -> String {
    label_name(&game.moves[player], choice, "move")
}

/// Names moves as "rock and paper", or as "moves 1 and 2".
pub fn move_names(game: &Strategic, player: usize, choices: &[usize], conjunction: &str) -> String {
    let labels = &game.moves[player];
    if choices.len() > 1 && choices.iter().all(|&choice| labels[choice].is_number()) {
        let noun = if conjunction == "or" { "move" } else { "moves" };
        return format!("{noun} {}", spanned(labels, choices, conjunction));
    }
    listed(choices.iter().map(|&choice| move_name(game, player, choice)), conjunction)
}

/// The letter for a player's shares.
pub fn letter(player: usize) -> &'static str {
    ["p", "q"][player]
}

/// A share is numbered by its move's place in the game: "p1", "p3".
pub fn unknowns(player: usize, choices: &[usize]) -> Vec<String> {
    choices.iter().map(|choice| format!("{}{}", letter(player), choice + 1)).collect()
}
