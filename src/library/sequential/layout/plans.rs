//! A profile in one line, as a course writes it: `(DG, E)`.

use itertools::Itertools;

use crate::eval::games::sequential::Play;
use crate::model::sequential::SetId;
use crate::render::numbers::compact;

/// A line that is any longer is no help.
const MOST_SETS: usize = 24;
const WIDEST: usize = 100;
/// A move that is made at this many sets in a row is written once, with their number.
const SHORTEST_RUN: usize = 4;

/// "B", or "[1/4 B + 3/4 S]"
pub fn mix_in_brief(play: &Play, set: SetId) -> String {
    let (moves, mix) = play.mix(set);
    let mut used = moves.names().zip(mix).filter(|(_, share)| !share.is_zero()).collect_vec();
    if used.len() == 1 {
        return used.swap_remove(0).0;
    }
    let joint = if moves.iter().any(|label| label.is_number()) { " × " } else { " " };
    let mut parts = used.iter().map(|(name, share)| format!("{}{joint}{name}", compact(share)));
    format!("[{}]", parts.join(" + "))
}

/// Each player's moves come in the order of their sets. A large profile has no such line.
pub fn profile_in_brief(play: &Play) -> Option<String> {
    let graph = &play.game.graph;
    if graph.sets().len() > MOST_SETS || play.arena.has_loops {
        return None;
    }
    let plan = |player| {
        let sets = (0..graph.sets().len() as SetId).filter(|&set| graph.player(set) == player);
        let moves = sets.map(|set| mix_in_brief(play, set)).collect_vec();
        let is_letter = |name: &String| name.chars().exactly_one().is_ok_and(char::is_alphabetic);
        let run = |(count, name): (usize, &String)| match count {
            ..SHORTEST_RUN => vec![name.as_str(); count].join(", "),
            _ => format!("{name} ×{count}"),
        };
        match moves.len() {
            0 => "–".into(),
            count if count == 1 || moves.iter().all(is_letter) => moves.concat(),
            _ => format!("({})", moves.iter().dedup_with_count().map(run).join(", ")),
        }
    };
    let line = format!("({})", (0..play.players.len()).map(plan).join(", "));
    (line.chars().count() <= WIDEST).then_some(line)
}
