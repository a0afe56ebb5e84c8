//! Resolves the clauses of a coalition game.

use super::Resolver;
use crate::diagnostic::{Span, error};
use crate::eval::code::Node;
use crate::eval::games::{CoalitionCode, Rules};
use crate::syntax::ast::{Expr, Given, Name};

#[derive(Default)]
pub(super) struct CoalitionDraft {
    /// Whether the first clause is a `cost`, and where it is.
    first: Option<(bool, Span)>,
    lines: Vec<(Node, Node)>,
    rule: Option<(Node, Span)>,
}

impl Resolver<'_> {
    pub(super) fn coalition_clause(
        &mut self,
        draft: &mut CoalitionDraft,
        is_cost: bool,
        members: Option<&Expr>,
        worth: &Given,
        span: Span,
    ) {
        let (first_is_cost, first) = *draft.first.get_or_insert((is_cost, span));
        if first_is_cost != is_cost {
            self.report(
                error!(Clauses, "a game has either `coalition` or `cost`, not both")
                    .at(span)
                    .related(first, "the other is here"),
            );
        }
        let word = if is_cost { "cost" } else { "coalition" };
        match (members, worth) {
            (Some(members), Given::Value(number)) => {
                draft.lines.push((self.expression(members), self.expression(number)))
            }
            (None, Given::Rule(parameters, body))
                if parameters.len() == 1 && !parameters[0].is_rest =>
            {
                let name = Name { text: word.into(), span: parameters[0].name.span };
                let rule = self.closure(&name, parameters, body, name.span);
                let set = &parameters[0].name;
                if self.is_label(&set.text) && !self.used.contains(&set.span) {
                    let player = &set.text;
                    let error = error!(
                        LabelCollision,
                        "`{player}` is a player, but `{word}({player})` is the rule for every \
                         coalition"
                    );
                    self.report(error.at(set.span).help(format!(
                        "write `{word} {{{player}}} = …` for that player alone, or `{word}(_) = \
                         …` for the rule"
                    )));
                }
                self.set_once(&mut draft.rule, rule, "a rule", span);
            }
            _ => {
                let error = error!(
                    Arguments,
                    "a rule for coalitions takes one parameter, the set of players"
                )
                .at(span);
                self.report(error.help(format!(
                    "write `{word}(s) = …` for the rule, or `{word} {{a, b}} = …` for one \
                     coalition"
                )));
            }
        }
    }

    pub(super) fn coalition_rules(
        &mut self,
        draft: CoalitionDraft,
        name: &Name,
        has_players: bool,
    ) -> Option<Rules> {
        if !has_players {
            self.report(
                error!(Clauses, "the game `{}` does not name its players", name.text)
                    .at(name.span)
                    .help("add `players a, b, c`"),
            );
        }
        Some(Rules::Coalition(CoalitionCode {
            is_cost: draft.first?.0,
            lines: draft.lines,
            rule: draft.rule.map(|(rule, _)| rule),
        }))
    }
}
