//! What a person reads, before it is set for a terminal or a page. All its text is plain.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    /// Prose, which may be wrapped.
    Paragraph(String),
    /// A quieter line about the block above: what the answer is, or what was left out.
    Caption(String),
    /// Lines to keep as they are.
    Verbatim(String),
    Bullets(Vec<String>),
    Table(Table),
    /// A picture, and what is shown where pictures cannot be. `svg` and `tikz` are markup, with
    /// their text escaped.
    Figure {
        svg: String,
        tikz: String,
        stand_in: Document,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub is_numeric: bool,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
}

impl Document {
    pub fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn heading(self, text: impl Into<String>) -> Self {
        self.with(Block::Heading(text.into()))
    }

    pub fn paragraph(self, text: impl Into<String>) -> Self {
        self.with(Block::Paragraph(text.into()))
    }

    pub fn caption(self, text: impl Into<String>) -> Self {
        self.with(Block::Caption(text.into()))
    }

    pub fn verbatim(self, text: impl Into<String>) -> Self {
        self.with(Block::Verbatim(text.into()))
    }

    pub fn bullets(self, items: impl IntoIterator<Item = String>) -> Self {
        self.with(Block::Bullets(items.into_iter().collect()))
    }

    pub fn table<T: Into<String>>(
        self,
        header: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        self.with(Block::Table(Table {
            header: header.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }))
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.blocks.extend(rest.blocks);
        self
    }
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn number(text: impl Into<String>) -> Self {
        Self { is_numeric: true, ..Self::text(text) }
    }

    pub fn toned(self, tone: Tone, applies: bool) -> Self {
        if applies { Self { tone, ..self } } else { self }
    }
}
