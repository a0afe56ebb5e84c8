//! A sequential game: what it is, and where it is small, its tree.

use indexmap::IndexSet;

use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::games::Labels;
use crate::eval::games::sequential::Sequential;
use crate::library::sequential::figures::Tree;
use crate::library::sequential::outline::{Node, Outline};
use crate::render::numbers::large_count;
use crate::render::one_line;

pub const MOST_HISTORIES: usize = 64;

/// There is no layout until `Sequential::overview` has done the work under the run's budget.
pub fn game(game: &Sequential) -> Option<Document> {
    let (arena, overview) = &game.known_overview()?;
    let players = &game.players;
    let mut facts = vec![counted(players.len(), "player")];
    if let Some(total) = overview.constant_sum.as_ref().filter(|_| players.len() > 1) {
        facts.push(if total.is_zero() { "zero-sum" } else { "constant sum" }.into());
    }
    let information = if overview.has_perfect_information { "perfect" } else { "imperfect" };
    facts.push(format!("{information} information"));
    if let Some(count) = &overview.histories {
        let noun = if count.is_one() { "history" } else { "histories" };
        facts.push(format!("{} {noun}", large_count(count)));
    }
    facts.extend(
        arena.has_loops.then(|| format!("{}, with loops", counted(arena.stages.count(), "stage"))),
    );
    let document = Document::default().heading(format!("{}: {}", game.name, facts.join(", ")));
    if overview.histories.as_ref().is_none_or(|count| *count > MOST_HISTORIES.into()) {
        return Some(document);
    }

    Some(document.then(tree(game, Outline::new(&arena.model, arena, players, MOST_HISTORIES).0)))
}

/// The outline must be whole.
pub fn tree(game: &Sequential, outline: Outline) -> Document {
    let players = &game.players;
    let mut drawing =
        Drawing { outline: &outline, players, sets_met: IndexSet::new(), lines: Vec::new() };
    drawing.node(0, String::new(), "  ");
    let mut caption = format!("After → come the payoffs of {}.", listed(players.names(), "and"));
    if !outline.shared_sets.is_empty() {
        caption += " Nodes with the same number in brackets are one information set.";
    }
    let listed = Document::default().verbatim(drawing.lines.join("\n")).caption(caption);
    Tree::bare(&game.name, players, outline).standing_for(listed)
}

struct Drawing<'a> {
    outline: &'a Outline,
    players: &'a Labels,
    /// The shared sets are numbered from the top line down.
    sets_met: IndexSet<usize>,
    lines: Vec<String>,
}

impl Drawing<'_> {
    /// `lead` is the line so far, and `margin` goes before the node's branches.
    fn node(&mut self, place: usize, lead: String, margin: &str) {
        let Self { outline, players, .. } = *self;
        let node = &outline.nodes[place];
        if node.is_ending() {
            return self.lines.push(format!("{lead}  → {}", node.paid.join(", ")));
        }
        let mut action =
            node.player().map_or("chance draws".into(), |player| players.name(player) + " chooses");
        if let Some(variable) = &node.variable {
            action += &format!(" {variable}");
        }
        if let Some(set) = outline.shared_set_of(place) {
            action += &format!(" [{}]", self.sets_met.insert_full(set).0 + 1);
        }
        self.lines.push(if place == 0 {
            format!("{margin}{action}")
        } else {
            format!("{lead}: {action}")
        });
        for child in node.children.clone() {
            let (joint, rail) =
                if child + 1 == node.children.end { ("└─", "  ") } else { ("├─", "│ ") };
            let Node { label, odds, .. } = &outline.nodes[child];
            let odds = String::from_iter(odds.iter().map(|odds| format!(" ({odds})")));
            let lead = format!("{margin}{joint} {}{odds}", one_line(label));
            self.node(child, lead, &format!("{margin}{rail} "));
        }
    }
}
