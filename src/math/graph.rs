//! Strongly connected components and attractors of a directed graph, each in linear time and
//! without recursion. The components are found as by Pearce (2016).

use super::{Budget, Stop};

/// This stands for the component of a node that has none.
pub const NO_COMPONENT: u32 = u32::MAX;

/// Each component comes after those that it leads to. Within one, a node comes after those that
/// were first reached through it.
pub struct Components {
    nodes: Vec<u32>,
    ends: Vec<u32>,
    /// Each node has the number of its component, and its place in that.
    pub of: Vec<u32>,
    pub places: Vec<u32>,
}

impl Components {
    /// Only the nodes that the roots lead to get a component.
    pub fn new<Successors: Iterator<Item = u32>>(
        count: usize,
        roots: impl IntoIterator<Item = u32>,
        successors: impl Fn(u32) -> Successors,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        const FINISHED: u32 = u32::MAX;
        let (mut nodes, mut ends, mut of) = (Vec::new(), Vec::new(), vec![NO_COMPONENT; count]);
        // A node has 0 until it is met, and then the earliest visit that it is known to lead to.
        let mut earliest = vec![0; count];
        let (mut path, mut waiting, mut visits) = (Vec::new(), Vec::<u32>::new(), 0);
        for root in roots {
            let mut entering = Some(root).filter(|&root| earliest[root as usize] == 0);
            loop {
                if let Some(node) = entering {
                    budget.check()?;
                    visits += 1;
                    earliest[node as usize] = visits;
                    path.push((node as usize, visits, successors(node)));
                }
                let Some((node, visit, rest)) = path.last_mut() else { break };
                let (node, visit) = (*node, *visit);
                entering = rest.find(|&next| {
                    let reached = earliest[next as usize];
                    if reached != 0 {
                        earliest[node] = earliest[node].min(reached);
                    }
                    reached == 0
                });
                if entering.is_some() {
                    continue;
                }
                path.pop();
                waiting.push(node as u32);
                if earliest[node] == visit {
                    let before = waiting.iter().rposition(|&own| earliest[own as usize] < visit);
                    for member in waiting.drain(before.map_or(0, |place| place + 1)..) {
                        earliest[member as usize] = FINISHED;
                        of[member as usize] = ends.len() as u32;
                        nodes.push(member);
                    }
                    ends.push(nodes.len() as u32);
                } else if let Some(&(parent, ..)) = path.last() {
                    earliest[parent] = earliest[parent].min(earliest[node]);
                }
            }
        }
        let mut components = Self { nodes, ends, of, places: Vec::new() };
        for (place, &node) in components.iter().flat_map(|own| (0..).zip(own)) {
            earliest[node as usize] = place;
        }
        components.places = earliest;
        Ok(components)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        (0..self.ends.len()).map(|number| {
            let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.nodes[start as usize..self.ends[number] as usize]
        })
    }

    /// The place of `to`, if it is in the component of `from`.
    #[inline]
    pub fn place_within(&self, from: u32, to: u32) -> Option<usize> {
        (self.of[from as usize] == self.of[to as usize]).then(|| self.places[to as usize] as usize)
    }
}

/// A node is drawn in once `needed` of its edges lead to nodes that are drawn in, and its number is
/// then 0. `meet` gets the edge that draws each in, the nearest first.
pub fn attract(
    needed: &mut [u32],
    edges: impl Iterator<Item = (u32, u32)> + Clone,
    mut meet: impl FnMut(u32, u32),
) {
    let mut starts = vec![0usize; needed.len() + 1];
    edges.clone().for_each(|(_, to)| starts[to as usize] += 1);
    (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
    let mut sources = vec![0; starts[needed.len()]];
    edges.for_each(|(from, to)| {
        starts[to as usize] -= 1;
        sources[starts[to as usize]] = from;
    });
    let mut drawn =
        Vec::from_iter((0..needed.len() as u32).filter(|&own| needed[own as usize] == 0));
    let mut done = 0;
    while let Some(&to) = drawn.get(done) {
        done += 1;
        for &from in &sources[starts[to as usize]..starts[to as usize + 1]] {
            if needed[from as usize] == 1 {
                meet(from, to);
                drawn.push(from);
            }
            needed[from as usize] = needed[from as usize].saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_hold_the_nodes_that_lead_to_each_other() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let count = random.usize(1..12);
            let edges = Vec::from_iter((0..count).map(|_| {
                Vec::from_iter((0..random.usize(..3)).map(|_| random.u32(..count as u32)))
            }));
            let mut leads = Vec::from_iter((0..count).map(|node| 1u32 << node));
            for node in (0..count * count).map(|turn| turn % count) {
                leads[node] |= edges[node].iter().fold(0, |all, &to| all | leads[to as usize]);
            }
            let successors = |node: u32| edges[node as usize].iter().copied();
            let found = Components::new(count, 0..count as u32, successors, &Budget::default());
            let of = found.unwrap().of;
            for (one, other) in (0..count).flat_map(|one| (0..count).map(move |other| (one, other)))
            {
                let [there, back] = [leads[one] >> other & 1 == 1, leads[other] >> one & 1 == 1];
                assert_eq!(of[one] == of[other], there && back);
                assert!(!there || of[one] >= of[other]);
            }
        }
    }
}
