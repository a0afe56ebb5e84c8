//! The best-response curves of a 2 x 2 game, which meet at its equilibria.

use crate::diagnostic::wording::listed;
use crate::eval::games::Strategic;
use crate::library::shared::steps::label_name;
use crate::library::shared::wording::player_title;
use crate::math::{Matrix, Rational};
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::canvas::Point;
use crate::render::figures::pens::{BLUE, INK, Mark, Pen, VERMILION};
use crate::render::figures::text::{Text, name};
use crate::render::numbers::compact;
use crate::solve::strategic::bimatrix::ConvexSet;
use crate::solve::strategic::equilibrium::Equilibrium;

const SIDE: f64 = 300.0;
const PENS: [Pen; 2] = [Pen::new(BLUE, 4.0), Pen::new(VERMILION, 3.0).dashed()];
const BAND: Pen = Pen::new("#f0e442", 13.0);

/// The corners of a player's curve, each as how often they and the other play their first moves.
/// There is no curve if every mix is a best response to every mix.
fn curve(view: &Matrix) -> Option<Vec<[Rational; 2]>> {
    // The first move gains this much on the second if the other never, or always, plays their
    // first.
    let [never, always] = [1, 0].map(|other| &view[(0, other)] - &view[(1, other)]);
    let reply = |is_first: bool| Rational::whole(is_first.into());
    let (start, end) = match (never.signum(), always.signum()) {
        (0, 0) => return None,
        (0, sign) => (sign < 0, sign > 0),
        (sign, 0) => (sign > 0, sign < 0),
        (before, after) => (before > 0, after > 0),
    };
    let turn = if start == end { Rational::ZERO } else { &never / (&never - &always) };
    let corners =
        [(start, Rational::ZERO), (start, turn.clone()), (end, turn), (end, Rational::ONE)];
    Some(corners.into_iter().map(|(own, other)| [reply(own), other]).collect())
}

/// The figure before any curve is drawn on it.
pub fn axes(game: &Strategic) -> (Figure, Axes) {
    let mut figure = Figure::new(format!("{}: best responses", game.name));
    let axes = Axes { across: Scale::shares(), up: Scale::shares(), size: [SIDE; 2] };
    let players = [0, 1].map(|player| name(&player_title(&game.players[player])));
    let titles = [0, 1].map(|player| {
        format!(
            "probability that {} plays {}",
            players[player],
            name(&label_name(&game.moves[player], 0, "move"))
        )
    });
    axes.draw(&mut figure.canvas, [&titles[0], &titles[1]]);
    (figure, axes)
}

pub fn responses(game: &Strategic, extreme: &[Equilibrium], sets: &[ConvexSet]) -> Figure {
    let (mut figure, axes) = axes(game);
    let players = [0, 1].map(|player| name(&player_title(&game.players[player])));
    let mut has_band = false;
    for set in sets {
        let shares = |player: usize| set.mixes[player].iter().map(|mix| &mix[0]);
        let corners = [shares(0).min().zip(shares(1).min()), shares(0).max().zip(shares(1).max())];
        if let [Some(low), Some(high)] = corners.map(|corner| corner.map(|(x, y)| axes.point(x, y)))
            && corners[0] != corners[1]
        {
            figure.canvas.rectangle(low, high, BAND.colour, Some(BAND));
            has_band = true;
        }
    }
    for (player, who) in players.iter().enumerate() {
        let Some(corners) = curve(game.model.view(player)) else {
            figure.finding(format!(
                "Every mix is a best response for {who}, whose curve is the whole square."
            ));
            continue;
        };
        let points: Vec<Point> =
            corners.iter().map(|corner| axes.point(&corner[player], &corner[1 - player])).collect();
        figure.canvas.line(&points, PENS[player]);
        figure.key(Mark::Line(PENS[player]), format!("the best responses of {who}"));
    }
    let spots = Vec::from_iter(extreme.iter().map(|Equilibrium { mixes, .. }| {
        (
            axes.point(&mixes[0][0], &mixes[1][0]),
            format!("({}, {})", compact(&mixes[0][0]), compact(&mixes[1][0])),
        )
    }));
    spots.iter().for_each(|(point, _)| figure.canvas.mark(*point, Mark::Dot(INK)));
    for (point, label) in &spots {
        figure.canvas.place_beside(&Text::new(label).bold(), *point, [SIDE / 2.0; 2]);
    }
    figure.key(Mark::Dot(INK), "an equilibrium");
    if has_band {
        figure.key(Mark::Line(BAND), "a continuum of equilibria");
    }
    figure.finding(format!(
        "The {} {}, as the probability of each player's first move.",
        match (has_band, spots.len()) {
            (true, _) => "extreme equilibria are",
            (false, 1) => "equilibrium is",
            (false, _) => "equilibria are",
        },
        listed(spots.iter().map(|(_, label)| label), "and")
    ));
    figure
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_holds_the_best_responses_and_nothing_else() {
        let grid = Vec::from_iter((0..=12).map(|step| Rational::new(step, 12)));
        for (never, always) in
            (-2..=2).flat_map(|never| (-2..=2).map(move |always| (never, always)))
        {
            let corners =
                curve(&Matrix::new(2, 2, [always, never, 0, 0].map(Rational::whole).into()));
            for point in grid.iter().flat_map(|own| grid.iter().map(move |other| [own, other])) {
                let gain = Rational::whole(never) + Rational::whole(always - never) * point[1];
                let is_best =
                    gain.is_zero() || *point[0] == Rational::whole(gain.is_positive().into());
                let holds = |ends: &[[Rational; 2]]| {
                    (0..2).all(|axis| {
                        ((point[axis] - &ends[0][axis]) * (point[axis] - &ends[1][axis])).signum()
                            <= 0
                    })
                };
                assert_eq!(
                    corners.as_ref().is_none_or(|corners| corners.windows(2).any(holds)),
                    is_best
                );
            }
        }
    }
}
