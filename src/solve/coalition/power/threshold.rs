//! Voting and bankruptcy games in one form, in which a player's marginal contribution depends only
//! on their weight and on how far those before them are from a limit.
//!
//! A game and its dual have the same Shapley and Banzhaf values, so the limit is at most about half
//! the total. Players of no weight change no one's value and are left out.

use super::{Index, halves, totals};
use crate::math::{Budget, Failure, Integer, Rational};
use crate::model::coalition::{Allocation, Bankruptcy, Voting};
use crate::solve::Solved;
use crate::solve::coalition::weights::{Class, WholeVoting, classes, in_whole_units};

/// A chance has about 1.44 bits for each player.
const CHANCE_BYTES_PER_PLAYER: f64 = 0.18;
/// Counting is not started where it would take more than a few minutes.
const MAX_NANOSECONDS: f64 = 300e9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prize {
    /// Whoever takes the total up to the limit gets 1.
    Vote,
    /// Each gets their weight, or what is left of the limit.
    Claim,
}

/// Weights are from 1 to the limit, which is within their total.
pub struct Threshold {
    pub prize: Prize,
    pub classes: Vec<Class>,
    pub limit: Integer,
}

/// A rough forecast, to choose a method by.
pub struct Cost {
    pub nanoseconds: f64,
    pub bytes: f64,
}

/// Gives `None` where counting would take too much time or memory.
pub fn of_voting(voting: &Voting, index: Index, budget: &Budget) -> Solved<Option<Allocation>> {
    let mut whole = WholeVoting::new(voting, budget)?;
    let blocking = whole.total() - &whole.quota + Integer::ONE;
    if blocking < whole.quota {
        let weights = whole.weights.into_iter().map(Rational::from).collect();
        whole = WholeVoting::new(&Voting { weights, quota: blocking.into() }, budget)?;
    }
    let game =
        Threshold { prize: Prize::Vote, classes: classes(&whole.weights), limit: whole.quota };
    game.allocation(voting.weights.len(), index, budget)
}

/// Gives `None` where counting would take too much time or memory.
pub fn of_bankruptcy(
    bankruptcy: &Bankruptcy,
    index: Index,
    budget: &Budget,
) -> Solved<Option<Allocation>> {
    let claims = &bankruptcy.claims;
    let shortfall = bankruptcy.shortfall();
    // Losses are shared by the same rule as awards.
    let shares_losses = shortfall < bankruptcy.estate;
    let amount = if shares_losses { &shortfall } else { &bankruptcy.estate };
    let capped =
        Vec::from_iter(claims.iter().chain([amount]).map(|claim| claim.min(amount).clone()));
    let (mut weights, unit) = in_whole_units(&capped, budget)?;
    let limit = weights.pop().expect("the amount comes last");
    let game = Threshold { prize: Prize::Claim, classes: classes(&weights), limit };
    let award = |(share, claim): (Rational, &Rational)| {
        if shares_losses { claim - share * &unit } else { share * &unit }
    };
    let shares = game.allocation(claims.len(), index, budget)?;
    Ok(shares.map(|shares| shares.into_iter().zip(claims).map(award).collect()))
}

impl Threshold {
    pub fn players(&self) -> usize {
        self.classes.iter().map(|class| class.members.len()).sum()
    }

    fn allocation(
        &self,
        players: usize,
        index: Index,
        budget: &Budget,
    ) -> Solved<Option<Allocation>> {
        let Some(shares) = self.shares(index, budget)? else { return Ok(None) };
        let mut allocation = vec![Rational::ZERO; players];
        for (class, share) in self.classes.iter().zip(shares) {
            class.members.iter().for_each(|&player| allocation[player] = share.clone());
        }
        Ok(Some(allocation))
    }

    /// What a member of each class gets.
    fn shares(&self, index: Index, budget: &Budget) -> Solved<Option<Vec<Rational>>> {
        let players = self.players();
        let whole = if self.prize == Prize::Vote { Integer::ONE } else { self.limit.clone() };
        match (self.classes.len(), index) {
            (0, _) => return Ok(Some(Vec::new())),
            (1, Index::Shapley) => {
                return Ok(Some(vec![Rational::from_integers(whole, players.into())]));
            }
            _ => {}
        }

        let chance_bytes = index.rank(players) as f64 * players as f64 * CHANCE_BYTES_PER_PLAYER;
        let time = |cost: Cost| {
            let fits = cost.bytes + chance_bytes <= budget.memory_allowance() as f64
                && cost.nanoseconds <= MAX_NANOSECONDS;
            fits.then_some(cost.nanoseconds)
        };
        let count =
            match (totals::cost(self, index).and_then(time), time(halves::cost(self, index))) {
                (None, None) => return Ok(None),
                (Some(by_totals), by_halves) if by_halves.is_none_or(|other| by_totals < other) => {
                    totals::count
                }
                _ => halves::count,
            };
        let denominator = index.denominator(players, budget)?;
        let numerators =
            count(self, index, &index.chances(players, &denominator, budget)?, budget)?;

        let paid =
            numerators.iter().zip(&self.classes).map(|(share, class)| share * class.members.len());
        if index == Index::Shapley && paid.sum::<Integer>() != whole * &denominator {
            return Err(Failure::Unverified("a Shapley value"));
        }
        let share =
            |top| Ok(budget.check().map(|()| Rational::from_integers(top, denominator.clone()))?);
        numerators.into_iter().map(share).collect::<Solved<_>>().map(Some)
    }
}
