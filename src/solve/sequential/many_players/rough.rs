//! A tree in floats, with what each move earns. Each question costs two passes over it.

use crate::math::{Budget, Rational, Stop};
use crate::model::sequential::{END, Graph, NodeId, SequentialGame};

pub struct Rough<'a> {
    pub graph: &'a Graph,
    players: usize,
    /// Each step has its probability, and its payoffs over the largest that their player is paid.
    steps: Vec<(f64, Vec<f64>)>,
    pub budget: &'a Budget,
}

impl<'a> Rough<'a> {
    pub fn new(game: &'a SequentialGame, budget: &'a Budget) -> Self {
        let unit = |player: usize| {
            let sizes = game.steps.iter().filter_map(|step| step.payoffs.get(player));
            sizes.map(Rational::abs).max().filter(Rational::is_positive).unwrap_or(Rational::ONE)
        };
        let units = Vec::from_iter((0..game.players).map(unit));
        let steps = game.steps.iter().map(|step| {
            let payoffs =
                step.payoffs.iter().zip(&units).map(|(paid, unit)| (paid / unit).to_f64());
            let mut payoffs = Vec::from_iter(payoffs);
            payoffs.resize(game.players, 0.0);
            (step.probability.to_f64(), payoffs)
        });
        Self { graph: &game.graph, players: game.players, steps: steps.collect(), budget }
    }

    /// Calls `meet` with the far end of each edge of the node, and its probability or the
    /// logarithm of that. `of_move` has these for the moves.
    fn branches(
        &self,
        node: NodeId,
        of_move: &[f64],
        of_chance: fn(f64) -> f64,
        mut meet: impl FnMut(usize, f64),
    ) {
        let set = self.graph.set_of(node);
        for (index, edge) in self.graph.edges(node).iter().enumerate() {
            let chance = || of_chance(self.steps[edge.step as usize].0);
            meet(
                edge.to as usize,
                set.map_or_else(chance, |at| of_move[self.graph.place(at, index)]),
            );
        }
    }

    /// Adds up what each move earns its player at the nodes of its set, each with its weight.
    fn earnings(
        &self,
        shares: &[f64],
        weight: impl Fn(NodeId, usize) -> f64,
    ) -> Result<Vec<f64>, Stop> {
        let (graph, players) = (self.graph, self.players);
        self.budget.charge(4 * players * graph.edge_count())?;
        let mut values = vec![0.0; graph.node_count() * players];
        let mut earnings = vec![0.0; shares.len()];
        for node in graph.inner_nodes() {
            let set = graph.set_of(node);
            let weight = set.map_or(0.0, |set| weight(node, graph.player(set)));
            for (index, edge) in graph.edges(node).iter().enumerate() {
                let (chance, paid) = &self.steps[edge.step as usize];
                let share = set.map_or(*chance, |set| shares[graph.place(set, index)]);
                for (player, paid) in paid.iter().enumerate() {
                    let worth = paid + values[edge.to as usize * players + player];
                    values[node as usize * players + player] += share * worth;
                    if let Some(set) = set.filter(|&set| graph.player(set) == player) {
                        earnings[graph.place(set, index)] += weight * worth;
                    }
                }
            }
        }
        Ok(earnings)
    }

    /// What each move earns once its set is reached. Logarithms keep the beliefs at unlikely sets.
    pub fn conditional(&self, logs: &[f64]) -> Result<Vec<f64>, Stop> {
        let graph = self.graph;
        let mut reach = vec![0.0; graph.node_count()];
        let mut peaks = vec![f64::NEG_INFINITY; graph.sets().len()];
        for node in graph.inner_nodes().rev() {
            let here = reach[node as usize];
            self.branches(node, logs, f64::ln, |to, log| reach[to] = here + log);
            graph
                .set_of(node)
                .into_iter()
                .for_each(|at| peaks[at as usize] = here.max(peaks[at as usize]));
        }
        let mut totals = vec![0.0; peaks.len()];
        let set_of = |node| graph.set_of(node).map(|set| set as usize);
        for (node, set) in
            graph.inner_nodes().filter_map(|node| Some((node as usize, set_of(node)?)))
        {
            reach[node] = (reach[node] - peaks[set]).exp();
            totals[set] += reach[node];
        }
        let shares = Vec::from_iter(logs.iter().map(|log| log.exp()));
        self.earnings(&shares, |node, _| {
            set_of(node).map_or(0.0, |at| reach[node as usize] / totals[at])
        })
    }

    /// What each move earns, times the probability that chance and the others lead to its set.
    pub fn counterfactual(&self, shares: &[f64]) -> Result<Vec<f64>, Stop> {
        let players = self.players;
        let mut reach = vec![1.0; self.graph.node_count() * players];
        for node in self.graph.inner_nodes().rev() {
            let mover = self.graph.player_at(node);
            self.branches(node, shares, std::convert::identity, |to, share| {
                for player in (0..players).filter(|_| to != END as usize) {
                    let share = if mover == Some(player) { 1.0 } else { share };
                    reach[to * players + player] = reach[node as usize * players + player] * share;
                }
            });
        }
        self.earnings(shares, |node, player| reach[node as usize * players + player])
    }
}
