//! A panel of a heat map in SVG. The cells of one shade are one path, which keeps a large chart
//! small.

use super::{LEVELS, Panel};
use crate::render::figures::canvas::{Canvas, Point, coordinates};
use crate::render::figures::pens::{GREY, INK, Pen, WHITE};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::figures::tikz;

const SHADES: [&str; 2 * LEVELS as usize + 1] = [
    "#b84f00", "#e07f2c", "#f0a562", "#f8c899", "#fde6cf", "#f4f4f4", "#d9e9f4", "#aed1e8",
    "#7ab4d9", "#4695c7", "#0065a0",
];
/// The most rows, and columns, of a table that shows its numbers.
const MOST_NUMBERED: [usize; 2] = [40, 14];
/// The room that a name needs, in pixels.
const NAME_HEIGHT: f64 = 13.0;
const LONGEST_SIDE: f64 = 800.0;

pub fn shows_numbers(panel: &Panel) -> bool {
    (0..2).all(|axis| panel.names[axis].len() <= MOST_NUMBERED[axis])
}

/// Draws the panel below whatever the canvas holds already.
pub fn draw(panel: &Panel, canvas: &mut Canvas) {
    let names = panel
        .names
        .each_ref()
        .map(|names| Vec::from_iter(names.iter().map(|whole| Text::new(name(whole)).sized(11.0))));
    let widest_name = names[1].iter().map(Text::width).fold(0.0, f64::max);
    let cell = cell_size(panel, widest_name);
    let is_turned = widest_name + 6.0 > cell[0];
    let mut top = if canvas.extent.bottom > 0.0 { canvas.extent.bottom + 24.0 } else { 0.0 };
    if !panel.caption.is_empty() {
        canvas.write(&Text::new(&panel.caption), [0.0, top], Anchor::Start);
    }
    top += 18.0 + if is_turned { widest_name } else { NAME_HEIGHT };

    let centre = |row: usize, column: usize| {
        [(column as f64 + 0.5) * cell[0], top + (row as f64 + 0.5) * cell[1]]
    };
    let stride = |axis: usize| (NAME_HEIGHT / cell[axis]).ceil() as usize;
    for (row, label) in names[0].iter().enumerate().step_by(stride(1)) {
        canvas.write(label, [-6.0, centre(row, 0)[1]], Anchor::End);
    }
    for (column, label) in names[1].iter().enumerate().step_by(stride(0)) {
        if is_turned {
            canvas.write(&label.clone().turned(), [centre(0, column)[0], top - 5.0], Anchor::Start)
        } else {
            canvas.write(label, [centre(0, column)[0], top - 10.0], Anchor::Middle)
        }
    }
    let far = [names[1].len() as f64 * cell[0], top + names[0].len() as f64 * cell[1]];
    let paths =
        String::from_iter((-LEVELS..=LEVELS).filter_map(|level| cells_of_shade(panel, level)));
    let transform = format!(
        "translate({}) scale({})",
        coordinates([0.0, top + cell[1] / 2.0]),
        coordinates(cell)
    );
    canvas.element(
        &format!("<g transform=\"{transform}\" shape-rendering=\"crispEdges\">\n{paths}</g>"),
        &shaded_cells(panel, top, cell),
        &[],
    );
    canvas.rectangle([0.0, top], far, "none", Some(Pen::new(GREY, 1.0)));
    for (place, entry) in panel.cells.cells().iter().enumerate().filter(|_| shows_numbers(panel)) {
        if let Some((text, level)) = entry {
            let text = Text::new(text).coloured(if level.abs() == LEVELS { WHITE } else { INK });
            canvas.write(
                &text,
                centre(place / names[1].len(), place % names[1].len()),
                Anchor::Middle,
            );
        }
    }
    draw_scale(panel, canvas, far[1] + 20.0);
}

/// The width and the height of a cell, in whole pixels.
fn cell_size(panel: &Panel, widest_name: f64) -> Point {
    if !shows_numbers(panel) {
        return [1, 0].map(|axis| {
            (LONGEST_SIDE / panel.names[axis].len() as f64).floor().min(NAME_HEIGHT + 3.0)
        });
    }
    let widest = panel
        .cells
        .cells()
        .iter()
        .flatten()
        .map(|(text, _)| Text::new(text).width())
        .fold(26.0, f64::max);
    let names_fit = (widest_name + 12.0) * panel.names[1].len() as f64 <= LONGEST_SIDE * 0.7;
    [(if names_fit { widest.max(widest_name) } else { widest } + 12.0).ceil(), 28.0]
}

/// TikZ cannot stretch a stroke, so there each cell is a line of its own.
fn shaded_cells(panel: &Panel, top: f64, [width, height]: Point) -> String {
    let columns = panel.cells.columns();
    let stroke = |(place, cell): (usize, &Option<(String, i64)>)| {
        let level = cell.as_ref()?.1;
        let x = (place % columns) as f64 * width;
        let y = top + ((place / columns) as f64 + 0.5) * height;
        let pen = Pen::new(SHADES[(level + LEVELS) as usize], thickness(panel, level) * height);
        Some(tikz::path(&tikz::line(&[[x, y], [x + width, y]]), None, Some(pen)))
    };
    panel.cells.cells().iter().enumerate().filter_map(stroke).collect()
}

/// A stroke along each run of such cells, in units of a cell.
fn cells_of_shade(panel: &Panel, level: i64) -> Option<String> {
    let mut path = String::new();
    for row in 0..panel.cells.rows() {
        let has_shade = Vec::from_iter(
            panel.cells.row(row).iter().map(|cell| matches!(cell, Some((_, own)) if *own == level)),
        );
        let (mut column, mut pen) = (0, None);
        for run in has_shade.chunk_by(bool::eq) {
            if run[0] {
                path += &pen.map_or_else(
                    || format!("M{column} {row}"),
                    |pen| format!("m{} 0", column - pen),
                );
                path += &format!("h{}", run.len());
                pen = Some(column + run.len());
            }
            column += run.len();
        }
    }
    let pen = Pen::new(SHADES[(level + LEVELS) as usize], thickness(panel, level));
    (!path.is_empty()).then(|| format!("<path d=\"{path}\" {}/>\n", pen.attributes()))
}

/// In a panel without numbers, thickness tells the two sides apart when it is printed in grey.
fn thickness(panel: &Panel, level: i64) -> f64 {
    if level < 0 && !shows_numbers(panel) { 0.6 } else { 1.0 }
}

fn draw_scale(panel: &Panel, canvas: &mut Canvas, y: f64) {
    const SWATCH: f64 = 18.0;
    for (place, (shade, level)) in SHADES.iter().zip(-LEVELS..).enumerate() {
        let x = place as f64 * SWATCH;
        let half = 6.0 * thickness(panel, level);
        canvas.rectangle([x, y - half], [x + SWATCH, y + half], shade, None);
    }
    let width = SWATCH * SHADES.len() as f64;
    for (label, x, anchor) in
        [(0, 0.0, Anchor::Start), (2, width, Anchor::End), (1, width / 2.0, Anchor::Middle)]
    {
        let places = [16.0, 30.0, 44.0].map(|below| ([x, y + below], anchor));
        canvas.place(&Text::new(&panel.scale[label]).faint(), places);
    }
}
