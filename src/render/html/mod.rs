//! A file's run as one HTML page. It loads nothing and runs no script, and all text in it is escaped.

mod blocks;
mod prose;
mod source;

use std::ops::Range;
use std::rc::Rc;

use super::escaped;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Source, Span};
use crate::document::Document;
use crate::syntax::parse;

const STYLE: &str = include_str!("page.css");

pub enum Shown {
    Value(Document),
    Diagnostic { text: String, code: Code, span: Option<Span> },
}

/// A statement at the top of the file, and what happened while it ran.
pub struct Statement {
    pub span: Span,
    pub asserts: usize,
    pub shown: Vec<Shown>,
}

pub struct Page<'a> {
    pub title: String,
    /// `None` for a data file.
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

    fn write(&self, page: &mut String) {
        let failures = self.count(|code| code == Code::AssertFailed);
        match (self.asserts, failures) {
            (0, _) => {}
            (1, 0) if self.errors() == 0 => *page += "<p class=\"held\">✓ holds</p>\n",
            (asserts, 0) if self.errors() == 0 => {
                *page += &format!("<p class=\"held\">✓ {} hold</p>\n", counted(asserts, "assert"))
            }
            (_, 0) => *page += "<p class=\"failed\">✗ not checked, because of an error</p>\n",
            (1, _) => *page += "<p class=\"failed\">✗ fails</p>\n",
            (asserts, failures) => {
                *page += &format!(
                    "<p class=\"failed\">✗ {failures} of {} failed</p>\n",
                    counted(asserts, "assert")
                )
            }
        }
        for shown in &self.shown {
            match shown {
                Shown::Value(document) => {
                    *page +=
                        &format!("<section class=\"result\">\n{}</section>\n", blocks::document(document))
                }
                Shown::Diagnostic { text, code, .. } => {
                    let class = if code.is_warning() { "warning" } else { "error" };
                    *page += &format!("<pre class=\"{class}\">{}</pre>\n", escaped(text.trim_end()));
                }
            }
        }
    }
}

/// One for each statement, or for several that share a line.
fn passages(source: &Source) -> Vec<Passage> {
    let (text, mut passages) = (&source.text, Vec::<Passage>::new());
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
    /// The passages of the source, and after them one for what belongs to no line.
    fn take_passages(&mut self) -> Vec<Passage> {
        let mut passages = self.source.as_deref().map_or_else(Vec::new, passages);
        let lines = Vec::from_iter(passages.iter().map(|passage| passage.lines.clone()));
        let place = |span: Span| {
            let offset = span.start.checked_sub(self.source.as_ref()?.base)? as usize;
            Some(lines.partition_point(|lines| lines.end < offset)).filter(|&place| place < lines.len())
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
                let is_own =
                    |code| code == Code::AssertFailed || statement.asserts > 0 && !Code::is_warning(code);
                let pointed = match &shown {
                    Shown::Diagnostic { span: Some(span), code, .. } if !is_own(*code) => place(*span),
                    _ => None,
                };
                passages[pointed.unwrap_or(own)].shown.push(shown);
            }
        }
        passages
    }

    pub fn write(mut self) -> String {
        let (passages, title) = (self.take_passages(), escaped(&self.title));
        let mut page = format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<header>\n<h1>{title}</h1>\n{}</header>\n",
            self.summary(&passages)
        );
        let text = self.source.as_ref().map_or("", |source| &source.text);
        // Code runs on in one block until there is prose or a result to show.
        let (mut written, mut code_start) = (0, None);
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
        page + &format!("<footer>Made with Saddle {}</footer>\n</body>\n</html>\n", env!("CARGO_PKG_VERSION"))
    }

    fn summary(&self, passages: &[Passage]) -> String {
        let total = |count: fn(&Passage) -> usize| passages.iter().map(count).sum::<usize>();
        let (asserts, failures) = (
            total(|passage| passage.asserts),
            total(|passage| passage.count(|code| code == Code::AssertFailed)),
        );
        let (class, verdict) = match (asserts, total(Passage::errors)) {
            (0, 0) => ("", String::new()),
            (_, 0) => ("held", format!("✓ {} checked, and none fails", counted(asserts, "assert"))),
            (_, errors) if errors == failures => {
                ("failed", format!("✗ {failures} of {} failed", counted(asserts, "assert")))
            }
            (_, errors) => ("failed", format!("✗ {}", counted(errors, "error"))),
        };
        let settings = self.settings.iter().map(|(name, value)| {
            format!("<p>With <code>{} = {}</code></p>\n", escaped(name), escaped(value))
        });
        settings
            .chain((!verdict.is_empty()).then(|| format!("<p class=\"{class}\">{verdict}</p>\n")))
            .collect()
    }
}
