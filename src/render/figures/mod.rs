//! Figures as SVG, a file for each, and the text that stands in for them in a terminal.
//!
//! A figure holds no `id`, style rule, script or reference, so any number can share a page. Whatever a
//! colour says, a label, a dash or a shape says too.

mod axes;
pub mod bars;
mod canvas;
pub mod core;
pub mod counters;
pub mod envelope;
mod frame;
pub mod heat_map;
pub mod lines;
pub mod paths;
mod pens;
pub mod ranges;
pub mod responses;
pub mod sequence;
mod text;
pub mod tree;
mod triangle;

pub use frame::Figure;
