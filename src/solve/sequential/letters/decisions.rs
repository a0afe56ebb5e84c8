//! The most that a player can be sure of where play loops, and its numbers are formulas.
//!
//! Policy iteration (Howard, 1960) finds the totals at the witness, and Bellman's equation then
//! proves them for the case. A rival who moves in turn replies to each policy by an iteration of
//! their own (Hoffman and Karp, 1966). Play must end whatever they do, or be discounted. The
//! strongly connected parts are solved from last to first, by dense systems with a row for each lap.

use itertools::{Itertools, izip};

use super::laps::{Exit, Lap, followers};
use crate::math::algebra::linear::Row;
use crate::math::algebra::{Condition, Decided, Formula, Letters};
use crate::math::graph::Components;
use crate::solve::checked::require;

/// One player seeks the most for themselves, and any other the least for that one.
struct Contest<'a> {
    player: usize,
    /// These are the laps of one strongly connected part.
    part: &'a [u32],
    parts: &'a Components,
    letters: &'a Letters,
}

impl Contest<'_> {
    /// What the player expects of the lap if all choose best, and the lap in which `mover` has.
    fn best(&self, lap: &Lap, mover: usize, totals: &[Formula]) -> Decided<(Formula, Lap)> {
        let mut total: Formula =
            lap.exits.iter().map(|exit| self.worth(exit, exit.next, totals)).sum();
        let mut rest = Lap { exits: lap.exits.clone(), choices: Vec::new() };
        for (chooser, moves) in &lap.choices {
            let (worths, mut ways): (Vec<_>, Vec<_>) =
                moves.iter().map(|own| self.best(own, mover, totals)).collect::<Decided<_>>()?;
            let gains = worths.iter().map(|worth| self.gain(*chooser, worth)).collect_vec();
            let best = self.letters.greatest(&gains)?;
            total = total + &worths[best];
            if *chooser == mover {
                rest.join(ways.swap_remove(best));
            } else {
                rest.choices.push((*chooser, ways));
            }
        }
        Ok((total, rest))
    }

    fn worth(&self, exit: &Exit, next: Option<usize>, totals: &[Formula]) -> Formula {
        let onward = next.map_or(Formula::ZERO, |next| &exit.discount * &totals[next]);
        &exit.probability * (onward + &exit.paid[self.player])
    }

    fn gain(&self, mover: usize, worth: &Formula) -> Formula {
        if mover == self.player { worth.clone() } else { -worth }
    }

    /// Sets the player's total from each lap of the part, if all choose best.
    fn solve(&self, laps: &[Lap], totals: &mut [Formula]) -> Decided<()> {
        let Some(&(mover, _)) = laps.iter().find_map(|lap| lap.choices.first()) else {
            return self.solve_by_chance(laps, totals);
        };
        let greedy = laps.iter().map(|lap| Decided::Ok(self.best(lap, mover, totals)?.1));
        let (mut policy, mut is_best): (Vec<_>, _) = (greedy.try_collect()?, false);
        while !is_best {
            self.solve(&policy, totals)?;
            is_best = true;
            for (lap, own, &place) in izip!(laps, &mut policy, self.part) {
                let (best, rest) = self.best(lap, mover, totals)?;
                if self.letters.sign(&self.gain(mover, &(best - &totals[place as usize])))? > 0 {
                    (*own, is_best) = (rest, false);
                }
            }
        }
        Ok(())
    }

    fn solve_by_chance(&self, laps: &[Lap], totals: &mut [Formula]) -> Decided<()> {
        self.letters.spend(1_000 * laps.len().pow(2), "the best play in so many stages")?;
        let row = |(lap, Lap { exits, .. }): (usize, &Lap)| {
            let ones = (0..laps.len()).map(|other| usize::from(other == lap).into());
            let mut row = Row::new(ones, Formula::ZERO);
            for exit in exits {
                let inside =
                    exit.next.and_then(|next| self.parts.place_within(self.part[0], next as u32));
                row.bound =
                    &row.bound + self.worth(exit, exit.next.filter(|_| inside.is_none()), totals);
                if let Some(cell) = inside.map(|place| &mut row.coefficients[place]) {
                    *cell = &*cell - &exit.probability * &exit.discount;
                }
            }
            row
        };
        let solved = self.letters.solve_square(&laps.iter().enumerate().map(row).collect_vec())?;
        for (&place, total) in self.part.iter().zip(solved.expect("play ends, or is discounted").1)
        {
            totals[place as usize] = total;
        }
        Ok(())
    }
}

/// Play starts with the first lap. At most one other player chooses.
pub fn most(laps: &[Lap], player: usize, letters: &Letters) -> Decided<Formula> {
    let successors = |lap: u32| followers(laps[lap as usize].all_exits());
    let mut totals = vec![Formula::ZERO; laps.len()];
    let parts = &Components::new(laps.len(), [0], successors, letters.budget())?;
    for part in parts.iter() {
        let contest = Contest { player, part, parts, letters };
        let own = part.iter().map(|&lap| laps[lap as usize].clone()).collect_vec();
        letters.peek(|| contest.solve(&own, &mut totals))?;
        for (lap, &place) in own.iter().zip(part) {
            let best = contest.best(lap, player, &totals)?.0;
            let is_solved = letters.holds(&Condition::equal(&best, &totals[place as usize]))?;
            require(is_solved, "a best policy")?;
        }
    }
    Ok(totals.swap_remove(0))
}
