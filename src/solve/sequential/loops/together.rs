//! Solves a part in which players move together, or otherwise unseen, on a loop.
//!
//! Each round solves every block with the present values at its exits. The best replies to those
//! mixes bound the values from both sides. The next values are those of the mixes themselves
//! (Pollatschek and Avi-Itzhak, 1969), which is Newton's method. Where that stops halving the gap
//! they are the lower bounds (Hoffman and Karp, 1966), which rise to the truth if play ends or is
//! discounted. An exact answer is the simplest fractions within the bounds, if they close the gap.

use super::parts::{Copy, Hidden, step_back};
use super::reply::Reply;
use super::{Amount, Solution, pay_for};
use crate::math::simplest::simplest_fraction;
use crate::math::{Allowance, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{NodeId, Profile};
use crate::solve::Solved;

const MOST_ROUNDS: usize = 300;
/// No fraction is looked for beyond this many binary places.
const MOST_PLACES: i64 = 700;

struct Iteration<'a> {
    game: &'a LoopingGame,
    hidden: Hidden,
    within: Option<f64>,
    work: &'a mut Allowance,
}

/// Gives the error too, which is 0 unless `within` allows more.
pub fn solve(
    game: &LoopingGame,
    within: Option<f64>,
    work: &mut Allowance,
) -> Solved<Option<(Solution, f64)>> {
    let hidden = Hidden::new(game, work.budget())?;
    let mut state = Iteration { game, hidden, within: within.map(|own| own / 4.0), work };
    let paid = game.rules.steps.iter().flat_map(|step| &step.payoffs);
    let scale = paid.max().filter(|most| most.is_positive()).unwrap_or(&Rational::ONE).clone();
    let wanted = within.and_then(Rational::from_float).unwrap_or_default();
    let mut values = vec![Rational::ZERO; game.graph().node_count()];
    let (mut grain, mut least) = (Rational::power_of_two(-16), None::<Rational>);
    for _ in 0..MOST_ROUNDS {
        let mut profile = state.sweep(&mut values, &(&grain * &scale))?;
        game.graph().sets().iter().for_each(|set| shorten(&mut profile[set.moves()], &grain));
        let ([lower, upper], gap) = state.bounds(&profile)?;
        if gap <= wanted {
            let middle =
                lower.iter().zip(&upper).map(|(low, high)| (low + high) / Rational::whole(2));
            return Ok(Some((Solution { values: middle.collect(), profile }, gap.to_f64())));
        } else if within.is_none() {
            let guess = lower.iter().zip(&upper).map(|(low, high)| simplest_fraction(low, high));
            if let Some(found) = state.verified(guess.collect())? {
                return Ok(Some((found, 0.0)));
            }
        }
        let share = &gap / &scale;
        if share < Rational::power_of_two(-MOST_PLACES) {
            break;
        } else if least.as_ref().is_none_or(|least| &gap + &gap <= *least) {
            values = state.outcome(&profile, None)?;
            least = Some(gap);
        } else if state.within.is_some() && gap.to_f64() < 1e-10 * scale.to_f64() {
            // Floats can no longer tell the bounds apart.
            state.within = None;
        } else {
            values = lower;
        }
        let (mantissa, twos) = share.to_scaled_f64();
        grain = grain.min(Rational::power_of_two(2 * (twos + mantissa.log2() as i64) - 12));
    }
    Ok(None)
}

/// Replaces a mix by a near one with short fractions.
fn shorten(mix: &mut [Rational], grain: &Rational) {
    let largest = (0..mix.len()).max_by_key(|&place| &mix[place]).unwrap_or(0);
    for share in mix.iter_mut().filter(|share| !share.is_integer()) {
        let room = &*share * grain;
        *share = simplest_fraction(&(&*share - &room), &(&*share + room));
    }
    mix[largest] = &mix[largest] + Rational::ONE - mix.iter().sum::<Rational>();
}

impl Iteration<'_> {
    /// Solves each block and node once, after moving each value by at most `room` to shorten it.
    fn sweep(&mut self, values: &mut [Rational], room: &Rational) -> Solved<Profile> {
        let Self { game, hidden, work, .. } = self;
        let shortened = |value: &Rational| simplest_fraction(&(value - room), &(value + room));
        values.iter_mut().for_each(|value| *value = shortened(value));
        let mut profile = game.first_moves();
        for node in game.graph().inner_nodes().filter(|&node| !hidden.is_inner(node)) {
            let value = match hidden.block(node) {
                None => step_back(game, node, values, &mut profile),
                Some(_) => Copy::of_block(game, hidden, node, |to| values[to as usize].clone())
                    .settle(game, &mut profile, work.budget())?,
            };
            pay_for(&value, 50 * hidden.block(node).map_or(1, <[_]>::len), work)?;
            values[node as usize] = shortened(&value);
        }
        Ok(profile)
    }

    /// What the first player gets from each node. A reply is rounded in its player's favour.
    fn outcome(&mut self, profile: &Profile, free: Option<usize>) -> Solved<Vec<Rational>> {
        let Self { game, hidden, within, work } = self;
        let roots = game.graph().inner_nodes().filter(|&node| !hidden.is_inner(node));
        let reply = Reply::new(
            game,
            hidden,
            profile,
            free,
            free.unwrap_or(0),
            roots.clone(),
            work.budget(),
        )?;
        let best = reply.solve(*within, work)?;
        let mut values = vec![Rational::ZERO; game.graph().node_count()];
        for node in roots {
            let Amount { number, bound } = best.at(reply.copy_of(node));
            let margin = free.and(bound).and_then(Rational::from_float);
            let value = number + margin.unwrap_or_default();
            values[node as usize] = if free == Some(1) { -value } else { value };
        }
        Ok(values)
    }

    /// The lower and the upper bounds, and the widest gap between them.
    fn bounds(&mut self, profile: &Profile) -> Solved<([Vec<Rational>; 2], Rational)> {
        let [lower, upper] = [self.outcome(profile, Some(1))?, self.outcome(profile, Some(0))?];
        let gap = lower.iter().zip(&upper).map(|(low, high)| high - low).max().unwrap_or_default();
        Ok(([lower, upper], gap))
    }

    fn verified(&mut self, mut values: Vec<Rational>) -> Solved<Option<Solution>> {
        let game = self.game;
        let is_root = |&node: &NodeId| self.hidden.block(node).is_some();
        let roots = Vec::from_iter(game.graph().inner_nodes().filter(is_root));
        let guess = values.clone();
        // A wrong guess would make the fractions longer with each block, so the first is tried alone.
        let first = Copy::of_block(game, &self.hidden, roots[0], |to| guess[to as usize].clone());
        if first.settle(game, &mut game.first_moves(), self.work.budget())?
            != guess[roots[0] as usize]
        {
            return Ok(None);
        }
        let profile = self.sweep(&mut values, &Rational::ZERO)?;
        if values != guess {
            return Ok(None);
        }
        let ([values, _], gap) = self.bounds(&profile)?;
        Ok(gap.is_zero().then_some(Solution { values, profile }))
    }
}
