//! Tests a given profile of a sequential game, and says who gains by leaving it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::beliefs::{belief_in_words, comparison};
use super::built::{Built, recalling, unbuilt, with_perfect_recall};
use super::layout::gains;
use super::profiles::{Asked, play_of, profile, regret, staged_profile};
use super::report::playable;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::sequential::Play;
use crate::eval::{Call, Value};
use crate::library::shared::arguments::per_player;
use crate::library::shared::refinements::{Refinement, are_alike, slack, with_slack_note};
use crate::library::shared::steps::{MOST_LINES, label_name, omitting, playing, who};
use crate::math::Budget;
use crate::render::numbers::{amount_in_prose, as_written, compact};
use crate::solve::sequential::beliefs::{
    Fault, Histories, Place, assess, belief_fault, nash_fault, subgame_fault,
};
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::expectation::payoffs;

struct Marked {
    play: Rc<Play>,
    histories: Histories,
    fault: Option<Fault>,
}

/// A game that loops has no tree to search, so only its regret is known.
fn goes_by_regret(call: &mut Call, kind: Refinement) -> Result<bool> {
    Ok(kind == Refinement::Nash
        && Built::staged(&*unbuilt(call)?, call.machine)?.arena.is_looping())
}

fn has_no_regret(regret: &Value) -> bool {
    regret.as_rational().is_some_and(|gain| gain <= slack(regret.as_exact().is_none()))
}

fn marked(call: &mut Call, kind: Refinement) -> Result<Marked> {
    let play = match kind {
        Refinement::Nash => {
            let (game, play) = staged_profile(call, Asked::AfterOneDeviation)?;
            recalling(call, game).map(|_| play)?
        }
        Refinement::SubgamePerfect | Refinement::PerfectBayesian => {
            let game = with_perfect_recall(call)?;
            profile(call, &game, Asked::Everywhere)?
        }
        Refinement::TremblingHand => {
            let name = &unbuilt(call)?.name;
            let error = error!(
                NotApplicable,
                "trembles are tested only in a strategic game, but `{name}` is a sequential game"
            );
            return Err(call.blame("kind", error.help("`strategic(g)` gives its strategic form")));
        }
    };
    let (slack, budget) = (&slack(play.is_approximate), call.budget());
    let histories = Histories::new(play.game.clone(), budget)?;
    let fault = match kind {
        Refinement::SubgamePerfect => subgame_fault(&histories, &play.profile, slack, budget)?,
        Refinement::PerfectBayesian => belief_fault(&histories, &play.profile, slack, budget)?,
        _ => nash_fault(&play.game, &play.profile, slack, budget)?,
    };
    Ok(Marked { play, histories, fault })
}

impl Marked {
    fn equilibrium(&self, budget: &Budget) -> Result<Equilibrium> {
        let Play { game, profile, .. } = &*self.play;
        let payoffs = payoffs(game, profile, budget)?;
        Ok(Equilibrium { game: game.clone(), profile: profile.clone(), payoffs })
    }

    fn has_exact_beliefs(&self, kind: Refinement) -> bool {
        kind == Refinement::PerfectBayesian && self.fault.is_none() && !self.play.is_approximate
    }

    fn fault_in_words(&self, fault: &Fault) -> Document {
        let Self { play, histories, .. } = self;
        let name = who(&play.players, fault.player);
        let situation = |set| {
            let path = histories.path(histories.nodes(set)[0]);
            play.arena.situation_text(play.game.graph.set(set).origin, &path)
        };
        let place = match &fault.place {
            Place::Start => "From the start".into(),
            Place::Subgame(root) => {
                format!("In the subgame after {}", play.arena.history_text(&histories.path(*root)))
            }
            Place::Set { set, belief, is_free } => {
                let (seen, held) =
                    (situation(*set), belief_in_words(play, histories, *set, belief));
                match belief.len() {
                    1 => format!("Having seen {seen}"),
                    _ if *is_free => format!(
                        "Play does not reach the choice that {name} makes having seen {seen}, so \
                         any belief is allowed there. But none makes this play a best reply. Even \
                         if {held}, which favours it most"
                    ),
                    _ => format!("Having seen {seen}, Bayes' rule gives {held}. With that belief"),
                }
            }
        };
        let write = as_written(&play.players);
        let change = |&(set, better): &(_, usize)| {
            let (moves, mix) = play.mix(set);
            let texts =
                [situation(set), playing(moves, mix, compact), label_name(moves, better, "move")];
            texts.map(Cell::text).into()
        };
        let table = Document::default()
            .paragraph(format!(
                "{place}, {name} gets {} but could get {}, a gain of {}, by playing otherwise:",
                write(&fault.payoff),
                write(&(&fault.payoff + &fault.gain)),
                write(&fault.gain)
            ))
            .table(
                ["having seen", "plays", "but should play"],
                fault.changes.iter().take(MOST_LINES).map(change),
            );
        omitting(table, fault.changes.len(), MOST_LINES, "change")
    }
}

