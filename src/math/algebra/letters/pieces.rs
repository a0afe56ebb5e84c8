//! Splits a case among answers that each bring their own conditions, as the bases of a program do.
//!
//! Asking for those conditions one by one would cut every answer along the borders of all the others.
//! Here answers are gathered until they cover the case, and each boundary then goes to one of those
//! that meet there. One that is too hard to part stays with several, which are all right on it. The
//! cost is a few searches for each face of each answer.

use std::rc::Rc;

use itertools::Itertools;

use super::{Key, Letters};
use crate::math::algebra::condition::{merged, outside};
use crate::math::algebra::polynomial::Polynomial;
use crate::math::algebra::{Case, Condition, Decided, Formula, Piece, Point, Signs};
use crate::math::{Failure, sign_of};

type Answer = Piece<Vec<Formula>>;

#[derive(Clone)]
pub(super) struct Partition {
    /// The parts cover the values that meet these conditions.
    within: Vec<Condition>,
    parts: Rc<[Case<Vec<Formula>>]>,
}

const NO_ANSWER: Failure = Failure::Unverified("a case has no answer");
const WEAK: [Signs; 2] = [Signs::AT_MOST_ZERO, Signs::AT_LEAST_ZERO];

impl Letters {
    /// Gives the answer of this case, after splitting off those of the others. `solve` sees only the
    /// witness, and says where else its answer to the question `key` is right. `list` gives answers
    /// that are known to cover the case, unless they are too many. An answer must be right wherever its
    /// conditions hold, even outside this case.
    pub(in crate::math::algebra) fn piecewise(
        &self,
        key: Key,
        solve: impl Fn() -> Decided<Answer>,
        list: impl Fn() -> Decided<Option<Vec<Answer>>>,
    ) -> Decided<Vec<Formula>> {
        if self.is_peeking.get() {
            return Ok(solve()?.value);
        }
        self.among(key, || {
            // Going from point to point gives plainer conditions, but the proof that they cover may be hard.
            let answers = match self.if_done_with(4, || self.covering(&solve).map(Some), None)? {
                Some(answers) => answers,
                None => list()?.map_or_else(|| self.covering(&solve), Ok)?,
            };
            let case = |Piece { conditions, value }| Case {
                conditions,
                witness: self.witness(),
                result: value,
            };
            Ok(self.parted(self.needed(answers)?)?.into_iter().map(case).collect())
        })
    }

    /// Gives the result of this case, after splitting off those of the others. `parts` gives cases that
    /// cover it, whose witnesses need only be hints. They are kept as the answers to the question `key`,
    /// so each must be right wherever its conditions hold.
    pub fn among(
        &self,
        key: Key,
        parts: impl FnOnce() -> Decided<Vec<Case<Vec<Formula>>>>,
    ) -> Decided<Vec<Formula>> {
        self.note_dependence();
        let witness = self.witness();
        let known = self.partitions.borrow().get(&key).cloned().unwrap_or_default();
        let mut fitting = None;
        // An earlier partition comes first, so that a question asked twice gets one answer.
        for Partition { within, parts } in known {
            let mut rest = parts.iter();
            while let Some(own) =
                self.case_at(&witness, rest.clone())?.and_then(|place| rest.nth(place))
            {
                if self.is_covered(Vec::new(), [&own.conditions])? {
                    self.note(&own.conditions);
                    return Ok(own.result.clone());
                }
            }
            if self.is_covered(Vec::new(), [within])? {
                fitting = Some(parts);
                break;
            }
        }
        let parts = match fitting {
            Some(parts) => parts,
            None => {
                let new = Partition { parts: parts()?.into(), within: self.conditions() };
                self.partitions.borrow_mut().entry(key).or_default().push(new.clone());
                new.parts
            }
        };
        let own = self.case_at(&witness, &*parts)?.ok_or(NO_ANSWER)?;
        if !self.is_peeking.get() {
            self.split_among(&parts, own)?;
        }
        Ok(parts[own].result.clone())
    }

    fn split_among<T>(&self, parts: &[Case<T>], own: usize) -> Decided<()> {
        for (_, other) in parts.iter().enumerate().filter(|&(place, _)| place != own) {
            self.note(&other.conditions);
            let start = self.state.borrow().clone();
            if self.first_unmet(&other.witness, &start.conditions)?.is_none() {
                self.state.borrow_mut().witness = other.witness.clone();
            }
            let is_possible = self.assume(&other.conditions)?;
            let part = self.state.replace(start);
            if is_possible {
                self.set_aside(part)?;
            }
        }
        self.note(&parts[own].conditions);
        self.assume(&parts[own].conditions).map(drop)
    }

    fn covering(&self, solve: impl Fn() -> Decided<Answer>) -> Decided<Vec<Answer>> {
        let mut answers = Vec::<Answer>::new();
        self.cover(Vec::new(), |point| {
            let known = self.first_holding(&point, clauses(&answers))?;
            if known.is_none() {
                answers.push(self.solved_at(point, &solve)?);
            }
            Ok(Some(answers[known.unwrap_or(answers.len() - 1)].conditions.clone()))
        })?;
        Ok(answers)
    }

    /// Leaves out the answers that can plainly be spared, and puts the plainest first.
    fn needed(&self, mut answers: Vec<Answer>) -> Decided<Vec<Answer>> {
        answers.sort_by_cached_key(|one| one.value.iter().map(Formula::size).sum::<usize>());
        self.without_covered(answers, |answer| &answer.conditions)
    }

    fn solved_at(&self, point: Point, solve: impl Fn() -> Decided<Answer>) -> Decided<Answer> {
        let witness = std::mem::replace(&mut self.state.borrow_mut().witness, point);
        let answer = self.peek(solve);
        self.state.borrow_mut().witness = witness;
        let Piece { conditions, value } = answer?;
        Ok(Piece { conditions: merged(conditions), value })
    }

