//! Says in words, with the game's own numbers, why a property fails.

use super::layout as layouts;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::math::Rational;
use crate::model::coalition::{Coalition, CoalitionGame};
use crate::render::numbers::cell;

fn amount(game: &Coalitional, number: &Rational) -> String {
    layouts::amount(game, &game.signed(number))
}

/// "{a, b} earns 5"
pub fn has(game: &Coalitional, model: &CoalitionGame, coalition: &[usize]) -> String {
    format!(
        "{} {} {}",
        game.coalition_name(coalition),
        if game.is_cost { "pays" } else { "earns" },
        amount(game, &model.worth(coalition))
    )
}

pub fn no_imputation(game: &Coalitional, model: &CoalitionGame) -> String {
    let alone: Rational = (0..model.players()).map(|player| model.worth(&[player])).sum();
    let (verb, worse) = if game.is_cost { ("pay", "more") } else { ("earn", "less") };
    format!(
        "together the players {verb} {}, which is {worse} than the {} that they {verb} alone",
        amount(game, &model.total_worth()),
        amount(game, &alone)
    )
}

/// Two coalitions that do better apart than as their union and their overlap.
pub fn better_apart(game: &Coalitional, model: &CoalitionGame, [first, second]: &[Coalition; 2]) -> String {
    let is_in = |coalition: &Coalition, player: &usize| coalition.binary_search(player).is_ok();
    let union =
        Vec::from_iter((0..model.players()).filter(|player| is_in(first, player) || is_in(second, player)));
    let overlap = Vec::from_iter(first.iter().copied().filter(|player| is_in(second, player)));
    if matches!(model, CoalitionGame::Voting(_)) {
        let both = format!("{} and {} both win", game.coalition_name(first), game.coalition_name(second));
        return match overlap.is_empty() {
            true => format!("{both}, with no member in common"),
            false => format!("{both}, but their overlap {} loses", game.coalition_name(&overlap)),
        };
    }
    let (apart, merged) =
        (format!("{} and {}", has(game, model, first), has(game, model, second)), has(game, model, &union));
    if overlap.is_empty() {
        return format!("{apart}, but {merged}");
    }
    let [before, after] = [[first, second], [&union, &overlap]]
        .map(|pair| amount(game, &pair.iter().map(|coalition| model.worth(coalition)).sum()));
    format!(
        "{apart}, {before} in all; but their union {merged} and their overlap {}, {after} in all",
        has(game, model, &overlap)
    )
}

pub fn falls(game: &Coalitional, model: &CoalitionGame, [smaller, larger]: &[Coalition; 2]) -> String {
    if smaller.is_empty() {
        return format!("{}, which is less than nothing", has(game, model, larger));
    }
    format!("{}, but {}", has(game, model, smaller), has(game, model, larger))
}

pub fn blocks(
    game: &Coalitional,
    model: &CoalitionGame,
    allocation: &[Rational],
    coalition: &[usize],
) -> String {
    let share = amount(game, &coalition.iter().map(|&player| &allocation[player]).sum());
    format!("on its own {}, but its share is {share}", has(game, model, coalition))
}

/// A balanced family whose demands exceed what there is.
pub fn empty_core(game: &Coalitional, model: &CoalitionGame, family: &[(Coalition, Rational)]) -> Document {
    let demand: Rational = family.iter().map(|(coalition, weight)| model.worth(coalition) * weight).sum();
    let (demand, total) = (amount(game, &demand), amount(game, &model.total_worth()));
    let rows = family.iter().map(|(coalition, weight)| {
        vec![
            Cell::text(game.coalition_name(coalition)),
            Cell::number(amount(game, &model.worth(coalition))),
            cell(weight),
        ]
    });
    let shortfall = match game.is_cost {
        true => format!("so weighted these coalitions would pay at most {demand}, but the bill is {total}"),
        false => format!("so weighted these coalitions demand {demand}, but there is only {total} to share"),
    };
    Document::default()
        .paragraph("The core is empty: whatever the split, one of these coalitions does better by leaving.")
        .table(["coalition", if game.is_cost { "cost" } else { "worth" }, "weight"], rows)
        .caption(format!("Each player's weights add up to 1, and {shortfall}."))
}

/// "France and Italy", or "players 1 and 2", since a bare number would read as a count.
pub fn names(game: &Coalitional, players: &[usize]) -> String {
    let lead = match players {
        _ if !players.iter().all(|&player| game.players[player].is_number()) => "",
        [_] => "player ",
        _ => "players ",
    };
    format!("{lead}{}", listed(players.iter().map(|&player| game.players.name(player)), "and"))
}
