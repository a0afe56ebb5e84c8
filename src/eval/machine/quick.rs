//! The inner loop: instructions on words and small collections, which need no machine.
//!
//! It stops before the first instruction that could fail, call, warn or build something large. An
//! instruction at which it stops has had no effect, except that a row's last `Return` has stored its
//! cell.

use std::hint::cold_path;
use std::rc::Rc;

use super::generators::Offering;
use super::registers::Registers;
use super::rules::Row;
use super::short_lists::{end_list, join, list, slice};
use super::{Global, access, arithmetic, turns};
use crate::eval::bytecode::{Branch, Chunk, Op, Operand, Register};
use crate::eval::code::Closure;
use crate::eval::value::{Universe, Value};
use crate::math::Budget;
use crate::syntax::ast::{BinaryOp, Comparison, UnaryOp};

/// What code reaches besides its registers.
pub(super) struct Surroundings<'a, 'b> {
    pub closure: &'a Rc<Closure>,
    pub globals: &'a [Global],
    pub pending: &'a mut Vec<Value>,
    pub budget: &'a Budget,
    pub offering: Option<&'a mut Offering<'b>>,
    /// A payoff rule reads the items of its result, so that list need not be built.
    pub builds_lists: bool,
    pub row: Option<&'a mut Row<'b>>,
}

impl<'a> Surroundings<'a, '_> {
    #[inline(always)]
    pub fn new(
        closure: &'a Rc<Closure>,
        globals: &'a [Global],
        pending: &'a mut Vec<Value>,
        budget: &'a Budget,
    ) -> Self {
        Self { closure, globals, pending, budget, offering: None, builds_lists: true, row: None }
    }
}

/// Runs from the instruction `at`, and gives the place of the one that it cannot run.
pub(super) fn run(
    chunk: &Chunk,
    values: &mut [Value],
    mut at: usize,
    around: &mut Surroundings,
) -> usize {
    let mut registers = Registers { values, chunk };
    while let Some(next) = step(&mut registers, at, around) {
        at = next;
    }
    at
}

impl Branch {
    /// The instruction that comes after the test `at`.
    #[inline(always)]
    pub(super) fn follow(self, truth: bool, at: usize) -> usize {
        if truth != self.when {
            return at + 1;
        }
        // The hint makes this a jump that the processor predicts, and not a choice that it waits for.
        cold_path();
        self.target as usize
    }
}

