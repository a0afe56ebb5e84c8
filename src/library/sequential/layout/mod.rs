//! Behaviours, equilibria and outcomes of sequential games.

pub mod tree;

use std::rc::Rc;

use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::sequential::{Play, assignments, first_paths};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::Rational;
use crate::model::sequential::{Edge, SetId};
use crate::render::numbers::{cell, compact, computed, share_cells};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::sequential::expectation::Outcome;

const MOST_EQUILIBRIA: usize = 20;
/// A player's rows in a large game, where several players or several equilibria are shown.
const MOST_SHARED_ROWS: usize = 12;
const MOST_SKETCHED_ROWS: usize = 6;

struct Row {
    depth: usize,
    seen: String,
    set: SetId,
    is_reached: bool,
}

/// Up to `most` of the player's sets, and how many there are. Where they do not all fit, the earliest
/// of those that are reached are chosen. A merged set that is reached is named by a history that reaches it.
fn rows(play: &Play, player: usize, most: usize) -> (Vec<Row>, usize) {
    let (game, graph) = (&*play.game, &play.game.graph);
    let total = graph.sets().iter().filter(|set| set.player as usize == player).count();
    let mut rows: Vec<Row> = Vec::new();
    for is_reached in [true, false] {
        let is_open = |node, place| !is_reached || game.probability(&play.profile, node, place).is_positive();
        first_paths(game, is_open, |set, path: &[Edge]| {
            let place = rows.partition_point(|row| (!row.is_reached, row.depth) <= (!is_reached, path.len()));
            if graph.set(set).player as usize == player
                && place < most
                && rows.iter().all(|row| row.set != set)
            {
                rows.insert(
                    place,
                    Row {
                        depth: path.len(),
                        seen: play.arena.situation_text(graph.set(set).origin, path),
                        set,
                        is_reached,
                    },
                );
                rows.truncate(most);
            }
            is_reached || rows.len() < most
        });
    }
    rows.sort_by_key(|row| row.set);
    (rows, total)
}

fn closed<'a>(
    document: Document,
    is_approximate: bool,
    claim: &str,
    numbers: impl Iterator<Item = &'a Rational>,
) -> Document {
    match (is_approximate, claim) {
        (false, _) => computed(document, claim, numbers),
        (true, "") => document.caption("Approximate, since the probabilities are irrational."),
        (true, _) => {
            document.caption(format!("Approximate where the probabilities are irrational; {claim}."))
        }
    }
}

fn plays(play: &Play, set: SetId) -> String {
    let (moves, mix) = play.mix(set);
    mix_in_words(moves, mix)
}

fn behaviour_table(play: &Play, player: usize, most: usize) -> Document {
    let (rows, total) = rows(play, player, most);
    if rows.is_empty() {
        return Document::default()
            .paragraph(format!("{} never chooses.", player_title(&play.players[player])));
    }
    let line = |row: &Row| {
        let cells =
            [row.seen.clone(), plays(play, row.set), if row.is_reached { "" } else { "not reached" }.into()];
        cells.map(|text| Cell::text(text).toned(Tone::Faint, !row.is_reached)).into()
    };
    let first = format!(
        "{} {}",
        player_title(&play.players[player]),
        if play.arena.is_from_file() { "is at" } else { "has seen" }
    );
    let table = Document::default().table([first.as_str(), "plays", ""], rows.iter().map(line));
    match total - rows.len() {
        0 => table,
        more => table.caption(format!(
            "… and {} more information sets; call the behaviour with a list of what was seen.",
            grouped(more)
        )),
    }
}

pub fn behaviour(play: &Play, player: usize) -> Document {
    with_merging_note(behaviour_table(play, player, MOST_ROWS), play)
}

/// Says why some histories have no row of their own, where that is so.
fn with_merging_note(tables: Document, play: &Play) -> Document {
    let graph = &play.game.graph;
    let (mut leads_to_choice, mut is_met) =
        (vec![false; graph.node_count()], vec![false; graph.node_count()]);
    for node in graph.inner_nodes() {
        let mut has_choice = graph.set_of(node).is_some();
        for next in
            graph.edges(node).iter().map(|edge| edge.to as usize).filter(|&next| leads_to_choice[next])
        {
            if std::mem::replace(&mut is_met[next], true) {
                return tables.caption("Histories that meet in the same stage share a row.");
            }
            has_choice = true;
        }
        leads_to_choice[node as usize] = has_choice;
    }
    tables
}

