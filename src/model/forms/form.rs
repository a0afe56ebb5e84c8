//! The handle to a canonical form. Forms share their subpositions, and nothing here recurses into
//! them.

use crate::model::combinatorial::Side::{self, Left, Right};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Options;
use super::compact::Compact;
use super::dyadic::{Bound, Dyadic};
use crate::math::{Failure, Integer, Rational};

/// The value of a short game. `==` is equality of values, but `Ord` is a structural order for
/// sorting.
#[derive(Clone)]
pub struct Form(Arc<Node>);

struct Node {
    hash: u64,
    /// The longest way down to a compact value.
    height: usize,
    /// The Left and the Right stop, tilted outwards unless the value is at most, or at least, that
    /// number.
    tilts: [i8; 2],
    shape: Shape,
}

enum Shape {
    Compact(Compact),
    Listed { options: Options, stops: [Dyadic; 2] },
}

/// The bounds on a number that would fit between the options. The side that has no option sets
/// none.
pub fn bounds_between(options: &Options) -> [Option<Bound<'_>>; 2] {
    let left = options[Left].iter().map(|option| option.bound(Right)).max();
    let right = options[Right].iter().map(|option| option.bound(Left)).min();
    [left.map(|(stop, tilt)| (stop, tilt + 1)), right.map(|(stop, tilt)| (stop, tilt - 1))]
}

impl From<Compact> for Form {
    fn from(value: Compact) -> Self {
        let hash = FxBuildHasher.hash_one(&value);
        let tilts = value.tilts();
        Self(Arc::new(Node { hash, height: 0, tilts, shape: Shape::Compact(value) }))
    }
}

impl Form {
    pub fn zero() -> Self {
        static ZERO: LazyLock<Form> = LazyLock::new(|| Compact::default().into());
        ZERO.clone()
    }

    /// A number is a value only if its denominator is a power of two.
    pub fn from_number(number: &Rational) -> Option<Self> {
        Some(Compact::starred(Dyadic::from_rational(number)?, Integer::ZERO).into())
    }

    /// `nimber` is not negative.
    pub fn from_nimber(nimber: Integer) -> Self {
        Compact::starred(Dyadic::default(), nimber).into()
    }

    /// A form with just these options. They are sorted, and their game is not equal to a number.
    pub fn from_listed(options: Options) -> Self {
        let bounds =
            bounds_between(&options).map(|bound| bound.expect("only a number lacks options"));
        let (stops, tilts) = (bounds.map(|(stop, _)| stop.clone()), bounds.map(|(_, tilt)| tilt));
        let height = options.iter().flatten().map(|option| option.0.height + 1).max().unwrap_or(1);
        let hash = FxBuildHasher.hash_one(&options);
        Self(Arc::new(Node { hash, height, tilts, shape: Shape::Listed { options, stops } }))
    }

    pub fn as_number(&self) -> Option<Rational> {
        self.compact().filter(|value| value.is_number()).map(|value| value.number.to_rational())
    }

    pub fn as_nimber(&self) -> Option<Integer> {
        let value = self.compact()?;
        (value.number.is_zero() && value.ups.is_zero()).then(|| value.nimber.clone())
    }

    /// Left's and Right's options in the canonical form.
    pub fn options(&self) -> Result<[Vec<Self>; 2], Failure> {
        Ok([self.options_of(Left)?, self.options_of(Right)?])
    }

    /// The ordinal sum `1 : self` for Left or `-1 : self` for Right, where this is a number plus
    /// ups plus a nimber.
    pub fn upon_unit(&self, side: Side) -> Option<Self> {
        let Compact { number, ups, nimber } = self.compact()?;
        let number = if side == Left { number.upon_one()? } else { -&(-number).upon_one()? };
        Some(Compact { number, ups: ups.clone(), nimber: nimber.clone() }.into())
    }

    pub fn options_of(&self, side: Side) -> Result<Vec<Self>, Failure> {
        match &self.0.shape {
            Shape::Compact(value) => Ok(value.options(side)?.into_iter().map(Self::from).collect()),
            Shape::Listed { options, .. } => Ok(options[side].clone()),
        }
    }

    pub fn compact(&self) -> Option<&Compact> {
        match &self.0.shape {
            Shape::Compact(value) => Some(value),
            Shape::Listed { .. } => None,
        }
    }

    /// The options that are stored, of which a compact value has none.
    pub fn listed(&self) -> [&[Self]; 2] {
        match &self.0.shape {
            Shape::Compact(_) => [&[], &[]],
            Shape::Listed { options: [left, right], .. } => [left, right],
        }
    }

