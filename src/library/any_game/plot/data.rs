//! The figures of plain lists and maps, which have only their shape to go by.

use super::cannot_plot;
use crate::diagnostic::Result;
use crate::eval::Value;
use crate::eval::games::Grid;
use crate::eval::value::Entries;
use crate::library::balance::figures::{Range, ranges};
use crate::library::repeated::population::{Population, Trajectories};
use crate::library::shared::answers::Answered;
use crate::library::shared::request::{FigureKind, Plot, Request, fitting};
use crate::library::shared::series::{MOST_POINTS, Samples, check_room, rows, samples, series};
use crate::library::shared::wording::player_title;
use crate::library::strategic::figures as strategic;
use crate::math::Budget;
use crate::render::figures::bars::{Bar, Group};
use crate::render::figures::lines::Lines;
use crate::render::figures::{Figure, bars, heat_map, lines, sequence};

/// Approximate shares count as a mix if they add up to within this of 1.
const MIX_TOLERANCE: f64 = 1e-9;

pub fn draw(value: &Value, request: &Request, budget: &Budget) -> Result<Plot> {
    let only_bars = |figure| Ok((request.choose(&[FigureKind::Bars])?, figure));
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
        let are_shares =
            rows(value).flat_map(|(_, range)| rows(range)).all(|(_, end)| is_share(end));
        return only_bars(bars::bars("Ranges", Group::lone(bars), are_shares));
    }
    if let Some(found) = items.iter().map(Range::from_map).collect::<Option<Vec<_>>>() {
        return ranges(&found, request);
    }
    if let Some(runs) = items.iter().map(mixes_over_time).collect::<Option<Vec<_>>>() {
        // A lone map could as well be a profile of numbered players, so it is a table by default.
        let as_table: &[FigureKind] = if let Value::Map(_) = value {
            &[FigureKind::Bars, FigureKind::HeatMap, FigureKind::Line]
        } else {
            &[]
        };
        let moves = items[0].answer::<Population>().map(|population| &population.moves);
        let trajectories = Trajectories::new(&runs, moves)?;
        let kind = request.choose(&[as_table, &trajectories.kinds()].concat())?;
        if !as_table.contains(&kind) {
            return trajectories.plot(request);
        }
    }
    if let Some(profiles) = items
        .iter()
        .map(|item| item.field("mix").filter(|mix| is_profile(mix)))
        .collect::<Option<Vec<_>>>()
    {
        let title = if profiles.len() == 1 { "An equilibrium" } else { "Equilibria" };
        return only_bars(profile_bars(title, &profiles));
    }
    table(value, request, budget)
}

fn numbers(value: &Value) -> Option<&Entries> {
    match value {
        Value::Map(entries) if !entries.is_empty() && entries.values().all(Value::is_number) => {
            Some(entries)
        }
        _ => None,
    }
}

fn is_share(value: &Value) -> bool {
    value.as_f64().is_some_and(|share| (0.0..=1.0).contains(&share))
}

fn is_mix(entries: &Entries) -> bool {
    entries.values().all(is_share)
        && (entries.values().filter_map(Value::as_f64).sum::<f64>() - 1.0).abs() < MIX_TOLERANCE
}

fn is_profile(value: &Value) -> bool {
    rows(value).count() > 0 && rows(value).all(|(_, mix)| numbers(mix).is_some_and(is_mix))
}

fn bars_of<'a>(entries: impl Iterator<Item = (&'a Value, &'a Value)>) -> Vec<Bar> {
    entries.map(|(key, number)| Bar::new(key.label(), number.clone())).collect()
}

fn line_figure(samples: Samples) -> Result<Figure> {
    Ok(lines::lines("Values", Lines { series: series(&[samples], None)?, ..Lines::default() }))
}

fn map_of_numbers(entries: &Entries, request: &Request) -> Result<Plot> {
    let samples = samples(entries.iter());
    let kind = request
        .choose(&fitting([(FigureKind::Bars, true), (FigureKind::Line, samples.is_some())]))?;
    if let (FigureKind::Line, Some(samples)) = (kind, samples) {
        let unnamed =
            samples.into_iter().map(|(place, number)| (place, Value::map([("", number)])));
        return Ok((kind, line_figure(unnamed.collect())?));
    }
    let groups = Group::lone(bars_of(entries.iter()));
    let is_mix = is_mix(entries);
    Ok((kind, bars::bars(if is_mix { "Shares" } else { "Values" }, groups, is_mix)))
}

