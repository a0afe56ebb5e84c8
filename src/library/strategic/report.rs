//! What `solve` and `describe` say of a strategic game.

use super::arguments::profile_value;
use super::equilibria::{claim, equilibria, equilibria_value, extreme_layout};
use super::layout::{self, many_players};
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::answers::Answered;
use crate::library::shared::claims::exact;
use crate::library::shared::wording::{all_of, mix_in_words, spanned};
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, payoff_in_prose};
use crate::solve::strategic::dominance::Dominated;
use crate::solve::strategic::equilibrium::{Doubt, Equilibrium, Findings, pure_profile};
use crate::solve::strategic::nash::Scope;
use crate::solve::strategic::survey::{self, DominatedMoves, MOST_EQUILIBRIA, ManyPlayers, Optima};
use crate::solve::strategic::zero_sum;
use itertools::Itertools;

const MOST_TABLE_PAYOFFS: usize = 150;
const MOST_MIXED_SHOWN: usize = 10;
const FURTHER_LEFT_OUT: &str =
    "Left out: any further equilibria. `nash(g)` looks for them all, which can take long.";

pub fn facts(game: &Strategic) -> Vec<(&'static str, Value)> {
    let total = game.model.constant_sum().ok();
    let choosers = game.model.shape().iter().filter(|&&moves| moves > 1).count();
    vec![
        ("size", game.players.paired(game.model.shape().iter().copied())),
        ("zero_sum", total.as_ref().is_some_and(Rational::is_zero).into()),
        ("constant_sum", total.is_some().into()),
        ("symmetric", game.is_symmetric().into()),
        ("perfect_information", (choosers <= 1).into()),
    ]
}

/// An optimal profile where there is such a thing, and otherwise any equilibrium.
pub fn best_play(game: &Strategic, budget: &Budget) -> Result<Equilibrium> {
    if game.model.is_matrix_game() {
        let optimum = zero_sum::solve(game.model.view(0), budget)?.into_inner();
        return Ok(Equilibrium::exact(&game.model, optimum.mixes.into(), budget)?);
    }
    Ok(equilibria(game, Some(1), budget)?.equilibria[0].clone())
}

fn paragraph(text: impl Into<String>) -> Document {
    Document::default().paragraph(text)
}

pub fn report(game: &Strategic, budget: &Budget) -> Result<Value> {
    let view = game.model.view(0);
    let has_table =
        view.cells().len() <= MOST_TABLE_PAYOFFS && view.columns() <= layout::MOST_MOVES;
    let head = if has_table { layout::game(game) } else { layout::title(game) };
    let (answers, body) = match game.players.len() {
        2 if game.model.is_matrix_game() => optima(game, budget)?,
        1 | 2 => extreme_equilibria(game, budget)?,
        _ => equilibria_of_many(game, budget)?,
    };
    let document = head.then(body).then(dominated_moves(game, budget)?);
    Ok(answers.shown_as(move |_| document.clone()))
}

fn optima(game: &Strategic, budget: &Budget) -> Result<(Value, Document)> {
    let found = survey::optima(&game.model, game.sides(), budget)?;
    let Some(Optima { optimum, is_unique, ranges }) = found else {
        let note = "Left out: the value and the optimal mixes. `optimal(g)` takes the time.";
        return Ok((Value::map(Vec::<(&str, Value)>::new()), paragraph(note)));
    };
    let value = payoff_in_prose(&game.players, &optimum.value);
    let worth = if game.is_symmetric() {
        format!("The game is symmetric, and its value is {value}.")
    } else {
        format!("The value is {value} to {}.", game.players.name(0))
    };
    let means = if optimum.mixes.iter().all(Mix::is_pure) {
        "There is a saddle point, so neither player needs to mix:"
    } else {
        "Each player guarantees it by mixing:"
    };
    let mut document =
        paragraph(format!("{worth} {means}")).then(layout::optimum(game, &optimum, is_unique));
    for (player, ranges) in ranges {
        document = document.then(layout::ranges(game, player, &ranges, &Rational::ZERO));
    }
    let answers =
        [("value", (&optimum.value).into()), ("optimal", profile_value(game, &optimum.mixes))];
    Ok((Value::map(answers), document))
}

fn answers(equilibria: Value, findings: &Findings) -> Value {
    Value::map([("equilibria", equilibria), ("complete", findings.is_complete().into())])
}

fn extreme_equilibria(game: &Strategic, budget: &Budget) -> Result<(Value, Document)> {
    let findings = survey::equilibria(&game.model, Scope::Any, budget)?;
    if findings.equilibria.is_empty() {
        let note = "There is no pure equilibrium, and a mixed one was not found at once. \
                    `nash(g, limit: 1)` goes on until it has one.";
        return Ok((answers(equilibria_value(game, [].iter())?, &findings), paragraph(note)));
    }
    let mut document = paragraph("Nash equilibria, in which no player gains by deviating alone:")
        .then(extreme_layout(game, &findings, budget));
    if !findings.is_complete() {
        document = document.paragraph(FURTHER_LEFT_OUT);
    } else if let [only] = &findings.equilibria[..]
        && let Some(better) = survey::better_for_all(&game.model, &only.payoffs)
    {
        let payoffs = (0..better.len())
            .map(|player| as_written(&game.players)(game.model.payoff(player, &better)));
        document = document.paragraph(format!(
            "Both would do better at {}, which pays {}, but it is not an equilibrium.",
            game.profile_name(&better),
            listed(payoffs, "and")
        ));
    }
    Ok((answers(equilibria_value(game, findings.equilibria.iter())?, &findings), document))
}

