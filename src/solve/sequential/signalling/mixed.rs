//! The extreme perfect Bayesian equilibria of a signalling game, in behaviour strategies.
//!
//! The receiver's behaviours, with a bound on what each type earns, form a polyhedron. For each of
//! its vertices, the sender's behaviours that complete an equilibrium form a polytope. Both are
//! listed by double description. A mix of replies that no belief supports is dropped as soon as it
//! appears, which is sound because such a mix lies on no face that is kept. The cost is exponential
//! in the messages.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Signalling;
use crate::math::polytope::{BitSet, Cone, Ray};
use crate::math::{Allowance, Budget, Failure, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::expectation::payoffs;

const MAX_VERTICES: usize = 50_000;
const TOO_LARGE: Failure = Failure::TooLarge { what: "vertices", limit: MAX_VERTICES };

/// A sum of `(variable, coefficient)` that must not be negative.
struct Row {
    terms: Vec<(usize, Rational)>,
    is_equation: bool,
}

/// Lists the pure equilibria, and then one that mixes for each other extreme outcome.
pub fn equilibria(
    game: &Signalling,
    tree: &Arc<SequentialGame>,
    budget: &Budget,
) -> Solved<Vec<Equilibrium>> {
    let work = &mut budget.allowance("the list of equilibria");
    let mut profiles = Vec::new();
    for replies in receiver_vertices(game, tree.graph.move_count(), work)? {
        profiles.extend(completions(game, &replies, work)?);
        if profiles.len() > MAX_VERTICES {
            return Err(TOO_LARGE);
        }
    }
    let mixed_moves =
        |profile: &Profile| profile.iter().filter(|share| !share.is_integer()).count();
    profiles.sort_by(|a, b| mixed_moves(a).cmp(&mixed_moves(b)).then_with(|| b.cmp(a)));
    let mut outcomes = FxHashSet::default();
    profiles.retain(|profile| {
        let mut outcome = profile.clone();
        for unsent in game.messages.iter().filter(|message| !game.is_sent(message, profile)) {
            outcome[unsent.replies.clone()].fill(Rational::ZERO);
        }
        outcomes.insert(outcome) || mixed_moves(profile) == 0
    });
    let equilibrium = |profile| {
        Ok(Equilibrium { payoffs: payoffs(tree, &profile, budget)?, game: tree.clone(), profile })
    };
    profiles.into_iter().map(equilibrium).collect()
}

/// The variables are the scale, the replies, and what each type earns above its worst payoff.
fn receiver_vertices(
    game: &Signalling,
    moves: usize,
    work: &mut Allowance,
) -> Solved<Vec<Profile>> {
    let places = game.messages.iter().flat_map(|message| message.replies.clone()).collect_vec();
    let mut next = 1;
    let spans = Vec::from_iter(game.messages.iter().map(|message| {
        next += message.replies.len();
        next - message.replies.len()..next
    }));
    let sums = spans.iter().cloned().map(adding_up).enumerate();
    let mut rows = Vec::from_iter(sums.map(|(message, row)| (Some(message), row)));
    for (bound, kind) in (next..).zip(&game.types) {
        let worst = kind.signals.iter().flat_map(|signal| &signal.to_sender).min();
        let worst = worst.cloned().unwrap_or_default();
        for signal in &kind.signals {
            let span = signal.message.map_or(0..1, |message| spans[message].clone());
            let terms = span.zip(signal.to_sender.iter().map(|payoff| &worst - payoff));
            let terms = terms.chain([(bound, Rational::ONE)]).collect();
            rows.push((signal.message, Row { terms, is_equation: false }));
        }
    }
    // The vertices multiply with each message, so one message's rows come before the next's.
    let rows = rows.into_iter().sorted_by_key(|row| row.0).map(|(_, row)| row).collect_vec();
    let budget = work.budget().clone();
    let mut known = FxHashMap::default();
    let is_supported = |point: &[Rational]| {
        for (place, span) in spans.iter().enumerate() {
            let used = point[span.clone()].iter().positions(Rational::is_positive).collect_vec();
            let key = (place, used);
            if !known.contains_key(&key) {
                let are_best = game.are_best(&game.messages[place].sources, &key.1, &budget)?;
                known.insert(key.clone(), are_best);
            }
            if !known[&key] {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let found = vertices(next + game.types.len(), &rows, is_supported, work)?;
    Ok(found.into_iter().map(|point| placed(vec![Rational::ZERO; moves], &places, point)).collect())
}

/// Adds each extreme behaviour of the sender that is best against the replies, and makes them best.
fn completions(game: &Signalling, replies: &Profile, work: &mut Allowance) -> Solved<Vec<Profile>> {
    let (mut places, mut rows) = (Vec::new(), Vec::new());
    for kind in &game.types {
        let best = kind.signals.iter().max_set_by_key(|signal| game.earned(signal, replies));
        rows.push(adding_up(1 + places.len()..1 + places.len() + best.len()));
        places.extend(best.iter().map(|signal| signal.place));
    }
    for message in &game.messages {
        let mix = &replies[message.replies.clone()];
        let used = mix.iter().position(Rational::is_positive).unwrap_or(0);
        for (other, share) in mix.iter().enumerate().filter(|&(other, _)| other != used) {
            let lead = |&source: &(usize, usize)| {
                let signal = game.signal(source);
                let variable = 1 + places.iter().position(|&place| place == signal.place)?;
                let lead = &signal.to_receiver[used] - &signal.to_receiver[other];
                Some((variable, lead * &game.types[source.0].prior))
            };
            let terms = message.sources.iter().filter_map(lead).collect();
            rows.push(Row { terms, is_equation: share.is_positive() });
        }
    }
    let found = vertices(1 + places.len(), &rows, |_| Ok(true), work)?;
    Ok(found.into_iter().map(|point| placed(replies.clone(), &places, point)).collect())
}

/// These variables add up to the scale.
fn adding_up(variables: std::ops::Range<usize>) -> Row {
    let terms = variables.map(|variable| (variable, Rational::ONE));
    Row { terms: terms.chain([(0, -Rational::ONE)]).collect(), is_equation: true }
}

fn placed(mut profile: Profile, places: &[usize], point: Vec<Rational>) -> Profile {
    places.iter().zip(&point[1..]).for_each(|(&place, share)| profile[place] = share / &point[0]);
    profile
}

/// Lists the extreme rays on which the first variable, the scale, is positive. No variable is
/// negative.
fn vertices(
    variables: usize,
    rows: &[Row],
    mut is_kept: impl FnMut(&[Rational]) -> Solved<bool>,
    work: &mut Allowance,
) -> Solved<Vec<Vec<Rational>>> {
    work.budget().afford("the list of vertices", variables.pow(2) * size_of::<Rational>())?;
    let axis = |own: usize| Ray {
        direction: (0..variables).map(|at| Rational::whole((at == own).into())).collect_vec(),
        zeros: BitSet::of(variables + rows.len(), (0..variables).filter(|&at| at != own)),
    };
    let mut cone = Cone::new((0..variables).map(axis).collect());
    for (constraint, row) in (variables..).zip(rows) {
        let slack = |point: &Vec<Rational>| -> Rational {
            let terms = row.terms.iter().filter(|(at, _)| !point[*at].is_zero());
            terms.map(|(at, rate)| rate * &point[*at]).sum()
        };
        // Both rays add up to 1, so their mean does too.
        let join = |outside: &Vec<Rational>, inside: &Vec<Rational>| {
            let weight = slack(inside) / (slack(inside) - slack(outside));
            outside.iter().zip(inside).map(|(out, own)| (out - own) * &weight + own).collect()
        };
        let cut_off = cone.rays.iter().filter(|ray| slack(&ray.direction).is_negative()).count();
        work.spend(cone.rays.len() * (4 * cut_off + 100 * variables))?;
        let sign = |point: &Vec<Rational>| slack(point).signum();
        if !cone.cut(constraint, sign, join, MAX_VERTICES, work.budget())? {
            return Err(TOO_LARGE);
        }
        for ray in std::mem::take(&mut cone.rays) {
            let stays = match ray.zeros.contains(constraint) {
                true => is_kept(&ray.direction)?,
                false => !row.is_equation,
            };
            cone.rays.extend(stays.then_some(ray));
        }
    }
    let points = cone.rays.into_iter().map(|ray| ray.direction);
    Ok(points.filter(|point| point[0].is_positive()).collect())
}
