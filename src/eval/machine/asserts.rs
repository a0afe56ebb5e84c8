//! Runs an `assert`, and says why it failed: which part is false, and what each side is.

use super::differences::{first_difference, with_decimal};
use super::{Frame, Machine};
use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::code::{Argument, Assertion, CallSite, Loop, Node, NodeKind};
use crate::eval::value::{Comparer, Value};
use crate::math::Budget;
use crate::syntax::ast::{BinaryOp, Comparison, Logic, UnaryOp, Yield};

struct BrokenLink<'n> {
    op: Comparison,
    sides: [(&'n Node, Value); 2],
}

impl Machine {
    pub(super) fn assert(
        &mut self,
        Assertion { condition, message }: &Assertion,
        frame: &Frame,
    ) -> Result<()> {
        self.tally.asserts += 1;
        let outcome = self.test(condition, message.as_ref(), frame);
        match &mut self.held {
            Some(held) => held.asserts.push((condition.span, outcome.clone().err())),
            None => self.listener.asserted(condition.span, outcome.as_ref().err(), &self.sources),
        }
        outcome
    }

    fn test(&mut self, condition: &Node, message: Option<&Node>, frame: &Frame) -> Result<()> {
        let mut failure = match self.require(condition, frame) {
            // A failure that has come out of a call is another assert's failure.
            Err(failure) if failure.code == Code::AssertFailed && failure.calls == 0 => failure,
            other => return other,
        };
        let reason = std::mem::take(&mut failure.message);
        failure.message = match message {
            Some(message) => {
                failure.remark = reason;
                format!("assert failed: {}", clipped(&self.eval(message, frame)?.to_text()?, 1000))
            }
            None => format!("assert failed: {reason}"),
        };
        Err(failure)
    }

    /// Fails with the reason where the condition is false.
    fn require(&mut self, node: &Node, frame: &Frame) -> Result<()> {
        let broken = match &node.kind {
            NodeKind::Logic(Logic::And, parts) => {
                return parts.iter().try_for_each(|part| self.require(part, frame));
            }
            NodeKind::Compare(op, sides)
                if !matches!(
                    (op, &sides[1].kind),
                    (Comparison::In | Comparison::NotIn, NodeKind::Binary(BinaryOp::Range, _))
                ) =>
            {
                self.broken_link(&sides[0], [(*op, &sides[1])].into_iter(), frame)?
            }
            NodeKind::Chain(first, links) => {
                self.broken_link(first, links.iter().map(|(op, node)| (*op, node)), frame)?
            }
            NodeKind::List(items) if items.len() == 2 => {
                return Err(error!(
                    WrongType,
                    "a condition must be true or false, but this is a list"
                )
                .at(node.span)
                .help("leave out the brackets: `assert condition, \"message\"`"));
            }
            _ if self.condition(node, frame)? => None,
            _ => return Err(self.letters.clone().peek(|| self.explain_false(node, frame))),
        };
        broken.map_or(Ok(()), |link| {
            Err(self.letters.peek(|| comparison_failure(&link, &self.budget)))
        })
    }

    /// The first comparison of a chain that is false, with its two sides.
    fn broken_link<'n>(
        &mut self,
        first: &'n Node,
        links: impl Iterator<Item = (Comparison, &'n Node)>,
        frame: &Frame,
    ) -> Result<Option<BrokenLink<'n>>> {
        let mut left = (first, self.eval(first, frame)?);
        for (op, node) in links {
            let right = (node, self.eval(node, frame)?);
            if !self.compare(op, &left.1, &right.1, left.0.span.to(node.span))? {
                return Ok(Some(BrokenLink { op, sides: [left, right] }));
            }
            left = right;
        }
        Ok(None)
    }

    /// Evaluates parts of a false condition again, silently, to show their values.
    fn explain_false(&mut self, node: &Node, frame: &Frame) -> Diagnostic {
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        let failure = match &node.kind {
            NodeKind::Call(site) => self.first_counterexample(site, frame),
            _ => None,
        };
        let failure = failure.unwrap_or_else(|| {
            let text =
                self.sources.text(node.span).split_whitespace().collect::<Vec<_>>().join(" ");
            let failure = error!(AssertFailed, "`{}` is false", clipped(&text, 100)).at(node.span);
            self.label_operands(failure, node, frame)
        });
        self.is_muted = was_muted;
        failure
    }

    /// Finds the turn at which `all([… for …])` fails.
    fn first_counterexample(&mut self, site: &CallSite, frame: &Frame) -> Option<Diagnostic> {
        let (NodeKind::Constant(Value::Builtin(callee)), [Argument::Positional(argument)]) =
            (&site.callee.kind, &site.arguments[..])
        else {
            return None;
        };
        let NodeKind::Comprehension(comprehension) = &argument.kind else { return None };
        let ("all", Yield::List(condition)) = (callee.name(), &comprehension.yields) else {
            return None;
        };
        self.require_each(&comprehension.loops, condition, frame).err()
    }

    fn require_each(&mut self, clauses: &[Loop], condition: &Node, frame: &Frame) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            return self.require(condition, frame);
        };
        match clause {
            Loop::For(pattern, collection) => {
                return self.for_each(pattern, collection, frame, |machine, _| {
                    machine.require_each(inner, condition, frame)
                });
            }
            Loop::Let(pattern, value) => {
                self.eval(value, frame).and_then(|value| self.bind(pattern, value, frame))?
            }
            Loop::If(filter) if self.condition(filter, frame)? => {}
            Loop::If(_) => return Ok(()),
        }
        self.require_each(inner, condition, frame)
    }

    fn label_operands(
        &mut self,
        mut failure: Diagnostic,
        node: &Node,
        frame: &Frame,
    ) -> Diagnostic {
        let operands: Vec<&Node> = match &node.kind {
            NodeKind::Unary(UnaryOp::Not, inner) => {
                return self.label_operands(failure, inner, frame);
            }
            NodeKind::Logic(_, parts) => {
                return parts
                    .iter()
                    .fold(failure, |failure, part| self.label_operands(failure, part, frame));
            }
            NodeKind::Compare(_, sides) => sides.iter().collect(),
            NodeKind::Call(site) => site.arguments.iter().map(Argument::value).collect(),
            _ => Vec::new(),
        };
        for operand in operands.into_iter().filter(|operand| !is_literal(operand)) {
            if failure.related.len() < 6
                && let Ok(value) = self.eval(operand, frame)
                && !value.summary().has_opaque
            {
                failure =
                    failure.related(operand.span, format!("this is {}", with_decimal(&value)));
            }
        }
        failure
    }
}

/// Whether the value can be read off the source.
fn is_literal(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Constant(_) => true,
        NodeKind::List(items) | NodeKind::Set(items) => items.iter().all(is_literal),
        NodeKind::Map(entries) => {
            entries.iter().all(|(key, value)| is_literal(key) && is_literal(value))
        }
        _ => false,
    }
}

fn comparison_failure(
    BrokenLink { op, sides: [(first, left), (second, right)] }: &BrokenLink,
    budget: &Budget,
) -> Diagnostic {
    let mut failure = error!(
        AssertFailed,
        "{} {} {} is false",
        left.abridged(60),
        op.symbol(),
        right.abridged(60)
    )
    .at(first.span.to(second.span));
    for (node, value) in [(first, left), (second, right)] {
        if !is_literal(node) {
            failure = failure.related(node.span, format!("this is {}", with_decimal(value)));
        }
    }
    failure.maybe_help(
        (*op == Comparison::Equal)
            .then(|| first_difference(left, right, String::new(), &Comparer::new(budget)))
            .flatten(),
    )
}
