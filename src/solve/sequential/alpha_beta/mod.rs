//! The value of a zero-sum game of perfect information, by alpha-beta search with a table (Knuth and
//! Moore, 1975).
//!
//! Each node keeps a floor for each player: what they are sure to gain from there on. A search of a
//! node ends once a floor shows that the opponent would avoid it. With good moves first, that visits
//! about the square root of the tree. Nothing is cut below a draw of chance. The moves that raised
//! the floors are two strategies, which `check` plays out against every reply.

mod check;
#[cfg(test)]
mod tests;

use crate::math::{Budget, Failure, Rational};

/// Equal nodes have one number, and the numbers count up from 0.
pub type NodeId = u32;

const NODES_PER_REPORT: usize = 4096;

/// A game that is played out on demand, depth first.
pub trait Tree {
    type Error: From<Failure>;

    fn start(&mut self) -> Result<Arrival, Self::Error>;
    /// Opens the node that was reached last. It has at least one branch.
    fn open(&mut self) -> Result<Fork, Self::Error>;
    /// This and `close` concern the node that was opened last.
    fn take(&mut self, branch: usize) -> Result<Arrival, Self::Error>;
    fn close(&mut self);
    /// The bytes that it needs to tell its nodes apart.
    fn memory(&self) -> usize;
}

pub struct Arrival {
    /// The first player gains this on the way, and the second loses it.
    pub gain: Rational,
    pub probability: Rational,
    /// There is no node where play has ended.
    pub node: Option<NodeId>,
}

impl Arrival {
    fn gain_of(&self, player: usize) -> Rational {
        if player == 0 { self.gain.clone() } else { -&self.gain }
    }
}

#[derive(Clone, Copy)]
pub struct Fork {
    /// Chance is `None`.
    pub mover: Option<usize>,
    pub branches: usize,
}

/// A number for each player, with `None` below every number.
type Floors = [Option<Rational>; 2];

/// For each node and player: `None` if their strategy does not cover it, and otherwise the branch
/// that they take if it is their turn.
type Strategies = Vec<[Option<u32>; 2]>;

struct Visit {
    arrival: Arrival,
    fork: Fork,
    /// This branch is tried first.
    favourite: usize,
    taken: usize,
    /// What each player is sure of already, here or by avoiding this node.
    assured: Floors,
    /// The floors that the branches so far give.
    found: Floors,
    best_branch: usize,
}

struct Search<'a, T> {
    tree: &'a mut T,
    /// These floors hold at every node.
    least: Floors,
    floors: Vec<Floors>,
    strategies: Strategies,
    budget: &'a Budget,
    visits: usize,
}

/// `least` is what each player is sure to gain from any node on, if that is known.
pub fn value<T: Tree>(
    tree: &mut T,
    least: Option<[Rational; 2]>,
    budget: &Budget,
) -> Result<Rational, T::Error> {
    let least = least.map_or([None, None], |floors| floors.map(Some));
    let mut search =
        Search { tree, least, floors: Vec::new(), strategies: Vec::new(), budget, visits: 0 };
    let [value, _] = search.run()?;
    let value = value.ok_or(Failure::Unverified(check::WHAT))?;
    let Search { tree, least, strategies, floors, .. } = search;
    drop(floors);
    check::confirm(tree, &value, &strategies, &least, budget)?;
    Ok(value)
}

/// Whether one player is sure of so much that the other, who has `assured`, would go elsewhere.
fn is_cut(floor: &Option<Rational>, assured: &Option<Rational>) -> bool {
    matches!((floor, assured), (Some(floor), Some(assured)) if !(floor + assured).is_negative())
}

impl Visit {
    fn branch(&self, turn: usize) -> usize {
        match turn {
            0 => self.favourite,
            _ if turn <= self.favourite => turn - 1,
            _ => turn,
        }
    }

    fn is_done(&self) -> bool {
        self.taken == self.fork.branches
            || self
                .fork
                .mover
                .is_some_and(|mover| is_cut(&self.found[mover], &self.assured[1 - mover]))
    }

