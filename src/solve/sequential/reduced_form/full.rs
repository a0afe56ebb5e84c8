//! The full strategic form, in which a strategy has a move at every information set of its player.
//! Each strategy pays like the plan within it, so the cells are copied from the reduced form.

use rustc_hash::FxHashMap;

use super::Plans;
use crate::math::{Budget, require_at_most};
use crate::model::profiles::next_profile;
use crate::model::sequential::SetId;
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::solve::Solved;
use crate::solve::sequential::properties::preceding_moves;

/// One player's strategies may hold this many moves in all.
const MAX_MOVES: usize = 5_000_000;

pub struct FullForm {
    /// Each player's strategies, in the form of `Plans::of`.
    pub strategies: Vec<Vec<Vec<(SetId, usize)>>>,
    pub table: StrategicGame,
}

pub fn full_form(plans: &Plans, budget: &Budget) -> Solved<FullForm> {
    let (players, graph) = (plans.tree.players, &plans.tree.graph);
    let all_sets = 0..graph.sets().len() as SetId;
    let sets_of =
        |player| Vec::from_iter(all_sets.clone().filter(|&at| graph.player(at) == player));
    let sets = Vec::from_iter((0..players).map(sets_of));
    let count = |sets: &[SetId], start| {
        sets.iter().map(|&set| graph.moves(set).len()).fold(start, usize::saturating_mul)
    };
    require_at_most(count(&sets.concat(), players), MAX_PAYOFFS, "payoffs")?;
    for own in &sets {
        require_at_most(count(own, own.len()), MAX_MOVES, "moves in one player's strategies")?;
    }

    let before = preceding_moves(&plans.tree).expect("recall is perfect");
    let (mut strategies, mut plan_of) = (vec![Vec::new(); players], vec![Vec::new(); players]);
    for (player, sets) in sets.iter().enumerate() {
        let numbers: FxHashMap<_, _> = plans.of(player).zip(0usize..).collect();
        let shape = Vec::from_iter(sets.iter().map(|&set| graph.moves(set).len()));
        let mut choices = vec![0; sets.len()];
        for _ in 0..count(sets, 1) {
            budget.check()?;
            let strategy = Vec::from_iter(sets.iter().copied().zip(choices.iter().copied()));
            let (mut plan, mut taken) = (strategy.clone(), Vec::new());
            plan.retain(|&(set, index)| {
                let is_allowed = before[set as usize].is_none_or(|place| taken.contains(&place));
                taken.extend(is_allowed.then(|| graph.place(set, index)));
                is_allowed
            });
            plan_of[player].push(numbers[&plan[..]]);
            strategies[player].push(strategy);
            next_profile(&mut choices, &shape);
        }
    }
    let reduced = plans.strategic(budget)?;
    let table =
        StrategicGame::try_from_cells(plan_of.iter().map(Vec::len).collect(), |cell, paid| {
            let cell = Vec::from_iter(cell.iter().zip(&plan_of).map(|(&own, plans)| plans[own]));
            for (player, payoff) in paid.iter_mut().enumerate() {
                payoff.clone_from(reduced.payoff(player, &cell));
            }
            budget.check()
        })?;
    Ok(FullForm { strategies, table })
}
