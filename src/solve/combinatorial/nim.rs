//! Nim by Bouton's rule, in time linear in the digits of the heaps.
//!
//! The mover loses when the nim-sum is 0. Misère play differs only where no heap exceeds 1, and
//! there the mover loses when the nim-sum is 1.

use crate::math::Integer;

pub fn mover_wins(heaps: &[Integer], misere: bool) -> bool {
    nim_sum(heaps) != Integer::from(misere && !heaps.iter().any(is_large))
}

/// Every winning move, as the index of a heap and what is left of it.
pub fn winning_moves(heaps: &[Integer], misere: bool) -> Vec<(usize, Integer)> {
    let sum = nim_sum(heaps);
    let large_heaps = heaps.iter().filter(|heap| is_large(heap)).count();
    let winning_move = |(index, heap): (usize, &Integer)| {
        let others_are_small = large_heaps == usize::from(is_large(heap));
        let left = &sum ^ heap ^ Integer::from(misere && others_are_small);
        (left < *heap).then_some((index, left))
    };
    heaps.iter().enumerate().filter_map(winning_move).collect()
}

pub fn nim_sum(heaps: &[Integer]) -> Integer {
    heaps.iter().fold(Integer::ZERO, |sum, heap| sum ^ heap)
}

fn is_large(heap: &Integer) -> bool {
    *heap > Integer::ONE
}

#[cfg(test)]
mod tests {
    use super::super::brute_force::{BruteForce, Heaps, integers, power_of_ten};
    use super::*;

    fn moves(heaps: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        heaps.iter().enumerate().flat_map(|(index, &heap)| (0..heap).map(move |left| (index, left)))
    }

    fn after(heaps: &[usize], (index, left): (usize, usize)) -> Heaps {
        [&heaps[..index], &[left], &heaps[index + 1..]].concat()
    }

    #[test]
    fn the_rule_agrees_with_search() {
        let mut search =
            BruteForce::new(|heaps| moves(heaps).map(|play| after(heaps, play)).collect());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let largest = random.usize(1..10);
            let heaps = Vec::from_iter((0..random.usize(0..6)).map(|_| random.usize(0..=largest)));
            for misere in [false, true] {
                assert_eq!(
                    mover_wins(&integers(&heaps), misere),
                    search.mover_wins(&heaps, misere)
                );
                let wins =
                    moves(&heaps).filter(|&play| !search.mover_wins(&after(&heaps, play), misere));
                let expected =
                    Vec::from_iter(wins.map(|(index, left)| (index, Integer::from(left))));
                assert_eq!(
                    winning_moves(&integers(&heaps), misere),
                    expected,
                    "{heaps:?} {misere}"
                );
            }
        }
    }

    #[test]
    fn heaps_may_be_huge() {
        let huge = power_of_ten(30);
        assert_eq!(winning_moves(&[huge.clone(), &huge + 5], true), [(1, huge)]);
    }
}
