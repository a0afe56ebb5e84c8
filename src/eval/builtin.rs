//! The record that declares a built-in. Its checks, help, completion and reference entry all come
//! from it.

use std::fmt;
use std::rc::Rc;
use std::sync::OnceLock;

use super::code::Argument;
use super::machine::Machine;
use super::signature::{Need, Signature};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::document::Document;
use crate::math::algebra::Letters;
use crate::math::decimal::parse_number;
use crate::math::{Budget, Rational};
use crate::syntax::ast::Name;

pub struct Builtin {
    /// The name and the parameters, as the reference shows them.
    pub heading: &'static str,
    name: &'static str,
    /// A program calls few built-ins, so each heading is read when it is first needed.
    parameters: OnceLock<(Signature, Vec<Fallback>)>,
    forwards: bool,
    pub about: &'static str,
    /// A program that uses it and asserts something.
    pub example: &'static str,
    /// For a name that stands for a value and not a function, this makes the value from the name.
    pub(super) constant: Option<fn(&str) -> Value>,
    pub(super) run: fn(&mut Call) -> Result<Value>,
    /// This takes over where `run` meets a letter or an interval.
    with_letters: Option<fn(&mut Call) -> Result<Value>>,
    pub explain: Option<Explainer>,
    pub explain_letters: Option<Explainer>,
    pub(super) shortcut: Option<Shortcut>,
    /// Whether it may `take` an argument, to change it in place.
    pub(super) reuses_arguments: bool,
}

/// Answers the plainest calls of a built-in without a `Call`, and gives `None` for any other. It
/// must have no effect, and must build nothing large.
#[derive(Clone, Copy)]
pub enum Shortcut {
    One(fn(&Value) -> Option<Value>),
    /// The first function serves two machine words.
    Two(fn(i64, i64) -> i64, fn(&Value, &Value) -> Option<Value>),
}

/// Writes the worked steps of a call that has just succeeded. Each heading opens a step.
pub type Explainer = fn(&mut Call, &Question) -> Result<Document>;

pub struct Question<'a> {
    /// What the call gave.
    pub result: &'a Value,
    pub method: Option<&'a str>,
}

enum Fallback {
    Absent,
    Truth(bool),
    Number(Rational),
}

impl Builtin {
    /// `heading` is as in `usage(g, player?, ...rest, tolerance: 0, limit:)`: a `?` marks an
    /// optional parameter, and a colon one that is given by name only, with its default if it has
    /// one.
    pub fn new(heading: &'static str, run: fn(&mut Call) -> Result<Value>) -> Self {
        Self {
            heading,
            name: heading.split_once('(').map_or(heading, |(name, _)| name),
            parameters: OnceLock::new(),
            forwards: false,
            about: "",
            example: "",
            constant: None,
            run,
            with_letters: None,
            explain: None,
            explain_letters: None,
            shortcut: None,
            reuses_arguments: false,
        }
    }

    pub fn constant(name: &'static str, value: fn(&str) -> Value) -> Self {
        Self {
            constant: Some(value),
            ..Self::new(name, |_| unreachable!("a constant is resolved to its value"))
        }
    }

    pub fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    pub fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub fn explained(self, explain: Explainer) -> Self {
        Self { explain: Some(explain), ..self }
    }

    pub fn with_letters(self, run: fn(&mut Call) -> Result<Value>) -> Self {
        Self { with_letters: Some(run), ..self }
    }

    pub fn explained_with_letters(self, explain: Explainer) -> Self {
        Self { explain_letters: Some(explain), ..self }
    }

    pub fn shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    pub fn reusing_arguments(self) -> Self {
        Self { reuses_arguments: true, ..self }
    }

    /// Lets a call hold named arguments that are meant for `Call::forward`.
    pub fn forwarding(self) -> Self {
        Self { forwards: true, ..self }
    }

    pub fn name(&self) -> &str {
        self.name
    }

    #[inline]
    pub fn signature(&self) -> &Signature {
        &self.parameters.get_or_init(|| self.read_heading()).0
    }

