//! What `solve` and `describe` say of a sequential game, and the play that `plot` and `play` use.

use std::rc::Rc;

use super::beliefs::{Assessments, Setting};
use super::built::{Built, built, unbuilt};
use super::equilibria::{nash_equilibria, one_mixed, pure};
use super::structure::size_value;
use super::types::is_bayesian;
use super::zero_sum::Minimax;
use super::{layout, stages};
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::games::sequential::{Play, Sequential};
use crate::eval::{Call, Machine, Subject, Value};
use crate::library::shared::answers::{self, Answered};
use crate::library::shared::pictures;
use crate::math::{Budget, Integer, Rational};
use crate::render::numbers::payoff_in_prose;
use crate::solve::REPORT_STEPS;
use crate::solve::sequential::properties::{constant_sum, has_perfect_information};
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::size::size;

/// A report should come at once. Where something is hidden, it searches for pure equilibria only
/// up to this many moves over all information sets.
const MOST_SEARCHED_MOVES: usize = 120;
/// Beliefs are reported only in a tree of at most this many histories.
const MOST_HISTORIES: usize = 20_000;
const MOST_EQUILIBRIA: usize = 10;
/// All Nash equilibria are listed where two players have at most this many plans together.
const MOST_PLANS: usize = 24;
const STEPS_PER_EDGE: u64 = 10_000;
const STEPS_FOR_BELIEFS: u64 = REPORT_STEPS / 5;

