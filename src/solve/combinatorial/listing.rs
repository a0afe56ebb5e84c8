//! Keeps a list of moves within memory, however many and however long its heaps are.

use crate::math::{Failure, Integer, bit_length};
use crate::solve::{MAX_RESULTS, Solved};

const MAX_BYTES: usize = 1 << 28;

pub const TOO_MANY_MOVES: Failure = Failure::TooLarge { what: "moves", limit: MAX_RESULTS };

/// Collects moves that each leave at most `heap_count` heaps, none above `largest`.
pub fn list<Move>(
    moves: impl Iterator<Item = Solved<Move>>,
    heap_count: usize,
    largest: &Integer,
) -> Solved<Vec<Move>> {
    let bytes = heap_count.max(1) * (size_of::<Integer>() + bit_length(largest) / 8);
    let limit = (MAX_BYTES / bytes).clamp(1, MAX_RESULTS);
    let refusal = Failure::TooLarge { what: "moves", limit };
    moves.enumerate().map(|(count, next)| if count < limit { next } else { Err(refusal.clone()) }).collect()
}
