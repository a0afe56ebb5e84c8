//! The extreme equilibria of a zero-sum game.
//!
//! Any two optimal mixes make an equilibrium, and there always is one (von Neumann, 1928). So each
//! candidate is taken in turn where it is the first equilibrium, and only those that share a mix with
//! it are tested there. Testing all of them in one case would prove that theorem anew for the table,
//! by the hardest questions there are.

use std::rc::Rc;

use itertools::Itertools;

use super::Shares;
use super::corners::{Candidate, candidates, holding};
use super::pure::those;
use crate::math::algebra::{Case, Decided, Formula, Letters};
use crate::model::formulas::FormulaGame;

/// The payoffs must have a constant sum.
pub fn saddles(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<Shares>>> {
    letters.expect_minors(&game.view(0));
    let shares = letters.among(("saddles", game.key()), || {
        let (all, mut cases) = (candidates(game, letters)?, Vec::new());
        for (place, first) in all.iter().enumerate() {
            // Asking about a product parts it into its factors, which read better.
            let plain = those(first.conditions.clone(), |one| Ok(!letters.is_product(one)?))?;
            let found = letters.explore(&plain, || starting_at(place, &all, letters))?;
            cases.extend(found.into_iter().filter_map(Case::transposed));
        }
        // A part may be used again outside this case, so it must say what it has taken for granted.
        cases.iter_mut().for_each(|case| case.conditions.extend(letters.conditions()));
        Ok(cases)
    })?;
    let [rows, columns] = [game.shape[0], game.shape[1]];
    Ok(shares
        .chunks(rows + columns)
        .map(|both| vec![both[..rows].into(), both[rows..].into()])
        .collect())
}

/// The shares of one equilibrium after another, if the candidate at this place is the first.
fn starting_at(
    place: usize,
    all: &[Candidate],
    letters: &Letters,
) -> Decided<Option<Vec<Formula>>> {
    let has_same = |one: &Candidate, player: usize| {
        Rc::ptr_eq(&one.corners[player], &all[place].corners[player])
    };
    let [earlier, later] = [&all[..place], &all[place..]]
        .map(|some| some.iter().filter(|one| has_same(one, 0) || has_same(one, 1)).collect_vec());
    if !letters.all_hold(&all[place].conditions)?
        || letters.any_holds(&earlier.iter().map(|one| &one.conditions[..]).collect_vec())?
    {
        return Ok(None);
    }
    let found = holding(&later, letters)?;
    let [rows, columns] = [0, 1].map(|player| {
        let beside = found.iter().filter(|one| has_same(one, 1 - player));
        beside.map(|one| &one.corners[player].shares).collect_vec()
    });
    let pairs = rows.into_iter().cartesian_product(columns);
    Ok(Some(pairs.flat_map(|(row, column)| row.iter().chain(column)).cloned().collect()))
}
