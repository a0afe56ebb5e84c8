//! Plain search over small heaps, to which the tests hold the closed forms and the tables.

use std::collections::{BTreeSet, HashMap};

use crate::math::Integer;

pub type Heaps = Vec<usize>;

pub struct BruteForce<Rule> {
    rule: Rule,
    /// The Grundy value, and whether the mover wins in misère play.
    known: HashMap<Heaps, (usize, bool)>,
}

impl<Rule: Fn(&[usize]) -> Vec<Heaps>> BruteForce<Rule> {
    pub fn new(rule: Rule) -> Self {
        Self { rule, known: HashMap::new() }
    }

    /// Each is sorted.
    pub fn options(&self, heaps: &[usize]) -> BTreeSet<Heaps> {
        let mut options = (self.rule)(heaps);
        options.iter_mut().for_each(|option| option.sort_unstable());
        options.into_iter().collect()
    }

    pub fn grundy(&mut self, heaps: &[usize]) -> usize {
        self.solve(heaps).0
    }

    pub fn mover_wins(&mut self, heaps: &[usize], misere: bool) -> bool {
        let (grundy, wins_misere) = self.solve(heaps);
        if misere { wins_misere } else { grundy != 0 }
    }

    pub fn winning_moves(&mut self, heaps: &[usize], misere: bool) -> Vec<Heaps> {
        self.options(heaps).into_iter().filter(|option| !self.mover_wins(option, misere)).collect()
    }

    fn solve(&mut self, heaps: &[usize]) -> (usize, bool) {
        if let Some(&answer) = self.known.get(heaps) {
            return answer;
        }
        let answers = Vec::from_iter(self.options(heaps).iter().map(|option| self.solve(option)));
        let grundy = mex(answers.iter().map(|answer| answer.0));
        let answer = (grundy, answers.is_empty() || answers.iter().any(|answer| !answer.1));
        self.known.insert(heaps.to_vec(), answer);
        answer
    }
}

pub fn mex(values: impl IntoIterator<Item = usize>) -> usize {
    let values = Vec::from_iter(values);
    let mut seen = vec![false; values.len() + 1];
    values.iter().filter(|&&value| value < values.len()).for_each(|&value| seen[value] = true);
    seen.iter().position(|seen| !seen).unwrap()
}

pub fn integers(heaps: &[usize]) -> Vec<Integer> {
    heaps.iter().map(|&heap| heap.into()).collect()
}

pub fn power_of_ten(exponent: usize) -> Integer {
    Integer::from(10).pow(exponent)
}
