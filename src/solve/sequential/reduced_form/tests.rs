use std::collections::BTreeSet;

use super::*;
use crate::math::Failure;
use crate::model::profiles::next_profile;
use crate::model::sequential::Profile;
use crate::solve::Checked;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};
use crate::solve::sequential::expectation::{payoffs, reached_sets};
use crate::solve::sequential::samples::{self, Branch, Builder};
use crate::solve::strategic::bimatrix::some_equilibria;
use crate::solve::strategic::expectation::payoffs as mixed_payoffs;

fn checked_payoffs(plans: &Plans, mixes: &[Mix]) -> Solved<Vec<Rational>> {
    let budget = &Budget::default();
    let profile = plans.behaviours(mixes, budget)?;
    let found = Equilibrium {
        game: plans.tree.clone(),
        payoffs: payoffs(&plans.tree, &profile, budget)?,
        profile,
    };
    Ok(Checked::new(found, &Concept::Nash, budget)?.into_inner().payoffs)
}

fn counts(game: &SequentialGame) -> Vec<Integer> {
    Plans::count(game, &Budget::default()).unwrap()
}

/// Random games whose strategic form has at most `most` cells.
fn small_games(seed: u64, most: usize) -> impl Iterator<Item = (Arc<SequentialGame>, Plans)> {
    let is_small =
        move |game: &SequentialGame| counts(game).iter().product::<Integer>() <= most.into();
    samples::varied_games(seed, 400).filter(is_small).map(Arc::new).map(|game| {
        let plans = Plans::new(&game, &Budget::default()).unwrap();
        (game, plans)
    })
}

/// Every move has a weight, except at the sets of `moves`.
fn profile_with(tree: &SequentialGame, moves: &[(SetId, usize)]) -> Profile {
    let even = |moves: usize| vec![Rational::new(1, moves as i64); moves];
    let mut profile: Profile =
        tree.graph.sets().iter().flat_map(|set| even(set.moves().len())).collect();
    for &(set, index) in moves {
        profile[tree.graph.moves(set)].fill(Rational::ZERO);
        profile[tree.graph.place(set, index)] = Rational::ONE;
    }
    profile
}

#[test]
fn plans_are_the_pure_strategies_without_the_sets_that_they_avoid() {
    let mut checked = 0;
    for (game, plans) in small_games(1, 100_000) {
        let graph = &plans.tree.graph;
        for player in 0..game.players {
            assert_eq!(counts(&game)[player], plans.of(player).len().into());
            let is_own = |&set: &SetId| graph.player(set) == player;
            let own: Vec<SetId> = (0..graph.sets().len() as SetId).filter(is_own).collect();
            let shape: Vec<usize> = own.iter().map(|&set| graph.moves(set).len()).collect();
            if shape.iter().map(|&moves| moves as f64).product::<f64>() > 500.0 {
                continue;
            }
            let mut strategy = vec![0; own.len()];
            let mut expected = BTreeSet::new();
            loop {
                let mut moves: Vec<_> = own.iter().copied().zip(strategy.iter().copied()).collect();
                let reached = reached_sets(&plans.tree, &profile_with(&plans.tree, &moves));
                moves.retain(|&(set, _)| reached[set as usize]);
                expected.insert(moves);
                if !next_profile(&mut strategy, &shape) {
                    break;
                }
            }
            assert!(plans.of(player).eq(&expected));
            checked += 1;
        }
    }
    assert!(checked > 400, "{checked}");
}

#[test]
fn each_cell_holds_the_payoffs_of_its_plans() {
    let budget = Budget::default();
    for (game, plans) in small_games(2, 600) {
        let table = plans.strategic(&budget).unwrap();
        let mut cell = vec![0; game.players];
        loop {
            let chosen = cell
                .iter()
                .enumerate()
                .flat_map(|(player, &plan)| plans.of(player).nth(plan).unwrap());
            let profile = profile_with(&plans.tree, &chosen.copied().collect::<Vec<_>>());
            let expected = payoffs(&plans.tree, &profile, &budget).unwrap();
            assert!((0..game.players).map(|player| table.payoff(player, &cell)).eq(&expected));
            if !next_profile(&mut cell, table.shape()) {
                break;
            }
        }
    }
}

#[test]
fn equilibria_of_the_table_become_behaviours_with_the_same_payoffs() {
    let budget = Budget::default();
    for (_, plans) in small_games(3, 200).filter(|(game, _)| game.players == 2) {
        let table = plans.strategic(&budget).unwrap();
        for found in some_equilibria(&table, 3, &budget).unwrap().0.into_inner() {
            assert_eq!(checked_payoffs(&plans, &found.mixes), Ok(found.payoffs));
        }
    }
}

#[test]
fn kuhn_poker_has_its_known_form() {
    let game = Arc::new(samples::kuhn());
    let budget = Budget::default();
    let plans = Plans::new(&game, &budget).unwrap();
    assert!(Arc::ptr_eq(&plans.tree, &game));
    let table = plans.strategic(&budget).unwrap();
    assert_eq!(table.shape(), [27, 64]);
    let mixes = some_equilibria(&table, 1, &budget).unwrap().0.into_inner().remove(0).mixes;
    assert_eq!(mixed_payoffs(&table, &mixes, &budget).unwrap()[0], Rational::new(-1, 18));
    assert_eq!(checked_payoffs(&plans, &mixes).unwrap()[0], Rational::new(-1, 18));
    let even = [27, 64].map(Mix::uniform);
    assert!(matches!(checked_payoffs(&plans, &even), Err(Failure::Unverified(_))));
}

#[test]
fn a_player_who_never_moves_has_one_empty_plan() {
    let game = Builder::build(2, |builder| builder.choose(1, &[], 3, |_, _| Branch::END));
    let plans = Plans::new(&Arc::new(game), &Budget::default()).unwrap();
    assert_eq!(plans.of(0).map(<[_]>::len).collect::<Vec<_>>(), [0]);
}

#[test]
fn large_forms_are_counted_and_refused_without_unfolding() {
    assert_eq!(counts(&samples::chain(100_000, false)), [50_001.into(), Integer::from(50_001)]);
    // The first player has 2 n^2 plans, if they have n two turns later.
    assert_eq!(counts(&samples::chain(12, true))[0], Integer::ONE << 63);
    let game = Arc::new(samples::chain(1000, true));
    assert_eq!(counts(&game), vec![Integer::from(10).pow(Plans::MAX_COUNT_EXPONENT); 2]);
    let refusal = Plans::new(&game, &Budget::default()).err();
    assert_eq!(refusal, Some(Failure::TooLarge { what: "payoffs", limit: MAX_PAYOFFS }));
}
