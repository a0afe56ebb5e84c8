//! The questions about a table of formulas that need no mixing.
//!
//! Each compares every pair concerned, in every case. So the profiles that lose to another at all the
//! allowed values are set aside first, which on a grid of moves leaves few.

use std::iter::zip;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::math::algebra::{Condition, Decided, Formula, Letters, Region};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

const STEPS_PER_COMPARISON: usize = 500;

/// The items that pass a test.
pub fn those<T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(&T) -> Decided<bool>,
) -> Decided<Vec<T>> {
    let passed = |item| test(&item).map(|passes| passes.then_some(item)).transpose();
    items.into_iter().filter_map(passed).collect()
}

/// The greatest of the payoffs, and every place that has it.
pub fn best(payoffs: &[Formula], letters: &Letters) -> Decided<(Formula, Vec<usize>)> {
    let most = &payoffs[letters.greatest(payoffs)?];
    let is_best = |&place: &usize| letters.holds(&Condition::equal(&payoffs[place], most));
    Ok((most.clone(), those(0..payoffs.len(), is_best)?))
}

/// What each of the player's moves pays against the rest of the profile.
fn line<'a>(
    game: &'a FormulaGame,
    profile: &[usize],
    player: usize,
) -> impl Iterator<Item = &'a Formula> + use<'a> {
    let mut other = profile.to_vec();
    (0..game.shape[player]).map(move |choice| {
        other[player] = choice;
        &game.cell(&other)[player]
    })
}

/// The conditions under which no player gains by leaving the profile.
pub fn incentives(game: &FormulaGame, profile: &[usize]) -> Vec<Condition> {
    let each = game.cell(profile).iter().enumerate().flat_map(|(player, own)| {
        line(game, profile, player).map(move |other| Condition::at_least(own, other))
    });
    each.collect()
}

/// Leaves out each profile with a move that always earns less than the best one at the witness.
pub fn may_be_stable(game: &FormulaGame, letters: &Letters) -> Decided<Rc<Vec<Vec<usize>>>> {
    let mut best = FxHashMap::default();
    let mut may_be_best = |profile: &Vec<usize>, player: usize| {
        let others = (player, [&profile[..player], &profile[player + 1..]].concat());
        if !best.contains_key(&others) {
            let mut payoffs = line(game, profile, player).cloned().collect_vec();
            let place = letters.peek(|| letters.greatest(&payoffs))?;
            best.insert(others.clone(), payoffs.swap_remove(place));
        }
        letters.spend(STEPS_PER_COMPARISON, "all the equilibria")?;
        letters.might_hold(&[Condition::at_least(&game.cell(profile)[player], &best[&others])])
    };
    letters.once(("may be stable", game.key()), || {
        those(game.profiles(), |profile| {
            (0..profile.len())
                .try_fold(true, |all, player| Ok(all && may_be_best(profile, player)?))
        })
    })
}

pub fn pure_nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<usize>>> {
    those(may_be_stable(game, letters)?.to_vec(), |profile| {
        let conditions = incentives(game, profile);
        letters.spend(STEPS_PER_COMPARISON * conditions.len(), "all the equilibria")?;
        letters.all_hold(&conditions)
    })
}

/// The conditions under which the ones dominate the others.
fn beating(ones: &[Formula], others: &[Formula], how: Dominance) -> Vec<Condition> {
    let compare = if how == Dominance::Strict { Condition::above } else { Condition::at_least };
    let each = ones.iter().zip(others).map(|(one, other)| compare(one, other));
    each.chain([Condition::above(&ones.iter().sum(), &others.iter().sum())]).collect()
}

fn beats(ones: &[Formula], others: &[Formula], how: Dominance, letters: &Letters) -> Decided<bool> {
    letters.spend(STEPS_PER_COMPARISON * (1 + ones.len()), "all the comparisons of payoffs")?;
    letters.all_hold(&beating(ones, others, how))
}

/// The places of the cells that no one other always beats. These beat all that any does.
fn rivals(game: &FormulaGame, letters: &Letters) -> Decided<Vec<usize>> {
    let witness = letters.witness();
    let number = |payoff| witness.value(payoff);
    let there = game.cells.iter().map(|cell| cell.iter().map(number).collect_vec()).collect_vec();
    let always_beats = |one: usize, other: usize| {
        letters.spend(STEPS_PER_COMPARISON / 5, "all the comparisons of payoffs")?;
        if zip(&there[one], &there[other]).any(|(a, b)| a < b) || there[one] == there[other] {
            return Ok(false);
        }
        letters.plainly_hold(&beating(&game.cells[one], &game.cells[other], Dominance::Weak))
    };
    let mut kept = Vec::new();
    'cells: for cell in 0..game.cells.len() {
        // What beats one cell mostly beats the next, so it is tried first.
        for place in (0..kept.len()).rev() {
            if always_beats(kept[place], cell)? {
                kept[place..].rotate_left(1);
                continue 'cells;
            }
        }
        kept = those(kept, |&other| Ok(!always_beats(cell, other)?))?;
        kept.push(cell);
    }
    kept.sort();
    Ok(kept)
}

/// A profile, with the values at which another beats it.
pub type Beaten = (Vec<usize>, Region);

/// It leaves out the profiles that are plainly never Pareto-optimal.
pub fn where_beaten(game: &FormulaGame, letters: &Letters) -> Decided<Rc<Vec<Beaten>>> {
    letters.once(("beaten", game.key()), || {
        let (rivals, profiles) = (rivals(game, letters)?, game.profiles().collect_vec());
        let mut all = Vec::new();
        for &own in &rivals {
            let clause =
                |&other: &usize| beating(&game.cells[other], &game.cells[own], Dominance::Weak);
            let (region, _) = letters.union_of(rivals.iter().map(clause))?;
            all.extend((!region.is_everything()).then(|| (profiles[own].clone(), region)));
        }
        Ok(all)
    })
}

pub fn pareto(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<usize>>> {
    let all = where_beaten(game, letters)?;
    let optimal = those(all.iter(), |(_, region)| Ok(!letters.is_within(region)?))?;
    Ok(optimal.into_iter().map(|(profile, _)| profile.clone()).collect())
}

pub fn dominant(view: &View, how: Dominance, letters: &Letters) -> Decided<Vec<usize>> {
    those(0..view.len(), |&own| {
        let mut others = (0..view.len()).filter(|&other| other != own);
        others
            .try_fold(true, |all, other| Ok(all && beats(&view[own], &view[other], how, letters)?))
    })
}

pub fn least(payoffs: &[Formula], letters: &Letters) -> Decided<Formula> {
    Ok(payoffs[letters.greatest(&payoffs.iter().map(|payoff| -payoff).collect_vec())?].clone())
}

pub fn maximin(view: &View, letters: &Letters) -> Decided<(Formula, Vec<usize>)> {
    let floors: Vec<Formula> = view.iter().map(|row| least(row, letters)).try_collect()?;
    best(&floors, letters)
}
