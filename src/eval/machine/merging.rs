//! Joins the cases of a statement that have the same answer.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Global, Machine};
use crate::diagnostic::Result;
use crate::eval::games::Game;
use crate::eval::value::Value;
use crate::math::algebra::{Case, Formula, Point};

const MOST_WALKED: u32 = 1_000;

/// A list of texts carries this if they tell of formulas, by which cases are then compared.
pub struct Likeness(pub Value);

/// An answer, and the places of the cases that have it.
pub struct Group {
    pub answer: Value,
    pub members: Vec<usize>,
}

impl Group {
    /// Whether its cases show the same facts beside the answer.
    pub(super) fn has_one_layout(&self, cases: &[Case<Option<Value>>]) -> bool {
        self.members.iter().map(|&member| cases[member].result.as_ref()?.shown_facts()).all_equal()
    }
}

impl Machine {
    /// A thin case joins a wider one whose formulas come to the same there. The lists that an
    /// analysis gives may differ in order, unless `keeps_order`.
    pub fn groups(&self, cases: &[Case<Option<Value>>], keeps_order: bool) -> Result<Vec<Group>> {
        let answered = cases
            .iter()
            .enumerate()
            .filter_map(|(place, case)| Some((place, case, case.result.as_ref()?)));
        let mut groups = Vec::<(Group, Outline)>::new();
        'cases: for (place, case, answer) in answered.sorted_by_key(|(_, case, _)| case.equations())
        {
            let (outline, agrees) = (Outline::new(answer), self.agreement(case, keeps_order));
            for (group, general) in &mut groups {
                if general.might_agree(&outline, &case.witness) && agrees(&group.answer)? {
                    group.members.push(place);
                    continue 'cases;
                }
            }
            // A boundary goes to the plainer of the two answers that meet there.
            let after = groups.partition_point(|(_, other)| other.size <= outline.size);
            groups.insert(after, (Group { answer: answer.clone(), members: vec![place] }, outline));
        }
        Ok(groups.into_iter().map(|(group, _)| group).collect())
    }

    /// A test of whether another answer comes to the same as the case's own, throughout that case.
    pub(super) fn agreement<'a>(
        &'a self,
        case: &'a Case<Option<Value>>,
        keeps_order: bool,
    ) -> impl Fn(&Value) -> Result<bool> {
        let equality = self.letters.equality_in(case);
        move |other| {
            let Some(own) = &case.result else { return Ok(false) };
            let is_unordered = !keeps_order && own.attachment().is_some() && !own.has_decimals();
            let are_equal = |general: &Formula, own: &Formula| {
                Ok(!case.witness.tells_apart(general, own) && equality(general, own)?)
            };
            agree(other, own, is_unordered, &are_equal)
        }
    }

    /// What a name keeps of a value that has been computed in each case.
    pub(super) fn kept(&self, cases: Vec<Case<Option<Value>>>) -> Result<Global> {
        if cases.iter().all(|case| case.result.is_none()) {
            return Ok(Global::Failed);
        }
        // Two functions that agree in what they show may still differ when they are called.
        if let [only] = &cases[..] {
            return Ok(only.result.clone().map_or(Global::Failed, Global::Ready));
        }
        let is_plain = |value: &Value| !value.summary().has_opaque;
        if cases.iter().all(|case| case.result.as_ref().is_some_and(is_plain))
            && let [only] = &self.groups(&cases, true)?[..]
            && only.has_one_layout(&cases)
        {
            return Ok(Global::Ready(only.answer.clone()));
        }
        Ok(Global::in_cases(cases))
    }
}

/// The numbers of an answer, which mostly show at a glance that it differs from another.
struct Outline {
    /// Each item of a list has its row. A large value has none, since it may share its parts.
    rows: Option<Vec<Vec<Formula>>>,
    size: usize,
}

impl Outline {
    fn new(answer: &Value) -> Self {
        let rows = match answer {
            _ if answer.summary().items > MOST_WALKED => None,
            Value::List(items) => Some(items.iter().map(numbers).collect()),
            _ => Some(vec![numbers(answer)]),
        };
        Self { rows, size: answer.held_formulas().iter().map(|formula| formula.size()).sum() }
    }

    /// Whether each row of the other might be one of these at the witness.
    fn might_agree(&self, own: &Self, witness: &Point) -> bool {
        let (Some(general), Some(own)) = (&self.rows, &own.rows) else { return true };
        let are_alike = |general: &[Formula], own: &[Formula]| {
            general.iter().zip(own).all(|(one, other)| !witness.tells_apart(one, other))
        };
        general.len() == own.len()
            && own.iter().rev().all(|row| general.iter().any(|other| are_alike(other, row)))
    }
}

/// This leaves out lists, whose items might come in any order.
fn numbers(value: &Value) -> Vec<Formula> {
    let (mut pending, mut numbers) = (vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::Map(map) => pending.extend(map.values().rev()),
            _ => numbers.extend(value.as_formula()),
        }
    }
    numbers
}

/// Whether two answers have one shape, and the formulas in the same places pass the test.
fn agree(
    general: &Value,
    own: &Value,
    is_unordered: bool,
    test: &dyn Fn(&Formula, &Formula) -> Result<bool>,
) -> Result<bool> {
    let all = |pairs: &mut dyn Iterator<Item = (&Value, &Value)>, is_unordered| {
        let mut verdicts = pairs.map(|(general, own)| agree(general, own, is_unordered, test));
        verdicts.find(|verdict| *verdict != Ok(true)).unwrap_or(Ok(true))
    };
    match (general, own) {
        // A large value may share its parts, which only `==` takes account of.
        _ if general.summary().items > MOST_WALKED && general == own => Ok(true),
        (Value::Formula(_), _) | (_, Value::Formula(_))
            if let Some((general, own)) = general.as_formula().zip(own.as_formula()) =>
        {
            Ok(general == own || test(&general, &own)?)
        }
        _ if let [Some(Likeness(one)), Some(Likeness(other))] =
            [general, own].map(|value| value.attachment()?.downcast_ref()) =>
        {
            Ok(general == own || agree(one, other, is_unordered, test)?)
        }
        (Value::List(general), Value::List(own)) if general.len() == own.len() => {
            if !is_unordered {
                return all(&mut general.iter().zip(own.iter()), false);
            }
            let mut unmatched = VecDeque::from_iter(general.iter());
            for item in own.iter() {
                let verdicts = unmatched.iter().map(|one| agree(one, item, false, test));
                let Some((same, verdict)) = verdicts.enumerate().find(|one| one.1 != Ok(false))
                else {
                    return Ok(false);
                };
                verdict?;
                unmatched.remove(same);
            }
            Ok(true)
        }
        (Value::Map(general), Value::Map(own)) if general.keys().eq(own.keys()) => {
            all(&mut general.values().zip(own.values()), is_unordered)
        }
        _ if general == own => Ok(true),
        (Value::Strategy(general), Value::Strategy(own)) => {
            agree(&general.table, &own.table, false, test)
        }
        (Value::Game(general), Value::Game(own)) if matches!(&**general, Game::Lettered(game) if game.table().is_some()) => {
            agree(&general.as_data()?, &own.as_data()?, false, test)
        }
        _ => Ok(false),
    }
}

impl Global {
    pub(super) fn in_cases(cases: Vec<Case<Option<Value>>>) -> Self {
        Self::Cases(cases.into_iter().filter_map(Case::transposed).collect())
    }
}
