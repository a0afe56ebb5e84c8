//! Turns names into slots before anything runs, and reports what can be seen without running:
//! unknown names, wrong calls, clashes and unused definitions.

mod coalition;
mod combinatorial;
mod decimals;
mod expressions;
mod file;
mod functions;
mod games;
mod givens;
mod lookalikes;
mod scopes;
mod sequential;
mod statements;
mod strategic;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use file::{Override, Program};

use super::builtin::Builtin;
use super::code::{Access, Node, NodeKind};
use super::signature::Signature;
use super::trace::Reference;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::Name;

pub type Names = IndexMap<String, Binding, rustc_hash::FxBuildHasher>;

#[derive(Clone)]
pub struct Binding {
    pub meaning: Meaning,
    pub origin: Origin,
    pub span: Span,
    /// The signature is known only if the name is certain to hold this function.
    pub signature: Option<Rc<Signature>>,
}

impl Binding {
    /// A name that a broken statement may have meant to define has no place.
    fn is_guess(&self) -> bool {
        self.span == Span::default()
    }
}

#[derive(Clone)]
pub enum Meaning {
    Global(usize),
    /// How it is reached in the function, counted from the outermost, that defines it.
    Local {
        frame: usize,
        access: Access,
    },
    /// A local game without parameters, above its own line: a function that builds it.
    Unbuilt {
        frame: usize,
        access: Access,
    },
    File(Rc<Names>),
    /// Its definition has an error.
    Broken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Let,
    Letter,
    /// A parameter of a function or a rule.
    Parameter,
    Loop,
    /// A `fn` or a `game`.
    Function,
}

#[derive(Default)]
struct Scope {
    names: Names,
    /// The players and moves that a game's body lists.
    labels: IndexMap<String, Listed, rustc_hash::FxBuildHasher>,
    /// The first `let` of each name in this block, including those still to come.
    lets: FxHashMap<String, Span>,
    /// Each entry earns a warning if none of its names is used.
    watched: Vec<(&'static str, Vec<Name>)>,
}

#[derive(Clone, Copy)]
struct Listed {
    span: Span,
    /// The word that starts its clause.
    clause: &'static str,
}

pub struct Resolver<'a> {
    library: &'static [Builtin],
    /// Earlier entries of the REPL, or the files given to `eval`.
    earlier: &'a Names,
    file: Span,
    scopes: Vec<Scope>,
    /// Every label seen so far, for the hint where one is used outside its game.
    labels_elsewhere: FxHashSet<String>,
    /// The choices and draws so far in this game, for the hint where one is used outside its
    /// block.
    picked: FxHashSet<String>,
    /// Each is a choice that may be meant as an interval, with the warning for arithmetic on it.
    two_ends: FxHashMap<String, Diagnostic>,
    frames: Vec<functions::FunctionDraft>,
    /// The definitions that have been used, by their place.
    used: FxHashSet<Span>,
    references: Vec<Reference>,
    local_references: Vec<Reference>,
    next_global: usize,
    diagnostics: Vec<Diagnostic>,
    /// Counts errors, and uses of what is broken. A statement that raises it must not run.
    faults: usize,
    /// Unknown names pass while a statement with a syntax error might have defined them.
    is_lenient: bool,
    decimals: decimals::Decimals,
}

impl<'a> Resolver<'a> {
    pub fn new(
        library: &'static [Builtin],
        earlier: &'a Names,
        file: Span,
        next_global: usize,
    ) -> Self {
        Self {
            library,
            earlier,
            file,
            labels_elsewhere: FxHashSet::default(),
            picked: FxHashSet::default(),
            two_ends: FxHashMap::default(),
            scopes: vec![Scope::default()],
            frames: Vec::new(),
            used: FxHashSet::default(),
            references: Vec::new(),
            local_references: Vec::new(),
            next_global,
            diagnostics: Vec::new(),
            faults: 0,
            is_lenient: false,
            decimals: decimals::Decimals::default(),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.faults += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
    }

    /// Stands for what could not be resolved, in a statement that will not run.
    fn broken(&mut self, span: Span) -> Node {
        self.faults += 1;
        constant(Value::Nothing, span)
    }
}

fn constant(value: Value, span: Span) -> Node {
    Node::new(NodeKind::Constant(value), span)
}
