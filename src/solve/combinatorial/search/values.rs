//! Canonical forms of positions, built from those of their options. An impartial part's is its
//! nimber.

use super::parts::PartId;
use super::{Arena, Rules, Search, Searched};
use crate::model::combinatorial::{Part, Position, Side};
use crate::solve::Solved;
use crate::solve::combinatorial::forms::Form;

impl<R: Rules> Search<'_, R> {
    pub fn value(&mut self, position: &Position<R::Call>) -> Searched<Form, R> {
        let mut sum = Vec::new();
        for part in position.parts() {
            let id = self.intern(part);
            self.settle(
                id,
                |arena, id| arena.values[id].is_some(),
                Self::has_value,
                Self::simplify,
            )?;
            sum.push(id);
        }
        Ok(self.total(&sum)?)
    }

    pub(super) fn mover_wins_by_value(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
    ) -> Searched<bool, R> {
        let value = self.value(position)?;
        let sign = self.arena.forms.compare(&value, &Form::zero(), self.budget)?;
        Ok(sign.is_none_or(|sign| sign == mover.preference()))
    }

    fn has_value(&mut self, id: PartId) -> Searched<bool, R> {
        let value = if self.is_impartial(id)? {
            Form::from_nimber(self.impartial_grundy(id)?)
        } else if let Some(Part::Hackenbush(edges)) = self.arena.summands.built_in(id) {
            self.arena.hackenbush.value(edges, &mut self.arena.forms, self.budget)?
        } else if let Some(Part::Value(form, is_negated)) = self.arena.summands.built_in(id) {
            if *is_negated { self.arena.forms.negative(form, self.budget)? } else { form.clone() }
        } else {
            return Ok(false);
        };
        self.arena.values[id] = Some(value);
        Ok(true)
    }

    fn simplify(&mut self, id: PartId) -> Searched<(), R> {
        let mut values = |side| {
            let mut span = self.arena.span(id, side);
            let mut values = Vec::with_capacity(span.len() / 2);
            while let Some(option) = self.arena.next_option(&mut span) {
                values.push(match *option {
                    [only] => self.arena.value(only).clone(),
                    _ => self.total(&Vec::from(option))?,
                });
            }
            Solved::Ok(values)
        };
        let (left, right) = (values(Side::Left)?, values(Side::Right)?);
        let value = self.arena.forms.canonical([left, right], self.budget)?;
        self.arena.values[id] = Some(value);
        Ok(())
    }

    fn total(&mut self, sum: &[PartId]) -> Solved<Form> {
        sum.iter().try_fold(Form::zero(), |total, &id| {
            let value = self.arena.value(id).clone();
            self.arena.forms.sum(&total, &value, self.budget)
        })
    }
}

impl<Call> Arena<Call> {
    fn value(&self, id: PartId) -> &Form {
        self.values[id].as_ref().expect("the part has been settled")
    }
}
