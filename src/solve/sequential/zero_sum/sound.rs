//! Among the behaviours that are optimal in every subgame, one that does best against an opponent
//! who takes every move with the same probability. It is thus a best reply to equal trembles.
//!
//! Each block costs a linear program over its sequence form for each player, whose rows keep the
//! block's value. A lone choice needs none. A behaviour is changed only where that gains.

use rustc_hash::FxHashMap;

use super::Optimum;
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::sequential::numbers::{add_to, normalised, product};
use crate::solve::sequential::properties::has_perfect_information;
use crate::solve::sequential::sequence_form::{EMPTY, Exit, SequenceForm};
use crate::solve::sequential::subgames::Blocks;
use crate::solve::strategic::programs::optimum;
use crate::solve::{Checked, REPORT_STEPS, Solved};

/// The second step should cost little beside the first, so it takes at most this many moves.
const MOST_HIDDEN_MOVES: usize = 2_000;
const MOST_OPEN_MOVES: usize = 200_000;

/// Gives `None` if the game is too large.
pub fn sound(
    game: &SequentialGame,
    known: &Optimum,
    budget: &Budget,
) -> Solved<Option<Checked<Optimum>>> {
    let most = if has_perfect_information(game) { MOST_OPEN_MOVES } else { MOST_HIDDEN_MOVES };
    if game.graph.move_count() > most || game.graph.edge_count() > MOST_OPEN_MOVES {
        return Ok(None);
    }
    budget.attempt(REPORT_STEPS, |budget| {
        let profile = improved(game, known.profile.clone(), budget)?;
        Checked::new(Optimum { value: known.value.clone(), profile }, game, budget)
    })
}

fn improved(game: &SequentialGame, mut profile: Profile, budget: &Budget) -> Solved<Profile> {
    let blocks = Blocks::new(game, budget)?;
    let mut form = SequenceForm::default();
    // Each block has the first player's value, and what they get when one player trembles.
    let (mut values, mut against_trembles) = (Vec::new(), [Vec::new(), Vec::new()]);
    for block in 0..blocks.count() {
        form.read(game, &blocks, block, budget)?;
        let worth = |exit: &Exit, known: &[Rational]| {
            let later =
                blocks.rooted_at(exit.edge.to).map_or(Rational::ZERO, |at| known[at].clone());
            product(exit.probability, &(later + &exit.payoffs[0]))
        };
        let plans = [0, 1].map(|player| form.plan(game, player, &profile));
        let safe = Vec::from_iter(form.exits().map(|exit| worth(&exit, &values)));
        let reach = |exit: &Exit, player: usize| &plans[player][exit.sequences[player] as usize];
        let earned = |(exit, safe)| product(reach(&exit, 0), reach(&exit, 1)) * safe;
        let value: Rational = form.exits().zip(&safe).map(earned).sum();
        for (player, known) in against_trembles.iter_mut().enumerate() {
            let sign = Rational::whole([1, -1][player]);
            let evenly = form.plan_by_odds(1 - player, || 1);
            let mut aims = vec![Rational::ZERO; form.sequence_count(player)];
            let mut entries: FxHashMap<[usize; 2], Rational> = FxHashMap::default();
            for (exit, safe) in form.exits().zip(&safe) {
                let [own, other] = [player, 1 - player].map(|side| exit.sequences[side] as usize);
                add_to(&mut aims[own], &(worth(&exit, known) * &evenly[other] * &sign));
                add_to(entries.entry([own, other]).or_default(), &(safe * &sign));
            }
            let floor = &value * &sign;
            let score = |plan: &[Rational]| -> Rational {
                plan.iter().zip(&aims).map(|(weight, aim)| product(weight, aim)).sum()
            };
            let best = best_plan(&form, player, entries, floor, &aims, budget)?;
            if score(&best) > score(&plans[player]) {
                let decisions = form.decisions(player).iter();
                for decision in decisions.filter(|at| best[at.parent as usize].is_positive()) {
                    let mix = Vec::from_iter(normalised(&best[decision.sequences()]));
                    profile[game.graph.moves(decision.set)].clone_from_slice(&mix);
                }
            }
            known.push(score(&best) * &sign);
        }
        values.push(value);
    }
    Ok(profile)
}

