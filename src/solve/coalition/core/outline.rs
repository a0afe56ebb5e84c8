//! Whether a table's core is empty, which totals it fixes, and how far each share ranges in it.
//!
//! The first stages of the prenucleolus tell the first two: a positive level empties the core, and
//! each level of zero flattens it. The ranges take two linear programs a player, with coalitions
//! added on demand.

use super::BalancedCollection;
use crate::math::lp::Relation;
use crate::math::{Budget, Rational};
use crate::model::coalition::members;
use crate::solve::Solved;
use crate::solve::coalition::excess::{Among, Scanner, Stages, optimum, terms};

pub enum Outline<'a> {
    /// These coalitions ask for more than the grand coalition is worth.
    Empty(BalancedCollection),
    /// Its span is all that the core fixes, and its allocation lies in the core.
    Hull(Box<Stages<'a>>),
}

pub fn of<'a>(scanner: &'a Scanner, budget: &Budget) -> Solved<Outline<'a>> {
    let mut stages = Stages::new(scanner, Among::Preimputations);
    while let Some(stage) = stages.solve(budget)?.filter(|stage| !stage.level.is_negative()) {
        if stage.level.is_positive() {
            // Only the first level can be positive, and its weights cover all the players alike.
            let first_players = stage.weights.iter().filter(|(mask, _)| mask & 1 == 1);
            let cover: Rational = first_players.map(|(_, weight)| weight).sum();
            let scaled =
                |(mask, weight): &(usize, Rational)| (members(*mask).collect(), weight / &cover);
            let mut collection: BalancedCollection = stage.weights.iter().map(scaled).collect();
            collection.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
            return Ok(Outline::Empty(collection));
        }
        stages.settle(&stage);
    }
    Ok(Outline::Hull(Box::new(stages)))
}

pub fn ranges(
    scanner: &Scanner,
    hull: &Stages,
    budget: &Budget,
) -> Solved<Vec<(Rational, Rational)>> {
    let table = scanner.table;
    let settled = hull.span.membership();
    let players = table.players();
    let mut ranges =
        Vec::from_iter(hull.allocation.iter().map(|share| (share.clone(), share.clone())));
    let mut program = hull.program(players);
    let mut fresh = Vec::from_iter(
        (0..players).flat_map(|player| [1 << player, table.everyone() ^ 1 << player]),
    );
    for (player, sign) in (0..players).flat_map(|player| [(player, -1), (player, 1)]) {
        let mut objective = vec![Rational::ZERO; players];
        objective[player] = Rational::whole(sign);
        loop {
            budget.report("shares", player as u64, Some(players as u64))?;
            for mask in fresh.drain(..) {
                program.constrain(terms(mask), Relation::AtLeast, table.worths()[mask].clone());
            }
            let extreme = optimum(&mut program, &objective, budget)?.primal.to_rationals();
            // The program gives a bound, and some allocation in the core is known to reach it.
            if (&ranges[player].0..=&ranges[player].1).contains(&&extreme[player]) {
                break;
            }
            fresh = scanner.at(&extreme).above(&Rational::ZERO, &settled, budget)?;
            if fresh.is_empty() {
                for ((least, greatest), share) in ranges.iter_mut().zip(&extreme) {
                    (*least, *greatest) = (share.min(least).clone(), share.max(greatest).clone());
                }
                break;
            }
        }
    }
    Ok(ranges)
}
