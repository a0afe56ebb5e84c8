//! Declares names and looks them up.

use std::rc::Rc;

use super::{Binding, Listed, Meaning, Origin, Resolver, Scope, constant};
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Diagnostic, Span, error, warning};
use crate::eval::Reference;
use crate::eval::code::{Access, CallSite, Node, NodeKind};
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::syntax::ast::Name;

/// Names that other languages use, and ours for the same.
const SYNONYMS: &[(&str, &str)] = &[
    ("True", "true"),
    ("False", "false"),
    ("None", "none"),
    ("null", "none"),
    ("nil", "none"),
    ("length", "len"),
    ("str", "text"),
    ("sorted", "sort"),
    ("reversed", "reverse"),
    ("log", "ln"),
    ("equilibria", "nash"),
    ("minimax", "optimal"),
    ("spe", "subgame_perfect"),
    ("spne", "subgame_perfect"),
    ("backward_induction", "subgame_perfect"),
    ("iesds", "reduce"),
    ("average", "mean"),
    ("choose", "binomial"),
    ("comb", "binomial"),
    ("random", "sample"),
];

/// Names whose work is done here in another way.
const OTHER_WAYS: &[(&str, &str)] = &[
    ("map", "write a comprehension: `[f(x) for x in xs]`"),
    ("filter", "write a comprehension: `[x for x in xs if f(x)]`"),
    ("elif", "write `else if`"),
    (
        "given",
        "`given` stands at the top level, and its first condition starts with a name or a number",
    ),
    (
        "rationalizable",
        "`reduce(g)` removes dominated moves; for two players, the rest are the rationalizable ones",
    ),
];

/// Each hint compares a name with every other, so only a file's first diagnostics get one.
const MOST_SPELLING_HINTS: usize = 100;

/// A resolved name, with its signature where it is certain to be a function.
pub(super) type Found = (Node, Option<Rc<Signature>>);

