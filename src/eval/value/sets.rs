//! Sets: one word of bits where a universe of 64 holds all the members, and otherwise a sorted
//! list. Each set has one of these forms only, so equality and hashing go by form.

use std::cmp::Ordering;

use super::{List, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOp {
    Union,
    Difference,
    Intersection,
}

/// What the bits of a small set stand for, in rising order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Universe {
    /// The whole numbers from 0 to 63. The empty set is of this kind.
    Numbers,
    /// The pairs of whole numbers from 0 to 7.
    Cells,
}

impl Universe {
    #[inline(always)]
    pub fn member(self, place: u32) -> Value {
        match self {
            Self::Numbers => i64::from(place).into(),
            Self::Cells => {
                let (x, y) = Self::cell(place);
                Value::shared_pair(x, y).expect("every cell is shared")
            }
        }
    }

    #[inline]
    pub fn cell(place: u32) -> (i64, i64) {
        (i64::from(place / 8), i64::from(place % 8))
    }

    /// This is 0 for a pair that is no cell.
    #[inline]
    pub fn cell_bit(x: i64, y: i64) -> u64 {
        if (0..8).contains(&(x | y)) { 1 << (8 * x + y) } else { 0 }
    }

    pub(super) fn members(self, mut bits: u64) -> Vec<Value> {
        Vec::from_iter((0..bits.count_ones()).map(|_| {
            let place = bits.trailing_zeros();
            bits &= bits - 1;
            self.member(place)
        }))
    }
}

/// Orders two sets of one universe as their sorted lists are ordered.
pub(super) fn compare_bits(left: u64, right: u64) -> Ordering {
    let differing = left ^ right;
    let first = differing & differing.wrapping_neg();
    match (left & first != 0, right & first != 0) {
        (false, false) => Ordering::Equal,
        (true, _) => first.cmp(&right),
        (_, true) => left.cmp(&first),
    }
}

impl Value {
    pub const EMPTY_SET: Self = Self::SmallSet(0);

    #[inline(always)]
    fn small(universe: Universe, bits: u64) -> Self {
        if universe == Universe::Cells && bits != 0 {
            Self::Cells(bits)
        } else {
            Self::SmallSet(bits)
        }
    }

    #[inline(always)]
    pub fn as_small(&self) -> Option<(Universe, u64)> {
        match *self {
            Self::SmallSet(bits) => Some((Universe::Numbers, bits)),
            Self::Cells(bits) => Some((Universe::Cells, bits)),
            _ => None,
        }
    }

    /// Its bit in a small set, if it can be in one.
    #[inline(always)]
    fn small_bit(&self) -> Option<(Universe, u64)> {
        match self {
            Self::List(pair) => pair.as_cell().map(|(x, y)| (Universe::Cells, 1 << (8 * x + y))),
            _ => {
                let member = self.as_i64().filter(|member| (0..64).contains(member))?;
                Some((Universe::Numbers, 1 << member))
            }
        }
    }

