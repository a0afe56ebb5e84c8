//! Playing a sequential game. The person is told only what their player sees.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::report::{best_play, playable};
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::Machine;
use crate::eval::games::sequential::{Play, Sequential};
use crate::library::shared::menu::Choice;
use crate::library::shared::pictures;
use crate::library::shared::play::{Playable, draw};
use crate::library::shared::wording::mix_in_words;
use crate::math::Rational;
use crate::math::random::Random;
use crate::model::sequential::{END, Edge, NodeId};
use crate::render::numbers::as_written;
use crate::solve::sequential::properties::has_perfect_information;

/// After this many moves, play is tested for being endless.
const MOVES_PER_LOOK: usize = 16;

struct Match {
    game: Rc<Sequential>,
    play: Rc<Play>,
    person: usize,
    path: Vec<Edge>,
    /// The person has been told this many of the values that they have seen.
    told: usize,
    is_told_by_turn: bool,
    last_scene: Document,
    /// The path had these lengths at the person's moves.
    turns: Vec<usize>,
}

pub fn start(
    game: &Rc<Sequential>,
    person: usize,
    machine: &mut Machine,
) -> Result<(Box<dyn Playable>, String)> {
    let (play, how) = best_play(&playable(game, machine)?, &machine.budget)?;
    let opening =
        format!("You are {} in {}. Saddle plays {how}.", game.players.name(person), game.name);
    Ok((
        Box::new(Match {
            game: game.clone(),
            path: vec![play.game.entry],
            is_told_by_turn: play.arena.has_loops
                && play.players.len() > 1
                && has_perfect_information(&play.game),
            play,
            person,
            told: 0,
            last_scene: Document::default(),
            turns: Vec::new(),
        }),
        opening,
    ))
}

impl Match {
    fn node(&self) -> NodeId {
        self.path[self.path.len() - 1].to
    }

    /// Many turns may pass between the person's moves on a loop, so each has a line of its own.
    fn news_by_turn(&mut self) -> Document {
        let Play { arena, game, players, .. } = &*self.play;
        let (mut mover, mut seen) = (None, Vec::new());
        for (place, edge) in self.path.iter().enumerate() {
            let from = place.checked_sub(1).map(|before| self.path[before].to);
            mover = from.and_then(|from| game.graph.player_at(from)).or(mover);
            seen.extend(
                arena.seen_items(self.person, &[*edge]).into_iter().map(|own| (mover, own)),
            );
        }
        let news = seen.split_off(self.told);
        self.told += news.len();
        news.chunk_by(|one, other| one.0 == other.0).fold(Document::default(), |document, turn| {
            let lead = match turn[0].0 {
                None => "At the start".into(),
                Some(mover) if mover == self.person => "Your turn".into(),
                Some(mover) => format!("The turn of {}", players.name(mover)),
            };
            document.paragraph(format!("{lead}: {}.", turn.iter().map(|own| &own.1).join(", ")))
        })
    }

    fn news(&mut self, path: &[Edge]) -> Document {
        if self.is_told_by_turn {
            return self.news_by_turn();
        }
        let seen = self.play.arena.seen_items(self.person, path);
        let news = Vec::from_iter(seen.into_iter().skip(self.told));
        self.told += news.len();
        if news.is_empty() {
            Document::default()
        } else {
            Document::default().paragraph(format!("You see {}.", news.join(", ")))
        }
    }

    /// The picture, or in a game that loops the stage, since the history says little there.
    fn scene(&self, machine: &mut Machine) -> Result<Document> {
        let arena = &self.play.arena;
        let original = self.original_path();
        if let Some(picture) = self.game.picture(arena, &original, machine)? {
            return Ok(pictures::layout(&picture));
        }
        let stage = original.iter().rev().find_map(|edge| arena.stages.at(edge.to));
        Ok(match stage.filter(|_| arena.has_loops && self.node() != END) {
            Some(stage) => {
                Document::default().paragraph(format!("You are in {}.", stage.described()))
            }
            None => Document::default(),
        })
    }

    /// Play may run on a copy of the graph, whose steps are the same.
    fn original_path(&self) -> Vec<Edge> {
        let model = &self.play.arena.model;
        let mut path = vec![model.entry];
        for next in &self.path[1..] {
            let edges = model.graph.edges(path[path.len() - 1].to);
            path.extend(edges.iter().find(|edge| edge.step == next.step));
        }
        path
    }

