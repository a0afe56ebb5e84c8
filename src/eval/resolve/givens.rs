//! Resolves a `given`, whose unknown names become letters.

use std::rc::Rc;

use super::file::{replacement, set_global};
use super::{Meaning, Origin, Override, Resolver, constant};
use crate::diagnostic::{Span, warning};
use crate::eval::code::{Closure, Node, NodeKind, Statement};
use crate::eval::value::Value;
use crate::syntax::ast::{self, BinaryOp, Expr, ExprKind, Logic, StatementKind, UnaryOp};
use crate::syntax::keywords::GIVEN;

fn starts_with_minus(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Binary(_, parts) | ExprKind::Logic(_, parts) => starts_with_minus(&parts[0]),
        ExprKind::Compare(first, _) => starts_with_minus(first),
        kind => matches!(kind, ExprKind::Unary(UnaryOp::Minus, _)),
    }
}

/// Adds `first` to the leftmost term.
fn add_in_front(first: Node, node: &mut Node) {
    match &mut node.kind {
        NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Range, parts)
        | NodeKind::Logic(_, parts)
        | NodeKind::Compare(_, parts) => add_in_front(first, &mut parts[0]),
        NodeKind::Chain(leftmost, _) => add_in_front(first, leftmost),
        _ => {
            let span = first.span.to(node.span);
            let term = std::mem::replace(node, constant(Value::Nothing, span));
            *node = Node::new(NodeKind::Binary(BinaryOp::Add, Box::new([first, term])), span);
        }
    }
}

impl Resolver<'_> {
    /// Gives the code, and the new letters unless the statement only subtracts from a variable `given`.
    pub(super) fn given(
        &mut self,
        conditions: &[Expr],
        span: Span,
        overrides: &[&Override],
    ) -> (Rc<Closure>, Option<Vec<(String, usize)>>) {
        let mut letters = None;
        let code = self.unit(span, |resolver| match conditions {
            [only] if starts_with_minus(only) && resolver.binding(GIVEN).is_some() => {
                let word = Span { end: span.start + GIVEN.len() as u32, ..span };
                let mut difference = resolver.expression(only);
                add_in_front(resolver.lookup(GIVEN, word).0, &mut difference);
                (vec![Statement::Expression(difference)], constant(Value::Nothing, span))
            }
            _ => resolver.conditions(conditions, span, overrides, letters.insert(Vec::new())),
        });
        (code, letters)
    }

    fn conditions(
        &mut self,
        conditions: &[Expr],
        span: Span,
        overrides: &[&Override],
        letters: &mut Vec<(String, usize)>,
    ) -> (Vec<Statement>, Node) {
        let (mut names, mut settings) = (Vec::new(), Vec::new());
        conditions.iter().for_each(|condition| condition.operand_names(&mut names));
        for name in names {
            let is_below = |place: Span| self.file.contains(place) && place.start >= span.end;
            if self.binding(&name.text).is_some_and(|binding| !is_below(binding.span)) {
                continue;
            }
            let value = replacement(overrides, &name).map(|value| self.expression(value));
            let global = self.new_global();
            self.declare(&name, Meaning::Global(global), Origin::Letter, None);
            match value {
                Some(value) => settings.push(set_global(global, &name, value)),
                None => letters.push((name.text, global)),
            }
        }
        // A condition is no use of a letter, since a misspelt one has just that.
        let used = self.used.clone();
        let mut all = constant(true.into(), span);
        for condition in conditions {
            let is_letter = matches!(&condition.kind, ExprKind::Name(name) if self.binding(name).is_some_and(|own| own.origin == Origin::Letter));
            let node = self.expression(condition);
            if !is_letter {
                all = Node::new(NodeKind::Logic(Logic::And, Box::new([all, node])), span);
            }
        }
        self.used = used;
        (settings, all)
    }

    /// A file of nothing but `given`s is there to be imported, or is an entry of the REPL.
    pub(super) fn warn_of_unused_letters(&mut self, statements: &[ast::Statement]) {
        if self.faults > 0
            || statements.iter().all(|statement| matches!(statement.kind, StatementKind::Given(_)))
        {
            return;
        }
        let unused = self.scopes[0].names.iter().filter(|(text, own)| {
            own.origin == Origin::Letter
                && self.file.contains(own.span)
                && !self.used.contains(&own.span)
                && !text.starts_with('_')
        });
        for (text, span) in Vec::from_iter(unused.map(|(text, own)| (text.clone(), own.span))) {
            let others = self.scopes[0].names.keys().filter(|other| **other != text);
            let hint = self.spelling_hint(&text, others).unwrap_or_else(|| {
                "a name in `given` that is not defined above becomes a letter".into()
            });
            self.report(warning!(Unused, "the letter `{text}` is never used").at(span).help(hint));
        }
    }
}
