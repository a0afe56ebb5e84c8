//! What the targets in `tests/fuzz` call. Each panics only on a fault of ours.

use std::time::Duration;

use super::{Data, Limits, Session};
use crate::diagnostic::{Code, Sources};
use crate::formats::sheets::{Format, Hints, Sheet, chart, table};
use crate::formats::{efg, nfg, text};
use crate::math::Budget;
use crate::render::diagnostics::plain;
use crate::syntax::{formatted, parse};

/// Parses source, and draws its diagnostics.
pub fn game(bytes: &[u8]) {
    let mut sources = Sources::default();
    let Some(source) =
        text::decode(bytes).ok().and_then(|text| sources.add(String::new(), "".into(), text, 0))
    else {
        return;
    };
    for diagnostic in parse(&source).1.iter().take(3) {
        plain(diagnostic, &sources);
    }
}

/// Formatting keeps the meaning, and a second pass changes nothing.
pub fn format(bytes: &[u8]) {
    match text::decode(bytes).map(|text| formatted(&text)) {
        Ok(Ok(once)) => assert_eq!(formatted(&once), Ok(once)),
        Ok(Err(errors)) => assert!(errors.iter().all(|error| error.code != Code::Unverified)),
        Err(_) => {}
    }
}

/// A game that can be read is written as a file that reads back as the same game.
pub fn nfg(bytes: &[u8]) {
    let Ok(text) = text::decode(bytes) else { return };
    match nfg::read(&text) {
        Ok(read) => {
            assert!(nfg::read(&nfg::write(&read)).is_ok_and(|again| again.game == read.game))
        }
        Err(fault) => assert!(text.get(fault.range).is_some()),
    }
}

/// A tree that can be read is written as a file that reads back with as many nodes.
pub fn efg(bytes: &[u8]) {
    let Ok(text) = text::decode(bytes) else { return };
    match efg::read(&text) {
        Ok((read, _)) => {
            assert!(efg::read(&efg::write(&read)).is_ok_and(|(again, _)| {
                again.game.graph.node_count() == read.game.graph.node_count()
            }))
        }
        Err(fault) => assert!(text.get(fault.range).is_some()),
    }
}

/// Reads a spreadsheet as a chart, and as a table.
pub fn chart(bytes: &[u8]) {
    let format = if bytes.starts_with(b"PK") { Format::Workbook } else { Format::Csv };
    let budget = Budget::default();
    if let Ok(sheet) = Sheet::read(bytes, format, &Hints::default(), &budget) {
        chart::read(&sheet, &chart::Options::default(), &budget).ok();
        table::read(&sheet, table::Options::default(), &budget).ok();
    }
}

/// Reads a text as a roll of dice, and as the value of a partisan game.
pub fn notation(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let mut session = Session::with_limits((), Limits::default().time(Duration::from_millis(200)));
    for reader in ["dice", "form"] {
        session.call(reader, &[Data::Text(text.into())], &[]).ok();
    }
}
