//! Says in words, with the game's own numbers, why a property fails.

use itertools::Itertools;

use crate::diagnostic::wording::listed;
use crate::document::Document;
use crate::eval::games::Coalitional;
use crate::math::Rational;
use crate::model::coalition::{Coalition, CoalitionGame, total_of};
use crate::render::numbers::cell;
use crate::solve::coalition::core::BalancedCollection;
use crate::solve::coalition::properties::Property;
use crate::solve::coalition::worked::comparisons::totals;

/// Writes "{a, b} earns 5".
pub fn earns(game: &Coalitional, model: &CoalitionGame, coalition: &[usize]) -> String {
    format!(
        "{} {}s {}",
        game.coalition_name(coalition),
        game.terms().earn,
        game.worth_text(&model.worth(coalition))
    )
}

pub fn no_imputation(game: &Coalitional, model: &CoalitionGame) -> String {
    let alone: Rational = model.singleton_worths().iter().sum();
    let (verb, worse) = (game.terms().earn, if game.is_cost { "more" } else { "less" });
    format!(
        "together the players {verb} {}, which is {worse} than the {} that they {verb} alone",
        game.worth_text(&model.total_worth()),
        game.worth_text(&alone)
    )
}

/// Says how two coalitions do better apart than as their union and their intersection.
pub fn better_apart(game: &Coalitional, model: &CoalitionGame, pair: &[Coalition; 2]) -> String {
    let comparison = Property::Convex.comparison(pair.clone());
    let (union, overlap) = (&comparison[1][0], comparison[1].get(1));
    if matches!(model, CoalitionGame::Voting(_)) {
        let both = pair.iter().map(|coalition| game.coalition_name(coalition)).join(" and ");
        return match overlap.map(|overlap| game.coalition_name(overlap)) {
            None => format!("{both} both win, with no member in common"),
            Some(overlap) => format!("{both} both win, but their intersection {overlap} loses"),
        };
    }
    let apart = pair.iter().map(|coalition| earns(game, model, coalition)).join(" and ");
    let merged = earns(game, model, union);
    let Some(overlap) = overlap else { return format!("{apart}, but {merged}") };
    let [before, after] = totals(model, &comparison).map(|total| game.worth_text(&total));
    format!(
        "{apart}, {before} in all; but their union {merged} and their intersection {}, {after} in \
         all",
        earns(game, model, overlap)
    )
}

pub fn falls(
    game: &Coalitional,
    model: &CoalitionGame,
    [smaller, larger]: &[Coalition; 2],
) -> String {
    if smaller.is_empty() {
        return format!("{}, which is less than nothing", earns(game, model, larger));
    }
    format!("{}, but {}", earns(game, model, smaller), earns(game, model, larger))
}

pub fn blocks(
    game: &Coalitional,
    model: &CoalitionGame,
    allocation: &[Rational],
    coalition: &[usize],
) -> String {
    let share = game.worth_text(&total_of(allocation, coalition));
    format!("on its own {}, but its share is {share}", earns(game, model, coalition))
}

/// Shows a balanced collection whose demands exceed what there is.
pub fn empty_core(
    game: &Coalitional,
    model: &CoalitionGame,
    collection: &BalancedCollection,
) -> Document {
    let demand = game.worth_text(
        &collection.iter().map(|(coalition, weight)| model.worth(coalition) * weight).sum(),
    );
    let total = game.worth_text(&model.total_worth());
    let rows = collection.iter().map(|(coalition, weight)| {
        vec![game.coalition_cell(coalition), game.worth_cell(&model.worth(coalition)), cell(weight)]
    });
    let shortfall = if game.is_cost {
        format!("would pay at most {demand}, but the bill is {total}")
    } else {
        format!("demand {demand}, but there is only {total} to share")
    };
    Document::default()
        .paragraph(
            "The core is empty: whatever the allocation, one of these coalitions does better by \
             leaving.",
        )
        .table(["coalition", game.terms().worth, "weight"], rows)
        .caption(format!(
            "The weights are balanced: each player's add up to 1. With them, these coalitions \
             {shortfall}."
        ))
}

/// Writes "France and Italy", or "players 1 and 2", since a bare number would read as a count.
pub fn names(game: &Coalitional, players: &[usize]) -> String {
    let lead = match players {
        _ if !players.iter().all(|&player| game.players[player].is_number()) => "",
        [_] => "player ",
        _ => "players ",
    };
    format!("{lead}{}", listed(players.iter().map(|&player| game.players.name(player)), "and"))
}
