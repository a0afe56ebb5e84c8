//! Orders a flat run of operands and operators by precedence climbing.

use super::ast::{Argument, BinaryOp, Comparison, Expr, ExprKind, Logic, Parameter, UnaryOp};
use super::reader::{Pair, Parts, Reader, Rule};
use crate::diagnostic::{Result, error};
use crate::math::Rational;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Loosest,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

enum Infix {
    Binary(BinaryOp),
    Logic(Logic),
    Comparison,
}

fn infix(rule: Rule) -> Option<(Infix, Level)> {
    Some(match rule {
        Rule::or => (Infix::Logic(Logic::Or), Level::Or),
        Rule::and => (Infix::Logic(Logic::And), Level::And),
        Rule::comparison => (Infix::Comparison, Level::Comparison),
        Rule::range => (Infix::Binary(BinaryOp::Range), Level::Range),
        Rule::plus => (Infix::Binary(BinaryOp::Add), Level::Sum),
        Rule::minus => (Infix::Binary(BinaryOp::Subtract), Level::Sum),
        Rule::times => (Infix::Binary(BinaryOp::Multiply), Level::Product),
        Rule::over => (Infix::Binary(BinaryOp::Divide), Level::Product),
        Rule::modulo => (Infix::Binary(BinaryOp::Modulo), Level::Product),
        Rule::intersection => (Infix::Binary(BinaryOp::Intersect), Level::Product),
        Rule::power => (Infix::Binary(BinaryOp::Power), Level::Power),
        _ => return None,
    })
}

