//! What a run found out about the names in its text, for the REPL's `:save` and for editors.

use std::rc::Rc;

use crate::diagnostic::{Source, Span};
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct Trace {
    pub source: Rc<Source>,
    /// The definitions that have no error, imported ones included.
    pub definitions: Vec<Name>,
    pub references: Vec<Reference>,
    /// The uses that `references` leaves out: of local names, stages and the members of imported
    /// files.
    pub local_references: Vec<Reference>,
    /// Each import that could be read has the place of its path and its file's definitions.
    pub imported: Vec<(Span, Vec<Name>)>,
    /// Each name given to `--set`, and the place of its expression.
    pub settings: Vec<(String, Span)>,
}

/// A use of a name.
#[derive(Clone, Copy)]
pub struct Reference {
    pub place: Span,
    /// A built-in has no definition. That of `_` is the statement that printed its value.
    pub definition: Option<Span>,
}
