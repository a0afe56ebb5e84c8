//! Wythoff's game: a move takes from one of two heaps, or equally from both. Heaps come sorted.
//!
//! The mover loses on (⌊nφ⌋, ⌊nφ⌋ + n), where φ is the golden ratio, and an integer square root
//! finds these exactly. In misère play (0, 1) and (2, 2) take the place of (0, 0) and (1, 2).
//!
//! Other Grundy values have no closed form. A table keeps the values on each line of play as a bit
//! set, so a cell costs about a 32nd of the smaller heap in words.

use dashu_base::SquareRoot;

use crate::math::{Budget, Failure, Integer};
use crate::solve::Solved;

/// A strip holds the positions whose smaller heap is below its height. Lower strips reach further.
const HEIGHTS: [usize; 4] = [8, 64, 512, 8192];
/// A strip holds this many cells at most, which take some seconds to fill.
const MAX_CELLS: usize = 1 << 24;
const MISERE_LOSSES: [[u8; 2]; 2] = [[0, 1], [2, 2]];

pub fn mover_wins(heaps: &[Integer; 2], misere: bool) -> bool {
    let [small, large] = heaps;
    if misere && *large <= Integer::from(2) {
        return !MISERE_LOSSES.iter().any(|loss| loss.map(Integer::from) == *heaps);
    }
    *small != times_golden_ratio(&(large - small))
}

/// The results are distinct and sorted.
pub fn winning_moves(heaps: &[Integer; 2], misere: bool) -> Vec<[Integer; 2]> {
    let gap = &heaps[1] - &heaps[0];
    let on_diagonal = times_golden_ratio(&gap);
    let mut moves = vec![[on_diagonal.clone(), on_diagonal + &gap]];
    for kept in heaps {
        // The heap that stays is either the smaller or the larger of a losing pair.
        let product = times_golden_ratio(kept);
        moves.extend([[kept.clone(), &product + 1], [product - kept, kept.clone()]]);
    }
    moves.extend(MISERE_LOSSES.map(|loss| loss.map(Integer::from)));
    moves.retain(|after| {
        let is_in_line =
            &after[1] - &after[0] == gap || after.iter().any(|heap| heaps.contains(heap));
        let is_lower = after != heaps && after[0] <= heaps[0] && after[1] <= heaps[1];
        is_in_line && is_lower && !mover_wins(after, misere)
    });
    moves.sort();
    moves.dedup();
    moves
}

/// The product is rounded down.
pub fn times_golden_ratio(number: &Integer) -> Integer {
    (number + (number.sqr() * 5_u8).sqrt()) >> 1
}

#[derive(Default)]
pub struct GrundyTable {
    strips: [Strip; HEIGHTS.len()],
}

/// A strip has a column for each larger heap, with a cell for each smaller heap up to it and below
/// the height.
#[derive(Default)]
struct Strip {
    values: Vec<u32>,
    columns: usize,
    /// The values so far with each smaller heap, and how many words at the start of the set are
    /// full.
    rows: Vec<(Vec<u64>, usize)>,
    /// The values so far with each gap between the heaps, modulo the height.
    diagonals: Vec<Vec<u64>>,
    column: Vec<u64>,
}

impl GrundyTable {
    pub fn of(&mut self, heaps: &[Integer; 2], budget: &Budget) -> Solved<usize> {
        if !mover_wins(heaps, false) {
            return Ok(0);
        }
        let refusal = Failure::TooLarge { what: "positions of Wythoff's game", limit: MAX_CELLS };
        let [small, large] =
            heaps.each_ref().map(|heap| usize::try_from(heap).unwrap_or(usize::MAX));
        let fits = |height: usize| {
            small < height
                && large < MAX_CELLS
                && cells_before(large + 1, height) <= MAX_CELLS as u64
        };
        let tier = HEIGHTS.into_iter().position(fits).ok_or(refusal)?;
        let strip = &mut self.strips[tier];
        let height = HEIGHTS[tier];
        while strip.columns <= large {
            if strip.columns % 32 == 31 {
                budget.report("heap sizes", strip.columns as u64, Some(large as u64))?;
            }
            strip.add_column(height);
        }
        Ok(strip.values[cells_before(large, height) as usize + small] as usize)
    }
}

