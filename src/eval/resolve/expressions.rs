//! Resolves expressions.

use rustc_hash::FxHashMap;

use super::scopes::Found;
use super::{Binding, Meaning, Origin, Resolver, constant};
use crate::diagnostic::{Result, Span, error, warning};
use crate::eval::Reference;
use crate::eval::code::{Argument, CallSite, Comprehension, Loop, Node, NodeKind, TableCode};
use crate::eval::games::Placed;
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::math::Rational;
use crate::syntax::ast::{self, BinaryOp, Expr, ExprKind, Label, LabelKind, Name, UnaryOp, Yield};

pub(super) fn label_value(label: &Label) -> Value {
    match &label.kind {
        LabelKind::Name(text) | LabelKind::Text(text) => text.as_str().into(),
        LabelKind::Number(number) => number.into(),
    }
}

pub(super) fn placed(label: &Label) -> Placed {
    Placed { value: label_value(label), span: label.span }
}

impl Resolver<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Node {
        let span = expression.span;
        let kind = match &expression.kind {
            ExprKind::Nothing => NodeKind::Constant(Value::Nothing),
            ExprKind::Truth(truth) => NodeKind::Constant(Value::Truth(*truth)),
            ExprKind::Number(number) => {
                self.decimals.note(number);
                NodeKind::Constant(number.into())
            }
            ExprKind::Fraction(number) => NodeKind::Constant(number.into()),
            ExprKind::Text(text) => NodeKind::Constant(text.as_str().into()),
            ExprKind::Name(name) if self.is_label(name) => NodeKind::Constant(name.as_str().into()),
            ExprKind::Name(_) | ExprKind::Field(..) => return self.reference(expression).0,
            ExprKind::Group(inner) => return self.expression(inner),
            ExprKind::Template(pieces) => NodeKind::Template(self.expressions(pieces)),
            ExprKind::List(items) => folded_list(self.expressions(items)),
            ExprKind::Set(members) => NodeKind::Set(self.expressions(members)),
            ExprKind::Map(entries) => NodeKind::Map(
                entries
                    .iter()
                    .map(|(key, value)| (self.map_key(key, value), self.expression(value)))
                    .collect(),
            ),
            ExprKind::Comprehension(yields, loops) => {
                NodeKind::Comprehension(Box::new(self.comprehension(yields, loops)))
            }
            ExprKind::Table(table) => NodeKind::Table(Box::new(self.table(table))),
            ExprKind::Unary(op, operand) => match (op, self.expression(operand)) {
                (UnaryOp::Minus, Node { kind: NodeKind::Constant(Value::Number(number)), .. }) => {
                    NodeKind::Constant((-number).into())
                }
                (_, operand) => NodeKind::Unary(*op, Box::new(operand)),
            },
            ExprKind::Binary(op, operands) => {
                for operand in operands.iter() {
                    if let ExprKind::Name(name) = &operand.kind {
                        self.diagnostics.extend(self.two_ends.remove(name));
                    }
                }
                folded_binary(*op, self.each(operands))
            }
            ExprKind::Logic(op, operands) => NodeKind::Logic(*op, self.each(operands)),
            ExprKind::Compare(first, links) => match &links[..] {
                [(op, second)] => NodeKind::Compare(
                    *op,
                    Box::new([self.expression(first), self.expression(second)]),
                ),
                _ => NodeKind::Chain(
                    Box::new(self.expression(first)),
                    links.iter().map(|(op, next)| (*op, self.expression(next))).collect(),
                ),
            },
            ExprKind::If(parts) => NodeKind::If(self.each(parts)),
            ExprKind::Lambda(parameters, body) => {
                return self.closure(&Name { text: "lambda".into(), span }, parameters, body, span);
            }
            ExprKind::Call(callee, arguments) => {
                let (callee, signature) = self.reference(callee);
                let decimals = self.decimals.count;
                let arguments = self.arguments(arguments, signature.as_deref(), span);
                let has_decimals = self.decimals.count > decimals;
                NodeKind::Call(Box::new(CallSite { callee, arguments, has_decimals }))
            }
            ExprKind::Index(parts) => match &parts[1].kind {
                ExprKind::Binary(BinaryOp::Range, ends) => NodeKind::Slice(Box::new(
                    [&parts[0], &ends[0], &ends[1]].map(|part| self.expression(part)),
                )),
                _ => NodeKind::Index(self.each(parts)),
            },
        };
        Node::new(kind, span)
    }

    pub(super) fn expressions(&mut self, expressions: &[Expr]) -> Vec<Node> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn each<const N: usize>(&mut self, expressions: &[Expr; N]) -> Box<[Node; N]> {
        Box::new(expressions.each_ref().map(|expression| self.expression(expression)))
    }

    /// An expression that may name a function, here or in an imported file.
    fn reference(&mut self, expression: &Expr) -> Found {
        let span = expression.span;
        let (base, field) = match &expression.kind {
            ExprKind::Name(name) => {
                self.decimals.note_use(name);
                return self.lookup(name, span);
            }
            ExprKind::Field(base, field) => (base, field),
            _ => return (self.expression(expression), None),
        };
        if let ExprKind::Name(alias) = &base.kind
            && let Some(Binding { meaning: Meaning::File(names), span: definition, .. }) =
                self.binding(alias).cloned()
        {
            self.references.push(Reference { place: base.span, definition: Some(definition) });
            if let Some(binding) = names.get(&field.text) {
                self.local_references
                    .push(Reference { place: field.span, definition: Some(binding.span) });
                return self.use_binding(binding.clone(), &field.text, span);
            }
            let unknown = error!(
                UnknownName,
                "the file imported as `{alias}` does not define `{}`", field.text
            );
            self.report(
                unknown.at(field.span).maybe_help(self.spelling_hint(&field.text, names.keys())),
            );
            return (self.broken(span), None);
        }
        let parts = [self.expression(base), constant(field.text.as_str().into(), field.span)];
        (Node::new(NodeKind::Index(Box::new(parts)), span), None)
    }

    pub(super) fn arguments(
        &mut self,
        arguments: &[ast::Argument],
        signature: Option<&Signature>,
        span: Span,
    ) -> Vec<Argument> {
        if let Some(Err(error)) = signature.map(|signature| check_call(signature, arguments)) {
            self.report(error.at(span));
        }
        let resolve = |argument: &ast::Argument| match argument {
            ast::Argument::Positional(value) => Argument::Positional(self.expression(value)),
            ast::Argument::Spread(value) => Argument::Spread(self.expression(value)),
            ast::Argument::Named(name, value) => {
                Argument::Named(name.clone(), self.expression(value))
            }
        };
        arguments.iter().map(resolve).collect()
    }

    fn map_key(&mut self, key: &Expr, value: &Expr) -> Node {
        let ExprKind::Name(name) = &key.kind else { return self.expression(key) };
        // In `{unit: unit}` the text is plainly meant.
        let is_record = matches!(&value.kind, ExprKind::Name(same) if same == name);
        if let Some(variable) =
            self.binding(name).filter(|binding| binding.origin == Origin::Loop && !is_record)
        {
            let warning = warning!(
                KeyIsVariable,
                "this key is the text \"{name}\", not the value of the loop's `{name}`"
            )
            .at(key.span);
            let hint = format!(
                "write `({name}): …` for the variable's value, or `\"{name}\": …` for the text"
            );
            self.report(warning.related(variable.span, "the loop's variable").help(hint));
        }
        constant(name.as_str().into(), key.span)
    }

    fn comprehension(&mut self, yields: &Yield<Expr>, loops: &[ast::Loop]) -> Comprehension {
        let depth = self.scopes.len();
        let resolve = |clause: &ast::Loop| match clause {
            ast::Loop::If(filter) => Loop::If(self.expression(filter)),
            ast::Loop::Let(pattern, value) => {
                let value = self.expression(value);
                self.scopes.push(Default::default());
                Loop::Let(self.pattern(pattern, Origin::Loop), value)
            }
            ast::Loop::For(pattern, collection) => {
                let collection = self.expression(collection);
                self.scopes.push(Default::default());
                Loop::For(self.pattern(pattern, Origin::Loop), collection)
            }
        };
        let loops = loops.iter().map(resolve).collect();
        let yields = match yields {
            Yield::List(item) => Yield::List(self.expression(item)),
            Yield::Set(member) => Yield::Set(self.expression(member)),
            Yield::Map(key, value) => Yield::Map(self.expression(key), self.expression(value)),
        };
        self.scopes.truncate(depth);
        Comprehension { yields, loops }
    }

    fn table(&mut self, table: &ast::TableLiteral) -> TableCode {
        table.headers().for_each(|header| self.decimals.note_label(header));
        let rows = table.rows.iter().map(|(header, _)| header);
        self.check_distinct(&table.columns, "column");
        self.check_distinct(rows.clone(), "row");
        self.check_headers(rows, &table.columns);
        TableCode {
            columns: table.columns.iter().map(label_value).collect(),
            rows: table
                .rows
                .iter()
                .map(|(header, cells)| (label_value(header), self.expressions(cells)))
                .collect(),
        }
    }

    pub(super) fn check_distinct<'l>(
        &mut self,
        labels: impl IntoIterator<Item = &'l Label>,
        noun: &str,
    ) {
        let mut seen = FxHashMap::default();
        for label in labels {
            if let Some(first) = seen.insert(label_value(label), label.span) {
                self.report(
                    error!(
                        DefinedTwice,
                        "the {noun} `{}` is listed twice",
                        label_value(label).label()
                    )
                    .at(label.span)
                    .related(first, "first here"),
                );
            }
        }
    }
}

