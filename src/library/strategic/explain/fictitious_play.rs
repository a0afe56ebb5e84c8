//! Brown and Robinson's table for a zero-sum game, and its bounds on the value.

use itertools::{Itertools, chain};

use super::wording::both_players;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Strategic;
use crate::library::shared::steps::{MOST_MOVES, playing, step};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact, payoff_in_prose};
use crate::solve::strategic::worked::fictitious_play::{Round, rounds};

const ROUNDS: usize = 20;

pub fn steps(game: &Strategic, value: &Rational) -> Document {
    let played = rounds(game.model.view(0), ROUNDS);
    let [first, second] = both_players(game);
    let has_totals = game.model.shape().iter().sum::<usize>() <= MOST_MOVES;
    let write = as_written(&game.players);
    let line = |(place, round): (usize, &Round)| {
        let side = |player: usize| {
            let totals = &round.totals[player];
            let best = if player == 0 { totals.iter().min() } else { totals.iter().max() };
            let total =
                move |total| Cell::number(write(total)).toned(Tone::Strong, Some(total) == best);
            let name = Cell::text(game.moves[player].name(round.moves[player]));
            chain([name], totals.iter().filter(|_| has_totals).map(total))
        };
        let number = Cell::number((place + 1).to_string());
        chain!(
            [number],
            side(0),
            side(1),
            round.bounds.iter().map(|bound| Cell::number(write(bound)))
        )
        .collect()
    };
    let titles = |player: usize| {
        let replies = game.moves[1 - player].names().filter(|_| has_totals);
        chain([format!("{} plays", [&first, &second][player])], replies)
    };
    let header = chain!(["round".into()], titles(0), titles(1), ["lower".into(), "upper".into()]);
    let key = match has_totals {
        true => format!(
            "After each move come the totals that {first} would have so far, against each move of \
             {second} or with each of their own."
        ),
        false => "The running totals are left out, since the moves are many.".into(),
    };

    let [lower, upper] = [0, 1].map(|side| played.iter().map(move |round| &round.bounds[side]));
    let best = [lower.map(|bound| -bound).position_min(), upper.position_min()];
    let best = best.map(|place| place.unwrap_or(0));
    let [lower, upper] = [0, 1].map(|side| &played[best[side]].bounds[side]);
    let frequencies = |player: usize| {
        let counts = played.iter().map(|round| round.moves[player]).counts();
        let shares = counts
            .into_iter()
            .map(|(choice, count)| (choice, Rational::from(count) / Rational::from(ROUNDS)));
        let mix = Mix::sparse(game.moves[player].len(), shares);
        let name = [&first, &second][player];
        format!("{name} has played {}", playing(&game.moves[player], &mix, compact))
    };
    let verdict = match lower == upper {
        true => "The bounds meet, so that is the value.".into(),
        false => format!(
            "More rounds would narrow the gap, but slowly. The exact value is {}, and the mixes \
             that guarantee it are checked next.",
            payoff_in_prose(&game.players, value)
        ),
    };
    step("Play the game over and over")
        .paragraph(format!(
            "In Brown and Robinson's method, {first} opens with the first move. Then each in turn \
             answers all that the other has played so far: {second} takes the least total, and \
             {first} the greatest. A tie goes to the first move. Divided by the number of rounds, \
             these totals are a lower and an upper bound on the value."
        ))
        .table(header, played.iter().enumerate().map(line))
        .caption(key)
        .heading("Take the best bounds")
        .paragraph(format!(
            "The value is at least {}, from round {}, and at most {}, from round {}. In {ROUNDS} \
             rounds:",
            payoff_in_prose(&game.players, lower),
            best[0] + 1,
            payoff_in_prose(&game.players, upper),
            best[1] + 1
        ))
        .bullets([0, 1].map(frequencies))
        .paragraph(verdict)
}
