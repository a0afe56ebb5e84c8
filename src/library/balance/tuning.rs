//! `tune`: the parameters that give the mix a designer wants.

use std::rc::Rc;

use super::layout as layouts;
use super::thresholds::in_search;
use crate::diagnostic::{Result, error};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Machine, Value};
use crate::library::shared::answers::Answered;
use crate::library::strategic::as_constant_sum;
use crate::math::Rational;
use crate::math::simplest::shortest_decimal;
use crate::solve::balance::tune::{self, Goal};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("tune(f, target, vary)", tune)
            .about("Parameters of `f` at which the first player's optimal mix is `target`, which is `{move: share}` for some or all moves. `vary` is `{parameter: [low, high]}`. Gives `{parameters, mix, distance}`, where `distance` is the exact largest gap from the target over all optimal mixes: 0 proves it met, and more is the best found.")
            .example("let even = tune(x => [[x, 0], [0, 3]], target: {1: 1/4}, vary: {x: [1, 20]})\nassert even.parameters == {x: 9} and even.distance == 0"),
    ]
}

fn bounds(name: &Value, range: &Value) -> Result<[Rational; 2]> {
    let role = format!("the range of `{}`", name.label());
    let Value::List(ends) = range else { return Err(range.mismatch(role, "a list `[low, high]`")) };
    let [low, high] = &ends[..] else {
        return Err(range
            .mismatch(role, "a list `[low, high]`")
            .help("give only its two ends, with a comma between"));
    };
    match [low.exact(&role)?.clone(), high.exact(&role)?.clone()] {
        [low, high] if low > high => Err(error!(BadValue, "{role} ends before it starts: {}", range.brief())),
        ends => Ok(ends),
    }
}

fn shares(target: &Value, game: &Strategic) -> Result<Vec<Option<Rational>>> {
    let mut shares = vec![None; game.moves[0].len()];
    for (label, share) in target.entries("the target")?.iter() {
        let number = share.exact(format_args!("the share of `{}`", label.label()))?;
        if number.is_negative() {
            return Err(error!(BadMix, "the share of `{}` is negative: {}", label.label(), share.brief()));
        }
        shares[game.find_move(0, label)?] = Some(number.clone());
    }
    let total: Rational = shares.iter().flatten().sum();
    if total > Rational::ONE || !total.is_one() && shares.iter().all(Option::is_some) {
        let error = error!(BadMix, "the target's shares add up to {}, not 1", Value::from(total).brief());
        return Err(
            error.help("write shares as `1/3` or `25%`, and leave out the moves that may take the rest")
        );
    }
    Ok(shares)
}

fn game_at(call: &mut Call, function: &Value, names: &[String], point: &[Rational]) -> Result<Rc<Strategic>> {
    let game = call
        .machine
        .call_by_name(function, names, point.iter().map(Value::from), call.span)
        .map_err(|error| in_search(call, error))?;
    as_constant_sum(&game, "the result of `f`", call.name()).map_err(|error| call.blame(0, error))
}

fn tune(call: &mut Call) -> Result<Value> {
    let function = call.get(0, Value::function)?.clone();
    let (varied, names, bounds): (Vec<Value>, Vec<String>, Vec<_>) = call.get(2, |value, role| {
        let parameter = |(name, range): (&Value, &Value)| {
            Ok((name.clone(), name.text("a parameter's name")?.to_string(), bounds(name, range)?))
        };
        value.entries(role)?.iter().map(parameter).collect()
    })?;
    let defaults = Machine::written_defaults(&function, &names);
    let start = |([low, high], default): (&[Rational; 2], &Option<Rational>)| match default {
        Some(default) => default.clone().clamp(low.clone(), high.clone()),
        None => {
            let (middle, reach) = ((low + high) / Rational::whole(2), (high - low) / Rational::whole(10));
            shortest_decimal(&(&middle - &reach), &(&middle + &reach), &middle)
        }
    };
    let start = Vec::from_iter(bounds.iter().zip(&defaults).map(start));
    let first = game_at(call, &function, &names, &start)?;
    let (goal, budget) = (
        Goal { shares: call.get(1, |target, _| shares(target, &first))?, bounds, start },
        call.budget().clone(),
    );
    let mut family = |point: &[Rational]| {
        let game = game_at(call, &function, &names, point)?;
        if game.moves != first.moves {
            return Err(call.blame(
                0,
                error!(
                    BadValue,
                    "the game's moves change with its parameters, but `tune` needs the same ones throughout"
                ),
            ));
        }
        Ok(game.model.view(0).clone())
    };
    let tuned = tune::tune(&goal, &mut family, &budget)?;
    let varied = Labels::from_iter(varied);
    let fields = [
        ("parameters", varied.paired(&tuned.parameters)),
        ("mix", first.moves[0].paired(&tuned.mixes[0])),
        ("distance", (&tuned.distance).into()),
    ];
    Ok(Value::map(fields).shown_as(move |_| layouts::tuned(&first, &varied, &defaults, &goal, &tuned)))
}
