//! Positions of combinatorial games: sums of parts, each played by a built-in rule or by the
//! user's.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::forms::Form;
use crate::math::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

/// The amounts that a move may take: at least one, each above 0, in strictly rising order.
pub type Takes = Arc<[usize]>;

/// Digit `k` says what taking `k` counters may leave: 1 nothing, 2 one heap, 4 two heaps, added up.
/// Digit 0 is 0 or 4, and there is no trailing 0 after it.
pub type OctalCode = Arc<[u8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    /// Only Left may cut it.
    Blue,
    /// Only Right may cut it.
    Red,
    Green,
}

/// Vertex 0 is the ground, and `from <= to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub colour: Colour,
}

/// One summand. A built-in part is never empty, and lists of heaps or edges are sorted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part<Call> {
    Nim(Integer),
    /// A move takes from up to this many of the heaps.
    Moore(usize, Arc<[Integer]>),
    Subtraction(Takes, Integer),
    Octal(OctalCode, Integer),
    Wythoff(Arc<[Integer; 2]>),
    /// Every edge is connected to the ground.
    Hackenbush(Arc<[Edge]>),
    /// A canonical form that is no nimber, and whether its sides are swapped.
    Value(Form, bool),
    /// A call of the user's rule, and whether its sides are swapped.
    Custom(Call, bool),
}

/// Parts side by side, sorted, so that equal sums are equal values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<Call>(Vec<Part<Call>>);

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// How a value that this side likes better compares with one that it likes less.
    pub fn preference(self) -> Ordering {
        [Ordering::Greater, Ordering::Less][self]
    }

    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    pub fn name(self) -> &'static str {
        ["left", "right"][self]
    }
}

/// A pair holds Left's item and then Right's.
impl<T> Index<Side> for [T; 2] {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

impl Colour {
    pub fn name(self) -> &'static str {
        ["blue", "red", "green"][self as usize]
    }

    pub fn is_cut_by(self, side: Side) -> bool {
        self != [Self::Red, Self::Blue][side]
    }
}

impl<Call: Clone> Part<Call> {
    fn is_empty(&self) -> bool {
        match self {
            Self::Hackenbush(edges) => edges.is_empty(),
            Self::Value(..) | Self::Custom(..) => false,
            _ => self.heaps().iter().all(Integer::is_zero),
        }
    }

    /// A drawing, a value and a call of the user's rule have no heaps.
    pub fn heaps(&self) -> &[Integer] {
        match self {
            Self::Nim(heap) | Self::Subtraction(_, heap) | Self::Octal(_, heap) => {
                std::slice::from_ref(heap)
            }
            Self::Moore(_, heaps) => heaps,
            Self::Wythoff(heaps) => &heaps[..],
            Self::Hackenbush(_) | Self::Value(..) | Self::Custom(..) => &[],
        }
    }

    /// The heap of `size` under the same rule, for the rules whose Grundy values come from a table.
    pub fn resized(&self, size: usize) -> Option<Self> {
        match self {
            Self::Subtraction(takes, _) => Some(Self::Subtraction(takes.clone(), size.into())),
            Self::Octal(code, _) => Some(Self::Octal(code.clone(), size.into())),
            _ => None,
        }
    }

    pub fn moore(most_heaps: usize, mut heaps: Vec<Integer>) -> Self {
        heaps.retain(|heap| !heap.is_zero());
        heaps.sort();
        Self::Moore(most_heaps, heaps.into())
    }

    pub fn wythoff(mut heaps: [Integer; 2]) -> Self {
        heaps.sort();
        Self::Wythoff(Arc::new(heaps))
    }

    /// Whether it is a drawing with an edge that only one side may cut.
    pub fn has_one_sided_edge(&self) -> bool {
        matches!(self, Self::Hackenbush(edges) if edges.iter().any(|edge| edge.colour != Colour::Green))
    }

    /// Swaps the two sides.
    pub fn negated(&self) -> Self {
        match self {
            Self::Custom(call, is_negated) => Self::Custom(call.clone(), !is_negated),
            Self::Value(form, is_negated) => match form.compact() {
                Some(value) => Self::Value(value.negative().into(), false),
                None => Self::Value(form.clone(), !is_negated),
            },
            Self::Hackenbush(edges) => {
                let swap = |edge: &Edge| match edge.colour {
                    Colour::Blue => Edge { colour: Colour::Red, ..*edge },
                    Colour::Red => Edge { colour: Colour::Blue, ..*edge },
                    Colour::Green => *edge,
                };
                let mut edges: Vec<Edge> = edges.iter().map(swap).collect();
                edges.sort_unstable();
                Self::Hackenbush(edges.into())
            }
            impartial => impartial.clone(),
        }
    }
}

impl<Call: Clone + Ord> Position<Call> {
    pub fn parts(&self) -> &[Part<Call>] {
        &self.0
    }

    pub fn negated(&self) -> Self {
        self.0.iter().map(Part::negated).collect()
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    /// Makes the move that turns the part at `place` into `result`.
    pub fn replacing(&self, place: usize, result: &Self) -> Self {
        self.0[..place].iter().chain(&self.0[place + 1..]).chain(&result.0).cloned().collect()
    }
}

/// Empty parts vanish.
impl<Call: Clone + Ord> FromIterator<Part<Call>> for Position<Call> {
    fn from_iter<I: IntoIterator<Item = Part<Call>>>(parts: I) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.retain(|part| !part.is_empty());
        parts.sort();
        Self(parts)
    }
}

impl<Call: Clone + Ord> From<Part<Call>> for Position<Call> {
    fn from(part: Part<Call>) -> Self {
        Self(if part.is_empty() { Vec::new() } else { vec![part] })
    }
}

impl<Call: Clone + Ord> From<Form> for Position<Call> {
    fn from(form: Form) -> Self {
        form.as_nimber().map_or_else(|| Part::Value(form, false), Part::Nim).into()
    }
}
