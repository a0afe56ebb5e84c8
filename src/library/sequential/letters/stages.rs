//! What is played at each stage, after any history that leads to it.

use std::rc::Rc;

use itertools::Itertools;

use super::assignments;
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::eval::games::Moves;
use crate::eval::games::sequential::{Replay, Scene, Sequential};
use crate::eval::{Machine, Value};
use crate::library::shared::letters::{Teller, equation};
use crate::library::shared::lines::{
    AnyMoves, derivative, derivative_symbol, move_value, nothing_to_say, replies, replies_words,
};
use crate::library::shared::steps::MOST_LINES;
use crate::math::algebra::{Case, Condition, Formula};
use crate::model::formulas::Move;
use crate::solve::sequential::letters::Turn;
use crate::solve::sequential::letters::induction::{Induction, Obstacle, Stage};
use crate::solve::strategic::letters::intervals::Choice;

pub const FIRST_TITLE: &str = "At the start";
const MOST_STAGES: usize = 12;
const MOST_HISTORIES: usize = 1_000;

/// Who chooses, unless it is chance, under which name and from what.
#[derive(Clone, PartialEq)]
struct Offer {
    player: Option<usize>,
    name: String,
    moves: Moves,
}

/// A history with a new letter for each move on an interval.
#[derive(Clone, Default, PartialEq)]
struct History {
    moves: Vec<Move>,
    /// Each move answered one of these.
    offers: Vec<Offer>,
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
    visited: usize,
    is_cut: bool,
}

/// The best play at each stage, from the last to the first. The reasons are the payoffs of its moves.
pub fn stages(
    game: &Rc<Sequential>,
    has_reasons: bool,
    machine: &mut Machine,
) -> Result<Vec<(String, Vec<String>)>> {
    let teller = Teller::new(machine.letters.clone(), &game.players);
    let mut stages = Stages {
        game,
        machine,
        teller,
        has_reasons,
        found: Vec::new(),
        started: 0,
        visited: 0,
        is_cut: false,
    };
    stages.add_from(&History::default())?;
    let more = ("After other histories".into(), vec!["These stages are too many to show.".into()]);
    Ok(stages.is_cut.then_some(more).into_iter().chain(stages.found).collect())
}

impl Offer {
    fn at(scene: &Scene) -> Option<Self> {
        let (name, moves) = scene.next.clone()?;
        Some(match &scene.position.turn {
            Turn::Choice { player, choice, .. } => {
                Self { player: Some(*player), name: choice.name.clone(), moves }
            }
            _ => Self { player: None, name, moves },
        })
    }
}

