//! The arithmetic operators, on numbers and on whatever else they join.

use std::cmp::Ordering;

use dashu_base::UnsignedAbs;

use crate::diagnostic::{Diagnostic, Result, error, warning};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long, too_many_digits};
use crate::eval::value::{Map, SetOp, Value, in_doubt};
use crate::math::decimal::MAX_BITS;
use crate::math::{Approximate, Integer, Rational, RealNumber};
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// Tests two words against the `orders` of a comparison.
#[inline(always)]
pub(super) fn are_in_order(orders: u8, left: i64, right: i64) -> bool {
    orders >> (left.cmp(&right) as i8 + 1) & 1 == 1
}

/// `None` where the result is not a word, or is an error.
#[inline(always)]
pub(super) fn on_words(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::Modulo if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::Power => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}

/// Combines small sets, or fractions of words. `None` stands for anything else, or an error.
#[inline(always)]
pub(super) fn on_inline(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match left {
        Value::SmallSet(_) | Value::Cells(_) => left.combine_small_sets(set_op(op)?, right),
        _ => Value::returned(on_fractions(op, left, right)),
    }
}

#[inline(never)]
fn on_fractions(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    let applies = !matches!(op, BinaryOp::Range | BinaryOp::Power | BinaryOp::Intersect);
    (applies && left.is_inline() && right.is_inline()).then_some(())?;
    exact(op, left.as_exact()?, right.as_exact()?).ok()
}

#[inline]
fn set_op(op: BinaryOp) -> Option<SetOp> {
    match op {
        BinaryOp::Add => Some(SetOp::Union),
        BinaryOp::Subtract => Some(SetOp::Difference),
        BinaryOp::Intersect => Some(SetOp::Intersection),
        _ => None,
    }
}

pub(super) fn sign(op: UnaryOp, operand: &Value) -> Result<Value> {
    match (op, operand) {
        (UnaryOp::Minus, Value::Number(number)) => Ok((-number).into()),
        (UnaryOp::Minus, Value::Approximate(number)) => (-&**number).try_into(),
        (UnaryOp::Minus, Value::Formula(own)) => Ok(Value::of_formula(-&own.formula, &own.letters)),
        (UnaryOp::Minus, Value::Position(sum)) => Ok(sum.position.negated().into()),
        (UnaryOp::Minus, Value::Form(value)) => value.negated(),
        (UnaryOp::Plus, Value::Position(_) | Value::Form(_)) => Ok(operand.clone()),
        (UnaryOp::Plus, _) if operand.is_number() => Ok(operand.clone()),
        _ => Err(operand.mismatch("what follows a sign", "a number")),
    }
}

/// A collection that has no other owner is changed in place.
pub fn binary(op: BinaryOp, left: Value, right: Value) -> Result<Value> {
    let is_prepended = right.is_worth_reusing() && left.length() < right.length();
    let joined = match (op, left, right) {
        (BinaryOp::Add, Value::Text(mut left), Value::Text(right)) => {
            if left.len() + right.len() > MAX_TEXT_BYTES {
                return Err(text_too_long());
            }
            left.append(&right);
            return Ok(Value::Text(left));
        }
        (BinaryOp::Add, Value::List(mut left), Value::List(mut right)) => {
            check_items(left.len() + right.len())?;
            Value::List(if is_prepended {
                right.prepend(&left);
                right
            } else {
                left.append(&right);
                left
            })
        }
        (BinaryOp::Add, Value::Map(mut left), Value::Map(right)) if !right.is_empty() => {
            right.iter().for_each(|(key, value)| left.put(key.clone(), value.clone()));
            Value::Map(left)
        }
        (BinaryOp::Add, Value::Map(left), Value::Map(_)) => Value::map(left.iter()),
        (_, left, right) => match set_op(op).filter(|_| left.is_set() && right.is_set()) {
            Some(op) => left.combine_sets(op, right),
            None => return scalar(op, &left, &right),
        },
    };
    check_items(joined.length().unwrap_or(0))?;
    joined.within_limits()
}

fn scalar(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    match (op, left, right) {
        (BinaryOp::Range, ..) => range(left, right),
        (BinaryOp::Power, Value::Number(base), Value::Number(exponent)) => power(base, exponent),
        (BinaryOp::Intersect, ..) => join(op, left, right),
        (_, Value::Number(left), Value::Number(right)) => exact(op, left, right),
        _ if let Some((operands, letters)) = left.formulas(right)? => {
            super::formulas::combine(op, operands, letters)
        }
        _ => match left.as_real().zip(right.as_real()) {
            Some((base, _)) if let (BinaryOp::Power, Value::Number(exponent)) = (op, right) => {
                real_power(&base, exponent)
            }
            Some((left, right)) => approximate(op, &left, &right),
            None => join(op, left, right),
        },
    }
}

fn division_by_zero() -> Diagnostic {
    error!(Arithmetic, "division by zero")
}

