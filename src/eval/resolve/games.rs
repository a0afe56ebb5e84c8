//! Resolves a game's body: its labels, its definitions, and which kind its clauses make it.

use super::coalition::CoalitionDraft;
use super::combinatorial::OptionsDraft;
use super::expressions::label_value;
use super::strategic::StrategicDraft;
use super::{Listed, Resolver, constant};
use crate::diagnostic::{Span, error};
use crate::eval::code::{Block, Node, NodeKind};
use crate::eval::games::sequential::script::Horizon;
use crate::eval::games::{GameCode, GameKind, Labels, two_sides};
use crate::eval::value::Value;
use crate::syntax::ast::{
    Clause, ExprKind, Given, Label, LabelKind, Name, Offer, Parameter, Roster, Statement,
    StatementKind, Step,
};

const HORIZON: &str = "a clause for endless play";

/// The kind of game that the clause belongs to, unless it suits them all.
fn clause_kind(clause: &Clause) -> Option<GameKind> {
    Some(match clause {
        Clause::Players(_) | Clause::EndlessDraws => return None,
        Clause::Moves(..) | Clause::Payoffs(..) | Clause::Beats(..) => GameKind::Strategic,
        Clause::Coalition { .. } => GameKind::Coalition,
        Clause::Play(_) | Clause::Stage(..) | Clause::Discount(_) => GameKind::Sequential,
        Clause::Options(..) | Clause::Show(_) => GameKind::Combinatorial,
    })
}

fn clauses(body: &[Statement]) -> impl Iterator<Item = (&Clause, Span)> {
    body.iter().filter_map(|statement| {
        if let StatementKind::Clause(clause) = &statement.kind {
            Some((clause, statement.span))
        } else {
            None
        }
    })
}

