//! Finds the moves of a block that no players can make and still be sure to stay on a loop.
//!
//! A move may stay on the loop at one node of an information set and leave it at another, and the
//! player cannot tell which. For each edge, backtracking looks for a move in each set such that
//! play may take that edge and never leaves. That can take exponential time, so the work is capped,
//! and an edge that is left undecided counts as usable.

use rustc_hash::FxHashMap;

use super::Hidden;
use crate::model::sequential::{Graph, NodeId, SetId};

type Plan = FxHashMap<SetId, usize>;

pub struct Planner<'a> {
    pub graph: &'a Graph,
    pub hidden: &'a Hidden,
    /// This many more nodes may be looked at.
    pub work: usize,
}

impl Planner<'_> {
    /// The edges that stay, as nodes and places, but that no plan which always stays can take.
    pub fn unusable(
        &mut self,
        root: NodeId,
        stays: impl Fn(NodeId, usize) -> bool,
    ) -> Vec<(NodeId, usize)> {
        let (mut found, mut pending) = (Vec::new(), vec![(root, Plan::default())]);
        while let Some((node, plan)) = pending.pop() {
            for (place, edge) in self.graph.edges(node).iter().enumerate() {
                let mut plan = plan.clone();
                plan.extend(self.graph.set_of(node).map(|set| (set, place)));
                if !stays(node, place) {
                    continue;
                } else if !self.can_complete(root, plan.clone(), &stays) {
                    found.push((node, place));
                } else if self.hidden.is_inner(edge.to) {
                    pending.push((edge.to, plan));
                }
            }
        }
        found
    }

    fn can_complete(
        &mut self,
        root: NodeId,
        plan: Plan,
        stays: impl Fn(NodeId, usize) -> bool,
    ) -> bool {
        let mut attempts = vec![(vec![root], plan)];
        'attempts: while let Some((mut reached, plan)) = attempts.pop() {
            self.work = self.work.saturating_sub(reached.len() + plan.len());
            while let Some(node) = reached.pop().filter(|_| self.work > 0) {
                self.work -= 1;
                let edges = self.graph.edges(node);
                let places = match self.graph.set_of(node).map(|set| (set, plan.get(&set))) {
                    None => 0..edges.len(),
                    Some((_, Some(&place))) => place..place + 1,
                    Some((set, None)) => {
                        reached.push(node);
                        for place in (0..edges.len()).filter(|&place| stays(node, place)) {
                            let mut longer = plan.clone();
                            longer.insert(set, place);
                            attempts.push((reached.clone(), longer));
                        }
                        continue 'attempts;
                    }
                };
                if !places.clone().all(|place| stays(node, place)) {
                    continue 'attempts;
                }
                let onward = edges[places].iter().map(|edge| edge.to);
                reached.extend(onward.filter(|&to| self.hidden.is_inner(to)));
            }
            return true;
        }
        false
    }
}
