//! What the text of a game of two players shows about all its plays, including those that a search
//! never visits.

use super::script::{Instruction, Script};
use crate::eval::code::{Node, NodeKind};
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::UnaryOp;

impl Script {
    pub(super) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.stages.iter().flatten()
    }

    /// Whether everyone sees every pick, and every `pay` is written as one player's gain from the
    /// other.
    pub(super) fn is_open_duel(&self) -> bool {
        self.instructions().all(|instruction| match instruction {
            Instruction::Pick(pick) => pick.audience.is_none() && !pick.is_together,
            Instruction::Tell { .. } | Instruction::Mark(_) => false,
            Instruction::Pay(amounts, _) => match &amounts[..] {
                [only] => is_transfer(only),
                [first, second] => cancel(first, second),
                _ => false,
            },
            _ => true,
        })
    }

    /// The least that each player can gain, if every `pay` is of written numbers and ends play.
    pub(super) fn floors(&self) -> Option<[Rational; 2]> {
        let mut gains = vec![Rational::ZERO];
        for stage in &self.stages {
            for (place, instruction) in stage.iter().enumerate() {
                if let Instruction::Pay(amounts, _) = instruction {
                    ends_at(stage, place + 1).then_some(())?;
                    add_gains(&amounts[0], &mut gains)?;
                }
            }
        }
        Some([gains.iter().min()?.clone(), -gains.into_iter().max()?])
    }
}

fn ends_at(stage: &[Instruction], place: usize) -> bool {
    match stage[place] {
        Instruction::Jump(target) => target > place && ends_at(stage, target),
        Instruction::Show(_) => ends_at(stage, place + 1),
        Instruction::End => true,
        _ => false,
    }
}

/// An expression of unknown type is taken for a number, and the search tests what it gives.
fn is_transfer(amount: &Node) -> bool {
    match &amount.kind {
        NodeKind::If(parts) => parts[1..].iter().all(is_transfer),
        NodeKind::List(pair) => matches!(&pair[..], [first, second] if cancel(first, second)),
        NodeKind::Map(entries) => {
            matches!(&entries[..], [(_, first), (_, second)] if cancel(first, second))
        }
        NodeKind::Constant(Value::List(pair)) => {
            matches!(&pair[..], [Value::Number(first), Value::Number(second)] if (first + second).is_zero())
        }
        NodeKind::Comprehension(_) => false,
        _ => true,
    }
}

fn cancel(first: &Node, second: &Node) -> bool {
    match (&first.kind, &second.kind) {
        (NodeKind::Constant(Value::Number(first)), NodeKind::Constant(Value::Number(second))) => {
            (first + second).is_zero()
        }
        (NodeKind::Local(slot), NodeKind::Unary(UnaryOp::Minus, negated))
        | (NodeKind::Unary(UnaryOp::Minus, negated), NodeKind::Local(slot)) => {
            matches!(negated.kind, NodeKind::Local(same) if same == *slot)
        }
        _ => false,
    }
}

/// Adds all that the first player might gain from a transfer, if it is written out.
fn add_gains(amount: &Node, gains: &mut Vec<Rational>) -> Option<()> {
    match &amount.kind {
        NodeKind::Constant(Value::List(pair)) => gains.push(pair.first()?.as_exact()?.clone()),
        NodeKind::Constant(number) => gains.push(number.as_exact()?.clone()),
        NodeKind::If(parts) => parts[1..].iter().try_for_each(|part| add_gains(part, gains))?,
        NodeKind::Map(entries) => {
            entries.iter().try_for_each(|(_, amount)| add_gains(amount, gains))?
        }
        _ => return None,
    }
    Some(())
}
