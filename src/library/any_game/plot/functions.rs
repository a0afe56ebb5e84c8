//! The figures of a function of one number, which depend on what it gives: games, positions or numbers.

use std::rc::Rc;

use super::data::{MOST_POINTS, series};
use crate::diagnostic::wording::{grouped, listed};
use crate::diagnostic::{Code, Result, error};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Call, Value};
use crate::library::balance::figure::Range;
use crate::library::balance::{end_value, figure as ranges, viable_moves};
use crate::library::combinatorial::{grundy, position};
use crate::library::shared::request::{Kind, Request, fitting};
use crate::library::strategic::as_constant_sum;
use crate::math::Rational;
use crate::math::simplest::simplest_fraction;
use crate::render::figures::lines::Lines;
use crate::render::figures::{Figure, lines, sequence};
use crate::solve::balance::thresholds::{Stretch, stretches};
use crate::solve::combinatorial::period::least_period;
use crate::solve::strategic::zero_sum;

const STEPS: i64 = 200;
/// As many as `thresholds` takes, so that the two agree.
const THRESHOLD_STEPS: i64 = 1000;
pub const MOST_RANGES: usize = 200;
const ROLE: &str = "the function's result";

struct Sampler<'a, 'c> {
    call: &'a mut Call<'c>,
    function: &'a Value,
    parameter: String,
    from: Rational,
    to: Rational,
    /// Only whole numbers are tried.
    is_whole: bool,
}

pub fn draw(function: &Value, request: &Request, call: &mut Call) -> Result<(Kind, Figure)> {
    let mut sampler = Sampler::new(function, request, call)?;
    // A function may fail at an end, and one of whole numbers at a fraction.
    let middle = (&sampler.from + &sampler.to) / Rational::whole(2);
    let sample = sampler.at(&if sampler.is_whole || middle.floor() > sampler.from {
        middle.floor()
    } else {
        middle
    })?;
    let holds_rows = |rows: &[Value]| rows.iter().any(|row| row.as_items().is_some());
    let is_game = match &sample {
        Value::List(rows) => holds_rows(rows),
        Value::Map(rows) => holds_rows(&Vec::from_iter(rows.values().cloned())),
        other => matches!(other, Value::Game(_)),
    };
    if is_game {
        let kind = request.choose(&fitting([(Kind::Shares, true), (Kind::Ranges, !sampler.is_whole)]))?;
        return Ok((kind, sampler.games(kind)?));
    }
    if matches!(sample, Value::Position(_)) {
        return Ok((request.choose(&[Kind::Sequence])?, sampler.positions()?));
    }
    let kind = request
        .choose(&fitting([(Kind::Sequence, sampler.is_whole && sample.is_number()), (Kind::Line, true)]))?;
    Ok((kind, sampler.numbers(kind)?))
}

impl<'a, 'c> Sampler<'a, 'c> {
    fn new(function: &'a Value, request: &Request, call: &'a mut Call<'c>) -> Result<Self> {
        let signature = match function {
            Value::Closure(closure) => Some(&closure.function().signature),
            _ => None,
        };
        let (from, to) = match (&request.from, &request.to, &request.up_to) {
            (Some(from), Some(to), None) => (from.clone(), to.clone()),
            (from, None, Some(up_to)) => (from.clone().unwrap_or_default().ceil(), up_to.clone()),
            _ => {
                let game = match function {
                    Value::Closure(closure) if closure.function().is_game() => {
                        format!(
                            "; for one version of this game, call it: `{}(…)`",
                            closure.function().signature.name
                        )
                    }
                    _ => String::new(),
                };
                return Err(error!(
                    Arguments,
                    "the plot of a function needs either `from` and `to`, or `up_to`"
                )
                .help(format!(
                    "write `plot(f, from: 0, to: 1)`, or for whole numbers `plot(f, up_to: 20)`{game}"
                )));
            }
        };
        if from >= to {
            let [from, to] = [from, to].map(|end| Value::from(end).brief());
            return Err(error!(BadValue, "the range must rise, but it is from {from} to {to}").at(call.span));
        }
        let parameter =
            signature.and_then(|signature| signature.parameters.first()).map_or("x", |(name, _)| name).into();
        Ok(Self { call, function, parameter, from, to, is_whole: request.up_to.is_some() })
    }

