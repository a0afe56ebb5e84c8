use fastrand::Rng;

use super::columns::Columns;
use crate::math::Integer;
use crate::solve::combinatorial::moore;

#[test]
fn the_columns_name_the_winner() {
    let mut random = Rng::with_seed(10);
    for round in 0..500 {
        let heaps =
            Vec::from_iter((0..round % 6).map(|_| Integer::from(random.u8(..[2, 4, 20][round % 5 % 3]))));
        let (most_heaps, misere) = (random.usize(1..4), random.bool());
        assert_eq!(
            Columns::new(&heaps, most_heaps).mover_wins(misere),
            moore::mover_wins(most_heaps, &heaps, misere)
        );
        assert_eq!(
            Columns::new(&heaps, 1).nim_sum(),
            heaps.iter().fold(Integer::ZERO, |total, heap| total ^ heap)
        );
    }
}
