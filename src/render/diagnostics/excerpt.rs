//! The part of a file that miette is shown. miette neither clips long lines nor counts columns
//! in characters, so it gets a copy with only the labelled lines, cut to the labels' surroundings.

use std::ops::Range;

use itertools::Itertools;
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::diagnostic::Source;
use crate::diagnostic::wording::clipped;
use crate::render::{harmless, one_line};

const LONGEST_LINE: usize = 140;
const SURROUNDINGS: usize = 30;
const LONGEST_LABEL: usize = 70;
/// miette joins labels whose surroundings touch, so the lines this near to a label keep their place.
const REACH: usize = 3;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    /// The line of the input, from 0, that each line of `text` stands for.
    lines: Vec<usize>,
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
        let label_lines = labels.iter().map(|label| source.line_at(label.start)).collect_vec();
        let near = label_lines.iter().flat_map(|line| line.saturating_sub(REACH)..=line + REACH);
        let mut text = String::new();
        let mut lines = Vec::new();
        for index in near.sorted().dedup() {
            let Some(Range { start, end }) = source.line(index) else { break };
            let line = &source.text[start..end];
            let is_last = label_lines.iter().all(|&own| own < index);
            if is_last && line.is_empty() {
                break;
            }
            let here = label_lines.iter().positions(|&own| own == index).collect_vec();
            if !here.is_empty() {
                let within = |&label: &usize| {
                    labels[label].start - start..labels[label].end.min(end) - start
                };
                let moved = copy_line(line, here.iter().map(within).collect(), &mut text);
                for (label, moved) in here.into_iter().zip(moved) {
                    labels[label] = moved;
                }
            } else if label_lines.iter().any(|own| own.abs_diff(index) == 1) {
                text += &harmless(&clipped(line, LONGEST_LINE));
            }
            text.push('\n');
            lines.push(source.lines_above + index);
            if is_last {
                break;
            }
        }
        Self { name: one_line(&source.name), text, lines, column }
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
    // A window that reaches into the one before it becomes part of that one.
    windows.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    let mut moved = labels.clone();
    for window in &windows {
        *excerpt += if window.start > 0 { "…" } else { "" };
        let place = |offset: usize| excerpt.len() + harmless(&line[window.start..offset]).len();
        for (label, moved) in labels.iter().zip(&mut moved) {
            if (window.start..=window.end).contains(&label.start) {
                *moved = place(label.start)..place(label.end);
            }
        }
        *excerpt += &harmless(&line[window.clone()]);
    }
    *excerpt += if windows.last().is_some_and(|last| last.end < line.len()) { "…" } else { " " };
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
            self.lines[read.line().min(self.lines.len() - 1)],
            column,
            read.line_count(),
        )))
    }
}
