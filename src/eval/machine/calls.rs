//! Enters the function, the built-in or the strategy that a call names.

use std::iter::once_with;
use std::mem::replace;
use std::rc::Rc;

use super::allocation::bytes_of;
use super::arguments::Named;
use super::cases::showing_arguments;
use super::frames::Activation;
use super::{Frame, Global, Machine};
use crate::diagnostic::wording::{clipped, grouped};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::builtin::{Builtin, Call};
use crate::eval::bytecode::{CallPlan, Callee, Chunk, Purpose, Register};
use crate::eval::code::{Access, Closure, NodeKind};
use crate::eval::games::sequential::Behaviour;
use crate::eval::limits::{MAX_CALL_DEPTH, MAX_TAIL_CALLS};
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::Name;

/// The outermost calls keep their frames even in tail position, so that an error can show them.
const KEPT_CALLS: usize = 8;

impl CallPlan {
    /// The function that is called, if it is at hand and each argument has its slot by position.
    #[inline(always)]
    pub(super) fn plain_callee<'a>(
        &self,
        running: &'a Rc<Closure>,
        globals: &'a [Global],
    ) -> Option<(&'a Rc<Closure>, usize)> {
        match self.callee {
            _ if !self.is_plain => None,
            Callee::Global(global)
                if let Global::Ready(Value::Closure(closure)) = &globals[global] =>
            {
                Some((closure, closure.member))
            }
            Callee::Local(Access::Sibling(member)) => Some((running, member)),
            _ => None,
        }
    }
}

