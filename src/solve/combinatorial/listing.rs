//! Keeps a list of moves within memory, however many and however long its heaps are.

use crate::math::{Budget, Failure, Integer, bit_length};
use crate::solve::{MAX_RESULTS, Solved};

/// A heap that a move leaves is copied into the result, the whole sum, a table and a value, and
/// each of those has room to grow.
const COPIES_OF_HEAP: usize = 8;

pub const TOO_MANY_MOVES: Failure = Failure::TooLarge { what: "moves", limit: MAX_RESULTS };

/// Collects moves that each leave at most `heap_count` heaps, none above `largest`.
pub fn list<Move>(
    moves: impl Iterator<Item = Solved<Move>>,
    heap_count: usize,
    largest: &Integer,
    budget: &Budget,
) -> Solved<Vec<Move>> {
    let bytes =
        COPIES_OF_HEAP * heap_count.max(1) * (size_of::<Integer>() + bit_length(largest) / 8);
    let admit = |(earlier, next): (usize, _)| {
        if earlier == MAX_RESULTS {
            return Err(TOO_MANY_MOVES);
        }
        budget.afford("the list of moves", earlier.saturating_mul(bytes)).and(next)
    };
    moves.enumerate().map(admit).collect()
}
