//! Every answer about random sums, held to a plain recursion over whole positions.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::built_in::built_in_options;
use super::*;
use crate::model::combinatorial::{Colour, Edge};
use crate::solve::combinatorial::{hackenbush, octal};

type Sum = Position<usize>;

/// Call `n` has the options in row `n`, for Left and for Right. The open calls follow, each with
/// the options that it has not offered.
struct Listed(Vec<[Vec<Sum>; 2]>, Vec<(usize, Vec<Sum>)>);

impl Rules for Listed {
    type Call = usize;
    type Error = ();

    fn number(&mut self, call: &usize) -> CallId {
        *call as CallId
    }

    fn call(&self, id: CallId) -> usize {
        id as usize
    }

    fn size(&self) -> (usize, usize) {
        (self.0.len(), 0)
    }

    fn open(&mut self, id: CallId) -> Result<bool, ()> {
        self.1.push((id as usize, Vec::new()));
        let [left, right] = &self.0[id as usize];
        Ok(left == right)
    }

    fn start(&mut self, side: Side) {
        let (call, options) = self.1.last_mut().unwrap();
        options.clone_from(&self.0[*call][side]);
    }

    fn next_option(&mut self, summands: &mut Summands<usize>) -> Result<bool, ()> {
        let Some(option) = self.1.last_mut().unwrap().1.pop() else { return Ok(false) };
        for part in option.parts() {
            match part {
                Part::Custom(call, is_negated) => summands.add_call(*call as CallId, *is_negated),
                built_in => summands.add_built_in(built_in.clone()),
            }
        }
        Ok(true)
    }

    fn close(&mut self) {
        self.1.pop();
    }
}

fn random_part(random: &mut fastrand::Rng, calls: usize, has_sides: bool) -> Part<usize> {
    let mut heap = |most: u32| Integer::from(random.u32(0..=most));
    let heaps = [heap(3), heap(3), heap(2), heap(6)];
    let [first, second, third, large] = heaps;
    match random.u32(0..9) {
        0 => Part::Nim(first),
        1 => Part::moore(random.usize(1..=3), vec![first, second, third]),
        2 => Part::Subtraction(Arc::from([2, 3]), large),
        3 => Part::Octal(
            octal::parse(["0.77", "0.07", "4.3", "0.16"][random.usize(0..4)]).unwrap(),
            large,
        ),
        4 => Part::wythoff([first, second]),
        5 => {
            let edge = |_| {
                let (from, step) = (random.u32(0..2), random.u32(0..2));
                let colours = if has_sides {
                    &[Colour::Blue, Colour::Red, Colour::Green][..]
                } else {
                    &[Colour::Green]
                };
                Edge { from, to: from + step, colour: colours[random.usize(..colours.len())] }
            };
            Part::Hackenbush(hackenbush::grounded(&Vec::from_iter((0..3).map(edge))).into())
        }
        _ if calls == 0 => Part::Nim(third),
        _ => Part::Custom(random.usize(..calls), has_sides && random.bool()),
    }
}

fn random_rules(random: &mut fastrand::Rng, has_sides: bool) -> Listed {
    let row = |call: usize| {
        let mut options = || -> Vec<Sum> {
            let part = |random: &mut fastrand::Rng| match random.usize(0..=call) {
                earlier if earlier < call => Part::Custom(earlier, has_sides && random.bool()),
                _ => Part::Nim(random.u32(0..2).into()),
            };
            (0..random.usize(0..3))
                .map(|_| (0..random.usize(1..=2)).map(|_| part(random)).collect())
                .collect()
        };
        let left = options();
        [left.clone(), if has_sides { options() } else { left }]
    };
    Listed((0..4).map(row).collect(), Vec::new())
}

struct Plain<'a> {
    rules: &'a Listed,
    known: HashMap<(Sum, Side, bool), (bool, usize)>,
}

