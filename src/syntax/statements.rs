//! Builds statements, and keeps what can be told of a broken one.

use super::ast::{
    Expr, ExprKind, Name, Parameter, Pattern, Remains, Remembers, Statement, StatementKind,
};
use super::reader::{Pair, Parts, Reader, Rule};
use super::tokens::tokens_from;
use super::{is_name, normalized};
use crate::diagnostic::{Result, Span, error, warning};

impl Reader<'_> {
    pub(super) fn statements<'b>(
        &mut self,
        pairs: impl Iterator<Item = Pair<'b>>,
    ) -> Vec<Statement> {
        let mut statements: Vec<Statement> = Vec::new();
        for pair in pairs.filter(|pair| pair.as_rule() != Rule::EOI) {
            let span = self.span(&pair);
            let depth = self.depth;
            let built = self.statement(pair.clone()).and_then(|kind| {
                let statement = Statement { kind, span };
                statements
                    .last()
                    .map_or(Ok(()), |previous| self.check_against_previous(previous, &statement))?;
                Ok(statement)
            });
            self.depth = depth;
            let has_fault = self.take_faults(span);
            statements.push(match built {
                Ok(statement) if !has_fault => statement,
                built => {
                    self.diagnostics.extend(built.err().filter(|_| !has_fault));
                    Statement { kind: StatementKind::Broken(self.remains(pair)), span }
                }
            });
        }
        statements
    }

    pub(super) fn block(&mut self, pair: Pair) -> Vec<Statement> {
        self.statements(pair.into_inner())
    }

    /// Whether the scan reported a fault in `span` that no inner statement has answered for.
    fn take_faults(&mut self, span: Span) -> bool {
        let from = self.faults.partition_point(|fault| fault.start < span.start);
        let to = self.faults.partition_point(|fault| fault.start < span.end);
        self.faults.drain(from..to).count() > 0
    }

    fn statement(&mut self, pair: Pair) -> Result<StatementKind> {
        let mut outer = self.parts(pair);
        let pair = outer.take()?;
        let kind = match pair.as_rule() {
            Rule::expression => StatementKind::Expression(self.expression(pair)?),
            rule => {
                let mut parts = self.parts(pair);
                let kind = self.keyword_statement(rule, &mut parts)?;
                parts.finish()?;
                kind
            }
        };
        outer.finish()?;
        Ok(kind)
    }

    fn keyword_statement(&mut self, rule: Rule, parts: &mut Parts) -> Result<StatementKind> {
        Ok(match rule {
            Rule::binding => {
                StatementKind::Let(self.pattern(parts.take()?)?, self.next_expression(parts)?)
            }
            Rule::conditions => StatementKind::Given(self.expressions(parts)?),
            Rule::assertion => StatementKind::Assert(
                self.next_expression(parts)?,
                self.optional_expression(parts)?,
            ),
            Rule::repetition | Rule::step_loop => StatementKind::For(
                self.pattern(parts.take()?)?,
                self.next_expression(parts)?,
                self.block(parts.take()?),
            ),
            Rule::function => {
                let remembers =
                    parts.take_if(Rule::memo).map_or(Remembers::Nothing, |_| Remembers::Results);
                let name = self.name(&parts.take()?);
                let parameters = self.parameters(parts.take()?)?;
                let body = match parts.take_if(Rule::block) {
                    Some(block) => self.block(block),
                    None => {
                        let result = self.next_expression(parts)?;
                        vec![Statement {
                            span: result.span,
                            kind: StatementKind::Expression(result),
                        }]
                    }
                };
                StatementKind::Function(name, parameters, body, remembers)
            }
            Rule::game => StatementKind::Game(
                self.name(&parts.take()?),
                self.optional_parameters(parts)?,
                self.block(parts.take()?),
            ),
            Rule::import => {
                let path = parts.take()?;
                let path = Name { span: self.span(&path), text: self.plain_text(path)? };
                StatementKind::Import(path, parts.next()?.map(|alias| self.name(&alias)))
            }
            _ => match self.clause(rule, parts)? {
                Some(clause) => StatementKind::Clause(clause),
                None => StatementKind::Step(self.step(rule, parts)?),
            },
        })
    }

    fn remains(&self, pair: Pair) -> Remains {
        let Some(form) = pair.into_inner().next() else { return Remains::Unknown };
        let rule = form.as_rule();
        let first = form.into_inner().find(|part| part.as_rule() != Rule::memo);
        match (rule, first) {
            (Rule::binding, Some(pattern)) => match self.pattern(pattern.clone()) {
                Ok(whole) if pattern.as_rule() != Rule::no_name => {
                    Remains::Variables(whole.names().into_iter().cloned().collect())
                }
                _ => Remains::Unknown,
            },
            (Rule::function | Rule::game, Some(name)) if name.as_rule() == Rule::name => {
                Remains::Function(self.name(&name))
            }
            (Rule::assertion | Rule::repetition, _) => Remains::Variables(Vec::new()),
            // `cost = 5` and `def f(x)` were meant to define something.
            (Rule::expression, Some(first)) if first.as_rule() == Rule::name => {
                let words = tokens_from(self.text, first.as_span().start()).take(2);
                let named = words.filter(|token| is_name(token.text)).last();
                Remains::Variables(Vec::from_iter(
                    named.map(|token| Name { text: normalized(token.text), span: Span::default() }),
                ))
            }
            (Rule::expression, _) => Remains::Variables(Vec::new()),
            _ => Remains::Unknown,
        }
    }

    /// Catches a statement that was meant to be part of the one above.
    fn check_against_previous(
        &mut self,
        previous: &Statement,
        statement: &Statement,
    ) -> Result<()> {
        let StatementKind::Expression(expression) = &statement.kind else { return Ok(()) };
        let above = match &previous.kind {
            StatementKind::Let(_, above)
            | StatementKind::Expression(above)
            | StatementKind::Assert(above, None) => above,
            StatementKind::Function(_, _, body, _) => match body.last() {
                Some(Statement { kind: StatementKind::Expression(above), span })
                    if span.end == previous.span.end =>
                {
                    above
                }
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        if is_table(above)
            && is_table(expression)
            && matches!(previous.kind, StatementKind::Let(..))
        {
            return Err(error!(
                TableShape,
                "a blank line has cut these rows off from the table above"
            )
            .at(statement.span)
            .help("remove the blank line"));
        }
        let offset = |place: u32| (place - self.base) as usize;
        let start = offset(statement.span.start);
        let rest = &self.text[start..];
        let Some(unsigned) = rest.strip_prefix(['-', '+', '−']) else { return Ok(()) };
        let column =
            |place: usize| place - self.text[..place].rfind('\n').map_or(0, |newline| newline + 1);
        let is_next_line = self.text[offset(previous.span.end)..start].matches('\n').count() == 1;
        let is_indented = column(start) > column(offset(previous.span.start));
        // A function's block may well end in `-loss`.
        let is_unusual = rest.starts_with('+')
            || unsigned.starts_with(|next: char| {
                next == ' ' || next.is_ascii_digit() && column(start) == 0
            });
        if is_next_line && (is_indented || is_unusual) {
            let lone = warning!(
                LoneSign,
                "this line starts with a sign, so it does not continue the line above"
            );
            self.diagnostics.push(lone.at(statement.span).help(
                "move the `+` or `-` to the end of the line above, or put brackets around the \
                 whole",
            ));
        }
        Ok(())
    }

    pub(super) fn pattern(&self, pair: Pair) -> Result<Pattern> {
        if pair.as_rule() != Rule::unpacking {
            return Ok(Pattern::Name(self.name(&pair)));
        }
        let span = self.span(&pair);
        let is_round = pair.as_str().starts_with('(');
        let mut parts = self.parts(pair);
        let mut patterns = Vec::new();
        let mut has_comma = false;
        while let Some(part) = parts.next()? {
            match part.as_rule() {
                Rule::comma => has_comma = true,
                _ => patterns.push(self.pattern(part)?),
            }
        }
        Ok(if is_round && patterns.len() == 1 && !has_comma {
            patterns.remove(0)
        } else {
            Pattern::Unpack(patterns, span)
        })
    }

    pub(super) fn optional_parameters(
        &mut self,
        parts: &mut Parts,
    ) -> Result<Option<Vec<Parameter>>> {
        parts.take_if(Rule::parameters).map(|pair| self.parameters(pair)).transpose()
    }

    pub(super) fn parameters(&mut self, pair: Pair) -> Result<Vec<Parameter>> {
        let mut list = self.parts(pair);
        let mut parameters = Vec::<Parameter>::new();
        while let Some(pair) = list.take_if(Rule::parameter) {
            let mut parts = self.parts(pair);
            let is_rest = parts.take_if(Rule::dots).is_some();
            let name = self.name(&parts.take()?);
            let default = self.optional_expression(&mut parts)?;
            if let Some(rest) = parameters.last().filter(|last| last.is_rest) {
                return Err(error!(
                    Syntax,
                    "`...{}` collects the remaining arguments, so it must come last",
                    rest.name.text
                )
                .at(name.span));
            }
            if is_rest && default.is_some() {
                return Err(
                    error!(Syntax, "`...{}` cannot have a default", name.text).at(name.span)
                );
            }
            parameters.push(Parameter { name, default, is_rest });
        }
        list.finish()?;
        Ok(parameters)
    }
}

fn is_table(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Table(_))
}
