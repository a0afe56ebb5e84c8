//! `solve` and `explain`, which also give what each player would do after any history.

use std::rc::Rc;

use itertools::Itertools;

use super::assignments;
use super::equilibria::{equilibria, listing, minimax};
use super::laps::Laps;
use super::profiles::Following;
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::games::sequential::{Replay, Sequential};
use crate::eval::{Call, Machine, Question, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::shared::answers;
use crate::library::shared::letters::{Teller, printed};
use crate::math::algebra::{Condition, Formula};
use crate::model::formulas::{Domain, Move};
use crate::solve::sequential::letters::finite::Tree;
use crate::solve::sequential::letters::induction::Induction;
use crate::solve::sequential::letters::{Rules, Turn};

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
    replay: Replay<'a>,
    teller: Teller,
    /// Each stage has its title and its lines. Later stages come first.
    found: Vec<(String, Vec<String>)>,
    started: usize,
}

fn domain(turn: Turn) -> Option<(Domain, String)> {
    match turn {
        Turn::End => None,
        Turn::Draw(chances) => Some((Domain::Listed(chances.len()), String::new())),
        Turn::Choice { choice, .. } => Some((choice.domain, choice.name)),
    }
}

impl Stages<'_> {
    /// Follows play as it goes at one point within the bounds.
    fn add_from(&mut self, history: &History) -> Result<()> {
        let letters = self.teller.letters.clone();
        let scene = letters
            .assuming(&history.bounds, || letters.peek(|| self.replay.scene(&history.moves)))?;
        let is_choice = matches!(scene.position.turn, Turn::Choice { .. });
        let starts_stage = scene.position.is_public && (is_choice || self.started == 0);
        let Some((domain, name)) =
            domain(scene.position.turn).filter(|_| self.started < MOST_STAGES)
        else {
            return Ok(());
        };
        self.started += usize::from(starts_stage);
        let longer = |next: Move, bounds: Vec<Condition>| History {
            moves: [&history.moves[..], &[next]].concat(),
            domains: [&history.domains[..], std::slice::from_ref(&domain)].concat(),
            bounds: [history.bounds.clone(), bounds].concat(),
        };
        match &domain {
            Domain::Listed(count) => (0..*count)
                .try_for_each(|place| self.add_from(&longer(Move::Listed(place), Vec::new())))?,
            Domain::Real(interval) => letters.with_unknowns(&[name], |unknown| {
                let number = Formula::letter(unknown[0]);
                self.add_from(&longer(Move::Real(number.clone()), interval.bounds(&number)))
            })?,
        }
        if starts_stage {
            let listed = scene
                .picks
                .iter()
                .filter(|(_, value)| value.letters().is_none())
                .cloned()
                .collect_vec();
            let free = scene
                .picks
                .iter()
                .filter(|(_, value)| value.letters().is_some())
                .map(|(_, value)| format!("any {}", value.brief()));
            let after = free
                .chain((!listed.is_empty()).then(|| assignments(&listed, &self.teller)))
                .join(", ");
            let (game, machine) = (self.game, &mut *self.replay.machine);
            let topic = (game.clone(), history.clone());
            let lines = match machine.throughout(topic, |machine| lines(game, history, machine)) {
                Err(error) if error.code == Code::Irrational => {
                    vec![format!("Here {}", error.message)]
                }
                lines => lines?,
            };
            self.found.extend((!lines.is_empty()).then(|| {
                (
                    if after.is_empty() { "At the start".into() } else { format!("After {after}") },
                    lines,
                )
            }));
        }
        Ok(())
    }
}

/// What is played after the history, for each value of its letters.
fn lines(game: &Sequential, history: &History, machine: &mut Machine) -> Result<Vec<String>> {
    let teller = Teller::new(machine.letters.clone(), &game.players);
    let (letters, mut replay) = (&teller.letters, Replay::new(game, machine));
    let cases = letters.explore(&history.bounds, || {
        for (length, own) in history.domains.iter().enumerate() {
            if domain(replay.position(&history.moves[..length])?.turn)
                .is_none_or(|(found, _)| found != *own)
            {
                return Ok(None);
            }
        }
        let mut induction = Induction::new(&mut replay, letters);
        let stage = induction.stage(&history.moves)?;
        let ways = match stage.is_listed() {
            true => induction.listed(&history.moves, &stage.agents)?,
            false => induction.solve(&history.moves)?,
        };
        let mut options = vec![Vec::new(); ways.len()];
        for (place, agent) in stage.agents.iter().enumerate() {
            let scene = replay.scene(&agent.history)?;
            let Some((name, moves)) = &scene.next else { continue };
            let knowing = if stage.is_hidden() {
                format!(", having seen {},", assignments(&scene.seen, &teller))
            } else {
                String::new()
            };
            let title = format!("{}{knowing} plays {name}", game.players.name(agent.player));
            for (option, way) in options.iter_mut().zip(&ways) {
                option.push((title.clone(), moves.value_of(&way.moves[place], letters)));
            }
        }
        let options = options.into_iter().map(Value::map).dedup().collect_vec();
        Result::Ok((!stage.agents.is_empty()).then(|| Value::list(options)))
    })?;
    teller.by_cases(&history.bounds, &cases, replay.machine, options_words)
}

