//! Figures as SVG and TikZ, a file for each, and the text that stands in for them in a terminal.
//!
//! A figure holds no `id`, style rule, script or reference, so any number can share a page.
//! Whatever a colour says, a label, a dash or a shape says too.

pub mod axes;
pub mod bars;
pub mod canvas;
mod frame;
pub mod heat_map;
pub mod lines;
pub mod pens;
pub mod sequence;
pub mod text;
mod tikz;
pub mod triangle;

pub use frame::Figure;
