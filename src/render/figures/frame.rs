//! What surrounds a drawing: its title above, its key and notes below, and a frame that holds them
//! all.

use super::canvas::Canvas;
use super::pens::{INK, Mark, WHITE};
use super::text::{Anchor, SIZE, Text};
use crate::document::{Block, Document};
use crate::render::{escaped, one_line};

const MARGIN: f64 = 16.0;
const NARROWEST: f64 = 400.0;
const LINE: f64 = 16.0;

#[derive(Default)]
pub struct Figure {
    pub title: String,
    pub canvas: Canvas,
    keys: Vec<(Mark, String)>,
    findings: Vec<String>,
    guides: Vec<String>,
    /// The drawing as text, where it has such a form.
    pub sketch: Option<Document>,
}

impl Figure {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn key(&mut self, mark: Mark, meaning: impl Into<String>) {
        self.keys.push((mark, meaning.into()));
    }

    /// A sentence that is worth reading even without the picture.
    pub fn finding(&mut self, sentence: impl Into<String>) {
        self.findings.push(sentence.into());
    }

    /// A sentence on how to read the picture.
    pub fn guide(&mut self, sentence: impl Into<String>) {
        self.guides.push(sentence.into());
    }

    fn stand_in(&self) -> Document {
        let drawing =
            Document::default().heading(&self.title).then(self.sketch.clone().unwrap_or_default());
        if self.sketch.is_some() {
            return self.findings.iter().fold(drawing, Document::caption);
        }
        drawing
            .bullets(self.findings.iter().cloned())
            .caption("To see this figure, use `save(plot(…), \"figure.svg\")` or `saddle report`.")
    }

    pub fn into_block(self) -> Block {
        let stand_in = self.stand_in();
        self.standing_for(stand_in)
    }

    /// `stand_in` is shown where pictures cannot be.
    pub fn standing_for(self, stand_in: Document) -> Block {
        let Self { title, mut canvas, keys, findings, guides, .. } = self;
        let drawn = canvas.extent;
        let width = (drawn.right - drawn.left).max(NARROWEST);
        let mut y = drawn.top - 4.0;
        for line in Text::new(&title).sized(15.0).bold().wrapped(width).iter().rev() {
            y -= 19.0;
            canvas.write(line, [drawn.left, y], Anchor::Start);
        }
        y = drawn.bottom + 6.0;
        for (mark, meaning) in keys {
            canvas.mark([drawn.left + 12.0, y + LINE + 4.0], mark);
            y += 4.0;
            for line in Text::new(meaning).wrapped(width - 32.0) {
                y += LINE;
                canvas.write(&line, [drawn.left + 32.0, y], Anchor::Start);
            }
        }
        y += 4.0;
        let notes = findings
            .iter()
            .map(Text::new)
            .chain(guides.iter().map(|guide| Text::new(guide).faint()));
        for line in notes.flat_map(|note| note.wrapped(width)) {
            y += LINE;
            canvas.write(&line, [drawn.left, y], Anchor::Start);
        }

        let whole = canvas.extent;
        let [left, top] = [whole.left, whole.top].map(|edge| (edge - MARGIN).floor());
        let [width, height] =
            [whole.right - left, whole.bottom - top].map(|length| (length + MARGIN).ceil());
        let size = format!("width=\"{width}\" height=\"{height}\"");
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{left} {top} {width} {height}\" \
             {size} role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" \
             font-size=\"{SIZE}\" fill=\"{INK}\">\n<title>{}</title>\n<rect x=\"{left}\" \
             y=\"{top}\" {size} fill=\"{WHITE}\"/>\n{}</svg>\n",
            escaped(&one_line(&title)),
            canvas.contents()
        );
        Block::Figure { svg, tikz: canvas.tikz(), stand_in }
    }
}
