use super::*;

type Edge = (i64, Option<NodeId>);

/// Each node has its mover and its edges, which lead to earlier nodes. Play starts at the last.
#[derive(Default)]
struct Graph {
    nodes: Vec<(Option<usize>, Vec<Edge>)>,
    path: Vec<usize>,
    reached: Option<NodeId>,
    opened: usize,
}

impl Graph {
    fn random(random: &mut fastrand::Rng, pays_on_the_way: bool, has_chance: bool) -> Self {
        let node = |place: NodeId| {
            let mover = (!has_chance || random.u8(..5) > 0).then(|| random.usize(..2));
            let count = random.usize(1..5);
            let edge = |_| {
                let next = (place > 0 && random.u8(..6) > 0)
                    .then(|| random.u32(place.saturating_sub(12)..place));
                (if next.is_none() || pays_on_the_way { random.i64(-2..=2) } else { 0 }, next)
            };
            (mover, (0..count).map(edge).collect())
        };
        Self { nodes: (0..60).map(node).collect(), ..Self::default() }
    }

    fn minimax(&self) -> Rational {
        let mut values = Vec::<Rational>::new();
        for (mover, edges) in &self.nodes {
            let rest = |next: Option<NodeId>| {
                next.map_or(Rational::ZERO, |next| values[next as usize].clone())
            };
            let worths = edges.iter().map(|&(gain, next)| Rational::whole(gain) + rest(next));
            values.push(match mover {
                Some(0) => worths.max().unwrap(),
                Some(_) => worths.min().unwrap(),
                None => worths.sum::<Rational>() / Rational::from(edges.len()),
            });
        }
        values.pop().unwrap()
    }

    fn arrive(&mut self, (gain, node): Edge, branches: usize) -> Result<Arrival, Failure> {
        self.reached = node;
        Ok(Arrival {
            gain: Rational::whole(gain),
            probability: Rational::from(branches).recip(),
            node,
        })
    }
}

impl Tree for Graph {
    type Error = Failure;

    fn start(&mut self) -> Result<Arrival, Failure> {
        self.arrive((0, Some(self.nodes.len() as NodeId - 1)), 1)
    }

    fn open(&mut self) -> Result<Fork, Failure> {
        let node = self.reached.unwrap() as usize;
        self.path.push(node);
        self.opened += 1;
        Ok(Fork { mover: self.nodes[node].0, branches: self.nodes[node].1.len() })
    }

    fn take(&mut self, branch: usize) -> Result<Arrival, Failure> {
        let edges = &self.nodes[*self.path.last().unwrap()].1;
        self.arrive(edges[branch], edges.len())
    }

    fn close(&mut self) {
        self.path.pop();
    }

    fn memory(&self) -> usize {
        0
    }
}

#[test]
fn the_pruned_search_agrees_with_minimax() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..1200 {
        let mut graph = Graph::random(&mut random, round % 3 == 0, round % 2 == 0);
        let least = (round % 3 == 1).then(|| [-2, -2].map(Rational::whole));
        assert_eq!(
            value(&mut graph, least, &Budget::default()),
            Ok(graph.minimax()),
            "round {round}"
        );
    }
}

#[test]
fn a_win_that_cannot_be_bettered_ends_the_search() {
    let nodes = vec![(Some(1), vec![(0, None)]), (Some(0), vec![(1, None), (0, Some(0))])];
    let mut graph = Graph { nodes, ..Graph::default() };
    let least = [-1, -1].map(Rational::whole);
    assert_eq!(value(&mut graph, Some(least), &Budget::default()), Ok(Rational::ONE));
    // The search and the check each open the first node.
    assert_eq!(graph.opened, 2);
}

#[test]
fn a_wrong_value_or_a_weak_strategy_is_rejected() {
    let mut graph =
        Graph { nodes: vec![(Some(0), vec![(1, None), (2, None)])], ..Graph::default() };
    for (claimed, branch, is_right) in [(2, 1, true), (1, 1, false), (3, 1, false), (2, 0, false)] {
        let strategies = vec![[Some(branch), Some(0)]];
        let claimed = Rational::whole(claimed);
        let verdict =
            check::confirm(&mut graph, &claimed, &strategies, &[None, None], &Budget::default());
        assert_eq!(verdict.is_ok(), is_right);
    }
}
