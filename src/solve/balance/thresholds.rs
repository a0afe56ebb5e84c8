//! Finds where an answer that depends on one number changes, when it can only be sampled.
//!
//! Even samples find the changes, and bisection narrows each. The simplest fraction in the bracket
//! is taken as the end once the answer is seen to change within 2^-400 of it. A bracket that narrows
//! to 2^-320 without such a fraction gives an approximate end. So a change costs a few hundred
//! samples at most.

use std::mem::replace;

use crate::math::simplest::simplest_fraction;
use crate::math::{Budget, Failure, Integer, Rational, bit_length};
use crate::solve::Checked;

const MAX_SAMPLES: usize = 1_000_000;
const MAX_STRETCHES: usize = 10_000;
pub(super) const BRACKET_BITS: usize = 320;
const EPSILON_BITS: usize = 400;
/// This is a little under the 53 bits that a float has.
pub(super) const FLOAT_BITS: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    pub place: Rational,
    pub is_fraction: bool,
}

/// The answer holds strictly between the ends.
pub struct Stretch<T> {
    pub from: End,
    pub to: End,
    pub answer: T,
    /// The answer was seen at these places, one next to each end.
    pub(super) witnesses: [Rational; 2],
}

/// The interval that was scanned, and a fresh answer at each witness.
pub struct Evidence<'a, T> {
    pub from: &'a Rational,
    pub to: &'a Rational,
    pub answers: Vec<[T; 2]>,
}

struct Scan<'a, T, E> {
    ask: &'a mut dyn FnMut(&Rational) -> Result<T, E>,
    from: &'a Rational,
    to: &'a Rational,
    narrowest_bracket: Rational,
    epsilon: Rational,
}

/// `from` must be below `to`, and `step` above 0. Neither end itself is sampled.
pub fn stretches<T: PartialEq, E: From<Failure>>(
    [from, to, step]: [&Rational; 3],
    ask: &mut dyn FnMut(&Rational) -> Result<T, E>,
    budget: &Budget,
) -> Result<Checked<Vec<Stretch<T>>>, E> {
    let samples = ((to - from) / step).ceil().as_usize().filter(|&samples| samples <= MAX_SAMPLES);
    let samples = samples.ok_or(Failure::TooLarge { what: "steps", limit: MAX_SAMPLES })?;
    let tiny = |bits| (to - from).min(Rational::ONE) * Rational::new(1, 2).pow(bits);
    let mut scan =
        Scan { ask, from, to, narrowest_bracket: tiny(BRACKET_BITS), epsilon: tiny(EPSILON_BITS) };
    let exactly = |place: &Rational| End { place: place.clone(), is_fraction: true };
    let mut found = Vec::new();
    // The stretch that is still open begins at `start`, and its answer holds from `first` to
    // `last`.
    let mut start = exactly(from);
    let mut first = from + &scan.epsilon;
    let mut last = first.clone();
    let mut answer = (scan.ask)(&last)?;
    let mut changes = 0;
    for sample in 1..=samples {
        budget.report("steps", sample as u64, Some(samples as u64)).map_err(Failure::from)?;
        let place = if sample == samples {
            to - &scan.epsilon
        } else {
            from + step * Rational::from(sample)
        };
        let there = (scan.ask)(&place)?;
        while last < place && there != answer {
            changes += 1;
            if changes > MAX_STRETCHES {
                return Err(Failure::TooLarge { what: "ranges", limit: MAX_STRETCHES }.into());
            }
            let (end, [before, after]) = scan.change(last, &answer, place.clone())?;
            let answer = replace(&mut answer, (scan.ask)(&after)?);
            let witnesses = [replace(&mut first, after.clone()), before];
            if found.is_empty() || !is_rounding_noise(&start, &end) {
                found.push(Stretch {
                    from: replace(&mut start, end.clone()),
                    to: end,
                    answer,
                    witnesses,
                });
            }
            last = after;
        }
        last = last.max(place);
    }
    found.push(Stretch { from: start, to: exactly(to), answer, witnesses: [first, last] });
    let mut answers = Vec::new();
    for Stretch { witnesses: [first, last], .. } in &found {
        answers.push([ask(first)?, ask(last)?]);
    }
    Ok(Checked::new(found, &Evidence { from, to, answers }, budget)?)
}