pub fn is_equilibrium(call: &mut Call) -> Result<Value> {
    let kind = Refinement::read(call)?;
    if goes_by_regret(call, kind)? {
        return Ok(has_no_regret(&regret(call)?).into());
    }
    let marked = marked(call, kind)?;
    if marked.has_exact_beliefs(kind) {
        // This runs the checker, which confirms the supporting beliefs.
        assess(&marked.histories, vec![marked.equilibrium(call.budget())?], call.budget())?;
    }
    Ok(marked.fault.is_none().into())
}

pub fn steps(call: &mut Call) -> Result<Document> {
    let kind = Refinement::read(call)?;
    if goes_by_regret(call, kind)? {
        let regret = regret(call)?;
        return Ok(kind.verdict(has_no_regret(&regret)).paragraph(format!(
            "The most that a player gains by deviating is {}. `best_response` shows how.",
            amount_in_prose(&unbuilt(call)?.players, &regret)
        )));
    }
    let (marked, budget) = (marked(call, kind)?, call.budget());
    let Marked { play, histories, fault } = &marked;
    let reasons = if let Some(fault) = fault {
        marked.fault_in_words(fault)
    } else {
        let equilibrium = marked.equilibrium(budget)?;
        let reason = match kind {
            Refinement::SubgamePerfect => "Nobody gains by deviating in any subgame",
            Refinement::PerfectBayesian => "Each player has beliefs to which their play is best",
            _ => "Nobody gains by deviating",
        };
        let reasons = Document::default()
            .paragraph(format!("{reason}, and {}.", gains(play, &equilibrium.payoffs)));
        match marked.has_exact_beliefs(kind) {
            true => {
                let beliefs = &assess(histories, vec![equilibrium], budget)?[0].beliefs;
                reasons.then(comparison(play, histories, beliefs, budget)?)
            }
            false => reasons,
        }
    };
    Ok(with_slack_note(kind.verdict(fault.is_none()).then(reasons), play.is_approximate))
}

pub fn same(call: &mut Call) -> Result<Value> {
    let game = playable(&*unbuilt(call)?, call.machine)?;
    let mut read = |parameter: &str| {
        let given = call.value(parameter).clone();
        let parts = call.get(parameter, |_, role| per_player(&given, role, &game.players))?;
        play_of(call, &game, &parts, Asked::Everywhere)
            .map_err(|error| call.blame(parameter, error))
    };
    let (one, other) = (read("one")?, read("other")?);
    let slack = slack(one.is_approximate || other.is_approximate);
    // The two may merge different histories, so their graphs are walked side by side.
    let (own, others) = (&one.game.graph, &other.game.graph);
    let mut memory = call.budget().allowance("the comparison of the profiles");
    let mut open = vec![(one.game.entry.to, other.game.entry.to)];
    let mut met = FxHashSet::default();
    while let Some((node, twin)) = open.pop() {
        memory.spend(1)?;
        if !met.insert((node, twin)) {
            continue;
        } else if let Some((set, alike)) = own.set_of(node).zip(others.set_of(twin))
            && !are_alike(one.mix(set).1, other.mix(alike).1, &slack)
        {
            return Ok(false.into());
        }
        memory.hold(2 * size_of_val(&(node, twin)))?;
        open.extend(own.edges(node).iter().zip(others.edges(twin)).map(|(a, b)| (a.to, b.to)));
    }
    Ok(true.into())
}