impl Machine {
    /// Calls a function for a built-in or a game. `span` is where to point if the call itself is
    /// wrong.
    #[inline]
    pub fn call(
        &mut self,
        function: &Value,
        arguments: impl IntoIterator<Item = Value>,
        span: Span,
    ) -> Result<Value> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        let result = self.apply(function, base, Vec::new(), None, span);
        self.shrink_stack(base);
        result
    }

    /// Calls a function with each argument given by name.
    pub fn call_by_name(
        &mut self,
        function: &Value,
        names: &[String],
        arguments: impl Iterator<Item = Value>,
        span: Span,
    ) -> Result<Value> {
        let base = self.stack.len();
        let names = Vec::from_iter(names.iter().map(|name| Name { text: name.clone(), span }));
        let result = self.apply(function, base, names.iter().zip(arguments).collect(), None, span);
        self.stack.truncate(base);
        result
    }

    /// The default of each named parameter, if it is a number written out.
    pub fn written_defaults(function: &Value, names: &[String]) -> Vec<Option<Rational>> {
        let default = |name: &String| {
            let Value::Closure(closure) = function else { return None };
            match &closure.function().defaults[closure.function().signature.position_of(name)?]
                .as_ref()?
                .kind
            {
                NodeKind::Constant(Value::Number(number)) => Some(number.clone()),
                _ => None,
            }
        };
        names.iter().map(default).collect()
    }

    /// Runs `Op::Call` if it gives a known function its arguments in order, and says whether it did.
    #[inline(always)]
    pub(super) fn call_plainly(
        &mut self,
        running: &mut Activation,
        to: Register,
        call: u32,
    ) -> Result<bool> {
        let plan = &running.chunk.calls[call as usize];
        let (closure, member) = match plan.plain_callee(&running.closure, &self.globals) {
            Some((closure, member)) => (closure.clone(), member),
            None if let Callee::Local(Access::Close { group, member }) = plan.callee
                && plan.is_plain =>
            {
                (self.close(group, member, &running.frame())?, member)
            }
            None => return Ok(false),
        };
        let base = self.stack.len();
        for &operand in &plan.arguments {
            self.registers(running).take(operand, running.at).push_onto(&mut self.stack);
        }
        self.descend(running, closure, member, base, to, plan.purpose).map(|()| true)
    }

    /// Runs any `Op::Call`.
    #[inline(never)]
    pub(super) fn call_planned(
        &mut self,
        running: &mut Activation,
        to: Register,
        call: u32,
    ) -> Result<()> {
        let plan = &running.chunk.calls[call as usize];
        let span = running.span();
        let base = self.stack.len();
        let named = self.push_planned(running, plan)?;
        let callee = match plan.callee {
            Callee::Operand(operand) => self.registers(running).get(operand).clone(),
            Callee::Global(global) => self.global(global, plan.callee_span)?,
            Callee::Local(Access::Sibling(_)) => Value::Closure(running.closure.clone()),
            Callee::Local(access) => self.reach(access, &running.frame())?,
        };
        let Value::Closure(closure) = callee else {
            let result = self.apply(&callee, base, named, Some(plan), span)?;
            self.shrink_stack(base);
            self.registers(running).set(to, result);
            running.at += 1;
            return Ok(());
        };
        let member = if let Callee::Local(Access::Sibling(member)) = plan.callee {
            member
        } else {
            closure.member
        };
        self.open_frame(&closure, member, base, named)?;
        self.descend(running, closure, member, base, to, plan.purpose)
    }

    /// Makes a function whose arguments lie from `base` the one that is running.
    #[inline(always)]
    fn descend(
        &mut self,
        running: &mut Activation,
        closure: Rc<Closure>,
        member: usize,
        base: usize,
        to: Register,
        purpose: Purpose,
    ) -> Result<()> {
        self.budget.check()?;
        let frame = Frame { base, closure: &closure, member };
        let chunk = match purpose {
            Purpose::Options => {
                let offering = &frame.function().compiled.offering;
                offering.get_or_init(|| self.compiler(&frame).offering_body()).clone()
            }
            Purpose::Value | Purpose::Tail => self.body(&frame),
        };
        let call = running.span();
        let registers = chunk.registers;
        if purpose == Purpose::Tail && self.depth >= KEPT_CALLS {
            if running.tail_calls == MAX_TAIL_CALLS {
                return Err(endless(&frame.function().signature.name));
            }
            let arguments = self.stack.len() - base;
            for place in 0..arguments {
                self.stack[base + place].moved().put_in(|| &mut self.stack[running.base + place]);
            }
            self.shrink_stack(running.base + arguments);
            (running.chunk, running.closure) = (chunk, closure);
            running.tail_calls += 1;
        } else {
            self.check_depth()?;
            self.depth += 1;
            // The caller is written straight to its place, for the reason that `value::slots` gives.
            self.waiting.extend(once_with(|| Activation {
                chunk: replace(&mut running.chunk, chunk),
                closure: replace(&mut running.closure, closure),
                base: replace(&mut running.base, base),
                result: replace(&mut running.result, to),
                tail_calls: replace(&mut running.tail_calls, 0),
                ..*running
            }));
        }
        (running.at, running.member) = (0, member as u32);
        (running.call, running.is_call) = (call, true);
        self.grow_stack(running.base + registers);
        Ok(())
    }

    #[inline]
    pub(super) fn body(&self, frame: &Frame) -> Rc<Chunk> {
        frame.function().compiled.body.get_or_init(|| self.compiler(frame).body()).clone()
    }

    #[inline]
    fn check_depth(&self) -> Result<()> {
        if self.depth < MAX_CALL_DEPTH { Ok(()) } else { Err(too_deep(self.depth)) }
    }

    #[inline]
    fn apply(
        &mut self,
        function: &Value,
        base: usize,
        named: Named,
        plan: Option<&CallPlan>,
        span: Span,
    ) -> Result<Value> {
        match function {
            Value::Closure(closure) => self.enter(closure, base, named, span),
            Value::Builtin(builtin) => self.run_builtin(builtin, base, named, plan, span),
            _ => self.apply_other(function, base, named, plan.map(|plan| plan.callee_span)),
        }
        .at(span)
    }

    #[inline(never)]
    fn apply_other(
        &mut self,
        function: &Value,
        base: usize,
        named: Named,
        callee: Option<Span>,
    ) -> Result<Value> {
        let hint = match function {
            Value::Behaviour(behaviour) => {
                self.arrange(Behaviour::signature(), base, named)?;
                return behaviour.call(&self.stack[base], &self.budget);
            }
            Value::Strategy(strategy) => {
                self.arrange(Behaviour::signature(), base, named)?;
                return strategy.call(&self.stack[base].clone(), self);
            }
            Value::Policy(rule) => {
                self.arrange(Behaviour::signature(), base, named)?;
                let state = self.stack[base].clone();
                return self.call(rule, [state], callee.unwrap_or_default());
            }
            Value::Automaton(_) => {
                "an automaton plays only in `match`, `tournament` and `repeated`"
            }
            Value::Game(_) => "this game has no parameters, so use it without `( )`",
            Value::List(_) | Value::Map(_) => {
                "an index goes in square brackets; if this name hides a built-in, rename it"
            }
            Value::Number(_) | Value::Formula(_) => {
                "write `*` to multiply; if this name hides a built-in, rename it"
            }
            _ => "only a function, or a game with parameters, can be called",
        };
        let name = callee.map_or("this".into(), |callee| {
            format!("`{}`", clipped(self.sources.text(callee), 40))
        });
        Err(error!(WrongType, "{name} is {}, not a function", function.described()).help(hint))
    }

    fn run_builtin(
        &mut self,
        builtin: &'static Builtin,
        base: usize,
        mut named: Named,
        plan: Option<&CallPlan>,
        span: Span,
    ) -> Result<Value> {
        let forwarded: Named = if builtin.signature().forwards {
            named.extract_if(.., |(name, _)| builtin.signature().is_forwarded(name)).collect()
        } else {
            Vec::new()
        };
        self.place_arguments(builtin, base, named)?;
        let arguments = plan.map_or(&[][..], |plan| &plan.written);
        let has_decimals = plan.is_some_and(|plan| plan.has_decimals);
        let mut call = Call {
            machine: self,
            builtin,
            base,
            arguments,
            forwarded: &forwarded,
            span,
            has_decimals,
        };
        let (result, has_letters) = call.run()?;
        let result = result.within_limits()?;
        self.note_built(bytes_of(&result))?;
        Ok(if self.held.is_some() && !has_letters {
            showing_arguments(result, &self.stack[base..])
        } else {
            result
        })
    }

    fn enter(
        &mut self,
        closure: &Rc<Closure>,
        base: usize,
        named: Named,
        span: Span,
    ) -> Result<Value> {
        self.budget.check()?;
        self.check_depth()?;
        let frame = self.open_frame(closure, closure.member, base, named)?;
        self.run_to_end(Activation::new(self.body(&frame), &frame, Some(span)))
    }

    pub(super) fn build_game(&mut self, frame: &Frame) -> Result<Value> {
        let NodeKind::Game(game) = &frame.function().body.kind else {
            unreachable!("it is a game's body")
        };
        game.build(self, frame)
    }
}

const HOW_TO_STOP: &str = "a function that calls itself needs a case in which it stops";

#[cold]
fn too_deep(depth: usize) -> Diagnostic {
    error!(TooDeep, "calls are nested too deeply: {} are in progress", grouped(depth))
        .help(HOW_TO_STOP)
}

#[cold]
fn endless(name: &str) -> Diagnostic {
    error!(TooDeep, "`{name}` has not ended after {} calls in a row", grouped(MAX_TAIL_CALLS))
        .help(HOW_TO_STOP)
}
