//! Tables of behaviour strategies, equilibria and outcomes.

use std::mem::take;

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use crate::diagnostic::wording::{counted, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::sequential::{Play, first_paths};
use crate::library::sequential::answers::NamedEquilibrium;
use crate::library::sequential::stages::policy_table;
use crate::library::sequential::types::gains_by_type;
use crate::library::shared::claims::computed;
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::Rational;
use crate::model::sequential::{END, SetId};
use crate::render::numbers::{as_written, payoff_cell, share_cells};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::sequential::expectation::Outcome;

pub const MOST_EQUILIBRIA: usize = 20;
/// Each player of a large game gets this many rows when the whole profile is shown.
const MOST_SHARED_ROWS: usize = 12;
/// Each player gets this many rows in a table of several equilibria.
const MOST_SKETCHED_ROWS: usize = 6;

/// Marks an information set that is off the path of play.
pub fn not_reached(text: &str) -> String {
    format!("{text} (not reached)")
}

/// "a gets 2 and b gets 0"
pub fn gains(play: &Play, payoffs: &[Rational]) -> String {
    let write = as_written(&play.players);
    let gain = |(player, payoff)| format!("{} gets {}", player_title(player), write(payoff));
    listed(play.players.iter().zip(payoffs).map(gain), "and")
}

/// "So a gets 2 and b gets 0.", and then what each private type gets.
pub fn payoffs_in_words(play: &Play, payoffs: &[Rational]) -> String {
    format!("So {}.{}", gains(play, payoffs), by_type(play))
}

fn by_type(play: &Play) -> String {
    gains_by_type(play).map_or(String::new(), |gains| format!(" By type, {gains}."))
}

struct Row {
    depth: usize,
    seen: String,
    set: SetId,
    is_reached: bool,
}

impl Row {
    fn cells(self, play: &Play) -> Vec<Cell> {
        let (moves, mix) = play.mix(self.set);
        let seen = if self.is_reached { self.seen } else { not_reached(&self.seen) };
        [seen, mix_in_words(moves, mix)]
            .map(|text| Cell::text(text).toned(Tone::Faint, !self.is_reached))
            .into()
    }
}

/// Chooses up to `most` of the player's sets, and says how many there are. Sets that are reached
/// come first, the earliest of them before the others. A merged set that is reached is named by a
/// history that reaches it.
fn rows(play: &Play, player: usize, most: usize) -> (Vec<Row>, usize) {
    let graph = &play.game.graph;
    let total = graph.sets().iter().filter(|set| set.player as usize == player).count();
    let mut rows: Vec<Row> = Vec::new();
    for is_reached in [true, false] {
        let is_open = |node, place| {
            !is_reached || play.game.probability(&play.profile, node, place).is_positive()
        };
        first_paths(&play.game, is_open, |set, path| {
            let depth = path.len();
            let place =
                rows.partition_point(|row| (!row.is_reached, row.depth) <= (!is_reached, depth));
            if graph.player(set) == player && place < most && rows.iter().all(|row| row.set != set)
            {
                let seen = play.arena.situation_text(graph.set(set).origin, path);
                rows.insert(place, Row { depth, seen, set, is_reached });
                rows.truncate(most);
            }
            is_reached || rows.len() < most
        });
    }
    rows.sort_by_key(|row| row.set);
    (rows, total)
}

fn behaviour_table(play: &Play, player: usize, most: usize) -> Document {
    if play.arena.has_loops {
        return policy_table(play, player, most);
    }
    let title = player_title(&play.players[player]);
    let (rows, total) = rows(play, player, most);
    if rows.is_empty() {
        return Document::default().paragraph(format!("{title} never chooses."));
    }
    let situation = title + if play.arena.is_from_file() { " is at" } else { " has seen" };
    let table = Document::default()
        .table([situation.as_str(), "plays"], rows.into_iter().map(|row| row.cells(play)));
    left_out(table, total, most, "information sets")
}

pub fn behaviour(play: &Play, player: usize) -> Document {
    with_merging_note(behaviour_table(play, player, MOST_ROWS), play)
}

pub fn behaviours(play: &Play) -> Document {
    let most = if play.game.graph.sets().len() <= MOST_ROWS { MOST_ROWS } else { MOST_SHARED_ROWS };
    let tables =
        (0..play.players.len()).take(MOST_ROWS).map(|player| behaviour_table(play, player, most));
    with_merging_note(tables.fold(Document::default(), Document::then), play)
}

/// Says why some histories have no row of their own, where that is so.
fn with_merging_note(tables: Document, play: &Play) -> Document {
    let graph = &play.game.graph;
    let is_merged = graph.merged_nodes();
    let mut leads_to_choice = vec![false; graph.node_count()];
    for node in graph.inner_nodes().filter(|_| !play.arena.has_loops) {
        let has_choice = graph.set_of(node).is_some()
            || graph.edges(node).iter().any(|edge| leads_to_choice[edge.to as usize]);
        if has_choice && is_merged[node as usize] {
            return tables.caption("Histories that lead to the same stage share a row.");
        }
        leads_to_choice[node as usize] = has_choice;
    }
    tables
}

pub fn equilibrium(NamedEquilibrium { play, payoffs, .. }: &NamedEquilibrium) -> Document {
    let lead = sole_path(play)
        .map_or("In expectation,".into(), |path| format!("The equilibrium path is {path}. So"));
    Document::default()
        .paragraph(format!("{lead} {}.{}", gains(play, payoffs), by_type(play)))
        .then(behaviours(play))
}

/// Says what happens, where only one thing can.
fn sole_path(play: &Play) -> Option<String> {
    let mut steps = Vec::new();
    let mut node = play.game.entry.to;
    while node != END {
        let edges = play.game.graph.edges(node);
        let is_certain =
            |&place: &usize| play.game.probability(&play.profile, node, place).is_one();
        let edge = edges[(0..edges.len()).find(is_certain)?];
        steps.push(edge.step);
        node = edge.to;
    }
    play.arena.picks_text(&steps)
}

/// Groups the equilibria that differ only in what a table of several leaves out.
fn by_path(found: &[NamedEquilibrium]) -> Vec<Vec<usize>> {
    let mut groups: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (place, NamedEquilibrium { play, payoffs, .. }) in found.iter().enumerate() {
        let graph = &play.game.graph;
        let counts = graph.sets().iter().counts_by(|set| set.player as usize);
        let is_whole = |&set: &SetId| counts[&graph.player(set)] <= MOST_SKETCHED_ROWS;
        let mut shown = Vec::from_iter((0..graph.sets().len() as SetId).filter(is_whole));
        let is_open = |node, at| play.game.probability(&play.profile, node, at).is_positive();
        first_paths(&play.game, is_open, |set, _| {
            shown.push(set);
            true
        });
        let mixes = shown.into_iter().map(|set| (graph.set(set).origin, play.mix(set).1));
        groups.entry((payoffs, mixes.collect_vec())).or_default().push(place);
    }
    groups.into_values().collect()
}

/// There is a line for each information set, or in a larger game for the first few that are
/// reached.
pub fn equilibrium_table(found: &[NamedEquilibrium]) -> Document {
    let mut lines = Vec::new();
    let mut is_abridged = false;
    let groups = by_path(found);
    let shown = &groups[..groups.len().min(MOST_EQUILIBRIA)];
    for group in shown {
        let NamedEquilibrium { play, payoffs, .. } = &found[group[0]];
        let mut number = Cell::number(match group.len() {
            1 => (group[0] + 1).to_string(),
            count => format!("{} (×{count})", group[0] + 1),
        });
        for (player, payoff) in payoffs.iter().enumerate().take(MOST_ROWS) {
            let (mut rows, total) = rows(play, player, MOST_SKETCHED_ROWS);
            rows.retain(|row| row.is_reached || total <= MOST_SKETCHED_ROWS);
            is_abridged |= rows.len() < total;
            let rest = match total - rows.len() {
                0 => (total == 0).then(String::new),
                hidden if rows.len() < MOST_SKETCHED_ROWS => {
                    Some(format!("({} not reached)", counted(hidden, "situation")))
                }
                hidden => Some(format!("({})", counted(hidden, "more situation"))),
            };
            let rest = rest.map(|text| vec![Cell::text(text), Cell::default()]);
            let payoff = payoff_cell(&play.players, payoff);
            let mut lead = [take(&mut number), Cell::text(play.players.name(player)), payoff];
            for cells in chain(rows.into_iter().map(|row| row.cells(play)), rest) {
                lines.push(chain(take(&mut lead), cells).collect_vec());
            }
        }
    }
    let table = Document::default().table(["", "player", "payoff", "having seen", "plays"], lines);
    let by_type = shown.iter().filter_map(|group| {
        Some(format!("By type in {}, {}.", group[0] + 1, gains_by_type(&found[group[0]].play)?))
    });
    let alike = shown.iter().any(|group| group.len() > 1);
    let alike = alike.then(|| "× counts the equilibria that differ only off the path.".into());
    let table = chain(by_type, alike).fold(table, Document::caption);
    let table = left_out(table, found.len(), shown.iter().map(Vec::len).sum(), "equilibria");
    if is_abridged {
        table.caption("To see what is played in the other situations, print one equilibrium alone.")
    } else {
        table
    }
}

pub fn outcomes(play: &Play, outcomes: &[Outcome]) -> Document {
    let line = |outcome: &Outcome| {
        let choices = play.arena.picks_text(&outcome.steps).unwrap_or_default();
        let payoffs = outcome.payoffs.iter().map(|payoff| payoff_cell(&play.players, payoff));
        chain!([Cell::text(choices)], share_cells(&outcome.probability), payoffs).collect()
    };
    let header = chain(
        ["what happens", "probability", ""].map(String::from),
        play.players.iter().map(player_title),
    );
    let shown = outcomes.iter().take(MOST_ROWS);
    let table = Document::default().table(header, shown.clone().map(line));
    let table = left_out(table, outcomes.len(), MOST_ROWS, "outcomes");
    if play.is_approximate {
        return table.caption("Approximate, since the probabilities are irrational.");
    }
    computed(table, "", shown.flat_map(|outcome| chain(&outcome.payoffs, [&outcome.probability])))
}
