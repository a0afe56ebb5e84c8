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
/// A curve breaks where it moves by more than this share of the figure in one step.
const JUMP: f64 = 0.2;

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
    let reach = meetings
        .iter()
        .flat_map(|point| [&point[0] - &from[0], &point[1] - &from[1]])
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
        let (mut runs, pen) = (vec![Vec::<[f64; 2]>::new()], Pen::of_series(player));
        for step in 0..=STEPS {
            let mut point = [(); 2]
                .map(|()| &from[other] + (&to[other] - &from[other]) * Rational::new(step, STEPS));
            let given = certain(&[(); 2].map(|()| Move::Real((&point[other]).into())));
            let replies = best_moves(game, &given, player, machine)?.points;
            runs.extend(replies.is_empty().then(Vec::new));
            for reply in replies {
                point[player] = number(&reply[0].number())?;
                let place = axes.point(&point[0], &point[1]);
                let is_near = |last: &[f64; 2]| {
                    (last[player] - place[player]).abs() <= JUMP * axes.size[player]
                };
                match runs.last_mut() {
                    _ if point[player] > to[player] => runs.push(Vec::new()),
                    Some(run) if run.last().is_none_or(is_near) => run.push(place),
                    _ => runs.push(vec![place]),
                }
            }
        }
        for run in runs.iter().filter(|run| !run.is_empty()) {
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
