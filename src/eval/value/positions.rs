//! Positions of combinatorial games, and their canonical forms, as values.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::text::Writer;
use super::{Summary, Value};
use crate::diagnostic::{Result, error};
use crate::eval::code::Closure;
use crate::math::{Budget, Integer, Rational};
use crate::model::combinatorial::{self as model, Edge};
use crate::solve::combinatorial::forms::{Form, Forms};
use crate::solve::combinatorial::octal::code_text;
use crate::solve::combinatorial::search::nim_heaps;

pub type Position = model::Position<Rc<GameCall>>;
pub type Part = model::Part<Rc<GameCall>>;

/// A game with `options`, and a value for each of its parameters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct GameCall {
    pub(in crate::eval) game: Rc<Closure>,
    pub(in crate::eval) arguments: Box<[Value]>,
}

impl Hash for GameCall {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.game.function().signature.span.map(|span| span.start).unwrap_or(0).hash(state);
        self.arguments.iter().for_each(|argument| argument.hash(state));
    }
}

pub struct Sum {
    pub position: Position,
    pub(super) summary: Summary,
}

/// A canonical form that is not a number.
pub struct GameValue {
    pub form: Form,
    /// Operators have no other way to learn that they should stop.
    budget: Budget,
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        let calls = position.parts().iter().filter_map(|part| match part {
            Part::Custom(call, _) => Some(call),
            _ => None,
        });
        let summary = calls.fold(Summary::default(), |summary, call| {
            summary
                .beside(Summary::around(call.arguments.iter()))
                .beside(call.game.summary.depth_only())
        });
        Self::Position(Rc::new(Sum { position, summary }))
    }
}

/// The name and the arguments of the call that makes a part.
pub fn call_of(part: &Part) -> (&str, Vec<(&str, Value)>) {
    let number = |heap: &Integer| Value::Number(heap.clone().into());
    let edge = |edge: &Edge| {
        Value::list([
            Value::from(i64::from(edge.from)),
            i64::from(edge.to).into(),
            edge.colour.name().into(),
        ])
    };
    match part {
        Part::Nim(heap) => ("nim", vec![("heaps", Value::list([number(heap)]))]),
        Part::Moore(most_heaps, heaps) => (
            "moore",
            vec![("k", (*most_heaps).into()), ("heaps", Value::list(heaps.iter().map(number)))],
        ),
        Part::Subtraction(takes, heap) => (
            "subtraction",
            vec![("takes", Value::list(takes.iter().copied())), ("n", number(heap))],
        ),
        Part::Octal(code, heap) => {
            ("octal", vec![("code", code_text(code).into()), ("n", number(heap))])
        }
        Part::Wythoff(heaps) => {
            ("wythoff", vec![("a", number(&heaps[0])), ("b", number(&heaps[1]))])
        }
        Part::Hackenbush(edges) => {
            ("hackenbush", vec![("edges", Value::list(edges.iter().map(edge)))])
        }
        Part::Value(..) => ("form", Vec::new()),
        Part::Custom(call, _) => {
            let signature = &call.game.function().signature;
            let names = signature.parameters.iter().map(|(name, _)| name).chain(&signature.rest);
            (
                &signature.name,
                names.map(String::as_str).zip(call.arguments.iter().cloned()).collect(),
            )
        }
    }
}

impl Writer {
    /// Writes a position as source, with the heaps of Nim in one call.
    pub(super) fn position(&mut self, position: &Position) -> fmt::Result {
        let (nim, others) = position
            .parts()
            .split_at(position.parts().partition_point(|part| matches!(part, Part::Nim(_))));
        if position.parts().is_empty() {
            return self.write_str("nim(0)");
        }
        if let Some(heaps) = nim_heaps(nim).filter(|heaps| !heaps.is_empty()) {
            self.series(["nim(", ")"], heaps.into_iter(), |writer, heap| {
                writer.value(&Value::Number(heap.into()))
            })?;
        }
        for (place, part) in others.iter().enumerate() {
            self.write_str(
                match (
                    place + nim.len(),
                    matches!(part, Part::Custom(_, true) | Part::Value(_, true)),
                ) {
                    (0, false) => "",
                    (0, true) => "-",
                    (_, false) => " + ",
                    (_, true) => " - ",
                },
            )?;
            self.part(part)?;
        }
        Ok(())
    }

    fn part(&mut self, part: &Part) -> fmt::Result {
        if let Part::Value(form, _) = part {
            return self.value(&Value::from_form(form.clone(), &Budget::default()));
        }
        let (name, arguments) = call_of(part);
        let mut arguments = Vec::from_iter(arguments.into_iter().map(|(_, argument)| argument));
        self.write_str(name)?;
        match part {
            Part::Custom(..) if arguments.is_empty() => return Ok(()),
            Part::Custom(call, _) if call.game.function().signature.rest.is_some() => {
                let rest = arguments.pop().unwrap_or_default();
                arguments.extend_from_slice(&rest.as_items().unwrap_or_default());
            }
            _ => {}
        }
        self.series(["(", ")"], arguments.iter(), Self::value)
    }
}

impl Value {
    pub fn from_form(form: Form, budget: &Budget) -> Self {
        form.as_number().map_or_else(
            || Self::Form(Rc::new(GameValue { form, budget: budget.clone() })),
            Self::Number,
        )
    }

    /// A position, or a value or a dyadic number as one.
    pub fn as_position(&self) -> Result<Position> {
        match self {
            Self::Position(sum) => Ok(sum.position.clone()),
            _ => self.as_form().map(Position::from),
        }
    }

    /// Where both sides have the same options, a bare number is more likely a slip than a value.
    pub(in crate::eval) fn as_option(&self, has_sides: bool) -> Result<Position> {
        if matches!(self, Self::Position(_) | Self::Form(_))
            || has_sides && self.as_exact().is_some()
        {
            return self.as_position();
        }
        let help = "call the game to make one; `nim(0)` is the position with no moves";
        Err(self.mismatch("an option", "a position").help(help))
    }

    pub fn as_form(&self) -> Result<Form> {
        match self {
            Self::Form(value) => Ok(value.form.clone()),
            Self::Number(number) => Form::from_number(number).ok_or_else(|| not_dyadic(number)),
            Self::Position(_) => Err(self
                .mismatch("what a game's value meets", "a value too")
                .help("take its `value` first")),
            _ => {
                Err(self.mismatch("what a game's value meets", "another value or an exact number"))
            }
        }
    }
}

fn not_dyadic(number: &Rational) -> crate::diagnostic::Diagnostic {
    error!(BadValue, "{} is not the value of any finite game", Value::from(number).brief())
        .help("such a number has a power of 2 as its denominator")
}

impl GameValue {
    pub fn negated(&self) -> Result<Value> {
        Ok(Value::from_form(Forms::default().negative(&self.form, &self.budget)?, &self.budget))
    }

    pub fn plus(&self, other: &Value) -> Result<Value> {
        let sum = Forms::default().sum(&self.form, &other.as_form()?, &self.budget)?;
        Ok(Value::from_form(sum, &self.budget))
    }

    pub fn times(&self, count: &Rational) -> Result<Value> {
        let count = Value::from(count).integer("what multiplies a game's value")?;
        Ok(Value::from_form(
            Forms::default().multiple(&self.form, &count, &self.budget)?,
            &self.budget,
        ))
    }

    /// Two confused values have no order.
    pub fn compare(&self, other: &Value) -> Result<Option<Ordering>> {
        Ok(Forms::default().compare(&self.form, &other.as_form()?, &self.budget)?)
    }
}
