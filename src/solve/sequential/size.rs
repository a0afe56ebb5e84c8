//! The size of the unmerged tree, from one pass down the graph that counts the paths to each node.

use std::mem::take;

use crate::math::{Budget, Integer, bit_length};
use crate::model::sequential::{END, SequentialGame};
use crate::solve::Solved;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size {
    /// Every node of the tree is a history, and so is every ending.
    pub histories: Integer,
    pub endings: Integer,
    /// There is one count for each player.
    pub information_sets: Vec<Integer>,
}

pub fn size(game: &SequentialGame, budget: &Budget) -> Solved<Size> {
    let graph = &game.graph;
    let digit_bytes = |count: &Integer| bit_length(count) / 128 * 16;
    let mut memory = budget.allowance("the count of the histories");
    let mut paths = vec![Integer::ZERO; graph.node_count()];
    paths[game.entry.to as usize] = Integer::ONE;
    let mut histories = Integer::ZERO;
    let mut information_sets = vec![Integer::ZERO; game.players];
    let mut counted = vec![false; graph.sets().len()];
    for node in graph.inner_nodes().rev() {
        budget.check()?;
        let copies = take(&mut paths[node as usize]);
        memory.release(digit_bytes(&copies));
        histories += &copies;
        // The nodes of a set lie in one merged subgame, so the set has as many copies as any of
        // them.
        if let Some(set) = graph.set_of(node).filter(|&set| !counted[set as usize]) {
            counted[set as usize] = true;
            information_sets[graph.player(set)] += &copies;
        }
        for edge in graph.edges(node) {
            let count = &mut paths[edge.to as usize];
            memory.release(digit_bytes(count));
            *count += &copies;
            memory.hold(digit_bytes(count))?;
        }
    }
    let endings = take(&mut paths[END as usize]);
    Ok(Size { histories: histories + &endings, endings, information_sets })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::sequential::samples::{self, all_paths};
    use crate::solve::sequential::unfold::tree;

    fn counts(game: &SequentialGame) -> Vec<usize> {
        let Size { histories, endings, information_sets } = size(game, &Budget::default()).unwrap();
        [histories, endings]
            .iter()
            .chain(&information_sets)
            .map(|count| count.try_into().unwrap())
            .collect()
    }

    #[test]
    fn known_games_have_their_known_sizes() {
        assert_eq!(counts(&samples::kuhn()), [58, 30, 6, 6]);
        assert_eq!(counts(&samples::leduc()), [9457, 5520, 468, 468]);
        assert_eq!(counts(&samples::liars_dice(6)), [294_883, 147_420, 12_288, 12_288]);
        assert_eq!(counts(&samples::goofspiel(5, false))[1], 120 * 120 * 120);
    }

    #[test]
    fn counts_outgrow_machine_words() {
        let size = size(&samples::chain(1000, true), &Budget::default()).unwrap();
        assert_eq!(size.endings, Integer::ONE << 1000);
        assert_eq!(size.histories, (Integer::ONE << 1001) - 1);
    }

    #[test]
    fn the_size_is_that_of_the_unfolded_tree() {
        for game in samples::varied_games(1, 300).chain(samples::forgetful_games(1, 100)) {
            let graph = tree(&game, &Budget::default()).unwrap().graph;
            let mut expected = vec![graph.edge_count() + 1, all_paths(&game).len()];
            let sets_of =
                |player| graph.sets().iter().filter(|set| set.player as usize == player).count();
            expected.extend((0..game.players).map(sets_of));
            assert_eq!(counts(&game), expected);
        }
    }
}
