//! The figures of a position or a value: its strategy tree, and its thermograph.

use super::layout::{name, side_title};
use super::position_or_number;
use super::strategy::{Node, Strategy};
use super::values::thermograph;
use crate::diagnostic::Result;
use crate::diagnostic::wording::{clipped, counted};
use crate::eval::games::Picture;
use crate::eval::{Call, Value};
use crate::library::shared::request::{FigureKind, Plot, Request};
use crate::math::Rational;
use crate::model::combinatorial::Side;
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::canvas::{Canvas, Point};
use crate::render::figures::pens::{BLUE, GREY, INK, Mark, Pen, RULE, WHITE};
use crate::render::figures::text::{Anchor, Text};
use crate::render::numbers::compact;
use crate::solve::combinatorial::forms::temperature::Thermograph;

const MOST_NODES: usize = 40;
const WIDEST_LABEL: usize = 40;
/// A picture with more rows or columns than this gives way to the position's name.
const MOST_CELLS: usize = 10;
const LINE: f64 = 15.0;
const GAP: f64 = 14.0;
const STRATEGY: Pen = Pen::new(BLUE, 2.5);
const REPLY: Pen = Pen::new(GREY, 1.2);

pub fn draw(request: &Request, call: &mut Call) -> Result<Plot> {
    let position = call.get("x", position_or_number)?;
    let mut kinds = [FigureKind::Tree, FigureKind::Thermograph];
    if !matches!(call.value("x"), Value::Position(_)) {
        kinds.reverse();
    }
    let (kind, title) = (request.choose(&kinds)?, call.value("x").abridged(80));
    if kind == FigureKind::Thermograph {
        return Ok((kind, walls(&thermograph(call)?, &title)));
    }
    let strategy = Strategy::new(&position, None, false, MOST_NODES, call.machine)?;
    Ok((kind, tree(&strategy, &title)))
}

fn walls(graph: &Thermograph, title: &str) -> Figure {
    let Thermograph { walls, mean, temperature } = graph;
    let mut figure = Figure::new(format!("The thermograph of {title}"));
    let [left, right] = walls.each_ref().map(|wall| &wall.corners[0][1]);
    let foot = temperature.clone().max(Rational::ZERO);
    let margin = (&foot / Rational::whole(3)).max(Rational::new(1, 4));
    let ends = [left + &margin, right - &margin];
    let (across, up) = (
        Scale::tight(ends.iter()).reversed(),
        Scale::tight([Rational::ZERO, &foot + margin].iter()),
    );
    let axes = Axes { across, up, size: [380.0, 260.0] };
    axes.draw(&mut figure.canvas, ["value", "tax on moving"]);
    let top = axes.point(mean, &foot);
    for side in Side::BOTH {
        let (corners, pen) = (&walls[side].corners, Pen::of_series(side as usize));
        let points = corners.iter().map(|[tax, value]| axes.point(value, tax));
        figure.canvas.line(&Vec::from_iter(points), pen);
        let stop = compact(&corners[0][1]);
        figure.key(Mark::Line(pen), format!("{} starts: the stop is {stop}", side_title(side)));
    }
    figure.canvas.line(&[top, [top[0], 0.0]], Pen::new(INK, 2.0));
    figure.canvas.arrowhead(top, [top[0], -4.0], 9.0, INK);
    figure.canvas.mark(top, Mark::Dot(INK));
    figure.finding(format!(
        "The mean is {}, and the temperature {}.",
        compact(mean),
        compact(temperature)
    ));
    figure.guide("Values rise to the left. Where the two walls meet, neither side wants to move.");
    figure
}

/// What stands at a node: rows of cells, and a note below them.
struct Card {
    rows: Vec<Vec<Text>>,
    is_grid: bool,
    note: Option<Text>,
}

impl Card {
    fn new(strategy: &Strategy, node: &Node) -> Self {
        let text = |text: &str| Text::new(clipped(text, WIDEST_LABEL));
        let fits = |count: usize| (1..=MOST_CELLS).contains(&count);
        let (rows, is_grid) = match &node.picture {
            Some(Picture::Grid(rows))
                if fits(rows.len()) && fits(rows.iter().map(Vec::len).max().unwrap_or(0)) =>
            {
                (rows.iter().map(|row| row.iter().map(|cell| text(cell)).collect()).collect(), true)
            }
            Some(Picture::Text(lines)) if fits(lines.lines().count()) => {
                (lines.lines().map(|line| vec![text(line)]).collect(), false)
            }
            _ => (vec![vec![text(&name(&node.position))]], false),
        };
        let hidden =
            (node.hidden > 0).then(|| format!("{} left out", counted(node.hidden, "move")));
        Self {
            rows,
            is_grid,
            note: strategy.ending(node).or(hidden).map(|own| Text::new(own).faint()),
        }
    }

