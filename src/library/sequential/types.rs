//! Private types: what a player has seen of the draws that open a game, where another has not.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::wording::listed;
use crate::eval::games::sequential::{Arena, Play, first_paths};
use crate::library::shared::steps::who;
use crate::math::{Budget, Rational};
use crate::model::sequential::{END, Edge, SequentialGame};
use crate::render::numbers::as_written;
use crate::solve::sequential::beliefs::Histories;

/// Types are told apart only in a game with at most this many deals and edges.
const MOST_DEALS: usize = 2_000;
const MOST_EDGES: usize = 20_000;

/// The paths from the entry to the first choice, each with its probability.
fn deals(arena: &Arena, game: &SequentialGame) -> Vec<(Vec<Edge>, Rational)> {
    if arena.is_public || arena.is_looping() || game.graph.edge_count() > MOST_EDGES {
        return Vec::new();
    }
    let (mut deals, mut open) = (Vec::new(), vec![(vec![game.entry], Rational::ONE)]);
    while let Some((path, probability)) = open.pop() {
        let node = path[path.len() - 1].to;
        if deals.len() == MOST_DEALS {
            return Vec::new();
        } else if node == END || game.graph.set_of(node).is_some() {
            deals.push((path, probability));
            continue;
        }
        for &edge in game.graph.edges(node).iter().rev() {
            open.push(([&path[..], &[edge]].concat(), &probability * &game.step(edge).probability));
        }
    }
    deals
}

/// A game from a file says what is seen only of the player who moves next.
fn type_of(arena: &Arena, game: &SequentialGame, player: usize, path: &[Edge]) -> String {
    match game.graph.set_at(path[path.len() - 1].to) {
        Some(set) if set.player as usize == player => arena.seen_text(set.origin, path),
        _ => arena.seen_items(player, path).join(", "),
    }
}

/// The players whose type some other player cannot tell.
fn informed(arena: &Arena, game: &SequentialGame, deals: &[(Vec<Edge>, Rational)]) -> Vec<usize> {
    let types = |player| deals.iter().map(move |(path, _)| type_of(arena, game, player, path));
    let types = (0..game.players).map(|player| types(player).collect_vec()).collect_vec();
    let is_hidden = |own: &Vec<String>, other: &Vec<String>| {
        own.iter().zip(other).unique().count() > other.iter().unique().count()
    };
    types.iter().positions(|own| types.iter().any(|other| is_hidden(own, other))).collect()
}

/// Whether chance deals private types, after which nobody sees anything before they move.
pub fn is_bayesian(arena: &Arena) -> bool {
    let game = &*arena.model;
    let mut is_unseen =
        !arena.is_from_file() && !informed(arena, game, &deals(arena, game)).is_empty();
    first_paths(
        game,
        |_, _| true,
        |set, path| {
            let dealt = path.iter().position(|edge| game.graph.set_of(edge.to).is_some());
            let since = &path[dealt.map_or(path.len(), |last| last + 1)..];
            is_unseen = is_unseen && arena.seen_items(game.graph.player(set), since).is_empty();
            is_unseen
        },
    );
    is_unseen
}

/// "guest gets 3 with kind = strong and 2 with kind = weak"
pub fn gains_by_type(play: &Play) -> Option<String> {
    let (arena, game, budget) = (&*play.arena, &*play.game, &Budget::default());
    let deals = deals(arena, game);
    let informed = Some(informed(arena, game, &deals)).filter(|players| !players.is_empty())?;
    let values =
        Histories::new(play.game.clone(), budget).ok()?.values(&play.profile, budget).ok()?;
    let gains = |&player: &usize| {
        let mut sums: IndexMap<String, [Rational; 2]> = IndexMap::new();
        for (path, probability) in &deals {
            let later = &values[path[path.len() - 1].to as usize][player];
            let [earned, weight] = sums.entry(type_of(arena, game, player, path)).or_default();
            *earned += (&game.paid_along(path)[player] + later) * probability;
            *weight += probability;
        }
        let gain = |(name, [earned, weight]): (String, [Rational; 2])| {
            let name = if name.is_empty() { "nothing seen" } else { &name };
            format!("{} with {name}", as_written(&play.players)(&(earned / weight)))
        };
        format!("{} gets {}", who(&play.players, player), listed(sums.into_iter().map(gain), "and"))
    };
    Some(informed.iter().map(gains).join("; "))
}
