//! Resolves the `options` clauses of a combinatorial game.

use super::Resolver;
use crate::diagnostic::{Span, error};
use crate::eval::code::Node;
use crate::eval::games::{Clauses, OptionsCode, Rules};
use crate::syntax::ast::{Clause, Expr, Label, LabelKind, Name, Roster, Statement, StatementKind};

#[derive(Default)]
pub(super) struct OptionsDraft {
    shared: Option<(Node, Span)>,
    left: Option<(Node, Span)>,
    right: Option<(Node, Span)>,
    pub picture: Option<(Node, Span)>,
    is_broken: bool,
}

impl Resolver<'_> {
    pub(super) fn options_clause(
        &mut self,
        draft: &mut OptionsDraft,
        side: Option<&Name>,
        body: &[Statement],
        options: &Expr,
        span: Span,
    ) {
        let players = body.iter().find_map(|statement| match &statement.kind {
            StatementKind::Clause(Clause::Players(Roster::Listed(labels))) => Some(&labels[..]),
            _ => None,
        });
        let place_of = |side: &Name| {
            let is_it =
                |label: &Label| matches!(&label.kind, LabelKind::Name(own) if *own == side.text);
            let named = players.unwrap_or_default().iter().position(is_it);
            named.or_else(|| ["left", "right"].iter().position(|own| *own == side.text))
        };
        let (place, what) = match side.map(|side| (side, place_of(side))) {
            None => (&mut draft.shared, "`options`"),
            Some((_, Some(0))) => (&mut draft.left, "`options left`"),
            Some((_, Some(_))) => (&mut draft.right, "`options right`"),
            Some((side, None)) => {
                let error =
                    error!(Syntax, "`{}` is not a side of this game", side.text).at(side.span);
                self.report(
                    error.help("write `left` or `right`, or name the sides with `players`"),
                );
                draft.is_broken = true;
                (&mut None, "")
            }
        };
        let options = self.expression(options);
        self.set_once(place, options, what, span);
    }

    pub(super) fn options_rules(&mut self, draft: OptionsDraft, may_draw: bool) -> Option<Rules> {
        let picture = draft.picture.map(|(picture, _)| picture);
        let rules =
            |clauses| Some(Rules::Combinatorial(OptionsCode { clauses, picture, may_draw }));
        let lacks = |side: &str, span| {
            error!(Clauses, "this game gives the options of one side only").at(span).help(format!(
                "add `options {side} = …`, or `options {side} = []` if that side never moves"
            ))
        };
        self.report(match (draft.shared, draft.left, draft.right) {
            _ if draft.is_broken => return None,
            (Some((shared, _)), None, None) => {
                return rules(Clauses::Shared(shared));
            }
            (None, Some((left, _)), Some((right, _))) => {
                return rules(Clauses::Apart([left, right]));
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