impl Plain<'_> {
    fn options(&self, sum: &Sum, side: Side) -> BTreeSet<Sum> {
        let of_part = |part: &Part<usize>| match part {
            Part::Custom(call, false) => self.rules.0[*call][side].clone(),
            Part::Custom(call, true) => {
                self.rules.0[*call][side.other() as usize].iter().map(Sum::negated).collect()
            }
            _ => match built_in_options(part, &Budget::default()).unwrap() {
                Options::Shared(options) => options,
                Options::Apart(options) => options[side].clone(),
            },
        };
        let places = sum.parts().iter().enumerate();
        places
            .flat_map(|(place, part)| {
                of_part(part).into_iter().map(move |result| sum.replacing(place, &result))
            })
            .collect()
    }

    /// Whether the mover wins, and in how many moves.
    fn play(&mut self, sum: &Sum, side: Side, misere: bool) -> (bool, usize) {
        if let Some(&known) = self.known.get(&(sum.clone(), side, misere)) {
            return known;
        }
        let next = Vec::from_iter(
            self.options(sum, side).iter().map(|next| self.play(next, side.other(), misere)),
        );
        let quickest =
            next.iter().filter(|(wins, _)| !wins).map(|(_, length)| (true, length + 1)).min();
        let slowest = next.iter().map(|(_, length)| (false, length + 1)).max();
        let verdict = quickest.or(slowest).unwrap_or((misere, 0));
        self.known.insert((sum.clone(), side, misere), verdict);
        verdict
    }
}

fn sure<T>(answer: Searched<T, Listed>) -> T {
    answer.unwrap_or_else(|_| panic!("a small game has an answer"))
}

#[test]
fn sums_of_every_rule_agree_with_plain_play() {
    let mut random = fastrand::Rng::with_seed(4);
    let budget = Budget::default();
    for round in 0..120 {
        let has_sides = round % 2 == 1;
        let mut rules = random_rules(&mut random, has_sides);
        let copy = Listed(rules.0.clone(), Vec::new());
        let mut plain = Plain { rules: &copy, known: HashMap::new() };
        let mut arena = Arena::default();
        for _ in 0..5 {
            let sum: Sum =
                (0..random.usize(1..=2)).map(|_| random_part(&mut random, 4, has_sides)).collect();
            let mut search = Search::new(&mut rules, &mut arena, &budget);
            let ends = |moves: Vec<Move<usize>>| {
                Vec::from_iter(moves.into_iter().map(|found| found.after))
            };
            for (side, misere) in
                Side::BOTH.into_iter().flat_map(|side| [(side, false), (side, true)])
            {
                let (wins, length) = plain.play(&sum, side, misere);
                assert_eq!(sure(search.mover_wins(&sum, side, misere)), wins, "{sum:?}");
                assert_eq!(sure(search.remoteness(&sum, side, misere)), length, "{sum:?}");
                let verdict = Verdict { mover_wins: wins, length: length as u32 };
                assert_eq!(sure(search.retrograde(&sum, side, misere)), Some(verdict), "{sum:?}");
                let mut options = plain.options(&sum, side);
                assert_eq!(BTreeSet::from_iter(ends(sure(search.moves(&sum, side)))), options);
                options.retain(|next| !plain.play(next, side.other(), misere).0);
                let mut winning = ends(sure(search.winning_moves(&sum, side, misere, None)));
                winning.sort();
                assert_eq!(winning, Vec::from_iter(options), "{sum:?}");
                assert_eq!(
                    sure(search.winning_moves(&sum, side, misere, Some(1))).len(),
                    winning.len().min(1)
                );
            }
            match sure(search.grundy(&sum)) {
                Some(value) => {
                    assert!(!plain.play(&sum.plus(&Part::Nim(value).into()), Side::Left, false).0)
                }
                None => assert!(has_sides),
            }
            assert_eq!(
                sure(search.value(&sum.plus(&sum.negated()))).as_nimber(),
                Some(Integer::ZERO)
            );
        }
    }
}

