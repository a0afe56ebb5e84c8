//! A sequential game's tree from left to right, with its information sets and the path of play.
//!
//! Each leaf has a row and each level a column. A branch fans out and then runs level, with its move above
//! it and whoever moves next below it, so no two labels share any room.

use super::outline;
pub use super::outline::MOST_LEAVES;
use super::outline::Node;

use crate::diagnostic::wording::{counted, listed};
use crate::eval::games::Labels;
use crate::eval::games::sequential::{Arena, Play};
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::model::sequential::{END, SequentialGame};
use crate::render::figures::Figure;
use crate::render::figures::canvas::{Canvas, Point, coordinates};
use crate::render::figures::pens::{BLUE, FAINT, GREY, INK, Mark, Pen, VERMILION, WHITE};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::numbers::{compact, percentage};

const ROW: f64 = 32.0;
const FAN: f64 = 40.0;
const MOST_PAYOFFS: usize = 6;

const PLAYED: Pen = Pen::new(BLUE, 3.5);
const PLANNED: Pen = Pen::new(INK, 1.6);
const OTHER: Pen = Pen::new(GREY, 0.8);
const SET: Pen = Pen::new(VERMILION, 1.4).dashed();

pub struct Tree<'a> {
    pub name: &'a str,
    pub players: &'a Labels,
    pub arena: &'a Arena,
    pub play: Option<&'a Play>,
    /// Whether `play` says what each player does even where their own choices cannot lead.
    pub is_whole: bool,
}

/// `histories` is the size of the whole tree, in words.
pub fn tree(tree: &Tree, histories: &str) -> Figure {
    let game: &SequentialGame = tree.play.map_or(&tree.arena.model, |play| &play.game);
    let nodes = outline::nodes(game, tree.play.map(|play| &play.profile), tree.is_whole);
    let sets = outline::shared_sets(game, &nodes);
    let labels = Vec::from_iter((0..nodes.len()).map(|node| tree.labels(game, &nodes, node, &sets)));
    let points = layout(&nodes, &labels);
    let mut figure = Figure::new(format!("{}: the game tree", tree.name));
    let canvas = &mut figure.canvas;

    let mut has_plans = false;
    for (parent, child) in nodes
        .iter()
        .enumerate()
        .flat_map(|(parent, node)| node.children.iter().map(move |&child| (parent, child)))
    {
        let is_chosen = game.graph.set_of(nodes[parent].edge.to).is_some()
            && nodes[child].probability.as_ref().is_some_and(Rational::is_positive);
        let pen = match (nodes[child].is_reached, is_chosen) {
            (true, _) => PLAYED,
            (false, true) => PLANNED,
            (false, false) => OTHER,
        };
        has_plans |= is_chosen && !nodes[child].is_reached;
        let bend = [points[parent][0] + FAN, points[child][1]];
        canvas.line(&[points[parent], bend, points[child]], pen);
        canvas.write(&labels[child][0], [bend[0] + 3.0, bend[1] - 9.0], Anchor::Start);
    }
    for (number, members) in sets.iter().enumerate() {
        for pair in members.windows(2).filter(|pair| has_clear_way(&nodes, &points, pair)) {
            link(canvas, points[pair[0]], points[pair[1]], number);
        }
    }
    for ((node, &[x, y]), [_, mover]) in nodes.iter().zip(&points).zip(&labels) {
        if node.edge.to == END {
            let payoffs = Text::new(payoffs(&node.paid));
            canvas.dots(&[[x, y]], FAINT, 5.0);
            canvas.write(
                &if node.is_reached { payoffs.bold() } else { payoffs },
                [x + 7.0, y],
                Anchor::Start,
            );
        } else if node.is_cut() {
            canvas.write(&Text::new("…"), [x + 5.0, y - 3.0], Anchor::Start);
        } else {
            let is_chance = game.graph.set_of(node.edge.to).is_none();
            canvas.mark([x, y], if is_chance { Mark::Square(WHITE, INK) } else { Mark::Dot(INK) });
            canvas.write(mover, [x - 8.0, y + if node.level == 0 { 0.0 } else { 9.0 }], Anchor::End);
        }
    }

    let keys = [
        (tree.play.is_some(), PLAYED, "the path of play"),
        (has_plans, PLANNED, "what would be chosen off that path"),
        (!sets.is_empty(), SET, "an information set: choices with one number look alike"),
    ];
    keys.into_iter().filter(|key| key.0).for_each(|(_, pen, meaning)| figure.key(Mark::Line(pen), meaning));
    if nodes.iter().any(Node::is_cut) {
        let levels = counted(nodes[nodes.len() - 1].level, "level");
        figure.finding(format!("The tree has {histories} histories, and is cut after {levels}."));
    }
    if nodes.iter().any(|node| node.edge.to == END) {
        let players = tree.players.iter().map(|player| name(&player_title(player)));
        figure.guide(format!("An ending shows the payoffs of {}.", listed(players, "and")));
    }
    figure
}

