use std::sync::Arc;

use super::roll_back;
use crate::math::{Budget, Rational};
use crate::solve::sequential::{self, subgame_perfect};
use crate::solve::strategic::pure::Best;

#[test]
fn rolling_back_gives_the_payoffs_and_uses_only_best_options() {
    let budget = Budget::default();
    for game in sequential::samples::varied_games(9, 120).map(Arc::new) {
        let pure = subgame_perfect::pure(&game, Some(3), &budget).unwrap();
        for found in pure.into_iter().chain(subgame_perfect::mixed(&game, &budget).unwrap()) {
            for is_perfect in [true, false] {
                let rolled = roll_back::roll_back(&found.game, &found.profile, is_perfect, &budget).unwrap();
                assert_eq!(rolled.payoffs, found.payoffs);
                for decision in &rolled.decisions {
                    assert_eq!(rolled.path_to(decision.node).last().unwrap().to, decision.node);
                    let (Some(set), Some(options)) =
                        (found.game.graph.set_of(decision.node), &decision.options)
                    else {
                        continue;
                    };
                    let player = found.game.graph.set(set).player as usize;
                    let best = Best::of(options.iter().map(|option| option[player].clone()));
                    assert!(
                        best.moves.iter().map(|&index| &decision.shares[index]).sum::<Rational>().is_one()
                    );
                }
            }
        }
    }
}
