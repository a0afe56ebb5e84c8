//! What `solve` and `describe` say of a coalition game.

use super::layout::{Column, amount};
use super::splits::normalized;
use super::{layout as layouts, signed, witnesses};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::Document;
use crate::eval::games::Coalitional;
use crate::eval::{Call, Value};
use crate::library::shared::answers::Answered;
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, CoalitionGame, MAX_LISTED_PLAYERS, Voting};
use crate::render::numbers::computed;
use crate::solve::Solved;
use crate::solve::coalition::core::{self, Stability};
use crate::solve::coalition::{nucleolus, partition, power, properties};

/// A report should come at once: it calls a rule for every coalition of this many players at most,
const MOST_PLAYERS: usize = 20;
/// and goes through pairs of coalitions for this many.
const MOST_PAIRED_PLAYERS: usize = 16;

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
    if players > MOST_PLAYERS && !game.is_written_out() {
        let total = game.signed(&game.worth(call.machine, &Vec::from_iter(0..players))?);
        let advice = match players <= MAX_LISTED_PLAYERS {
            true => "`shapley(g)` and `nucleolus(g)` take the time to find them.",
            false => "`shapley(g, samples: 10_000, seed: 1)` gives an estimate with its error.",
        };
        let document = layouts::heading(game)
            .paragraph(format!(
                "All together they {} {}.",
                if game.is_cost { "pay" } else { "earn" },
                amount(game, &total)
            ))
            .paragraph(format!(
                "Left out: the splits, which need the rule's answer for all 2^{players} coalitions. {advice}"
            ));
        return Ok(Value::map([("worth", total)]).shown_as(move |_| document.clone()));
    }
    let model = game.model(call.machine)?;
    let answers = vec![("worth", game.signed(&model.total_worth()).into())];
    let mut report = Report { game, model, budget: call.budget(), answers, left_out: Vec::new() };
    let mut document = layouts::heading(game).then(match model {
        CoalitionGame::Voting(voting) => report.power(voting)?,
        _ => report.joining_up()?.then(report.splits()?).then(report.properties()?),
    });
    if !report.left_out.is_empty() {
        document =
            document.paragraph(format!("Left out for the game's size: {}.", listed(report.left_out, "and")));
    }
    Ok(Value::map(report.answers).shown_as(move |_| document.clone()))
}

