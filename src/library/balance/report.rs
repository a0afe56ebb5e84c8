//! What `solve` says of a chart of win rates.

use super::evidence::{Doubt, USUAL_SAMPLES, opening};
use super::layout as layouts;
use super::standing::tiers_value;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::answers::Answered;
use crate::math::{Budget, Rational};
use crate::model::chart::Evidence;
use crate::solve::balance::{cycles, tiers};
use crate::solve::strategic::{dominance, usage};

/// A report should come at once, so it looks for dominating mixes only in a chart this small.
const MOST_MIXED_PICKS: usize = 60;
/// The search for cycles takes cubic time, so a larger chart goes without.
const MOST_CYCLED_PICKS: usize = 600;
const MOST_CYCLES: usize = 5;
/// The draws of a report take about this many steps, each draw the cube of the number of picks.
const DRAWING_STEPS: usize = 1_000_000_000;
const LEAST_SAMPLES: usize = 40;
const SEED: usize = 1;

pub fn report(game: &Strategic, evidence: &Evidence, budget: &Budget) -> Result<Value> {
    let chart = game.model.view(0);
    let picks = &game.moves[0];
    let tiers = tiers::tiers(chart, budget)?;
    let optimum = &tiers.optimum;
    let ranges = usage::optimal_ranges(chart, optimum, budget)?;
    let viable = tiers.viable(&Rational::ZERO);
    let dominated = if picks.len() <= MOST_MIXED_PICKS {
        let found = dominance::dominated(chart, dominance::Dominance::Weak, budget)?;
        layouts::dominated(picks, &found, "No pick is dominated by another pick or by a mix.")
    } else {
        let found = dominance::dominated_by_moves(chart, budget)?;
        layouts::dominated(picks, &found, "No pick is dominated by another.").caption(
            "The chart is large, so dominance by a mix was not tested; `dominated(g, weakly: \
             true)` tests it.",
        )
    };
    let cycles = if picks.len() <= MOST_CYCLED_PICKS {
        layouts::cycles(picks, chart, &cycles::counter_cycles(chart, &viable, MOST_CYCLES, budget)?)
    } else {
        Document::default()
            .paragraph("The chart is large, so counter cycles were not searched for.")
    };
    let is_measured = evidence.records.is_some();
    let samples = (DRAWING_STEPS / picks.len().saturating_pow(3)).min(USUAL_SAMPLES);
    let doubt = (is_measured && samples >= LEAST_SAMPLES)
        .then(|| Doubt::measure(game, evidence, samples, SEED, None, budget))
        .transpose()?;
    let sureness = match &doubt {
        Some(doubt) => Document::default().heading("How sure is this?").then(doubt.document()),
        None if is_measured => Document::default().paragraph(
            "The chart is large, so its noise was not measured; `confidence(g)` does that.",
        ),
        None => Document::default(),
    };
    let document = opening(game, evidence)
        .then(layouts::best_play(picks, optimum, &ranges, is_measured))
        .then(layouts::chart_tiers(picks, &tiers))
        .then(sureness)
        .then(dominated)
        .then(layouts::lopsided(picks, chart))
        .then(cycles);
    let mix = picks.paired(&optimum.mixes[0]);
    let answers = [
        ("value", (&optimum.value).into()),
        ("optimal", game.players.paired([&mix, &mix])),
        (
            "usage",
            picks.paired(
                ranges.iter().map(|(least, most)| Value::map([("min", least), ("max", most)])),
            ),
        ),
        ("tiers", tiers_value(picks, &tiers)),
        ("viable", picks.picked(&viable)),
    ];
    let doubt = doubt.map(Doubt::into_value).transpose()?.map(|doubt| ("confidence", doubt));
    Ok(Value::map(answers.into_iter().chain(doubt)).shown_as(move |_| document.clone()))
}
