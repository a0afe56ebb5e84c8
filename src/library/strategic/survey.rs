//! The part of `solve`'s report on the equilibria of three or more players.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::layout as strategic;
use super::layout::many_players as layouts;
use super::many_players::{Kind, doubts_in_words, proved_value};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::wording::all_of;
use crate::math::{Budget, Rational};
use crate::solve::strategic::many_players::{Findings, Goal, Proved, pure_splits};

const MOST_EQUILIBRIA: usize = 20;
const MOST_MIXED_SHOWN: usize = 10;
/// With more players, a game stored by counts shows how many play each move, and not who.
const MOST_NAMED_PLAYERS: usize = 6;
/// The cells of a view times the players, up to which symmetric equilibria come at once.
const MOST_SYMMETRIC_WORK: usize = 2_000_000;

pub fn equilibria(game: &Rc<Strategic>, budget: &Budget) -> Result<(Value, Document)> {
    let findings = Kind::Any.search(game, Goal::Survey(MOST_EQUILIBRIA), budget)?;
    let (pure, mut mixed): (Vec<Proved>, Vec<Proved>) =
        findings.equilibria.iter().cloned().partition(Proved::is_pure);
    let mut document = pure_part(game, &pure, budget)?;
    let mut all = findings.equilibria.clone();
    let is_symmetric = game.is_symmetric();
    if is_symmetric {
        let (symmetric, part) = symmetric_part(game, budget)?;
        document = document.then(part);
        let shown: FxHashSet<_> = symmetric.iter().map(Proved::key).collect();
        mixed.retain(|proved| !shown.contains(&proved.key()));
        all.extend(symmetric);
        all.sort_by_cached_key(|proved| Reverse(proved.key()));
        all.dedup_by_key(|proved| proved.key());
    }
    document = document.then(mixed_part(game, mixed, is_symmetric, &findings));
    let values = all.iter().map(|proved| proved_value(game, proved)).collect::<Result<Vec<_>>>()?;
    Ok((
        Value::map([("equilibria", Value::list(values)), ("complete", findings.is_complete().into())]),
        document,
    ))
}

fn pure_part(game: &Strategic, pure: &[Proved], budget: &Budget) -> Result<Document> {
    if pure.is_empty() {
        return Ok(Document::default().paragraph("There is no equilibrium without mixing."));
    }
    let claim = |count: usize, all: String| {
        if count > MOST_EQUILIBRIA { "`pure_nash` lists the rest".into() } else { all }
    };
    let table = if game.model.is_stored_by_counts() && game.players.len() > MOST_NAMED_PLAYERS {
        let splits = pure_splits(&game.model, MOST_EQUILIBRIA + 1, budget)?;
        let claim = claim(splits.len(), "every pure equilibrium, whoever plays which part".into());
        layouts::splits(game, &splits[..splits.len().min(MOST_EQUILIBRIA)], &claim)
    } else {
        let choices = |proved: &Proved| {
            proved.equilibrium.mixes.iter().filter_map(|mix| mix.iter().position(Rational::is_one)).collect()
        };
        let profiles: Vec<Vec<usize>> = pure.iter().take(MOST_EQUILIBRIA).map(choices).collect();
        let claim = claim(pure.len(), all_of(pure.len(), "pure equilibrium", "pure equilibria"));
        strategic::profiles(game, &profiles, &claim)
    };
    Ok(Document::default().paragraph("Equilibria without mixing:").then(table))
}

fn symmetric_part(game: &Strategic, budget: &Budget) -> Result<(Vec<Proved>, Document)> {
    const LEFT_OUT: &str = "Left out: symmetric equilibria, which `symmetric_nash(g)` looks for.";
    let work = game.model.view(0).cells().len().saturating_mul(game.players.len());
    let most = if game.moves[0].len() == 2 { MOST_SYMMETRIC_WORK } else { MOST_SYMMETRIC_WORK / 4 };
    if work > most {
        return Ok((Vec::new(), Document::default().paragraph(LEFT_OUT)));
    }
    let findings = Kind::Symmetric.search(game, Goal::Survey(MOST_EQUILIBRIA), budget)?;
    let claim = Kind::Symmetric.claim(game, findings.equilibria.len(), findings.is_complete());
    let mut document = match findings.equilibria.is_empty() {
        true => Document::default().paragraph(LEFT_OUT),
        false => Document::default()
            .paragraph("Equilibria in which all play alike:")
            .then(layouts::symmetric_equilibria(game, &findings.equilibria, &claim)),
    };
    if let Some(doubts) = doubts_in_words(game, &findings.doubts) {
        document = document.paragraph(doubts);
    }
    Ok((findings.equilibria, document))
}

/// `mixed` are those that no part above has shown.
fn mixed_part(game: &Strategic, mut mixed: Vec<Proved>, is_symmetric: bool, findings: &Findings) -> Document {
    let count = mixed.len();
    if is_symmetric {
        let mut seen = FxHashSet::default();
        mixed.retain(|proved| {
            let mut mixes = proved.key();
            mixes.sort();
            seen.insert(mixes)
        });
    }
    let mut document = Document::default();
    if !mixed.is_empty() {
        let lead = match is_symmetric {
            true => "Other equilibria with mixing, in each of which the players can swap parts:",
            false => "Equilibria with mixing:",
        };
        let claim = match findings.is_complete() {
            _ if mixed.len() > MOST_MIXED_SHOWN => {
                format!("{MOST_MIXED_SHOWN} of the {count} found, which --json prints")
            }
            true if findings.equilibria.len() == 1 => all_of(1, "equilibrium", "equilibria"),
            true => format!("with these, the game has {}", total(findings)),
            false => "there may be others".into(),
        };
        document = document.paragraph(lead).then(layouts::equilibria(
            game,
            &mixed[..mixed.len().min(MOST_MIXED_SHOWN)],
            &claim,
        ));
    }
    if findings.is_complete() && (mixed.is_empty() || mixed.len() > MOST_MIXED_SHOWN) {
        document = document.paragraph(format!("The game has {}.", total(findings)));
    }
    if let Some(doubts) = doubts_in_words(game, &findings.doubts) {
        document = document.paragraph(doubts);
    }
    if findings.is_exhaustive {
        return document;
    }
    document.paragraph("Left out: any further equilibria. `nash(g)` looks for them all, which can take long.")
}

/// "9 equilibria in all"
fn total(findings: &Findings) -> String {
    match findings.equilibria.len() {
        1 => "no other equilibrium".into(),
        count => format!("{count} equilibria in all"),
    }
}
