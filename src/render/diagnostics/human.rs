//! A diagnostic as miette draws it.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};

use super::excerpt::Excerpt;
use super::{Place, severity};
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::render::one_line;
use crate::render::terminal::Style;

const PLAIN: Style = Style { has_colour: false, width: 100 };

#[derive(Debug)]
struct Drawn {
    code: Code,
    message: String,
    help: Vec<String>,
    excerpt: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
}

/// Draws it for a reader who is not at a terminal.
pub fn plain(diagnostic: &Diagnostic, sources: &Sources) -> String {
    human(diagnostic, sources, PLAIN)
}

pub fn human(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let help = Vec::from_iter(diagnostic.help.as_deref().map(one_line));
    let mut drawn = Drawn {
        code: diagnostic.code,
        message: one_line(&diagnostic.message),
        help,
        excerpt: None,
        labels: Vec::new(),
    };
    if let Some(span) = diagnostic.span {
        let source = sources.holding(span);
        let mut ranges = vec![source.range(span)];
        let mut texts = vec![diagnostic.remark.clone()];
        for label in &diagnostic.related {
            if sources.holding(label.span).base != source.base {
                drawn.help.push(one_line(&format!(
                    "{}: {}",
                    Place::of(label.span, sources),
                    label.text
                )));
            } else if label.span == span && texts[0].is_empty() {
                texts[0].clone_from(&label.text);
            } else {
                ranges.push(source.range(label.span));
                texts.push(label.text.clone());
            }
        }
        // A bare underline beneath labelled parts of itself only hides them.
        let is_covered = texts[0].is_empty()
            && ranges[1..]
                .iter()
                .any(|range| ranges[0].start <= range.start && range.end <= ranges[0].end);
        drawn.excerpt =
            Some(Excerpt::new(source, source.locate(span.start).column - 1, &mut ranges));
        let mut labels = ranges
            .into_iter()
            .zip(texts)
            .skip(usize::from(is_covered))
            .map(|(range, text)| ((!text.is_empty()).then(|| one_line(&text)), range));
        drawn.labels.extend(
            labels.next().map(|(text, range)| LabeledSpan::new_primary_with_span(text, range)),
        );
        drawn.labels.extend(labels.map(|(text, range)| LabeledSpan::new_with_span(text, range)));
    }
    let theme = if style.has_colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(style.width)
        .with_links(false)
        .with_break_words(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut text = String::new();
    handler.render_report(&mut text, &drawn).ok();
    text.lines()
        .map(|line| line.trim_end().to_string() + "\n")
        .collect::<String>()
        .replacen("\n\n", "\n", 1)
}

impl fmt::Display for Drawn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Drawn {}

impl miette::Diagnostic for Drawn {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(format!("{}[{}]", severity(self.code), self.code.id())))
    }

    fn severity(&self) -> Option<Severity> {
        Some(if self.code.is_warning() { Severity::Warning } else { Severity::Error })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        (!self.help.is_empty()).then(|| Box::new(self.help.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
