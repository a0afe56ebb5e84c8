//! The instructions that `quick` leaves, other than calls.

use std::cell::RefCell;
use std::rc::Rc;

use super::allocation::bytes_of;
use super::frames::Activation;
use super::{Machine, access, arithmetic, statements, turns};
use crate::diagnostic::{Result, Span, error};
use crate::eval::bytecode::{Chunk, Op, Operand, Operands, Register};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long};
use crate::eval::value::{Comparer, Entries, Value};
use crate::syntax::ast::{BinaryOp, Comparison};

impl Machine {
    /// Runs one instruction, and gives the place of the next. The caller places any error.
    #[inline(never)]
    pub(super) fn operate(&mut self, running: &Activation) -> Result<usize> {
        let Activation { chunk, at, .. } = running;
        let at = *at;
        let span = running.span();
        let mut registers = self.registers(running);
        let mut binary =
            |op, to, left, right| (to, op, registers.take(left, at), registers.take(right, at));
        let (to, op, left, right) = match chunk.ops[at] {
            Op::Add { to, left, right } => binary(BinaryOp::Add, to, left, right),
            Op::Subtract { to, left, right } => binary(BinaryOp::Subtract, to, left, right),
            Op::Multiply { to, left, right } => binary(BinaryOp::Multiply, to, left, right),
            Op::Binary { op, to, left, right } => binary(op, to, left, right),
            _ => return self.construct(running),
        };
        let result = self.binary(op, left, right, span)?;
        self.registers(running).set(to, result);
        Ok(at + 1)
    }

    /// Runs an instruction that makes a value.
    fn construct(&mut self, running: &Activation) -> Result<usize> {
        let at = running.at;
        let chunk = &*running.chunk;
        let mut registers = self.registers(running);
        let (to, value) = match chunk.ops[at] {
            Op::List { to, items } => {
                let list =
                    Value::from_items(registers.take_all(&chunk.operands[items.places()], at));
                return self.deliver(list, running, to);
            }
            Op::Set { to, members } => (
                to,
                set(
                    registers.take_all(&chunk.operands[members.places()], at),
                    spans(chunk, members),
                )?,
            ),
            Op::Map { to, entries } => (
                to,
                map(
                    registers.take_all(&chunk.operands[entries.places()], at),
                    spans(chunk, entries),
                )?,
            ),
            Op::Template { to, pieces } => {
                (to, template(&registers.take_all(&chunk.operands[pieces.places()], at))?)
            }
            Op::Pair { to, first, second } => {
                let pair = Value::from_items(registers.take_all(&[first, second], at));
                return self.deliver(pair, running, to);
            }
            Op::EndList { to, mark } => {
                let start = registers.word(Operand(mark)).expect("a mark is a number");
                check_items(self.pending.len() - start as usize)?;
                (to, Value::from_items(self.pending.split_off(start as usize)))
            }
            Op::EndCollection { to, from } => {
                let mut whole = registers.take(Operand(from), at);
                if let Value::Set(members) = &mut whole {
                    members.settle();
                }
                (to, whole)
            }
            Op::Sign { op, to, from } => (to, arithmetic::sign(op, registers.get(from))?),
            Op::Index { to, base, key } => {
                (to, access::index(registers.get(base), registers.get(key))?)
            }
            Op::Slice { to, base, first, last } => {
                let base = registers.take(base, at);
                (to, access::slice(&base, registers.get(first), registers.get(last))?)
            }
            Op::Close { to, access } => {
                (to, self.reach(chunk.accesses[access as usize], &running.frame())?)
            }
            Op::Global { to, global } => (to, self.global(global as usize, running.span())?),
            _ => return self.control(running),
        };
        self.deliver(value, running, to)
    }

    /// Ends an instruction that has made a value.
    #[inline(always)]
    fn deliver(&mut self, value: Value, running: &Activation, to: Register) -> Result<usize> {
        self.registers(running).set(to, value);
        let value = &self.stack[running.base + to as usize];
        value.summary().check_limits()?;
        self.note_built(bytes_of(value))?;
        Ok(running.at + 1)
    }