pub fn behaviours(play: &Play) -> Document {
    let most = if play.game.graph.sets().len() <= MOST_ROWS { MOST_ROWS } else { MOST_SHARED_ROWS };
    let tables = (0..play.players.len()).take(MOST_ROWS).map(|player| behaviour_table(play, player, most));
    with_merging_note(tables.fold(Document::default(), Document::then), play)
}

pub fn equilibrium(play: &Play, payoffs: &[Rational]) -> Document {
    let gains = play
        .players
        .names()
        .zip(payoffs)
        .map(|(player, payoff)| format!("{player} gets {}", compact(payoff)));
    behaviours(play).paragraph(format!("So {}.", listed(gains, "and")))
}

/// A lone equilibrium is shown in full.
pub fn equilibria(found: &[(Rc<Play>, Vec<Rational>)], claim: &str) -> Document {
    let [(play, payoffs)] = found else { return equilibrium_list(found, claim) };
    let gains = play
        .players
        .names()
        .zip(payoffs)
        .map(|(player, payoff)| format!("{player} gets {}", compact(payoff)));
    let path = sole_path(play).map_or("In expectation".into(), |path| format!("Play goes {path}, and"));
    let lead = Document::default().paragraph(format!("{path} {}.", listed(gains, "and")));
    closed(lead.then(behaviours(play)), play.is_approximate, claim, payoffs.iter())
}

/// What happens, where only one thing can.
fn sole_path(play: &Play) -> Option<String> {
    let (mut steps, mut node) = (Vec::new(), play.game.entry.to);
    while !play.game.graph.edges(node).is_empty() {
        let edges = play.game.graph.edges(node);
        let edge = edges
            [(0..edges.len()).find(|&place| play.game.probability(&play.profile, node, place).is_one())?];
        steps.push(edge.step);
        node = edge.to;
    }
    assignments(&steps, |&step| play.arena.step_text(step))
}

/// A line for each choice of each player, or in a larger game for the first few that are reached.
pub fn equilibrium_list(found: &[(Rc<Play>, Vec<Rational>)], claim: &str) -> Document {
    let mut lines = Vec::new();
    for (place, (play, payoffs)) in found.iter().enumerate().take(MOST_EQUILIBRIA) {
        for (player, payoff) in payoffs.iter().enumerate().take(MOST_ROWS) {
            let (mut rows, total) = rows(play, player, MOST_SKETCHED_ROWS);
            rows.retain(|row| row.is_reached || total <= MOST_SKETCHED_ROWS);
            let mut choices = Vec::from_iter(rows.iter().map(|row| {
                let seen =
                    if row.is_reached { row.seen.clone() } else { format!("{} (not reached)", row.seen) };
                [seen, plays(play, row.set)].map(|text| Cell::text(text).toned(Tone::Faint, !row.is_reached))
            }));
            choices.extend(
                (rows.len() < total || total == 0)
                    .then(|| [if total == 0 { "" } else { "…" }, ""].map(Cell::text)),
            );
            for (line, [seen, mix]) in choices.into_iter().enumerate() {
                let first = |cell: Cell| if line == 0 { cell } else { Cell::default() };
                let number = Cell::number(if player == 0 { (place + 1).to_string() } else { String::new() });
                lines.push(vec![
                    first(number),
                    first(Cell::text(play.players.name(player))),
                    first(cell(payoff)),
                    seen,
                    mix,
                ]);
            }
        }
    }
    let table = Document::default().table(["", "player", "payoff", "having seen", "plays"], lines);
    closed(
        left_out(table, found.len(), MOST_EQUILIBRIA, "equilibria"),
        found.iter().any(|(play, _)| play.is_approximate),
        claim,
        found.iter().flat_map(|(_, payoffs)| payoffs),
    )
}

pub fn outcomes(play: &Play, outcomes: &[Outcome]) -> Document {
    let Play { arena, players, .. } = play;
    let line = |outcome: &Outcome| {
        let choices = assignments(&outcome.steps, |&step| arena.step_text(step)).unwrap_or_default();
        [Cell::text(choices)]
            .into_iter()
            .chain(share_cells(&outcome.probability))
            .chain(outcome.payoffs.iter().map(cell))
            .collect()
    };
    let header = ["what happens", "probability", ""]
        .map(String::from)
        .into_iter()
        .chain(players.iter().map(player_title));
    let table = Document::default().table(header, outcomes.iter().take(MOST_ROWS).map(line));
    let numbers = outcomes
        .iter()
        .take(MOST_ROWS)
        .flat_map(|outcome| outcome.payoffs.iter().chain([&outcome.probability]));
    closed(left_out(table, outcomes.len(), MOST_ROWS, "outcomes"), play.is_approximate, "", numbers)
}
