//! Builds the graph from a file's nodes in one pass, with a stack of those that still lack
//! children.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::nodes::{Node, Nodes};
use super::{NamedTree, SetName};
use crate::diagnostic::wording::counted;
use crate::formats::FormatError;
use crate::formats::gambit::{Header, Parsed, Reader};
use crate::math::Rational;
use crate::model::sequential::{END, Edge, Graph, MAX_EDGES, SequentialGame, SetId, Step, StepId};

/// Each pairing of a move with an outcome is a step with a copy of both, so a short file could fill
/// the memory. This many bytes are allowed beyond what the length of the file accounts for.
const SPARE_BYTES: usize = 1 << 28;

/// Gives the tree and any warnings. Empty and repeated labels are made distinct, and a move of
/// chance with probability 0 is left out.
pub fn read(text: &str) -> Parsed<(NamedTree, Vec<FormatError>)> {
    let mut reader = Reader::new(text);
    if reader.accept_word("NFG") {
        return Err(reader
            .error("this file holds a strategic game, not a tree")
            .with_help("give it the extension `.nfg`"));
    }
    let Header { title, players } = reader.header("EFG", "2")?;
    reader.skip_comment()?;
    let mut builder = Builder {
        nodes: Nodes::new(reader, players.len()),
        graph: Graph::default(),
        set_ids: Vec::new(),
        steps: IndexSet::default(),
        bytes_left: text.len().saturating_mul(8).saturating_add(SPARE_BYTES),
    };
    let entry = builder.read_tree()?;
    let set_names = builder.set_names();
    let Builder { nodes, graph, steps, .. } = builder;
    if nodes.reader.bytes_left() > 0 {
        let message = "the tree is complete, but the file goes on";
        return Err(nodes
            .reader
            .error_ahead(message)
            .with_help("each node is followed by one subtree for each of its moves, and no more"));
    }
    let labelled = steps.into_iter().map(|(incoming, payoffs)| {
        let (label, probability) = nodes.moves[incoming].clone();
        (label, Step { probability, payoffs: nodes.payoffs[payoffs].clone() })
    });
    let (step_labels, steps): (_, Vec<_>) = labelled.unzip();
    let game = SequentialGame { players: players.len(), graph, entry, steps: steps.into() };
    Ok((
        NamedTree { title, players, game, set_names, step_labels },
        Vec::from_iter(nodes.warning()),
    ))
}

struct Builder<'a> {
    nodes: Nodes<'a>,
    graph: Graph,
    /// Each of `nodes.sets` gets an id once a player's node of it is kept.
    set_ids: Vec<Option<SetId>>,
    /// A `StepId` indexes these. Each holds the places of a move and of payoffs in `nodes`.
    steps: IndexSet<(usize, usize), FxBuildHasher>,
    bytes_left: usize,
}

/// A node whose children are being read.
struct Parent {
    start: usize,
    set: usize,
    /// The step that leads to the node, or `None` if play never reaches it.
    step: Option<StepId>,
    children_read: usize,
    /// Where its edges start on the stack of finished edges.
    first_edge: usize,
}

impl Builder<'_> {
    /// Returns the edge into the root.
    fn read_tree(&mut self) -> Parsed<Edge> {
        let mut parents = Vec::new();
        let mut edges = Vec::new();
        let entry_move = self.nodes.moves.insert_full((String::new(), Rational::ONE)).0;
        loop {
            if let Some(parent) = parents.last().filter(|_| self.nodes.reader.bytes_left() == 0) {
                return Err(self.early_end(parent));
            }
            let start = self.nodes.reader.place();
            let Node { set, payoffs } = self.nodes.read()?;
            let incoming =
                parents.last_mut().map_or(Some(entry_move), |parent| self.next_move(parent));
            let step = incoming.map(|incoming| self.step(incoming, payoffs, start)).transpose()?;
            if let Some(set) = set {
                self.meet_set(set, step.is_some());
                parents.push(Parent {
                    start,
                    set,
                    step,
                    children_read: 0,
                    first_edge: edges.len(),
                });
            } else {
                edges.extend(step.map(|step| Edge { to: END, step }));
            }
            if self.graph.edge_count() + edges.len() + parents.len() > MAX_EDGES {
                let message =
                    format!("the tree has more than the {MAX_EDGES} nodes that can be stored");
                return Err(self.nodes.reader.error_since(start, message));
            }
            while let Some(parent) = parents.pop_if(|parent| self.children_missing(parent) == 0) {
                if let Some(step) = parent.step {
                    let to =
                        self.graph.add_node(self.set_ids[parent.set], &edges[parent.first_edge..]);
                    edges.truncate(parent.first_edge);
                    edges.push(Edge { to, step });
                }
            }
            if parents.is_empty() {
                return Ok(edges[0]);
            }
        }
    }

    fn children_missing(&self, parent: &Parent) -> usize {
        self.nodes.sets[parent.set].moves.len() - parent.children_read
    }

    /// The move to the parent's next child, or `None` if play never gets there.
    fn next_move(&self, parent: &mut Parent) -> Option<usize> {
        let place = self.nodes.sets[parent.set].moves[parent.children_read];
        parent.children_read += 1;
        let (_, probability) = &self.nodes.moves[place];
        (parent.step.is_some() && probability.is_positive()).then_some(place)
    }

    fn meet_set(&mut self, place: usize, is_kept: bool) {
        self.set_ids.resize(self.nodes.sets.len(), None);
        let set = &self.nodes.sets[place];
        if let Some(player) = set.player.filter(|_| is_kept) {
            self.set_ids[place]
                .get_or_insert_with(|| self.graph.add_set(player, set.moves.len(), None));
        }
    }

    fn step(&mut self, incoming: usize, payoffs: usize, start: usize) -> Parsed<StepId> {
        let (id, is_new) = self.steps.insert_full((incoming, payoffs));
        if is_new {
            let (label, probability) = &self.nodes.moves[incoming];
            let numbers = self.nodes.payoffs[payoffs].iter().chain([probability]);
            let bytes: usize =
                numbers.map(|number| size_of::<Rational>() + number.bits() / 8).sum();
            self.bytes_left =
                self.bytes_left.checked_sub(bytes + label.len()).ok_or_else(|| {
                    let message = "the moves and payoffs up to here take too much memory";
                    self.nodes.reader.error_since(start, message)
                })?;
        }
        Ok(id as StepId)
    }

    fn early_end(&self, parent: &Parent) -> FormatError {
        let message = format!(
            "the file ends early: the node on line {} has {}, and nothing follows for {} of them",
            self.nodes.line_of(parent.start),
            counted(self.nodes.sets[parent.set].moves.len(), "move"),
            self.children_missing(parent)
        );
        self.nodes.reader.error_ahead(message)
    }

    fn set_names(&self) -> Vec<SetName> {
        let uses = self.nodes.sets.iter().counts_by(|set| (set.player, &set.description.name));
        let mut names = vec![SetName::Number(0); self.graph.sets().len()];
        for (set, id) in self.nodes.sets.iter().zip(&self.set_ids) {
            let Some(id) = *id else { continue };
            let name = &set.description.name;
            let is_own = !name.is_empty() && uses[&(set.player, name)] == 1;
            names[id as usize] =
                if is_own { SetName::Name(name.clone()) } else { SetName::Number(set.number) };
        }
        names
    }
}
