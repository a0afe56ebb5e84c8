//! One subgame-perfect equilibrium that may mix. Each block is solved once, with the values of the
//! blocks after it, so play never depends on history. The method follows the number of players who
//! have a choice.

use std::sync::Arc;

use super::payoff_set::PayoffSet;
use super::stage::{StageGame, weighted};
use super::table::is_table;
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::model::strategic::StrategicGame;
use crate::solve::sequential::best_reply::best_sequences;
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::lemke;
use crate::solve::sequential::numbers::{add_to, product};
use crate::solve::sequential::sequence_form::{Exit, SequenceForm};
use crate::solve::sequential::subgames::Blocks;
use crate::solve::strategic::bimatrix::some_equilibria;
use crate::solve::{Checked, Solved};

/// Some players, each with a weight for each of their sequences. Only the ratios within a set
/// count.
type Weights = Vec<(usize, Vec<Rational>)>;

/// Gives `None` if a block in which three or more players choose has no pure equilibrium.
pub fn mixed(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Checked<Equilibrium>>> {
    let blocks = Blocks::new(game, budget)?;
    let mut memory = budget.allowance("the equilibrium");
    memory.hold(
        ((blocks.count() + 1) * game.players + game.graph.move_count()) * size_of::<Rational>(),
    )?;
    // A set with only one move keeps its 1.
    let mut profile = vec![Rational::ONE; game.graph.move_count()];
    let mut values = vec![Rational::ZERO; game.players];
    let mut form = SequenceForm::default();
    for index in 0..blocks.count() {
        blocks.report(index, budget)?;
        form.read(game, &blocks, index, budget)?;
        let block = Block { game, blocks: &blocks, index, form: &form, values: &values, budget };
        let Some(weights) = block.solve()? else { return Ok(None) };
        for (place, probability) in
            weights.iter().flat_map(|(player, own)| form.behaviour(game, *player, own))
        {
            memory.hold_digits(&probability)?;
            profile[place] = probability;
        }
        let value = block.value(&profile)?;
        value.iter().try_for_each(|payoff| memory.hold_digits(payoff))?;
        values.extend(value);
    }
    Equilibrium::subgame_perfect(
        game.clone(),
        profile,
        &values[blocks.count() * game.players..],
        budget,
    )
    .map(Some)
}

struct Block<'a> {
    game: &'a SequentialGame,
    blocks: &'a Blocks,
    index: usize,
    form: &'a SequenceForm,
    /// The first row of payoffs is that of `END`, and the others are those of the earlier blocks.
    values: &'a [Rational],
    budget: &'a Budget,
}

impl Block<'_> {
    fn solve(&self) -> Solved<Option<Weights>> {
        let form = self.form;
        let has_choice =
            |&player: &usize| form.sequence_count(player) > 1 + form.decisions(player).len();
        let movers: Vec<usize> = (0..self.game.players).filter(has_choice).collect();
        Ok(Some(match movers[..] {
            [] => Weights::new(),
            [player] => vec![(player, self.decide(player)?)],
            [first, second] => {
                movers.iter().copied().zip(self.two_movers([first, second])?).collect()
            }
            _ => return self.many_movers(),
        }))
    }

    fn decide(&self, player: usize) -> Solved<Vec<Rational>> {
        let mut credits = vec![Rational::ZERO; self.form.sequence_count(player)];
        let mut weights = credits.clone();
        for exit in self.form.exits() {
            self.budget.check()?;
            add_to(&mut credits[exit.sequences[player] as usize], &self.payoff(&exit, player));
        }
        for sequence in best_sequences(self.form.decisions(player), credits) {
            weights[sequence] = Rational::ONE;
        }
        Ok(weights)
    }

    fn two_movers(&self, movers: [usize; 2]) -> Solved<[Vec<Rational>; 2]> {
        if !is_table(self.form, self.game.players) {
            return lemke::equilibrium(
                self.form,
                movers,
                |exit, player| self.payoff(exit, player),
                self.budget,
            );
        }
        let shape = movers.map(|player| self.form.sequence_count(player) - 1);
        let mut cells = vec![[Rational::ZERO, Rational::ZERO]; shape[0] * shape[1]];
        for exit in self.form.exits() {
            self.budget.check()?;
            let [row, column] = movers.map(|player| exit.sequences[player] as usize - 1);
            cells[row * shape[1] + column] = movers.map(|player| self.payoff(&exit, player));
        }
        let table = StrategicGame::from_fn(shape.into(), |side, cell| {
            cells[cell[0] * shape[1] + cell[1]][side].clone()
        });
        let (found, _) = some_equilibria(&table, 1, self.budget)?;
        Ok([0, 1].map(|side| [&[Rational::ONE], &found[0].mixes[side][..]].concat()))
    }

    /// Only a pure equilibrium is looked for.
    fn many_movers(&self) -> Solved<Option<Weights>> {
        let &Self { game, blocks, index: block, form, .. } = self;
        let sets: Vec<PayoffSet> =
            form.exits().map(|exit| PayoffSet::only(self.after(&exit).into())).collect();
        let stage = StageGame { game, blocks, block, form, after: sets.iter().collect() };
        Ok(stage.solve(1, self.budget)?.points.first().map(|(_, play)| {
            let blank = |player| (player, vec![Rational::ZERO; form.sequence_count(player)]);
            let mut weights: Weights = (0..game.players).map(blank).collect();
            for ((player, decision), &index) in stage.decisions().zip(&play.moves) {
                weights[player].1[decision.sequences().start + index as usize] = Rational::ONE;
            }
            weights
        }))
    }

    fn value(&self, profile: &Profile) -> Solved<Vec<Rational>> {
        let plan_of = |player| self.form.plan(self.game, player, profile);
        let plans: Vec<Vec<Rational>> = (0..self.game.players).map(plan_of).collect();
        let mut value = vec![Rational::ZERO; self.game.players];
        for exit in self.form.exits() {
            self.budget.check()?;
            let shares =
                plans.iter().zip(exit.sequences).map(|(plan, &sequence)| &plan[sequence as usize]);
            let reach = shares.fold(Rational::ONE, |reach, share| product(&reach, share));
            for (player, total) in value.iter_mut().enumerate().filter(|_| !reach.is_zero()) {
                add_to(total, &product(&reach, &self.payoff(&exit, player)));
            }
        }
        Ok(value)
    }

    fn after(&self, exit: &Exit) -> &[Rational] {
        let row = self.blocks.rooted_at(exit.edge.to).map_or(0, |block| block + 1);
        &self.values[row * self.game.players..][..self.game.players]
    }

    /// The payoff is weighted by chance.
    fn payoff(&self, exit: &Exit, player: usize) -> Rational {
        weighted(exit, player, &self.after(exit)[player])
    }
}