    /// Whether the others' play can neither end nor come back to the person.
    fn is_endless(&self) -> bool {
        let (model, profile) = (self.play.arena.looping(), &self.play.profile);
        let (mut met, mut pending) = (FxHashSet::default(), vec![self.node()]);
        while let Some(node) = pending.pop() {
            if node == END || model.graph().player_at(node) == Some(self.person) {
                return false;
            }
            pending.extend(
                model.taken(profile, node).map(|(edge, _)| edge.to).filter(|&to| met.insert(to)),
            );
        }
        true
    }

    fn ending(&mut self, machine: &mut Machine) -> Result<Document> {
        let play = self.play.clone();
        let path = self.path.clone();
        let (model, is_over) = (play.arena.looping(), self.node() == END);
        let total = |player| {
            let add = |later, &edge: &Edge| model.paid(edge, player) + model.discount(edge) * later;
            path.iter().rfold(Rational::ZERO, add)
        };
        let paid = Vec::from_iter((0..play.players.len()).map(total));
        let others = (0..play.players.len()).filter(|&player| player != self.person);
        let gains = others.map(|player| {
            format!(
                "{} gets {}",
                play.players.name(player),
                as_written(&play.players)(&paid[player])
            )
        });
        let gains = [format!("You get {}", as_written(&play.players)(&paid[self.person]))]
            .into_iter()
            .chain(gains);
        let gains = listed(gains, "and");
        let verdict = match is_over {
            true => format!("The game is over. {gains}."),
            false => {
                let stages = path.iter().map(|edge| play.arena.turns(edge.step) as usize).sum();
                let stages = counted(stages, "stage");
                format!("Play goes on for ever, with no move for you. After {stages}: {gains}.")
            }
        };
        // Play may have ended before another `show`.
        let scene = Some(self.scene(machine)?).filter(|scene| *scene != self.last_scene);
        Ok(self.news(&path).then(scene.unwrap_or_default()).heading(verdict))
    }
}

impl Playable for Match {
    fn advance(
        &mut self,
        machine: &mut Machine,
        random: &mut Random,
    ) -> Result<(Document, Vec<Choice>)> {
        let play = self.play.clone();
        let game = &play.game;
        let graph = &play.game.graph;
        let arena = &play.arena;
        while self.node() != END {
            let node = self.node();
            let edges = graph.edges(self.node());
            let Some(set) = graph.set_at(node).filter(|set| set.player as usize == self.person)
            else {
                let mix =
                    (0..edges.len()).map(|place| game.probability(&play.profile, node, place));
                self.path.push(edges[draw(mix, random)]);
                machine.budget.check()?;
                if arena.has_loops
                    && self.path.len().is_multiple_of(MOVES_PER_LOOK)
                    && self.is_endless()
                {
                    break;
                }
                continue;
            };
            let told = match arena.set_name(set.origin) {
                Some(_) => Document::default()
                    .paragraph(format!("You are at {}.", arena.seen_text(set.origin, &self.path))),
                None => {
                    // The names of variables could give away a hidden branch, so they come from the
                    // first one that looks the same.
                    let seen = arena.seen(set.origin, &self.path);
                    let alike = arena.find_path(
                        game,
                        self.person,
                        &seen.as_items().unwrap_or_default(),
                        &machine.budget,
                    )?;
                    self.news(&alike.unwrap_or_else(|| self.path.clone()))
                }
            };
            self.last_scene = self.scene(machine)?;
            return Ok((
                told.then(self.last_scene.clone()),
                arena.moves(set.origin).names().map(Choice::new).collect(),
            ));
        }
        Ok((self.ending(machine)?, Vec::new()))
    }

    fn choose(&mut self, choice: usize, _: &mut Random) -> Document {
        self.turns.push(self.path.len());
        self.path.push(self.play.game.graph.edges(self.node())[choice]);
        Document::default()
    }

    fn hint(&mut self, _: &mut Machine) -> Result<String> {
        let mix = self.play.game.graph.set_of(self.node()).map(|set| self.play.mix(set));
        Ok(mix.map_or_else(String::new, |(moves, mix)| {
            format!("Best play here is {}.", mix_in_words(moves, mix))
        }))
    }

    fn undo(&mut self) {
        self.path.truncate(self.turns.pop().unwrap_or(self.path.len()));
        self.told = 0;
    }
}
