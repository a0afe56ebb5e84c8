//! The figures of a function of one number, which depend on what it gives: games, positions or
//! numbers.

use std::rc::Rc;

use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Cause, Code, Result, error};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Call, Value};
use crate::library::balance::figures;
use crate::library::balance::thresholds::Thresholds;
use crate::library::combinatorial::{grundy, position};
use crate::library::shared::request::{FigureKind, Plot, Request, fitting};
use crate::library::shared::series::{MOST_POINTS, series};
use crate::library::strategic::as_constant_sum;
use crate::math::Rational;
use crate::render::figures::lines::Lines;
use crate::render::figures::{Figure, lines, sequence};
use crate::solve::combinatorial::period::least_period;

const STEPS: i64 = 200;
const ROLE: &str = "the function's result";

struct Sampler<'a, 'c> {
    call: &'a mut Call<'c>,
    function: &'a Value,
    parameter: String,
    from: Rational,
    to: Rational,
    /// Whether only whole numbers are tried.
    is_whole: bool,
}

pub fn draw(function: &Value, request: &Request, call: &mut Call) -> Result<Plot> {
    let mut sampler = Sampler::new(function, request, call)?;
    // A function may fail at an end, and one of whole numbers at a fraction.
    let middle = (&sampler.from + &sampler.to) / Rational::whole(2);
    let is_rounded = sampler.is_whole || middle.floor() > sampler.from;
    let sample = sampler.at(&if is_rounded { middle.floor() } else { middle })?;
    let is_row = |row: &Value| row.as_items().is_some();
    let is_game = match &sample {
        Value::List(rows) => rows.iter().any(is_row),
        Value::Map(rows) => rows.values().any(is_row),
        other => matches!(other, Value::Game(_)),
    };
    if is_game {
        return sampler.games(request);
    }
    if matches!(sample, Value::Position(_)) {
        return Ok((request.choose(&[FigureKind::Sequence])?, sampler.positions()?));
    }
    let kind = request.choose(&fitting([
        (FigureKind::Sequence, sampler.is_whole && sample.is_number()),
        (FigureKind::Line, true),
    ]))?;
    Ok((kind, sampler.numbers(kind)?))
}

impl<'a, 'c> Sampler<'a, 'c> {
    fn new(function: &'a Value, request: &Request, call: &'a mut Call<'c>) -> Result<Self> {
        let declared =
            if let Value::Closure(closure) = function { Some(closure.function()) } else { None };
        let (from, to) = match (&request.from, &request.to, &request.up_to) {
            (Some(from), Some(to), None) => (from.clone(), to.clone()),
            (from, None, Some(up_to)) => (from.clone().unwrap_or_default().ceil(), up_to.clone()),
            _ => {
                let mut help = "write `plot(f, from: 0, to: 1)`, or for whole numbers `plot(f, \
                                up_to: 20)`"
                    .to_string();
                if let Some(game) = declared.filter(|function| function.is_game()) {
                    help += &format!(
                        "; for one version of this game, call it: `{}(…)`",
                        game.signature.name
                    );
                }
                let error = error!(
                    Arguments,
                    "the plot of a function needs either `from` and `to`, or `up_to`"
                );
                return Err(error.help(help));
            }
        };
        if from >= to {
            let [from, to] = [from, to].map(|end| Value::from(end).brief());
            return Err(error!(BadValue, "the range must rise, but it is from {from} to {to}")
                .at(call.span));
        }
        let parameter = declared
            .and_then(|function| function.signature.parameters.first())
            .map_or("x", |(name, _)| name)
            .into();
        Ok(Self { call, function, parameter, from, to, is_whole: request.up_to.is_some() })
    }

    fn at(&mut self, place: &Rational) -> Result<Value> {
        self.call.budget().check()?;
        self.call.machine.call(self.function, [place.into()], self.call.span).map_err(|error| {
            let needs_whole = !place.is_integer() && error.cause == Some(Cause::NotWhole);
            let help = "with `to`, `plot` tries fractions too; `up_to` keeps to whole numbers";
            error.maybe_help(needs_whole.then(|| help.into()))
        })
    }

