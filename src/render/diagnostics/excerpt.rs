//! The part of a file that miette is shown. miette neither clips long lines nor counts columns
//! in characters, so it gets a copy with only the labelled lines, cut to the labels' surroundings.

use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::diagnostic::Source;
use crate::diagnostic::wording::clipped;
use crate::render::{harmless, one_line};

const LONGEST_LINE: usize = 140;
const SURROUNDINGS: usize = 30;
const LONGEST_LABEL: usize = 70;

pub struct Excerpt {
    name: String,
    text: String,
    lines_above: usize,
    /// The column, from 0, that the header gives.
    column: usize,
}

/// Gives the byte offset after `count` characters of `text`, or its end.
fn forward(text: &str, count: usize) -> usize {
    text.char_indices().nth(count).map_or(text.len(), |(place, _)| place)
}

impl Excerpt {
    /// Moves each of `labels` from its place in `source` to its place in the excerpt.
    pub fn new(source: &Source, column: usize, labels: &mut [Range<usize>]) -> Self {
        let original = labels.to_vec();
        let mut excerpt = String::new();
        let mut start = 0;
        let last = original.iter().map(|label| label.start).max().unwrap_or(0);
        let mut lines = source.text.split('\n').peekable();
        let mut follows_label = false;
        while let Some(line) = lines.next().filter(|_| start <= last || follows_label) {
            let end = start + line.len();
            let here: Vec<usize> = (0..original.len())
                .filter(|&label| (start..=end).contains(&original[label].start))
                .collect();
            let next_end = lines.peek().map_or(end, |next| end + 1 + next.len());
            if here.is_empty()
                && (follows_label
                    || original.iter().any(|label| (end + 1..=next_end).contains(&label.start)))
            {
                excerpt += &harmless(&clipped(line, LONGEST_LINE));
            } else if !here.is_empty() {
                let within: Vec<Range<usize>> = here
                    .iter()
                    .map(|&label| {
                        original[label].start - start..original[label].end.min(end) - start
                    })
                    .collect();
                for (label, moved) in here.iter().zip(copy_line(line, within, &mut excerpt)) {
                    labels[*label] = moved;
                }
            }
            excerpt.push('\n');
            start = end + 1;
            follows_label = !here.is_empty() && next_end > start;
        }
        Self {
            name: one_line(&source.name),
            text: excerpt,
            lines_above: source.lines_above,
            column,
        }
    }
}

/// Appends the parts of `line` around its labels, and gives the labels' new places.
fn copy_line(line: &str, mut labels: Vec<Range<usize>>, excerpt: &mut String) -> Vec<Range<usize>> {
    let mut windows = Vec::new();
    for label in &mut labels {
        if forward(line, LONGEST_LINE) == line.len() {
            windows.push(0..line.len());
            continue;
        }
        label.end = label.start + forward(&line[label.clone()], LONGEST_LABEL);
        let before = line[..label.start]
            .char_indices()
            .rev()
            .take(SURROUNDINGS)
            .last()
            .map_or(0, |(place, _)| place);
        windows.push(before..label.end + forward(&line[label.end..], SURROUNDINGS));
    }
    windows.sort_by_key(|window| window.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for window in windows {
        match merged.last_mut() {
            Some(last) if window.start <= last.end => last.end = last.end.max(window.end),
            _ => merged.push(window),
        }
    }
    let mut moved = labels.clone();
    for window in &merged {
        *excerpt += if window.start > 0 { "…" } else { "" };
        let place = |offset: usize| excerpt.len() + harmless(&line[window.start..offset]).len();
        for (label, moved) in labels
            .iter()
            .zip(&mut moved)
            .filter(|(label, _)| (window.start..=window.end).contains(&label.start))
        {
            *moved = place(label.start)..place(label.end);
        }
        *excerpt += &harmless(&line[window.clone()]);
    }
    *excerpt += if merged.last().is_some_and(|last| last.end < line.len()) { "…" } else { " " };
    moved
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let read = self.text.read_span(span, before, after)?;
        // Only the header asks for a span without context.
        let column = if (before, after) == (0, 0) { self.column } else { read.column() };
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            read.data(),
            *read.span(),
            self.lines_above + read.line(),
            column,
            read.line_count(),
        )))
    }
}
