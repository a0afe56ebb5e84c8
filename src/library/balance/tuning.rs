//! `tune`: the parameters that give the mix a designer wants.

use std::rc::Rc;

use itertools::{Itertools, chain};

use super::thresholds::searched_game;
use crate::diagnostic::{Code, Result, error};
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
use crate::solve::balance::tune::{self, Goal, Target, Tuned, negligible};

/// A parameter prints as a decimal if it has at most this many digits on each side of the point.
const MOST_PLACES: i64 = 12;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("tune(f, target, vary)", tune)
            .about(
                "Searches for parameters of `f` at which the first player's optimal mix is \
                 `target`, which is `{move: share}` for some or all moves, or `\"viable\"` to make \
                 the least tier as high as possible. `vary` is `{parameter: [low, high]}`; if the \
                 only parameter of `f` is not among them, it gets a map of them all. Gives \
                 `{parameters, mix, distance}`. The distance is the largest gap between the target \
                 and any optimal mix, or between the value and a tier: 0 proves that the target is \
                 met, and any other distance is the best that was found.",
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

fn target(target: &Value, game: &Strategic) -> Result<Target> {
    match target {
        Value::Text(word) if word.as_str() == "viable" => return Ok(Target::Viable),
        Value::Map(_) => {}
        _ => return Err(target.mismatch("the target", "a map of shares, or \"viable\"")),
    }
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
    Ok(Target::Shares(shares))
}

/// The function to tune, and how it takes the varied numbers.
struct Family {
    function: Value,
    varied: Labels,
    /// Without these, it takes one map.
    names: Option<Vec<String>>,
}

impl Family {
    fn new(function: Value, varied: Labels) -> Result<Self> {
        let takes_map = matches!(&function, Value::Closure(closure)
            if matches!(&closure.function().signature.parameters[..], [(only, _)]
                if !varied.is_empty() && !varied.contains(&Value::from(only.as_str()))));
        let name = |name: &Value| Ok(name.text("a parameter's name")?.to_string());
        let names =
            (!takes_map).then(|| varied.iter().map(name).collect::<Result<_>>()).transpose()?;
        Ok(Self { function, varied, names })
    }

    fn defaults(&self) -> Vec<Option<Rational>> {
        match &self.names {
            Some(names) => Machine::written_defaults(&self.function, names),
            None => vec![None; self.varied.len()],
        }
    }

    fn game_at(&self, point: &[Rational], call: &mut Call) -> Result<Rc<Strategic>> {
        let Self { function, varied, names } = self;
        let result = match names {
            Some(names) => {
                call.machine.call_by_name(function, names, point.iter().map(Value::from), call.span)
            }
            None => call.machine.call(function, [varied.paired(point)], call.span),
        };
        searched_game(call, result)
    }
}

fn tune(call: &mut Call) -> Result<Value> {
    let function = call.get("f", Value::function)?.clone();
    let (rule, bounds) = call.get("vary", |value, role| {
        let ranges = value.entries(role)?;
        let bounds: Vec<_> =
            ranges.iter().map(|(name, range)| bounds(name, range)).try_collect()?;
        Ok((Family::new(function, ranges.keys().cloned().collect())?, bounds))
    })?;
    let defaults = rule.defaults();
    let start = |([low, high], default): (&[Rational; 2], &Option<Rational>)| {
        let middle = (low + high) / Rational::whole(2);
        match default {
            Some(default) => default.clamp(low, high).clone(),
            None if rule.names.is_none() => middle,
            // Without a default, the search starts from a round number near the middle.
            None => {
                let reach = (high - low) / Rational::whole(10);
                shortest_decimal(&(&middle - &reach), &(&middle + &reach), &middle)
            }
        }
    };
    let start = Vec::from_iter(bounds.iter().zip(&defaults).map(start));
    let first = rule.game_at(&start, call).map_err(|error| {
        let is_misnamed = rule.names.is_none() && error.code == Code::WrongType;
        error.maybe_help(is_misnamed.then(|| {
            "`vary` does not name the only parameter of `f`, so that gets a map of all its keys"
                .into()
        }))
    })?;
    let goal =
        Goal { target: call.get("target", |given, _| target(given, &first))?, bounds, start };
    let budget = call.budget().clone();
    let mut family = |point: &[Rational]| {
        let game = rule.game_at(point, call)?;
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
    let varied = rule.varied;
    let fields = [
        ("parameters", varied.paired(&tuned.parameters)),
        ("mix", first.moves[0].paired(&tuned.optimum.mixes[0])),
        ("distance", (&tuned.distance).into()),
    ];
    Ok(Value::map(fields).shown_as(move |_| layout(&first, &varied, &defaults, &goal, &tuned)))
}

/// The sentence that opens the answer, and the claim that closes it.
fn verdict(game: &Strategic, goal: &Goal, distance: &Rational) -> (String, &'static str) {
    const IRRATIONAL: &str = "the parameters that leave no gap at all may be irrational";
    const INCOMPLETE: &str = "the search is not exhaustive, so other parameters may come nearer";
    let points = significant(&(distance * Rational::whole(100)), 3);
    let wanted = goal.shares().iter().flatten().filter(|share| share.is_positive());
    let is_even = wanted.clone().sum::<Rational>().is_one() && wanted.count().is_multiple_of(2);
    let (lead, claim) = match goal.target {
        Target::Viable if distance.is_zero() => {
            ("Every move is viable:".into(), "each move is in some optimal mix")
        }
        Target::Viable if *distance <= negligible() => {
            ("Every move is within a billionth of being viable:".into(), IRRATIONAL)
        }
        Target::Viable => {
            let gap = if game.is_chart() {
                format!("{points} percentage points")
            } else {
                significant(distance, 3)
            };
            (
                format!(
                    "Not every move is viable. In the best found, the weakest is {gap} behind:"
                ),
                INCOMPLETE,
            )
        }
        Target::Shares(_) if distance.is_zero() => {
            ("The target is met exactly:".into(), "every optimal mix has the target's shares")
        }
        Target::Shares(_) if *distance <= negligible() => (
            "The target is met to within a ten-millionth of a percentage point:".into(),
            IRRATIONAL,
        ),
        Target::Shares(_) => (
            format!("The target was not met. The best found is off by {points} percentage points:"),
            INCOMPLETE,
        ),
    };
    if is_even && game.is_symmetric() && !distance.is_zero() {
        let claim = "in a symmetric game a unique optimal mix uses an odd number of moves, so aim \
                     for `target: \"viable\"` instead";
        return (lead, claim);
    }
    (lead, claim)
}

fn layout(
    game: &Strategic,
    names: &Labels,
    defaults: &[Option<Rational>],
    goal: &Goal,
    tuned: &Checked<Tuned>,
) -> Document {
    let is_near = tuned.distance <= negligible();
    let (lead, claim) = verdict(game, goal, &tuned.distance);
    let has_defaults = defaults.iter().any(Option::is_some);
    let parameter = |(place, value): (usize, &Rational)| {
        let was = has_defaults
            .then(|| Cell::number(defaults[place].as_ref().map_or_else(String::new, plain)));
        let is_at_bound = !is_near && goal.bounds[place].contains(value);
        let note = Cell::text(if is_at_bound { "at the end of its range" } else { "" });
        chain!([Cell::text(names.name(place))], was, [Cell::number(plain(value)), note]).collect()
    };
    let share = |(choice, share): (usize, &Rational)| {
        let target = goal.shares().get(choice);
        let target =
            target.map(|target| Cell::number(target.as_ref().map_or_else(String::new, percentage)));
        chain!([Cell::text(game.moves[0].name(choice))], target, share_cells(share)).collect()
    };
    let mix = &tuned.optimum.mixes[0];
    let header = chain!(["parameter"], has_defaults.then_some("was"), ["set to", ""]);
    let document = Document::default()
        .paragraph(lead)
        .table(header, tuned.parameters.iter().enumerate().map(parameter))
        .table(
            chain!(["move"], (!goal.wants_all_viable()).then_some("target"), ["share", ""]),
            mix.iter().enumerate().take(MOST_ROWS).map(share),
        );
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
