//! `perfect_bayesian`, and its part of the report.

mod explain;
mod layout;
mod value;

pub use explain::comparison;
pub use layout::belief_in_words;

use std::rc::Rc;

use itertools::Itertools;

use super::built::{Built, with_perfect_recall};
use super::listed::{listing, refusal, written_out};
use super::types::is_bayesian;
use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::Play;
use crate::eval::{Builtin, Call, Subject, Value};
use crate::math::Budget;
use crate::solve::Checked;
use crate::solve::sequential::beliefs::{Assessment, Demand, Histories, assess};
use crate::solve::sequential::listing::Kind;
use crate::solve::sequential::signalling::{self, Message, Objection, Signalling};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("perfect_bayesian(g, intuitive: false, mixed: false)", perfect_bayesian)
            .explained(explain::steps)
            .about(
                "The perfect Bayesian equilibria in pure strategies, each `{mix, payoffs, \
                 beliefs}`. `beliefs` has for each player a function from what they have seen to \
                 `{history: {min, max}}`, the range over all supporting beliefs. In a signalling \
                 game, `intuitive` keeps those that pass Cho and Kreps's criterion, and `mixed` \
                 adds one for each extreme outcome in which a player mixes.",
            )
            .example(
                "game school {\n  players worker, firm\n  play {\n    chance kind: able, slow seen \
                 by worker\n    worker chooses plan: study, skip\n    if plan == study { pay if \
                 kind == able then -1 else -3, 0 }\n    firm chooses job: desk, yard\n    if job \
                 == desk { pay 2, if kind == able then 1 else -2 }\n  }\n}\nassert \
                 len(perfect_bayesian(school)) == 2\nlet kept = perfect_bayesian(school, \
                 intuitive: true)[1]\nassert kept.beliefs.firm([\"study\"])[[\"able\", \
                 \"study\"]] == {min: 1, max: 1}",
            ),
    ]
}

/// A game's tree, and which of the textbook's kinds of game it is.
pub struct Setting {
    histories: Histories,
    signalling: Option<Signalling>,
    is_bayesian: bool,
}

/// An equilibrium with its beliefs and its names.
#[derive(Clone)]
struct Supported {
    setting: Rc<Setting>,
    play: Rc<Play>,
    found: Rc<Checked<Assessment>>,
    /// It is looked for only where the intuitive criterion is asked for.
    objection: Option<Objection>,
}

/// The equilibria that were found, with those that the intuitive criterion rejects.
pub struct Assessments {
    setting: Rc<Setting>,
    all: Vec<Supported>,
    may_mix: bool,
    is_intuitive: bool,
}

impl Setting {
    pub fn new(game: &Built, budget: &Budget) -> Result<Self> {
        let histories = Histories::unmerged(game.model(), budget);
        let histories = histories.map_err(|failure| refusal(game, failure, budget))?;
        // The receiver must see the message and nothing else, so sets and labels go in pairs.
        let is_public = |found: &Signalling| {
            let label = |message: &Message| {
                let last = |&node| histories.path(node).pop().map(|by| game.arena.label(by.step));
                histories.nodes(message.set).iter().map(last).all_equal_value().ok()
            };
            let labels = found.messages.iter().map(label).collect::<Option<Vec<_>>>();
            labels.is_some_and(|labels| labels.iter().all_unique())
        };
        let signalling = Signalling::read(&histories, budget)?.filter(is_public);
        let is_bayesian = signalling.is_none() && is_bayesian(&game.arena);
        Ok(Self { histories, signalling, is_bayesian })
    }

    pub fn is_signalling(&self) -> bool {
        self.signalling.is_some()
    }

    /// Only a signalling game heeds `may_mix` and `is_intuitive`.
    pub fn solve(
        self,
        game: &Built,
        [may_mix, is_intuitive]: [bool; 2],
        budget: &Budget,
    ) -> Result<Assessments> {
        let (setting, tree) = (&self, &self.histories.game);
        let equilibria = match &setting.signalling {
            Some(signals) if may_mix => signalling::equilibria(signals, tree, budget)
                .map_err(|failure| refusal(game, failure, budget))?,
            _ => {
                let listing = listing(game, Kind::Pure(Demand::Bayesian), budget)?;
                written_out(game, &listing, tree, ("perfect Bayesian", None), budget)?
            }
        };
        let mut objections = vec![None; equilibria.len()];
        if let Some(signals) = setting.signalling.as_ref().filter(|_| is_intuitive) {
            let profiles = equilibria.iter().map(|found| &found.profile);
            let verdicts = signalling::verdicts(signals, profiles, budget)?;
            objections = verdicts.into_iter().map(|verdict| verdict.into_inner().0).collect();
        }
        let found = assess(&setting.histories, equilibria, budget)?;
        let setting = Rc::new(self);
        let named = |(found, objection): (Checked<Assessment>, _)| {
            let play = game.play(found.equilibrium.game.clone(), found.equilibrium.profile.clone());
            Supported {
                setting: setting.clone(),
                play: play.into(),
                found: found.into(),
                objection,
            }
        };
        let all = found.into_iter().zip(objections).map(named).collect();
        Ok(Assessments { setting, all, may_mix, is_intuitive })
    }
}

impl Assessments {
    fn kept(&self) -> impl Iterator<Item = &Supported> + Clone {
        self.all.iter().filter(|found| found.objection.is_none())
    }

    pub fn first(&self) -> Option<Rc<Play>> {
        Some(self.all.first()?.play.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether the whole game is its only subgame.
    pub fn is_one_block(&self) -> bool {
        self.setting.histories.blocks.count() == 1
    }
}

fn perfect_bayesian(call: &mut Call) -> Result<Value> {
    let (may_mix, is_intuitive) =
        (call.get("mixed", Value::truth)?, call.get("intuitive", Value::truth)?);
    let game = with_perfect_recall(call)?;
    let setting = Setting::new(&game, call.budget())?;
    if (may_mix || is_intuitive) && !setting.is_signalling() {
        let option = if is_intuitive { "intuitive" } else { "mixed" };
        let error = error!(
            NotApplicable,
            "`{option}: true` needs a signalling game, but `{}` is not one", game.name
        );
        return Err(call.blame(
            Subject,
            error.help(
                "in a signalling game, one player sees a private draw and sends a public message, \
                 and the other replies once",
            ),
        ));
    }
    setting.solve(&game, [may_mix, is_intuitive], call.budget())?.into_value()
}
