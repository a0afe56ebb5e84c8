//! The graphical method in words and tables, for a zero-sum game in which a player has two moves.

use super::equations::Mixer;
use super::wording::{letter, move_name, move_names, who};
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::library::shared::steps::{MOST_LINES, omitting, step};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, cell, compact, payoff_cell};
use crate::solve::strategic::worked::envelope::{Piece, outline};
use crate::solve::strategic::worked::removals::Kept;

/// `player` has two moves in `kept`, and `mixes` are optimal.
pub fn steps(game: &Strategic, player: usize, kept: &Kept, mixes: &[Mix]) -> Document {
    let mixer = Mixer { game, player, payee: 0 };
    let other = 1 - player;
    let pair = [kept[player][0], kept[player][1]];
    let replies = &kept[other];
    let letter = letter(player);
    let lines = Vec::from_iter(replies.iter().map(|&reply| mixer.line(reply, pair)));
    let envelope = outline(&lines, player);
    let [name, opponent] = [player, other].map(|player| who(game, player));
    let [picked, side, sought] =
        [["lowest", "lower", "highest"], ["highest", "upper", "lowest"]][player];

    let drawing = step("Draw a line for each of the opponent's moves")
        .paragraph(format!(
            "{} Each move of {opponent} then gives a straight line, as {letter} goes from 0 to 1.",
            mixer.pair_text(pair)
        ))
        .then(mixer.lines_table(&replies[..replies.len().min(MOST_LINES)], pair));

    let top = envelope.pieces.partition_point(|piece| piece.to < envelope.peak[0]);
    let nearby = &envelope.pieces
        [top.saturating_sub(MOST_LINES / 2)..envelope.pieces.len().min(top + MOST_LINES / 2)];
    let row = |piece: &Piece| {
        let line = &lines[piece.line];
        let names =
            [game.moves[other].name(replies[piece.line]), mixer.line_text(line)].map(Cell::text);
        let ends = [&piece.from, &piece.to];
        ends.map(cell)
            .into_iter()
            .chain(names)
            .chain(ends.map(|end| payoff_cell(&game.players, &line.at(end))))
            .collect()
    };
    let reading = step(format!("Find the {sought} point of the {side} envelope"))
        .paragraph(format!(
            "Whatever {letter} is, {opponent} picks the {picked} line there. Those stretches make \
             up the {side} envelope:"
        ))
        .table(
            [&format!("{letter} from"), "to", "best response", "line", "height from", "to"],
            nearby.iter().map(row),
        );

    let point = compact(&envelope.peak[0]);
    let height = as_written(&game.players)(&envelope.height);
    let corner = match &envelope.pieces[top..] {
        _ if envelope.peak[0] != envelope.peak[1] => format!(
            "Its {sought} part is level, at {height}, so any {letter} from {point} to {} is \
             optimal for {name}. Take {letter} = {}.",
            compact(&envelope.peak[1]),
            compact(&mixes[player][pair[0]])
        ),
        [before, after, ..] if envelope.peak[0].is_positive() => format!(
            "Its {sought} point is the corner where the lines of {} cross: {} = {} gives {letter} \
             = {point}, at a height of {height}.",
            move_names(
                game,
                other,
                &[replies[before.line.min(after.line)], replies[before.line.max(after.line)]],
                "and"
            ),
            mixer.line_text(&lines[before.line]),
            mixer.line_text(&lines[after.line])
        ),
        _ => format!(
            "Its {sought} point is at the end {letter} = {point}, at a height of {height}, so \
             {name} plays only {}.",
            move_name(game, player, pair[usize::from(envelope.peak[0] < Rational::ONE)])
        ),
    };
    let drawn = if game.model.shape().contains(&2) {
        "`plot(g)` draws this graph."
    } else {
        "`plot` draws this graph for the smaller game, which `restrict` makes."
    };
    let answer = step(format!("Find {opponent}'s mix"))
        .paragraph(format!(
            "Only a move whose line passes through that point is a best response for {opponent}."
        ))
        .then(Mixer { game, player: other, payee: 0 }.equations(mixes, &pair));
    omitting(drawing, replies.len(), MOST_LINES, "line")
        .then(omitting(reading, envelope.pieces.len(), nearby.len(), "piece"))
        .paragraph(corner)
        .caption(drawn)
        .then(answer)
}
