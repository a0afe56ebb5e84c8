//! The extreme mixes of two players, and the profiles of them that can be equilibria.
//!
//! An extreme mix makes the other player indifferent among as many moves as it uses. Each such mix is
//! solved for once, as a formula, with the conditions under which it is one. A case then only tests
//! those conditions. The number of mixes is exponential in the moves.

use std::rc::Rc;

use itertools::{Itertools, iproduct};

use super::Shares;
use crate::math::algebra::linear::{Row, dot};
use crate::math::algebra::{Condition, Decided, Formula, Letters, Signs};
use crate::model::formulas::{FormulaGame, View, opposed};

/// A mix that is extreme for some values of the letters.
pub struct Corner {
    pub support: Vec<usize>,
    pub shares: Shares,
    /// This is positive, and clears the denominators of the shares.
    scale: Formula,
    /// It is the only mix of its support that makes these replies equally good.
    tied: Vec<usize>,
    /// Where this holds, those replies do not fix a mix.
    singular: Condition,
    /// Each reply has the condition that it is as good as those.
    ties: Vec<Condition>,
    /// Each reply has the conditions under which the mix is extreme and the reply is a best one, if
    /// that can be.
    pub replies: Vec<Option<Vec<Condition>>>,
}

/// A profile that is an extreme equilibrium wherever the conditions hold.
pub struct Candidate {
    pub corners: Vec<Rc<Corner>>,
    pub conditions: Vec<Condition>,
}

/// `view` is that of the other player. Each share in a support has one of the `signs`.
pub fn corners(view: &View, signs: Signs, letters: &Letters) -> Decided<Vec<Rc<Corner>>> {
    let (replies, moves) = (view.len(), view[0].len());
    let pairs = (1..=moves.min(replies)).flat_map(|size| {
        (0..moves).combinations(size).cartesian_product((0..replies).combinations(size))
    });
    corners_among(pairs, view, signs, letters)
}

/// Each pair is a support, and as many replies that it must make equally good.
pub fn corners_among(
    pairs: impl Iterator<Item = (Vec<usize>, Vec<usize>)>,
    view: &View,
    signs: Signs,
    letters: &Letters,
) -> Decided<Vec<Rc<Corner>>> {
    let (replies, moves) = (view.len(), view[0].len());
    // Mixes whose shares may be 0 are only listed, so one that is hard to decide can stay.
    let may_hold = if signs.has(0) { Letters::might_hold } else { Letters::can_hold };
    let possible = |conditions: &[Condition]| {
        if may_hold(letters, conditions)? { letters.reduced(conditions) } else { Ok(None) }
    };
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
            conditions.extend(weights.iter().map(|one| Condition::new(one, signs)));
            conditions.extend(signs.has(0).then(|| Condition::new(&scale, Signs::POSITIVE)));
            if !may_hold(letters, &conditions)? {
                continue;
            }
            let gain = |reply| dot(&tie(&reply).coefficients, &weights);
            let gains = (0..replies).map(gain).collect_vec();
            conditions.extend(gains.iter().map(|one| Condition::new(one, Signs::AT_MOST_ZERO)));
            let Some(conditions) = possible(&conditions)? else { continue };
            let ties = gains.iter().map(|gain| Condition::new(gain, Signs::ZERO)).collect_vec();
            let reply = |tie| possible(&[&conditions[..], std::slice::from_ref(tie)].concat());
            let replies = ties.iter().map(reply).try_collect()?;
            let (support, shares, tied) = (support.clone(), shares.clone(), tied.clone());
            let singular = Condition::new(&determinant, Signs::ZERO);
            corners.push(Rc::new(Corner { support, shares, scale, tied, singular, ties, replies }));
        }
    }
    Ok(corners)
}

/// The conditions under which the other's mix uses only best replies to this one, if it can.
fn answers(corner: &Corner, other: &Corner) -> Option<Vec<Condition>> {
    let ties = other.support.iter().map(|&reply| corner.replies[reply].clone());
    Some(ties.collect::<Option<Vec<_>>>()?.concat())
}

/// Each player's mix must answer the next one's, so a lone mix answers itself.
pub fn candidates_among<const PLAYERS: usize>(
    profiles: impl Iterator<Item = [Rc<Corner>; PLAYERS]>,
    letters: &Letters,
) -> Decided<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for corners in profiles {
        let each = (0..PLAYERS).map(|own| answers(&corners[own], &corners[(own + 1) % PLAYERS]));
        if let Some(each) = each.collect::<Option<Vec<_>>>()
            && letters.can_hold(&each.concat())?
            && let Some(conditions) = letters.reduced(&each.concat())?
        {
            candidates.push(Candidate { corners: corners.into(), conditions });
        }
    }
    Ok(candidates)
}

