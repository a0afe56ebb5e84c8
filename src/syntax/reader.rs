//! Runs pest, and walks its pairs on behalf of the files that build the tree.

use std::ops::Range;

use pest::Parser;
use pest::error::InputLocation;

use super::ast::{Name, Statement};
use super::balance::{Balanced, balance};
use super::mistakes::explain;
use super::tokens::tokens;
use super::{MAX_EXPRESSION_DEPTH, normalized};
use crate::diagnostic::{Diagnostic, Result, Span, error};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/saddle.pest"]
struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// Reads one text: a file, or a cell of a table.
pub(super) struct Reader<'a> {
    /// The text as the user wrote it. The pairs point into the balanced copy.
    pub text: &'a str,
    pub base: u32,
    pub diagnostics: Vec<Diagnostic>,
    /// The places of the faults that the scan has reported, in order.
    pub faults: Vec<Span>,
    pub depth: usize,
}

pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str().len() == text.len())
}

/// Every pair of a text that has no syntax error, outer ones first.
pub(super) fn pairs_of(rule: Rule, text: &str) -> impl Iterator<Item = Pair<'_>> {
    Grammar::parse(rule, text).into_iter().flat_map(Pairs::flatten)
}

pub fn read_program(text: &str, base: u32) -> (Vec<Statement>, Vec<Diagnostic>) {
    let Balanced { text: balanced, faults } = match balance(text, tokens(text), base) {
        Ok(balanced) => balanced,
        Err(error) => return (Vec::new(), vec![error]),
    };
    let mut places: Vec<Span> = faults.iter().filter_map(|fault| fault.span).collect();
    places.sort();
    let mut reader = Reader { text, base, diagnostics: faults, faults: places, depth: 0 };
    let statements = match reader.run(Rule::program, &balanced) {
        Ok(pairs) => reader.statements(pairs),
        Err(error) => {
            if reader.diagnostics.is_empty() {
                reader.diagnostics.push(error);
            }
            Vec::new()
        }
    };
    (statements, reader.diagnostics)
}

impl<'a> Reader<'a> {
    /// The grammar accepts any balanced text, so this fails only where pest runs out of stack.
    pub fn run<'b>(&self, rule: Rule, balanced: &'b str) -> Result<Pairs<'b>> {
        Grammar::parse(rule, balanced).map_err(|failure| {
            let (InputLocation::Pos(place) | InputLocation::Span((place, _))) = failure.location;
            let place = self.text.floor_char_boundary(place);
            error!(TooDeep, "this is nested too deeply to read").at(self.place(place..place))
        })
    }

    pub fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        self.place(start..start + pair.as_str().trim_end().len())
    }

    pub fn place(&self, range: Range<usize>) -> Span {
        Span::new(self.base, range)
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { text: normalized(pair.as_str()), span: self.span(pair) }
    }

    pub fn parts<'b>(&self, pair: Pair<'b>) -> Parts<'a, 'b> {
        let (within, start) = (pair.as_rule(), pair.as_span().start());
        self.parts_of(pair.into_inner(), within, start)
    }

    pub fn parts_of<'b>(&self, mut pairs: Pairs<'b>, within: Rule, start: usize) -> Parts<'a, 'b> {
        Parts { next: pairs.next(), pairs, within, start, text: self.text, base: self.base }
    }

    /// Counts one more level of the tree. Whoever starts a level restores `depth` afterwards.
    pub fn deepen(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_EXPRESSION_DEPTH {
            let error = error!(
                TooDeep,
                "this expression is more than {MAX_EXPRESSION_DEPTH} operators deep"
            );
            return Err(error
                .at(span)
                .help("split it with `let`, or put the terms in a list and use `sum`"));
        }
        Ok(())
    }
}

/// The children of a pair. Reaching one that marks a mistake gives its diagnostic.
pub(super) struct Parts<'a, 'b> {
    next: Option<Pair<'b>>,
    pairs: Pairs<'b>,
    within: Rule,
    start: usize,
    text: &'a str,
    base: u32,
}

impl<'b> Parts<'_, 'b> {
    pub fn peek(&self) -> Option<Rule> {
        self.next.as_ref().map(Pair::as_rule)
    }

    pub fn next(&mut self) -> Result<Option<Pair<'b>>> {
        let Some(pair) = std::mem::replace(&mut self.next, self.pairs.next()) else {
            return Ok(None);
        };
        let span = pair.as_span();
        match pair.as_rule() {
            Rule::EOI => Ok(None),
            // Only the `no_…` rules are empty, or an expression or list that starts with one.
            Rule::expression
            | Rule::labels
            | Rule::outcome
            | Rule::entry
            | Rule::argument
            | Rule::parameter => Ok(Some(pair)),
            rule if rule == Rule::stray || span.start() == span.end() => {
                Err(explain(rule, self.within, self.text, self.start..span.start(), self.base))
            }
            _ => Ok(Some(pair)),
        }
    }

    /// The next child, which the grammar says is there.
    pub fn take(&mut self) -> Result<Pair<'b>> {
        Ok(self.next()?.expect("the grammar has another part"))
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Pair<'b>> {
        (self.peek() == Some(rule)).then(|| std::mem::replace(&mut self.next, self.pairs.next()))?
    }

    /// Reports whatever stray text is left.
    pub fn finish(mut self) -> Result<()> {
        while self.next()?.is_some() {}
        Ok(())
    }
}
