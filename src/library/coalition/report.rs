//! What `solve` and `describe` say of a coalition game.

use super::layout::{self, Column};
use super::{signed, witnesses};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::Document;
use crate::eval::games::Coalitional;
use crate::eval::{Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::claims::{computed, exact};
use crate::math::{Budget, Rational};
use crate::model::coalition::{CoalitionGame, MAX_LISTED_PLAYERS, Voting};
use crate::solve::REPORT_STEPS;
use crate::solve::coalition::core::{self, Stability};
use crate::solve::coalition::properties::Property;
use crate::solve::coalition::{CoalitionError, nucleolus, partition, power};

/// A report should come at once, so it visits every coalition of this many players at most.
const MOST_PLAYERS: usize = 20;
/// A report visits every pair of disjoint coalitions of this many players at most.
const MOST_PAIRED_PLAYERS: usize = 16;
/// Up to this many voters, the majorities that empty the core are shown.
const MOST_SHOWN_VOTERS: usize = 6;

pub fn facts(game: &Coalitional) -> Vec<(&'static str, Value)> {
    vec![("size", game.players.len().into()), ("costs", game.is_cost.into())]
}

struct Report<'a> {
    game: &'a Coalitional,
    model: &'a CoalitionGame,
    budget: &'a Budget,
    answers: Vec<(&'static str, Value)>,
    left_out: Vec<&'static str>,
}

pub fn report(game: &Coalitional, call: &mut Call) -> Result<Value> {
    let players = game.players.len();

    let (answers, document) = if players > MOST_PLAYERS && !game.is_written_out() {
        let total = game.total_worth(call.machine)?;
        let advice = if players <= MAX_LISTED_PLAYERS {
            "`shapley(g)` and `nucleolus(g)` take the time to find them."
        } else {
            "`shapley(g, samples: 10_000, seed: 1)` gives an estimate with its error."
        };
        let document = layout::heading(game)
            .paragraph(format!(
                "Together the players {} {}.",
                game.terms().earn,
                game.worth_text(&total)
            ))
            .paragraph(format!(
                "The allocations are left out, since they need the rule's answer for all \
                 2^{players} coalitions. {advice}"
            ));
        (vec![("worth", game.signed(&total).into())], document)
    } else {
        let model = game.model(call.machine)?;
        let answers = vec![("worth", game.signed(&model.total_worth()).into())];
        let mut report =
            Report { game, model, budget: call.budget(), answers, left_out: Vec::new() };
        let body = match model {
            CoalitionGame::Voting(voting) => report.power(voting)?,
            CoalitionGame::Bankruptcy(bankruptcy) => {
                report.allocations(Column::new("claim", &bankruptcy.claims))?
            }
            CoalitionGame::Table(_) => {
                let alone = Column::new("alone", &signed(game, &model.singleton_worths()));
                report.cooperation()?.then(report.allocations(alone)?)
            }
        };
        let mut document = layout::heading(game).then(body).then(report.properties()?);
        if !report.left_out.is_empty() {
            document = document.paragraph(format!(
                "Left out, because the game is large: {}.",
                listed(report.left_out, "and")
            ));
        }
        (report.answers, document)
    };
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}

impl Report<'_> {
    /// Runs a solver, or notes `part` as left out where the game is too large for it.
    fn attempt<T, E: Into<CoalitionError>>(
        &mut self,
        part: &'static str,
        most_players: usize,
        solver: impl FnOnce(&CoalitionGame, &Budget) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        if self.model.players() <= most_players || !matches!(self.model, CoalitionGame::Table(_)) {
            let outcome = self.budget.attempt(REPORT_STEPS, |budget| solver(self.model, budget));
            match outcome.map_err(Into::into) {
                Ok(Some(answer)) => return Ok(Some(answer)),
                Err(CoalitionError::Failed(failure)) if !failure.is_too_large() => {
                    return Err(failure.into());
                }
                Ok(None) | Err(_) => {}
            }
        }
        self.left_out.push(part);
        Ok(None)
    }

    /// Records an allocation as a field of the result, and gives it in the user's terms.
    fn record(&mut self, field: &'static str, allocation: &[Rational]) -> Vec<Rational> {
        let shares = signed(self.game, allocation);
        self.answers.push((field, self.game.players.paired(&shares)));
        shares
    }

    fn cooperation(&mut self) -> Result<Document> {
        let game = self.game;
        let earn = game.terms().earn;
        let total = self.model.total_worth();
        let alone: Rational = self.model.singleton_worths().iter().sum();
        let gain = &total - &alone;
        let surplus = game.amount(&gain.abs());
        let verdict = match gain.signum() {
            0 => "changes nothing".into(),
            -1 => format!("loses {surplus}"),
            _ => format!("{} {surplus}", if game.is_cost { "saves" } else { "gains" }),
        };
        let partition = match self.attempt(
            "`best_partition`",
            MOST_PAIRED_PLAYERS,
            partition::best_partition,
        )? {
            Some(best) if best.worth == total => {
                " No partition into smaller coalitions does better.".into()
            }
            Some(best) => format!(
                " They do best in the coalitions {}, which {earn} {}.",
                listed(
                    best.coalitions.iter().map(|coalition| game.coalition_name(coalition)),
                    "and"
                ),
                game.worth_text(&best.worth)
            ),
            None => String::new(),
        };
        Ok(Document::default().paragraph(format!(
            "Together the players {earn} {}, and separately {} in all, so cooperating \
             {verdict}.{partition}",
            game.worth_text(&total),
            game.worth_text(&alone)
        )))
    }

    fn allocations(&mut self, first_column: Column) -> Result<Document> {
        let (game, model) = (self.game, self.model);
        let shapley = self.attempt("the Shapley value", MOST_PLAYERS, power::shapley)?;
        let nucleolus = self.attempt("the nucleolus", MOST_PLAYERS, nucleolus::nucleolus)?;
        let stability = self.attempt("the core", MOST_PLAYERS, core::stability)?;
        let mut columns = vec![first_column];
        let mut meanings = Vec::new();
        let mut notes = Document::default();
        if let Some(shapley) = &shapley {
            columns.push(Column::new("Shapley", &self.record("shapley", shapley)));
            meanings.push("the Shapley value averages each player's marginal contributions");
        }
        match &nucleolus {
            Some(Some(found)) => {
                columns
                    .push(Column::new("nucleolus", &self.record("nucleolus", &found.allocation)));
                meanings
                    .push("the nucleolus minimizes the most that any coalition gains by leaving");
            }
            Some(None) => {
                notes = notes.paragraph(format!(
                    "There is no nucleolus: {}.",
                    witnesses::no_imputation(game, model)
                ))
            }
            None => {}
        }
        match stability {
            Some(Stability::Stable(ranges)) => {
                let in_user_terms = |(least, most): (Rational, Rational)| {
                    if game.is_cost { (-most, -least) } else { (least, most) }
                };
                let (least, most): (Vec<_>, Vec<_>) = ranges.into_iter().map(in_user_terms).unzip();
                columns.extend([Column::new("at least", &least), Column::new("at most", &most)]);
                let ranges = least
                    .iter()
                    .zip(&most)
                    .map(|(least, most)| Value::map([("min", least), ("max", most)]));
                self.answers.push(("ranges", game.players.paired(ranges)));
                notes = notes.paragraph(format!(
                    "The last two columns give each player's range in the core, the allocations \
                     that no coalition gains by leaving. {}.",
                    self.core_members(shapley.as_deref())?
                ));
            }
            Some(Stability::Empty(collection)) => {
                notes = notes.then(witnesses::empty_core(game, model, &collection))
            }
            None => {}
        }
        let table = Document::default()
            .paragraph(format!("What each player should {}:", game.terms().get))
            .then(layout::columns(game, &columns));
        let claim = meanings.join(", and ");
        let numbers = shapley.iter().flatten();
        Ok(match nucleolus.flatten() {
            Some(found) => exact(table, &found, &claim, numbers.chain(&found.allocation)),
            None => computed(table, &claim, numbers),
        }
        .then(notes))
    }

    fn core_members(&self, shapley: Option<&[Rational]>) -> Result<String> {
        let Some(shapley) = shapley else { return Ok("The nucleolus is in the core".into()) };
        Ok(match core::blocking(self.model, shapley, self.budget)? {
            None => "The Shapley value and the nucleolus are both in the core".into(),
            Some(coalition) => format!(
                "The nucleolus is in the core. The Shapley value is not: {}",
                witnesses::blocks(self.game, self.model, shapley, &coalition)
            ),
        })
    }

    fn properties(&mut self) -> Result<Document> {
        let (game, model) = (self.game, self.model);
        let mut lines = Vec::new();
        for (property, part, most_players, meaning) in [
            (
                Property::Superadditive,
                "`superadditive`",
                MOST_PAIRED_PLAYERS,
                Some("two disjoint coalitions never lose by merging"),
            ),
            (
                Property::Convex,
                "`convex`",
                MOST_PLAYERS,
                Some("a newcomer never brings less gain to a larger coalition"),
            ),
            (Property::Monotone { is_cost: game.is_cost }, "`monotone`", MOST_PLAYERS, None),
        ] {
            let name = part.trim_matches('`');
            let witness = if let Property::Monotone { .. } = property {
                witnesses::falls
            } else {
                witnesses::better_apart
            };
            match self.attempt(part, most_players, |model, budget| {
                property.counterexample(model, budget)
            })? {
                Some(Some(pair)) => {
                    lines.push(format!("not {name}: {}", witness(game, model, &pair)))
                }
                Some(None) => lines.extend(meaning.map(|meaning| format!("{name}: {meaning}"))),
                None => {}
            }
        }
        let document = Document::default();
        Ok(if lines.is_empty() {
            document
        } else {
            document.paragraph("The game is:").bullets(lines)
        })
    }

    fn power(&mut self, voting: &Voting) -> Result<Document> {
        let game = self.game;
        let shapley = self.attempt("the Shapley-Shubik index", usize::MAX, power::shapley)?;
        let banzhaf = self.attempt("the Banzhaf index", usize::MAX, power::banzhaf)?;
        let banzhaf = banzhaf.and_then(|values| power::normalized(&values, &Rational::ONE));
        let mut columns = vec![Column::weights(voting)];
        for (field, title, index) in
            [("shapley", "Shapley-Shubik", &shapley), ("banzhaf", "Banzhaf", &banzhaf)]
        {
            columns.extend(
                index.as_ref().map(|index| Column::shares(title, &self.record(field, index))),
            );
        }
        let mut indices = shapley.iter().chain(&banzhaf);
        let claim = "each index is a player's share of the occasions on which one vote decides";
        let mut document =
            computed(layout::columns(game, &columns), claim, indices.clone().flatten());
        let dummies = indices.next().map(|index| power::null_players(index)).unwrap_or_default();
        if !dummies.is_empty() {
            document = document.paragraph(format!(
                "The outcome of a vote never depends on {}.",
                witnesses::names(game, &dummies)
            ));
        }
        let vetoes = core::veto_players(voting);
        let voters = voting.weights.len();
        Ok(if vetoes.len() == voters {
            document
                .paragraph("Nothing passes without every vote, so the core holds every imputation.")
        } else if !vetoes.is_empty() {
            document.paragraph(format!(
                "Nothing passes without {}, so an allocation is in the core only if it gives the \
                 others nothing.",
                witnesses::names(game, &vetoes)
            ))
        } else if voters <= MOST_SHOWN_VOTERS
            && let Stability::Empty(collection) = core::stability(self.model, self.budget)?
        {
            document.then(witnesses::empty_core(game, self.model, &collection))
        } else {
            document.paragraph(
                "No one has a veto, so the core is empty: whatever the allocation, all the \
                 players but one can pass another that they prefer.",
            )
        })
    }
}
