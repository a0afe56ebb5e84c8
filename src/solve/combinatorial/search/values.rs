//! Canonical forms of positions, built from those of their options. An impartial part's is its nimber.

use std::cmp::Ordering;

use super::arena::PartId;
use super::{Rules, Search, Searched};
use crate::math::Failure;
use crate::model::combinatorial::{Part, Position, Side};
use crate::solve::Solved;
use crate::solve::combinatorial::forms::Form;

impl<R: Rules> Search<'_, R> {
    pub fn value(&mut self, position: &Position<R::Call>) -> Searched<Form, R> {
        let mut sum = Vec::new();
        for part in position.parts() {
            let id = self.intern(part.clone())?;
            self.settle(id, Self::has_value, Self::simplify)?;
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
        let sign = self.memory.forms.compare(&value, &Form::zero(), self.budget).map_err(Failure::from)?;
        let favoured = if mover == Side::Left { Ordering::Greater } else { Ordering::Less };
        Ok(sign.is_none_or(|sign| sign == favoured))
    }

    fn has_value(&mut self, id: PartId) -> Searched<bool, R> {
        if self.memory.values.contains_key(&id) {
            return Ok(true);
        }
        let value = if self.is_impartial(id)? {
            Form::from_nimber(self.impartial_grundy(id)?)
        } else if let Part::Hackenbush(edges) = &self.memory.parts[id as usize] {
            self.memory.hackenbush.value(edges, &mut self.memory.forms, self.budget)?
        } else {
            return Ok(false);
        };
        self.memory.values.insert(id, value);
        Ok(true)
    }

    fn simplify(&mut self, id: PartId) -> Searched<(), R> {
        let mut values = |side| {
            let options: Vec<Vec<PartId>> = self.memory.options(id, side).map(Vec::from).collect();
            options.iter().map(|option| self.total(option)).collect::<Solved<Vec<Form>>>()
        };
        let (left, right) = (values(Side::Left)?, values(Side::Right)?);
        let value = self.memory.forms.from_options(left, right, self.budget).map_err(Failure::from)?;
        self.memory.values.insert(id, value);
        Ok(())
    }

    fn total(&mut self, sum: &[PartId]) -> Solved<Form> {
        let memory = &mut *self.memory;
        sum.iter().try_fold(Form::zero(), |total, id| {
            Ok(memory.forms.sum(&total, &memory.values[id], self.budget)?)
        })
    }
}
