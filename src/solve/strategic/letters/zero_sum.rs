//! What a player can guarantee with a mix, and which moves a mix dominates, by linear programs.

use std::rc::Rc;

use itertools::Itertools;

use super::Shares;
use super::pure::those;
use crate::math::algebra::linear::{Row, dot};
use crate::math::algebra::program::Program;
use crate::math::algebra::{Condition, Decided, Formula, Letters, Region, Signs};
use crate::math::lp::Domain;
use crate::model::formulas::{FormulaGame, View, opposed};
use crate::solve::strategic::dominance::Dominance;

pub struct Optimum {
    pub value: Formula,
    /// The second mix holds the player to the value.
    pub mixes: [Shares; 2],
}

/// The mixes of this many moves, with no other constraint yet.
fn mixes(moves: usize) -> Program {
    let equations = vec![Row::new(vec![Formula::ONE; moves], Formula::ONE)];
    Program {
        domains: vec![Domain::NonNegative; moves],
        inequalities: Vec::new(),
        equations,
        has_room: false,
    }
}

/// The mixes that earn at least `floor` against every reply.
fn guaranteeing(view: &View, floor: &Formula) -> Program {
    let against = |column: usize| Row::new(view.iter().map(|row| -&row[column]), -floor);
    Program { inequalities: (0..view[0].len()).map(against).collect(), ..mixes(view.len()) }
}

fn unit(place: usize, count: usize) -> Vec<Formula> {
    (0..count).map(|own| usize::from(own == place).into()).collect()
}

pub fn solve(view: &View, letters: &Letters) -> Decided<Optimum> {
    letters.expect_minors(view);
    // The last variable is what the mix guarantees.
    let mut program = Program { has_room: true, ..guaranteeing(view, &Formula::ZERO) };
    program.domains.push(Domain::Free);
    program.inequalities.iter_mut().for_each(|row| row.coefficients.push(Formula::ONE));
    program.equations[0].coefficients.push(Formula::ZERO);
    let mut found = program.maximise(&unit(view.len(), view.len() + 1), letters)?;
    found.point.pop();
    Ok(Optimum { value: found.value, mixes: [found.point, found.prices] })
}

/// A player's optimal mixes.
enum Face {
    Only(Shares),
    /// They are the solutions of the program, and never use these moves.
    Many(Program, Vec<usize>),
}

impl Face {
    /// Complementary slackness gives far shorter rows than those with the value in them.
    fn new(view: &View, optimum: &Optimum, letters: &Letters) -> Decided<Self> {
        let [own, held] = &optimum.mixes;
        let replies = 0..held.len();
        let used = those(replies.clone(), |&reply| letters.is(&held[reply], Signs::POSITIVE))?;
        let unused = those(0..own.len(), |&choice| {
            letters.is(&(dot(&view[choice], held) - &optimum.value), Signs::NEGATIVE)
        })?;
        let gap =
            |reply| Row::new(view.iter().map(|row| &row[used[0]] - &row[reply]), Formula::ZERO);
        let mut program = mixes(own.len());
        let idle = unused.iter().map(|&choice| Row::new(unit(choice, own.len()), Formula::ZERO));
        program.equations.extend(idle.chain(used[1..].iter().map(|&reply| gap(reply))));
        if program.equations.len() == own.len()
            && let Some((determinant, _)) = letters.solve_square(&program.equations)?
            && letters.is(&determinant, Signs::NOT_ZERO)?
        {
            return Ok(Self::Only(own.clone()));
        }
        program.inequalities = replies.filter(|reply| !used.contains(reply)).map(gap).collect();
        Ok(Self::Many(program, unused))
    }

    /// A mix of these that has the least weighted sum.
    fn lowest(&self, weights: &[Formula], letters: &Letters) -> Decided<Shares> {
        match self {
            Self::Only(mix) => Ok(mix.clone()),
            Self::Many(program, _) => {
                let losses = weights.iter().map(|weight| -weight).collect_vec();
                Ok(program.maximise(&losses, letters)?.point)
            }
        }
    }
}

/// Each move's least and greatest share over the mixes that guarantee the value less `tolerance`.
pub fn usage(view: &View, tolerance: &Formula, letters: &Letters) -> Decided<Vec<[Formula; 2]>> {
    let optimum = solve(view, letters)?;
    let face = if tolerance.is_zero() {
        Face::new(view, &optimum, letters)?
    } else {
        Face::Many(guaranteeing(view, &(&optimum.value - tolerance)), Vec::new())
    };
    let mut known = vec![optimum.mixes[0].clone()];
    // Each program splits the case, so none is solved if a mix is known to reach the bound.
    let mut extreme = |choice: usize, bound: Formula, weight: Formula| {
        if matches!(&face, Face::Many(_, unused) if unused.contains(&choice)) {
            return Ok(Formula::ZERO);
        } else if known.iter().any(|mix| mix[choice] == bound) {
            return Ok(bound);
        }
        let weights = unit(choice, view.len()).iter().map(|one| one * &weight).collect_vec();
        known.push(face.lowest(&weights, letters)?);
        Decided::Ok(known[known.len() - 1][choice].clone())
    };
    let range = |choice| {
        let most = extreme(choice, Formula::ONE, -&Formula::ONE)?;
        Ok([extreme(choice, Formula::ZERO, Formula::ONE)?, most])
    };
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
        let most = guaranteeing(&gains, &Formula::ZERO).maximise(&totals, letters)?;
        if !letters.is(&most.value, Signs::POSITIVE)? {
            return Ok(None);
        }
        mix = most.point;
    }
    mix.insert(own, Formula::ZERO);
    Ok(Some(mix))
}

/// The values at which the move is dominated.
pub fn where_dominated(
    view: &View,
    own: usize,
    how: Dominance,
    letters: &Letters,
) -> Decided<Rc<Region>> {
    let question = [own, view.len(), usize::from(how == Dominance::Strict), view[0].len()];
    let key = question.map(Formula::from).into_iter().chain(view.concat()).collect();
    letters.region_once(("dominance", key), || Ok(dominator(view, own, how, letters)?.is_some()))
}

pub fn dominated(view: &View, how: Dominance, letters: &Letters) -> Decided<Vec<usize>> {
    let compare = if how == Dominance::Strict { Condition::at_least } else { Condition::above };
    those(0..view.len(), |&own| {
        // A move that is best against some reply throughout the case needs no linear program.
        for (reply, payoff) in view[own].iter().enumerate() {
            let others = (0..view.len()).filter(|&other| other != own);
            let is_best = others.map(|other| compare(payoff, &view[other][reply])).collect_vec();
            if letters.plainly_hold(&is_best)? {
                return Ok(false);
            }
        }
        letters.is_within(&*where_dominated(view, own, how, letters)?)
    })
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
    let Optimum { value, mixes: [mix, held] } = solve(view, letters)?;
    let other = Optimum { value: -&value, mixes: [held, mix] };
    let face = Face::new(&opposed(view), &other, letters)?;
    those(0..view.len(), |&own| {
        // A move that an optimal mix uses earns the value against all the other player's.
        let unused = Condition::new(&other.mixes[1][own], Signs::ZERO);
        let is_enough = |mix: &Shares| {
            letters.holds(&Condition::at_least(&(dot(&view[own], mix) + within), &value))
        };
        Ok(!letters.can_hold(&[unused])?
            || is_enough(&other.mixes[0])? && is_enough(&face.lowest(&view[own], letters)?)?)
    })
}
