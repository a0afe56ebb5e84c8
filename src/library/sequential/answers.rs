//! The typed answers that the results of `optimal`, `nash` and `subgame_perfect` carry.

use std::rc::Rc;

use super::built::Built;
use super::layout;
use super::types::is_bayesian;
use crate::diagnostic::Result;
use crate::diagnostic::wording::abridged;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::sequential::Play;
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::claims::exact;
use crate::library::shared::request::{Plot, Request};
use crate::math::{Budget, Rational};
use crate::solve::Checked;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};

const MOST_IN_LEAD: usize = 8;

/// A profile that a solver found, and what to say of it.
pub struct Strategies {
    pub play: Rc<Play>,
    pub caption: Document,
}

impl Strategies {
    pub fn into_value(self) -> Value {
        self.play.value().with_answer(self)
    }
}

impl Answer for Strategies {
    fn layout(&self, _: &Value) -> Document {
        layout::behaviours(&self.play).then(self.caption.clone())
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        Some(super::figures::draw_policy(&self.play, None, request))
    }
}

/// An equilibrium with the names of its players and moves.
#[derive(Clone)]
pub struct NamedEquilibrium {
    pub play: Rc<Play>,
    pub payoffs: Vec<Rational>,
    concept: Concept,
}

impl NamedEquilibrium {
    fn value(&self) -> Result<Value> {
        let mix = Strategies { play: self.play.clone(), caption: Document::default() };
        let fields =
            [("mix", mix.into_value()), ("payoffs", self.play.payoffs_value(&self.payoffs)?)];
        Ok(Value::map(fields).with_answer(self.clone()))
    }
}

impl Answer for NamedEquilibrium {
    fn layout(&self, _: &Value) -> Document {
        lead(std::slice::from_ref(self))
            .then(layout::behaviours(&self.play))
            .paragraph(layout::payoffs_in_words(&self.play, &self.payoffs))
    }
}

/// "Subgame-perfect: (DG, E)", where the profiles are short enough for a line.
fn lead(equilibria: &[NamedEquilibrium]) -> Document {
    let briefs = equilibria.iter().map(|found| layout::profile_in_brief(&found.play));
    let first = equilibria.first().filter(|first| first.play.players.len() > 1);
    let Some((first, briefs)) = first.zip(briefs.collect::<Option<Vec<_>>>()) else {
        return Document::default();
    };
    let name = match first.concept {
        _ if is_bayesian(&first.play.arena) => "Bayesian Nash",
        Concept::Nash => "Nash",
        Concept::SubgamePerfect => "Subgame-perfect",
    };
    Document::default().paragraph(format!("{name}: {}", abridged(briefs, MOST_IN_LEAD)))
}

pub enum Found {
    Exact(Checked<Equilibrium>),
    /// Fractions stand in for irrational probabilities. It has been checked on the strategic form,
    /// or as a `NearEquilibrium`.
    Irrational(Equilibrium),
}

pub struct Equilibria {
    pub list: Vec<NamedEquilibrium>,
    pub caption: Document,
}

impl Equilibria {
    /// `claim` says which equilibria these are.
    pub fn new(game: &Built, found: Vec<Found>, concept: Concept, claim: &str) -> Self {
        let checked = found.iter().map(|found| match found {
            Found::Exact(checked) => Some(checked),
            Found::Irrational(_) => None,
        });
        let caption = match checked.collect::<Option<Vec<_>>>().as_deref() {
            None => Document::default()
                .caption(format!("Approximate where the probabilities are irrational; {claim}.")),
            Some([]) => Document::default(),
            Some(all) => {
                let shown =
                    all.iter().take(layout::MOST_EQUILIBRIA).flat_map(|found| &found.payoffs);
                exact(Document::default(), all[0], claim, shown)
            }
        };
        let named = |found| {
            let (found, is_approximate) = match found {
                Found::Exact(checked) => (checked.into_inner(), false),
                Found::Irrational(rounded) => (rounded, true),
            };
            let play = Play { is_approximate, ..game.play(found.game, found.profile) };
            NamedEquilibrium { play: play.into(), payoffs: found.payoffs, concept }
        };
        Self { list: found.into_iter().map(named).collect(), caption }
    }

    pub fn into_value(self) -> Result<Value> {
        let items: Vec<Value> =
            self.list.iter().map(NamedEquilibrium::value).collect::<Result<_>>()?;
        Ok(Value::list(items).with_answer(self))
    }
}

impl Answer for Equilibria {
    fn layout(&self, _: &Value) -> Document {
        let body = match &self.list[..] {
            [] => Document::default().paragraph(
                "No pure equilibrium is subgame-perfect; `mixed: true` finds one that mixes.",
            ),
            [only] => layout::equilibrium(only),
            several => layout::equilibrium_table(several),
        };
        lead(&self.list).then(body).then(self.caption.clone())
    }
}
