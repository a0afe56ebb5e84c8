//! Canonical forms of positions, built from those of their options. An impartial part's is its
//! nimber.

use super::arena::PartId;
use super::{Rules, Search, Searched};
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
        let sign = self.arena.forms.compare(&value, &Form::zero(), self.budget)?;
        Ok(sign.is_none_or(|sign| sign == mover.preference()))
    }

    fn has_value(&mut self, id: PartId) -> Searched<bool, R> {
        if self.arena.values.contains_key(&id) {
            return Ok(true);
        }
        let value = if self.is_impartial(id)? {
            Form::from_nimber(self.impartial_grundy(id)?)
        } else if let Part::Hackenbush(edges) = &self.arena.parts[id as usize] {
            self.arena.hackenbush.value(edges, &mut self.arena.forms, self.budget)?
        } else {
            return Ok(false);
        };
        self.arena.values.insert(id, value);
        Ok(true)
    }

    fn simplify(&mut self, id: PartId) -> Searched<(), R> {
        let mut values = |side| {
            let options: Vec<Vec<PartId>> = self.arena.options(id, side).map(Vec::from).collect();
            options.iter().map(|option| self.total(option)).collect::<Solved<Vec<Form>>>()
        };
        let (left, right) = (values(Side::Left)?, values(Side::Right)?);
        let value = self.arena.forms.canonical([left, right], self.budget)?;
        self.arena.values.insert(id, value);
        Ok(())
    }

    fn total(&mut self, sum: &[PartId]) -> Solved<Form> {
        let arena = &mut *self.arena;
        sum.iter().try_fold(Form::zero(), |total, id| {
            arena.forms.sum(&total, &arena.values[id], self.budget)
        })
    }
}
