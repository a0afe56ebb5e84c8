//! The figures of a sequential game.

mod outline;
mod tree;

use std::rc::Rc;

use super::{best_play, given_play};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Result, error};
use crate::eval::games::sequential::{Play, Sequential};
use crate::eval::{Call, Value};
use crate::library::shared::request::{Kind, Request};
use crate::math::Integer;
use crate::render::figures::Figure;
use crate::render::numbers::large_count;
use crate::solve::sequential::size::size;
use tree::{MOST_LEAVES, Tree};

/// best play in a game of this many edges,
const MOST_SOLVED_EDGES: usize = 50_000;
/// and follows a given profile through this many histories.
const MOST_FOLLOWED_HISTORIES: usize = 200_000;

pub fn draw(game: &Sequential, request: &Request, call: &mut Call) -> Result<(Kind, Figure)> {
    let (kind, arena) = (request.choose(&[Kind::Tree])?, game.arena(call.machine)?);
    let (model, histories) = (&arena.model, size(&arena.model, call.budget())?.histories);
    let (branches, count) = (model.graph.edges(model.entry.to).len(), large_count(&histories));
    let too_large = |fault: String| {
        error!(TooLarge, "the tree of `{}` has {count} histories, {fault}", game.name)
            .help("plot a smaller version of the game, or a later stage of it with `at`")
    };
    if branches > MOST_LEAVES {
        return Err(too_large(format!(
            "and a figure has room for {MOST_LEAVES} of its {} first branches",
            grouped(branches)
        )));
    }
    let (play, finding): (Option<Rc<Play>>, String) = match &request.profile {
        Some(_) if histories > Integer::from(MOST_FOLLOWED_HISTORIES) => {
            return Err(too_large(format!(
                "and a figure follows a profile through {}",
                grouped(MOST_FOLLOWED_HISTORIES)
            )));
        }
        Some(profile) => {
            // An equilibrium stands for its profile.
            let profile = profile
                .field("mix")
                .filter(|_| !game.players.contains(&Value::from("mix")))
                .unwrap_or(profile);
            (Some(given_play(call, profile)?), "Everyone follows the given profile.".into())
        }
        None if model.graph.edge_count() > MOST_SOLVED_EDGES => {
            (None, "Left out for the game's size: best play.".into())
        }
        None => match best_play(game, call.machine) {
            Ok((play, manner)) => {
                (Some(play), format!("Everyone plays {manner}; other play may be as good."))
            }
            Err(error) if matches!(error.code, Code::TooLarge | Code::NotApplicable | Code::Undecided) => {
                (None, format!("Left out: best play, because {}.", error.message))
            }
            Err(error) => return Err(error),
        },
    };
    let subject = Tree {
        name: &game.name,
        players: &game.players,
        arena: &arena,
        play: play.as_deref(),
        is_whole: request.profile.is_none(),
    };
    let mut figure = tree::tree(&subject, &count);
    figure.finding(finding);
    Ok((kind, figure))
}
