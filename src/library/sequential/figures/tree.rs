//! A sequential game's tree from left to right, with its information sets and the path of play.
//!
//! Each leaf has a row and each level a column. A branch fans out and then runs level, with its
//! move above it and whoever moves next below it, so no two labels share any room. Information
//! sets that pass each other stand in lanes of their own, after the labels of their column.

use std::rc::Rc;

use itertools::{Itertools, chain, izip};

use super::signals;
use crate::diagnostic::wording::{abridged, counted, listed};
use crate::document::Document;
use crate::eval::games::Labels;
use crate::eval::games::sequential::Play;
use crate::library::sequential::built::Built;
use crate::library::sequential::outline::{Node, Outline};
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::render::figures::Figure;
use crate::render::figures::canvas::{Canvas, Point};
use crate::render::figures::pens::{BLUE, FAINT, GREY, INK, Mark, Pen, VERMILION, WHITE};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::numbers::{compact, percentage};

const ROW: f64 = 32.0;
const FAN: f64 = 40.0;
const LANE: f64 = 16.0;
const MOST_PAYOFFS: usize = 6;
pub const MOST_LEVELS: usize = 12;
/// This many links between the nodes of information sets cannot tangle.
const FEW_LINKS: usize = 2;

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
    name: &'a str,
    players: &'a Labels,
    outline: Outline,
    /// There is one branch into each node of the outline.
    branches: Vec<Branch>,
}

#[derive(Default)]
struct Branch {
    parent: usize,
    is_chosen: bool,
    is_reached: bool,
    /// These players have made a move of probability 0 on the way.
    deviators: Vec<usize>,
}

impl<'a> Tree<'a> {
    /// It shows no play.
    pub fn bare(name: &'a str, players: &'a Labels, outline: Outline) -> Self {
        let below = |(parent, node): (usize, &Node)| {
            node.children.clone().map(move |_| Branch { parent, ..Branch::default() })
        };
        let branches = outline.nodes.iter().enumerate().flat_map(below);
        Self { name, players, branches: chain([Branch::default()], branches).collect(), outline }
    }

    pub fn new(game: &'a Built, shown: &TreePlay) -> Self {
        let play = match shown {
            TreePlay::None => None,
            TreePlay::Solved(play) | TreePlay::Given(play) => Some(&**play),
        };
        let model = play.map_or(game.model(), |play| &play.game);
        let (outline, sources) = Outline::new(model, &game.arena, &game.players, MOST_LEVELS);
        let mut tree = Self::bare(&game.name, &game.players, outline);
        let (Some(play), Self { outline: Outline { nodes, .. }, branches, .. }) = (play, &mut tree)
        else {
            return tree;
        };
        branches[0].is_reached = true;
        for child in 1..nodes.len() {
            let parent = branches[child].parent;
            let (above, mover) = (&branches[parent], nodes[parent].player());
            let probability = match (mover, shown) {
                (None, _) => Some(&model.step(sources[child].edge).probability),
                (Some(player), TreePlay::Given(_)) if above.deviators.contains(&player) => None,
                _ => {
                    let place = child - nodes[parent].children.start;
                    Some(model.probability(&play.profile, sources[parent].edge.to, place))
                }
            };
            match probability.filter(|probability| !probability.is_integer()) {
                Some(odds) if play.is_approximate => {
                    nodes[child].odds = Some(format!("≈{}", percentage(odds)));
                }
                Some(odds) if mover.is_some() => nodes[child].odds = Some(compact(odds)),
                _ => {}
            }
            let is_taken = probability.is_some_and(Rational::is_positive);
            branches[child] = Branch {
                parent,
                is_chosen: mover.is_some() && is_taken,
                is_reached: above.is_reached && is_taken,
                deviators: chain(above.deviators.clone(), mover.filter(|_| !is_taken)).collect(),
            };
        }
        tree
    }

