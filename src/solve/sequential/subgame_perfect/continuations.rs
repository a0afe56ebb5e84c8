//! The payoffs that fixed pure moves in a block can give, over all continuations that keep them
//! stable.
//!
//! Chance leads to several exits, and each picks its own continuation. A dynamic program adds one
//! exit at a time. Its states are the distinct sums so far, together with what is still owed at
//! each decision whose player would deviate if promised only their worst. The cost is that of the
//! states times the continuations.

use super::incentives::{Deviators, Incentives};
use super::payoff_set::{PAYOFF_SETS, PayoffCollector, PayoffSet, PurePlay};
use super::stage::{StageGame, weighted};
use crate::math::{Allowance, Rational};
use crate::solve::Solved;
use crate::solve::sequential::numbers::{RATIONAL_STEPS, add_to, pay, product};
use crate::solve::sequential::sequence_form::Exit;

/// Storing a state and looking it up count for this many steps.
const STATE_STEPS: usize = 32;

/// Says whether every choice of continuations was stable, so that no other threats could add to
/// `found`.
pub fn gather(
    stage: &StageGame,
    moves: &[u32],
    found: &mut PayoffCollector<PurePlay>,
    allowance: &mut Allowance,
) -> Solved<bool> {
    let players = stage.game.players;
    allowance.spend(stage.after.len() * players * RATIONAL_STEPS)?;
    let incentives = Incentives::new(stage, moves, None, allowance.budget())?;
    let path: Vec<_> =
        stage.exits().filter(|(exit, _)| incentives.deviators(exit) == Deviators::Nobody).collect();
    let mut debts = Debts::new(stage, &incentives);
    let mut start = vec![Rational::ZERO; players];
    for (exit, after) in &path {
        let is_settled = after.points.len() == 1;
        for (player, total) in start.iter_mut().enumerate() {
            let afterwards = if is_settled { after.worst(player) } else { &Rational::ZERO };
            add_to(total, &weighted(exit, player, afterwards));
        }
        let served = if is_settled { Vec::new() } else { debts.served_by(exit) };
        allowance.spend((players + served.len()) * RATIONAL_STEPS)?;
        for debt in served {
            let debt = &mut debts.all[debt];
            debt.payable += debt.most_from(exit, after);
        }
    }
    if debts.all.iter().any(|debt| debt.amount > debt.payable) {
        return Ok(false);
    }
    start.extend(debts.all.iter().map(|debt| debt.amount.clone()));

    let mut sums = Sums { players, debts, states: vec![start], all_are_stable: true };
    let mut trail = Vec::new();
    let mut memory = allowance.budget().allowance(PAYOFF_SETS);
    for (place, (exit, after)) in
        path.iter().enumerate().filter(|(_, (_, after))| after.points.len() > 1)
    {
        let (states, is_complete) = sums.extended(exit, after, found.width, allowance)?.finish();
        found.is_complete &= is_complete;
        memory.hold(states.len() * size_of::<Link>())?;
        let links: Vec<Link>;
        (sums.states, links) = states.into_iter().unzip();
        trail.push((place, links));
    }
    found.witness_bytes = (moves.len() + path.len()) * size_of::<u32>();
    for (mut index, mut state) in sums.states.into_iter().enumerate() {
        allowance.spend(STATE_STEPS + path.len())?;
        state.truncate(players);
        found.add(state, || {
            let mut picks = vec![0; path.len()];
            for (place, links) in trail.iter().rev() {
                (picks[*place], index) = (links[index].pick, links[index].state as usize);
            }
            PurePlay { moves: moves.into(), picks: picks.into() }
        })?;
    }
    Ok(sums.all_are_stable)
}

/// The state that a state came from, and by which continuation.
struct Link {
    state: u32,
    pick: u32,
}

struct Sums {
    players: usize,
    debts: Debts,
    /// A state is a payoff for each player, and then what is left of each debt.
    states: Vec<Vec<Rational>>,
    all_are_stable: bool,
}

impl Sums {
    fn extended(
        &mut self,
        exit: &Exit,
        after: &PayoffSet,
        width: usize,
        allowance: &mut Allowance,
    ) -> Solved<PayoffCollector<Link>> {
        let served = self.debts.served_by(exit);
        for &debt in &served {
            let debt = &mut self.debts.all[debt];
            debt.payable -= debt.most_from(exit, after);
        }
        let every_point: Vec<usize> = (0..after.points.len()).collect();
        let mut next = PayoffCollector::new(width, allowance.budget());
        for (index, state) in self.states.iter().enumerate() {
            // Once enough sums are known, only a new extreme would be kept.
            for &pick in if next.is_complete { &every_point } else { after.extreme_points() } {
                allowance.spend(STATE_STEPS + state.len() * RATIONAL_STEPS)?;
                let mut sum = state.clone();
                let afterwards = after.payoffs(pick);
                let shares: Vec<Rational> =
                    afterwards.iter().map(|payoff| product(exit.probability, payoff)).collect();
                pay(&mut sum, &shares);
                let is_stable = served.iter().all(|&debt| {
                    let left = &mut sum[self.players + debt];
                    let Debt { player, payable, .. } = &self.debts.all[debt];
                    let paid = &shares[*player] - product(exit.probability, after.worst(*player));
                    *left = (&*left - paid).max(Rational::ZERO);
                    *left <= *payable
                });
                self.all_are_stable &= is_stable;
                if is_stable {
                    next.add(sum, || Link { state: index as u32, pick: pick as u32 })?;
                }
            }
        }
        Ok(next)
    }
}

/// What the exits below one decision must give its player beyond their worst, weighted by chance.
struct Debt {
    player: usize,
    amount: Rational,
    /// The exits that are still to be added can give at most this.
    payable: Rational,
    /// This is the nearest debt at an earlier decision of the player.
    outer: Option<usize>,
}

impl Debt {
    fn most_from(&self, exit: &Exit, after: &PayoffSet) -> Rational {
        exit.probability * (after.best(self.player) - after.worst(self.player))
    }
}

struct Debts {
    all: Vec<Debt>,
    /// Each sequence of each player has the last debt on the way to it.
    innermost: Vec<Vec<Option<usize>>>,
}

impl Debts {
    fn new(stage: &StageGame, incentives: &Incentives) -> Self {
        let blank = |player| vec![None; stage.form.sequence_count(player)];
        let mut debts =
            Self { all: Vec::new(), innermost: (0..stage.game.players).map(blank).collect() };
        for (player, decision) in stage.decisions() {
            let mut last = debts.innermost[player][decision.parent as usize];
            if let Some(amount) = incentives.shortfall(player, decision) {
                debts.all.push(Debt { player, amount, payable: Rational::ZERO, outer: last });
                last = Some(debts.all.len() - 1);
            }
            debts.innermost[player][decision.sequences()].fill(last);
        }
        debts
    }

    fn served_by(&self, exit: &Exit) -> Vec<usize> {
        let lasts = self
            .innermost
            .iter()
            .zip(exit.sequences)
            .map(|(own, &sequence)| own[sequence as usize]);
        lasts.flat_map(|last| std::iter::successors(last, |&debt| self.all[debt].outer)).collect()
    }
}
