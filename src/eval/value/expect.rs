//! Takes a value as the kind that is needed, or says what is wrong. `what` names its role.

use std::borrow::Cow;
use std::fmt::Display;

use super::{Entries, Value, needs_numbers};
use crate::diagnostic::wording::{did_you_mean, listed};
use crate::diagnostic::{Cause, Diagnostic, Result, error};
use crate::eval::limits::check_items;
use crate::math::{Integer, Rational};

impl Value {
    #[cold]
    pub fn mismatch(&self, what: impl Display, needed: &str) -> Diagnostic {
        let hint = match self {
            Self::Formula(_) | Self::Interval(_) => {
                let error = needs_numbers(format_args!(
                    "{what} must be {needed}, but it is {}",
                    self.described()
                ));
                return match self {
                    Self::Interval(_) => error.help(
                        "an interval gives a player's moves; `range(from, to, step)` lists a grid",
                    ),
                    _ => error,
                };
            }
            Self::Closure(closure) if closure.function().is_game() => {
                let signature = &closure.function().signature;
                Some(format!(
                    "this game has parameters, so call it: `{}({})`",
                    signature.name,
                    if signature.needs_arguments() { "…" } else { "" }
                ))
            }
            _ => None,
        };
        error!(WrongType, "{what} must be {needed}, but it is {}", self.described())
            .maybe_help(hint)
    }

    /// Says which of the `known` keys or labels this unknown one may be meant for.
    #[cold]
    pub fn hint_among<'a>(
        &self,
        known: impl Iterator<Item = &'a Self> + Clone,
        plural: &str,
    ) -> String {
        const MOST_COMPARED: usize = 10_000;
        let label = self.label();
        if let Some(other) = known.clone().find(|other| other.label() == label) {
            return format!("there is {}, which is {}", other.brief(), other.kind());
        }
        let names =
            known.clone().filter(|other| !other.is_number()).take(MOST_COMPARED).map(Self::label);
        did_you_mean(&label, names).unwrap_or_else(|| {
            format!("the {plural} are {}", listed(known.map(Self::label), "and"))
        })
    }

    #[inline]
    pub fn truth(&self, what: impl Display) -> Result<bool> {
        match self {
            Self::Truth(truth) => Ok(*truth),
            Self::Number(_) => {
                Err(self.mismatch(what, "true or false").help("compare it: `x != 0`"))
            }
            _ => Err(self.mismatch(what, "true or false")),
        }
    }

    #[inline]
    pub fn exact(&self, what: impl Display) -> Result<&Rational> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Approximate(_) => {
                Err(error!(Approximate, "{what} must be exact, but it is {}", self.brief())
                    .help("make it exact with `round(x, digits: 6)`"))
            }
            Self::Formula(_) => Err(self.mismatch(what, "a plain number")),
            _ => Err(self.mismatch(what, "a number")),
        }
    }

    pub fn integer(&self, what: impl Display) -> Result<Integer> {
        let whole = self.exact(&what)?.as_integer();
        whole.ok_or_else(|| {
            error!(BadValue, "{what} must be a whole number, but it is {}", self.brief())
                .caused_by(Cause::NotWhole)
        })
    }

    pub fn natural(&self, what: impl Display) -> Result<Integer> {
        let whole = self.integer(&what)?;
        if whole < Integer::ZERO {
            Err(error!(BadValue, "{what} cannot be negative, but it is {}", self.brief()))
        } else {
            Ok(whole)
        }
    }

    /// A whole number from 0 up. One too large for a word saturates, since it exceeds every limit
    /// anyway.
    pub fn count(&self, what: impl Display) -> Result<usize> {
        Ok(usize::try_from(self.natural(what)?).unwrap_or(usize::MAX))
    }

    pub fn text(&self, what: impl Display) -> Result<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(self.mismatch(what, "a text")),
        }
    }

    pub fn items(&self, what: impl Display) -> Result<Cow<'_, [Value]>> {
        self.as_items().ok_or_else(|| self.mismatch(what, "a list, a set or a map"))
    }

    /// What `for` goes through: the items of a collection, or the characters of a text.
    pub fn items_or_characters(&self, what: impl Display) -> Result<Cow<'_, [Value]>> {
        let Self::Text(text) = self else { return self.items(what) };
        check_items(text.length())?;
        Ok(text.chars().map(Self::from).collect())
    }

    pub fn entries(&self, what: impl Display) -> Result<&Entries> {
        match self {
            Self::Map(map) => Ok(map),
            Self::SmallSet(0) => {
                Err(self.mismatch(what, "a map").help("the empty map is written `{:}`"))
            }
            _ => Err(self.mismatch(what, "a map")),
        }
    }

    pub fn function(&self, what: impl Display) -> Result<&Self> {
        if self.is_function() { Ok(self) } else { Err(self.mismatch(what, "a function")) }
    }
}
