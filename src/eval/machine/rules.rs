//! Calls a game's rule again and again, for every cell or coalition.
//!
//! Most rules are plain arithmetic, which `quick` runs from start to end. Such a call needs no
//! frame on the machine. Where `quick` stops short nothing has happened, and the caller makes an
//! ordinary call instead.

use std::rc::Rc;

use super::quick::{self, Surroundings};
use super::registers::Registers;
use super::{Frame, Machine};
use crate::eval::bytecode::{Chunk, Op, Operand};
use crate::eval::code::Closure;
use crate::eval::value::Value;
use crate::math::Rational;

/// A rule is given up once it has stopped short this many times more often than not.
const PATIENCE: i64 = 100;

pub(in crate::eval) struct QuickRule {
    chunk: Rc<Chunk>,
    closure: Rc<Closure>,
    registers: Vec<Value>,
    credit: i64,
}

/// The calls of a rule of two players along a row of their table. Each starts as the last returns,
/// without leaving the inner loop.
pub(super) struct Row<'a> {
    own: &'a Value,
    others: &'a [Value],
    cells: &'a mut [Rational],
    filled: usize,
}

impl Row<'_> {
    /// Takes a result, and sets up the next call if there is one.
    #[inline(always)]
    pub(super) fn go_on(&mut self, registers: &mut Registers, result: Operand) -> Option<()> {
        note(&mut self.cells[self.filled], registers.get(result))?;
        self.filled += 1;
        let next = self.others.get(self.filled)?;
        for (argument, slot) in [(self.own, 0), (next, 1)] {
            match argument.as_i64() {
                Some(word) => registers.set_word(slot, word),
                None => registers.set(slot, argument.copied()),
            }
        }
        Some(())
    }
}

impl Machine {
    /// Whether the function computes with numbers, or calls one that may.
    pub(in crate::eval) fn does_arithmetic(&self, closure: &Rc<Closure>) -> bool {
        self.body(&Frame { base: 0, closure, member: closure.member }).ops.iter().any(|op| {
            matches!(
                op,
                Op::Add { .. }
                    | Op::Subtract { .. }
                    | Op::Multiply { .. }
                    | Op::Binary { .. }
                    | Op::Call { .. }
            )
        })
    }
}

impl QuickRule {
    pub fn new(closure: &Rc<Closure>, arguments: usize, machine: &Machine) -> Self {
        let chunk = machine.body(&Frame { base: 0, closure, member: closure.member });
        let credit =
            if closure.function().signature.is_filled_by(arguments) { PATIENCE } else { 0 };
        Self {
            registers: vec![Value::Unset; chunk.registers],
            chunk,
            closure: closure.clone(),
            credit,
        }
    }

    /// Calls a rule that gives one exact number.
    #[inline(always)]
    pub fn number<'a>(
        &mut self,
        arguments: impl Iterator<Item = &'a Value>,
        number: &mut Rational,
        machine: &mut Machine,
    ) -> Option<()> {
        self.attempt(
            arguments,
            None,
            machine,
            #[inline(always)]
            |rule, at| match rule.chunk.ops[at] {
                Op::Return { from } => note(number, rule.read(from)),
                _ => None,
            },
        )
    }

    /// Calls a rule that gives one exact number, for one move against each of `others` in turn. It
    /// gives how many cells it filled.
    pub fn row(
        &mut self,
        own: &Value,
        others: &[Value],
        cells: &mut [Rational],
        machine: &mut Machine,
    ) -> usize {
        let mut row = Row { own, others, cells, filled: 0 };
        self.attempt([own, &others[0]].into_iter(), Some(&mut row), machine, |_, _| None::<()>);
        self.credit += row.filled as i64;
        row.filled
    }

    /// Calls a rule that gives a list of exact numbers. One that is written out is never built.
    #[inline(always)]
    pub fn numbers<'a>(
        &mut self,
        arguments: impl Iterator<Item = &'a Value>,
        numbers: &mut [Rational],
        machine: &mut Machine,
    ) -> Option<()> {
        self.attempt(arguments, None, machine, |rule, at| {
            let (to, items) = match rule.chunk.ops[at] {
                Op::Pair { to, first, second } => (to, &[first, second][..]),
                Op::List { to, items } => (to, &rule.chunk.operands[items.places()]),
                Op::Return { from } if let Value::List(items) = rule.read(from) => {
                    return fill(numbers, items.iter());
                }
                _ => return None,
            };
            matches!(rule.chunk.ops[at + 1], Op::Return { from } if from == Operand(to))
                .then_some(())?;
            fill(numbers, items.iter().map(|&item| rule.read(item)))
        })
    }

    /// Lets go of the first argument, so that its owner can change it in place.
    pub fn release(&mut self) {
        self.registers.iter_mut().take(1).for_each(|first| *first = Value::Unset);
    }

    #[inline(always)]
    fn read(&self, operand: Operand) -> &Value {
        self.chunk.read(&self.registers, operand)
    }

    #[inline(always)]
    fn attempt<'a, T>(
        &mut self,
        arguments: impl Iterator<Item = &'a Value>,
        row: Option<&mut Row>,
        machine: &mut Machine,
        read: impl FnOnce(&Self, usize) -> Option<T>,
    ) -> Option<T> {
        if self.credit <= 0 {
            return None;
        }
        for (slot, argument) in self.registers.iter_mut().zip(arguments) {
            argument.copied().put_in(|| slot);
        }
        let pending = machine.pending.len();
        let around = &mut Surroundings {
            builds_lists: false,
            row,
            ..Surroundings::new(
                &self.closure,
                &machine.globals,
                &mut machine.pending,
                &machine.budget,
            )
        };
        let at = quick::run(&self.chunk, &mut self.registers, 0, around);
        let result = read(self, at);
        if result.is_some() {
            self.credit += 1;
        } else {
            self.credit -= 1;
            machine.pending.truncate(pending);
        }
        result
    }
}

#[inline(always)]
fn fill<'a>(
    numbers: &mut [Rational],
    items: impl ExactSizeIterator<Item = &'a Value>,
) -> Option<()> {
    (items.len() == numbers.len()).then_some(())?;
    numbers.iter_mut().zip(items).try_for_each(|(number, item)| note(number, item))
}

#[inline(always)]
fn note(number: &mut Rational, value: &Value) -> Option<()> {
    match value.as_i64() {
        Some(word) => *number = Rational::whole(word),
        None => number.clone_from(value.as_exact()?),
    }
    Some(())
}
