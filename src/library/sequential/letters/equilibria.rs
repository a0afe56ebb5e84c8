//! Subgame-perfect equilibria and values.

use std::rc::Rc;

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use super::assignments;
use super::decisions::{Survey, best_by_laps, survey};
use super::profiles::Following;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::sequential::{Replay, Sequential, Strategy};
use crate::eval::value::{Comparer, needs_numbers};
use crate::eval::{Call, Machine, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::shared::arguments::limit;
use crate::library::shared::letters::{Teller, claim, continuum, equation, printed};
use crate::math::algebra::{Fault, Formula, Letters};
use crate::model::formulas::Move;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::sequential::letters::finite::Tree;
use crate::solve::sequential::letters::induction::{Induced, Induction, Obstacle};
use crate::solve::sequential::letters::parts::Parts;
use crate::solve::sequential::letters::ways::Way;
use crate::solve::sequential::letters::{Rules, Turn};

/// A game with more histories shows only its path of play, if many of them share their stages.
const MOST_LISTED_HISTORIES: usize = 500;
/// Solving a node stage by stage takes about as long as this many nodes of a whole tree.
const COST_BY_STAGES: usize = 4;
/// A row names its stage instead of listing more earlier sights than this.
const MOST_SIGHTS: usize = 4;

/// An equilibrium, with the choices that are shown of it: each a history and the move made there.
pub struct Found {
    pub payoffs: Vec<Formula>,
    choices: Vec<(Vec<Move>, Move)>,
    /// Where only the path of play is listed, this is its place among the ways to play.
    way: Option<usize>,
    /// The path leaves out a stage that an earlier branch has played alike.
    is_abridged: bool,
    /// The path plays each stage in one way, so a stage can stand for the history before it.
    goes_by_stages: bool,
}

impl From<Obstacle<Diagnostic>> for Diagnostic {
    fn from(obstacle: Obstacle<Diagnostic>) -> Self {
        let together = "a `together` on intervals needs one equilibrium at each history";
        match obstacle {
            Obstacle::Rules(error) => error,
            Obstacle::Algebraic { equation, side } => Fault::Irrational { equation, side }.into(),
            Obstacle::Hidden => {
                error!(NotApplicable, "with moves on an interval, everything must be seen").help(
                    "the exceptions are the choices of a `together`, and private draws just \
                     before a final `together`",
                )
            }
            Obstacle::NoBestMove(name) => error!(
                NoBestMove,
                "no value of `{name}` is best after some history, so there is no subgame-perfect \
                 equilibrium"
            )
            .help(
                "the payoff has no bound there, or comes ever closer to a level that it never \
                 reaches",
            ),
            Obstacle::Continuum(description) => continuum(
                "equilibria with different payoffs, in the game or a subgame",
                &[format!("it includes {description}")],
            ),
            Obstacle::RangeTogether(description) => {
                error!(Undecided, "{together}, but here it has a continuum: {description}")
            }
            Obstacle::Equilibria(0) => {
                error!(NotApplicable, "{together}, but here it has no pure one")
            }
            Obstacle::Equilibria(count) => {
                error!(NotApplicable, "{together}, but here it has {count}")
            }
            Obstacle::SeveralWaysOn => {
                error!(NotApplicable, "{together}, but play after it has no single equilibrium")
            }
        }
    }
}

impl Found {
    /// Adds the choices on the path of play from a history.
    fn add_path(
        &mut self,
        induction: &mut Induction<Replay>,
        history: &[Move],
        way: &Way,
        met: &mut FxHashSet<(usize, Vec<Formula>)>,
    ) -> Result<()> {
        let stage = induction.stage(history)?;
        let has_picks = !stage.agents.is_empty() || !stage.chances.is_empty();
        let position = induction.rules.position(history)?;
        let onward = way.payoffs.iter().zip(&position.paid).map(|(total, paid)| total - paid);
        if has_picks && position.stage.is_some_and(|own| !met.insert((own, onward.collect()))) {
            self.is_abridged = true;
            return Ok(());
        }
        let histories = stage.agents.iter().map(|agent| agent.history.clone());
        self.choices.extend(histories.zip(way.moves.iter().cloned()));
        let made = (!stage.agents.is_empty() && !stage.is_hidden()).then(|| way.moves.clone());
        let drawn = (0..stage.chances.len()).map(|branch| vec![Move::Listed(branch)]);
        for next in made.into_iter().chain(drawn) {
            if let Some(onward) = induction.onward(history, &stage, way, &next)? {
                self.add_path(induction, &[history, &next].concat(), &onward, met)?;
            }
        }
        Ok(())
    }

    fn scope(&self) -> &'static str {
        if self.is_abridged {
            "Only the path of play is shown, without repeats of a stage"
        } else {
            "Only the path of play is shown"
        }
    }
}

