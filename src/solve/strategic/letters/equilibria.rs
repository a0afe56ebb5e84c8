//! The extreme equilibria of two players, and the stable mixes of a symmetric game.
//!
//! An extreme mix makes the other player indifferent among as many moves as it uses. Each such mix is
//! solved for once, as a formula, with the conditions under which it is one. A case then only tests
//! those conditions. The number of mixes is exponential in the moves.

use std::rc::Rc;

use itertools::Itertools;

use super::Shares;
use super::pure::those;
use crate::math::algebra::linear::{Row, dot};
use crate::math::algebra::{Condition, Decided, Formula, Letters, Signs};
use crate::model::formulas::{FormulaGame, View};

/// A mix that is extreme for some values of the letters.
struct Corner {
    support: Vec<usize>,
    shares: Shares,
    /// Each move of the other player has the conditions under which the mix is extreme and the move
    /// is a best reply to it, if that can be.
    replies: Vec<Option<Vec<Condition>>>,
}

/// A profile that is an extreme equilibrium wherever the conditions hold.
struct Candidate {
    mixes: Vec<Shares>,
    conditions: Vec<Condition>,
}

/// The conditions in their plainest form, unless they never hold.
fn possible(conditions: &[Condition], letters: &Letters) -> Decided<Option<Vec<Condition>>> {
    if letters.can_hold(conditions)? { letters.reduced(conditions) } else { Ok(None) }
}

/// `view` is that of the other player.
fn corners(view: &View, letters: &Letters) -> Decided<Vec<Corner>> {
    let (replies, moves) = (view.len(), view[0].len());
    let pairs = (1..=moves.min(replies)).flat_map(|size| {
        (0..moves).combinations(size).cartesian_product((0..replies).combinations(size))
    });
    corners_among(pairs, view, letters)
}

/// Each pair is a support, and as many replies that it must make equally good.
fn corners_among(
    pairs: impl Iterator<Item = (Vec<usize>, Vec<usize>)>,
    view: &View,
    letters: &Letters,
) -> Decided<Vec<Corner>> {
    let (replies, moves) = (view.len(), view[0].len());
    let mut corners = Vec::new();
    for (support, tied) in pairs {
        let gap = |reply: usize, choice: usize| &view[reply][choice] - &view[tied[0]][choice];
        let tie =
            |&reply: &usize| Row::new(support.iter().map(|&own| gap(reply, own)), Formula::ZERO);
        let total = Row::new(vec![Formula::ONE; support.len()], Formula::ONE);
        let rows = tied[1..].iter().map(tie).chain([total]).collect_vec();
        letters.spend(200_000, "all the equilibria")?;
        let Some((determinant, used)) = letters.solve_square(&rows)? else { continue };
        let mut shares = vec![Formula::ZERO; moves];
        support.iter().zip(&used).for_each(|(&choice, share)| shares[choice] = share.clone());
        // With the sign of the common denominator fixed, each condition is on one polynomial.
        let common = Formula::common_denominator(&used);
        for scale in [common.clone(), -&common] {
            let weights = used.iter().map(|share| share * &scale).collect_vec();
            let mut conditions = vec![Condition::new(&(&determinant / &scale), Signs::NOT_ZERO)];
            conditions.extend(weights.iter().map(|one| Condition::new(one, Signs::POSITIVE)));
            if !letters.can_hold(&conditions)? {
                continue;
            }
            let gain = |reply| dot(&tie(&reply).coefficients, &weights);
            let gains = (0..replies).map(gain).collect_vec();
            conditions.extend(gains.iter().map(|one| Condition::new(one, Signs::AT_MOST_ZERO)));
            let Some(conditions) = possible(&conditions, letters)? else { continue };
            let reply = |gain: &Formula| {
                let tie = Condition::new(gain, Signs::ZERO);
                possible(&[&conditions[..], &[tie]].concat(), letters)
            };
            let replies = gains.iter().map(reply).try_collect()?;
            corners.push(Corner { support: support.clone(), shares: shares.clone(), replies });
        }
    }
    Ok(corners)
}

/// The conditions under which the other's mix uses only best replies to this one, if it can.
fn answers(corner: &Corner, other: &Corner) -> Option<Vec<Condition>> {
    let ties = other.support.iter().map(|&reply| corner.replies[reply].clone());
    Some(ties.collect::<Option<Vec<_>>>()?.concat())
}

/// Every profile that is an extreme equilibrium for some allowed values.
fn candidates(game: &FormulaGame, letters: &Letters) -> Decided<Rc<Vec<Candidate>>> {
    let key = game.cells.iter().flatten().cloned().chain([game.shape[0].into()]).collect();
    letters.once(("equilibria", key), || {
        let [rows, columns] = [corners(&game.view(1), letters)?, corners(&game.view(0), letters)?];
        let pairs = rows.iter().cartesian_product(&columns).filter_map(|(row, column)| {
            Some((vec![row, column], [answers(row, column)?, answers(column, row)?].concat()))
        });
        candidates_among(pairs, letters)
    })
}

fn candidates_among<'a>(
    profiles: impl Iterator<Item = (Vec<&'a Corner>, Vec<Condition>)>,
    letters: &Letters,
) -> Decided<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for (corners, conditions) in profiles {
        let mixes = corners.iter().map(|corner| corner.shares.clone()).collect();
        candidates.extend(
            possible(&conditions, letters)?.map(|conditions| Candidate { mixes, conditions }),
        );
    }
    Ok(candidates)
}

fn holding(
    candidates: &[Candidate],
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Vec<Shares>>> {
    let clauses = candidates.iter().map(|one| &one.conditions[..]).collect_vec();
    let mut found = Vec::<Vec<Shares>>::new();
    for place in letters.which_hold(&clauses)? {
        let shares = candidates[place].mixes.concat();
        let has_same_support = |other: &Shares| {
            other.iter().map(Formula::is_zero).eq(shares.iter().map(Formula::is_zero))
        };
        let alike = found.iter().map(|mixes| mixes.concat()).filter(has_same_support).collect_vec();
        if Some(found.len()) != limit && !letters.is_among(&shares, &alike)? {
            found.push(candidates[place].mixes.clone());
        }
    }
    Ok(found)
}

pub fn nash(
    game: &FormulaGame,
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Vec<Shares>>> {
    holding(&candidates(game, letters)?, limit, letters)
}

pub fn symmetric_nash(
    view: &View,
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Shares>> {
    let candidates = letters.once(("symmetric equilibria", view.concat()), || {
        let corners = corners(view, letters)?;
        let profiles = corners.iter().filter_map(|own| Some((vec![own], answers(own, own)?)));
        candidates_among(profiles, letters)
    })?;
    Ok(holding(&candidates, limit, letters)?.into_iter().flatten().collect())
}

/// A stable mix is the only solution of the equations of its support, and no other equilibrium uses
/// only best replies to it (Bishop and Cannings, 1976). So an equilibrium on few moves, which is easy
/// to test, spares the hard questions about every larger support.
pub fn stable_mixes(view: &View, letters: &Letters) -> Decided<Vec<Shares>> {
    let corners = letters.once(("stable mixes", view.concat()), || {
        let supports = (0..view.len()).powerset().skip(1);
        corners_among(supports.map(|support| (support.clone(), support)), view, letters)
    })?;
    let is_among =
        |corner: &Corner, best: &[usize]| corner.support.iter().all(|own| best.contains(own));
    let (mut equilibria, mut stable) = (Vec::new(), Vec::<(Shares, Vec<usize>)>::new());
    for corner in &*corners {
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
