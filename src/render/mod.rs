//! The back ends that set documents, figures, plain data and diagnostics for people and
//! programs. Nothing here knows a kind of game or calls a solver.

pub mod diagnostics;
pub mod figures;
pub mod html;
pub mod json;
pub mod latex;
pub mod markdown;
pub mod numbers;
pub mod terminal;
pub mod values;

/// The rows of a table that are shown before the rest are left out.
pub const MOST_ROWS: usize = 60;

use crate::diagnostic::wording::grouped;
use crate::document::Document;

/// Says how many of `total` things were left out after `shown`, if any were.
pub fn left_out(document: Document, total: usize, shown: usize, things: &str) -> Document {
    if total <= shown {
        return document;
    }
    document
        .caption(format!("… and {} more {things}; --json prints them all.", grouped(total - shown)))
}

/// The text with each control character made visible, so that it cannot steer a terminal.
pub fn harmless(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\t' => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or('\u{FFFD}'),
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '\u{FFFD}',
        _ if character.is_control() => '\u{FFFD}',
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// The text made harmless, with its line breaks visible too.
pub fn one_line(text: &str) -> String {
    harmless(text).replace('\n', "␊").replace('\t', " ")
}

/// Replaces the characters that no XML document may hold.
pub fn valid_xml(text: &str) -> String {
    harmless(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// The text as it must stand in HTML or XML, inside an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
    valid_xml(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
