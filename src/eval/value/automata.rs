//! A strategy for repeated play that remembers only its state.

use super::{Summary, Value};
use crate::solve::repeated::stock::Stock;

#[derive(PartialEq)]
pub enum Automaton {
    Stock(&'static Stock),
    Custom { start: Value, play: Value, next: Value, summary: Summary },
}

impl Automaton {
    pub fn custom(start: Value, play: Value, next: Value) -> Self {
        Self::Custom {
            summary: Summary::opaque([&start, &play, &next].into_iter()),
            start,
            play,
            next,
        }
    }

    pub(super) fn summary(&self) -> Summary {
        match self {
            Self::Stock(_) => Summary::opaque([].iter()),
            Self::Custom { summary, .. } => *summary,
        }
    }

    pub fn name(&self) -> Option<&'static str> {
        if let Self::Stock(stock) = self { Some(stock.name) } else { None }
    }
}
