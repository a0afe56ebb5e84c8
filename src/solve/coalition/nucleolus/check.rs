//! Proves that an allocation is the nucleolus, with no floats and no linear programs.
//!
//! A table is checked by the criterion of Kohlberg (1971), which asks that the coalitions at or
//! above each excess be balanced: that no transfer help some of them and harm none. It is enough to
//! show this for a few coalitions at each level, up to the span of those before, provided that
//! every coalition above the level lies in that span and that the span ends up whole. The weights
//! are given, so the cost is one exact pass however many coalitions tie.
//!
//! A closed form is checked by a property that only the nucleolus has, in time linear in the
//! players.

use itertools::Itertools;

use super::{Among, Nucleolus};
use crate::math::{Budget, Rational};
use crate::model::coalition::{Bankruptcy, CoalitionGame, Voting, WorthTable, members};
use crate::solve::checked::require;
use crate::solve::coalition::check::{Transfers, excesses_from, gain};
use crate::solve::{Claim, Solved};

const WHAT: &str = "the nucleolus";

impl Claim<(&WorthTable, Among)> for Nucleolus {
    fn check(&self, &(table, among): &(&WorthTable, Among), budget: &Budget) -> Solved<()> {
        let Self { allocation, epsilon, stages } = self;
        require(allocation.len() == table.players(), WHAT)?;
        let excess = |mask: usize| {
            &table.worths()[mask]
                - members(mask).map(|player| &allocation[player]).sum::<Rational>()
        };
        let has_floors = among == Among::Imputations;
        let is_short = |player: usize| has_floors && excess(1 << player).is_positive();
        require(excess(table.everyone()).is_zero() && !(0..table.players()).any(is_short), WHAT)?;

        let lowest = stages.last().map(|stage| stage.level.clone()).unwrap_or_default();
        let mut free = Transfers::new(table);
        let mut ceilings = Vec::new();
        for stage in stages {
            let weighted = || stage.weights.iter().chain(&stage.floors);
            let is_neutral = |transfer: &[i64]| {
                let gains = weighted()
                    .map(|(mask, weight)| weight * Rational::whole(gain(transfer, *mask)));
                gains.sum::<Rational>().is_zero()
            };
            let is_floor =
                |mask: usize| has_floors && mask.is_power_of_two() && excess(mask).is_zero();
            let is_balanced = stage.weights.iter().any(|&(mask, _)| free.can_change(mask))
                && stage.weights.iter().all(|&(mask, _)| excess(mask) == stage.level)
                && stage.floors.iter().all(|&(mask, _)| is_floor(mask))
                && weighted().all(|(_, weight)| weight.is_positive())
                && free.basis.iter().all(|transfer| is_neutral(transfer));
            require(is_balanced, WHAT)?;
            ceilings.push((&stage.level - &lowest, free.clone()));
            weighted().for_each(|&(mask, _)| free.fix(mask));
        }
        let are_falling = stages.is_sorted_by(|earlier, later| earlier.level >= later.level);
        let highest = stages.first().map_or(&lowest, |stage| &stage.level);
        require(free.basis.is_empty() && are_falling && epsilon == highest, WHAT)?;

        let mut is_settled = true;
        excesses_from(&lowest, table, allocation, budget, |mask, height| {
            // Spans only grow, so the first level below the excess is the one to ask.
            let first_below =
                ceilings.get(ceilings.partition_point(|(ceiling, _)| *ceiling >= height));
            is_settled &= first_below.is_none_or(|(_, free)| !free.can_change(mask));
        })?;
        require(is_settled, WHAT)
    }
}

/// Where a game's structure gives the answer, the nucleolus is also the prenucleolus.
impl Claim<CoalitionGame> for Nucleolus {
    fn check(&self, game: &CoalitionGame, _: &Budget) -> Solved<()> {
        let is_efficient = self.allocation.len() == game.players()
            && self.allocation.iter().sum::<Rational>() == game.total_worth();
        require(
            is_efficient
                && match game {
                    _ if game.players() == 1 => self.epsilon.is_zero(),
                    CoalitionGame::Bankruptcy(bankruptcy) => self.is_consistent(bankruptcy),
                    CoalitionGame::Voting(voting) => self.favours_vetoes_alike(voting),
                    CoalitionGame::Table(_) => false,
                },
            WHAT,
        )
    }
}

/// The game has only one imputation, which gives each player what they are worth alone.
pub struct OnlyImputation<'a>(pub &'a CoalitionGame);

impl Claim<OnlyImputation<'_>> for Nucleolus {
    fn check(&self, OnlyImputation(game): &OnlyImputation, _: &Budget) -> Solved<()> {
        let is_efficient = self.allocation.iter().sum::<Rational>() == game.total_worth();
        require(is_efficient && self.allocation == game.singleton_worths(), WHAT)
    }
}

impl Nucleolus {
    /// Only the nucleolus has every two claimants divide their awards by the contested garment rule
    /// (Aumann and Maschler, 1985). The pairs with the largest claimant are enough: they make each
    /// award a nondecreasing function of that claimant's, so one allocation alone has the right
    /// sum.
    fn is_consistent(&self, Bankruptcy { claims, .. }: &Bankruptcy) -> bool {
        let awards = || claims.iter().zip(&self.allocation);
        let Some((largest_claim, largest_award)) = awards().max() else { return false };
        let is_garment_rule = |(claim, award): (&Rational, &Rational)| {
            let both = award + largest_award;
            let conceded_by = |claim: &Rational| (&both - claim).max(Rational::ZERO);
            award - conceded_by(largest_claim) == largest_award - conceded_by(claim)
        };
        // An excess is minus the members' awards, or minus the losses of the others.
        let least = awards().flat_map(|(claim, award)| [award.clone(), claim - award]).min();
        awards().all(is_garment_rule) && least == Some(-&self.epsilon)
    }

    /// The nucleolus lies in the core, which pays only veto players, and those are symmetric.
    fn favours_vetoes_alike(&self, voting: &Voting) -> bool {
        let spare = voting.spare_weight();
        let shares = || voting.weights.iter().zip(&self.allocation);
        let least = self.allocation.iter().min();
        shares().all(|(weight, share)| (*weight > spare) != share.is_zero())
            && self.allocation.iter().filter(|share| !share.is_zero()).all_equal()
            && least == Some(&-&self.epsilon)
    }
}
