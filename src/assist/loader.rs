//! Writes the program that stands for a data file.

use std::path::Path;

use crate::diagnostic::Span;
use crate::eval::value::quoted;
use crate::eval::{Interpreter, Mode};
use crate::formats::sheets::chart::holds_payoffs;
use crate::formats::sheets::{Format, Hints, Sheet};
use crate::syntax::{is_name, normalized};

/// The program solves the file, or else defines it under the name of its file.
pub fn loader(file: &Path, mode: Mode, interpreter: &mut Interpreter) -> String {
    let path = quoted(&file.to_string_lossy());
    let game = match (is_chart(file, interpreter), mode) {
        // Only the report tells of the pairs that never met.
        (true, Mode::Run) => format!("matchups({path}, unplayed: 50%)"),
        (true, _) => format!("matchups({path})"),
        (false, _) => format!("load({path})"),
    };
    let stem = normalized(&file.file_stem().unwrap_or_default().to_string_lossy());
    let name = if is_name(&stem) { &stem } else { "loaded" };
    if mode == Mode::Run { format!("solve({game})") } else { format!("let {name} = {game}") }
}

/// A sheet is taken for a chart unless it clearly holds payoffs. If it cannot be read, `matchups`
/// will say why.
fn is_chart(file: &Path, interpreter: &mut Interpreter) -> bool {
    let Some(format) = Format::of(file) else { return false };
    let holds_payoffs = interpreter.with_machine(Span::default(), |machine| {
        let bytes = machine.read(file).unwrap_or_default();
        let sheet = Sheet::read(&bytes, format, &Hints::default(), &machine.budget);
        Ok(sheet.is_ok_and(|sheet| holds_payoffs(&sheet, &machine.budget)))
    });
    holds_payoffs != Some(true)
}