    /// `histories` is the size of the whole tree, in words.
    pub fn draw(&self, histories: &str) -> Figure {
        let Outline { nodes, shared_sets } = &self.outline;
        let mut figure = Figure::new(format!("{}: the game tree", self.name));
        match signals::messages(&self.outline) {
            Some(sent) => self.draw_as_h(&mut figure.canvas, sent),
            None => self.draw_from_the_left(&mut figure.canvas),
        }

        let has_plans = self.branches.iter().any(|branch| branch.is_chosen && !branch.is_reached);
        let keys = [
            (self.branches[0].is_reached, PLAYED, "the path of play"),
            (has_plans, PLANNED, "what would be chosen off that path"),
            (!shared_sets.is_empty(), SET, "an information set: nodes with the same number"),
        ];
        keys.into_iter()
            .filter(|key| key.0)
            .for_each(|(_, pen, meaning)| figure.key(Mark::Line(pen), meaning));
        if !self.outline.is_whole() {
            let levels = counted(nodes[nodes.len() - 1].level, "level");
            let cut = format!("The tree has {histories} histories, and is cut after {levels}.");
            figure.finding(cut);
        }
        if nodes.iter().any(Node::is_ending) {
            let players = self.players.iter().map(|player| name(&player_title(player)));
            figure.guide(format!("An ending shows the payoffs of {}.", listed(players, "and")));
        }
        figure
    }

    /// A figure for which `listed` stands in. The outline must be whole, and a deep one is only listed.
    pub fn standing_for(&self, listed: Document) -> Document {
        let is_drawn = self.outline.nodes.iter().all(|node| node.level <= MOST_LEVELS);
        if is_drawn { Document::default().with(self.draw("").standing_for(listed)) } else { listed }
    }

    fn draw_from_the_left(&self, canvas: &mut Canvas) {
        let Outline { nodes, shared_sets } = &self.outline;
        let labels = Vec::from_iter((0..nodes.len()).map(|place| self.labels(place)));
        let heights = heights(nodes);
        let lanes = lanes(&self.outline, &heights);
        // Each level has the start of its labels, and that of its lanes.
        let mut columns = Vec::new();
        let mut points = vec![[0.0; 2]; nodes.len()];
        let (mut start, mut least) = (0.0, 0.0);
        for (level, places) in &(0..nodes.len()).chunk_by(|&place| nodes[place].level) {
            let places = places.collect_vec();
            let widths = places.iter().flat_map(|&place| &labels[place]).map(Text::width);
            let first = if level == 0 { 0.0 } else { start + widths.fold(12.0, f64::max) + 12.0 };
            let count = places.iter().filter_map(|&place| Some(lanes[place]? + 1)).max();
            // No line may cross the payoffs of an earlier ending.
            let first = if count.is_some() { first.max(least) } else { first };
            let last = count.unwrap_or(0);
            let mut end = first;
            for place in places {
                let x = first + LANE * lanes[place].unwrap_or(last) as f64;
                points[place] = [x, heights[place]];
                end = end.max(x);
                if nodes[place].is_ending() {
                    least = f64::max(least, x + self.payoffs(place).width() + 14.0);
                }
            }
            columns.push([start, first]);
            start = end + FAN;
        }

        for (place, branch) in self.branches.iter().enumerate().skip(1) {
            let bend = [columns[nodes[place].level][0], heights[place]];
            canvas.line(&[points[branch.parent], bend, points[place]], branch.pen());
            canvas.write(&labels[place][0], [bend[0] + 3.0, bend[1] - 9.0], Anchor::Start);
        }
        let links = shared_sets.iter().flat_map(|members| members.windows(2)).collect_vec();
        for pair in &links {
            let is_level = nodes[pair[0]].level == nodes[pair[1]].level;
            if is_level || links.len() <= FEW_LINKS || has_clear_way(nodes, &points, pair) {
                canvas.line(&[points[pair[0]], points[pair[1]]], SET);
            }
        }
        for (place, node, &[x, y], [_, mover]) in izip!(0.., nodes, &points, &labels) {
            self.draw_node(canvas, place, [x, y], 1.0);
            if !node.children.is_empty() {
                let below = if node.level == 0 { 0.0 } else { 9.0 };
                canvas.write(mover, [columns[node.level][1] - 8.0, y + below], Anchor::End);
            }
        }
    }

