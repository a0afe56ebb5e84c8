//! What kind of game a graph is. Each test takes time linear in the graph.

use std::mem::replace;

use super::walk::{Visit, Walk};
use crate::math::Rational;
use crate::model::sequential::{Edge, NodeId, SequentialGame, SetId};

pub fn has_perfect_information(game: &SequentialGame) -> bool {
    let graph = &game.graph;
    graph.inner_nodes().filter_map(|node| graph.set_of(node)).count() == graph.sets().len()
}

/// What the payoffs add up to at every ending, or two paths from `entry` to `END` on which that differs.
pub fn constant_sum(game: &SequentialGame) -> Result<Rational, [Vec<Edge>; 2]> {
    let graph = &game.graph;
    let paid: Vec<Rational> = game.steps.iter().map(|step| step.payoffs.iter().sum()).collect();
    let total_by = |edge: Edge, totals: &[Rational]| &paid[edge.step as usize] + &totals[edge.to as usize];
    let mut totals = vec![Rational::ZERO; graph.node_count()];
    for node in graph.inner_nodes() {
        let Some((&first, others)) = graph.edges(node).split_first() else { continue };
        let total = total_by(first, &totals);
        if let Some(&other) = others.iter().find(|&&edge| total_by(edge, &totals) != total) {
            return Err([first, other].map(|edge| path_through(game, node, edge)));
        }
        totals[node as usize] = total;
    }
    Ok(total_by(game.entry, &totals))
}

/// A path to `node` that depends on it alone, then `edge`, then first edges to the end.
fn path_through(game: &SequentialGame, node: NodeId, edge: Edge) -> Vec<Edge> {
    let graph = &game.graph;
    let (mut path, mut top) = (vec![edge], node);
    for above in node + 1..=game.entry.to {
        if let Some(&edge) = graph.edges(above).iter().find(|edge| edge.to == top) {
            path.push(edge);
            top = above;
        }
    }
    path.push(game.entry);
    path.reverse();
    let onward = |edge: &Edge| graph.edges(edge.to).first().copied();
    path.extend(std::iter::successors(onward(&edge), onward));
    path
}

/// A set whose nodes differ in their player's last move. Recall is perfect just when there is none.
pub fn forgetful_set(game: &SequentialGame) -> Option<SetId> {
    const NO_MOVE: u32 = u32::MAX;
    let graph = &game.graph;
    let mover_at = |node| graph.set_of(node).map(|set| (set, graph.set(set).player as usize));
    let mut last_moves = vec![NO_MOVE; game.players];
    let mut recalled = vec![None; graph.sets().len()];
    // One way into a merged subgame is enough: all its nodes share whatever came before it.
    let mut entered = vec![false; graph.node_count()];
    let mut walk: Walk<Option<(usize, u32)>> = Walk::default();
    walk.enter(game.entry.to, None);
    while let Some(visit) = walk.advance(graph) {
        match visit {
            Visit::Edge { node, index, edge, .. } => {
                let mover = mover_at(node);
                if let Some((set, player)) = mover
                    && *recalled[set as usize].get_or_insert(last_moves[player]) != last_moves[player]
                {
                    return Some(set);
                }
                if !replace(&mut entered[edge.to as usize], true) {
                    let undo = mover.map(|(set, player)| {
                        let place = graph.set(set).moves().start + index;
                        (player, replace(&mut last_moves[player], place as u32))
                    });
                    walk.enter(edge.to, undo);
                }
            }
            Visit::Done(Some((player, earlier))) => last_moves[player] = earlier,
            Visit::Done(None) => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::math::Budget;
    use crate::model::sequential::END;
    use crate::solve::sequential::samples::{self, Information, all_paths, paid_along};
    use crate::solve::sequential::unfold::tree;

    #[test]
    fn information_is_perfect_where_nothing_is_hidden() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let game = samples::random_game(&mut random, Information::Perfect, 3, false);
            assert!(has_perfect_information(&game));
        }
        assert!(!has_perfect_information(&samples::kuhn()));
        assert!(!has_perfect_information(&samples::goofspiel(2, true)));
    }

    #[test]
    fn a_sum_is_constant_or_two_real_paths_differ() {
        let mut verdicts = [0, 0];
        for game in samples::varied_games(2, 300) {
            let total = |path: &[Edge]| paid_along(&game, path).iter().sum::<Rational>();
            let paths = all_paths(&game);
            let verdict = constant_sum(&game);
            verdicts[usize::from(verdict.is_ok())] += 1;
            match verdict {
                Ok(sum) => assert!(paths.iter().all(|path| total(path) == sum)),
                Err([first, second]) => {
                    assert!(paths.contains(&first) && paths.contains(&second));
                    assert_ne!(total(&first), total(&second));
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
    }

    /// The sets, by origin, whose nodes differ anywhere in their player's earlier moves.
    fn forgetful_by_definition(tree: &SequentialGame) -> BTreeSet<SetId> {
        let (mut pasts, mut forgetful) = (BTreeMap::new(), BTreeSet::new());
        for path in all_paths(tree) {
            let mut own_moves = vec![Vec::new(); tree.players];
            for pair in path.windows(2).filter(|pair| pair[0].to != END) {
                let Some(set) = tree.graph.set_of(pair[0].to) else { continue };
                let past = &mut own_moves[tree.graph.set(set).player as usize];
                if pasts.entry(set).or_insert_with(|| past.clone()) != past {
                    forgetful.insert(tree.graph.set(set).origin);
                }
                past.push((set, samples::index_of(tree, pair)));
            }
        }
        forgetful
    }

    #[test]
    fn recall_fails_where_the_definition_says() {
        assert!(samples::varied_games(3, 300).all(|game| forgetful_set(&game).is_none()));
        assert_eq!(forgetful_set(&samples::absent_minded_driver()), Some(0));
        let mut failures = 0;
        for game in samples::forgetful_games(3, 300) {
            let expected = forgetful_by_definition(&tree(&game, &Budget::default()).unwrap());
            assert!(forgetful_set(&game).map_or(expected.is_empty(), |set| expected.contains(&set)));
            failures += usize::from(!expected.is_empty());
        }
        assert!((50..290).contains(&failures), "{failures}");
    }
}
