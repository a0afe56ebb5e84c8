//! A zero-sum game as a pair of linear programs.

use super::equations::Mixer;
use super::wording::{move_name, move_names, unknowns, who};
use crate::diagnostic::wording::{counted, listed};
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::library::shared::steps::{MOST_LINES, omitting, playing, relation, solution, step};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact};
use crate::solve::strategic::worked::removals::Kept;

const MOST_VARIABLES: usize = 8;

/// `mixes` are optimal, and guarantee the first player the `value`.
pub fn steps(game: &Strategic, kept: &Kept, mixes: &[Mix], value: &Rational) -> Document {
    let [first, second] = [0, 1]
        .map(|player| program(&Mixer { game, player, payee: 0 }, kept, &mixes[player], value));
    first
        .then(second)
        .paragraph("Each program is the dual of the other, which is why v and w come out equal.")
}

fn program(mixer: &Mixer, kept: &Kept, mix: &Mix, value: &Rational) -> Document {
    let &Mixer { game, player, .. } = mixer;
    let write = as_written(&game.players);
    let own = &kept[player];
    let replies = &kept[1 - player];
    let name = who(game, player);
    let opponent = who(game, 1 - player);
    let [bound, meaning, aim, relation_sign] = [
        ["v", "least that the mix earns", "Maximise", "≥"],
        ["w", "most that the mix concedes", "Minimise", "≤"],
    ][player];
    let document = step(format!("Solve {name}'s linear program"));
    if own.len() > MOST_VARIABLES {
        return document
            .paragraph(format!(
                "{aim} {bound} over {name}'s mixes, where {bound} is the {meaning} against any \
                 move of {opponent}. The program is left out, since it has {} and {}.",
                counted(own.len(), "unknown share"),
                counted(replies.len() + 1, "constraint")
            ))
            .paragraph(format!(
                "The simplex method gives {bound} = {}, with {}.",
                write(value),
                playing(&game.moves[player], mix, compact)
            ));
    }
    let names = unknowns(player, own);
    let constraint = |&reply: &usize| {
        let payoffs = Vec::from_iter(own.iter().map(|&choice| mixer.payoff(reply, choice)));
        relation(
            format!("against {}", move_name(game, 1 - player, reply)),
            &payoffs,
            &names,
            format!("{relation_sign} {bound}"),
            write,
        )
    };
    let total =
        relation("the shares".into(), &vec![Rational::ONE; own.len()], &names, "= 1".into(), write);
    let document = document
        .paragraph(format!(
            "Let {} be the {} of {} in {name}'s mix, and {bound} the {meaning} against any move \
             of {opponent}. {aim} {bound}, subject to no share being negative and to:",
            listed(&names, "and"),
            if own.len() == 1 { "share" } else { "shares" },
            move_names(game, player, own, "and")
        ))
        .table::<String>([], replies.iter().take(MOST_LINES).map(constraint).chain([total]));
    let shares = solution(&names, own.iter().map(|&choice| &mix[choice]));
    omitting(document, replies.len(), MOST_LINES, "constraint")
        .paragraph(format!("The simplex method gives {shares}, with {bound} = {}.", write(value)))
}
