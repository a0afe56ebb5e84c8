//! Copies a graph into a tree, for analyses that depend on history. Recall need not be perfect.
//!
//! One depth-first walk makes the copy, in time linear in its size. Each time the walk enters a
//! merged subgame, the information sets in it are copied afresh.

use std::mem::replace;

use super::size::size;
use super::walk::{Visit, Walk};
use crate::math::{Budget, Failure, Rational};
use crate::model::sequential::{END, Edge, Graph, Profile, SequentialGame, SetId};
use crate::solve::Solved;

const MAX_TREE_EDGES: usize = 20_000_000;
const TOO_LARGE: Failure = Failure::TooLarge { what: "histories", limit: MAX_TREE_EDGES };
const NODES_PER_REPORT: usize = 4096;

/// The paths that a copy must hold. An edge that starts any other path leads straight to `END`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The paths with a probability above 0 are enough for payoffs and outcomes.
    Played,
    /// The paths on which at most one player deviates are enough for the regret.
    OneDeviation,
    All,
    /// All paths are held, and the profile has its own mix even where its player has deviated.
    EverySet,
}

/// Makes a tree with the game's steps, and the profile that `mix_at` gives on it.
///
/// `mix_at` gets a set of `game` and the path to one of its nodes, the entry first, and must answer
/// with a probability for each move. It is asked once for each set of the copy that its player's
/// own mixes can lead to. At the other sets the first move is taken.
pub fn unfold<E: From<Failure>>(
    game: &SequentialGame,
    reach: Reach,
    budget: &Budget,
    mut mix_at: impl FnMut(SetId, &[Edge]) -> Result<Vec<Rational>, E>,
) -> Result<(SequentialGame, Profile), E> {
    Copier::new(game, reach, Some(&mut mix_at), budget)?.run(budget)
}

pub fn tree(game: &SequentialGame, budget: &Budget) -> Solved<SequentialGame> {
    Ok(Copier::<Failure>::new(game, Reach::All, None, budget)?.run(budget)?.0)
}

type MixAt<'a, E> = &'a mut dyn FnMut(SetId, &[Edge]) -> Result<Vec<Rational>, E>;

struct Copier<'a, E> {
    game: &'a SequentialGame,
    /// Without `mix_at`, `profile` stays empty.
    mix_at: Option<MixAt<'a, E>>,
    most_deviators: usize,
    asks_deviators: bool,
    is_merged: Vec<bool>,
    latest_copies: Vec<Option<SetId>>,
    copy: Graph,
    profile: Profile,
    /// It says of each set of the copy whether `mix_at` has answered.
    asked: Vec<bool>,
    /// The edges of the open nodes, which join the copy as each closes.
    open_edges: Vec<Edge>,
    path: Vec<Edge>,
    /// A player has deviated if they have made a move of probability 0 on `path`.
    has_deviated: Vec<bool>,
    deviators: usize,
    walk: Walk<Arrival>,
}

struct Arrival {
    /// This is the node's set in the copy.
    set: Option<SetId>,
    /// The copies of sets before this one belong to other histories of the merged subgame, or lie
    /// outside it.
    first_set: SetId,
    /// This and `first_edge` are the places in `open_edges` of the edge in and the first edge out.
    edge_in: u32,
    first_edge: u32,
    /// The player who first left their mixes on the edge into the node.
    deviator: Option<u32>,
}

impl<'a, E: From<Failure>> Copier<'a, E> {
    fn new(
        game: &'a SequentialGame,
        reach: Reach,
        mix_at: Option<MixAt<'a, E>>,
        budget: &Budget,
    ) -> Solved<Self> {
        let graph = &game.graph;
        let most_deviators = match reach {
            Reach::Played => 0,
            Reach::OneDeviation => 1,
            Reach::All | Reach::EverySet => game.players,
        };
        if most_deviators >= game.players
            && size(game, budget)?.histories > (MAX_TREE_EDGES + 1).into()
        {
            return Err(TOO_LARGE);
        }
        Ok(Self {
            game,
            mix_at,
            most_deviators,
            asks_deviators: reach == Reach::EverySet,
            is_merged: graph.merged_nodes(),
            latest_copies: vec![None; graph.sets().len()],
            copy: Graph::default(),
            profile: Profile::new(),
            asked: Vec::new(),
            open_edges: vec![game.entry],
            path: Vec::new(),
            has_deviated: vec![false; game.players],
            deviators: 0,
            walk: Walk::default(),
        })
    }

