//! The pure subgame-perfect equilibria, one for each vector of payoffs.
//!
//! Each subgame gets the set of payoffs that its equilibria can give, and each edge into it picks
//! from the set on its own, so play may depend on history (as in Abreu, Pearce and Stacchetti,
//! 1990). Sets can grow exponentially. Under a limit they are thinned, which loses equilibria but
//! invents none, and the pass is repeated with wider sets until it finds enough or has left nothing
//! out.

use std::sync::Arc;

use super::assembly::assemble;
use super::payoff_set::{PAYOFF_SETS, PayoffSet};
use super::splitting::Copies;
use super::stage::StageGame;
use crate::math::parallel::prelude::*;
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::sequence_form::SequenceForm;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::{Checked, Solved};

/// Each pass keeps this many times as many payoff vectors as the one before.
const WIDENING: usize = 4;

/// Finds all of them, or any `limit` if there are more, in falling lexicographic order of payoffs.
pub fn pure(
    game: &Arc<SequentialGame>,
    limit: Option<usize>,
    budget: &Budget,
) -> Solved<Vec<Checked<Equilibrium>>> {
    let blocks = Blocks::new(game, budget)?;
    let limit = limit.unwrap_or(usize::MAX);
    if limit == 0 {
        return Ok(Vec::new());
    }
    let Some(root) = blocks.count().checked_sub(1) else {
        let nothing = vec![Rational::ZERO; game.players];
        return Ok(vec![Equilibrium::subgame_perfect(
            game.clone(),
            Profile::new(),
            &nothing,
            budget,
        )?]);
    };
    let mut width = limit;
    let subgames = loop {
        match Subgames::solve(game, &blocks, width, budget)? {
            None => return Ok(Vec::new()),
            Some(found)
                if found.sets[root].is_complete || found.sets[root].points.len() >= limit =>
            {
                break found;
            }
            Some(_) => width = width.saturating_mul(WIDENING),
        }
    };

    let set = &subgames.sets[root];
    let mut points: Vec<usize> = (0..set.points.len()).collect();
    points.par_sort_unstable_by(|&first, &second| set.payoffs(second).cmp(set.payoffs(first)));
    points.truncate(limit);
    let mut memory = budget.allowance("the list of equilibria");
    let numbers = game.graph.move_count() + game.players;
    memory.hold(points.len() * (size_of::<Equilibrium>() + numbers * size_of::<Rational>()))?;
    let mut copies = Copies::new(game, &blocks, memory);
    let checked = |(done, &point): (usize, &usize)| {
        budget.report("equilibria", done as u64, Some(points.len() as u64))?;
        let (game, profile) = copies.realise(&assemble(&subgames, point, budget)?, budget)?;
        Equilibrium::subgame_perfect(game, profile, set.payoffs(point), budget)
    };
    points.iter().enumerate().map(checked).collect()
}

pub struct Subgames<'a> {
    pub game: &'a SequentialGame,
    pub blocks: &'a Blocks,
    /// There is one set for each block.
    pub sets: Vec<PayoffSet>,
    ending: PayoffSet,
}

impl<'a> Subgames<'a> {
    /// Gives `None` if some subgame certainly has no pure equilibrium.
    fn solve(
        game: &'a SequentialGame,
        blocks: &'a Blocks,
        width: usize,
        budget: &Budget,
    ) -> Solved<Option<Self>> {
        let ending = PayoffSet::only(vec![Rational::ZERO; game.players]);
        let mut subgames = Self { game, blocks, sets: Vec::new(), ending };
        let mut form = SequenceForm::default();
        let mut memory = budget.allowance(PAYOFF_SETS);
        for block in 0..blocks.count() {
            blocks.report(block, budget)?;
            let set = subgames.stage(block, &mut form, budget)?.solve(width, budget)?;
            if set.is_complete && set.points.is_empty() {
                return Ok(None);
            }
            set.hold_in(&mut memory)?;
            subgames.sets.push(set);
        }
        Ok(Some(subgames))
    }

    /// Reads the block into `form`. The blocks that it leads to must be solved.
    pub fn stage<'b>(
        &'b self,
        block: usize,
        form: &'b mut SequenceForm,
        budget: &Budget,
    ) -> Solved<StageGame<'b>> {
        let game = self.game;
        let blocks = self.blocks;
        form.read(game, blocks, block, budget)?;
        let set_at = |node| blocks.rooted_at(node).map_or(&self.ending, |next| &self.sets[next]);
        let after = form.exits().map(|exit| set_at(exit.edge.to)).collect();
        Ok(StageGame { game, blocks, block, form, after })
    }
}
