//! Functions of numbers.

use crate::diagnostic::{Result, error};
use crate::eval::arithmetic::{logarithm, power, within_digits};
use crate::eval::limits::too_many_digits;
use crate::eval::value::{Comparer, in_doubt, needs_numbers, without_roots};
use crate::eval::{Builtin, Call, Shortcut, Value};
use crate::library::shared::arguments::number;
use crate::math::algebra::{Condition, Decided, Formula, Letters, Signs};
use crate::math::decimal::{MAX_DIGITS, power_of_ten};
use crate::math::{Approximate, Budget, Integer, Rational};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("abs(x)", abs).with_letters(|call| signed(call, |x, letters| Ok(if letters.is(&x, Signs::NEGATIVE)? { -&x } else { x })))
            .shortcut(Shortcut::One(exact_abs))
            .about("The absolute value.")
            .example("assert abs(-3/2) == 3/2"),
        Builtin::new("sign(x)", sign).with_letters(|call| signed(call, |x, letters| Ok((&Rational::whole(letters.sign(&x)?.into())).into())))
            .shortcut(Shortcut::One(exact_sign))
            .about("-1 for a negative number, 1 for a positive one, and 0 for 0.")
            .example("assert sign(2 - 5) == -1"),
        Builtin::new("floor(x)", |call| whole_part(call, Rounding::Down))
            .shortcut(Shortcut::One(|x| Some(Rounding::Down.apply(x.as_exact()?).into())))
            .about("The largest whole number that is not above `x`.")
            .example("assert floor(-7/2) == -4"),
        Builtin::new("ceil(x)", |call| whole_part(call, Rounding::Up))
            .shortcut(Shortcut::One(|x| Some(Rounding::Up.apply(x.as_exact()?).into())))
            .about("The smallest whole number that is not below `x`.")
            .example("assert ceil(7/2) == 4"),
        Builtin::new("round(x, digits: 0)", round)
            .about(
                "The nearest number with that many decimal places, halves going away from zero. \
                 The result is always exact.",
            )
            .example("assert round(sqrt(2), digits: 2) == 1.41"),
        Builtin::new("sqrt(x)", sqrt).with_letters(no_root)
            .about("The square root: exact where it is rational, and otherwise approximate.")
            .example("assert sqrt(9/4) == 3/2"),
        Builtin::new("exp(x)", exp).with_letters(no_root)
            .about("e to the power `x`; approximate except at 0.")
            .example("assert near(exp(1), 2.718281828)"),
        Builtin::new("ln(x)", ln).with_letters(no_root)
            .about("The natural logarithm; approximate except at 1.")
            .example("assert near(ln(8) / ln(2), 3)"),
        Builtin::new("xor(...numbers)", xor)
            .about(
                "The nim-sum of whole numbers from 0 up, given as one collection or as several \
                 arguments.",
            )
            .example("assert xor(2, 8, 13) == 7"),
        Builtin::new("interval(from, to?)", interval)
            .about(
                "The real numbers between two ends, both included. Without `to` there is no upper \
                 end. It gives a player real-valued moves, and `in` tests a number.",
            )
            .example(
                "game cournot {\n  moves = interval(0)\n  symmetric payoffs(q, rival) = q * (12 - q - \
                 rival)\n}\nassert pure_nash(cournot) == [{row: 4, column: 4}]",
            ),
        Builtin::new("near(a, b, within: 1e-9)", near)
            .about(
                "Whether two numbers differ by no more than `within`. Lists and maps are compared \
                 item by item.",
            )
            .example("assert near([1/3, sqrt(2)], [0.333, 1.414], within: 0.001)"),
    ]
}

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
}

impl Rounding {
    fn apply(self, number: &Rational) -> Rational {
        match self {
            Self::Down => number.floor(),
            Self::Up => number.ceil(),
            Self::Nearest => number.round(),
        }
    }
}

/// Rounds `x * scale` to a whole number. It warns if the known digits of `x` do not decide that.
fn rounded(call: &mut Call, scale: &Rational, rounding: Rounding) -> Result<Rational> {
    let Value::Approximate(real) = call.value("x").clone() else {
        return Ok(rounding.apply(&(number(call, "x")? * scale)));
    };
    let (is_mirrored, shift) = match rounding {
        Rounding::Down => (false, Rational::ZERO),
        Rounding::Up => (true, Rational::ZERO),
        Rounding::Nearest => (real.value < 0.0, Rational::new(1, 2)),
    };
    let verdict =
        if is_mirrored { (-&*real).floor_of(scale, &shift) } else { real.floor_of(scale, &shift) };
    let shown = call.value("x").with_bound();
    let is_known = verdict.is_certain && real.bound.is_finite();
    if !is_known && real.value.abs() >= 1e15 && !matches!(rounding, Rounding::Nearest) {
        return Err(error!(
            Approximate,
            "{shown} is approximate, and too large for its last digits to be known"
        ));
    }
    let doubt = (!verdict.is_certain).then(|| in_doubt(&format!("which way {shown} is rounded")));
    call.machine.warn(doubt, call.span);
    Ok(if is_mirrored { -verdict.answer } else { verdict.answer })
}

fn whole_part(call: &mut Call, rounding: Rounding) -> Result<Value> {
    Ok(rounded(call, &Rational::ONE, rounding)?.into())
}

fn round(call: &mut Call) -> Result<Value> {
    let digits = i64::try_from(call.get("digits", Value::integer)?)
        .ok()
        .filter(|digits| digits.unsigned_abs() <= MAX_DIGITS as u64);
    let scale = power_of_ten(digits.ok_or_else(too_many_digits)?);
    within_digits(rounded(call, &scale, Rounding::Nearest)? / scale)
}

