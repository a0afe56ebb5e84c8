//! `saddle report --no-answers`: what of a file belongs on a problem sheet.
//!
//! The sheet has the comments, the games with the definitions that they need, and the texts that
//! the file prints. Whatever leads to an analysis is left out, and the game that it is about is
//! shown in its place.

mod mentions;

use rustc_hash::FxHashSet;

use crate::diagnostic::Span;
use crate::document::Document;
use crate::eval::{Interpreter, Trace, Value};
use crate::library;
use crate::render::html::sheet::Part;
use crate::syntax::ast::{Argument, Expr, ExprKind, Statement, StatementKind};
use crate::syntax::parse;
use mentions::Mentions;

/// A value that may be part of a question, and how it is shown there.
pub struct Printed {
    is_game: bool,
    is_text: bool,
    document: Document,
}

impl Printed {
    pub fn of(value: &Value) -> Option<Self> {
        Some(Self {
            is_game: matches!(value, Value::Game(_) | Value::Position(_)),
            is_text: matches!(value, Value::Text(_)),
            document: library::question(value)?,
        })
    }
}

struct Sheet<'a> {
    mentions: Mentions<'a>,
    interpreter: &'a mut Interpreter,
    settings: &'a [(String, String)],
    /// These come from other files, so it is not known what they compute.
    imported: FxHashSet<String>,
}

/// `printed` is what each statement printed when the file ran on `interpreter`.
pub fn parts(
    Trace { source, references, .. }: &Trace,
    printed: &[(Span, Printed)],
    settings: &[(String, String)],
    interpreter: &mut Interpreter,
) -> Vec<Part> {
    let statements = parse(source).0;
    let mentions = Mentions::new(source, &statements);
    let names = interpreter.names().into_iter().map(|name| name.text);
    let is_letter = |name: &String| {
        let mut givens =
            statements.iter().filter(|own| matches!(own.kind, StatementKind::Given(_)));
        givens.any(|given| mentions.reached(given.span, |_| false).contains(name))
    };
    let imported = names.filter(|name| !mentions.defines(name) && !is_letter(name)).collect();
    let mut sheet = Sheet { mentions, interpreter, settings, imported };

    let games = Vec::from_iter(statements.iter().map(|statement| sheet.game_in(statement)));
    let questions = statements.iter().zip(&games).filter(|(statement, game)| {
        is_declaration(statement) || game.is_some() && !sheet.is_answer(statement.span)
    });
    let questions = Vec::from_iter(questions.map(|(statement, _)| statement.span));
    let needed = sheet.mentions.needs(questions, references, |own| sheet.drawn(own).is_none());
    let printed = Vec::from_iter(printed.iter().filter(|(span, own)| sheet.may_show(*span, own)));
    let mut shown = Vec::from_iter(printed.iter().map(|(_, own)| own.document.clone()));

    let (text, mut written) = (&source.text, 0);
    let mut parts = Vec::new();
    for (statement, game) in statements.iter().zip(games) {
        let range = source.range(statement.span);
        parts.push(Part::Comments(text[written.min(range.start)..range.start].into()));
        // A comment at the end of a line is about its code, and goes with it.
        let end = range.start + text[range].trim_end().len();
        written = text[end..].find('\n').map_or(text.len(), |newline| end + newline);
        if is_declaration(statement) || needed.contains(&statement.span) {
            let source = || sheet.mentions.text(statement.span).into();
            parts.push(Part::Code(sheet.drawn(statement).unwrap_or_else(source)));
        }
        if let Some(game) = game.filter(|game| !shown.contains(game)) {
            shown.push(game.clone());
            parts.push(Part::Value(game));
        }
        let own = printed.iter().filter(|(span, _)| statement.span.contains(*span));
        parts.extend(own.map(|(_, own)| Part::Value(own.document.clone())));
    }
    parts.push(Part::Comments(text[written..].into()));
    parts
}

fn is_declaration(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Game(..) | StatementKind::Given(_))
}

impl Sheet<'_> {
    /// A declared game is a question, whatever its rules compute.
    fn uses(&self, span: Span, is_sought: impl Fn(&String) -> bool) -> bool {
        self.mentions.reached(span, |statement| !is_declaration(statement)).iter().any(is_sought)
    }

    fn is_answer(&self, span: Span) -> bool {
        self.uses(span, |word| !self.mentions.defines(word) && library::is_analysis(word))
    }

    fn may_show(&self, span: Span, printed: &Printed) -> bool {
        !self.is_answer(span)
            && (printed.is_game || !self.uses(span, |word| self.imported.contains(word)))
    }

    /// A `let` whose value differs from student to student, written with that value.
    fn drawn(&self, statement: &Statement) -> Option<String> {
        let varies =
            |word: &String| word == "sample" || self.settings.iter().any(|(name, _)| name == word);
        let StatementKind::Let(pattern, _) = &statement.kind else { return None };
        if !self.uses(statement.span, varies) || self.is_answer(statement.span) {
            return None;
        }
        let definitions = self.interpreter.definitions();
        let line = |name: &str| {
            let value = definitions.iter().find(|(own, _)| own == name)?.1.as_ref()?;
            let is_plain = !value.summary().has_opaque;
            Some(format!("let {name} = {}\n", value.to_source().ok().filter(|_| is_plain)?))
        };
        pattern.names().iter().map(|name| line(&name.text)).collect()
    }

    /// The game that a statement defines or asks about.
    fn game_in(&mut self, statement: &Statement) -> Option<Document> {
        match &statement.kind {
            StatementKind::Game(name, None, _) => Some(self.evaluated(&name.text)?.document),
            StatementKind::Let(_, value) | StatementKind::Expression(value)
                if self.is_answer(value.span) =>
            {
                self.subject(value)
            }
            StatementKind::Let(pattern, _) if let [name] = pattern.names()[..] => {
                Some(self.evaluated(&name.text).filter(|own| own.is_game)?.document)
            }
            _ => None,
        }
    }

    /// The first argument of an analysis, or for `plot` its figure without marks.
    fn subject(&mut self, question: &Expr) -> Option<Document> {
        let (function, arguments) = match &question.kind {
            ExprKind::Call(function, arguments) => (self.mentions.text(function.span), arguments),
            ExprKind::Field(whole, _) | ExprKind::Group(whole) => return self.subject(whole),
            ExprKind::Index(parts) => return self.subject(&parts[0]),
            _ => return None,
        };
        let Argument::Positional(first) = arguments.get(usize::from(function == "explain"))? else {
            return None;
        };
        if self.is_answer(first.span) {
            return self.subject(first);
        }
        let text = self.mentions.text(first.span);
        let game = self.evaluated(&format!("({text})"));
        let game = game.filter(|own| !own.is_text && self.may_show(first.span, own))?.document;
        if function != "plot" {
            return Some(game);
        }
        let named = arguments.iter().filter_map(|argument| match argument {
            Argument::Named(name, value)
                if ["kind", "title"].contains(&name.text.as_str())
                    && !self.is_answer(value.span) =>
            {
                Some(format!(", {}: {}", name.text, self.mentions.text(value.span)))
            }
            _ => None,
        });
        let unmarked = format!("plot({text}{}, marks: false)", String::from_iter(named));
        let figure = self.interpreter.evaluate(&unmarked).last;
        Some(figure.map_or(game, |(_, figure)| library::layout(&figure)))
    }

    fn evaluated(&mut self, expression: &str) -> Option<Printed> {
        let (span, value) = self.interpreter.evaluate(expression).last?;
        self.interpreter.with_machine(span, |machine| machine.prepare_layout(&value))?;
        Printed::of(&value)
    }
}
