//! The extreme equilibria of two players, and the stable mixes of a symmetric game.
//!
//! Both are among the extreme mixes of `corners`, whose number is exponential in the moves.

use std::rc::Rc;

use itertools::{Itertools, izip};

use super::Shares;
use super::corners::{
    Candidate, Corner, candidates, candidates_among, corners, corners_among, holding,
};
use super::pure::those;
use super::saddles::saddles;
use super::zero_sum::rounds;
use crate::math::algebra::linear::{Row, dot};
use crate::math::algebra::{Condition, Decided, Formula, Letters, Signs};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

/// With more moves on each side, the extreme mixes are too many for the allowance.
const MOST_MOVES: usize = 8;

fn equilibria(candidates: &[Candidate], letters: &Letters) -> Decided<Vec<Vec<Shares>>> {
    let found = holding(&candidates.iter().collect_vec(), letters)?;
    Ok(found.into_iter().map(Candidate::mixes).collect())
}

fn extreme(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<Shares>>> {
    if game.has_constant_sum() {
        saddles(game, letters)
    } else {
        equilibria(&candidates(game, letters)?, letters)
    }
}

/// No equilibrium uses a strictly dominated move, so those are removed first.
fn without_dominated(game: &FormulaGame, letters: &Letters) -> Decided<Vec<Vec<Shares>>> {
    let kept = rounds(game, Dominance::Strict, letters)?.pop().unwrap_or_default();
    let whole = |(mix, kept, &moves): (Shares, &Vec<usize>, &usize)| {
        let mut shares = vec![Formula::ZERO; moves];
        kept.iter().zip(mix).for_each(|(&choice, share)| shares[choice] = share);
        shares
    };
    let found = extreme(&game.restricted(&kept), letters)?.into_iter();
    Ok(found.map(|mixes| izip!(mixes, &kept, &game.shape).map(whole).collect()).collect())
}

pub fn nash(
    game: &FormulaGame,
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Vec<Shares>>> {
    let is_large = game.shape.iter().all(|&moves| moves > MOST_MOVES);
    let mut found =
        if is_large { without_dominated(game, letters) } else { extreme(game, letters) }?;
    found.truncate(limit.unwrap_or(usize::MAX));
    Ok(found)
}

pub fn symmetric_nash(
    view: &View,
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Shares>> {
    let candidates = letters.once(("symmetric equilibria", view.concat()), || {
        letters.expect_minors(view);
        candidates_among(
            corners(view, Signs::POSITIVE, letters)?.into_iter().map(|own| [own]),
            letters,
        )
    })?;
    let found = equilibria(&candidates, letters)?.into_iter().flatten();
    Ok(found.take(limit.unwrap_or(usize::MAX)).collect())
}

/// A stable mix is the only solution of the equations of its support, and no other equilibrium uses
/// only best replies to it (Bishop and Cannings, 1976). So an equilibrium on few moves, which is easy
/// to test, spares the hard questions about every larger support.
pub fn stable_mixes(view: &View, letters: &Letters) -> Decided<Vec<Shares>> {
    let corners = letters.once(("stable mixes", view.concat()), || {
        letters.expect_minors(view);
        let supports = (0..view.len()).powerset().skip(1);
        corners_among(
            supports.map(|support| (support.clone(), support)),
            view,
            Signs::POSITIVE,
            letters,
        )
    })?;
    let is_among =
        |corner: &Corner, best: &[usize]| corner.support.iter().all(|own| best.contains(own));
    let (mut equilibria, mut stable) = (Vec::new(), Vec::<(Shares, Vec<usize>)>::new());
    for corner in corners.iter().map(Rc::as_ref) {
        if !equilibria.iter().any(|&other| is_among(other, &corner.support))
            && !stable.iter().any(|(_, best)| is_among(corner, best))
            && let Some(conditions) = &corner.replies[corner.support[0]]
            && letters.all_hold(conditions)?
        {
            let best = as_good_as(corner.support[0], view, &corner.shares, letters)?;
            if !equilibria.iter().any(|&other| is_among(other, &best))
                && is_stable(view, &corner.shares, letters)?
            {
                stable.push((corner.shares.clone(), best));
            }
            equilibria.push(corner);
        }
    }
    Ok(stable.into_iter().map(|(mix, _)| mix).collect())
}

/// The moves that earn the same against the mix as this one does.
fn as_good_as(own: usize, view: &View, mix: &Shares, letters: &Letters) -> Decided<Vec<usize>> {
    let earned = |choice: usize| dot(&view[choice], mix);
    those(0..mix.len(), |&choice| letters.holds(&Condition::equal(&earned(choice), &earned(own))))
}

/// A mutant among the best replies must do worse against itself than the mix does. So a quadratic
/// form must be positive on a cone, in which the moves that the mix uses are free (Bomze, 1992).
pub fn is_stable(view: &View, mix: &Shares, letters: &Letters) -> Decided<bool> {
    let used = those(0..mix.len(), |&choice| letters.is(&mix[choice], Signs::POSITIVE))?;
    let mut tied = as_good_as(used[0], view, mix, letters)?;
    tied.retain(|choice| !used.contains(choice));
    let (base, directions) = (used[0], [&used[1..], &tied].concat());
    let loss = |a: usize, b: usize| {
        letters.simplified(&(&view[a][base] + &view[base][b] - &view[a][b] - &view[base][base]))
    };
    let table = |cell: &dyn Fn(usize, usize) -> Formula| {
        directions.iter().map(|&a| directions.iter().map(|&b| cell(a, b)).collect()).collect()
    };
    // The form is even, so a lone tied move is as good as free.
    let free = if tied.len() == 1 { used.len() } else { used.len() - 1 };
    // The losses themselves then have positive pivots too, and those are far easier to rule out.
    let mut positive = Vec::new();
    let may_be = |pivot: &Formula| {
        positive.push(Condition::new(pivot, Signs::POSITIVE));
        letters.can_hold(&positive)
    };
    if eliminated(table(&loss), free, may_be)?.is_none() {
        return Ok(false);
    }
    let form = table(&|a, b| loss(a, b) + loss(b, a));
    let Some(form) = eliminated(form, free, |pivot| letters.is(pivot, Signs::POSITIVE))? else {
        return Ok(false);
    };
    // The least of the form over all mixes is found where it is level on some support.
    for support in (0..form.len()).powerset().skip(1) {
        let level = |&a: &usize| {
            Row::new(
                support.iter().map(|&b| form[a][b].clone()).chain([-&Formula::ONE]),
                Formula::ZERO,
            )
        };
        let total =
            Row::new(support.iter().map(|_| Formula::ONE).chain([Formula::ZERO]), Formula::ONE);
        let rows = support.iter().map(level).chain([total]).collect_vec();
        let Some((determinant, mut shares)) = letters.solve_square(&rows)? else { continue };
        let least = shares.pop().unwrap_or(Formula::ZERO);
        let mut invades = vec![
            Condition::new(&determinant, Signs::NOT_ZERO),
            Condition::new(&least, Signs::AT_MOST_ZERO),
        ];
        invades.extend(shares.iter().map(|share| Condition::new(share, Signs::POSITIVE)));
        if letters.all_hold(&invades)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Eliminates the first rows and columns, unless a pivot is not positive.
fn eliminated(
    mut form: View,
    count: usize,
    mut is_positive: impl FnMut(&Formula) -> Decided<bool>,
) -> Decided<Option<View>> {
    for _ in 0..count {
        let pivot = form.remove(0);
        if !is_positive(&pivot[0])? {
            return Ok(None);
        }
        for row in &mut form {
            let multiple = row.remove(0) / &pivot[0];
            row.iter_mut()
                .zip(&pivot[1..])
                .for_each(|(cell, other)| *cell = &*cell - &multiple * other);
        }
    }
    Ok(Some(form))
}
