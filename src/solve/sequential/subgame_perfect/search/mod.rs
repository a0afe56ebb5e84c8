//! The pure equilibria of a block with hidden information, by backtracking over the moves at its
//! sets.
//!
//! The search first settles the path of play, and then the threats: the sets that one player's
//! deviation reaches. Other sets do not matter. After each step, bounds on payoffs rule out moves.
//! A path whose payoffs are known already is dropped, and threats are varied only while that could
//! add payoffs. The problem is NP-hard, so the effort is bounded.

mod candidates;
mod pruning;
mod tree;

use self::candidates::Candidates;
use self::pruning::Pruner;
use self::tree::BlockTree;
use super::continuations;
use super::payoff_set::{PayoffCollector, PurePlay};
use super::stage::{StageGame, weighted};
use crate::math::{Allowance, Rational};
use crate::solve::Solved;
use crate::solve::sequential::numbers::{RATIONAL_STEPS, add_to};
use crate::solve::sequential::sequence_form::Exit;

pub fn gather(
    stage: &StageGame,
    found: &mut PayoffCollector<PurePlay>,
    allowance: &mut Allowance,
) -> Solved<()> {
    let tree = BlockTree::new(stage, allowance.budget())?;
    let mut search = Search {
        stage,
        exits: stage.form.exits().collect(),
        tree: &tree,
        candidates: Candidates::new(&tree),
        pruner: Pruner::new(stage, &tree, allowance.budget())?,
        failures: vec![1; tree.choices.len()],
        branches: Vec::new(),
    };
    let has_one_value = has_one_value(stage);
    loop {
        search.examine(found, allowance)?;
        if (has_one_value && found.count() > 0) || !search.take_next_branch() {
            return Ok(());
        }
        if found.count() >= found.width {
            found.is_complete = false;
            return Ok(());
        }
    }
}

/// All equilibria pay the same to a lone player, and to two players with a constant sum.
fn has_one_value(stage: &StageGame) -> bool {
    let mut totals = stage
        .exits()
        .map(|(exit, after)| exit.payoffs.iter().chain(after.payoffs(0)).sum::<Rational>());
    stage.after.iter().all(|set| set.points.len() == 1)
        && match stage.game.players {
            1 => true,
            2 => totals.next().is_some_and(|first| totals.all(|total| total == first)),
            _ => false,
        }
}

struct Search<'a> {
    stage: &'a StageGame<'a>,
    exits: Vec<Exit<'a>>,
    tree: &'a BlockTree,
    candidates: Candidates<'a>,
    pruner: Pruner<'a>,
    /// Each choice counts 1, and 1 more for each move fixed there that failed at once.
    failures: Vec<u64>,
    branches: Vec<Branch>,
}

struct Branch {
    choice: usize,
    next_move: usize,
    /// The candidates had this mark before any move was fixed here.
    mark: usize,
    is_threat: bool,
}

impl Search<'_> {
    /// Opens a branch at the current candidates, unless they fail or leave nothing open that
    /// matters.
    fn examine(
        &mut self,
        found: &mut PayoffCollector<PurePlay>,
        allowance: &mut Allowance,
    ) -> Solved<()> {
        let latest = self.branches.last().map(|branch| branch.choice);
        if !self.pruner.prune(&mut self.candidates, latest, allowance)? {
            latest.into_iter().for_each(|choice| self.failures[choice] += 1);
            return Ok(());
        }
        if !self.branches.last().is_some_and(|branch| branch.is_threat) {
            let (open, reached) = self.candidates.follow_play();
            if let Some(choice) = self.most_pressing(open.into_iter()) {
                self.open(choice, false);
                return Ok(());
            }
            allowance.spend(reached.len() * self.stage.game.players * RATIONAL_STEPS)?;
            if self.only_payoffs(&reached).is_some_and(|payoffs| found.contains(&payoffs)) {
                return Ok(());
            }
        }
        if let Some(choice) = self.most_pressing(self.pruner.open_threats()) {
            self.open(choice, true);
        } else if continuations::gather(
            self.stage,
            &self.candidates.first_moves(),
            found,
            allowance,
        )? {
            while self.branches.pop_if(|branch| branch.is_threat).is_some() {}
        }
        Ok(())
    }

    /// Picks the choice with the fewest candidates for each failure, so that a hopeless one comes
    /// early.
    fn most_pressing(&self, choices: impl Iterator<Item = usize>) -> Option<usize> {
        let weight = |choice: usize, other: usize| {
            self.candidates.count(choice) as u64 * self.failures[other]
        };
        choices.min_by(|&first, &second| {
            (weight(first, second), first).cmp(&(weight(second, first), second))
        })
    }

    /// Adds up what the exits pay, unless one of them has a choice of continuations.
    fn only_payoffs(&self, reached: &[usize]) -> Option<Vec<Rational>> {
        let mut totals = vec![Rational::ZERO; self.stage.game.players];
        for &exit in reached {
            let [(afterwards, _)] = &*self.stage.after[exit].points else { return None };
            for (player, total) in totals.iter_mut().enumerate() {
                add_to(total, &weighted(&self.exits[exit], player, &afterwards[player]));
            }
        }
        Some(totals)
    }

    fn open(&mut self, choice: usize, is_threat: bool) {
        let next_move = self.tree.choices[choice].moves.start;
        self.branches.push(Branch { choice, next_move, mark: self.candidates.mark(), is_threat });
    }

    /// Fixes the next move of the deepest branch that has one left.
    fn take_next_branch(&mut self) -> bool {
        while let Some(branch) = self.branches.last_mut() {
            self.candidates.restore(branch.mark);
            let mut untried = branch.next_move..self.tree.choices[branch.choice].moves.end;
            if let Some(next) = untried.find(|&next| self.candidates.allows(next)) {
                branch.next_move = next + 1;
                self.candidates.fix(next);
                return true;
            }
            self.branches.pop();
        }
        false
    }
}
