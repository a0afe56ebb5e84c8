//! Phrases that the answers of several kinds share.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::diagnostic::wording::{abridged, grouped, listed};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::math::Rational;
use crate::render::numbers::{compact, percentage};

/// The moves that a phrase names.
const MOST_MOVES: usize = 16;

/// "the only equilibrium", "all 3 equilibria"
pub fn all_of(count: usize, one: &str, several: &str) -> String {
    match count {
        1 => format!("the only {one}"),
        2 => format!("both {several}"),
        _ => format!("all {} {several}", grouped(count)),
    }
}

/// A bare number would look like data at the head of a column.
pub fn player_title(player: &Value) -> String {
    if player.is_number() { format!("player {}", player.label()) } else { player.label() }
}

/// "rock", or "rock 1/3 (33.3%), paper 2/3 (66.7%)"
pub fn mix_in_words(moves: &Labels, mix: &[Rational]) -> String {
    let used: Vec<usize> = (0..mix.len()).filter(|&choice| !mix[choice].is_zero()).collect();
    let part = |&choice: &usize| match compact(&mix[choice]) {
        _ if used.len() == 1 => moves.name(choice),
        cut if cut.contains('…') => {
            format!("{}: {}", moves.name(choice), percentage(&mix[choice]))
        }
        share => format!("{}: {share} ({})", moves.name(choice), percentage(&mix[choice])),
    };
    abridged(used.iter().map(part), MOST_MOVES)
}

/// Lists the moves at these rising places, with a run of evenly spaced numbers as "46 to 100".
pub fn spanned(moves: &Labels, places: &[usize], conjunction: &str) -> String {
    const SHORTEST_RUN: usize = 4;
    let gap = |place: usize| Some(moves[place + 1].as_rational()? - moves[place].as_rational()?);
    let names = |run: &[usize]| {
        let mut gaps = run[..run.len() - 1].iter().map(|&place| gap(place));
        if run.len() >= SHORTEST_RUN && gap(run[0]).is_some() && gaps.all_equal() {
            vec![format!("{} to {}", moves.name(run[0]), moves.name(run[run.len() - 1]))]
        } else {
            run.iter().map(|&place| moves.name(place)).collect()
        }
    };
    listed(places.chunk_by(|&one, &other| one + 1 == other).flat_map(names), conjunction)
}

/// Sorts the moves by falling payoff. Ties keep the game's order.
pub fn best_first(payoffs: &[Rational]) -> Vec<usize> {
    (0..payoffs.len()).sorted_by_key(|&choice| Reverse(&payoffs[choice])).collect()
}
