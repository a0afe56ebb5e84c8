//! The outer loop, which moves between functions, and says where an error was.

use std::mem::{ManuallyDrop, swap};
use std::rc::Rc;

use super::generators::Offering;
use super::quick::{self, Surroundings};
use super::registers::Registers;
use super::{Frame, Machine, turns};
use crate::diagnostic::wording::{clipped, grouped};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::bytecode::{Chunk, Op, Register};
use crate::eval::code::Closure;
use crate::eval::limits::MAX_NESTED_RUNS;
use crate::eval::value::Value;

/// Code in progress. Its registers are the top of the machine's stack, from `base`.
pub(super) struct Activation {
    pub chunk: Rc<Chunk>,
    pub closure: Rc<Closure>,
    pub base: usize,
    /// This is the instruction that runs, or that waits.
    pub at: usize,
    pub member: u32,
    /// The caller wants the result here.
    pub result: Register,
    /// This many calls in a row have used the frame before.
    pub tail_calls: u32,
    /// Only the whole body of a function has a place where it was called.
    pub call: Span,
    pub is_call: bool,
}

pub(super) enum Halt {
    Returned(Value),
    /// After these two, the code waits to be resumed.
    Offered,
    Rested,
}

impl Activation {
    #[inline]
    pub fn new(chunk: Rc<Chunk>, frame: &Frame, call: Option<Span>) -> Self {
        let closure = frame.closure.clone();
        Self {
            chunk,
            closure,
            base: frame.base,
            at: 0,
            member: frame.member as u32,
            result: 0,
            tail_calls: 0,
            call: call.unwrap_or_default(),
            is_call: call.is_some(),
        }
    }

