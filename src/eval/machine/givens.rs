//! Runs a `given`: declares its letters, and narrows the allowed values to where its conditions hold.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Frame, Global, Machine};
use crate::diagnostic::{Result, error};
use crate::eval::code::{Closure, NodeKind};
use crate::eval::value::Value;
use crate::math::algebra::{Case, Condition, Formula, Letter, Signs};

/// Letters nest inside each other in a polynomial, so this bounds that recursion.
const MAX_LETTERS: usize = 1_000;

impl Machine {
    /// Each new letter has a name and a global. The unit sets the letters that `--set` replaces, and
    /// then gives the truth of the conditions.
    pub(in crate::eval) fn run_given(&mut self, unit: &Rc<Closure>, letters: &[(String, usize)]) {
        self.letters.refresh();
        for (name, global) in letters {
            self.spellings.push((name.clone(), None));
            let letter = Formula::letter(self.letters.declare(name));
            self.globals[*global] = Global::Ready(Value::of_formula(letter, &self.letters));
        }
        self.name_letters();
        let function = unit.function();
        let frame = Frame { base: self.stack.len(), closure: unit, member: 0 };
        self.grow_stack(frame.base + function.slots);
        if let Err(error) = self.narrow(&frame) {
            self.report(&error.at(function.body.span));
        }
        self.shrink_stack(frame.base);
    }

    /// The letters from this one on have come with an import under the alias.
    pub(in crate::eval) fn note_alias(&mut self, first: Letter, alias: &str) {
        let imported = self.spellings.iter_mut().skip(first as usize);
        imported.for_each(|(_, own)| *own = Some(alias.into()));
        self.name_letters();
    }

    /// Letters of one name print with their aliases. Where that is not enough, the earlier get primes.
    fn name_letters(&self) {
        let sharing = self.spellings.iter().counts_by(|(name, _)| name);
        let mut later = FxHashMap::<String, usize>::default();
        for (letter, (name, alias)) in self.spellings.iter().enumerate().rev() {
            let alias = alias.as_ref().filter(|_| sharing[name] > 1);
            let name = alias.map_or(name.clone(), |alias| format!("{alias}.{name}"));
            let primes = later.entry(name.clone()).or_default();
            self.letters.rename(letter as Letter, name + &"′".repeat(*primes));
            *primes += 1;
        }
    }

    /// How many equations the case has, apart from those by which a `given` chooses among alternatives.
    pub fn thinness<T>(&self, case: &Case<T>) -> usize {
        let given = || self.alternatives.iter().flat_map(|region| region.clauses.iter().flatten());
        let is_own = |one: &&Condition| given().all(|other| other.with_signs(one.signs) != **one);
        case.conditions.iter().filter(|one| one.signs == Signs::ZERO).filter(is_own).count()
    }

    fn narrow(&mut self, frame: &Frame) -> Result<()> {
        let NodeKind::Block(block) = &frame.function().body.kind else {
            unreachable!("a unit is a block")
        };
        if self.letters.declared().len() > MAX_LETTERS {
            return Err(error!(TooLarge, "a program can have at most {MAX_LETTERS} letters"));
        }
        let cases = self.explore(|machine| {
            machine.run_block(&block.0, frame)?;
            machine.condition(&block.1, frame)
        })?;
        if !cases.iter().any(|case| case.result) {
            let earlier = !self.letters.conditions().is_empty() || !self.alternatives.is_empty();
            let others = if earlier { " together with those above" } else { "" };
            return Err(match block.0.statements.is_empty() {
                true => error!(Contradiction, "no numbers meet these conditions{others}"),
                false => error!(
                    Contradiction,
                    "what `--set` gives does not meet these conditions{others}"
                ),
            });
        }
        match self.letters.region(&cases, |place| cases[place].result)? {
            region if region.clauses.len() == 1 => drop(self.letters.assume(&region.clauses[0])?),
            region => self.alternatives.push(region),
        }
        Ok(())
    }
}
