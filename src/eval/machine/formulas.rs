//! Arithmetic on formulas.

use std::rc::Rc;

use crate::diagnostic::{Result, error};
use crate::eval::value::{SET_HINT, Value, needs_numbers, without_roots};
use crate::math::algebra::{Formula, Letters, Signs};
use crate::syntax::ast::BinaryOp;

pub(super) fn combine(
    op: BinaryOp,
    [left, right]: [Formula; 2],
    letters: &Rc<Letters>,
) -> Result<Value> {
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / divisor(right, letters)?,
        BinaryOp::Power => power(left, &right, letters)?,
        _ => return Err(needs_numbers(format_args!("a formula cannot go into `{}`", op.symbol()))),
    };
    Ok(Value::of_formula(within_size(result)?, letters))
}

fn within_size(formula: Formula) -> Result<Formula> {
    if formula.is_unwieldy() {
        return Err(error!(TooLarge, "this formula is too long to work with").help(SET_HINT));
    }
    Ok(formula)
}

/// It is tested before anything cancels.
fn divisor(formula: Formula, letters: &Letters) -> Result<Formula> {
    match letters.is(&formula, Signs::ZERO)? {
        true if formula.is_zero() => Err(error!(Arithmetic, "division by zero")),
        true => Err(error!(Arithmetic, "division by zero: {} is 0", letters.book(&formula))),
        false => Ok(formula),
    }
}

fn power(base: Formula, exponent: &Formula, letters: &Letters) -> Result<Formula> {
    let Some(exponent) = exponent.as_number() else {
        return Err(needs_numbers(format_args!(
            "the formula {} cannot be an exponent",
            letters.book(exponent)
        )));
    };
    if !exponent.is_integer() {
        let error = needs_numbers(format_args!(
            "the formula {} can only have a whole power",
            letters.book(&base)
        ));
        return Err(error.help(without_roots(&base, letters)));
    }
    let base = if exponent.is_negative() { Formula::ONE / divisor(base, letters)? } else { base };
    let times = exponent.abs().as_usize().unwrap_or(usize::MAX);
    (0..times).try_fold(Formula::ONE, |power, _| within_size(power * &base))
}
