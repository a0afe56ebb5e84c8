//! Matches between strategies, and the tournaments and games made of them.

use std::rc::Rc;

use super::layout::{self, Conditions, Outcome};
use super::strategies::{Pair, Strategy};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::eval::arithmetic::binary;
use crate::eval::games::{Labels, Provenance, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::positive_count;
use crate::library::strategic::{symmetric_game, two_player_game};
use crate::math::Rational;
use crate::math::decimal::{parse_number, significant};
use crate::math::random::Random;
use crate::model::strategic::StrategicGame;
use crate::solve::repeated::{self, Terms};
use crate::syntax::ast::BinaryOp;

const MAX_ROUNDS: usize = 1_000_000;
/// Sampled play without `rounds` stops once a round's weight falls below this.
const NEGLIGIBLE_WEIGHT: f64 = 1e-12;
/// A sampled mean becomes an exact payoff with this many digits.
const SAMPLED_DIGITS: usize = 9;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new(
            "match(g, s1, s2, rounds:, discount: 1, noise: 0, samples:, seed:)",
            one_match,
        )
        .with_letters(super::letters::one_match)
        .about(
            "Plays two strategies against each other, and gives `{scores, moves}`. The scores are \
             exact expected totals, with round t weighted by `discount^(t - 1)`. `moves` lists \
             each round's two moves, or is `none` if play is random or endless. Without `rounds`, \
             automata play for ever, which needs a discount below 1. With probability `noise` a \
             move comes out as one of the others, and both players see that one. `samples` \
             estimates the scores from that many random matches instead.",
        )
        .example(
            "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert match(dilemma, \
             tit_for_tat, (mine, theirs) => 2, rounds: 6).scores == [5, 10]",
        ),
        Builtin::new(
            "tournament(g, strategies, rounds:, discount: 1, noise: 0, samples:, seed:)",
            tournament,
        )
        .about(
            "Plays a round robin among `{name: strategy}` in a symmetric game. No strategy meets \
             itself. The result is `{scores: {name: total}, matches: {name: {opponent: score}}}`.",
        )
        .example(
            "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet field = {kind: \
             always_cooperate, fair: tit_for_tat, mean: always_defect}\nassert \
             tournament(dilemma, field, rounds: 10).scores == {kind: 30, fair: 39, mean: 64}",
        ),
        Builtin::new(
            "repeated(g, strategies, rounds:, discount: 1, noise: 0, samples:, seed:)",
            repeated_game,
        )
        .with_letters(super::letters::repeated_game)
        .about(
            "The strategic game whose moves are the names in `{name: strategy}`, and whose \
             payoffs are the scores of their matches. With `samples` they are the sample means.",
        )
        .example(
            "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nlet g = repeated(dilemma, \
             {grim: grim_trigger, mean: always_defect}, discount: 1/2)\nassert regret(g, {row: \
             \"grim\", column: \"grim\"}) == 0",
        ),
    ]
}

pub fn rounds(call: &Call) -> Result<Option<usize>> {
    call.optional("rounds", |value, role| match value.count(role)? {
        rounds @ ..=MAX_ROUNDS => Ok(rounds),
        _ => Err(error!(TooLarge, "a match has at most {} rounds", grouped(MAX_ROUNDS))
            .help("leave `rounds` out, and give a `discount` below 1")),
    })
}

struct Referee {
    game: Rc<Strategic>,
    conditions: Conditions,
    random: Random,
}

#[derive(PartialEq)]
enum SelfPlay {
    Included,
    Skipped,
}

