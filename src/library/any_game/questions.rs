//! What may stand in a question, because it gives away no answer.

use super::unmarked;
use crate::document::Document;
use crate::eval::Value;
use crate::library::shared::answers::Answered;
use crate::library::shared::rows::Rows;

/// The layout of a game without its marks, of a text, or of a plain table or map.
pub fn question(value: &Value) -> Option<Document> {
    match value {
        Value::Game(_) | Value::Position(_) => Some(unmarked(value)),
        Value::Text(text) if !text.contains('\n') => {
            Some(Document::default().paragraph(text.as_str()))
        }
        Value::Text(_) => Some(unmarked(value)),
        _ if value.any_answer().is_some() => None,
        _ if let Some(rows) = Rows::of_table(value).ok()? => Some(rows.document()),
        Value::Map(_) => Some(unmarked(value)),
        _ => None,
    }
}
