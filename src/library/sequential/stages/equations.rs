//! The worked steps for a value that is solved by stages: its equations, and their solution.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::values::{Best, amount_value};
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::sequential::first_paths;
use crate::eval::{Call, Question};
use crate::library::sequential::built::{Built, staged};
use crate::library::shared::arguments::within;
use crate::library::shared::steps::{MOST_LINES, expression, shown, step};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::Rational;
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, NodeId};
use crate::render::numbers::{amount_cell, as_written};
use crate::solve::sequential::loops::Hidden;

const MOST_NODES: usize = 400;

struct Equations<'a> {
    game: &'a Built,
    model: &'a LoopingGame,
    hidden: Hidden,
    /// These nodes have a name each, in this order: the stages, and the choices within them.
    unknowns: Vec<NodeId>,
}

impl Equations<'_> {
    fn name(&self, node: NodeId) -> Option<String> {
        self.unknowns.iter().position(|&own| own == node).map(|place| format!("V{}", place + 1))
    }

    /// Adds `weight` times the worth of an edge. The constant term goes under the last key.
    fn add(
        &self,
        edge: Edge,
        weight: &Rational,
        terms: &mut BTreeMap<usize, Rational>,
    ) -> Result<()> {
        *terms.entry(usize::MAX).or_default() += weight * self.model.paid(edge, 0);
        let weight = weight * self.model.discount(edge);
        if let Some(place) = self.unknowns.iter().position(|&own| own == edge.to) {
            *terms.entry(place).or_default() += weight;
        } else if self.model.graph().set_of(edge.to).is_some() {
            return Err(error!(TooLarge, "a hidden choice follows a draw"));
        } else {
            for &next in self.model.graph().edges(edge.to) {
                self.add(next, &(&weight * &self.model.rules.step(next).probability), terms)?;
            }
        }
        Ok(())
    }

    fn sum(&self, edges: &[Edge]) -> Result<String> {
        let mut terms = BTreeMap::new();
        for &edge in edges {
            self.add(edge, &self.model.rules.step(edge).probability, &mut terms)?;
        }
        let names = terms.keys().map(|&own| self.unknowns.get(own).and_then(|&own| self.name(own)));
        let names = names.map(Option::unwrap_or_default).collect_vec();
        Ok(expression(
            terms.values().zip(names.iter().map(String::as_str)),
            as_written(&self.game.players),
        ))
    }

    /// The worth of each move at a node, or of each combination of moves that are made unseen.
    fn options(&self, node: NodeId, lead: &str) -> Result<Vec<String>> {
        let option = |&edge: &Edge| {
            let made = format!("{lead}{}", self.game.arena.label_text(edge.step));
            let pays = !self.model.paid(edge, 0).is_zero() || !self.model.discount(edge).is_one();
            match self.hidden.is_inner(edge.to)
                && self.model.graph().set_of(edge.to).is_some()
                && !pays
            {
                true => self.options(edge.to, &format!("{made} and ")),
                false => Ok(vec![format!("{made}: {}", self.sum(&[edge])?)]),
            }
        };
        self.model.graph().edges(node).iter().map(option).flatten_ok().collect()
    }

    fn right_side(&self, node: NodeId) -> Result<String> {
        let function = match self.model.graph().player_at(node) {
            None => return self.sum(self.model.graph().edges(node)),
            Some(_) if self.hidden.block(node).is_some() => "value of the table",
            Some(player) => ["max", "min"][player],
        };
        Ok(format!("{function} [{}]", self.options(node, "")?.join("; ")))
    }
}

pub fn equations(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &staged(call)?;
    let (arena, graph) = (&game.arena, &game.model().graph);
    let Best { model, found } = &Best::new(call, game, within(call)?)?;
    let hidden = Hidden::new(model, call.budget())?;
    let is_named = |&node: &NodeId| {
        arena.stages.starts_at(node).is_some()
            || graph.set_of(node).is_some() && !hidden.is_inner(node)
    };
    let unknowns = graph.inner_nodes().rev().filter(is_named).take(MOST_LINES + 1).collect_vec();
    if unknowns.len() > MOST_LINES || graph.node_count() > MOST_NODES {
        return Err(error!(TooLarge, "there are too many equations"));
    }
    let mut situations = BTreeMap::new();
    first_paths(
        game.model(),
        |_, _| true,
        |set, path| {
            situations.insert(path[path.len() - 1].to, arena.staged_text(set, path, 0));
            true
        },
    );
    let equations = Equations { game, model, hidden, unknowns };
    let (play, mut meanings, mut lines, mut solution) = (
        game.play(game.model().clone(), found.profile().clone()),
        Vec::new(),
        Vec::new(),
        Vec::new(),
    );
    for &node in &equations.unknowns {
        let name = equations.name(node).unwrap_or_default();
        let stage = arena.stages.at(node).map(|stage| format!("stage {}", stage.text()));
        let meaning = stage.or_else(|| situations.remove(&node)).unwrap_or_default();
        meanings.push(vec![Cell::text(&name), Cell::text(meaning)]);
        lines.push(format!("{name} = {}", equations.right_side(node)?));
        let nodes =
            equations.hidden.block(node).unwrap_or(std::slice::from_ref(&node)).iter().rev();
        let played = nodes.filter_map(|&own| graph.set_of(own)).unique().map(|set| {
            let (moves, mix) = play.mix(set);
            format!(
                "{} plays {}",
                player_title(&game.players[graph.player(set)]),
                mix_in_words(moves, mix)
            )
        });
        let value = amount_cell(&game.players, &amount_value(found.at(node))?);
        solution.push(vec![Cell::text(name), value, Cell::text(played.collect_vec().join("; "))]);
    }
    let first = player_title(&game.players[0]);
    let naming = step("Name the values")
        .paragraph(format!("Each V is what {first} can expect from there on, with best play."))
        .table(["", "where"], meanings);
    let writing = step("Write an equation for each")
        .paragraph("A draw is worth the average of its outcomes, and a choice its best move.")
        .bullets(lines);
    let method = match graph.sets().is_empty() {
        true => "The equations are linear, so elimination solves them.",
        false => {
            "Guess the best moves, and solve the linear equations that are left. The guess is right \
                  if no other move then does better, and nobody gains by keeping play going for ever."
        }
    };
    let solving = step("Solve them").paragraph(method).table(["", "value", ""], solution);
    let start =
        (model.rules.entry.to != END).then(|| equations.sum(&[model.rules.entry])).transpose()?;
    let answer = step("Read off the answer")
        .paragraph(format!(
            "From the start, the game is worth {}.",
            start.unwrap_or("what it pays".into())
        ))
        .then(shown(question.result));
    Ok(naming.then(writing).then(solving).then(answer))
}