    fn read_heading(&self) -> (Signature, Vec<Fallback>) {
        let list = self.heading[self.name.len()..].trim_matches(['(', ')']);
        let mut parameters = Vec::new();
        let mut defaults = Vec::new();
        let mut rest = None;
        for parameter in
            list.split(',').map(str::trim_ascii_start).filter(|parameter| !parameter.is_empty())
        {
            if let Some(name) = parameter.strip_prefix("...") {
                rest = Some(name.into());
                continue;
            }
            let (name, need, default) =
                match (parameter.split_once(':'), parameter.strip_suffix('?')) {
                    (Some((name, default)), _) => (name, Need::Named, default.trim_ascii()),
                    (None, Some(name)) => (name, Need::Optional, ""),
                    (None, None) => (parameter, Need::Required, ""),
                };
            parameters.push((name.into(), need));
            defaults.push(match default {
                "" => Fallback::Absent,
                "true" | "false" => Fallback::Truth(default == "true"),
                number => Fallback::Number(
                    parse_number(number).expect("a default is a number or a truth value"),
                ),
            });
        }
        let mut signature = Signature::new(self.name(), parameters, rest, None);
        signature.forwards = self.forwards;
        (signature, defaults)
    }

    pub(super) fn default(&self, parameter: usize) -> Value {
        match &self.parameters.get_or_init(|| self.read_heading()).1[parameter] {
            Fallback::Absent => Value::Unset,
            Fallback::Truth(truth) => Value::Truth(*truth),
            Fallback::Number(number) => number.into(),
        }
    }
}

/// One call of a built-in. Its arguments lie on the machine's stack in the order of the
/// parameters, and whatever `...rest` collects follows them.
pub struct Call<'a> {
    pub machine: &'a mut Machine,
    pub(super) builtin: &'static Builtin,
    pub(super) base: usize,
    /// The arguments as written, if the call is in a source file.
    pub(super) arguments: &'a [Argument<Span>],
    pub(super) forwarded: &'a [(&'a Name, Value)],
    pub span: Span,
    /// Whether the arguments are written with decimals.
    pub has_decimals: bool,
}

/// Names a parameter of a built-in. A test holds the names that are used to the signatures.
pub trait Parameter: Copy {
    fn place(self, builtin: &Builtin) -> usize;
}

impl Parameter for &str {
    #[inline]
    fn place(self, builtin: &Builtin) -> usize {
        let place = builtin.signature().position_of(self);
        place.unwrap_or_else(|| panic!("`{}` has no parameter `{self}`", builtin.name()))
    }
}

/// The first parameter, for code that serves built-ins which call it `g`, `x` or `position`.
#[derive(Clone, Copy)]
pub struct Subject;

impl Parameter for Subject {
    fn place(self, _: &Builtin) -> usize {
        0
    }
}

/// An argument's role in a message: "the `digits` of `round`".
#[derive(Clone, Copy)]
pub struct Role(&'static Builtin, usize);

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "the argument `{}` of `{}`",
            self.0.signature().parameters[self.1].0,
            self.0.name()
        )
    }
}

