//! A behaviour as a table of stages, in which neighbouring stages that play alike share a row.

use std::collections::VecDeque;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::wording::grouped;
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::games::sequential::{Play, Stage};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::model::sequential::{END, Edge, NodeId, SetId};

const WIDEST_CELL: usize = 30;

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

/// Stages that differ only in their last number are one family.
fn family(stage: &Stage) -> (Stage, Option<Value>) {
    let mut family = stage.clone();
    let last = family.arguments.iter_mut().rfind(|argument| argument.as_exact().is_some());
    let number = last.map(std::mem::take);
    (family, number)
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
    let mut families = IndexMap::<_, Vec<(Option<Value>, SetId)>>::new();
    for Situation { stage, seen_since, set } in &all {
        let (stage, number) = stage.as_ref().map(family).unzip();
        let key = (stage, seen_since);
        if families.len() < most_rows || families.contains_key(&key) {
            families.entry(key).or_default().push((number.flatten(), *set));
        }
    }
    let (mut runs, mut covered) = (Vec::new(), 0);
    for ((stage, seen), mut members) in families {
        members.sort();
        for run in members.chunk_by(|one, other| play.mix(one.1) == play.mix(other.1)) {
            if runs.len() < most_rows {
                let ends =
                    [&run[0], &run[run.len() - 1]].map(|(own, _)| own.clone().unwrap_or_default());
                runs.push((stage.clone(), ends, seen, run[0].1));
                covered += run.len();
            }
        }
    }
    let mut headings = runs.iter().map(|(stage, ..)| stage.as_ref().map(|stage| &stage.heading));
    let shared = headings.all_equal_value().ok().flatten().filter(|own| !own.parameters.is_empty());
    let has_seen = runs.iter().any(|(_, _, seen, _)| !seen.is_empty());
    let row = |(stage, [low, high], seen, set): &(Option<Stage>, [Value; 2], &String, SetId)| {
        let text = |argument: &Value| match argument {
            Value::Unset if low == high => low.label(),
            Value::Unset => format!("{} to {}", low.label(), high.label()),
            Value::Text(_) => argument.label(),
            _ => argument.abridged(WIDEST_CELL),
        };
        let mut cells = stage.iter().flat_map(|stage| &stage.arguments).map(text).collect_vec();
        if shared.is_none() {
            let name = stage.as_ref().map_or("play", |stage| &stage.heading.name);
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
