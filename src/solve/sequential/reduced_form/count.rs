//! Counts plans on the merged graph, block by block. After a move, the counts of the sets and
//! subgames that may come next multiply; at a set, those of its moves add up. Counts can be doubly
//! exponential in the depth, so they stop at a ceiling.

use crate::math::{Budget, Integer, bit_length};
use crate::model::sequential::SequentialGame;
use crate::solve::Solved;
use crate::solve::sequential::sequence_form::{EMPTY, SequenceForm};
use crate::solve::sequential::subgames::Blocks;

pub fn count(game: &SequentialGame, ceiling: &Integer, budget: &Budget) -> Solved<Vec<Integer>> {
    let blocks = Blocks::new(game, budget)?;
    let multiply = |count: &mut Integer, factor: &Integer| {
        *count *= factor;
        if *count > *ceiling {
            count.clone_from(ceiling);
        }
    };
    let mut form = SequenceForm::default();
    let mut memory = budget.allowance("the count of the plans");
    // The counts have a row for each block and a column for each player.
    let mut counts: Vec<Integer> = Vec::new();
    let mut after_moves = Vec::new();
    for block in 0..blocks.count() {
        blocks.report(block, budget)?;
        form.read(game, &blocks, block, budget)?;
        for player in 0..game.players {
            after_moves.clear();
            after_moves.resize(form.sequence_count(player), Integer::ONE);
            for exit in form.exits() {
                budget.check()?;
                if let Some(next) = blocks.rooted_at(exit.edge.to) {
                    multiply(
                        &mut after_moves[exit.sequences[player] as usize],
                        &counts[next * game.players + player],
                    );
                }
            }
            for decision in form.decisions(player).iter().rev() {
                budget.check()?;
                let at_set: Integer = after_moves[decision.sequences()].iter().sum();
                multiply(&mut after_moves[decision.parent as usize], &at_set);
            }
            let count = after_moves.swap_remove(EMPTY as usize);
            memory.hold(size_of::<Integer>() + bit_length(&count) / 8)?;
            counts.push(count);
        }
        let row = &counts[block * game.players..];
        // A player has no fewer plans in the game than in any subgame.
        if block + 1 == blocks.count() || row.iter().all(|count| count == ceiling) {
            return Ok(row.to_vec());
        }
    }
    Ok(vec![Integer::ONE; game.players])
}
