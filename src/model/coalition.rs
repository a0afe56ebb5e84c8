//! Coalition games. Worths are gains; a game of costs is stored with its bills negated.

use std::borrow::Cow;

use crate::math::{Budget, Rational, Stop};

/// The most players whose coalitions are listed in a table: 16 million of them.
pub const MAX_LISTED_PLAYERS: usize = 24;

/// A coalition lists its players in rising order.
pub type Coalition = Vec<usize>;

/// An allocation has a share for each player.
pub type Allocation = Vec<Rational>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CoalitionGame {
    Table(WorthTable),
    Voting(Voting),
    Bankruptcy(Bankruptcy),
}

/// Every coalition's worth, indexed by its mask: bit `i` stands for player `i`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorthTable(Vec<Rational>);

/// A coalition is worth 1 if its weights reach the quota. No weight is negative, and the quota is
/// above 0 and within their total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Voting {
    pub weights: Vec<Rational>,
    pub quota: Rational,
}

/// A coalition is worth what is left once the others are paid in full. No claim is negative, and
/// the estate is from 0 to their total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bankruptcy {
    pub claims: Vec<Rational>,
    pub estate: Rational,
}

pub fn members(mask: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

pub fn mask_of(coalition: &[usize]) -> usize {
    coalition.iter().map(|player| 1 << player).sum()
}

/// What the members of `coalition` have in all.
pub fn total_of(numbers: &[Rational], coalition: &[usize]) -> Rational {
    coalition.iter().map(|&player| &numbers[player]).sum()
}

impl WorthTable {
    /// There must be at least one player, and the empty coalition must be worth 0.
    pub fn new(worths: Vec<Rational>) -> Self {
        assert!(worths.len() > 1 && worths.len().is_power_of_two() && worths[0].is_zero());
        Self(worths)
    }

    pub fn players(&self) -> usize {
        self.0.len().trailing_zeros() as usize
    }

    pub fn worths(&self) -> &[Rational] {
        &self.0
    }

    pub fn worth(&self, coalition: &[usize]) -> &Rational {
        &self.0[mask_of(coalition)]
    }

    /// The mask of the grand coalition.
    pub fn everyone(&self) -> usize {
        self.0.len() - 1
    }
}

impl CoalitionGame {
    pub fn players(&self) -> usize {
        match self {
            Self::Table(table) => table.players(),
            Self::Voting(voting) => voting.weights.len(),
            Self::Bankruptcy(bankruptcy) => bankruptcy.claims.len(),
        }
    }

    pub fn worth(&self, coalition: &[usize]) -> Rational {
        match self {
            Self::Table(table) => table.worth(coalition).clone(),
            Self::Voting(voting) => voting.worth_of(&total_of(&voting.weights, coalition)),
            Self::Bankruptcy(bankruptcy) => (total_of(&bankruptcy.claims, coalition)
                - bankruptcy.shortfall())
            .max(Rational::ZERO),
        }
    }

    pub fn total_worth(&self) -> Rational {
        self.worth(&Vec::from_iter(0..self.players()))
    }

    /// What each player is worth alone.
    pub fn singleton_worths(&self) -> Allocation {
        (0..self.players()).map(|player| self.worth(&[player])).collect()
    }

    /// Lists every worth, unless there are more than `MAX_LISTED_PLAYERS`.
    pub fn table(&self, budget: &Budget) -> Result<Option<Cow<'_, WorthTable>>, Stop> {
        let worths = match self {
            Self::Table(table) => return Ok(Some(Cow::Borrowed(table))),
            _ if self.players() > MAX_LISTED_PLAYERS => return Ok(None),
            Self::Voting(voting) => {
                by_totals(&voting.weights, |weight| voting.worth_of(weight), budget)?
            }
            Self::Bankruptcy(bankruptcy) => {
                let shortfall = bankruptcy.shortfall();
                by_totals(
                    &bankruptcy.claims,
                    |claimed| (claimed - &shortfall).max(Rational::ZERO),
                    budget,
                )?
            }
        };
        Ok(Some(Cow::Owned(WorthTable::new(worths))))
    }
}

impl Voting {
    /// The most weight that a winning coalition can do without.
    pub fn spare_weight(&self) -> Rational {
        self.weights.iter().sum::<Rational>() - &self.quota
    }

    fn worth_of(&self, weight: &Rational) -> Rational {
        Rational::whole((*weight >= self.quota).into())
    }
}

impl Bankruptcy {
    /// How much of the claims the estate cannot meet.
    pub fn shortfall(&self) -> Rational {
        self.claims.iter().sum::<Rational>() - &self.estate
    }
}

/// The worths of a game in which only the total of a coalition's `numbers` matters.
fn by_totals(
    numbers: &[Rational],
    worth: impl Fn(&Rational) -> Rational,
    budget: &Budget,
) -> Result<Vec<Rational>, Stop> {
    let mut totals = vec![Rational::ZERO; 1 << numbers.len()];
    for mask in 1..totals.len() {
        budget.check()?;
        totals[mask] = &totals[mask & (mask - 1)] + &numbers[mask.trailing_zeros() as usize];
    }
    for total in &mut totals {
        budget.check()?;
        *total = worth(total);
    }
    Ok(totals)
}
