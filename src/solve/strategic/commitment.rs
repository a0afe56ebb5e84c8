//! The best mix to commit to in a two-player game, where the follower breaks ties in the leader's
//! favour: a strong Stackelberg equilibrium (Conitzer and Sandholm, 2006).
//!
//! One linear program for each reply finds the leader's best mix among those that invite it.
//! Replies are tried from the most promising, until none can beat the best so far.

use super::dominance::{self, Dominance};
use super::equilibrium::Equilibrium;
use super::programs::{mixes_earning, optimum};
use super::zero_sum::{self, Optimum};
use crate::math::{Budget, Failure, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};
use itertools::Itertools;
use std::cmp::Reverse;

#[derive(Clone, Debug)]
pub struct Commitment {
    pub leader: usize,
    pub outcome: Equilibrium,
}

struct Offer {
    mix: Mix,
    reply: usize,
    payoff: Rational,
}

pub fn commit(game: &StrategicGame, leader: usize, budget: &Budget) -> Solved<Checked<Commitment>> {
    let leading = game.view(leader);
    let following = game.view(1 - leader);
    let best = if game.is_matrix_game() {
        // Where interests are opposed, leading earns just the value.
        let Optimum { value, mixes: [mix, opposing] } =
            zero_sum::solve(leading, budget)?.into_inner();
        opposing.iter().position(Rational::is_positive).map(|reply| Offer {
            mix,
            reply,
            payoff: value,
        })
    } else {
        over_every_reply(leading, following, budget)?
    };
    let Offer { mix, reply, payoff } = best.ok_or(Failure::Unverified("a commitment"))?;
    let mut payoffs = vec![payoff, Fractions::new(&mix).dot(|led| &following[(reply, led)])];
    let mut mixes = vec![mix, Mix::pure(reply, following.rows())];
    payoffs.swap(0, leader);
    mixes.swap(0, leader);
    let outcome = Equilibrium { mixes, payoffs, approximation: None };
    Checked::new(Commitment { leader, outcome }, game, budget)
}

fn over_every_reply(
    leading: &Matrix,
    following: &Matrix,
    budget: &Budget,
) -> Solved<Option<Offer>> {
    // Exactly the moves that are not strictly dominated are the best response to some mix.
    let replies = dominance::undominated(following, Dominance::Strict, budget)?;
    let prospects = replies.iter().map(|&reply| (leading.column(reply).max(), reply));
    let mut best: Option<Offer> = None;
    for (done, (ceiling, reply)) in
        prospects.sorted_by_key(|&(ceiling, _)| Reverse(ceiling)).enumerate()
    {
        let to_beat = best.as_ref().map(|best| &best.payoff);
        if ceiling <= to_beat {
            break;
        }
        budget.report("replies", done as u64, Some(replies.len() as u64))?;
        let leads = replies.iter().filter(|&&other| other != reply).map(|&other| {
            following.row(reply).iter().zip(following.row(other)).map(|(own, other)| own - other)
        });
        let mut inviting = mixes_earning(leading.rows(), &Rational::ZERO, leads, budget)?;
        // An amount common to all the payoffs would only hide their differences from floats.
        let common = &leading[(0, reply)];
        let surpluses = leading.column(reply).map(|payoff| payoff - common).collect_vec();
        let solution = optimum(&mut inviting, &surpluses, budget)?;
        let payoff = solution.value + common;
        if Some(&payoff) > to_beat {
            best = Some(Offer { mix: solution.primal.to_rationals().into(), reply, payoff });
        }
    }
    Ok(best)
}
