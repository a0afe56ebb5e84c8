//! Excel's workbooks, read a cell at a time so that a distant cell costs no more than a near one.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Style, Xlsx};

use super::merges::Area;
use super::workbook::{Collector, damaged, number, text, uncomputed};
use super::{CellKind, Result};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// `settings` is the archive's `xl/workbook.xml`.
pub fn read(bytes: &[u8], settings: &str, collector: &mut Collector) -> Result<()> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let asks_to_compute = ["\"1\"", "\"true\""]
        .iter()
        .any(|truth| settings.contains(&format!("fullCalcOnLoad={truth}")));
    for sheet in workbook.sheets_metadata().to_vec() {
        collector.budget.check()?;
        if !collector.begin(&sheet.name) || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let has_empty_cells = read_values(&mut workbook, &sheet.name, collector)?;
        if has_empty_cells || asks_to_compute {
            let Formulas { empty, zeros, has_results } =
                formulas(&mut workbook, &sheet.name, collector)?;
            let placeholders = if asks_to_compute && !has_results { zeros } else { Vec::new() };
            for (row, column) in empty.into_iter().chain(placeholders) {
                collector.add(row as usize, column as usize, uncomputed())?;
            }
        }
        for area in workbook.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)? {
            collector.merge(Area {
                rows: area.start.0 as usize..area.end.0 as usize + 1,
                columns: area.start.1 as usize..area.end.1 as usize + 1,
            });
        }
    }
    Ok(())
}

/// Says whether the sheet lists a cell without a value.
fn read_values(workbook: &mut Workbook, sheet: &str, collector: &mut Collector) -> Result<bool> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut has_empty_cells = false;
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let is_percentage = reader.styles().get(style).is_some_and(is_percentage);
        has_empty_cells |= *cell.get_value() == DataRef::Empty;
        let contents = match cell.get_value() {
            DataRef::Int(whole) => number(*whole as f64, is_percentage),
            DataRef::Float(float) => number(*float, is_percentage),
            DataRef::String(contents) => text(contents),
            DataRef::SharedString(contents) => text(contents),
            DataRef::Bool(truth) => text(if *truth { "TRUE" } else { "FALSE" }),
            DataRef::DateTime(moment) => (date(moment), CellKind::Date),
            DataRef::DateTimeIso(moment) | DataRef::DurationIso(moment) => {
                (moment.clone(), CellKind::Date)
            }
            DataRef::Error(error) => (error.to_string(), CellKind::Error),
            DataRef::Empty => text(""),
        };
        let (row, column) = cell.get_position();
        collector.add(row as usize, column as usize, contents)?;
    }
    Ok(has_empty_cells)
}

/// The places of the formulas that may never have been computed. A script that writes a formula
/// stores no result, or else stores 0 and asks for everything to be computed on opening.
#[derive(Default)]
struct Formulas {
    empty: Vec<(u32, u32)>,
    zeros: Vec<(u32, u32)>,
    /// Whether any formula stores something else.
    has_results: bool,
}

fn formulas(workbook: &mut Workbook, sheet: &str, collector: &Collector) -> Result<Formulas> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut found = Formulas::default();
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        collector.budget.check()?;
        match cell.value {
            _ if cell.formula.is_none() => {}
            DataRef::Empty => found.empty.push(cell.pos),
            DataRef::Int(0) | DataRef::Float(0.0) => found.zeros.push(cell.pos),
            DataRef::DateTime(moment) if moment.as_f64() == 0.0 => found.zeros.push(cell.pos),
            _ => found.has_results = true,
        }
    }
    Ok(found)
}

/// A sign in quotes or after a backslash is only decoration, and does not multiply by 100.
fn is_percentage(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| {
        let mut unquoted = format.format_code.split('"').step_by(2);
        unquoted.any(|part| {
            part.match_indices('%').any(|(place, _)| !part[..place].ends_with(['\\', '_']))
        })
    })
}

fn date(moment: &ExcelDateTime) -> String {
    const END_OF_YEAR_9999: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..END_OF_YEAR_9999).contains(&days) {
        return days.to_string();
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}