pub fn within_digits(number: Rational) -> Result<Value> {
    if number.as_words().is_none() && number.bits() > MAX_BITS {
        Err(too_many_digits())
    } else {
        Ok(number.into())
    }
}

fn exact(op: BinaryOp, left: &Rational, right: &Rational) -> Result<Value> {
    within_digits(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        _ if right.is_zero() => return Err(division_by_zero()),
        BinaryOp::Divide => left / right,
        _ => left - right * (left / right).floor(),
    })
}

fn approximate(op: BinaryOp, left: &RealNumber, right: &RealNumber) -> Result<Value> {
    Value::try_from(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Power => float_power(left, **right)?.into(),
        _ if right.sign().answer.is_eq() => return Err(division_by_zero()),
        BinaryOp::Divide => left / right,
        _ => {
            let quotient = left / right;
            Value::try_from(quotient.clone())?;
            let times = quotient.floor_of(&Rational::ONE, &Rational::ZERO);
            let remainder = left - &(right * &(&times.answer).into());
            if times.is_certain {
                remainder
            } else {
                Approximate::unbounded(remainder.value).into()
            }
        }
    })
}

fn float_power(base: &RealNumber, exponent: Approximate) -> Result<Approximate> {
    match base.sign().answer {
        Ordering::Less if exponent.value.fract() != 0.0 => Err(no_real_power()),
        Ordering::Equal if exponent.value < 0.0 => Err(division_by_zero()),
        _ => Ok(base.powf(exponent)),
    }
}

pub fn real_power(base: &RealNumber, exponent: &Rational) -> Result<Value> {
    base.power(exponent, float_power(base, exponent.into())?).try_into()
}

/// Warns where `+` gets two maps of probabilities for numbers, since it does not add their outcomes.
pub(super) fn merged_dice(one: &Map, other: &Map) -> Option<Diagnostic> {
    let is_die = |map: &Map| {
        let weights = map.iter().map(|(outcome, weight)| {
            outcome.as_exact().and(weight.as_exact()).filter(|weight| weight.is_positive())
        });
        map.len() > 1 && weights.sum::<Option<Rational>>().is_some_and(|total| total.is_one())
    };
    // The second is tested first, since a map often grows by one entry at a time.
    (is_die(other) && is_die(one)).then(|| {
        warning!(Suspicious, "`+` merges the entries of two maps, and does not add two rolls")
            .help("for the total of two dice, write `dice(\"2d6\")`")
    })
}

/// Warns where numbers with known bounds give a result without one, as a divisor near zero does.
pub(super) fn lost_bound(
    op: BinaryOp,
    operands: [&Value; 2],
    result: &Value,
) -> Option<Diagnostic> {
    let is_unbounded =
        |value: &Value| matches!(value, Value::Approximate(number) if number.bound.is_infinite());
    (is_unbounded(result) && !operands.into_iter().any(is_unbounded)).then(|| {
        let [left, right] = operands.map(Value::with_bound);
        in_doubt(&format!("what {left} {} {right} is", op.symbol()))
    })
}

/// The natural logarithm of a positive number, however large, small or close to 1.
pub fn logarithm(number: &Rational) -> Approximate {
    let excess = Approximate::from(&(number - Rational::ONE));
    if excess.value.abs() < 0.5 {
        return excess.map_monotone(f64::ln_1p);
    }
    let (mantissa, twos) = number.to_scaled_f64();
    let mantissa = Approximate::within(mantissa, 4.0 * f64::EPSILON * mantissa);
    let ln_2 = Approximate::within(std::f64::consts::LN_2, f64::EPSILON);
    mantissa.map_monotone(f64::ln) + Approximate::within(twos as f64, 0.0) * ln_2
}

fn no_real_power() -> Diagnostic {
    error!(Arithmetic, "a negative number has no such root or power")
}

/// Exact wherever the result is rational.
pub fn power(base: &Rational, exponent: &Rational) -> Result<Value> {
    if base.is_zero() {
        return if exponent.is_negative() {
            Err(division_by_zero())
        } else {
            Ok(i64::from(exponent.is_zero()).into())
        };
    }
    let (times, degree) = (exponent.numerator(), exponent.denominator());
    if base.is_negative() && &degree % 2 == 0 {
        return Err(no_real_power());
    }
    let sign = if base.is_negative() && &times % 2 != 0 { -1 } else { 1 };
    let size = base.abs();
    if size.is_one() {
        return Ok(sign.into());
    }
    let Some(root) = exact_root(&size, &degree) else {
        let result = if size.to_f64().is_normal() {
            Approximate::from(&size).powf(exponent.into())
        } else {
            (logarithm(&size) * exponent.into()).map_monotone(f64::exp)
        };
        let result = RealNumber::from(&size).power(exponent, result);
        return if sign < 0 { -&result } else { result }.try_into();
    };
    let count = usize::try_from(times.unsigned_abs())
        .ok()
        .filter(|count| count.saturating_mul(root.bits() - 1) <= MAX_BITS);
    let result = root.pow(count.ok_or_else(too_many_digits)?) * Rational::whole(sign);
    within_digits(if exponent.is_negative() { result.recip() } else { result })
}

