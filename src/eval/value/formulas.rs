//! Numbers with letters in them. Each knows the letters of its program, so that comparing two can
//! ask about their signs.

use std::fmt::Display;
use std::rc::Rc;

use super::Value;
use crate::diagnostic::{Cause, Diagnostic, Result, error};
use crate::math::algebra::{Fault, Formula, Letters, Notation, Point};
use crate::model::formulas::Interval;

pub const SET_HINT: &str = "give a letter a number with `--set NAME=VALUE`";
/// It takes the place of that hint in a program without letters.
pub const GRID_HINT: &str = "`range(from, to, step)` lists a grid of moves in place of an interval";

pub struct Symbolic {
    pub formula: Formula,
    pub letters: Rc<Letters>,
    /// It was made in the case with this witness, where its factors are written to be positive.
    typical: Option<Point>,
}

impl Symbolic {
    pub(super) fn written(&self, notation: Notation) -> String {
        // A later `given` may have ruled that case out.
        let is_allowed = |point: &Point| {
            matches!(self.letters.first_unmet(point, &self.letters.conditions()), Ok(None))
        };
        let typical =
            self.typical.clone().filter(is_allowed).unwrap_or_else(|| self.letters.witness());
        self.letters.write_near(&self.formula, &typical, notation)
    }
}

/// The error for a letter or an interval in a place for plain numbers.
pub fn needs_numbers(message: impl Display) -> Diagnostic {
    error!(NeedsNumbers, "{message}").help(SET_HINT).caused_by(Cause::Letters)
}

/// The hint for a root or a logarithm of a formula.
pub fn without_roots(formula: &Formula, letters: &Letters) -> String {
    if formula.letters().iter().all(|letter| letters.declared().contains(letter)) {
        return format!(
            "name the root or the logarithm with a letter of its own, as `k` for the root of \
             `k^2`; or {SET_HINT}"
        );
    }
    "use a payoff with the same best moves: `x^2 * y` for `2 * ln(x) + ln(y)` or `x * sqrt(y)`; or \
     let the move be the root `r`, and write `r^2` for its square"
        .into()
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Failed(failure) => failure.into(),
            Fault::Undecided(question) => {
                error!(Undecided, "cannot decide {question}").help(SET_HINT)
            }
            Fault::Irrational { equation, .. } => error!(
                Irrational,
                "the answer is no quotient of polynomials: it solves {equation}"
            )
            .help(format!(
                "write the letters in terms of one for the root, as in `let c = k^2`; or {SET_HINT}"
            )),
        }
    }
}

impl Value {
    /// It is a plain number if no letter is left.
    pub fn of_formula(formula: Formula, letters: &Rc<Letters>) -> Self {
        match formula.as_number() {
            Some(number) => number.into(),
            None => {
                let typical = letters.has_split().then(|| letters.witness());
                Self::Formula(Rc::new(Symbolic { formula, letters: letters.clone(), typical }))
            }
        }
    }

    pub fn as_formula(&self) -> Option<Formula> {
        match self {
            Self::Formula(own) => Some(own.formula.clone()),
            _ => self.as_exact().map(Formula::from),
        }
    }

    /// Takes an exact number or a formula.
    pub fn formula(&self, what: impl Display) -> Result<Formula> {
        self.as_formula().map_or_else(|| self.exact(what).map(Formula::from), Ok)
    }

    pub fn letters(&self) -> Option<&Rc<Letters>> {
        if let Self::Formula(own) = self { Some(&own.letters) } else { None }
    }

    /// The two as formulas, if both are numbers and at least one has letters.
    pub fn formulas<'a>(
        &'a self,
        other: &'a Self,
    ) -> Result<Option<([Formula; 2], &'a Rc<Letters>)>> {
        let Some(letters) =
            self.letters().or(other.letters()).filter(|_| self.is_number() && other.is_number())
        else {
            return Ok(None);
        };
        let what = "a number that meets a formula";
        Ok(Some(([self.formula(what)?, other.formula(what)?], letters)))
    }

    pub fn as_interval(&self) -> Option<Interval> {
        let Self::Interval(ends) = self else { return None };
        Some(Interval { from: ends[0].as_formula()?, to: ends[1].as_formula() })
    }

    /// Every formula that it is, or that its lists and maps hold.
    pub fn held_formulas(&self) -> Vec<&Formula> {
        match self {
            _ if !self.summary().has_approximate => Vec::new(),
            Self::Formula(own) => vec![&own.formula],
            Self::List(items) => items.iter().flat_map(Self::held_formulas).collect(),
            Self::Map(map) => map.values().flat_map(Self::held_formulas).collect(),
            _ => Vec::new(),
        }
    }

    /// Replaces each of those formulas.
    pub fn map_formulas(&self, change: &mut impl FnMut(&Formula) -> Self) -> Self {
        match self {
            _ if !self.summary().has_approximate => self.clone(),
            Self::Formula(own) => change(&own.formula),
            Self::List(items) => Self::list(items.iter().map(|item| item.map_formulas(change))),
            Self::Map(map) => {
                Self::map(map.iter().map(|(key, value)| (key, value.map_formulas(change))))
            }
            _ => self.clone(),
        }
    }

    /// The same shape with zeros for the formulas, which a reader of plain numbers can then check.
    pub fn without_letters(&self) -> Self {
        self.map_formulas(&mut |_| 0i64.into())
    }
}
