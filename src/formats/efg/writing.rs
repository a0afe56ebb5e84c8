//! Writes a tree, one node to a line. Sets and outcomes are described in full each time, as Gambit
//! does.

use std::fmt::{self, Write};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{NamedTree, SetName};
use crate::formats::gambit::{made_distinct, quoted, quoted_list};
use crate::math::Rational;
use crate::model::sequential::{END, Edge};

/// No node but `END` may be reached by two edges. The moves of a set take their labels from its
/// first node.
pub fn write(tree: &NamedTree) -> String {
    let mut text =
        format!("EFG 2 R {} {}\n\"\"\n\n", quoted(&tree.title), quoted_list(&tree.players));
    write_nodes(&mut text, tree).expect("a string takes any text");
    text
}

fn write_nodes(text: &mut String, tree: &NamedTree) -> fmt::Result {
    let game = &tree.game;
    let graph = &tree.game.graph;
    let labels = |edges: &[Edge]| {
        made_distinct(
            edges.iter().map(|edge| tree.step_labels[edge.step as usize].clone()).collect(),
        )
    };
    let headings = set_headings(tree);
    let mut move_lists: Vec<Option<String>> = vec![None; headings.len()];
    let mut outcomes: FxHashMap<&[Rational], usize> = FxHashMap::default();
    let mut pending = vec![game.entry];
    let mut draws = 0;
    while let Some(edge) = pending.pop() {
        let edges = graph.edges(edge.to);
        if edge.to == END {
            write!(text, "t \"\"")?;
        } else if let Some(set) = graph.set_of(edge.to) {
            let moves = move_lists[set as usize].get_or_insert_with(|| quoted_list(&labels(edges)));
            write!(
                text,
                "p \"\" {} {} {moves}",
                graph.set(set).player + 1,
                headings[set as usize]
            )?;
        } else {
            draws += 1;
            write!(text, "c \"\" {draws} \"\" {{")?;
            for (label, &edge) in labels(edges).iter().zip(edges) {
                write!(text, " {} {}", quoted(label), game.step(edge).probability)?;
            }
            write!(text, " }}")?;
        }
        let payoffs = &*game.step(edge).payoffs;
        if payoffs.is_empty() {
            writeln!(text, " 0")?;
        } else {
            let new_number = outcomes.len() + 1;
            let number = outcomes.entry(payoffs).or_insert(new_number);
            writeln!(text, " {number} \"Outcome {number}\" {{ {} }}", payoffs.iter().join(", "))?;
        }
        pending.extend(edges.iter().rev());
    }
    Ok(())
}

/// The number and quoted name of each set. No two sets of a player share either, whatever they are
/// called.
fn set_headings(tree: &NamedTree) -> Vec<String> {
    let sets = || tree.game.graph.sets().iter().map(|set| set.player as usize).zip(&tree.set_names);
    let mut names = vec![Vec::new(); tree.game.players];
    let mut reserved = FxHashSet::default();
    for (player, name) in sets() {
        match name {
            SetName::Name(name) => names[player].push(name.clone()),
            SetName::Number(number) => _ = reserved.insert((player, *number)),
        }
    }
    let mut names: Vec<_> =
        names.into_iter().map(|names| made_distinct(names).into_iter()).collect();
    let mut unclaimed = reserved.clone();
    let mut last_numbers = vec![0; tree.game.players];
    let mut free_number = |player: usize| loop {
        last_numbers[player] += 1;
        if !reserved.contains(&(player, last_numbers[player])) {
            break last_numbers[player];
        }
    };
    let heading = |(player, name): (usize, &SetName)| match *name {
        SetName::Number(number) if unclaimed.remove(&(player, number)) => format!("{number} \"\""),
        SetName::Number(_) => format!("{} \"\"", free_number(player)),
        SetName::Name(_) => {
            format!("{} {}", free_number(player), quoted(&names[player].next().unwrap_or_default()))
        }
    };
    sets().map(heading).collect()
}
