//! The items of a list or a set, and the changes that a sole owner makes to them in place.
//!
//! Every change goes through an `Rc`, and copies the items first if anyone else can see them. A
//! long slice shares the items of its list. Adding at either end of a list, or anywhere in a set,
//! takes amortised constant or logarithmic time.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::ops::{Deref, Range};
use std::rc::Rc;

use itertools::Itertools;

use super::{Summary, Value};

/// Copying fewer items than this costs less than sharing them.
pub const LONG: usize = 32;

pub struct List {
    items: Items,
    pub(super) summary: Summary,
    /// This is 0 until `List::fingerprint` has worked it out.
    pub(super) known_fingerprint: Cell<u64>,
    /// The typed answer that the library made the items from. Equality ignores it.
    pub(super) attachment: Option<Rc<dyn Any>>,
}

enum Items {
    Own(Vec<Value>),
    /// A range of a list whose items are its own.
    Slice(Rc<List>, Range<u32>),
    Growing(Box<GrowingSet>),
}

/// A large set that has gained members out of order.
struct GrowingSet {
    sorted: Vec<Value>,
    recent: BTreeSet<Value>,
    merged: OnceCell<Vec<Value>>,
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        match &self.items {
            Items::Own(items) => items,
            _ => self.indirect_items(),
        }
    }
}

impl Drop for List {
    /// This passes over words faster than a `Vec` does.
    fn drop(&mut self) {
        if let Items::Own(items) = &mut self.items {
            Value::truncate(items, 0);
        }
    }
}

impl List {
    pub(super) fn new(items: Vec<Value>) -> Rc<Self> {
        let summary = Summary::around(items.iter());
        Self::summed(items, summary)
    }

    /// `summary` must be that of the items.
    #[inline(always)]
    pub fn summed(items: Vec<Value>, summary: Summary) -> Rc<Self> {
        Self::of(Items::Own(items), summary)
    }

    #[inline(always)]
    fn of(items: Items, summary: Summary) -> Rc<Self> {
        Rc::new(Self { items, summary, known_fingerprint: Cell::new(0), attachment: None })
    }

