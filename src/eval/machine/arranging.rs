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

/// The map `{cases: [{when, value}]}` carries this, for its layout. So does an answer that is the same
/// in cases that are printed apart.
pub struct Cases {
    /// Each condition, as a book would write it, has its answer.
    pub answers: Vec<(String, Value)>,
    /// Each says where a condition has an irrational boundary.
    pub boundaries: Vec<String>,
    /// Some answer holds at every allowed value.
    pub is_whole: bool,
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
            for thin in all[from].1.members.clone().into_iter().skip(1) {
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
        self.arranged(cases, self.groups(cases, false)?)
    }

    fn arranged(
        &self,
        cases: &[Case<Option<Value>>],
        groups: Vec<Group>,
    ) -> Result<Vec<(Region, Value)>> {
        let (letters, mut all) = (&self.letters, Vec::new());
        for group in groups {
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

    /// Each answer with its region, where those are apart whose layouts show different facts.
    fn shown_regions(&self, cases: &[Case<Option<Value>>]) -> Result<Vec<(Region, Value)>> {
        // An attachment lets the lists in it differ in order.
        let with_facts = |answer: &Value| {
            let facts = answer.shown_facts().cloned().unwrap_or(Value::Nothing);
            Value::map([("answer", answer.clone()), ("facts", facts)]).attach(Rc::new(()))
        };
        let case = |case: &Case<Option<Value>>| Case {
            result: case.result.as_ref().map(with_facts),
            ..case.clone()
        };
        let regions = self.regions(&cases.iter().map(case).collect_vec())?.into_iter();
        Ok(regions
            .filter_map(|(region, both)| Some((region, both.field("answer")?.clone())))
            .collect())
    }

    /// The one answer of all the cases, or else the map that lists them.
    pub(super) fn printable(&self, cases: &[Case<Option<Value>>]) -> Result<Value> {
        let (letters, groups) = (&self.letters, self.groups(cases, false)?);
        let has_one_layout = groups.iter().all(|group| group.has_one_layout(cases));
        let regions = self.arranged(cases, groups)?;
        let shown = if has_one_layout { regions.clone() } else { self.shown_regions(cases)? };
        let is_whole = cases.iter().all(|case| case.result.is_some());
        let value = match &regions[..] {
            [(_, only)] if is_whole && shown.len() == 1 => return Ok(only.clone()),
            [(_, only)] if is_whole => only.clone(),
            _ => {
                let case = |(region, answer): (Region, Value)| {
                    let when = letters.write_region(&region, Notation::Source)?;
                    Result::Ok(Value::map([("when", when.into()), ("value", answer)]))
                };
                let listed: Vec<Value> = regions.into_iter().map(case).try_collect()?;
                Value::map([("cases", Value::list(listed))])
            }
        };
        let (mut answers, mut conditions) = (Vec::new(), Vec::new());
        for (region, answer) in shown {
            answers.push((letters.write_region(&region, Notation::Book)?, answer));
            conditions.extend(region.clauses.concat());
        }
        let boundaries =
            letters.if_easy(|| letters.write_boundaries(conditions.iter()), Vec::new())?;
        Ok(value.attach(Rc::new(Cases { answers, boundaries, is_whole })))
    }
}
