//! Which names a piece of a file uses, directly or through the file's definitions.
//!
//! It goes by words, so it may find a use where there is none, but it misses none. Only `needs` goes by
//! what each name was resolved to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Source, Span};
use crate::eval::Reference;
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::normalized;
use crate::syntax::tokens::{TokenKind, tokens, words};

pub struct Mentions<'a> {
    source: &'a Source,
    /// The statements that define each name, and the words in them.
    definitions: FxHashMap<&'a str, Vec<(&'a Statement, Vec<String>)>>,
}

fn defined_by(statement: &Statement) -> Vec<&Name> {
    match &statement.kind {
        StatementKind::Let(pattern, _) => pattern.names(),
        StatementKind::Function(name, ..) | StatementKind::Game(name, ..) => vec![name],
        _ => Vec::new(),
    }
}

impl<'a> Mentions<'a> {
    pub fn new(source: &'a Source, statements: &'a [Statement]) -> Self {
        let mut mentions = Self { source, definitions: FxHashMap::default() };
        for statement in statements {
            for name in defined_by(statement) {
                let words = mentions.words(statement.span);
                mentions.definitions.entry(&name.text).or_default().push((statement, words));
            }
        }
        mentions
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source.text[self.source.range(span)]
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    /// Of a text, only the inserts count.
    fn words(&self, span: Span) -> Vec<String> {
        let code = tokens(self.text(span)).filter_map(|token| match token.kind {
            TokenKind::Word | TokenKind::Row => Some(token.text.to_string()),
            TokenKind::Text => {
                let mut depth = 0_usize;
                let inside = token.text.chars().map(|character| {
                    depth += usize::from(character == '{');
                    depth = depth.saturating_sub(usize::from(character == '}'));
                    if depth > 0 { character } else { ' ' }
                });
                Some(inside.collect())
            }
            _ => None,
        });
        code.flat_map(|code| Vec::from_iter(words(&code).map(normalized))).collect()
    }

    /// These statements, and the definitions that they use: directly, or through one that `is_followed`.
    pub fn needs(
        &self,
        mut pending: Vec<Span>,
        references: &[Reference],
        is_followed: impl Fn(&Statement) -> bool,
    ) -> FxHashSet<Span> {
        let statements = self.definitions.values().flatten().map(|(statement, _)| *statement);
        let names = statements
            .flat_map(|own| defined_by(own).into_iter().map(move |name| (name.span, own)));
        let (defining, mut needed) =
            (FxHashMap::from_iter(names), FxHashSet::from_iter(pending.iter().copied()));
        while let Some(span) = pending.pop() {
            let uses = references.iter().filter(|own| span.contains(own.place));
            for statement in uses.filter_map(|own| defining.get(&own.definition?)) {
                if needed.insert(statement.span) && is_followed(statement) {
                    pending.push(statement.span);
                }
            }
        }
        needed
    }

    /// The words of `span`, and of each definition that they lead to and that `is_followed`.
    pub fn reached(
        &self,
        span: Span,
        is_followed: impl Fn(&Statement) -> bool,
    ) -> FxHashSet<String> {
        let mut pending = self.words(span);
        let mut reached = FxHashSet::default();
        while let Some(word) = pending.pop() {
            let definitions = self.definitions.get(word.as_str()).into_iter().flatten();
            if reached.insert(word) {
                let followed = definitions.filter(|(statement, _)| is_followed(statement));
                pending.extend(followed.flat_map(|(_, words)| words).cloned());
            }
        }
        reached
    }
}
