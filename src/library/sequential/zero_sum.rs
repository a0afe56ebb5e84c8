//! Values and optimal behaviours of sequential games in which one player's gain is the other's loss.

use super::{Built, layout as layouts, recalling};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::games::sequential::assignments;
use crate::eval::{Call, Value};
use crate::library::shared::answers::Answered;
use crate::math::Rational;
use crate::render::numbers::{bound, computed};
use crate::solve::sequential::properties::constant_sum;
use crate::solve::sequential::zero_sum::{self, Estimate, Optimum};

fn constant_sum_game(call: &mut Call) -> Result<Built> {
    let game = recalling(call)?;
    let fault = match constant_sum(game.model()) {
        _ if game.players.len() != 2 => {
            format!("is for two players, but `{}` has {}", game.name, counted(game.players.len(), "player"))
        }
        Ok(_) => return Ok(game),
        Err(paths) => {
            let [first, second] = paths.map(|path| {
                let total: Rational = path.iter().flat_map(|&edge| &game.model().step(edge).payoffs).sum();
                let picks =
                    assignments(&path[1..], |edge| game.arena.step_text(edge.step)).unwrap_or_default();
                format!("{} after {picks}", Value::from(total).brief())
            });
            format!(
                "needs a zero-sum game, but the payoffs of `{}` add up to {first}, and to {second}",
                game.name
            )
        }
    };
    Err(call.blame(
        0,
        error!(NotApplicable, "`{}` {fault}", call.name()).help("`subgame_perfect` and `nash` apply to it"),
    ))
}

pub fn optimum(game: &Built, call: &Call) -> Result<Optimum> {
    zero_sum::solve(game.model(), call.budget()).map_err(|failure| {
        let is_too_large = failure.is_too_large();
        Diagnostic::from(failure).maybe_help(
            is_too_large
                .then(|| format!("ask for an approximate answer: `{}(g, within: 1e-3)`", call.name())),
        )
    })
}

pub fn estimated_value(estimate: &Estimate) -> Result<Value> {
    if !estimate.value_bound.is_finite() {
        return Value::approximate(f64::INFINITY);
    }
    Value::bounded(estimate.value, estimate.value_bound)
}

pub fn estimate_caption(estimate: &Estimate) -> String {
    format!("Approximate: neither player can gain more than {} by deviating.", bound(estimate.regret_bound))
}

pub fn value(call: &mut Call, within: Option<f64>) -> Result<Value> {
    let game = constant_sum_game(call)?;
    match within {
        Some(within) => estimated_value(&zero_sum::estimate(game.model(), within, call.budget())?),
        None => Ok(optimum(&game, call)?.value.into()),
    }
}

pub fn optimal(call: &mut Call, within: Option<f64>) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let (caption, profile) = match within {
        Some(within) => {
            let estimate = zero_sum::estimate(game.model(), within, call.budget())?;
            (Document::default().caption(estimate_caption(&estimate)), estimate.profile)
        }
        None => {
            let profile = optimum(&game, call)?.profile;
            (
                computed(
                    Document::default(),
                    "optimal in every subgame, though other play may be too",
                    profile.iter(),
                ),
                profile,
            )
        }
    };
    let play = game.play(game.model().clone(), profile);
    Ok(play.value().shown_as(move |_| layouts::behaviours(&play).then(caption.clone())))
}
