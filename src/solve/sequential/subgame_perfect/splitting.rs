//! Gives the versions of an equilibrium a graph to live on: the game's own, or a copy with a block
//! for each version. One depth-first walk makes the copy, in time linear in its size.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use super::assembly::Versions;
use crate::math::{Allowance, Budget, Rational};
use crate::model::sequential::{END, Edge, Graph, NodeId, Profile, SequentialGame, SetId};
use crate::solve::Solved;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::sequential::walk::{Visit, Walk};

/// The copies made so far. Equilibria that split the game alike share one.
pub struct Copies<'a> {
    game: &'a Arc<SequentialGame>,
    blocks: &'a Blocks,
    by_hash: FxHashMap<u64, Vec<Arc<SequentialGame>>>,
    /// It holds a profile of the game's own length for each equilibrium already.
    memory: Allowance,
}

impl<'a> Copies<'a> {
    pub fn new(game: &'a Arc<SequentialGame>, blocks: &'a Blocks, memory: Allowance) -> Self {
        Self { game, blocks, by_hash: FxHashMap::default(), memory }
    }

    pub fn realise(
        &mut self,
        versions: &Versions,
        budget: &Budget,
    ) -> Solved<(Arc<SequentialGame>, Profile)> {
        let graph = &self.game.graph;
        if versions.first_exits.len() == self.blocks.count() {
            let moves = versions.moves.iter().map(|&(_, set, index)| (set, index));
            return Ok((self.game.clone(), pure_profile(graph, moves)));
        }
        let mut splitter = Splitter::new(self.game, versions);
        splitter.run(self.blocks, budget)?;
        let Splitter { copy, sets, open_edges, .. } = splitter;
        self.memory.hold((copy.move_count() - graph.move_count()) * size_of::<Rational>())?;
        let moves =
            versions.moves.iter().map(|&(version, set, index)| (sets[&(version, set)], index));
        let profile = pure_profile(&copy, moves);

        let mut hasher = FxHasher::default();
        copy.inner_nodes().for_each(|node| copy.edges(node).hash(&mut hasher));
        let alike = self.by_hash.entry(hasher.finish()).or_default();
        if let Some(known) = alike.iter().find(|known| known.graph == copy) {
            return Ok((known.clone(), profile));
        }
        self.memory.hold(
            (copy.edge_count() + copy.node_count()) * size_of::<Edge>() + size_of_val(copy.sets()),
        )?;
        let players = self.game.players;
        let steps = self.game.steps.clone();
        let game = Arc::new(SequentialGame { players, graph: copy, entry: open_edges[0], steps });
        alike.push(game.clone());
        Ok((game, profile))
    }
}

fn pure_profile(graph: &Graph, moves: impl Iterator<Item = (SetId, u32)>) -> Profile {
    let mut profile = vec![Rational::ZERO; graph.move_count()];
    moves.for_each(|(set, index)| profile[graph.place(set, index as usize)] = Rational::ONE);
    profile
}

struct Splitter<'a> {
    game: &'a SequentialGame,
    versions: &'a Versions,
    copy: Graph,
    /// This maps a version and a set to the set's copy.
    sets: FxHashMap<(u32, SetId), SetId>,
    /// A version's root is `END` until its copy is made.
    roots: Vec<NodeId>,
    /// Each version's next exit has this place in `Versions::targets`.
    next_exits: Vec<u32>,
    /// The first edge is the entry, and the others are those of the open nodes.
    open_edges: Vec<Edge>,
    walk: Walk<Arrival>,
}

#[derive(Clone, Copy)]
struct Arrival {
    version: u32,
    is_root: bool,
    set: Option<SetId>,
    /// This and `first_edge` are the places in `open_edges` of the edge in and the first edge out.
    edge_in: usize,
    first_edge: usize,
}

impl<'a> Splitter<'a> {
    fn new(game: &'a SequentialGame, versions: &'a Versions) -> Self {
        Self {
            game,
            versions,
            copy: Graph::default(),
            sets: FxHashMap::default(),
            roots: vec![END; versions.first_exits.len()],
            next_exits: versions.first_exits.clone(),
            open_edges: vec![game.entry],
            walk: Walk::default(),
        }
    }

    fn run(&mut self, blocks: &Blocks, budget: &Budget) -> Solved<()> {
        let mut memory = budget.allowance("the equilibrium");
        self.enter(0, 0, true);
        while let Some(visit) = self.walk.advance(&self.game.graph) {
            budget.check()?;
            memory.hold(size_of::<Edge>() + size_of::<Rational>())?;
            match visit {
                Visit::Edge { edge: Edge { to: END, .. }, .. } => {}
                Visit::Edge {
                    index, edge, state: &Arrival { version, first_edge, .. }, ..
                } => {
                    if blocks.is_exit(edge.to) {
                        self.leave(version, first_edge + index);
                    } else {
                        self.enter(first_edge + index, version, false);
                    }
                }
                Visit::Done(Arrival { version, is_root, set, edge_in, first_edge }) => {
                    let node = self.copy.add_node(set, &self.open_edges[first_edge..]);
                    self.open_edges.truncate(first_edge);
                    self.open_edges[edge_in].to = node;
                    if is_root {
                        self.roots[version as usize] = node;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes the next exit of a version.
    fn leave(&mut self, version: u32, edge_in: usize) {
        let exit = &mut self.next_exits[version as usize];
        let next = self.versions.targets[*exit as usize];
        *exit += 1;
        match self.roots[next as usize] {
            END => self.enter(edge_in, next, true),
            root => self.open_edges[edge_in].to = root,
        }
    }

    fn enter(&mut self, edge_in: usize, version: u32, is_root: bool) {
        let graph = &self.game.graph;
        let node = self.open_edges[edge_in].to;
        let set = graph.set_of(node).map(|set| {
            let original = graph.set(set);
            let add = || {
                self.copy.add_set(
                    original.player as usize,
                    original.moves().len(),
                    Some(original.origin),
                )
            };
            *self.sets.entry((version, set)).or_insert_with(add)
        });
        self.walk.enter(
            node,
            Arrival { version, is_root, set, edge_in, first_edge: self.open_edges.len() },
        );
        self.open_edges.extend_from_slice(graph.edges(node));
    }
}