/// The corners of the rows, and of the columns.
pub fn both_corners(game: &FormulaGame, letters: &Letters) -> Decided<Rc<[Vec<Rc<Corner>>; 2]>> {
    letters.once(("corners", game.key()), || {
        let of = |other| corners(&game.view(other), Signs::POSITIVE, letters);
        Ok([of(1)?, of(0)?])
    })
}

/// Every profile that is an extreme equilibrium for some allowed values.
pub fn candidates(game: &FormulaGame, letters: &Letters) -> Decided<Rc<Vec<Candidate>>> {
    letters.once(("equilibria", game.key()), || {
        let [rows, columns] = &*both_corners(game, letters)?;
        candidates_among(iproduct!(rows, columns).map(|(x, y)| [x.clone(), y.clone()]), letters)
    })
}

/// The conditions under which the other's mix uses only best replies to this one, and no corner of
/// `all` with earlier replies is plainly the same mix. The replies that the other uses come first.
pub fn first_answers(
    corner: &Corner,
    other: &Corner,
    all: &[Rc<Corner>],
) -> Option<Vec<Condition>> {
    let mut conditions = answers(corner, other)?;
    let is_used = |reply: &usize| other.support.contains(reply);
    let rank =
        |own: &Corner| (own.tied.iter().filter(|&one| !is_used(one)).count(), own.tied.clone());
    let is_same = |own: &Corner| {
        own.support == corner.support
            && own.tied.iter().all(|one| is_used(one) || corner.tied.contains(one))
    };
    let earlier = all.iter().filter(|own| is_same(own) && rank(own) < rank(corner));
    conditions.extend(earlier.map(|own| own.singular.clone()));
    Some(conditions)
}

/// The profiles of a zero-sum table in which each mix makes the other's moves in one square part of it
/// equally good. Some of those moves may go unused, and then every pair of extreme optimal mixes is
/// among them (Shapley and Snow, 1950). No search has tested their conditions together.
pub fn kernels(view: &View, letters: &Letters) -> Decided<Vec<Candidate>> {
    letters.expect_minors(view);
    let rows = corners(&opposed(view), Signs::AT_LEAST_ZERO, letters)?;
    let columns = corners(view, Signs::AT_LEAST_ZERO, letters)?;
    let pairs =
        iproduct!(&rows, &columns).filter(|(x, y)| x.support == y.tied && y.support == x.tied);
    let kernel = |(x, y): (&Rc<Corner>, &Rc<Corner>)| {
        let conditions = [answers(x, y)?, answers(y, x)?].concat();
        Some(Candidate { corners: vec![x.clone(), y.clone()], conditions })
    };
    Ok(pairs.filter_map(kernel).collect())
}

/// Those that are equilibria in the case, each once.
pub fn holding<'a>(candidates: &[&'a Candidate], letters: &Letters) -> Decided<Vec<&'a Candidate>> {
    let clauses = candidates.iter().map(|one| &one.conditions[..]).collect_vec();
    let mut found = Vec::<&Candidate>::new();
    'holding: for place in letters.which_hold(&clauses)? {
        for other in &found {
            if let Some(same) = candidates[place].sameness(other)
                && letters.all_hold(&same)?
            {
                continue 'holding;
            }
        }
        found.push(candidates[place]);
    }
    Ok(found)
}

impl Corner {
    /// Where the mix is extreme, this says that it uses the move.
    pub fn uses(&self, choice: usize) -> Condition {
        Condition::new(&(&self.shares[choice] * &self.scale), Signs::POSITIVE)
    }
}

impl Candidate {
    pub fn mixes(&self) -> Vec<Shares> {
        self.corners.iter().map(|corner| corner.shares.clone()).collect()
    }

    /// The conditions under which two equilibria are one, unless their supports differ.
    fn sameness(&self, other: &Self) -> Option<Vec<Condition>> {
        let pairs = || self.corners.iter().zip(&other.corners);
        let ties = pairs()
            .flat_map(|(own, other)| own.tied.iter().map(|&reply| other.ties[reply].clone()));
        pairs().all(|(own, other)| own.support == other.support).then(|| ties.collect())
    }
}