fn equilibria_of_many(game: &Strategic, budget: &Budget) -> Result<(Value, Document)> {
    let found = ManyPlayers::of(&game.model, game.sides(), budget)?;
    let document =
        pure_part(game, &found).then(symmetric_part(game, &found)).then(mixed_part(game, &found));
    Ok((answers(equilibria_value(game, found.all())?, &found.any), document))
}

fn pure_part(game: &Strategic, found: &ManyPlayers) -> Document {
    let pure =
        found.any.equilibria.iter().filter_map(|found| pure_profile(&found.mixes)).collect_vec();
    if pure.is_empty() {
        return paragraph("There is no pure equilibrium.");
    }
    let listed = found.splits.as_deref().unwrap_or(&pure);
    let claim = match found.splits {
        _ if listed.len() > MOST_EQUILIBRIA => "`pure_nash` lists the rest".into(),
        Some(_) => "every pure equilibrium, up to which player makes which move".into(),
        None => all_of(pure.len(), "pure equilibrium", "pure equilibria"),
    };
    let shown = &listed[..listed.len().min(MOST_EQUILIBRIA)];
    paragraph("Pure equilibria:").then(match &found.splits {
        Some(proof) => exact(many_players::splits(game, shown), proof, &claim, [].iter()),
        None if shown.len() < listed.len() => {
            exact(layout::profiles(game, shown), &found.any.equilibria, &claim, [].iter())
        }
        None => {
            exact(layout::pure_equilibria(game, shown), &found.any.equilibria, &claim, [].iter())
        }
    })
}

fn symmetric_part(game: &Strategic, found: &ManyPlayers) -> Document {
    let table = match &found.symmetric {
        Some(findings) if !findings.equilibria.is_empty() => {
            let claim = claim(game, Scope::Symmetric, findings);
            paragraph("Symmetric equilibria, in which every player uses the same mix:")
                .then(many_players::symmetric_equilibria(game, &findings.equilibria, &claim))
        }
        _ if !game.is_symmetric() => Document::default(),
        _ => paragraph("Left out: symmetric equilibria, which `symmetric_nash(g)` looks for."),
    };
    table.then(doubts(game, found.symmetric.as_ref().map_or(&[], |findings| &findings.doubts)))
}

fn mixed_part(game: &Strategic, found: &ManyPlayers) -> Document {
    let findings = &found.any;
    let others = found.other_mixed();
    let others = others.into_iter().cloned().collect_vec();
    let mut mixed = layout::swaps::equilibria(game, &others);
    let lead = if game.is_symmetric() { "Other mixed equilibria:" } else { "Mixed equilibria:" };
    let total = match findings.equilibria.len() {
        1 => "no other equilibrium".into(),
        count => format!("{count} equilibria in all"),
    };
    let is_cut = mixed.items.len() > MOST_MIXED_SHOWN;
    let mut document = Document::default();
    if !others.is_empty() {
        let claim = match findings.equilibria.len() {
            _ if is_cut => {
                format!("{MOST_MIXED_SHOWN} of the {} found, which --json prints", others.len())
            }
            2.. if findings.is_complete() => format!("with these, the game has {total}"),
            _ => claim(game, Scope::Any, findings),
        };
        mixed.items.truncate(MOST_MIXED_SHOWN);
        document = paragraph(lead).then(many_players::equilibria(
            game,
            &mixed,
            &findings.equilibria,
            &claim,
        ));
    }
    if findings.is_complete() && (others.is_empty() || is_cut) {
        document = document.paragraph(format!("The game has {total}."));
    }
    document = document.then(doubts(game, &findings.doubts));
    if findings.is_exhaustive { document } else { document.paragraph(FURTHER_LEFT_OUT) }
}

/// Describes the first doubt, and counts the others.
fn doubts(game: &Strategic, doubts: &[Doubt]) -> Document {
    let Some((first, others)) = doubts.split_first() else { return Document::default() };
    let lead = if first.is_continuum {
        "There is a continuum of"
    } else {
        "Undecided: whether there are other"
    };
    let support = many_players::support_in_words(game, &first.support);
    let mut text = format!("{lead} equilibria in which {support}.");
    let continua = others.iter().filter(|doubt| doubt.is_continuum).count();
    for (count, lead) in
        [(continua, "The same holds for"), (others.len() - continua, "Also undecided:")]
    {
        if count > 0 {
            text += &format!(" {lead} {} of moves.", counted(count, "other choice"));
        }
    }
    paragraph(text)
}

fn dominated_moves(game: &Strategic, budget: &Budget) -> Result<Document> {
    let Some(sides) = survey::dominated_moves(&game.model, game.sides(), budget)? else {
        return Ok(paragraph(
            "Left out: the dominated moves, which `dominated(g, player)` \
             gives.",
        ));
    };
    let mut lines = Vec::new();
    for (player, (found, moves)) in sides.iter().zip(&game.moves).enumerate() {
        let whose = if game.is_symmetric() {
            String::new()
        } else {
            format!("for {}, ", game.players.name(player))
        };
        match found {
            DominatedMoves::AllBut(best) => {
                lines.push(format!("{whose}{} is strictly dominant", moves.name(*best)))
            }
            DominatedMoves::Few(dominated) => {
                lines.extend(dominated.iter().map(|Dominated { row, by }| {
                    let noun = if by.is_pure() { "" } else { "the mix " };
                    let better = mix_in_words(moves, by);
                    format!("{whose}{} is strictly dominated by {noun}{better}", moves.name(*row))
                }))
            }
            DominatedMoves::Many(dropped) => {
                let names = spanned(moves, dropped, "and");
                lines.push(format!("{whose}{names} are strictly dominated"));
            }
        }
    }
    Ok(if lines.is_empty() { Document::default() } else { paragraph("Dominance:").bullets(lines) })
}