    fn places(&self) -> Result<Vec<Rational>> {
        if !self.is_whole {
            return Ok((0..=STEPS)
                .map(|step| &self.from + (&self.to - &self.from) * Rational::new(step, STEPS))
                .collect());
        }
        let first = self.from.ceil();
        if first > self.to {
            return Err(error!(BadValue, "this range holds no whole number").at(self.call.span));
        }
        match (self.to.floor() - &first).as_usize().filter(|&steps| steps <= MOST_POINTS) {
            Some(steps) => Ok((0..=steps).map(|step| &first + Rational::from(step)).collect()),
            None => Err(error!(
                TooLarge,
                "a figure has room for {} steps, and this range has more",
                grouped(MOST_POINTS)
            )
            .at(self.call.span)),
        }
    }

    /// The points of a sequence, whose numbers `read` takes from the function's results.
    fn points(
        &mut self,
        read: fn(&mut Call, Value) -> Result<Value>,
    ) -> Result<Vec<[Rational; 2]>> {
        let places = self.places()?;
        let point = |place: Rational| {
            let result = self.at(&place)?;
            let value = read(self.call, result)?;
            Ok([place, value.as_rational().ok_or_else(|| value.mismatch(ROLE, "a number"))?])
        };
        places.into_iter().map(point).collect()
    }

    fn positions(&mut self) -> Result<Figure> {
        self.is_whole = true;
        let points = self.points(|call, result| grundy(call, &position(&result, ROLE)?))?;
        let period = least_period(&Vec::from_iter(points.iter().map(|[_, value]| value)));
        let mut figure = sequence::sequence(
            "Grundy values",
            &points,
            &self.parameter,
            period.map(|period| period.start..period.start + period.length),
        );
        figure.finding(match period {
            Some(_) => "The period is only observed in this range, not proved.",
            None => "No period shows in this range.",
        });
        Ok(figure)
    }

    fn numbers(&mut self, kind: FigureKind) -> Result<Figure> {
        let title = format!("Values against {}", self.parameter);
        if kind == FigureKind::Sequence {
            return Ok(sequence::sequence(
                &title,
                &self.points(|_, result| Ok(result))?,
                &self.parameter,
                None,
            ));
        }
        let mut samples = Vec::new();
        for place in self.places()? {
            let result = self.at(&place)?;
            let is_drawable = |value: &Value| value.is_number() || matches!(value, Value::Nothing);
            let named = match &result {
                Value::Map(entries) if entries.values().all(is_drawable) => result,
                Value::List(items) if items.iter().all(is_drawable) => {
                    Labels::numbered(items.len()).paired(items.iter())
                }
                _ if is_drawable(&result) => Value::map([("", result)]),
                _ => {
                    return Err(result.mismatch(
                        ROLE,
                        "a number, a list or map of numbers, a zero-sum game or a position",
                    ));
                }
            };
            samples.push((place, named));
        }
        let series = series(&[samples], None)?;
        Ok(lines::lines(
            &title,
            Lines { series, parameter: self.parameter.clone(), ..Lines::default() },
        ))
    }

    fn game_at(&mut self, place: &Rational) -> Result<Rc<Strategic>> {
        as_constant_sum(&self.at(place)?, ROLE, "plot").map_err(|error| match error.code {
            Code::NotApplicable => error
                .help("for other games, plot a function that gives a number or a map of numbers"),
            _ => error,
        })
    }

    fn games(&mut self, request: &Request) -> Result<Plot> {
        let kind = request
            .choose(&fitting([(FigureKind::Shares, true), (FigureKind::Ranges, !self.is_whole)]))?;
        let interval = [self.from.clone(), self.to.clone()];
        let budget = self.call.budget().clone();
        let mut ranges = Vec::new();
        if !self.is_whole {
            let mut game_at = |place: &Rational| self.game_at(place);
            ranges =
                Thresholds::find(&interval, None, &Rational::ZERO, &mut game_at, &budget)?.ranges;
        }
        if ranges.len() > figures::MOST_RANGES {
            let changes = grouped(ranges.len() - 1);
            return Err(error!(
                TooLarge,
                "the viable moves change {changes} times, too often to draw"
            )
            .help("plot a narrower range"));
        }
        if kind == FigureKind::Ranges {
            return figures::ranges(&ranges, request);
        }
        let axis =
            Lines { parameter: self.parameter.clone(), range: Some(interval), ..Lines::default() };
        let places = self.places()?;
        Ok((
            kind,
            figures::best_play(axis, places, &ranges, &mut |place| self.game_at(place), &budget)?,
        ))
    }
}
