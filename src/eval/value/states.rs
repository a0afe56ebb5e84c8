//! Numbers the states of a search: each is a tag and some values.
//!
//! A state is packed into a few bytes, so it takes far less memory than its values, and is hashed
//! and compared without following a pointer. What does not pack, such as a map or a function, is
//! kept once and packed as its number. So are the tuples and words inside a collection, since a
//! board has few different ones.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Value;

/// A byte below `WORD` is a whole number, counted from this one.
const LEAST_SMALL: i64 = -8;
const WORD: u8 = 0xF6;
const SHORT: u8 = 0xF7;
const NUMBERS: u8 = 0xF8;
const CELLS: u8 = 0xF9;
const TEXT: u8 = 0xFA;
const LIST: u8 = 0xFB;
const SET: u8 = 0xFC;
const SHARED: u8 = 0xFD;
const FALSE: u8 = 0xFE;
const TRUE: u8 = 0xFF;
/// A longer collection or text is shared.
const LONGEST: usize = u8::MAX as usize;
const KEY_BYTES: usize = 12;
const BYTES_PER_STATE: usize = 44;
const BYTES_PER_SHARED: usize = 128;

#[derive(Default)]
pub struct States {
    bytes: Vec<u8>,
    /// Each state starts at one of these places in `bytes`.
    starts: Vec<usize>,
    numbers: HashMap<Key, u32, BuildHasherDefault<Unmixed>>,
    shared: IndexSet<Value, FxBuildHasher>,
}

/// A short state is its own key, so finding it reads nothing else. A longer one has a mark that no
/// tag starts with, and its hash, which is counted up past any other state's.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key([u32; KEY_BYTES / 4]);

/// States whose last numbers are close are met together, so they share a line of the cache.
impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let whole = self.0.iter().rfold(0, |high, &word| high << 32 | u128::from(word));
        let last = (whole | 1).ilog2() / 8 * 8;
        let offset = whole >> last & 7;
        let hash = FxBuildHasher.hash_one(whole ^ offset << last);
        // The table takes the place from the lowest bits, and a check from the highest.
        state.write_u64(hash.wrapping_add(offset as u64 * (1 << 57 | 1)));
    }
}

#[derive(Default)]
struct Unmixed(u64);

impl Hasher for Unmixed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key writes one word")
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Packed<'a> {
    states: &'a States,
    rest: &'a [u8],
}

impl States {
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Estimates the memory in use.
    pub fn memory(&self) -> usize {
        self.bytes.len() + self.count() * BYTES_PER_STATE + self.shared.len() * BYTES_PER_SHARED
    }

    #[inline]
    pub fn share(&mut self, value: &Value) -> usize {
        self.shared.get_index_of(value).unwrap_or_else(|| self.shared.insert_full(value.clone()).0)
    }

    pub fn shared(&self, number: usize) -> &Value {
        &self.shared[number]
    }

