//! Playing rounds of a strategic game. The others draw from an equilibrium, whatever has happened.

use crate::solve::strategic::equilibrium::Equilibrium;
use itertools::Itertools;
use std::rc::Rc;

use super::best_play;
use crate::diagnostic::Result;
use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::Machine;
use crate::eval::games::Strategic;
use crate::library::shared::menu::Choice;
use crate::library::shared::play::{Playable, draw};
use crate::library::shared::wording::mix_in_words;
use crate::math::Rational;
use crate::math::random::Random;
use crate::render::numbers::{as_written, decimal};

struct Rounds {
    game: Rc<Strategic>,
    person: usize,
    equilibrium: Equilibrium,
    /// The person's total after each round.
    totals: Vec<Rational>,
}

pub fn start(
    game: &Rc<Strategic>,
    person: usize,
    machine: &mut Machine,
) -> Result<(Box<dyn Playable>, String)> {
    let rounds = Rounds {
        game: game.clone(),
        person,
        equilibrium: best_play(game, &machine.budget)?,
        totals: Vec::new(),
    };
    let opening = format!(
        "You are {} in {}, for as many rounds as you like. Saddle plays an equilibrium.",
        game.players.name(person),
        game.name
    );
    Ok((Box::new(rounds), opening))
}

impl Playable for Rounds {
    fn advance(&mut self, _: &mut Machine, _: &mut Random) -> Result<(Document, Vec<Choice>)> {
        let heading = Document::default().heading(format!("Round {}", self.totals.len() + 1));
        Ok((heading, self.game.moves[self.person].names().map(Choice::new).collect()))
    }

    fn choose(&mut self, choice: usize, random: &mut Random) -> Document {
        let game = &self.game;
        let mut profile = self.equilibrium.mixes.iter().map(|mix| draw(mix, random)).collect_vec();
        profile[self.person] = choice;
        let gain = game.model.payoff(self.person, &profile);
        let total = self.totals.last().cloned().unwrap_or_default() + gain;
        let others = (0..profile.len()).filter(|&player| player != self.person);
        let plays = others.map(|player| {
            format!(
                "{} plays {}",
                game.players.name(player),
                game.moves[player].name(profile[player])
            )
        });
        let plays =
            [format!("You play {}", game.moves[self.person].name(choice))].into_iter().chain(plays);
        let told = format!(
            "{}. You get {}, which makes {} in {}.",
            listed(plays, "and"),
            as_written(&game.players)(gain),
            as_written(&game.players)(&total),
            counted(self.totals.len() + 1, "round")
        );
        self.totals.push(total);
        Document::default().paragraph(told)
    }

    fn hint(&mut self, _: &mut Machine) -> Result<String> {
        let Equilibrium { mixes, payoffs, .. } = &self.equilibrium;
        let mix = mix_in_words(&self.game.moves[self.person], &mixes[self.person]);
        Ok(format!(
            "Best play is {mix}. It earns {} a round on average.",
            decimal(&payoffs[self.person])
        ))
    }

    fn undo(&mut self) {
        self.totals.pop();
    }
}
