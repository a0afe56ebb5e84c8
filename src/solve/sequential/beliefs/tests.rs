use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame, SetId};
use crate::solve::Claim;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};
use crate::solve::sequential::expectation::{best_deviation, subgame_perfect_payoffs};
use crate::solve::sequential::listing::{Kind, Listing};
use crate::solve::sequential::samples::{self, Branch, Builder, starts_subgame};
use crate::solve::strategic::programs::{mixes_earning, only, optimum_if_any};

const MOST_PROFILES: usize = 300;

/// Small games, each with its tree.
fn small_games(seed: u64, count: usize) -> impl Iterator<Item = (SequentialGame, Histories)> {
    samples::varied_games(seed, count).filter_map(|game| {
        let tree = Histories::unmerged(&Arc::new(game.clone()), &Budget::default()).unwrap();
        let moves = tree.game.graph.sets().iter().map(|set| set.moves().len());
        (moves.fold(1, usize::saturating_mul) <= MOST_PROFILES).then_some((game, tree))
    })
}

/// Every profile that differs from `base` only by pure moves at these sets.
fn variations(
    game: &SequentialGame,
    base: &Profile,
    sets: impl Iterator<Item = SetId>,
) -> Vec<Profile> {
    sets.map(|set| game.graph.moves(set)).fold(vec![base.clone()], |profiles, moves| {
        let vary = |(mut profile, index): (Profile, usize)| {
            profile[moves.clone()].clone_from_slice(&Mix::pure(index, moves.len()));
            profile
        };
        profiles.into_iter().cartesian_product(0..moves.len()).map(vary).collect()
    })
}

fn pure_profiles_of(tree: &Histories) -> Vec<Profile> {
    variations(&tree.game, &vec![Rational::ZERO; tree.game.graph.move_count()], tree.sets())
}

fn value(game: &SequentialGame, profile: &Profile, node: NodeId, player: usize) -> Rational {
    let taken = game.graph.edges(node).iter().enumerate();
    let taken = taken.filter(|&(index, _)| !game.probability(profile, node, index).is_zero());
    let earned = taken.map(|(index, &edge)| {
        let paid = game.step(edge).payoffs.get(player).cloned().unwrap_or_default();
        (paid + value(game, profile, edge.to, player)) * game.probability(profile, node, index)
    });
    earned.sum()
}

/// The probability of getting from one node to another, if it lies below.
fn reach(game: &SequentialGame, profile: &Profile, from: NodeId, to: NodeId) -> Option<Rational> {
    let mut edges = game.graph.edges(from).iter().enumerate().filter(|(_, edge)| edge.to != END);
    let by = |(index, edge): (usize, &Edge)| {
        Some(reach(game, profile, edge.to, to)? * game.probability(profile, from, index))
    };
    if from == to { Some(Rational::ONE) } else { edges.find_map(by) }
}

/// The range of each node's probability over the supporting beliefs, from the definition: one
/// inequality for each pure strategy of the player. It is `None` if no belief supports the profile.
fn ranges(tree: &Histories, profile: &Profile, set: SetId) -> Option<Vec<[Rational; 2]>> {
    let (game, nodes, budget) = (&*tree.game, tree.nodes(set), &Budget::default());
    let player = game.graph.player(set);
    let own = tree.sets().filter(|&other| game.graph.player(other) == player);
    let loss = |changed: &Profile| {
        let loss = |&node| value(game, profile, node, player) - value(game, changed, node, player);
        nodes.iter().map(loss).collect_vec()
    };
    let losses = variations(game, profile, own).iter().map(loss).unique().collect_vec();
    let roots = game.graph.inner_nodes().filter(|&node| starts_subgame(game, node));
    let weights = roots
        .filter_map(|root| nodes.iter().map(|&node| reach(game, profile, root, node)).collect())
        .next();
    let weights: Vec<Rational> = weights.unwrap();
    let total: Rational = weights.iter().sum();
    if total.is_positive() {
        let loses = |loss: &Vec<Rational>| !prospects::expected(&weights, loss).is_negative();
        let exact = weights.iter().map(|weight| [weight / &total, weight / &total]);
        return losses.iter().all(loses).then(|| exact.collect());
    }
    let rows = losses.into_iter().map(Vec::into_iter);
    let mut program = mixes_earning(nodes.len(), &Rational::ZERO, rows, budget).unwrap();
    let mut end = |node, sign| {
        let objective = only(node, Rational::whole(sign), nodes.len());
        Some(optimum_if_any(&mut program, &objective, budget).unwrap()?.value.abs())
    };
    (0..nodes.len()).map(|node| Some([end(node, -1)?, end(node, 1)?])).collect()
}

