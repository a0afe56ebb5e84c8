//! Sums of forms, from the remembered sums of their subpositions: at most one for each pair of
//! them.

use super::{Form, Forms, Options};
use crate::math::Budget;
use crate::model::combinatorial::Side::{self, Left, Right};
use crate::model::forms::Dyadic;
use crate::solve::Solved;

/// This includes the slack of the table of sums.
const BYTES_PER_SUM: usize = 64;

/// Two summands, the structurally lesser first. So the first is compact if either is.
pub type Summands = (Form, Form);

fn ordered(first: Form, second: Form) -> Summands {
    if first <= second { (first, second) } else { (second, first) }
}

/// The sum, where it needs no search.
pub fn plain_sum(first: &Form, second: &Form) -> Option<Form> {
    if first.is_zero() {
        Some(second.clone())
    } else if second.is_zero() {
        Some(first.clone())
    } else {
        Some(first.compact()?.plus(second.compact()?).into())
    }
}

impl Forms {
    pub(super) fn search_sum(
        &mut self,
        first: &Form,
        second: &Form,
        budget: &Budget,
    ) -> Solved<Form> {
        let goal = ordered(self.adopt(first, budget)?, self.adopt(second, budget)?);
        let mut open = vec![goal.clone()];
        while let Some(summands) = open.last().cloned() {
            budget.check()?;
            if self.sums.contains_key(&summands) {
                open.pop();
                continue;
            }
            let waiting = open.len();
            let mut options = Options::default();
            for side in Side::BOTH {
                for next in moves(&summands, side)? {
                    match plain_sum(&next.0, &next.1).or_else(|| self.sums.get(&next).cloned()) {
                        Some(option) => options[side].push(option),
                        None => open.push(next),
                    }
                }
            }
            budget.afford("the sum of these values", open.len() * BYTES_PER_SUM)?;
            if open.len() == waiting {
                // A canonical form stays canonical when a number is added to each of its options.
                let sum = if summands.0.is_number() {
                    self.intern(options, budget)?
                } else {
                    self.canonical(options, budget)?
                };
                let summands = (self.share(summands.0, budget)?, summands.1);
                let sum = self.share(sum, budget)?;
                self.hold(BYTES_PER_SUM, budget)?;
                self.sums.insert(summands, sum);
            }
        }
        Ok(self.sums[&goal].clone())
    }
}

/// Lists a side's moves, without those in a compact summand that are known to be dominated.
fn moves((first, second): &Summands, side: Side) -> Solved<Vec<Summands>> {
    let in_second =
        second.listed()[side].iter().map(|option| ordered(first.clone(), option.clone()));
    let mut moves: Vec<Summands> = in_second.collect();
    if !(first.is_number() || first.compact().is_some() && has_urgent_move(second, side)) {
        moves.extend(
            first.options_of(side)?.into_iter().map(|option| ordered(option, second.clone())),
        );
    }
    Ok(moves)
}

/// Whether the stops prove that one move in `game` dominates every move in any compact summand.
///
/// For Left, with `A` that option and `d` the other move's incentive, this asks for
/// `A - G - d >= 0`. Right's move to `A - A - d` loses, since no incentive is at least 0. Under the
/// conditions here, each of Right's other moves leaves a positive Left stop.
fn has_urgent_move(game: &Form, side: Side) -> bool {
    let other = side.other();
    let is_better = |first: &Dyadic, second: &Dyadic| first.cmp(second) == side.preference();
    let is_no_threat = |reply: &Form| {
        [side, other].into_iter().any(|mover| is_better(reply.stop(mover), game.stop(mover)))
    };
    let mut best =
        game.listed()[side].iter().filter(|option| option.stop(other) == game.stop(side));
    match (best.next(), best.next()) {
        (Some(only), None) => {
            game.stop(Left) > game.stop(Right) && only.listed()[other].iter().all(is_no_threat)
        }
        _ => false,
    }
}
