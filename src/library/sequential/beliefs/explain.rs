//! The worked steps for `perfect_bayesian`.

use std::sync::Arc;

use itertools::Itertools;

use super::layout::{belief_in_words, lead, message_name, replying, sending, situation, type_name};
use super::{Assessments, Supported};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::sequential::Play;
use crate::eval::{Call, Question};
use crate::library::sequential::built::{Built, built};
use crate::library::sequential::explain::opening;
use crate::library::shared::answers::Answered;
use crate::library::shared::steps::{
    MOST_LINES, MOST_MOVES, label_name, omitting, shown, step, too_large, who,
};
use crate::math::{Budget, Rational};
use crate::model::profiles::next_profile;
use crate::model::sequential::SetId;
use crate::render::numbers::{as_written, compact, payoff_cell};
use crate::solve::sequential::beliefs::{Belief, Histories, earnings};
use crate::solve::sequential::signalling::{Objection, Signalling};

const MOST_EDGES: usize = 5_000;
const MOST_CHECKED: usize = 4;
const MOST_OBJECTIONS: usize = 100;
/// Up to this many strategies of a sender are tried one by one.
const MOST_TRIED: usize = 27;

pub fn steps(call: &mut Call, question: &Question) -> Result<Document> {
    let found = question.result.answer::<Assessments>().expect("the result lists assessments");
    let histories = &found.setting.histories;
    if histories.game.graph.edge_count() > MOST_EDGES {
        return Ok(too_large().then(shown(question.result)));
    }
    let mut steps = opening(call)?.paragraph(
        "In a perfect Bayesian equilibrium, each choice is a best reply to a belief about what has \
         happened. Where play reaches the choice, the belief follows Bayes' rule. Elsewhere any \
         belief may be used.",
    );
    let (game, budget) = (built(call)?, call.budget());
    if let Some(signals) = &found.setting.signalling {
        steps = steps.then(candidates(&game, found, signals, budget)?);
    }
    for (own, number) in found.all.iter().zip(1..=MOST_CHECKED) {
        steps = steps
            .heading(format!("Check equilibrium {number}"))
            .paragraph(lead(own))
            .then(comparison(&own.play, histories, &own.found.beliefs, budget)?);
    }
    steps = omitting(steps, found.all.len(), MOST_CHECKED, "check");
    if let Some(signals) = found.setting.signalling.as_ref().filter(|_| found.is_intuitive) {
        steps = steps.then(criterion(found, signals));
    }
    Ok(steps.heading("Read off the answer").then(shown(question.result)))
}

/// Shows what each move pays at each set, under one supporting belief.
pub fn comparison(
    play: &Play,
    histories: &Histories,
    beliefs: &[Arc<Belief>],
    budget: &Budget,
) -> Result<Document> {
    let graph = &play.game.graph;
    let sets = histories.sets().sorted_by_key(|&set| graph.player(set)).take(MOST_LINES);
    let mut rows = Vec::new();
    for set in sets {
        let (belief, (moves, mix)) = (&beliefs[set as usize], play.mix(set));
        let held = &belief.extremes[0];
        let earned = earnings(histories, &play.profile, set, held, budget)?;
        let believes = match held.len() {
            1 => String::new(),
            _ if belief.is_free => format!("say, {}", belief_in_words(play, histories, set, held)),
            _ => belief_in_words(play, histories, set, held),
        };
        let mut opening =
            [play.players.name(graph.player(set)), situation(play, histories, set), believes];
        let is_shown = |&index: &usize| index < MOST_MOVES || mix[index].is_positive();
        for index in (0..mix.len()).filter(is_shown) {
            let texts = std::mem::take(&mut opening).into_iter().chain([moves.name(index)]);
            let taken = match &mix[index] {
                share if share.is_zero() => String::new(),
                share if share.is_one() => "yes".into(),
                share => compact(share),
            };
            rows.push(
                texts
                    .map(Cell::text)
                    .chain([payoff_cell(&play.players, &earned[index]), Cell::text(taken)])
                    .collect(),
            );
        }
    }
    let header = ["player", "having seen", "believes", "option", "pays", "taken"];
    let table =
        Document::default().table(header, rows).caption("No option pays more than those taken.");
    Ok(omitting(table, beliefs.len(), MOST_LINES, "information set"))
}

