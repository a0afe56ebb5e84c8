//! Play that may loop, as laps from one public stage to the next, and the loops that it need never leave.
//!
//! Those lie in the end components (de Alfaro, 1997): strongly connected parts are split until each
//! keeps only the moves that stay in it. Each round is linear in the exits.

use std::iter::successors;

use indexmap::IndexMap;
use itertools::{Itertools, concat};

use super::add_weighted;
use crate::math::algebra::{Decided, Formula, Letters};
use crate::math::graph::Components;

/// An error looks at this many loops for one to name.
const MOST_TRIED: usize = 100;

/// One way to the end of a lap.
#[derive(Clone)]
pub struct Exit {
    pub probability: Formula,
    pub paid: Vec<Formula>,
    pub discount: Formula,
    /// This is the lap that follows, unless play ends.
    pub next: Option<usize>,
}

/// What is left of a lap after some moves.
#[derive(Clone, Default)]
pub struct Lap {
    /// These take no further move.
    pub exits: Vec<Exit>,
    /// Each situation in which someone chooses next has that player, and what follows each move.
    pub choices: Vec<(usize, Vec<Lap>)>,
}

impl Lap {
    /// Adds the part that follows another fall of a draw.
    pub fn join(&mut self, mut other: Self) {
        self.exits.append(&mut other.exits);
        self.choices.append(&mut other.choices);
    }

    fn moves(&self) -> impl Iterator<Item = &Self> {
        self.choices.iter().flat_map(|(_, moves)| moves)
    }

    pub(super) fn all_exits(&self) -> Vec<&Exit> {
        self.exits.iter().chain(self.moves().flat_map(Self::all_exits)).collect()
    }

    /// The exits of all the plays that are sure to go on to a lap that is kept, if there are any.
    fn staying(&self, is_kept: &dyn Fn(usize) -> bool) -> Option<Vec<&Exit>> {
        let stays = |exit: &Exit| exit.next.is_some_and(is_kept);
        let mut exits = self.exits.iter().all(stays).then(|| self.exits.iter().collect_vec())?;
        for (_, moves) in &self.choices {
            let kept = moves.iter().filter_map(|own| own.staying(is_kept)).collect_vec();
            exits.extend((!kept.is_empty()).then(|| concat(kept))?);
        }
        Some(exits)
    }
}

pub(super) fn followers(exits: Vec<&Exit>) -> impl Iterator<Item = u32> {
    exits.into_iter().filter_map(|exit| Some(exit.next? as u32))
}

/// The exits of each lap that the players can take again and again for ever.
fn recurring<'a>(laps: &'a [Lap], letters: &Letters) -> Decided<Vec<Vec<&'a Exit>>> {
    let (mut part_of, mut count) = (vec![0; laps.len()], 1);
    loop {
        let inside = |(own, lap): (usize, &'a Lap)| {
            lap.staying(&|next| part_of[next] == part_of[own]).unwrap_or_default()
        };
        let exits = laps.iter().enumerate().map(inside).collect_vec();
        let onward = |lap: u32| followers(exits[lap as usize].clone());
        let parts = Components::new(laps.len(), 0..laps.len() as u32, onward, letters.budget())?;
        let before = std::mem::replace(&mut count, parts.iter().len());
        if count == before {
            return Ok(exits);
        }
        part_of = parts.of;
    }
}

/// Each lap of the shortest loop that starts with this exit of the lap, and the exit that it takes.
fn loop_from<'a>(lap: usize, first: &'a Exit, exits: &[Vec<&'a Exit>]) -> Vec<(usize, &'a Exit)> {
    let mut came_from = IndexMap::from([(first.next, (lap, first))]);
    for place in 0.. {
        let Some((&Some(own), _)) = came_from.get_index(place) else { break };
        exits[own].iter().for_each(|&exit| _ = came_from.entry(exit.next).or_insert((own, exit)));
    }
    let back = |&(own, _): &(usize, _)| (own != lap).then(|| came_from[&Some(own)]);
    successors(Some(came_from[&Some(lap)]), back).collect_vec().into_iter().rev().collect()
}

fn laps_of(steps: Vec<(usize, &Exit)>) -> Vec<usize> {
    steps.into_iter().map(|(lap, _)| lap).collect()
}

/// A shortest loop from an exit that pays, if what it pays in all is not plainly 0.
fn short_paying_loop<'a>(exits: &[Vec<&'a Exit>]) -> Option<Vec<(usize, &'a Exit)>> {
    let all =
        exits.iter().enumerate().flat_map(|(lap, own)| own.iter().map(move |&exit| (lap, exit)));
    let paying = all.filter(|(_, exit)| !exit.paid.iter().all(Formula::is_zero));
    paying.take(MOST_TRIED).map(|(lap, exit)| loop_from(lap, exit, exits)).find(|steps| {
        let total =
            |player: usize| steps.iter().map(|(_, exit)| &exit.paid[player]).sum::<Formula>();
        (0..steps[0].1.paid.len()).any(|player| !total(player).is_zero())
    })
}

/// A loop of laps that the players need never leave. It is empty if there is none.
pub fn endless_loop(laps: &[Lap], letters: &Letters) -> Decided<Vec<usize>> {
    let exits = recurring(laps, letters)?;
    let first = exits.iter().find_position(|own| !own.is_empty());
    Ok(first.map_or(Vec::new(), |(lap, own)| laps_of(loop_from(lap, own[0], &exits))))
}

/// The same, among laps where going round can pay. There, two ways to one lap pay differently.
pub fn paying_loop(laps: &[Lap], letters: &Letters) -> Decided<Vec<usize>> {
    let (exits, mut paid_by) = (recurring(laps, letters)?, vec![None; laps.len()]);
    let mut pending = (0..laps.len()).rev().collect_vec();
    while let Some(lap) = pending.pop() {
        for (exit, next) in exits[lap].iter().filter_map(|exit| Some((exit, exit.next?))) {
            let nothing = || vec![Formula::ZERO; exit.paid.len()];
            let mut paid = paid_by[lap].get_or_insert_with(nothing).clone();
            add_weighted(&mut paid, &Formula::ONE, &exit.paid);
            pending.extend(paid_by[next].is_none().then_some(next));
            if !letters.are_equal(paid_by[next].get_or_insert(paid.clone()), &paid)? {
                // The exit that shows the difference may itself lie only on loops that pay nothing.
                let found = short_paying_loop(&exits);
                return Ok(laps_of(found.unwrap_or_else(|| loop_from(lap, exit, &exits))));
            }
        }
    }
    Ok(Vec::new())
}

/// Whether the players' totals have one sum in every play. With a discount, each lap's must be 0.
/// Each lap but the first must follow an earlier one.
pub fn has_constant_sum(laps: &[Lap], is_discounted: bool, letters: &Letters) -> Decided<bool> {
    let (mut before, mut at_end, mut gaps) = (vec![None; laps.len()], None, Vec::new());
    before[0] = Some(Formula::ZERO);
    for (place, lap) in laps.iter().enumerate() {
        for exit in lap.all_exits() {
            let sum = exit.paid.iter().chain(&before[place]).sum::<Formula>();
            let known = exit.next.map_or(&mut at_end, |next| &mut before[next]);
            let first =
                known.get_or_insert(if is_discounted { Formula::ZERO } else { sum.clone() });
            gaps.push(sum - &*first);
        }
    }
    letters.all_are(&gaps, &Formula::ZERO)
}