    fn run(mut self, budget: &Budget) -> Result<(SequentialGame, Profile), E> {
        let game = self.game;
        if game.entry.to != END {
            self.enter(game.entry, 0, 0, None)?;
        }
        while let Some(visit) = self.walk.advance(&game.graph) {
            budget.check().map_err(Failure::from)?;
            match visit {
                Visit::Edge {
                    index,
                    edge,
                    state: &Arrival { set, first_set, first_edge, .. },
                    ..
                } => {
                    let deviator = set.and_then(|set| self.new_deviator(set, index));
                    if edge.to != END
                        && (deviator.is_none() || self.deviators < self.most_deviators)
                    {
                        self.enter(edge, first_edge + index as u32, first_set, deviator)?;
                    }
                }
                Visit::Done(arrival) => self.close(&arrival, budget)?,
            }
        }
        let players = game.players;
        let steps = game.steps.clone();
        Ok((
            SequentialGame { players, graph: self.copy, entry: self.open_edges[0], steps },
            self.profile,
        ))
    }

    /// Gives the set's player if this move is their first deviation.
    fn new_deviator(&self, set: SetId, index: usize) -> Option<u32> {
        let set = self.copy.set(set);
        let is_unplayed =
            self.profile.get(set.moves().start + index).is_some_and(Rational::is_zero);
        (is_unplayed && !self.has_deviated[set.player as usize]).then_some(set.player)
    }

    fn enter(
        &mut self,
        edge: Edge,
        edge_in: u32,
        mut first_set: SetId,
        deviator: Option<u32>,
    ) -> Result<(), E> {
        let graph = &self.game.graph;
        let node = edge.to;
        // The entry is among the open edges.
        if self.copy.edge_count() + self.open_edges.len() - 1 + graph.edges(node).len()
            > MAX_TREE_EDGES
        {
            return Err(TOO_LARGE.into());
        }
        self.path.push(edge);
        if let Some(player) = deviator {
            self.has_deviated[player as usize] = true;
            self.deviators += 1;
        }
        if self.is_merged[node as usize] {
            first_set = self.copy.sets().len() as SetId;
        }
        let set = graph.set_of(node).map(|set| self.copy_set(set, first_set)).transpose()?;
        let first_edge = self.open_edges.len() as u32;
        self.open_edges.extend(graph.edges(node).iter().map(|&edge| Edge { to: END, ..edge }));
        self.walk.enter(node, Arrival { set, first_set, edge_in, first_edge, deviator });
        Ok(())
    }

    fn copy_set(&mut self, set: SetId, first_set: SetId) -> Result<SetId, E> {
        let original = self.game.graph.set(set);
        let player = original.player as usize;
        let moves = original.moves().len();
        let current = self.latest_copies[set as usize].filter(|&copy| copy >= first_set);
        let copy =
            current.unwrap_or_else(|| self.copy.add_set(player, moves, Some(original.origin)));
        self.latest_copies[set as usize] = Some(copy);
        let Some(mix_at) = &mut self.mix_at else { return Ok(copy) };
        if current.is_none() {
            self.profile.extend((0..moves).map(|index| Rational::whole((index == 0).into())));
            self.asked.push(false);
        }
        // A forgetful player may get here by their own mixes only after the walk has met the set
        // otherwise.
        let is_asked = self.asks_deviators || !self.has_deviated[player];
        if is_asked && !replace(&mut self.asked[copy as usize], true) {
            self.profile[self.copy.moves(copy)].swap_with_slice(&mut mix_at(set, &self.path)?);
        }
        Ok(copy)
    }

    fn close(&mut self, arrival: &Arrival, budget: &Budget) -> Solved<()> {
        let node = self.copy.add_node(arrival.set, &self.open_edges[arrival.first_edge as usize..]);
        self.open_edges.truncate(arrival.first_edge as usize);
        self.open_edges[arrival.edge_in as usize].to = node;
        self.path.pop();
        if let Some(player) = arrival.deviator {
            self.has_deviated[player as usize] = false;
            self.deviators -= 1;
        }
        if (node as usize).is_multiple_of(NODES_PER_REPORT) {
            budget.report("histories", self.copy.edge_count() as u64, None)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
