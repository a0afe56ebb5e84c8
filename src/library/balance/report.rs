//! What `solve` says of a chart of win rates.

use super::layout as layouts;
use super::standing::tiers_value;
use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::answers::Answered;
use crate::math::{Budget, Rational};
use crate::solve::balance::{cycles, tiers};
use crate::solve::strategic::{dominance, usage, zero_sum};

/// A report should come at once: it looks for mixes that dominate among this many picks at most,
const MOST_MIXED_PICKS: usize = 60;
/// and for cycles among this many.
const MOST_CYCLED_PICKS: usize = 600;
const MOST_CYCLES: usize = 5;

pub fn report(game: &Strategic, budget: &Budget) -> Result<Value> {
    let (chart, picks) = (game.model.view(0), &game.moves[0]);
    let optimum = zero_sum::solve(chart, budget)?;
    let (ranges, tiers) =
        (usage::optimal_ranges(chart, &optimum, budget)?, tiers::tiers(chart, &optimum, budget)?);
    let viable = tiers::viable(&tiers, &optimum.value, &Rational::ZERO);
    let tries_mixes = picks.len() <= MOST_MIXED_PICKS;
    let dominated = if tries_mixes {
        dominance::dominated(chart, true, budget)?
    } else {
        dominance::dominated_by_moves(chart, budget)?
    };
    let cycles = match picks.len() <= MOST_CYCLED_PICKS {
        true => layouts::cycles(picks, chart, &cycles::counter_cycles(chart, &viable, MOST_CYCLES, budget)?),
        false => Document::default().paragraph("Left out for the chart's size: the counter cycles."),
    };
    let document = Document::default()
        .heading(format!("{}: a chart of {}", game.name, counted(picks.len(), "pick")))
        .then(layouts::best_play(picks, &optimum.mixes[0], &ranges))
        .then(layouts::chart_tiers(picks, &tiers))
        .then(layouts::dominated(picks, &dominated, tries_mixes))
        .then(layouts::lopsided(picks, chart))
        .then(cycles);
    let mix = picks.paired(&optimum.mixes[0]);
    let answers = [
        ("value", (&optimum.value).into()),
        ("optimal", game.players.paired([&mix, &mix])),
        (
            "usage",
            picks.paired(ranges.iter().map(|(least, most)| Value::map([("min", least), ("max", most)]))),
        ),
        ("tiers", tiers_value(game, 0, &tiers)),
        ("viable", picks.picked(&viable)),
    ];
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}
