//! Compiles calls. The arguments are computed first, and then what is called.

use super::{CallPlan, Callee, Compiler, Op, Purpose, Register};
use crate::diagnostic::Span;
use crate::eval::builtin::{Builtin, Shortcut};
use crate::eval::code::{Access, Argument, CallSite, Function, Group, NodeKind};
use crate::eval::machine::Global;
use crate::eval::value::Value;

/// A function with the group that it belongs to.
pub(super) type Member<'a> = (&'a Function, &'a Group);

impl<'a> Compiler<'a> {
    pub(super) fn call(&mut self, site: &CallSite, to: Register, purpose: Purpose, span: Span) {
        let call = self.plan(site, purpose);
        let plan = &self.chunk.calls[call as usize];
        let shortcut =
            builtin(site).filter(|_| site.is_all_positional()).and_then(|builtin| {
                match (builtin.shortcut?, &*plan.arguments) {
                    (Shortcut::One(run), &[from]) => Some(Op::Shortcut { run, to, from }),
                    (Shortcut::Two(on_words, run), &[left, right]) => {
                        Some(Op::PairShortcut { to, left, right, on_words, run })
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
        let known = self.callee(site, (self.function, self.group));
        let is_plain = site.is_all_positional()
            && known.is_some_and(|(callee, _)| callee.signature.is_filled_by(site.arguments.len()));
        self.chunk.calls.push(CallPlan {
            callee,
            callee_span: site.callee.span,
            arguments,
            written: site.arguments.iter().map(Argument::place).collect(),
            is_plain,
            hands_over: builtin(site).is_none_or(|builtin| builtin.reuses_arguments),
            has_decimals: site.has_decimals,
            purpose,
        });
        self.chunk.calls.len() as u32 - 1
    }

    /// The function that a call in `home` names, if that is known. A global never changes once it is ready.
    pub(super) fn callee(&self, site: &CallSite, home: Member<'a>) -> Option<Member<'a>> {
        let (function, own) = home;
        let (group, member) = match site.callee.kind {
            NodeKind::Reach(Access::Sibling(member)) => (own, member),
            NodeKind::Reach(Access::Close { group, member }) => (&*function.groups[group], member),
            NodeKind::Global(global) => match &self.globals[global] {
                Global::Ready(Value::Closure(closure)) => (&*closure.group, closure.member),
                _ => return None,
            },
            _ => return None,
        };
        Some((&group.members[member], group))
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