pub fn equilibria(game: &Sequential, machine: &mut Machine) -> Result<Vec<Found>> {
    let (letters, rules) = (&*machine.letters.clone(), &mut Replay::new(game, machine));
    let Some(parts) = Parts::new(rules)? else { return Ok(on_paths(rules, letters)?) };
    let is_long =
        parts.size().histories > MOST_LISTED_HISTORIES.max(COST_BY_STAGES * parts.nodes()).into();
    let tree = match parts.into_tree() {
        Some(tree) => tree,
        None => match is_long.then(|| on_paths(rules, letters)) {
            None | Some(Err(Obstacle::Hidden)) => Tree::new(rules)?.expect("the moves are listed"),
            Some(found) => return Ok(found?),
        },
    };
    let choice =
        |(set, place): (usize, usize)| (tree.sets[set].history.clone(), Move::Listed(place));
    let found = tree.subgame_perfect(letters)?.into_iter().map(Checked::into_inner);
    Ok(found
        .map(|one| Found {
            payoffs: one.payoffs,
            choices: one.moves.into_iter().sorted().map(choice).collect(),
            way: None,
            is_abridged: false,
            goes_by_stages: false,
        })
        .collect())
}

fn on_paths<'a>(rules: &mut Replay<'a>, letters: &Letters) -> Induced<Vec<Found>, Replay<'a>> {
    let (mut induction, mut all) = (Induction::new(rules, letters), Vec::new());
    for (place, way) in induction.equilibria()?.into_iter().enumerate() {
        let payoffs = way.payoffs.clone();
        let mut found = Found {
            payoffs,
            choices: Vec::new(),
            way: Some(place),
            is_abridged: false,
            goes_by_stages: false,
        };
        let met = &mut FxHashSet::default();
        found.add_path(&mut induction, &[], &way, met).map_err(Obstacle::Rules)?;
        found.goes_by_stages = met.iter().map(|(stage, _)| stage).all_unique();
        if found.is_abridged {
            found.choices.sort_by_key(|(history, _)| history.len());
        }
        all.push(found);
    }
    Ok(all)
}

/// Solves the game again, as far as it takes to know what the player does after seeing this.
fn reply(
    game: &Sequential,
    (place, payoffs): &(usize, Vec<Formula>),
    player: usize,
    seen: &[Value],
    machine: &mut Machine,
) -> Result<Option<Value>> {
    let (teller, rules) =
        (Teller::new(machine.letters.clone(), &game.players), &mut Replay::new(game, machine));
    let seen = seen.iter().map(|value| rules.sight(value)).collect();
    let mut induction = Induction::new(rules, &teller.letters);
    // The letters that stand for irrational numbers last for one statement only.
    let is_irrational = payoffs.iter().flat_map(Formula::letters).any(Letters::is_constant);
    for (own, way) in induction.equilibria()?.into_iter().enumerate() {
        if if is_irrational {
            own == *place
        } else {
            teller.letters.are_equal(&way.payoffs, payoffs)?
        } {
            let Some((history, made)) = induction.play(way, player, &seen)? else { break };
            return induction
                .rules
                .scene(&history)?
                .next
                .map(|(_, moves)| teller.move_as_mix(&moves, &made))
                .transpose();
        }
    }
    Ok(None)
}

