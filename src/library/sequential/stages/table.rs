//! A behaviour as a table of stages, in which neighbouring stages that play alike share a row.

use std::collections::VecDeque;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::wording::grouped;
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::games::sequential::{Play, Stage};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::Rational;
use crate::model::sequential::{END, Edge, NodeId, SetId};

const WIDEST_CELL: usize = 30;
/// Only the stages nearest to the start are searched for rows to join.
const MOST_FAMILIES: usize = 2_000;

pub struct Situation {
    /// This is the last stage that was entered with nothing hidden.
    pub stage: Option<Stage>,
    pub seen_since: String,
    pub set: SetId,
}

/// The player's situations, the nearest to the start first. Those that play reaches come before all
/// the others.
pub fn situations(play: &Play, player: usize) -> Vec<Situation> {
    let (game, stages) = (&play.game, &play.arena.stages);
    let mut ways_in = vec![None::<(NodeId, Edge)>; game.graph.node_count()];
    let (mut is_met, mut found) = (vec![false; game.graph.sets().len()], Vec::new());
    let (mut pending, mut later) = (VecDeque::from([(END, game.entry)]), VecDeque::new());
    while let Some((from, edge)) = pending.pop_front().or_else(|| later.pop_front()) {
        let node = edge.to;
        if node == END || ways_in[node as usize].is_some() {
            continue;
        }
        ways_in[node as usize] = Some((from, edge));
        for (index, &edge) in game.graph.edges(node).iter().enumerate() {
            let is_taken = !game.probability(&play.profile, node, index).is_zero();
            if ways_in[edge.to as usize].is_none() {
                if is_taken { &mut pending } else { &mut later }.push_back((node, edge));
            }
        }
        let Some(set) = game.graph.set_of(node).filter(|&set| game.graph.player(set) == player)
        else {
            continue;
        };
        if !std::mem::replace(&mut is_met[set as usize], true) {
            let (mut top, mut path) = (node, Vec::new());
            while let Some((from, edge)) =
                ways_in[top as usize].filter(|_| stages.starts_at(top).is_none())
            {
                path.insert(0, edge);
                top = from;
            }
            let seen_since = play.arena.seen_items(player, &path).join(", ");
            found.push(Situation { stage: stages.at(top), seen_since, set });
        }
    }
    found
}

/// Stages that play alike, and that lie between two corners.
struct Run<'a> {
    corners: Option<[Stage; 2]>,
    seen: &'a str,
    set: SetId,
    count: usize,
    /// Rows come in this order.
    rank: usize,
}

impl Run<'_> {
    /// Takes a number out of both corners, counting from the last.
    fn split(&self, from_end: usize) -> (Option<[Stage; 2]>, Option<Rational>) {
        let (mut rest, mut taken) = (self.corners.clone(), None);
        for Stage { arguments, .. } in rest.iter_mut().flatten() {
            let mut numbers = arguments.iter_mut().rev().filter(|own| own.as_exact().is_some());
            taken = numbers.nth(from_end).and_then(|own| std::mem::take(own).as_exact().cloned());
        }
        (rest, taken)
    }
}

/// Joins runs that differ only in their last number, or else by 1 in the one before it.
fn joined<'a>(runs: impl Iterator<Item = Run<'a>>, from_end: usize, play: &Play) -> Vec<Run<'a>> {
    let mut families = IndexMap::<_, Vec<_>>::new();
    for run in runs {
        let (rest, number) = run.split(from_end);
        let key = (rest, run.seen);
        if families.len() < MOST_FAMILIES || families.contains_key(&key) {
            families.entry(key).or_default().push((number.unwrap_or_default(), run));
        }
    }
    let mut joined = Vec::new();
    for (family, mut members) in families.into_values().enumerate() {
        members.sort_by(|one, other| one.0.cmp(&other.0));
        let go_together = |(low, one): &(Rational, Run), (high, other): &(Rational, Run)| {
            play.mix(one.set) == play.mix(other.set) && (from_end == 0 || (high - low).is_one())
        };
        for chunk in members.chunk_by(go_together) {
            let (first, last) = (&chunk[0].1, &chunk[chunk.len() - 1].1);
            let corners = first.corners.clone().zip(last.corners.clone());
            let ranks = chunk.iter().map(|(_, run)| if from_end == 0 { family } else { run.rank });
            joined.push(Run {
                corners: corners.map(|([low, _], [_, high])| [low, high]),
                count: chunk.iter().map(|(_, run)| run.count).sum(),
                rank: ranks.min().unwrap_or(0),
                ..*first
            });
        }
    }
    joined.sort_by_cached_key(|run| (run.rank, run.split(0).1));
    joined
}

pub fn policy_table(play: &Play, player: usize, most_rows: usize) -> Document {
    let (title, all) = (player_title(&play.players[player]), situations(play, player));
    if all.is_empty() {
        return Document::default().paragraph(format!("{title} never chooses."));
    } else if all.len() > 1
        && let Ok((moves, mix)) = all.iter().map(|own| play.mix(own.set)).all_equal_value()
    {
        return Document::default()
            .paragraph(format!("{title} always plays {}.", mix_in_words(moves, mix)));
    }
    let alone = all.iter().map(|Situation { stage, seen_since, set }| Run {
        corners: stage.clone().map(|stage| [stage.clone(), stage]),
        seen: seen_since,
        set: *set,
        count: 1,
        rank: 0,
    });
    let mut runs = joined(joined(alone, 0, play).into_iter(), 1, play);
    runs.truncate(most_rows);
    let covered: usize = runs.iter().map(|run| run.count).sum();
    let mut headings = runs.iter().map(|run| run.corners.as_ref().map(|[low, _]| &low.heading));
    let shared = headings.all_equal_value().ok().flatten().filter(|own| !own.parameters.is_empty());
    let has_seen = runs.iter().any(|run| !run.seen.is_empty());
    let row = |Run { corners, seen, set, .. }: &Run| {
        let ranges = corners.iter().flat_map(|[low, high]| {
            let text = |value| low.heading.argument(value, WIDEST_CELL);
            low.arguments
                .iter()
                .zip(&high.arguments)
                .map(move |(from, to)| [from, to].into_iter().dedup().map(text).join(" to "))
        });
        let mut cells = ranges.collect_vec();
        if shared.is_none() {
            let name = corners.as_ref().map_or("play", |[low, _]| &low.heading.name);
            cells = vec![if cells.is_empty() {
                name.into()
            } else {
                format!("{name}({})", cells.join(", "))
            }];
        }
        let (moves, mix) = play.mix(*set);
        cells.extend(
            has_seen.then(|| seen.to_string()).into_iter().chain([mix_in_words(moves, mix)]),
        );
        cells.into_iter().map(Cell::text).collect()
    };
    let mut header = shared
        .map_or(vec!["stage".into()], |own| own.parameters.iter().map(Value::label).collect());
    header.extend(
        has_seen.then(|| "having seen".into()).into_iter().chain([format!("{title} plays")]),
    );
    let table = Document::default().table(header, runs.iter().map(row));
    match all.len() - covered {
        0 => table,
        more => table.caption(format!(
            "Further situations left out: {}. `move_values(at(g, …))` asks about one.",
            grouped(more)
        )),
    }
}
