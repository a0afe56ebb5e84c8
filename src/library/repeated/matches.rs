//! Matches between strategies, and the tournaments and games made of them.

use std::rc::Rc;

use super::layout as layouts;
use super::layout::Conditions;
use super::strategies::{Pair, Strategy};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::arithmetic::binary;
use crate::eval::games::{Labels, Strategic, check_size};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::positive_count;
use crate::library::strategic::{symmetric_game, two_player_game};
use crate::math::Rational;
use crate::math::decimal::{parse_number, significant};
use crate::math::random::Random;
use crate::model::strategic::StrategicGame;
use crate::solve::repeated::{self, JOINT_STATES, Terms};
use crate::syntax::ast::BinaryOp;

const MAX_ROUNDS: usize = 1_000_000;
/// Sampled play without `rounds` stops once a round's weight falls below this.
const NEGLIGIBLE_WEIGHT: f64 = 1e-12;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("match(g, s1, s2, rounds:, discount: 1, noise: 0, samples:, seed:)", one_match)
            .about("`{scores, moves}`: the two exact expected totals, with round t weighted by `discount^(t - 1)`, and the list of pairs of moves, or `none` where play is random or endless. Without `rounds`, automata play for ever, which needs a discount below 1. With probability `noise` a move comes out as one of the others, and both see it so. `samples` estimates instead.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert match(dilemma, tit_for_tat, (mine, theirs) => 2, rounds: 6).scores == [5, 10]"),
        Builtin::new("tournament(g, strategies, rounds:, discount: 1, noise: 0, samples:, seed:)", tournament)
            .about("A round robin of `{name: strategy}` in a symmetric game, without self-play: `{scores: {name: total}, matches: {name: {opponent: score}}}`.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet field = {kind: always_cooperate, fair: tit_for_tat, mean: always_defect}\nassert tournament(dilemma, field, rounds: 10).scores == {kind: 30, fair: 39, mean: 64}"),
        Builtin::new("repeated(g, strategies, rounds:, discount: 1, noise: 0, samples:, seed:)", repeated_game)
            .about("The strategic game whose moves are the names in `{name: strategy}`, and whose payoffs are the scores of their matches. With `samples` they are the sample means.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet g = repeated(dilemma, {grim: grim_trigger, mean: always_defect}, discount: 1/2)\nassert regret(g, {row: \"grim\", column: \"grim\"}) == 0"),
    ]
}

struct Referee {
    game: Rc<Strategic>,
    conditions: Conditions,
    random: Random,
}

struct Outcome {
    scores: [Value; 2],
    standard_errors: [Option<f64>; 2],
    moves: Option<Vec<[usize; 2]>>,
}

impl Referee {
    /// The options start at the parameter `first`.
    fn new(call: &Call, first: usize) -> Result<Self> {
        let game = two_player_game(call, "payoffs")?;
        let share = |parameter| {
            call.get(parameter, |value, role| match value.exact(role)? {
                share if share.is_negative() || *share > Rational::ONE => {
                    Err(error!(BadValue, "{role} must be from 0 to 1, but it is {}", value.brief()))
                }
                share => Ok(share.clone()),
            })
        };
        let rounds = call.optional(first, |value, role| match value.count(role)? {
            rounds @ ..=MAX_ROUNDS => Ok(rounds),
            _ => Err(error!(TooLarge, "a match has at most {} rounds", grouped(MAX_ROUNDS))
                .help("leave `rounds` out, and give a `discount` below 1")),
        })?;
        let (discount, noise, samples) =
            (share(first + 1)?, share(first + 2)?, positive_count(call, first + 3)?);
        let seed = call.optional(first + 4, Value::count)?;
        if rounds.is_none() && discount.is_one() {
            return Err(error!(Arguments, "with a discount of 1, play for ever has no total")
                .help("give `rounds: 100`, or a `discount` below 1"));
        }
        if seed.is_some() && samples.is_none() {
            return Err(call.blame(
                first + 4,
                error!(Arguments, "`seed` is for `samples`; without those the answer is exact"),
            ));
        }
        let seed = seed.unwrap_or(1);
        Ok(Self {
            game,
            conditions: Conditions { rounds, discount, noise, samples, seed },
            random: Random::new(seed as u64),
        })
    }

    fn play(&mut self, call: &mut Call, strategies: [&Strategy; 2]) -> Result<Outcome> {
        let (Conditions { rounds, discount, noise, samples, .. }, budget) =
            (&self.conditions, call.budget().clone());
        let terms = Terms { game: &self.game.model, discount: discount.clone(), noise: noise.clone() };
        if let (None, None, Some(function)) =
            (rounds, samples, strategies.iter().find(|strategy| !strategy.is_automaton()))
        {
            let error = error!(
                NotApplicable,
                "{} is a function of the whole history, so it cannot play for ever", function.title
            );
            return Err(
                call.blame(function.parameter, error.help("give `rounds`, or write it as an `automaton`"))
            );
        }
        let mut pair = Pair::new(call, &self.game, strategies);
        let exact = match (*samples, *rounds) {
            (Some(samples), _) => {
                let horizon =
                    (NEGLIGIBLE_WEIGHT.ln() / discount.to_f64().ln()).abs().ceil().max(1.0) as usize;
                let [first, second] = repeated::sample(
                    &mut pair,
                    &terms,
                    rounds.unwrap_or(horizon),
                    samples,
                    &mut self.random,
                    &budget,
                )?;
                let scores = [Value::approximate(first.mean)?, Value::approximate(second.mean)?];
                return Ok(Outcome {
                    scores,
                    standard_errors: [first.standard_error, second.standard_error],
                    moves: None,
                });
            }
            (None, Some(rounds)) => repeated::for_rounds(&mut pair, &terms, rounds, &budget)
                .map(|played| (played.scores, played.moves)),
            (None, None) => repeated::for_ever(&mut pair, &terms, &budget).map(|scores| (scores, None)),
        };
        let is_overflow =
            |error: &Diagnostic| error.code == Code::TooLarge && error.message.ends_with(JOINT_STATES);
        let (scores, moves) =
            exact.map_err(|error| if is_overflow(&error) { pair.overflow(error) } else { error })?;
        Ok(Outcome { scores: scores.map(Value::from), standard_errors: [None; 2], moves })
    }

