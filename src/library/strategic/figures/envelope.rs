//! The graphical method, for a zero-sum game in which one player has two moves.
//!
//! Each move of the other player is a line over that player's mixes.

use crate::eval::games::Strategic;
use crate::library::shared::steps::label_name;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::canvas::Point;
use crate::render::figures::pens::{GREY, INK, MOST_SERIES, Mark, Pen};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::numbers::{as_written, compact, payoff_in_prose};
use crate::solve::strategic::worked::envelope::{Line, outline};
use itertools::Itertools;

pub const MOST_LINES: usize = 500;
const ENVELOPE: Pen = Pen::new("#f0e442", 9.0);

/// `value` is the first player's. Without it only the lines are drawn.
pub fn envelope(game: &Strategic, value: Option<&Rational>) -> Figure {
    let mixer = usize::from(game.moves[0].len() != 2);
    let gain =
        |own, other| game.model.payoff(0, &if mixer == 0 { [own, other] } else { [other, own] });
    let lines = (0..game.moves[1 - mixer].len())
        .map(|other| Line::between(gain(1, other), gain(0, other)))
        .collect_vec();
    let pieces = outline(&lines, mixer).pieces;
    let starts = pieces.iter().map(|piece| (&piece.from, piece));
    let corners = starts.chain(pieces.last().map(|piece| (&piece.to, piece)));
    let corners =
        corners.map(|(share, piece)| [share.clone(), lines[piece.line].at(share)]).collect_vec();
    let best = Vec::from_iter(corners.iter().filter(|[_, height]| Some(height) == value));

    let ends =
        Vec::from_iter(lines.iter().flat_map(|line| [line.start.clone(), line.at(&Rational::ONE)]));
    let axes = Axes {
        across: Scale::shares(),
        up: Scale::tight(ends.iter()).rounded(),
        size: [400.0, 280.0],
    };
    let point = |[share, height]: &[Rational; 2]| axes.point(share, height);
    let [first, second] = [0, 1].map(|player| name(&player_title(&game.players[player])));
    let who = [&first, &second][mixer];
    let what = name(&label_name(&game.moves[mixer], 0, "move"));
    let mut figure = Figure::new(format!("{}: the graphical method", game.name));
    let canvas = &mut figure.canvas;
    axes.draw(
        canvas,
        [&format!("probability that {who} plays {what}"), &format!("payoff to {first}")],
    );
    if value.is_some() {
        canvas.line(&Vec::from_iter(corners.iter().map(point)), ENVELOPE);
    }

    let mut named = if lines.len() <= MOST_SERIES {
        (0..lines.len()).collect()
    } else {
        pieces.iter().map(|piece| piece.line).collect_vec()
    };
    named.sort_by_cached_key(|&line| {
        best.first().map(|[share, value]| (lines[line].at(share) - value).abs())
    });
    named.truncate(MOST_SERIES);
    named.sort_unstable();
    let span = |line: usize| {
        [Rational::ZERO, Rational::ONE].map(|share| axes.point(&share, &lines[line].at(&share)))
    };
    for line in (0..lines.len()).filter(|line| !named.contains(line)) {
        canvas.line(&span(line), Pen::new(GREY, 0.5));
    }
    let mut names = Vec::new();
    for (place, &line) in named.iter().enumerate() {
        canvas.line(&span(line), Pen::of_series(place));
        names.push((span(line)[1][1], Pen::of_series(place), game.moves[1 - mixer].name(line)));
    }
    axes.name_lines(canvas, names);
    figure.guide(format!("Each line is a move of {}.", [&second, &first][mixer]));
    let Some(value) = value else { return figure };

    let canvas = &mut figure.canvas;
    let optima: Vec<Point> = best.iter().copied().map(point).collect();
    canvas.line(&optima, Pen::new(INK, 4.0));
    for &[x, y] in &optima {
        canvas.line(&[[x, y], [x, axes.size[1]]], Pen::new(INK, 1.0).dashed());
        canvas.mark([x, y], Mark::Dot(INK));
    }
    for (&[x, y], [share, _]) in optima.iter().zip(&best) {
        let label =
            Text::new(format!("({}, {})", compact(share), as_written(&game.players)(value))).bold();
        // No line passes below a lower envelope, or above an upper one.
        if mixer == 0 {
            canvas.place_beside(&label, [x, axes.size[1]], [axes.size[0] / 2.0, 0.0]);
        } else {
            canvas.place(&label, [32.0, 48.0].map(|above| ([x, y - above], Anchor::Middle)));
        }
    }
    let bound = ["least", "most"][mixer];
    figure.key(Mark::Line(ENVELOPE), format!("the {bound} that {first} can get at each mix"));
    figure.key(Mark::Dot(INK), "the optimum");
    let shares = best.iter().map(|[share, _]| compact(share)).join(" to ");
    figure.finding(format!(
        "With best play, {who} plays {what} with probability {shares}, and {first} gets {}.",
        payoff_in_prose(&game.players, value)
    ));
    figure
}
