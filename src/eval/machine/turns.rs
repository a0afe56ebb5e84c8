//! The state of a `for`, as two values, so that it can wait in the slots of a frame.
//!
//! | The first is | The second is |
//! | --- | --- |
//! | The last number of a range, which is never listed | The number taken last |
//! | A list or a set | How many items have been taken |
//! | A small set | One more than the place of the bit taken last |

use super::arithmetic::range_extent;
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Result, Span};
use crate::eval::code::{Node, NodeKind};
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::BinaryOp;

pub type Turns = [Value; 2];

pub(super) fn of_range(first: &Value, last: &Value) -> Result<Turns> {
    let (first, _) = range_extent(first, last)?;
    Ok([last.clone(), (first - Rational::ONE).into()])
}

/// The place of the first bit from `from` on.
#[inline(always)]
pub(super) fn next_bit(bits: u64, from: i64) -> Option<u32> {
    let rest = bits.checked_shr(from as u32).filter(|&rest| rest != 0)?;
    Some(from as u32 + rest.trailing_zeros())
}

/// Takes the next number of a range of words, if there is one.
#[inline(always)]
pub(super) fn count_on([source, cursor]: &mut Turns) -> Option<i64> {
    let (last, taken) = source.as_i64().zip(cursor.as_i64_mut())?;
    (*taken < last).then(|| {
        *taken += 1;
        *taken
    })
}

/// Takes the next item. After the last, the loop lets go of its collection.
#[inline(always)]
pub fn advance(turns: &mut Turns) -> Option<Value> {
    if let Some(number) = count_on(turns) {
        return Some(number.into());
    }
    let [source, cursor] = turns;
    let Some(taken) = cursor.as_i64_mut() else { return Value::returned(advance_far(turns)) };
    match &*source {
        _ if source.as_i64().is_some() => return None,
        Value::List(items) | Value::Set(items) => {
            if let Some(item) = items.get(*taken as usize) {
                *taken += 1;
                return Some(item.copied());
            }
        }
        _ if let Some((universe, bits)) = source.as_small() => {
            if let Some(place) = next_bit(bits, *taken) {
                *taken = i64::from(place) + 1;
                return Some(universe.member(place));
            }
        }
        _ => return Value::returned(advance_far(turns)),
    }
    source.clear();
    None
}

/// The range reaches beyond machine words.
#[cold]
fn advance_far([source, cursor]: &mut Turns) -> Option<Value> {
    let (Value::Number(last), Value::Number(taken)) = (source, &mut *cursor) else { return None };
    (taken < last).then(|| *taken += Rational::ONE)?;
    Some(cursor.clone())
}

/// The item that was taken last.
pub(super) fn latest(turns: &[Value]) -> Value {
    let place = || turns[1].as_i64().unwrap_or(1) - 1;
    match &turns[0] {
        Value::List(items) | Value::Set(items) => items[place() as usize].clone(),
        set if let Some((universe, _)) = set.as_small() => universe.member(place() as u32),
        _ => turns[1].clone(),
    }
}

impl Machine {
    pub(in crate::eval) fn turns(&mut self, collection: &Node, frame: &Frame) -> Result<Turns> {
        if let NodeKind::Binary(BinaryOp::Range, ends) = &collection.kind {
            return of_range(&self.eval(&ends[0], frame)?, &self.eval(&ends[1], frame)?)
                .at(collection.span);
        }
        let items = self.eval(collection, frame)?;
        self.turns_over(items, collection.span)
    }

    pub(super) fn turns_over(&self, collection: Value, span: Span) -> Result<Turns> {
        if collection.is_set() || matches!(collection, Value::List(_)) {
            return Ok([collection, 0usize.into()]);
        }
        let items = collection.items_or_characters("what `for` goes through").map_err(|error| {
            let hint = || format!("to count, write a range: `1..{}`", self.sources.text(span));
            error.at(span).maybe_help(collection.is_number().then(hint))
        })?;
        Ok([Value::from_items(items.into_owned()), 0usize.into()])
    }

    /// Says which item a loop had reached.
    #[cold]
    pub(super) fn in_turn(&self, error: Diagnostic, pattern: Span, item: &Value) -> Diagnostic {
        const MOST_LABELS: usize = 8;
        if error.related.len() >= MOST_LABELS
            || error.related.iter().any(|label| label.span == pattern)
        {
            return error;
        }
        error.related(pattern, format!("with {} = {}", self.sources.text(pattern), item.brief()))
    }
}
