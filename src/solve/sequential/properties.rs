//! What kind of game a graph is. Each test takes time linear in the graph.

use std::mem::replace;

use super::size::size;
use super::walk::{Visit, Walk};
use crate::math::{Budget, Integer, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{Edge, NodeId, SequentialGame, SetId};
use crate::solve::Solved;

/// The facts with which a game is introduced.
pub struct Overview {
    /// The count is missing where it is infinite, or would not fit in memory.
    pub histories: Option<Integer>,
    pub constant_sum: Option<Rational>,
    pub has_perfect_information: bool,
}

impl Overview {
    pub fn new(game: &SequentialGame, budget: &Budget) -> Solved<Self> {
        let histories = match size(game, budget) {
            Err(failure) if failure.is_too_large() => None,
            size => Some(size?.histories),
        };
        Ok(Self {
            histories,
            constant_sum: constant_sum(game, budget)?.ok(),
            has_perfect_information: has_perfect_information(game),
        })
    }

    pub fn of_loops(game: &LoopingGame, budget: &Budget) -> Solved<Self> {
        Ok(Self {
            histories: None,
            constant_sum: super::loops::ends::constant_sum(game, budget)?,
            has_perfect_information: has_perfect_information(&game.rules),
        })
    }
}

pub fn has_perfect_information(game: &SequentialGame) -> bool {
    let graph = &game.graph;
    graph.inner_nodes().filter_map(|node| graph.set_of(node)).count() == graph.sets().len()
}

/// Finds what the payoffs add up to at every ending, or two whole paths on which their sum differs.
pub fn constant_sum(
    game: &SequentialGame,
    budget: &Budget,
) -> Solved<Result<Rational, [Vec<Edge>; 2]>> {
    let graph = &game.graph;
    let paid: Vec<Rational> = game.steps.iter().map(|step| step.payoffs.iter().sum()).collect();
    let total_by =
        |edge: Edge, totals: &[Rational]| &paid[edge.step as usize] + &totals[edge.to as usize];
    let mut totals = vec![Rational::ZERO; graph.node_count()];
    for node in graph.inner_nodes() {
        budget.check()?;
        let Some((&first, others)) = graph.edges(node).split_first() else { continue };
        let total = total_by(first, &totals);
        if let Some(&other) = others.iter().find(|&&edge| total_by(edge, &totals) != total) {
            return Ok(Err([first, other].map(|edge| path_through(game, node, edge))));
        }
        totals[node as usize] = total;
    }
    Ok(Ok(total_by(game.entry, &totals)))
}

/// The path leads to `node` in a way that depends on it alone, takes `edge`, and then takes first
/// edges.
fn path_through(game: &SequentialGame, node: NodeId, edge: Edge) -> Vec<Edge> {
    let graph = &game.graph;
    let mut path = vec![edge];
    let mut top = node;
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

/// Recall is perfect just when there is no set whose nodes differ in their player's last move.
pub fn forgetful_set(game: &SequentialGame) -> Option<SetId> {
    preceding_moves(game).err()
}

/// Finds the place in a profile of the player's last move before each set, or else a forgetful set.
pub fn preceding_moves(game: &SequentialGame) -> Result<Vec<Option<usize>>, SetId> {
    let graph = &game.graph;
    let mut last_moves = vec![None; game.players];
    let mut recalled = vec![None; graph.sets().len()];
    // One way into a merged subgame is enough: all its nodes share whatever came before it.
    let mut entered = vec![false; graph.node_count()];
    let mut walk: Walk<Option<(usize, Option<usize>)>> = Walk::default();
    walk.enter(game.entry.to, None);
    while let Some(visit) = walk.advance(graph) {
        match visit {
            Visit::Edge { node, index, edge, .. } => {
                let mover = graph.set_of(node).map(|set| (set, graph.player(set)));
                if let Some((set, player)) = mover
                    && *recalled[set as usize].get_or_insert(last_moves[player])
                        != last_moves[player]
                {
                    return Err(set);
                }
                if !replace(&mut entered[edge.to as usize], true) {
                    let undo = mover.map(|(set, player)| {
                        (player, last_moves[player].replace(graph.place(set, index)))
                    });
                    walk.enter(edge.to, undo);
                }
            }
            Visit::Done(Some((player, earlier))) => last_moves[player] = earlier,
            Visit::Done(None) => {}
        }
    }
    Ok(recalled.into_iter().map(Option::flatten).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    use crate::math::Stop;
    use crate::model::sequential::END;
    use crate::solve::sequential::samples::{self, Information, all_paths};
    use crate::solve::sequential::unfold::tree;

    #[test]
    fn an_overview_keeps_to_the_budget() {
        let game = samples::chain(1000, true);
        let budget = Budget::default();
        budget.limit_memory(100);
        assert_eq!(Overview::new(&game, &budget).unwrap().histories, None);
        budget.stop(Stop::Interrupted);
        assert_eq!(Overview::new(&game, &budget).err(), Some(Stop::Interrupted.into()));
    }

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
            let total = |path: &[Edge]| game.paid_along(path).iter().sum::<Rational>();
            let paths = all_paths(&game);
            let verdict = constant_sum(&game, &Budget::default()).unwrap();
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
                let past = &mut own_moves[tree.graph.player(set)];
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
            assert!(
                forgetful_set(&game).map_or(expected.is_empty(), |set| expected.contains(&set))
            );
            failures += usize::from(!expected.is_empty());
        }
        assert!((50..290).contains(&failures), "{failures}");
    }
}
