//! The payoffs that two players can average in repeated play, and those that patience sustains.

use itertools::Itertools;

use crate::diagnostic::Result;
use crate::eval::games::Strategic;
use crate::math::{Budget, Rational};
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::pens::{BLUE, INK, Mark, PALE_BLUE, Pen, VERMILION, WHITE};
use crate::render::numbers::as_written;
use crate::solve::strategic::feasible::{Payoffs, above, hull};
use crate::solve::strategic::zero_sum;

pub fn feasible(game: &Strategic, is_unmarked: bool, budget: &Budget) -> Result<Figure> {
    let cell =
        |profile: Vec<usize>| [0, 1].map(|player| game.model.payoff(player, &profile).clone());
    let corners =
        hull(crate::model::profiles::all_profiles(game.model.shape()).map(cell).collect());
    let held = |player| {
        zero_sum::solve(game.model.view(player), budget).map(|found| found.into_inner().value)
    };
    let minmax: Payoffs = [held(0)?, held(1)?];
    let sustained = above(&corners, &minmax);
    let along = |axis: usize| corners.iter().chain([&minmax]).map(move |point| &point[axis]);
    let axes = Axes {
        across: Scale::tight(along(0)).rounded(),
        up: Scale::tight(along(1)).rounded(),
        size: [320.0, 320.0],
    };
    let place = |[x, y]: &[Rational; 2]| axes.point(x, y);
    let mut figure = Figure::new(format!("{}: feasible payoffs", game.name));
    let canvas = &mut figure.canvas;
    let titles = [0, 1].map(|player| format!("payoff of {}", game.players.name(player)));
    axes.draw(canvas, [&titles[0], &titles[1]]);
    if !is_unmarked {
        let region = sustained.iter().map(place).collect_vec();
        canvas.polygon(&region, PALE_BLUE, Some(Pen::new(BLUE, 2.0)));
    }
    canvas.polygon(&corners.iter().map(place).collect_vec(), "none", Some(Pen::new(INK, 1.0)));
    canvas.dots(&corners.iter().map(place).collect_vec(), INK, 6.0);
    figure.key(Mark::Square(WHITE, INK), "feasible average payoffs");
    if is_unmarked {
        return Ok(figure);
    }
    let ([x, y], pen) = (place(&minmax), Pen::new(VERMILION, 1.5).dashed());
    figure.canvas.line(&[[x, 0.0], [x, y], [axes.size[0], y]], pen);
    figure.key(
        Mark::Square(PALE_BLUE, BLUE),
        "those that the folk theorem sustains, if the players are patient enough",
    );
    figure.key(Mark::Line(pen), "the minmax payoffs");
    let write = as_written(&game.players);
    let named = |[x, y]: &Payoffs| format!("({}, {})", write(x), write(y));
    figure.finding(format!("The minmax payoffs are {}.", named(&minmax)));
    figure.finding(format!(
        "The sustained payoffs have the corners {}.",
        crate::diagnostic::wording::abridged(sustained.iter().map(named), 12)
    ));
    Ok(figure)
}
