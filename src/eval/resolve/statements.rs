//! Resolves the statements of a block.

use std::rc::Rc;

use super::{Meaning, Origin, Resolver};
use crate::diagnostic::{error, warning};
use crate::eval::code::{Access, Assertion, Block, Node, NodeKind, Pattern, Statement, Target};
use crate::eval::signature::Signature;
use crate::syntax::ast::{self, Expr, ExprKind, Name, Remains, Remembers, StatementKind};

/// The places reserved for a block's functions and games, in their order.
pub(super) type Hoisted = std::vec::IntoIter<Access>;

/// The name of a `fn` or a `game`, and its signature if it has parameters.
pub(super) fn declared_function(
    statement: &ast::Statement,
) -> Option<(&Name, Option<Rc<Signature>>)> {
    match &statement.kind {
        StatementKind::Function(name, parameters, ..)
        | StatementKind::Game(name, Some(parameters), _) => {
            Some((name, Some(Rc::new(Signature::declared(name, parameters)))))
        }
        StatementKind::Game(name, None, _) => Some((name, None)),
        _ => None,
    }
}

impl Resolver<'_> {
    /// Notes what a block will define, so that the functions can be used above their lines.
    pub(super) fn announce(&mut self, statements: &[ast::Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(pattern, _) => {
                    for name in pattern.names() {
                        self.scope().lets.entry(name.text.clone()).or_insert(name.span);
                    }
                }
                StatementKind::Broken(Remains::Function(name)) => {
                    self.declare_broken(name, Origin::Function)
                }
                StatementKind::Broken(Remains::Unknown) => self.is_lenient = true,
                _ => {}
            }
        }
    }

    pub(super) fn hoist(&mut self, statements: &[ast::Statement]) -> Hoisted {
        self.announce(statements);
        let group = self.new_group();
        let frame = self.frames.len() - 1;
        let mut places = Vec::new();
        for (name, signature) in statements.iter().filter_map(declared_function) {
            let access = self.new_member(group);
            let meaning = if signature.is_some() {
                Meaning::Local { frame, access }
            } else {
                Meaning::Unbuilt { frame, access }
            };
            self.declare(name, meaning, Origin::Function, signature);
            places.push(access);
        }
        places.into_iter()
    }

    /// Runs `resolve` in a new scope that holds the functions of `statements`.
    pub(super) fn within<T>(
        &mut self,
        statements: &[ast::Statement],
        resolve: impl FnOnce(&mut Self, &mut Hoisted) -> T,
    ) -> T {
        let was_lenient = self.is_lenient;
        let resolved = self.scoped(|resolver| {
            let mut hoisted = resolver.hoist(statements);
            resolve(resolver, &mut hoisted)
        });
        self.is_lenient = was_lenient;
        resolved
    }

    fn loop_body(&mut self, statements: &[ast::Statement]) -> Block {
        let first_slot = self.frame().slots;
        let resolved = self.within(statements, |resolver, hoisted| {
            statements
                .iter()
                .filter_map(|statement| resolver.statement(statement, hoisted))
                .collect()
        });
        let has_functions =
            statements.iter().any(|statement| declared_function(statement).is_some());
        Block {
            statements: resolved,
            stale: if has_functions { first_slot..self.frame().slots } else { 0..0 },
        }
    }

    pub(super) fn function_body(&mut self, name: &Name, statements: &[ast::Statement]) -> Node {
        self.within(statements, |resolver, hoisted| {
            let mut block = Block::default();
            for (place, statement) in statements.iter().enumerate() {
                if let StatementKind::Expression(value) = &statement.kind
                    && place + 1 < statements.len()
                    && !matches!(value.kind, ExprKind::Call(..))
                {
                    let unused = warning!(Unused, "this value is computed and then dropped")
                        .at(statement.span);
                    resolver.report(
                        unused.help("only the last expression of a function is its result"),
                    );
                }
                block.statements.extend(resolver.statement(statement, hoisted));
            }
            match (statements.last().map(|last| &last.kind), block.statements.pop()) {
                (Some(StatementKind::Expression(_)), Some(Statement::Expression(result))) => {
                    if block.statements.is_empty() {
                        return result;
                    }
                    let span = result.span;
                    Node::new(NodeKind::Block(Box::new((block, result))), span)
                }
                (Some(StatementKind::Broken(_)), _) => resolver.broken(name.span),
                _ => {
                    resolver.report(
                        error!(Misplaced, "`{}` has no result", name.text)
                            .at(name.span)
                            .help("end its block with an expression"),
                    );
                    resolver.broken(name.span)
                }
            }
        })
    }

    /// Gives `None` where nothing is left to run.
    pub(super) fn statement(
        &mut self,
        statement: &ast::Statement,
        hoisted: &mut Hoisted,
    ) -> Option<Statement> {
        let mut next_place = || hoisted.next().expect("one is reserved for each");
        match &statement.kind {
            StatementKind::Let(pattern, value) => {
                let resolved = self.binding_statement(pattern, value);
                self.scope()
                    .watched
                    .push(("variable", pattern.names().into_iter().cloned().collect()));
                return Some(resolved);
            }
            StatementKind::Function(name, parameters, body, remembers) => {
                let (place, decimals) = (next_place(), self.decimals.count);
                self.define_member(place, name, parameters, |resolver| {
                    resolver.function_body(name, body)
                });
                self.decimals.define(name, decimals);
                if *remembers == Remembers::Results {
                    self.remember(place);
                }
            }
            StatementKind::Game(name, parameters, body) => {
                let listed = parameters.as_deref().unwrap_or_default();
                self.define_member(next_place(), name, listed, |resolver| {
                    resolver.game(name, listed, body)
                });
                return parameters.is_none().then(|| self.built_once(name));
            }
            StatementKind::Import(..) => self.report(
                error!(Misplaced, "`import` belongs at the top level of a file").at(statement.span),
            ),
            StatementKind::Broken(remains) => self.skip_broken(remains),
            _ => return self.action(statement),
        }
        None
    }

    /// A statement that defines nothing.
    pub(super) fn action(&mut self, statement: &ast::Statement) -> Option<Statement> {
        Some(match &statement.kind {
            StatementKind::Assert(condition, message) => Statement::Assert(Rc::new(Assertion {
                condition: self.expression(condition),
                message: message.as_ref().map(|message| self.expression(message)),
            })),
            StatementKind::Expression(value) => Statement::Expression(self.expression(value)),
            StatementKind::For(pattern, collection, body) => {
                let collection = self.expression(collection);
                self.scoped(|resolver| {
                    Statement::For(
                        resolver.pattern(pattern, Origin::Loop),
                        collection,
                        resolver.loop_body(body),
                    )
                })
            }
            _ => return None,
        })
    }

    pub(super) fn skip_broken(&mut self, remains: &Remains) {
        self.faults += 1;
        if let Remains::Variables(names) = remains {
            names.iter().for_each(|name| self.declare_broken(name, Origin::Let));
        }
    }

    /// From its line on, a local game without parameters is a value in a slot.
    fn built_once(&mut self, name: &Name) -> Statement {
        let built = self.lookup(&name.text, name.span).0;
        let slot = self.new_slot();
        self.declare(name, self.local(slot), Origin::Function, None);
        Statement::Let(Pattern { target: Target::Local(slot), span: name.span }, built)
    }

    pub(super) fn binding_statement(&mut self, pattern: &ast::Pattern, value: &Expr) -> Statement {
        let (ast::Pattern::Name(name), ExprKind::Lambda(parameters, body)) = (pattern, &value.kind)
        else {
            let decimals = self.decimals.count;
            let value = self.expression(value);
            pattern.names().into_iter().for_each(|name| self.decimals.define(name, decimals));
            return Statement::Let(self.pattern(pattern, Origin::Let), value);
        };
        let function = self.closure(name, parameters, body, value.span);
        Statement::Let(
            self.variable(name, Origin::Let, Some(Rc::new(Signature::declared(name, parameters)))),
            function,
        )
    }

    pub(super) fn pattern(&mut self, pattern: &ast::Pattern, origin: Origin) -> Pattern {
        match pattern {
            ast::Pattern::Name(name) => self.variable(name, origin, None),
            ast::Pattern::Unpack(parts, span) => Pattern {
                target: Target::Unpack(
                    parts.iter().map(|part| self.pattern(part, origin)).collect(),
                ),
                span: *span,
            },
        }
    }

    pub(super) fn variable(
        &mut self,
        name: &Name,
        origin: Origin,
        signature: Option<Rc<Signature>>,
    ) -> Pattern {
        let (meaning, target) = if self.scopes.len() == 1 {
            let global = self.new_global();
            (Meaning::Global(global), Target::Global(global))
        } else {
            let slot = self.new_slot();
            (self.local(slot), Target::Local(slot))
        };
        self.declare(name, meaning, origin, signature);
        Pattern { target, span: name.span }
    }
}
