//! Hover help, completion, definitions and formatting, in the protocol's terms.

use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, Position, TextEdit,
};

use super::analysis::location;
use super::buffers::Buffer;
use super::positions::{offset, range};
use crate::assist::answers::{Candidate, tidied};
use crate::formats::text::{encode_like, with_line_feeds};
use crate::render::markdown::markdown;
use crate::render::terminal::Style;

const PLAIN_TEXT: Style = Style { has_colour: false, width: 80 };

impl Buffer {
    pub fn definition(&self, position: Position) -> Option<Location> {
        location(self.analysis.definition_at(offset(&self.text, position))?, self)
    }

    pub fn hover(&self, position: Position, format: &MarkupKind) -> Option<Hover> {
        let document = self.analysis.hover(&self.text, offset(&self.text, position))?;
        let value = match format {
            MarkupKind::Markdown => markdown(&document),
            MarkupKind::PlainText => PLAIN_TEXT.set(&document),
        };
        let content = MarkupContent { kind: format.clone(), value };
        Some(Hover { contents: HoverContents::Markup(content), range: None })
    }

    pub fn completion(&self, position: Position) -> Vec<CompletionItem> {
        let item = |(label, candidate): (&str, Candidate)| {
            let plain = |kind| CompletionItem {
                label: label.into(),
                kind: Some(kind),
                ..Default::default()
            };
            match candidate {
                Candidate::Name => plain(CompletionItemKind::VARIABLE),
                Candidate::Keyword => plain(CompletionItemKind::KEYWORD),
                Candidate::Function(builtin) => CompletionItem {
                    detail: Some(builtin.heading.into()),
                    documentation: Some(Documentation::String(builtin.about.into())),
                    ..plain(CompletionItemKind::FUNCTION)
                },
            }
        };
        let candidates = self.analysis.completion(&self.text, offset(&self.text, position));
        candidates.into_iter().map(item).collect()
    }

    /// A buffer with a syntax error gets no edit.
    pub fn formatting(&self) -> Vec<TextEdit> {
        let edit = |tidy: String| {
            let whole = with_line_feeds(self.original.clone());
            let bytes = encode_like(self.original.as_bytes(), &tidy);
            TextEdit::new(range(&whole, 0..whole.len()), String::from_utf8_lossy(&bytes).into())
        };
        Vec::from_iter(tidied(&self.text).filter(|tidy| *tidy != self.text).map(edit))
    }
}
