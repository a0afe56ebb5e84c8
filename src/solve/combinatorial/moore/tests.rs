use std::collections::BTreeSet;

use super::super::brute_force::{BruteForce, Heaps, integers, power_of_ten};
use super::*;
use crate::math::{Failure, Stop};

fn rule(k: usize, heaps: &[usize]) -> Vec<Heaps> {
    let mut partial = vec![(Vec::new(), 0)];
    for &heap in heaps {
        let extend = |(left, changed): (Heaps, usize)| {
            let least = if changed < k { 0 } else { heap };
            (least..=heap).map(move |kept| {
                ([&left[..], &[kept]].concat(), changed + usize::from(kept < heap))
            })
        };
        partial = partial.into_iter().flat_map(extend).collect();
    }
    let moves = partial.into_iter().filter(|&(_, changed)| changed > 0);
    moves.map(|(left, _)| left.into_iter().filter(|&heap| heap > 0).collect()).collect()
}

fn sorted(mut lists: Vec<Vec<Integer>>) -> Vec<Vec<Integer>> {
    lists.sort();
    lists
}

#[test]
fn the_rule_agrees_with_search() {
    let mut random = fastrand::Rng::with_seed(3);
    let budget = Budget::default();
    for k in [1, 2, 3, 4, usize::MAX] {
        let mut search = BruteForce::new(|heaps| rule(k, heaps));
        for _ in 0..300 {
            let (count, largest) =
                [(2, 17), (3, 11), (4, 8), (6, 4), (7, 3), (9, 1)][random.usize(0..6)];
            let heaps = Vec::from_iter((0..count).map(|_| random.usize(0..=largest)));
            let position = integers(&heaps);
            let expected = Vec::from_iter(search.options(&heaps).iter().map(|left| integers(left)));
            assert_eq!(options(k, &position, &budget).map(sorted), Ok(expected), "{k} {heaps:?}");
            for misere in [false, true] {
                assert_eq!(mover_wins(k, &position, misere), search.mover_wins(&heaps, misere));
                let expected = search
                    .winning_moves(&heaps, misere)
                    .iter()
                    .map(|left| integers(left))
                    .collect();
                let found = winning_moves(k, &position, misere, usize::MAX, &budget);
                assert_eq!(found.map(sorted), Ok(expected), "{k} {heaps:?} {misere}");
            }
        }
    }
}

#[test]
fn with_no_heap_only_the_misere_mover_wins() {
    assert!(!mover_wins(2, &[], false) && mover_wins(2, &[], true));
    assert_eq!(winning_moves(2, &[], true, 5, &Budget::default()), Ok(Vec::new()));
}

#[test]
fn huge_heaps_give_their_moves_one_by_one() {
    let huge = power_of_ten(30);
    let budget = Budget::default();
    let three = [&huge * 7, huge.clone(), &huge * 3];
    assert_eq!(winning_moves(2, &three, false, 10, &budget), Ok(vec![vec![huge.clone(); 3]]));

    let many = Vec::from_iter((1..=60).map(|factor: usize| &huge * factor.pow(3) / 7));
    let moves = winning_moves(20, &many, true, 200, &budget).unwrap();
    assert_eq!(BTreeSet::from_iter(&moves).len(), 200);
    for left in &moves {
        assert!(!mover_wins(20, left, true));
        assert!(left.iter().rev().zip(many.iter().rev()).all(|(after, before)| after <= before));
        assert!(many.iter().filter(|heap| !left.contains(heap)).count() <= 20);
    }
}

#[test]
fn long_lists_are_refused_or_stopped() {
    let budget = Budget::default();
    for heaps in [vec![power_of_ten(30)], integers(&[2000, 3000])] {
        assert!(options(2, &heaps, &budget).is_err_and(Failure::is_too_large));
    }
    budget.stop(Stop::OutOfTime);
    assert_eq!(options(2, &integers(&[5, 6]), &budget), Err(Stop::OutOfTime.into()));
}
