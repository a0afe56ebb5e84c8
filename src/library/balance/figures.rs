//! How best play depends on a parameter: where each move is viable, and how much it is played.

use super::thresholds::Family;
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, listed};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::library::shared::request::{FigureKind, Plot, Request};
use crate::library::shared::series::{check_room, series};
use crate::math::simplest::simplest_fraction;
use crate::math::{Budget, Rational};
use crate::render::figures::Figure;
use crate::render::figures::axes::Scale;
use crate::render::figures::lines::{Lines, changes, lines};
use crate::render::figures::pens::BLUE;
use crate::render::figures::text::{Anchor, Text, name};
use crate::solve::strategic::zero_sum;

pub const MOST_RANGES: usize = 200;
const MOST_MOVES: usize = 100;
const WIDTH: f64 = 440.0;
const ROW: f64 = 22.0;
const HALF_BAR: f64 = 7.0;
/// A range is sampled this far inside its ends, as one part in so many of its width.
const INSET_PARTS: i64 = 100_000;

/// An interval of a parameter, and the moves that are viable strictly inside it.
pub struct Range {
    /// The ends are numbers, exact or approximate, as the user sees them.
    pub ends: [Value; 2],
    /// These are the ends in full precision.
    pub places: [Rational; 2],
    pub viable: Labels,
}

impl Range {
    /// Reads a plain map `{from, to, viable}`, such as one that was picked from `thresholds`.
    pub fn from_map(value: &Value) -> Option<Self> {
        let from = value.field("from")?;
        let to = value.field("to")?;
        let viable = value.field("viable")?.as_items()?;
        viable.iter().try_for_each(|choice| choice.check_key("")).ok()?;
        Some(Self {
            ends: [from.clone(), to.clone()],
            places: [from.as_rational()?, to.as_rational()?],
            viable: viable.iter().cloned().collect(),
        })
    }
}

fn inner_ends(ranges: &[Range]) -> Vec<Value> {
    ranges.iter().skip(1).map(|range| range.ends[0].clone()).collect()
}

/// Draws a row for each move, filled where it is viable. There must be at least one range.
pub fn ranges(ranges: &[Range], request: &Request) -> Result<Plot> {
    check_room(ranges.len(), MOST_RANGES, "ranges")?;
    let kind = request.choose(&[FigureKind::Ranges])?;
    let mut figure = Figure::new("Where each move is viable");
    let moves: Labels = ranges.iter().flat_map(|range| range.viable.iter().cloned()).collect();
    let scale = Scale::tight(ranges.iter().flat_map(|range| &range.places));
    let canvas = &mut figure.canvas;
    let size = [WIDTH, moves.len().min(MOST_MOVES) as f64 * ROW + 4.0];
    scale.draw_across(canvas, size, "");
    for (row, choice) in moves.iter().enumerate().take(MOST_MOVES) {
        let y = 2.0 + (row as f64 + 0.5) * ROW;
        canvas.write(&Text::new(name(&choice.label())), [-8.0, y], Anchor::End);
        for run in
            ranges.split(|range| !range.viable.contains(choice)).filter(|run| !run.is_empty())
        {
            let ends = [&run[0].places[0], &run[run.len() - 1].places[1]];
            let [from, to] = ends.map(|end| scale.fraction(end) * WIDTH);
            canvas.rectangle([from, y - HALF_BAR], [to.max(from + 1.0), y + HALF_BAR], BLUE, None);
        }
    }
    let thresholds = inner_ends(ranges);
    scale.draw_thresholds(canvas, size, &thresholds);
    if !thresholds.is_empty() {
        figure.finding(changes(&thresholds));
    }
    if moves.len() > MOST_MOVES {
        figure.finding(format!("Left out: {}.", counted(moves.len() - MOST_MOVES, "more move")));
    }
    Ok((kind, figure))
}

/// Draws each move's share of an optimal mix at `places`. `axis` names the parameter and its range.
pub fn best_play(
    axis: Lines,
    mut places: Vec<Rational>,
    ranges: &[Range],
    game_at: Family,
    budget: &Budget,
) -> Result<Figure> {
    // Shares may jump at a threshold, so a range is sampled just inside its ends, and never at
    // them.
    for Range { places: [from, to], .. } in ranges {
        let inset = (to - from) / Rational::whole(INSET_PARTS);
        places.retain(|place| place != from && place != to);
        places.push(simplest_fraction(&(from + &inset), &(from + &inset + &inset)));
        places.push(simplest_fraction(&(to - &inset - &inset), &(to - &inset)));
    }
    let mut samples = Vec::new();
    let mut moves = None;
    let mut is_unique = true;
    for place in places {
        let game = game_at(&place)?;
        let optimum = zero_sum::solve(game.model.view(0), budget)?;
        is_unique = is_unique && zero_sum::is_unique(game.model.view(0), &optimum, budget)?[0];
        samples.push((place, game.moves[0].paired(&optimum.mixes[0])));
        moves = Some(game.moves[0].clone());
    }
    // A sample without shares breaks the lines.
    samples.extend(ranges.iter().skip(1).map(|range| (range.places[0].clone(), Value::Nothing)));
    samples.sort_by(|one, other| one.0.cmp(&other.0));
    let (series, unused): (Vec<_>, Vec<_>) =
        series(&[samples], moves.as_ref())?.into_iter().partition(|(_, lines)| {
            lines.iter().flatten().flatten().any(|[_, share]| share.is_positive())
        });
    let title = format!("Best play against {}", axis.parameter);
    let mut figure =
        lines(&title, Lines { series, are_shares: true, thresholds: inner_ends(ranges), ..axis });
    if !unused.is_empty() {
        figure.finding(format!(
            "Never played: {}.",
            listed(unused.iter().map(|(name, _)| name), "and")
        ));
    }
    if !is_unique {
        figure.finding("Where several mixes are optimal, one of them is drawn.");
    }
    Ok(figure)
}
