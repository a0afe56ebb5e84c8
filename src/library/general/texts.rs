//! Turning values into text, and printing.

use dashu_base::Gcd;
use itertools::Itertools;

use crate::diagnostic::{Result, error};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long, too_many_digits};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::number;
use crate::math::decimal::{MAX_DIGITS, NumberFault, fixed, parse_number};
use crate::math::{Integer, Rational, over_common_denominator};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("text(x)", |call| Ok(call.value("x").to_text()?.into()))
            .about("A value as it would be written; a text stays as it is.")
            .example("assert text(3/2) == \"3/2\""),
        Builtin::new("number(text)", read_number)
            .about("The exact number that a text spells, as a decimal, a fraction or a percentage.")
            .example("assert number(\"-7/2\") == -3.5 and number(\"20%\") == 1/5"),
        Builtin::new("join(xs, separator?)", join)
            .about("The `text` of each item, with `separator` between them.")
            .example("assert join([1, \"a\"], \", \") == \"1, a\""),
        Builtin::new("split(text, separator)", split)
            .about("The pieces of a text between its separators, empty ones included.")
            .example("assert split(\"a,,b\", \",\") == [\"a\", \"\", \"b\"]"),
        Builtin::new("percent(x, digits: 0)", percent)
            .about("A number as a percentage, rounded to that many decimal places.")
            .example("assert percent(1/3, digits: 1) == \"33.3%\""),
        Builtin::new("ratio(mix)", ratio)
            .about(
                "The numbers of a map or a list as the smallest whole numbers in the same \
                 proportion.",
            )
            .example("assert ratio({a: 0.3, b: 0.5, c: 0.2}) == \"3 : 5 : 2\""),
        Builtin::new("print(...values)", print)
            .about(
                "Prints one value as a bare expression would, or several on one line. It works \
                 inside functions too.",
            )
            .example("print(\"the value is\", value([[4, 1], [1, 2]]))"),
    ]
}

fn read_number(call: &mut Call) -> Result<Value> {
    call.get("text", |value, role| {
        let text = value.text(role)?.trim().replace('−', "-");
        let (digits, unit) = text.strip_suffix('%').map_or((&*text, 1), |digits| (digits, 100));
        match parse_number(digits) {
            Ok(number) => Ok((number / Rational::whole(unit)).into()),
            Err(NumberFault::TooLarge) => Err(too_many_digits()),
            Err(NumberFault::Malformed | NumberFault::ZeroDenominator) => {
                Err(error!(BadValue, "{} is not a number", value.brief())
                    .help("a number is written like `42`, `-7/2`, `0.5`, `1e-6` or `20%`"))
            }
        }
    })
}

fn join(call: &mut Call) -> Result<Value> {
    let separator = call.optional("separator", Value::text)?.unwrap_or("");
    let mut joined = String::new();
    for (place, item) in call.get("xs", Value::items_or_characters)?.iter().enumerate() {
        call.budget().check()?;
        joined += if place > 0 { separator } else { "" };
        joined += &item.to_text()?;
        if joined.len() > MAX_TEXT_BYTES {
            return Err(text_too_long());
        }
    }
    Ok(joined.into())
}

fn split(call: &mut Call) -> Result<Value> {
    let separator =
        call.get("separator", |separator, role| match separator.text(role)? {
            "" => Err(error!(BadValue, "{role} cannot be empty")
                .help("`list(text)` gives the characters")),
            separator => Ok(separator),
        })?;
    let pieces = call.get("text", Value::text)?.split(separator);
    check_items(pieces.clone().count())?;
    Ok(Value::list(pieces))
}

fn percent(call: &mut Call) -> Result<Value> {
    let digits = Some(call.get("digits", Value::count)?)
        .filter(|&digits| digits <= MAX_DIGITS)
        .ok_or_else(too_many_digits)?;
    Ok(format!("{}%", fixed(&(number(call, "x")? * Rational::whole(100)), digits)).into())
}

fn ratio(call: &mut Call) -> Result<Value> {
    let shares = call.get("mix", |mix, role| {
        let exact = |share: &Value| share.exact("each share").cloned();
        match mix {
            Value::Map(map) => map.values().map(exact).collect::<Result<Vec<_>>>(),
            Value::List(list) => list.iter().map(exact).collect(),
            _ => Err(mix.mismatch(role, "a map or a list of numbers")),
        }
    })?;
    let (wholes, _) = over_common_denominator(&shares);
    let common = wholes
        .iter()
        .filter(|whole| !whole.is_zero())
        .fold(Integer::ZERO, |common, whole| Gcd::gcd(&common, whole).into());
    if common.is_zero() {
        return Err(error!(BadValue, "a ratio needs a number that is not 0"));
    }
    Ok(wholes.iter().map(|whole| (whole / &common).to_string()).join(" : ").into())
}

fn print(call: &mut Call) -> Result<Value> {
    let shown = match call.rest() {
        [only] => only.clone(),
        several => several.iter().map(Value::to_text).collect::<Result<Vec<_>>>()?.join(" ").into(),
    };
    call.machine.show(&shown).map(|()| Value::Nothing)
}
