//! Who wins a lone call of the user's rule, by a search that stops at the first winning move.
//!
//! Options are asked for one at a time, and none is stored, so a position costs its key and two
//! bytes. For the length of play the winner's losing moves are passed over, and a win in one move
//! ends the search. An option that is a sum or a built-in part is valued in full.

use super::parts::{ByPart, PartId};
use super::whole_sums::{Question, Verdict};
use super::{Rules, Search, Searched};
use crate::model::combinatorial::Side;

/// For each rule of play and each mover, one bit says that the mover wins and one that they lose.
#[derive(Clone, Copy, Default)]
struct Outcomes {
    bits: u8,
    is_on_trail: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    outcomes: ByPart<Outcomes>,
    /// These are for normal and for misère play, and then for each mover. Each is one more than the
    /// length, or 0 if that is not known.
    lengths: [ByPart<[u32; 2]>; 2],
}

impl Findings {
    pub fn memory(&self) -> usize {
        self.outcomes.memory() + self.lengths.iter().map(ByPart::memory).sum::<usize>()
    }

    #[inline]
    fn bit(mover: Side, question: Question, wins: bool) -> u8 {
        1 << (4 * u8::from(question.misere) + 2 * mover as u8 + u8::from(wins))
    }

    #[inline]
    pub fn has_all(&self, id: PartId, bits: u8) -> bool {
        self.outcomes[id].bits & bits == bits
    }

    #[inline]
    fn verdict(&self, id: PartId, mover: Side, question: Question) -> Option<Verdict> {
        let bits = self.outcomes[id].bits;
        let mover_wins = bits & Self::bit(mover, question, true) != 0;
        (mover_wins || bits & Self::bit(mover, question, false) != 0).then_some(())?;
        let length = match question.wants_length {
            true => self.lengths[usize::from(question.misere)][id][mover].checked_sub(1)?,
            false => 0,
        };
        Some(Verdict { mover_wins, length })
    }

    #[inline]
    fn note(&mut self, id: PartId, mover: Side, question: Question, verdict: Verdict) {
        self.outcomes[id].bits |= Self::bit(mover, question, verdict.mover_wins);
        if question.wants_length {
            self.lengths[usize::from(question.misere)][id][mover] = verdict.length + 1;
        }
    }
}

struct Visit {
    id: PartId,
    mover: Side,
    best: Option<Verdict>,
    /// Whether all that it has looked at would be the same for the other mover.
    is_impartial: bool,
    /// Whether the mover is known to win, so that losing moves need no length.
    is_won: bool,
}

impl Visit {
    /// The findings of an option that would change nothing, once a first losing move is known.
    #[inline]
    fn unwanted(&self, question: Question) -> u8 {
        let wins = |mover| Findings::bit(mover, question, true);
        match self.best {
            Some(_) if question.wants_length => 0,
            Some(_) if self.is_impartial => wins(Side::Left) | wins(Side::Right),
            Some(_) => wins(self.mover.other()),
            None => 0,
        }
    }

    #[inline]
    fn is_settled(&self, question: Question) -> bool {
        self.best
            .is_some_and(|best| best.mover_wins && (!question.wants_length || best.length == 1))
    }
}

impl<R: Rules> Search<'_, R> {
    pub(super) fn pruned(
        &mut self,
        start: PartId,
        mover: Side,
        question: Question,
    ) -> Searched<Verdict, R> {
        if let Some(known) = self.arena.summands.findings.verdict(start, mover, question) {
            return Ok(known);
        }
        let mut above = Vec::new();
        let mut visit = self.visit(start, mover, question)?;
        loop {
            let reply = visit.mover.other();
            if visit.is_settled(question)
                || !self.next_wanted_option(visit.id, visit.unwanted(question))?
            {
                let verdict = self.leave(&visit, question);
                let Some(parent) = above.pop() else { return Ok(verdict) };
                let child = std::mem::replace(&mut visit, parent);
                visit.is_impartial &= child.is_impartial;
                verdict.offer_to(&mut visit.best);
                continue;
            }
            let next = match self.arena.summands.sum[..] {
                [next] if next.is_call() => next,
                _ => {
                    visit.is_impartial = false;
                    self.consider_sum(&mut visit, question)?;
                    continue;
                }
            };
            let outcome = Question { wants_length: false, ..question };
            if visit.is_won && self.pruned(next, reply, outcome)?.mover_wins {
                visit.is_impartial &= self.is_same_for_both(next, outcome);
            } else if let Some(known) = self.arena.summands.findings.verdict(next, reply, question)
            {
                visit.is_impartial = visit.is_impartial && self.is_same_for_both(next, question);
                known.offer_to(&mut visit.best);
            } else {
                let child = self.visit(next, reply, question)?;
                above.push(std::mem::replace(&mut visit, child));
            }
        }
    }

    #[inline]
    fn is_same_for_both(&self, id: PartId, question: Question) -> bool {
        let [left, right] =
            Side::BOTH.map(|mover| self.arena.summands.findings.verdict(id, mover, question));
        left == right
    }

    fn visit(&mut self, id: PartId, mover: Side, question: Question) -> Searched<Visit, R> {
        let is_won = question.wants_length
            && self.pruned(id, mover, Question { wants_length: false, ..question })?.mover_wins;
        if std::mem::replace(&mut self.arena.summands.findings.outcomes[id].is_on_trail, true) {
            return Err(self.recurrence(id));
        }
        self.extend_trail(id, 0)?;
        let is_impartial = self.open(id)?;
        self.start(id, mover);
        Ok(Visit { id, mover, best: None, is_impartial, is_won })
    }

    fn leave(&mut self, visit: &Visit, question: Question) -> Verdict {
        self.rules.close();
        self.trail.pop();
        let verdict = visit.best.unwrap_or(Verdict { mover_wins: question.misere, length: 0 });
        let findings = &mut self.arena.summands.findings;
        findings.outcomes[visit.id].is_on_trail = false;
        findings.note(visit.id, visit.mover, question, verdict);
        if visit.is_impartial {
            findings.note(visit.id, visit.mover.other(), question, verdict);
        }
        verdict
    }

    fn consider_sum(&mut self, visit: &mut Visit, question: Question) -> Searched<(), R> {
        let reply = visit.mover.other();
        let verdict =
            match self.known_grundy_of_sum().filter(|_| !question.misere && !question.wants_length)
            {
                Some(value) => Verdict { mover_wins: value != 0, length: 0 },
                None => {
                    let after = self.position(&self.arena.summands.sum);
                    if question.wants_length {
                        self.verdict(&after, reply, question)?
                    } else {
                        Verdict {
                            mover_wins: self.mover_wins(&after, reply, question.misere)?,
                            length: 0,
                        }
                    }
                }
            };
        verdict.offer_to(&mut visit.best);
        Ok(())
    }

    fn known_grundy_of_sum(&self) -> Option<u32> {
        let mut parts = self.arena.summands.sum.iter();
        parts.try_fold(0, |total, &part| Some(total ^ self.arena.records[part].grundy?))
    }
}
