use std::collections::HashSet;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::*;
use crate::model::sequential::StepId;
use crate::solve::sequential::expectation::{best_deviation, outcomes, payoffs};
use crate::solve::sequential::samples::{self, all_paths, index_of, random_mix, starts_subgame};

fn steps_of(path: &[Edge]) -> Vec<StepId> {
    path.iter().map(|edge| edge.step).collect()
}

/// Names a set of the tree from the graph alone: the set, and the steps up to the last merged node.
fn situation(game: &SequentialGame, set: SetId, path: &[Edge]) -> (SetId, Vec<StepId>) {
    let edges = || game.graph.inner_nodes().flat_map(|node| game.graph.edges(node));
    let merged =
        path.iter().rposition(|edge| edges().filter(|other| other.to == edge.to).count() > 1);
    (set, steps_of(&path[..=merged.unwrap_or(0)]))
}

/// A behaviour that depends on history.
fn mix_in(game: &SequentialGame, situation: &(SetId, Vec<StepId>)) -> Vec<Rational> {
    random_mix(
        &mut Rng::with_seed(FxBuildHasher.hash_one(situation)),
        game.graph.moves(situation.0).len(),
    )
}

fn games() -> impl Iterator<Item = SequentialGame> {
    samples::varied_games(7, 200).chain(samples::forgetful_games(7, 150))
}

#[test]
fn a_tree_has_the_same_paths_and_a_set_for_each_situation() {
    for game in games() {
        let tree = tree(&game, &Budget::default()).unwrap();
        let (paths, copied_paths) = (all_paths(&game), all_paths(&tree));
        assert!(
            paths
                .iter()
                .map(|path| steps_of(path))
                .eq(copied_paths.iter().map(|path| steps_of(path)))
        );
        let inner_edges = tree.graph.inner_nodes().flat_map(|node| tree.graph.edges(node));
        assert_eq!(
            inner_edges.filter(|edge| edge.to != END).count(),
            tree.graph.node_count().saturating_sub(2)
        );
        let mut situations = Vec::new();
        for (path, copied) in paths.iter().zip(&copied_paths) {
            for (depth, (edge, copied)) in path.iter().zip(copied).enumerate() {
                let copy = tree.graph.set_of(copied.to);
                assert_eq!(
                    copy.map(|copy| tree.graph.set(copy).origin),
                    game.graph.set_of(edge.to)
                );
                let Some(copy) = copy else { continue };
                assert_eq!(starts_subgame(&tree, copied.to), starts_subgame(&game, edge.to));
                let situation = situation(&game, tree.graph.set(copy).origin, &path[..=depth]);
                if !situations.contains(&situation) {
                    situations.push(situation.clone());
                }
                assert_eq!(situations[copy as usize], situation);
            }
        }
    }
}

#[test]
fn a_player_is_asked_once_wherever_their_own_mixes_lead() {
    for game in games() {
        let mut expected = HashSet::new();
        for path in all_paths(&game) {
            let mut strayed = vec![false; game.players];
            for (depth, pair) in path.windows(2).enumerate() {
                let Some(set) = game.graph.set_of(pair[0].to) else { continue };
                let strayed = &mut strayed[game.graph.player(set)];
                let situation = situation(&game, set, &path[..=depth]);
                if !*strayed {
                    *strayed = mix_in(&game, &situation)[index_of(&game, pair)].is_zero();
                    expected.insert(situation);
                }
            }
        }
        let mix_at = |set, path: &[Edge]| -> Solved<_> {
            assert_eq!(
                (path[0], game.graph.set_of(path[path.len() - 1].to)),
                (game.entry, Some(set))
            );
            let situation = situation(&game, set, path);
            assert!(expected.remove(&situation));
            Ok(mix_in(&game, &situation))
        };
        let (copy, _) = unfold(&game, Reach::All, &Budget::default(), mix_at).unwrap();
        assert!(expected.is_empty());
        assert_eq!(copy, tree(&game, &Budget::default()).unwrap());
    }
}

#[test]
fn a_pruned_copy_answers_as_the_whole_tree_does() {
    let budget = Budget::default();
    let mut edges = [0; 3];
    for (number, game) in games().enumerate() {
        let mix_at =
            |set, path: &[Edge]| -> Solved<_> { Ok(mix_in(&game, &situation(&game, set, path))) };
        let copies = [Reach::Played, Reach::OneDeviation, Reach::All];
        let copies = copies.map(|reach| unfold(&game, reach, &budget, mix_at).unwrap());
        let (whole, whole_profile) = &copies[2];
        for ((copy, profile), edges) in copies.iter().zip(&mut edges) {
            assert_eq!(payoffs(copy, profile, &budget), payoffs(whole, whole_profile, &budget));
            assert_eq!(outcomes(copy, profile, &budget), outcomes(whole, whole_profile, &budget));
            *edges += copy.graph.edge_count();
        }
        if number < 200 {
            let regret =
                |(copy, profile): &(_, _)| best_deviation(copy, profile, &budget).unwrap().gain;
            assert_eq!(regret(&copies[1]), regret(&copies[2]));
        }
    }
    assert!(edges[0] < edges[1] && edges[1] < edges[2], "{edges:?}");
}

#[test]
fn a_vast_tree_is_refused_unless_little_of_it_is_needed() {
    let game = samples::chain(100, true);
    let budget = Budget::default();
    assert_eq!(tree(&game, &budget), Err(TOO_LARGE));
    let first_move = |_, _: &[Edge]| -> Solved<_> { Ok(vec![Rational::ONE, Rational::ZERO]) };
    assert_eq!(
        unfold(&game, Reach::Played, &budget, first_move).unwrap().0.graph.edge_count(),
        200
    );
}
