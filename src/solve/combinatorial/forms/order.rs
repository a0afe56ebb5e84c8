//! The order of games: `G <= H` unless some `G^L >= H` or some `H^R <= G`.
//!
//! Stops settle most pairs at once, and every pair that holds a number. The others are searched and
//! remembered, which costs at most the product of the two forms' sizes.

use crate::model::combinatorial::Side::{self, Left, Right};
use crate::solve::Solved;
use crate::solve::combinatorial::columns::least_missing;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Form;
use crate::math::{Budget, Integer};
use crate::model::forms::Compact;

/// An answer takes about this much, with the slack of its table or its untried objections.
const BYTES_PER_ANSWER: usize = 64;
/// Earlier answers are forgotten beyond this many, so that the table stays quick.
const MOST_REMEMBERED: usize = 1_500_000;
/// Up to this size, trying every option of a nimber is quicker than choosing among them.
const SMALL_NIMBER: u8 = 8;

/// The question whether the first is at most the second.
type Pair = (Form, Form);

#[derive(Default)]
pub struct Order {
    answers: FxHashMap<Pair, bool>,
    /// The form that is being simplified. What is learnt about it is kept apart, and soon
    /// forgotten.
    draft: Option<Form>,
    draft_answers: FxHashMap<Pair, bool>,
}

impl Order {
    pub fn set_draft(&mut self, draft: &Form) {
        self.draft = Some(draft.clone());
        self.draft_answers = FxHashMap::default();
    }

    /// Whether `side` likes `first` at least as much as `second`.
    pub fn prefers(
        &mut self,
        side: Side,
        first: &Form,
        second: &Form,
        budget: &Budget,
    ) -> Solved<bool> {
        let (low, high) = if side == Left { (second, first) } else { (first, second) };
        budget.check()?;
        match self.known(low, high) {
            Some(answer) => Ok(answer),
            None => self.search((low.clone(), high.clone()), budget),
        }
    }

    fn table(&mut self, low: &Form, high: &Form) -> &mut FxHashMap<Pair, bool> {
        match self.draft.as_ref().map(Form::address) {
            Some(draft) if draft == low.address() || draft == high.address() => {
                &mut self.draft_answers
            }
            _ => &mut self.answers,
        }
    }

    fn known(&mut self, low: &Form, high: &Form) -> Option<bool> {
        if let (Some(low), Some(high)) = (low.compact(), high.compact()) {
            Some(low.is_at_most(high))
        } else if low.address() == high.address() || low.bound(Left) <= high.bound(Right) {
            Some(true)
        } else if low.bound(Left) > high.bound(Left) || low.bound(Right) > high.bound(Right) {
            Some(false)
        } else {
            self.table(low, high).get(&(low.clone(), high.clone())).copied()
        }
    }

    fn search(&mut self, question: Pair, budget: &Budget) -> Solved<bool> {
        if self.answers.len()
            > MOST_REMEMBERED.min(budget.memory_allowance() / BYTES_PER_ANSWER / 2)
        {
            self.answers.clear();
        }
        // Each open question goes with the objections that are yet to be tried.
        let mut open = vec![(objections(&question)?, question)];
        let mut answer = false;
        while let Some((untried, _)) = open.last_mut() {
            budget.check()?;
            // A true objection, whether just proved or already known, refutes the question.
            if !answer && let Some(objection) = untried.pop() {
                match self.known(&objection.0, &objection.1) {
                    Some(holds) => answer = holds,
                    None => open.push((objections(&objection)?, objection)),
                }
            } else if let Some((_, question)) = open.pop() {
                answer = !answer;
                self.table(&question.0, &question.1).insert(question, answer);
            }
            let count = self.answers.len() + self.draft_answers.len() + open.len();
            budget.afford("the comparison of these values", count * BYTES_PER_ANSWER)?;
        }
        Ok(answer)
    }
}

/// The questions of which any one, if true, refutes this one. The simplest are last, to be tried
/// first.
fn objections((low, high): &Pair) -> Solved<Vec<Pair>> {
    let by_left =
        telling_options(low, Left, high)?.into_iter().map(|option| (high.clone(), option));
    let by_right =
        telling_options(high, Right, low)?.into_iter().map(|option| (option, low.clone()));
    Ok(by_left.chain(by_right).rev().collect())
}

/// Enough of a side's options to include the first that `side` likes as much as `rival`, if there
/// is one.
///
/// A number's options are left out, by number avoidance. A rival that is no number plus a nimber
/// treats all nimbers alike, except those that occur in it and their sums with `*`. So these and
/// the least of the others stand for all the options of a large nimber.
pub fn telling_options(form: &Form, side: Side, rival: &Form) -> Solved<Vec<Form>> {
    match form.compact() {
        Some(value) if value.is_number() => Ok(Vec::new()),
        Some(value) if value.ups.is_zero() && value.nimber > SMALL_NIMBER.into() => {
            let smaller =
                telling_nimbers(rival).into_iter().take_while(|nimber| *nimber < value.nimber);
            Ok(smaller
                .map(|nimber| Compact::starred(value.number.clone(), nimber).into())
                .collect())
        }
        _ => form.options_of(side),
    }
}

fn telling_nimbers(form: &Form) -> Vec<Integer> {
    let mut pending = vec![form];
    let mut seen = FxHashSet::default();
    let mut nimbers = Vec::new();
    while let Some(position) = pending.pop() {
        if let Some(value) = position.compact() {
            nimbers.extend([value.nimber.clone(), &value.nimber ^ Integer::ONE]);
        }
        pending.extend(
            position.listed().into_iter().flatten().filter(|option| seen.insert(option.address())),
        );
    }
    nimbers.sort_unstable();
    nimbers.dedup();
    let least_other = least_missing(&nimbers);
    nimbers.insert(least_other, least_other.into());
    nimbers
}
