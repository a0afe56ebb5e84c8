//! The texts of a session, laid end to end so that two offsets name a place in any of them.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// `range` counts bytes from `base`.
    pub fn new(base: u32, range: Range<usize>) -> Self {
        Self { start: base + range.start as u32, end: base + range.end as u32 }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

#[derive(Debug)]
pub struct Source {
    /// The name that diagnostics show.
    pub name: String,
    /// The paths that the text names start from this folder.
    pub folder: PathBuf,
    pub text: String,
    pub base: u32,
    /// If the text is one entry of a longer input, this many lines of that input lie above it.
    pub lines_above: usize,
    /// The offset of each line in the text, found when a place is first looked up.
    line_starts: OnceCell<Vec<usize>>,
}

/// Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(newline, _)| newline + 1);
            std::iter::once(0).chain(later).collect()
        })
    }

    /// Gives the index, from 0, of the line that holds this byte of the text.
    pub fn line_at(&self, byte: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= byte) - 1
    }

    /// Gives the bytes of the line with this index, without its line break.
    pub fn line(&self, index: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        Some(*starts.get(index)?..starts.get(index + 1).map_or(self.text.len(), |next| next - 1))
    }

    pub fn locate(&self, offset: u32) -> Location {
        let byte = (offset - self.base) as usize;
        let line = self.line_at(byte);
        Location {
            line: self.lines_above + line + 1,
            column: self.text[self.line_starts()[line]..byte].chars().count() + 1,
        }
    }
}

#[derive(Default)]
pub struct Sources(Vec<Rc<Source>>);

impl Sources {
    /// Gives `None` once the offsets would overflow, after 4 GB of text.
    pub fn add(
        &mut self,
        name: String,
        folder: PathBuf,
        text: String,
        lines_above: usize,
    ) -> Option<Rc<Source>> {
        // The gap of one gives the end of each text an offset of its own.
        let base = self.0.last().map_or(0, |last| last.base + last.text.len() as u32 + 1);
        u32::try_from(base as usize + text.len() + 1).ok()?;
        self.0.push(Rc::new(Source {
            name,
            folder,
            text,
            base,
            lines_above,
            line_starts: OnceCell::new(),
        }));
        self.0.last().cloned()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Source>> {
        self.0.iter()
    }

    pub fn holding(&self, span: Span) -> &Rc<Source> {
        &self.0[self.0.partition_point(|source| source.base <= span.start) - 1]
    }

    pub fn text(&self, span: Span) -> &str {
        let source = self.holding(span);
        &source.text[source.range(span)]
    }
}
