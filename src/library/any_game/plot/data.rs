//! The figures of lists and maps, which are told apart by their shape.

use super::cannot_plot;
use super::functions::MOST_RANGES;
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::{Grid, Labels};
use crate::eval::value::Entries;
use crate::library::balance::figure as ranges;
use crate::library::balance::figure::Range;
use crate::library::shared::answers::Answered;
use crate::library::shared::request::{Kind, Request, fitting};
use crate::library::shared::wording::player_title;
use crate::library::strategic::figures as strategic;
use crate::library::strategic::figures::paths;
use crate::math::{Budget, Rational};
use crate::render::figures::bars::{Bar, Group};
use crate::render::figures::lines::{Line, Lines};
use crate::render::figures::{Figure, bars, heat_map, lines, sequence};

pub const MOST_POINTS: usize = 10_000;
/// Over all the lines of a figure.
const MOST_NUMBERS: usize = 500_000;

/// For each place along an axis, a map from the names of lines to their numbers there.
type Samples = Vec<(Rational, Value)>;

pub fn draw(value: &Value, request: &Request, budget: &Budget) -> Result<(Kind, Figure)> {
    let only = |kind: Kind, figure: Figure| Ok((request.choose(&[kind])?, figure));
    let items: &[Value] = match value {
        Value::List(items) if !items.is_empty() => items,
        Value::Map(entries) if !entries.is_empty() => std::slice::from_ref(value),
        _ => return Err(cannot_plot(value)),
    };
    if let Some(entries) = numbers(value) {
        return map_of_numbers(entries, request);
    }
    if items.iter().all(Value::is_number) {
        return list_of_numbers(items, request);
    }
    if let Some(bars) = usage(value) {
        let are_shares = rows(value).flat_map(|(_, range)| rows(range)).all(|(_, end)| is_share(end));
        return only(Kind::Bars, bars::bars("Ranges", vec![Group { name: String::new(), bars }], are_shares));
    }
    if let Some(found) = items.iter().map(range).collect::<Option<Vec<_>>>() {
        check_room(found.len(), MOST_RANGES, "ranges")?;
        return only(Kind::Ranges, ranges::ranges(&found));
    }
    if let Some(runs) = items.iter().map(population).collect::<Option<Vec<_>>>() {
        return populations(&runs, request);
    }
    if let Some(profiles) =
        items.iter().map(|item| item.field("mix").filter(|mix| is_profile(mix))).collect::<Option<Vec<_>>>()
    {
        return only(
            Kind::Bars,
            profile_bars(if profiles.len() == 1 { "An equilibrium" } else { "Equilibria" }, &profiles),
        );
    }
    table(value, request, budget)
}

fn check_room(count: usize, most: usize, things: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(error!(TooLarge, "a figure has room for {} {things}, but here are {}", grouped(most), grouped(count)))
}

/// The entries of a map, and none of anything else.
fn rows(value: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let entries: Option<&Entries> = if let Value::Map(entries) = value { Some(entries) } else { None };
    entries.into_iter().flatten()
}

fn numbers(value: &Value) -> Option<&Entries> {
    match value {
        Value::Map(entries) if !entries.is_empty() && entries.values().all(Value::is_number) => Some(entries),
        _ => None,
    }
}

fn is_share(value: &Value) -> bool {
    value.as_f64().is_some_and(|share| (0.0..=1.0).contains(&share))
}

fn is_mix(entries: &Entries) -> bool {
    entries.values().all(is_share)
        && (entries.values().filter_map(Value::as_f64).sum::<f64>() - 1.0).abs() < 1e-9
}

fn is_profile(value: &Value) -> bool {
    rows(value).count() > 0 && rows(value).all(|(_, mix)| numbers(mix).is_some_and(is_mix))
}

fn bars_of<'a>(entries: impl Iterator<Item = (&'a Value, &'a Value)>) -> Vec<Bar> {
    entries.map(|(key, number)| Bar::new(key.label(), number.clone())).collect()
}