    fn indirect_items(&self) -> &[Value] {
        match &self.items {
            Items::Own(items) => items,
            Items::Slice(whole, range) => &whole[range.start as usize..range.end as usize],
            Items::Growing(set) => {
                set.merged.get_or_init(|| set.sorted.iter().merge(&set.recent).cloned().collect())
            }
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.items {
            Items::Own(items) => items.len(),
            Items::Slice(_, range) => range.len(),
            Items::Growing(set) => set.sorted.len() + set.recent.len(),
        }
    }

    /// Makes the list this owner's alone, with `room` for more if it has to be copied.
    pub(super) fn edit(self: &mut Rc<Self>, room: usize) -> &mut Self {
        if Rc::get_mut(self).is_none() {
            let mut items = Vec::with_capacity(self.len() + room);
            items.extend(self.iter().map(Value::copied));
            *self = Self::of(Items::Own(items), self.summary);
        }
        let list = Rc::get_mut(self).expect("it has just been made unique");
        list.known_fingerprint.set(0);
        list.attachment = None;
        list
    }

    /// Gives the storage of a short list that has no other owner, to be filled with other items.
    /// `summary` must be theirs.
    #[inline(always)]
    pub fn emptied(self: &mut Rc<Self>, summary: Summary) -> Option<&mut Vec<Value>> {
        let list = Rc::get_mut(self).filter(|list| list.attachment.is_none())?;
        let Items::Own(items) = &mut list.items else { return None };
        (items.capacity() <= 2 * LONG).then_some(())?;
        (list.summary, list.known_fingerprint) = (summary, Cell::new(0));
        Value::truncate(items, 0);
        Some(items)
    }

    fn own_items(&mut self) -> &mut Vec<Value> {
        match &mut self.items {
            Items::Own(_) => {}
            Items::Growing(set) if set.merged.get().is_some() => {
                self.items = Items::Own(set.merged.take().unwrap_or_default())
            }
            _ => self.items = Items::Own(self.to_vec()),
        }
        let Items::Own(items) = &mut self.items else {
            unreachable!("they have just been made so")
        };
        items
    }

    /// The items around a slice and its range among them, if nothing else holds those items.
    fn surroundings(&mut self) -> Option<(&mut Vec<Value>, &mut Range<u32>)> {
        let Items::Slice(whole, range) = &mut self.items else { return None };
        Some((Rc::get_mut(whole)?.own_items(), range))
    }

    pub fn slice(self: &Rc<Self>, places: Range<usize>) -> Rc<Self> {
        let (whole, offset) = match &self.items {
            Items::Slice(whole, range) => (whole, range.start),
            _ => (self, 0),
        };
        let kept = &self[places.clone()];
        // A short slice must not keep a long list alive.
        if kept.len() < LONG.max(whole.len() / 4) {
            return Self::new(kept.iter().map(Value::copied).collect());
        }
        let gone = Summary::around(self[..places.start].iter().chain(&self[places.end..]));
        let range = offset + places.start as u32..offset + places.end as u32;
        Self::of(Items::Slice(whole.clone(), range), self.summary.without(gone, kept.iter()))
    }

    pub fn append(self: &mut Rc<Self>, later: &Self) {
        if later.is_empty() && self.attachment.is_none() {
            return;
        }
        let list = self.edit(later.len());
        list.summary = list.summary.beside(later.summary);
        if let Some((items, range)) = list.surroundings() {
            items.truncate(range.end as usize);
            items.extend_from_slice(later);
            range.end += later.len() as u32;
        } else {
            list.own_items().extend(later.iter().map(Value::copied));
        }
    }

    pub fn prepend(self: &mut Rc<Self>, earlier: &Self) {
        let list = self.edit(0);
        list.summary = list.summary.beside(earlier.summary);
        if let Some((items, range)) = list.surroundings()
            && let Some(start) = range.start.checked_sub(earlier.len() as u32)
        {
            items[start as usize..range.start as usize].clone_from_slice(earlier);
            range.start = start;
            return;
        }
        let room = list.len();
        let mut items = vec![Value::Unset; room];
        items.extend(earlier.iter().chain(list.iter()).cloned());
        let range = room as u32..items.len() as u32;
        list.items = Items::Slice(Self::of(Items::Own(items), list.summary), range);
    }

    pub fn replace(self: &mut Rc<Self>, place: usize, item: Value) {
        let list = self.edit(0);
        list.summary = list.summary.with(&item);
        let old = std::mem::replace(&mut list.own_items()[place], item);
        list.summary = list.summary.without(Summary::around([&old].into_iter()), list.iter());
    }

    /// The items must be those of a set.
    pub(super) fn has_member(&self, member: &Value) -> bool {
        match &self.items {
            Items::Growing(set) => {
                set.sorted.binary_search(member).is_ok() || set.recent.contains(member)
            }
            _ => self.binary_search(member).is_ok(),
        }
    }

    /// The items must be those of a set.
    pub(super) fn insert_member(&mut self, member: Value) {
        const MOST_SHIFTED: usize = 256;
        let summary = self.summary.with(&member);
        if let Items::Growing(set) = &mut self.items
            && set.merged.get().is_none()
        {
            if set.sorted.binary_search(&member).is_err() && set.recent.insert(member) {
                self.summary = summary;
            }
            return;
        }
        let members = self.own_items();
        let Err(place) = members.binary_search(&member) else { return };
        if members.len() - place <= MOST_SHIFTED {
            members.insert(place, member);
        } else {
            let sorted = std::mem::take(members);
            let set = GrowingSet { sorted, recent: [member].into(), merged: OnceCell::new() };
            self.items = Items::Growing(Box::new(set));
        }
        self.summary = summary;
    }

    /// The items must be those of a set.
    pub(super) fn remove_member(&mut self, member: &Value) {
        let members = self.own_items();
        if let Ok(place) = members.binary_search(member) {
            members.remove(place);
            self.summary = self.summary.without(Summary::around([member].into_iter()), self.iter());
        }
    }

    /// Drops what only served to add members quickly.
    pub fn settle(self: &mut Rc<Self>) {
        self.edit(0).own_items();
    }
}
