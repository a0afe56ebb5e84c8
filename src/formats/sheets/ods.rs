//! OpenDocument workbooks. `calamine` fills in the whole rectangle around their cells before any
//! limit can apply, so one distant cell would take gigabytes; this reader keeps only what is
//! written.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::merges::Area;
use super::workbook::{Collector, damaged, number, text, too_large, uncomputed};
use super::{CellKind, Fault, MAX_CELLS, Result, words};

/// `xml` is the archive's `content.xml`.
pub fn read(xml: &str, collector: &mut Collector) -> Result<()> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut row = 0usize;
    let mut column = 0usize;
    let mut height = 1;
    loop {
        collector.budget.check()?;
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table"
                    if collector.begin(&attribute(&tag, "table:name")?.unwrap_or_default()) =>
                {
                    row = 0
                }
                "table:table"
                | "table:shapes"
                | "table:tracked-changes"
                | "table:dde-links"
                | "office:text" => {
                    reader.read_to_end(tag.name()).map_err(damaged)?;
                }
                "table:table-row" => {
                    (column, height) = (0, count(&tag, "table:number-rows-repeated")?)
                }
                // A merged cell hides what the cells under it hold.
                "table:covered-table-cell" => {
                    column = column.saturating_add(count(&tag, "table:number-columns-repeated")?);
                    reader.read_to_end(tag.name()).map_err(damaged)?;
                }
                "table:table-cell" => {
                    let width = count(&tag, "table:number-columns-repeated")?;
                    let contents = contents(&tag, paragraphs(&mut reader, collector)?.as_deref())?;
                    if contents != text("") {
                        fill(collector, [row, column], [height, width], &contents)?;
                        let rows = count(&tag, "table:number-rows-spanned")?;
                        let columns = count(&tag, "table:number-columns-spanned")?;
                        if rows > 1 || columns > 1 {
                            collector.merge(Area {
                                rows: row..row.saturating_add(rows),
                                columns: column..column.saturating_add(columns),
                            });
                        }
                    }
                    column = column.saturating_add(width);
                }
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == "table:table-row" => {
                row = row.saturating_add(height)
            }
            Event::End(tag) if tag.name().as_ref() == "office:document-content" => return Ok(()),
            Event::Eof => return Err(damaged("it is cut off")),
            _ => {}
        }
    }
}

fn fill(
    collector: &mut Collector,
    [row, column]: [usize; 2],
    [height, width]: [usize; 2],
    contents: &(String, CellKind),
) -> Result<()> {
    if height.saturating_mul(width) > MAX_CELLS {
        return Err(Fault::too_many_cells(MAX_CELLS));
    }
    (0..height * width).try_for_each(|place| {
        collector.add(
            row.saturating_add(place / width),
            column.saturating_add(place % width),
            contents.clone(),
        )
    })
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(found) = tag.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into()))
}

fn count(tag: &BytesStart, name: &str) -> Result<usize> {
    attribute(tag, name)?.map_or(Ok(1), |count| count.parse().map_err(damaged))
}

fn contents(cell: &BytesStart, shown: Option<&str>) -> Result<(String, CellKind)> {
    // A formula whose result is the empty text has no type, but it has a paragraph.
    let has_paragraph = shown.is_some();
    let shown = shown.unwrap_or_default();
    let value = |name| attribute(cell, name)?.ok_or_else(|| damaged("a cell lacks its value"));
    let has_formula = attribute(cell, "table:formula")?.is_some();
    if attribute(cell, "calcext:value-type")?.is_some_and(|kind| kind == "error")
        || has_formula && words::is_error(shown)
    {
        return Ok((shown.into(), CellKind::Error));
    }
    let lacks_value = has_formula && attribute(cell, "office:value")?.is_none();
    Ok(match attribute(cell, "office:value-type")?.as_deref() {
        None if lacks_value && !has_paragraph => uncomputed(),
        Some("float" | "currency" | "percentage") if lacks_value => uncomputed(),
        Some(kind @ ("float" | "currency" | "percentage")) => {
            number(value("office:value")?.parse().map_err(damaged)?, kind == "percentage")
        }
        Some("date") => (value("office:date-value")?, CellKind::Date),
        Some("time") => (
            if shown.is_empty() { value("office:time-value")? } else { shown.into() },
            CellKind::Date,
        ),
        Some("boolean") => text(&value("office:boolean-value")?.to_uppercase()),
        _ if shown.is_empty() => text(&attribute(cell, "office:string-value")?.unwrap_or_default()),
        _ => text(shown),
    })
}

/// The text that a cell shows, without its comments and drawings. Reads up to the cell's end.
fn paragraphs(reader: &mut Reader<&[u8]>, collector: &Collector) -> Result<Option<String>> {
    let mut shown = String::new();
    let mut has_paragraph = false;
    let mut depth = 0usize;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => {
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Start(tag) => {
                depth += 1;
                has_paragraph = true;
                match tag.name().as_ref() {
                    "text:p" | "text:line-break" if !shown.is_empty() => shown.push('\n'),
                    "text:tab" => shown.push('\t'),
                    "text:s" => match count(&tag, "text:c")? {
                        spaces if spaces < 1 << 15 && collector.has_room(shown.len()) => {
                            shown += &" ".repeat(spaces);
                        }
                        _ => return Err(too_large()),
                    },
                    _ => {}
                }
            }
            Event::Text(piece) if depth > 0 => shown += &piece.xml10_content(),
            Event::CData(piece) => shown += &piece.xml10_content(),
            Event::GeneralRef(name) => {
                shown += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?;
            }
            Event::End(_) if depth == 0 => return Ok(has_paragraph.then_some(shown)),
            Event::End(_) => depth -= 1,
            Event::Eof => return Err(damaged("it is cut off")),
            _ => {}
        }
    }
}
