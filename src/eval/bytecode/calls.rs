//! Compiles calls. The arguments are computed first, and then what is called.

use super::{CallPlan, Callee, Compiler, Op, Purpose, Register};
use crate::diagnostic::Span;
use crate::eval::builtin::{Builtin, Shortcut};
use crate::eval::code::{Access, Argument, CallSite, NodeKind};
use crate::eval::value::Value;

impl Compiler<'_> {
    pub(super) fn call(&mut self, site: &CallSite, to: Register, purpose: Purpose, span: Span) {
        let call = self.plan(site, purpose);
        let plan = &self.chunk.calls[call as usize];
        let shortcut =
            builtin(site).filter(|_| plan.is_all_positional).and_then(|builtin| {
                match (builtin.shortcut?, &*plan.arguments) {
                    (Shortcut::One(run), &[from]) => Some(Op::Shortcut { run, to, from }),
                    (Shortcut::Two(run), &[left, right]) => {
                        Some(Op::PairShortcut { run, to, left, right })
                    }
                    _ => None,
                }
            });
        if let Some(shortcut) = shortcut {
            self.emit(shortcut, span, &[]);
        }
        self.emit_call(to, call, span);
    }

    /// Computes what the call needs, and gives the place of its plan.
    pub(super) fn plan(&mut self, site: &CallSite, purpose: Purpose) -> u32 {
        let arguments = site.arguments.iter().map(|given| self.operand(given.value())).collect();
        let callee = match site.callee.kind {
            NodeKind::Global(global) => Callee::Global(global),
            NodeKind::Reach(access @ (Access::Sibling(_) | Access::Close { .. })) => {
                Callee::Local(access)
            }
            _ => Callee::Operand(self.operand(&site.callee)),
        };
        self.chunk.calls.push(CallPlan {
            callee,
            callee_span: site.callee.span,
            arguments,
            written: site.arguments.iter().map(Argument::place).collect(),
            is_all_positional: site.is_all_positional(),
            hands_over: builtin(site).is_none_or(|builtin| builtin.reuses_arguments),
            purpose,
        });
        self.chunk.calls.len() as u32 - 1
    }

    pub(super) fn emit_call(&mut self, to: Register, call: u32, span: Span) {
        let CallPlan { callee, ref arguments, .. } = self.chunk.calls[call as usize];
        self.emit(Op::Call { to, call }, span, &arguments.clone());
        match callee {
            Callee::Operand(operand) => self.reads.add(operand.0 as usize),
            Callee::Local(access) => self.read_through(access),
            Callee::Global(_) => {}
        }
    }
}

fn builtin(site: &CallSite) -> Option<&'static Builtin> {
    match site.callee.kind {
        NodeKind::Constant(Value::Builtin(builtin)) => Some(builtin),
        _ => None,
    }
}
