//! A sequential game: what it is, and where it is small, its tree.

use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::games::Labels;
use crate::eval::games::sequential::Arena;
use crate::math::{Budget, Integer, Rational};
use crate::model::sequential::{END, Edge, SequentialGame};
use crate::render::numbers::{compact, large_count};
use crate::render::one_line;
use crate::solve::sequential::properties::{constant_sum, has_perfect_information};
use crate::solve::sequential::{size, unfold};

const MOST_HISTORIES: usize = 64;

pub fn game(name: &str, players: &Labels, arena: &Arena) -> Document {
    let (model, budget) = (&arena.model, Budget::default());
    let histories = size::size(model, &budget).ok().map(|size| size.histories);
    let mut facts = vec![counted(players.len(), "player")];
    facts.extend(
        constant_sum(model)
            .ok()
            .filter(|_| players.len() > 1)
            .map(|total| if total.is_zero() { "zero-sum".into() } else { "constant sum".into() }),
    );
    facts.push(
        if has_perfect_information(model) { "perfect information" } else { "imperfect information" }.into(),
    );
    facts.extend(histories.as_ref().map(|count| {
        format!("{} {}", large_count(count), if count.is_one() { "history" } else { "histories" })
    }));
    let document = Document::default().heading(format!("{name}: {}", facts.join(", ")));
    let is_small = histories.is_some_and(|count| count <= Integer::from(MOST_HISTORIES));
    let Some(Ok(tree)) = is_small.then(|| unfold::tree(model, &budget)) else { return document };
    let mut drawing = Drawing { tree: &tree, arena, players, tags: tags(&tree), lines: Vec::new() };
    drawing.node(tree.entry, String::new(), "  ", &vec![Rational::ZERO; players.len()]);
    let legend = match drawing.tags.iter().any(Option::is_some) {
        true => " A player cannot tell apart the choices that share a number in brackets.",
        false => "",
    };
    let caption = format!("After → come the payoffs of {}.{legend}", listed(players.names(), "and"));
    document.verbatim(drawing.lines.join("\n")).caption(caption)
}

/// A number for each set that has several nodes.
pub fn tags(tree: &SequentialGame) -> Vec<Option<usize>> {
    let mut nodes = vec![0; tree.graph.sets().len()];
    tree.graph
        .inner_nodes()
        .filter_map(|node| tree.graph.set_of(node))
        .for_each(|set| nodes[set as usize] += 1);
    let mut numbers = 1..;
    nodes.into_iter().map(|count| if count > 1 { numbers.next() } else { None }).collect()
}

struct Drawing<'a> {
    tree: &'a SequentialGame,
    arena: &'a Arena,
    players: &'a Labels,
    tags: Vec<Option<usize>>,
    lines: Vec<String>,
}

impl Drawing<'_> {
    /// `lead` is the line so far, and `margin` goes before the node's branches.
    fn node(&mut self, edge: Edge, lead: String, margin: &str, paid: &[Rational]) {
        let mut paid = paid.to_vec();
        paid.iter_mut().zip(&self.tree.step(edge).payoffs).for_each(|(total, amount)| *total += amount);
        let (graph, is_root) = (&self.tree.graph, lead.is_empty());
        if edge.to == END {
            return self
                .lines
                .push(format!("{lead}  → {}", Vec::from_iter(paid.iter().map(compact)).join(", ")));
        }
        let (set, edges) = (graph.set_of(edge.to), graph.edges(edge.to));
        let variable =
            self.arena.variable(edges[0].step).map_or(String::new(), |variable| format!(" {variable}"));
        let action = match set {
            Some(set) => {
                let tag = self.tags[set as usize].map_or(String::new(), |tag| format!(" [{tag}]"));
                format!("{} chooses{variable}{tag}", self.players.name(graph.set(set).player as usize))
            }
            None => format!("chance draws{variable}"),
        };
        self.lines.push(if is_root { format!("{margin}{action}") } else { format!("{lead}: {action}") });
        for (place, &next) in edges.iter().enumerate() {
            let (joint, rail) = if place + 1 == edges.len() { ("└─", "  ") } else { ("├─", "│ ") };
            let odds = if set.is_none() {
                format!(" ({})", compact(&self.tree.step(next).probability))
            } else {
                String::new()
            };
            let label = one_line(&self.arena.label(next.step).label());
            self.node(next, format!("{margin}{joint} {label}{odds}"), &format!("{margin}{rail} "), &paid);
        }
    }
}
