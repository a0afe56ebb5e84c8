//! The questions about a table of formulas that need no mixing. Each compares every pair concerned.

use itertools::Itertools;

use crate::math::algebra::{Condition, Decided, Formula, Letters};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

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

/// The conditions under which no player gains by leaving the profile.
pub fn incentives(game: &FormulaGame, profile: &[usize]) -> Vec<Condition> {
    let mut conditions = Vec::new();
    for (player, &moves) in game.shape.iter().enumerate() {
        let mut other = profile.to_vec();
        for choice in 0..moves {
            other[player] = choice;
            conditions
                .push(Condition::at_least(&game.cell(profile)[player], &game.cell(&other)[player]));
        }
    }
    conditions
}

pub fn pure_nash(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<usize>>> {
    those(game.profiles(), |profile| letters.all_hold(&incentives(game, profile)))
}

fn beats(ones: &[Formula], others: &[Formula], how: Dominance, letters: &Letters) -> Decided<bool> {
    let compare = if how == Dominance::Strict { Condition::above } else { Condition::at_least };
    let mut conditions =
        ones.iter().zip(others).map(|(one, other)| compare(one, other)).collect_vec();
    conditions.push(Condition::above(&ones.iter().sum(), &others.iter().sum()));
    letters.all_hold(&conditions)
}

pub fn pareto(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<usize>>> {
    those(game.profiles(), |profile| {
        game.cells.iter().try_fold(true, |is_optimal, other| {
            Ok(is_optimal && !beats(other, game.cell(profile), Dominance::Weak, letters)?)
        })
    })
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
