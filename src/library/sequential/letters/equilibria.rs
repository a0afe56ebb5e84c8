//! Subgame-perfect equilibria and values.

use std::rc::Rc;

use itertools::Itertools;

use super::assignments;
use super::decisions::best_in_loop;
use super::profiles::Following;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::sequential::{Replay, Sequential, Strategy};
use crate::eval::value::{Comparer, needs_numbers};
use crate::eval::{Call, Machine, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::shared::arguments::limit;
use crate::library::shared::letters::{Teller, claim, continuum, equation, printed};
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::Move;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::sequential::letters::Turn;
use crate::solve::sequential::letters::finite::Tree;
use crate::solve::sequential::letters::induction::{Induction, Obstacle};
use crate::solve::sequential::letters::ways::Way;

/// An equilibrium, with the choices that are shown of it: each a history and the move made there.
pub struct Found {
    pub payoffs: Vec<Formula>,
    choices: Vec<(Vec<Move>, Move)>,
    /// On intervals only the path of play is listed, and this is its place among the ways to play.
    way: Option<usize>,
}

impl From<Obstacle<Diagnostic>> for Diagnostic {
    fn from(obstacle: Obstacle<Diagnostic>) -> Self {
        let together = "a `together` on intervals needs one equilibrium at each history";
        match obstacle {
            Obstacle::Rules(error) | Obstacle::Algebraic(_, error) => error,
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

/// Adds the choices on the path of play from a history.
fn add_path(
    induction: &mut Induction<Replay>,
    history: &[Move],
    way: &Way,
    path: &mut Vec<(Vec<Move>, Move)>,
) -> Result<()> {
    let stage = induction.stage(history)?;
    path.extend(
        stage.agents.iter().map(|agent| agent.history.clone()).zip(way.moves.iter().cloned()),
    );
    let made = (!stage.agents.is_empty() && !stage.is_hidden()).then(|| way.moves.clone());
    for next in
        made.into_iter().chain((0..stage.chances.len()).map(|branch| vec![Move::Listed(branch)]))
    {
        if let Some(onward) = induction.onward(history, &stage, way, &next)? {
            add_path(induction, &[history, &next].concat(), &onward, path)?;
        }
    }
    Ok(())
}

pub fn equilibria(game: &Sequential, machine: &mut Machine) -> Result<Vec<Found>> {
    let (letters, rules) = (&*machine.letters.clone(), &mut Replay::new(game, machine));
    if let Some(tree) = Tree::new(rules)? {
        let choice =
            |(set, place): (usize, usize)| (tree.sets[set].history.clone(), Move::Listed(place));
        let found = tree.subgame_perfect(letters)?.into_iter().map(Checked::into_inner);
        return Ok(found
            .map(|one| Found {
                payoffs: one.payoffs,
                choices: one.moves.into_iter().sorted().map(choice).collect(),
                way: None,
            })
            .collect());
    }
    let (mut induction, mut found) = (Induction::new(rules, letters), Vec::new());
    for (place, way) in induction.equilibria()?.into_iter().enumerate() {
        let mut choices = Vec::new();
        add_path(&mut induction, &[], &way, &mut choices)?;
        found.push(Found { payoffs: way.payoffs, choices, way: Some(place) });
    }
    Ok(found)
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
        rows.push(
            [game.players.name(*player), assignments(&scene.seen, &teller), plays]
                .map(Cell::text)
                .to_vec(),
        );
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
            layout = layout.caption(
                "Only the path of play is shown. Call this with a list of what has been seen, \
                 letters included, for the reply to any history.",
            );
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
    let path = if found[0].way.is_some() { ". Only the path of play is shown" } else { "" };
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

/// The value of a game of two players, or `None` unless their payoffs have a constant sum.
pub fn minimax(tree: &Tree, letters: &Letters) -> Result<Option<Formula>> {
    let totals = tree.endings().map(|paid| paid.iter().sum::<Formula>()).unique().collect_vec();
    if tree.endings().any(|paid| paid.len() != 2) || !letters.all_are(&totals, &totals[0])? {
        return Ok(None);
    }
    Ok(Some(match tree.has_perfect_information() {
        true => tree.subgame_perfect(letters)?.swap_remove(0).payoffs[0].clone(),
        false => tree.value(letters)?,
    }))
}

pub fn value(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    if let Some(value) = super::laps::value(call)? {
        return teller.value(&value);
    } else if game.players.len() == 1 {
        let best = equilibria(&game, call.machine).map(|found| found[0].payoffs[0].clone());
        let in_loop = |obstacle| best_in_loop(&mut Following::new(&game, call)?, 0, obstacle);
        return teller.value(&best.or_else(in_loop)?);
    }
    let Some(tree) = Tree::new(&mut Replay::new(&game, call.machine))? else {
        let error = error!(
            NotApplicable,
            "`value` needs listed moves, but `{}` has an interval", game.name
        );
        return Err(error.help("`subgame_perfect` gives its payoffs"));
    };
    let error = || {
        error!(
            NotApplicable,
            "`value` needs a zero-sum game of two players, but `{}` is not one", game.name
        )
    };
    teller.value(
        &minimax(&tree, &teller.letters)?
            .ok_or_else(|| error().help("`subgame_perfect` applies to any game"))?,
    )
}
