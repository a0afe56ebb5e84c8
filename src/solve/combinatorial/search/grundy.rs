//! Sprague-Grundy values: a part's is the least that none of its options has, and a sum's is the
//! nim-sum.

use super::parts::PartId;
use super::{Rules, Search, Searched};
use crate::math::Integer;
use crate::model::combinatorial::{Part, Position, Side};
use crate::solve::combinatorial::{moore, nim};

impl<R: Rules> Search<'_, R> {
    /// There is a Grundy value only if both sides have the same options throughout.
    pub fn grundy(&mut self, position: &Position<R::Call>) -> Searched<Option<Integer>, R> {
        let mut total = Integer::ZERO;
        for part in position.parts() {
            match self.part_grundy(part)? {
                Some(value) => total ^= value,
                None => return Ok(None),
            }
        }
        Ok(Some(total))
    }

    pub(super) fn part_grundy(&mut self, part: &Part<R::Call>) -> Searched<Option<Integer>, R> {
        if let Some(value) = self.built_in_grundy(part)? {
            return Ok(Some(value));
        }
        let id = self.intern(part);
        if self.is_impartial(id)? { self.impartial_grundy(id).map(Some) } else { Ok(None) }
    }

    pub(super) fn impartial_grundy(&mut self, id: PartId) -> Searched<Integer, R> {
        self.settle(
            id,
            |arena, id| arena.records[id].grundy.is_some(),
            |search, id| Ok(search.known_grundy(id)?.is_some()),
            Self::mex,
        )?;
        Ok(self.known_grundy(id)?.expect("it has just been settled"))
    }

    fn known_grundy(&mut self, id: PartId) -> Searched<Option<Integer>, R> {
        match (self.arena.records[id].grundy, self.arena.summands.built_in(id)) {
            (Some(value), _) => Ok(Some(value.into())),
            (None, None) => Ok(None),
            (None, Some(part)) => {
                let value = self.built_in_grundy(&part.clone())?;
                self.arena.records[id].grundy =
                    value.as_ref().and_then(|value| value.try_into().ok());
                Ok(value)
            }
        }
    }

    fn built_in_grundy(&mut self, part: &Part<R::Call>) -> Searched<Option<Integer>, R> {
        let arena = &mut *self.arena;
        let budget = self.budget;
        Ok(match part {
            Part::Nim(heap) => Some(heap.clone()),
            Part::Moore(1, heaps) => Some(nim::nim_sum(heaps)),
            // Every smaller total is one move away.
            Part::Moore(most_heaps, heaps) if heaps.len() <= *most_heaps => {
                Some(heaps.iter().sum())
            }
            Part::Moore(most_heaps, heaps) => {
                (!moore::mover_wins(*most_heaps, heaps, false)).then_some(Integer::ZERO)
            }
            Part::Subtraction(takes, heap) => {
                Some(arena.subtraction(takes).grundy(heap, budget)?.into())
            }
            Part::Octal(code, heap) => Some(arena.octal(code).grundy(heap, budget)?.into()),
            Part::Wythoff(heaps) => Some(arena.wythoff.of(heaps, budget)?.into()),
            Part::Hackenbush(edges) if !part.has_one_sided_edge() => {
                arena.hackenbush.value(edges, &mut arena.forms, budget)?.as_nimber()
            }
            Part::Hackenbush(_) | Part::Value(..) | Part::Custom(..) => None,
        })
    }

    fn mex(&mut self, id: PartId) -> Searched<(), R> {
        let mut span = self.arena.span(id, Side::Left);
        let mut is_reached = vec![false; span.len() + 1];
        while let Some(option) = self.arena.next_option(&mut span) {
            let small = |total: u32, &part: &PartId| Some(total ^ self.arena.records[part].grundy?);
            let value = match option.iter().try_fold(0, small) {
                Some(value) => value as usize,
                None => {
                    let mut total = Integer::ZERO;
                    let parts = option.to_vec();
                    for part in parts {
                        total ^= self.impartial_grundy(part)?;
                    }
                    total.try_into().unwrap_or(usize::MAX)
                }
            };
            if let Some(is_reached) = is_reached.get_mut(value) {
                *is_reached = true;
            }
        }
        self.arena.records[id].grundy =
            Some(is_reached.iter().take_while(|&&is_reached| is_reached).count() as u32);
        Ok(())
    }
}
