//! What the canvas draws, as TikZ. A pixel is three quarters of a point, and y points down.

use itertools::Itertools;

use super::canvas::Point;
use super::pens::{INK, Pen, WHITE, short};

pub const POINTS_PER_PIXEL: f64 = 0.75;

pub fn picture(commands: &str) -> String {
    format!(
        "\\begin{{tikzpicture}}[x={POINTS_PER_PIXEL}pt, y=-{POINTS_PER_PIXEL}pt, line join=round, \
         inner sep=0pt]\n{commands}\\end{{tikzpicture}}"
    )
}

pub fn point([x, y]: Point) -> String {
    format!("({},{})", short(x), short(y))
}

/// `code` is a colour of the web's, with three digits or six.
pub fn colour(code: &str) -> String {
    let digits = Vec::from_iter(code.chars().filter_map(|digit| digit.to_digit(16)));
    let part = |digits: &[u32]| 16 * digits[0] + digits[digits.len() - 1];
    match (code, digits.chunks(digits.len().div_ceil(3).max(1)).map(part).collect_tuple()) {
        (INK, _) => "black".into(),
        (WHITE, _) => "white".into(),
        (_, Some((red, green, blue))) => format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}"),
        (_, None) => "none".into(),
    }
}

pub fn line(points: &[Point]) -> String {
    points.iter().copied().map(point).join(" -- ")
}

pub fn circle(centre: Point, radius: f64) -> String {
    format!("{} circle ({}pt)", point(centre), short(radius * POINTS_PER_PIXEL))
}

pub fn path(outline: &str, fill: Option<&str>, pen: Option<Pen>) -> String {
    let fill = fill.map(|fill| format!("fill={}", colour(fill)));
    let stroke = pen.map(|pen| {
        let dashes = pen.dashes.split_whitespace().zip(["on", "off"].iter().cycle());
        let dashes = dashes.map(|(length, state)| format!("{state} {length}pt")).join(" ");
        let lead = if dashes.is_empty() { "" } else { ", dash pattern=" };
        let width = short(pen.width * POINTS_PER_PIXEL);
        format!("draw={}, line width={width}pt{lead}{dashes}", colour(pen.colour))
    });
    format!("\\path[{}] {outline};\n", stroke.into_iter().chain(fill).join(", "))
}
