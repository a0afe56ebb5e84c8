//! The most that one player can get where play loops, and its numbers are formulas.
//!
//! Policy iteration (Howard, 1960) finds the totals at the witness, and Bellman's equation then
//! proves them for the case. Play must end whatever the player does, or be discounted. Each round
//! solves a dense system with a row for each lap.

use std::iter::successors;

use itertools::Itertools;

use crate::math::algebra::linear::Row;
use crate::math::algebra::{Decided, Formula, Letters};
use crate::solve::checked::require;

/// Play may have at most this many laps.
pub const MOST_LAPS: usize = 200;

/// One way to the end of a lap.
pub struct Exit {
    pub probability: Formula,
    pub paid: Formula,
    pub discount: Formula,
    /// This is the lap that follows, unless play ends.
    pub next: Option<usize>,
}

/// What is left of a lap after some moves of the player.
#[derive(Default)]
pub struct Lap {
    /// These take no further move.
    pub exits: Vec<Exit>,
    /// Each situation in which the player chooses next has what follows each move.
    pub choices: Vec<Vec<Lap>>,
}

impl Lap {
    /// The most that the player expects, and the exits that lead to it.
    fn best(&self, totals: &[Formula], letters: &Letters) -> Decided<(Formula, Vec<&Exit>)> {
        let worth = |exit: &Exit| {
            let onward = exit.next.map_or(Formula::ZERO, |next| &exit.discount * &totals[next]);
            &exit.probability * (onward + &exit.paid)
        };
        let (mut total, mut exits) =
            (self.exits.iter().map(worth).sum::<Formula>(), self.exits.iter().collect_vec());
        for moves in &self.choices {
            let (worths, mut ways): (Vec<_>, Vec<_>) =
                moves.iter().map(|own| own.best(totals, letters)).collect::<Decided<_>>()?;
            let best = letters.greatest(&worths)?;
            total = total + &worths[best];
            exits.append(&mut ways[best]);
        }
        Ok((total, exits))
    }

    /// A lap that may follow, if the player can make sure that one of these does.
    fn next_among(&self, laps: &[usize]) -> Option<usize> {
        let exits = self.exits.iter().map(|exit| exit.next.filter(|next| laps.contains(next)));
        let stay = |moves: &Vec<Self>| moves.iter().find_map(|own| own.next_among(laps));
        exits.chain(self.choices.iter().map(stay)).reduce(Option::and)?
    }
}

/// A loop among laps in which the player can keep play going for ever. It is empty if there are
/// none.
pub fn endless_loop(laps: &[Lap]) -> Vec<usize> {
    let mut kept = (0..laps.len()).collect_vec();
    while let Some(place) = kept.iter().position(|&lap| laps[lap].next_among(&kept).is_none()) {
        kept.remove(place);
    }
    let play = successors(kept.first().copied(), |&lap| laps[lap].next_among(&kept));
    play.skip(kept.len()).take(kept.len()).unique().collect()
}

fn totals(policy: &[Vec<&Exit>], letters: &Letters) -> Decided<Vec<Formula>> {
    let row = |(lap, exits): (usize, &Vec<&Exit>)| {
        let paid = exits.iter().map(|exit| &exit.probability * &exit.paid).sum();
        let mut row =
            Row::new((0..policy.len()).map(|other| usize::from(other == lap).into()), paid);
        for (exit, next) in exits.iter().filter_map(|exit| Some((exit, exit.next?))) {
            row.coefficients[next] = &row.coefficients[next] - &exit.probability * &exit.discount;
        }
        row
    };
    let solved = letters.solve_square(&policy.iter().enumerate().map(row).collect_vec())?;
    Ok(solved.expect("play ends, or is discounted").1)
}

/// Play starts with the first lap.
pub fn most(laps: &[Lap], letters: &Letters) -> Decided<Formula> {
    let search = || {
        let nothing = vec![Formula::ZERO; laps.len()];
        let greedy = laps.iter().map(|lap| Decided::Ok(lap.best(&nothing, letters)?.1));
        let mut policy: Vec<_> = greedy.try_collect()?;
        loop {
            let (totals, mut is_best) = (totals(&policy, letters)?, true);
            for ((lap, own), total) in laps.iter().zip(&mut policy).zip(&totals) {
                let (best, exits) = lap.best(&totals, letters)?;
                if letters.sign(&(best - total))? > 0 {
                    (*own, is_best) = (exits, false);
                }
            }
            if is_best {
                return Decided::Ok(totals);
            }
        }
    };
    let mut totals = letters.peek(search)?;
    let bests = laps.iter().map(|lap| Decided::Ok(lap.best(&totals, letters)?.0));
    require(letters.are_equal(&bests.try_collect::<_, Vec<_>, _>()?, &totals)?, "a best policy")?;
    Ok(totals.swap_remove(0))
}