    /// The values below this one that list their options, and itself, each after its own options.
    pub fn options_first(&self) -> Vec<&Self> {
        let (mut met, mut found, mut pending) = (FxHashSet::default(), Vec::new(), vec![self]);
        while let Some(form) = pending.pop() {
            if form.compact().is_none() && met.insert(form.address()) {
                found.push(form);
                pending.extend(form.listed().into_iter().flatten());
            }
        }
        found.sort_by_key(|form| form.0.height);
        found
    }

    pub fn is_number(&self) -> bool {
        self.compact().is_some_and(Compact::is_number)
    }

    pub fn is_zero(&self) -> bool {
        self.is_number() && self.stop(Left).is_zero()
    }

    /// The number that play reaches when `side` starts.
    pub fn stop(&self, side: Side) -> &Dyadic {
        match &self.0.shape {
            Shape::Compact(value) => &value.number,
            Shape::Listed { stops, .. } => &stops[side],
        }
    }

    /// The value is at most the numbers from its Left bound up, and at least those from its Right
    /// bound down.
    pub fn bound(&self, side: Side) -> Bound<'_> {
        (self.stop(side), self.0.tilts[side])
    }

    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The memory that it takes, without that of its options.
    pub fn own_bytes(&self) -> usize {
        size_of::<Node>()
            + match &self.0.shape {
                Shape::Compact(value) => value.bytes(),
                Shape::Listed { options: [left, right], stops } => {
                    (left.capacity() + right.capacity()) * size_of::<Self>()
                        + stops[Left].bytes()
                        + stops[Right].bytes()
                }
            }
    }

    /// Appends the value's name. Beyond `max_bytes` of it, `…` stands for the rest.
    pub fn write(&self, out: &mut String, max_bytes: usize) {
        enum Piece<'a> {
            Text(&'static str),
            Value(&'a Form),
        }
        let end = out.len().saturating_add(max_bytes);
        let mut pieces = vec![Piece::Value(self)];
        while let Some(piece) = pieces.pop() {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Value(form) => match &form.0.shape {
                    Shape::Compact(value) => out.push_str(&value.to_string()),
                    Shape::Listed { options, .. } => {
                        out.push('{');
                        for (side, closer) in [(Right, "}"), (Left, " | ")] {
                            for (place, option) in options[side].iter().rev().enumerate() {
                                pieces.push(Piece::Text(if place == 0 { closer } else { ", " }));
                                pieces.push(Piece::Value(option));
                            }
                        }
                    }
                },
            }
            if out.len() > end {
                out.truncate(out.floor_char_boundary(end));
                out.push('…');
                return;
            }
        }
    }

    /// Decides equality, where it shows without a look at the options.
    #[inline]
    fn plainly_equals(&self, other: &Self) -> Option<bool> {
        if Arc::ptr_eq(&self.0, &other.0) {
            Some(true)
        } else if self.0.hash != other.0.hash || self.0.height != other.0.height {
            Some(false)
        } else {
            self.compact().map(|value| other.compact() == Some(value))
        }
    }

    fn has_same_options(&self, other: &Self) -> bool {
        let mut pending = vec![(self, other)];
        let mut seen = FxHashSet::default();
        while let Some((first, second)) = pending.pop() {
            for (ours, theirs) in first.listed().into_iter().zip(second.listed()) {
                if ours.len() != theirs.len() {
                    return false;
                }
                for (ours, theirs) in ours.iter().zip(theirs) {
                    match ours.plainly_equals(theirs) {
                        Some(false) => return false,
                        None if seen.insert((ours.address(), theirs.address())) => {
                            pending.push((ours, theirs))
                        }
                        _ => {}
                    }
                }
            }
        }
        true
    }
}

impl PartialEq for Form {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.plainly_equals(other).unwrap_or_else(|| self.has_same_options(other))
    }
}

impl Eq for Form {}

impl Hash for Form {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Form {
    fn cmp(&self, other: &Self) -> Ordering {
        let (mut first, mut second) = (self, other);
        loop {
            let [ours, theirs] = [first, second]
                .map(|form| (form.0.height, form.compact(), form.listed().map(<[_]>::len)));
            if ours != theirs {
                return ours.cmp(&theirs);
            }
            let [ours, theirs] = [first, second].map(|form| form.listed().into_iter().flatten());
            match ours.zip(theirs).find(|(ours, theirs)| ours != theirs) {
                Some(differing) => (first, second) = differing,
                None => return Ordering::Equal,
            }
        }
    }
}

impl PartialOrd for Form {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DEBUG_BYTES: usize = 1_000;
        let mut name = String::new();
        self.write(&mut name, DEBUG_BYTES);
        out.write_str(&name)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let Shape::Listed { options: [left, right], .. } = &mut self.shape else { return };
        left.append(right);
        while let Some(option) = left.pop() {
            if let Some(Node { shape: Shape::Listed { options, .. }, .. }) =
                &mut Arc::into_inner(option.0)
            {
                options.iter_mut().for_each(|orphans| left.append(orphans));
            }
        }
    }
}
