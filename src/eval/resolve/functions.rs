//! Resolves functions: their frames, their groups, and what they capture.

use std::rc::Rc;

use super::{Meaning, Origin, Resolver};
use crate::diagnostic::Span;
use crate::eval::code::{Access, Compiled, Function, Group, Node, NodeKind};
use crate::eval::signature::Signature;
use crate::syntax::ast::{Expr, Name, Parameter};

/// A function that is being resolved.
#[derive(Default)]
pub(super) struct FunctionDraft {
    pub slots: usize,
    groups: Vec<GroupDraft>,
    /// The group that it belongs to, among those of the enclosing function.
    group: usize,
}

#[derive(Default)]
struct GroupDraft {
    members: Vec<Option<Function>>,
    captures: Vec<Access>,
    home: Option<usize>,
}

impl Resolver<'_> {
    pub(super) fn frame(&mut self) -> &mut FunctionDraft {
        self.frames.last_mut().expect("all code is inside a function")
    }

    pub(super) fn new_slot(&mut self) -> usize {
        self.frame().slots += 1;
        self.frame().slots - 1
    }

    pub(super) fn local(&self, slot: usize) -> Meaning {
        Meaning::Local { frame: self.frames.len() - 1, access: Access::Local(slot) }
    }

    pub(super) fn new_group(&mut self) -> usize {
        self.frame().groups.push(GroupDraft::default());
        self.frame().groups.len() - 1
    }

    /// Reserves a place that `define_member` fills.
    pub(super) fn new_member(&mut self, group: usize) -> Access {
        let members = &mut self.frame().groups[group].members;
        members.push(None);
        Access::Close { group, member: members.len() - 1 }
    }

    pub(super) fn define_member(
        &mut self,
        place: Access,
        name: &Name,
        parameters: &[Parameter],
        body: impl FnOnce(&mut Self) -> Node,
    ) {
        let Access::Close { group, member } = place else {
            unreachable!("it comes from `new_member`")
        };
        let function = self.function(group, name, parameters, body);
        self.frame().groups[group].members[member] = Some(function);
    }

    /// Makes a member that has been defined a `memo fn`.
    pub(super) fn remember(&mut self, place: Access) {
        let Access::Close { group, member } = place else {
            unreachable!("it comes from `new_member`")
        };
        let home = self.frame().groups[group].home.unwrap_or_else(|| self.new_slot());
        let group = &mut self.frame().groups[group];
        group.home = Some(home);
        group.members[member]
            .iter_mut()
            .for_each(|function| function.memo = Some(group.captures.len()));
        group.captures.push(Access::Memo);
    }

    /// How the function at `level` reaches what the function at `home` reaches by `access`.
    pub(super) fn access_from(&mut self, level: usize, home: usize, access: Access) -> Access {
        if level == home {
            return access;
        }
        let own_group = self.frames[level].group;
        let outer = match self.access_from(level - 1, home, access) {
            Access::Close { group, member } if group == own_group => {
                return Access::Sibling(member);
            }
            outer => outer,
        };
        let captures = &mut self.frames[level - 1].groups[own_group].captures;
        Access::Captured(captures.iter().position(|&capture| capture == outer).unwrap_or_else(
            || {
                captures.push(outer);
                captures.len() - 1
            },
        ))
    }

    pub(super) fn function(
        &mut self,
        group: usize,
        name: &Name,
        parameters: &[Parameter],
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Function {
        self.framed(group, Signature::declared(name, parameters), |resolver| {
            resolver.scoped(|resolver| {
                resolver.frame().slots = parameters.len();
                let mut defaults = Vec::new();
                for (slot, parameter) in parameters.iter().enumerate() {
                    defaults.push(
                        parameter.default.as_ref().map(|default| resolver.expression(default)),
                    );
                    resolver.declare(
                        &parameter.name,
                        resolver.local(slot),
                        Origin::Parameter,
                        None,
                    );
                }
                (defaults, body(resolver))
            })
        })
    }

    /// Gives `resolve`, which returns the defaults and the body, a frame but no scope of its own.
    pub(super) fn framed(
        &mut self,
        group: usize,
        signature: Signature,
        resolve: impl FnOnce(&mut Self) -> (Vec<Option<Node>>, Node),
    ) -> Function {
        self.frames.push(FunctionDraft { group, ..FunctionDraft::default() });
        let (defaults, body) = resolve(self);
        let FunctionDraft { slots, groups, .. } = self.frames.pop().expect("pushed above");
        let finish = |draft: GroupDraft| {
            Rc::new(Group {
                members: draft.members.into_iter().flatten().collect(),
                captures: draft.captures,
                home: draft.home,
            })
        };
        Function {
            signature: Rc::new(signature),
            defaults,
            slots,
            groups: groups.into_iter().map(finish).collect(),
            body,
            memo: None,
            compiled: Compiled::default(),
        }
    }

    /// A lambda, or the rule of a clause.
    pub(super) fn closure(
        &mut self,
        name: &Name,
        parameters: &[Parameter],
        body: &Expr,
        span: Span,
    ) -> Node {
        let group = self.new_group();
        let place = self.new_member(group);
        self.define_member(place, name, parameters, |resolver| resolver.expression(body));
        Node::new(NodeKind::Reach(place), span)
    }
}
