//! `tune`: the parameters that give the mix a designer wants.

use std::rc::Rc;

use itertools::chain;

use super::thresholds::searched_game;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Machine, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::claims::exact;
use crate::math::Rational;
use crate::math::decimal::{fixed, power_of_ten, significant};
use crate::math::simplest::shortest_decimal;
use crate::render::numbers::{compact, decimal, percentage, share_cells, with_decimal};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::balance::tune::{self, Goal, Tuned, negligible};

/// A parameter prints as a decimal if it has at most this many digits on each side of the point.
const MOST_PLACES: i64 = 12;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("tune(f, target, vary)", tune)
            .about(
                "Searches for parameters of `f` at which the first player's optimal mix is \
                 `target`, which is `{move: share}` for some or all moves. `vary` is `{parameter: \
                 [low, high]}`. Gives `{parameters, mix, distance}`. The distance is the largest \
                 gap between the target and any optimal mix: 0 proves that the target is met, and \
                 any other distance is the best that was found.",
            )
            .example(
                "let even = tune(x => [[x, 0], [0, 3]], target: {1: 1/4}, vary: {x: [1, \
                 20]})\nassert even.parameters == {x: 9} and even.distance == 0",
            ),
    ]
}

fn bounds(name: &Value, range: &Value) -> Result<[Rational; 2]> {
    let role = format!("the range of `{}`", name.label());
    let misshapen = || range.mismatch(&role, "a list `[low, high]`");
    let Value::List(ends) = range else { return Err(misshapen()) };
    let [low, high] = &ends[..] else {
        return Err(misshapen().help("give only its two ends, with a comma between"));
    };
    match [low.exact(&role)?.clone(), high.exact(&role)?.clone()] {
        [low, high] if low > high => {
            Err(error!(BadValue, "{role} ends before it starts: {}", range.brief()))
        }
        ends => Ok(ends),
    }
}

fn shares(target: &Value, game: &Strategic) -> Result<Vec<Option<Rational>>> {
    let mut shares = vec![None; game.moves[0].len()];
    for (label, share) in target.entries("the target")?.iter() {
        let number = share.exact(format_args!("the share of `{}`", label.label()))?;
        if number.is_negative() {
            return Err(error!(
                BadMix,
                "the share of `{}` is negative: {}",
                label.label(),
                share.brief()
            ));
        }
        shares[game.find_move(0, label)?] = Some(number.clone());
    }
    let total: Rational = shares.iter().flatten().sum();
    if total > Rational::ONE || !total.is_one() && shares.iter().all(Option::is_some) {
        let error =
            error!(BadMix, "the target's shares add up to {}, not 1", Value::from(total).brief());
        return Err(error.help(
            "write shares as `1/3` or `25%`, and leave out the moves that may take the rest",
        ));
    }
    Ok(shares)
}

fn game_at(
    call: &mut Call,
    function: &Value,
    names: &[String],
    point: &[Rational],
) -> Result<Rc<Strategic>> {
    let result =
        call.machine.call_by_name(function, names, point.iter().map(Value::from), call.span);
    searched_game(call, result)
}