impl Resolver<'_> {
    pub(super) fn game(
        &mut self,
        name: &Name,
        parameters: &[Parameter],
        body: &[Statement],
    ) -> Node {
        self.scope()
            .watched
            .extend(parameters.iter().map(|parameter| ("parameter", vec![parameter.name.clone()])));
        let is_whole =
            !body.iter().any(|statement| matches!(statement.kind, StatementKind::Broken(_)));
        let kind = self.kind_of(name, body, is_whole);
        let decimals = self.decimals.count;
        self.within(body, |resolver, hoisted| {
            resolver.declare_labels(body);
            if kind == Some(GameKind::Sequential)
                && !clauses(body).any(|(clause, _)| matches!(clause, Clause::Players(_)))
            {
                for player in Labels::unnamed_players().names() {
                    resolver.declare_label(&player, Listed { span: name.span, clause: "players" });
                }
            }
            let mut sequential =
                resolver.announce_stages(clauses(body).map(|(clause, _)| clause), is_whole);
            let mut block = Block::default();
            let (mut players, mut horizon) = (None, None);
            let mut strategic = StrategicDraft::default();
            let (mut coalition, mut options) = (CoalitionDraft::default(), OptionsDraft::default());
            for statement in body {
                match &statement.kind {
                    StatementKind::Clause(Clause::Players(roster)) => {
                        let roster = resolver.roster(roster, "player");
                        resolver.set_once(&mut players, roster, "`players`", statement.span);
                    }
                    StatementKind::Clause(Clause::Coalition { is_cost, members, worth }) => {
                        resolver.coalition_clause(
                            &mut coalition,
                            *is_cost,
                            members.as_ref(),
                            worth,
                            statement.span,
                        )
                    }
                    StatementKind::Clause(Clause::Play(steps)) => {
                        resolver.stage_clause(&mut sequential, None, &[], steps, statement.span)
                    }
                    StatementKind::Clause(Clause::Stage(stage, parameters, steps)) => resolver
                        .stage_clause(
                            &mut sequential,
                            Some(stage),
                            parameters,
                            steps,
                            statement.span,
                        ),
                    StatementKind::Clause(Clause::Options(side, listed)) => resolver
                        .options_clause(&mut options, side.as_ref(), body, listed, statement.span),
                    StatementKind::Clause(Clause::Show(picture)) => {
                        let picture = resolver.expression(picture);
                        resolver.set_once(&mut options.picture, picture, "`show`", statement.span)
                    }
                    StatementKind::Clause(Clause::Discount(rate)) => {
                        let rate = Horizon::Discount(resolver.expression(rate));
                        resolver.set_once(&mut horizon, rate, HORIZON, statement.span)
                    }
                    StatementKind::Clause(Clause::EndlessDraws) => {
                        resolver.set_once(&mut horizon, Horizon::Draws, HORIZON, statement.span)
                    }
                    StatementKind::Clause(clause) => {
                        resolver.strategic_clause(&mut strategic, clause, statement.span)
                    }
                    _ => block.statements.extend(resolver.statement(statement, hoisted)),
                }
            }
            if let (Some((Horizon::Draws, span)), Some(GameKind::Strategic | GameKind::Coalition)) =
                (&horizon, kind)
            {
                let error =
                    error!(Clauses, "`endless draws` is for a game with `play` or `options`");
                resolver.report(error.at(*span));
            }
            let horizon = horizon.map_or(Horizon::Ends, |(horizon, _)| horizon);
            let rules = match kind.filter(|_| is_whole) {
                Some(GameKind::Strategic) => resolver.strategic_rules(strategic, name),
                Some(GameKind::Coalition) => {
                    resolver.coalition_rules(coalition, name, players.is_some())
                }
                Some(GameKind::Combinatorial) => {
                    if let Some((Node { kind: NodeKind::Constant(listed), .. }, span)) = &players
                        && listed.length() != Some(2)
                    {
                        resolver.report(two_sides().at(*span));
                    }
                    resolver.options_rules(options, matches!(horizon, Horizon::Draws))
                }
                Some(GameKind::Sequential) => resolver.sequential_rules(sequential, horizon, name),
                None => None,
            };
            let Some(rules) = rules else { return resolver.broken(name.span) };
            let game = GameCode {
                name: name.clone(),
                block,
                players: players.map(|(roster, _)| roster),
                rules,
                has_decimals: resolver.decimals.count > decimals,
            };
            Node::new(NodeKind::Game(Box::new(game)), name.span)
        })
    }

    fn kind_of(&mut self, name: &Name, body: &[Statement], is_whole: bool) -> Option<GameKind> {
        let mut kinds =
            clauses(body).filter_map(|(clause, span)| Some((clause_kind(clause)?, span)));
        let Some((kind, first)) = kinds.next() else {
            if is_whole {
                let empty =
                    error!(Clauses, "the game `{}` does not say how it is played", name.text)
                        .at(name.span);
                self.report(
                    empty.help(
                        "add `payoffs` or `beats`, `coalition` or `cost`, `play`, or `options`",
                    ),
                );
            }
            return None;
        };
        let Some((other, span)) = kinds.find(|(other, _)| *other != kind) else {
            return Some(kind);
        };
        let mixed = error!(
            Clauses,
            "this clause is for a {other} game, but `{}` is a {kind} game", name.text
        )
        .at(span);
        self.report(mixed.related(first, format!("this makes it a {kind} game")));
        None
    }

    /// Keeps a clause that a game may have only once, and reports a second one.
    pub(super) fn set_once<T>(
        &mut self,
        place: &mut Option<(T, Span)>,
        clause: T,
        what: &str,
        span: Span,
    ) {
        match place {
            Some((_, first)) => self.report(
                error!(DefinedTwice, "this game has {what} twice")
                    .at(span)
                    .related(*first, "first here"),
            ),
            None => *place = Some((clause, span)),
        }
    }

    pub(super) fn roster(&mut self, roster: &Roster, noun: &str) -> Node {
        match roster {
            Roster::Computed(expression) => self.expression(expression),
            Roster::Listed(labels) => {
                self.check_distinct(labels, noun);
                labels.iter().for_each(|label| self.decimals.note_label(label));
                constant(
                    Value::list(labels.iter().map(label_value)),
                    labels[0].span.to(labels[labels.len() - 1].span),
                )
            }
        }
    }

    fn declare_labels(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Clause(Clause::Players(Roster::Listed(labels))) => {
                    self.declare_each(labels, "players")
                }
                StatementKind::Clause(Clause::Moves(_, Roster::Listed(labels))) => {
                    self.declare_each(labels, "moves")
                }
                StatementKind::Clause(Clause::Beats(winner, losers, _)) => {
                    self.declare_each([winner].into_iter().chain(losers), "beats")
                }
                StatementKind::Clause(Clause::Payoffs(_, Given::Value(value))) => {
                    if let ExprKind::Table(table) = &value.kind {
                        self.declare_each(
                            table.columns.iter().chain(table.rows.iter().map(|(header, _)| header)),
                            "payoffs",
                        );
                    }
                }
                StatementKind::Clause(Clause::Play(steps) | Clause::Stage(_, _, steps))
                | StatementKind::Step(Step::Together(steps))
                | StatementKind::For(_, _, steps) => self.declare_labels(steps),
                StatementKind::Step(Step::If(branches, otherwise)) => {
                    branches
                        .iter()
                        .map(|(_, steps)| steps)
                        .chain([otherwise])
                        .for_each(|steps| self.declare_labels(steps));
                }
                StatementKind::Step(Step::Pick {
                    offer: Offer::Plain(Roster::Listed(labels)),
                    ..
                }) => self.declare_each(labels, "chooses"),
                StatementKind::Step(Step::Pick { offer: Offer::Weighted(outcomes), .. }) => {
                    self.declare_each(outcomes.iter().map(|(label, _)| label), "chance")
                }
                _ => {}
            }
        }
    }

    fn declare_each<'l>(
        &mut self,
        labels: impl IntoIterator<Item = &'l Label>,
        clause: &'static str,
    ) {
        for label in labels {
            if let LabelKind::Name(name) = &label.kind {
                self.declare_label(name, Listed { span: label.span, clause });
            }
        }
    }
}