    /// Runs a test, a step of a loop, or a statement.
    fn control(&mut self, running: &Activation) -> Result<usize> {
        let at = running.at;
        let span = running.span();
        self.budget.check()?;
        let mut registers = self.registers(running);
        let get = |operand| registers.get(operand).copied();
        match running.chunk.ops[at] {
            Op::Test { truth, branch } => {
                return Ok(branch.follow(get(truth).truth("a condition")?, at));
            }
            Op::Compare { op, left, right, branch, .. } => {
                let [left, right] = [left, right].map(get);
                return Ok(branch.follow(self.compare(op, &left, &right, span)?, at));
            }
            Op::Contains { item, collection, branch } => {
                let [item, collection] = [item, collection].map(get);
                return Ok(
                    branch.follow(self.compare(Comparison::In, &item, &collection, span)?, at)
                );
            }
            Op::ContainsPair { x, y, collection, branch } => {
                let [pair, collection] = [Value::list([x, y].map(get)), get(collection)];
                return Ok(
                    branch.follow(self.compare(Comparison::In, &pair, &collection, span)?, at)
                );
            }
            Op::IsPair { x, y, other, branch } => {
                let [pair, other] = [Value::list([x, y].map(get)), get(other)];
                return Ok(branch.follow(self.compare(Comparison::Equal, &pair, &other, span)?, at));
            }
            Op::InRange { item, first, last, branch } => {
                let (item, ends) = (get(item), [first, last].map(get));
                return Ok(branch
                    .follow(access::is_in_range(&item, &ends, &Comparer::new(&self.budget))?, at));
            }
            Op::StartLoop { turns, collection } => {
                let collection = get(collection);
                let started = self.turns_over(collection, span)?;
                *self.registers(running).turns(turns) = started;
            }
            Op::StartRange { turns, first, last } => {
                *registers.turns(turns) = turns::of_range(&get(first), &get(last))?
            }
            // It stopped only for the budget, which has now allowed it after all.
            Op::Next { .. } => return Ok(at),
            Op::NextPair { turns, first, body } => {
                if let Some(item) = turns::advance(registers.turns(turns)) {
                    let pair = statements::unpacked(&item, 2)?;
                    pair.iter()
                        .zip(first..)
                        .for_each(|(part, slot)| registers.set(slot, part.clone()));
                    return Ok(body as usize);
                }
            }
            Op::Insert { set, member } => {
                let member = registers.take(member, at);
                member.check_key("a member of a set")?;
                let set = &mut registers.values[set as usize];
                set.insert(member);
                check_items(set.length().unwrap_or(0))?;
            }
            Op::Put { map, key, value } => {
                let [key, value] = [key, value].map(|operand| registers.take(operand, at));
                key.check_key("a key")?;
                let Value::Map(map) = &mut registers.values[map as usize] else {
                    unreachable!("it starts as a map")
                };
                map.put(key, value);
                check_items(map.len())?;
            }
            Op::Recall { to, key, unknown } => {
                let arguments =
                    match &registers.values[..running.frame().function().signature.slots()] {
                        [only] => only.clone(),
                        several => Value::list(several),
                    };
                if !arguments.is_key() {
                    arguments.without_letters().check_key("an argument of a `memo fn`")?;
                }
                let Some(known) = self.recall(memo(running), &arguments) else {
                    self.registers(running).set(key, arguments);
                    return Ok(unknown as usize);
                };
                self.registers(running).set(to, known);
            }
            Op::Remember { key, from } => {
                let [arguments, result] = [key, from].map(Operand).map(get);
                self.remember(memo(running), arguments, result);
            }
            Op::Assert { assertion } => {
                self.assert(&running.chunk.assertions[assertion as usize], &running.frame())?
            }
            Op::ListOptions { to, from } => {
                let options = list_options(registers.get(from))?;
                registers.set(to, options);
            }
            Op::Unpack { count, from, .. } => {
                return Err(statements::not_unpacked(&get(from), count as usize));
            }
            Op::Captured { .. } => return Err(self.too_early(span)),
            // It stopped for want of room, so the length is tested here and at the end.
            Op::Push { mark, .. } => {
                let start = registers.word(Operand(mark)).expect("a mark is a number");
                check_items(self.pending.len() + 1 - start as usize)?;
                self.pending.reserve(1);
                return Ok(at);
            }
            _ => unreachable!("`quick` runs every other instruction"),
        }
        Ok(at + 1)
    }

