//! Typed answers. A list or a map that a built-in returns can carry the answer that it was made
//! from, so that nothing has to be guessed back from its shape.

use std::any::Any;
use std::rc::Rc;

use super::request::{Plot, Request};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Value;
use crate::math::Budget;
use crate::render::values;

pub trait Answer: Any {
    /// How `value`, which carries this answer, is printed.
    fn layout(&self, value: &Value) -> Document;

    /// Without a figure of its own, an answer is plotted as plain data.
    fn figure(&self, _request: &Request, _budget: &Budget) -> Option<Result<Plot>> {
        None
    }
}

/// An answer that is only ever printed.
struct Printed<Layout>(Layout);

impl<Layout: Fn(&Value) -> Document + 'static> Answer for Printed<Layout> {
    fn layout(&self, value: &Value) -> Document {
        self.0(value)
    }
}

/// The methods of `Value` that deal with its answer.
pub trait Answered: Sized {
    fn with_answer(self, answer: impl Answer) -> Self;

    fn any_answer(&self) -> Option<&dyn Answer>;

    fn shown_as(self, layout: impl Fn(&Value) -> Document + 'static) -> Self {
        self.with_answer(Printed(layout))
    }

    fn answer<T: Answer>(&self) -> Option<&T> {
        (self.any_answer()? as &dyn Any).downcast_ref()
    }
}

impl Answered for Value {
    fn with_answer(self, answer: impl Answer) -> Self {
        self.attach(Rc::new(Box::new(answer) as Box<dyn Answer>))
    }

    fn any_answer(&self) -> Option<&dyn Answer> {
        self.attachment()?.downcast_ref::<Box<dyn Answer>>().map(Box::as_ref)
    }
}

/// The layout of an answer or of plain data.
pub fn layout(value: &Value) -> Document {
    value.any_answer().map_or_else(|| values::layout(value), |answer| answer.layout(value))
}
