//! A file's paths start from its own folder, so they must change when they move to another.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Sources, Span};
use crate::syntax::tokens::{TokenKind, tokens};

/// A path written out as a text.
pub struct Literal {
    pub place: Span,
    /// The file that it names, as seen from the working folder.
    pub target: PathBuf,
    pub is_read: bool,
    written: PathBuf,
    folder: PathBuf,
}

/// Finds the plain texts that are the path of an `import`, a `load`, a `matchups` or a `save`.
pub fn literals(statement: Span, sources: &Sources) -> Vec<Literal> {
    let is_spacing = |kind| matches!(kind, TokenKind::Comment | TokenKind::LineBreak);
    let tokens: Vec<_> =
        tokens(sources.text(statement)).filter(|token| !is_spacing(token.kind)).collect();
    let mut callees = Vec::new();
    let mut literals = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let previous = place.checked_sub(1).map_or("", |previous| tokens[previous].text);
        let next = tokens.get(place + 1).map_or("", |next| next.text);
        let parameter =
            place.checked_sub(2).filter(|_| previous == ":").map(|name| tokens[name].text);
        let callee = callees.last().copied().filter(|_| matches!(next, ")" | ","));
        let is_path = match (callee, parameter) {
            (Some("load" | "save"), Some("path")) | (Some("matchups"), Some("chart")) => true,
            (Some("load" | "matchups"), None) => previous == "(",
            (Some("save"), None) => previous == ",",
            _ => previous == "import",
        };
        match token.kind {
            TokenKind::Open => callees.push(previous),
            TokenKind::Close => drop(callees.pop()),
            TokenKind::Text if is_path && !token.text.contains('{') => {
                let written = PathBuf::from(
                    token.text[1..token.text.len() - 1].replace("\\\\", "\\").replace("\\\"", "\""),
                );
                let folder = sources.holding(statement).folder.clone();
                literals.push(Literal {
                    place: Span::new(statement.start, token.range.clone()),
                    target: folder.join(&written),
                    is_read: callee != Some("save"),
                    written,
                    folder,
                });
            }
            _ => {}
        }
    }
    literals
}

impl Literal {
    /// Gives the path as a file in `folder` must write it, or `None` where it can stay as it is.
    pub fn seen_from(&self, folder: &Path) -> Option<String> {
        let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        let from = real(folder)?;
        let to = real(&self.folder)?;
        if from == to || self.written.is_absolute() {
            return None;
        }
        let target = to.join(&self.written);
        let common =
            from.components().zip(target.components()).take_while(|(from, to)| from == to).count();
        let up = from.components().skip(common).map(|_| Component::ParentDir);
        Some(
            up.chain(target.components().skip(common))
                .collect::<PathBuf>()
                .to_string_lossy()
                .into_owned(),
        )
    }
}