    #[inline]
    fn binary(&mut self, op: BinaryOp, left: Value, right: Value, span: Span) -> Result<Value> {
        self.budget.check()?;
        if let (BinaryOp::Add, Value::Map(one), Value::Map(other)) = (op, &left, &right) {
            self.warn(arithmetic::merged_dice(one, other), span);
        }
        let are_numbers = left.is_number() && right.is_number();
        let operands = are_numbers.then(|| [left.clone(), right.clone()]);
        let before = left.unshared_bytes().max(right.unshared_bytes());
        let result = arithmetic::binary(op, left, right)?;
        if let (Value::Approximate(_), Some(operands)) = (&result, &operands) {
            self.warn(arithmetic::lost_bound(op, operands.each_ref(), &result), span);
        }
        self.note_built(bytes_of(&result).saturating_sub(before))?;
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn compare(
        &mut self,
        op: Comparison,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Result<bool> {
        let mut comparer = Comparer::new(&self.budget);
        let holds = access::compare(op, left, right, &mut comparer).map_err(|error| error.at(span));
        self.warn(comparer.doubt, span);
        holds
    }
}

fn memo(running: &Activation) -> &Rc<RefCell<Entries>> {
    match running.frame().function().memo.map(|place| &running.closure.captures[place]) {
        Some(Value::Memo(results)) => results,
        _ => unreachable!("a `memo fn` captures its results"),
    }
}

fn spans(chunk: &Chunk, operands: Operands) -> &[Span] {
    &chunk.operand_spans[operands.places()]
}

fn set(members: Vec<Value>, spans: &[Span]) -> Result<Value> {
    for (member, &span) in members.iter().zip(spans) {
        member.check_key("a member of a set").map_err(|error| error.at(span))?;
    }
    Ok(Value::set(members))
}

/// Keys and values alternate.
fn map(parts: Vec<Value>, spans: &[Span]) -> Result<Value> {
    let mut entries = Entries::with_capacity_and_hasher(parts.len() / 2, Default::default());
    let mut parts = parts.into_iter();
    while let Some((key, value)) = parts.next().zip(parts.next()) {
        let span = spans[2 * entries.len()];
        key.check_key("a key").map_err(|error| error.at(span))?;
        if let (place, Some(_)) = entries.insert_full(key, value) {
            let twice =
                error!(DefinedTwice, "the key {} is given twice", entries.keys()[place].brief());
            return Err(twice.at(span).related(spans[2 * place], "first here"));
        }
    }
    Ok(Value::from_entries(entries))
}

fn template(pieces: &[Value]) -> Result<Value> {
    let mut text = String::new();
    for piece in pieces {
        text += &piece.to_text()?;
        if text.len() > MAX_TEXT_BYTES {
            return Err(text_too_long());
        }
    }
    Ok(text.into())
}

fn list_options(listed: &Value) -> Result<Value> {
    if let Value::Map(named) = listed {
        return Ok(Value::list(named.values()));
    } else if listed.is_set() || matches!(listed, Value::List(_)) {
        return Ok(listed.clone());
    }
    let hint = matches!(listed, Value::Position(_)).then(|| "put it in brackets: `[…]`".into());
    Err(listed
        .mismatch("the options", "a list of positions, or a map from moves to positions")
        .maybe_help(hint))
}
