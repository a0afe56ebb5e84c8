//! The figures of a strategic game.

mod counters;
mod envelope;
mod heat_map;
pub mod paths;
mod responses;

use super::equilibria;
use crate::diagnostic::{Code, Result};
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::request::{Kind, Request, fitting};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::library::strategic;
use crate::math::{Budget, Rational};
use crate::render::figures::bars::{Bar, Group};
use crate::render::figures::{Figure, bars};
use crate::solve::balance::tiers;
use crate::solve::evolution::{replicator, stability};
use crate::solve::strategic::{bimatrix, zero_sum};
use paths::RestPoint;

/// Where the paths of a field start, in twelfths. Each also starts with its shares turned round.
const STARTS: [[i64; 3]; 4] = [[10, 1, 1], [7, 4, 1], [2, 7, 3], [5, 4, 3]];
/// How long they run, where the largest gap between two moves' payoffs is 1.
const DURATION: i64 = 48;
const SAMPLES: usize = 240;

pub fn draw(game: &Strategic, request: &Request, budget: &Budget) -> Result<(Kind, Figure)> {
    let kind = request.choose(&kinds(game, game.is_chart))?;
    Ok((kind, figure(game, kind, budget)?))
}

/// The best first. A chart or a bare table is seen as numbers before it is seen as a population.
pub fn kinds(game: &Strategic, is_table: bool) -> Vec<Kind> {
    let (shape, is_symmetric) = (game.model.shape(), game.is_symmetric());
    let is_duel = shape.len() == 2 && game.model.constant_sum().is_ok();
    let has_envelope =
        is_duel && shape.contains(&2) && shape.iter().all(|&moves| moves <= envelope::MOST_LINES);
    let has_counters = is_symmetric && shape.len() == 2 && shape[0] <= counters::MOST_PICKS;
    let has_triangle = is_symmetric && shape.len() > 1 && shape[0] == 3;
    fitting([
        (Kind::HeatMap, game.is_chart),
        (Kind::Envelope, has_envelope),
        (Kind::Responses, shape == [2, 2]),
        (Kind::HeatMap, is_table),
        (Kind::Triangle, has_triangle),
        (Kind::Counters, has_counters && is_duel && shape[0] <= counters::MOST_ON_CIRCLE),
        (Kind::HeatMap, shape.len() == 2),
        (Kind::Counters, has_counters),
        (Kind::Bars, true),
    ])
}

/// `kind` is one of the game's.
pub fn figure(game: &Strategic, kind: Kind, budget: &Budget) -> Result<Figure> {
    Ok(match kind {
        Kind::Envelope => envelope::envelope(game, &zero_sum::solve(game.model.view(0), budget)?.value),
        Kind::Responses => {
            let extreme =
                Vec::from_iter(equilibria(game, None, budget)?.0.into_iter().map(|found| found.equilibrium));
            responses::responses(game, &extreme, &bimatrix::convex_sets(&extreme, budget)?)
        }
        Kind::HeatMap => heat_map::of_game(game, budget)?,
        Kind::Counters => {
            let is_constant_sum = game.model.constant_sum().is_ok();
            let tiers = is_constant_sum.then(|| tiers::tiers(game.model.view(0), budget)).transpose()?;
            let viable = tiers.map(|tiers| tiers.viable(&Rational::ZERO));
            counters::counters(game, viable.as_deref())
        }
        Kind::Triangle => field(game, budget)?,
        _ => best_play(game, budget)?,
    })
}

fn best_play(game: &Strategic, budget: &Budget) -> Result<Figure> {
    let is_duel = game.players.len() == 2 && game.model.constant_sum().is_ok();
    let (mixes, is_exact) = if is_duel {
        (strategic::best_play(game, budget)?, true)
    } else {
        let found = equilibria(game, Some(1), budget)?.0.swap_remove(0);
        let is_exact = found.approximation.is_none();
        (found.equilibrium.mixes, is_exact)
    };
    let is_shared = game.is_symmetric() && mixes.iter().all(|mix| *mix == mixes[0]);
    let group = |player: usize| {
        let share = |share: &Rational| match is_exact || share.is_integer() {
            true => Ok(share.into()),
            false => Value::approximate(share.to_f64()),
        };
        let bars =
            game.moves[player].names().zip(&mixes[player]).map(|(name, own)| Ok(Bar::new(name, share(own)?)));
        let name = if is_shared { "each player".into() } else { player_title(&game.players[player]) };
        Ok(Group { name, bars: bars.collect::<Result<_>>()? })
    };
    let groups = (0..if is_shared { 1 } else { mixes.len() }).map(group).collect::<Result<_>>()?;
    let mut figure = bars::bars(
        &format!("{}: {}", game.name, if is_duel { "best play" } else { "an equilibrium" }),
        groups,
        true,
    );
    figure.finding("Other play may be as good.");
    Ok(figure)
}

fn field(game: &Strategic, budget: &Budget) -> Result<Figure> {
    let view = game.model.view(0);
    let gap = |column: usize| Some(view.column(column).max()? - view.column(column).min()?);
    let widest =
        (0..view.columns()).filter_map(gap).max().filter(Rational::is_positive).unwrap_or(Rational::ONE);
    let (time, mut paths) = (Rational::whole(DURATION) / widest, Vec::new());
    for (start, turn) in STARTS.iter().flat_map(|start| (0..3).map(move |turn| (start, turn))) {
        let start = [0, 1, 2].map(|choice| Rational::new(start[(choice + turn) % 3], 12));
        let mut path = vec![start.iter().map(Rational::to_f64).collect()];
        path.extend(replicator::path(&game.model, &start, &time, SAMPLES, budget)?);
        paths.push(path);
    }
    let found = match strategic::Kind::Symmetric.list(game, None, budget) {
        Err(error) if matches!(error.code, Code::Undecided | Code::TooLarge) => Vec::new(),
        listed => listed?.0,
    };
    let mut points = Vec::new();
    for mix in found.iter().map(|found| &found.equilibrium.mixes[0]) {
        let is_stable = game.players.len() == 2 && stability::is_stable(view, mix, budget)?;
        points.push(RestPoint { shares: mix.iter().map(Rational::to_f64).collect(), is_stable });
    }
    let mut figure = paths::field(&game.name, &Vec::from_iter(game.moves[0].names()), &paths, &points);
    match &found[..] {
        [] => figure.finding("The symmetric equilibria are not marked, since they could not all be listed."),
        [only] if only.approximation.is_none() => {
            figure.finding(format!(
                "The only symmetric equilibrium is {}.",
                mix_in_words(&game.moves[0], &only.equilibrium.mixes[0])
            ));
        }
        _ => {}
    }
    Ok(figure)
}
