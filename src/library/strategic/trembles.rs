//! `trembling_hand`, with its worked steps.

use super::arguments::two_player_game;
use super::equilibria::{equilibria, equilibria_value, qualified};
use super::layout;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Question, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::steps::{MOST_MOVES, omitting, playing, shown, step, who};
use crate::library::shared::wording::all_of;
use crate::math::{Budget, Fractions};
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact};
use crate::solve::strategic::perfect::{Perfection, perfection};
use crate::solve::{Checked, Solved};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("trembling_hand(g)", trembling_hand)
            .explained(steps)
            .about(
                "The extreme equilibria of a two-player game that are trembling-hand perfect, \
                 each `{mix, payoffs}`: those in which neither mix is weakly dominated by any mix.",
            )
            .example(
                "game meet { symmetric payoffs = [[1, 0], [0, 0]] }\nassert len(nash(meet)) == \
                 2\nassert [e.payoffs.row for e in trembling_hand(meet)] == [1]",
            ),
    ]
}

pub fn tests(game: &Strategic, mixes: &[Mix], budget: &Budget) -> Solved<Vec<Checked<Perfection>>> {
    (0..2).map(|player| perfection(game.model.view(player), &mixes[player], budget)).collect()
}

pub fn is_perfect(tests: &[Checked<Perfection>]) -> bool {
    tests.iter().all(|test| matches!(**test, Perfection::BestAgainst(_)))
}

pub fn tests_in_words(
    game: &Strategic,
    mixes: &[Mix],
    tests: &[Checked<Perfection>],
) -> Vec<String> {
    let words = |player: usize| {
        let (own, others) = (&game.moves[player], &game.moves[1 - player]);
        let (name, other) = (who(&game.players, player), who(&game.players, 1 - player));
        let plays = playing(own, &mixes[player], compact);
        match &*tests[player] {
            Perfection::BestAgainst(trembles) => format!(
                "For {name}, {plays} stays best if {other} trembles towards {}.",
                playing(others, trembles, compact)
            ),
            Perfection::DominatedBy(better) => {
                let view = game.model.view(player);
                let earned = |mix, at| Fractions::new(mix).dot(|row| &view[(row, at)]);
                let lead = |at| earned(better, at) - earned(&mixes[player], at);
                let slip = (0..others.len()).rev().max_by_key(|&at| lead(at)).unwrap_or(0);
                format!(
                    "For {name}, {plays} is weakly dominated by {}, which never pays less, and \
                     pays {} more if {other} trembles onto {}.",
                    playing(own, better, compact),
                    as_written(&game.players)(&lead(slip)),
                    playing(others, &Mix::pure(slip, others.len()), compact)
                )
            }
        }
    };
    (0..2).map(words).collect()
}

fn trembling_hand(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "nash")?;
    let all = equilibria(&game, None, call.budget())?.equilibria;
    let mut perfect = Vec::new();
    for found in all.iter() {
        if is_perfect(&tests(&game, &found.mixes, call.budget())?) {
            perfect.push(found.clone());
        }
    }
    let claim = all_of(perfect.len(), "extreme equilibrium that is", "extreme equilibria that are");
    let claim = qualified(&game, claim + " trembling-hand perfect");
    Ok(equilibria_value(&game, perfect.iter())?
        .shown_as(move |_| layout::equilibria(&game, &perfect, &all, &claim)))
}

fn steps(call: &mut Call, question: &Question) -> Result<Document> {
    let game = two_player_game(call, "nash")?;
    let all = equilibria(&game, None, call.budget())?.equilibria;
    let mut steps = step("List the Nash equilibria")
        .then(layout::equilibria(&game, &all, &all, "these are the extreme ones"))
        .heading("Test each against trembles")
        .paragraph(
            "An equilibrium is perfect if each mix stays best when the other player may make \
             every move by mistake. With two players, that is so just when neither mix is weakly \
             dominated.",
        );
    for (found, number) in all.iter().zip(1..=MOST_MOVES) {
        let tests = tests(&game, &found.mixes, call.budget())?;
        let verdict = if is_perfect(&tests) { "perfect" } else { "not perfect" };
        steps = steps
            .paragraph(format!("Equilibrium {number} is {verdict}."))
            .bullets(tests_in_words(&game, &found.mixes, &tests));
    }
    let steps = omitting(steps, all.len(), MOST_MOVES, "test");
    Ok(steps.heading("Read off the answer").then(shown(question.result)))
}
