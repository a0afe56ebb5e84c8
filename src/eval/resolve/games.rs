//! Resolves a game's body: its labels, its definitions, and which kind its clauses make it.

use super::coalition::CoalitionDraft;
use super::combinatorial::OptionsDraft;
use super::expressions::label_value;
use super::sequential::SequentialDraft;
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

/// What the clauses so far have said.
#[derive(Default)]
struct GameDraft {
    players: Option<(Node, Span)>,
    horizon: Option<(Horizon<Node>, Span)>,
    strategic: StrategicDraft,
    coalition: CoalitionDraft,
    sequential: SequentialDraft,
    options: OptionsDraft,
}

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
    body.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Clause(clause) => Some((clause, statement.span)),
        _ => None,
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
            let sequential =
                resolver.announce_stages(clauses(body).map(|(clause, _)| clause), is_whole);
            let mut draft = GameDraft { sequential, ..GameDraft::default() };
            let mut block = Block::default();
            for statement in body {
                match &statement.kind {
                    StatementKind::Clause(clause) => {
                        resolver.clause(&mut draft, clause, body, statement.span)
                    }
                    _ => block.statements.extend(resolver.statement(statement, hoisted)),
                }
            }
            let GameDraft { players, horizon, strategic, coalition, sequential, options } = draft;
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

    fn clause(&mut self, draft: &mut GameDraft, clause: &Clause, body: &[Statement], span: Span) {
        let GameDraft { players, horizon, strategic, coalition, sequential, options } = draft;
        match clause {
            Clause::Players(roster) => {
                let roster = self.roster(roster, "player");
                self.set_once(players, roster, "`players`", span);
            }
            Clause::Coalition { is_cost, members, worth } => {
                self.coalition_clause(coalition, *is_cost, members.as_ref(), worth, span)
            }
            Clause::Play(steps) => self.stage_clause(sequential, None, &[], steps, span),
            Clause::Stage(stage, parameters, steps) => {
                self.stage_clause(sequential, Some(stage), parameters, steps, span)
            }
            Clause::Options(side, listed) => {
                self.options_clause(options, side.as_ref(), body, listed, span)
            }
            Clause::Show(picture) => {
                let picture = self.expression(picture);
                self.set_once(&mut options.picture, picture, "`show`", span)
            }
            Clause::Discount(rate) => {
                let rate = Horizon::Discount(self.expression(rate));
                self.set_once(horizon, rate, HORIZON, span)
            }
            Clause::EndlessDraws => self.set_once(horizon, Horizon::Draws, HORIZON, span),
            _ => self.strategic_clause(strategic, clause, span),
        }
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
                        self.declare_each(table.headers(), "payoffs");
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
