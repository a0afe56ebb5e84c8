//! A panel of a heat map as text, darker for more.

use unicode_width::UnicodeWidthStr;

use super::{LEVELS, Panel};
use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Cell, Document};
use crate::render::MOST_ROWS;
use crate::render::figures::text::{name, padded};

const GLYPHS: [&str; 5] = ["·", "░", "▒", "▓", "█"];
/// The most columns that show their numbers, that are two characters wide, and that are shown.
const MOST_COLUMNS: [usize; 3] = [7, 26, 60];

fn glyph(level: i64) -> &'static str {
    GLYPHS[(2 + level.signum() * if level.abs() > LEVELS / 2 { 2 } else { 1 }) as usize]
}

pub fn sketch(panel: &Panel) -> Document {
    let [rows, columns] = panel.names.each_ref().map(Vec::len);
    let lead = if panel.caption.is_empty() {
        Document::default()
    } else {
        Document::default().paragraph(format!("{}:", panel.caption))
    };
    let drawing = lead.then(if columns <= MOST_COLUMNS[0] {
        with_numbers(panel)
    } else {
        without_numbers(panel)
    });
    let [least, middle, most] = &panel.scale;
    let drawing = drawing.caption(format!(
        "{} run from {least} to {most}, and {} is {middle}.",
        GLYPHS.concat(),
        glyph(0)
    ));
    if rows <= MOST_ROWS && columns <= MOST_COLUMNS[2] {
        return drawing;
    }
    drawing.caption(format!(
        "This is a corner of {} x {} cells; `save(plot(…), \"figure.svg\")` draws them all.",
        grouped(rows),
        grouped(columns)
    ))
}

fn with_numbers(panel: &Panel) -> Document {
    let cell =
        |cell: &Option<(String, i64)>| {
            Cell::number(cell.as_ref().map_or(String::new(), |(text, level)| {
                format!("{text} {}", glyph(*level).repeat(2))
            }))
        };
    let line = |(row, label): (usize, &String)| {
        [Cell::text(name(label))].into_iter().chain(panel.cells.row(row).iter().map(cell)).collect()
    };
    let header = [String::new()].into_iter().chain(panel.names[1].iter().map(|label| name(label)));
    Document::default().table(header, panel.names[0].iter().enumerate().take(MOST_ROWS).map(line))
}

fn without_numbers(panel: &Panel) -> Document {
    let columns = panel.names[1].len().min(MOST_COLUMNS[2]);
    let width = if columns <= MOST_COLUMNS[1] { 2 } else { 1 };
    let labels = Vec::from_iter(panel.names[0].iter().take(MOST_ROWS).map(|label| name(label)));
    let margin = labels.iter().map(|label| label.width()).max().unwrap_or(0);
    let ruler = String::from_iter(
        (1..=columns).step_by(5).map(|column| padded(&column.to_string(), 5 * width)),
    );
    let mut lines = vec![format!("  {} {}", padded("", margin), ruler.trim_end())];
    for (row, label) in labels.iter().enumerate() {
        let glyphs = panel.cells.row(row)[..columns]
            .iter()
            .map(|cell| cell.as_ref().map_or(" ", |(_, level)| glyph(*level)));
        lines.push(format!(
            "  {} {}",
            padded(label, margin),
            String::from_iter(glyphs.map(|glyph| glyph.repeat(width)))
        ));
    }
    Document::default().verbatim(lines.join("\n")).paragraph(if panel.names[0] == panel.names[1] {
        "The columns come in the order of the rows.".into()
    } else {
        format!(
            "The columns are {}.",
            listed(panel.names[1].iter().map(|label| name(label)), "and")
        )
    })
}