fn exact_root(size: &Rational, degree: &Integer) -> Option<Rational> {
    let degree = usize::try_from(degree).ok().filter(|&degree| degree <= size.bits())?;
    if degree == 1 {
        return Some(size.clone());
    }
    let root =
        |whole: Integer| Some(whole.nth_root(degree)).filter(|root| root.pow(degree) == whole);
    Some(Rational::from_integers(root(size.numerator())?, root(size.denominator())?))
}

/// The first number of a range and how many it holds.
pub(super) fn range_extent(from: &Value, to: &Value) -> Result<(Rational, usize)> {
    if let Some(count) =
        from.as_i64().zip(to.as_i64()).and_then(|(from, to)| to.checked_sub(from)?.checked_add(1))
    {
        return Ok((from.exact("an end of a range")?.clone(), usize::try_from(count).unwrap_or(0)));
    }
    let end = |end: &Value| {
        end.integer("an end of a range").map_err(|error| match end {
            Value::Formula(_) => error,
            _ => error.help("use `floor` or `ceil`, or `range(from, to, step)`"),
        })
    };
    let (from, to) = (end(from)?, end(to)?);
    let count = (to - &from + Integer::ONE).max(Integer::ZERO);
    Ok((from.into(), usize::try_from(count).unwrap_or(usize::MAX)))
}

fn range(from: &Value, to: &Value) -> Result<Value> {
    let (first, count) = range_extent(from, to)?;
    check_items(count)?;
    check_items(count.saturating_mul(first.bits() / 64))?;
    Ok(Value::list((0..count).map(|step| &first + Rational::from(step))))
}

/// Adds and subtracts positions and their values.
fn join(op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    let is_summand =
        |value: &Value| matches!(value, Value::Position(_) | Value::Form(_) | Value::Number(_));
    let joined = match (op, left, right) {
        (BinaryOp::Add, Value::Position(sum), other)
        | (BinaryOp::Add, other, Value::Position(sum))
            if is_summand(other) =>
        {
            let other = other.as_position()?;
            check_items(sum.position.parts().len() + other.parts().len())?;
            Some(sum.position.plus(&other).into())
        }
        (BinaryOp::Multiply, Value::Form(value), Value::Number(count))
        | (BinaryOp::Multiply, Value::Number(count), Value::Form(value)) => {
            Some(value.times(count)?)
        }
        (BinaryOp::Add, Value::Form(value), other) | (BinaryOp::Add, other, Value::Form(value)) => {
            Some(value.plus(other)?)
        }
        (BinaryOp::Subtract, ..) if is_summand(left) && is_summand(right) => {
            Some(join(BinaryOp::Add, left, &sign(UnaryOp::Minus, right)?)?)
        }
        _ => None,
    };
    joined.ok_or_else(|| mismatch(op, left, right))?.within_limits()
}

fn mismatch(op: BinaryOp, left: &Value, right: &Value) -> Diagnostic {
    let either = |is: fn(&Value) -> bool| is(left) || is(right);
    let hint = match op {
        _ if either(|side| matches!(side, Value::Truth(_))) && op == BinaryOp::Intersect => {
            Some("`and` joins conditions")
        }
        _ if either(|side| matches!(side, Value::Truth(_))) => {
            Some("turn a condition into a number with `if c then 1 else 0`")
        }
        BinaryOp::Multiply
            if either(|side| matches!(side, Value::Position(_) | Value::Form(_))) =>
        {
            Some("for three copies side by side, write `sum([p for _ in 1..3])`")
        }
        _ if either(|side| matches!(side, Value::Position(_))) && either(Value::is_number) => {
            Some("a position adds to a position, a value or an exact number")
        }
        BinaryOp::Add
            if either(|side| matches!(side, Value::Text(_))) && either(Value::is_number) =>
        {
            Some("insert a value into a text with braces: \"cost {c}\"")
        }
        BinaryOp::Add
            if either(|side| matches!(side, Value::SmallSet(0)))
                && either(|side| matches!(side, Value::Map(_))) =>
        {
            Some("the empty map is written `{:}`")
        }
        BinaryOp::Subtract if matches!(left, Value::Map(_)) => {
            Some("leave keys out with a comprehension: `{k: m[k] for k in m if k not in s}`")
        }
        BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Intersect if either(Value::is_set) => {
            Some("both sides must be sets: write `{x}` for one item, or `set(xs)` for a list")
        }
        BinaryOp::Add if either(|side| matches!(side, Value::List(_))) => {
            Some("`+` joins two lists: write `[x]` for one item")
        }
        _ if either(|side| matches!(side, Value::List(_))) => {
            Some("work item by item with a comprehension: `[2 * x for x in xs]`")
        }
        _ => None,
    };
    error!(
        WrongType,
        "`{}` does not apply to {} and {}",
        op.symbol(),
        left.described(),
        right.described()
    )
    .maybe_help(hint.map(Into::into))
}