    /// `sent` has each type's two messages.
    fn draw_as_h(&self, canvas: &mut Canvas, sent: [[usize; 2]; 2]) {
        let nodes = &self.outline.nodes;
        let labels = Vec::from_iter((0..nodes.len()).map(|place| self.labels(place)));
        let widest = |level: usize, label: usize| {
            let own = nodes.iter().zip(&labels).filter(|(node, _)| node.level == level);
            own.map(|(_, texts)| texts[label].width()).fold(12.0, f64::max)
        };
        let replies = sent.as_flattened().iter().map(|&place| nodes[place].children.len());
        let rise = ROW * (replies.max().unwrap_or(0) as f64 / 2.0 + 1.0);
        let inside = widest(1, 0).max(labels[0][1].width());
        let reach = (widest(2, 0).max(inside) + 50.0).max(widest(1, 1) / 2.0 + 40.0).max(110.0);
        let tip = reach + FAN + widest(3, 0) + 10.0;

        let mut points = vec![[0.0; 2]; nodes.len()];
        let mut sides = vec![1.0; nodes.len()];
        canvas.write(&labels[0][1], [10.0, 0.0], Anchor::Start);
        for (kind, messages, down) in izip!(nodes[0].children.clone(), sent, [-1.0, 1.0]) {
            let y = down * rise;
            points[kind] = [0.0, y];
            canvas.line(&[[0.0; 2], points[kind]], self.branches[kind].pen());
            canvas.write(&labels[kind][0], [8.0, y / 2.0], Anchor::Start);
            canvas.write(&labels[kind][1], [0.0, y + down * 16.0], Anchor::Middle);
            for (message, side) in messages.into_iter().zip([-1.0, 1.0]) {
                (points[message], sides[message]) = ([side * reach, y], side);
                canvas.line(&[points[kind], points[message]], self.branches[message].pen());
                let middle = [side * reach / 2.0, y + down * 10.0];
                canvas.write(&labels[message][0], middle, Anchor::Middle);
                let replies = nodes[message].children.clone();
                let top = y - ROW * (replies.len() as f64 - 1.0) / 2.0;
                for (row, reply) in replies.enumerate() {
                    let bend = [side * (reach + FAN), top + ROW * row as f64];
                    (points[reply], sides[reply]) = ([side * tip, bend[1]], side);
                    let line = [points[message], bend, points[reply]];
                    canvas.line(&line, self.branches[reply].pen());
                    let above = [bend[0] + side * 3.0, bend[1] - 9.0];
                    canvas.write(&labels[reply][0], above, outwards(side));
                }
            }
        }
        for members in &self.outline.shared_sets {
            let (first, side) = (members[0], sides[members[0]]);
            canvas.line(&[points[first], points[members[1]]], SET);
            canvas.write(&labels[first][1], [side * (reach + 7.0), 0.0], outwards(side));
        }
        for (place, point, side) in izip!(0.., points, sides) {
            self.draw_node(canvas, place, point, side);
        }
    }

    /// `side` is 1 if an ending's payoffs go to its right, and -1 if to its left.
    fn draw_node(&self, canvas: &mut Canvas, place: usize, [x, y]: Point, side: f64) {
        let node = &self.outline.nodes[place];
        if node.is_ending() {
            canvas.dots(&[[x, y]], FAINT, 5.0);
            canvas.write(&self.payoffs(place), [x + side * 7.0, y], outwards(side));
        } else if node.is_cut() {
            canvas.write(&Text::new("…"), [x + 5.0, y - 3.0], Anchor::Start);
        } else if node.mover.is_none() {
            canvas.mark([x, y], Mark::Square(WHITE, INK));
        } else {
            canvas.mark([x, y], Mark::Dot(INK));
        }
    }

