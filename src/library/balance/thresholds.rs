//! `thresholds`: where the viable moves change as one number does.

use std::rc::Rc;

use itertools::Itertools;

use super::figures::{self, Range};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Cause, Code, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::arguments::{non_negative, positive};
use crate::library::shared::request::{Plot, Request};
use crate::library::strategic::as_constant_sum;
use crate::math::decimal::significant;
use crate::math::{Budget, Rational};
use crate::render::numbers::with_decimal;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::balance::thresholds::{End, Stretch, stretches};
use crate::solve::balance::tiers::tiers;

const DEFAULT_STEPS: i64 = 1000;
/// Bisection stops at a bracket a little narrower than this.
const LEAST_BOUND: f64 = 1e-90;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("thresholds(f, from, to, within: 0, step:)", thresholds)
            .about(
                "Finds where `viable(f(x), within:)` changes as `x` runs from `from` to `to`. \
                 Gives a list of `{from, to, viable}`, each true strictly between its ends. An \
                 end is given as a fraction if the change lies within 1e-120 of one of up to \
                 about 45 digits, and is otherwise approximate. A range narrower than `step`, by default a thousandth of the whole, \
                 may be missed.",
            )
            .example(
                "assert thresholds(x => [[2, 0], [0, 1], [x, x]], from: 0, to: 2)[1].to == 2/3",
            ),
    ]
}

/// Gives the constant-sum game at each value of a parameter.
pub type Family<'a> = &'a mut dyn FnMut(&Rational) -> Result<Rc<Strategic>>;

pub struct Thresholds {
    stretches: Checked<Vec<Stretch<Labels>>>,
    pub ranges: Vec<Range>,
    step: Rational,
}

impl Thresholds {
    pub fn find(
        [from, to]: &[Rational; 2],
        step: Option<Rational>,
        within: &Rational,
        game_at: Family,
        budget: &Budget,
    ) -> Result<Self> {
        let step = step.unwrap_or_else(|| (to - from) / Rational::whole(DEFAULT_STEPS));
        // An error in the user's function is easier to read at a round number than next to an end.
        game_at(&(from + &step).min((from + to) / Rational::whole(2)))?;
        let mut viable_at = |place: &Rational| -> Result<Labels> {
            let game = game_at(place)?;
            let viable = tiers(game.model.view(0), budget)?.viable(within);
            Ok(viable.into_iter().map(|choice| game.moves[0][choice].clone()).collect())
        };
        let stretches = stretches([from, to, &step], &mut viable_at, budget)?;
        let range = |Stretch { from, to, answer, .. }: &Stretch<Labels>| {
            let ends = [end_value(from)?, end_value(to)?];
            Ok(Range {
                ends,
                places: [from, to].map(|end| end.place.clone()),
                viable: answer.clone(),
            })
        };
        Ok(Self { ranges: stretches.iter().map(range).collect::<Result<_>>()?, stretches, step })
    }
}

impl Answer for Thresholds {
    fn layout(&self, _: &Value) -> Document {
        let end = |end: &Value| match end {
            Value::Number(exact) => Cell::number(with_decimal(exact)),
            _ => Cell::number(end.brief()),
        };
        let line = |(place, Range { ends: [from, to], viable, .. }): (usize, &Range)| {
            let before = &self.ranges[place.saturating_sub(1)].viable;
            let gained = viable.difference(before).map(|pick| format!("+{}", pick.label()));
            let lost = before.difference(viable).map(|pick| format!("−{}", pick.label()));
            let mut change = gained.chain(lost).join(", ");
            if change.is_empty() && place > 0 {
                change = "differs only at `from`".into();
            }
            vec![end(from), end(to), Cell::text(listed(viable.names(), "and")), Cell::text(change)]
        };
        let lines = self.ranges.iter().enumerate().take(MOST_ROWS).map(line);
        let table = Document::default().table(["from", "to", "viable", "change"], lines);
        let table = left_out(table, self.ranges.len(), MOST_ROWS, "ranges");
        let ends = if self.stretches.iter().all(|stretch| stretch.to.is_fraction) {
            "Each change was confirmed to within 1e-120 of its fraction"
        } else {
            "Ends marked ≈ are approximate"
        };
        let step = significant(&self.step, 3);
        table.caption(format!("{ends}; a range narrower than {step} may have been missed."))
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        Some(figures::ranges(&self.ranges, request))
    }
}

fn end_value(end: &End) -> Result<Value> {
    if end.is_fraction {
        return Ok((&end.place).into());
    }
    let rough = end.place.to_f64();
    Value::bounded(rough, (rough.abs() * f64::EPSILON).max(LEAST_BOUND))
}

/// Takes the result of calling `f` as a game, and explains errors that come of the numbers tried.
pub(super) fn searched_game(call: &Call, result: Result<Value>) -> Result<Rc<Strategic>> {
    let game = result.map_err(|error| {
        let hint = if error.cause == Some(Cause::NotWhole) {
            "tries fractions too, so apply `floor` to the argument"
        } else if error.code == Code::Arithmetic {
            "may try any number in the range, so give a range on which `f` is defined"
        } else {
            return error;
        };
        error.help(format!("`{}` {hint}", call.name()))
    })?;
    as_constant_sum(&game, "the result of `f`", call.name()).map_err(|error| call.blame("f", error))
}

fn thresholds(call: &mut Call) -> Result<Value> {
    let function = call.get("f", Value::function)?.clone();
    let within = non_negative(call, "within")?;
    let interval = [call.get("from", Value::exact)?.clone(), call.get("to", Value::exact)?.clone()];
    if interval[0] >= interval[1] {
        let [from, to] = interval.map(|end| Value::from(end).brief());
        let error =
            error!(BadValue, "`to` must be above `from`, but the range is from {from} to {to}");
        return Err(call.blame("to", error));
    }
    let step = call.optional("step", positive)?;
    let budget = call.budget().clone();
    let mut game_at = |place: &Rational| {
        let result = call.machine.call(&function, [place.into()], call.span);
        searched_game(call, result)
    };
    let found = Thresholds::find(&interval, step, &within, &mut game_at, &budget)?;
    let fields = |Range { ends: [from, to], viable, .. }: &Range| {
        Value::map([("from", from), ("to", to), ("viable", &Value::list(viable.iter()))])
    };
    Ok(Value::list(found.ranges.iter().map(fields)).with_answer(found))
}
