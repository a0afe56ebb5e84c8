//! The Markdown and LaTeX that `save` writes.

use crate::diagnostic::{Result, error};
use crate::document::{Block, Document};
use crate::eval::games::Game;
use crate::eval::{Call, Value};
use crate::library::any_game::{layout, plot, unmarked};
use crate::library::shared::answers::Answered;
use crate::library::shared::rows::Rows;
use crate::library::strategic;
use crate::render::latex::latex;
use crate::render::markdown::markdown;

/// TeX runs out of memory on a figure with many more marks.
const MOST_TIKZ_BYTES: usize = 1_000_000;

pub fn as_markdown(call: &mut Call, value: &Value) -> Result<String> {
    Ok(markdown(&if is_grid(value) { printed(call, value)? } else { tabled(call, value)? }))
}

pub fn as_latex(call: &mut Call, value: &Value) -> Result<String> {
    let document = match value {
        Value::Game(game) if matches!(**game, Game::Sequential(_)) => plot::saved(call, value)?,
        // A list of lists that is no game, such as one of coalitions, is saved as it prints.
        _ if is_grid(value) => match strategic::game(call) {
            Ok(game) if value.any_answer().is_none() && value == call.value("x") => {
                printed(call, &Game::Strategic(game).into())?
            }
            _ => printed(call, value)?,
        },
        _ => tabled(call, value)?,
    };
    let is_too_large =
        |block: &Block| matches!(block, Block::Figure { tikz, .. } if tikz.len() > MOST_TIKZ_BYTES);
    if document.blocks.iter().any(is_too_large) {
        let error = error!(TooLarge, "this figure has too many marks for TeX");
        return Err(call.blame("x", error.help("save it as `.svg`")));
    }
    Ok(latex(&document, &call.letters().names(), &call.machine.names_with(value)?))
}

fn is_grid(value: &Value) -> bool {
    matches!(value, Value::List(rows) if !matches!(rows.first(), Some(Value::Map(_))))
}

/// A plain table keeps all its rows and columns.
fn tabled(call: &mut Call, value: &Value) -> Result<Document> {
    let rows = if value.any_answer().is_none() { Rows::of_table(value)? } else { None };
    rows.map_or_else(|| printed(call, value), |rows| Ok(rows.document()))
}

fn printed(call: &mut Call, value: &Value) -> Result<Document> {
    call.machine.prepare_layout(value)?;
    if call.get("marks", Value::truth)? {
        Ok(layout(value))
    } else if plot::is_figure(value) {
        plot::saved(call, value)
    } else {
        plot::refuse_answer(value).map_err(|error| call.blame("marks", error))?;
        Ok(unmarked(value))
    }
}