/// Tries each pure strategy of the sender, as one does by hand.
fn candidates(
    game: &Built,
    found: &Assessments,
    signals: &Signalling,
    budget: &Budget,
) -> Result<Document> {
    let histories = &found.setting.histories;
    let shape = signals.types.iter().map(|kind| kind.signals.len()).collect_vec();
    let count = shape.iter().copied().fold(1, usize::saturating_mul);
    if count > MOST_TRIED {
        return Ok(Document::default());
    }
    let (mut choices, mut lines) = (vec![0; shape.len()], Vec::new());
    for _ in 0..count {
        let play =
            game.play(histories.game.clone(), signals.answered(histories, &choices, budget)?);
        let sent = |kind: usize| &signals.types[kind].signals[choices[kind]];
        let sends_so = |own: &Supported| {
            (0..shape.len()).all(|kind| own.play.profile[sent(kind).place].is_one())
        };
        let numbers = found.all.iter().positions(sends_so).map(|place| place + 1).collect_vec();
        let outcome = match numbers[..] {
            [] => temptation(&play, histories, signals),
            [number] => format!("This is equilibrium {number}."),
            _ => format!("This gives equilibria {}.", listed(numbers, "and")),
        };
        lines.push(format!("{}. {outcome}", sending(&play, histories, signals)));
        next_profile(&mut choices, &shape);
    }
    let receiver = who(&game.players, 1 - signals.sender);
    let steps = step(format!("Try each pure strategy of {}", who(&game.players, signals.sender)))
        .paragraph(format!(
            "Bayes' rule settles what {receiver} believes after a message that is sent. After any \
             other, look for a belief whose best reply keeps every type from sending it."
        ))
        .bullets(lines);
    Ok(match found.may_mix {
        true => steps.paragraph(format!(
            "A player mixes only between options that pay alike. So a type's mix must leave \
             {receiver} with a belief that supports the replies, and mixed replies must keep that \
             type indifferent."
        )),
        false => steps,
    })
}

/// Names the type that gains most by another message.
fn temptation(play: &Play, histories: &Histories, signals: &Signalling) -> String {
    let options = signals.types.iter().enumerate();
    let options = options.flat_map(|(kind, own)| (0..own.signals.len()).map(move |at| (kind, at)));
    let earned = |source| signals.earned(signals.signal(source), &play.profile);
    let best =
        options.max_by_key(|&source| earned(source) - signals.payoff(source.0, &play.profile));
    let (kind, index) = best.expect("a sender has a type");
    let write = as_written(&play.players);
    format!(
        "Even if {}, {} gets {} by {} instead of {}. So this fails.",
        replying(play, histories, signals),
        type_name(play, histories, signals, kind),
        write(&earned((kind, index))),
        label_name(play.mix(signals.types[kind].set).0, index, "message"),
        write(&signals.payoff(kind, &play.profile))
    )
}

fn criterion(found: &Assessments, signals: &Signalling) -> Document {
    let line = |(own, number): (&Supported, usize)| {
        let sends = sending(&own.play, &found.setting.histories, signals);
        let verdict = match &own.objection {
            Some(objection) => format!("It fails. {}", objection_in_words(own, signals, objection)),
            None if signals.messages.iter().all(|any| signals.is_sent(any, &own.play.profile)) => {
                "It passes, since every message is sent.".into()
            }
            None => "It passes, since no type that is left is sure to gain.".into(),
        };
        format!("Equilibrium {number}: {sends}. {verdict}")
    };
    let steps = step("Apply the intuitive criterion")
        .paragraph(
            "For a message that is not sent, strike the types who get more in equilibrium than \
             from any best reply to it. The equilibrium fails if a type that is left gains by the \
             message under every reply that is best for some belief on the types that are left.",
        )
        .bullets(found.all.iter().zip(1..=MOST_OBJECTIONS).map(line));
    omitting(steps, found.all.len(), MOST_OBJECTIONS, "verdict")
}

fn objection_in_words(own: &Supported, signals: &Signalling, objection: &Objection) -> String {
    let (play, histories) = (&*own.play, &own.setting.histories);
    let set: SetId = signals.messages[objection.message].set;
    let name = |kind| type_name(play, histories, signals, kind);
    let write = as_written(&play.players);
    let payoff = |kind| write(&signals.payoff(kind, &play.profile));
    let struck = objection.struck.iter().map(|(kind, most): &(usize, Rational)| {
        format!("{} gets at most {} instead of {}", name(*kind), write(most), payoff(*kind))
    });
    let (message, moves) = (message_name(play, histories, set), play.mix(set).0);
    let replies = objection.replies.iter().map(|&reply| label_name(moves, reply, "move"));
    format!(
        "By {message}, {}. For any belief on the other types, {} plays {}. Then {} gains by \
         sending {message}, and gets at least {} instead of {}.",
        listed(struck, "and"),
        who(&play.players, 1 - signals.sender),
        listed(replies, "or"),
        name(objection.deviator),
        write(&objection.least),
        payoff(objection.deviator)
    )
}