    #[inline]
    pub fn frame(&self) -> Frame<'_> {
        Frame { base: self.base, closure: &self.closure, member: self.member as usize }
    }

    /// Goes on after the call that `caller` made. It copies field by field, as `value::slots` does.
    #[inline(always)]
    fn resume(&mut self, caller: &mut Self) {
        swap(&mut self.chunk, &mut caller.chunk);
        swap(&mut self.closure, &mut caller.closure);
        (self.base, self.at, self.member) = (caller.base, caller.at + 1, caller.member);
        (self.result, self.tail_calls) = (caller.result, caller.tail_calls);
        (self.call, self.is_call) = (caller.call, caller.is_call);
    }

    pub fn span(&self) -> Span {
        self.chunk.spans[self.at]
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn registers<'a>(&'a mut self, running: &'a Activation) -> Registers<'a> {
        Registers { values: &mut self.stack[running.base..], chunk: &running.chunk }
    }

    /// Gives the top frame this many registers.
    #[inline(always)]
    pub(in crate::eval) fn grow_stack(&mut self, length: usize) {
        while self.stack.len() < length {
            Value::Unset.push_onto(&mut self.stack);
        }
    }

    #[inline(always)]
    pub(in crate::eval) fn shrink_stack(&mut self, length: usize) {
        Value::truncate(&mut self.stack, length);
    }

    /// Runs code that gives a value. The caller must shrink the stack afterwards.
    #[inline]
    pub(super) fn run_to_end(&mut self, running: Activation) -> Result<Value> {
        self.grow_stack(running.base + running.chunk.registers);
        match self.run(running, self.waiting.len(), None)? {
            Halt::Returned(value) => Ok(value),
            Halt::Offered | Halt::Rested => unreachable!("only options are suspended"),
        }
    }

    /// Runs until the code that has `floor` activations below it halts.
    pub(super) fn run(
        &mut self,
        mut running: Activation,
        floor: usize,
        offering: Option<&mut Offering>,
    ) -> Result<Halt> {
        if self.nested_runs == MAX_NESTED_RUNS {
            return Err(nested_too_deeply().at(if running.is_call {
                running.call
            } else {
                running.span()
            }));
        }
        let (depth, pending) = (self.depth, self.pending.len());
        self.nested_runs += 1;
        self.depth += usize::from(running.is_call) + (self.waiting.len() - floor).saturating_sub(1);
        let outcome = match self.execute(&mut running, floor, offering) {
            Err(error) => {
                self.pending.truncate(pending);
                Err(self.unwind(error, running, floor))
            }
            Ok(halt @ (Halt::Offered | Halt::Rested)) => {
                self.waiting.push(running);
                Ok(halt)
            }
            returned => returned,
        };
        self.nested_runs -= 1;
        self.depth = depth;
        outcome
    }

    #[inline(always)]
    fn execute(
        &mut self,
        running: &mut Activation,
        floor: usize,
        mut offering: Option<&mut Offering>,
    ) -> Result<Halt> {
        loop {
            let registers = &mut self.stack[running.base..];
            let around = &mut Surroundings {
                offering: offering.as_deref_mut(),
                ..Surroundings::new(
                    &running.closure,
                    &self.globals,
                    &mut self.pending,
                    &self.budget,
                )
            };
            running.at = quick::run(&running.chunk, registers, running.at, around);
            let result = match (running.chunk.ops[running.at], &mut offering) {
                (Op::Call { to, call }, _) => {
                    if !self.call_plainly(running, to, call)? {
                        self.call_planned(running, to, call)?;
                    }
                    continue;
                }
                (Op::Return { from }, _) => self.registers(running).take(from, running.at),
                (Op::BuildGame, _) => self.build_game(&running.frame())?,
                (Op::Summand { from }, Some(offering)) => {
                    offering.add(self.registers(running).get(from)).at(running.span())?;
                    running.at += 1;
                    continue;
                }
                (Op::Offer { option }, Some(offering)) => {
                    offering.add(self.registers(running).get(option)).at(running.span())?;
                    running.at += 1;
                    if offering.goes_on() {
                        continue;
                    }
                    return Ok(Halt::Offered);
                }
                (Op::Rest, _) => return Ok(Halt::Rested),
                _ => {
                    running.at = self.operate(running)?;
                    continue;
                }
            };
            if self.waiting.len() == floor {
                return Ok(Halt::Returned(result));
            }
            let result = ManuallyDrop::new(result);
            let to = running.result as usize;
            self.shrink_stack(running.base);
            self.depth -= 1;
            running.resume(self.waiting.last_mut().expect("a caller waits"));
            self.waiting.truncate(self.waiting.len() - 1);
            ManuallyDrop::into_inner(result).put_in(|| &mut self.stack[running.base + to]);
        }
    }

    /// Leaves every frame above `floor`, and tells of their loops and calls.
    #[cold]
    fn unwind(
        &mut self,
        mut error: Diagnostic,
        mut running: Activation,
        floor: usize,
    ) -> Diagnostic {
        error = error.at(running.span());
        loop {
            for plan in running.chunk.loops.iter().filter(|plan| plan.body.contains(&running.at)) {
                let item = turns::latest(&self.stack[running.base + plan.turns as usize..]);
                error = self.in_turn(error, plan.pattern, &item);
            }
            if running.is_call {
                error = self.in_call(error, &running.frame(), running.call);
                self.depth = self.depth.saturating_sub(1);
            }
            if self.waiting.len() == floor {
                return error;
            }
            running = self.waiting.pop().expect("a caller waits");
        }
    }

    /// Says which arguments the function had, for the innermost calls and the outermost.
    fn in_call(&self, mut error: Diagnostic, frame: &Frame, span: Span) -> Diagnostic {
        const INNERMOST: usize = 3;
        error.calls += 1;
        let signature = &frame.function().signature;
        let names = signature.parameters.iter().map(|(name, _)| name).chain(&signature.rest);
        let is_repeat = error.related.iter().any(|label| label.span == span);
        if is_repeat
            || error.calls > INNERMOST && self.depth > 1
            || names.clone().next().is_none() && frame.function().is_game()
        {
            return error;
        }
        // A large argument may have been handed over.
        let shown = |value: &Value| {
            if let Value::Unset = value { "…".into() } else { value.abridged(60) }
        };
        let arguments = names.zip(&self.stack[frame.base..]);
        let arguments =
            Vec::from_iter(arguments.map(|(name, value)| format!("{name} = {}", shown(value))));
        let text = if arguments.is_empty() {
            format!("in this call of `{}`", signature.name)
        } else {
            format!("`{}` was called with {}", signature.name, clipped(&arguments.join(", "), 200))
        };
        error.related(span, text)
    }
}

#[cold]
fn nested_too_deeply() -> Diagnostic {
    let most = grouped(MAX_NESTED_RUNS);
    error!(TooDeep, "calls through built-ins and games are nested more than {most} deep")
        .help("a function or a game that calls itself needs a case in which it stops")
}
