//! Solves a part in which players move in turn, by strategy iteration (Hoffman and Karp, 1966).
//!
//! The second player's moves are improved until they are a best reply, and then the first player's
//! once. Each round solves one chain exactly, and from a good guess one or two rounds do. Endless
//! play is worth 0, so a player also improves by keeping play for ever where it is worth less to them.

use super::Solution;
use super::chain::Chain;
use super::parts::{Copy, choose};
use crate::math::graph::attract;
use crate::math::{Allowance, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{NodeId, Profile};
use crate::solve::Solved;

struct Iteration<'a> {
    game: &'a LoopingGame,
    values: Vec<Rational>,
    profile: Profile,
}

/// `guess` is a pure profile of the whole game.
pub fn solve(
    part: &Copy,
    whole: &LoopingGame,
    guess: &Profile,
    work: &mut Allowance,
) -> Solved<Solution> {
    let (game, sets) = (&part.game, part.game.graph().sets().iter());
    let profile = sets.flat_map(|set| &guess[whole.graph().moves(set.origin)]).cloned().collect();
    let mut state = Iteration { game, values: Vec::new(), profile };
    loop {
        let chain = Chain::new(game, &state.profile, game.graph().inner_nodes(), work.budget())?;
        state.values = chain.values(work)?;
        if ![1, 0].into_iter().any(|player| state.improve(player) || state.stall(player)) {
            return Ok(Solution { values: state.values, profile: state.profile });
        }
    }
}

impl Iteration<'_> {
    /// What each edge of a node gains over the node's value, for this player.
    fn gains(&self, node: NodeId, player: usize) -> impl Iterator<Item = Rational> {
        self.game.graph().edges(node).iter().map(move |&edge| {
            let (worth, own) = (
                self.game.worth(edge, &self.values[edge.to as usize]),
                &self.values[node as usize],
            );
            match player {
                _ if worth == *own => Rational::ZERO,
                0 => worth - own,
                _ => own - worth,
            }
        })
    }

    fn take(&mut self, node: NodeId, index: usize) {
        if let Some(set) = self.game.graph().set_at(node) {
            choose(&mut self.profile[set.moves()], index);
        }
    }

    fn improve(&mut self, player: usize) -> bool {
        let (graph, mut has_changed) = (self.game.graph(), false);
        for node in graph.inner_nodes().filter(|&node| graph.player_at(node) == Some(player)) {
            let better =
                self.gains(node, player).enumerate().filter(|(_, gain)| gain.is_positive());
            if let Some((index, _)) = better.max_by(|one, other| one.1.cmp(&other.1)) {
                self.take(node, index);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Lets the player keep play for ever where it is worth less than 0 to them. The first player must
    /// do so against all the second's best moves. If they cannot, the second takes the way out.
    fn stall(&mut self, player: usize) -> bool {
        let (game, graph) = (self.game, self.game.graph());
        let is_losing = |node: &NodeId| self.values[*node as usize].signum() == [-1, 1][player];
        if game.is_discounted() || !graph.inner_nodes().any(|node| is_losing(&node)) {
            return false;
        }
        let mut usable = vec![Vec::new(); graph.node_count()];
        let mut needed = vec![0; graph.node_count()];
        for node in graph.inner_nodes().filter(is_losing) {
            let (mover, own) = (graph.player_at(node), &mut usable[node as usize]);
            own.extend((0..).zip(graph.edges(node)).map(|(index, edge)| (index, edge.to)));
            if mover == Some(0) && player == 1 {
                own.retain(|&(index, _)| {
                    game.rules.probability(&self.profile, node, index).is_one()
                });
            } else if mover.is_some() {
                let gains = Vec::from_iter(self.gains(node, player));
                own.retain(|&(index, _)| gains[index].is_zero());
            }
            needed[node as usize] = if mover == Some(player) { own.len() as u32 } else { 1 };
        }
        let edges = |node: NodeId| usable[node as usize].iter().map(move |&(_, to)| (node, to));
        let mut ways_out = Vec::new();
        attract(&mut needed, graph.inner_nodes().flat_map(edges), |from, to| {
            ways_out.push((from, to))
        });
        let is_kept = |node: NodeId| needed[node as usize] > 0;
        let mut take = |node: NodeId, is_wanted: &dyn Fn(NodeId) -> bool| {
            let way = usable[node as usize].iter().find(|&&(_, to)| is_wanted(to));
            way.into_iter().for_each(|&(index, _)| self.take(node, index));
        };
        let has_stalled = graph.inner_nodes().any(is_kept);
        if has_stalled {
            let own = graph.inner_nodes().filter(|&node| graph.player_at(node) == Some(player));
            own.filter(|&node| is_kept(node)).for_each(|node| take(node, &is_kept));
        } else if player == 0 {
            ways_out.retain(|&(from, _)| graph.player_at(from) == Some(1));
            ways_out.into_iter().for_each(|(from, way)| take(from, &|to| to == way));
        }
        has_stalled
    }
}
