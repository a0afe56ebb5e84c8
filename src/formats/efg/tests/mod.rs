mod mistakes;
mod round_trip;

use super::*;
use crate::math::Rational;
use crate::model::sequential::END;

const HEADER: &str = "EFG 2 R \"\" { \"Ann\" \"Bob\" }\n";

const ENTRY: &str = r#"EFG 2 D "Entry" { "Ann" "Bob" "Idle" } "two
lines"
c "root" 1 "" { "high" .25 "low" 3/4 } 1 "fee" { -1, 0, +1, }
  p "" 1 7 "start" { "in" "out" } 0
    p "" 2 7 "" { "fight" "é" } 1
      t "" 2 "war" { -2 -2 0 }
      t "" 3 "peace" { 1e+1 1.5E-1 0 }
    t "" 0
  p "" 1 7 0
    p "" 2 7 "" { "fight" "é" } 0
      t "" 2
      t "" 3 "peace" { 10, 3/20, 0 }
    t "" 4 "nothing" { 0 0 0 }
"#;

fn tree(nodes: &str) -> NamedTree {
    let (tree, warnings) = read(&format!("{HEADER}{nodes}")).unwrap();
    assert_eq!(warnings, []);
    tree
}

/// Each path's labels, probability and total payoffs, from left to right.
fn endings(tree: &NamedTree) -> Vec<String> {
    let game = &tree.game;
    let mut pending =
        vec![(game.entry, String::new(), Rational::ONE, vec![Rational::ZERO; game.players])];
    let mut endings = Vec::new();
    while let Some((edge, path, probability, mut totals)) = pending.pop() {
        let path = format!("{path}{}/", tree.step_labels[edge.step as usize]);
        let probability = &probability * &game.step(edge).probability;
        for (total, payoff) in totals.iter_mut().zip(&game.step(edge).payoffs) {
            *total = &*total + payoff;
        }
        if edge.to == END {
            endings.push(format!("{path} {probability} {totals:?}"));
        }
        for &child in game.graph.edges(edge.to).iter().rev() {
            assert!(child.to < edge.to);
            pending.push((child, path.clone(), probability.clone(), totals.clone()));
        }
    }
    endings
}

fn name(text: &str) -> SetName {
    SetName::Name(text.into())
}

/// A draw with these probabilities, and its endings.
fn draw(number: usize, probabilities: &str) -> String {
    let moves: Vec<String> =
        probabilities.split(' ').map(|probability| format!("\"\" {probability}")).collect();
    format!("c \"\" {number} \"\" {{ {} }} 0 {}", moves.join(" "), "t \"\" 0 ".repeat(moves.len()))
}

#[test]
fn outcomes_add_up_along_each_path() {
    let (tree, _) = read(ENTRY).unwrap();
    let expected = [
        "/high/in/fight/ 1/4 [-4, -2, 2]",
        "/high/in/é/ 1/4 [8, 3/20, 2]",
        "/high/out/ 1/4 [-1, 0, 1]",
        "/low/in/fight/ 3/4 [-3, -2, 1]",
        "/low/in/é/ 3/4 [9, 3/20, 1]",
        "/low/out/ 3/4 [-1, 0, 1]",
    ];
    assert_eq!(endings(&tree), expected);
    assert_eq!(tree.set_names, [name("start"), SetName::Number(7)]);
    assert_eq!(tree.step_labels, ["", "high", "in", "fight", "é", "out", "low", "in"]);
}

#[test]
fn white_space_does_not_matter() {
    for line_break in ["\r\n", "\r", "\t", " ", " \n\n"] {
        assert_eq!(read(&ENTRY.replace('\n', line_break)), read(ENTRY));
    }
    assert_eq!(
        read(&ENTRY.replace(" \"", "\"").replace(" {", "{").replace("} ", "}")),
        read(ENTRY)
    );
}

#[test]
fn a_game_may_end_at_once_or_lack_recall() {
    assert_eq!(endings(&tree(r#"t "" 1 "" { 1 2 }"#)), ["/ 1 [1, 2]"]);
    let driver = tree(r#"p "" 1 1 "exit" { "on" "off" } 0  p "" 1 1 0  t "" 0  t "" 0  t "" 0"#);
    assert_eq!([1, 2].map(|node| driver.game.graph.set_of(node)), [Some(0); 2]);
}

#[test]
fn empty_and_repeated_labels_are_told_apart() {
    let tree = tree(
        r#"p "" 1 5 "x" { "a" "a" "" } 0  t "" 0  t "" 0
        p "" 1 3 "x" { "" } 0  p "" 2 3 "x" { "b" } 0  p "" 2 4000000000 "" { "c" } 0  t "" 0"#,
    );
    assert_eq!(tree.step_labels, ["", "a", "a_2", "3", "1", "b", "c"]);
    let number = SetName::Number;
    assert_eq!(tree.set_names, [number(5), number(3), name("x"), number(4_000_000_000)]);
}

#[test]
fn what_chance_never_picks_is_dropped_but_its_descriptions_stay() {
    let with_branch = tree(
        r#"c "" 1 "" { "never" 0 "always" 1 } 0
        p "" 1 1 "gone" { "x" } 0  p "" 1 2 "late" { "y" } 0  t "" 1 "" { 1 2 }
        p "" 2 1 "early" { "z" } 0  p "" 1 2 0  t "" 1"#,
    );
    let without = tree(
        r#"c "" 1 "" { "always" 1 } 0
        p "" 2 1 "early" { "z" } 0  p "" 1 2 "late" { "y" } 0  t "" 1 "" { 1 2 }"#,
    );
    assert_eq!(with_branch, without);
    assert_eq!(with_branch.set_names, [name("early"), name("late")]);
}

#[test]
fn rounded_probabilities_become_fractions_with_one_warning() {
    for (rounded, exact) in [
        ("0.1666666666666667 0.8333333333333334", "1/6 5/6"),
        ("0.333 .333 3.33e-1 0.000", "1/3 1/3 1/3 0"),
        ("0.666666 1/3", "2/3 1/3"),
        ("0.0192308 0.980769", "1/52 51/52"),
        ("0.1 0.30000000000000004 0.6", "1/10 3/10 3/5"),
    ] {
        let nodes =
            |both| format!("p \"\" 1 1 \"\" {{ \"\" \"\" }} 0 {}{}", draw(1, both), draw(2, both));
        let (recovered, warnings) = read(&format!("{HEADER}{}", nodes(rounded))).unwrap();
        assert_eq!(recovered, tree(&nodes(exact)));
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].message.ends_with("those of 1 more draw"));
    }
    assert_eq!(tree(&draw(1, "0.333 0.667")), tree(&draw(1, "333/1000 667/1000")));
}

#[test]
fn an_even_draw_is_recovered_from_floating_point() {
    for sides in 2..120 {
        let probabilities = vec![format!("{:.16}", 1.0 / sides as f64); sides].join(" ");
        let (tree, _) = read(&format!("{HEADER}{}", draw(1, &probabilities))).unwrap();
        assert!(
            tree.game.steps[1..]
                .iter()
                .all(|step| step.probability == Rational::new(1, sides as i64))
        );
    }
}

#[test]
fn a_tree_may_be_a_million_nodes_deep() {
    let deep = tree(&format!(
        "p \"\" 1 1 \"\" {{ \"on\" }} 0 {} t \"\" 0",
        "p \"\" 1 1 0\n".repeat(999_999)
    ));
    assert_eq!(deep.game.graph.node_count(), 1_000_001);
    assert!(read(&write(&deep)).unwrap().0 == deep);
}
