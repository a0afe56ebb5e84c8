//! Hover help, completion, definitions and formatting.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::analysis::{Analysis, Definition};
use super::positions::range;
use crate::cli::help;
use crate::diagnostic::Sources;
use crate::diagnostic::wording::clipped;
use crate::document::Document;
use crate::library;
use crate::render::markdown::markdown;
use crate::syntax::formatted;
use crate::syntax::tokens::{Token, TokenKind, is_word_character, tokens};

// The protocol's kinds of completion.
const FUNCTION: u8 = 3;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;

fn definition_at(analysis: &Analysis, offset: usize) -> Option<&Definition> {
    analysis
        .uses
        .iter()
        .find(|(place, _)| place.contains(&offset) || place.end == offset)
        .map(|(_, definition)| definition)
}

pub fn definition(analysis: &Analysis, offset: usize) -> Json {
    let location = |found: &Definition| json!({"uri": found.uri, "range": range(&found.source.text, found.range.clone())});
    definition_at(analysis, offset).map_or(Json::Null, location)
}

/// The line of a definition, and the comment above it.
fn introduction(definition: &Definition) -> Document {
    let (before, after) = definition.source.text.split_at(definition.range.start);
    let mut above = before.rsplit('\n');
    let line = format!("{}{}", above.next().unwrap_or("").trim_start(), after.lines().next().unwrap_or(""));
    let mut comment =
        Vec::from_iter(above.map_while(|line| line.trim_start().strip_prefix('#')).map(str::trim));
    comment.reverse();
    let document = Document::default().verbatim(clipped(&line, 200));
    if comment.is_empty() { document } else { document.paragraph(comment.join(" ")) }
}

pub fn hover(text: &str, analysis: &Analysis, offset: usize) -> Json {
    let is_there = |token: &Token| {
        token.kind == TokenKind::Word && (token.range.start..=token.range.end).contains(&offset)
    };
    let word = tokens(text).find(is_there);
    let explained = || {
        help::explain(
            word.as_ref()
                .filter(|word| {
                    !text[..word.range.start].ends_with('.') || text[..word.range.start].ends_with("..")
                })?
                .text,
        )
        .ok()
    };
    let Some(document) = definition_at(analysis, offset).map(introduction).or_else(explained) else {
        return Json::Null;
    };
    json!({"contents": {"kind": "markdown", "value": markdown(&document)}})
}

/// The editor narrows the list by what has been typed.
pub fn completion(text: &str, analysis: &Analysis, offset: usize) -> Json {
    let is_prose =
        |token: &Token| matches!(token.kind, TokenKind::Comment | TokenKind::Text | TokenKind::BrokenText);
    if tokens(&text[..offset]).last().is_some_and(|token| is_prose(&token)) {
        return json!([]);
    }
    let before = text[..offset].trim_end_matches(is_word_character);
    let base = before
        .strip_suffix('.')
        .filter(|base| !base.ends_with('.'))
        .map(|base| &before[base.trim_end_matches(is_word_character).len()..]);
    let mut items = BTreeMap::new();
    let words = tokens(text)
        .filter(|token| token.kind == TokenKind::Word && token.range.start != before.len())
        .map(|token| token.text);
    let members = Vec::from_iter(
        base.into_iter()
            .flat_map(|base| analysis.names.iter().filter_map(move |name| name.strip_prefix(base))),
    );
    let defined = analysis.names.iter().filter_map(|name| name.split('.').next());
    let names = if members.is_empty() { words.chain(defined).collect() } else { members };
    items.extend(names.into_iter().map(|name| (name, json!({"label": name, "kind": VARIABLE}))));
    if base.is_none() {
        let keywords = crate::syntax::keywords::all();
        items.extend(keywords.map(|word| (word, json!({"label": word, "kind": KEYWORD}))));
        let builtins = library::builtins()
            .iter()
            .filter(|builtin| !analysis.names.iter().any(|name| name == builtin.name()));
        items.extend(builtins.map(|builtin| (builtin.name(), json!({"label": builtin.name(), "kind": FUNCTION, "detail": builtin.heading, "documentation": builtin.about}))));
    }
    items.into_values().collect()
}

/// A buffer with a syntax error gets no edit.
pub fn formatting(text: &str) -> Json {
    let source = Sources::default().add(String::new(), "".into(), text.into(), 0);
    match source.and_then(|source| formatted(&source).ok()) {
        Some(tidy) if tidy != text => json!([{"range": range(text, 0..text.len()), "newText": tidy}]),
        _ => json!([]),
    }
}
