//! A sequential game's tree from left to right, with its information sets and the path of play.
//!
//! Each leaf has a row and each level a column. A branch fans out and then runs level, with its
//! move above it and whoever moves next below it, so no two labels share any room.

use std::rc::Rc;

use itertools::izip;

use crate::diagnostic::wording::{abridged, counted, listed};
use crate::eval::games::sequential::Play;
use crate::library::sequential::built::Built;
use crate::library::sequential::outline::{Node, Outline};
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
const MOST_LEVELS: usize = 12;

const PLAYED: Pen = Pen::new(BLUE, 3.5);
const PLANNED: Pen = Pen::new(INK, 1.6);
const OTHER: Pen = Pen::new(GREY, 0.8);
const SET: Pen = Pen::new(VERMILION, 1.4).dashed();

pub enum TreePlay {
    None,
    /// A solver says what each player does everywhere.
    Solved(Rc<Play>),
    /// The user's profile is known only where a player's own moves can lead.
    Given(Rc<Play>),
}

pub struct Tree<'a> {
    game: &'a Built,
    play: Option<&'a Play>,
    model: &'a SequentialGame,
    outline: Outline,
    /// There is one branch into each node of the outline.
    branches: Vec<Branch<'a>>,
}

#[derive(Default)]
struct Branch<'a> {
    parent: usize,
    /// The probability is known where chance or the profile gives it.
    probability: Option<&'a Rational>,
    is_chosen: bool,
    is_reached: bool,
    /// These players have made a move of probability 0 on the way.
    deviators: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(game: &'a Built, shown: &'a TreePlay) -> Self {
        let play = match shown {
            TreePlay::None => None,
            TreePlay::Solved(play) | TreePlay::Given(play) => Some(&**play),
        };
        let model = play.map_or(game.model(), |play| &play.game);
        let outline = Outline::new(model, MOST_LEVELS);
        let mut branches = vec![Branch { is_reached: play.is_some(), ..Branch::default() }];
        for (parent, node) in outline.nodes.iter().enumerate() {
            let mover = model.graph.player_at(node.edge.to);
            for (place, child) in node.children.clone().enumerate() {
                let above = &branches[parent];
                let probability = match (mover, shown) {
                    (None, _) => Some(&model.step(outline.nodes[child].edge).probability),
                    (Some(player), TreePlay::Given(_)) if above.deviators.contains(&player) => None,
                    _ => play.map(|play| model.probability(&play.profile, node.edge.to, place)),
                };
                let is_taken = probability.is_some_and(Rational::is_positive);
                branches.push(Branch {
                    parent,
                    probability,
                    is_chosen: mover.is_some() && is_taken,
                    is_reached: above.is_reached && is_taken,
                    deviators: above
                        .deviators
                        .iter()
                        .copied()
                        .chain(mover.filter(|_| !is_taken))
                        .collect(),
                });
            }
        }
        Self { game, play, model, outline, branches }
    }

    /// `histories` is the size of the whole tree, in words.
    pub fn draw(&self, histories: &str) -> Figure {
        let Outline { nodes, shared_sets } = &self.outline;
        let labels = Vec::from_iter((0..nodes.len()).map(|place| self.labels(place)));
        let points = layout(nodes, &labels);
        let mut figure = Figure::new(format!("{}: the game tree", self.game.name));
        let canvas = &mut figure.canvas;

        for (branch, &end, [choice, _]) in izip!(&self.branches, &points, &labels).skip(1) {
            let pen = match branch {
                Branch { is_reached: true, .. } => PLAYED,
                Branch { is_chosen: true, .. } => PLANNED,
                _ => OTHER,
            };
            let start = points[branch.parent];
            let bend = [start[0] + FAN, end[1]];
            canvas.line(&[start, bend, end], pen);
            canvas.write(choice, [bend[0] + 3.0, bend[1] - 9.0], Anchor::Start);
        }
        for (number, members) in shared_sets.iter().enumerate() {
            for pair in members.windows(2).filter(|pair| has_clear_way(nodes, &points, pair)) {
                link(canvas, points[pair[0]], points[pair[1]], number);
            }
        }
        for (node, branch, &[x, y], [_, mover]) in izip!(nodes, &self.branches, &points, &labels) {
            if node.edge.to == END {
                let payoffs = Text::new(abridged(node.paid.iter().map(compact), MOST_PAYOFFS));
                let payoffs = if branch.is_reached { payoffs.bold() } else { payoffs };
                canvas.dots(&[[x, y]], FAINT, 5.0);
                canvas.write(&payoffs, [x + 7.0, y], Anchor::Start);
            } else if node.is_cut() {
                canvas.write(&Text::new("…"), [x + 5.0, y - 3.0], Anchor::Start);
            } else {
                let is_chance = self.model.graph.set_of(node.edge.to).is_none();
                canvas.mark(
                    [x, y],
                    if is_chance { Mark::Square(WHITE, INK) } else { Mark::Dot(INK) },
                );
                canvas.write(
                    mover,
                    [x - 8.0, y + if node.level == 0 { 0.0 } else { 9.0 }],
                    Anchor::End,
                );
            }
        }

        let has_plans = self.branches.iter().any(|branch| branch.is_chosen && !branch.is_reached);
        let keys = [
            (self.play.is_some(), PLAYED, "the path of play"),
            (has_plans, PLANNED, "what would be chosen off that path"),
            (!shared_sets.is_empty(), SET, "an information set: nodes with the same number"),
        ];
        keys.into_iter()
            .filter(|key| key.0)
            .for_each(|(_, pen, meaning)| figure.key(Mark::Line(pen), meaning));
        if nodes.iter().any(Node::is_cut) {
            let levels = counted(nodes[nodes.len() - 1].level, "level");
            let cut = format!("The tree has {histories} histories, and is cut after {levels}.");
            figure.finding(cut);
        }
        if nodes.iter().any(|node| node.edge.to == END) {
            let players = self.game.players.iter().map(|player| name(&player_title(player)));
            figure.guide(format!("An ending shows the payoffs of {}.", listed(players, "and")));
        }
        figure
    }

    /// Names the move that leads to a node, and who moves there.
    fn labels(&self, place: usize) -> [Text; 2] {
        let node = &self.outline.nodes[place];
        let odds = match self.branches[place]
            .probability
            .filter(|probability| !probability.is_integer())
        {
            Some(odds) if self.play.is_some_and(|play| play.is_approximate) => {
                format!(" (≈{})", percentage(odds))
            }
            Some(odds) => format!(" ({})", compact(odds)),
            None => String::new(),
        };
        let choice = if place == 0 {
            String::new()
        } else {
            name(&self.game.arena.label(node.edge.step).label()) + &odds
        };
        let mut mover = match self.model.graph.player_at(node.edge.to) {
            _ if node.children.is_empty() => String::new(),
            Some(player) => name(&player_title(&self.game.players[player])),
            None => "chance".into(),
        };
        if let Some(set) = self.outline.shared_set_of(place) {
            mover += &format!(" [{}]", set + 1);
        }
        [Text::new(choice), Text::new(mover).sized(11.0).bold()]
    }
}

