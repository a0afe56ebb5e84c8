//! A file's run as one HTML page. It loads nothing and runs no script.

#[cfg(target_family = "wasm")]
mod results;

use std::ops::Range;
use std::rc::Rc;

use super::{STYLE, prose, section, source};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Source, Span};
use crate::document::Document;
use crate::render::diagnostics::severity;
use crate::render::escaped;
use crate::syntax::parse;

#[derive(Clone)]
pub enum Shown {
    Value(Document),
    Diagnostic { text: String, code: Code, span: Option<Span> },
}

/// A statement at the top of the file, and what happened while it ran.
#[derive(Clone)]
pub struct Statement {
    pub span: Span,
    pub asserts: usize,
    pub shown: Vec<Shown>,
}

#[derive(Clone)]
pub struct Page<'a> {
    pub title: String,
    /// A data file has no source.
    pub source: Option<Rc<Source>>,
    pub settings: &'a [(String, String)],
    pub statements: Vec<Statement>,
    /// What was shown after the last statement.
    pub last: Vec<Shown>,
}

/// Whole lines of source, and what they gave.
#[derive(Default)]
struct Passage {
    lines: Range<usize>,
    asserts: usize,
    shown: Vec<Shown>,
}

impl Passage {
    fn count(&self, is_counted: impl Fn(Code) -> bool) -> usize {
        self.shown
            .iter()
            .filter(|shown| matches!(shown, Shown::Diagnostic { code, .. } if is_counted(*code)))
            .count()
    }

    fn errors(&self) -> usize {
        self.count(|code| !code.is_warning())
    }

    fn failures(&self) -> usize {
        self.count(|code| code == Code::AssertFailed)
    }

    fn write(&self, page: &mut String) {
        let asserts = counted(self.asserts, "assert");
        *page += &match (self.asserts, self.failures(), self.errors()) {
            (0, ..) => String::new(),
            (1, _, 0) => held("holds"),
            (_, _, 0) => held(&format!("{asserts} hold")),
            (_, 0, _) => failed("not checked, because of an error"),
            (1, ..) => failed("fails"),
            (_, failures, _) => failed(&format!("{failures} of {asserts} failed")),
        };
        page.extend(self.shown.iter().map(|shown| match shown {
            Shown::Value(document) => section(document),
            Shown::Diagnostic { text, code, .. } => {
                format!("<pre class=\"{}\">{}</pre>\n", severity(*code), escaped(text.trim_end()))
            }
        }));
    }
}

fn held(verdict: &str) -> String {
    format!("<p class=\"held\">✓ {verdict}</p>\n")
}

fn failed(verdict: &str) -> String {
    format!("<p class=\"failed\">✗ {verdict}</p>\n")
}

/// Makes a passage of each statement, or of several that share a line.
fn passages(source: &Source) -> Vec<Passage> {
    let text = &source.text;
    let mut passages = Vec::<Passage>::new();
    for statement in parse(source).0 {
        let range = source.range(statement.span);
        let end = range.start + text[range.clone()].trim_end().len();
        let lines = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1)
            ..text[end..].find('\n').map_or(text.len(), |newline| end + newline);
        match passages.last_mut() {
            Some(last) if lines.start < last.lines.end => last.lines.end = lines.end,
            _ => passages.push(Passage { lines, ..Passage::default() }),
        }
    }
    passages
}

impl Page<'_> {
    /// Gives the passages of the source, and after them one for what belongs to no line.
    fn take_passages(&mut self) -> Vec<Passage> {
        let mut passages = self.source.as_deref().map_or_else(Vec::new, passages);
        let lines = Vec::from_iter(passages.iter().map(|passage| passage.lines.clone()));
        let place = |span: Span| {
            let offset = span.start.checked_sub(self.source.as_ref()?.base)? as usize;
            Some(lines.partition_point(|lines| lines.end < offset))
                .filter(|&place| place < lines.len())
        };
        passages.push(Passage::default());
        let last = Statement {
            span: Span { start: u32::MAX, end: u32::MAX },
            asserts: 0,
            shown: std::mem::take(&mut self.last),
        };
        for statement in std::mem::take(&mut self.statements).into_iter().chain([last]) {
            let own = place(statement.span).unwrap_or(lines.len());
            passages[own].asserts += statement.asserts;
            for shown in statement.shown {
                // What is found before anything runs belongs where it points.
                let is_own = |code| {
                    code == Code::AssertFailed || statement.asserts > 0 && !Code::is_warning(code)
                };
                let pointed = match &shown {
                    Shown::Diagnostic { span: Some(span), code, .. } if !is_own(*code) => {
                        place(*span)
                    }
                    _ => None,
                };
                passages[pointed.unwrap_or(own)].shown.push(shown);
            }
        }
        passages
    }

    pub fn write(mut self) -> String {
        let passages = self.take_passages();
        let mut page = String::new();
        let text = self.source.as_ref().map_or("", |source| &source.text);
        // Code runs on in one block until there is prose or a result to show.
        let mut code_start = None;
        let mut written = 0;
        for (place, passage) in passages.iter().enumerate() {
            let is_last = place + 1 == passages.len();
            let comments = &text[written..if is_last { text.len() } else { passage.lines.start }];
            if comments.contains('#') || is_last {
                page.extend(code_start.take().map(|start| source::code(&text[start..written])));
                page += &prose::prose(comments);
            }
            if !is_last {
                written = passage.lines.end;
                let start = *code_start.get_or_insert(passage.lines.start);
                if passage.asserts > 0 || !passage.shown.is_empty() {
                    page += &source::code(&text[start..written]);
                    code_start = None;
                }
            }
            passage.write(&mut page);
        }
        framed(&self.title, &self.summary(&passages), &page)
    }

    fn summary(&self, passages: &[Passage]) -> String {
        let total = |count: fn(&Passage) -> usize| passages.iter().map(count).sum::<usize>();
        let asserts = total(|passage| passage.asserts);
        let all = counted(asserts, "assert");
        let verdict = match total(Passage::errors) {
            0 if asserts == 0 => String::new(),
            0 => held(&format!("{all} checked, and none fails")),
            errors if errors == total(Passage::failures) => {
                failed(&format!("{errors} of {all} failed"))
            }
            errors => failed(&counted(errors, "error")),
        };
        settings_in_words(self.settings) + &verdict
    }
}

pub(super) fn settings_in_words(settings: &[(String, String)]) -> String {
    let line = |(name, value): &(String, String)| {
        format!("<p>With <code>{} = {}</code></p>\n", escaped(name), escaped(value))
    };
    settings.iter().map(line).collect()
}

/// `summary` and `body` are markup.
pub(super) fn framed(title: &str, summary: &str, body: &str) -> String {
    let (title, version) = (escaped(title), env!("CARGO_PKG_VERSION"));
    format!(
        "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" \
         content=\"width=device-width, initial-scale=1\">\n<meta \
         http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src \
         'unsafe-inline'\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n<header>\n<h1>{title}</h1>\n{summary}</header>\n{body}\
         <footer>Made with Saddle {version}</footer>\n</body>\n</html>\n"
    )
}
