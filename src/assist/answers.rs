//! Hover help, completion and formatting. Offsets count bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::analysis::{Analysis, Place};
use super::reference;
use crate::diagnostic::wording::clipped;
use crate::document::Document;
use crate::eval::Builtin;
use crate::library;
use crate::syntax::tokens::{Token, TokenKind, is_word_character, tokens};
use crate::syntax::{formatted, keywords};

const LONGEST_QUOTED_LINE: usize = 200;

pub enum Candidate {
    Name,
    Keyword,
    Function(&'static Builtin),
}

impl Analysis {
    pub fn definition_at(&self, offset: usize) -> Option<&Place> {
        self.uses.iter().find(|(name, _)| touches(name, offset)).map(|(_, definition)| definition)
    }

    pub fn hover(&self, text: &str, offset: usize) -> Option<Document> {
        let explained = || {
            let word = words(text).find(|word| touches(&word.range, offset))?;
            reference::explain(word.text)
                .filter(|_| owner_of_field(&text[..word.range.start]).is_none())
        };
        self.definition_at(offset).map(introduction).or_else(explained)
    }

    /// The editor narrows the list by what has been typed.
    pub fn completion<'a>(&'a self, text: &'a str, offset: usize) -> BTreeMap<&'a str, Candidate> {
        let last = tokens(&text[..offset]).last().map(|token| token.kind);
        if let Some(TokenKind::Comment | TokenKind::Text | TokenKind::BrokenText) = last {
            return BTreeMap::new();
        }
        let before = text[..offset].trim_end_matches(is_word_character);
        let owner = owner_of_field(before);
        let mut names =
            self.names.iter().filter_map(|name| name.strip_prefix(owner?)).collect_vec();
        if names.is_empty() {
            names.extend(
                words(text).filter(|word| word.range.start != before.len()).map(|word| word.text),
            );
            names.extend(self.names.iter().filter_map(|name| name.split('.').next()));
        }
        let mut items = BTreeMap::from_iter(names.into_iter().map(|name| (name, Candidate::Name)));
        if owner.is_none() {
            items.extend(keywords::all().map(|word| (word, Candidate::Keyword)));
            for builtin in library::builtins() {
                if !self.names.iter().any(|name| name == builtin.name()) {
                    items.insert(builtin.name(), Candidate::Function(builtin));
                }
            }
        }
        items
    }
}

/// The cursor may stand just after a word, too.
fn touches(word: &Range<usize>, offset: usize) -> bool {
    (word.start..=word.end).contains(&offset)
}

fn words(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind == TokenKind::Word)
}

/// Gives `None` for a text with a syntax error.
pub fn tidied(text: &str) -> Option<String> {
    formatted(text).ok()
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