/// The value `{mix, payoffs}` of an equilibrium, and its layout.
fn told(game: &Rc<Sequential>, found: &Found, machine: &mut Machine) -> Result<(Value, Document)> {
    let (teller, mut replay) =
        (Teller::new(machine.letters.clone(), &game.players), Replay::new(game, machine));
    let (mut tables, mut rows) = (vec![Vec::new(); game.players.len()], Vec::new());
    for (history, made) in &found.choices {
        let scene = replay.scene(history)?;
        let (Turn::Choice { player, .. }, Some((name, moves))) =
            (&scene.position.turn, &scene.next)
        else {
            continue;
        };
        let sight = |(_, value): &(String, Value)| {
            value.as_formula().map_or(Ok(value.clone()), |formula| teller.value(&formula))
        };
        let seen: Vec<Value> = scene.seen.iter().map(sight).try_collect()?;
        tables[*player].push(Value::map([
            ("seen", Value::list(seen)),
            ("mix", teller.move_as_mix(moves, made)?),
        ]));
        let plays = equation(name, &teller.move_words(moves, made));
        let situation = match &scene.stage {
            Some((stage, before))
                if found.goes_by_stages && (found.is_abridged || *before > MOST_SIGHTS) =>
            {
                let since = scene.seen[*before..].chunks(1).map(|one| assignments(one, &teller));
                chain([format!("stage {}", stage.text())], since).join(", ")
            }
            _ => assignments(&scene.seen, &teller),
        };
        rows.push([game.players.name(*player), situation, plays].map(Cell::text).to_vec());
    }
    let strategy = |(player, table): (usize, Vec<Value>)| {
        let (own, listed, way) =
            (game.clone(), table.clone(), found.way.map(|place| (place, found.payoffs.clone())));
        let answer = Box::new(move |seen: &[Value], machine: &mut Machine| {
            if let Some(way) = &way {
                return reply(&own, way, player, seen, machine);
            }
            for row in &listed {
                if let Some(known) = row.field("seen")
                    && Comparer::new(&machine.budget).equals(known, &Value::list(seen))?
                {
                    return Ok(row.field("mix").cloned());
                }
            }
            Ok(None)
        });
        let name = game.players.name(player);
        let own_rows = rows.iter().filter(|row| row[0].text == name).map(|row| row[1..].to_vec());
        let mut layout = Document::default()
            .table([format!("{name} has seen"), "plays".into()], own_rows.take(MOST_ROWS));
        layout = left_out(layout, table.len(), MOST_ROWS, "situations");
        if found.way.is_some() {
            layout = layout.caption(format!(
                "{}. Call this with a list of what has been seen, letters included, for the reply \
                 to any history.",
                found.scope()
            ));
        }
        Value::Strategy(Rc::new(Strategy {
            player: game.players[player].clone(),
            table: printed(Value::list(table), layout),
            answer,
        }))
    };
    let mix = game.players.paired(tables.into_iter().enumerate().map(strategy));
    let gets = game
        .players
        .names()
        .zip(&found.payoffs)
        .map(|(name, payoff)| format!("{name} gets {}", teller.words(payoff)));
    let count = rows.len();
    let document = Document::default()
        .table(["player", "having seen", "plays"], rows.into_iter().take(MOST_ROWS));
    let document = left_out(document, count, MOST_ROWS, "situations")
        .paragraph(format!("So {}.", crate::diagnostic::wording::listed(gets, "and")));
    Ok((
        Value::map([("mix", mix), ("payoffs", teller.values(&game.players, &found.payoffs)?)]),
        document,
    ))
}

pub fn listing(
    game: &Rc<Sequential>,
    found: &[Found],
    is_whole: bool,
    machine: &mut Machine,
) -> Result<(Value, Document)> {
    let (mut values, mut document) = (Vec::new(), Document::default());
    for (number, one) in (1..).zip(found) {
        let (value, layout) = told(game, one, machine)?;
        values.push(value);
        document = if found.len() > 1 {
            document.paragraph(format!("Equilibrium {number}:"))
        } else {
            document
        }
        .then(layout);
    }
    let value = Value::list(values);
    let others = match found.len() {
        0 => {
            return Ok((
                value,
                document.paragraph("There is no pure subgame-perfect equilibrium."),
            ));
        }
        _ if !is_whole => "There may be other equilibria",
        1 => "All pure subgame-perfect equilibria give these payoffs",
        _ => "Any other pure subgame-perfect equilibrium gives the same payoffs as one of these",
    };
    let on_path = found.iter().filter(|one| one.way.is_some()).max_by_key(|one| one.is_abridged);
    let path = on_path.map_or(String::new(), |one| format!(". {}", one.scope()));
    let document = claim(document, &value, &format!("subgame-perfect. {others}{path}"));
    Ok((value, document))
}

pub fn subgame_perfect(call: &mut Call) -> Result<Value> {
    let (game, may_mix) = (unbuilt(call)?, call.get("mixed", Value::truth)?);
    if call.get("all", Value::truth)? {
        return Err(needs_numbers("`all: true` needs numbers and listed moves"));
    }
    let most = if may_mix { Some(1) } else { limit(call)? };
    let mut found = equilibria(&game, call.machine)?;
    if may_mix && found.is_empty() {
        return Err(needs_numbers(format_args!(
            "players must mix in `{}`, and finding how needs numbers",
            game.name
        )));
    }
    let count = found.len();
    found.truncate(most.unwrap_or(count));
    listing(&game, &found, found.len() == count && !may_mix, call.machine)
        .map(|(value, document)| printed(value, document))
}

pub fn value(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    if let Some(value) = super::laps::value(call)? {
        return teller.value(&value);
    } else if game.players.len() == 1 {
        return match best_by_laps(&mut Following::new(&game, call)?, 0)? {
            Some(best) => teller.value(&best),
            None => teller.value(&equilibria(&game, call.machine)?[0].payoffs[0]),
        };
    }
    let (letters, name) = (&teller.letters, &game.name);
    match survey(&game, call)? {
        Some(Survey::Looping(value)) => teller.value(&value),
        Some(Survey::Finite(parts))
            if game.players.len() == 2
                && letters.all_are(&parts.sum_of_payoffs().1, &Formula::ZERO)? =>
        {
            teller.value(&parts.value(letters)?)
        }
        Some(_) => Err(error!(
            NotApplicable,
            "`value` needs a zero-sum game of two players, but `{name}` is not one"
        )
        .help("`subgame_perfect` applies to any game")),
        None => {
            Err(error!(NotApplicable, "`value` needs listed moves, but `{name}` has an interval")
                .help("`subgame_perfect` gives its payoffs"))
        }
    }
}
