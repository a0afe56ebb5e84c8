//! Resolves the top level of a file, where definitions are globals and each statement fails alone.

use std::rc::Rc;

use super::statements::declared_function;
use super::{Meaning, Names, Origin, Resolver, constant};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::eval::Reference;
use crate::eval::code::{Block, Closure, Function, Node, NodeKind, Pattern, Statement, Target};
use crate::eval::machine::Global;
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::syntax::ast::{self, Expr, Name, StatementKind};

/// A top-level `let` whose value the command line replaces.
pub struct Override {
    pub name: String,
    pub value: Expr,
}

/// The last value that the command line gives to this name.
pub(super) fn replacement<'a>(overrides: &[&'a Override], name: &Name) -> Option<&'a Expr> {
    overrides.iter().rfind(|own| own.name == name.text).map(|own| &own.value)
}

pub(super) fn set_global(global: usize, name: &Name, value: Node) -> Statement {
    Statement::Let(Pattern { target: Target::Global(global), span: name.span }, value)
}

pub struct Program {
    /// The new globals, as they are before anything runs.
    pub globals: Vec<Global>,
    pub units: Vec<Unit>,
    pub games: Vec<(Name, usize)>,
    /// All that is in scope at the end, imports included.
    pub names: Names,
    pub references: Vec<Reference>,
    pub local_references: Vec<Reference>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One statement, as a function without parameters.
pub struct Unit {
    pub code: Rc<Closure>,
    pub span: Span,
    /// The globals that it sets.
    pub defines: std::ops::Range<usize>,
    /// A `given` has the name and the global of each new letter.
    pub letters: Option<Vec<(String, usize)>>,
}

impl Resolver<'_> {
    pub(super) fn new_global(&mut self) -> usize {
        self.next_global += 1;
        self.next_global - 1
    }

    /// Brings in another file's definitions. `names` is `None` where it could not be read.
    pub fn import(&mut self, names: Option<Rc<Names>>, alias: Option<&Name>, place: Span) {
        match (names, alias) {
            (Some(names), Some(alias)) => {
                self.declare(alias, Meaning::File(names), Origin::Let, None)
            }
            (None, Some(alias)) => self.declare_broken(alias, Origin::Let),
            (None, None) => self.is_lenient = true,
            (Some(names), None) => {
                for (name, binding) in names.iter() {
                    if let Some(other) = self
                        .scope()
                        .names
                        .insert(name.clone(), binding.clone())
                        .filter(|other| other.span != binding.span)
                    {
                        let clash =
                            error!(DefinedTwice, "`{name}` is defined in two imported files")
                                .at(place);
                        self.report(
                            clash
                                .related(other.span, "here")
                                .related(binding.span, "and here")
                                .help("import one of them under a name with `as`"),
                        );
                    }
                }
            }
        }
    }

    /// With `only_definitions`, asserts and prints are left out.
    pub fn file(
        mut self,
        statements: &[ast::Statement],
        overrides: &[&Override],
        only_definitions: bool,
    ) -> Program {
        let first_global = self.next_global;
        self.announce(statements);
        let mut globals = Vec::new();
        for (name, signature) in statements.iter().filter_map(declared_function) {
            let global = self.new_global();
            self.declare(name, Meaning::Global(global), Origin::Function, signature);
        }
        let mut units = Vec::new();
        let mut games = Vec::new();
        let mut next_function = first_global;
        for statement in statements {
            let (faults, first_defined) = (self.faults, self.next_global);
            match &statement.kind {
                StatementKind::Function(..) | StatementKind::Game(..) => {
                    let function = self.top_function(statement);
                    globals.resize(self.next_global - first_global, Global::Unset);
                    globals[next_function - first_global] =
                        if self.faults == faults { function } else { Global::Failed };
                    if let StatementKind::Game(name, ..) = &statement.kind {
                        games.push((name.clone(), next_function));
                    }
                    next_function += 1;
                }
                StatementKind::Broken(remains) => self.skip_broken(remains),
                StatementKind::Import(..) => {}
                kind if only_definitions
                    && !matches!(kind, StatementKind::Let(..) | StatementKind::Given(_)) => {}
                _ => {
                    let (code, letters) = match &statement.kind {
                        StatementKind::Given(conditions) => {
                            self.given(conditions, statement.span, overrides)
                        }
                        _ => (self.top_statement(statement, overrides), None),
                    };
                    let is_sound = self.faults == faults;
                    globals.resize(first_defined - first_global, Global::Unset);
                    globals.resize(
                        self.next_global - first_global,
                        if is_sound { Global::Unset } else { Global::Failed },
                    );
                    let defines = first_defined..self.next_global;
                    units.extend(is_sound.then_some(Unit {
                        code,
                        span: statement.span,
                        defines,
                        letters,
                    }));
                }
            }
        }
        self.warn_of_unused_letters(statements);
        let mut names = std::mem::take(&mut self.scopes[0].names);
        names.retain(|_, binding| !binding.is_guess());
        Program {
            globals,
            units,
            games,
            names,
            local_references: self.local_references,
            references: self.references,
            diagnostics: self.diagnostics,
        }
    }

    fn top_function(&mut self, statement: &ast::Statement) -> Global {
        let function = match &statement.kind {
            StatementKind::Function(name, parameters, body, remembers) => Function {
                memo: (*remembers == ast::Remembers::Results).then_some(0),
                ..self.function(0, name, parameters, |resolver| resolver.function_body(name, body))
            },
            StatementKind::Game(name, parameters, body) => {
                let parameters = parameters.as_deref().unwrap_or_default();
                self.function(0, name, parameters, |resolver| resolver.game(name, parameters, body))
            }
            _ => unreachable!("only functions and games are hoisted"),
        };
        match &statement.kind {
            StatementKind::Game(_, None, _) => Global::Lazy(Closure::alone(function)),
            _ => Global::Ready(Value::Closure(Closure::alone(function))),
        }
    }

    /// Makes a function without parameters of the statements and the result that `resolve` gives.
    pub(super) fn unit(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> (Vec<Statement>, Node),
    ) -> Rc<Closure> {
        Closure::alone(self.framed(0, Signature::new("", Vec::new(), None, None), |resolver| {
            let (statements, result) = resolve(resolver);
            let block = (Block { statements, stale: 0..0 }, result);
            (Vec::new(), Node::new(NodeKind::Block(Box::new(block)), span))
        }))
    }

    fn top_statement(
        &mut self,
        statement: &ast::Statement,
        overrides: &[&Override],
    ) -> Rc<Closure> {
        self.unit(statement.span, |resolver| {
            let statements = match &statement.kind {
                StatementKind::Let(pattern, value) => resolver.top_let(pattern, value, overrides),
                _ => Vec::from_iter(resolver.action(statement)),
            };
            (statements, constant(Value::Nothing, statement.span))
        })
    }

    fn top_let(
        &mut self,
        pattern: &ast::Pattern,
        value: &Expr,
        overrides: &[&Override],
    ) -> Vec<Statement> {
        if let ast::Pattern::Name(name) = pattern {
            return vec![
                self.binding_statement(pattern, replacement(overrides, name).unwrap_or(value)),
            ];
        }
        let replaced = pattern
            .names()
            .into_iter()
            .filter_map(|name| Some((name, self.expression(replacement(overrides, name)?))))
            .collect::<Vec<_>>();
        let mut statements = vec![self.binding_statement(pattern, value)];
        for (name, value) in replaced {
            if let Some(Meaning::Global(global)) =
                self.binding(&name.text).map(|binding| &binding.meaning)
            {
                statements.push(set_global(*global, name, value));
            }
        }
        statements
    }
}
