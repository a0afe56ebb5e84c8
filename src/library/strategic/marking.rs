//! Tests a given profile of a strategic game. It has no smaller subgame and no set off the path, so
//! only trembles refine its Nash equilibria.

use std::rc::Rc;

use super::approximate::payoff_error;
use super::arguments::{game, profile};
use super::trembles::{is_perfect, tests, tests_in_words};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::eval::{Call, Value};
use crate::library::shared::refinements::{Refinement, are_alike, slack, with_slack_note};
use crate::library::shared::steps::{MOST_LINES, label_name, omitting, playing, who};
use crate::library::shared::wording::best_first;
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact, payoff_cell};
use crate::solve::strategic::expectation::{regret, responses};

struct Marked {
    kind: Refinement,
    game: Rc<Strategic>,
    mixes: Vec<Mix>,
    is_approximate: bool,
    is_nash: bool,
}

fn marked(call: &Call) -> Result<Marked> {
    let kind = Refinement::read(call)?;
    let game = game(call)?;
    if kind == Refinement::TremblingHand && game.players.len() != 2 {
        let error = error!(
            NotApplicable,
            "trembles are tested only for two players, but `{}` has {}",
            game.name,
            counted(game.players.len(), "player")
        );
        return Err(call.blame("kind", error.help("the other kinds take any number of players")));
    }
    let mixes = profile(call, "profile", &game, None)?;
    let is_approximate = payoff_error(call.value("profile"), &game, None).is_some();
    let is_nash = regret(&game.model, &mixes, call.budget())? <= slack(is_approximate);
    Ok(Marked { kind, game, mixes, is_approximate, is_nash })
}

pub fn is_equilibrium(call: &mut Call) -> Result<Value> {
    let Marked { kind, game, mixes, is_nash, .. } = marked(call)?;
    let needs_trembles = is_nash && kind == Refinement::TremblingHand;
    Ok(match needs_trembles {
        true => is_perfect(&tests(&game, &mixes, call.budget())?).into(),
        false => is_nash.into(),
    })
}

pub fn steps(call: &mut Call) -> Result<Document> {
    let Marked { kind, game, mixes, is_approximate, is_nash } = marked(call)?;
    let write = as_written(&game.players);
    let cell = |payoff: &Rational| payoff_cell(&game.players, payoff);
    let (mut rows, mut gains) = (Vec::new(), Vec::new());
    for (player, mix) in mixes.iter().enumerate() {
        let earned = responses(&game.model, player, &mixes, call.budget())?;
        let payoff: Rational = mix.iter().zip(&earned).map(|(share, own)| share * own).sum();
        let (moves, best) = (&game.moves[player], best_first(&earned)[0]);
        let [name, plays, better] = [
            who(&game.players, player),
            playing(moves, mix, compact),
            label_name(moves, best, "move"),
        ];
        let gain = &earned[best] - &payoff;
        if gain > slack(is_approximate) {
            gains.push(format!(
                "By playing {better}, {name} gets {} instead of {}, a gain of {}.",
                write(&earned[best]),
                write(&payoff),
                write(&gain)
            ));
        }
        let [name, plays, better] = [name, plays, better].map(Cell::text);
        rows.push(vec![name, plays, cell(&payoff), better, cell(&earned[best])]);
    }
    let header = ["player", "plays", "and gets", "a best reply", "gets"];
    let table = Document::default().table(header, rows.into_iter().take(MOST_LINES));
    let table = with_slack_note(omitting(table, mixes.len(), MOST_LINES, "player"), is_approximate);
    if !is_nash {
        return Ok(kind.verdict(false).then(table).bullets(gains.into_iter().take(MOST_LINES)));
    }
    let table = table.paragraph("Nobody gains by deviating.");
    if kind != Refinement::TremblingHand {
        return Ok(kind.verdict(true).then(table));
    }
    let tests = tests(&game, &mixes, call.budget())?;
    Ok(kind.verdict(is_perfect(&tests)).then(table).bullets(tests_in_words(&game, &mixes, &tests)))
}

pub fn same(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let [one, other] = ["one", "other"].map(|parameter| profile(call, parameter, &game, None));
    let is_approximate = |parameter| payoff_error(call.value(parameter), &game, None).is_some();
    let slack = slack(is_approximate("one") || is_approximate("other"));
    Ok(one?.iter().zip(&other?).all(|(one, other)| are_alike(one, other, &slack)).into())
}