fn check_call(called: &Signature, arguments: &[ast::Argument]) -> Result<Vec<usize>> {
    let mut positional = Some(0);
    let mut names = Vec::new();
    for argument in arguments {
        match argument {
            ast::Argument::Positional(_) => positional = positional.map(|count| count + 1),
            ast::Argument::Spread(_) => positional = None,
            ast::Argument::Named(name, _) if called.is_forwarded(name) => {}
            ast::Argument::Named(name, _) => names.push(name),
        }
    }
    let is_folding = called.name == "reduce" && called.span.is_none() && positional > Some(1);
    let hint = "`reduce` removes dominated moves; to combine items, write `fold(xs, start, f)`";
    called
        .bind(positional, &names)
        .map_err(|error| if is_folding { error.help(hint) } else { error })
}

/// A list of constants is built once, not at each evaluation.
fn folded_list(items: Vec<Node>) -> NodeKind {
    let constants = items
        .iter()
        .map(|item| if let NodeKind::Constant(value) = &item.kind { Some(value) } else { None });
    constants
        .collect::<Option<Vec<_>>>()
        .map(Value::list)
        .map_or(NodeKind::List(items), NodeKind::Constant)
}

/// `1/3` is a constant too.
fn folded_binary(op: BinaryOp, operands: Box<[Node; 2]>) -> NodeKind {
    if let (BinaryOp::Divide, NodeKind::Constant(top), NodeKind::Constant(bottom)) =
        (op, &operands[0].kind, &operands[1].kind)
        && let Some((top, bottom)) = top.as_i64().zip(bottom.as_i64())
        && bottom != 0
    {
        return NodeKind::Constant(Rational::new(top, bottom).into());
    }
    NodeKind::Binary(op, operands)
}
