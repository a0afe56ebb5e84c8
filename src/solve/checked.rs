//! Answers that have passed a check apart from the solver that found them.

use std::ops::Deref;

use super::Solved;
use crate::math::{Budget, Failure};

/// An answer that can be checked against the question that it answers. An implementation lives in a
/// file named `check.rs`, works in exact arithmetic, and uses nothing of the solver.
pub trait Claim<Question: ?Sized> {
    /// Fails with `Failure::Unverified` unless the answer is right.
    fn check(&self, question: &Question, budget: &Budget) -> Solved<()>;
}

/// Fails a check unless its condition holds.
pub fn require(holds: bool, what: &'static str) -> Solved<()> {
    if holds { Ok(()) } else { Err(Failure::Unverified(what)) }
}

/// The field is private, so the only way to one of these is through its checker.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked<T>(T);

impl<T> Checked<T> {
    pub fn new<Question: ?Sized>(answer: T, question: &Question, budget: &Budget) -> Solved<Self>
    where
        T: Claim<Question>,
    {
        answer.check(question, budget)?;
        Ok(Self(answer))
    }

    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}
