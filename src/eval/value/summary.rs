//! Facts about all that a value holds, kept so that no check has to walk it.

use super::{Value, needs_numbers};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::limits::{MAX_NESTED_ITEMS, MAX_VALUE_DEPTH};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Summary {
    depth: u16,
    pub(in crate::eval) items: u32,
    /// It holds an approximate number or a formula, whose comparisons are not those of keys.
    pub has_approximate: bool,
    /// It holds a function or a game.
    pub has_opaque: bool,
}

impl Summary {
    #[inline(always)]
    pub fn around<'a>(contents: impl Iterator<Item = &'a Value>) -> Self {
        let mut summary = Self { depth: 1, ..Self::default() };
        let mut words = 0;
        for item in contents {
            match item.as_i64() {
                Some(_) => words += 1,
                None => summary = summary.with(item),
            }
        }
        Self { items: summary.items.saturating_add(words), ..summary }
    }

    /// The summary of a collection that has gained `item`.
    #[inline(always)]
    pub(super) fn with(self, item: &Value) -> Self {
        if item.is_inline() {
            return Self { items: self.items.saturating_add(1), ..self };
        }
        let part = item.summary();
        self.beside(Self {
            depth: part.depth.saturating_add(1),
            items: part.items.saturating_add(1),
            ..part
        })
    }

    /// The summary of a collection that has lost what `gone` sums up. It reads only as much of
    /// `kept` as it takes to find again what may have been lost.
    pub(super) fn without<'a>(self, gone: Self, mut kept: impl Iterator<Item = &'a Value>) -> Self {
        let mut found = Self {
            depth: if gone.depth < self.depth { self.depth } else { 1 },
            items: self.items,
            has_approximate: self.has_approximate && !gone.has_approximate,
            has_opaque: self.has_opaque && !gone.has_opaque,
        };
        while found != self
            && let Some(item) = kept.next()
        {
            found = Self { items: self.items, ..found.with(item) };
        }
        Self { items: self.items.saturating_sub(gone.items), ..found }
    }

    /// The summary of a value that holds the contents of both.
    #[inline]
    pub fn beside(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            items: self.items.saturating_add(other.items),
            has_approximate: self.has_approximate || other.has_approximate,
            has_opaque: self.has_opaque || other.has_opaque,
        }
    }

    /// Estimates the memory of the items as if none were shared, without their texts and digits.
    pub fn bytes(self) -> usize {
        (self.items as usize).saturating_mul(size_of::<Value>())
    }

    /// Whether the value is exact, and small enough to be compared in an instant.
    #[inline]
    pub fn is_plain(self) -> bool {
        const MOST_ITEMS: u32 = 1_000;
        !self.has_approximate && self.items <= MOST_ITEMS
    }

    /// Whether a value stays within the limits even when a position holds it.
    #[inline]
    pub fn is_modest(self) -> bool {
        self.is_plain() && self.depth < MAX_VALUE_DEPTH
    }

    pub fn depth_only(self) -> Self {
        Self { depth: self.depth, ..Self::default() }
    }

    /// The summary of a function or a game. Only dropping it goes into its `contents`.
    pub fn opaque<'a>(contents: impl Iterator<Item = &'a Value>) -> Self {
        Self { depth: Self::around(contents).depth, has_opaque: true, ..Self::default() }
    }

    /// Refuses a value that is too deep or too large to compare, print or drop.
    #[inline]
    pub fn check_limits(self) -> Result<()> {
        if self.depth > MAX_VALUE_DEPTH || self.items > MAX_NESTED_ITEMS {
            Err(self.beyond_limits())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn beyond_limits(self) -> Diagnostic {
        if self.depth > MAX_VALUE_DEPTH {
            error!(TooDeep, "this value is nested more than {} deep", grouped(MAX_VALUE_DEPTH))
        } else {
            let most = grouped(MAX_NESTED_ITEMS);
            error!(TooLarge, "this value holds more than {most} items in all")
        }
    }
}

impl Value {
    #[inline]
    pub fn summary(&self) -> Summary {
        match self {
            Self::List(list) | Self::Set(list) => list.summary,
            Self::Number(_) | Self::Text(_) | Self::SmallSet(_) | Self::Cells(_) => {
                Summary::default()
            }
            _ => self.rare_summary(),
        }
    }

    fn rare_summary(&self) -> Summary {
        match self {
            Self::Map(map) => map.summary,
            Self::Closure(closure) => closure.summary,
            Self::Automaton(automaton) => automaton.summary(),
            Self::Game(game) => game.summary(),
            Self::Position(sum) => sum.summary,
            Self::Policy(rule) => Summary::opaque([&**rule].into_iter()),
            Self::Builtin(_) | Self::Behaviour(_) | Self::Strategy(_) => {
                Summary { has_opaque: true, ..Summary::default() }
            }
            Self::Approximate(_) | Self::Formula(_) | Self::Interval(_) => {
                Summary { has_approximate: true, ..Summary::default() }
            }
            _ => Summary::default(),
        }
    }

    #[inline]
    pub fn within_limits(self) -> Result<Self> {
        self.summary().check_limits()?;
        Ok(self)
    }

    /// Whether it can be a set's member, a map's key or a move.
    #[inline]
    pub fn is_key(&self) -> bool {
        let summary = self.summary();
        !summary.has_approximate && !summary.has_opaque
    }

    #[inline]
    pub fn check_key(&self, role: &str) -> Result<()> {
        if self.is_key() { Ok(()) } else { Err(self.no_key(role)) }
    }

    #[cold]
    fn no_key(&self, role: &str) -> Diagnostic {
        if let Self::Interval(_) = self {
            error!(WrongType, "an interval cannot be {role}")
        } else if !self.held_formulas().is_empty() {
            needs_numbers(format_args!("a formula cannot be {role}, nor part of one"))
        } else if self.summary().has_approximate {
            error!(Approximate, "an approximate number cannot be {role}")
                .help("make it exact with `round(x, digits: 6)`")
        } else {
            error!(WrongType, "a function or a game cannot be {role}, nor part of one")
        }
    }
}
