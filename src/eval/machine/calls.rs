//! Calls: arguments onto the stack, into their parameters' slots, and into the function.

use super::{Frame, Machine, stack_address};
use crate::diagnostic::wording::{clipped, grouped};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::builtin::{Builtin, Call};
use crate::eval::code::{Access, Argument, CallSite, Closure, NodeKind};
use crate::eval::games::sequential::Behaviour;
use crate::eval::limits::{MAX_CALL_DEPTH, STACK_BYTES, check_items};
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::Name;

/// Arguments given by name. Those given by position are already on the stack, from `base` up.
pub(in crate::eval) type Named<'a> = Vec<(&'a Name, Value)>;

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
        self.stack.truncate(base);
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

    #[inline(never)]
    pub(super) fn call_at(&mut self, site: &CallSite, span: Span, frame: &Frame) -> Result<Value> {
        let base = self.stack.len();
        let result =
            self.push_arguments(&site.arguments, frame).and_then(|named| match &site.callee.kind {
                NodeKind::Reach(Access::Sibling(member)) => {
                    self.enter(frame.closure, *member, base, named, span)
                }
                NodeKind::Constant(function) => self.apply(function, base, named, Some(site), span),
                _ => self
                    .eval(&site.callee, frame)
                    .and_then(|function| self.apply(&function, base, named, Some(site), span)),
            });
        self.stack.truncate(base);
        result
    }

    #[inline]
    pub(in crate::eval) fn push_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        frame: &Frame,
    ) -> Result<Named<'a>> {
        let mut named = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Positional(node) => match self.word(node, frame.base) {
                    Some(word) => self.stack.push(word.into()),
                    None => {
                        let value = self.eval(node, frame)?;
                        self.stack.push(value);
                    }
                },
                Argument::Named(name, node) => named.push((name, self.eval(node, frame)?)),
                Argument::Spread(node) => {
                    let spread = self.eval(node, frame)?;
                    self.stack
                        .extend_from_slice(&spread.items("what `...` spreads").at(node.span)?);
                    check_items(self.stack.len() / 2).at(node.span)?;
                }
            }
        }
        Ok(named)
    }

    #[inline]
    fn apply(
        &mut self,
        function: &Value,
        base: usize,
        named: Named,
        site: Option<&CallSite>,
        span: Span,
    ) -> Result<Value> {
        match function {
            Value::Closure(closure) => self.enter(closure, closure.member, base, named, span),
            Value::Builtin(builtin) => self.run_builtin(builtin, base, named, site, span).at(span),
            _ => {
                self.apply_other(function, base, named, site.map(|site| site.callee.span)).at(span)
            }
        }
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
            Value::Automaton(_) => {
                "an automaton plays only in `match`, `tournament` and `repeated`"
            }
            Value::Game(_) => "this game has no parameters, so use it without `( )`",
            Value::List(_) | Value::Map(_) => {
                "an index goes in square brackets; if this name hides a built-in, rename it"
            }
            Value::Number(_) => "write `*` to multiply; if this name hides a built-in, rename it",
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
        site: Option<&CallSite>,
        span: Span,
    ) -> Result<Value> {
        let forwarded: Named = if builtin.signature.forwards {
            named.extract_if(.., |(name, _)| builtin.signature.is_forwarded(name)).collect()
        } else {
            Vec::new()
        };
        self.place_arguments(builtin, base, named)?;
        let arguments = site.map_or(&[][..], |site| &site.arguments);
        let mut call =
            Call { machine: self, builtin, base, arguments, forwarded: &forwarded, span };
        let result = (builtin.run)(&mut call)?.within_limits()?;
        self.built(result)
    }

    /// Arranges a built-in's arguments, and fills in its defaults.
    #[inline]
    pub(in crate::eval) fn place_arguments(
        &mut self,
        builtin: &Builtin,
        base: usize,
        named: Named,
    ) -> Result<()> {
        self.arrange(&builtin.signature, base, named)?;
        for parameter in builtin.signature.positions..builtin.signature.parameters.len() {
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

    /// Turns the arguments on the stack into the frame of `member` of the closure's group.
    #[inline]
    pub(in crate::eval) fn open_frame<'a>(
        &mut self,
        closure: &'a Closure,
        member: usize,
        base: usize,
        named: Named,
    ) -> Result<Frame<'a>> {
        let frame = Frame { base, function: &closure.group.members[member], closure };
        let signature = &frame.function.signature;
        let given = self.stack.len() - base;
        self.arrange(signature, base, named)?;
        if signature.rest.is_some() {
            let rest = Value::list(self.stack.split_off(base + signature.positions));
            self.stack.push(rest.within_limits()?);
        }
        if self.stack.len() < base + frame.function.slots {
            self.stack.resize(base + frame.function.slots, Value::Unset);
        }
        for (slot, default) in frame.function.defaults.iter().enumerate().skip(given) {
            if let (Value::Unset, Some(default)) = (&self.stack[base + slot], default) {
                self.stack[base + slot] = self.eval(default, &frame)?;
            }
        }
        Ok(frame)
    }

    fn enter(
        &mut self,
        closure: &Closure,
        member: usize,
        base: usize,
        named: Named,
        span: Span,
    ) -> Result<Value> {
        self.descend().at(span)?;
        let result = self.open_frame(closure, member, base, named).at(span).and_then(|frame| {
            self.eval(&frame.function.body, &frame)
                .map_err(|error| self.in_call(error, &frame, span))
        });
        self.ascend();
        result
    }

    /// Opens a frame again whose first slots were put aside, for a game whose body runs later than
    /// its call.
    pub(in crate::eval) fn resume<T>(
        &mut self,
        closure: &Closure,
        slots: &[Value],
        run: impl FnOnce(&mut Self, &Frame) -> Result<T>,
    ) -> Result<T> {
        self.descend()?;
        let frame = Frame { base: self.stack.len(), function: closure.function(), closure };
        self.stack.extend_from_slice(slots);
        self.stack.resize(frame.base + frame.function.slots, Value::Unset);
        let result = run(self, &frame);
        self.stack.truncate(frame.base);
        self.ascend();
        result
    }

    /// Counts one more call in progress. `ascend` must follow where this succeeds.
    #[inline]
    pub(in crate::eval) fn descend(&mut self) -> Result<()> {
        self.budget.check()?;
        if self.depth >= MAX_CALL_DEPTH
            || self.stack_origin.abs_diff(stack_address()) > STACK_BYTES / 4 * 3
        {
            return Err(too_deep(self.depth));
        }
        self.depth += 1;
        Ok(())
    }

    #[inline]
    pub(in crate::eval) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Says which arguments the function had, for the innermost calls and the outermost.
    #[cold]
    pub(in crate::eval) fn in_call(
        &self,
        mut error: Diagnostic,
        frame: &Frame,
        span: Span,
    ) -> Diagnostic {
        const INNERMOST: usize = 3;
        error.calls += 1;
        let signature = &frame.function.signature;
        let names = signature.parameters.iter().map(|(name, _)| name).chain(&signature.rest);
        let is_repeat = error.related.iter().any(|label| label.span == span);
        if is_repeat
            || error.calls > INNERMOST && self.depth > 1
            || names.clone().next().is_none() && frame.function.is_game()
        {
            return error.at(span);
        }
        let arguments: Vec<_> = names
            .zip(&self.stack[frame.base..])
            .map(|(name, value)| format!("{name} = {}", value.abridged(60)))
            .collect();
        let text = if arguments.is_empty() {
            format!("in this call of `{}`", signature.name)
        } else {
            format!("`{}` was called with {}", signature.name, clipped(&arguments.join(", "), 200))
        };
        error.at(span).related(span, text)
    }
}

#[cold]
fn too_deep(depth: usize) -> Diagnostic {
    let error = error!(TooDeep, "calls are nested too deeply: {} are in progress", grouped(depth));
    error.help("a function that calls itself needs a case in which it stops")
}
