//! Counter cycles in a chart, whose cells are above 0 where the row beats the column.
//!
//! Every triple is tried, in cubic time. Only where none is a cycle does a breadth-first search
//! look for the shortest one, which is longer only if some pairs tie.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::math::{Budget, Matrix};
use crate::solve::Solved;

/// Gives up to `most` cycles, in which each pick beats the next. Those with the most `favoured`
/// picks come first, and among them those whose narrowest win is widest.
pub fn counter_cycles(
    chart: &Matrix,
    favoured: &[usize],
    most: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<usize>>> {
    let mut wins = Vec::from_iter(chart.cells().iter().filter(|cell| cell.is_positive()));
    wins.sort();
    // The ranks of the margins are much faster to compare than the fractions.
    let margins = chart.map(|cell| wins.partition_point(|win| *win <= cell));
    let is_favoured = Vec::from_iter((0..chart.rows()).map(|pick| favoured.contains(&pick)));
    let picks = chart.rows();
    let mut best = Vec::new();
    for first in 0..picks {
        budget.check()?;
        for second in (first + 1..picks).filter(|&second| margins[(first, second)] > 0) {
            for third in first + 1..picks {
                let narrowest = margins[(first, second)]
                    .min(margins[(second, third)])
                    .min(margins[(third, first)]);
                let cycle = [first, second, third];
                let rank =
                    Reverse((cycle.iter().filter(|&&pick| is_favoured[pick]).count(), narrowest));
                if narrowest > 0 && best.get(most - 1).is_none_or(|(last, _)| rank < *last) {
                    best.insert(best.partition_point(|(other, _)| *other <= rank), (rank, cycle));
                    best.truncate(most);
                }
            }
        }
    }
    if best.is_empty() {
        return Ok(Vec::from_iter(shortest_cycle(chart, budget)?));
    }
    Ok(best.into_iter().map(|(_, cycle)| cycle.into()).collect())
}

fn shortest_cycle(chart: &Matrix, budget: &Budget) -> Solved<Option<Vec<usize>>> {
    let mut cycles = Vec::new();
    for start in 0..chart.rows() {
        budget.check()?;
        let mut beaten_by = vec![None; chart.rows()];
        let mut queue = VecDeque::from([start]);
        while let (None, Some(pick)) = (beaten_by[start], queue.pop_front()) {
            for next in (start..chart.rows()).filter(|&next| chart[(pick, next)].is_positive()) {
                if beaten_by[next].is_none() {
                    beaten_by[next] = Some(pick);
                    queue.push_back(next);
                }
            }
        }
        let mut cycle = Vec::from_iter(std::iter::successors(beaten_by[start], |&pick| {
            beaten_by[pick].filter(|_| pick != start)
        }));
        cycle.reverse();
        cycles.push(cycle);
    }
    Ok(cycles.into_iter().filter(|cycle| !cycle.is_empty()).min_by_key(Vec::len))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rational;

    fn cycles(picks: usize, wins: &[(usize, usize, i64)], favoured: &[usize]) -> Vec<Vec<usize>> {
        let margin = |row, column| {
            wins.iter().find(|win| (win.0, win.1) == (row, column)).map_or(0, |win| win.2)
        };
        let chart = Matrix::from_fn(picks, picks, |row, column| {
            Rational::whole(margin(row, column) - margin(column, row))
        });
        counter_cycles(&chart, favoured, 5, &Budget::default()).unwrap()
    }

    #[test]
    fn cycles_are_ranked_and_long_ones_are_found() {
        let two = [(0, 1, 5), (1, 2, 1), (2, 0, 5), (1, 3, 4), (3, 0, 4)];
        assert_eq!(cycles(4, &two, &[]), [[0, 1, 3], [0, 1, 2]]);
        assert_eq!(cycles(4, &two, &[0, 1, 2]), [[0, 1, 2], [0, 1, 3]]);
        assert_eq!(
            cycles(5, &[(0, 1, 1), (1, 3, 1), (3, 2, 1), (2, 4, 1), (4, 1, 1)], &[]),
            [[1, 3, 2, 4]]
        );
        assert!(cycles(3, &[(0, 1, 1), (1, 2, 1), (0, 2, 1)], &[]).is_empty());
    }
}
