//! Sets: one word of bits for small whole numbers, and otherwise a sorted list.

use std::cmp::Ordering;

use super::{List, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOp {
    Union,
    Difference,
    Intersection,
}

pub(super) fn small_members(mut bits: u64) -> impl ExactSizeIterator<Item = Value> {
    (0..bits.count_ones()).map(move |_| {
        let member = bits.trailing_zeros();
        bits &= bits - 1;
        Value::from(i64::from(member))
    })
}

impl Value {
    /// Its bit in a small set, if it can be in one.
    #[inline]
    pub fn small_bit(&self) -> Option<u64> {
        self.as_i64().filter(|member| (0..64).contains(member)).map(|member| 1 << member)
    }

    /// The members must have passed `check_key`.
    pub fn set(mut members: Vec<Value>) -> Self {
        members.sort();
        members.dedup();
        Self::sorted_set(members)
    }

    /// The members must be in strictly rising order.
    pub fn sorted_set(members: Vec<Value>) -> Self {
        match members.iter().try_fold(0, |bits, member| Some(bits | member.small_bit()?)) {
            Some(bits) => Self::SmallSet(bits),
            None => Self::Set(List::new(members)),
        }
    }

    /// Gives `None` unless both are sets.
    pub fn combine_sets(&self, op: SetOp, other: &Self) -> Option<Self> {
        if let (Self::SmallSet(left), Self::SmallSet(right)) = (self, other) {
            return Some(Self::SmallSet(match op {
                SetOp::Union => left | right,
                SetOp::Difference => left & !right,
                SetOp::Intersection => left & right,
            }));
        }
        let left = self.is_set().then(|| self.as_items())??;
        let right = other.is_set().then(|| other.as_items())??;
        let (mut left, mut right, mut kept) =
            (&left[..], &right[..], Vec::with_capacity(left.len()));
        while let (Some(first), Some(second)) = (left.first(), right.first()) {
            let order = first.cmp(second);
            match (order, op) {
                (Ordering::Less, SetOp::Union | SetOp::Difference)
                | (Ordering::Equal, SetOp::Union | SetOp::Intersection) => kept.push(first.clone()),
                (Ordering::Greater, SetOp::Union) => kept.push(second.clone()),
                _ => {}
            }
            (left, right) =
                (&left[usize::from(order.is_le())..], &right[usize::from(order.is_ge())..]);
        }
        if op != SetOp::Intersection {
            kept.extend_from_slice(left);
        }
        if op == SetOp::Union {
            kept.extend_from_slice(right);
        }
        Some(Self::sorted_set(kept))
    }
}
