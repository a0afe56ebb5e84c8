//! The linear program of a sequence form (Koller, Megiddo and von Stengel, 1996).
//!
//! Its variables are the first player's weights on sequences, and what they can be held to from
//! each of the second player's decisions on. Its duals are the second player's weights. Its size is
//! linear in the block's.

use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Integer, Rational, require_at_most};
use crate::model::sequential::NodeId;
use crate::solve::Solved;
use crate::solve::sequential::numbers::{add_to, product};
use crate::solve::sequential::sequence_form::{EMPTY, Sequence, SequenceForm};
use crate::solve::strategic::programs::{only, optimum};

/// This bounds the sequences of both players together.
const MAX_SEQUENCES: usize = 60_000;
/// This bounds sequences times entries, which stands for the number of pivots times the cost of
/// each.
const MAX_WORK: u64 = 10_000_000_000;

pub struct Plans {
    pub value: Rational,
    /// Each player has a weight for each sequence. The ratios within a decision are its mix, and
    /// its weights are never all 0.
    pub weights: [Vec<Rational>; 2],
}

/// What the first player expects from the paths with these sequences, if both are played.
struct Entry {
    sequences: [Sequence; 2],
    gain: Rational,
}

/// `value_at` gives the value of the subgame that an exit leads to, and 0 for `END`.
pub fn solve(
    form: &SequenceForm,
    value_at: impl Fn(NodeId) -> Rational,
    budget: &Budget,
) -> Solved<Plans> {
    let counts = [0, 1].map(|player| form.sequence_count(player));
    let alone = (0..2)
        .find(|&player| form.decisions(1 - player).iter().all(|at| at.sequences().len() == 1));
    if alone.is_none() {
        require_at_most(counts[0] + counts[1], MAX_SEQUENCES, "sequences of moves in one subgame")?;
    }
    let entries = entries(form, value_at, budget)?;
    if let Some(player) = alone {
        // The other has no say, so a best reply is all there is to find.
        let mut weights = counts.map(|count| vec![Rational::ONE; count]);
        weights[player].fill(Rational::ZERO);
        let (filled, value) = with_best_replies(form, &entries, &weights, player, budget)?;
        weights[player] = filled;
        return Ok(Plans { value, weights });
    }

    let limit = usize::try_from(MAX_WORK / (counts[0] + counts[1]) as u64).unwrap_or(usize::MAX);
    require_at_most(entries.len(), limit, "endings in one subgame")?;
    let mut program = program(form, &entries, budget)?;
    let variables = counts[0] + 1 + form.decisions(1).len();
    let solution = optimum(&mut program, &only(counts[0], Rational::ONE, variables), budget)?;
    let whole = |numerators: &[Integer]| numerators.iter().cloned().map(Rational::from).collect();
    let plans = [
        whole(&solution.primal.numerators[..counts[0]]),
        whole(&solution.duals.numerators[..counts[1]]),
    ];
    let filled = |player| with_best_replies(form, &entries, &plans, player, budget);
    Ok(Plans { value: solution.value, weights: [filled(0)?.0, filled(1)?.0] })
}

/// The entries come in the order of the second player's sequences, with no pair of sequences twice.
fn entries(
    form: &SequenceForm,
    value_at: impl Fn(NodeId) -> Rational,
    budget: &Budget,
) -> Solved<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut memory = budget.allowance("the sequence form");
    for exit in form.exits() {
        budget.check()?;
        let mut worth = value_at(exit.edge.to);
        add_to(&mut worth, &exit.payoffs[0]);
        if !worth.is_zero() {
            let gain = product(exit.probability, &worth);
            memory.hold_digits(&gain)?;
            entries.push(Entry { sequences: [exit.sequences[0], exit.sequences[1]], gain });
        }
    }
    entries.sort_unstable_by_key(|entry| (entry.sequences[1], entry.sequences[0]));
    let mut merged: Vec<Entry> = Vec::new();
    for entry in entries {
        budget.check()?;
        match merged.last_mut().filter(|last| last.sequences == entry.sequences) {
            Some(last) => last.gain += entry.gain,
            None => merged.push(entry),
        }
    }
    Ok(merged)
}

/// The variable after the weights is the value, and the first rows are the second player's
/// sequences.
fn program(form: &SequenceForm, entries: &[Entry], budget: &Budget) -> Solved<Program> {
    let value = form.sequence_count(0);
    let replies = form.decisions(1);
    let domain = |variable| if variable < value { Domain::NonNegative } else { Domain::Free };
    let mut program = Program::new((0..=value + replies.len()).map(domain));

    let mut rows = vec![Vec::new(); form.sequence_count(1)];
    rows[EMPTY as usize].push((value, Rational::ONE));
    for (variable, decision) in (value + 1..).zip(replies) {
        rows[decision.parent as usize].push((variable, -Rational::ONE));
        rows[decision.sequences()].iter_mut().for_each(|row| row.push((variable, Rational::ONE)));
    }
    for Entry { sequences: [own, reply], gain } in entries {
        rows[*reply as usize].push((*own as usize, -gain));
    }
    for row in rows {
        budget.check()?;
        program.constrain(row, Relation::AtMost, Rational::ZERO);
    }

    form.constrain_to_plans(0, &mut program);
    Ok(program)
}

/// Completes the player's plan with a best reply to the other's plan at each decision that it never
/// reaches. Ties, as where neither plan leads, go to the move that does best against random play,
/// and then to the first.
///
/// If the plan reaches nothing at all, the second result is what the first player gets from those
/// replies.
fn with_best_replies(
    form: &SequenceForm,
    entries: &[Entry],
    plans: &[Vec<Rational>; 2],
    player: usize,
    budget: &Budget,
) -> Solved<(Vec<Rational>, Rational)> {
    let own = &plans[player];
    let opposing = &plans[1 - player];
    let mut at_random = vec![1.0; opposing.len()];
    for decision in form.decisions(1 - player) {
        let share = at_random[decision.parent as usize] / decision.sequences().len() as f64;
        at_random[decision.sequences()].fill(share);
    }
    let mut gains = vec![(Rational::ZERO, 0.0); own.len()];
    for Entry { sequences, gain } in entries {
        budget.check()?;
        let sequence = sequences[player] as usize;
        let other = sequences[1 - player] as usize;
        if own[sequence].is_zero() {
            add_to(&mut gains[sequence].0, &product(gain, &opposing[other]));
            gains[sequence].1 += gain.to_f64() * at_random[other];
        }
    }
    let mut weights = own.clone();
    for decision in
        form.decisions(player).iter().rev().filter(|at| own[at.parent as usize].is_zero())
    {
        budget.check()?;
        let mut best = decision.sequences().start;
        for sequence in decision.sequences() {
            let (higher, lower) = if player == 0 { (sequence, best) } else { (best, sequence) };
            if gains[higher] > gains[lower] {
                best = sequence;
            }
        }
        weights[best] = Rational::ONE;
        let (exact, rough) = std::mem::take(&mut gains[best]);
        let before = &mut gains[decision.parent as usize];
        add_to(&mut before.0, &exact);
        before.1 += rough;
    }
    Ok((weights, gains.swap_remove(EMPTY as usize).0))
}
