//! Files for the tests, made from rows of text.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format as CellFormat, Workbook};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Format, Hints, Result, Sheet};
use crate::math::Budget;

pub type Rows = Vec<Vec<String>>;

/// A workbook is known by its contents.
pub fn sheet(bytes: impl AsRef<[u8]>) -> Result<Sheet> {
    Sheet::read(bytes.as_ref(), Format::Csv, &Hints::default(), &Budget::default())
}

pub fn rows(csv: &str) -> Rows {
    csv.lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

/// The number that a spreadsheet stores when this is typed, and whether it shows as a percentage.
fn stored(text: &str) -> Option<(f64, bool)> {
    match text.strip_suffix('%') {
        Some(percent) => Some((percent.parse::<f64>().ok()? / 100.0, true)),
        None => Some((text.parse().ok()?, false)),
    }
}

pub fn xlsx(sheets: &[(&str, &Rows)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, cells) in (0..).zip(*rows) {
            for (column, text) in (0..).zip(cells) {
                match stored(text) {
                    Some((share, true)) => sheet.write_with_format(
                        row,
                        column,
                        share,
                        &CellFormat::new().set_num_format("0.0%"),
                    ),
                    Some((number, false)) => sheet.write(row, column, number),
                    None => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

pub fn ods(rows: &Rows) -> Vec<u8> {
    let cell = |text: &String| match stored(text) {
        Some((number, is_share)) => {
            let kind = if is_share { "percentage" } else { "float" };
            format!(r#"<table:table-cell office:value-type="{kind}" office:value="{number}"/>"#)
        }
        None => format!(
            "<table:table-cell><text:p>{}</text:p></table:table-cell>",
            quick_xml::escape::escape(text)
        ),
    };
    let row = |cells: &Vec<String>| {
        format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
    };
    ods_holding(&rows.iter().map(row).collect::<String>())
}

pub fn ods_holding(rows: &str) -> Vec<u8> {
    let xml = format!(
        "<office:document-content><table:table \
         table:name=\"Sheet1\">{rows}</table:table></office:document-content>"
    );
    zipped(&[("content.xml".into(), xml.into())])
}

pub fn zipped(parts: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn unzipped(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let part = archive.by_index(index).unwrap();
        (part.name().unwrap().to_string(), std::io::read_to_string(part).unwrap().into())
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

/// The message, and the text of the first place that it points at.
#[track_caller]
pub fn refusal<T: std::fmt::Debug>(result: Result<T>) -> (String, String) {
    let fault = result.unwrap_err();
    let place = fault.marks.first().map_or("", |(range, _)| &fault.text[range.clone()]);
    (format!("{} {}", fault.message, fault.help.unwrap_or_default()), place.into())
}