fn listed(game: &SequentialGame, tree: &Histories, kind: Kind) -> Vec<Equilibrium> {
    let listing = Listing::new(game, kind, &Budget::default()).unwrap();
    let found = listing.equilibria(&tree.game, usize::MAX, &Budget::default()).unwrap();
    assert_eq!(found.len() as u64, listing.count());
    assert!(found.iter().map(|found| &found.profile).all_unique());
    found
}

fn profiles(game: &SequentialGame, tree: &Histories, kind: Kind) -> BTreeSet<Profile> {
    listed(game, tree, kind).into_iter().map(|found| found.profile).collect()
}

#[test]
fn perfect_bayesian_equilibria_and_their_beliefs_are_those_of_the_definition() {
    let (budget, mut narrowed) = (&Budget::default(), 0);
    for (game, tree) in small_games(19, 600) {
        let defined = |profile: Profile| {
            let beliefs = tree.sets().map(|set| ranges(&tree, &profile, set));
            beliefs.collect::<Option<Vec<_>>>().map(|beliefs| (profile, beliefs))
        };
        let expected: BTreeSet<_> =
            pure_profiles_of(&tree).into_iter().filter_map(defined).collect();
        let found = assess(&tree, listed(&game, &tree, Kind::Pure(Demand::Bayesian)), budget);
        let found = found.unwrap().into_iter().map(|found| {
            let ranges = |belief: &Arc<Belief>| {
                let ends = (0..belief.extremes[0].len()).map(|place| belief.range(place));
                let ends = ends.map(|(min, max)| [min.clone(), max.clone()]).collect_vec();
                narrowed +=
                    usize::from(belief.is_free && !ends[0].iter().all(Rational::is_integer));
                ends
            };
            (found.equilibrium.profile.clone(), found.beliefs.iter().map(ranges).collect_vec())
        });
        assert_eq!(found.collect::<BTreeSet<_>>(), expected);
    }
    assert!(narrowed > 0);
}

#[test]
fn each_refinement_lies_inside_the_weaker_one_and_has_a_fault_just_outside_it() {
    let (budget, none) = (&Budget::default(), &Rational::ZERO);
    let mut counts = [0; 3];
    for (game, tree) in small_games(20, 600) {
        let bayesian = profiles(&game, &tree, Kind::Pure(Demand::Bayesian));
        let perfect = profiles(&game, &tree, Kind::Pure(Demand::Nash));
        for profile in &pure_profiles_of(&tree) {
            let holds = [
                bayesian.contains(profile),
                perfect.contains(profile),
                best_deviation(&tree.game, profile, budget).unwrap().gain.is_zero(),
            ];
            let faults = [
                belief_fault(&tree, profile, none, budget),
                subgame_fault(&tree, profile, none, budget),
                nash_fault(&tree.game, profile, none, budget),
            ];
            assert!(holds.is_sorted());
            assert_eq!(faults.map(|fault| fault.unwrap().is_none()), holds);
            assert_eq!(
                subgame_perfect_payoffs(&tree.game, profile, budget).unwrap().is_some(),
                holds[1]
            );
            counts.iter_mut().zip(holds).for_each(|(count, holds)| *count += usize::from(holds));
        }
    }
    assert!(counts.is_sorted_by(|fewer, more| fewer < more), "{counts:?}");
}

#[test]
fn extreme_subgame_perfect_profiles_pass_the_check_and_pay_all_that_pure_ones_do() {
    for (game, tree) in small_games(21, 400).filter(|(game, _)| game.players == 2) {
        let extreme = listed(&game, &tree, Kind::Extreme);
        assert!(!extreme.is_empty());
        for found in &extreme {
            found.check(&Concept::SubgamePerfect, &Budget::default()).unwrap();
        }
        for pure in listed(&game, &tree, Kind::Pure(Demand::Nash)) {
            assert!(extreme.iter().any(|found| found.payoffs == pure.payoffs));
        }
    }
}

#[test]
fn the_checker_rejects_beliefs_that_break_bayes_rule_or_support_nothing() {
    // The first player may stay out. Otherwise the second gains by naming their hidden move.
    let game = Builder::build(2, |builder| {
        builder.choose(0, &[], 3, |builder, own| match own {
            2 => Branch::END.paying(&[1, 0]),
            _ => builder.choose(1, &[], 2, |_, call| {
                Branch::END.paying(&[own as i64, (call == own).into()])
            }),
        })
    });
    let budget = &Budget::default();
    let tree = Histories::unmerged(&Arc::new(game.clone()), budget).unwrap();
    let found = assess(&tree, listed(&game, &tree, Kind::Pure(Demand::Bayesian)), budget).unwrap();
    assert_eq!(found.len(), 3);
    for found in found {
        let mut wrong = found.into_inner();
        let belief = Arc::make_mut(&mut wrong.beliefs[1]);
        belief.extremes.iter_mut().for_each(|shares| shares.reverse());
        assert!(wrong.check(&tree, budget).is_err());
    }
}
