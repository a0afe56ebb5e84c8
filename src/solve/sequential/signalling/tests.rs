use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::solve::Claim;
use crate::solve::sequential::beliefs::{Demand, assess, belief_fault};
use crate::solve::sequential::listing::{Kind, Listing};
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::samples::{self, Branch, Builder};
use crate::solve::strategic::bimatrix::extreme_equilibria;

/// With `levels` payoffs to pick from. In some of the games, the last message ends play.
fn random_game(random: &mut Rng, levels: i64) -> (Histories, Signalling) {
    let priors = Vec::from_iter((0..random.usize(2..=3)).map(|_| random.i64(1..=levels)));
    let (messages, replies, may_end) = (random.usize(2..=3), random.usize(2..=3), random.bool());
    let mut ending = || Branch::END.paying(&[random.i64(0..levels), random.i64(0..levels)]);
    let game = Builder::build(2, |builder| {
        builder.draw(&priors, |builder, kind| {
            builder.choose(0, &[kind], messages, |builder, message| match message {
                0 if may_end => ending(),
                _ => builder.choose(1, &[message], replies, |_, _| ending()),
            })
        })
    });
    let tree = Histories::unmerged(&Arc::new(game), &Budget::default()).unwrap();
    let signals = Signalling::read(&tree, &Budget::default()).unwrap().unwrap();
    (tree, signals)
}

#[test]
fn the_mixed_list_passes_the_check_and_holds_just_the_pure_equilibria_of_the_search() {
    let (mut random, budget) = (Rng::with_seed(1), &Budget::default());
    for levels in [2, 4, 50].repeat(40) {
        let (tree, signals) = random_game(&mut random, levels);
        let found =
            assess(&tree, equilibria(&signals, &tree.game, budget).unwrap(), budget).unwrap();
        assert!(!found.is_empty());
        let profiles = found.iter().map(|found| &found.equilibrium.profile);
        let pure = profiles.filter(|profile| profile.iter().all(Rational::is_integer));
        let listing = Listing::new(&tree.game, Kind::Pure(Demand::Bayesian), budget).unwrap();
        let expected = listing.equilibria(&tree.game, usize::MAX, budget).unwrap();
        assert_eq!(BTreeSet::from_iter(pure), expected.iter().map(|own| &own.profile).collect());
    }
}

#[test]
fn without_ties_every_supported_outcome_of_the_strategic_form_is_listed() {
    let (mut random, budget, mut mixing) = (Rng::with_seed(2), &Budget::default(), 0);
    for _ in 0..60 {
        let (tree, signals) = random_game(&mut random, 1000);
        let found = equilibria(&signals, &tree.game, budget).unwrap();
        let plans = Plans::new(&tree.game, budget).unwrap();
        for extreme in extreme_equilibria(&plans.strategic(budget).unwrap(), budget).unwrap().iter()
        {
            let profile = plans.behaviours(&extreme.mixes, budget).unwrap();
            if belief_fault(&tree, &profile, &Rational::ZERO, budget).unwrap().is_none() {
                assert!(found.iter().any(|found| found.payoffs == extreme.payoffs));
                mixing += usize::from(!extreme.mixes[0].is_pure());
            }
        }
    }
    assert!(mixing > 0);
}

#[test]
fn some_equilibrium_is_always_intuitive_and_a_wrong_verdict_is_rejected() {
    let (mut random, budget, mut failures) = (Rng::with_seed(3), &Budget::default(), 0);
    for _ in 0..200 {
        let (tree, signals) = random_game(&mut random, 20);
        let found = equilibria(&signals, &tree.game, budget).unwrap();
        let verdicts = verdicts(&signals, found.iter().map(|own| &own.profile), budget).unwrap();
        assert!(verdicts.iter().any(|verdict| verdict.0.is_none()));
        for (found, _) in found.iter().zip(verdicts).filter(|(_, verdict)| verdict.0.is_some()) {
            assert!(Verdict(None).check(&(&signals, &found.profile), budget).is_err());
            failures += 1;
        }
    }
    assert!(failures > 0);
}

#[test]
fn poker_and_games_without_a_draw_are_not_signalling_games() {
    for game in [samples::kuhn(), samples::chain(2, true)] {
        let tree = Histories::unmerged(&Arc::new(game), &Budget::default()).unwrap();
        assert!(Signalling::read(&tree, &Budget::default()).unwrap().is_none());
    }
}