#[inline(always)]
fn step(registers: &mut Registers, at: usize, around: &mut Surroundings) -> Option<usize> {
    let chunk = registers.chunk;
    match chunk.ops[at] {
        Op::Copy { to, from } => {
            let value = registers.take(from, at);
            registers.set(to, value);
        }
        Op::Captured { to, place } => match &around.closure.captures[place as usize] {
            Value::Unset => return None,
            value => registers.set(to, value.copied()),
        },
        Op::Global { to, global } => match &around.globals[global as usize] {
            Global::Ready(value) => registers.set(to, value.copied()),
            _ => return None,
        },
        Op::Clear { first, count } => {
            registers.values[first as usize..][..count as usize].fill(Value::Unset)
        }
        Op::Unpack { first, count, from } => {
            let Value::List(items) = registers.get(from) else { return None };
            let items = (items.len() == count as usize).then(|| items.clone())?;
            registers.take(from, at);
            for (item, slot) in items.iter().zip(first..) {
                registers.set(slot, item.copied());
            }
        }
        Op::Sign { op: UnaryOp::Minus, to, from } => {
            registers.set_word(to, registers.word(from)?.checked_neg()?)
        }
        Op::Add { to, left, right } => compute(registers, BinaryOp::Add, to, [left, right])
            .or_else(|| join(registers.reborrow(), to, [left, right], at))?,
        Op::Subtract { to, left, right } => {
            compute(registers, BinaryOp::Subtract, to, [left, right])?
        }
        Op::Multiply { to, left, right } => {
            compute(registers, BinaryOp::Multiply, to, [left, right])?
        }
        Op::Binary { op, to, left, right } => compute(registers, op, to, [left, right])?,
        Op::Index { to, base, key } => {
            let [base, key] = [registers.get(base), registers.get(key)];
            if let (Value::List(items), Some(index)) = (base, key.as_i64())
                && let Some(item) = items.get((index as usize).wrapping_sub(1))
                && let Some(word) = item.as_i64()
            {
                registers.set_word(to, word);
            } else {
                registers.set(to, access::item(base, key)?);
            }
        }
        Op::Slice { to, base, first, last } => {
            slice(registers.reborrow(), to, [base, first, last])?
        }
        Op::Pair { to, first, second } => {
            let words = registers.word(first).zip(registers.word(second));
            match words.and_then(|(x, y)| Value::shared_pair(x, y)) {
                Some(pair) => registers.set(to, pair),
                None if around.builds_lists => {
                    list(registers.reborrow(), to, &[first, second], at)?
                }
                None => return None,
            }
        }
        Op::List { to, items } if around.builds_lists => {
            list(registers.reborrow(), to, &chunk.operands[items.places()], at)?
        }
        Op::Set { to, members } => {
            let values = &*registers.values;
            let members = chunk.operands[members.places()].iter();
            registers.set(to, Value::small_set(members.map(|&member| chunk.read(values, member)))?);
        }
        Op::StartList { mark } => registers.set_word(mark, around.pending.len() as i64),
        Op::Push { item, next, .. } => {
            (around.pending.len() < around.pending.capacity()).then_some(())?;
            match registers.word(item) {
                Some(word) => Value::from(word).push_onto(around.pending),
                None => registers.take(item, at).push_onto(around.pending),
            }
            // Going on with a range here saves a dispatch for each item.
            if let Op::Next { turns, item, body } = chunk.ops[next as usize]
                && around.budget.check().is_ok()
                && let Some(number) = turns::count_on(registers.turns(turns))
            {
                registers.set_word(item, number);
                return Some(body as usize);
            }
            return Some(next as usize);
        }
        Op::EndList { to, mark } => end_list(registers.reborrow(), to, mark, around.pending)?,
        Op::Insert { set, member } => {
            registers.set(set, registers.get(Operand(set)).small_with(registers.get(member))?)
        }
        Op::EndCollection { to, from } => {
            registers.get(Operand(from)).as_small()?;
            registers.set(to, registers.get(Operand(from)).copied());
        }
        Op::CallSummand { call } => {
            let offering = around.offering.as_mut()?;
            let plan = &chunk.calls[call as usize];
            if offering.add_call(plan, chunk, registers.values, around.closure, around.globals) {
                return Some(at + 3);
            }
        }
        Op::Offer { option } => {
            matches!(registers.get(option), Value::Unset).then_some(())?;
            around.offering.as_mut()?.goes_on().then_some(())?;
        }
        Op::Return { from } => return around.row.as_mut()?.go_on(registers, from).map(|()| 0),
        Op::Jump { target } => return Some(target as usize),
        Op::Test { truth, branch } => {
            let &Value::Truth(truth) = registers.get(truth) else { return None };
            return Some(branch.follow(truth, at));
        }
        Op::Compare { op, orders, left, right, branch } => {
            let [left, right] = [registers.get(left), registers.get(right)];
            let truth = match left.as_i64().zip(right.as_i64()) {
                Some((left, right)) => arithmetic::are_in_order(orders, left, right),
                None => are_equal(op, left, right)? == (op == Comparison::Equal),
            };
            return Some(branch.follow(truth, at));
        }
        Op::Contains { item, collection, branch } => {
            let truth = access::holds_plainly(registers.get(collection), registers.get(item))?;
            return Some(branch.follow(truth, at));
        }
        Op::ContainsPair { x, y, collection, branch } => {
            let [x, y] = [registers.word(x)?, registers.word(y)?];
            let truth = match registers.get(collection) {
                Value::Cells(bits) => bits & Universe::cell_bit(x, y) != 0,
                other => access::holds_plainly(other, &Value::shared_pair(x, y)?)?,
            };
            return Some(branch.follow(truth, at));
        }
        Op::IsPair { x, y, other, branch } => {
            let Value::List(items) = registers.get(other) else { return None };
            let [first, second] = items.as_array()?;
            let pair = [registers.word(x)?, registers.word(y)?];
            return Some(branch.follow(pair == [first.as_i64()?, second.as_i64()?], at));
        }
        Op::InRange { item, first, last, branch } => {
            let range = registers.word(first)?..=registers.word(last)?;
            return Some(branch.follow(range.contains(&registers.word(item)?), at));
        }
        Op::StartLoop { turns, collection } => {
            matches!(
                registers.get(collection),
                Value::List(_) | Value::Set(_) | Value::SmallSet(_) | Value::Cells(_)
            )
            .then_some(())?;
            let collection = registers.take(collection, at);
            registers.set(turns, collection);
            registers.set_word(turns + 1, 0);
        }
        Op::StartRange { turns, first, last } => {
            let before = registers.word(first)?.checked_sub(1)?;
            registers.set_word(turns, registers.word(last)?);
            registers.set_word(turns + 1, before);
        }
        Op::Next { turns, item, body } => {
            around.budget.check().ok()?;
            let turns = registers.turns(turns);
            if let Some(number) = turns::count_on(turns) {
                registers.set_word(item, number);
                return Some(body as usize);
            } else if let Some(next) = turns::advance(turns) {
                registers.set(item, next);
                return Some(body as usize);
            }
        }
        Op::NextPair { turns, first, body } => {
            around.budget.check().ok()?;
            if next_pair(registers, turns, first)? {
                return Some(body as usize);
            }
        }
        Op::Shortcut { run, to, from } => {
            if let Some(result) = Value::returned(run(registers.get(from))) {
                registers.set(to, result);
                return Some(at + 2);
            }
        }
        Op::PairShortcut { to, left, right, on_words, run } => {
            let [left, right] = [registers.get(left), registers.get(right)];
            if let Some((left, right)) = left.as_i64().zip(right.as_i64()) {
                registers.set_word(to, on_words(left, right));
                return Some(at + 2);
            } else if let Some(result) = Value::returned(run(left, right)) {
                registers.set(to, result);
                return Some(at + 2);
            }
        }
        _ => return None,
    }
    Some(at + 1)
}

