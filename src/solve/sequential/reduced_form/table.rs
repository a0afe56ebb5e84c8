//! Fills the strategic form at a cost of a few additions for each payoff, whatever the size of the
//! tree.
//!
//! A payment counts in a cell if each player's last move before it is in their plan. So payments
//! are summed by those last moves, and then the players are summed out in turn: layer k holds a sum
//! for each combination of last moves of the players from k on, given the plans of those before.
//! One plan differs from the next in few moves on average, and only their terms are taken out and
//! put in.

use std::mem::replace;

use rustc_hash::FxHashMap;

use super::{Plans, start_of};
use crate::math::linear::sparse::Lines;
use crate::math::{Allowance, Budget, Rational};
use crate::model::sequential::{Edge, SequentialGame, SetId};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::sequential::numbers::{add_to, pay, product, refund};
use crate::solve::sequential::walk::{Visit, Walk};

const CELLS_PER_REPORT: u64 = 4096;
/// A combination's entry in the index and its term take about this much.
const COMBINATION_BYTES: usize = 48;

pub fn fill(plans: &Plans, budget: &Budget) -> Solved<StrategicGame> {
    let players = plans.tree.players;
    let mut layers = Layers::new(&plans.tree, budget)?;
    let changes =
        (0..players).map(|player| changes(plans, player, budget)).collect::<Solved<Vec<_>>>()?;
    let shape: Vec<usize> = (0..players).map(|player| plans.of(player).len()).collect();
    let mut done = 0u64;
    let cells = shape.iter().product::<usize>() as u64;
    let mut memory = budget.allowance("the strategic form");
    StrategicGame::try_from_cells(shape, |profile, payoffs| {
        if done.is_multiple_of(CELLS_PER_REPORT) {
            budget.report("cells", done, Some(cells))?;
        }
        done += 1;
        // Since the last cell, one player has moved on to their next plan, and those after them
        // started again.
        for player in profile.iter().rposition(|&plan| plan > 0).unwrap_or(0)..players {
            budget.check()?;
            if profile[player] == 0 {
                layers.sums[player + 1].fill(Rational::ZERO);
            }
            changes[player]
                .line(profile[player])
                .iter()
                .for_each(|&change| layers.apply(player, change));
        }
        payoffs.clone_from_slice(&layers.sums[players]);
        payoffs.iter().try_for_each(|payoff| memory.hold_digits(payoff))
    })
}

/// A set with only one move is in every plan that allows it, so it can be passed over.
fn is_choice(tree: &SequentialGame, set: SetId) -> bool {
    tree.graph.moves(set).len() > 1
}

/// A change is the place of a move, and whether it is added or taken out.
type Change = (u32, bool);

/// Each line turns one of a player's plans into the next, starting from no plan at all.
fn changes(plans: &Plans, player: usize, budget: &Budget) -> Solved<Lines<bool>> {
    let graph = &plans.tree.graph;
    let mut all = Lines::default();
    let mut line = vec![(start_of(graph, player) as u32, true)];
    let mut previous = &[][..];
    for plan in plans.of(player) {
        budget.check()?;
        let shared = plan.iter().zip(previous).take_while(|(new, old)| new == old).count();
        for (moves, is_added) in [(previous, false), (plan, true)] {
            let choices = moves[shared..].iter().filter(|&&(set, _)| is_choice(&plans.tree, set));
            line.extend(choices.map(|&(set, index)| (graph.place(set, index) as u32, is_added)));
        }
        all.push(line.drain(..));
        previous = plan;
    }
    Ok(all)
}

struct Layers {
    players: usize,
    /// Each layer has a row of payoffs for each combination. The last layer has only the empty
    /// combination.
    sums: Vec<Vec<Rational>>,
    /// Each move or start lists the combinations that begin with it, and the rest of each in the
    /// next layer.
    terms: Vec<Vec<[u32; 2]>>,
}

impl Layers {
    fn new(tree: &SequentialGame, budget: &Budget) -> Solved<Self> {
        let graph = &tree.graph;
        let players = tree.players;
        let mut sums = vec![Vec::new(); players];
        sums.push(vec![Rational::ZERO; players]);
        let mut layers =
            Self { players, sums, terms: vec![Vec::new(); graph.move_count() + players] };
        let mut rows = FxHashMap::default();
        let mut memory = budget.allowance("the strategic form");
        let mut latest: Vec<usize> = (0..players).map(|player| start_of(graph, player)).collect();
        let mut record = |edge: Edge, probability: &Rational, latest: &[usize]| -> Solved<()> {
            let payoffs = &tree.step(edge).payoffs;
            memory.hold_digits(probability)?;
            if payoffs.iter().any(|payoff| !payoff.is_zero()) {
                let row = layers.row_of(latest, &mut rows, &mut memory)?;
                let sums = layers.sums[0][row * players..].iter_mut();
                sums.zip(payoffs)
                    .for_each(|(sum, payoff)| add_to(sum, &product(probability, payoff)));
            }
            Ok(())
        };
        record(tree.entry, &Rational::ONE, &latest)?;

        // An open node's state is chance's probability of it, and what undoes the move into it.
        let mut walk: Walk<(Rational, Option<(usize, usize)>)> = Walk::default();
        walk.enter(tree.entry.to, (Rational::ONE, None));
        while let Some(visit) = walk.advance(graph) {
            budget.check()?;
            match visit {
                Visit::Edge { node, index, edge, state: (reach, _) } => {
                    let probability = product(reach, &tree.step(edge).probability);
                    let undo = graph.set_of(node).filter(|&set| is_choice(tree, set)).map(|set| {
                        let player = graph.player(set);
                        (player, replace(&mut latest[player], graph.place(set, index)))
                    });
                    record(edge, &probability, &latest)?;
                    walk.enter(edge.to, (probability, undo));
                }
                Visit::Done((_, Some((player, earlier)))) => latest[player] = earlier,
                Visit::Done(_) => {}
            }
        }
        Ok(layers)
    }

    /// Finds the combination's row in the first layer. It is added if it is new, and so are its
    /// tails.
    fn row_of(
        &mut self,
        latest: &[usize],
        rows: &mut FxHashMap<[u32; 2], u32>,
        memory: &mut Allowance,
    ) -> Solved<usize> {
        let mut rest = 0;
        for (sums, &place) in self.sums.iter_mut().zip(latest).rev() {
            let unused = (sums.len() / self.players) as u32;
            let row = *rows.entry([place as u32, rest]).or_insert(unused);
            if row == unused {
                memory.hold(COMBINATION_BYTES + self.players * size_of::<Rational>())?;
                sums.resize(sums.len() + self.players, Rational::ZERO);
                self.terms[place].push([row, rest]);
            }
            rest = row;
        }
        Ok(rest as usize)
    }

    fn apply(&mut self, player: usize, (place, is_added): Change) {
        let (before, after) = self.sums.split_at_mut(player + 1);
        for &[row, rest] in &self.terms[place as usize] {
            let term = &before[player][row as usize * self.players..][..self.players];
            let sums = &mut after[0][rest as usize * self.players..][..self.players];
            if is_added { pay(sums, term) } else { refund(sums, term) }
        }
    }
}
