//! What the line editor asks of the language: when an entry is whole, its colours and completions.

use std::borrow::Cow;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::completion::{Definitions, complete};
use super::highlight::{FAINT, STRONG, highlighted, painted};
use super::reader::Reader;
use crate::syntax::continuation::Awaited;

/// Colouring redraws the whole entry at each key, which is too slow for a long one.
const LONGEST_REDRAWN: usize = 2_000;

pub struct Assistant {
    pub definitions: Definitions,
}

impl Helper for Assistant {}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_whole = match Reader::over(context.input()).0.splitter.awaited() {
            None => true,
            // Blank lines are usual in a game's body.
            Some(Awaited::Closer(_)) => false,
            Some(_) => last_line(context.input()).trim().is_empty(),
        };
        Ok(if is_whole { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

/// Stands in for a prompt on the next line of an unfinished entry. It is never inserted.
pub struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    fn hint(&self, text: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let above = text.strip_suffix('\n').filter(|_| cursor == text.len())?;
        let lacks = |what: &str| format!("  … {what} to come; Ctrl-C drops the entry");
        Some(Reminder(match Reader::over(above).0.splitter.awaited()? {
            Awaited::Closer(closer) => lacks(&format!("`{closer}`")),
            Awaited::Operand => lacks("a value"),
            Awaited::Then => lacks("`then`"),
            Awaited::Else => lacks("`else`"),
            Awaited::Body => lacks("`{`"),
            Awaited::Row => "  … another row, or Enter to end the table".into(),
        }))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, text: &'l str, _: usize) -> Cow<'l, str> {
        highlighted(text).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        painted(STRONG, prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        painted(FAINT, hint).into()
    }

    fn highlight_char(&self, text: &str, _: usize, kind: CmdKind) -> bool {
        kind == CmdKind::Other && text.len() <= LONGEST_REDRAWN
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &text[..cursor];
        let (replaced, candidates) = complete(before, last_line(before), &self.definitions);
        Ok((cursor - replaced, candidates))
    }
}
