//! A surface without edges, in pixels with y pointing down. It knows where its labels are.

use super::pens::{Mark, Pen, WHITE, short};
use super::text::{Anchor, Text};
use super::tikz;

pub type Point = [f64; 2];

pub fn between(from: Point, to: Point, fraction: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * fraction)
}

pub fn distance(from: Point, to: Point) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

pub fn coordinates([x, y]: Point) -> String {
    format!("{} {}", short(x), short(y))
}

#[derive(Clone, Copy, Default)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    fn around([x, y]: Point, radius: f64) -> Self {
        Self { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius }
    }

    fn touches(self, other: Self) -> bool {
        const GAP: Point = [4.0, 0.5];
        self.left < other.right + GAP[0]
            && other.left < self.right + GAP[0]
            && self.top < other.bottom + GAP[1]
            && other.top < self.bottom + GAP[1]
    }
}

#[derive(Default)]
pub struct Canvas {
    /// The extent holds all that is drawn, and the origin.
    pub extent: Area,
    shapes: String,
    labels: String,
    /// This path fades the lines behind some labels. An outline of the letters would hide them in
    /// viewers that ignore `paint-order`.
    backdrops: String,
    /// The same shapes and labels, in TikZ.
    paths: String,
    nodes: String,
    taken: Vec<Area>,
}

impl Canvas {
    fn include(&mut self, area: Area) {
        let Area { left, top, right, bottom } = self.extent;
        self.extent = Area {
            left: left.min(area.left),
            top: top.min(area.top),
            right: right.max(area.right),
            bottom: bottom.max(area.bottom),
        };
    }

    /// Any shape, in SVG and in TikZ. It must lie within the box around `corners`.
    pub(super) fn element(&mut self, element: &str, path: &str, corners: &[Point]) {
        self.paths += path;
        corners.iter().for_each(|&corner| self.include(Area::around(corner, 0.0)));
        self.shapes += element;
        self.shapes.push('\n');
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let kept = simplified(points);
        self.element(
            &format!("<path d=\"{}\" {}/>", path(&kept), pen.attributes()),
            &tikz::path(&tikz::line(&kept), None, Some(pen)),
            points,
        );
    }

    pub fn polygon(&mut self, corners: &[Point], fill: &str, outline: Option<Pen>) {
        let closed = tikz::line(corners) + if corners.is_empty() { "" } else { " -- cycle" };
        let drawn = tikz::path(&closed, Some(fill), outline);
        let outline = outline.map_or(String::new(), |pen| format!(" {}", pen.attributes()));
        self.element(
            &format!("<path d=\"{}Z\" fill=\"{fill}\"{outline}/>", path(corners)),
            &drawn,
            corners,
        );
    }

    pub fn rectangle(&mut self, from: Point, to: Point, fill: &str, outline: Option<Pen>) {
        self.polygon(&[from, [to[0], from[1]], to, [from[0], to[1]]], fill, outline);
    }

    pub fn dots(&mut self, centres: &[Point], colour: &'static str, diameter: f64) {
        let path =
            String::from_iter(centres.iter().map(|&centre| format!("M{}h0", coordinates(centre))));
        let pen = Pen::new(colour, diameter).attributes();
        let dot = |&centre| tikz::path(&tikz::circle(centre, diameter / 2.0), Some(colour), None);
        self.element(
            &format!("<path d=\"{path}\" {pen} stroke-linecap=\"round\"/>"),
            &String::from_iter(centres.iter().map(dot)),
            centres,
        );
    }

    /// The head of an arrow that comes from elsewhere to `tip`.
    pub fn arrowhead(&mut self, from: Point, tip: Point, length: f64, colour: &str) {
        let base = between(tip, from, length / distance(from, tip));
        let across = [(base[1] - tip[1]) * 0.4, (tip[0] - base[0]) * 0.4];
        let wing = |side: f64| [base[0] + side * across[0], base[1] + side * across[1]];
        self.polygon(&[tip, wing(1.0), wing(-1.0)], colour, None);
    }