    fn at(&mut self, place: &Rational) -> Result<Value> {
        self.call.budget().check()?;
        self.call.machine.call(self.function, [place.into()], self.call.span).map_err(|error| {
            let needs_whole =
                !place.is_integer() && error.code == Code::BadValue && error.message.contains("whole number");
            error.maybe_help(
                needs_whole
                    .then(|| "with `to`, `plot` tries fractions too; `up_to` keeps to whole numbers".into()),
            )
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
    fn points(&mut self, read: fn(&mut Call, Value) -> Result<Value>) -> Result<Vec<[Rational; 2]>> {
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
            Some(_) => "Nothing is proved here beyond that range.",
            None => "No period shows in this range.",
        });
        Ok(figure)
    }

    fn numbers(&mut self, kind: Kind) -> Result<Figure> {
        let title = format!("Values against {}", self.parameter);
        if kind == Kind::Sequence {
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
        let series = series(&[samples])?;
        Ok(lines::lines(&title, Lines { series, parameter: self.parameter.clone(), ..Lines::default() }))
    }

    fn game_at(&mut self, place: &Rational) -> Result<Rc<Strategic>> {
        as_constant_sum(&self.at(place)?, ROLE, "plot").map_err(|error| match error.code {
            Code::NotApplicable => {
                error.help("for other games, plot a function that gives a number or a map of numbers")
            }
            _ => error,
        })
    }

    fn stretches(&mut self) -> Result<Vec<Stretch<Value>>> {
        let (from, to, budget) = (self.from.clone(), self.to.clone(), self.call.budget().clone());
        let step = (&to - &from) / Rational::whole(THRESHOLD_STEPS);
        // A fault is easier to read at a round number than a hair from an end.
        self.game_at(&(&from + &step))?;
        let mut ask = |place: &Rational| viable_moves(&*self.game_at(place)?, 0, &Rational::ZERO, &budget);
        let found = stretches([&from, &to, &step], &mut ask, &budget)?;
        if found.len() > MOST_RANGES {
            return Err(error!(
                TooLarge,
                "the viable moves change {} times, too often to draw",
                grouped(found.len() - 1)
            )
            .help("plot a narrower range"));
        }
        Ok(found)
    }

    fn games(&mut self, kind: Kind) -> Result<Figure> {
        let found = if self.is_whole { Vec::new() } else { self.stretches()? };
        let range = |stretch: &Stretch<Value>| {
            let viable = stretch.answer.as_items().unwrap_or_default().iter().cloned().collect();
            Ok(Range { ends: [end_value(&stretch.from)?, end_value(&stretch.to)?], viable })
        };
        let ranges: Vec<Range> = found.iter().map(range).collect::<Result<_>>()?;
        if kind == Kind::Ranges {
            return Ok(ranges::ranges(&ranges));
        }
        // Shares may jump at a threshold, so each range is sampled just inside its ends, and never at them.
        let mut places = self.places()?;
        for Stretch { from, to, .. } in &found {
            let hair = (&to.place - &from.place) / Rational::whole(100_000);
            places.retain(|place| *place != from.place && *place != to.place);
            places.push(simplest_fraction(&(&from.place + &hair), &(&from.place + &hair + &hair)));
            places.push(simplest_fraction(&(&to.place - &hair - &hair), &(&to.place - &hair)));
        }

        let (mut samples, mut is_unique) = (Vec::new(), true);
        for place in places {
            let (game, budget) = (self.game_at(&place)?, self.call.budget());
            let optimum = zero_sum::solve(game.model.view(0), budget)?;
            is_unique = is_unique && zero_sum::is_unique(game.model.view(0), &optimum, budget)?[0];
            samples.push((place, game.moves[0].paired(&optimum.mixes[0])));
        }
        // A sample without shares breaks the lines.
        samples.extend(found.iter().skip(1).map(|stretch| (stretch.from.place.clone(), Value::Nothing)));
        samples.sort_by(|one, other| one.0.cmp(&other.0));
        let (series, unused): (Vec<_>, Vec<_>) = series(&[samples])?
            .into_iter()
            .partition(|(_, lines)| lines.iter().flatten().flatten().any(|[_, share]| share.is_positive()));
        let lines = Lines {
            series,
            parameter: self.parameter.clone(),
            range: Some([self.from.clone(), self.to.clone()]),
            are_shares: true,
            thresholds: ranges.iter().skip(1).map(|range| range.ends[0].clone()).collect(),
        };
        let mut figure = lines::lines(&format!("Best play against {}", self.parameter), lines);
        if !unused.is_empty() {
            figure.finding(format!(
                "Unused throughout: {}.",
                listed(unused.iter().map(|(name, _)| name), "and")
            ));
        }
        if !is_unique {
            figure.finding("Where several mixes are optimal, one of them is drawn.");
        }
        Ok(figure)
    }
}
