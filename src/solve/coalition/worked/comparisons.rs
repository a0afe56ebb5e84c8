//! Every comparison on which a property of coalition games rests. It takes 4^n steps for n players.

use crate::math::Rational;
use crate::model::coalition::{Coalition, CoalitionGame, mask_of, members};
use crate::solve::coalition::properties::Property;
use itertools::Itertools;

/// The coalitions on each side, whose worths are added up.
pub type Comparison = [Vec<Coalition>; 2];

impl Property {
    pub fn comparisons(self, players: usize) -> Vec<Comparison> {
        let masks = Vec::from_iter((0..players).powerset().map(|coalition| mask_of(&coalition)));
        let is_needed = |&[first, second]: &[usize; 2]| {
            let (lost, gained) = (first & !second, second & !first);
            let are_apart = first & second == 0 && first != 0 && second != 0;
            match self {
                Self::Additive => {
                    are_apart
                        && first.is_power_of_two()
                        && first.trailing_zeros() < second.trailing_zeros()
                }
                Self::Superadditive => {
                    are_apart && first.trailing_zeros() < second.trailing_zeros()
                }
                Self::Convex => lost.is_power_of_two() && gained.is_power_of_two() && lost < gained,
                Self::Monotone { .. } => lost == 0 && gained.is_power_of_two(),
            }
        };
        let pairs =
            masks.iter().flat_map(|&first| masks.iter().map(move |&second| [first, second]));
        pairs
            .filter(is_needed)
            .map(|pair| self.comparison(pair.map(|mask| members(mask).collect())))
            .collect()
    }

    /// The comparison that two coalitions stand for, as in a counterexample.
    pub fn comparison(self, [first, second]: [Coalition; 2]) -> Comparison {
        if let Self::Monotone { .. } = self {
            return [vec![first], vec![second]];
        }
        let (overlap, rest): (Coalition, Coalition) =
            first.iter().partition(|player| second.binary_search(player).is_ok());
        let union = rest.into_iter().merge(second.clone()).collect();
        [vec![first, second], if overlap.is_empty() { vec![union] } else { vec![union, overlap] }]
    }

    pub fn holds(self, game: &CoalitionGame, comparison: &Comparison) -> bool {
        let [before, after] = totals(game, comparison);
        match self {
            Self::Additive => before == after,
            Self::Monotone { is_cost: true } => before >= after,
            _ => before <= after,
        }
    }
}

pub fn totals(game: &CoalitionGame, comparison: &Comparison) -> [Rational; 2] {
    comparison.each_ref().map(|side| side.iter().map(|coalition| game.worth(coalition)).sum())
}
