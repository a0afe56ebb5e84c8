//! The figures of a strategic game.

pub mod bars;
mod counters;
mod envelope;
mod feasible;
mod heat_map;
pub mod paths;
mod responses;

use super::equilibria;
use crate::diagnostic::Result;
use crate::eval::games::Strategic;
use crate::library::shared::request::{FigureKind, Request, fitting};
use crate::library::shared::wording::mix_in_words;
use crate::math::{Budget, Rational};
use crate::solve::strategic::equilibrium::Goal;
use crate::solve::strategic::nash::Scope;
use itertools::Itertools;

use crate::render::figures::Figure;
use crate::solve::balance::tiers;
use crate::solve::evolution::{replicator, stability};
use crate::solve::strategic::{bimatrix, nash, zero_sum};
use paths::RestPoint;

/// The paths of a field start at these shares, in twelfths, and at their rotations.
const STARTS: [[i64; 3]; 4] = [[10, 1, 1], [7, 4, 1], [2, 7, 3], [5, 4, 3]];
/// The paths run for this long, where the largest gap between two moves' payoffs is 1.
const DURATION: i64 = 48;
const SAMPLES: usize = 240;

pub fn draw(game: &Strategic, request: &Request, budget: &Budget) -> Result<(FigureKind, Figure)> {
    let kind = chosen(kinds(game, game.is_chart()), request)?;
    Ok((kind, figure(game, kind, request, budget)?))
}

/// Without marks, the payoffs say more than the bare axes of the best responses.
pub fn chosen(mut kinds: Vec<FigureKind>, request: &Request) -> Result<FigureKind> {
    if request.is_unmarked && !request.asks_for_a_kind() {
        kinds.sort_by_key(|&kind| kind == FigureKind::Responses);
    }
    request.choose(&kinds)
}

/// The figures that fit, the best first. A chart or a bare table is seen as numbers before it is
/// seen as a population.
pub fn kinds(game: &Strategic, is_table: bool) -> Vec<FigureKind> {
    let shape = game.model.shape();
    let is_symmetric = game.is_symmetric();
    let is_duel = game.model.is_matrix_game();
    let has_envelope =
        is_duel && shape.contains(&2) && shape.iter().all(|&moves| moves <= envelope::MOST_LINES);
    let has_counters = is_symmetric && shape.len() == 2 && shape[0] <= counters::MOST_PICKS;
    let has_triangle = is_symmetric && shape.len() > 1 && shape[0] == 3;
    fitting([
        (FigureKind::HeatMap, game.is_chart()),
        (FigureKind::Envelope, has_envelope),
        (FigureKind::Responses, shape == [2, 2]),
        (FigureKind::HeatMap, is_table),
        (FigureKind::Triangle, has_triangle),
        (FigureKind::Counters, has_counters && is_duel && shape[0] <= counters::MOST_ON_CIRCLE),
        (FigureKind::HeatMap, shape.len() == 2),
        (FigureKind::Counters, has_counters),
        (FigureKind::Bars, true),
        (FigureKind::Feasible, shape.len() == 2),
    ])
}

/// `kind` is one of the game's.
pub fn figure(
    game: &Strategic,
    kind: FigureKind,
    request: &Request,
    budget: &Budget,
) -> Result<Figure> {
    let is_unmarked = request.is_unmarked;
    Ok(match kind {
        FigureKind::Envelope if is_unmarked => envelope::envelope(game, None),
        FigureKind::Responses if is_unmarked => responses::axes(game).0,
        FigureKind::Bars if is_unmarked => return Err(request.only_answers()),
        FigureKind::Envelope => {
            envelope::envelope(game, Some(&zero_sum::solve(game.model.view(0), budget)?.value))
        }
        FigureKind::Responses => {
            let extreme = equilibria(game, None, budget)?.equilibria;
            responses::responses(game, &extreme, &bimatrix::convex_sets(&extreme, budget)?)
        }
        FigureKind::Feasible => feasible::feasible(game, is_unmarked, budget)?,
        FigureKind::HeatMap => heat_map::of_game(game, is_unmarked, budget)?,
        FigureKind::Counters => {
            let is_constant_sum = game.model.constant_sum().is_ok();
            let tiers =
                is_constant_sum.then(|| tiers::tiers(game.model.view(0), budget)).transpose()?;
            let viable = tiers.map(|tiers| tiers.viable(&Rational::ZERO));
            counters::counters(game, viable.as_deref().filter(|_| !is_unmarked))
        }
        FigureKind::Triangle => field(game, is_unmarked, budget)?,
        _ => bars::of_game(game, budget)?,
    })
}

fn field(game: &Strategic, is_unmarked: bool, budget: &Budget) -> Result<Figure> {
    let view = game.model.view(0);
    let gap = |column: usize| Some(view.column(column).max()? - view.column(column).min()?);
    let widest = (0..view.columns())
        .filter_map(gap)
        .max()
        .filter(Rational::is_positive)
        .unwrap_or(Rational::ONE);
    let time = Rational::whole(DURATION) / widest;
    let mut paths = Vec::new();
    for (start, turn) in STARTS.iter().cartesian_product(0..3) {
        let start = [0, 1, 2].map(|choice| Rational::new(start[(choice + turn) % 3], 12));
        let mut path = vec![start.iter().map(Rational::to_f64).collect()];
        path.extend(replicator::path(&game.model, &start, &time, SAMPLES, budget)?);
        paths.push(path);
    }
    let moves = Vec::from_iter(game.moves[0].names());
    if is_unmarked {
        return Ok(paths::field(&game.name, &moves, &paths, &[]));
    }
    let found = match nash::search(&game.model, Scope::Symmetric, Goal::All, budget) {
        Ok(findings) if findings.is_complete() => findings.equilibria.into_inner(),
        Err(failure) if !failure.is_too_large() => return Err(failure.into()),
        _ => Vec::new(),
    };
    let mut points = Vec::new();
    for mix in found.iter().map(|found| &found.mixes[0]) {
        let is_stable = game.players.len() == 2 && stability::is_stable(view, mix, budget)?;
        points.push(RestPoint { shares: mix.iter().map(Rational::to_f64).collect(), is_stable });
    }
    let mut figure = paths::field(&game.name, &moves, &paths, &points);
    match &found[..] {
        [] => figure.finding(
            "The symmetric equilibria are not marked, since they could not all be listed.",
        ),
        [only] if only.is_exact() => {
            figure.finding(format!(
                "The only symmetric equilibrium is {}.",
                mix_in_words(&game.moves[0], &only.mixes[0])
            ));
        }
        _ => {}
    }
    Ok(figure)
}
