use super::*;
use crate::model::sequential::{Edge, Graph, NodeId, SetId, Step, StepId};

/// Makes a random tree, with sets and steps numbered as a reader meets them.
struct Grower {
    random: fastrand::Rng,
    players: usize,
    graph: Graph,
    set_names: Vec<SetName>,
    set_labels: Vec<Vec<String>>,
    steps: Vec<(String, Step)>,
}

impl Grower {
    fn label(&mut self, core: usize) -> String {
        let mut noise =
            || self.random.choice(["\\", "\"", " ", "\n", "\r\n", "}", "я", ""]).unwrap();
        format!("{}{core}{}{}{}", noise(), noise(), noise(), noise())
    }

    fn labels(&mut self) -> Vec<String> {
        (0..self.random.usize(1..4)).map(|place| self.label(place)).collect()
    }

    fn set(&mut self) -> SetId {
        let count = self.set_names.len();
        if count > 0 && self.random.bool() {
            return self.random.usize(..count) as SetId;
        }
        let name =
            if self.random.bool() { name(&self.label(count)) } else { SetName::Number(count ^ 3) };
        let labels = self.labels();
        let set = self.graph.add_set(self.random.usize(..self.players), labels.len(), None);
        self.set_names.push(name);
        self.set_labels.push(labels);
        set
    }

    fn edge(&mut self, label: String, probability: Rational, depth: usize) -> Edge {
        let random = &mut self.random;
        let mut payoffs: Box<[Rational]> = (0..self.players)
            .map(|_| Rational::new(random.i64(-3..4), random.i64(1..4)).pow(random.usize(..50)))
            .collect();
        if random.bool() || payoffs.iter().all(Rational::is_zero) {
            payoffs = Box::default();
        }
        let step = (label, Step { probability, payoffs });
        let place = self.steps.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        });
        Edge { step: place as StepId, to: self.node(depth) }
    }

    fn node(&mut self, depth: usize) -> NodeId {
        if self.random.usize(..=depth) == 0 {
            return END;
        }
        let set = (self.random.u8(..3) > 0).then(|| self.set());
        let labels =
            if let Some(set) = set { self.set_labels[set as usize].clone() } else { self.labels() };
        let weights: Vec<i64> = labels.iter().map(|_| self.random.i64(1..9)).collect();
        let mut edges = Vec::new();
        for (label, &weight) in labels.into_iter().zip(&weights) {
            let total = if set.is_some() { weight } else { weights.iter().sum() };
            edges.push(self.edge(label, Rational::new(weight, total), depth - 1));
        }
        self.graph.add_node(set, &edges)
    }
}

fn random_tree(seed: u64) -> NamedTree {
    let mut grower = Grower {
        random: fastrand::Rng::with_seed(seed),
        players: 0,
        graph: Graph::default(),
        set_names: Vec::new(),
        set_labels: Vec::new(),
        steps: Vec::new(),
    };
    let title = grower.label(0);
    let players = grower.labels();
    grower.players = players.len();
    let entry = grower.edge(String::new(), Rational::ONE, 6);
    let (step_labels, steps): (Vec<_>, Vec<_>) = grower.steps.into_iter().unzip();
    let game =
        SequentialGame { players: players.len(), graph: grower.graph, entry, steps: steps.into() };
    NamedTree { title, players, game, set_names: grower.set_names, step_labels }
}

#[test]
fn trees_names_and_labels_round_trip() {
    for seed in 0..1000 {
        let tree = random_tree(seed);
        assert_eq!(read(&write(&tree)), Ok((tree, Vec::new())), "seed {seed}");
    }
}

#[test]
fn sets_that_are_called_alike_stay_apart() {
    for seed in 0..100 {
        let mut tree = random_tree(seed);
        tree.set_names.fill(if seed % 2 == 0 { name("x") } else { SetName::Number(2) });
        let (copy, _) = read(&write(&tree)).unwrap();
        assert_eq!(copy.game, tree.game);
        assert!(
            copy.set_names.iter().all(|name| matches!(name, SetName::Name(_)) == (seed % 2 == 0))
        );
    }
}

#[test]
fn numbers_and_labels_are_written_as_gambit_takes_them() {
    let tree = tree(
        r#"c "n" 4 "d" { "a" .5 "b" +.5 } 0  p "n" 2 9 "s" { "l" } 0  t "n" 5 "o" { +1 1e+5 }
        p "n" 2 1 "" { "r" } 6 "o" { -.5 0 }  t "n" 5"#,
    );
    let expected = r#"""

c "" 1 "" { "a" 1/2 "b" 1/2 } 0
p "" 2 2 "s" { "l" } 0
t "" 1 "Outcome 1" { 1, 100000 }
p "" 2 1 "" { "r" } 2 "Outcome 2" { -1/2, 0 }
t "" 1 "Outcome 1" { 1, 100000 }
"#;
    assert_eq!(write(&tree), format!("{HEADER}{expected}"));
}
