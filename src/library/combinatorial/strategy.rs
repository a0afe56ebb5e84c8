//! The strategy tree of a school exam: one quickest move for the winner, and every reply of the loser.

use indexmap::IndexSet;

use super::judge::{self, Judge};
use super::layout::{briefly, is_plain, name};
use super::looks;
use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;
use crate::document::Document;
use crate::eval::Machine;
use crate::eval::games::Picture;
use crate::eval::value::Position;
use crate::model::combinatorial::Side;
use crate::render::one_line;

/// A search for the length of play gives up after this many moves.
const MOST_SEARCHED_MOVES: usize = 5_000_000;

pub struct Node {
    pub position: Position,
    pub mover: Side,
    /// This is the move that led here, unless the position says it all.
    pub made: Option<String>,
    pub picture: Option<Picture>,
    pub children: std::ops::Range<usize>,
    /// These many of its moves are left out.
    pub hidden: usize,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Shown,
    /// Its moves are shown at an earlier node.
    Repeated,
    /// There was no room to go on. Play lasts this many more moves.
    Cut(Option<usize>),
}

pub struct Strategy {
    /// The nodes come level by level.
    pub nodes: Vec<Node>,
    pub titles: [String; 2],
    /// In a draw there is no winner, and the tree shows how the starter keeps the draw.
    pub winner: Option<Side>,
    length: Option<usize>,
    misere: bool,
}

impl Strategy {
    /// Without a starter it is Left, unless only Right wins by starting.
    pub fn new(
        position: &Position,
        starter: Option<Side>,
        misere: bool,
        most_nodes: usize,
        machine: &mut Machine,
    ) -> Result<Self> {
        let mut judge = Judge { most_moves: MOST_SEARCHED_MOVES, ..Judge::new(position, misere) };
        let has_sides = judge.has_sides(position, machine)?;
        let starter = match starter {
            Some(side) => side,
            None if has_sides
                && judge.wins(position, Side::Left, machine)? != Some(true)
                && judge.wins(position, Side::Right, machine)? == Some(true) =>
            {
                Side::Right
            }
            None => Side::Left,
        };
        let mut titles = looks::titles(position, machine)?;
        if !has_sides && titles[0] == "Left" {
            (titles[starter], titles[starter.other()]) = ("First".into(), "Second".into());
        }
        let length = judge.length(position, starter, machine)?;
        let winner = judge
            .wins(position, starter, machine)?
            .map(|wins| if wins { starter } else { starter.other() });
        let node = |position: Position, mover, made, machine: &mut Machine| -> Result<Node> {
            let picture = looks::picture(&position, machine)?;
            Ok(Node {
                position,
                mover,
                made,
                picture,
                children: 0..0,
                hidden: 0,
                state: State::Shown,
            })
        };
        let (mut nodes, mut met) =
            (vec![node(position.clone(), starter, None, machine)?], IndexSet::new());
        let mut place = 0;
        while let Some(Node { position, mover, .. }) = nodes.get(place) {
            let (position, mover) = (&position.clone(), *mover);
            let is_free = mover != winner.unwrap_or(starter);
            let mut moves = if is_free {
                judge::moves(position, mover, machine)?
            } else {
                match judge.quickest_win(position, mover, machine)? {
                    None if winner.is_none() => judge
                        .moves_to(None, position, mover, machine)?
                        .into_iter()
                        .take(1)
                        .collect(),
                    win => Vec::from_iter(win),
                }
            };
            // A reply is shown only where there is room for its answer too.
            let waiting = nodes[place..].iter().filter(|own| own.mover != mover).count();
            let room = most_nodes.saturating_sub(nodes.len() + waiting) / 2;
            if !moves.is_empty() && met.contains(&(position.clone(), mover)) {
                nodes[place].state = State::Repeated;
            } else if is_free && moves.len() > room && place > 1 {
                nodes[place].state = State::Cut(judge.length(position, mover, machine)?);
            } else {
                met.insert((position.clone(), mover));
                nodes[place].hidden = moves.len().saturating_sub(room.max(1));
                moves.truncate(room.max(1));
                nodes[place].children = nodes.len()..nodes.len() + moves.len();
                for found in moves {
                    let made = (!is_plain(&found)).then(|| briefly(&found));
                    nodes.push(node(found.after, mover.other(), made, machine)?);
                }
            }
            place += 1;
        }
        Ok(Self { nodes, titles, winner, length, misere })
    }

    /// The side whose moves are the strategy.
    pub fn owner(&self) -> Side {
        self.winner.unwrap_or(self.nodes[0].mover)
    }

    pub fn summary(&self) -> String {
        let starter = &self.titles[self.nodes[0].mover];
        match self.winner.zip(self.length) {
            Some((winner, length)) => format!(
                "{starter} starts, and {} wins. Play lasts {} if the loser holds out.",
                self.titles[winner],
                counted(length, "move")
            ),
            None => format!("{starter} starts and can keep the draw, but cannot force a win."),
        }
    }

    /// What is said at a node that has no children.
    pub fn ending(&self, node: &Node) -> Option<String> {
        Some(match node.state {
            State::Shown if !node.children.is_empty() => return None,
            State::Shown => format!(
                "{} wins",
                self.titles[if self.misere { node.mover } else { node.mover.other() }]
            ),
            State::Repeated => "as shown elsewhere".into(),
            State::Cut(Some(length)) => format!("{} more", counted(length, "move")),
            State::Cut(None) => "and so on".into(),
        })
    }

    fn add_lines(&self, node: &Node, margin: &str, lines: &mut Vec<String>) {
        for place in node.children.clone() {
            let child = &self.nodes[place];
            let is_last = place + 1 == node.children.end && node.hidden == 0;
            let (joint, rail) = if is_last { ("└─", "  ") } else { ("├─", "│ ") };
            let made = child.made.as_ref().map_or(String::new(), |made| format!(" {made}"));
            let ending = self.ending(child).map_or(String::new(), |own| format!("  ({own})"));
            let line =
                format!("{}:{made} → {}{ending}", self.titles[node.mover], name(&child.position));
            lines.push(format!("{margin}{joint} {}", one_line(&line)));
            self.add_lines(child, &format!("{margin}{rail} "), lines);
        }
        lines.extend(
            (node.hidden > 0)
                .then(|| format!("{margin}└─ … {}", counted(node.hidden, "more move"))),
        );
    }

    pub fn layout(&self) -> Document {
        let mut lines = vec![format!("  {}", one_line(&name(&self.nodes[0].position)))];
        self.add_lines(&self.nodes[0], "  ", &mut lines);
        Document::default().verbatim(lines.join("\n"))
    }
}