fn list_of_numbers(items: &[Value], request: &Request) -> Result<Plot> {
    let kind = request.choose(&[FigureKind::Sequence, FigureKind::Line, FigureKind::Bars])?;
    check_room(items.len(), MOST_POINTS, "numbers")?;
    if kind != FigureKind::Sequence {
        return map_of_numbers(
            &(1usize..).map(Value::from).zip(items.iter().cloned()).collect(),
            request,
        );
    }
    let points = (1usize..)
        .zip(items)
        .map(|(place, item)| [place.into(), item.as_rational().unwrap_or_default()]);
    Ok((kind, sequence::sequence("Values", &Vec::from_iter(points), "place in the list", None)))
}

/// Reads a map from each name to `{min, max}`.
fn usage(value: &Value) -> Option<Vec<Bar>> {
    let bar = |(name, range): (&Value, &Value)| {
        let (least, most) = (range.field("min")?, range.field("max")?);
        let is_range = numbers(range)?.len() == 2 && least.as_rational() <= most.as_rational();
        is_range.then(|| Bar::range(name.label(), least.clone(), most.clone()))
    };
    rows(value).map(bar).collect::<Option<Vec<_>>>().filter(|bars| !bars.is_empty())
}

fn mixes_over_time(value: &Value) -> Option<Samples> {
    match value.answer::<Population>() {
        Some(population) => Some(population.samples.clone()),
        None if value.summary().has_approximate && is_profile(value) => samples(rows(value)),
        None => None,
    }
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

fn table(value: &Value, request: &Request, budget: &Budget) -> Result<Plot> {
    let is_profile = is_profile(value);
    let grid = match Grid::new(value) {
        Ok(grid) => grid,
        Err(_) if is_profile => {
            return Ok((request.choose(&[FigureKind::Bars])?, profile_bars("Shares", &[value])));
        }
        Err(error) if holds_only_rows(value) => return Err(error),
        Err(_) => return Err(cannot_plot(value)),
    };
    let cells = grid.matrix(|cell| Ok(cell.clone()))?;
    let game = grid.game().ok();
    if !cells.cells().iter().all(|cell| cell.is_number() || matches!(cell, Value::Nothing)) {
        return strategic::draw(&game.ok_or_else(|| cannot_plot(value))?, request, budget);
    }
    let samples = samples(rows(value))
        .filter(|samples| samples.iter().all(|(_, row)| matches!(row, Value::Map(_))));
    // Rows that are all mixes are a profile, unless they are also the table's columns.
    let mut kinds = fitting([(
        FigureKind::Bars,
        is_profile && (value.any_answer().is_some() || grid.headers[0] != grid.headers[1]),
    )]);
    kinds.extend(
        game.as_ref()
            .map_or_else(|| vec![FigureKind::HeatMap], |game| strategic::kinds(game, true)),
    );
    kinds.extend(samples.is_some().then_some(FigureKind::Line));
    let kind = strategic::chosen(kinds, request)?;
    let figure = match (kind, game, samples) {
        (FigureKind::Bars, ..) if is_profile => profile_bars("Shares", &[value]),
        (FigureKind::Line, _, Some(samples)) => line_figure(samples)?,
        (FigureKind::HeatMap, ..) | (_, None, _) => {
            heat_map::of_table(&grid.headers, &cells, budget)?
        }
        (_, Some(game), _) => strategic::figure(&game, kind, request, budget)?,
    };
    Ok((kind, figure))
}

/// Whether the value was surely meant as a table, so that what is wrong with its shape is worth
/// saying.
fn holds_only_rows(value: &Value) -> bool {
    let is_row = |row: &Value| {
        numbers(row).is_some()
            || matches!(row, Value::List(cells) if cells.iter().all(Value::is_number))
    };
    match value {
        Value::List(items) => items.iter().all(is_row),
        _ => rows(value).all(|(_, row)| is_row(row)),
    }
}
