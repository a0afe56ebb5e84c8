//! Cuts a record into the statements that can be saved, each with its comments.

use super::Record;
use crate::diagnostic::{Source, Span};
use crate::eval::Reference;
use crate::syntax::ast::{Name, Pattern, Statement, StatementKind};
use crate::syntax::parse;
use crate::syntax::tokens::{TokenKind, tokens, tokens_from};

pub struct Piece<'a> {
    pub record: &'a Record,
    pub statement: Span,
    /// The statement, the comment lines right above it, and the comment after it.
    pub extent: Span,
    pub role: Role,
    /// What it defines.
    pub names: Vec<Name>,
    pub references: Vec<Reference>,
}

pub enum Role {
    /// A `let`, with the parts of it that `--set` replaced.
    Let(Vec<Setting>),
    /// A `fn`, a `game` or an import with `as`, whose name is in scope above its line too.
    Hoisted,
    /// An import without `as`, and the place of its path.
    Import(Span),
    /// A `given`, whose conditions hold for all that follows.
    Given,
    /// An expression whose value became `_`.
    Answer,
    /// A loop whose last value became `_`, and that value as source.
    LoopAnswer(String),
    Other,
}

pub struct Setting {
    pub name: Name,
    /// The value that it replaces, unless the name is only one part of a pattern.
    pub replaced: Option<Span>,
    pub expression: Span,
}

impl Piece<'_> {
    pub fn gives_last_value(&self) -> bool {
        matches!(self.role, Role::Answer | Role::LoopAnswer(_))
    }

    /// Lists the places of the definitions that other pieces can refer to.
    pub fn provides(&self) -> impl Iterator<Item = Span> {
        self.names
            .iter()
            .map(|name| name.span)
            .chain(self.gives_last_value().then_some(self.statement))
    }

    pub fn needs(&self) -> impl Iterator<Item = Span> {
        self.references.iter().filter_map(|reference| reference.definition)
    }
}

pub fn of(record: &Record) -> Vec<Piece<'_>> {
    let Record { trace, is_file, .. } = record;
    let (statements, _) = parse(&trace.source);
    if statements.is_empty() && !is_file {
        let comment = Span::new(trace.source.base, 0..trace.source.text.len());
        return vec![Piece {
            record,
            statement: comment,
            extent: comment,
            role: Role::Other,
            names: Vec::new(),
            references: Vec::new(),
        }];
    }
    let working: rustc_hash::FxHashSet<Span> =
        trace.definitions.iter().map(|name| name.span).collect();
    let mut references = trace.references.clone();
    references.sort_by_key(|reference| reference.place);
    let within = |span: Span| {
        let from =
            |offset: u32| references.partition_point(|reference| reference.place.start < offset);
        &references[from(span.start)..from(span.end)]
    };
    let piece = |statement: &Statement| {
        let (role, mut names) = role(statement, record)?;
        // `_` may be repeated in a pattern, and only the last is in scope.
        names.retain(|name| name.text != "_" || working.contains(&name.span));
        let is_idle = *is_file && names.is_empty() && !matches!(role, Role::Given);
        if is_idle || !names.iter().all(|name| working.contains(&name.span)) {
            return None;
        }
        let mut references = within(statement.span).to_vec();
        if let Role::Let(settings) = &role {
            references.extend(settings.iter().flat_map(|setting| within(setting.expression)));
        }
        let extent = with_comments(statement.span, &trace.source);
        Some(Piece { record, statement: statement.span, extent, role, names, references })
    };
    statements.iter().filter_map(piece).collect()
}

fn role(statement: &Statement, record: &Record) -> Option<(Role, Vec<Name>)> {
    let last =
        record.last.as_ref().filter(|(span, _)| *span == statement.span).map(|(_, value)| value);
    Some(match &statement.kind {
        StatementKind::Let(pattern, value) => {
            let names: Vec<Name> = pattern.names().into_iter().cloned().collect();
            let setting = |name: &Name| {
                let (_, expression) =
                    record.trace.settings.iter().rfind(|(set, _)| *set == name.text)?;
                let replaced = matches!(pattern, Pattern::Name(_)).then_some(value.span);
                Some(Setting { name: name.clone(), replaced, expression: *expression })
            };
            (Role::Let(names.iter().filter_map(setting).collect()), names)
        }
        StatementKind::Function(name, ..) | StatementKind::Game(name, ..) => {
            (Role::Hoisted, vec![name.clone()])
        }
        StatementKind::Import(_, Some(alias)) => (Role::Hoisted, vec![alias.clone()]),
        StatementKind::Import(path, None) => {
            let (_, names) = record.trace.imported.iter().find(|(place, _)| *place == path.span)?;
            (Role::Import(path.span), names.clone())
        }
        StatementKind::Given(_) => {
            let letters = record.trace.definitions.iter();
            (
                Role::Given,
                letters.filter(|name| statement.span.contains(name.span)).cloned().collect(),
            )
        }
        StatementKind::Broken(_) => return None,
        StatementKind::Expression(_) if last.is_some() => (Role::Answer, Vec::new()),
        _ => {
            let exact = last
                .filter(|value| !value.summary().has_opaque && !value.summary().has_approximate);
            (
                exact
                    .and_then(|value| value.to_source().ok())
                    .map_or(Role::Other, Role::LoopAnswer),
                Vec::new(),
            )
        }
    })
}

fn with_comments(statement: Span, source: &Source) -> Span {
    let text = source.text.as_str();
    let mut range = source.range(statement);
    while let Some(above) = text[..range.start].trim_end_matches([' ', '\t']).strip_suffix('\n') {
        let start = above.rfind('\n').map_or(0, |newline| newline + 1);
        match tokens(&above[start..]).next() {
            Some(comment) if comment.kind == TokenKind::Comment => {
                range.start = start + comment.range.start
            }
            _ => break,
        }
    }
    if let Some(comment) =
        tokens_from(text, range.end).next().filter(|token| token.kind == TokenKind::Comment)
    {
        range.end = comment.range.end;
    }
    Span::new(source.base, range)
}
