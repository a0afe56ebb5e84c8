//! Functions of whole numbers.

use num_integer::Integer as _;

use super::collections::operands;
use crate::diagnostic::{Result, error};
use crate::eval::arithmetic::within_digits;
use crate::eval::limits::too_many_digits;
use crate::eval::{Builtin, Call, Value};
use crate::math::decimal::MAX_BITS;
use crate::math::{Budget, Integer, Rational, bit_length};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("gcd(...numbers)", |call| combined(call, Integer::ZERO, Integer::gcd))
            .about("The greatest common divisor of one collection or of several arguments.")
            .example("assert gcd(12, 18) == 6 and gcd([0, 0]) == 0"),
        Builtin::new("lcm(...numbers)", |call| combined(call, Integer::ONE, Integer::lcm))
            .about("The least common multiple of one collection or of several arguments.")
            .example("assert lcm(1..6) == 60"),
        Builtin::new("factorial(n)", factorial)
            .about("The product of the numbers from 1 to `n`.")
            .example("assert factorial(5) == 120"),
        Builtin::new("binomial(n, k)", binomial)
            .about(
                "The number of ways to choose `k` things from `n`, which is 0 if `k` is above `n`.",
            )
            .example("assert binomial(52, 2) == 1326"),
        Builtin::new("digits(n, base: 10)", digits)
            .about("The digits of a whole number from 0 up, the most significant first.")
            .example("assert digits(6, base: 2) == [1, 1, 0]"),
        Builtin::new("mex(xs)", mex)
            .about("The least whole number from 0 up that is not among the items.")
            .example("assert mex([0, 1, 3]) == 2"),
    ]
}

fn limited(number: Integer) -> Result<Integer> {
    if bit_length(&number) > MAX_BITS { Err(too_many_digits()) } else { Ok(number) }
}

fn combined(
    call: &mut Call,
    empty: Integer,
    combine: fn(&Integer, &Integer) -> Integer,
) -> Result<Value> {
    let total = operands(call).iter().try_fold(empty, |total, number| {
        call.budget().check()?;
        let number = number.integer(format_args!("each number in `{}`", call.name()))?;
        limited(if number.is_zero() && total.is_zero() { total } else { combine(&total, &number) })
    })?;
    Ok(Rational::from(total).abs().into())
}

fn factorial(call: &mut Call) -> Result<Value> {
    let product =
        (1..=call.get("n", Value::count)?).try_fold(Integer::ONE, |product, factor| {
            call.budget().check()?;
            limited(product * factor)
        })?;
    within_digits(product.into())
}

pub(super) fn choices(total: &Integer, chosen: usize, budget: &Budget) -> Result<Integer> {
    (0..chosen).try_fold(Integer::ONE, |ways, earlier| {
        budget.check()?;
        limited(ways * (total - earlier) / (earlier + 1))
    })
}

fn binomial(call: &mut Call) -> Result<Value> {
    let total = call.get("n", Value::natural)?;
    let chosen = call.get("k", Value::natural)?;
    if chosen > total {
        return Ok(0i64.into());
    }
    // Each of these steps at least doubles the result.
    let steps =
        usize::try_from((&total - &chosen).min(chosen)).ok().filter(|&steps| steps <= MAX_BITS);
    within_digits(choices(&total, steps.ok_or_else(too_many_digits)?, call.budget())?.into())
}

fn digits(call: &mut Call) -> Result<Value> {
    let mut rest = call.get("n", Value::natural)?;
    let base = call.get("base", |base, role| match base.natural(role)? {
        base if base > Integer::ONE => Ok(base),
        _ => Err(error!(BadValue, "{role} must be at least 2, but it is {}", base.brief())),
    })?;
    let mut digits = Vec::new();
    while digits.is_empty() || !rest.is_zero() {
        call.budget().check()?;
        let digit;
        (rest, digit) = rest.div_rem(&base);
        digits.push(Rational::from(digit));
    }
    Ok(Value::list(digits.into_iter().rev()))
}

fn mex(call: &mut Call) -> Result<Value> {
    call.get("xs", |values, role| {
        let values = values.items(role)?;
        let mut is_present = vec![false; values.len()];
        for value in values.iter() {
            let place = usize::try_from(value.integer(format_args!("each item of {role}"))?);
            if let Ok(place) = place
                && place < values.len()
            {
                is_present[place] = true;
            }
        }
        Ok(is_present.into_iter().take_while(|&is_present| is_present).count().into())
    })
}
