use fastrand::Rng;

use super::*;
use crate::model::mix::Mix;
use crate::solve::Claim;
use crate::solve::sequential::equilibrium::tolerance;
use crate::solve::sequential::expectation::best_deviation;
use crate::solve::sequential::samples::{Branch, Builder};

/// The first player knows a draw, the second sees their move, and the third sees nothing.
fn random_game(random: &mut Rng, levels: i64) -> Arc<SequentialGame> {
    Arc::new(Builder::build(3, |builder| {
        builder.draw(&[1, 2], |builder, kind| {
            builder.choose(0, &[kind], 2, |builder, first| {
                builder.choose(1, &[first], 2, |builder, _| {
                    builder.choose(2, &[], 3, |_, _| {
                        let [a, b] = [(); 2].map(|()| random.i64(0..levels));
                        Branch::END.paying(&[a, b, -a - b])
                    })
                })
            })
        })
    }))
}

#[test]
fn the_logit_path_ends_in_an_equilibrium_with_ties_and_without() {
    let (mut random, budget) = (Rng::with_seed(1), &Budget::default());
    let (mut exact, mut near) = (0, 0);
    for levels in [3, 100].repeat(30) {
        let game = random_game(&mut random, levels);
        let profile = logit::equilibrium(&game, budget).unwrap().unwrap();
        let gain = best_deviation(&game, &profile, budget).unwrap().gain;
        assert!(gain <= tolerance());
        *(if gain.is_zero() { &mut exact } else { &mut near }) += 1;
    }
    assert!(exact > near && near > 0, "{exact} exact and {near} near");
}

#[test]
fn a_profile_that_is_far_from_an_equilibrium_fails_the_check() {
    let (game, budget) = (random_game(&mut Rng::with_seed(2), 100), &Budget::default());
    assert!(equilibrium(&game, budget).unwrap().is_some());
    let moves = game.graph.sets().iter().map(|set| set.moves().len());
    let profile: Profile = moves.flat_map(Mix::uniform).collect();
    let payoffs = payoffs(&game, &profile, budget).unwrap();
    assert!(NearEquilibrium(Equilibrium { game, profile, payoffs }).check(&(), budget).is_err());
}