    fn cell_width(&self) -> f64 {
        self.rows.iter().flatten().map(Text::width).fold(LINE - 3.0, f64::max) + 3.0
    }

    fn size(&self) -> Point {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(1);
        [columns as f64 * self.cell_width(), self.rows.len() as f64 * LINE]
    }

    fn draw(&self, canvas: &mut Canvas, [left, middle]: Point) {
        let ([width, height], cell) = (self.size(), self.cell_width());
        for (row, cells) in self.rows.iter().enumerate() {
            for (column, text) in cells.iter().enumerate() {
                let [x, y] =
                    [left + column as f64 * cell, middle - height / 2.0 + row as f64 * LINE];
                if self.is_grid {
                    canvas.rectangle(
                        [x, y],
                        [x + cell, y + LINE],
                        WHITE,
                        Some(Pen::new(RULE, 1.0)),
                    );
                }
                canvas.write(text, [x + cell / 2.0, y + LINE / 2.0], Anchor::Middle);
            }
        }
        if let Some(note) = &self.note {
            canvas.write(note, [left + width + 8.0, middle], Anchor::Start);
        }
    }
}

struct Drawing<'a> {
    strategy: &'a Strategy,
    cards: Vec<Card>,
    /// Each level has the place where its cards start, and where the widest of them ends.
    columns: Vec<[f64; 2]>,
    canvas: &'a mut Canvas,
    bottom: f64,
}

fn label(node: &Node) -> Text {
    Text::new(clipped(node.made.as_deref().unwrap_or_default(), WIDEST_LABEL))
}

impl Drawing<'_> {
    /// Gives the height of the node's middle.
    fn node(&mut self, place: usize, level: usize) -> f64 {
        let (node, [_, height], top) =
            (&self.strategy.nodes[place], self.cards[place].size(), self.bottom);
        // A tall card may not reach up into the one above it.
        let first =
            node.children.clone().next().map_or(height, |child| self.cards[child].size()[1]);
        self.bottom += (height - first).max(0.0) / 2.0;
        let middles =
            Vec::from_iter(node.children.clone().map(|child| self.node(child, level + 1)));
        let middle = middles
            .first()
            .zip(middles.last())
            .map_or(top + height / 2.0, |(first, last)| (first + last) / 2.0);
        self.bottom = self.bottom.max(middle + height / 2.0 + GAP);
        let [left, right] = self.columns[level];
        self.cards[place].draw(self.canvas, [left, middle]);
        let pen = if node.mover == self.strategy.owner() { STRATEGY } else { REPLY };
        for (child, y) in node.children.clone().zip(middles) {
            let (start, end) =
                (left + self.cards[place].size()[0] + 4.0, self.columns[level + 1][0] - 4.0);
            self.canvas
                .line(&[[start, middle], [right + 12.0, middle], [right + 12.0, y], [end, y]], pen);
            self.canvas.write(
                &label(&self.strategy.nodes[child]),
                [right + 18.0, y - 9.0],
                Anchor::Start,
            );
        }
        middle
    }
}

fn tree(strategy: &Strategy, title: &str) -> Figure {
    let mut figure = Figure::new(format!("The strategy for {title}"));
    let cards = Vec::from_iter(strategy.nodes.iter().map(|node| Card::new(strategy, node)));
    let (mut columns, mut level) = (Vec::<[f64; 2]>::new(), 0..1);
    while !level.is_empty() {
        let nodes = &strategy.nodes[level.clone()];
        let labels = nodes.iter().map(|node| label(node).width()).fold(8.0, f64::max);
        let left = columns.last().map_or(0.0, |[_, right]| right + labels + 28.0);
        columns.push([
            left,
            left + cards[level.clone()].iter().map(|card| card.size()[0]).fold(0.0, f64::max),
        ]);
        level = level.end..nodes.iter().map(|node| node.children.end).fold(level.end, usize::max);
    }
    Drawing { strategy, cards, columns, canvas: &mut figure.canvas, bottom: GAP }.node(0, 0);
    let owner = strategy.owner();
    figure.key(Mark::Line(STRATEGY), format!("the move of {}", strategy.titles[owner]));
    figure.key(Mark::Line(REPLY), format!("every move of {}", strategy.titles[owner.other()]));
    figure.finding(strategy.summary());
    figure.sketch = Some(strategy.layout());
    figure
}
