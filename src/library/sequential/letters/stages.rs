//! What is played at each stage, after any history that leads to it.

use std::rc::Rc;

use itertools::Itertools;

use super::assignments;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Result};
use crate::eval::games::sequential::{Replay, Scene, Sequential};
use crate::eval::{Machine, Value};
use crate::library::shared::letters::Teller;
use crate::library::shared::lines::{
    Span, derivative, derivative_symbol, move_value, replies, replies_words,
};
use crate::library::shared::steps::MOST_LINES;
use crate::math::algebra::{Condition, Formula};
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::induction::{Induction, Obstacle};
use crate::solve::sequential::letters::{Rules, Turn};
use crate::solve::strategic::letters::intervals::Choice;

const MOST_STAGES: usize = 12;

/// A history with a new letter for each move on an interval.
#[derive(Clone, Default, PartialEq)]
struct History {
    moves: Vec<Move>,
    /// Each move was made from these.
    domains: Vec<Domain>,
    bounds: Vec<Condition>,
}

struct Stages<'a> {
    game: &'a Rc<Sequential>,
    machine: &'a mut Machine,
    teller: Teller,
    has_reasons: bool,
    /// Each stage has its title and its lines. Later stages come first.
    found: Vec<(String, Vec<String>)>,
    started: usize,
}

/// The best play at each stage, from the last to the first. The reasons are the payoffs of its moves.
pub fn stages(
    game: &Rc<Sequential>,
    has_reasons: bool,
    machine: &mut Machine,
) -> Result<Vec<(String, Vec<String>)>> {
    let teller = Teller::new(machine.letters.clone(), &game.players);
    let mut stages = Stages { game, machine, teller, has_reasons, found: Vec::new(), started: 0 };
    match stages.add_from(&History::default()) {
        // What is hidden is solved as a whole, and has no stages.
        Err(error) if error.code == Code::NotApplicable => Ok(Vec::new()),
        outcome => outcome.map(|()| stages.found),
    }
}

fn domain(turn: &Turn) -> Option<(Domain, String)> {
    match turn {
        Turn::End => None,
        Turn::Draw(chances) => Some((Domain::Listed(chances.len()), String::new())),
        Turn::Choice { choice, .. } => Some((choice.domain.clone(), choice.name.clone())),
    }
}