impl History {
    /// Whether its moves are on offer in this case.
    fn is_played(&self, replay: &mut Replay) -> Result<bool> {
        for (length, own) in self.offers.iter().enumerate() {
            if Offer::at(&replay.scene(&self.moves[..length])?).as_ref() != Some(own) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn then(&self, next: Move, offer: &Offer, bounds: Vec<Condition>) -> Self {
        Self {
            moves: [&self.moves[..], &[next]].concat(),
            offers: [&self.offers[..], std::slice::from_ref(offer)].concat(),
            bounds: [self.bounds.clone(), bounds].concat(),
        }
    }
}

impl Stages<'_> {
    /// What `look` finds where the history is played. It leaves out what needs more equations than the rest.
    fn where_played<T>(
        &mut self,
        history: &History,
        look: impl Fn(&mut Replay) -> Result<Option<T>>,
    ) -> Result<Vec<T>> {
        let cases = self.machine.explore_within(&history.bounds, |machine| {
            let replay = &mut Replay::new(self.game, machine);
            let found = history
                .is_played(replay)
                .and_then(|is_played| if is_played { look(replay) } else { Ok(None) });
            found.or_else(nothing_to_say)
        })?;
        let widest = cases
            .into_iter()
            .filter_map(Case::transposed)
            .min_set_by_key(|case| self.machine.thinness(case));
        Ok(widest.into_iter().map(|case| case.result).collect())
    }

    fn add_from(&mut self, history: &History) -> Result<()> {
        let turns = self.where_played(history, |replay| {
            let scene = replay.scene(&history.moves)?;
            Ok(Offer::at(&scene).map(|offer| (offer, scene)))
        })?;
        let (letters, mut followed, mut title) = (self.teller.letters.clone(), Vec::new(), None);
        for (offer, scene) in turns {
            if followed.contains(&offer) {
                continue;
            } else if self.started >= MOST_STAGES || self.visited >= MOST_HISTORIES {
                self.is_cut |= offer.player.is_some() && scene.position.is_public
                    || self.visited >= MOST_HISTORIES;
                continue;
            }
            self.visited += 1;
            if title.is_none() && scene.position.is_public {
                self.started += usize::from(offer.player.is_some());
                title = Some(self.title(&scene));
            }
            match &offer.moves {
                Moves::Listed(labels) => (0..labels.len()).try_for_each(|place| {
                    self.add_from(&history.then(Move::Listed(place), &offer, Vec::new()))
                })?,
                Moves::Real(interval) => {
                    letters.with_unknowns(std::slice::from_ref(&offer.name), |unknown| {
                        let number = Formula::letter(unknown[0]);
                        self.add_from(&history.then(
                            Move::Real(number.clone()),
                            &offer,
                            interval.bounds(&number),
                        ))
                    })?
                }
            }
            followed.push(offer);
        }
        let Some(title) = title else { return Ok(()) };
        let (plays, mut lines) = (self.plays(history)?, Vec::new());
        if self.has_reasons && !plays.is_empty() {
            let all = self.where_played(history, |replay| Ok(Some(movers(replay, history)?.1)))?;
            for (_, movers) in
                all.iter().enumerate().filter(|(place, own)| !all[..*place].contains(own))
            {
                lines.extend(self.reasons(history, movers)?);
            }
        }
        if lines.len() > MOST_LINES {
            lines = vec!["The payoffs of these moves take too many lines to show.".into()];
        }
        self.found.extend((!plays.is_empty()).then(|| (title, [lines, plays].concat())));
        Ok(())
    }

    fn title(&self, scene: &Scene) -> String {
        let (free, fixed): (Vec<_>, Vec<_>) =
            scene.picks.iter().cloned().partition(|(_, value)| value.letters().is_some());
        let free = free.iter().map(|(_, value)| format!("any {}", value.brief()));
        let after =
            free.chain((!fixed.is_empty()).then(|| assignments(&fixed, &self.teller))).join(", ");
        if after.is_empty() { FIRST_TITLE.into() } else { format!("After {after}") }
    }

    /// What is played after the history, for each value of its letters.
    fn plays(&mut self, history: &History) -> Result<Vec<String>> {
        let (game, letters) = (self.game, &self.teller.letters);
        let options = |_: &[Move], machine: &mut Machine| {
            let replay = &mut Replay::new(game, machine);
            if !history.is_played(replay)? {
                return Ok(None);
            }
            let (stage, movers) = movers(replay, history)?;
            let mut induction = Induction::new(replay, letters);
            let ways = match &stage.agents[..] {
                [] => return Ok(None),
                agents if stage.is_listed() => induction.listed(&history.moves, agents),
                [agent] if !stage.is_hidden() => {
                    match induction.best_moves(&history.moves, agent) {
                        Ok(found) if !(found.points.is_empty() && found.continua.is_empty()) => {
                            let [player, name] = [&movers[0].player, &agent.choice.name]
                                .map(|own| own.as_str().into());
                            return Ok(Some(Value::map([
                                ("player", player),
                                ("name", name),
                                ("replies", replies(Ok(found), &agent.choice, letters)?),
                            ])));
                        }
                        Ok(_) | Err(Obstacle::Algebraic { .. }) => induction.solve(&history.moves),
                        Err(obstacle) => Err(obstacle),
                    }
                }
                _ => induction.solve(&history.moves),
            };
            let ways = match ways {
                Err(Obstacle::Algebraic { equation, .. }) => {
                    return Ok(Some(format!("best play from here solves {equation}").into()));
                }
                ways => ways?,
            };
            let option = |moves: &[Move]| {
                let clause = |(mover, own): (&Mover, &Move)| {
                    (
                        format!("{} plays {}", mover.player, mover.name),
                        move_value(own, &mover.choice(), letters),
                    )
                };
                Value::map(movers.iter().zip(moves).map(clause))
            };
            Ok(Some(Value::list(ways.iter().map(|way| option(&way.moves)).dedup())))
        };
        let any = AnyMoves { choices: &[], ignored: None, bounds: &history.bounds };
        any.lines((game.clone(), history.clone()), self.machine, options, options_words)
    }

    /// What each mover gets from any moves, and its derivative, given how play goes on.
    fn reasons(&mut self, history: &History, all: &[Mover]) -> Result<Vec<String>> {
        let (game, letters, mut lines) = (self.game, &self.teller.letters, Vec::new());
        let choices = all.iter().map(Mover::choice).collect_vec();
        for (order, agent) in (0..2).cartesian_product(0..choices.len()) {
            let prospects = |moves: &[Move], machine: &mut Machine| {
                let replay = &mut Replay::new(game, machine);
                let found = history.is_played(replay)?.then(|| movers(replay, history));
                let Some((stage, _)) = found.transpose()?.filter(|(_, own)| own == all) else {
                    return Ok(None);
                };
                let mut induction = Induction::new(replay, letters);
                let payoffs = match induction.prospects(&stage, moves, agent) {
                    Err(Obstacle::SeveralWaysOn) => {
                        return Ok((order == 0).then(|| "how later ties are broken".into()));
                    }
                    Err(Obstacle::Algebraic { equation, .. }) => {
                        return Ok((order == 0)
                            .then(|| format!("a later move that solves {equation}").into()));
                    }
                    payoffs => payoffs?.into_iter(),
                };
                let payoffs = payoffs.map(|own| derivative(own, &moves[agent], order, letters));
                Ok(payoffs
                    .collect::<Option<Vec<_>>>()
                    .filter(|own| !own.is_empty())
                    .map(Value::list))
            };
            let symbol = derivative_symbol(&all[agent].player, &choices[agent], order);
            let words = |payoffs: &Value| match payoffs.as_items() {
                Some(payoffs) => {
                    format!("{symbol} = {}", listed(payoffs.iter().map(Value::label), "or"))
                }
                None => format!("{symbol} depends on {}", payoffs.label()),
            };
            let any = AnyMoves { choices: &choices, ignored: None, bounds: &history.bounds };
            let topic = (game.clone(), history.clone(), all.to_vec(), agent, order);
            lines.extend(any.lines(topic, self.machine, prospects, words)?);
        }
        Ok(lines)
    }
}

/// A player in one situation of a stage. One who may know different things has them in both names.
#[derive(Clone, PartialEq)]
struct Mover {
    player: String,
    name: String,
    moves: Moves,
}

impl Mover {
    fn choice(&self) -> Choice {
        self.moves.choice(self.name.clone())
    }
}

/// The stage after the history, and a mover for each of its agents.
fn movers(replay: &mut Replay, history: &History) -> Result<(Stage, Vec<Mover>)> {
    let letters = replay.machine.letters.clone();
    let stage = Induction::new(replay, &letters).stage(&history.moves)?;
    let (shared, mut movers) = (replay.scene(&history.moves)?.seen.len(), Vec::new());
    for agent in &stage.agents {
        let Scene { next, seen, .. } = replay.scene(&agent.history)?;
        let (mut player, mut name) =
            (replay.game.players.name(agent.player), agent.choice.name.clone());
        if stage.agents.iter().filter(|other| other.player == agent.player).count() > 1 {
            let kind = seen.iter().skip(shared).map(|(_, value)| value.label()).collect_vec();
            (player, name) =
                (format!("{player} as {}", kind.join(", ")), format!("{name}_{}", kind.join("_")));
        }
        movers.extend(next.map(|(_, moves)| Mover { player, name, moves }));
    }
    Ok((stage, movers))
}

/// "b plays reply = accept or reject". Each option maps the start of such a clause to a move.
fn options_words(options: &Value) -> String {
    if let Value::Text(_) = options {
        return options.label();
    }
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
        Some([[title, _]]) => equation(title, &listed(options.iter().map(|own| &own[0][1]), "or")),
        Some(_) => {
            let words = |option: &Vec<[String; 2]>| {
                listed(option.iter().map(|[title, own]| equation(title, own)), "and")
            };
            options.iter().map(words).join("; or ")
        }
    }
}
