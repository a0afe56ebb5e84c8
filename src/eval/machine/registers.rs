//! The registers of the running function, and the constants of its code.

use crate::eval::bytecode::{Chunk, Operand, Register};
use crate::eval::value::Value;

pub(super) struct Registers<'a> {
    pub values: &'a mut [Value],
    pub chunk: &'a Chunk,
}

impl Chunk {
    /// `registers` starts with those of the frame.
    #[inline(always)]
    pub(super) fn read<'a>(&'a self, registers: &'a [Value], operand: Operand) -> &'a Value {
        match registers.get(operand.0 as usize) {
            Some(value) => value,
            None => &self.constants[(operand.0 - Operand::FIRST_CONSTANT) as usize],
        }
    }
}

impl Registers<'_> {
    /// A call that takes this leaves the original in the processor's own registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Registers<'_> {
        Registers { values: self.values, chunk: self.chunk }
    }

    #[inline(always)]
    pub fn get(&self, operand: Operand) -> &Value {
        self.chunk.read(self.values, operand)
    }

    #[inline(always)]
    pub fn word(&self, operand: Operand) -> Option<i64> {
        self.get(operand).as_i64()
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: Value) {
        value.put_in(|| &mut self.values[register as usize]);
    }

    /// A register that gets a word has mostly held one before, so only that word need be written.
    #[inline(always)]
    pub fn set_word(&mut self, register: Register, word: i64) {
        let slot = &mut self.values[register as usize];
        match slot.as_i64_mut() {
            Some(held) => *held = word,
            None => slot.become_word(word),
        }
    }

    /// Gives the operand of the instruction `at`, and lets go of it if nothing will read it again.
    /// A small variable stays, so that an error can still show it.
    #[inline(always)]
    pub fn take(&mut self, operand: Operand, at: usize) -> Value {
        let chunk = self.chunk;
        match self.values.get_mut(operand.0 as usize) {
            Some(value) if let Some(word) = value.as_i64() => word.into(),
            Some(value) if value.is_inline() => value.copied(),
            Some(value)
                if operand.0 >= chunk.first_temporary
                    || chunk.is_last_read(operand.0, at) && value.is_worth_reusing() =>
            {
                std::mem::take(value)
            }
            _ => self.get(operand).copied(),
        }
    }

    #[inline(always)]
    pub fn take_all(&mut self, operands: &[Operand], at: usize) -> Vec<Value> {
        let mut values = Vec::with_capacity(operands.len());
        for &operand in operands {
            self.take(operand, at).push_onto(&mut values);
        }
        values
    }

    /// The two registers in which a loop keeps its turns.
    #[inline(always)]
    pub fn turns(&mut self, first: Register) -> &mut [Value; 2] {
        self.values[first as usize..].first_chunk_mut().expect("a loop has two registers")
    }
}
