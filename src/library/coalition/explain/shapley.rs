//! `shapley`: the marginal contributions, by order of joining or by place in the order.

use super::{conclusion, small_table};
use crate::diagnostic::Result;
use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::game;
use crate::library::shared::steps::{MOST_MOVES, omitting, operand, shown, step, who};
use crate::library::strategic::layout::row;
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, CoalitionGame, WorthTable};
use crate::solve::coalition::worked::marginals::{by_order, by_place, mean};
use itertools::{Itertools, chain};

/// Up to this many players, every order of joining is shown.
const MOST_ORDERED: usize = 4;
/// Up to this many players, the contributions are averaged by the player's place in the order.
const MOST_PLACED: usize = 16;
const MOST_COLUMNS: usize = 6;

pub fn shapley(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let is_sampled = !call.is_absent("samples");
    let document = Document::default()
        .paragraph(format!(
            "Let the players join one at a time. A player's marginal contribution is what they \
             add to the {} of those who are already there. The Shapley value is its average over \
             all orders of joining.",
            game.terms().worth
        ))
        .then(one_order(call, game)?);
    let Some(table) = small_table(call, game, if is_sampled { 0 } else { MOST_PLACED })? else {
        let rest = if is_sampled {
            format!(
                "Do the same for {} random orders, which are left out here, and average.",
                call.value("samples").brief()
            )
        } else {
            format!(
                "The other orders of {} players are too many to show. The averages are:",
                grouped(game.players.len())
            )
        };
        return Ok(document
            .heading("Average over the orders")
            .paragraph(rest)
            .then(shown(question.result)));
    };
    let (steps, shares) = if table.players() <= MOST_ORDERED {
        all_orders(game, &table)
    } else {
        all_places(game, &table, call.budget())?
    };
    Ok(document.then(steps).paragraph(conclusion(game, &shares)))
}

fn one_order(call: &mut Call, game: &Coalitional) -> Result<Document> {
    let order = Vec::from_iter(0..game.players.len());
    let (first, last) = match game.known_model() {
        // In a long vote, all that matters happens around the player who reaches the quota.
        Some(model @ CoalitionGame::Voting(_)) if order.len() > MOST_MOVES => {
            let pivot = order.partition_point(|&player| model.worth(&order[..=player]).is_zero());
            (pivot.saturating_sub(1), order.len().min(pivot + 2))
        }
        _ => (0, order.len().min(MOST_MOVES)),
    };
    let mut rows = Vec::new();
    let mut before = game.worth(call.machine, &order[..first])?;
    for player in first..last {
        let after = game.worth(call.machine, &order[..=player])?;
        let working =
            format!("{} - {} =", game.worth_text(&after), operand(game.worth_text(&before)));
        rows.push(vec![
            Cell::text(game.players.name(player)),
            game.coalition_cell(&order[..=player]),
            game.worth_cell(&after),
            Cell::number(working),
            game.worth_cell(&(&after - &before)),
        ]);
        before = after;
    }
    let table =
        step("Take one order").table(["joins", "to make", game.terms().worth, "", "adds"], rows);
    Ok(omitting(table, order.len(), last - first, "player"))
}

fn line(
    game: &Coalitional,
    title: impl Into<String>,
    numbers: &[Rational],
    tone: Tone,
) -> Vec<Cell> {
    row(title, numbers.iter().map(|number| game.worth_cell(number).toned(tone, true)))
}

fn all_orders(game: &Coalitional, table: &WorthTable) -> (Document, Allocation) {
    let orders = by_order(table);
    let players = 0..table.players();
    let totals = Vec::from_iter(
        players
            .clone()
            .map(|player| orders.iter().map(|(_, added)| &added[player]).sum::<Rational>()),
    );
    let shares = Vec::from_iter(totals.iter().map(|total| total / Rational::from(orders.len())));
    let name = |order: &[usize]| order.iter().map(|&player| game.players.name(player)).join(", ");
    let rows = orders.iter().map(|(order, added)| line(game, name(order), added, Tone::Plain));
    let summary = [
        line(game, "total", &totals, Tone::Plain),
        line(game, format!("total / {}", orders.len()), &shares, Tone::Strong),
    ];
    let header = chain(
        ["order".into()],
        players.map(|player| format!("{} adds", who(&game.players, player))),
    );
    (step("Do the same for every order, and average").table(header, rows.chain(summary)), shares)
}

fn all_places(
    game: &Coalitional,
    table: &WorthTable,
    budget: &Budget,
) -> Result<(Document, Allocation)> {
    let means = by_place(table, budget)?;
    let players = table.players();
    let alike =
        |player: usize| Vec::from_iter((0..players).filter(|&other| means[other] == means[player]));
    let groups = (0..players).map(alike).unique().collect_vec();
    let columns = &groups[..groups.len().min(MOST_COLUMNS)];
    let shares = Vec::from_iter(means.iter().map(|means| mean(means)));
    let rows = (0..players).map(|place| {
        let cells = columns.iter().map(|group| game.worth_cell(&means[group[0]][place]));
        row((place + 1).to_string(), cells)
    });
    let averages = Vec::from_iter(columns.iter().map(|group| shares[group[0]].clone()));
    let average = line(game, "average", &averages, Tone::Strong);
    let header = chain(["place".into()], columns.iter().map(|group| who(&game.players, group[0])));
    let mut document = step("Group the orders by the player's place, and average")
        .paragraph(format!(
            "There are {} orders, too many to list. But a player is equally likely to come in \
             each place, so take what they add there on average, over all coalitions of the \
             players who could come before.",
            grouped((1..=players as u64).product::<u64>())
        ))
        .table(header, rows.chain([average]));
    for group in columns.iter().filter(|group| group.len() > 1) {
        let others = listed(group[1..].iter().map(|&player| who(&game.players, player)), "and");
        document = document.caption(format!(
            "The column of {} holds for {others} too.",
            who(&game.players, group[0])
        ));
    }
    Ok((omitting(document, groups.len(), MOST_COLUMNS, "column"), shares))
}
