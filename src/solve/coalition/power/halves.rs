//! Power by meeting in the middle, for weights of any size.
//!
//! The classes of equal weights are dealt into two halves. Each half lists how many members of each
//! class a coalition may take, in order of total, and one sweep pairs every entry with all those of
//! the other half that keep it below the limit. The lists have about the square root of the product
//! of the class sizes in entries: 2^(n/2) where all n weights differ.

use std::cmp::Reverse;

use super::Index;
use super::threshold::{Cost, Prize, Threshold};
use crate::math::{Budget, Integer, Stop, bit_length};

/// The coalitions that take the same number of members from each class of a half.
struct Selection {
    total: Integer,
    ways: Integer,
    rank: usize,
    /// The numbers taken, in mixed radix with the half's last class lowest.
    code: usize,
}

struct Half {
    classes: Vec<usize>,
    players: usize,
    selections: f64,
}

fn deal(game: &Threshold) -> [Half; 2] {
    let mut order = Vec::from_iter(0..game.classes.len());
    order.sort_by_key(|&class| Reverse(game.classes[class].members.len()));
    let mut halves = [(); 2].map(|()| Half { classes: Vec::new(), players: 0, selections: 1.0 });
    for class in order {
        let half = &mut halves[usize::from(halves[1].selections < halves[0].selections)];
        let size = game.classes[class].members.len();
        half.classes.push(class);
        half.players += size;
        half.selections *= (size + 1) as f64;
    }
    halves
}

pub fn cost(game: &Threshold, index: Index) -> Cost {
    let [first, second] = deal(game);
    let words = (game.players() + bit_length(&game.limit)) as f64 / 64.0;
    let products = |own: &Half, other: &Half| {
        own.selections * (2 * index.rank(other.players) + own.classes.len() + 8) as f64
    };
    Cost {
        nanoseconds: (products(&first, &second) + products(&second, &first))
            * (30.0 + words * words / 2.0),
        bytes: (first.selections + second.selections)
            * (size_of::<Selection>() as f64 * 1.5 + 8.0 * words),
    }
}

/// Sums the marginal contributions of one member of each class, weighted by their `chances`.
pub fn count(
    game: &Threshold,
    index: Index,
    chances: &[Integer],
    budget: &Budget,
) -> Result<Vec<Integer>, Stop> {
    let halves = deal(game);
    let lists = [list(game, &halves[0], index, budget)?, list(game, &halves[1], index, budget)?];
    let mut numerators = vec![Integer::ZERO; game.classes.len()];
    for (own, other) in [(0, 1), (1, 0)] {
        let mut partners =
            Partners::new(game, &lists[other], index.rank(halves[other].players) + 1);
        // A coalition's deficit counts for those outside it, and against those inside.
        let mut for_everyone = Integer::ZERO;
        let mut against = vec![Integer::ZERO; halves[own].classes.len()];
        for (done, selection) in lists[own].iter().rev().enumerate() {
            if done % 256 == 0 {
                budget.report("coalitions", done as u64, Some(lists[own].len() as u64))?;
            }
            let room = &game.limit - &selection.total;
            partners.admit_below(&room, budget)?;
            let (mut outside, mut inside) = (Integer::ZERO, Integer::ZERO);
            for (rank, deficit) in partners.deficits(&room) {
                budget.check()?;
                let rank = rank + selection.rank;
                if let Some(chance) = chances.get(rank) {
                    outside += chance * &deficit;
                }
                if let Some(without_one) = rank.checked_sub(index.rank(1)) {
                    inside += &chances[without_one] * deficit;
                }
            }
            let difference = (inside + &outside) * &selection.ways;
            for_everyone += outside * &selection.ways;
            let mut code = selection.code;
            for (sum, &class) in against.iter_mut().zip(&halves[own].classes).rev() {
                let radix = game.classes[class].members.len() + 1;
                *sum += &difference * (code % radix);
                code /= radix;
            }
        }
        for (sum, &class) in against.into_iter().zip(&halves[own].classes) {
            numerators[class] = &for_everyone - sum / game.classes[class].members.len();
        }
    }
    Ok(numerators)
}

/// The selections below the limit, lightest first.
fn list(
    game: &Threshold,
    half: &Half,
    index: Index,
    budget: &Budget,
) -> Result<Vec<Selection>, Stop> {
    let mut selections =
        vec![Selection { total: Integer::ZERO, ways: Integer::ONE, rank: 0, code: 0 }];
    for class in half.classes.iter().map(|&class| &game.classes[class]) {
        let size = class.members.len();
        let mut longer = Vec::new();
        let mut ways = Integer::ONE;
        for taken in 0..=size {
            budget.check()?;
            let added = &class.weight * taken;
            let room = &game.limit - &added;
            for selection in selections.iter().take_while(|selection| selection.total < room) {
                budget.check()?;
                longer.push(Selection {
                    total: &selection.total + &added,
                    ways: &selection.ways * &ways,
                    rank: selection.rank + index.rank(taken),
                    code: selection.code * (size + 1) + taken,
                });
            }
            ways = ways * (size - taken) / (taken + 1);
        }
        selections = longer;
        // The stable sort merges runs that are already in order.
        selections.sort_by(|first, second| first.total.cmp(&second.total));
    }
    Ok(selections)
}

/// The selections of the other half that fit so far, summed by rank.
struct Partners<'a> {
    prize: Prize,
    waiting: &'a [Selection],
    ways: Vec<Integer>,
    totals: Vec<Integer>,
}

impl<'a> Partners<'a> {
    fn new(game: &Threshold, waiting: &'a [Selection], ranks: usize) -> Self {
        let zeros = vec![Integer::ZERO; ranks];
        Self { prize: game.prize, waiting, ways: zeros.clone(), totals: zeros }
    }

    fn admit_below(&mut self, room: &Integer, budget: &Budget) -> Result<(), Stop> {
        while let Some((next, rest)) =
            self.waiting.split_first().filter(|(next, _)| next.total < *room)
        {
            budget.check()?;
            self.ways[next.rank] += &next.ways;
            if self.prize == Prize::Claim {
                self.totals[next.rank] += &next.ways * &next.total;
            }
            self.waiting = rest;
        }
        Ok(())
    }

    /// Sums, by rank, what the coalitions leave of the prize.
    fn deficits(&self, room: &Integer) -> impl Iterator<Item = (usize, Integer)> {
        let ranks = self.ways.iter().enumerate().filter(|(_, ways)| !ways.is_zero());
        ranks.map(move |(rank, ways)| match self.prize {
            Prize::Vote => (rank, ways.clone()),
            Prize::Claim => (rank, ways * room - &self.totals[rank]),
        })
    }
}
