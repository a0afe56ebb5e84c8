//! The graphical method, for a zero-sum game in which one player has two moves.
//!
//! Each move of the other player is a line over that player's mixes. Their envelope is followed from the
//! left, in exact numbers, at a cost of one pass over the lines for each corner.

use crate::eval::games::Strategic;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::canvas::Point;
use crate::render::figures::pens::{GREY, INK, MOST_SERIES, Mark, Pen};
use crate::render::figures::text::{Anchor, Text, move_name, name};
use crate::render::numbers::{compact, with_decimal};

pub const MOST_LINES: usize = 500;
const ENVELOPE: Pen = Pen::new("#f0e442", 9.0);

/// The first player's payoff where the mixer never plays their first move, and how it rises until always.
struct Line {
    start: Rational,
    slope: Rational,
}

impl Line {
    fn at(&self, share: &Rational) -> Rational {
        &self.start + &self.slope * share
    }
}

/// Where each piece of the lower envelope starts, and its line.
fn lower_envelope(lines: &[Line]) -> Vec<(Rational, usize)> {
    let lowest = (0..lines.len()).min_by_key(|&line| (&lines[line].start, &lines[line].slope));
    let next = |(_, current): &(Rational, usize)| {
        let current = &lines[*current];
        let crossings =
            lines.iter().enumerate().filter(|(_, line)| line.slope < current.slope).map(|(place, line)| {
                ((&line.start - &current.start) / (&current.slope - &line.slope), &line.slope, place)
            });
        crossings.min().filter(|(share, ..)| *share < Rational::ONE).map(|(share, _, place)| (share, place))
    };
    std::iter::successors(lowest.map(|line| (Rational::ZERO, line)), next).collect()
}

/// `value` is the first player's.
pub fn envelope(game: &Strategic, value: &Rational) -> Figure {
    let (gains, mixer) = (game.model.view(0), usize::from(game.moves[0].len() != 2));
    let lines_times = |sign: i64| {
        let gain =
            |own, other| &gains[if mixer == 0 { (own, other) } else { (other, own) }] * Rational::whole(sign);
        let line = |other| Line { start: gain(1, other), slope: gain(0, other) - gain(1, other) };
        Vec::from_iter((0..game.moves[1 - mixer].len()).map(line))
    };
    let (lines, pieces) = (lines_times(1), lower_envelope(&lines_times([1, -1][mixer])));
    let last = (Rational::ONE, pieces[pieces.len() - 1].1);
    let corners = pieces.iter().chain([&last]).map(|(share, line)| [share.clone(), lines[*line].at(share)]);
    let corners = Vec::from_iter(corners);
    let best = Vec::from_iter(corners.iter().filter(|[_, height]| height == value));

    let ends = Vec::from_iter(lines.iter().flat_map(|line| [line.start.clone(), line.at(&Rational::ONE)]));
    let axes =
        Axes { across: Scale::shares(), up: Scale::tight(ends.iter()).rounded(), size: [400.0, 280.0] };
    let point = |[share, height]: &[Rational; 2]| axes.point(share, height);
    let [first, second] = [0, 1].map(|player| name(&player_title(&game.players[player])));
    let (who, what) = ([&first, &second][mixer], move_name(&game.moves[mixer][0]));
    let mut figure = Figure::new(format!("{}: the graphical method", game.name));
    let canvas = &mut figure.canvas;
    axes.draw(canvas, [&format!("how often {who} plays {what}"), &format!("payoff to {first}")]);
    canvas.line(&Vec::from_iter(corners.iter().map(point)), ENVELOPE);

    let mut named = match lines.len() <= MOST_SERIES {
        true => Vec::from_iter(0..lines.len()),
        false => Vec::from_iter(pieces.iter().map(|(_, line)| *line)),
    };
    named.sort_by_cached_key(|&line| best.first().map(|[share, _]| (lines[line].at(share) - value).abs()));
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

    let optima: Vec<Point> = best.iter().copied().map(point).collect();
    canvas.line(&optima, Pen::new(INK, 4.0));
    for &[x, y] in &optima {
        canvas.line(&[[x, y], [x, axes.size[1]]], Pen::new(INK, 1.0).dashed());
        canvas.mark([x, y], Mark::Dot(INK));
    }
    for (&[x, y], [share, _]) in optima.iter().zip(&best) {
        let label = Text::new(format!("({}, {})", compact(share), compact(value))).bold();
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
    let shares = Vec::from_iter(best.iter().map(|[share, _]| compact(share))).join(" to ");
    figure.finding(format!(
        "With best play, {who} plays {what} with probability {shares}, and {first} gets {}.",
        with_decimal(value)
    ));
    figure.guide(format!("Each line is a move of {}.", [&second, &first][mixer]));
    figure
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_envelope_is_the_lowest_line_everywhere() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..200 {
            let count = random.usize(1..8);
            let mut small = || Rational::whole(random.i64(-3..=3));
            let lines = Vec::from_iter((0..count).map(|_| Line { start: small(), slope: small() }));
            let pieces = lower_envelope(&lines);
            assert!(pieces.is_sorted_by(|one, other| one.0 < other.0));
            for share in (0..=60).map(|step| Rational::new(step, 60)) {
                let (_, line) = pieces.iter().rfind(|(from, _)| *from <= share).unwrap();
                assert_eq!(Some(lines[*line].at(&share)), lines.iter().map(|line| line.at(&share)).min());
            }
        }
    }
}
