//! The figures of coalition games and of sequential games.

use std::rc::Rc;

use super::request::{Kind, Request, fitting};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Result, error};
use crate::eval::games::Coalitional;
use crate::eval::games::sequential::{Play, Sequential};
use crate::eval::{Call, Value};
use crate::library::sequential::{best_play, given_play};
use crate::math::Integer;
use crate::model::coalition::Allocation;
use crate::render::figures::Figure;
use crate::render::figures::bars::{self, Bar, Group};
use crate::render::figures::core::{self as drawing, Imputations, Solutions};
use crate::render::figures::tree::{self, MOST_LEAVES, Tree};
use crate::render::numbers::large_count;
use crate::solve::coalition::{core, nucleolus, power};
use crate::solve::sequential::size::size;

/// A figure should come at once. It has the nucleolus of this many players at most,
const MOST_PLAYERS: usize = 16;
/// best play in a game of this many edges,
const MOST_SOLVED_EDGES: usize = 50_000;
/// and follows a given profile through this many histories.
const MOST_FOLLOWED_HISTORIES: usize = 200_000;

pub fn coalition(game: &Coalitional, request: &Request, call: &mut Call) -> Result<(Kind, Figure)> {
    let (model, budget) = (game.model(call.machine)?, call.budget());
    let shapley = power::shapley(model, budget)?;
    let imputations = Imputations::of(model, &shapley);
    let kind = request.choose(&fitting([(Kind::Core, imputations.is_some()), (Kind::Bars, true)]))?;
    let is_small = model.players() <= MOST_PLAYERS;
    let nucleolus = if is_small { nucleolus::nucleolus(model, budget)? } else { None };
    if let (Kind::Core, Some(imputations)) = (kind, &imputations) {
        let solutions = Solutions { vertices: core::vertices(model, None, budget)?.0, shapley, nucleolus };
        return Ok((kind, drawing::core(game, model, imputations, &solutions)));
    }
    let group = |name: &str, split: &Allocation| Group {
        name: name.into(),
        bars: game
            .players
            .names()
            .zip(split)
            .map(|(name, share)| Bar::new(name, game.signed(share).into()))
            .collect(),
    };
    let groups =
        [Some(group("Shapley value", &shapley)), nucleolus.as_ref().map(|split| group("nucleolus", split))];
    let title = format!("{}: what each player {}", game.name, if game.is_cost { "pays" } else { "gets" });
    let mut figure = bars::bars(&title, groups.into_iter().flatten().collect(), false);
    match (is_small, &nucleolus) {
        (false, _) => figure.finding("Left out for the game's size: the nucleolus."),
        (true, None) => figure.finding("There is no nucleolus, since the players do better alone."),
        _ if model.players() == 3 && imputations.is_none() => {
            figure
                .finding("The players gain too little by all joining for a triangle of splits to be drawn.");
        }
        _ => {}
    }
    Ok((kind, figure))
}

pub fn sequential(game: &Sequential, request: &Request, call: &mut Call) -> Result<(Kind, Figure)> {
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
