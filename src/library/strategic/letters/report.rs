//! `solve` and `describe` for a game with letters or intervals.

use std::rc::Rc;

use itertools::Itertools;

use super::arguments::{Table, game};
use super::equilibria::{certain, first_not_concave, listing, lotteries, plural, pure_equilibria};
use super::{layout, members, tables};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::{Game, Lettered, Moves};
use crate::eval::{Call, Value};
use crate::library::shared::letters::{claim, printed};
use crate::library::shared::lines::descriptions;
use crate::library::shared::wording::all_of;
use crate::math::algebra::Formula;
use crate::solve::strategic::letters::equilibria;
use crate::solve::strategic::letters::intervals::with_pieces;

const NASH: &str = "Nash equilibria, in which no player gains by deviating alone:";
const NO_MIXES: &str =
    "Left out: mixed equilibria of three or more players, which need numbers for the letters.";

pub fn report(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    Ok(report_on(&game, call)?.showing(Game::Lettered(game).into()))
}

fn by_member(table: &Table, call: &mut Call) -> Result<Option<Document>> {
    Ok(match table.moves.len() {
        2 if members::are_wanted_of_mixes(table, call)? => {
            Some(members::nash(table, call.machine)?.document)
        }
        players if players != 2 && members::are_wanted(table, call)? => {
            Some(members::pure_nash(table)?.document.caption(NO_MIXES))
        }
        _ => None,
    })
}

fn report_on(game: &Rc<Lettered>, call: &mut Call) -> Result<Value> {
    let (mut document, finite) = (layout::game_throughout(game), Table::new(game));
    let table = finite.as_ref().filter(|table| table.moves.len() == 2);
    if let Some(table) = table.filter(|table| table.constant_sum().len() == 1) {
        let optimum = tables::optimum(table)?;
        let (optimal, mixes) = tables::optimal_value(table, &optimum)?;
        let value =
            Value::map([("value", table.teller.value(&optimum.value)?), ("optimal", optimal)]);
        return Ok(printed(
            value,
            document.paragraph("Optimal mixes, each of which guarantees the value:").then(mixes),
        ));
    }
    if let Some(table) = &finite
        && let Some(equilibria) = by_member(table, call)?
    {
        return Ok(members::only_printed(document.paragraph(NASH).then(equilibria)));
    }
    if game.table().is_none() {
        document = document
            .then(super::explain::payoffs(game, call.machine)?)
            .then(layout::reaction_functions(game, call.machine)?);
    }
    let (profiles, continua, is_whole) = match &table {
        Some(table) => (
            equilibria::nash(&table.model, None, &game.letters)?
                .iter()
                .map(|mixes| lotteries(mixes))
                .collect_vec(),
            Vec::new(),
            true,
        ),
        None => {
            let found = pure_equilibria(game, call.machine)?;
            let is_whole = game.is_all_real() && first_not_concave(game, call.machine)?.is_none();
            (found.points.iter().map(|moves| certain(moves)).collect(), found.continua, is_whole)
        }
    };
    let (found, list) = listing(game, &profiles, call.machine)?;
    let [one, several] = if is_whole {
        ["equilibrium", plural(game)]
    } else {
        ["pure equilibrium", "pure equilibria"]
    };
    document = document.paragraph(NASH);
    document = match (profiles.len(), continua.is_empty()) {
        (0, true) => document.paragraph(format!("There is no {one}.")),
        (count, true) => claim(document.then(list), &found, &all_of(count, one, several)),
        (count, false) => {
            let document = document
                .bullets(continua.iter().map(|own| own.words.clone()))
                .then(if count > 0 { list } else { Document::default() });
            claim(
                document,
                &found,
                &format!("these are all the {several}, and they form a continuum"),
            )
        }
    };
    if !is_whole {
        document = document.caption(match game.table() {
            Some(_) => NO_MIXES,
            None => "Left out: equilibria in which players mix.",
        });
    }
    let complete = is_whole && continua.is_empty();
    let described =
        (!continua.is_empty()).then(|| ("continua", descriptions(&continua, &game.letters)));
    Ok(printed(
        Value::map(
            [("equilibria", found), ("complete", complete.into())].into_iter().chain(described),
        ),
        document,
    ))
}

pub fn facts(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (letters, machine) = (&game.letters, &mut *call.machine);
    let (totals, is_symmetric) = match Table::new(&game) {
        Some(table) => {
            let is_symmetric = table.is_symmetric_here()?;
            (
                Some(
                    table.model.cells.iter().map(|cell| cell.iter().sum::<Formula>()).collect_vec(),
                ),
                is_symmetric,
            )
        }
        None => {
            let total =
                |moves: &[_]| Ok(game.payoffs(moves, machine)?.into_iter().sum::<Formula>());
            let totals = with_pieces(letters, &game.choices(), total, |cut| {
                let is_fixed =
                    |total: &Formula| !cut.unknowns.iter().any(|&unknown| total.has(unknown));
                Result::Ok(
                    cut.pieces
                        .iter()
                        .map(|piece| Some(piece.value.clone()).filter(is_fixed))
                        .collect(),
                )
            })?;
            (totals, game.sides() == 1)
        }
    };
    let all_are = |level: &dyn Fn(&[Formula]) -> Formula| {
        totals
            .as_ref()
            .map_or(Ok(false), |totals: &Vec<Formula>| letters.all_are(totals, &level(totals)))
    };
    let size = |moves: &Moves| moves.labels().map_or(Value::Nothing, |labels| labels.len().into());
    let choosers = game
        .moves
        .iter()
        .filter(|moves| moves.labels().is_none_or(|labels| labels.len() > 1))
        .count();
    Ok(Value::map([
        ("name", game.name.as_str().into()),
        ("kind", "strategic".into()),
        ("players", Value::list(game.players.iter())),
        ("size", game.players.paired(game.moves.iter().map(size))),
        ("zero_sum", all_are(&|_| Formula::ZERO)?.into()),
        ("constant_sum", all_are(&|totals| totals[0].clone())?.into()),
        ("symmetric", is_symmetric.into()),
        ("perfect_information", (choosers <= 1).into()),
    ]))
}
