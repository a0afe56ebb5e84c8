//! A finite game as small trees, each of which runs from one public stage to the next ones.
//!
//! A stage has one tree, however many histories lead to it. So counts and values take time in
//! proportion to the stages, from the last to the first.

use indexmap::IndexMap;
use itertools::Itertools;

use super::finite::Tree;
use super::{Rules, Turn, add_weighted};
use crate::math::Integer;
use crate::math::algebra::{Decided, Formula, Letters};
use crate::model::formulas::Move;
use crate::solve::sequential::size::Size;

/// Each part comes after those that it leads to, so the last starts the game.
pub struct Parts(Vec<Part>);

struct Part {
    /// It pays what is paid from its first pick on.
    tree: Tree,
    /// At each of these endings, play goes on with a part.
    onward: Vec<(usize, usize)>,
}

impl Part {
    fn new<R: Rules>(
        rules: &mut R,
        start: &[Move],
        paid: &[Formula],
        found: &mut IndexMap<usize, Self>,
    ) -> Result<Option<Self>, R::Error> {
        let mut onward = Vec::new();
        let tree = Tree::of::<R::Error>(&mut |history, node| {
            let whole = [start, history].concat();
            let mut position = rules.position(&whole)?;
            let goes_on = !history.is_empty() && !matches!(position.turn, Turn::End);
            if let Some(stage) = position.stage.filter(|_| goes_on) {
                if !found.contains_key(&stage) {
                    let part = Self::new(rules, &whole, &position.paid, found)?;
                    let Some(part) = part else { return Ok(None) };
                    found.insert(stage, part);
                }
                onward.extend(found.get_index_of(&stage).map(|part| (node, part)));
                position.turn = Turn::End;
            }
            position.paid.iter_mut().zip(paid).for_each(|(own, paid)| *own = &*own - paid);
            Ok(Some(position))
        })?;
        Ok(tree.map(|tree| Self { tree, onward }))
    }

    /// The sum of the payoffs at each ending, where each later part has one sum.
    fn sums(&self, later: &[Formula]) -> Vec<Formula> {
        let mut sums = self.tree.nodes.iter().map(|node| node.paid.iter().sum()).collect_vec();
        self.onward.iter().for_each(|&(node, part)| sums[node] = &later[part] + &sums[node]);
        let endings = self.tree.nodes.iter().zip(sums).filter(|(node, _)| node.children.is_empty());
        endings.map(|(_, sum)| sum).unique().collect()
    }
}

impl Parts {
    /// Gives `None` if some move is on an interval.
    pub fn new<R: Rules>(rules: &mut R) -> Result<Option<Self>, R::Error> {
        let mut found = IndexMap::new();
        let first = Part::new(rules, &[], &[], &mut found)?;
        Ok(first.map(|first| Self(found.into_values().chain([first]).collect())))
    }

    /// The whole tree, if no stage cuts it.
    pub fn into_tree(self) -> Option<Tree> {
        Some(self.0.into_iter().exactly_one().ok()?.tree)
    }

    /// The nodes of all the parts, each counted once.
    pub fn nodes(&self) -> usize {
        self.0.iter().map(|part| part.tree.nodes.len()).sum()
    }

    pub fn has_perfect_information(&self) -> bool {
        self.0.iter().all(|part| part.tree.has_perfect_information())
    }

    pub fn size(&self) -> Size {
        let count = |own: &dyn Fn(&Part) -> usize| {
            let mut totals = Vec::<Integer>::new();
            for part in &self.0 {
                let later = part.onward.iter().map(|&(_, part)| &totals[part]);
                totals.push(later.fold(own(part).into(), |total, later| &total + later));
            }
            totals.pop().expect("a part starts the game")
        };
        let sets = |player| {
            count(&|part| part.tree.sets.keys().filter(|(owner, _)| *owner == player).count())
        };
        Size {
            histories: count(&|part| part.tree.nodes.len() - part.onward.len()),
            endings: count(&|part| part.tree.endings().count() - part.onward.len()),
            information_sets: (0..self.0[0].tree.nodes[0].paid.len()).map(sets).collect(),
        }
    }

    /// The sum of the payoffs in one play, and gaps that are all 0 just where every play has that sum.
    pub fn sum_of_payoffs(&self) -> (Formula, Vec<Formula>) {
        let (mut firsts, mut gaps) = (Vec::new(), Vec::new());
        for part in &self.0 {
            let sums = part.sums(&firsts);
            gaps.extend(sums[1..].iter().map(|sum| sum - &sums[0]));
            firsts.push(sums[0].clone());
        }
        (firsts.pop().expect("a part starts the game"), gaps)
    }

    /// What the first player can guarantee. There must be two, with a constant sum.
    pub fn value(self, letters: &Letters) -> Decided<Formula> {
        let mut values = Vec::<[Formula; 2]>::new();
        for Part { mut tree, onward } in self.0 {
            for (node, part) in onward {
                add_weighted(&mut tree.nodes[node].paid, &Formula::ONE, &values[part]);
            }
            let value = if tree.has_perfect_information() {
                tree.subgame_perfect(letters)?.swap_remove(0).payoffs[0].clone()
            } else {
                tree.value(letters)?
            };
            let sum: Formula = tree.endings().take(1).flatten().sum();
            values.push([value.clone(), sum - value]);
        }
        Ok(values.pop().expect("a part starts the game")[0].clone())
    }
}
