//! The simple cycles of best responses in a two-player game, by Johnson's algorithm (1975).
//!
//! Each move points to every best response to it. From each start, a move stays blocked for as long
//! as every way from it back to the start crosses the current path. That bounds the work by one
//! pass over the arrows for each cycle and each start; the starts are the moves of whoever has
//! fewer.

use rustc_hash::FxHashSet;

use super::pure::column_maxima;
use super::results;
use crate::math::Budget;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use itertools::Itertools;

/// A player, and a move of theirs.
pub type Step = (usize, usize);

/// Every cycle, beginning at its earliest move of the first player, in lexicographic order.
pub fn loops(game: &StrategicGame, budget: &Budget) -> Solved<Vec<Vec<Step>>> {
    let (rows, columns) = (game.shape()[0], game.shape()[1]);
    let step_of = |node: usize| if node < rows { (0, node) } else { (1, node - rows) };
    let starts = if rows <= columns { 0..rows } else { rows..rows + columns };
    let replies = best_responses(game, budget)?;
    let mut cycles = Vec::new();
    let mut steps = 0;
    for start in starts.clone() {
        budget.report("moves", (start - starts.start) as u64, Some(starts.len() as u64))?;
        let mut blocks = Blocks::new(replies.len());
        // Every cycle through an earlier start has been found.
        blocks.blocked[starts.start..start].fill(true);
        cycles_through(start, &replies, blocks, budget, |path| {
            steps += path.len();
            let count = cycles.len() + 1;
            results::admit("loops", count, steps * size_of::<Step>() / count, budget)?;
            let mut cycle: Vec<Step> = path.iter().map(|visit| step_of(visit.node)).collect();
            let earliest = cycle.iter().position_min().unwrap_or(0);
            cycle.rotate_left(earliest);
            cycles.push(cycle);
            Ok(())
        })?;
    }
    cycles.sort();
    Ok(cycles)
}

/// The arrows from each move, where the second player's moves are numbered after the first's.
fn best_responses(game: &StrategicGame, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let first_node = [0, game.shape()[0]];
    let mut replies = vec![Vec::new(); game.shape().iter().sum()];
    for player in 0..2 {
        let view = game.view(player);
        let maxima = column_maxima(view);
        for own in 0..view.rows() {
            budget.check()?;
            for other in (0..view.columns()).filter(|&other| view[(own, other)] == maxima[other]) {
                replies[first_node[1 - player] + other].push(first_node[player] + own);
            }
        }
    }
    Ok(replies)
}

struct Visit {
    node: usize,
    replies_tried: usize,
    led_back: bool,
}

fn cycles_through(
    start: usize,
    replies: &[Vec<usize>],
    mut blocks: Blocks,
    budget: &Budget,
    mut record: impl FnMut(&[Visit]) -> Solved<()>,
) -> Solved<()> {
    let visit = |node| Visit { node, replies_tried: 0, led_back: false };
    let mut path = vec![visit(start)];
    while let Some(last) = path.last_mut() {
        budget.check()?;
        let Visit { node, led_back, .. } = *last;
        let Some(&reply) = replies[node].get(last.replies_tried) else {
            path.pop();
            if !led_back {
                for &reply in &replies[node] {
                    blocks.waiting_on[reply].insert(node);
                }
            } else if let Some(previous) = path.last_mut() {
                previous.led_back = true;
                blocks.release(node);
            }
            continue;
        };
        last.replies_tried += 1;
        if reply == start {
            last.led_back = true;
            record(&path)?;
        } else if !blocks.blocked[reply] {
            blocks.blocked[reply] = true;
            path.push(visit(reply));
        }
    }
    Ok(())
}

struct Blocks {
    blocked: Vec<bool>,
    /// The dead ends that open again when a move does.
    waiting_on: Vec<FxHashSet<usize>>,
}

impl Blocks {
    fn new(nodes: usize) -> Self {
        Self { blocked: vec![false; nodes], waiting_on: vec![FxHashSet::default(); nodes] }
    }

    fn release(&mut self, node: usize) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if std::mem::take(&mut self.blocked[node]) {
                pending.extend(self.waiting_on[node].drain());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::random_game;
    use super::*;

    fn extend(game: &StrategicGame, path: &mut Vec<Step>, cycles: &mut Vec<Vec<Step>>) {
        let (player, choice) = path[path.len() - 1];
        let view = game.view(1 - player);
        for reply in
            (0..view.rows()).filter(|&own| Some(&view[(own, choice)]) == view.column(choice).max())
        {
            let step = (1 - player, reply);
            if step == path[0] {
                cycles.push(path.clone());
            } else if step > path[0] && !path.contains(&step) {
                path.push(step);
                extend(game, path, cycles);
                path.pop();
            }
        }
    }

    #[test]
    fn finds_the_cycles_that_trying_every_path_finds() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..400 {
            let shape = vec![random.usize(1..6), random.usize(1..6)];
            let levels = random.i64(1..5);
            let game = random_game(&mut random, shape, levels);
            let mut expected = Vec::new();
            (0..game.shape()[0])
                .for_each(|start| extend(&game, &mut vec![(0, start)], &mut expected));
            expected.sort();
            assert_eq!(loops(&game, &Budget::default()).unwrap(), expected);
        }
    }
}