impl Resolver<'_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the file's own scope is never left")
    }

    pub(super) fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let faults = self.faults;
        self.scopes.push(Scope::default());
        let resolved = resolve(self);
        let watched = self.scopes.pop().map(|scope| scope.watched).unwrap_or_default();
        // A statement with an error may have been the one use.
        if self.faults != faults {
            return resolved;
        }
        for (noun, names) in watched {
            if !names
                .iter()
                .any(|name| name.text.starts_with('_') || self.used.contains(&name.span))
            {
                let name = &names[0].text;
                let unused =
                    warning!(Unused, "the {noun} `{name}` is never used").at(names[0].span);
                self.report(unused.help(format!("use it, remove it, or call it `_{name}`")));
            }
        }
        resolved
    }

    pub(super) fn declare(
        &mut self,
        name: &Name,
        meaning: Meaning,
        origin: Origin,
        signature: Option<Rc<Signature>>,
    ) {
        if origin != Origin::Function {
            self.check_against_labels(name, origin);
        }
        let earlier = self
            .scope()
            .names
            .insert(name.text.clone(), Binding { meaning, origin, span: name.span, signature });
        if let Some(earlier) = earlier
            .filter(|earlier| name.text != "_" && !earlier.is_guess() && earlier.span != name.span)
        {
            let is_same_file = self.file.contains(earlier.span);
            let (first, second) = if is_same_file && earlier.span > name.span {
                (name.span, earlier.span)
            } else {
                (earlier.span, name.span)
            };
            let twice = error!(DefinedTwice, "`{}` is defined twice", name.text)
                .at(second)
                .related(first, "first defined here");
            self.report(twice.help(if is_same_file {
                "values never change, so give this one another name"
            } else {
                "rename one, or import the file under a name with `as`"
            }));
        }
    }

    /// Keeps the uses of a name quiet, where its definition has a syntax error.
    pub(super) fn declare_broken(&mut self, name: &Name, origin: Origin) {
        let is_guess = name.span == Span::default();
        if !is_guess || self.binding(&name.text).is_none() && self.builtin(&name.text).is_none() {
            self.scope().names.entry(name.text.clone()).or_insert(Binding {
                meaning: Meaning::Broken,
                origin,
                span: name.span,
                signature: None,
            });
        }
    }

    /// A parameter or a loop's variable may be called after a player: `payoffs(alice, bob)`.
    fn check_against_labels(&mut self, name: &Name, origin: Origin) {
        let Some(listed) =
            self.scopes.iter().rev().find_map(|scope| scope.labels.get(&name.text)).copied()
        else {
            return;
        };
        if origin == Origin::Let && name.span < listed.span {
            self.report(label_collision(&name.text, listed, name.span));
        } else if origin == Origin::Let || listed.clause != "players" {
            let collision = error!(
                LabelCollision,
                "`{}` is a label in this game, so it cannot also be a variable", name.text
            )
            .at(name.span);
            self.report(
                collision
                    .related(listed.span, "listed here")
                    .help("give the variable another name"),
            );
        }
    }

    pub(super) fn declare_label(&mut self, name: &str, listed: Listed) {
        if self.scope().labels.contains_key(name) {
            return;
        }
        if let Some(variable) = self
            .binding(name)
            .filter(|binding| binding.origin != Origin::Function && !binding.is_guess())
        {
            self.report(label_collision(name, listed, variable.span));
        }
        self.labels_elsewhere.insert(name.into());
        self.scope().labels.insert(name.into(), listed);
    }

    pub(super) fn binding(&self, name: &str) -> Option<&Binding> {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.names.get(name))
            .or_else(|| self.earlier.get(name))
    }

    /// Whether a label is nearer than any variable of this name.
    pub(super) fn is_label(&self, name: &str) -> bool {
        let decides = |scope: &Scope| match scope.names.get(name) {
            Some(binding) if binding.origin != Origin::Function => Some(false),
            _ => scope.labels.contains_key(name).then_some(true),
        };
        self.scopes.iter().rev().find_map(decides).unwrap_or(false)
    }

    fn builtin(&self, name: &str) -> Option<&'static crate::eval::Builtin> {
        self.library.iter().find(|builtin| builtin.name() == name)
    }

    /// Looks past labels, as the function of a call does.
    pub(super) fn lookup(&mut self, name: &str, span: Span) -> Found {
        if let Some(binding) = self.binding(name).cloned() {
            let is_global = matches!(binding.meaning, Meaning::Global(_));
            let references =
                if is_global { &mut self.references } else { &mut self.local_references };
            references.push(Reference { place: span, definition: Some(binding.span) });
            return self.use_binding(binding, name, span);
        }
        if let Some(builtin) = self.builtin(name) {
            self.references.push(Reference { place: span, definition: None });
            return match builtin.constant {
                Some(value) => (constant(value(name), span), None),
                None => (
                    constant(Value::Builtin(builtin), span),
                    Some(Rc::new(builtin.signature().clone())),
                ),
            };
        }
        if !self.is_lenient {
            self.report(self.unknown(name, span));
        }
        (self.broken(span), None)
    }

    pub(super) fn use_binding(&mut self, binding: Binding, name: &str, span: Span) -> Found {
        self.used.insert(binding.span);
        let kind = match binding.meaning {
            Meaning::Global(global) => NodeKind::Global(global),
            Meaning::Local { frame, access } => self.reach(frame, access),
            Meaning::Unbuilt { frame, access } => NodeKind::Call(Box::new(CallSite {
                has_decimals: false,
                callee: Node::new(self.reach(frame, access), span),
                arguments: Vec::new(),
            })),
            Meaning::File(names) => {
                let example = names.keys().next().map_or("name", String::as_str);
                self.report(
                    error!(WrongType, "`{name}` is an imported file, not a value")
                        .at(span)
                        .help(format!("pick one of its definitions: `{name}.{example}`")),
                );
                return (self.broken(span), None);
            }
            Meaning::Broken => return (self.broken(span), None),
        };
        (Node::new(kind, span), binding.signature)
    }

    fn reach(&mut self, frame: usize, access: Access) -> NodeKind {
        match self.access_from(self.frames.len() - 1, frame, access) {
            Access::Local(slot) => NodeKind::Local(slot),
            other => NodeKind::Reach(other),
        }
    }

    pub(super) fn spelling_hint<T: AsRef<str>>(
        &self,
        name: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Option<String> {
        (self.diagnostics.len() < MOST_SPELLING_HINTS).then(|| did_you_mean(name, known))?
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        if let Some(&later) = self.scopes.iter().rev().find_map(|scope| scope.lets.get(name)) {
            let early = error!(UsedTooEarly, "`{name}` is used before its `let` is complete")
                .at(span)
                .related(later, "defined here");
            return early.help(if later < span {
                "a function that calls itself is defined with `fn`"
            } else {
                "move the `let` above this line"
            });
        }
        if self.is_label(name) {
            return error!(WrongType, "`{name}` is a label in this game, not a function").at(span);
        }
        let unknown = error!(UnknownName, "unknown name `{name}`").at(span);
        if self.picked.contains(name) {
            return unknown.help(format!(
                "a choice or a draw keeps its name only to the end of its block; carry it on with \
                 `go next({name})` and a `stage`"
            ));
        }
        if self.labels_elsewhere.contains(name) {
            return unknown.help(format!(
                "a player's or a move's bare name works only inside its game; write \"{name}\""
            ));
        }
        let local = self
            .scopes
            .iter()
            .rev()
            .flat_map(|scope| scope.names.keys().chain(scope.labels.keys()));
        let known = local
            .chain(self.earlier.keys())
            .map(String::as_str)
            .chain(self.library.iter().map(|builtin| builtin.name()));
        if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| *theirs == name) {
            return unknown.help(format!("did you mean `{ours}`?"));
        }
        if let Some((_, hint)) = OTHER_WAYS.iter().find(|(theirs, _)| *theirs == name) {
            return unknown.help(*hint);
        }
        unknown.help(self.spelling_hint(name, known).unwrap_or_else(|| {
            format!("define it with `let`, or write \"{name}\" if it is a text")
        }))
    }
}

fn label_collision(name: &str, listed: Listed, variable: Span) -> Diagnostic {
    let hint = match listed.clause {
        clause @ ("players" | "moves") => {
            format!("to use the variable's value, write `{clause} = {name}`; otherwise rename it")
        }
        "chooses" | "chance" => {
            format!("to pick from the variable's value, write `in {name}`; otherwise rename it")
        }
        _ => "rename the variable".into(),
    };
    let collision =
        error!(LabelCollision, "`{name}` is listed as a label, but it is also a variable")
            .at(listed.span);
    collision.related(variable, "the variable").help(hint)
}