    /// For each pair of the named strategies, what the first and the second score. Where the game is
    /// symmetric, each pair meets once.
    fn cross_table(
        &mut self,
        call: &mut Call,
        has_self_play: bool,
    ) -> Result<(Labels, Vec<Vec<[Value; 2]>>)> {
        let named = call.get(1, |value, role| {
            value
                .entries(role)
                .cloned()
                .map_err(|error| error.help("name each: `{fair: tit_for_tat, mean: always_defect}`"))
        })?;
        let names = Labels::of(call.value(1), "strategy").map_err(|error| call.blame(1, error))?;
        check_size([names.len(), names.len(), 2].into_iter())?;
        let strategies: Vec<Strategy> = named
            .iter()
            .map(|(name, value)| Strategy::new(call, 1, value, Some(name.label())))
            .collect::<Result<_>>()?;
        let (is_symmetric, mut table) = (self.game.is_symmetric(), Vec::<Vec<[Value; 2]>>::new());
        for (row, first) in strategies.iter().enumerate() {
            let cell = |(column, second): (usize, &Strategy)| match column {
                _ if column == row && !has_self_play => Ok([Value::Nothing, Value::Nothing]),
                _ if column < row && is_symmetric => Ok([1, 0].map(|side| table[column][row][side].clone())),
                // Sampling must not make a symmetric game lopsided.
                _ if column == row && is_symmetric => self
                    .play(call, [first, second])
                    .map(|played| [0, 0].map(|side| played.scores[side].clone())),
                _ => self.play(call, [first, second]).map(|played| played.scores),
            };
            let cells = strategies.iter().enumerate().map(cell).collect::<Result<_>>()?;
            table.push(cells);
        }
        Ok((names, table))
    }
}

fn one_match(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call, 3)?;
    let [first, second] = [1, 2].map(|parameter| {
        Strategy::new(call, parameter, call.value(parameter), call.value(parameter).own_name())
    });
    let Outcome { scores, standard_errors, moves } = referee.play(call, [&first?, &second?])?;
    let (game, conditions) = (referee.game, referee.conditions);
    let names =
        [0, 1].map(|player| call.value(player + 1).own_name().unwrap_or_else(|| game.players.name(player)));
    let pairs = moves.as_ref().map_or(Value::Nothing, |moves| {
        Value::list(
            moves.iter().map(|&[row, column]| Value::list([&game.moves[0][row], &game.moves[1][column]])),
        )
    });
    let value = Value::map([("scores", Value::list(&scores)), ("moves", pairs)]);
    Ok(value.shown_as(move |_| {
        layouts::one_match(&game, &names, (&scores, standard_errors), moves.as_deref(), &conditions)
    }))
}

fn tournament(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call, 2)?;
    symmetric_game(call, "repeated")?;
    let (names, table) = referee.cross_table(call, false)?;
    let table =
        Vec::from_iter(table.into_iter().map(|row| Vec::from_iter(row.into_iter().map(|[own, _]| own))));
    let played = |row: usize| names.iter().zip(&table[row]).filter(|(_, score)| score.is_number());
    let total = |row: usize| {
        played(row).try_fold(Value::from(0usize), |total, (_, score)| binary(BinaryOp::Add, &total, score))
    };
    let totals: Vec<Value> = (0..names.len()).map(total).collect::<Result<_>>()?;
    let matches = names.paired((0..names.len()).map(|row| Value::map(played(row))));
    let value = Value::map([("scores", names.paired(&totals)), ("matches", matches)]);
    Ok(value.shown_as(move |_| layouts::tournament(&names, &totals, &table, &referee.conditions)))
}

fn repeated_game(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call, 2)?;
    let (names, table) = referee.cross_table(call, true)?;
    let model = StrategicGame::from_fn(vec![names.len(); 2], |player, profile| {
        match &table[profile[0]][profile[1]][player] {
            Value::Number(score) => score.clone(),
            estimate => {
                let digits = significant(&estimate.as_rational().unwrap_or_default(), 9);
                parse_number(&digits).unwrap_or_default()
            }
        }
    });
    let sampled = if referee.conditions.samples.is_some() { ", as sampled" } else { "" };
    let (name, players) = (format!("repeated {}{sampled}", referee.game.name), referee.game.players.clone());
    Ok(Strategic { name, players, moves: vec![names; 2], model, is_chart: false }.into())
}
