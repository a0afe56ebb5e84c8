//! What `solve` and `describe` say of a sequential game.

use std::rc::Rc;

use super::equilibria::{MIXED_CLAIM, equilibria_value, found, nash_equilibria, one_mixed, perfect_claim};
use super::layout::tree as trees;
use super::structure::size_value;
use super::zero_sum::{estimate_caption, estimated_value};
use super::{Built, built, layout as layouts};
use crate::diagnostic::{Code, Result, error};
use crate::document::Document;
use crate::eval::games::sequential::{Play, Sequential};
use crate::eval::{Call, Machine, Value};
use crate::library::shared::answers;
use crate::library::shared::answers::Answered;
use crate::math::{Budget, Integer, Rational};
use crate::render::numbers::{computed, with_decimal};
use crate::render::values;
use crate::solve::sequential::properties::{constant_sum, has_perfect_information};
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::subgame_perfect;
use crate::solve::sequential::zero_sum::{self, Estimate, Optimum};

/// A report should come at once. It solves a zero-sum game exactly up to this many moves over all
/// information sets: where something is hidden, and where only choices made together are.
const MOST_HIDDEN_MOVES: usize = 3_000;
const MOST_PUBLIC_MOVES: usize = 150_000;
/// The same, for the search of pure equilibria where something is hidden.
const MOST_SEARCHED_MOVES: usize = 120;
const MOST_EQUILIBRIA: usize = 10;
/// Over both players, for the list of all equilibria.
const MOST_PLANS: usize = 24;

