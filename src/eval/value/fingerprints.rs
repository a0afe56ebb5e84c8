//! One word for each list, which makes tuples cheap to compare and boards cheap to hash.
//!
//! A list that can be spelt in eight bytes, such as `(3, 4)` or `("h", 1, 2)`, has that *spelling*
//! as its fingerprint. Spellings are in the order of their lists, so comparing two is comparing the
//! lists. Any other list has a hash, which is worked out once.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{List, Value};

/// A text and a list end with 0, and the bytes that start a value are in the order of the kinds.
const NOTHING: u8 = 1;
const FALSE: u8 = 2;
const NUMBERS: std::ops::Range<i64> = 4..TEXT as i64;
const ZERO: i64 = 0x40;
const TEXT: u8 = 0xF0;
const LIST: u8 = 0xF1;
/// No spelling starts with this byte.
const HASHED: u64 = 0xFF << 56;

#[derive(Default)]
struct Spelling {
    word: u64,
    bytes: u32,
}

impl Spelling {
    fn push(&mut self, byte: u8) -> Option<()> {
        self.word |= u64::from(byte) << 56u32.checked_sub(8 * self.bytes)?;
        self.bytes += 1;
        Some(())
    }

    fn items(&mut self, items: &[Value]) -> Option<()> {
        items.iter().try_for_each(|item| match item.as_i64() {
            Some(number) => {
                self.push(number.checked_add(ZERO).filter(|byte| NUMBERS.contains(byte))? as u8)
            }
            None => self.other(item),
        })
    }

    fn other(&mut self, item: &Value) -> Option<()> {
        match item {
            Value::Nothing => return self.push(NOTHING),
            Value::Truth(truth) => return self.push(FALSE + u8::from(*truth)),
            Value::Text(text) => {
                self.push(TEXT)?;
                text.bytes().try_for_each(|byte| self.push((byte != 0).then_some(byte)?))?;
            }
            Value::List(items) => {
                self.push(LIST)?;
                self.items(items)?;
            }
            _ => return None,
        }
        self.push(0)
    }
}

impl List {
    #[inline]
    pub(super) fn fingerprint(&self) -> u64 {
        match self.known_fingerprint.get() {
            0 => self.find_fingerprint(),
            known => known,
        }
    }

    fn find_fingerprint(&self) -> u64 {
        let mut spelling = Spelling::default();
        if self.summary.items > 8 || spelling.items(self).is_none() {
            let mut hasher = FxHasher::default();
            self[..].hash(&mut hasher);
            spelling.word = HASHED | hasher.finish();
        }
        self.known_fingerprint.set(spelling.word);
        spelling.word
    }

    #[inline]
    pub(super) fn spelling(&self) -> Option<u64> {
        (self.summary.items <= 8).then(|| self.fingerprint()).filter(|&word| word < HASHED)
    }

    /// The two numbers of a pair, if both are from 0 to 7.
    #[inline]
    pub(super) fn as_cell(&self) -> Option<(u64, u64)> {
        const ORIGIN: u64 = (ZERO as u64 * 0x0101) << 48;
        let offsets = self.spelling()? ^ ORIGIN;
        (offsets & !(0x0707 << 48) == 0).then_some((offsets >> 56, offsets >> 48 & 7))
    }
}

impl PartialEq for List {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.known_fingerprint.get(), other.known_fingerprint.get()) {
            (0, _) | (_, 0) => self.len() == other.len() && self[..] == other[..],
            (own, others) => own == others && (own < HASHED || self[..] == other[..]),
        }
    }
}

impl Eq for List {}
