//! What happens when players follow given behaviours.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assignments;
use super::decisions::best_by_laps;
use super::laps::Laps;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::document::{Cell, Document};
use crate::eval::games::sequential::{Replay, Sequential, Stage};
use crate::eval::{Call, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::sequential::stages::policies::{missing, peeking};
use crate::library::shared::arguments::per_player;
use crate::library::shared::letters::{Teller, printed, unbounded};
use crate::math::algebra::{Formula, Signs};
use crate::model::formulas::{Lottery, Move};
use crate::solve::sequential::letters::expectation::{self, Profile};
use crate::solve::sequential::letters::{Position, Rules, Seen, Turn};

pub struct Following<'a> {
    pub replay: Replay<'a>,
    parts: Vec<Option<Value>>,
    span: Span,
    /// A policy has been asked in this stage, when its player had seen this.
    stages: FxHashMap<(usize, Seen), Option<Stage>>,
}

impl<'a> Following<'a> {
    pub fn new(game: &'a Sequential, call: &'a mut Call) -> Result<Self> {
        let parts = match call.takes("profile") && !call.is_absent("profile") {
            true => call.get("profile", |value, role| per_player(value, role, &game.players))?,
            false => vec![None; game.players.len()],
        };
        let (parts, span) = (parts.into_iter().map(|part| part.cloned()).collect(), call.span);
        Ok(Self {
            parts,
            span,
            replay: Replay::new(game, call.machine),
            stages: FxHashMap::default(),
        })
    }

    pub fn start_lap(&mut self, stage: Option<&Stage>) {
        self.replay.start_lap(stage);
        self.stages.clear();
    }

    /// Whether no behaviour depends on history.
    pub fn is_stationary(&self) -> bool {
        self.parts
            .iter()
            .flatten()
            .all(|part| matches!(part, Value::Policy(_)) || !part.is_function())
    }
}

impl Rules for Following<'_> {
    type Error = Diagnostic;

    fn position(&mut self, history: &[Move]) -> Result<Position> {
        self.replay.position(history)
    }

    fn move_seen_as(&mut self, history: &[Move], sight: &Move) -> Result<Option<Move>> {
        self.replay.move_seen_as(history, sight)
    }
}

impl Profile for Following<'_> {
    fn play(&mut self, history: &[Move]) -> Result<Lottery> {
        let scene = self.replay.scene(history)?;
        let (Turn::Choice { player, .. }, Some((_, moves))) = (&scene.position.turn, &scene.next)
        else {
            unreachable!("a behaviour is asked only at a choice")
        };
        let (name, machine) = (self.replay.game.players.name(*player), &mut *self.replay.machine);
        let answer = match &self.parts[*player] {
            Some(Value::Policy(rule)) => {
                let (stage, before) = scene.stage.clone().unzip();
                let first = self.stages.entry((*player, scene.position.seen.clone()));
                let first = first.or_insert(stage.clone());
                if *first != stage && !scene.position.is_public {
                    return Err(peeking(&name, [first.as_ref(), stage.as_ref()]));
                }
                let seen =
                    Value::list(scene.seen[before.unwrap_or(0)..].iter().map(|(_, own)| own));
                machine.call(rule, [Stage::as_map(stage.as_ref(), Some(&seen))], self.span)?
            }
            Some(function) if function.is_function() => machine.call(
                function,
                [Value::list(scene.seen.iter().map(|(_, value)| value))],
                self.span,
            )?,
            Some(constant) => constant.clone(),
            None => return Err(missing(&name)),
        };
        let teller = Teller::new(machine.letters.clone(), &self.replay.game.players);
        let lottery = teller.lottery(&answer, moves, "what they play").map_err(|mut error| {
            let stage = scene.stage.as_ref().map(|(stage, _)| format!("in {}, ", stage.text()));
            error.message = format!(
                "{}where `{name}` has seen {}, {}",
                stage.unwrap_or_default(),
                assignments(&scene.seen, &teller),
                error.message
            );
            error
        })?;
        let is_made = |(_, share): &(Move, _)| teller.letters.is(share, Signs::POSITIVE);
        Ok(crate::solve::strategic::letters::pure::those(lottery, is_made)?)
    }
}

fn expected(following: &mut Following) -> Result<Vec<Formula>> {
    match following.is_stationary() {
        true => Laps::new(following)?.payoffs(),
        false => expectation::payoffs(following),
    }
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    teller.values(&game.players, &expected(&mut Following::new(&game, call)?)?)
}

/// What each player gets, and the least upper bound of what they could.
pub fn prospects(game: &Sequential, call: &mut Call) -> Result<Vec<[Formula; 2]>> {
    let (letters, earned) = (call.letters(), expected(&mut Following::new(game, call)?)?);
    let prospect = |(player, earned)| {
        let best = match best_by_laps(&mut Following::new(game, call)?, player)? {
            None => expectation::best_payoff(&mut Following::new(game, call)?, player, &letters)?,
            best => best,
        };
        Ok([earned, best.ok_or_else(|| unbounded(&game.players.name(player)))?])
    };
    earned.into_iter().enumerate().map(prospect).collect()
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    let gains = prospects(&game, call)?.iter().map(|[earned, best]| best - earned).collect_vec();
    teller.value(&gains[teller.letters.greatest(&gains)?])
}

pub fn outcomes(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    let (mut following, mut values, mut rows) =
        (Following::new(&game, call)?, Vec::new(), Vec::new());
    for ending in expectation::endings(&mut following)? {
        let (picks, paid) = (following.replay.scene(&ending.history)?.picks, &ending.position.paid);
        values.push(Value::map([
            ("choices", Value::list(picks.iter().map(|(_, value)| value))),
            ("probability", teller.value(&ending.probability)?),
            ("payoffs", teller.values(&game.players, paid)?),
        ]));
        let numbers =
            [&ending.probability].into_iter().chain(paid).map(|number| teller.cell(number));
        rows.push(
            [Cell::text(assignments(&picks, &teller))].into_iter().chain(numbers).collect_vec(),
        );
    }
    let header =
        ["what happens", "probability"].map(String::from).into_iter().chain(game.players.names());
    Ok(printed(Value::list(values), Document::default().table(header, rows).caption("Exact.")))
}