type Answers = Vec<(&'static str, Value)>;

pub fn facts(call: &mut Call) -> Result<Answers> {
    let game = built(call)?;
    let total = constant_sum(game.model()).ok();
    Ok(vec![
        ("size", size_value(&game, call.budget())?),
        ("zero_sum", total.as_ref().is_some_and(Rational::is_zero).into()),
        ("constant_sum", total.is_some().into()),
        ("perfect_information", has_perfect_information(game.model()).into()),
        ("perfect_recall", game.forgetting().is_none().into()),
    ])
}

pub fn report(call: &mut Call) -> Result<Value> {
    let (game, budget) = (built(call)?, call.budget());
    let mut answers = Answers::new();
    let body = match game.forgetting() {
        Some(fault) => Document::default()
            .paragraph(format!("Left out: the equilibria, which need perfect recall, but {fault}.")),
        None if game.players.len() == 2 && constant_sum(game.model()).is_ok() => {
            optimal_play(&game, &mut answers, budget)?
        }
        None => {
            perfect_play(&game, &mut answers, budget)?.then(other_equilibria(&game, &mut answers, budget)?)
        }
    };
    let document = trees::game(&game.name, &game.players, &game.arena).then(body);
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}

/// Play that is best in every subgame and quick to find, and what to call it.
pub fn best_play(game: &Sequential, machine: &mut Machine) -> Result<(Rc<Play>, &'static str)> {
    let (game, budget) = (Built::new(game, machine)?, &machine.budget);
    if let Some(fault) = game.forgetting() {
        return Err(error!(NotApplicable, "best play needs perfect recall, but in `{}` {fault}", game.name));
    }
    if game.players.len() != 2 || constant_sum(game.model()).is_err() {
        return Ok((one_mixed(&game, budget)?.swap_remove(0).0, "a subgame-perfect equilibrium"));
    }
    Ok(match quick_optimum(&game, budget)? {
        Some(optimum) => (game.play(game.model().clone(), optimum.profile), "optimally"),
        None => {
            (game.play(game.model().clone(), quick_estimate(&game, budget)?.profile), "very nearly optimally")
        }
    })
}

/// `None` where the exact answer would take long.
fn quick_optimum(game: &Built, budget: &Budget) -> Result<Option<Optimum>> {
    let most_moves = if game.arena.is_public { MOST_PUBLIC_MOVES } else { MOST_HIDDEN_MOVES };
    let is_small = game.model().graph.move_count() <= most_moves || has_perfect_information(game.model());
    match is_small.then(|| zero_sum::solve(game.model(), budget)) {
        None => Ok(None),
        Some(Err(failure)) if failure.is_too_large() => Ok(None),
        Some(optimum) => Ok(Some(optimum?)),
    }
}

/// To a thousandth of the largest payment.
fn quick_estimate(game: &Built, budget: &Budget) -> Result<Estimate> {
    let payments = game.model().steps.iter().flat_map(|step| &step.payoffs);
    let largest = payments.map(|payoff| payoff.abs().to_f64()).fold(0.0, f64::max);
    Ok(zero_sum::estimate(game.model(), (largest / 1000.0).clamp(f64::MIN_POSITIVE, f64::MAX), budget)?)
}

fn optimal_play(game: &Built, answers: &mut Answers, budget: &Budget) -> Result<Document> {
    let model = game.model();
    let (value, text, caption, profile) = if let Some(optimum) = quick_optimum(game, budget)? {
        let caption = computed(
            Document::default(),
            "optimal in every subgame, though other play may be too",
            optimum.profile.iter(),
        );
        (Value::from(&optimum.value), with_decimal(&optimum.value), caption, optimum.profile)
    } else {
        let estimate = quick_estimate(game, budget)?;
        let caption = format!(
            "{} Left out for the game's size: the exact answer, which `optimal` attempts.",
            estimate_caption(&estimate)
        );
        let value = estimated_value(&estimate)?;
        (value.clone(), values::approximate(&value), Document::default().caption(caption), estimate.profile)
    };
    let play = game.play(model.clone(), profile);
    answers.extend([("value", value), ("optimal", play.value())]);
    let lead =
        Document::default().paragraph(format!("With best play, {} gets {text}.", game.players.name(0)));
    Ok(lead.then(layouts::behaviours(&play)).then(caption))
}

fn perfect_play(game: &Built, answers: &mut Answers, budget: &Budget) -> Result<Document> {
    let is_quick = game.arena.is_public
        || game.model().graph.move_count() <= MOST_SEARCHED_MOVES
        || has_perfect_information(game.model());
    let pure = match is_quick.then(|| subgame_perfect::pure(game.model(), Some(MOST_EQUILIBRIA), budget)) {
        None => None,
        Some(Err(failure)) if failure.is_too_large() => None,
        Some(pure) => Some(pure?),
    };
    let (title, equilibria, claim) = match pure {
        Some(pure) if !pure.is_empty() => {
            let claim = perfect_claim(pure.len(), pure.len() < MOST_EQUILIBRIA);
            let title = if game.players.len() == 1 { "With best play:" } else { "With no empty threats:" };
            (title, found(game, pure), claim)
        }
        _ => match one_mixed(game, budget) {
            Err(error) if matches!(error.code, Code::TooLarge | Code::NotApplicable | Code::Undecided) => {
                return Ok(Document::default()
                    .paragraph(format!("Left out: the equilibria, because {}.", error.message)));
            }
            mixed if pure.is_none() => ("With no empty threats:", mixed?, MIXED_CLAIM.into()),
            mixed => ("With no empty threats, the players must mix:", mixed?, MIXED_CLAIM.into()),
        },
    };
    let value = equilibria_value(equilibria, claim)?;
    answers.push(("subgame_perfect", value.clone()));
    Ok(Document::default().heading(title).then(answers::layout(&value)))
}

fn other_equilibria(game: &Built, answers: &mut Answers, budget: &Budget) -> Result<Document> {
    if game.players.len() == 1 {
        return Ok(Document::default());
    }
    let is_small = |counts: Vec<Integer>| counts.iter().sum::<Integer>() <= MOST_PLANS.into();
    if game.players.len() > 2 || !Plans::count(game.model(), budget).is_ok_and(is_small) {
        return Ok(Document::default().paragraph("Left out: the other Nash equilibria, which `nash` lists."));
    }
    let (equilibria, claim) = nash_equilibria(game, Some(2 * MOST_EQUILIBRIA), budget)?;
    let document = layouts::equilibrium_list(&equilibria, &claim);
    answers.push(("nash", equilibria_value(equilibria, claim)?));
    Ok(Document::default().heading("Nash equilibria, which may rest on threats:").then(document))
}
