//! The core of a three-player game, drawn on the triangle of its imputations.

use crate::diagnostic::wording::listed;
use crate::eval::games::Coalitional;
use crate::library::coalition::wording::Terms;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::model::coalition::{Allocation, CoalitionGame};
use crate::render::figures::Figure;
use crate::render::figures::canvas::Point;
use crate::render::figures::pens::{BLUE, GREY, INK, Mark, PALE_BLUE, Pen, VERMILION};
use crate::render::figures::text::{Anchor, Text, name};
use crate::render::figures::triangle::{SIDE, Triangle};
use itertools::Itertools;

const BOUND: Pen = Pen::new(GREY, 1.2).dashed();
/// A point more than this many sides outside the triangle would shrink it to a speck.
const FURTHEST: i64 = 5;

/// What each player is worth alone, and what they gain by all joining.
pub struct Imputations {
    alone: [Rational; 3],
    surplus: Rational,
}

impl Imputations {
    /// Fails where they make no triangle that can be seen together with the Shapley value.
    pub fn of(model: &CoalitionGame, shapley: &[Rational]) -> Option<Self> {
        let alone =
            (model.players() == 3).then(|| [0, 1, 2].map(|player| model.worth(&[player])))?;
        let surplus = model.total_worth() - alone.iter().sum::<Rational>();
        let is_near = |player: usize| {
            (&shapley[player] - &alone[player]).abs() <= &surplus * Rational::whole(FURTHEST)
        };
        (surplus.is_positive() && (0..3).all(is_near)).then_some(Self { alone, surplus })
    }

    fn share(&self, player: usize, amount: &Rational) -> f64 {
        ((amount - &self.alone[player]) / &self.surplus).to_f64()
    }

    fn shares(&self, split: &[Rational]) -> [f64; 3] {
        [0, 1, 2].map(|player| self.share(player, &split[player]))
    }
}

/// These are in the model's terms, where a cost is a negative gain.
pub struct Solutions {
    pub vertices: Vec<Allocation>,
    pub shapley: Allocation,
    pub nucleolus: Option<Allocation>,
}

pub fn core(
    game: &Coalitional,
    model: &CoalitionGame,
    imputations: &Imputations,
    solutions: &Solutions,
) -> Figure {
    let mut figure = Figure::new(format!("{}: the core", game.name));
    let reach = imputations
        .shares(&solutions.shapley)
        .into_iter()
        .map(|share| (-share).max(0.0))
        .sum::<f64>();
    let triangle = Triangle { side: SIDE / (1.0 + reach) };
    let point = |split: &Allocation| triangle.point(&imputations.shares(split));
    let written = |split: &Allocation| {
        format!("({})", split.iter().map(|share| game.worth_text(share)).join(", "))
    };
    let players = Vec::from_iter(game.players.iter().map(player_title));
    let corners = [0, 1, 2].map(|corner| {
        let mut split = imputations.alone.to_vec();
        split[corner] += &imputations.surplus;
        written(&split)
    });

    let mut outline: Vec<Point> = solutions.vertices.iter().map(point).collect();
    let centre = [0, 1]
        .map(|axis| outline.iter().map(|corner| corner[axis] / outline.len() as f64).sum::<f64>());
    let angle = |[x, y]: &Point| (y - centre[1]).atan2(x - centre[0]);
    outline.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
    let bounds = pair_bounds(game, model, imputations, &triangle);
    bounds.iter().for_each(|(ends, _)| figure.canvas.line(ends, BOUND));
    triangle.draw(&mut figure.canvas, &players, &corners);
    match outline[..] {
        [] => figure.finding("The core is empty."),
        [only] => {
            figure.canvas.dots(&[only], BLUE, 26.0);
            figure.canvas.dots(&[only], PALE_BLUE, 23.0);
            figure.key(Mark::Square(PALE_BLUE, BLUE), "the core, at the centre of the disc");
            figure
                .finding(format!("The core is the one point {}.", written(&solutions.vertices[0])));
        }
        [_, _] => {
            figure.canvas.line(&outline, Pen::new(BLUE, 5.0));
            figure.key(Mark::Line(Pen::new(BLUE, 5.0)), "the core");
            let [from, to] = [0, 1].map(|end| written(&solutions.vertices[end]));
            figure.finding(format!("The core is the segment from {from} to {to}."));
        }
        _ => {
            figure.canvas.polygon(&outline, PALE_BLUE, Some(Pen::new(BLUE, 1.5)));
            figure.key(Mark::Square(PALE_BLUE, BLUE), "the core");
            figure.finding(format!(
                "The core has the vertices {}.",
                listed(solutions.vertices.iter().map(written), "and")
            ));
        }
    }
    let marked = [
        (Some(&solutions.shapley), Mark::Diamond(VERMILION), "Shapley value"),
        (solutions.nucleolus.as_ref(), Mark::Dot(INK), "nucleolus"),
    ];
    for (split, mark, what) in marked {
        let Some(split) = split else { continue };
        figure.canvas.mark(point(split), mark);
        figure.key(mark, format!("the {what}"));
        figure.finding(format!("The {what} is {}.", written(split)));
    }
    for (ends, label) in bounds.iter().rev() {
        // The label goes outside the triangle, at an end that lies on one of its sloping sides.
        let beside = |([x, y], shift): (Point, f64)| {
            let (outwards, anchor) =
                if x < triangle.side / 2.0 { (-1.0, Anchor::End) } else { (1.0, Anchor::Start) };
            ([x + outwards * (12.0 + shift), y - 4.0 + shift], anchor)
        };
        let ends = ends.iter().filter(|[_, y]| *y < triangle.corner(1)[1] - 0.01);
        let places = [0.0, 14.0, 28.0]
            .into_iter()
            .flat_map(|shift| ends.clone().map(move |&end| (end, shift)));
        figure.canvas.place(&Text::new(label).faint(), places.map(beside));
    }
    if !bounds.is_empty() {
        figure.key(Mark::Line(BOUND), "where a pair does just as well by itself");
    }
    let Terms { get: verb, gain, .. } = game.terms();
    figure.finding(format!(
        "Each point lists what {} {verb}.",
        listed(players.iter().map(|player| name(player)), "and")
    ));
    figure.guide(format!("At a corner, that player has the whole {gain} from cooperating."));
    figure
}

/// The lines across the triangle at which a pair gets exactly its worth, and their labels.
fn pair_bounds(
    game: &Coalitional,
    model: &CoalitionGame,
    imputations: &Imputations,
    triangle: &Triangle,
) -> Vec<([Point; 2], String)> {
    let bound = |(outsider, pair): (usize, [usize; 2])| {
        let worth = model.worth(&pair);
        let share = imputations.share(outsider, &(model.total_worth() - &worth));
        let [one, other] = pair.map(|player| name(&player_title(&game.players[player])));
        let label = format!("{one} + {other} = {}", game.worth_text(&worth));
        (0.0 < share && share < 1.0).then(|| (triangle.level(outsider, share), label))
    };
    [[1, 2], [0, 2], [0, 1]].into_iter().enumerate().filter_map(bound).collect()
}
