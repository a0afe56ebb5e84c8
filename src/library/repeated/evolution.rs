//! Populations that play a symmetric game: what is stable, and where they drift.

use super::layout as layouts;
use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::distribution;
use crate::library::shared::wording::{all_of, mix_in_words};
use crate::library::strategic::{Kind, symmetric_game, two_player_game};
use crate::math::Rational;
use crate::render::numbers::computed;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::evolution::{replicator, stability};

const SAMPLES: usize = 100;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("ess(g)", ess)
            .about("The evolutionarily stable mixes of a symmetric two-player game: those that no rare mutant can invade. They are decided exactly.")
            .example("game hawks {\n  moves hawk, dove\n  symmetric payoffs = [[-2, 2], [0, 1]]\n}\nassert ess(hawks) == [{hawk: 1/3, dove: 2/3}]"),
        Builtin::new("replicator(g, start, time)", replicator)
            .about("How a population drifts from the mix `start` when moves spread by how far they beat the average: `{time: approximate mix}` at a hundred even steps after 0. The game must be symmetric.")
            .example("game hawks {\n  moves hawk, dove\n  symmetric payoffs = [[-2, 2], [0, 1]]\n}\nassert near(replicator(hawks, {hawk: 0.9, dove: 0.1}, 50)[50].hawk, 1/3)"),
    ]
}

fn ess(call: &mut Call) -> Result<Value> {
    two_player_game(call, "symmetric_nash")?;
    let game = symmetric_game(call, "nash")?;
    let mut stable = Vec::new();
    // A stable mix is an isolated equilibrium, and so among the extreme ones.
    for mut found in Kind::Symmetric.list(&game, None, call.budget())?.0 {
        let mix = found.equilibrium.mixes.swap_remove(0);
        if stability::is_stable(game.model.view(0), &mix, call.budget())? {
            stable.push(mix);
        }
    }
    Ok(Value::list(stable.iter().map(|mix| game.moves[0].paired(mix))).shown_as(move |_| {
        if stable.is_empty() {
            return Document::default().paragraph("No mix is evolutionarily stable.");
        }
        let list = Document::default()
            .bullets(stable.iter().take(MOST_ROWS).map(|mix| mix_in_words(&game.moves[0], mix)));
        let claim = all_of(stable.len(), "evolutionarily stable mix", "evolutionarily stable mixes");
        computed(left_out(list, stable.len(), MOST_ROWS, "mixes"), &claim, stable.iter().flatten())
    }))
}

fn replicator(call: &mut Call) -> Result<Value> {
    let game = symmetric_game(call, "nash")?;
    let moves = game.moves[0].clone();
    let start =
        call.get(1, |mix, _| distribution(mix, &moves, "the start", |label| moves.find(label, "move")))?;
    let time = call.get(2, |value, role| match value.exact(role)? {
        time if time.is_positive() => Ok(time.clone()),
        _ => Err(error!(BadValue, "{role} must be above 0, but it is {}", value.brief())),
    })?;
    let path = replicator::path(&game.model, &start, &time, SAMPLES, call.budget())?;
    let times =
        Vec::from_iter((1..=SAMPLES).map(|sample| &time * Rational::from(sample) / Rational::from(SAMPLES)));
    let mix = |shares: &Vec<f64>| {
        Ok(moves.paired(shares.iter().map(|&share| Value::approximate(share)).collect::<Result<Vec<_>>>()?))
    };
    let mixes: Vec<Value> = path.iter().map(mix).collect::<Result<_>>()?;
    Ok(Value::map(times.iter().zip(mixes))
        .shown_as(move |_| layouts::population(&moves, &start, &times, &path)))
}
