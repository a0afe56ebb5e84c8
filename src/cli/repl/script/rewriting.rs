//! Renames what would clash in one file, and joins the pieces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;
use super::pieces::{Piece, Role};
use crate::diagnostic::{Sources, Span};
use crate::eval::value::quoted;
use crate::render::one_line;
use crate::syntax::normalized;
use crate::syntax::tokens::words;

struct Rewriter<'a> {
    sources: &'a Sources,
    /// The words that a new name must differ from.
    taken: FxHashSet<String>,
    /// The last number tried for each stem.
    numbers: FxHashMap<String, usize>,
    /// The new name of a definition, by its place.
    renamed: FxHashMap<Span, String>,
    /// Each edit, keyed by its start, holds the end of what it replaces and the new text.
    edits: BTreeMap<u32, (u32, String)>,
}

/// Gives the text, and the files that it reads. `current` holds the places of the definitions that
/// are in scope.
pub fn as_one_file(
    pieces: &[&Piece],
    current: &FxHashSet<Span>,
    sources: &Sources,
    folder: &Path,
) -> (String, Vec<PathBuf>) {
    let mut rewriter = Rewriter {
        sources,
        taken: FxHashSet::default(),
        numbers: FxHashMap::default(),
        renamed: FxHashMap::default(),
        edits: BTreeMap::new(),
    };
    for piece in pieces {
        rewriter.taken.extend(words(sources.text(piece.statement)).map(normalized));
        rewriter.taken.extend(piece.names.iter().map(|name| name.text.clone()));
    }
    rewriter.rename(pieces, current);
    let mut reads = Vec::new();
    for literal in pieces.iter().flat_map(|piece| paths::literals(piece.statement, sources)) {
        if let Some(moved) = literal.seen_from(folder) {
            rewriter.replace(literal.place, quoted(&moved));
        }
        reads.extend(literal.is_read.then_some(literal.target));
    }
    (rewriter.join(pieces), reads)
}

impl Rewriter<'_> {
    fn fresh(&mut self, stem: &str) -> String {
        let stem = if stem == "_" { "last" } else { stem };
        let number = self.numbers.entry(stem.into()).or_default();
        loop {
            *number += 1;
            let name = format!("{stem}_{number}");
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    fn replace(&mut self, place: Span, text: String) {
        self.edits.insert(place.start, (place.end, text));
    }

    fn rename(&mut self, pieces: &[&Piece], current: &FxHashSet<Span>) {
        let sources = self.sources;
        let needed: FxHashSet<Span> = pieces.iter().flat_map(|piece| piece.needs()).collect();
        // A definition that is seen from the top could capture what earlier records mention.
        let mut builtins_above = FxHashSet::default();
        let mut words_above = FxHashSet::default();
        for record in pieces.chunk_by(|first, second| std::ptr::eq(first.record, second.record)) {
            for piece in record {
                if let Role::Import(path) = piece.role {
                    if piece.names.iter().any(|name| {
                        !current.contains(&name.span) || words_above.contains(&name.text)
                    }) {
                        self.import_under_a_name(piece, path);
                    }
                    continue;
                }
                for name in &piece.names {
                    let captures = matches!(piece.role, Role::Hoisted)
                        && builtins_above.contains(name.text.as_str());
                    if captures || !current.contains(&name.span) {
                        let fresh = self.fresh(&name.text);
                        self.replace(name.span, fresh.clone());
                        self.renamed.insert(name.span, fresh);
                    }
                }
                if piece.gives_last_value() && needed.contains(&piece.statement) {
                    let fresh = self.fresh("_");
                    self.renamed.insert(piece.statement, fresh);
                }
            }
            for piece in record {
                words_above.extend(words(sources.text(piece.statement)).map(normalized));
                let builtins =
                    piece.references.iter().filter(|reference| reference.definition.is_none());
                builtins_above.extend(builtins.map(|reference| sources.text(reference.place)));
            }
        }
        for reference in pieces.iter().flat_map(|piece| &piece.references) {
            if let Some(name) =
                reference.definition.and_then(|definition| self.renamed.get(&definition))
            {
                self.replace(reference.place, name.clone());
            }
        }
    }

    fn import_under_a_name(&mut self, piece: &Piece, path: Span) {
        let alias = self.fresh("imported");
        self.renamed
            .extend(piece.names.iter().map(|name| (name.span, format!("{alias}.{}", name.text))));
        self.replace(Span { start: path.end, ..path }, format!(" as {alias}"));
    }

    fn edited(&self, span: Span) -> String {
        let mut text = String::new();
        let mut copied = span.start;
        for (&start, (end, replacement)) in self.edits.range(span.start..=span.end) {
            // An edit may lie within one that has been made.
            if start >= copied && *end <= span.end {
                text += self.sources.text(Span { start: copied, end: start });
                text += replacement;
                copied = *end;
            }
        }
        text + self.sources.text(Span { start: copied, end: span.end })
    }

    fn text_of(&mut self, piece: &Piece) -> String {
        let mut opening = String::new();
        let mut sequel = String::new();
        match (&piece.role, self.renamed.get(&piece.statement)) {
            (Role::Answer, Some(name)) => {
                let is_table = self.sources.text(piece.statement).starts_with('|');
                opening = format!("let {name} ={}", if is_table { '\n' } else { ' ' });
                sequel = format!("\n{name}");
            }
            (Role::LoopAnswer(value), Some(name)) => sequel = format!("\nlet {name} = {value}"),
            (Role::Let(settings), _) => {
                for setting in settings {
                    let value = self.edited(setting.expression);
                    if let Some(replaced) = setting.replaced {
                        self.replace(replaced, value);
                    } else {
                        sequel += &format!("\nlet {} = {value}", self.edited(setting.name.span));
                        self.replace(setting.name.span, "_".into());
                    }
                }
            }
            _ => {}
        }
        let comments = self.sources.text(Span { end: piece.statement.start, ..piece.extent });
        [
            comments,
            &opening,
            &self.edited(Span { start: piece.statement.start, ..piece.extent }),
            &sequel,
        ]
        .concat()
    }

    fn join(&mut self, pieces: &[&Piece]) -> String {
        let mut file = String::new();
        for (place, piece) in pieces.iter().enumerate() {
            let above = place.checked_sub(1).map(|above| pieces[above]);
            let is_new_record = above.is_none_or(|above| !std::ptr::eq(above.record, piece.record));
            let is_long = |piece: &Piece| {
                let text = self.sources.text(piece.extent);
                text.contains('\n') || text.starts_with('|')
            };
            if above.is_some_and(|above| {
                is_long(above)
                    || is_long(piece)
                    || is_new_record && (above.record.is_file || piece.record.is_file)
            }) {
                file.push('\n');
            }
            if is_new_record && piece.record.is_file {
                file += &format!("# Loaded from {}\n", one_line(&piece.record.trace.source.name));
            }
            file += &self.text_of(piece);
            file.push('\n');
        }
        file
    }
}
