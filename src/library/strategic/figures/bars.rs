//! Mixes and ranges of shares as bars.

use crate::diagnostic::Result;
use crate::eval::Value;
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::request::{FigureKind, Plot, Request};
use crate::library::shared::wording::player_title;
use crate::library::strategic::best_play;
use crate::library::strategic::equilibria::shares;
use crate::math::Budget;
use crate::model::mix::Mix;
use crate::render::figures::Figure;
use crate::render::figures::bars::{Bar, Group, bars};
use crate::solve::strategic::equilibrium::Equilibrium;
use crate::solve::strategic::usage::Range;
use itertools::Itertools;

/// An answer leaves any other kind of figure to be drawn from its plain data.
pub fn if_asked(request: &Request, draw: impl FnOnce() -> Result<Figure>) -> Option<Result<Plot>> {
    let kind = request.choose(&[FigureKind::Bars]).ok()?;
    Some(draw().map(|figure| (kind, figure)))
}

fn group(game: &Strategic, player: usize, shares: impl IntoIterator<Item: Into<Value>>) -> Group {
    let bars =
        game.moves[player].names().zip(shares).map(|(name, share)| Bar::new(name, share.into()));
    Group { name: player_title(&game.players[player]), bars: bars.collect() }
}

fn groups(game: &Strategic, found: &Equilibrium) -> Result<Vec<Group>> {
    (0..found.mixes.len()).map(|player| Ok(group(game, player, shares(found, player)?))).collect()
}

pub fn profile(game: &Strategic, mixes: &[Mix; 2]) -> Figure {
    bars("Shares", [0, 1].map(|player| group(game, player, &mixes[player])).into(), true)
}

pub fn equilibria(game: &Strategic, equilibria: &[Equilibrium]) -> Result<Figure> {
    if let [only] = equilibria {
        return Ok(bars("An equilibrium", groups(game, only)?, true));
    }
    let mut all = Vec::new();
    for (found, number) in equilibria.iter().zip(1..) {
        let numbered = |group: Group| Group { name: format!("{number}. {}", group.name), ..group };
        all.extend(groups(game, found)?.into_iter().map(numbered));
    }
    Ok(bars("Equilibria", all, true))
}

pub fn ranges(moves: &Labels, ranges: &[Range]) -> Figure {
    let ranges = moves
        .names()
        .zip(ranges)
        .map(|(name, (least, most))| Bar::range(name, least.into(), most.into()));
    bars("Ranges", vec![Group { name: String::new(), bars: ranges.collect() }], true)
}

pub fn of_game(game: &Strategic, budget: &Budget) -> Result<Figure> {
    let found = best_play(game, budget)?;
    let mut groups = groups(game, &found)?;
    if game.is_symmetric() && found.mixes.iter().all_equal() {
        groups.truncate(1);
        groups[0].name = "each player".into();
    }
    let subject = if game.model.is_matrix_game() { "best play" } else { "an equilibrium" };
    let mut figure = bars(&format!("{}: {subject}", game.name), groups, true);
    figure.finding("Other play may be as good.");
    Ok(figure)
}
