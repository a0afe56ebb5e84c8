//! The moves of a sum, and those of them that win. Closed forms find the latter without listing the
//! former.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::built_in::octal_heaps;
use super::{Rules, Search, Searched, nim_heaps};
use crate::math::{Failure, Integer};
use crate::model::combinatorial::{Part, Position, Side};
use crate::solve::MAX_RESULTS;
use crate::solve::combinatorial::{moore, nim, wythoff};

/// The parts of all the positions in one list of moves.
const MAX_LISTED_PARTS: usize = 10_000_000;

pub struct Move<Call> {
    /// The part that is played in, and what becomes of it.
    pub part: Part<Call>,
    pub result: Position<Call>,
    /// The whole sum afterwards.
    pub after: Position<Call>,
}

/// Moves that lead to different positions, up to a limit.
struct MoveList<'a, Call> {
    from: &'a Position<Call>,
    moves: IndexMap<Position<Call>, (usize, Position<Call>), FxBuildHasher>,
    limit: usize,
}

impl<'a, Call: Clone + Ord + std::hash::Hash> MoveList<'a, Call> {
    fn new(from: &'a Position<Call>, limit: Option<usize>) -> Self {
        Self {
            from,
            moves: IndexMap::default(),
            limit: limit.unwrap_or(usize::MAX).min(MAX_RESULTS + 1),
        }
    }

    fn room(&self) -> usize {
        self.limit - self.moves.len()
    }

    fn add(&mut self, place: usize, result: Position<Call>) -> Result<(), Failure> {
        if self.room() > 0 {
            self.moves.entry(self.from.replacing(place, &result)).or_insert((place, result));
        }
        let most = MAX_RESULTS.min(MAX_LISTED_PARTS / self.from.parts().len());
        if self.moves.len() > most {
            Err(Failure::TooLarge { what: "moves", limit: most })
        } else {
            Ok(())
        }
    }

    fn finish(self) -> Vec<Move<Call>> {
        let parts = self.from.parts();
        self.moves
            .into_iter()
            .map(|(after, (place, result))| Move { part: parts[place].clone(), result, after })
            .collect()
    }
}

/// Equal parts have the same moves, so only the first of each counts.
fn distinct<Call: Clone + Ord>(
    position: &Position<Call>,
) -> impl Iterator<Item = (usize, &Part<Call>)> {
    let parts = position.parts();
    parts.iter().enumerate().filter(|&(place, part)| place == 0 || parts[place - 1] != *part)
}

impl<R: Rules> Search<'_, R> {
    pub fn moves(
        &mut self,
        position: &Position<R::Call>,
        side: Side,
    ) -> Searched<Vec<Move<R::Call>>, R> {
        let mut found = MoveList::new(position, None);
        for (place, part) in distinct(position) {
            self.part_options(part, side)?
                .into_iter()
                .try_for_each(|result| found.add(place, result))?;
        }
        Ok(found.finish())
    }

    fn part_options(
        &mut self,
        part: &Part<R::Call>,
        side: Side,
    ) -> Searched<Vec<Position<R::Call>>, R> {
        let id = self.intern(part);
        self.expand(id)?;
        Ok(self.arena.options(id, side).map(|option| self.position(option)).collect())
    }

    pub fn winning_moves(
        &mut self,
        position: &Position<R::Call>,
        side: Side,
        misere: bool,
        limit: Option<usize>,
    ) -> Searched<Vec<Move<R::Call>>, R> {
        let mut found = MoveList::new(position, limit);
        if let Some(heaps) = nim_heaps(position.parts()) {
            for (place, left) in nim::winning_moves(&heaps, misere) {
                found.add(place, Part::Nim(left).into())?;
            }
        } else if let [part] = position.parts()
            && let Some(results) = self.lone_wins(part, misere, found.room())?
        {
            results.into_iter().try_for_each(|result| found.add(0, result))?;
        } else if !self.mover_wins(position, side, misere)? {
            return Ok(Vec::new());
        } else if let [part @ Part::Custom(..)] = position.parts() {
            let id = self.intern(part);
            self.open(id)?;
            self.start(id, side);
            while found.room() > 0 && self.next_options(id, 0)? {
                let result = self.position(&self.arena.summands.sum);
                if !self.mover_wins(&result, side.other(), misere)? {
                    found.add(0, result)?;
                }
            }
            self.rules.close();
        } else if let Some(total) = if misere { None } else { self.grundy(position)? } {
            for (place, part) in distinct(position) {
                let target = self.part_grundy(part)?.unwrap_or_default() ^ &total;
                for result in self.options_worth(part, &target, found.room())? {
                    found.add(place, result)?;
                }
            }
        } else {
            for (place, part) in distinct(position) {
                for result in self.part_options(part, side)? {
                    if found.room() > 0
                        && !self.mover_wins(
                            &position.replacing(place, &result),
                            side.other(),
                            misere,
                        )?
                    {
                        found.add(place, result)?;
                    }
                }
            }
        }
        Ok(found.finish())
    }

    /// The winning moves of a part on its own, where they have a closed form.
    fn lone_wins(
        &self,
        part: &Part<R::Call>,
        misere: bool,
        limit: usize,
    ) -> Searched<Option<Vec<Position<R::Call>>>, R> {
        Ok(match part {
            Part::Moore(most_heaps, heaps) => {
                let results = moore::winning_moves(*most_heaps, heaps, misere, limit, self.budget)?;
                Some(
                    results
                        .into_iter()
                        .map(|heaps| Part::moore(*most_heaps, heaps).into())
                        .collect(),
                )
            }
            Part::Wythoff(heaps) => Some(
                wythoff::winning_moves(heaps, misere)
                    .into_iter()
                    .map(|heaps| Part::wythoff(heaps).into())
                    .collect(),
            ),
            _ => None,
        })
    }

    /// The options of an impartial part whose Grundy value is `target`; past `limit`, some may be
    /// left out.
    fn options_worth(
        &mut self,
        part: &Part<R::Call>,
        target: &Integer,
        limit: usize,
    ) -> Searched<Vec<Position<R::Call>>, R> {
        if target.is_zero()
            && let Some(results) = self.lone_wins(part, false, limit)?
        {
            return Ok(results);
        }
        Ok(match (part, usize::try_from(target)) {
            _ if limit == 0 => Vec::new(),
            (Part::Nim(heap), _) => {
                Vec::from_iter((target < heap).then(|| Part::Nim(target.clone()).into()))
            }
            (Part::Octal(..), Err(_)) => Vec::new(),
            (Part::Octal(code, heap), Ok(target)) => {
                let results = self.arena.octal(code).moves_to(heap, target, limit, self.budget)?;
                results.into_iter().map(|heaps| octal_heaps(code, heaps)).collect()
            }
            _ => {
                let mut results = Vec::new();
                for option in self.part_options(part, Side::Left)? {
                    if self.grundy(&option)?.as_ref() == Some(target) {
                        results.push(option);
                    }
                }
                results
            }
        })
    }
}
