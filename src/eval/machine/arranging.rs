//! Gives each answer of a statement its condition, and puts the answers in order.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::Machine;
use super::merging::Group;
use crate::diagnostic::Result;
use crate::eval::value::Value;
use crate::math::algebra::{Case, Condition, Notation, Region, Signs};

/// This many borders decide the order of the cases.
const MOST_BORDERS: usize = 8;
/// Among more cases, a boundary stays with the first answer that holds on it.
const MOST_TRADED: usize = 60;

/// The map `{cases: [{when, value}]}` carries this, for its layout.
pub struct Cases {
    /// Each condition, as a book would write it, has its answer.
    pub answers: Vec<(String, Value)>,
    /// Each says where a condition has an irrational boundary.
    pub boundaries: Vec<String>,
}

impl Machine {
    /// Hands a boundary on which two answers agree to the other of them, where that saves conditions.
    fn trade_boundaries(
        &self,
        cases: &[Case<Option<Value>>],
        all: &mut [(Region, Group)],
    ) -> Result<()> {
        let length = |region: &Region| region.clauses.iter().map(Vec::len).sum::<usize>();
        for from in 0..all.len() {
            for thin in all[from].1.members[1..].to_vec() {
                let agrees = self.agreement(&cases[thin], false);
                for to in (0..all.len()).filter(|&to| to != from && cases[thin].equations() > 0) {
                    let (own, other) = (&all[from], &all[to]);
                    if !self.letters.has_steps_to_spare() || !agrees(&other.1.answer)? {
                        continue;
                    }
                    let keeps = |place| place != thin && own.1.members.contains(&place);
                    let gets = |place| place == thin || other.1.members.contains(&place);
                    let (less, more) =
                        (self.letters.region(cases, keeps)?, self.letters.region(cases, gets)?);
                    if length(&less) + length(&more) < length(&own.0) + length(&other.0) {
                        (all[from].0, all[to].0) = (less, more);
                        all[from].1.members.retain(|&member| member != thin);
                        all[to].1.members.push(thin);
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Each answer with its region. With one letter they come in the order along its line, and
    /// otherwise by the side of each border that they lie on, the commonest border first.
    pub fn regions(&self, cases: &[Case<Option<Value>>]) -> Result<Vec<(Region, Value)>> {
        let (letters, mut all) = (&self.letters, Vec::new());
        for group in self.groups(cases, false)? {
            all.push((letters.region(cases, |place| group.members.contains(&place))?, group));
        }
        if cases.len() <= MOST_TRADED {
            self.trade_boundaries(cases, &mut all)?;
        }
        let conditions = all.iter().flat_map(|one| one.0.clauses.iter().flatten());
        let counts = conditions.map(|one| one.with_signs(Signs::ANY)).counts();
        let line = counts.keys().flat_map(Condition::letters).unique().exactly_one().ok();
        let borders = counts.into_iter().map(|(border, count)| (Reverse(count), border));
        let borders = borders.k_smallest(MOST_BORDERS).collect_vec();
        let place = |&member: &usize| {
            let witness = &cases[member].witness;
            let side = |(_, border): &(_, Condition)| {
                let is_on = |signs| letters.is_met_at(witness, &border.with_signs(signs)).ok();
                [Signs::AT_LEAST_ZERO, Signs::POSITIVE].map(is_on)
            };
            let along = line.map(|letter| letters.roughly(witness, letter).ok());
            (along, borders.iter().map(side).collect_vec())
        };
        all.sort_by_cached_key(|(_, group)| group.members.iter().map(place).min());
        Ok(all.into_iter().map(|(region, group)| (region, group.answer)).collect())
    }

    /// The one answer of all the cases, or else the map that lists them.
    pub(super) fn printable(&self, cases: &[Case<Option<Value>>]) -> Result<Value> {
        let (letters, regions) = (&self.letters, self.regions(cases)?);
        if let [(_, only)] = &regions[..]
            && cases.iter().all(|case| case.result.is_some())
        {
            return Ok(only.clone());
        }
        let (mut answers, mut listed, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        for (region, answer) in regions {
            let when = letters.write_region(&region, Notation::Source)?;
            listed.push(Value::map([("when", when.into()), ("value", answer.clone())]));
            answers.push((letters.write_region(&region, Notation::Book)?, answer));
            conditions.extend(region.clauses.concat());
        }
        let boundaries =
            letters.if_easy(|| letters.write_boundaries(conditions.iter()), Vec::new())?;
        Ok(Value::map([("cases", Value::list(listed))])
            .attach(Rc::new(Cases { answers, boundaries })))
    }
}
