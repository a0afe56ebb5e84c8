//! What `solve` and `describe` say of a strategic game.

use std::rc::Rc;

use super::arguments::{equilibrium_value, profile_value};
use super::equilibria::{equilibria_layout, extreme_equilibria, pure_equilibrium};
use super::zero_sum::{optimum, optimum_layout, ranges_layout};
use super::{layout as layouts, survey};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::answers::Answered;
use crate::library::shared::wording::mix_in_words;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::model::profiles::next_profile;
use crate::render::numbers::{compact, with_decimal};
use crate::solve::strategic::dominance::Dominated;
use crate::solve::strategic::expectation::Equilibrium;
use crate::solve::strategic::{dominance, pure, usage, zero_sum};

// A report should come at once, so each part is attempted only up to a size at which it does.
const MOST_TABLE_PAYOFFS: usize = 150;
const MOST_DOMINANCE_PAYOFFS: usize = 50_000;
const MOST_RANGE_PAYOFFS: usize = 10_000;
/// The moves of the smaller side, and of both together, after dominated ones are gone.
const MOST_ENUMERATED_MOVES: [usize; 2] = [4, 40];
const MOST_EQUILIBRIA: usize = 20;
/// Up to this many dominated moves each get a line.
const MOST_DOMINATED: usize = 6;

pub fn facts(game: &Strategic) -> Vec<(&'static str, Value)> {
    let total = game.model.constant_sum().ok();
    vec![
        ("size", game.players.paired(game.model.shape().iter().copied())),
        ("zero_sum", total.as_ref().is_some_and(Rational::is_zero).into()),
        ("constant_sum", total.is_some().into()),
        ("symmetric", game.is_symmetric().into()),
        ("perfect_information", (game.model.shape().iter().filter(|&&moves| moves > 1).count() <= 1).into()),
    ]
}

/// An optimal profile where there is such a thing, and otherwise an equilibrium.
pub fn best_play(game: &Strategic, budget: &Budget) -> Result<Vec<Mix>> {
    if game.players.len() == 2 && game.model.constant_sum().is_ok() {
        return Ok(optimum(game, budget)?.into_inner().mixes.into());
    }
    Ok(super::equilibria(game, Some(1), budget)?.0.swap_remove(0).equilibrium.mixes)
}

fn payoff_count(game: &Strategic) -> usize {
    game.model.view(0).cells().len()
}

pub fn report(game: &Rc<Strategic>, budget: &Budget) -> Result<Value> {
    let mut document = Document::default().heading(format!("{}: {}", game.name, layouts::summary(game)));
    if payoff_count(game) <= MOST_TABLE_PAYOFFS && game.model.view(0).columns() <= 16 {
        document = document.then(layouts::payoff_table(game));
    }
    let (answers, body) = match game.players.len() {
        2 if game.model.constant_sum().is_ok() => contest(game, budget)?,
        1 | 2 => equilibria(game, budget)?,
        _ => survey::equilibria(game, budget)?,
    };
    let document = document.then(body).then(dominated_moves(game, budget)?);
    Ok(answers.shown_as(move |_| document.clone()))
}

fn contest(game: &Strategic, budget: &Budget) -> Result<(Value, Document)> {
    let optimum = optimum(game, budget)?;
    let is_unique = zero_sum::is_unique(game.model.view(0), &optimum, budget)?;
    let is_pure = optimum.mixes.iter().all(|mix| mix.iter().any(Rational::is_one));
    let worth = match game.is_symmetric() {
        true => format!("The game is even: its value is {}.", with_decimal(&optimum.value)),
        false => format!("The value is {} to {}.", with_decimal(&optimum.value), game.players.name(0)),
    };
    let lead = worth
        + if is_pure {
            " There is a saddle point, so neither needs to mix:"
        } else {
            " Each player guarantees it by mixing:"
        };
    let mut document =
        Document::default().paragraph(lead).then(optimum_layout(game, &optimum, Some(is_unique)));
    let sides = if game.is_symmetric() { 1 } else { 2 };
    for player in (0..sides).filter(|&player| !is_unique[player] && payoff_count(game) <= MOST_RANGE_PAYOFFS)
    {
        document = document.then(ranges_layout(
            game,
            player,
            &usage::usage(game.model.view(player), &Rational::ZERO, budget)?,
            &Rational::ZERO,
        ));
    }
    Ok((
        Value::map([("value", (&optimum.value).into()), ("optimal", profile_value(game, &optimum.mixes))]),
        document,
    ))
}