/// A rule that computes with approximate numbers jumps where its argument rounds to the next float.
/// Such a place is a fraction, but only stands for the one that the rule means.
fn is_float_edge(place: &Rational) -> bool {
    let denominator = place.denominator();
    bit_length(&place.numerator()) > FLOAT_BITS
        && ((&denominator - Integer::ONE) & denominator) == Integer::ZERO
}

/// Such a rule may also flicker between two changes that no float tells apart, which are then one.
fn is_rounding_noise(from: &End, to: &End) -> bool {
    !(from.is_fraction && to.is_fraction)
        && &to.place - &from.place < to.place.abs() * Rational::new(1, 2).pow(FLOAT_BITS)
}

impl<T: PartialEq, E> Scan<'_, T, E> {
    /// Finds where `answer`, which holds at `low` but not at `high`, stops holding. It also gives
    /// a place just before that end and one just after it.
    fn change(
        &mut self,
        mut low: Rational,
        answer: &T,
        mut high: Rational,
    ) -> Result<(End, [Rational; 2]), E> {
        let mut rejected = None;
        while &high - &low > self.narrowest_bracket {
            let width = &high - &low;
            let guess = simplest_fraction(&low, &high);
            // Any bracket holds a fraction whose denominator squared is about one over its width,
            // so only a much simpler one is worth a test.
            let is_simple =
                Rational::from(guess.denominator().pow(2)) * &width < Rational::new(1, 64);
            if is_simple && rejected.as_ref() != Some(&guess) {
                if let Some(before) = self.just_before_change(&guess, answer)? {
                    let witnesses = [before, &guess + &self.epsilon];
                    return Ok((
                        End { is_fraction: !is_float_edge(&guess), place: guess },
                        witnesses,
                    ));
                }
                rejected = Some(guess);
            }
            // A short fraction in the middle fifth is much cheaper to solve at than the midpoint.
            let margin = width * Rational::new(2, 5);
            let middle = simplest_fraction(&(&low + &margin), &(&high - &margin));
            if (self.ask)(&middle)? == *answer { low = middle } else { high = middle }
        }
        Ok((End { place: low.clone(), is_fraction: false }, [low, high]))
    }

    /// If `answer` stops holding at `place`, gives a point just before it where it still holds.
    fn just_before_change(&mut self, place: &Rational, answer: &T) -> Result<Option<Rational>, E> {
        // A root of a polynomial can lie very near a long fraction, so the test is finer for those.
        let epsilon = &self.epsilon / Rational::from(place.denominator().pow(6));
        let (before, after) = (place - &epsilon, place + &epsilon);
        let changes = before > *self.from
            && after < *self.to
            && (self.ask)(&before)? == *answer
            && ((self.ask)(&after)? != *answer || (self.ask)(place)? != *answer);
        Ok(changes.then_some(before))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends<T: PartialEq>(answer: impl Fn(&Rational) -> T) -> Vec<End> {
        let range = [Rational::ZERO, Rational::whole(10), Rational::new(1, 10)];
        let found = stretches::<T, Failure>(
            range.each_ref(),
            &mut |place| Ok(answer(place)),
            &Budget::default(),
        );
        found.unwrap().into_inner().into_iter().skip(1).map(|stretch| stretch.from).collect()
    }

    #[test]
    fn rational_changes_come_out_as_fractions_even_several_to_a_step() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20 {
            let denominator = random.i64(1..10_000_000_000);
            let cut = Rational::new(random.i64(1..9 * denominator), denominator);
            let mut cuts = vec![&cut + Rational::new(1, 977), cut, Rational::whole(5)];
            cuts.sort();
            let found = ends(|place| Vec::from_iter(cuts.iter().map(|cut| place.cmp(cut))));
            assert_eq!(
                found,
                Vec::from_iter(cuts.into_iter().map(|place| End { place, is_fraction: true }))
            );
        }
    }

    #[test]
    fn an_irrational_change_is_approximate_however_near_a_fraction() {
        for offset in [Rational::ONE, Rational::new(1, 10).pow(40)] {
            let square = Rational::whole(4) + offset;
            let [end] = &ends(|place| place * place < square)[..] else {
                panic!("there is one change")
            };
            assert!(
                !end.is_fraction
                    && (&end.place * &end.place - square).abs() < Rational::new(1, 10).pow(90)
            );
        }
    }
}
