//! Values and optimal strategies of sequential games in which one player's gain is the other's
//! loss.

use super::answers::Strategies;
use super::built::{Built, unbuilt, with_perfect_recall};
use super::stages;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::{Call, Subject, Value};
use crate::library::shared::claims::exact;
use crate::math::{Budget, Rational};
use crate::render::numbers::bound;
use crate::solve::Checked;
use crate::solve::sequential::properties::{constant_sum, has_perfect_information};
use crate::solve::sequential::zero_sum::{self, EpsilonEquilibrium, Optimum};

/// A game with this many moves over all its information sets is still solved exactly at once.
const MOST_HIDDEN_MOVES: usize = 3_000;
/// The limit is higher where only simultaneous moves are hidden.
const MOST_PUBLIC_MOVES: usize = 150_000;
/// A quick approximation's regret is at most the largest payment divided by this.
const QUICK_PRECISION: f64 = 1000.0;

pub enum Minimax {
    Exact(Checked<Optimum>),
    Approximate(Checked<EpsilonEquilibrium>),
}

impl Minimax {
    fn new(game: &Built, within: Option<f64>, call: &Call) -> Result<Self> {
        if let Some(within) = within {
            return Ok(Self::Approximate(zero_sum::approximate(
                game.model(),
                within,
                call.budget(),
            )?));
        }
        zero_sum::solve(game.model(), call.budget()).map(Self::Exact).map_err(|failure| {
            let hint = format!("ask for an approximate answer: `{}(g, within: 1e-3)`", call.name());
            Diagnostic::from(failure).maybe_help(failure.is_too_large().then_some(hint))
        })
    }

    /// The answer is approximate where the exact one would take long.
    pub fn quick(game: &Built, budget: &Budget) -> Result<Self> {
        let model = game.model();
        let most_moves = if game.arena.is_public { MOST_PUBLIC_MOVES } else { MOST_HIDDEN_MOVES };
        if model.graph.move_count() <= most_moves || has_perfect_information(model) {
            match zero_sum::solve(model, budget) {
                Err(failure) if failure.is_too_large() => {}
                optimum => return Ok(Self::Exact(optimum?)),
            }
        }
        let payments = model.steps.iter().flat_map(|step| &step.payoffs);
        let largest = payments.map(|payoff| payoff.abs().to_f64()).fold(0.0, f64::max);
        let within = (largest / QUICK_PRECISION).clamp(f64::MIN_POSITIVE, f64::MAX);
        Ok(Self::Approximate(zero_sum::approximate(model, within, budget)?))
    }

    pub fn value(&self) -> Result<Value> {
        match self {
            Self::Exact(optimum) => Ok((&optimum.value).into()),
            Self::Approximate(found) => found.value.try_into(),
        }
    }

    /// Exact play is made sound off the path, unless the game is too large.
    pub fn into_strategies(self, game: &Built, budget: &Budget) -> Result<Strategies> {
        let (caption, profile) = match self {
            Self::Exact(optimum) => {
                let (optimum, claim) = match zero_sum::sound(game.model(), &optimum, budget)? {
                    Some(sound) => (sound, "Other strategies may be optimal too"),
                    None => (
                        optimum,
                        "The game is too large to pick, among optimal strategies, one that does \
                         best when the opponent trembles",
                    ),
                };
                let claim = format!("optimal in every subgame. {claim}");
                let caption = exact(Document::default(), &optimum, &claim, optimum.profile.iter());
                (caption, optimum.into_inner().profile)
            }
            Self::Approximate(found) => {
                let caption = Document::default().caption(format!(
                    "Approximate: neither player can gain more than {} by deviating.",
                    bound(found.regret_bound)
                ));
                (caption, found.into_inner().profile)
            }
        };
        Ok(Strategies { play: game.play(game.model().clone(), profile).into(), caption })
    }
}

fn constant_sum_game(call: &mut Call) -> Result<Built> {
    let game = with_perfect_recall(call)?;
    let name = &game.name;
    let fault = if game.players.len() == 2 {
        let Err(paths) = constant_sum(game.model(), call.budget())? else { return Ok(game) };
        let [first, second] = paths.map(|path| {
            let total: Rational = game.model().paid_along(&path).iter().sum();
            format!("{} after {}", Value::from(total).brief(), game.arena.history_text(&path))
        });
        format!(
            "needs a zero-sum game, but the payoffs of `{name}` add up to {first}, and to {second}"
        )
    } else {
        format!(
            "is for one player or two, but `{name}` has {}",
            counted(game.players.len(), "player")
        )
    };
    let error = error!(NotApplicable, "`{}` {fault}", call.name());
    Err(call.blame(Subject, error.help("`subgame_perfect` and `nash` apply to it")))
}

pub fn value(call: &mut Call, within: Option<f64>) -> Result<Value> {
    if within.is_none()
        && let Some(value) = unbuilt(call)?.searched_value(call.machine)?
    {
        return Ok(value.into());
    }
    if stages::applies(call)? {
        return stages::value(call, within);
    }
    Minimax::new(&constant_sum_game(call)?, within, call)?.value()
}

pub fn optimal(call: &mut Call, within: Option<f64>) -> Result<Value> {
    if stages::applies(call)? {
        return stages::optimal(call, within);
    }
    let game = constant_sum_game(call)?;
    Ok(Minimax::new(&game, within, call)?.into_strategies(&game, call.budget())?.into_value())
}
