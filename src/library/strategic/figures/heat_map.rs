//! The payoffs of a two-player game as colours.

use crate::eval::games::Strategic;
use crate::library::shared::wording::player_title;
use crate::math::{Budget, Stop};
use crate::render::figures::Figure;
use crate::render::figures::heat_map::{Panel, heat_map};
use crate::render::figures::text::name;

/// Of a game of two players. One panel tells it all where the game is symmetric or its sum is constant.
pub fn of_game(game: &Strategic, budget: &Budget) -> Result<Figure, Stop> {
    let [first, second] = [0, 1].map(|player| name(&player_title(&game.players[player])));
    let panel = |player: usize| {
        let caption = match game.is_chart {
            true => "How often the row beats the column".into(),
            false => {
                format!("Payoffs to {}", [format!("{first} (rows)"), format!("{second} (columns)")][player])
            }
        };
        let cell = |row, column| game.model.payoff(player, &[row, column]).into();
        Panel::new(caption, &game.moves, cell, game.is_chart, budget)
    };
    let count = if game.is_symmetric() || game.model.constant_sum().is_ok() { 1 } else { 2 };
    let panels = (0..count).map(panel).collect::<Result<Vec<_>, _>>()?;
    let title = format!("{}: {}", game.name, if game.is_chart { "win rates" } else { "payoffs" });
    Ok(heat_map(title, &panels, &game.moves))
}
