//! Hover help, completion, definitions and formatting.

use std::collections::BTreeMap;

use itertools::Itertools;
use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, Position, TextEdit,
};

use super::analysis::Place;
use super::buffers::Buffer;
use super::positions::{offset, range};
use crate::cli::help;
use crate::diagnostic::Sources;
use crate::diagnostic::wording::clipped;
use crate::document::Document;
use crate::formats::text::{encode_like, with_line_feeds};
use crate::library;
use crate::render::markdown::markdown;
use crate::render::terminal::Style;
use crate::syntax::tokens::{TokenKind, is_word_character, tokens};
use crate::syntax::{formatted, keywords};

const LONGEST_QUOTED_LINE: usize = 200;
const PLAIN_TEXT: Style = Style { has_colour: false, width: 80 };

impl Buffer {
    fn definition_at(&self, offset: usize) -> Option<&Place> {
        let mut uses = self.analysis.uses.iter();
        uses.find(|(name, _)| (name.start..=name.end).contains(&offset))
            .map(|(_, definition)| definition)
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        self.definition_at(offset(&self.text, position))?.location(self)
    }

    pub fn hover(&self, position: Position, format: &MarkupKind) -> Option<Hover> {
        let offset = offset(&self.text, position);
        let explained = || {
            let mut words = tokens(&self.text).filter(|token| token.kind == TokenKind::Word);
            let word = words.find(|word| (word.range.start..=word.range.end).contains(&offset))?;
            help::explain(word.text)
                .filter(|_| owner_of_field(&self.text[..word.range.start]).is_none())
        };
        let document = self.definition_at(offset).map(introduction).or_else(explained)?;
        let value = match format {
            MarkupKind::Markdown => markdown(&document),
            MarkupKind::PlainText => PLAIN_TEXT.set(&document),
        };
        let content = MarkupContent { kind: format.clone(), value };
        Some(Hover { contents: HoverContents::Markup(content), range: None })
    }

    /// The editor narrows the list by what has been typed.
    pub fn completion(&self, position: Position) -> Vec<CompletionItem> {
        let Self { text, analysis, .. } = self;
        let offset = offset(text, position);
        let last = tokens(&text[..offset]).last().map(|token| token.kind);
        if let Some(TokenKind::Comment | TokenKind::Text | TokenKind::BrokenText) = last {
            return Vec::new();
        }
        let before = text[..offset].trim_end_matches(is_word_character);
        let owner = owner_of_field(before);
        let mut names =
            analysis.names.iter().filter_map(|name| name.strip_prefix(owner?)).collect_vec();
        if names.is_empty() {
            let words = tokens(text).filter(|token| token.kind == TokenKind::Word);
            names.extend(
                words.filter(|word| word.range.start != before.len()).map(|word| word.text),
            );
            names.extend(analysis.names.iter().filter_map(|name| name.split('.').next()));
        }
        let item = |label: &str, kind| CompletionItem {
            label: label.into(),
            kind: Some(kind),
            ..Default::default()
        };
        let mut items: BTreeMap<_, _> = names
            .into_iter()
            .map(|name| (name, item(name, CompletionItemKind::VARIABLE)))
            .collect();
        if owner.is_none() {
            items.extend(
                keywords::all().map(|word| (word, item(word, CompletionItemKind::KEYWORD))),
            );
            for builtin in library::builtins() {
                if !analysis.names.iter().any(|name| name == builtin.name()) {
                    let described = CompletionItem {
                        detail: Some(builtin.heading.into()),
                        documentation: Some(Documentation::String(builtin.about.into())),
                        ..item(builtin.name(), CompletionItemKind::FUNCTION)
                    };
                    items.insert(builtin.name(), described);
                }
            }
        }
        items.into_values().collect()
    }

    /// A buffer with a syntax error gets no edit.
    pub fn formatting(&self) -> Vec<TextEdit> {
        let source = Sources::default().add(String::new(), "".into(), self.text.clone(), 0);
        let tidy =
            source.and_then(|source| formatted(&source).ok()).filter(|tidy| *tidy != self.text);
        let edit = |tidy: String| {
            let whole = with_line_feeds(self.original.clone());
            let bytes = encode_like(self.original.as_bytes(), &tidy);
            TextEdit::new(range(&whole, 0..whole.len()), String::from_utf8_lossy(&bytes).into())
        };
        Vec::from_iter(tidy.map(edit))
    }
}

/// Where the text ends in the dot before a field, gives that dot with the name in front of it.
fn owner_of_field(text: &str) -> Option<&str> {
    let before = text.strip_suffix('.').filter(|before| !before.ends_with('.'))?;
    Some(&text[before.trim_end_matches(is_word_character).len()..])
}

/// Quotes the line of a definition, and the comment above it.
fn introduction(definition: &Place) -> Document {
    let (before, after) = definition.source.text.split_at(definition.range.start);
    let mut above = before.rsplit('\n');
    let line = format!(
        "{}{}",
        above.next().unwrap_or("").trim_start(),
        after.lines().next().unwrap_or("")
    );
    let comment =
        above.map_while(|line| line.trim_start().strip_prefix('#')).map(str::trim).collect_vec();
    let document = Document::default().verbatim(clipped(&line, LONGEST_QUOTED_LINE));
    if comment.is_empty() { document } else { document.paragraph(comment.iter().rev().join(" ")) }
}
