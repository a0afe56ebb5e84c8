//! How equilibria with beliefs are printed: a line as a course writes it, and then a table.

use itertools::Itertools;

use super::{Assessments, Supported};
use crate::diagnostic::wording::{abridged, counted, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::Value;
use crate::eval::games::sequential::Play;
use crate::library::sequential::layout::{
    MOST_EQUILIBRIA, mix_in_brief, not_reached, payoffs_in_words, profile_in_brief,
};
use crate::library::shared::answers::Answer;
use crate::library::shared::claims::exact;
use crate::library::shared::steps::who;
use crate::library::shared::wording::{all_of, mix_in_words};
use crate::math::Rational;
use crate::model::sequential::{NodeId, SetId};
use crate::render::numbers::compact;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::sequential::beliefs::{Belief, Histories};
use crate::solve::sequential::signalling::Signalling;

/// A longer list has no table for each equilibrium.
const MOST_TABLES: usize = 4;
const MOST_BELIEFS: usize = 6;

/// Names what was picked on the way to a node. A bare number would say too little.
pub fn picks(play: &Play, histories: &Histories, node: NodeId) -> Vec<String> {
    let name = |step| match play.arena.label(step) {
        Value::Text(text) => text.as_str().to_string(),
        _ => play.arena.step_text(step),
    };
    histories.path(node)[1..].iter().map(|edge| name(edge.step)).collect()
}

/// Names each node of a set by the picks in which they differ, and gives the picks that they share.
fn node_names(play: &Play, histories: &Histories, set: SetId) -> (Vec<String>, String) {
    let paths = histories.nodes(set).iter().map(|&node| picks(play, histories, node)).collect_vec();
    let is_shared = |at: usize| paths.iter().map(|path| path.get(at)).all_equal();
    let are_shared = (0..paths[0].len()).map(is_shared).collect_vec();
    let part = |path: &Vec<String>, shared: bool| {
        let kept = path
            .iter()
            .enumerate()
            .filter(|(at, _)| are_shared.get(*at).is_some_and(|&is| is) == shared);
        kept.map(|(_, name)| name).join(", ")
    };
    (paths.iter().map(|path| part(path, false)).collect(), part(&paths[0], true))
}

/// "μ(strong) = 9/10, μ(weak) = 1/10"
pub fn belief_in_words(
    play: &Play,
    histories: &Histories,
    set: SetId,
    belief: &[Rational],
) -> String {
    let shares = node_names(play, histories, set).0.into_iter().zip(belief);
    let held = shares.filter(|(_, share)| !share.is_zero());
    abridged(held.map(|(name, share)| format!("μ({name}) = {}", compact(share))), MOST_BELIEFS)
}

/// States the ranges that bind. Of two nodes, one says all.
fn bounds(names: &[String], belief: &Belief) -> Vec<String> {
    let bound = |place: usize| {
        let (name, (min, max)) = (format!("μ({})", names[place]), belief.range(place));
        Some(match (min.is_zero(), max.is_one()) {
            _ if min == max => format!("{name} = {}", compact(min)),
            (true, true) => return None,
            (true, false) => format!("{name} ≤ {}", compact(max)),
            (false, true) => format!("{name} ≥ {}", compact(min)),
            (false, false) => format!("{} ≤ {name} ≤ {}", compact(min), compact(max)),
        })
    };
    match names.len() {
        2 => bound(usize::from(belief.range(0).0.is_zero())).into_iter().collect(),
        count => (0..count).filter_map(bound).collect(),
    }
}

pub fn situation(play: &Play, histories: &Histories, set: SetId) -> String {
    let path = histories.path(histories.nodes(set)[0]);
    play.arena.situation_text(play.game.graph.set(set).origin, &path)
}

pub fn type_name(play: &Play, histories: &Histories, game: &Signalling, kind: usize) -> String {
    picks(play, histories, histories.nodes(game.types[kind].set)[0]).join(", ")
}

pub fn message_name(play: &Play, histories: &Histories, set: SetId) -> String {
    picks(play, histories, histories.nodes(set)[0]).pop().unwrap_or_default()
}

/// "Pooling on beer", or "Separating (strong sends beer, weak sends quiche)"
pub fn sending(play: &Play, histories: &Histories, game: &Signalling) -> String {
    let sent = |set| {
        let (moves, mix) = play.mix(set);
        moves.iter().zip(mix).filter(|(_, share)| !share.is_zero()).sorted().collect_vec()
    };
    let mixes = game.types.iter().map(|kind| sent(kind.set)).collect_vec();
    if mixes.iter().all_equal() {
        return format!("Pooling on {}", mix_in_brief(play, game.types[0].set));
    }
    let is_separating = mixes.iter().flatten().map(|(label, _)| label).all_unique();
    let sends = |kind: usize| {
        let name = type_name(play, histories, game, kind);
        format!("{name} sends {}", mix_in_brief(play, game.types[kind].set))
    };
    let sort = if is_separating { "Separating" } else { "Semi-separating" };
    format!("{sort} ({})", abridged((0..mixes.len()).map(sends), 2 * MOST_BELIEFS))
}

/// "bully plays leave after beer and fight after quiche"
pub fn replying(play: &Play, histories: &Histories, game: &Signalling) -> String {
    let reply =
        |set| format!("{} after {}", mix_in_brief(play, set), message_name(play, histories, set));
    let replies = listed(game.messages.iter().map(|message| reply(message.set)), "and");
    format!("{} plays {replies}", who(&play.players, 1 - game.sender))
}

pub fn lead(Supported { setting, play, found, .. }: &Supported) -> String {
    let histories = &setting.histories;
    let line = match &setting.signalling {
        Some(game) => {
            format!("{}: {}", sending(play, histories, game), replying(play, histories, game))
        }
        None => {
            let sort = if setting.is_bayesian { "Bayesian Nash" } else { "Perfect Bayesian" };
            profile_in_brief(play).map_or(sort.into(), |plans| format!("{sort}: {plans}"))
        }
    };
    let off_path = (0..).zip(&found.beliefs).filter(|(_, belief)| belief.is_free);
    let off_path = off_path.take(MOST_ROWS).flat_map(|(set, belief)| {
        let (mut names, shared) = node_names(play, histories, set);
        if !shared.is_empty() {
            names.iter_mut().for_each(|name| *name += &format!(" | {shared}"));
        }
        bounds(&names, belief)
    });
    match abridged(off_path, MOST_BELIEFS) {
        none if none.is_empty() => line,
        bounds => format!("{line}; {bounds}"),
    }
}

/// A row for each set of one player, or of all.
pub fn table(Supported { setting, play, found, .. }: &Supported, only: Option<usize>) -> Document {
    let (histories, graph) = (&setting.histories, &play.game.graph);
    let mut sets = histories.sets().collect_vec();
    sets.retain(|&set| only.is_none_or(|player| player == graph.player(set)));
    sets.sort_by_key(|&set| graph.player(set));
    let row = |&set: &SetId| {
        let (belief, (moves, mix)) = (&*found.beliefs[set as usize], play.mix(set));
        let seen = situation(play, histories, set);
        let believes = match belief.is_free {
            _ if histories.nodes(set).len() == 1 => String::new(),
            false => belief_in_words(play, histories, set, &belief.extremes[0]),
            true => match bounds(&node_names(play, histories, set).0, belief) {
                none if none.is_empty() => "any share from 0 to 1".into(),
                bounds => abridged(bounds, MOST_BELIEFS),
            },
        };
        let is_reached = histories.is_reached(&play.profile, set);
        let seen = if is_reached { seen } else { not_reached(&seen) };
        [play.players.name(graph.player(set)), seen, mix_in_words(moves, mix), believes]
            .map(|text| Cell::text(text).toned(Tone::Faint, !is_reached))
            .into()
    };
    if sets.is_empty() {
        return Document::default().paragraph("There is nothing to choose.");
    }
    let header = ["player", "having seen", "plays", "believes"];
    let table = Document::default().table(header, sets.iter().take(MOST_ROWS).map(row));
    left_out(table, sets.len(), MOST_ROWS, "information sets")
}

impl Supported {
    fn details(&self) -> Document {
        table(self, None).paragraph(payoffs_in_words(&self.play, &self.found.equilibrium.payoffs))
    }
}

impl Answer for Supported {
    fn layout(&self, _: &Value) -> Document {
        Document::default().paragraph(lead(self)).then(self.details())
    }
}

impl Answer for Assessments {
    fn layout(&self, _: &Value) -> Document {
        let Self { setting, all, may_mix, is_intuitive } = self;
        let sort = if setting.is_bayesian { "Bayesian Nash" } else { "perfect Bayesian" };
        let kept = self.kept().collect_vec();
        let Some(first) = kept.first() else {
            let hint = if setting.is_signalling() { "`mixed: true`" } else { "`nash`" };
            return Document::default().paragraph(match all.len() {
                0 => format!("No {sort} equilibrium is pure; {hint} finds those that mix."),
                count => format!(
                    "Of {} with supporting beliefs, none is intuitive.",
                    counted(count, "profile")
                ),
            });
        };
        let mut document = Document::default();
        for (found, number) in kept.iter().zip(1..=MOST_EQUILIBRIA) {
            let payoffs = payoffs_in_words(&found.play, &found.found.equilibrium.payoffs);
            document = match kept.len() {
                1 => document.paragraph(lead(found)).then(found.details()),
                ..=MOST_TABLES => {
                    document.paragraph(format!("{number}. {}", lead(found))).then(found.details())
                }
                _ => document.paragraph(format!("{number}. {}", lead(found))).caption(payoffs),
            };
        }
        let [one, several] = ["equilibrium", "equilibria"].map(|noun| {
            let intuitive = if *is_intuitive { "intuitive " } else { "" };
            format!("{intuitive}{}{sort} {noun}", if *may_mix { "" } else { "pure " })
        });
        let claim = match may_mix {
            true => format!("every pure {one}, and one for each other extreme outcome"),
            false => all_of(kept.len(), &one, &several),
        };
        let shown =
            kept.iter().take(MOST_EQUILIBRIA).flat_map(|own| &own.found.equilibrium.payoffs);
        let document = left_out(document, kept.len(), MOST_EQUILIBRIA, "equilibria");
        exact(document, &first.found, &claim, shown)
    }
}
