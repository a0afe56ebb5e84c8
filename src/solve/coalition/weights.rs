//! The weights of voting games and the claims of bankruptcy games, as small whole numbers.

use std::collections::BTreeMap;

use dashu_base::Gcd;

use crate::math::{Budget, Integer, Rational, bit_length};
use crate::model::coalition::{Coalition, Voting};
use crate::solve::Solved;

/// Divides `numbers` by the largest unit that leaves them all whole, and gives that unit too.
pub fn in_whole_units(numbers: &[Rational], budget: &Budget) -> Solved<(Vec<Integer>, Rational)> {
    let (mut top, mut bottom) = (Integer::ZERO, Integer::ONE);

    for number in numbers.iter().filter(|number| !number.is_zero()) {
        budget.check()?;
        top = top.gcd(number.numerator()).into();
        bottom *= number.denominator() / Integer::from((&bottom).gcd(number.denominator()));
        budget.afford(
            "the numbers over their common denominator",
            numbers.len().saturating_mul(bit_length(&bottom) / 8),
        )?;
    }
    let top = top.max(Integer::ONE);
    let scaled = |number: &Rational| {
        budget.check()?;
        Ok(number.numerator() / &top * (&bottom / number.denominator()))
    };
    Ok((numbers.iter().map(scaled).collect::<Solved<_>>()?, Rational::from_integers(top, bottom)))
}

/// A voting game in whole numbers, none above the quota.
pub struct WholeVoting {
    pub weights: Vec<Integer>,
    pub quota: Integer,
}

impl WholeVoting {
    /// The same coalitions win as in `voting`.
    pub fn new(voting: &Voting, budget: &Budget) -> Solved<Self> {
        // Those who win alone have no say in the unit.
        let wins = |weight: &Rational| *weight >= voting.quota;
        let lesser = |weight: &Rational| if wins(weight) { Rational::ZERO } else { weight.clone() };
        let (mut weights, unit) =
            in_whole_units(&Vec::from_iter(voting.weights.iter().map(lesser)), budget)?;
        let quota = (&voting.quota / unit).ceil().numerator();
        for (whole, _) in weights.iter_mut().zip(&voting.weights).filter(|(_, weight)| wins(weight))
        {
            whole.clone_from(&quota);
        }
        Ok(Self { weights, quota })
    }

    pub fn total(&self) -> Integer {
        self.weights.iter().sum()
    }

    /// A smallest winning coalition among `candidates`, who must win together.
    pub fn fewest_winners(&self, candidates: impl IntoIterator<Item = usize>) -> Coalition {
        let mut missing = self.quota.clone();
        let mut winners = heaviest_first(&self.weights, candidates);
        winners.retain(|&player| {
            let is_needed = missing > Integer::ZERO;
            missing -= &self.weights[player];
            is_needed
        });
        winners.sort_unstable();
        winners
    }
}

/// Sorts those of `players` who have any weight. Equal weights keep their order.
pub fn heaviest_first<T: Ord + Default>(
    weights: &[T],
    players: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    let mut order =
        Vec::from_iter(players.into_iter().filter(|&player| weights[player] > T::default()));
    order.sort_by(|&first, &second| weights[second].cmp(&weights[first]));
    order
}

/// The players who have one weight.
pub struct Class {
    pub weight: Integer,
    pub members: Coalition,
}

/// The lightest class comes first, and the players of no weight are left out.
pub fn classes(weights: &[Integer]) -> Vec<Class> {
    let mut by_weight = BTreeMap::<&Integer, Coalition>::new();
    for (player, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        by_weight.entry(weight).or_default().push(player);
    }
    by_weight
        .into_iter()
        .map(|(weight, members)| Class { weight: weight.clone(), members })
        .collect()
}
