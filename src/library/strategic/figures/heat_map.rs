//! The payoffs of a two-player game as colours.

use crate::eval::games::Strategic;
use crate::library::shared::wording::player_title;
use crate::math::{Budget, Stop};
use crate::render::figures::Figure;
use crate::render::figures::heat_map::{Panel, heat_map};
use crate::render::figures::text::name;

/// One panel is enough where the game is symmetric or its sum is constant.
pub fn of_game(game: &Strategic, budget: &Budget) -> Result<Figure, Stop> {
    let panel = |player: usize| {
        let caption = if game.is_chart {
            "How often the row beats the column".into()
        } else {
            format!(
                "Payoffs to {} ({})",
                name(&player_title(&game.players[player])),
                ["rows", "columns"][player]
            )
        };
        let cell = |row, column| game.model.payoff(player, &[row, column]).into();
        Panel::new(caption, &game.moves, cell, game.is_chart, budget)
    };
    let count = if game.is_symmetric() || game.model.constant_sum().is_ok() { 1 } else { 2 };
    let panels = (0..count).map(panel).collect::<Result<Vec<_>, _>>()?;
    let title = format!("{}: {}", game.name, if game.is_chart { "win rates" } else { "payoffs" });
    Ok(heat_map(title, &panels, &game.moves))
}