impl Report<'_> {
    /// `None`, and a note of `part` as left out, where the game is too large for it.
    fn attempt<T>(
        &mut self,
        part: &'static str,
        most_players: usize,
        solver: impl FnOnce(&CoalitionGame, &Budget) -> Solved<T>,
    ) -> Result<Option<T>> {
        let is_too_long =
            self.model.players() > most_players && matches!(self.model, CoalitionGame::Table(_));
        match (!is_too_long).then(|| solver(self.model, self.budget)) {
            None | Some(Err(Failure::TooLarge { .. })) => {
                self.left_out.push(part);
                Ok(None)
            }
            Some(answer) => Ok(Some(answer?)),
        }
    }

    fn column(&mut self, field: &'static str, title: &'static str, allocation: &[Rational]) -> Column {
        let shares = signed(self.game, allocation);
        self.answers.push((field, self.game.players.paired(&shares)));
        if matches!(self.model, CoalitionGame::Voting(_)) {
            Column::shares(title, &shares)
        } else {
            Column::new(title, &shares)
        }
    }

    fn alone(&self) -> Allocation {
        (0..self.model.players()).map(|player| self.model.worth(&[player])).collect()
    }

    fn joining_up(&mut self) -> Result<Document> {
        if matches!(self.model, CoalitionGame::Bankruptcy(_)) {
            return Ok(Document::default());
        }
        let (game, total, alone) =
            (self.game, self.model.total_worth(), self.alone().iter().sum::<Rational>());
        let (verb, gains) = if game.is_cost { ("pay", "saves") } else { ("earn", "gains") };
        let verdict = match (&total - &alone).signum() {
            1 => format!("joining up {gains} {}", amount(game, &(&total - &alone))),
            0 => "joining up changes nothing".into(),
            _ => format!("joining up loses {}", amount(game, &(&alone - &total))),
        };
        let lead = format!(
            "All together they {verb} {}, and each alone {} in all, so {verdict}.",
            amount(game, &game.signed(&total)),
            amount(game, &game.signed(&alone))
        );
        let division =
            match self.attempt("`best_partition`", MOST_PAIRED_PLAYERS, partition::best_partition)? {
                Some((_, best)) if best == total => " No division into smaller groups does better.".into(),
                Some((groups, best)) => {
                    format!(
                        " They do best in the groups {}, which {verb} {}.",
                        listed(groups.iter().map(|group| game.coalition_name(group)), "and"),
                        amount(game, &game.signed(&best))
                    )
                }
                None => String::new(),
            };
        Ok(Document::default().paragraph(lead + &division))
    }

    fn splits(&mut self) -> Result<Document> {
        let (game, model) = (self.game, self.model);
        let shapley = self.attempt("the Shapley value", MOST_PLAYERS, power::shapley)?;
        let nucleolus = self.attempt("the nucleolus", MOST_PLAYERS, nucleolus::nucleolus)?;
        let stability = self.attempt("the core", MOST_PLAYERS, core::stability)?;
        let mut columns = vec![match model {
            CoalitionGame::Bankruptcy(bankruptcy) => Column::new("claim", &bankruptcy.claims),
            _ => Column::new("alone", &signed(game, &self.alone())),
        }];
        columns.extend(shapley.as_ref().map(|value| self.column("shapley", "Shapley", value)));
        columns.extend(nucleolus.iter().flatten().map(|split| self.column("nucleolus", "nucleolus", split)));
        let mut after = Document::default();
        if nucleolus == Some(None) {
            after =
                after.paragraph(format!("There is no nucleolus: {}.", witnesses::no_imputation(game, model)));
        }
        match &stability {
            Some(Stability::Stable(ranges)) => {
                let (least, most): (Vec<_>, Vec<_>) = ranges
                    .iter()
                    .map(
                        |(least, most)| {
                            if game.is_cost { (-most, -least) } else { (least.clone(), most.clone()) }
                        },
                    )
                    .unzip();
                columns.extend([Column::new("at least", &least), Column::new("at most", &most)]);
                self.answers.push((
                    "ranges",
                    game.players.paired(
                        least
                            .iter()
                            .zip(&most)
                            .map(|(least, most)| Value::map([("min", least), ("max", most)])),
                    ),
                ));
                after = after.paragraph(self.stable_splits(shapley.as_deref())?);
            }
            Some(Stability::Empty(family)) => after = after.then(witnesses::empty_core(game, model, family)),
            None => {}
        }
        let meanings = [
            shapley.as_ref().map(|_| "Shapley's split follows what each adds"),
            nucleolus.iter().flatten().next().map(|_| "the nucleolus keeps the largest complaint least"),
        ];
        let claim = &Vec::from_iter(meanings.into_iter().flatten()).join(", and ");
        let lead = Document::default().paragraph(if game.is_cost {
            "What each should pay:"
        } else {
            "What each should get:"
        });
        Ok(lead
            .then(computed(
                layouts::columns(game, columns),
                claim,
                shapley.iter().chain(nucleolus.iter().flatten()).flatten(),
            ))
            .then(after))
    }

    fn stable_splits(&self, shapley: Option<&[Rational]>) -> Result<String> {
        let lead = "The last two columns give each player's range in the core: the splits that no group wants to leave.";
        let Some(shapley) = shapley else { return Ok(format!("{lead} The nucleolus is one of them.")) };
        Ok(match core::blocking(self.model, shapley, self.budget)? {
            None => format!("{lead} Both splits above are among them."),
            Some(coalition) => format!(
                "{lead} The nucleolus is one of them. Shapley's split is not: {}.",
                witnesses::blocks(self.game, self.model, shapley, &coalition)
            ),
        })
    }

    fn properties(&mut self) -> Result<Document> {
        let (game, model) = (self.game, self.model);
        let verdict = |name: &str, meaning: &str, reason: Option<String>| {
            reason.map_or_else(|| format!("{name}: {meaning}"), |reason| format!("not {name}: {reason}"))
        };
        let mut lines = Vec::new();
        if let Some(pair) =
            self.attempt("`superadditive`", MOST_PAIRED_PLAYERS, properties::not_superadditive)?
        {
            lines.push(verdict(
                "superadditive",
                "two groups never lose by merging",
                pair.map(|pair| witnesses::better_apart(game, model, &pair)),
            ));
        }
        if let Some(pair) = self.attempt("`convex`", MOST_PLAYERS, properties::not_convex)? {
            lines.push(verdict(
                "convex",
                "a newcomer never brings less gain to a larger group",
                pair.map(|pair| witnesses::better_apart(game, model, &pair)),
            ));
        }
        if let Some(Some(pair)) = self.attempt("`monotone`", MOST_PLAYERS, |model, budget| {
            properties::not_monotone(model, game.is_cost, budget)
        })? {
            lines.push(format!("not monotone: {}", witnesses::falls(game, model, &pair)));
        }
        Ok(if lines.is_empty() {
            Document::default()
        } else {
            Document::default().paragraph("The game is:").bullets(lines)
        })
    }

    fn power(&mut self, voting: &Voting) -> Result<Document> {
        let (game, players) = (self.game, 0..voting.weights.len());
        let shapley = self.attempt("the Shapley-Shubik index", usize::MAX, power::shapley)?;
        let banzhaf = self
            .attempt("the Banzhaf index", usize::MAX, power::banzhaf)?
            .and_then(|values| normalized(&values, &Rational::ONE));
        let mut columns = vec![Column::weights(voting)];
        columns.extend(shapley.as_ref().map(|index| self.column("shapley", "Shapley-Shubik", index)));
        columns.extend(banzhaf.as_ref().map(|index| self.column("banzhaf", "Banzhaf", index)));
        let claim = "each index is a player's share of the occasions on which one vote decides";
        let mut document =
            computed(layouts::columns(game, columns), claim, shapley.iter().chain(&banzhaf).flatten());
        let spare = voting.weights.iter().sum::<Rational>() - &voting.quota;
        let vetoes = Vec::from_iter(players.clone().filter(|&player| voting.weights[player] > spare));
        let dummies = Vec::from_iter(
            players.filter(|&player| shapley.iter().chain(&banzhaf).any(|index| index[player].is_zero())),
        );
        if !dummies.is_empty() {
            document =
                document.paragraph(format!("No vote ever turns on {}.", witnesses::names(game, &dummies)));
        }
        if vetoes.len() == voting.weights.len() {
            document =
                document.paragraph("Nothing passes without every vote, so no split can be overturned.");
        } else if !vetoes.is_empty() {
            document = document.paragraph(format!(
                "Nothing passes without {}, so a split is stable only if it gives the others nothing.",
                witnesses::names(game, &vetoes)
            ));
        } else if let Some(Stability::Empty(family)) =
            self.attempt("the core", usize::MAX, core::stability)?
        {
            let reason = Document::default().paragraph("No one has a veto, so the core is empty: whatever the split, all but one player can pass a better one.");
            document = document.then(if voting.weights.len() <= 6 {
                witnesses::empty_core(game, self.model, &family)
            } else {
                reason
            });
        }
        Ok(document.then(self.properties()?))
    }
}
