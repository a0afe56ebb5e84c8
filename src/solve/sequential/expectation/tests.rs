use fastrand::Rng;

use super::deviation::Deviation;
use super::*;
use crate::math::{Failure, Stop};
use crate::model::sequential::{Edge, NodeId};
use crate::solve::MAX_RESULTS;
use crate::solve::sequential::properties::{constant_sum, forgetful_set};
use crate::solve::sequential::samples::{
    self, all_paths, payoffs_by_paths, probability_along, random_profile, starts_subgame,
};
use crate::solve::sequential::unfold::tree;

fn is_subgame_perfect(game: &SequentialGame, profile: &Profile, budget: &Budget) -> Solved<bool> {
    let found = subgame_perfect_payoffs(game, profile, budget)?;
    assert!(found.iter().all(|found| Ok(found) == payoffs(game, profile, budget).as_ref()));
    Ok(found.is_some())
}

fn uniform(game: &SequentialGame) -> Profile {
    let counts = game.graph.sets().iter().map(|set| set.moves().len());
    counts.flat_map(|count| vec![Rational::new(1, count as i64); count]).collect()
}

fn with_moves(game: &SequentialGame, profile: &Profile, moves: &[(SetId, usize)]) -> Profile {
    let mut changed = profile.clone();
    for &(set, index) in moves {
        let mix = &mut changed[game.graph.moves(set)];
        mix.fill(Rational::ZERO);
        mix[index] = Rational::ONE;
    }
    changed
}

/// The subgame from `node` as a tree, with the profile carried over.
fn subtree(game: &SequentialGame, profile: &Profile, node: NodeId) -> (SequentialGame, Profile) {
    let subgame = SequentialGame { entry: Edge { to: node, ..game.entry }, ..game.clone() };
    let tree = tree(&subgame, &Budget::default()).unwrap();
    let mixes = tree.graph.sets().iter().flat_map(|set| &profile[game.graph.moves(set.origin)]);
    let profile = mixes.cloned().collect();
    (tree, profile)
}

/// Each player's gain in the subgame from `node`, by trying every pure strategy of its tree, if
/// they are few.
fn gains_by_trial(game: &SequentialGame, profile: &Profile, node: NodeId) -> Option<Vec<Rational>> {
    let (tree, profile) = subtree(game, profile, node);
    let expected = payoffs_by_paths(&tree, &profile);
    let gain_of = |player: usize| {
        let mut strategies = vec![Vec::new()];
        for (id, set) in
            (0..).zip(tree.graph.sets()).filter(|(_, set)| set.player as usize == player)
        {
            let longer =
                |index| strategies.iter().map(move |moves| [&moves[..], &[(id, index)]].concat());
            strategies = (0..set.moves().len()).flat_map(longer).collect();
            if strategies.len() > 256 {
                return None;
            }
        }
        let payoff = |moves: &Vec<_>| {
            payoffs_by_paths(&tree, &with_moves(&tree, &profile, moves)).swap_remove(player)
        };
        Some(strategies.iter().map(payoff).max()? - &expected[player])
    };
    (0..game.players).map(gain_of).collect()
}

#[test]
fn payoffs_outcomes_and_reach_follow_from_the_paths() {
    let mut random = Rng::with_seed(8);
    let budget = Budget::default();
    for game in samples::varied_games(8, 300).chain(samples::forgetful_games(8, 100)) {
        let profile = random_profile(&mut random, &game);
        let mut expected = Vec::new();
        let mut reached = vec![false; game.graph.sets().len()];
        for path in all_paths(&game) {
            let probability = probability_along(&game, &profile, &path);
            if probability.is_positive() {
                path.iter()
                    .filter_map(|edge| game.graph.set_of(edge.to))
                    .for_each(|set| reached[set as usize] = true);
                let steps = path[1..].iter().map(|edge| edge.step).collect();
                expected.push(Outcome { steps, probability, payoffs: game.paid_along(&path) });
            }
        }
        assert_eq!(outcomes(&game, &profile, &budget), Ok(expected));
        assert_eq!(reached_sets(&game, &profile), reached);
        assert_eq!(payoffs(&game, &profile, &budget), Ok(payoffs_by_paths(&game, &profile)));
    }
}