    /// `floors` are those of the latest branch, with what is gained on the way.
    fn consider(&mut self, mut floors: Floors, probability: &Rational) {
        let Some(mover) = self.fork.mover else {
            for (total, floor) in self.found.iter_mut().zip(floors) {
                let earlier = if self.taken == 1 { Some(Rational::ZERO) } else { total.take() };
                *total = earlier.zip(floor).map(|(earlier, floor)| earlier + floor * probability);
            }
            return;
        };
        if floors[mover] > self.found[mover] {
            self.best_branch = self.branch(self.taken - 1);
            self.found[mover] = floors[mover].take();
            if self.found[mover] > self.assured[mover] {
                self.assured[mover].clone_from(&self.found[mover]);
            }
        }
        let other = 1 - mover;
        if self.taken == 1 || floors[other] < self.found[other] {
            self.found[other] = floors[other].take();
        }
    }
}

impl<T: Tree> Search<'_, T> {
    fn run(&mut self) -> Result<Floors, T::Error> {
        let mut path = Vec::<Visit>::new();
        let mut arrival = self.tree.start()?;
        loop {
            let assured = match path.last() {
                Some(visit) if visit.fork.mover.is_some() => [0, 1]
                    .map(|player| Some(visit.assured[player].as_ref()? - arrival.gain_of(player))),
                _ => [None, None],
            };
            let mut finished = match arrival.node.filter(|&node| self.needs_visit(node, &assured)) {
                Some(node) => {
                    path.push(self.visit(node, arrival, assured)?);
                    None
                }
                None => Some(arrival),
            };
            while let Some(arrival) = finished.take() {
                let floors = [0, 1].map(|player| match arrival.node {
                    Some(node) => {
                        Some(self.floors[node as usize][player].as_ref()? + arrival.gain_of(player))
                    }
                    None => Some(arrival.gain_of(player)),
                });
                let Some(visit) = path.last_mut() else { return Ok(floors) };
                visit.consider(floors, &arrival.probability);
                finished = path.pop_if(|visit| visit.is_done()).map(|visit| self.leave(visit));
            }
            let visit = path.last_mut().expect("a node has branches left");
            arrival = self.tree.take(visit.branch(visit.taken))?;
            visit.taken += 1;
        }
    }

    fn needs_visit(&mut self, node: NodeId, assured: &Floors) -> bool {
        let node = node as usize;
        if node >= self.floors.len() {
            self.floors.resize(node + 1, self.least.clone());
            self.strategies.resize(node + 1, [None; 2]);
        }
        let [first, second] = &self.floors[node];
        !(is_cut(first, second) || is_cut(first, &assured[1]) || is_cut(second, &assured[0]))
    }

    fn visit(
        &mut self,
        node: NodeId,
        arrival: Arrival,
        assured: Floors,
    ) -> Result<Visit, T::Error> {
        self.visits += 1;
        self.budget.check().map_err(Failure::from)?;
        if self.visits.is_multiple_of(NODES_PER_REPORT) {
            let bytes = self.tree.memory()
                + size_of_val(&self.floors[..])
                + size_of_val(&self.strategies[..]);
            self.budget.afford("the stages of the search", bytes)?;
            self.budget.report("stages", self.floors.len() as u64, None).map_err(Failure::from)?;
        }
        let fork = self.tree.open()?;
        let node = node as usize;
        let favourite =
            fork.mover.and_then(|mover| self.strategies[node][mover]).unwrap_or(0) as usize;
        let assured =
            [0, 1].map(|player| (&assured[player]).max(&self.floors[node][player]).clone());
        Ok(Visit {
            arrival,
            fork,
            favourite,
            taken: 0,
            assured,
            found: [None, None],
            best_branch: 0,
        })
    }

    fn leave(&mut self, Visit { arrival, fork, taken, found, best_branch, .. }: Visit) -> Arrival {
        self.tree.close();
        let node = arrival.node.expect("only a node is visited") as usize;
        for (player, floor) in found.into_iter().enumerate() {
            let is_proved = fork.mover == Some(player) || taken == fork.branches;
            if is_proved && floor > self.floors[node][player] {
                self.floors[node][player] = floor;
                self.strategies[node][player] = Some(best_branch as u32);
            }
        }
        arrival
    }
}
