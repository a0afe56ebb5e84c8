//! Pieces of `.game` source that saved games of several kinds share.

use crate::diagnostic::Result;
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::eval::limits::{MAX_TEXT_BYTES, text_too_long};
use crate::eval::value::key_source;

pub fn literal(labels: &Labels) -> Result<String> {
    Value::list(labels.iter()).to_source()
}

/// What follows `players` or `moves`. Labels are listed where they can be, and computed otherwise.
pub fn roster(labels: &Labels, separator: &str) -> Result<String> {
    let listed = |label: &Value| match label {
        Value::Text(text) if text.as_str() != "beats" => Some(key_source(text)),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    Ok(match labels.iter().map(listed).collect::<Option<Vec<_>>>() {
        Some(listed) => format!("{separator} {}", listed.join(", ")),
        None => format!(" = {}", literal(labels)?),
    })
}

pub fn check_length(text: &str) -> Result<()> {
    if text.len() > MAX_TEXT_BYTES { Err(text_too_long()) } else { Ok(()) }
}