fn layout(nodes: &[Node], labels: &[[Text; 2]]) -> Vec<Point> {
    let mut columns = vec![0.0];
    for level in 1..=nodes[nodes.len() - 1].level {
        let texts = nodes
            .iter()
            .zip(labels)
            .filter(|(node, _)| node.level == level)
            .flat_map(|(_, texts)| texts);
        columns.push(columns[level - 1] + FAN + texts.map(Text::width).fold(12.0, f64::max) + 12.0);
    }
    let mut points: Vec<Point> = nodes.iter().map(|node| [columns[node.level], 0.0]).collect();
    let mut pending = vec![0];
    let mut y = 0.0;
    while let Some(node) = pending.pop() {
        pending.extend(nodes[node].children.clone().rev());
        if nodes[node].children.is_empty() {
            points[node][1] = y;
            y += ROW;
        }
    }
    for (place, node) in nodes.iter().enumerate().rev() {
        if !node.children.is_empty() {
            points[place][1] =
                (points[node.children.start][1] + points[node.children.end - 1][1]) / 2.0;
        }
    }
    points
}

/// A link may pass no ending, and at most one other choice. Longer links tangle, and the numbers of
/// the sets say as much.
fn has_clear_way(nodes: &[Node], points: &[Point], pair: &[usize]) -> bool {
    let [left, one] = points[pair[0]];
    let [right, other] = points[pair[1]];
    let is_passed =
        |[x, y]: Point| (left..=right).contains(&x) && one.min(other) < y && y < one.max(other);
    let passed = Vec::from_iter(nodes.iter().zip(points).filter(|(_, point)| is_passed(**point)));
    passed.len() <= 1 && passed.iter().all(|(node, _)| !node.children.is_empty())
}

/// A link bows into the fan, where there are no labels, and by more or less so that sets keep
/// apart.
fn link(canvas: &mut Canvas, from: Point, to: Point, number: usize) {
    let bow = 14.0 + 11.0 * (number % 3) as f64;
    let down = (to[1] - from[1]) / 8.0;
    let [start, first, second, end] =
        [from, [from[0] + bow, from[1] + down], [to[0] + bow, to[1] - down], to].map(coordinates);
    canvas.element(
        &format!("<path d=\"M{start}C{first} {second} {end}\" {}/>", SET.attributes()),
        &[from, to],
    );
}