    /// Draws a mark, which the labels that are placed later keep clear of.
    pub fn mark(&mut self, centre @ [x, y]: Point, mark: Mark) {
        match mark {
            Mark::Dot(colour) => self.circle(centre, colour, colour),
            Mark::Ring(colour) => self.circle(centre, WHITE, colour),
            Mark::Diamond(colour) => {
                let corners = [[x - 9.0, y], [x, y - 9.0], [x + 9.0, y], [x, y + 9.0]];
                self.polygon(&corners, WHITE, Some(Pen::new(colour, 2.0)));
            }
            Mark::Square(fill, outline) => {
                self.rectangle(
                    [x - 5.0, y - 5.0],
                    [x + 5.0, y + 5.0],
                    fill,
                    Some(Pen::new(outline, 1.0)),
                );
            }
            Mark::Line(pen) => self.line(&[[x - 12.0, y], [x + 12.0, y]], pen),
        }
        self.take(Area::around(centre, if matches!(mark, Mark::Diamond(_)) { 9.0 } else { 5.0 }));
    }

    fn circle(&mut self, centre: Point, fill: &str, colour: &'static str) {
        const RADIUS: f64 = 4.5;
        let ([x, y], pen) = (centre.map(short), Pen::new(colour, 1.5));
        let stroke = pen.attributes();
        self.element(
            &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"{fill}\" {stroke}/>"),
            &tikz::path(&tikz::circle(centre, RADIUS), Some(fill), Some(pen)),
            &[],
        );
    }

    fn take(&mut self, area: Area) {
        self.include(area);
        self.taken.push(area);
    }

    /// Writes a label for which the caller has left room.
    pub fn write(&mut self, text: &Text, point: Point, anchor: Anchor) {
        self.take(text.area(point, anchor));
        self.labels += &text.element(point, anchor);
        self.nodes += &text.node(point, anchor);
    }

    /// Writes at the first place that is free, and gives that place. Without one, the text is left
    /// out.
    pub fn place(
        &mut self,
        text: &Text,
        places: impl IntoIterator<Item = (Point, Anchor)>,
    ) -> Option<Point> {
        let is_free = |area: Area| !self.taken.iter().any(|&other| area.touches(other));
        let (point, anchor) =
            places.into_iter().find(|&(point, anchor)| is_free(text.area(point, anchor)))?;
        let Area { left, top, right, bottom } = text.area(point, anchor);
        self.backdrops += &path(&[[left, top], [right, top], [right, bottom], [left, bottom]]);
        self.write(text, point, anchor);
        Some(point)
    }

    /// Writes beside a mark, on the side that faces `towards` if that is free.
    pub fn place_beside(&mut self, text: &Text, [x, y]: Point, towards: Point) {
        let (across, down) = ((towards[0] - x).signum(), (towards[1] - y).signum());
        let sides = [[across, down], [across, -down], [-across, down], [-across, -down]];
        let place = |[across, down]: Point| {
            (
                [x + 8.0 * across, y + 13.0 * down],
                if across > 0.0 { Anchor::Start } else { Anchor::End },
            )
        };
        self.place(text, sides.map(place));
    }

    pub(super) fn tikz(&self) -> String {
        tikz::picture(&format!("{}{}", self.paths, self.nodes))
    }

    pub fn contents(&self) -> String {
        let Self { shapes, backdrops, labels, .. } = self;
        let backdrops = match backdrops.as_str() {
            "" => String::new(),
            path => format!("<path d=\"{path}\" fill=\"{WHITE}\" fill-opacity=\"0.7\"/>\n"),
        };
        format!("<g fill=\"none\" stroke-linejoin=\"round\">\n{shapes}</g>\n{backdrops}{labels}")
    }
}

fn path(points: &[Point]) -> String {
    format!("M{}", Vec::from_iter(points.iter().copied().map(coordinates)).join(" "))
}

/// Drops the points that the eye would not miss, by the method of Douglas and Peucker.
fn simplified(points: &[Point]) -> Vec<Point> {
    const TOLERANCE: f64 = 0.15;
    let mut is_kept = vec![true; points.len()];
    let mut spans = vec![(0, points.len().saturating_sub(1))];
    while let Some((first, last)) = spans.pop() {
        let strays = (first + 1..last)
            .map(|place| (stray(points[place], points[first], points[last]), place));
        match strays.max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((stray, place)) if stray > TOLERANCE => {
                spans.extend([(first, place), (place, last)])
            }
            Some(_) => is_kept[first + 1..last].fill(false),
            None => {}
        }
    }
    points.iter().zip(is_kept).filter_map(|(&point, is_kept)| is_kept.then_some(point)).collect()
}

/// How far a point is from a segment.
fn stray(point: Point, from: Point, to: Point) -> f64 {
    let along: f64 = (0..2).map(|axis| (point[axis] - from[axis]) * (to[axis] - from[axis])).sum();
    let fraction = along / distance(from, to).powi(2).max(f64::MIN_POSITIVE);
    distance(point, between(from, to, fraction.clamp(0.0, 1.0)))
}