fn on_exact(call: &Call, apply: fn(&Value) -> Option<Value>) -> Result<Value> {
    call.get("x", |value, role| apply(value).ok_or_else(|| value.mismatch(role, "a number")))
}

fn exact_sign(number: &Value) -> Option<Value> {
    Some(number.as_exact()?.signum().into())
}

fn exact_abs(number: &Value) -> Option<Value> {
    Some(number.as_exact()?.abs().into())
}

fn sign(call: &mut Call) -> Result<Value> {
    let Value::Approximate(real) = call.value("x") else {
        return on_exact(call, exact_sign);
    };
    let verdict = real.sign();
    let question = format!("the sign of {}", call.value("x").with_bound());
    call.machine.warn((!verdict.is_certain).then(|| in_doubt(&question)), call.span);
    Ok((verdict.answer as i64).into())
}

fn abs(call: &mut Call) -> Result<Value> {
    match call.value("x") {
        Value::Approximate(number) => number.abs().try_into(),
        _ => on_exact(call, exact_abs),
    }
}

fn sqrt(call: &mut Call) -> Result<Value> {
    let square = number(call, "x")?;
    match call.value("x") {
        value if square.is_negative() => {
            Err(error!(Arithmetic, "{} is negative, so it has no square root", value.brief()))
        }
        Value::Approximate(square) => square
            .power(&Rational::new(1, 2), square.map_monotone(|end| end.max(0.0).sqrt()))
            .try_into(),
        _ => power(&square, &Rational::new(1, 2)),
    }
}

fn exp(call: &mut Call) -> Result<Value> {
    let exponent = number(call, "x")?;
    match call.value("x") {
        Value::Approximate(exponent) => exponent.map_monotone(f64::exp).try_into(),
        _ if exponent.is_zero() => Ok(1i64.into()),
        _ => Approximate::from(&exponent).map_monotone(f64::exp).try_into(),
    }
}

fn ln(call: &mut Call) -> Result<Value> {
    let argument = number(call, "x")?;
    match call.value("x") {
        value if !argument.is_positive() => {
            Err(error!(Arithmetic, "{} is not above zero, so it has no logarithm", value.brief()))
        }
        Value::Approximate(argument) => argument.map_monotone(f64::ln).try_into(),
        _ if argument.is_one() => Ok(0i64.into()),
        _ => logarithm(&argument).try_into(),
    }
}

fn xor(call: &mut Call) -> Result<Value> {
    let numbers = super::collections::operands(call);
    let total = numbers.iter().try_fold(Integer::ZERO, |total, number| {
        number.natural("each number in `xor`").map(|number| total ^ number)
    })?;
    Ok(Rational::from(total).into())
}

fn near(call: &mut Call) -> Result<Value> {
    let within = number(call, "within")?;
    if within.is_negative() {
        return Err(call.blame("within", error!(BadValue, "`within` cannot be negative")));
    }
    are_near(call.value("a"), call.value("b"), &within, call.budget()).map(Value::from)
}

fn are_near(left: &Value, right: &Value, within: &Rational, budget: &Budget) -> Result<bool> {
    budget.check()?;
    let all = |pairs: &mut dyn Iterator<Item = (&Value, Option<&Value>)>| {
        let mut verdicts = pairs.map(|(left, right)| {
            right.map_or(Ok(false), |right| are_near(left, right, within, budget))
        });
        verdicts.find(|verdict| *verdict != Ok(true)).unwrap_or(Ok(true))
    };
    match (left, right) {
        (Value::List(left), Value::List(right)) => {
            Ok(left.len() == right.len() && all(&mut left.iter().zip(right.iter().map(Some)))?)
        }
        (Value::Map(left), Value::Map(right)) => Ok(left.len() == right.len()
            && all(&mut left.iter().map(|(key, value)| (value, right.get(key))))?),
        _ if let Some(([one, other], letters)) = left.formulas(right)? => {
            let gaps =
                [&one - &other, other - one].map(|gap| Condition::at_least(&within.into(), &gap));
            Ok(letters.all_hold(&gaps)?)
        }
        _ => match left.as_rational().zip(right.as_rational()) {
            Some((left, right)) => Ok((left - right).abs() <= *within),
            None => Comparer::new(budget).equals(left, right),
        },
    }
}

fn signed(call: &mut Call, apply: fn(Formula, &Letters) -> Decided<Formula>) -> Result<Value> {
    let letters = call.letters();
    Ok(Value::of_formula(apply(call.get("x", Value::formula)?, &letters)?, &letters))
}

fn no_root(call: &mut Call) -> Result<Value> {
    let error = needs_numbers(format_args!(
        "{} cannot go into `{}`",
        call.value("x").described(),
        call.name()
    ));
    Err(call
        .blame("x", error.help(without_roots(&call.get("x", Value::formula)?, &call.letters()))))
}

fn interval(call: &mut Call) -> Result<Value> {
    let from = call.get("from", Value::formula)?;
    if let Some(to) = call.optional("to", Value::formula)?
        && call.letters().is(&(to - from), Signs::NEGATIVE)?
    {
        let [from, to] = ["from", "to"].map(|end| call.value(end).brief());
        return Err(error!(
            BadValue,
            "the ends of this interval are crossed: {from} is above {to}"
        ));
    }
    let to = if call.is_absent("to") { Value::Nothing } else { call.value("to").clone() };
    Ok(Value::Interval([call.value("from").clone(), to].into()))
}
