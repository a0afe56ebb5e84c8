//! Values and optimal mixes of games in which one player's gain is the other's loss.

use crate::library::shared::answers::Answer;
use crate::library::shared::request::{Plot, Request};
use std::rc::Rc;

use super::arguments::{constant_sum_game, game, profile_value, two_player_game};
use super::explain;
use super::figures::bars;
use super::layout;
use super::letters;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{non_negative, player};
use crate::math::{Budget, Rational};
use crate::render::values;
use crate::solve::Checked;
use crate::solve::strategic::pure::{self, Best};
use crate::solve::strategic::usage;
use crate::solve::strategic::usage::Range;
use crate::solve::strategic::zero_sum::{self, Optimum};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("usage(g, player?, tolerance: 0)", usage).with_letters(letters::usage)
            .about(
                "`{move: {min, max}}`: each move's least and greatest share over all optimal \
                 mixes, or over all that guarantee the value less `tolerance`.",
            )
            .example("assert usage([[1, 1], [1, 1]], \"row\")[1] == {min: 0, max: 1}"),
        Builtin::new("maximin(g, player?)", maximin).with_letters(letters::maximin)
            .explained(explain::maximin)
            .explained_with_letters(letters::explain::maximin)
            .about(
                "`{value, moves}`: the most that a player can guarantee with a pure strategy, and \
                 the moves that guarantee it. A mix may guarantee more.",
            )
            .example("assert maximin([[4, 2], [1, 3]]) == {value: 2, moves: [1]}"),
        Builtin::new("minmax(g, player?)", minmax)
            .with_letters(letters::minmax)
            .about(
                "The least that the other of two players can hold this one to by mixing. It is \
                 the harshest punishment in a repeated game.",
            )
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert minmax(dilemma, \"row\") == 1"),
    ]
}

pub fn value(call: &mut Call) -> Result<Value> {
    let optimum = zero_sum::solve(constant_sum_game(call)?.model.view(0), call.budget())?;
    Ok(optimum.into_inner().value.into())
}

pub struct OptimalPlay {
    game: Rc<Strategic>,
    pub optimum: Checked<Optimum>,
    budget: Budget,
}

impl Answer for OptimalPlay {
    /// Whether the optimum is the only one matters only in print, so it is worked out here.
    fn layout(&self, _: &Value) -> Document {
        let Self { game, optimum, budget } = self;
        layout::optimum(
            game,
            optimum,
            zero_sum::is_unique(game.model.view(0), optimum, budget).ok(),
        )
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        bars::if_asked(request, || Ok(bars::profile(&self.game, &self.optimum.mixes)))
    }
}

pub fn optimal(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let budget = call.budget().clone();
    let optimum = zero_sum::solve(game.model.view(0), &budget)?;
    Ok(profile_value(&game, &optimum.mixes).with_answer(OptimalPlay { game, optimum, budget }))
}

struct Usage {
    game: Rc<Strategic>,
    player: usize,
    ranges: Checked<Vec<Range>>,
    tolerance: Rational,
}

impl Answer for Usage {
    fn layout(&self, _: &Value) -> Document {
        layout::ranges(&self.game, self.player, &self.ranges, &self.tolerance)
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        bars::if_asked(request, || Ok(bars::ranges(&self.game.moves[self.player], &self.ranges)))
    }
}

fn usage(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, "player", &game.players)?;
    let tolerance = non_negative(call, "tolerance")?;
    let ranges = usage::usage(game.model.view(player), &tolerance, call.budget())?;
    let ends = ranges.iter().map(|(least, most)| Value::map([("min", least), ("max", most)]));
    Ok(game.moves[player].paired(ends).with_answer(Usage { game, player, ranges, tolerance }))
}

pub fn best_value(moves: &Labels, best: &Best) -> Value {
    moves
        .marked(Value::map([("value", (&best.value).into()), ("moves", moves.picked(&best.moves))]))
}

fn maximin(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let player = player(call, "player", &game.players)?;
    let safest = pure::maximin(game.model.view(player));
    let mixing = if game.model.is_matrix_game() { "; `optimal` finds the best one" } else { "" };
    let note = format!("Pure moves only. A mix may guarantee more{mixing}.");
    let best = best_value(&game.moves[player], &safest);
    Ok(best.clone().shown_as(move |_| values::layout(&best).caption(&note)))
}

fn minmax(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "maximin")?;
    let view = game.model.view(player(call, "player", &game.players)?);
    Ok(zero_sum::solve(view, call.budget())?.into_inner().value.into())
}
