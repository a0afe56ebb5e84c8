//! The backward pass: solves the blocks of a level side by side, and files their values and mixes.
//!
//! A level is cut into chunks of about equal size. Only a batch of them is under way at once, so
//! what waits to be filed stays small.

use std::ops::Range;

use crate::math::parallel::prelude::*;
use crate::math::{Allowance, Budget, Failure, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::sequential::subgames::Blocks;

const NODES_PER_CHUNK: usize = 256;
const CHUNKS_PER_BATCH: usize = 256;
/// A batch ends once it has this many nodes, so that two huge blocks are never in memory together.
const NODES_PER_BATCH: usize = 100_000;

/// Places in a profile with their probabilities. The other places have probability 0.
pub type Shares = Vec<(usize, Rational)>;

pub struct Pass<'a, Value> {
    blocks: &'a Blocks,
    budget: &'a Budget,
    /// There is one value for each block solved so far.
    pub values: Vec<Value>,
    pub profile: Profile,
    pub memory: Allowance,
}

impl<'a, Value: Send + Sync> Pass<'a, Value> {
    pub fn new(game: &SequentialGame, blocks: &'a Blocks, budget: &'a Budget) -> Self {
        Self {
            blocks,
            budget,
            values: Vec::with_capacity(blocks.count()),
            profile: vec![Rational::ZERO; game.graph.move_count()],
            memory: budget.allowance("the optimal strategies"),
        }
    }

    /// Solves one batch from the start of `rest`, which is part of a level, and takes it off.
    /// `solve` gets a block, the values of earlier ones, and buffers that serve a whole chunk.
    pub fn advance<Buffers: Default, Error: From<Failure> + Send>(
        &mut self,
        rest: &mut Range<usize>,
        solve: impl Fn(usize, &[Value], &mut Buffers, &mut Shares) -> Result<Value, Error> + Sync,
    ) -> Result<(), Error> {
        let total = Some(self.blocks.count() as u64);
        self.budget.report("subgames", rest.start as u64, total).map_err(Failure::from)?;
        let work = |chunk: &Range<usize>| -> Result<(Vec<Value>, Shares), Error> {
            let mut values = Vec::with_capacity(chunk.len());
            let mut shares = Shares::new();
            let mut buffers = Buffers::default();
            for block in chunk.clone() {
                self.budget.check().map_err(Failure::from)?;
                values.push(solve(block, &self.values, &mut buffers, &mut shares)?);
            }
            Ok((values, shares))
        };
        // Every chunk is seen through, so that the first failure is the same for any number of
        // threads.
        let done: Vec<_> = match &self.next_batch(rest)[..] {
            [only] => vec![work(only)],
            chunks => chunks.par_iter().map(work).collect(),
        };
        for chunk in done {
            let (values, shares) = chunk?;
            self.values.extend(values);
            for (place, share) in shares {
                self.memory.hold_digits(&share)?;
                self.profile[place] = share;
            }
        }
        Ok(())
    }

    fn next_batch(&self, rest: &mut Range<usize>) -> Vec<Range<usize>> {
        let mut chunks = Vec::new();
        let mut in_batch = 0;
        while rest.start < rest.end && chunks.len() < CHUNKS_PER_BATCH && in_batch < NODES_PER_BATCH
        {
            let start = rest.start;
            let mut in_chunk = 0;
            while in_chunk < NODES_PER_CHUNK
                && let Some(block) = rest.next()
            {
                in_chunk += self.blocks.nodes(block).len();
            }
            chunks.push(start..rest.start);
            in_batch += in_chunk;
        }
        chunks
    }
}
