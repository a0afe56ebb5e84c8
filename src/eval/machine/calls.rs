//! Calls: arguments onto the stack, into their parameters' slots, and into the function.

use std::iter::once_with;
use std::mem::replace;
use std::rc::Rc;

use super::allocation::bytes_of;
use super::cases::showing_arguments;
use super::frames::Activation;
use super::{Frame, Global, Machine};
use crate::diagnostic::wording::{clipped, grouped};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::builtin::{Builtin, Call};
use crate::eval::bytecode::{CallPlan, Callee, Chunk, Purpose, Register};
use crate::eval::code::{Access, Argument, Closure, NodeKind};
use crate::eval::games::sequential::Behaviour;
use crate::eval::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TAIL_CALLS, too_many_items};
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::Name;

/// The outermost calls keep their frames even in tail position, so that an error can show them.
const KEPT_CALLS: usize = 8;

/// Arguments given by name. Those given by position are already on the stack, from `base` up.
pub(in crate::eval) type Named<'a> = Vec<(&'a Name, Value)>;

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

    #[inline(always)]
    fn push_planned<'a>(&mut self, running: &Activation, plan: &'a CallPlan) -> Result<Named<'a>> {
        let base = self.stack.len();
        let mut named = Vec::new();
        for (&operand, written) in plan.arguments.iter().zip(&plan.written) {
            let mut registers = self.registers(running);
            let value = if plan.hands_over {
                registers.take(operand, running.at)
            } else {
                registers.get(operand).copied()
            };
            match written {
                Argument::Positional(_) => value.push_onto(&mut self.stack),
                Argument::Named(name, _) => named.push((name, value)),
                Argument::Spread(span) => self.spread(&value, base).at(*span)?,
            }
        }
        Ok(named)
    }

    /// Evaluates the arguments of a `go`.
    #[inline]
    pub(in crate::eval) fn push_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        frame: &Frame,
    ) -> Result<Named<'a>> {
        let base = self.stack.len();
        for argument in arguments {
            let Argument::Positional(node) = argument else { break };
            if let Some(word) = self.word_at_hand(node, frame) {
                Value::from(word).push_onto(&mut self.stack);
            } else if let Some(value) = self.at_hand(node, frame) {
                value.copied().push_onto(&mut self.stack);
            } else {
                break;
            }
        }
        if self.stack.len() == base + arguments.len() {
            return Ok(Vec::new());
        }
        self.shrink_stack(base);
        self.compute_arguments(arguments, frame)
    }

    fn compute_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        frame: &Frame,
    ) -> Result<Named<'a>> {
        // They wait elsewhere, so that the frame stays on top while the later ones are computed.
        let start = self.pending.len();
        for argument in arguments {
            self.push_pending(argument.value(), frame)
                .inspect_err(|_| self.pending.truncate(start))?;
        }
        let base = self.stack.len();
        let mut named = Vec::new();
        if arguments.iter().all(|argument| matches!(argument, Argument::Positional(_))) {
            for value in &mut self.pending[start..] {
                value.moved().push_onto(&mut self.stack);
            }
            Value::truncate(&mut self.pending, start);
            return Ok(named);
        }
        for (argument, value) in arguments.iter().zip(self.pending.split_off(start)) {
            match argument {
                Argument::Positional(_) => self.stack.push(value),
                Argument::Named(name, _) => named.push((name, value)),
                Argument::Spread(node) => self.spread(&value, base).at(node.span)?,
            }
        }
        Ok(named)
    }

    fn spread(&mut self, items: &Value, base: usize) -> Result<()> {
        self.stack.extend_from_slice(&items.items("what `...` spreads")?);
        if self.stack.len() - base > 2 * MAX_ITEMS { Err(too_many_items()) } else { Ok(()) }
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

    /// Arranges a built-in's arguments, and fills in its defaults.
    #[inline]
    pub(in crate::eval) fn place_arguments(
        &mut self,
        builtin: &Builtin,
        base: usize,
        named: Named,
    ) -> Result<()> {
        self.arrange(builtin.signature(), base, named)?;
        for parameter in builtin.signature().positions..builtin.signature().parameters.len() {
            if matches!(self.stack[base + parameter], Value::Unset) {
                self.stack[base + parameter] = builtin.default(parameter);
            }
        }
        Ok(())
    }

    /// Leaves a slot for each parameter, `Unset` where it was left out, and the surplus after them.
    #[inline]
    fn arrange(&mut self, signature: &Signature, base: usize, named: Named) -> Result<()> {
        let given = self.stack.len() - base;
        if named.is_empty() && given == signature.parameters.len() && given == signature.positions {
            return Ok(());
        }
        self.rearrange(signature, base, named)
    }

    #[inline(never)]
    fn rearrange(&mut self, signature: &Signature, base: usize, named: Named) -> Result<()> {
        let given = self.stack.len() - base;
        let targets = if named.is_empty() && signature.accepts(given) {
            Vec::new()
        } else {
            signature.bind(Some(given), &named.iter().map(|(name, _)| *name).collect::<Vec<_>>())?
        };
        let placed = given.min(signature.positions);
        for _ in placed..signature.parameters.len() {
            self.stack.insert(base + placed, Value::Unset);
        }
        for (target, (_, value)) in targets.into_iter().zip(named) {
            self.stack[base + target] = value;
        }
        Ok(())
    }

    /// Turns the arguments on the stack into the first slots of `member` of the closure's group.
    #[inline(always)]
    pub(in crate::eval) fn open_frame<'a>(
        &mut self,
        closure: &'a Rc<Closure>,
        member: usize,
        base: usize,
        named: Named,
    ) -> Result<Frame<'a>> {
        let frame = Frame { base, closure, member };
        if !named.is_empty() || !frame.function().signature.is_filled_by(self.stack.len() - base) {
            self.complete_arguments(&frame, named)?;
        }
        Ok(frame)
    }

    #[inline(never)]
    fn complete_arguments(&mut self, frame: &Frame, named: Named) -> Result<()> {
        let function = frame.function();
        let base = frame.base;
        self.arrange(&function.signature, base, named)?;
        if function.signature.rest.is_some() {
            let rest = Value::from_items(self.stack.split_off(base + function.signature.positions));
            self.stack.push(rest.within_limits()?);
        }
        self.grow_stack(base + function.slots);
        for (slot, default) in function.defaults.iter().enumerate() {
            if let (Value::Unset, Some(default)) = (&self.stack[base + slot], default) {
                self.stack[base + slot] = self.eval(default, frame)?;
            }
        }
        Ok(())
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