/// Maximises `aims` over the plans that earn at least `floor` against every reply. `entries` has
/// what each pair of the player's sequence and the other's pays.
fn best_plan(
    form: &SequenceForm,
    player: usize,
    entries: FxHashMap<[usize; 2], Rational>,
    floor: Rational,
    aims: &[Rational],
    budget: &Budget,
) -> Solved<Vec<Rational>> {
    let (own, replies) = (form.decisions(player), form.decisions(1 - player));
    let mut plan = vec![Rational::ZERO; aims.len()];
    plan[EMPTY as usize] = Rational::ONE;
    if own.is_empty() {
        return Ok(plan);
    } else if let ([choice], []) = (own, replies) {
        let rank = |&sequence: &usize| (entries.get(&[sequence, 0]), &aims[sequence]);
        choice
            .sequences()
            .rev()
            .max_by_key(rank)
            .into_iter()
            .for_each(|at| plan[at] = Rational::ONE);
        return Ok(plan);
    }
    let domains = vec![Domain::NonNegative; aims.len()].into_iter();
    let mut program = Program::new(domains.chain(replies.iter().map(|_| Domain::Free)));
    let mut rows = vec![Vec::new(); form.sequence_count(1 - player)];
    for (variable, decision) in (aims.len()..).zip(replies) {
        rows[decision.parent as usize].push((variable, Rational::ONE));
        decision.sequences().for_each(|row| rows[row].push((variable, -Rational::ONE)));
    }
    entries.into_iter().for_each(|([own, other], gain)| rows[other].push((own, gain)));
    let bounds = std::iter::once(floor).chain(std::iter::repeat(Rational::ZERO));
    rows.into_iter()
        .zip(bounds)
        .for_each(|(row, at)| program.constrain(row, Relation::AtLeast, at));
    form.constrain_to_plans(player, &mut program);
    let objective = [aims, &vec![Rational::ZERO; replies.len()]].concat();
    let point = optimum(&mut program, &objective, budget)?.primal;
    Ok((0..aims.len()).map(|sequence| point.get(sequence)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::mix::Mix;
    use crate::solve::sequential::expectation::{payoffs, subgame_perfect_payoffs};
    use crate::solve::sequential::samples::{Information, random_game};
    use crate::solve::sequential::zero_sum::solve;

    #[test]
    fn no_optimal_change_of_one_set_does_better_against_trembles() {
        let (mut random, budget) = (fastrand::Rng::with_seed(7), &Budget::default());
        let mut improved = 0;
        for information in
            [Information::Perfect, Information::Hidden, Information::Simultaneous].repeat(40)
        {
            let game = &random_game(&mut random, information, 2, true);
            let first = solve(game, budget).unwrap().into_inner();
            let found = sound(game, &first, budget).unwrap().unwrap().into_inner().profile;
            let score = |profile: &Profile, player: u32| {
                let mut trembling = profile.clone();
                for set in game.graph.sets().iter().filter(|set| set.player != player) {
                    trembling[set.moves()].clone_from_slice(&Mix::uniform(set.moves().len()));
                }
                payoffs(game, &trembling, budget).unwrap().swap_remove(player as usize)
            };
            assert!((0..2).all(|player| score(&found, player) >= score(&first.profile, player)));
            improved += usize::from(score(&found, 0) > score(&first.profile, 0));
            for set in game.graph.sets() {
                let mut changed = found.clone();
                let count = set.moves().len();
                changed[set.moves()].clone_from_slice(&Mix::pure(random.usize(..count), count));
                if subgame_perfect_payoffs(game, &changed, budget).unwrap().is_some() {
                    assert!(score(&changed, set.player) <= score(&found, set.player));
                }
            }
        }
        assert!(improved > 0);
    }
}
