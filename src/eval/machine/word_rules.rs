//! Compiles a rule of plain whole-number arithmetic to closures over machine words.
//!
//! A payoff rule is called for every cell, and most are of this kind. A compiled call opens no
//! frame and makes no value. It gives `None` on an overflow or an error, and the interpreter then
//! takes that call.

use super::{Global, Machine, access, arithmetic};
use crate::eval::code::{Access, Argument, CallSite, Closure, Node, NodeKind};
use crate::eval::value::Value;
use crate::syntax::ast::{BinaryOp, Comparison, Logic, UnaryOp};

type Compiled<T> = Box<dyn Fn(&[i64]) -> Option<T>>;

/// Leaves are told apart from the rest, which spares most of the indirect calls.
enum Word {
    Constant(i64),
    Parameter(usize),
    Computed(Compiled<i64>),
}

impl Word {
    #[inline(always)]
    fn get(&self, arguments: &[i64]) -> Option<i64> {
        match self {
            Self::Constant(word) => Some(*word),
            Self::Parameter(place) => arguments.get(*place).copied(),
            Self::Computed(compute) => compute(arguments),
        }
    }

    fn computed(compute: impl Fn(&[i64]) -> Option<i64> + 'static) -> Self {
        Self::Computed(Box::new(compute))
    }
}

/// One word for each number in the rule's result.
pub(in crate::eval) struct WordRule(Vec<Word>);

impl WordRule {
    /// The rule must be such arithmetic, and give a number or, if `items` is set, a list that long.
    pub fn compile(rule: &Closure, items: Option<usize>, machine: &Machine) -> Option<Self> {
        let function = rule.function();
        let compiler = Compiler { rule, machine };
        let results = match (&function.body.kind, items) {
            _ if function.signature.rest.is_some() => return None,
            (_, None) => std::slice::from_ref(&function.body),
            (NodeKind::List(results), Some(items)) if results.len() == items => results,
            _ => return None,
        };
        results.iter().map(|result| compiler.word(result)).collect::<Option<_>>().map(Self)
    }

    #[inline]
    pub fn result(&self, place: usize, arguments: &[i64]) -> Option<i64> {
        self.0[place].get(arguments)
    }
}

struct Compiler<'a> {
    rule: &'a Closure,
    machine: &'a Machine,
}

impl Compiler<'_> {
    fn word(&self, node: &Node) -> Option<Word> {
        Some(match &node.kind {
            NodeKind::Constant(value) => Word::Constant(value.as_i64()?),
            NodeKind::Local(slot) => Word::Parameter(*slot),
            NodeKind::Reach(Access::Captured(place)) => {
                Word::Constant(self.rule.captures[*place].as_i64()?)
            }
            NodeKind::Global(global)
                if let Global::Ready(value) = &self.machine.globals[*global] =>
            {
                Word::Constant(value.as_i64()?)
            }
            NodeKind::Unary(UnaryOp::Minus, operand) => {
                unary(self.word(operand)?, i64::checked_neg)
            }
            NodeKind::Binary(op, operands) => {
                operation(*op, [self.word(&operands[0])?, self.word(&operands[1])?])?
            }
            NodeKind::If(parts) => {
                let test = self.truth(&parts[0])?;
                let yes = self.word(&parts[1])?;
                let no = self.word(&parts[2])?;
                Word::computed(move |arguments| {
                    if test(arguments)? { yes.get(arguments) } else { no.get(arguments) }
                })
            }
            NodeKind::Call(site) => self.call(site)?,
            _ => return None,
        })
    }

    fn call(&self, site: &CallSite) -> Option<Word> {
        let NodeKind::Constant(Value::Builtin(builtin)) = &site.callee.kind else { return None };
        let word = |argument: &Argument| {
            if let Argument::Positional(node) = argument { self.word(node) } else { None }
        };
        Some(match (builtin.name(), &site.arguments[..]) {
            ("abs", [only]) => unary(word(only)?, i64::checked_abs),
            ("sign", [only]) => unary(word(only)?, |word| Some(word.signum())),
            ("min", [left, right]) => {
                binary([word(left)?, word(right)?], |left, right| Some(left.min(right)))
            }
            ("max", [left, right]) => {
                binary([word(left)?, word(right)?], |left, right| Some(left.max(right)))
            }
            _ => return None,
        })
    }

    fn truth(&self, node: &Node) -> Option<Compiled<bool>> {
        Some(match &node.kind {
            NodeKind::Compare(Comparison::In | Comparison::NotIn, _) => return None,
            NodeKind::Compare(op, sides) => {
                let op = *op;
                let left = self.word(&sides[0])?;
                let right = self.word(&sides[1])?;
                Box::new(move |arguments| {
                    access::compare_words(op, left.get(arguments)?, right.get(arguments)?)
                })
            }
            NodeKind::Logic(op, sides) => {
                let decisive = *op == Logic::Or;
                let left = self.truth(&sides[0])?;
                let right = self.truth(&sides[1])?;
                Box::new(move |arguments| {
                    if left(arguments)? == decisive { Some(decisive) } else { right(arguments) }
                })
            }
            NodeKind::Unary(UnaryOp::Not, operand) => {
                let inner = self.truth(operand)?;
                Box::new(move |arguments| Some(!inner(arguments)?))
            }
            _ => return None,
        })
    }
}

fn unary(operand: Word, apply: impl Fn(i64) -> Option<i64> + 'static) -> Word {
    Word::computed(move |arguments| apply(operand.get(arguments)?))
}

fn binary([left, right]: [Word; 2], apply: impl Fn(i64, i64) -> Option<i64> + 'static) -> Word {
    Word::computed(move |arguments| apply(left.get(arguments)?, right.get(arguments)?))
}

fn operation(op: BinaryOp, operands: [Word; 2]) -> Option<Word> {
    Some(match op {
        BinaryOp::Add => binary(operands, i64::checked_add),
        BinaryOp::Subtract => binary(operands, i64::checked_sub),
        BinaryOp::Multiply => binary(operands, i64::checked_mul),
        BinaryOp::Modulo | BinaryOp::Power => {
            binary(operands, move |left, right| arithmetic::on_words(op, left, right))
        }
        BinaryOp::Divide | BinaryOp::Intersect | BinaryOp::Range => return None,
    })
}