impl History {
    /// Whether its moves are on offer in this case.
    fn is_played(&self, replay: &mut Replay) -> Result<bool> {
        for (length, own) in self.domains.iter().enumerate() {
            if domain(&replay.position(&self.moves[..length])?.turn)
                .is_none_or(|(found, _)| found != *own)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn then(&self, next: Move, domain: &Domain, bounds: Vec<Condition>) -> Self {
        Self {
            moves: [&self.moves[..], &[next]].concat(),
            domains: [&self.domains[..], std::slice::from_ref(domain)].concat(),
            bounds: [self.bounds.clone(), bounds].concat(),
        }
    }
}

impl Stages<'_> {
    /// Follows each way in which play goes on, but not one that needs an equation that the others do not.
    fn add_from(&mut self, history: &History) -> Result<()> {
        let (letters, game) = (self.teller.letters.clone(), self.game);
        let cases = self.machine.explore_within(&history.bounds, |machine| {
            let replay = &mut Replay::new(game, machine);
            let scene =
                history.is_played(replay)?.then(|| replay.scene(&history.moves)).transpose()?;
            Ok(scene.and_then(|scene| Some((domain(&scene.position.turn)?, scene))))
        })?;
        let turns = cases
            .into_iter()
            .filter_map(|case| case.transposed())
            .min_set_by_key(|case| case.equations());
        let (mut followed, mut title) = (Vec::new(), None);
        for ((domain, name), scene) in turns.into_iter().map(|case| case.result) {
            if self.started >= MOST_STAGES || followed.contains(&domain) {
                continue;
            }
            let is_choice = matches!(scene.position.turn, Turn::Choice { .. });
            if title.is_none() && scene.position.is_public && (is_choice || self.started == 0) {
                self.started += 1;
                title = Some(self.title(&scene));
            }
            match &domain {
                Domain::Listed(count) => (0..*count).try_for_each(|place| {
                    self.add_from(&history.then(Move::Listed(place), &domain, Vec::new()))
                })?,
                Domain::Real(interval) => letters.with_unknowns(&[name], |unknown| {
                    let number = Formula::letter(unknown[0]);
                    self.add_from(&history.then(
                        Move::Real(number.clone()),
                        &domain,
                        interval.bounds(&number),
                    ))
                })?,
            }
            followed.push(domain);
        }
        let Some(title) = title else { return Ok(()) };
        let mut lines = match self.plays(history) {
            Err(error) if error.code == Code::Irrational => vec![format!("Here {}", error.message)],
            lines => lines?,
        };
        if self.has_reasons && !lines.is_empty() {
            match self.reasons(history) {
                Err(error) if error.code == Code::Stopped => return Err(error),
                // The answer stands without reasons that are no formulas, or are too long to read.
                reasons => drop(lines.splice(
                    ..0,
                    reasons.ok().filter(|own| own.len() <= MOST_LINES).unwrap_or_default(),
                )),
            }
        }
        self.found.extend((!lines.is_empty()).then_some((title, lines)));
        Ok(())
    }

    fn title(&self, scene: &Scene) -> String {
        let (free, fixed): (Vec<_>, Vec<_>) =
            scene.picks.iter().cloned().partition(|(_, value)| value.letters().is_some());
        let free = free.iter().map(|(_, value)| format!("any {}", value.brief()));
        let after =
            free.chain((!fixed.is_empty()).then(|| assignments(&fixed, &self.teller))).join(", ");
        if after.is_empty() { "At the start".into() } else { format!("After {after}") }
    }

    /// What is played after the history, for each value of its letters.
    fn plays(&mut self, history: &History) -> Result<Vec<String>> {
        let (game, letters) = (self.game, &self.teller.letters);
        let options = |_: &[Move], machine: &mut Machine| {
            let replay = &mut Replay::new(game, machine);
            if !history.is_played(replay)? {
                return Ok(None);
            }
            let agents = agents(replay, history)?;
            let mut induction = Induction::new(replay, letters);
            let stage = induction.stage(&history.moves)?;
            let ways = match &stage.agents[..] {
                [] => return Ok(None),
                agents if stage.is_listed() => induction.listed(&history.moves, agents)?,
                [agent] if !stage.is_hidden() => {
                    match induction.best_moves(&history.moves, agent) {
                        Ok(found) if !(found.points.is_empty() && found.continua.is_empty()) => {
                            let [player, name] =
                                [&agents[0].0, &agent.choice.name].map(|own| own.as_str().into());
                            return Ok(Some(Value::map([
                                ("player", player),
                                ("name", name),
                                ("replies", replies(Ok(found), &agent.choice, letters)?),
                            ])));
                        }
                        Ok(_) | Err(Obstacle::Algebraic(..)) => induction.solve(&history.moves)?,
                        Err(obstacle) => return Err(obstacle.into()),
                    }
                }
                _ => induction.solve(&history.moves)?,
            };
            let option = |moves: &[Move]| {
                let clause = |((player, choice), own): (&(String, Choice), &Move)| {
                    (format!("{player} plays {}", choice.name), move_value(own, choice, letters))
                };
                Value::map(agents.iter().zip(moves).map(clause))
            };
            Ok(Some(Value::list(ways.iter().map(|way| option(&way.moves)).dedup())))
        };
        let span = Span { choices: &[], ignored: None, bounds: &history.bounds };
        span.lines((game.clone(), history.clone()), self.machine, options, options_words)
    }

    /// What each mover gets from any moves, and its derivative, given how play goes on.
    fn reasons(&mut self, history: &History) -> Result<Vec<String>> {
        let (game, letters, mut lines) = (self.game, &self.teller.letters, Vec::new());
        let cases = self.machine.explore_within(&history.bounds, |machine| {
            let replay = &mut Replay::new(game, machine);
            history.is_played(replay)?.then(|| agents(replay, history)).transpose()
        })?;
        let Some(agents) =
            cases.into_iter().filter_map(|case| case.result).find(|own| !own.is_empty())
        else {
            return Ok(lines);
        };
        let (players, choices): (Vec<_>, Vec<_>) = agents.into_iter().unzip();
        for (order, agent) in (0..2).cartesian_product(0..choices.len()) {
            let prospects = |moves: &[Move], machine: &mut Machine| {
                let replay = &mut Replay::new(game, machine);
                if !history.is_played(replay)? {
                    return Ok(None);
                }
                let mut induction = Induction::new(replay, letters);
                let stage = induction.stage(&history.moves)?;
                if !stage
                    .agents
                    .iter()
                    .map(|own| &own.choice.domain)
                    .eq(choices.iter().map(|own| &own.domain))
                {
                    return Ok(None);
                }
                let payoffs = match induction.prospects(&stage, moves, agent) {
                    Err(Obstacle::SeveralWaysOn) => return Ok(None),
                    payoffs => payoffs?
                        .into_iter()
                        .map(|own| derivative(own, &moves[agent], order, letters)),
                };
                Ok(payoffs
                    .collect::<Option<Vec<_>>>()
                    .filter(|own| !own.is_empty())
                    .map(Value::list))
            };
            let symbol = derivative_symbol(&players[agent], &choices[agent], order);
            let words = |payoffs: &Value| {
                let payoffs = payoffs.as_items().unwrap_or_default();
                format!("{symbol} = {}", listed(payoffs.iter().map(Value::label), "or"))
            };
            let span = Span { choices: &choices, ignored: None, bounds: &history.bounds };
            lines.extend(span.lines(
                (game.clone(), history.clone(), agent, order),
                self.machine,
                prospects,
                words,
            )?);
        }
        Ok(lines)
    }
}

/// Each mover of the stage and their choice. One who may know different things has them in both names.
fn agents(replay: &mut Replay, history: &History) -> Result<Vec<(String, Choice)>> {
    let letters = replay.machine.letters.clone();
    let stage = Induction::new(replay, &letters).stage(&history.moves)?;
    let (shared, mut agents) = (replay.scene(&history.moves)?.seen.len(), Vec::new());
    for agent in &stage.agents {
        let (mut player, mut choice) =
            (replay.game.players.name(agent.player), agent.choice.clone());
        if stage.agents.iter().filter(|other| other.player == agent.player).count() > 1 {
            let seen = replay.scene(&agent.history)?.seen;
            let kind = seen.iter().skip(shared).map(|(_, value)| value.label()).collect_vec();
            (player, choice.name) = (
                format!("{player} as {}", kind.join(", ")),
                format!("{}_{}", choice.name, kind.join("_")),
            );
        }
        agents.push((player, choice));
    }
    Ok(agents)
}

/// "b plays reply = accept or reject". Each option maps the start of such a clause to a move.
fn options_words(options: &Value) -> String {
    if let [Some(player), Some(name), Some(replies)] =
        ["player", "name", "replies"].map(|key| options.field(key))
    {
        return format!("{} plays {}", player.label(), replies_words(replies, &name.label()));
    }
    let clauses = |option: &Value| {
        let moves = option.entries("").into_iter().flatten();
        moves.map(|(title, own)| [title.to_text().unwrap_or_default(), own.label()]).collect_vec()
    };
    let options = options.as_items().unwrap_or_default().iter().map(clauses).collect_vec();
    match options.first().map(Vec::as_slice) {
        None => "there is no pure equilibrium".into(),
        Some([[title, _]]) => {
            format!("{title} = {}", listed(options.iter().map(|own| &own[0][1]), "or"))
        }
        Some(_) => {
            let words =
                |option: &Vec<[String; 2]>| listed(option.iter().map(|own| own.join(" = ")), "and");
            options.iter().map(words).join("; or ")
        }
    }
}
