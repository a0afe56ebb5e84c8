//! Colours, lines and marks. The colours are Okabe and Ito's, which colour-blind readers can tell
//! apart.

pub const INK: &str = "#222";
pub const FAINT: &str = "#666";
pub const GREY: &str = "#aaa";
pub const RULE: &str = "#e4e4e4";
pub const WHITE: &str = "#fff";
pub const BLUE: &str = "#0072b2";
pub const PALE_BLUE: &str = "#cce3f0";
pub const VERMILION: &str = "#d55e00";

/// The palette's yellow is left out, since it is lost on white.
const COLOURS: [&str; 7] = [BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK];
const DASHES: [&str; 6] = ["", "8 4", "2 3", "10 3 2 3", "4 4", "14 3 2 3 2 3"];

/// The most lines that one figure tells apart.
pub const MOST_SERIES: usize = 12;

pub fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

/// A fill on which black text can be read.
pub fn pale(series: usize) -> &'static str {
    const FILLS: [&str; 7] =
        [PALE_BLUE, "#f7dfcc", "#ccece3", "#f5e4ed", "#faeccc", "#e0e0e0", "#e3dcf5"];
    FILLS[series % FILLS.len()]
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: &'static str,
    pub width: f64,
    pub(super) dashes: &'static str,
}

impl Pen {
    pub const fn new(colour: &'static str, width: f64) -> Self {
        Self { colour, width, dashes: "" }
    }

    pub const fn dashed(self) -> Self {
        Self { dashes: "5 4", ..self }
    }

    pub fn of_series(series: usize) -> Self {
        Self { colour: colour(series), width: 2.0, dashes: DASHES[series % DASHES.len()] }
    }

    pub fn attributes(self) -> String {
        let solid = format!("stroke=\"{}\" stroke-width=\"{}\"", self.colour, short(self.width));
        if self.dashes.is_empty() {
            solid
        } else {
            format!("{solid} stroke-dasharray=\"{}\"", self.dashes)
        }
    }
}

#[derive(Clone, Copy)]
pub enum Mark {
    Dot(&'static str),
    Ring(&'static str),
    /// A diamond is hollow, and large enough for a dot to show inside it.
    Diamond(&'static str),
    /// The fill, and the outline.
    Square(&'static str, &'static str),
    Line(Pen),
}

/// Writes a length to a tenth of a pixel.
pub fn short(length: f64) -> String {
    // Adding zero turns -0 into 0.
    ((length * 10.0).round() / 10.0 + 0.0).to_string()
}