/// The rows of a map whose keys are all numbers, by rising key.
fn samples<'a>(rows: impl Iterator<Item = (&'a Value, Value)>) -> Option<Samples> {
    let mut samples: Samples =
        rows.map(|(key, row)| Some((key.as_rational()?, row))).collect::<Option<_>>()?;
    samples.sort_by(|one, other| one.0.cmp(&other.0));
    Some(samples).filter(|samples| (1..=MOST_POINTS).contains(&samples.len()))
}

/// Each name with its line in each run.
pub fn series(runs: &[Samples]) -> Result<Vec<(String, Vec<Line>)>> {
    let names: Labels =
        runs.iter().flatten().flat_map(|(_, row)| rows(row)).map(|(name, _)| name.clone()).collect();
    check_room(names.len().saturating_mul(runs.iter().map(Vec::len).sum()), MOST_NUMBERS, "points")?;
    let line = |name: &Value, run: &Samples| {
        let point = |(place, row): &(Rational, Value)| {
            Some([place.clone(), row.entries("").ok()?.get(name)?.as_rational()?])
        };
        run.iter().map(point).collect()
    };
    Ok(names.iter().map(|name| (name.label(), runs.iter().map(|run| line(name, run)).collect())).collect())
}

fn line_figure(samples: Samples) -> Result<Figure> {
    Ok(lines::lines("Values", Lines { series: series(&[samples])?, ..Lines::default() }))
}

fn map_of_numbers(entries: &Entries, request: &Request) -> Result<(Kind, Figure)> {
    let samples = samples(entries.iter().map(|(key, number)| (key, Value::map([("", number)]))));
    let kind = request.choose(&fitting([(Kind::Bars, true), (Kind::Line, samples.is_some())]))?;
    if let (Kind::Line, Some(samples)) = (kind, samples) {
        return Ok((kind, line_figure(samples)?));
    }
    let (group, is_mix) = (Group { name: String::new(), bars: bars_of(entries.iter()) }, is_mix(entries));
    Ok((kind, bars::bars(if is_mix { "Shares" } else { "Values" }, vec![group], is_mix)))
}

fn list_of_numbers(items: &[Value], request: &Request) -> Result<(Kind, Figure)> {
    let kind = request.choose(&[Kind::Sequence, Kind::Line, Kind::Bars])?;
    check_room(items.len(), MOST_POINTS, "numbers")?;
    if kind != Kind::Sequence {
        return map_of_numbers(&(1usize..).map(Value::from).zip(items.iter().cloned()).collect(), request);
    }
    let points =
        (1usize..).zip(items).map(|(place, item)| [place.into(), item.as_rational().unwrap_or_default()]);
    Ok((kind, sequence::sequence("Values", &Vec::from_iter(points), "place in the list", None)))
}

fn usage(value: &Value) -> Option<Vec<Bar>> {
    let bar = |(name, range): (&Value, &Value)| {
        let (least, most) = (range.field("min")?, range.field("max")?);
        let is_range = numbers(range)?.len() == 2 && least.as_rational() <= most.as_rational();
        is_range.then(|| Bar::range(name.label(), least.clone(), most.clone()))
    };
    rows(value).map(bar).collect::<Option<Vec<_>>>().filter(|bars| !bars.is_empty())
}

/// An item of the result of `thresholds`.
fn range(value: &Value) -> Option<Range> {
    let end = |name: &str| value.field(name).filter(|end| end.is_number()).cloned();
    let viable = value.field("viable")?.as_items()?;
    viable.iter().try_for_each(|choice| choice.check_key("")).ok()?;
    Some(Range { ends: [end("from")?, end("to")?], viable: viable.iter().cloned().collect() })
}

/// The result of `replicator`. Its length tells it from an approximate profile of numbered players.
fn population(value: &Value) -> Option<Samples> {
    const LEAST_TIMES: usize = 10;
    let is_run = value.summary().has_approximate && rows(value).count() >= LEAST_TIMES && is_profile(value);
    is_run.then(|| samples(rows(value).map(|(time, mix)| (time, mix.clone()))))?
}

