//! Resolves the `options` clauses of a combinatorial game.

use super::Resolver;
use crate::diagnostic::{Span, error};
use crate::eval::code::Node;
use crate::eval::games::{OptionsCode, Rules};
use crate::syntax::ast::{Expr, Side};

#[derive(Default)]
pub(super) struct OptionsDraft {
    shared: Option<(Node, Span)>,
    left: Option<(Node, Span)>,
    right: Option<(Node, Span)>,
    pub picture: Option<(Node, Span)>,
}

impl Resolver<'_> {
    pub(super) fn options_clause(
        &mut self,
        draft: &mut OptionsDraft,
        side: Option<Side>,
        options: &Expr,
        span: Span,
    ) {
        let (place, what) = match side {
            None => (&mut draft.shared, "`options`"),
            Some(Side::Left) => (&mut draft.left, "`options left`"),
            Some(Side::Right) => (&mut draft.right, "`options right`"),
        };
        let options = self.expression(options);
        self.set_once(place, options, what, span);
    }

    pub(super) fn options_rules(
        &mut self,
        draft: OptionsDraft,
        players: Option<Span>,
    ) -> Option<Rules> {
        if let Some(span) = players {
            let error = error!(Clauses, "a game with `options` does not name its players").at(span);
            self.report(error.help("its two sides are always `left` and `right`"));
        }
        let lacks = |side: &str, span| {
            error!(Clauses, "this game gives the options of one side only").at(span).help(format!(
                "add `options {side} = …`, or `options {side} = []` if that side never moves"
            ))
        };
        self.report(match (draft.shared, draft.left, draft.right) {
            (Some((shared, _)), None, None) => {
                return Some(Rules::Combinatorial(OptionsCode::Shared(shared)));
            }
            (None, Some((left, _)), Some((right, _))) => {
                return Some(Rules::Combinatorial(OptionsCode::Apart([left, right])));
            }
            (Some((_, shared)), Some((_, span)), _) | (Some((_, shared)), _, Some((_, span))) => {
                error!(
                    Clauses,
                    "a game has either `options` for both sides or options for each, not both"
                )
                .at(span)
                .related(shared, "these are for both sides")
            }
            (None, Some((_, span)), None) => lacks("right", span),
            (None, None, Some((_, span))) => lacks("left", span),
            (None, None, None) => return None,
        });
        None
    }
}
