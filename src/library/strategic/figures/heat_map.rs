//! The payoffs of a two-player game as colours.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::eval::games::Strategic;
use crate::library::shared::wording::{best_first, player_title};
use crate::math::Budget;
use crate::render::figures::Figure;
use crate::render::figures::heat_map::{Panel, heat_map};
use crate::render::figures::text::name;
use crate::solve::balance::tiers::tiers;

/// One panel is enough where the game is symmetric or its sum is constant.
pub fn of_game(game: &Strategic, is_unmarked: bool, budget: &Budget) -> Result<Figure> {
    let order = if game.is_chart() && !is_unmarked {
        vec![best_first(&tiers(game.model.view(0), budget)?.by_move); 2]
    } else {
        game.model.all_moves()
    };
    let headers = [0, 1].map(|axis| game.moves[axis].part(&order[axis]));
    let panel = |player: usize| {
        let caption = if game.is_chart() {
            let order = if is_unmarked { "" } else { ", best tier first" };
            format!("How often the row beats the column{order}")
        } else {
            format!(
                "Payoffs to {} ({})",
                name(&player_title(&game.players[player])),
                ["rows", "columns"][player]
            )
        };
        let cell = |row: usize, column: usize| {
            game.model.payoff(player, &[order[0][row], order[1][column]]).into()
        };
        Panel::new(caption, &headers, cell, game.is_chart(), budget)
    };
    let count = if game.is_symmetric() || game.model.constant_sum().is_ok() { 1 } else { 2 };
    let panels: Vec<Panel> = (0..count).map(panel).try_collect()?;
    let title = format!("{}: {}", game.name, if game.is_chart() { "win rates" } else { "payoffs" });
    Ok(heat_map(title, &panels, &headers))
}
