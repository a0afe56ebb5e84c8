//! Builds short lists and texts for `quick`. Each function gives `None`, and has no effect, where
//! the result could be large or wrong. They are not inlined, which keeps the inner loop small.

use super::access;
use super::registers::Registers;
use crate::eval::bytecode::{Operand, Register};
use crate::eval::value::{LONG, List, Summary, Value};

#[inline(never)]
pub(super) fn list(
    mut registers: Registers,
    to: Register,
    items: &[Operand],
    at: usize,
) -> Option<()> {
    let summary = summary_of_few(items.iter().map(|&item| registers.get(item)))?;
    let list = Value::List(List::summed(registers.take_all(items, at), summary));
    registers.set(to, list);
    Some(())
}

#[inline(never)]
pub(super) fn end_list(
    mut registers: Registers,
    to: Register,
    mark: Register,
    pending: &mut Vec<Value>,
) -> Option<()> {
    let start = registers.word(Operand(mark))? as usize;
    let summary = summary_of_few(pending[start..].iter())?;
    // In a loop, the register still holds the list of the turn before.
    if let Value::List(old) = &mut registers.values[to as usize]
        && let Some(items) = old.emptied(summary)
    {
        pending[start..].iter_mut().for_each(|item| item.moved().push_onto(items));
        Value::truncate(pending, start);
    } else {
        registers.set(to, Value::List(List::summed(pending.split_off(start), summary)));
    }
    Some(())
}

/// Joins two short lists or texts.
#[inline(never)]
pub(super) fn join(
    mut registers: Registers,
    to: Register,
    [left, right]: [Operand; 2],
    at: usize,
) -> Option<()> {
    registers.get(left).joins_briefly(registers.get(right)).then_some(())?;
    match (registers.take(left, at), registers.take(right, at)) {
        (Value::List(mut left), Value::List(right)) => {
            left.append(&right);
            registers.set(to, Value::List(left));
        }
        (Value::Text(mut left), Value::Text(right)) => {
            left.append(&right);
            registers.set(to, Value::Text(left));
        }
        _ => unreachable!("only lists and texts are joined"),
    }
    Some(())
}

#[inline(never)]
pub(super) fn slice(mut registers: Registers, to: Register, operands: [Operand; 3]) -> Option<()> {
    let [base, first, last] = operands.map(|operand| registers.get(operand));
    (base.length()? <= LONG).then_some(())?;
    let part = access::slice(base, first, last).ok()?;
    registers.set(to, part);
    Some(())
}

/// Gives `None` unless a list of these is small, and within the limits.
#[inline(always)]
fn summary_of_few<'a>(items: impl ExactSizeIterator<Item = &'a Value>) -> Option<Summary> {
    (items.len() <= LONG).then(|| Summary::around(items)).filter(|summary| summary.is_modest())
}
