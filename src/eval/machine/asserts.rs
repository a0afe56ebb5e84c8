//! Runs an `assert`, and says why it failed: which part is false, and what each side is.

use super::differences::{first_difference, with_decimal};
use super::expressions::BrokenLink;
use super::{Frame, Machine};
use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::code::{Argument, CallSite, Node, NodeKind};
use crate::eval::value::{Comparer, Value};
use crate::math::Budget;
use crate::syntax::ast::{BinaryOp, Comparison, Logic, UnaryOp, Yield};

impl Machine {
    pub(super) fn assert(
        &mut self,
        condition: &Node,
        message: Option<&Node>,
        frame: &Frame,
    ) -> Result<()> {
        self.tally.asserts += 1;
        let outcome = self.test(condition, message, frame);
        self.listener.asserted(condition.span, outcome.as_ref().err(), &self.sources);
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
            _ => return Err(self.explain_false(node, frame)),
        };
        broken.map_or(Ok(()), |link| Err(comparison_failure(&link, &self.budget)))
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
        self.iterate(&comprehension.loops, frame, &mut |machine| machine.require(condition, frame))
            .err()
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
            NodeKind::Call(site) => site
                .arguments
                .iter()
                .map(
                    |(Argument::Positional(node)
                     | Argument::Spread(node)
                     | Argument::Named(_, node))| node,
                )
                .collect(),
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
