use super::{excesses, marginals};
use crate::math::Budget;
use crate::solve::coalition::properties::Property;
use crate::solve::coalition::varied_games::varied_games;
use crate::solve::coalition::{core, nucleolus, power};

#[test]
fn contributions_average_to_the_shapley_value() {
    let budget = Budget::default();
    for game in varied_games(6, 80, 5) {
        let table = game.table(&budget).unwrap().unwrap();
        let orders = marginals::by_order(&table);
        let places = marginals::by_place(&table, &budget).unwrap();
        for (player, share) in power::shapley(&game, &budget).unwrap().into_iter().enumerate() {
            assert_eq!(
                marginals::mean(&Vec::from_iter(
                    orders.iter().map(|(_, added)| added[player].clone())
                )),
                share
            );
            assert_eq!(marginals::mean(&places[player]), share);
        }
    }
}

#[test]
fn stages_of_excesses_leave_the_nucleolus() {
    let budget = Budget::default();
    for game in varied_games(7, 80, 5) {
        let table = game.table(&budget).unwrap().unwrap();
        let nucleolus::Nucleolus { stages: rounds, allocation: split, .. } =
            nucleolus::by_stages(&table, nucleolus::Among::Preimputations, &budget)
                .unwrap()
                .into_inner();
        assert_eq!(split, nucleolus::prenucleolus(&game, &budget).unwrap().allocation);
        let largest =
            excesses::excesses(&table, &split).into_iter().next().map(|found| found.amount);
        assert_eq!(largest, rounds.first().map(|round| round.level.clone()));
        assert_eq!(
            largest.is_some_and(|excess| excess.is_positive()),
            core::blocking(&game, &split, &budget).unwrap().is_some()
        );
        if let Some(expected) = nucleolus::nucleolus(&game, &budget).unwrap() {
            let found =
                nucleolus::by_stages(&table, nucleolus::Among::Imputations, &budget).unwrap();
            assert_eq!(found.allocation, expected.allocation);
        }
    }
}

#[test]
fn the_comparisons_decide_each_property() {
    let budget = Budget::default();
    for game in varied_games(8, 200, 4) {
        for property in [
            Property::Additive,
            Property::Superadditive,
            Property::Convex,
            Property::Monotone { is_cost: false },
            Property::Monotone { is_cost: true },
        ] {
            let comparisons = property.comparisons(game.players());
            let witness = property.counterexample(&game, &budget).unwrap();
            assert_eq!(
                comparisons.iter().all(|comparison| property.holds(&game, comparison)),
                witness.is_none()
            );
            assert!(witness.is_none_or(|pair| !property.holds(&game, &property.comparison(pair))));
        }
    }
}