fn comparison(symbol: &str) -> Comparison {
    match symbol {
        "==" => Comparison::Equal,
        "!=" | "≠" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" | "≤" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" | "≥" => Comparison::AtLeast,
        "in" => Comparison::In,
        _ => Comparison::NotIn,
    }
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, pair: Pair) -> Result<Expr> {
        self.climb(&mut self.parts(pair), Level::Loosest)
    }

    pub(super) fn next_expression(&mut self, parts: &mut Parts) -> Result<Expr> {
        self.expression(parts.take()?)
    }

    pub(super) fn optional_expression(&mut self, parts: &mut Parts) -> Result<Option<Expr>> {
        parts.take_if(Rule::expression).map(|pair| self.expression(pair)).transpose()
    }

    /// Reads as many expressions as come next.
    pub(super) fn expressions(&mut self, parts: &mut Parts) -> Result<Vec<Expr>> {
        let mut expressions = Vec::new();
        while let Some(expression) = self.optional_expression(parts)? {
            expressions.push(expression);
        }
        Ok(expressions)
    }

    /// Takes the operators that bind more tightly than `outer`.
    fn climb(&mut self, parts: &mut Parts, outer: Level) -> Result<Expr> {
        let depth = self.depth;
        let mut left = self.operand(parts)?;
        while let Some((operator, level)) =
            parts.peek().and_then(infix).filter(|(_, level)| *level > outer)
        {
            let symbol = parts.take()?;
            self.deepen(self.span(&symbol))?;
            // Powers group to the right, so the exponent may hold another.
            let level = if level == Level::Power { Level::Sign } else { level };
            let right = self.climb(parts, level)?;
            let span = left.span.to(right.span);
            let kind = match operator {
                Infix::Binary(op) => ExprKind::Binary(op, Box::new([left, right])),
                Infix::Logic(op) => ExprKind::Logic(op, Box::new([left, right])),
                Infix::Comparison => {
                    let (first, mut links) = match left.kind {
                        ExprKind::Compare(first, links) => (first, links),
                        _ => (Box::new(left), Vec::new()),
                    };
                    links.push((comparison(symbol.as_str()), right));
                    ExprKind::Compare(first, links)
                }
            };
            left = Expr { kind, span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self, parts: &mut Parts) -> Result<Expr> {
        let pair = parts.take()?;
        let start = self.span(&pair);
        self.deepen(start)?;
        let (op, level) = match pair.as_rule() {
            Rule::minus => (UnaryOp::Minus, Level::Sign),
            Rule::plus => (UnaryOp::Plus, Level::Sign),
            Rule::not => (UnaryOp::Not, Level::Not),
            Rule::condition => {
                let mut head = self.parts(pair);
                let condition = self.next_expression(&mut head)?;
                let chosen = self.next_expression(&mut head)?;
                head.finish()?;
                let otherwise = self.climb(parts, Level::Loosest)?;
                return Ok(Expr {
                    span: start.to(otherwise.span),
                    kind: ExprKind::If(Box::new([condition, chosen, otherwise])),
                });
            }
            Rule::lambda => {
                let head = self.parts(pair).take()?;
                let parameters = match head.as_rule() {
                    Rule::name => {
                        vec![Parameter { name: self.name(&head), default: None, is_rest: false }]
                    }
                    _ => self.parameters(head)?,
                };
                let body = self.climb(parts, Level::Loosest)?;
                return Ok(Expr {
                    span: start.to(body.span),
                    kind: ExprKind::Lambda(parameters, Box::new(body)),
                });
            }
            _ => {
                let primary = self.primary(pair)?;
                return self.postfixes(primary, parts);
            }
        };
        let operand = self.climb(parts, level)?;
        Ok(Expr { span: start.to(operand.span), kind: ExprKind::Unary(op, Box::new(operand)) })
    }

    fn postfixes(&mut self, mut base: Expr, parts: &mut Parts) -> Result<Expr> {
        while let Some(rule @ (Rule::arguments | Rule::index | Rule::field)) = parts.peek() {
            let pair = parts.take()?;
            let place = self.span(&pair);
            let span = base.span.to(place);
            self.deepen(place)?;
            if rule != Rule::field
                && base.span.end < place.start
                && matches!(base.kind, ExprKind::List(_) | ExprKind::Number(_))
            {
                return Err(error!(
                    Syntax,
                    "a comma or an operator is missing before this bracket"
                )
                .at(place));
            }
            let kind = match rule {
                Rule::arguments => ExprKind::Call(Box::new(base), self.arguments(pair)?),
                Rule::field => {
                    ExprKind::Field(Box::new(base), Box::new(self.name(&self.parts(pair).take()?)))
                }
                _ => {
                    let mut inside = self.parts(pair);
                    let mut index = self.next_expression(&mut inside)?;
                    if let Some(dots) = inside.take_if(Rule::to_end) {
                        let last =
                            Expr { kind: ExprKind::Number(-Rational::ONE), span: self.span(&dots) };
                        let span = index.span.to(last.span);
                        index = Expr {
                            kind: ExprKind::Binary(BinaryOp::Range, Box::new([index, last])),
                            span,
                        };
                    }
                    inside.finish()?;
                    ExprKind::Index(Box::new([base, index]))
                }
            };
            base = Expr { kind, span };
        }
        Ok(base)
    }

    pub(super) fn arguments(&mut self, pair: Pair) -> Result<Vec<Argument>> {
        let mut list = self.parts(pair);
        let mut arguments = Vec::new();
        while let Some(pair) = list.take_if(Rule::argument) {
            let span = self.span(&pair);
            let mut parts = self.parts(pair);
            let is_spread = parts.take_if(Rule::dots).is_some();
            let name = parts.take_if(Rule::name);
            let value = self.next_expression(&mut parts)?;
            arguments.push(match name {
                Some(name) => Argument::Named(self.name(&name), value),
                None if matches!(arguments.last(), Some(Argument::Named(..))) => {
                    return Err(error!(Syntax, "an argument without a name follows a named one")
                        .at(span)
                        .help("put the named arguments last"));
                }
                None if is_spread => Argument::Spread(value),
                None => Argument::Positional(value),
            });
        }
        list.finish()?;
        Ok(arguments)
    }
}