impl Call<'_> {
    pub fn name(&self) -> &'static str {
        self.builtin.name()
    }

    /// Gives the result, and whether it came from the code for letters.
    #[inline]
    pub(super) fn run(&mut self) -> Result<(Value, bool)> {
        match ((self.builtin.run)(self), self.builtin.with_letters) {
            (Err(error), Some(run)) if error.is_for_letters() => {
                run(self).map(|result| (result, true)).map_err(Diagnostic::finally)
            }
            (outcome, _) => outcome.map(|result| (result, false)),
        }
    }

    /// Runs the code for plain numbers on changed arguments. `change` gets each with its place.
    pub fn rerun(&mut self, change: impl Fn(usize, &Value) -> Value) -> Result<Value> {
        let base = self.machine.stack.len();
        let arguments = self.machine.stack[self.base..].iter().enumerate();
        let arguments = Vec::from_iter(arguments.map(|(place, argument)| change(place, argument)));
        self.machine.stack.extend(arguments);
        let outcome = (self.builtin.run)(&mut Call { machine: self.machine, base, ..*self });
        self.machine.stack.truncate(base);
        outcome
    }

    /// For code that serves several built-ins, of which only some have the parameter.
    pub fn takes(&self, parameter: &str) -> bool {
        self.builtin.signature().position_of(parameter).is_some()
    }

    pub fn letters(&self) -> Rc<Letters> {
        self.machine.letters.clone()
    }

    pub fn budget(&self) -> &Budget {
        &self.machine.budget
    }

    #[inline]
    pub fn value(&self, parameter: impl Parameter) -> &Value {
        &self.machine.stack[self.base + parameter.place(self.builtin)]
    }

    /// Takes an argument out of the call, so that it may have no other owner.
    pub fn take(&mut self, parameter: impl Parameter) -> Value {
        std::mem::take(&mut self.machine.stack[self.base + parameter.place(self.builtin)])
    }

    /// Whether the argument is left out, or is `none`.
    pub fn is_absent(&self, parameter: impl Parameter) -> bool {
        matches!(self.value(parameter), Value::Unset | Value::Nothing)
    }

    pub fn rest(&self) -> &[Value] {
        &self.machine.stack[self.base + self.builtin.signature().parameters.len()..]
    }

    /// Calls `builtin` with `...rest` and the forwarded arguments, and hands that call and its
    /// result to `then`, with whether it had letters.
    pub fn forward<T>(
        &mut self,
        builtin: &'static Builtin,
        then: impl FnOnce(&mut Call, Value, bool) -> Result<T>,
    ) -> Result<T> {
        let base = self.machine.stack.len();
        let rest = self.rest().to_vec();
        let arguments = match self.arguments.split_at_checked(self.builtin.signature().positions) {
            Some((own, others)) if own.iter().all(|own| matches!(own, Argument::Positional(_))) => {
                others
            }
            _ => &[],
        };
        self.machine.stack.extend(rest);
        let outcome =
            self.machine.place_arguments(builtin, base, self.forwarded.to_vec()).and_then(|()| {
                let mut call = Call {
                    machine: self.machine,
                    builtin,
                    base,
                    arguments,
                    forwarded: &[],
                    span: self.span,
                    has_decimals: self.has_decimals,
                };
                let (result, has_letters) = call.run()?;
                then(&mut call, result.within_limits()?, has_letters)
            });
        self.machine.stack.truncate(base);
        outcome
    }

    /// Converts an argument, and places any error on it.
    #[inline]
    pub fn get<'v, T>(
        &'v self,
        parameter: impl Parameter,
        convert: impl FnOnce(&'v Value, Role) -> Result<T>,
    ) -> Result<T> {
        let role = Role(self.builtin, parameter.place(self.builtin));
        convert(&self.machine.stack[self.base + role.1], role)
            .map_err(|error| self.blame(parameter, error))
    }

    pub fn optional<'v, T>(
        &'v self,
        parameter: impl Parameter,
        convert: impl FnOnce(&'v Value, Role) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.is_absent(parameter) { Ok(None) } else { self.get(parameter, convert).map(Some) }
    }

    /// Places an error on the argument for `parameter`.
    #[cold]
    pub fn blame(&self, parameter: impl Parameter, error: Diagnostic) -> Diagnostic {
        let signature = self.builtin.signature();
        let parameter = parameter.place(self.builtin);
        let unspread =
            self.arguments.iter().take_while(|argument| !matches!(argument, Argument::Spread(_)));
        let span = unspread.enumerate().find_map(|(place, argument)| match argument {
            Argument::Positional(span) if place == parameter && place < signature.positions => {
                Some(*span)
            }
            Argument::Named(name, span) if name.text == signature.parameters[parameter].0 => {
                Some(*span)
            }
            _ => None,
        });
        error.at(span.unwrap_or(self.span))
    }
}

impl AsMut<Machine> for Call<'_> {
    fn as_mut(&mut self) -> &mut Machine {
        self.machine
    }
}