    /// The set of these members, if it is a small one.
    #[inline(always)]
    pub fn small_set<'a>(mut members: impl Iterator<Item = &'a Value>) -> Option<Self> {
        let Some(first) = members.next() else { return Some(Self::EMPTY_SET) };
        let (universe, mut bits) = first.small_bit()?;
        for member in members {
            bits |= member.small_bit().filter(|(own, _)| *own == universe)?.1;
        }
        Some(Self::small(universe, bits))
    }

    /// The members must have passed `check_key`.
    pub fn set(mut members: Vec<Value>) -> Self {
        Self::small_set(members.iter()).unwrap_or_else(|| {
            members.sort();
            members.dedup();
            Self::Set(List::new(members))
        })
    }

    /// The members must be in strictly rising order.
    pub fn sorted_set(members: Vec<Value>) -> Self {
        Self::small_set(members.iter().rev()).unwrap_or_else(|| Self::Set(List::new(members)))
    }

    /// Gives `None` unless it is a set. The item must be exact.
    #[inline]
    pub fn has_member(&self, item: &Value) -> Option<bool> {
        match self {
            _ if let Some((universe, bits)) = self.as_small() => {
                Some(item.small_bit().is_some_and(|(own, bit)| own == universe && bits & bit != 0))
            }
            Self::Set(members) => Some(members.has_member(item)),
            _ => None,
        }
    }

    /// The set with one more member, if both sets are small.
    #[inline(always)]
    pub fn small_with(&self, member: &Value) -> Option<Self> {
        let ((universe, bits), (own, bit)) = (self.as_small()?, member.small_bit()?);
        (own == universe || bits == 0).then(|| Self::small(own, bits | bit))
    }

    /// Adds a member to a set. The member must have passed `check_key`.
    pub fn insert(&mut self, member: Value) {
        if let Some(small) = self.small_with(&member) {
            return *self = small;
        }
        if let Some((universe, bits)) = self.as_small() {
            *self = Self::Set(List::new(universe.members(bits)));
        }
        if let Self::Set(members) = self {
            members.edit(1).insert_member(member);
        }
    }

    /// Takes a member from a set.
    pub fn remove(&mut self, member: &Value) {
        if let Self::Set(members) = self {
            members.edit(0).remove_member(member);
            Self::small_set(members.iter().rev()).into_iter().for_each(|small| *self = small);
        } else if let Some(((universe, bits), (own, bit))) = self.as_small().zip(member.small_bit())
            && own == universe
        {
            *self = Self::small(universe, bits & !bit);
        }
    }

    /// Gives `None` unless both sets and the result are small.
    #[inline(always)]
    pub fn combine_small_sets(&self, op: SetOp, other: &Self) -> Option<Self> {
        let ((own, left), (others, right)) = self.as_small().zip(other.as_small())?;
        if own != others && left != 0 && right != 0 {
            return None;
        }
        let bits = match op {
            SetOp::Union => left | right,
            SetOp::Difference => left & !right,
            SetOp::Intersection => left & right,
        };
        let universe = if left == 0 { others } else { own };
        Some(Self::small(universe, bits))
    }

    /// Both must be sets. A few members are added to a larger set, or taken from it, in place.
    pub fn combine_sets(self, op: SetOp, other: Self) -> Self {
        if let Some(small) = self.combine_small_sets(op, &other) {
            return small;
        }
        let is_swapped = op == SetOp::Union && self.length() < other.length();
        let (mut left, right) = if is_swapped { (other, self) } else { (self, other) };
        let right = right.as_items().unwrap_or_default();
        match (op, &mut left) {
            (SetOp::Union, Self::Set(members)) if right.len() <= 2 + members.len() / 8 => {
                let members = members.edit(right.len());
                right.iter().for_each(|member| members.insert_member(member.clone()));
                left
            }
            (SetOp::Difference, Self::Set(_)) if right.len() <= 4 => {
                right.iter().for_each(|member| left.remove(member));
                left
            }
            _ => Self::sorted_set(merged(op, &left.as_items().unwrap_or_default(), &right)),
        }
    }
}

fn merged(op: SetOp, mut left: &[Value], mut right: &[Value]) -> Vec<Value> {
    let mut kept = Vec::with_capacity(left.len());
    while let (Some(first), Some(second)) = (left.first(), right.first()) {
        let order = first.cmp(second);
        match (order, op) {
            (Ordering::Less, SetOp::Union | SetOp::Difference)
            | (Ordering::Equal, SetOp::Union | SetOp::Intersection) => kept.push(first.copied()),
            (Ordering::Greater, SetOp::Union) => kept.push(second.copied()),
            _ => {}
        }
        (left, right) = (&left[usize::from(order.is_le())..], &right[usize::from(order.is_ge())..]);
    }
    if op != SetOp::Intersection {
        kept.extend_from_slice(left);
    }
    if op == SetOp::Union {
        kept.extend_from_slice(right);
    }
    kept
}
