use super::comparisons::Property;
use super::{complaints, marginals};
use crate::math::Budget;
use crate::solve::coalition::varied_games::varied_games;
use crate::solve::coalition::{core, nucleolus, power, properties};

#[test]
fn contributions_average_to_the_shapley_value() {
    let budget = Budget::default();
    for game in varied_games(6, 80, 5) {
        let table = game.table(&budget).unwrap().unwrap();
        let (orders, places) = (marginals::by_order(&table), marginals::by_place(&table, &budget).unwrap());
        for (player, share) in power::shapley(&game, &budget).unwrap().into_iter().enumerate() {
            assert_eq!(
                marginals::mean(&Vec::from_iter(orders.iter().map(|(_, added)| added[player].clone()))),
                share
            );
            assert_eq!(marginals::mean(&places[player]), share);
        }
    }
}

#[test]
fn rounds_of_complaints_leave_the_nucleolus() {
    let budget = Budget::default();
    for game in varied_games(7, 80, 5) {
        let table = game.table(&budget).unwrap().unwrap();
        let (rounds, split) = complaints::rounds(&table, false, &budget).unwrap();
        assert_eq!(split, nucleolus::prenucleolus(&game, &budget).unwrap());
        let largest = complaints::complaints(&table, &split).into_iter().next().map(|found| found.excess);
        assert_eq!(largest, rounds.first().map(|round| round.level.clone()));
        assert_eq!(
            largest.is_some_and(|excess| excess.is_positive()),
            core::blocking(&game, &split, &budget).unwrap().is_some()
        );
        if let Some(expected) = nucleolus::nucleolus(&game, &budget).unwrap() {
            assert_eq!(complaints::rounds(&table, true, &budget).unwrap().1, expected);
        }
    }
}

#[test]
fn the_comparisons_decide_each_property() {
    let budget = Budget::default();
    for game in varied_games(8, 200, 4) {
        for (property, witness) in [
            (Property::Additive, properties::not_additive(&game, &budget)),
            (Property::Superadditive, properties::not_superadditive(&game, &budget)),
            (Property::Convex, properties::not_convex(&game, &budget)),
            (Property::Monotone { is_cost: false }, properties::not_monotone(&game, false, &budget)),
            (Property::Monotone { is_cost: true }, properties::not_monotone(&game, true, &budget)),
        ] {
            let (comparisons, witness) = (property.comparisons(game.players()), witness.unwrap());
            assert_eq!(
                comparisons.iter().all(|comparison| property.holds(&game, comparison)),
                witness.is_none()
            );
            assert!(witness.is_none_or(|pair| !property.holds(&game, &property.comparison(pair))));
        }
    }
}
