//! The top of a game's tree: as many whole levels as there is room for.

use rustc_hash::FxHashMap;

use crate::math::Rational;
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame, SetId};

pub const MOST_LEAVES: usize = 80;
const MOST_LEVELS: usize = 12;

pub struct Node {
    /// That which leads here.
    pub edge: Edge,
    pub level: usize,
    /// Empty at an ending, and where the tree is cut.
    pub children: Vec<usize>,
    pub paid: Vec<Rational>,
    /// Of taking `edge`, where chance or the profile says.
    pub probability: Option<Rational>,
    pub is_reached: bool,
    /// The nearest node, itself included, that starts a subgame which the graph stores once for several
    /// histories. Its information sets are its own.
    subgame: usize,
    /// The players who have made a move of probability 0 on the way.
    strays: Vec<u32>,
}

/// Level by level from the root. Unless the profile `is_whole`, it is read only where a player's own
/// choices can lead.
pub fn nodes(game: &SequentialGame, profile: Option<&Profile>, is_whole: bool) -> Vec<Node> {
    let (graph, mut ways_in) = (&game.graph, vec![0u8; game.graph.node_count()]);
    for edge in graph.inner_nodes().flat_map(|node| graph.edges(node)) {
        ways_in[edge.to as usize] = ways_in[edge.to as usize].saturating_add(1);
    }
    let paid = |before: &[Rational], edge: Edge| {
        let mut paid = before.to_vec();
        paid.iter_mut().zip(&game.step(edge).payoffs).for_each(|(total, amount)| *total += amount);
        paid
    };
    let mut nodes = vec![Node {
        edge: game.entry,
        level: 0,
        children: Vec::new(),
        paid: paid(&vec![Rational::ZERO; game.players], game.entry),
        probability: None,
        is_reached: profile.is_some(),
        subgame: 0,
        strays: Vec::new(),
    }];
    let (mut frontier, mut leaves) = (0..1, 1);
    for level in 1..=MOST_LEVELS {
        leaves += frontier
            .clone()
            .map(|node| graph.edges(nodes[node].edge.to).len().saturating_sub(1))
            .sum::<usize>();
        if leaves > MOST_LEAVES {
            break;
        }
        for parent in frontier.clone() {
            let from: NodeId = nodes[parent].edge.to;
            let mover = graph.set_of(from).map(|set| graph.set(set).player);
            for (place, &edge) in graph.edges(from).iter().enumerate() {
                let (above, own) = (&nodes[parent], nodes.len());
                let probability = match mover {
                    None => Some(&game.step(edge).probability),
                    Some(player) if !is_whole && above.strays.contains(&player) => None,
                    Some(_) => profile.map(|profile| game.probability(profile, from, place)),
                };
                let is_taken = probability.is_some_and(Rational::is_positive);
                nodes.push(Node {
                    edge,
                    level,
                    children: Vec::new(),
                    paid: paid(&above.paid, edge),
                    probability: probability.cloned(),
                    is_reached: above.is_reached && is_taken,
                    subgame: if ways_in[edge.to as usize] > 1 { own } else { above.subgame },
                    strays: above.strays.iter().copied().chain(mover.filter(|_| !is_taken)).collect(),
                });
                nodes[parent].children.push(own);
            }
        }
        frontier = frontier.end..nodes.len();
    }
    nodes
}

impl Node {
    pub fn is_cut(&self) -> bool {
        self.children.is_empty() && self.edge.to != END
    }
}

/// The information sets that have several of these nodes, in the order in which they are met.
pub fn shared_sets(game: &SequentialGame, nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut sets = FxHashMap::<(SetId, usize), Vec<usize>>::default();
    for (place, node) in nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty()) {
        if let Some(set) = game.graph.set_of(node.edge.to) {
            sets.entry((set, node.subgame)).or_default().push(place);
        }
    }
    let mut shared = Vec::from_iter(sets.into_values().filter(|members| members.len() > 1));
    shared.sort();
    shared
}