impl Referee {
    fn new(call: &Call) -> Result<Self> {
        let game = two_player_game(call, "payoffs")?;
        let share = |parameter: &str| {
            call.get(parameter, |value, role| match value.exact(role)? {
                share if share.is_negative() || *share > Rational::ONE => {
                    Err(error!(BadValue, "{role} must be from 0 to 1, but it is {}", value.brief()))
                }
                share => Ok(share.clone()),
            })
        };
        let rounds = rounds(call)?;
        let discount = share("discount")?;
        let noise = share("noise")?;
        let samples = positive_count(call, "samples")?;
        let seed = call.optional("seed", Value::count)?;
        if rounds.is_none() && discount.is_one() {
            return Err(error!(Arguments, "with a discount of 1, play for ever has no total")
                .help("give `rounds: 100`, or a `discount` below 1"));
        }
        if seed.is_some() && samples.is_none() {
            return Err(call.blame(
                "seed",
                error!(Arguments, "`seed` needs `samples`; without them the answer is exact"),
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
        let Conditions { rounds, discount, noise, samples, .. } = &self.conditions;
        let budget = call.budget().clone();
        let terms =
            Terms { game: &self.game.model, discount: discount.clone(), noise: noise.clone() };
        if rounds.is_none() && samples.is_none() {
            strategies.iter().try_for_each(|strategy| strategy.need_automaton(call))?;
        }
        let mut pair = Pair::new(call, &self.game.moves, strategies);
        let (scores, moves) = match (*samples, *rounds) {
            (Some(samples), _) => {
                let horizon =
                    (NEGLIGIBLE_WEIGHT.ln() / discount.to_f64().ln()).abs().ceil().max(1.0);
                let rounds = rounds.unwrap_or(horizon as usize);
                let totals = repeated::sample(
                    &mut pair,
                    &terms,
                    rounds,
                    samples,
                    &mut self.random,
                    &budget,
                )?;
                return Ok(Outcome {
                    scores: [totals[0].mean().try_into()?, totals[1].mean().try_into()?],
                    standard_errors: totals.map(|total| total.standard_error()),
                    moves: None,
                });
            }
            (None, Some(rounds)) => {
                let played = repeated::for_rounds(&mut pair, &terms, rounds, &budget)?;
                (played.scores, played.moves)
            }
            (None, None) => (repeated::for_ever(&mut pair, &terms, &budget)?, None),
        };
        Ok(Outcome { scores: scores.map(Value::from), standard_errors: [None; 2], moves })
    }

    /// Plays each pair of the named strategies, and gives both scores. In a symmetric game each
    /// pair meets only once.
    fn cross_table(
        &mut self,
        call: &mut Call,
        self_play: SelfPlay,
    ) -> Result<(Labels, Vec<Vec<[Value; 2]>>)> {
        let (names, strategies) = Strategy::named(call)?;
        let is_symmetric = self.game.is_symmetric();
        let mut table = Vec::<Vec<[Value; 2]>>::new();
        for (row, first) in strategies.iter().enumerate() {
            let cell = |(column, second): (usize, &Strategy)| {
                if column == row && self_play == SelfPlay::Skipped {
                    return Ok([Value::Nothing, Value::Nothing]);
                }
                if column < row && is_symmetric {
                    return Ok([1, 0].map(|side| table[column][row][side].clone()));
                }
                let [own, other] = self.play(call, [first, second])?.scores;
                // Sampling must not make a symmetric game lopsided.
                Ok(if column == row && is_symmetric { [own.clone(), own] } else { [own, other] })
            };
            let cells = strategies.iter().enumerate().map(cell).collect::<Result<_>>()?;
            table.push(cells);
        }
        Ok((names, table))
    }
}

fn one_match(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call)?;
    let strategies = Strategy::both(call, ["s1", "s2"])?;
    let outcome = referee.play(call, strategies.each_ref())?;
    let Referee { game, conditions, .. } = referee;
    let names = [0, 1].map(|player| {
        strategies[player].value.own_name().unwrap_or_else(|| game.players.name(player))
    });
    let pairs = outcome.moves.as_ref().map_or(Value::Nothing, |moves| {
        Value::list(
            moves
                .iter()
                .map(|&[row, column]| Value::list([&game.moves[0][row], &game.moves[1][column]])),
        )
    });
    let value = Value::map([("scores", Value::list(&outcome.scores)), ("moves", pairs)]);
    Ok(value.shown_as(move |_| layout::one_match(&game, &names, &outcome, &conditions)))
}

fn tournament(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call)?;
    symmetric_game(call, "repeated")?;
    let (names, table) = referee.cross_table(call, SelfPlay::Skipped)?;
    let played = |row: usize| {
        names
            .iter()
            .zip(table[row].iter().map(|[own, _]| own))
            .filter(|(_, score)| score.is_number())
    };
    let total = |row: usize| {
        played(row).try_fold(Value::from(0usize), |total, (_, score)| {
            binary(BinaryOp::Add, total, score.clone())
        })
    };
    let totals: Vec<Value> = (0..names.len()).map(total).collect::<Result<_>>()?;
    let matches = names.paired((0..names.len()).map(|row| Value::map(played(row))));
    let value = Value::map([("scores", names.paired(&totals)), ("matches", matches)]);
    Ok(value.shown_as(move |_| layout::tournament(&names, &totals, &table, &referee.conditions)))
}

fn repeated_game(call: &mut Call) -> Result<Value> {
    let mut referee = Referee::new(call)?;
    let (names, table) = referee.cross_table(call, SelfPlay::Included)?;
    let model = StrategicGame::from_fn(vec![names.len(); 2], |player, profile| {
        match &table[profile[0]][profile[1]][player] {
            Value::Number(score) => score.clone(),
            estimate => {
                let digits =
                    significant(&estimate.as_rational().unwrap_or_default(), SAMPLED_DIGITS);
                parse_number(&digits).unwrap_or_default()
            }
        }
    });
    let sampled = if referee.conditions.samples.is_some() { ", as sampled" } else { "" };
    let name = format!("repeated {}{sampled}", referee.game.name);
    let players = referee.game.players.clone();
    Ok(Strategic { name, players, moves: vec![names; 2], model, provenance: Provenance::Shortlist }
        .into())
}
