//! The comparisons that a program asks for. They refuse what has no sensible answer, can be
//! stopped, and notice where approximate numbers leave the answer in doubt.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use super::Value;
use super::order::sorted_entries;
use crate::diagnostic::{Diagnostic, Result, error, warning};
use crate::math::Budget;
use crate::math::algebra::Condition;

pub struct Comparer<'a> {
    budget: &'a Budget,
    /// The warning for the first two numbers that were too close to order.
    pub doubt: Option<Diagnostic>,
}

impl<'a> Comparer<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, doubt: None }
    }

    /// The language's `==`.
    pub fn equals(&self, left: &Value, right: &Value) -> Result<bool> {
        if left.summary().is_plain() && right.summary().is_plain()
            || are_one_exact_value(left, right)
        {
            return Ok(left == right);
        }
        if let Some(([one, other], letters)) = left.formulas(right)? {
            return Ok(letters.holds(&Condition::equal(&one, &other))?);
        }
        match (left, right) {
            (Value::Interval(left), Value::Interval(right)) => {
                self.all_equal(left.iter().zip(right.iter()))
            }
            (Value::List(left), Value::List(right)) | (Value::Set(left), Value::Set(right)) => {
                Ok(left.len() == right.len() && self.all_equal(left.iter().zip(right.iter()))?)
            }
            (Value::Map(left), Value::Map(right)) => Ok(left.len() == right.len()
                && left.keys().all(|key| right.contains_key(key))
                && self.all_equal(left.iter().map(|(key, value)| (value, &right[key])))?),
            _ if left.is_number() && right.is_number() => {
                let approximate = if left.summary().has_approximate { left } else { right }.brief();
                let error = error!(
                    Approximate,
                    "{approximate} is approximate, so it cannot be tested for equality"
                );
                Err(error.help("use `near(a, b, within: 1e-9)`"))
            }
            _ => Ok(left == right),
        }
    }

    /// A pair that differs settles the question, even after a pair that cannot be compared.
    fn all_equal<'v>(&self, pairs: impl Iterator<Item = (&'v Value, &'v Value)>) -> Result<bool> {
        let mut undecided = Ok(true);
        for (left, right) in pairs {
            self.budget.check()?;
            match self.equals(left, right) {
                Ok(false) => return Ok(false),
                Ok(true) => {}
                error => undecided = error,
            }
        }
        undecided
    }

    /// The order behind `<`. The values of two games may be confused, and then have none.
    pub fn less_or_greater(&mut self, left: &Value, right: &Value) -> Result<Option<Ordering>> {
        let hint = match (left, right) {
            (Value::Form(left), _) => return left.compare(right),
            (_, Value::Form(right)) => return Ok(right.compare(left)?.map(Ordering::reverse)),
            (
                Value::Number(_) | Value::Approximate(_),
                Value::Number(_) | Value::Approximate(_),
            )
            | (Value::Text(_), Value::Text(_))
            | (Value::List(_), Value::List(_))
                if !left.summary().has_opaque && !right.summary().has_opaque =>
            {
                return self.order(left, right).map(Some);
            }
            (Value::Position(_), _) | (_, Value::Position(_)) => {
                Some("compare the `value` of each")
            }
            _ => (left.is_set() && right.is_set())
                .then_some("`a - b == {}` says that every member of `a` is in `b`"),
        };
        Err(error!(
            WrongType,
            "cannot tell which is larger: {} or {}",
            left.described(),
            right.described()
        )
        .maybe_help(hint.map(Into::into)))
    }

    /// The order of `sort`, which has a place for every kind of value.
    pub fn order(&mut self, left: &Value, right: &Value) -> Result<Ordering> {
        if left.summary().is_plain() && right.summary().is_plain() {
            return Ok(left.cmp(right));
        }
        self.budget.check()?;
        if let Some(([one, other], letters)) = left.formulas(right)? {
            return Ok(letters.sign(&(one - other))?.cmp(&0));
        }
        if let Some((one, other)) = left.as_real().zip(right.as_real()) {
            let verdict = one.compare(&other);
            let is_one_number = matches!((left, right), (Value::Approximate(a), Value::Approximate(b)) if Rc::ptr_eq(a, b));
            if !verdict.is_certain && !is_one_number {
                let question =
                    format!("whether {} or {} is larger", left.with_bound(), right.with_bound());
                self.doubt.get_or_insert_with(|| in_doubt(&question));
            }
            return Ok(verdict.answer);
        }
        let Some((ones, others)) =
            parts(left).zip(parts(right)).filter(|_| left.kind() == right.kind())
        else {
            // A formula has the place of a number among the kinds.
            return Ok(left.without_letters().cmp(&right.without_letters()));
        };
        for (one, other) in ones.iter().zip(others.iter()) {
            if let order @ (Ordering::Less | Ordering::Greater) = self.order(one, other)? {
                return Ok(order);
            }
        }
        Ok(ones.len().cmp(&others.len()))
    }

    /// A stable merge sort, since the standard library's cannot be left halfway.
    pub fn sort<T>(&mut self, mut items: Vec<T>, key: fn(&T) -> &Value) -> Result<Vec<T>> {
        if items.iter().all(|item| key(item).summary().is_plain()) || items.len() < 2 {
            items.sort_by(|left, right| key(left).cmp(key(right)));
            return Ok(items);
        }
        let mut later = self.sort(items.split_off(items.len() / 2), key)?.into_iter().peekable();
        let mut merged = Vec::new();
        for item in self.sort(items, key)? {
            while let Some(next) = later.peek()
                && self.order(key(next), key(&item))?.is_lt()
            {
                merged.extend(later.next());
            }
            merged.push(item);
        }
        merged.extend(later);
        Ok(merged)
    }
}

/// The warning for an answer that rests on digits which are not known.
pub fn in_doubt(question: &str) -> Diagnostic {
    warning!(InDoubt, "the known digits do not tell {question}, so the result may be wrong").help(
        "allow for the error with `near`, or compute in fractions and square roots, which are \
         decided exactly",
    )
}

fn are_one_exact_value(left: &Value, right: &Value) -> bool {
    let is_shared = match (left, right) {
        (Value::List(left), Value::List(right)) | (Value::Set(left), Value::Set(right)) => {
            Rc::ptr_eq(left, right)
        }
        (Value::Map(left), Value::Map(right)) => Rc::ptr_eq(left, right),
        _ => false,
    };
    is_shared && !left.summary().has_approximate
}

/// What a collection is ordered by.
fn parts(value: &Value) -> Option<Cow<'_, [Value]>> {
    match value {
        Value::Map(map) => {
            Some(sorted_entries(map).into_iter().flat_map(<[_; 2]>::from).cloned().collect())
        }
        _ => value.as_items(),
    }
}
