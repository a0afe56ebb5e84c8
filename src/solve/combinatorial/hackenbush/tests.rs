use crate::math::Failure;
use fastrand::Rng;

use super::*;
use crate::math::{Integer, Rational, Stop};
use crate::model::combinatorial::Colour::{self, Blue, Green, Red};

fn edge(first: u32, second: u32, colour: Colour) -> Edge {
    Edge { from: first.min(second), to: first.max(second), colour }
}

fn stalk(colours: impl IntoIterator<Item = Colour>) -> Vec<Edge> {
    (0..).zip(colours).map(|(height, colour)| edge(height, height + 1, colour)).collect()
}

fn value(edges: &[Edge]) -> Form {
    Hackenbush::default().value(edges, &mut Forms::default(), &Budget::default()).unwrap()
}

/// A tree with further edges, which may be loops, repeats or in the air. Vertex numbers have gaps.
fn random_graph(
    random: &mut Rng,
    tree_edges: u32,
    further_edges: u32,
    colours: &[Colour],
) -> Vec<Edge> {
    let mut names: Vec<u32> = (0..tree_edges + 2).map(|vertex| 7 * vertex).collect();
    random.shuffle(&mut names[1..]);
    let draw = |place: usize| {
        let (first, second) = if place <= tree_edges as usize {
            (place, random.usize(0..place))
        } else {
            (random.usize(0..names.len()), random.usize(0..names.len()))
        };
        edge(names[first], names[second], *random.choice(colours).unwrap())
    };
    (1..=(tree_edges + further_edges) as usize).map(draw).collect()
}

fn plainly_grounded(edges: &[Edge]) -> Vec<Edge> {
    let mut reached = vec![0];
    while let Some(edge) =
        edges.iter().find(|edge| reached.contains(&edge.from) != reached.contains(&edge.to))
    {
        reached.extend([edge.from, edge.to]);
    }
    let mut standing: Vec<Edge> =
        edges.iter().copied().filter(|edge| reached.contains(&edge.from)).collect();
    standing.sort();
    standing
}

fn plain_value(
    edges: Vec<Edge>,
    forms: &mut Forms,
    values: &mut FxHashMap<Vec<Edge>, Form>,
) -> Form {
    if !values.contains_key(&edges) {
        let [left, right] = Side::BOTH.map(|side| {
            options(&edges, side)
                .into_iter()
                .map(|(_, rest)| plain_value(rest, forms, values))
                .collect()
        });
        values.insert(edges.clone(), forms.canonical([left, right], &Budget::default()).unwrap());
    }
    values[&edges].clone()
}

#[test]
fn edges_fall_when_they_are_cut_off() {
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let mut edges = random_graph(&mut random, 6, 5, &[Blue, Red, Green]);
        edges.retain(|_| random.u8(0..4) > 0);
        let standing = plainly_grounded(&edges);
        assert_eq!(grounded(&edges), standing);
        for (side, forbidden) in [(Side::Left, Red), (Side::Right, Blue)] {
            let cut = |place| {
                (
                    standing[place],
                    plainly_grounded(&[&standing[..place], &standing[place + 1..]].concat()),
                )
            };
            let mut expected: Vec<_> =
                (0..standing.len()).map(cut).filter(|(edge, _)| edge.colour != forbidden).collect();
            expected.dedup();
            assert_eq!(options(&edges, side), expected);
        }
    }
}

#[test]
fn every_shortcut_agrees_with_plain_search() {
    let mut random = Rng::with_seed(2);
    let mut hackenbush = Hackenbush::default();
    let palettes: [&[Colour]; 6] = [
        &[Green],
        &[Blue, Red],
        &[Blue, Red, Green],
        &[Blue, Blue, Blue, Red],
        &[Red, Red, Red, Green],
        &[Green, Green, Green, Blue],
    ];
    for colours in palettes {
        for _ in 0..150 {
            let (tree_edges, further_edges) = (random.u32(0..7), random.u32(0..4));
            let edges = random_graph(&mut random, tree_edges, further_edges, colours);
            let expected =
                plain_value(edges.clone(), &mut Forms::default(), &mut FxHashMap::default());
            assert_eq!(
                hackenbush.value(&edges, &mut Forms::default(), &Budget::default()),
                Ok(expected),
                "{edges:?}"
            );
        }
    }
}

#[test]
fn small_pictures_have_their_known_values() {
    for (edges, expected) in [
        (vec![], "0"),
        (stalk([Blue, Red, Blue]), "3/4"),
        (stalk([Red, Red, Blue, Red]), "-7/4"),
        (vec![edge(0, 1, Blue), edge(1, 2, Red), edge(1, 3, Red)], "1/4"),
        (vec![edge(0, 1, Green), edge(1, 2, Green), edge(1, 3, Green)], "*"),
        (stalk([Green, Blue]), "↑*"),
        (stalk([Blue, Green, Green]), "1*2"),
    ] {
        assert_eq!(format!("{:?}", value(&edges)), expected);
    }
}

#[test]
fn large_graphs_are_valued_by_their_structure() {
    const SIZE: u32 = 100_000;
    let long = |colour| std::iter::repeat_n(colour, SIZE as usize);
    assert_eq!(value(&stalk(long(Green))).as_nimber(), Some(SIZE.into()));
    // A ring of odd length, on one edge.
    let ring = |colour| {
        [stalk(long(colour)), vec![edge(2, SIZE, colour), edge(5, 5, colour), edge(5, 5, colour)]]
            .concat()
    };
    assert_eq!(value(&ring(Green)).as_nimber(), Some(3.into()));
    assert_eq!(value(&ring(Red)).as_number(), Some(-Rational::whole(i64::from(SIZE) + 3)));
    let small = Rational::from_integers(Integer::ONE, Integer::ONE << SIZE as usize);
    assert_eq!(value(&stalk([Blue].into_iter().chain(long(Red)))).as_number(), Some(small));
}

#[test]
fn a_hopeless_search_is_refused_or_stopped() {
    let edges = random_graph(&mut Rng::with_seed(3), 5_000, 25_000, &[Blue, Red]);
    let (mut hackenbush, budget) = (Hackenbush::default(), Budget::default());
    budget.limit_memory(50 << 20);
    assert!(matches!(
        hackenbush.value(&edges, &mut Forms::default(), &budget),
        Err(Failure::NeedsMemory { .. })
    ));
    budget.stop(Stop::OutOfTime);
    assert_eq!(
        hackenbush.value(&edges, &mut Forms::default(), &budget),
        Err(Failure::Stopped(Stop::OutOfTime))
    );
}