fn answers(game: &Strategic, equilibria: &[Equilibrium], is_complete: bool) -> Value {
    Value::map([
        (
            "equilibria",
            Value::list(equilibria.iter().map(|equilibrium| equilibrium_value(game, equilibrium))),
        ),
        ("complete", is_complete.into()),
    ])
}

fn equilibria(game: &Strategic, budget: &Budget) -> Result<(Value, Document)> {
    let sizes: Vec<usize> = match payoff_count(game) <= MOST_DOMINANCE_PAYOFFS {
        true => dominance::reduce(&game.model, false, budget)?.iter().map(Vec::len).collect(),
        false => game.model.shape().to_vec(),
    };
    let is_small = sizes.len() == 1
        || sizes.iter().min() <= Some(&MOST_ENUMERATED_MOVES[0])
            && payoff_count(game) <= MOST_DOMINANCE_PAYOFFS
        || sizes.iter().sum::<usize>() <= MOST_ENUMERATED_MOVES[1];
    let pure =
        if is_small { Vec::new() } else { pure::pure_nash(&game.model, Some(MOST_EQUILIBRIA), budget)? };
    let (equilibria, is_complete) = match pure.is_empty() {
        true => extreme_equilibria(game, Some(if is_small { MOST_EQUILIBRIA } else { 1 }), budget)?,
        false => (
            pure.iter().map(|profile| pure_equilibrium(game, profile, budget)).collect::<Result<_>>()?,
            false,
        ),
    };
    let mut document =
        Document::default().paragraph("Equilibria, in which no player gains by changing alone:");
    document = document.then(equilibria_layout(game, &equilibria, is_complete, budget));
    if !is_complete {
        document = document.paragraph(
            "Left out: any further equilibria. `nash(g)` looks for them all, which can take long.",
        );
    } else if let [only] = &equilibria[..] {
        document = document.then(missed_gain(game, only));
    }
    Ok((answers(game, &equilibria, is_complete), document))
}

/// Points out a dilemma: the best cell that pays everyone more than the equilibrium does.
fn missed_gain(game: &Strategic, equilibrium: &Equilibrium) -> Document {
    let (model, mut profile, mut best) = (&game.model, vec![0; game.players.len()], None::<Vec<usize>>);
    loop {
        let is_better = equilibrium
            .payoffs
            .iter()
            .enumerate()
            .all(|(player, payoff)| model.payoff(player, &profile) > payoff);
        if is_better
            && best.as_ref().is_none_or(|best| model.total_payoff(&profile) > model.total_payoff(best))
        {
            best = Some(profile.clone());
        }
        if !next_profile(&mut profile, model.shape()) {
            break;
        }
    }
    best.map_or_else(Document::default, |best| {
        let payoffs = listed((0..best.len()).map(|player| compact(model.payoff(player, &best))), "and");
        Document::default().paragraph(format!(
            "Both would do better at {}, which pays {payoffs}, but it is not an equilibrium.",
            game.profile_name(&best)
        ))
    })
}

fn dominated_moves(game: &Strategic, budget: &Budget) -> Result<Document> {
    if payoff_count(game) > MOST_DOMINANCE_PAYOFFS {
        return Ok(Document::default().paragraph(
            "Left out: the payoff table and the dominated moves, which `dominated(g, player)` gives.",
        ));
    }
    let (is_symmetric, mut lines) = (game.is_symmetric(), Vec::new());
    for player in 0..if is_symmetric { 1 } else { game.players.len() } {
        let (view, moves) = (game.model.view(player), &game.moves[player]);
        let whose = if is_symmetric { String::new() } else { format!("for {}, ", game.players.name(player)) };
        let kept = dominance::undominated(view, false, budget)?;
        let dropped = (0..moves.len()).filter(|choice| kept.binary_search(choice).is_err());
        match kept[..] {
            _ if kept.len() == moves.len() => {}
            [best] => lines.push(format!("{whose}{} is always best", moves.name(best))),
            _ if moves.len() - kept.len() <= MOST_DOMINATED => {
                for Dominated { row, by } in dominance::dominated(view, false, budget)? {
                    let better = if by.iter().any(Rational::is_one) { "" } else { "the mix " };
                    lines.push(format!(
                        "{whose}{} always does worse than {better}{}",
                        moves.name(row),
                        mix_in_words(moves, &by)
                    ));
                }
            }
            _ => lines.push(format!(
                "{whose}another move or mix always does better than {}",
                listed(dropped.map(|choice| moves.name(choice)), "or")
            )),
        }
    }
    Ok(if lines.is_empty() {
        Document::default()
    } else {
        Document::default().paragraph("Dominance:").bullets(lines)
    })
}
