//! What lists, sets, maps and texts have in common.

use std::any::Any;
use std::borrow::Cow;
use std::rc::Rc;

use super::lists::LONG;
use super::{List, Value};

/// Pairs whose numbers are in this range are built once, since boards are made of them.
const SHARED_COORDINATES: std::ops::Range<i64> = -1..15;

thread_local! {
    static PAIRS: [[Rc<List>; 16]; 16] = {
        let coordinate = |place| Value::from(SHARED_COORDINATES.start + place as i64);
        std::array::from_fn(|x| {
            std::array::from_fn(|y| List::new(vec![coordinate(x), coordinate(y)]))
        })
    };
}

impl Value {
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::from_items(items.into_iter().map(Into::into).collect())
    }

    #[inline]
    pub fn from_items(items: Vec<Value>) -> Self {
        Self::List(List::new(items))
    }

    /// Gives `None` for a pair that is not built once for all.
    #[inline(always)]
    pub fn shared_pair(x: i64, y: i64) -> Option<Self> {
        let place = |coordinate| {
            SHARED_COORDINATES
                .contains(&coordinate)
                .then(|| (coordinate - SHARED_COORDINATES.start) as usize)
        };
        let (x, y) = (place(x)?, place(y)?);
        Some(Self::List(PAIRS.with(|pairs| pairs[x][y].clone())))
    }

    /// A list's items, a set's members or a map's keys.
    #[inline]
    pub fn as_items(&self) -> Option<Cow<'_, [Value]>> {
        match self {
            Self::List(list) | Self::Set(list) => Some(Cow::Borrowed(list)),
            Self::Map(map) => Some(map.keys().cloned().collect()),
            _ => self.as_small().map(|(universe, bits)| universe.members(bits).into()),
        }
    }

    /// How many items a collection has, or how many characters a text.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::List(list) | Self::Set(list) => Some(list.len()),
            Self::SmallSet(bits) | Self::Cells(bits) => Some(bits.count_ones() as usize),
            Self::Map(map) => Some(map.len()),
            Self::Text(text) => Some(text.length()),
            _ => None,
        }
    }

    /// Estimates the memory of a collection or a text that has no other owner, and is otherwise 0.
    #[inline]
    pub fn unshared_bytes(&self) -> usize {
        match self {
            Self::Text(text) if Rc::strong_count(text) == 1 => text.len(),
            Self::List(list) | Self::Set(list) if Rc::strong_count(list) == 1 => {
                list.summary.bytes()
            }
            Self::Map(map) if Rc::strong_count(map) == 1 => map.summary.bytes(),
            _ => 0,
        }
    }

    /// Whether changing it in place would save a long copy.
    #[inline]
    pub fn is_worth_reusing(&self) -> bool {
        let is_long = |value: &Self| value.unshared_bytes() >= LONG * size_of::<Self>();
        match self {
            // A summary leaves out the length of a text, which may be growing inside a tuple.
            Self::List(tuple) if Rc::strong_count(tuple) == 1 && tuple.len() <= 4 => {
                is_long(self) || tuple.iter().any(is_long)
            }
            _ => is_long(self),
        }
    }

    /// Whether both are lists or both are texts, and together they are short.
    #[inline]
    pub fn joins_briefly(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(left), Self::List(right)) => {
                left.summary.beside(right.summary).items as usize <= 4 * LONG
            }
            (Self::Text(left), Self::Text(right)) => left.len() + right.len() <= 4 * LONG,
            _ => false,
        }
    }

    /// Only a list or a map can carry an attachment.
    pub fn attach(mut self, attachment: Rc<dyn Any>) -> Self {
        match &mut self {
            Self::List(list) => list.edit(0).attachment = Some(attachment),
            Self::Map(map) => Rc::make_mut(map).attachment = Some(attachment),
            _ => {}
        }
        self
    }

    pub fn attachment(&self) -> Option<&dyn Any> {
        let whole = &**self.whole_attachment()?;
        Some(whole.downcast_ref().map_or(whole, |Showing { attachment, .. }| &**attachment))
    }

    /// Tells that its layout also shows these facts. Cases in which they differ are printed apart.
    pub fn showing(self, facts: Self) -> Self {
        match self.whole_attachment().cloned() {
            Some(attachment) => self.attach(Rc::new(Showing { facts, attachment })),
            None => self,
        }
    }

    pub fn shown_facts(&self) -> Option<&Self> {
        self.whole_attachment()?.downcast_ref().map(|Showing { facts, .. }| facts)
    }

    fn whole_attachment(&self) -> Option<&Rc<dyn Any>> {
        match self {
            Self::List(list) => list.attachment.as_ref(),
            Self::Map(map) => map.attachment.as_ref(),
            _ => None,
        }
    }
}

struct Showing {
    facts: Value,
    attachment: Rc<dyn Any>,
}
