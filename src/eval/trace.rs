//! What a run found out about the names in its text, for the REPL's `:save` and for editors.

use std::rc::Rc;

use crate::diagnostic::{Source, Span};
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct Trace {
    pub source: Rc<Source>,
    /// Those that work, imported ones included.
    pub definitions: Vec<Name>,
    pub references: Vec<Reference>,
    /// The uses that `references` leaves out: of local names, stages and the members of imported files.
    pub local_references: Vec<Reference>,
    /// For each import that could be read, the place of its path and what the file defines.
    pub imported: Vec<(Span, Vec<Name>)>,
    /// Each name given to `--set`, and the place of its expression.
    pub settings: Vec<(String, Span)>,
}

/// A use of a name.
#[derive(Clone, Copy)]
pub struct Reference {
    pub place: Span,
    /// `None` for a built-in. That of `_` is the statement that printed its value.
    pub definition: Option<Span>,
}
