//! A picture as text: a grid has its rows and columns numbered.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::{Game, Picture};
use crate::eval::{Machine, Value};
use crate::render::{harmless, one_line};

/// A grid is cut off after this many rows and columns.
const MOST_CELLS: usize = 40;

pub fn lines(picture: &Picture) -> Vec<String> {
    let rows = match picture {
        Picture::Text(text) => return text.lines().map(harmless).collect(),
        Picture::Grid(rows) => rows,
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cut = |texts: &mut dyn Iterator<Item = String>, count: usize| {
        texts.take(MOST_CELLS).chain((count > MOST_CELLS).then(|| "…".into())).collect_vec()
    };
    let numbers = |count: usize| cut(&mut (1..=count).map(|number| number.to_string()), count);
    let mut grid = vec![(String::new(), numbers(columns))];
    let cells = rows.iter().map(|row| cut(&mut row.iter().map(|cell| one_line(cell)), row.len()));
    grid.extend(numbers(rows.len()).into_iter().zip(cells));
    let margin = grid.iter().map(|(number, _)| number.width()).max().unwrap_or(0);
    let width = grid.iter().flat_map(|(_, row)| row).map(|cell| cell.width()).max().unwrap_or(0);
    let padded = |text: &str, width: usize| " ".repeat(width - text.width()) + text;
    let line = |(number, row): &(String, Vec<String>)| {
        let cells = row.iter().map(|cell| padded(cell, width)).join(" ");
        format!("{}  {cells}", padded(number, margin)).trim_end().to_string()
    };
    if columns == 0 { vec!["(empty)".into()] } else { grid.iter().map(line).collect() }
}

pub fn layout(picture: &Picture) -> Document {
    Document::default().verbatim(lines(picture).iter().map(|line| format!("  {line}")).join("\n"))
}

/// How a sequential game looks at its start. It is empty for anything else.
pub fn opening(subject: &Value, machine: &mut Machine) -> Result<Document> {
    let Value::Game(game) = subject else { return Ok(Document::default()) };
    let Game::Sequential(game) = &**game else { return Ok(Document::default()) };
    Ok(game.opening_picture(machine)?.as_ref().map(layout).unwrap_or_default())
}
