//! A problem sheet as one HTML page.

use super::page::{framed, settings_in_words};
use super::{prose, section, source};
use crate::document::Document;

pub enum Part {
    /// Lines that hold only comments and blanks.
    Comments(String),
    Code(String),
    Value(Document),
}

pub fn write(title: &str, settings: &[(String, String)], parts: &[Part]) -> String {
    let (mut body, mut code) = (String::new(), String::new());
    let flushed = |code: &mut String| match std::mem::take(code) {
        code if code.is_empty() => code,
        code => source::code(&code),
    };
    for part in parts {
        match part {
            Part::Code(text) => code += &format!("{}\n", text.trim_end()),
            Part::Comments(text) if !text.contains('#') => {}
            Part::Comments(text) => body += &(flushed(&mut code) + &prose::prose(text)),
            Part::Value(document) => body += &(flushed(&mut code) + &section(document)),
        }
    }
    framed(title, &settings_in_words(settings), &(body + &flushed(&mut code)))
}