#[test]
fn the_pruned_search_of_a_lone_call_agrees_with_plain_play() {
    const CALLS: usize = 40;
    let mut random = fastrand::Rng::with_seed(5);
    let budget = Budget::default();
    for round in 0..60 {
        let row = |call: usize| {
            let has_sides = random.usize(..20) < round % 20;
            let mut options = || -> Vec<Sum> {
                let count = random.usize(..=call.min(4));
                (0..count)
                    .map(|_| Part::Custom(random.usize(..call), random.u8(..8) == 0).into())
                    .collect()
            };
            let left = options();
            [left.clone(), if has_sides { options() } else { left }]
        };
        let mut rules = Listed((0..CALLS).map(row).collect(), Vec::new());
        let copy = Listed(rules.0.clone(), Vec::new());
        let mut plain = Plain { rules: &copy, known: HashMap::new() };
        let mut arena = Arena::default();
        let mut search = Search::new(&mut rules, &mut arena, &budget);
        for _ in 0..100 {
            let lone = Sum::from(Part::Custom(random.usize(..CALLS), random.bool()));
            let (side, misere) = (Side::BOTH[random.usize(..2)], random.bool());
            let (wins, length) = plain.play(&lone, side, misere);
            assert_eq!(sure(search.mover_wins(&lone, side, misere)), wins);
            if random.bool() {
                assert_eq!(sure(search.remoteness(&lone, side, misere)), length);
            }
        }
    }
}

#[test]
fn a_loop_is_given_without_the_way_to_it() {
    let to = |call| [(); 2].map(|()| vec![Sum::from(Part::Custom(call, false))]);
    let mut rules = Listed(vec![to(1), to(2), to(1)], Vec::new());
    let mut arena = Arena::default();
    let budget = Budget::default();
    let failure = Search::new(&mut rules, &mut arena, &budget).mover_wins(
        &Part::Custom(0, false).into(),
        Side::Left,
        false,
    );
    assert!(
        matches!(failure, Err(SearchError::Loop(cycle)) if cycle == [1, 2].map(|call| Part::Custom(call, false)))
    );
}

#[test]
fn retrograde_analysis_agrees_with_looking_further_and_further_ahead() {
    const CALLS: usize = 12;
    let (mut random, budget, mut draws) = (fastrand::Rng::with_seed(6), Budget::default(), 0);
    for round in 0..200 {
        let misere = round % 3 == 0;
        let row = |_| {
            let mut options =
                || Vec::from_iter((0..random.usize(..4)).map(|_| random.usize(..CALLS)));
            let left = options();
            [left.clone(), if round % 2 == 0 { options() } else { left }]
        };
        let table = Vec::from_iter((0..CALLS).map(row));
        let mut verdicts = [[None::<Verdict>; 2]; CALLS];
        for length in 0..2 * CALLS as u32 {
            let known = verdicts;
            for (call, side) in (0..CALLS).flat_map(|call| Side::BOTH.map(|side| (call, side))) {
                let mut next = table[call][side].iter().map(|&next| known[next][side.other()]);
                let mover_wins =
                    match next.clone().any(|own| own.is_some_and(|own| !own.mover_wins)) {
                        _ if next.len() == 0 => misere,
                        true => true,
                        false if next.all(|own| own.is_some()) => false,
                        false => continue,
                    };
                verdicts[call][side].get_or_insert(Verdict { mover_wins, length });
            }
        }
        let lone = |&call: &usize| Sum::from(Part::Custom(call, false));
        let rows = table.iter().map(|row| row.each_ref().map(|own| own.iter().map(lone).collect()));
        let (mut rules, mut arena) = (Listed(rows.collect(), Vec::new()), Arena::default());
        let mut search = Search::new(&mut rules, &mut arena, &budget);
        for (call, side) in (0..CALLS).flat_map(|call| Side::BOTH.map(|side| (call, side))) {
            assert_eq!(sure(search.retrograde(&lone(&call), side, misere)), verdicts[call][side]);
            draws += usize::from(verdicts[call][side].is_none());
        }
    }
    assert!((300..4000).contains(&draws), "{draws}");
}