    /// The numbers count up from 0. States with one tag must have as many values.
    #[inline]
    pub fn number<'a>(&mut self, tag: usize, values: impl Iterator<Item = &'a Value>) -> u32 {
        let start = self.bytes.len();
        self.pack_word(tag as i64);
        values.for_each(|value| self.pack(value, false));
        let end = self.bytes.len();
        let is_short = end - start <= KEY_BYTES;
        self.bytes.extend_from_slice(&[0; KEY_BYTES]);
        let (known, packed) = (&self.bytes[..start], &self.bytes[start..end]);
        let mut key = if is_short {
            let (words, _) = self.bytes[start..].as_chunks();
            Key(std::array::from_fn(|place| u32::from_le_bytes(words[place])))
        } else {
            let hash = FxBuildHasher.hash_one(packed);
            Key([u32::MAX, (hash >> 32) as u32, hash as u32])
        };
        // No state's bytes are the start of another's.
        let is_same = |other: u32| known[self.starts[other as usize]..].starts_with(packed);
        while let Some(&found) = self.numbers.get(&key) {
            if is_short || is_same(found) {
                self.bytes.truncate(start);
                return found;
            }
            key.0[2] = key.0[2].wrapping_add(1);
        }
        let number = self.starts.len() as u32;
        self.numbers.insert(key, number);
        self.starts.push(start);
        self.bytes.truncate(end);
        number
    }

    /// Gives the tag, and the values to read.
    pub fn unpack(&self, number: u32) -> (usize, Packed<'_>) {
        let mut packed = Packed { states: self, rest: &self.bytes[self.starts[number as usize]..] };
        (packed.next_count(), packed)
    }

    #[inline(always)]
    fn pack_word(&mut self, word: i64) {
        match (as_byte(word), i16::try_from(word)) {
            (small @ ..WORD, _) => self.bytes.push(small),
            (_, Ok(short)) => self.pack_marked(SHORT, short.to_le_bytes()),
            _ => self.pack_marked(WORD, word.to_le_bytes()),
        }
    }

    #[inline(always)]
    fn pack_marked<const N: usize>(&mut self, mark: u8, bytes: [u8; N]) {
        self.bytes.push(mark);
        self.bytes.extend_from_slice(&bytes);
    }

    #[inline(always)]
    fn pack(&mut self, value: &Value, is_inner: bool) {
        match value {
            _ if let Some(word) = value.as_i64() => self.pack_word(word),
            Value::SmallSet(bits) => self.pack_marked(NUMBERS, bits.to_le_bytes()),
            Value::Cells(bits) => self.pack_marked(CELLS, bits.to_le_bytes()),
            _ => self.pack_other(value, is_inner),
        }
    }

    fn pack_other(&mut self, value: &Value, is_inner: bool) {
        match value {
            Value::Truth(truth) => self.bytes.push(if *truth { TRUE } else { FALSE }),
            Value::Text(text) if text.len() <= if is_inner { 1 } else { LONGEST } => {
                self.pack_marked(TEXT, [text.len() as u8]);
                self.bytes.extend_from_slice(text.as_bytes());
            }
            Value::List(items) | Value::Set(items)
                if items.summary.items as usize <= LONGEST
                    && !(is_inner && items.spelling().is_some()) =>
            {
                self.pack_marked(if value.is_set() { SET } else { LIST }, [items.len() as u8]);
                let start = self.bytes.len();
                self.bytes.extend(items.iter().map(|item| item.as_i64().map_or(WORD, as_byte)));
                if self.bytes[start..].contains(&WORD) {
                    self.bytes.truncate(start);
                    items.iter().for_each(|item| self.pack(item, true));
                }
            }
            _ => {
                let number = self.share(value);
                self.bytes.push(SHARED);
                self.pack_word(number as i64);
            }
        }
    }
}

/// Gives `WORD` for a number that needs more than a byte.
#[inline(always)]
fn as_byte(word: i64) -> u8 {
    (word.wrapping_sub(LEAST_SMALL) as u64).min(WORD.into()) as u8
}

impl Packed<'_> {
    pub fn next_value(&mut self) -> Value {
        match self.next_bytes() {
            [small @ ..WORD] => (i64::from(small) + LEAST_SMALL).into(),
            [SHORT] => i64::from(i16::from_le_bytes(self.next_bytes())).into(),
            [WORD] => i64::from_le_bytes(self.next_bytes()).into(),
            [NUMBERS] => Value::SmallSet(u64::from_le_bytes(self.next_bytes())),
            [CELLS] => Value::Cells(u64::from_le_bytes(self.next_bytes())),
            [TEXT] => {
                let [length] = self.next_bytes();
                let text = self.rest.split_off(..length.into()).expect("a text is packed whole");
                match *text {
                    [only] => char::from(only).into(),
                    _ => String::from_utf8_lossy(text).into_owned().into(),
                }
            }
            [LIST] => Value::from_items(self.next_items()),
            [SET] => Value::sorted_set(self.next_items()),
            [SHARED] => self.states.shared(self.next_count()).clone(),
            [truth @ (FALSE | TRUE)] => (truth == TRUE).into(),
        }
    }

    fn next_items(&mut self) -> Vec<Value> {
        let [count] = self.next_bytes();
        (0..count).map(|_| self.next_value()).collect()
    }

    fn next_count(&mut self) -> usize {
        self.next_value().as_i64().expect("a number was packed") as usize
    }

    fn next_bytes<const N: usize>(&mut self) -> [u8; N] {
        let (bytes, rest) = self.rest.split_first_chunk().expect("a value is packed whole");
        self.rest = rest;
        *bytes
    }
}