    /// Makes the answers disjoint, if that is easy. A boundary reads best with the plainer answer, but
    /// where many meet they fit more often if it goes to the side on which its polynomial is positive.
    fn parted(&self, answers: Vec<Answer>) -> Decided<Vec<Answer>> {
        let disjoint = |ceded| self.if_easy(|| self.disjoint(ceded).map(Some), None);
        let ceded = self.ceding(answers.clone(), &WEAK)?;
        let Some(by_plainness) = disjoint(ceded.clone())? else { return Ok(ceded) };
        // One more part is mostly a corner that two equal answers share.
        if by_plainness.len() <= answers.len() + 1 {
            return Ok(by_plainness);
        }
        let by_sign = disjoint(self.ceding(self.ceding(answers, &WEAK[..1])?, &WEAK)?)?;
        Ok(by_sign.filter(|parts| parts.len() < by_plainness.len()).unwrap_or(by_plainness))
    }

    /// Makes each inequality of these kinds strict, if other answers hold on all of its face.
    fn ceding(&self, mut answers: Vec<Answer>, kinds: &[Signs]) -> Decided<Vec<Answer>> {
        for place in (0..answers.len()).rev() {
            let mut own = answers.remove(place);
            for border in 0..own.conditions.len() {
                let (mut face, mut rest) = (own.conditions.clone(), own.conditions.clone());
                let signs = std::mem::replace(&mut face[border].signs, Signs::ZERO);
                rest[border].signs = signs & Signs::NOT_ZERO;
                // It must also be easy to tell whether anything is left.
                if kinds.contains(&signs)
                    && self.is_plainly_covered(face, clauses(&answers))?
                    && self.if_easy(|| self.can_hold(&rest).map(|_| true), false)?
                {
                    own.conditions = rest;
                }
            }
            answers.insert(place, own);
        }
        Ok(answers)
    }

    /// Cuts from each answer what earlier ones hold.
    fn disjoint(&self, mut pending: Vec<Answer>) -> Decided<Vec<Answer>> {
        let mut parts = Vec::<Answer>::new();
        pending.reverse();
        'pending: while let Some(Piece { conditions, value }) = pending.pop() {
            for earlier in clauses(&parts) {
                if let Some(rests) = self.cut(&conditions, earlier)? {
                    let part = |conditions| Piece { conditions, value: value.clone() };
                    pending.extend(rests.into_iter().map(part));
                    continue 'pending;
                }
            }
            parts.push(Piece { conditions, value });
        }
        Ok(parts)
    }

    /// Parts a clause that meets the other. A face is cut apart first, so that the inside stays whole.
    fn cut(
        &self,
        clause: &[Condition],
        other: &[Condition],
    ) -> Decided<Option<Vec<Vec<Condition>>>> {
        let both = [clause, other].concat();
        if !self.can_hold(&both)? {
            return Ok(None);
        }
        let mut rests = outside(clause, other);
        for border in clause.iter().filter(|one| one.is_weak()) {
            let face = [border.with_signs(Signs::ZERO)];
            if self.is_covered(both.clone(), [&face])?
                && !self.is_covered(clause.into(), [&face])?
            {
                rests = outside(clause, &face);
                rests.insert(0, merged(clause.iter().cloned().chain(face)));
                break;
            }
        }
        let possible =
            |rest: Vec<_>| self.can_hold(&rest).map(|can| can.then_some(rest)).transpose();
        rests.into_iter().filter_map(possible).try_collect().map(Some)
    }

    /// Conditions on single factors, all met at the witness, under which the formula is defined and has
    /// one of the signs. It must have one at the witness, and zero must be among them.
    pub(in crate::math::algebra) fn ensuring(
        &self,
        formula: &Formula,
        signs: Signs,
    ) -> Decided<Vec<Condition>> {
        let bottom = self.factors(&formula.bottom)?;
        let on = |factor: &Polynomial, signs| Condition::on(factor.clone(), signs);
        let defined = || bottom.powers.iter().map(|(factor, _)| on(factor, Signs::NOT_ZERO));
        if signs == Signs::ANY || formula.is_zero() {
            return Ok(defined().collect());
        }
        let top = self.factors(&formula.top)?;
        let (mut sign, mut conditions) = (sign_of(&top.constant), Vec::new());
        let (mut vanishing, mut can_turn) = (None, None);
        for (factor, power) in &top.powers {
            let own = self.sign_at_witness(factor)?;
            if own == 0 {
                let zero = on(factor, Signs::ZERO);
                if signs == Signs::ZERO || !self.can_hold(&[zero.negated()])? {
                    return Ok(defined().chain([zero]).collect());
                }
                vanishing = Some(zero);
            }
            if power % 2 == 1 {
                can_turn = can_turn.or((own == 0).then_some(conditions.len()));
                sign *= if own < 0 { -1 } else { 1 };
                conditions.push(on(factor, WEAK[usize::from(own >= 0)]));
            }
        }
        for (factor, power) in &bottom.powers {
            let own = self.sign_at_witness(factor)?;
            sign *= own.pow(*power as u32);
            conditions
                .push(on(factor, if power % 2 == 1 { Signs::only(own) } else { Signs::NOT_ZERO }));
        }
        match can_turn {
            _ if signs.has(sign) => {}
            Some(place) => conditions[place].signs = Signs::AT_MOST_ZERO,
            None => return Ok(defined().chain(vanishing).collect()),
        }
        Ok(conditions)
    }
}

fn clauses(answers: &[Answer]) -> impl Iterator<Item = &Vec<Condition>> + Clone {
    answers.iter().map(|answer| &answer.conditions)
}