fn cells_before(column: usize, height: usize) -> u64 {
    let (column, height) = (column as u64, height as u64);
    let triangle = column.min(height);
    triangle * (triangle + 1) / 2 + (column - triangle) * height
}

impl Strip {
    fn add_column(&mut self, height: usize) {
        let large = self.columns;
        if large < height {
            self.rows.push(Default::default());
            self.diagonals.push(Vec::new());
        }
        // No value exceeds the number of counters.
        let words = (large + self.rows.len()) / 64 + 1;
        // Words that are full in every row are never read again, so they need no clearing.
        let settled = self.rows.iter().map(|row| row.1).min().unwrap_or(0);
        for set in [&mut self.column, &mut self.diagonals[large % height]] {
            set.truncate(settled);
            set.resize(words, 0);
        }
        for (small, (row, full_words)) in self.rows.iter_mut().enumerate() {
            let diagonal = &mut self.diagonals[(large - small) % height];
            row.resize(words, 0);
            diagonal.resize(words, 0);
            let value = 64 * *full_words
                + mex([row, diagonal, &self.column].map(|set| &set[*full_words..]));
            for set in [&mut *row, diagonal, &mut self.column] {
                set[value / 64] |= 1 << (value % 64);
            }
            if small == large {
                // By symmetry, a new row has seen what its column has.
                row.clone_from(&self.column);
            }
            *full_words += row[*full_words..].iter().take_while(|&&word| word == u64::MAX).count();
            self.values.push(value as u32);
        }
        self.columns += 1;
    }
}

/// The first bit that is in none of the sets.
fn mex([row, diagonal, column]: [&[u64]; 3]) -> usize {
    let union = row
        .iter()
        .zip(diagonal)
        .zip(column)
        .map(|((row, diagonal), column)| row | diagonal | column);
    let gap = union.enumerate().find(|&(_, word)| word != u64::MAX);
    gap.map_or(64 * row.len(), |(index, word)| 64 * index + word.trailing_ones() as usize)
}

#[cfg(test)]
mod tests {
    use super::super::brute_force::{BruteForce, Heaps, power_of_ten};
    use super::*;

    fn rule(heaps: &[usize]) -> Vec<Heaps> {
        let (small, large) = (heaps[0], heaps[1]);
        let with_small =
            (1..=small).flat_map(|take| [[small - take, large], [small - take, large - take]]);
        with_small.chain((0..large).map(|left| [small, left])).map(Vec::from).collect()
    }

    fn pair(heaps: &[usize]) -> [Integer; 2] {
        [heaps[0].into(), heaps[1].into()]
    }

    #[test]
    fn the_closed_form_agrees_with_search() {
        let mut search = BruteForce::new(rule);
        for heaps in (0..45).flat_map(|large| (0..=large).map(move |small| [small, large])) {
            for misere in [false, true] {
                assert_eq!(mover_wins(&pair(&heaps), misere), search.mover_wins(&heaps, misere));
                let expected =
                    Vec::from_iter(search.winning_moves(&heaps, misere).iter().map(|to| pair(to)));
                assert_eq!(winning_moves(&pair(&heaps), misere), expected, "{heaps:?} {misere}");
            }
        }
    }

    #[test]
    fn the_table_agrees_with_search() {
        let mut search = BruteForce::new(rule);
        let mut table = GrundyTable::default();
        let budget = Budget::default();
        for large in 0..300 {
            for small in 0..=large.min(if large < 100 { 70 } else { 9 }) {
                let heaps = [small, large];
                assert_eq!(
                    table.of(&pair(&heaps), &budget),
                    Ok(search.grundy(&heaps)),
                    "{heaps:?}"
                );
            }
        }
    }

    #[test]
    fn huge_heaps_have_only_the_closed_form() {
        let small: Integer = "1618033988749894848204586834365".parse().unwrap();
        let loss = [small.clone(), &small + power_of_ten(30)];
        let win = loss.clone().map(|heap| heap + 9);
        assert!(winning_moves(&win, true).contains(&loss));
        let (mut table, budget) = (GrundyTable::default(), Budget::default());
        assert_eq!(table.of(&loss, &budget), Ok(0));
        for heaps in [win, pair(&[7000, 7000]), pair(&[100, 1_000_000])] {
            assert!(matches!(table.of(&heaps, &budget), Err(Failure::TooLarge { .. })));
        }
    }
}
