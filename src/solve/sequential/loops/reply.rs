//! The game that one player faces when all the others keep to a profile.
//!
//! Their moves become draws. In a block, each of the player's information sets becomes one node, and
//! what lies between two of them one draw, by Bayes' rule. So nothing is hidden in the result, which
//! is no larger than the game. Recall must be perfect.

use std::collections::VecDeque;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Hidden, Optimal};
use crate::math::{Allowance, Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, Graph, NodeId, Profile, SequentialGame, SetId, Step};
use crate::solve::Solved;

pub struct Reply {
    /// Its one player gets what the payee does. Each set has its origin in the whole game.
    pub game: LoopingGame,
    copies: Vec<NodeId>,
}

/// A path from the root of a block, or one edge elsewhere.
#[derive(Clone)]
struct Way {
    to: NodeId,
    has_left: bool,
    probability: Rational,
    paid: Rational,
    discount: Rational,
}

enum Pending {
    Node(NodeId),
    Choice(SetId, Vec<Way>),
    Draw(Vec<Way>),
}

struct Builder<'a> {
    game: &'a LoopingGame,
    hidden: &'a Hidden,
    profile: &'a Profile,
    free: Option<usize>,
    payee: usize,
    graph: Graph,
    /// Each step is a probability, a payment and a discount.
    steps: IndexSet<[Rational; 3], FxBuildHasher>,
    copies: Vec<NodeId>,
    /// These have their numbers already, and join the graph in this order.
    pending: VecDeque<Pending>,
    count: NodeId,
}

impl Reply {
    /// Without a player who is `free`, nobody chooses. Only what the entry and the roots lead to is kept.
    pub fn new(
        game: &LoopingGame,
        hidden: &Hidden,
        profile: &Profile,
        free: Option<usize>,
        payee: usize,
        roots: impl IntoIterator<Item = NodeId>,
        budget: &Budget,
    ) -> Solved<Self> {
        let mut builder = Builder {
            game,
            hidden,
            profile,
            free,
            payee,
            graph: Graph::default(),
            steps: IndexSet::default(),
            copies: vec![END; game.graph().node_count()],
            pending: VecDeque::new(),
            count: 0,
        };
        let entry = builder.edge(game.rules.entry, &Rational::ONE);
        roots.into_iter().for_each(|root| _ = builder.copy_of(root));
        while let Some(next) = builder.pending.pop_front() {
            budget.check()?;
            builder.add(next);
        }
        let Builder { graph, steps, copies, .. } = builder;
        let discounts = steps.iter().filter(|_| game.is_discounted()).map(|step| step[2].clone());
        let discounts = discounts.collect();
        let step =
            |[probability, paid, _]: [Rational; 3]| Step { probability, payoffs: [paid].into() };
        let steps = steps.into_iter().map(step).collect();
        let rules = Arc::new(SequentialGame { players: 1, graph, entry, steps });
        Ok(Self { game: LoopingGame { rules, discounts }, copies })
    }

    pub fn copy_of(&self, node: NodeId) -> NodeId {
        self.copies[node as usize]
    }

    pub fn solve(&self, within: Option<f64>, work: &mut Allowance) -> Solved<Optimal> {
        Ok(super::solve(&self.game, within, work)?.expect("nobody moves together"))
    }
}

impl Builder<'_> {
    fn announce(&mut self, node: Pending) -> NodeId {
        self.pending.push_back(node);
        self.count += 1;
        self.count
    }

    fn copy_of(&mut self, node: NodeId) -> NodeId {
        if node != END && self.copies[node as usize] == END {
            self.copies[node as usize] = self.announce(Pending::Node(node));
        }
        self.copies[node as usize]
    }

    fn leading_to(&mut self, to: NodeId, step: [Rational; 3]) -> Edge {
        Edge { to, step: self.steps.insert_full(step).0 as u32 }
    }

    fn edge(&mut self, edge: Edge, probability: &Rational) -> Edge {
        let step = [probability, self.game.paid(edge, self.payee), self.game.discount(edge)];
        let to = self.copy_of(edge.to);
        self.leading_to(to, step.map(Rational::clone))
    }

    fn free_set(&self, node: NodeId) -> Option<SetId> {
        let graph = self.game.graph();
        graph.set_of(node).filter(|&set| Some(graph.player(set)) == self.free)
    }

    fn longer(&self, way: &Way, edge: Edge, probability: &Rational) -> Way {
        Way {
            to: edge.to,
            has_left: !self.hidden.is_inner(edge.to),
            probability: &way.probability * probability,
            paid: &way.paid + &way.discount * self.game.paid(edge, self.payee),
            discount: &way.discount * self.game.discount(edge),
        }
    }

    fn add(&mut self, next: Pending) {
        let (game, graph, one) = (self.game, self.game.graph(), Rational::ONE);
        let (set, edges): (_, Vec<Edge>) = match next {
            Pending::Node(to) if self.hidden.block(to).is_some() => {
                let (probability, discount) = (one.clone(), one);
                let root = Way { to, has_left: false, probability, paid: Rational::ZERO, discount };
                (None, self.draw(vec![root]))
            }
            Pending::Node(node) => match self.free_set(node) {
                None => {
                    let taken = game.taken(self.profile, node);
                    (None, taken.map(|(edge, share)| self.edge(edge, share)).collect())
                }
                set => (set, graph.edges(node).iter().map(|&edge| self.edge(edge, &one)).collect()),
            },
            Pending::Draw(ways) => (None, self.draw(ways)),
            Pending::Choice(set, ways) => {
                let after = |index: usize| {
                    let longer = |way: &Way| self.longer(way, graph.edges(way.to)[index], &one);
                    let to = self.announce(Pending::Draw(ways.iter().map(longer).collect()));
                    self.leading_to(to, [one.clone(), Rational::ZERO, one.clone()])
                };
                (Some(set), (0..graph.moves(set).len()).map(after).collect())
            }
        };
        let set = set.map(|origin| self.graph.add_set(0, edges.len(), Some(origin)));
        self.graph.add_node(set, &edges);
    }

    /// Follows the ways up to the free player's next sets, or out of the block.
    fn draw(&mut self, mut ways: Vec<Way>) -> Vec<Edge> {
        let total: Rational = ways.iter().map(|way| &way.probability).sum();
        let (mut edges, mut by_set) = (Vec::new(), IndexMap::<SetId, Vec<Way>>::new());
        while let Some(way) = ways.pop() {
            if way.has_left {
                let to = self.copy_of(way.to);
                edges.push(self.leading_to(to, [way.probability / &total, way.paid, way.discount]));
            } else if let Some(set) = self.free_set(way.to) {
                by_set.entry(set).or_default().push(way);
            } else {
                let taken = self.game.taken(self.profile, way.to);
                ways.extend(taken.map(|(edge, share)| self.longer(&way, edge, share)));
            }
        }
        for (set, ways) in by_set {
            let share = ways.iter().map(|way| &way.probability).sum::<Rational>() / &total;
            let to = self.announce(Pending::Choice(set, ways));
            edges.push(self.leading_to(to, [share, Rational::ZERO, Rational::ONE]));
        }
        edges
    }
}