    fn payoffs(&self, place: usize) -> Text {
        let paid = self.outline.nodes[place].paid.iter().cloned();
        let payoffs = Text::new(abridged(paid, MOST_PAYOFFS));
        if self.branches[place].is_reached { payoffs.bold() } else { payoffs }
    }

    /// Names the move that leads to a node, and who moves there.
    fn labels(&self, place: usize) -> [Text; 2] {
        let node = &self.outline.nodes[place];
        let choice = match node.odds.as_ref().filter(|odds| *odds != "1") {
            _ if place == 0 => String::new(),
            Some(odds) => format!("{} ({odds})", name(&node.label)),
            None => name(&node.label),
        };
        let mut mover = match node.player() {
            _ if node.children.is_empty() => String::new(),
            Some(player) => name(&player_title(&self.players[player])),
            None => "chance".into(),
        };
        if let Some(set) = self.outline.shared_set_of(place) {
            mover += &format!(" [{}]", set + 1);
        }
        [Text::new(choice), Text::new(mover).sized(11.0).bold()]
    }
}

impl Branch {
    fn pen(&self) -> Pen {
        match self {
            Branch { is_reached: true, .. } => PLAYED,
            Branch { is_chosen: true, .. } => PLANNED,
            _ => OTHER,
        }
    }
}

fn outwards(side: f64) -> Anchor {
    if side > 0.0 { Anchor::Start } else { Anchor::End }
}

fn heights(nodes: &[Node]) -> Vec<f64> {
    let mut heights = vec![0.0; nodes.len()];
    let mut pending = vec![0];
    let mut y = 0.0;
    while let Some(node) = pending.pop() {
        pending.extend(nodes[node].children.clone().rev());
        if nodes[node].children.is_empty() {
            heights[node] = y;
            y += ROW;
        }
    }
    for (place, Node { children, .. }) in nodes.iter().enumerate().rev() {
        if !children.is_empty() {
            heights[place] = (heights[children.start] + heights[children.end - 1]) / 2.0;
        }
    }
    heights
}

/// The nodes of a set on one level take the first lane that is free at their height. Any other
/// node has no lane, and stands after them all.
fn lanes(outline: &Outline, heights: &[f64]) -> Vec<Option<usize>> {
    let level = |place: usize| outline.nodes[place].level;
    let runs = outline.shared_sets.iter().flat_map(|members| {
        members.chunk_by(|&one, &other| level(one) == level(other)).filter(|run| run.len() > 1)
    });
    let mut lanes = vec![None; heights.len()];
    // Each lane is taken down to this node.
    let mut lowest: Vec<usize> = Vec::new();
    for run in runs.sorted() {
        let is_free =
            |&last: &usize| level(last) < level(run[0]) || heights[last] < heights[run[0]];
        let lane = lowest.iter().position(is_free).unwrap_or(lowest.len());
        lowest.resize(lowest.len().max(lane + 1), 0);
        lowest[lane] = run[run.len() - 1];
        run.iter().for_each(|&place| lanes[place] = Some(lane));
    }
    lanes
}

/// A link between levels may pass no ending, and at most one other choice. Longer links tangle, and
/// the numbers of the sets say as much.
fn has_clear_way(nodes: &[Node], points: &[Point], pair: &[usize]) -> bool {
    let [left, one] = points[pair[0]];
    let [right, other] = points[pair[1]];
    let is_passed =
        |[x, y]: Point| (left..=right).contains(&x) && one.min(other) < y && y < one.max(other);
    let passed = Vec::from_iter(nodes.iter().zip(points).filter(|(_, point)| is_passed(**point)));
    passed.len() <= 1 && passed.iter().all(|(node, _)| !node.children.is_empty())
}
