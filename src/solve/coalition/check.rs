//! The exact arithmetic that the checkers of the core and the nucleolus share. No solver uses it.

use itertools::Itertools;

use crate::math::{Budget, Fractions, Rational, Stop};
use crate::model::coalition::{MAX_LISTED_PLAYERS, WorthTable, members};

/// Visits each coalition whose excess is at least `floor`, with how far it is above that. Any other
/// coalition costs one addition and two multiplications.
pub fn excesses_from(
    floor: &Rational,
    table: &WorthTable,
    allocation: &[Rational],
    budget: &Budget,
    mut visit: impl FnMut(usize, Rational),
) -> Result<(), Stop> {
    // From one mask to the next, one player joins and all the earlier players leave.
    let step = |player: usize| &allocation[player] - allocation[..player].iter().sum::<Rational>();
    let steps = (0..allocation.len()).map(step).chain([floor.clone()]).collect_vec();
    let Fractions { numerators, denominator } = Fractions::new(&steps);
    let scale = Rational::from(denominator);
    let mut steps = numerators.into_iter().map(Rational::from).collect_vec();
    let mut total = steps.pop().unwrap_or_default();
    for (mask, worth) in table.worths().iter().enumerate().skip(1) {
        budget.check()?;
        total += &steps[mask.trailing_zeros() as usize];
        let sign = match (worth.as_words(), total.as_i64(), scale.as_i64()) {
            (Some((top, bottom)), Some(total), Some(scale)) => {
                (i128::from(top) * i128::from(scale)).cmp(&(i128::from(total) * i128::from(bottom)))
            }
            _ => (worth * &scale).cmp(&total),
        };
        if sign.is_ge() {
            visit(
                mask,
                if sign.is_eq() { Rational::ZERO } else { (worth * &scale - &total) / &scale },
            );
        }
    }
    Ok(())
}

/// A basis of the changes to an allocation that keep the totals of some coalitions.
///
/// The elimination is Bareiss's, so each entry is a minor of a matrix of zeros and ones, which
/// Hadamard's bound keeps below 2^35.
#[derive(Clone)]
pub struct Transfers {
    pub basis: Vec<[i64; MAX_LISTED_PLAYERS]>,
    players: usize,
    last_pivot: i128,
}

pub fn gain(transfer: &[i64], mask: usize) -> i64 {
    members(mask).map(|player| transfer[player]).sum()
}

impl Transfers {
    /// Starts with the changes that keep the total of the grand coalition.
    pub fn new(table: &WorthTable) -> Self {
        let unit = |player| std::array::from_fn(|other| i64::from(other == player));
        let players = table.players();
        let mut transfers =
            Self { basis: (0..players).map(unit).collect(), players, last_pivot: 1 };
        transfers.fix(table.everyone());
        transfers
    }

    pub fn can_change(&self, mask: usize) -> bool {
        self.basis.iter().any(|transfer| gain(transfer, mask) != 0)
    }

    pub fn fix(&mut self, mask: usize) {
        let Some(place) = self.basis.iter().position(|transfer| gain(transfer, mask) != 0) else {
            return;
        };
        let lost = self.basis.swap_remove(place);
        let pivot = i128::from(gain(&lost, mask));
        for transfer in &mut self.basis {
            let own = i128::from(gain(transfer, mask));
            for (entry, &other) in transfer.iter_mut().zip(&lost[..self.players]) {
                *entry = ((i128::from(*entry) * pivot - i128::from(other) * own) / self.last_pivot)
                    as i64;
            }
        }
        self.last_pivot = pivot;
    }
}
