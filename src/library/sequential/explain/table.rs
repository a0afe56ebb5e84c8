//! The table of a backward induction: each decision from the endings up, with what its options pay.

use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::sequential::Play;
use crate::library::sequential::layout::not_reached;
use crate::library::shared::steps::{MOST_MOVES, MOST_TERMS, omitting, who};
use crate::math::Rational;
use crate::model::sequential::Edge;
use crate::render::numbers::{compact, payoff_cell};
use crate::solve::sequential::backward_induction::{Decision, Induction};

const MOST_PLAYERS: usize = 6;
const MOST_OPTIONS: usize = 48;

/// Shows as many decisions as fit, and prefers those nearest the start.
pub fn table(play: &Play, induction: &Induction) -> Document {
    if induction.decisions.is_empty() {
        return Document::default().paragraph("Nobody has anything to choose.");
    }
    let mut groups = Vec::new();
    let mut lines = 0;
    for decision in induction.decisions.iter().rev() {
        let group = rows(play, induction, decision);
        lines += group.len();
        if lines > MOST_OPTIONS {
            break;
        }
        groups.push(group);
    }
    let players = play.players.len().min(MOST_PLAYERS);
    let hidden = induction.decisions.len() - groups.len();
    let header = ["who", "situation", "option"]
        .map(String::from)
        .into_iter()
        .chain((0..players).map(|player| who(&play.players, player)));
    let table = Document::default()
        .table(header.chain(["taken".into()]), groups.into_iter().rev().flatten());
    let span = if induction.is_merged { " from there on" } else { "" };
    let guide = format!("Under a player's name is what the option pays them{span}.");
    let mut table = table.caption(guide);
    if hidden > 0 {
        table = table.caption(format!(
            "The table leaves out {} nearer to the end of the game.",
            counted(hidden, "situation")
        ));
    }
    omitting(table, play.players.len(), MOST_PLAYERS, "player").then(beliefs(
        play,
        induction,
        &induction.decisions[hidden..],
    ))
}

fn rows(play: &Play, induction: &Induction, decision: &Decision) -> Vec<Vec<Cell>> {
    let graph = &play.game.graph;
    let path = induction.path_to(decision.node);
    let players = play.players.len().min(MOST_PLAYERS);
    let set = graph.set_at(decision.node);
    let edges = graph.edges(decision.node);
    let situation = match set {
        Some(set) if induction.is_merged => play.arena.staged_text(set.origin, &path, 0),
        Some(set) if !decision.is_alone => play.arena.seen_text(set.origin, &path),
        _ => play.arena.history_text(&path),
    };
    let mut lead =
        [set.map_or("chance".into(), |set| play.players.name(set.player as usize)), situation];
    let mut line = |option: String, payoffs: Vec<Cell>, taken: String| {
        let padding = vec![Cell::default(); players - payoffs.len()];
        let texts = std::mem::take(&mut lead).into_iter().chain([option]).map(Cell::text);
        Vec::from_iter(texts.chain(payoffs).chain(padding).chain([Cell::text(taken)]))
    };
    let Some(options) = &decision.options else {
        let used = edges.iter().zip(&decision.shares).filter(|(_, share)| share.is_positive());
        let idle = |(edge, share): (&Edge, _)| {
            line(play.arena.label_text(edge.step), Vec::new(), not_reached(&taken(share)))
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
    let cell = |payoff: &Rational| payoff_cell(&play.players, payoff);
    let mut rows = Vec::new();
    for &place in &places {
        let share = &decision.shares[place];
        let payoffs = (0..players).map(|player| {
            cell(&options[place][player])
                .toned(Tone::Strong, chooser == Some(player) && share.is_positive())
        });
        rows.push(line(play.arena.label_text(edges[place].step), payoffs.collect(), taken(share)));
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
            cell(
                &options
                    .iter()
                    .zip(&decision.shares)
                    .map(|(option, share)| share * &option[player])
                    .sum(),
            )
        };
        rows.push(line("(expected)".into(), (0..players).map(mean).collect(), String::new()));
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

/// Lists the choosers' beliefs about what they cannot see, where that is short enough.
fn beliefs(play: &Play, induction: &Induction, decisions: &[Decision]) -> Document {
    let graph = &play.game.graph;
    let sentence = |decision: &Decision| {
        let set = graph.set_at(decision.node)?;
        let odds = decision.beliefs.iter().map(|(node, belief)| {
            format!(
                "{} on ({})",
                compact(belief),
                play.arena.history_text(&induction.path_to(*node))
            )
        });
        let seen = play.arena.seen_text(set.origin, &induction.path_to(decision.node));
        Some(format!(
            "Having seen {seen}, {} puts probability {}.",
            who(&play.players, set.player as usize),
            listed(odds, "and")
        ))
    };
    let unsure = Vec::from_iter(decisions.iter().filter(|decision| decision.beliefs.len() > 1));
    if unsure.is_empty() {
        return Document::default();
    }
    if induction.is_merged
        || unsure.len() > MOST_MOVES
        || unsure.iter().any(|decision| decision.beliefs.len() > MOST_TERMS)
    {
        return Document::default()
            .caption("The beliefs behind these expected payoffs are too many to list.");
    }
    Document::default()
        .paragraph("The expected payoffs rest on these beliefs:")
        .bullets(unsure.into_iter().filter_map(sentence))
}