#[inline(always)]
fn compute(
    registers: &mut Registers,
    op: BinaryOp,
    to: Register,
    operands: [Operand; 2],
) -> Option<()> {
    let [left, right] = [registers.get(operands[0]), registers.get(operands[1])];
    match left
        .as_i64()
        .zip(right.as_i64())
        .and_then(|(left, right)| arithmetic::on_words(op, left, right))
    {
        Some(word) => registers.set_word(to, word),
        None => registers.set(to, arithmetic::on_inline(op, left, right)?),
    }
    Some(())
}

#[inline]
fn are_equal(op: Comparison, left: &Value, right: &Value) -> Option<bool> {
    let asks = matches!(op, Comparison::Equal | Comparison::NotEqual);
    (asks && left.summary().is_plain() && right.summary().is_plain()).then(|| left == right)
}

/// Says whether there was another pair. The cells of a board are never made into lists.
#[inline(always)]
fn next_pair(registers: &mut Registers, turns: Register, first: Register) -> Option<bool> {
    let [source, cursor] = registers.turns(turns);
    let taken = cursor.as_i64()?;
    let taken = match &*source {
        Value::Cells(bits) => {
            let Some(place) = turns::next_bit(*bits, taken) else { return Some(false) };
            let (x, y) = Universe::cell(place);
            registers.set_word(first, x);
            registers.set_word(first + 1, y);
            i64::from(place) + 1
        }
        Value::List(items) | Value::Set(items) => {
            let Some(item) = items.get(taken as usize) else {
                source.clear();
                return Some(false);
            };
            let Value::List(pair) = item else { return None };
            let pair = (pair.len() == 2).then(|| pair.clone())?;
            registers.set(first, pair[0].copied());
            registers.set(first + 1, pair[1].copied());
            taken + 1
        }
        Value::SmallSet(0) => return Some(false),
        _ => return None,
    };
    registers.set_word(turns + 1, taken);
    Some(true)
}
