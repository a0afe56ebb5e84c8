use std::sync::Arc;

use super::{Concept, Induction};
use crate::math::{Budget, Rational};
use crate::solve::sequential::{self, subgame_perfect};
use crate::solve::strategic::pure::Best;

#[test]
fn induction_gives_the_payoffs_and_uses_only_best_options() {
    let budget = Budget::default();
    for game in sequential::samples::varied_games(9, 120).map(Arc::new) {
        let pure = subgame_perfect::pure(&game, Some(3), &budget).unwrap();
        for found in pure.into_iter().chain(subgame_perfect::mixed(&game, &budget).unwrap()) {
            for concept in [Concept::SubgamePerfect, Concept::Nash] {
                let induction =
                    Induction::new(&found.game, &found.profile, concept, &budget).unwrap();
                assert_eq!(induction.payoffs, found.payoffs);
                for decision in &induction.decisions {
                    assert_eq!(induction.path_to(decision.node).last().unwrap().to, decision.node);
                    let (Some(set), Some(options)) =
                        (found.game.graph.set_of(decision.node), &decision.options)
                    else {
                        continue;
                    };
                    let player = found.game.graph.player(set);
                    let best = Best::of(options.iter().map(|option| option[player].clone()));
                    assert!(
                        best.moves
                            .iter()
                            .map(|&index| &decision.shares[index])
                            .sum::<Rational>()
                            .is_one()
                    );
                }
            }
        }
    }
}
