//! The exact distribution of a roll in dice notation.
//!
//! Each term counts the rolls that give each total, and terms are combined by convolution. Plain
//! dice take a running sum for each die. Where only the highest are kept, the faces are dealt out
//! from the top down. The number of steps is capped before each part starts.

use super::whole_numbers::choices;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::math::{Budget, Integer, Rational};

const MAX_STEPS: usize = 50_000_000;
const MAX_DICE: usize = 1000;
const MAX_TOTALS: usize = 1_000_000;

/// How many rolls give each total, from the least one up.
struct Counts {
    least: Integer,
    ways: Vec<Integer>,
}

pub fn totals(roll: &str, budget: &Budget) -> Result<Vec<(Rational, Rational)>> {
    let written = roll.to_lowercase().replace('−', "-").replace('-', "+-");
    let mut sum = Counts { least: Integer::ZERO, ways: vec![Integer::ONE] };
    for term in written.trim_start().strip_prefix('+').unwrap_or(&written).split('+').map(str::trim)
    {
        let counts = match term.strip_prefix('-') {
            Some(negated) => of_term(negated.trim(), roll, budget)?.negated(),
            None => of_term(term, roll, budget)?,
        };
        sum = sum.plus(&counts, budget)?;
    }
    let rolls: Integer = sum.ways.iter().sum();
    let entry = |(place, ways): (usize, Integer)| {
        budget.check()?;
        Ok(((&sum.least + place).into(), Rational::from_integers(ways, rolls.clone())))
    };
    sum.ways.into_iter().enumerate().map(entry).collect()
}

fn too_large() -> Diagnostic {
    error!(TooLarge, "this roll has too many dice or sides to work out")
}

fn afford(factors: &[usize], limit: usize) -> Result<()> {
    if factors.iter().copied().fold(1, usize::saturating_mul) > limit {
        Err(too_large())
    } else {
        Ok(())
    }
}

fn of_term(term: &str, roll: &str, budget: &Budget) -> Result<Counts> {
    let misread = || {
        error!(BadValue, "`{roll}` is not a roll of dice").help(
            "add and subtract whole numbers and dice such as `d6`, `2d6`, `4d6kh3` and `2d20kl1`",
        )
    };
    let Some((dice, rest)) = term.split_once('d') else {
        return Ok(Counts {
            least: term.parse().map_err(|_| misread())?,
            ways: vec![Integer::ONE],
        });
    };
    let number = |digits: &str| match digits.parse::<usize>() {
        Err(_) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(too_large())
        }
        number => number.map_err(|_| misread()),
    };
    let dice = if dice.is_empty() { 1 } else { number(dice)? };
    let (sides, kept, keeps_lowest) = match (rest.split_once("kh"), rest.split_once("kl")) {
        (Some((sides, kept)), _) => (number(sides)?, number(kept)?, false),
        (_, Some((sides, kept))) => (number(sides)?, number(kept)?, true),
        _ => (number(rest)?, dice, false),
    };
    if sides == 0 {
        return Err(error!(BadValue, "a die needs at least one side, but `{term}` has none"));
    }
    if kept > dice {
        return Err(error!(BadValue, "`{term}` keeps more dice than it rolls"));
    }
    afford(&[dice], MAX_DICE)?;
    afford(&[kept.max(1), sides], MAX_TOTALS)?;
    let mut ways = match kept {
        0 => vec![Integer::ONE],
        _ if kept == dice => all_kept(dice, sides, budget)?,
        _ => highest_kept(dice, sides, kept, budget)?,
    };
    if keeps_lowest {
        ways.reverse();
    }
    Ok(Counts { least: kept.into(), ways })
}

fn all_kept(dice: usize, sides: usize, budget: &Budget) -> Result<Vec<Integer>> {
    afford(&[dice, dice, sides], MAX_STEPS)?;
    let mut ways = vec![Integer::ONE];
    for _ in 0..dice {
        budget.check()?;
        let mut window = Integer::ZERO;
        let with_one_more = |total: usize| {
            window += ways.get(total).unwrap_or(&Integer::ZERO);
            window -= total.checked_sub(sides).map_or(&Integer::ZERO, |gone| &ways[gone]);
            window.clone()
        };
        ways = (0..ways.len() + sides - 1).map(with_one_more).collect();
    }
    Ok(ways)
}

/// Faces and totals count from 0 here.
fn highest_kept(dice: usize, sides: usize, kept: usize, budget: &Budget) -> Result<Vec<Integer>> {
    afford(&[sides, kept, dice.max(kept * (kept - 1) * sides / 4), 1 + dice / 20], MAX_STEPS)?;
    let mut ways = vec![Integer::ZERO; kept * (sides - 1) + 1];
    // For each number of dice that show a higher face, these are the ways to each total of them.
    let mut above = Vec::from_iter(
        (0..kept).map(|high| vec![Integer::from(high == 0); high * (sides - 1) + 1]),
    );
    let mut picks = Vec::new();
    for high in 0..kept {
        let left = Integer::from(dice - high);
        picks.push(
            (0..kept - high)
                .map(|count| choices(&left, count, budget))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    for face in (0..sides).rev() {
        for high in (0..kept).rev() {
            budget.check()?;
            let left = dice - high;
            let too_few = picks[high]
                .iter()
                .enumerate()
                .map(|(count, picks)| picks * Integer::from(face).pow(left - count));
            let enough = Integer::from(face + 1).pow(left) - too_few.sum::<Integer>();
            let (fewer, more) = above.split_at_mut(high + 1);
            for (total, so_far) in
                fewer[high].iter().enumerate().filter(|(_, ways)| !ways.is_zero())
            {
                ways[total + (kept - high) * face] += so_far * &enough;
                for (later, count) in more.iter_mut().zip(1..) {
                    later[total + count * face] += so_far * &picks[high][count];
                }
            }
        }
    }
    Ok(ways)
}

impl Counts {
    fn negated(mut self) -> Self {
        self.ways.reverse();
        Self { least: -(self.least + (self.ways.len() - 1)), ways: self.ways }
    }

    fn plus(self, other: &Self, budget: &Budget) -> Result<Self> {
        afford(&[self.ways.len(), other.ways.len()], MAX_STEPS)?;
        let mut ways = vec![Integer::ZERO; self.ways.len() + other.ways.len() - 1];
        for (place, own) in self.ways.iter().enumerate() {
            budget.check()?;
            ways[place..]
                .iter_mut()
                .zip(&other.ways)
                .for_each(|(total, others)| *total += own * others);
        }
        Ok(Self { least: self.least + &other.least, ways })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn kept_dice_agree_with_listing_every_roll() {
        for (dice, sides, kept, end) in
            iproduct!(1..=4usize, 1..=5i64, 0..=4, ["h", "l"]).filter(|roll| roll.2 <= roll.0)
        {
            let mut expected = BTreeMap::<Rational, Rational>::new();
            for mut roll in (0..dice).map(|_| 1..=sides).multi_cartesian_product() {
                roll.sort_by_key(|&face| if end == "h" { -face } else { face });
                let total = 3 - roll[..kept].iter().sum::<i64>();
                *expected.entry(total.into()).or_default() += Rational::new(1, sides).pow(dice);
            }
            let found = totals(&format!("3 - {dice}d{sides}k{end}{kept}"), &Budget::default());
            assert_eq!(found.ok(), Some(Vec::from_iter(expected)));
        }
    }
}