fn populations(runs: &[Samples], request: &Request) -> Result<(Kind, Figure)> {
    let series = series(runs)?;
    let is_complete = series.iter().flat_map(|(_, lines)| lines).flatten().all(Option::is_some);
    let kind = request
        .choose(&fitting([(Kind::Triangle, series.len() == 3 && is_complete), (Kind::Shares, true)]))?;
    if kind == Kind::Shares {
        let lines = Lines { series, parameter: "time".into(), are_shares: true, ..Lines::default() };
        return Ok((kind, lines::lines("How the population drifts", lines)));
    }
    let path = |(run, samples): (usize, &Samples)| {
        let shares = |time: usize| {
            series.iter().flat_map(|(_, lines)| &lines[run][time]).map(|[_, share]| share.to_f64()).collect()
        };
        (0..samples.len()).map(shares).collect()
    };
    let moves = Vec::from_iter(series.iter().map(|(name, _)| name.clone()));
    Ok((kind, paths::paths(&moves, &Vec::from_iter(runs.iter().enumerate().map(path)))))
}

fn profile_bars(title: &str, profiles: &[&Value]) -> Figure {
    let groups = profiles.iter().enumerate().flat_map(|(place, profile)| {
        let lead = if profiles.len() > 1 { format!("{}. ", place + 1) } else { String::new() };
        rows(profile).map(move |(player, mix)| Group {
            name: format!("{lead}{}", player_title(player)),
            bars: bars_of(rows(mix)),
        })
    });
    bars::bars(title, groups.collect(), true)
}

fn table(value: &Value, request: &Request, budget: &Budget) -> Result<(Kind, Figure)> {
    let is_profile = is_profile(value);
    let grid = match Grid::new(value) {
        Ok(grid) => grid,
        Err(_) if is_profile => {
            return Ok((request.choose(&[Kind::Bars])?, profile_bars("Shares", &[value])));
        }
        Err(error) if holds_only_rows(value) => return Err(error),
        Err(_) => return Err(cannot_plot(value)),
    };
    let cells = grid.matrix(|cell| Ok(cell.clone()))?;
    if !cells.cells().iter().all(|cell| cell.is_number() || matches!(cell, Value::Nothing)) {
        return Err(cannot_plot(value));
    }
    let game = grid.zero_sum_game().ok();
    let samples = samples(rows(value).map(|(key, row)| (key, row.clone())))
        .filter(|samples| samples.iter().all(|(_, row)| matches!(row, Value::Map(_))));
    // Rows that are all mixes are a profile, unless they are also the table's columns.
    let mut kinds = fitting([(
        Kind::Bars,
        is_profile && (value.any_answer().is_some() || grid.headers[0] != grid.headers[1]),
    )]);
    kinds.extend(game.as_ref().map_or_else(|| vec![Kind::HeatMap], |game| strategic::kinds(game, true)));
    kinds.extend(samples.is_some().then_some(Kind::Line));
    let kind = request.choose(&kinds)?;
    let figure = match (kind, game, samples) {
        (Kind::Bars, ..) if is_profile => profile_bars("Shares", &[value]),
        (Kind::Line, _, Some(samples)) => line_figure(samples)?,
        (Kind::HeatMap, ..) | (_, None, _) => heat_map::of_table(&grid.headers, &cells, budget)?,
        (_, Some(game), _) => strategic::figure(&game, kind, budget)?,
    };
    Ok((kind, figure))
}

/// Whether it was surely meant as a table, so that what is wrong with its shape is worth saying.
fn holds_only_rows(value: &Value) -> bool {
    let is_row = |row: &Value| {
        numbers(row).is_some() || matches!(row, Value::List(cells) if cells.iter().all(Value::is_number))
    };
    match value {
        Value::List(items) => items.iter().all(is_row),
        _ => rows(value).all(|(_, row)| is_row(row)),
    }
}
