//! The counter graph of a symmetric game: an arrow from each move to those that it beats.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use crate::eval::games::Strategic;
use crate::math::Rational;
use crate::render::figures::Figure;
use crate::render::figures::canvas::{Area, Point, between, distance};
use crate::render::figures::pens::{BLUE, INK, Mark, Pen, WHITE};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::numbers::{as_written, percentage};

pub const MOST_PICKS: usize = 200;
/// Up to this many picks stand on a circle and show every win.
pub const MOST_ON_CIRCLE: usize = 8;
/// Up to this many wins carry their margins.
const MOST_MARGINS: usize = 15;
const RADIUS: f64 = 150.0;
const ROW: f64 = 22.0;

struct Win {
    winner: usize,
    loser: usize,
    /// This is half the gap between their payoffs, which in a zero-sum game is the winner's
    /// payoff.
    margin: Rational,
}

/// A pick's place, and that of its name.
fn seat(pick: usize, picks: usize) -> (Point, Point, Anchor) {
    let ([x, y], is_pole) = if picks <= MOST_ON_CIRCLE {
        let (sine, cosine) = (TAU * pick as f64 / picks as f64).sin_cos();
        ([RADIUS * sine, -RADIUS * cosine], (2 * pick).is_multiple_of(picks))
    } else {
        // The picks go down the right side of an oval and up the left, a row to each name.
        let rows = picks.div_ceil(2);
        let (side, row) = if pick < rows { (1.0, pick) } else { (-1.0, 2 * rows - 1 - pick) };
        let height = (2 * row + 1) as f64 / rows as f64 - 1.0;
        let half = (rows as f64 * ROW / 2.0).max(RADIUS);
        ([side * half.min(2.0 * RADIUS) * (1.0 - height * height).sqrt(), height * half], false)
    };
    match (is_pole, x > 0.0) {
        (true, _) => ([x, y], [x, y + 17.0 * y.signum()], Anchor::Middle),
        (false, true) => ([x, y], [x + 11.0, y], Anchor::Start),
        (false, false) => ([x, y], [x - 11.0, y], Anchor::End),
    }
}

/// `viable` is known in a zero-sum game.
pub fn counters(game: &Strategic, viable: Option<&[usize]>) -> Figure {
    let mut figure = Figure::new(format!("{}: what beats what", game.name));
    let view = game.model.view(0);
    let picks = view.rows();
    let losses_of = |loser: usize| {
        let margin =
            |winner| (&view[(winner, loser)] - &view[(loser, winner)]) / Rational::whole(2);
        let losses = (0..picks).map(|winner| Win { winner, loser, margin: margin(winner) });
        let mut losses = Vec::from_iter(losses.filter(|loss| loss.margin.is_positive()));
        losses.sort_by_cached_key(|loss| Reverse(loss.margin.clone()));
        losses.truncate(if picks <= MOST_ON_CIRCLE { picks } else { 1 });
        losses
    };
    let wins = Vec::from_iter((0..picks).flat_map(losses_of));
    let widest = wins.iter().map(|win| &win.margin).max().cloned().unwrap_or(Rational::ONE);
    let ends = |win: &Win| [win.winner, win.loser].map(|pick| seat(pick, picks).0);
    let canvas = &mut figure.canvas;
    for win in &wins {
        let [from, to] = ends(win);
        let width = 0.6
            + (&win.margin / &widest).to_f64() * if picks <= MOST_ON_CIRCLE { 2.6 } else { 1.0 };
        let head = 6.0 + 2.0 * width;
        let short_of = |gap: f64| between(to, from, gap / distance(from, to));
        canvas.line(&[from, short_of(6.0 + head)], Pen::new(BLUE, width));
        canvas.arrowhead(from, short_of(7.0), head, BLUE);
    }
    for pick in 0..picks {
        let (point, label_point, anchor) = seat(pick, picks);
        let label = Text::new(name(&game.moves[0].name(pick)));
        let is_viable = viable.map(|all| all.contains(&pick));
        canvas.mark(point, if is_viable == Some(false) { Mark::Ring(INK) } else { Mark::Dot(INK) });
        canvas.write(
            &if is_viable == Some(true) { label.bold() } else { label },
            label_point,
            anchor,
        );
    }
    for win in wins.iter().filter(|_| wins.len() <= MOST_MARGINS) {
        let label = match viable {
            _ if game.is_chart() => {
                percentage(&(&win.margin + Rational::new(1, 2))).replace(".0%", "%")
            }
            Some(_) => as_written(&game.players)(&win.margin),
            None => format!(
                "{} to {}",
                as_written(&game.players)(&view[(win.winner, win.loser)]),
                as_written(&game.players)(&view[(win.loser, win.winner)])
            ),
        };
        let [from, to] = ends(win);
        let places = [0.38, 0.26, 0.62, 0.18, 0.72]
            .map(|fraction| (between(from, to, fraction), Anchor::Middle));
        let label = Text::new(label);
        if let Some(point) = canvas.place(&label, places) {
            let Area { left, top, right, bottom } = label.area(point, Anchor::Middle);
            canvas.rectangle([left, top], [right, bottom], WHITE, None);
        }
    }
    if let Some(viable) = viable {
        figure.key(Mark::Dot(INK), "used in best play");
        if viable.len() < picks {
            figure.key(Mark::Ring(INK), "never used in best play");
        }
    }
    if wins.is_empty() {
        figure.finding("No move beats another.");
    } else {
        figure.guide(
            "An arrow runs from the winner to the loser, and is thicker for a wider margin.",
        );
    }
    if picks > MOST_ON_CIRCLE {
        figure.guide("Only the worst loss of each move is drawn; the heat map has them all.");
    }
    figure
}
