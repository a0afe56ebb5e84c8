//! The best mix to commit to in a two-player game, where the follower breaks ties in the leader's
//! favour: a strong Stackelberg equilibrium (Conitzer and Sandholm, 2006).
//!
//! One linear program for each reply finds the leader's best mix among those that invite it.
//! Replies are tried from the most promising, until none can beat the best so far.

use super::programs::{add_up_to_one, optimum};
use super::{dominance, zero_sum};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Failure, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

struct Commitment {
    mix: Mix,
    reply: usize,
    payoff: Rational,
}

/// The mixes come in the players' order.
pub fn commit(game: &StrategicGame, leader: usize, budget: &Budget) -> Solved<[Mix; 2]> {
    let (leading, following) = (game.view(leader), game.view(1 - leader));
    let found = if game.constant_sum().is_ok() {
        against_opposite_interests(leading, budget)?
    } else {
        over_every_reply(leading, following, budget)?
    };
    let Some(Commitment { mix, reply, .. }) = found.filter(|found| is_as_claimed(found, leading, following))
    else {
        return Err(Failure::Unverified("a commitment"));
    };
    let reply = Mix::pure(reply, following.rows());
    Ok(if leader == 0 { [mix, reply] } else { [reply, mix] })
}

/// In a constant-sum game, leading earns just the value.
fn against_opposite_interests(leading: &Matrix, budget: &Budget) -> Solved<Option<Commitment>> {
    let zero_sum::Optimum { value, mixes: [mix, opposing] } = zero_sum::solve(leading, budget)?.into_inner();
    Ok(opposing.iter().position(Rational::is_positive).map(|reply| Commitment { mix, reply, payoff: value }))
}

fn over_every_reply(leading: &Matrix, following: &Matrix, budget: &Budget) -> Solved<Option<Commitment>> {
    // Exactly the moves that are not strictly dominated are the best reply to some mix.
    let replies = dominance::undominated(following, false, budget)?;
    let mut prospects: Vec<_> = replies.iter().map(|&reply| (leading.column(reply).max(), reply)).collect();
    prospects.sort_by(|a, b| b.0.cmp(&a.0));
    let mut best: Option<Commitment> = None;
    for (done, &(ceiling, reply)) in prospects.iter().enumerate() {
        let to_beat = best.as_ref().map(|best| &best.payoff);
        if ceiling <= to_beat {
            break;
        }
        budget.report("replies", done as u64, Some(prospects.len() as u64))?;
        let mut inviting = Program::new((0..leading.rows()).map(|_| Domain::NonNegative));
        add_up_to_one(&mut inviting, leading.rows());
        for &other in replies.iter().filter(|&&other| other != reply) {
            budget.check()?;
            let leads = following.row(reply).iter().zip(following.row(other)).map(|(own, other)| own - other);
            inviting.constrain(leads.enumerate(), Relation::AtLeast, Rational::ZERO);
        }
        // An amount common to all the payoffs would only hide their differences from floats.
        let common = &leading[(0, reply)];
        let surpluses: Vec<Rational> = leading.column(reply).map(|payoff| payoff - common).collect();
        let solution = optimum(&mut inviting, &surpluses, budget)?;
        let payoff = solution.value + common;
        if Some(&payoff) > to_beat {
            best = Some(Commitment { mix: solution.primal.to_rationals().into(), reply, payoff });
        }
    }
    Ok(best)
}

/// Whether the reply is a best one, and pays the leader what the search took it to.
fn is_as_claimed(found: &Commitment, leading: &Matrix, following: &Matrix) -> bool {
    let mix = Fractions::new(&found.mix);
    let earned = |reply: usize| mix.scaled_dot(|led| &following[(reply, led)]);
    let chosen = earned(found.reply);
    mix.is_distribution()
        && (0..following.rows()).all(|other| earned(other) <= chosen)
        && mix.dot(|led| &leading[(led, found.reply)]) == found.payoff
}