#[test]
fn the_best_deviation_earns_its_gain_and_no_strategy_earns_more() {
    let mut random = Rng::with_seed(9);
    let mut tried = 0;
    for game in samples::varied_games(9, 500) {
        let profile = random_profile(&mut random, &game);
        let Deviation { player, gain, moves } =
            best_deviation(&game, &profile, &Budget::default()).unwrap();
        let changed = with_moves(&game, &profile, &moves);
        assert_eq!(
            &payoffs_by_paths(&game, &changed)[player] - &payoffs_by_paths(&game, &profile)[player],
            gain
        );
        let reached = reached_sets(&game, &changed);
        for &(id, index) in &moves {
            let set = game.graph.set(id);
            assert!(
                set.player as usize == player
                    && reached[id as usize]
                    && !profile[set.moves()][index].is_one()
            );
        }
        if let Some(gains) = gains_by_trial(&game, &profile, game.entry.to) {
            assert_eq!((gains.iter().max(), &gains[player]), (Some(&gain), &gain));
            tried += 1;
        }
    }
    assert!(tried > 300, "{tried}");
}

#[test]
fn a_profile_is_subgame_perfect_when_no_subgame_offers_a_gain() {
    let mut random = Rng::with_seed(10);
    let budget = Budget::default();
    let (mut perfect, mut only_nash) = (0, 0);
    for game in samples::varied_games(10, 300) {
        let roots: Vec<NodeId> =
            game.graph.inner_nodes().filter(|&node| starts_subgame(&game, node)).collect();
        let mut profile = random_profile(&mut random, &game);
        // Mending the highest flaw first passes through equilibria that are not perfect.
        for _ in 0..12 {
            let gain_in = |&root: &NodeId| {
                let (tree, profile) = subtree(&game, &profile, root);
                let best = best_deviation(&tree, &profile, &budget).unwrap();
                let moves =
                    best.moves.iter().map(|&(set, index)| (tree.graph.set(set).origin, index));
                best.gain.is_positive().then(|| (root, moves.collect::<Vec<_>>()))
            };
            let flaw = roots.iter().rev().find_map(gain_in);
            assert_eq!(is_subgame_perfect(&game, &profile, &budget), Ok(flaw.is_none()));
            let Some((root, moves)) = flaw else {
                perfect += 1;
                break;
            };
            only_nash += usize::from(root != game.entry.to);
            profile = with_moves(&game, &profile, &moves);
        }
    }
    assert!(perfect > 100 && only_nash > 100, "{perfect} {only_nash}");
}

#[test]
fn random_play_has_its_known_payoffs_and_regrets() {
    let budget = Budget::default();
    let first_payoff =
        |game: &SequentialGame| payoffs(game, &uniform(game), &budget).unwrap().swap_remove(0);
    let regret =
        |game: &SequentialGame| best_deviation(game, &uniform(game), &budget).unwrap().gain;
    let (kuhn, leduc) = (samples::kuhn(), samples::leduc());
    assert_eq!([first_payoff(&kuhn), regret(&kuhn)], [Rational::new(1, 8), Rational::new(13, 24)]);
    assert_eq!(
        [first_payoff(&leduc), regret(&leduc)],
        [Rational::new(-5, 64), Rational::new(1487, 576)]
    );
    assert_eq!(first_payoff(&samples::liars_dice(6)), Rational::new(-7, 216));
    assert_eq!(regret(&samples::goofspiel(5, true)), Rational::whole(4));
    let onward_two_in_three = vec![Rational::new(1, 3), Rational::new(2, 3)];
    assert_eq!(
        payoffs(&samples::absent_minded_driver(), &onward_two_in_three, &budget),
        Ok(vec![Rational::new(4, 3)])
    );
}

#[test]
fn too_many_outcomes_are_refused() {
    let listed = |game: SequentialGame| outcomes(&game, &uniform(&game), &Budget::default());
    assert_eq!(
        listed(samples::chain(100, true)),
        Err(Failure::TooLarge { what: "outcomes", limit: MAX_RESULTS })
    );
    assert!(matches!(listed(samples::chain(100_000, false)), Err(Failure::NeedsMemory { .. })));
}

#[test]
fn a_deep_game_needs_no_deep_stack_and_can_be_stopped() {
    let game = samples::chain(200_000, false);
    let budget = Budget::default();
    let onward: Profile = (0..400_000).map(|place| Rational::whole(1 - place % 2)).collect();
    assert_eq!(
        (forgetful_set(&game), constant_sum(&game, &budget).unwrap().is_ok()),
        (None, false)
    );
    assert_eq!(
        outcomes(&game, &onward, &budget).unwrap()[0].payoffs,
        [100_000; 2].map(Rational::whole)
    );
    assert_eq!(is_subgame_perfect(&game, &onward, &budget), Ok(true));
    assert_eq!(tree(&game, &budget).unwrap().graph.edge_count(), 400_000);
    budget.stop(Stop::Interrupted);
    assert_eq!(best_deviation(&game, &onward, &budget), Err(Stop::Interrupted.into()));
}
