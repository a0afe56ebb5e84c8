//! The answer of `replicator`: how the shares of a population change over time.

use itertools::chain;

use super::layout::MOST_COLUMNS;
use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::library::shared::answers::Answer;
use crate::library::shared::request::{FigureKind, Plot, Request, fitting};
use crate::library::shared::series::{Samples, Series, rows, series};
use crate::library::strategic::figures::paths::paths;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::render::figures::lines::{Lines, lines};
use crate::render::left_out;
use crate::render::numbers::{decimal, percentage};

/// One sample in this many is printed.
const PRINTED_EVERY: usize = 10;

pub struct Population {
    pub moves: Labels,
    pub start: Mix,
    /// Each time after the start comes with the mix at that time.
    pub samples: Samples,
}

impl Answer for Population {
    fn layout(&self, _: &Value) -> Document {
        let line = |(time, mix): &(Rational, Value)| {
            let shares = rows(mix).take(MOST_COLUMNS).filter_map(|(_, share)| share.as_rational());
            chain([decimal(time)], shares.map(|share| percentage(&share)))
                .map(Cell::number)
                .collect()
        };
        let start = (Rational::ZERO, self.moves.paired(&self.start));
        let printed = chain([&start], &self.samples).step_by(PRINTED_EVERY);
        let header = chain(["time".into()], self.moves.names().take(MOST_COLUMNS));
        let table = Document::default().table(header, printed.map(line));
        left_out(table, self.moves.len(), MOST_COLUMNS, "moves").caption(format!(
            "Approximate. The result has {} points in time, of which every tenth is shown.",
            self.samples.len()
        ))
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        Some(
            Trajectories::new(std::slice::from_ref(&self.samples), Some(&self.moves))
                .and_then(|drawn| drawn.plot(request)),
        )
    }
}

/// One or more populations, to be drawn in one figure.
pub struct Trajectories(Series);

impl Trajectories {
    pub fn new(runs: &[Samples], moves: Option<&Labels>) -> Result<Self> {
        series(runs, moves).map(Self)
    }

    pub fn kinds(&self) -> Vec<FigureKind> {
        let is_complete = self.0.iter().flat_map(|(_, lines)| lines).flatten().all(Option::is_some);
        fitting([
            (FigureKind::Triangle, self.0.len() == 3 && is_complete),
            (FigureKind::Shares, true),
        ])
    }

    pub fn plot(self, request: &Request) -> Result<Plot> {
        let kind = request.choose(&self.kinds())?;
        if kind == FigureKind::Shares {
            let shares = Lines {
                series: self.0,
                parameter: "time".into(),
                are_shares: true,
                ..Lines::default()
            };
            return Ok((kind, lines("How the population drifts", shares)));
        }
        let (moves, by_move): (Vec<_>, Vec<_>) = self.0.into_iter().unzip();
        let path = |run: usize| {
            let shares = |time: usize| {
                by_move
                    .iter()
                    .flat_map(|lines| &lines[run][time])
                    .map(|[_, share]| share.to_f64())
                    .collect()
            };
            (0..by_move[0][run].len()).map(shares).collect()
        };
        Ok((kind, paths(&moves, &Vec::from_iter((0..by_move[0].len()).map(path)))))
    }
}