impl Tree<'_> {
    /// The move that leads to a node, and who moves there.
    fn labels(&self, game: &SequentialGame, nodes: &[Node], place: usize, sets: &[Vec<usize>]) -> [Text; 2] {
        let node = &nodes[place];
        let odds = match node.probability.as_ref().filter(|probability| !probability.is_integer()) {
            Some(odds) if self.play.is_some_and(|play| play.is_approximate) => {
                format!(" (≈{})", percentage(odds))
            }
            Some(odds) => format!(" ({})", compact(odds)),
            None => String::new(),
        };
        let choice =
            if place == 0 { String::new() } else { name(&self.arena.label(node.edge.step).label()) + &odds };
        let tag = sets.iter().position(|members| members.contains(&place));
        let mover = match game.graph.set_of(node.edge.to) {
            _ if node.children.is_empty() => String::new(),
            Some(set) => name(&player_title(&self.players[game.graph.set(set).player as usize])),
            None => "chance".into(),
        };
        let mover = tag.map_or_else(|| mover.clone(), |tag| format!("{mover} [{}]", tag + 1));
        [Text::new(choice), Text::new(mover).sized(11.0).bold()]
    }
}

fn layout(nodes: &[Node], labels: &[[Text; 2]]) -> Vec<Point> {
    let mut columns = vec![0.0];
    for level in 1..=nodes[nodes.len() - 1].level {
        let texts =
            nodes.iter().zip(labels).filter(|(node, _)| node.level == level).flat_map(|(_, texts)| texts);
        columns.push(columns[level - 1] + FAN + texts.map(Text::width).fold(12.0, f64::max) + 12.0);
    }
    let mut points: Vec<Point> = nodes.iter().map(|node| [columns[node.level], 0.0]).collect();
    let (mut pending, mut y) = (vec![0], 0.0);
    while let Some(node) = pending.pop() {
        pending.extend(nodes[node].children.iter().rev());
        if nodes[node].children.is_empty() {
            points[node][1] = y;
            y += ROW;
        }
    }
    for (place, node) in nodes.iter().enumerate().rev() {
        if let (Some(&first), Some(&last)) = (node.children.first(), node.children.last()) {
            points[place][1] = (points[first][1] + points[last][1]) / 2.0;
        }
    }
    points
}

/// Whether a link between the pair would pass no ending, and at most one other choice. Longer links tangle,
/// and the numbers of the sets say as much.
fn has_clear_way(nodes: &[Node], points: &[Point], pair: &[usize]) -> bool {
    let ([left, one], [right, other]) = (points[pair[0]], points[pair[1]]);
    let is_passed = |[x, y]: Point| (left..=right).contains(&x) && one.min(other) < y && y < one.max(other);
    let passed = Vec::from_iter(nodes.iter().zip(points).filter(|(_, point)| is_passed(**point)));
    passed.len() <= 1 && passed.iter().all(|(node, _)| !node.children.is_empty())
}

/// It bows into the fan, where there are no labels, and by more or less so that sets keep apart.
fn link(canvas: &mut Canvas, from: Point, to: Point, number: usize) {
    let bow = 14.0 + 11.0 * (number % 3) as f64;
    let down = (to[1] - from[1]) / 8.0;
    let [start, first, second, end] =
        [from, [from[0] + bow, from[1] + down], [to[0] + bow, to[1] - down], to].map(coordinates);
    canvas
        .element(&format!("<path d=\"M{start}C{first} {second} {end}\" {}/>", SET.attributes()), &[from, to]);
}

fn payoffs(paid: &[Rational]) -> String {
    let shown = paid.iter().take(MOST_PAYOFFS).map(compact);
    Vec::from_iter(shown.chain((paid.len() > MOST_PAYOFFS).then(|| "…".into()))).join(", ")
}