type Fields = Vec<(&'static str, Value)>;

pub fn facts(call: &mut Call) -> Result<Fields> {
    let given = unbuilt(call)?;
    let total = given.overview(call.machine)?.constant_sum.clone();
    let game = Built::staged(&given, call.machine)?;
    let size = match game.arena.has_loops {
        true => Value::map([("stages", game.arena.stages.count())]),
        false => size_value(&game, call.budget())?,
    };
    Ok(vec![
        ("size", size),
        ("zero_sum", total.as_ref().is_some_and(Rational::is_zero).into()),
        ("constant_sum", total.is_some().into()),
        ("perfect_information", has_perfect_information(game.model()).into()),
        ("perfect_recall", game.forgetting().is_none().into()),
    ])
}

pub fn report(call: &mut Call) -> Result<Value> {
    let given = unbuilt(call)?;
    let has_constant_sum = given.overview(call.machine)?.constant_sum.is_some();
    let mut fields = Fields::new();
    let body = match Built::staged(&given, call.machine)? {
        game if game.arena.has_loops => stages::report(call, &game, &mut fields)?,
        _ => tree_report(&built(call)?, has_constant_sum, &mut fields, call.budget())?,
    };
    let picture = pictures::opening(&call.value(Subject).clone(), call.machine)?;
    let document = layout::game(&given).unwrap_or_default().then(picture).then(body);
    Ok(Value::map(fields).shown_as(move |_| document.clone()))
}

fn tree_report(
    game: &Built,
    has_constant_sum: bool,
    fields: &mut Fields,
    budget: &Budget,
) -> Result<Document> {
    Ok(match game.forgetting() {
        Some(fault) => Document::default().paragraph(format!(
            "The equilibria are left out. They need perfect recall, but {fault}."
        )),
        None if game.players.len() == 2 && has_constant_sum => {
            let optimal = optimal_play(game, fields, budget)?;
            optimal.then(perfect_bayesian(game, fields, budget)?.unwrap_or_default().0)
        }
        None => {
            let perfect = subgame_perfect(game, fields, budget)?;
            let nash = nash(game, fields, budget)?;
            match perfect_bayesian(game, fields, budget)?.unwrap_or_default() {
                (with_beliefs, true) => with_beliefs.then(nash),
                (with_beliefs, false) => with_beliefs.then(perfect).then(nash),
            }
        }
    })
}

/// Whether something is hidden, in a game that is small enough to search for beliefs unasked.
fn has_few_beliefs(game: &Built, budget: &Budget) -> Result<bool> {
    let model = game.model();
    let is_open = game.arena.is_public || has_perfect_information(model);
    Ok(!is_open
        && game.players.len() > 1
        && model.graph.move_count() <= MOST_SEARCHED_MOVES
        && size(model, budget)?.histories <= MOST_HISTORIES.into())
}

fn quick_assessments(game: &Built, may_mix: bool, budget: &Budget) -> Result<Option<Assessments>> {
    let found = budget.attempt(STEPS_FOR_BELIEFS, |budget| {
        let setting = Setting::new(game, budget)?;
        let may_mix = may_mix && setting.is_signalling();
        setting.solve(game, [may_mix, false], budget)
    });
    found.or_else(|error| if is_out_of_reach(&error) { Ok(None) } else { Err(error) })
}

/// It also says whether they stand for the subgame-perfect equilibria, which in a game with no
/// smaller subgame are just the Nash equilibria.
fn perfect_bayesian(
    game: &Built,
    fields: &mut Fields,
    budget: &Budget,
) -> Result<Option<(Document, bool)>> {
    if !has_few_beliefs(game, budget)? {
        return Ok(None);
    }
    let search = |may_mix| quick_assessments(game, may_mix, budget);
    let found = match search(true)? {
        None if Setting::new(game, budget)?.is_signalling() => search(false)?,
        found => found,
    };
    let Some(found) = found else {
        let note = left_out("the perfect Bayesian equilibria", "perfect_bayesian(g)");
        return Ok(Some((note, false)));
    };
    let is_enough = found.is_one_block() && !found.is_empty();
    let title = match is_bayesian(&game.arena) {
        true => "Bayesian Nash equilibria in pure strategies:",
        false => "Perfect Bayesian equilibria:",
    };
    let value = found.into_value()?;
    let document = Document::default().heading(title).then(answers::layout(&value));
    fields.push(("perfect_bayesian", value));
    Ok(Some((document, is_enough)))
}

/// The graph on which best play is shown and played: that of the stages if they recur.
pub fn playable(game: &Sequential, machine: &mut Machine) -> Result<Built> {
    match Built::staged(game, machine)? {
        staged if staged.arena.has_loops => Ok(staged),
        _ => Built::new(game, machine),
    }
}

/// Finds play that is best in every subgame and quick to find, with words to follow "plays".
pub fn best_play(game: &Built, budget: &Budget) -> Result<(Rc<Play>, &'static str)> {
    game.need_perfect_recall("best play")?;
    if game.arena.has_loops {
        if let Some(lack) = stages::lack_of_value(game, budget)? {
            return Err(error!(
                NotApplicable,
                "in a game that loops, best play needs a value, but {lack}"
            ));
        }
        let best = stages::Best::quick(game, budget)?;
        let manner =
            if best.value().bound.is_none() { "optimally" } else { "very nearly optimally" };
        return Ok((best.strategies(game).play, manner));
    }
    if game.players.len() != 2 || constant_sum(game.model(), budget)?.is_err() {
        if has_few_beliefs(game, budget)?
            && let Some(play) = quick_assessments(game, false, budget)?.and_then(|all| all.first())
        {
            return Ok((play, "a perfect Bayesian equilibrium"));
        }
        return Ok((
            one_mixed(game, budget)?.list.swap_remove(0).play,
            "a subgame-perfect equilibrium",
        ));
    }
    let found = Minimax::quick(game, budget)?;
    let manner =
        if matches!(found, Minimax::Exact(_)) { "optimally" } else { "very nearly optimally" };
    Ok((found.into_strategies(game, budget)?.play, manner))
}

/// A report or a figure goes on without the part that ran into such an error.
pub fn is_out_of_reach(error: &Diagnostic) -> bool {
    matches!(error.code, Code::TooLarge | Code::NotApplicable | Code::Undecided)
}

/// A part of the report may take a fixed number of steps, besides a few passes over the game.
fn steps(game: &Built) -> u64 {
    REPORT_STEPS + STEPS_PER_EDGE * game.model().graph.edge_count() as u64
}

fn left_out(part: &str, call: &str) -> Document {
    Document::default().paragraph(format!("Left out: {part}. `{call}` takes the time."))
}

fn optimal_play(game: &Built, fields: &mut Fields, budget: &Budget) -> Result<Document> {
    let Some(found) = budget.attempt(steps(game), |budget| Minimax::quick(game, budget))? else {
        return Ok(left_out("the value and optimal play", "optimal(g, within: 1e-2)"));
    };
    let value = found.value()?;
    let mut hint = Document::default();
    let text = match &found {
        Minimax::Exact(optimum) => payoff_in_prose(&game.players, &optimum.value),
        Minimax::Approximate(_) => {
            hint = hint.caption("The game is large; `optimal` attempts the exact answer.");
            value.with_bound()
        }
    };
    let optimal = found.into_strategies(game, budget)?.into_value();
    let first = game.players.name(0);
    let lead = Document::default().paragraph(format!("With best play, {first} gets {text}."));
    let document = lead.then(answers::layout(&optimal)).then(hint);
    fields.extend([("value", value), ("optimal", optimal)]);
    Ok(document)
}

fn subgame_perfect(game: &Built, fields: &mut Fields, budget: &Budget) -> Result<Document> {
    let is_quick = game.arena.is_public
        || game.model().graph.move_count() <= MOST_SEARCHED_MOVES
        || has_perfect_information(game.model());
    let search = |budget: &Budget| pure(game, Some(MOST_EQUILIBRIA), budget);
    let pure = match is_quick.then(|| budget.attempt(steps(game), search)) {
        Some(Err(failure)) if failure.is_too_large() => None,
        pure => pure.transpose()?.flatten(),
    };
    let title = match pure.as_ref().map(|pure| pure.list.len()) {
        _ if game.players.len() == 1 => "With best play:",
        _ if is_bayesian(&game.arena) => "Bayesian Nash equilibrium:",
        Some(0) => "Subgame-perfect equilibrium, in which the players must mix:",
        Some(1) | None => "Subgame-perfect equilibrium:",
        Some(_) => "Subgame-perfect equilibria:",
    };
    let found = match pure.filter(|pure| !pure.list.is_empty()) {
        None => budget.attempt(steps(game), |budget| one_mixed(game, budget)),
        found => Ok(found),
    };
    let value = match found {
        Err(error) if is_out_of_reach(&error) => {
            let note = format!("The equilibria are left out, because {}.", error.message);
            return Ok(Document::default().paragraph(note));
        }
        Err(error) => return Err(error),
        Ok(None) => return Ok(left_out("the equilibria", "subgame_perfect(g, mixed: true)")),
        Ok(Some(found)) => found.into_value()?,
    };
    let document = Document::default().heading(title).then(answers::layout(&value));
    fields.push(("subgame_perfect", value));
    Ok(document)
}

fn nash(game: &Built, fields: &mut Fields, budget: &Budget) -> Result<Document> {
    if game.players.len() == 1 {
        return Ok(Document::default());
    }
    let is_small = |counts: Vec<Integer>| counts.iter().sum::<Integer>() <= MOST_PLANS.into();
    let is_quick =
        game.players.len() == 2 && Plans::count(game.model(), budget).is_ok_and(is_small);
    let search = |budget: &Budget| nash_equilibria(game, Some(layout::MOST_EQUILIBRIA), budget);
    let found = if is_quick { budget.attempt(steps(game), search)? } else { None };
    let Some(found) = found else {
        return Ok(Document::default()
            .paragraph("Any other Nash equilibria are left out; `nash` lists them."));
    };
    let title = match is_bayesian(&game.arena) {
        true => "Bayesian Nash equilibria, pure or mixed:",
        false => "Nash equilibria, subgame-perfect or not:",
    };
    let table = layout::equilibrium_table(&found.list).then(found.caption.clone());
    fields.push(("nash", found.into_value()?));
    Ok(Document::default().heading(title).then(table))
}
