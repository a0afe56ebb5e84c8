//! The table of a roll-back: each decision from the endings up, with what its options pay.

use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::sequential::{Play, assignments};
use crate::library::shared::steps::{MOST_MOVES, MOST_TERMS, omitting, who};
use crate::math::Rational;
use crate::model::sequential::Edge;
use crate::render::numbers::{cell, compact};
use crate::solve::sequential::worked::roll_back::{Decision, RollBack};

const MOST_PLAYERS: usize = 6;
const MOST_OPTIONS: usize = 48;

/// As many decisions as fit, and those nearest the start.
pub fn table(play: &Play, rolled: &RollBack) -> Document {
    if rolled.decisions.is_empty() {
        return Document::default().paragraph("Nobody has anything to choose.");
    }
    let (mut groups, mut lines) = (Vec::new(), 0);
    for decision in rolled.decisions.iter().rev() {
        let group = rows(play, rolled, decision);
        lines += group.len();
        if lines > MOST_OPTIONS {
            break;
        }
        groups.push(group);
    }
    let (players, hidden) = (play.players.len().min(MOST_PLAYERS), rolled.decisions.len() - groups.len());
    let header = ["who", "knowing", "option"]
        .map(String::from)
        .into_iter()
        .chain((0..players).map(|player| who(&play.players, player)));
    let table = Document::default().table(header.chain(["taken".into()]), groups.into_iter().rev().flatten());
    let span = if rolled.is_merged { " from there on, without what was paid before" } else { "" };
    let mut table = table.caption(format!("Under a player's name is what the option pays them{span}."));
    if hidden > 0 {
        table = table.caption(format!(
            "Left out: the first {} of the roll-back, nearer to the endings.",
            counted(hidden, "situation")
        ));
    }
    omitting(table, play.players.len(), MOST_PLAYERS, "player").then(beliefs(
        play,
        rolled,
        &rolled.decisions[hidden..],
    ))
}

fn rows(play: &Play, rolled: &RollBack, decision: &Decision) -> Vec<Vec<Cell>> {
    let (graph, path, players) =
        (&play.game.graph, rolled.path_to(decision.node), play.players.len().min(MOST_PLAYERS));
    let (set, edges) = (graph.set_of(decision.node).map(|set| graph.set(set)), graph.edges(decision.node));
    let situation = match set {
        Some(set) if rolled.is_merged => play.arena.staged_text(set.origin, &path, 0),
        Some(set) if !decision.is_alone => play.arena.seen_text(set.origin, &path),
        _ => history(play, &path),
    };
    let mut lead = [set.map_or("chance".into(), |set| play.players.name(set.player as usize)), situation];
    let mut line = |option: String, payoffs: Vec<Cell>, taken: String| {
        let padding = vec![Cell::default(); players - payoffs.len()];
        let texts = std::mem::take(&mut lead).into_iter().chain([option]).map(Cell::text);
        Vec::from_iter(texts.chain(payoffs).chain(padding).chain([Cell::text(taken)]))
    };
    let Some(options) = &decision.options else {
        let used = edges.iter().zip(&decision.shares).filter(|(_, share)| share.is_positive());
        let idle = |(edge, share): (&Edge, _)| {
            line(play.arena.label(edge.step).label(), Vec::new(), taken(share) + " (not reached)")
        };
        return used.take(if set.is_some() { MOST_MOVES } else { 0 }).map(idle).collect();
    };
    let chooser = set.map(|set| set.player as usize);
    let mut places = Vec::from_iter(0..options.len());
    places.sort_by_key(|&place| {
        std::cmp::Reverse((&decision.shares[place], chooser.map(|player| &options[place][player])))
    });
    places.truncate(MOST_MOVES);
    places.sort_unstable();
    let mut rows = Vec::new();
    for &place in &places {
        let share = &decision.shares[place];
        let payoffs = (0..players).map(|player| {
            cell(&options[place][player]).toned(Tone::Strong, chooser == Some(player) && share.is_positive())
        });
        rows.push(line(play.arena.label(edges[place].step).label(), payoffs.collect(), taken(share)));
    }
    if options.len() > places.len() {
        rows.push(line(
            format!("({} more)", grouped(options.len() - places.len())),
            Vec::new(),
            String::new(),
        ));
    }
    if set.is_none() {
        let mean = |player: usize| {
            cell(&options.iter().zip(&decision.shares).map(|(option, share)| share * &option[player]).sum())
        };
        rows.push(line("(on average)".into(), (0..players).map(mean).collect(), String::new()));
    }
    rows
}

fn taken(share: &Rational) -> String {
    match share {
        _ if share.is_zero() => String::new(),
        _ if share.is_one() => "←".into(),
        _ => format!("← {}", compact(share)),
    }
}

/// What the choosers make of what they cannot see, where that is short enough to list.
fn beliefs(play: &Play, rolled: &RollBack, decisions: &[Decision]) -> Document {
    let graph = &play.game.graph;
    let sentence = |decision: &Decision| {
        let set = graph.set(graph.set_of(decision.node)?);
        let odds = decision.beliefs.iter().map(|(node, belief)| {
            format!("{} on ({})", compact(belief), history(play, &rolled.path_to(*node)))
        });
        let seen = play.arena.seen_text(set.origin, &rolled.path_to(decision.node));
        Some(format!(
            "Knowing {seen}, {} puts {}.",
            who(&play.players, set.player as usize),
            listed(odds, "and")
        ))
    };
    let unsure = Vec::from_iter(decisions.iter().filter(|decision| decision.beliefs.len() > 1));
    if unsure.is_empty() {
        return Document::default();
    }
    if rolled.is_merged
        || unsure.len() > MOST_MOVES
        || unsure.iter().any(|decision| decision.beliefs.len() > MOST_TERMS)
    {
        return Document::default()
            .caption("The beliefs behind the averages are left out, for their number.");
    }
    Document::default()
        .paragraph("The averages rest on these beliefs:")
        .bullets(unsure.into_iter().filter_map(sentence))
}

fn history(play: &Play, path: &[Edge]) -> String {
    assignments(&path[1..], |edge| play.arena.step_text(edge.step)).unwrap_or_else(|| "nothing".into())
}
