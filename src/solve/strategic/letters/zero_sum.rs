//! What a player can guarantee with a mix, and which moves a mix dominates, by linear programs.

use itertools::Itertools;

use super::Shares;
use super::pure::those;
use crate::math::algebra::linear::{Row, dot};
use crate::math::algebra::{Decided, Formula, Letters, Signs};
use crate::model::formulas::{FormulaGame, View};
use crate::solve::strategic::dominance::Dominance;

pub struct Optimum {
    pub value: Formula,
    /// The second mix holds the player to the value.
    pub mixes: [Shares; 2],
}

/// The rows for a mix that earns at least `floor`, plus the `extra` variables times these weights.
fn guarantees(view: &View, floor: &Formula, extra: &[Formula]) -> Vec<Row> {
    let against = |column: usize| {
        Row::new(view.iter().map(|row| -&row[column]).chain(extra.iter().cloned()), -floor)
    };
    let shares = [vec![Formula::ONE; view.len()], vec![Formula::ZERO; extra.len()]].concat();
    (0..view[0].len()).map(against).chain(Row::new(shares, Formula::ONE).both_ways()).collect()
}

pub fn solve(view: &View, letters: &Letters) -> Decided<Optimum> {
    // The value may have either sign, so it is the difference of two variables.
    let value = [Formula::ONE, -&Formula::ONE];
    let objective = [&vec![Formula::ZERO; view.len()][..], &value].concat();
    let mut found = letters.maximize(&objective, &guarantees(view, &Formula::ZERO, &value))?;
    found.point.truncate(view.len());
    found.prices.truncate(view[0].len());
    Ok(Optimum { value: found.value, mixes: [found.point, found.prices] })
}

/// The rows for the optimal mixes, by complementary slackness, or none if only one mix is optimal.
/// They are far shorter than with the value in them.
fn optimal_face(view: &View, optimum: &Optimum, letters: &Letters) -> Decided<Option<Vec<Row>>> {
    let (held, replies) = (&optimum.mixes[1], 0..view[0].len());
    let used = those(replies.clone(), |&reply| letters.is(&held[reply], Signs::POSITIVE))?;
    let is_worse = |row| letters.is(&(dot(row, held) - &optimum.value), Signs::NEGATIVE);
    let unused: Vec<bool> = view.iter().map(is_worse).try_collect()?;
    let whole = Row::new(vec![Formula::ONE; view.len()], Formula::ONE);
    let waste = |moves: &dyn Fn(usize) -> bool| {
        Row::new((0..view.len()).map(|own| usize::from(moves(own)).into()), Formula::ZERO)
    };
    let gap = |reply| Row::new(view.iter().map(|row| &row[used[0]] - &row[reply]), Formula::ZERO);
    let idle = unused.iter().positions(|&own| own).map(|idle| waste(&|own| own == idle));
    let ties = used[1..].iter().map(|&reply| gap(reply));
    let equations = idle.chain(ties).chain([whole.clone()]).collect_vec();
    if equations.len() == view.len()
        && let Some((determinant, _)) = letters.solve_square(&equations)?
        && letters.is(&determinant, Signs::NOT_ZERO)?
    {
        return Ok(None);
    }
    let mut rows = Vec::from(whole.both_ways());
    rows.push(waste(&|own| unused[own]));
    for reply in replies.filter(|&reply| reply != used[0]) {
        rows.extend(gap(reply).both_ways().into_iter().skip(usize::from(!used.contains(&reply))));
    }
    Ok(Some(rows))
}

/// Each move's least and greatest share over the mixes that guarantee the value less `tolerance`.
pub fn usage(view: &View, tolerance: &Formula, letters: &Letters) -> Decided<Vec<[Formula; 2]>> {
    let optimum = solve(view, letters)?;
    let rows = match tolerance.is_zero() {
        true => optimal_face(view, &optimum, letters)?,
        false => Some(guarantees(view, &(&optimum.value - tolerance), &[])),
    };
    let Some(rows) = rows else {
        return Ok(optimum.mixes[0].iter().map(|share| [share.clone(), share.clone()]).collect());
    };
    let most = |choice: usize, sign: &Formula| {
        let mut objective = vec![Formula::ZERO; view.len()];
        objective[choice] = sign.clone();
        Decided::Ok(letters.maximize(&objective, &rows)?.value * sign)
    };
    let range = |choice| Ok([most(choice, &-&Formula::ONE)?, most(choice, &Formula::ONE)?]);
    (0..view.len()).map(range).collect()
}

/// A mix of the other moves that dominates this one, if there is any.
pub fn dominator(
    view: &View,
    own: usize,
    how: Dominance,
    letters: &Letters,
) -> Decided<Option<Shares>> {
    let others = (0..view.len()).filter(|&other| other != own);
    let gains = |other: usize| view[other].iter().zip(&view[own]).map(|(a, b)| a - b).collect_vec();
    let gains: View = others.map(gains).collect();
    if gains.is_empty() {
        return Ok(None);
    }
    let Optimum { value, mixes: [mut mix, _] } = solve(&gains, letters)?;
    if !letters.is(&value, Signs::POSITIVE)? {
        if how == Dominance::Strict || letters.is(&value, Signs::NEGATIVE)? {
            return Ok(None);
        }
        let totals = gains.iter().map(|row| row.iter().sum()).collect_vec();
        let most = letters.maximize(&totals, &guarantees(&gains, &Formula::ZERO, &[]))?;
        if !letters.is(&most.value, Signs::POSITIVE)? {
            return Ok(None);
        }
        mix = most.point;
    }
    mix.insert(own, Formula::ZERO);
    Ok(Some(mix))
}

pub fn dominated(view: &View, how: Dominance, letters: &Letters) -> Decided<Vec<usize>> {
    those(0..view.len(), |&own| Ok(dominator(view, own, how, letters)?.is_some()))
}

/// The moves that are left after each round of removals, starting with all of them.
pub fn rounds(
    game: &FormulaGame,
    how: Dominance,
    letters: &Letters,
) -> Decided<Vec<Vec<Vec<usize>>>> {
    let mut rounds = vec![game.shape.iter().map(|&moves| (0..moves).collect_vec()).collect_vec()];
    loop {
        let kept = &rounds[rounds.len() - 1];
        let rest = game.restricted(kept);
        let left = |(player, own): (usize, &Vec<usize>)| {
            let gone = dominated(&rest.view(player), how, letters)?;
            let places = (0..own.len()).filter(|place| !gone.contains(place));
            Decided::Ok(places.map(|place| own[place]).collect_vec())
        };
        let next: Vec<Vec<usize>> = kept.iter().enumerate().map(left).try_collect()?;
        if next == *kept {
            return Ok(rounds);
        }
        rounds.push(next);
    }
}

/// The moves that earn at least the value less `within` against every optimal mix of the other player.
pub fn viable(view: &View, within: &Formula, letters: &Letters) -> Decided<Vec<usize>> {
    let value = solve(view, letters)?.value;
    let losses: View =
        (0..view[0].len()).map(|column| view.iter().map(|row| -&row[column]).collect()).collect();
    let optimal = guarantees(&losses, &-&value, &[]);
    those(0..view.len(), |&own| {
        let worst = letters
            .maximize(&view[own].iter().map(|payoff| -payoff).collect_vec(), &optimal)?
            .value;
        letters.is(&(worst + &value - within), Signs::AT_MOST_ZERO)
    })
}
