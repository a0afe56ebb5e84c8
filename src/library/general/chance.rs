//! Dice, draws and means.

use super::dice;
use crate::diagnostic::{Result, error};
use crate::eval::arithmetic::binary;
use crate::eval::limits::check_items;
use crate::eval::{Builtin, Call, Role, Value};
use crate::library::combinatorial;
use crate::math::Rational;
use crate::math::random::Random;
use crate::syntax::ast::BinaryOp;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("dice(roll)", |call| {
            let totals = call.get("roll", |roll, role| dice::totals(roll.text(role)?, call.budget()))?;
            Ok(Value::map(totals))
        })
        .about(
            "`{total: probability}` for a roll such as `\"2d6+3\"`, in rising order, as `chance` \
             takes it. `4d6kh3` keeps the highest three of four dice, and `2d20kl1` the lowest one.",
        )
        .example("assert dice(\"2d6\")[7] == 1/6 and dice(\"2d20kh1\")[20] == 39/400"),
        Builtin::new("mean(x)", mean)
            .about("The mean of a list of numbers, or of a map from numbers to their weights. For a position \
                 or a value, it is the mean value: what each of many copies is worth.")
            .example("assert mean([1, 2, 6]) == 3 and mean(dice(\"2d6+3\")) == 10"),
        Builtin::new("sample(xs, count, seed: 1)", sample)
            .about(
                "A list of independent draws from a collection, or from a map of weights. One \
                 `seed` always gives the same draws.",
            )
            .example("assert sample(1..6, 5, seed: 1) == [4, 5, 6, 3, 3]"),
    ]
}

/// Each outcome with its share of the weights. The items of a collection weigh alike.
fn outcomes(given: &Value, role: Role) -> Result<Vec<(Value, Rational)>> {
    let weight = |(outcome, weight): (&Value, &Value)| match weight.exact("a weight")? {
        negative if negative.is_negative() => {
            Err(error!(BadMix, "`{}` has the negative weight {}", outcome.label(), weight.brief()))
        }
        weight => Ok((outcome.clone(), weight.clone())),
    };
    let mut outcomes = match given {
        Value::Map(weights) => weights.iter().map(weight).collect::<Result<_>>()?,
        _ => Vec::from_iter(given.items(role)?.iter().map(|item| (item.clone(), Rational::ONE))),
    };
    let total: Rational = outcomes.iter().map(|(_, weight)| weight).sum();
    if total.is_zero() {
        return Err(error!(
            BadValue,
            "{role} needs an item, or a weight above 0, but it is {}",
            given.brief()
        ));
    }
    outcomes.iter_mut().for_each(|(_, weight)| *weight = &*weight / &total);
    Ok(outcomes)
}

fn mean(call: &mut Call) -> Result<Value> {
    if combinatorial::is_position_or_value(call.value("x")) {
        return combinatorial::mean(call);
    }
    call.get("x", |given, role| {
        outcomes(given, role)?.into_iter().try_fold(0i64.into(), |total, (outcome, share)| {
            call.budget().check()?;
            if !outcome.is_number() {
                let hint = matches!(given, Value::Map(_))
                    .then(|| "for the mean of a map's values, write `mean(values(m))`".into());
                return Err(outcome.mismatch("what is averaged", "a number").maybe_help(hint));
            }
            binary(BinaryOp::Add, total, binary(BinaryOp::Multiply, outcome, share.into())?)
        })
    })
}

fn sample(call: &mut Call) -> Result<Value> {
    let count = call.get("count", Value::count)?;
    check_items(count)?;
    if count == 0 {
        return Ok(Value::from_items(Vec::new()));
    }
    let outcomes = call.get("xs", outcomes)?;
    let mut random = Random::new(call.get("seed", Value::count)? as u64);
    let ends = outcomes.iter().scan(Rational::ZERO, |total, (_, share)| {
        *total += share;
        Some(total.to_f64())
    });
    let ends = Vec::from_iter(ends);
    Ok(Value::list((0..count).map(|_| {
        let drawn = random.fraction();
        &outcomes[ends.partition_point(|&end| end <= drawn)].0
    })))
}
