//! Decides what play the figure of a tree shows: a given profile, best play, or none.

use std::rc::Rc;
use std::sync::Arc;

use super::tree::{MOST_LEVELS, Tree, TreePlay};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::{Play, Replay, Sequential};
use crate::eval::{Call, Value};
use crate::library::sequential::answers::NamedEquilibrium;
use crate::library::sequential::built::Built;
use crate::library::sequential::letters::tree::outline;
use crate::library::sequential::outline::MOST_LEAVES;
use crate::library::sequential::profiles::{Asked, play_of};
use crate::library::sequential::report::{best_play, is_out_of_reach, playable};
use crate::library::sequential::stages::policy_map;
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::per_player;
use crate::library::shared::request::{FigureKind, Plot, Request, fitting};
use crate::render::figures::Figure;
use crate::render::numbers::large_count;
use crate::solve::sequential::letters::parts::Parts;
use crate::solve::sequential::size::size;

/// A figure should come at once, so it finds best play only up to this many edges.
const MOST_SOLVED_EDGES: usize = 50_000;
const MOST_FOLLOWED_HISTORIES: usize = 200_000;

pub fn draw(game: &Sequential, request: &Request, call: &mut Call) -> Result<(FigureKind, Figure)> {
    let game = &match playable(game, call.machine) {
        Err(error) if error.is_for_letters() && request.profile.is_none() => {
            return with_letters(game, request, call)?.ok_or(error);
        }
        built => built?,
    };
    let kinds = [
        (FigureKind::Tree, !game.arena.has_loops),
        (FigureKind::Policy, game.arena.stages.count() > 0),
    ];
    let kind = request.choose(&fitting(kinds))?;
    if kind == FigureKind::Policy && request.is_unmarked {
        return Err(request.only_answers());
    } else if kind == FigureKind::Policy {
        let play = match &request.profile {
            Some(given) => followed(call, game, given)?,
            None => best_play(game, call.budget())?.0,
        };
        return Ok((kind, policy_map(&play, None)?));
    }
    let model = game.model();
    let histories = size(model, call.budget())?.histories;
    let count = large_count(&histories);
    let too_large = |fault: String| {
        error!(TooLarge, "the tree of `{}` has {count} histories, and {fault}", game.name)
            .help("plot a smaller version of the game, or a later stage of it with `at`")
    };
    let branches = model.graph.edges(model.entry.to).len();
    if branches > MOST_LEAVES {
        let all = grouped(branches);
        return Err(too_large(format!("a figure fits {MOST_LEAVES} of its {all} first branches")));
    }
    if request.is_unmarked {
        return Ok((kind, Tree::new(game, &TreePlay::None).draw(&count)));
    }
    let (play, finding) = match &request.profile {
        Some(_) if histories > MOST_FOLLOWED_HISTORIES.into() => {
            let most = grouped(MOST_FOLLOWED_HISTORIES);
            return Err(too_large(format!("a figure follows a profile through at most {most}")));
        }
        Some(given) => {
            let play = followed(call, game, given)?;
            (TreePlay::Given(play), "Everyone follows the given profile.".into())
        }
        None if model.graph.edge_count() > MOST_SOLVED_EDGES => {
            (TreePlay::None, "Best play is left out, because the game is large.".into())
        }
        None => match best_play(game, call.budget()) {
            Ok((play, manner)) => (
                TreePlay::Solved(play),
                format!("Everyone plays {manner}; other play may be as good."),
            ),
            Err(error) if is_out_of_reach(&error) => {
                (TreePlay::None, format!("Best play is left out, because {}.", error.message))
            }
            Err(error) => return Err(error),
        },
    };
    let mut figure = Tree::new(game, &play).draw(&count);
    figure.finding(finding);
    Ok((kind, figure))
}

/// Gives `None` if some move is on an interval.
fn with_letters(game: &Sequential, request: &Request, call: &mut Call) -> Result<Option<Plot>> {
    let replay = &mut Replay::new(game, call.machine);
    let Some(parts) = Parts::new(replay)? else { return Ok(None) };
    let tree = Tree::bare(&game.name, &game.players, outline(replay, MOST_LEVELS)?);
    let mut figure = tree.draw(&large_count(&parts.size().histories));
    if !request.is_unmarked {
        figure.finding("Best play is left out, because the game has letters.".to_string());
    }
    Ok(Some((request.choose(&[FigureKind::Tree])?, figure)))
}

fn followed(call: &mut Call, game: &Built, given: &Value) -> Result<Rc<Play>> {
    let profile = profile_in(given, game);
    let parts = per_player(&profile, "the profile", &game.players);
    let play = parts.and_then(|parts| play_of(call, game, &parts, Asked::AfterAnyDeviations));
    play.map_err(|error| call.blame("profile", error))
}

/// The figure of a computed behaviour, or of a whole profile.
pub fn draw_policy(play: &Play, player: Option<usize>, request: &Request) -> Result<Plot> {
    if play.arena.stages.count() == 0 || !Arc::ptr_eq(&play.game, &play.arena.model) {
        let error = error!(WrongType, "there is no figure for a behaviour that goes by histories");
        return Err(error.help("to see a profile on its tree, write `plot(g, profile)`"));
    }
    Ok((request.choose(&[FigureKind::Policy])?, policy_map(play, player)?))
}

/// An equilibrium stands for its profile, and so does a map `{mix: …}` that the user wrote.
fn profile_in(given: &Value, game: &Built) -> Value {
    match given.answer::<NamedEquilibrium>() {
        Some(equilibrium) => equilibrium.play.value(),
        None if game.players.contains(&Value::from("mix")) => given.clone(),
        None => given.field("mix").unwrap_or(given).clone(),
    }
}
