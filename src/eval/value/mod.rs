//! The values of the language. No program sees one change, so they are shared freely.

mod automata;
mod characters;
mod collections;
mod comparer;
mod expect;
mod fingerprints;
mod formulas;
mod lists;
mod maps;
mod order;
mod positions;
mod sets;
mod slots;
mod states;
mod summary;
mod text;

use std::cell::RefCell;
use std::rc::Rc;

pub use automata::Automaton;
pub use characters::Text;
pub use comparer::{Comparer, in_doubt};
pub use formulas::{GRID_HINT, SET_HINT, Symbolic, needs_numbers, without_roots};
pub use lists::{LONG, List};
pub use maps::{Entries, Map};
pub use positions::{GameCall, Part, Position, call_of};
pub use sets::{SetOp, Universe};
pub use states::States;
pub use summary::Summary;
pub use text::{InDecimals, decimal, in_decimals, key_source, quoted, rounded_up, short_number};

use super::builtin::Builtin;
use super::code::Closure;
use super::games::Game;
use super::games::sequential::{Behaviour, Strategy};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::math::{Approximate, Rational, RealNumber};

#[derive(Clone, Default)]
pub enum Value {
    /// A slot that has no value yet, or an argument left out. Programs never see one.
    #[default]
    Unset,
    Nothing,
    Truth(bool),
    Number(Rational),
    /// The value is always finite.
    Approximate(Rc<RealNumber>),
    /// It holds at least one letter.
    Formula(Rc<Symbolic>),
    /// The upper end is `none` if there is none.
    Interval(Rc<[Value; 2]>),
    Text(Rc<Text>),
    List(Rc<List>),
    /// Every set of whole numbers from 0 to 63, the empty one included.
    SmallSet(u64),
    /// Every other set of pairs of whole numbers from 0 to 7.
    Cells(u64),
    /// Any other set, sorted.
    Set(Rc<List>),
    Map(Rc<Map>),
    Closure(Rc<Closure>),
    Builtin(&'static Builtin),
    Behaviour(Rc<Behaviour>),
    Strategy(Rc<Strategy>),
    /// A function of the state, as `policy` marks it.
    Policy(Rc<Value>),
    Automaton(Rc<Automaton>),
    Game(Rc<Game>),
    Position(Rc<positions::Sum>),
    Form(Rc<positions::GameValue>),
    /// The results of a `memo fn`, which its closure captures. Programs never see one.
    Memo(Rc<RefCell<Entries>>),
}

const _: () =
    assert!(size_of::<Result<Value>>() == 16, "a result must stay two words for calls to be cheap");

impl Value {
    /// An approximate number of which no bound is known.
    pub fn approximate(value: f64) -> Result<Self> {
        Approximate::unbounded(value).try_into()
    }

    /// An approximate number that is known to be within `bound` of the true one.
    pub fn bounded(value: f64, bound: f64) -> Result<Self> {
        Approximate::within(value, bound).try_into()
    }

    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    #[inline]
    pub fn as_exact(&self) -> Option<&Rational> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.to_f64()),
            Self::Approximate(number) => Some(number.value),
            _ => None,
        }
    }

    pub fn as_real(&self) -> Option<RealNumber> {
        match self {
            Self::Number(number) => Some(number.into()),
            Self::Approximate(number) => Some((**number).clone()),
            _ => None,
        }
    }

    /// An exact number, or the number that an approximate one's float stands for.
    pub fn as_rational(&self) -> Option<Rational> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Approximate(number) => Rational::from_float(number.value),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Approximate(_) | Self::Formula(_))
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::SmallSet(_) | Self::Cells(_) | Self::Set(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(
            self,
            Self::Closure(_)
                | Self::Builtin(_)
                | Self::Behaviour(_)
                | Self::Strategy(_)
                | Self::Policy(_)
        )
    }

    /// What it is, with its article.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unset | Self::Nothing | Self::Memo(_) => "none",
            Self::Truth(_) => "a truth value",
            Self::Number(_) => "a number",
            Self::Approximate(_) => "an approximate number",
            Self::Formula(_) => "a formula",
            Self::Interval(_) => "an interval",
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::SmallSet(_) | Self::Cells(_) | Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Closure(_) | Self::Builtin(_) | Self::Behaviour(_) | Self::Strategy(_) => {
                "a function"
            }
            Self::Policy(_) => "a policy",
            Self::Automaton(_) => "an automaton",
            Self::Game(_) => "a game",
            Self::Position(_) => "a position",
            Self::Form(_) => "a game value",
        }
    }
}

impl TryFrom<Approximate> for Value {
    type Error = Diagnostic;

    fn try_from(number: Approximate) -> Result<Self> {
        RealNumber::from(number).try_into()
    }
}

impl TryFrom<RealNumber> for Value {
    type Error = Diagnostic;

    fn try_from(number: RealNumber) -> Result<Self> {
        if !number.value.is_finite() {
            return Err(error!(TooLarge, "this is too large for an approximate number")
                .help("approximate numbers reach about 1e308"));
        }
        Ok(Self::Approximate(Rc::new(number)))
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<Rational> for Value {
    fn from(number: Rational) -> Self {
        Self::Number(number)
    }
}

impl From<&Rational> for Value {
    fn from(number: &Rational) -> Self {
        Self::Number(number.clone())
    }
}

impl From<i64> for Value {
    #[inline]
    fn from(whole: i64) -> Self {
        Self::Number(Rational::whole(whole))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(Text::new(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_string().into()
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

impl From<Game> for Value {
    fn from(game: Game) -> Self {
        Self::Game(Rc::new(game))
    }
}
