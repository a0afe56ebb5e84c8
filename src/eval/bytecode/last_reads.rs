//! Finds the last read of each variable, where its value may be handed over and changed in place.
//!
//! A read inside a loop counts as one at the loop's start, and is never the last. All other jumps
//! go forward, so one pass from the end finds what is still to be read.

use super::Op;

/// A bit for each slot. The few slots beyond these are never handed over.
type Slots = u128;

#[derive(Default)]
pub(super) struct Reads {
    instructions: Vec<InstructionReads>,
    /// The instruction that starts the outermost loop in progress.
    pub loop_start: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct InstructionReads {
    all: Slots,
    repeated: Slots,
}

impl Reads {
    pub fn next_instruction(&mut self) {
        self.instructions.push(InstructionReads::default());
    }

    /// Notes that the latest instruction reads `slot`.
    pub fn add(&mut self, slot: usize) {
        if slot < Slots::BITS as usize {
            self.add_each(1 << slot);
        }
    }

    pub fn add_all(&mut self) {
        self.add_each(Slots::MAX);
    }

    fn add_each(&mut self, slots: Slots) {
        let place = self.loop_start.unwrap_or(self.instructions.len() - 1);
        let reads = &mut self.instructions[place];
        reads.repeated |= if self.loop_start.is_some() { slots } else { reads.all & slots };
        reads.all |= slots;
    }

    pub fn last(&self, ops: &[Op]) -> Vec<Slots> {
        let mut needed_from = vec![0; ops.len() + 1];
        let mut last = vec![0; ops.len()];
        for (place, mut op) in ops.iter().copied().enumerate().rev() {
            let goes_on = !matches!(op, Op::Jump { .. } | Op::Return { .. });
            let later = if goes_on { needed_from[place + 1] } else { 0 }
                | op.forward_target().map_or(0, |target| needed_from[*target as usize]);
            let reads = self.instructions[place];
            last[place] = reads.all & !reads.repeated & !later;
            needed_from[place] = reads.all | later;
        }
        last
    }
}
