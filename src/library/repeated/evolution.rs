//! Populations that play a symmetric game: which mixes are stable, and how the shares change.

use super::population::Population;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{distribution, positive};
use crate::library::shared::claims::exact;
use crate::library::shared::wording::{all_of, mix_in_words};
use crate::library::strategic::{letters, symmetric_equilibria, symmetric_game, two_player_game};
use crate::math::Rational;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::evolution::{replicator, stability};

const SAMPLES: usize = 100;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("ess(g)", ess)
            .with_letters(letters::ess)
            .explained(super::invasions::steps)
            .explained_with_letters(letters::explain::ess)
            .about(
                "The evolutionarily stable strategies of a symmetric two-player game: the mixes \
                 that no rare mutant can invade. They are found exactly.",
            )
            .example(
                "game hawks {\n  moves hawk, dove\n  symmetric payoffs = [[-2, 2], [0, \
                 1]]\n}\nassert ess(hawks) == [{hawk: 1/3, dove: 2/3}]",
            ),
        Builtin::new("replicator(g, start, time)", replicator)
            .about(
                "Follows the replicator dynamics of a symmetric game from the mix `start`: each \
                 move's share grows by how far its payoff beats the average. Gives `{time: \
                 approximate mix}` at a hundred evenly spaced times after 0.",
            )
            .example(
                "game hawks {\n  moves hawk, dove\n  symmetric payoffs = [[-2, 2], [0, \
                 1]]\n}\nassert near(replicator(hawks, {hawk: 0.9, dove: 0.1}, 50)[50].hawk, 1/3)",
            ),
    ]
}

fn ess(call: &mut Call) -> Result<Value> {
    two_player_game(call, "symmetric_nash")?;
    let game = symmetric_game(call, "nash")?;
    let equilibria = symmetric_equilibria(&game, None, call.budget())?.equilibria.into_inner();
    let candidates = equilibria.iter().map(|found| found.mixes[0].clone()).collect();
    let checked = stability::stable_mixes(game.model.view(0), candidates, call.budget())?;
    Ok(Value::list(checked.mixes.iter().map(|mix| game.moves[0].paired(mix))).shown_as(move |_| {
        let stable = &checked.mixes;
        if stable.is_empty() {
            return Document::default().paragraph("No mix is evolutionarily stable.");
        }
        let list = Document::default()
            .bullets(stable.iter().take(MOST_ROWS).map(|mix| mix_in_words(&game.moves[0], mix)));
        let claim =
            all_of(stable.len(), "evolutionarily stable mix", "evolutionarily stable mixes");
        exact(
            left_out(list, stable.len(), MOST_ROWS, "mixes"),
            &checked,
            &claim,
            stable.iter().flatten(),
        )
    }))
}

fn replicator(call: &mut Call) -> Result<Value> {
    let game = symmetric_game(call, "nash")?;
    let moves = game.moves[0].clone();
    let start = call.get("start", |mix, _| {
        distribution(mix, &moves, "the start", |label| moves.find(label, "move"))
    })?;
    let time = call.get("time", positive)?;
    let path = replicator::path(&game.model, &start, &time, SAMPLES, call.budget())?;
    let mut samples = Vec::new();
    for (sample, shares) in (1..=SAMPLES).zip(path) {
        let shares = shares.into_iter().map(Value::approximate).collect::<Result<Vec<_>>>()?;
        samples
            .push((&time * Rational::from(sample) / Rational::from(SAMPLES), moves.paired(shares)));
    }
    Ok(Value::map(samples.clone()).with_answer(Population { moves, start, samples }))
}
