//! An answer that gives each move a payoff, which for a chart is drawn as a win rate.

use std::rc::Rc;

use super::figures::bars::if_asked;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::answers::Answer;
use crate::library::shared::request::{Plot, Request};
use crate::library::shared::wording::best_first;
use crate::math::{Budget, Rational};
use crate::render::figures::bars::{Bar, Group, bars, win_rates};

pub struct Ranking<Layout> {
    pub game: Rc<Strategic>,
    pub player: usize,
    pub payoffs: Vec<Rational>,
    /// This ends the figure's title: "against best play".
    pub opposition: &'static str,
    pub layout: Layout,
}

impl<Layout: Fn(&Strategic, usize, &[Rational]) -> Document + 'static> Answer for Ranking<Layout> {
    fn layout(&self, _: &Value) -> Document {
        (self.layout)(&self.game, self.player, &self.payoffs)
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        let Self { game, player, payoffs, opposition, .. } = self;
        let bar = |choice| Bar::new(game.moves[*player].name(choice), (&payoffs[choice]).into());
        if_asked(request, || {
            let ranked = best_first(payoffs).into_iter().map(bar).collect();
            Ok(if game.is_chart() {
                win_rates(&format!("{}: win rates {opposition}", game.name), ranked)
            } else {
                let group = Group { name: String::new(), bars: ranked };
                bars(&format!("{}: payoffs {opposition}", game.name), vec![group], false)
            })
        })
    }
}
