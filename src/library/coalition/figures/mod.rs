//! The figures of a coalition game.

mod core;

use self::core::{self as drawing, Imputations, Solutions};
use super::solved;
use crate::diagnostic::Result;
use crate::eval::Call;
use crate::eval::games::Coalitional;
use crate::library::shared::request::{FigureKind, Request, fitting};
use crate::model::coalition::Allocation;
use crate::render::figures::Figure;
use crate::render::figures::bars::{self, Bar, Group};
use crate::solve::coalition::core::vertices;
use crate::solve::coalition::{nucleolus, power};

/// A figure should come at once, so it has the nucleolus of this many players at most.
const MOST_PLAYERS: usize = 16;

pub fn draw(
    game: &Coalitional,
    request: &Request,
    call: &mut Call,
) -> Result<(FigureKind, Figure)> {
    let model = game.model(call.machine)?;

    let shapley = solved(call, game, power::shapley)?;
    let imputations = Imputations::of(model, &shapley);
    let kind = request
        .choose(&fitting([(FigureKind::Core, imputations.is_some()), (FigureKind::Bars, true)]))?;
    let is_small = model.players() <= MOST_PLAYERS;
    let nucleolus = if is_small { solved(call, game, nucleolus::nucleolus)? } else { None };
    let nucleolus = nucleolus.map(|found| found.into_inner().allocation);
    if let (FigureKind::Core, Some(imputations)) = (kind, &imputations) {
        let solutions = Solutions {
            vertices: vertices(model, None, call.budget())?.into_inner().list,
            shapley,
            nucleolus,
        };
        return Ok((kind, drawing::core(game, model, imputations, &solutions)));
    }
    let group = |name: &str, split: &Allocation| Group {
        name: name.into(),
        bars: game
            .players
            .names()
            .zip(split)
            .map(|(name, share)| Bar::new(name, game.signed(share).into()))
            .collect(),
    };
    let mut groups = vec![group("Shapley value", &shapley)];
    groups.extend(nucleolus.iter().map(|split| group("nucleolus", split)));
    let title = format!("{}: what each player {}", game.name, game.terms().gets);
    let mut figure = bars::bars(&title, groups, false);
    match (is_small, &nucleolus) {
        (false, _) => figure.finding("The nucleolus is left out, because the game is large."),
        (true, None) => figure.finding("There is no nucleolus, since the players do better alone."),
        _ if model.players() == 3 && imputations.is_none() => {
            figure.finding(
                "The players gain too little by cooperating for the triangle of imputations to be \
                 drawn.",
            );
        }
        _ => {}
    }
    Ok((kind, figure))
}