/// "b plays reply = accept or reject". Each option maps the start of such a clause to a move.
fn options_words(options: &Value) -> String {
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

/// The best play at each stage, from the last to the first.
fn stages(game: &Rc<Sequential>, machine: &mut Machine) -> Result<Vec<(String, Vec<String>)>> {
    let teller = Teller::new(machine.letters.clone(), &game.players);
    let mut stages =
        Stages { game, replay: Replay::new(game, machine), teller, found: Vec::new(), started: 0 };
    match stages.add_from(&History::default()) {
        // What is hidden is solved as a whole, and has no stages.
        Err(error) if error.code == Code::NotApplicable => Ok(Vec::new()),
        outcome => outcome.map(|()| stages.found),
    }
}

pub fn explain(call: &mut Call, question: &Question) -> Result<Document> {
    let step = |steps: Document, (title, lines): (String, Vec<String>)| {
        steps.heading(title).bullets(lines)
    };
    let method =
        "Each subgame is solved after those within it, for every history that leads to it.";
    let steps = stages(&unbuilt(call)?, call.machine)?
        .into_iter()
        .fold(Document::default().paragraph(method), step);
    Ok(steps.heading("The answer").then(answers::layout(question.result)))
}

pub fn report(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    let mut document = Document::default().heading(format!(
        "{}: {}",
        game.name,
        counted(game.players.len(), "player")
    ));
    if !game.has_choices() {
        return chance_report(&game, document, call);
    }
    let tree = Tree::new(&mut Replay::new(&game, call.machine))?;
    let is_duel =
        |tree: &&Tree| tree.endings().map(|paid| paid.iter().sum::<Formula>()).all_equal();
    let value = tree
        .as_ref()
        .filter(is_duel)
        .map(|tree| minimax(tree, &teller.letters))
        .transpose()?
        .flatten();
    let mut fields = Vec::new();
    if let Some(value) = &value {
        fields.push(("value", teller.value(value)?));
        document = document.paragraph(format!(
            "The value, which {} can guarantee, is {}.",
            game.players.name(0),
            teller.words(value)
        ));
    }
    if value.is_none() || tree.as_ref().is_some_and(Tree::has_perfect_information) {
        let found = equilibria(&game, call.machine)?;
        let (equilibria, list) = listing(&game, &found, true, call.machine)?;
        if tree.is_none() {
            for (title, lines) in stages(&game, call.machine)?.into_iter().rev().skip(1) {
                document = document.paragraph(format!("{title}:")).bullets(lines);
            }
        }
        document = document.paragraph("Subgame-perfect equilibria:").then(list);
        fields.push(("subgame_perfect", equilibria));
    }
    let left_out = "Left out: mixed strategies and the other Nash equilibria, which need numbers \
                    and listed moves.";
    Ok(printed(Value::map(fields), document.caption(left_out)))
}

/// Where nobody chooses, there is only what to expect.
fn chance_report(game: &Sequential, heading: Document, call: &mut Call) -> Result<Value> {
    let (teller, laps) =
        (Teller::new(call.letters(), &game.players), Laps::new(&mut Following::new(game, call)?)?);
    let payoffs = laps.payoffs()?;
    let gets = |(name, paid)| format!("{name} gets {}", teller.words(paid));
    let gets = listed(game.players.names().zip(&payoffs).map(gets), "and");
    let mut document = heading.paragraph(format!("In expectation, {gets}."));
    let mut fields = vec![("payoffs", teller.values(&game.players, &payoffs)?)];
    if payoffs.len() == 1 || payoffs.len() == 2 && (&payoffs[0] + &payoffs[1]).as_number().is_some()
    {
        fields.push(("value", teller.value(&payoffs[0])?));
    }
    match laps.by_payoffs() {
        Ok(endings) => {
            document = document.then(answers::layout(&endings));
            fields.push(("endings", endings));
        }
        Err(error) if matches!(error.code, Code::TooLarge | Code::NeedsNumbers) => {}
        Err(error) => return Err(error),
    }
    Ok(printed(Value::map(fields), document))
}