fn tune(call: &mut Call) -> Result<Value> {
    let function = call.get("f", Value::function)?.clone();
    let (varied, names, bounds): (Vec<Value>, Vec<String>, Vec<_>) =
        call.get("vary", |value, role| {
            let parameter = |(name, range): (&Value, &Value)| {
                Ok((
                    name.clone(),
                    name.text("a parameter's name")?.to_string(),
                    bounds(name, range)?,
                ))
            };
            value.entries(role)?.iter().map(parameter).collect()
        })?;
    let defaults = Machine::written_defaults(&function, &names);
    let start = |([low, high], default): (&[Rational; 2], &Option<Rational>)| match default {
        Some(default) => default.clone().clamp(low.clone(), high.clone()),
        // Without a default, the search starts from a round number near the middle.
        None => {
            let middle = (low + high) / Rational::whole(2);
            let reach = (high - low) / Rational::whole(10);
            shortest_decimal(&(&middle - &reach), &(&middle + &reach), &middle)
        }
    };
    let start = Vec::from_iter(bounds.iter().zip(&defaults).map(start));
    let first = game_at(call, &function, &names, &start)?;
    let goal =
        Goal { shares: call.get("target", |target, _| shares(target, &first))?, bounds, start };
    let budget = call.budget().clone();
    let mut family = |point: &[Rational]| {
        let game = game_at(call, &function, &names, point)?;
        if game.moves != first.moves {
            let error = error!(
                BadValue,
                "the game's moves change with its parameters, but `tune` needs fixed moves"
            );
            return Err(call.blame("f", error));
        }
        Ok(game.model.view(0).clone())
    };
    let tuned = tune::tune(&goal, &mut family, &budget)?;
    let varied = Labels::from_iter(varied);
    let fields = [
        ("parameters", varied.paired(&tuned.parameters)),
        ("mix", first.moves[0].paired(&tuned.optimum.mixes[0])),
        ("distance", (&tuned.distance).into()),
    ];
    Ok(Value::map(fields).shown_as(move |_| layout(&first, &varied, &defaults, &goal, &tuned)))
}

fn layout(
    game: &Strategic,
    names: &Labels,
    defaults: &[Option<Rational>],
    goal: &Goal,
    tuned: &Checked<Tuned>,
) -> Document {
    let is_near = tuned.distance <= negligible();
    let (lead, mut claim) = if tuned.distance.is_zero() {
        ("The target is met exactly:".into(), "every optimal mix has the target's shares")
    } else if is_near {
        let lead = "The target is met to within a ten-millionth of a percentage point:";
        (lead.into(), "the parameters that meet it exactly may be irrational")
    } else {
        let points = significant(&(&tuned.distance * Rational::whole(100)), 3);
        let lead =
            format!("The target was not met. The best found is off by {points} percentage points:");
        (lead, "the search is not exhaustive, so other parameters may come nearer")
    };
    let wanted = goal.shares.iter().flatten().filter(|share| share.is_positive());
    let is_even = wanted.clone().sum::<Rational>().is_one() && wanted.count().is_multiple_of(2);
    if is_even && game.is_symmetric() && !tuned.distance.is_zero() {
        claim = "in a symmetric game a unique optimal mix uses an odd number of moves, so aim for \
                 `viable(g, within:)` instead";
    }
    let has_defaults = defaults.iter().any(Option::is_some);
    let parameter = |(place, value): (usize, &Rational)| {
        let was = has_defaults
            .then(|| Cell::number(defaults[place].as_ref().map_or_else(String::new, plain)));
        let is_at_bound = !is_near && goal.bounds[place].contains(value);
        let note = Cell::text(if is_at_bound { "at the end of its range" } else { "" });
        chain!([Cell::text(names.name(place))], was, [Cell::number(plain(value)), note]).collect()
    };
    let share = |(choice, share): (usize, &Rational)| {
        let target =
            Cell::number(goal.shares[choice].as_ref().map_or_else(String::new, percentage));
        chain([Cell::text(game.moves[0].name(choice)), target], share_cells(share)).collect()
    };
    let mix = &tuned.optimum.mixes[0];
    let header = chain!(["parameter"], has_defaults.then_some("was"), ["set to", ""]);
    let document = Document::default()
        .paragraph(lead)
        .table(header, tuned.parameters.iter().enumerate().map(parameter))
        .table(["move", "target", "share", ""], mix.iter().enumerate().take(MOST_ROWS).map(share));
    exact(
        left_out(document, mix.len(), MOST_ROWS, "moves"),
        tuned,
        claim,
        chain(&tuned.parameters, mix),
    )
}

/// Writes a number as a decimal if that loses nothing, and otherwise as a fraction.
fn plain(number: &Rational) -> String {
    if let Some(places) =
        (0..=MOST_PLACES).find(|&places| (number * power_of_ten(places)).is_integer())
        && number.abs() < power_of_ten(MOST_PLACES)
    {
        return fixed(number, places as usize);
    }
    let digits = decimal(number);
    if digits.contains('…') && !compact(number).contains('…') {
        with_decimal(number)
    } else {
        digits
    }
}
