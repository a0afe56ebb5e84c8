//! Values and optimal play, by the solver for games that loop.

use std::rc::Rc;

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::{Call, Subject, Value};
use crate::library::sequential::answers::Strategies;
use crate::library::sequential::built::{Built, staged, unbuilt};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::within;
use crate::library::shared::claims::exact;
use crate::library::shared::wording::player_title;
use crate::math::{Allowance, Approximate, Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{Edge, NodeId, SetId};
use crate::render::numbers::{amount_cell, bound, payoff_in_prose};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Solved;
use crate::solve::sequential::loops::ends::constant_sum;
use crate::solve::sequential::loops::{self, Amount, Hidden, Optimal, block_value};

/// An answer that need not be exact is so only if it takes this few steps, which is about a second.
const QUICK_STEPS: u64 = 300_000_000;
/// A game with more edges is never tried exactly for such an answer.
const MOST_QUICK_EDGES: usize = 1_000_000;
/// Otherwise its error is at most this share of the largest payment.
const QUICK_PRECISION: f64 = 1e-9;

/// Optimal play in a game of one player, or of two with a constant sum.
pub struct Best {
    pub model: LoopingGame,
    pub found: Optimal,
}

pub fn amount_value(Amount { number, bound }: Amount) -> Result<Value> {
    let Some(bound) = bound else { return Ok(number.into()) };
    (Approximate::from(&number) + Approximate::within(0.0, bound)).try_into()
}

/// Only loops can make fractions too long to work with.
fn allowance(game: &Built, budget: &Budget) -> Allowance {
    let work = budget.allowance("the exact values");
    if game.arena.has_loops { work } else { work.with_max_steps(u64::MAX) }
}

/// Does the work exactly, or to a fine bound where that would take long or has no answer.
pub fn exactly_if_quick<T>(
    game: &Built,
    budget: &Budget,
    mut work: impl FnMut(Option<f64>, &mut Allowance) -> Solved<Option<T>>,
) -> Solved<Option<T>> {
    if !game.arena.has_loops {
        return work(None, &mut allowance(game, budget));
    } else if game.model().graph.edge_count() <= MOST_QUICK_EDGES {
        match work(None, &mut allowance(game, budget).with_max_steps(QUICK_STEPS)) {
            Err(failure) if failure.is_too_large() => {}
            Ok(None) => {}
            found => return found,
        }
    }
    let payments = game.model().steps.iter().flat_map(|step| &step.payoffs);
    let largest = payments.map(|paid| paid.abs().to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    work(Some(largest.min(f64::MAX) * QUICK_PRECISION), &mut allowance(game, budget))
}

/// Says why the game has no value, if it has none.
pub fn lack_of_value(game: &Built, budget: &Budget) -> Result<Option<String>> {
    let name = &game.name;
    Ok(match game.players.len() {
        1 => None,
        2 if constant_sum(&game.arena.looping(), budget)?.is_some() => None,
        2 if game.arena.is_looping() => Some(format!(
            "the payoffs of `{name}` have no constant sum (with a discount or endless play, each \
             payment must add up to 0)"
        )),
        2 => Some(format!("the payoffs of `{name}` have no constant sum")),
        count => Some(format!("`{name}` has {}", counted(count, "player"))),
    })
}

fn unsettled(game: &Built) -> Diagnostic {
    let error = error!(
        Undecided,
        "the values of `{}` do not settle, where players move together", game.name
    );
    error.help("they may be able to keep play going for ever; `discount = 99%` rules that out")
}

impl Best {
    pub fn new(call: &Call, game: &Built, within: Option<f64>) -> Result<Self> {
        if let Some(lack) = lack_of_value(game, call.budget())? {
            let error = error!(
                NotApplicable,
                "`{}` needs one player, or a zero-sum game of two, but {lack}",
                call.name()
            );
            let hint = "`pay x` moves x from the second player to the first; `payoffs`, `regret` \
                        and `best_response` apply to any game";
            return Err(call.blame(Subject, error.help(hint)));
        }
        let model = game.arena.looping();
        let hint = format!("ask for an approximate answer: `{}(g, within: 1e-6)`", call.name());
        let found = match loops::solve(&model, within, &mut allowance(game, call.budget())) {
            Ok(Some(found)) => found,
            Ok(None) if within.is_some() => return Err(unsettled(game)),
            Ok(None) => {
                let error = error!(
                    Undecided,
                    "no fraction could be verified as the value of `{}`; it may be irrational, \
                     since players move together on a loop",
                    game.name
                );
                return Err(error.help(hint));
            }
            Err(failure) if failure.is_too_large() && within.is_none() => {
                let error = error!(
                    TooLarge,
                    "the exact values of `{}` are too long to work out", game.name
                );
                return Err(error.help(hint));
            }
            Err(failure) => return Err(failure.into()),
        };
        let best = Self { model, found };
        match within.zip(best.value().bound) {
            Some((within, proved)) if 2.0 * proved > within => {
                Self::new(call, game, None).map_err(|error| {
                    let least = format!("floats can prove `within: {}` here", bound(2.0 * proved));
                    if error.code == Code::Stopped { error } else { error.help(least) }
                })
            }
            _ => Ok(best),
        }
    }

    /// The game must have a value.
    pub fn quick(game: &Built, budget: &Budget) -> Result<Self> {
        let model = game.arena.looping();
        let found =
            exactly_if_quick(game, budget, |within, work| loops::solve(&model, within, work))?;
        Ok(Self { found: found.ok_or_else(|| unsettled(game))?, model })
    }

    pub fn value(&self) -> Amount {
        self.found.after(&self.model, &[self.model.rules.entry])
    }

    pub fn strategies(&self, game: &Built) -> Strategies {
        let caption = match &self.found {
            Optimal::Exact(proof) => {
                let claim = "optimal in every stage. Other behaviours may be optimal too";
                exact(Document::default(), proof, claim, proof.profile.iter())
            }
            Optimal::Approximate(..) => Document::default().caption(format!(
                "Approximate: nobody can gain more than {} by deviating.",
                bound(2.0 * self.value().bound.unwrap_or_default())
            )),
        };
        let play = game.play(game.model().clone(), self.found.profile().clone());
        Strategies { play: Rc::new(play), caption }
    }
}

/// Whether `value` and `optimal` take this solver, and not that for trees of two players.
pub fn applies(call: &mut Call) -> Result<bool> {
    let game = unbuilt(call)?;
    Ok(game.players.len() == 1 || game.stages(call.machine)?.is_looping())
}

pub fn value(call: &mut Call, within: Option<f64>) -> Result<Value> {
    let game = staged(call)?;
    let value = Best::new(call, &game, within)?.value();
    // A fraction that no float comes close enough to stays exact.
    let within = within.filter(|&within| 2.0 * Approximate::from(&value.number).bound <= within);
    amount_value(Amount { bound: value.bound.or(within.and(Some(0.0))), ..value })
}

pub fn optimal(call: &mut Call, within: Option<f64>) -> Result<Value> {
    let game = staged(call)?;
    Ok(Best::new(call, &game, within)?.strategies(&game).into_value())
}

pub fn move_values(call: &mut Call) -> Result<Value> {
    let (game, within) = (staged(call)?, within(call)?);
    let (entry, graph) = (game.model().entry, &game.model().graph);
    let edges = graph.edges(entry.to);
    let fault = match graph.set_of(entry.to) {
        Some(_) if game.arena.is_unrevealed(edges[0].step) => "choices that are made together",
        Some(set) => return forced(call, &game, set, within),
        None if edges.is_empty() => "no move at all",
        None => "a draw of chance",
    };
    let error = error!(
        NotApplicable,
        "`move_values` needs play to start with one player's choice, but `{}` starts with {fault}",
        game.name
    );
    Err(call.blame(Subject, error.help("`at(g, stage, …)` starts a game at a later stage")))
}

fn forced(call: &Call, game: &Built, set: SetId, within: Option<f64>) -> Result<Value> {
    let Best { model, found } = &Best::new(call, game, within)?;
    let (entry, hidden) = (model.rules.entry, Hidden::new(model, call.budget())?);
    let value = |&edge: &Edge| {
        if !hidden.is_inner(edge.to) {
            return amount_value(found.after(model, &[entry, edge]));
        }
        let exit = |node: NodeId| found.at(node).number;
        let later: Rational = block_value(model, &hidden, edge.to, exit, call.budget())?;
        let number = model.worth(entry, &model.worth(edge, &later));
        amount_value(Amount { number, bound: found.at(entry.to).bound })
    };
    let values: Vec<Value> =
        model.graph().edges(entry.to).iter().map(value).collect::<Result<_>>()?;
    let moves = game.arena.moves(set);
    let cell = |value: &Value| match value.as_exact() {
        Some(number) if number.denominator() >= 100.into() => {
            Cell::number(payoff_in_prose(&game.players, number))
        }
        _ => amount_cell(&game.players, value),
    };
    let rows = moves.names().zip(&values).map(|(name, value)| vec![Cell::text(name), cell(value)]);
    let heading = format!("value to {}", player_title(&game.players[0]));
    let table = Document::default().table(["move", heading.as_str()], rows.take(MOST_ROWS));
    let table = left_out(table, moves.len(), MOST_ROWS, "moves");
    Ok(moves.paired(values).shown_as(move |_| table.clone()))
}
