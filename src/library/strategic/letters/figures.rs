//! The reaction curves of two players on intervals.

use itertools::Itertools;

use super::equilibria::{certain, pure_equilibria};
use super::replies::best_moves;
use crate::diagnostic::Result;
use crate::eval::Machine;
use crate::eval::games::{Lettered, Moves};
use crate::eval::value::needs_numbers;
use crate::library::shared::letters::Teller;
use crate::library::shared::request::{FigureKind, Plot, Request};
use crate::math::Rational;
use crate::math::algebra::{Formula, Letters};
use crate::model::formulas::Move;
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::pens::{INK, Mark, Pen};

const STEPS: i64 = 96;
/// A curve that moves by more than this share of the figure in one step is looked at more closely.
const JUMP: f64 = 0.02;
/// It breaks if it still does after the step has been halved this often.
const MOST_HALVINGS: u32 = 10;

/// Joins into runs the places that `replies` gives for each share of the way along the other axis.
fn runs(
    mut replies: impl FnMut(&Rational) -> Result<Vec<[f64; 2]>>,
    is_near: impl Fn(&[f64; 2], &[f64; 2]) -> bool,
) -> Result<Vec<Vec<[f64; 2]>>> {
    let (mut closed, mut open) = (Vec::new(), Vec::<Vec<[f64; 2]>>::new());
    let mut pending = (0..=STEPS).rev().map(|step| (Rational::new(step, STEPS), 0)).collect_vec();
    let mut last = Rational::ZERO;
    while let Some((share, halvings)) = pending.pop() {
        let places = replies(&share)?;
        let continues = |run: &Vec<_>, place| run.last().is_some_and(|end| is_near(end, place));
        let is_smooth = open.len() == places.len()
            && open.iter().zip(&places).all(|(run, place)| continues(run, place));
        if !is_smooth && halvings < MOST_HALVINGS && share > last {
            let middle = (&last + &share) / Rational::whole(2);
            pending.extend([(share, halvings + 1), (middle, halvings + 1)]);
            continue;
        }
        let mut before = std::mem::take(&mut open);
        for place in &places {
            let own = before.iter().position(|run| continues(run, place));
            open.push(own.map(|own| before.remove(own)).unwrap_or_default());
            open.last_mut().into_iter().for_each(|run| run.push(*place));
        }
        closed.extend(before);
        last = share;
    }
    Ok([closed, open].concat())
}

pub fn draw(game: &Lettered, request: &Request, machine: &mut Machine) -> Result<Plot> {
    let letters = &game.letters;
    let refusal = || {
        needs_numbers(format_args!(
            "`plot` cannot draw `{}`: it needs numbers, and with intervals two players who each have one",
            game.name
        ))
    };
    let number = |formula: &Formula| match formula.letters().into_iter().all(Letters::is_constant) {
        true => Ok(letters.nearby(&letters.witness(), formula)?),
        false => Err(refusal()),
    };
    let [Moves::Real(first), Moves::Real(second)] = &game.moves[..] else { return Err(refusal()) };
    let (kind, found) =
        (request.choose(&[FigureKind::Responses])?, pure_equilibria(game, machine)?);
    let meetings: Vec<[Rational; 2]> = found
        .points
        .iter()
        .map(|moves| Result::Ok([number(&moves[0].number())?, number(&moves[1].number())?]))
        .try_collect()?;
    let from = [number(&first.from)?, number(&second.from)?];
    // An interval without an end is drawn to three times as far as the equilibria.
    let bounds = found.continua.iter().flat_map(|continuum| continuum.bounds.iter().flatten());
    let ends = bounds.filter_map(|(axis, _, end)| Some(end.as_number()? - &from[*axis]));
    let reach = meetings
        .iter()
        .flat_map(|point| [&point[0] - &from[0], &point[1] - &from[1]])
        .chain(ends)
        .max()
        .filter(Rational::is_positive);
    let reach = reach.map_or(Rational::ONE, |reach| {
        crate::math::simplest::simplest_fraction(
            &(&reach * Rational::whole(3)),
            &(reach * Rational::new(7, 2)),
        )
    });
    let to = [first, second]
        .into_iter()
        .zip(&from)
        .map(|(own, from)| own.to.as_ref().map_or(Ok(from + &reach), number))
        .collect::<Result<Vec<_>>>()?;
    let [across, up] = [0, 1].map(|axis| Scale::tight([&from[axis], &to[axis]].into_iter()));
    let (axes, choices) = (Axes { across, up, size: [320.0, 320.0] }, game.choices());
    let mut figure = Figure::new(format!("{}: best responses", game.name));
    let titles = [0, 1].map(|player| {
        format!("{}, the move of {}", choices[player].name, game.players.name(player))
    });
    axes.draw(&mut figure.canvas, [&titles[0], &titles[1]]);
    if request.is_unmarked {
        return Ok((kind, figure));
    }
    for (player, other) in [(0, 1), (1, 0)] {
        let replies = |share: &Rational| {
            let mut point = [(); 2].map(|()| &from[other] + (&to[other] - &from[other]) * share);
            let given = certain(&[(); 2].map(|()| Move::Real((&point[other]).into())));
            let mut places = Vec::new();
            for reply in best_moves(game, &given, player, machine)?.points {
                point[player] = number(&reply[0].number())?;
                places.extend(
                    (point[player] <= to[player]).then(|| axes.point(&point[0], &point[1])),
                );
            }
            Ok(places)
        };
        let is_near = |one: &[f64; 2], other: &[f64; 2]| {
            (one[player] - other[player]).abs() <= JUMP * axes.size[player]
        };
        let pen = Pen::of_series(player);
        for run in &runs(replies, is_near)? {
            if run.len() == 1 {
                figure.canvas.dots(run, pen.colour, 4.0)
            } else {
                figure.canvas.line(run, pen)
            }
        }
        figure.key(Mark::Line(pen), format!("the best response of {}", game.players.name(player)));
    }
    let teller = Teller::new(letters.clone(), &game.players);
    for (point, moves) in meetings.iter().zip(&found.points) {
        figure.canvas.mark(axes.point(&point[0], &point[1]), Mark::Dot(INK));
        figure.finding(format!(
            "There is an equilibrium at ({}).",
            moves.iter().map(|own| teller.words(&own.number())).join(", ")
        ));
    }
    found
        .descriptions()
        .iter()
        .for_each(|continuum| figure.finding(format!("There are equilibria with {continuum}.")));
    figure.guide("A curve is left out where no move is best, or where a whole range is.");
    Ok((kind, figure))
}
