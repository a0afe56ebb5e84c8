//! Resolves the clauses of a strategic game.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::expressions::placed;
use crate::diagnostic::{Span, error};
use crate::eval::code::{Node, NodeKind};
use crate::eval::games::{Beat, Labels, PayoffCode, Placed, Rules, StrategicCode};
use crate::syntax::ast::{Clause, Given, Name, PayoffStyle};

#[derive(Default)]
pub(super) struct StrategicDraft {
    shared_moves: Option<(Node, Span)>,
    own_moves: Vec<(Placed, Node)>,
    payoffs: Option<(PayoffCode, Span)>,
    beats: Vec<Beat>,
}

impl Resolver<'_> {
    pub(super) fn strategic_clause(
        &mut self,
        draft: &mut StrategicDraft,
        clause: &Clause,
        span: Span,
    ) {
        match clause {
            Clause::Moves(None, roster) => {
                let moves = self.roster(roster, "move");
                self.set_once(&mut draft.shared_moves, moves, "`moves` for every player", span);
            }
            Clause::Moves(Some(owner), roster) => {
                let owner = placed(owner);
                if let Some((first, _)) =
                    draft.own_moves.iter().find(|(other, _)| other.value == owner.value)
                {
                    self.report(
                        error!(
                            DefinedTwice,
                            "the moves of `{}` are given twice",
                            owner.value.label()
                        )
                        .at(owner.span)
                        .related(first.span, "first here"),
                    );
                }
                draft.own_moves.push((owner, self.roster(roster, "move")));
            }
            Clause::Payoffs(style, given) => {
                let payoffs = self.payoffs(*style, given, span);
                self.set_once(&mut draft.payoffs, payoffs, "its payoffs", span);
            }
            Clause::Beats(winner, losers, margin) => {
                let margin = margin.as_ref().map(|margin| self.expression(margin));
                draft.beats.push(Beat {
                    winner: placed(winner),
                    losers: losers.iter().map(placed).collect(),
                    margin,
                });
            }
            _ => {}
        }
    }

    fn payoffs(&mut self, style: PayoffStyle, given: &Given, span: Span) -> PayoffCode {
        match given {
            Given::Value(table) => PayoffCode::Table(style, self.expression(table)),
            Given::Rule(parameters, body) => {
                let head = parameters
                    .first()
                    .zip(parameters.last())
                    .map_or(span, |(first, last)| first.name.span.to(last.name.span));
                let name = Name {
                    text: if style.is_cost { "costs" } else { "payoffs" }.into(),
                    span: head,
                };
                PayoffCode::Rule(style, self.closure(&name, parameters, body, head))
            }
        }
    }

    pub(super) fn strategic_rules(&mut self, draft: StrategicDraft, name: &Name) -> Option<Rules> {
        let StrategicDraft { shared_moves, own_moves, payoffs, beats } = draft;
        let shared_moves = shared_moves.map(|(moves, _)| moves);
        let payoffs = match (payoffs, beats.first()) {
            (Some((payoffs, _)), None) => payoffs,
            (None, Some(_)) => {
                self.check_beats(&beats, shared_moves.as_ref(), own_moves.is_empty());
                PayoffCode::Beats(beats)
            }
            (Some((_, span)), Some(beat)) => {
                let both = error!(Clauses, "a game has either `beats` or `payoffs`, not both")
                    .at(span.max(beat.winner.span));
                self.report(both.related(span.min(beat.winner.span), "the other is here"));
                return None;
            }
            (None, None) => {
                self.report(
                    error!(Clauses, "the game `{}` has moves but no payoffs", name.text)
                        .at(name.span)
                        .help("add `payoffs`, `costs` or lines such as `rock beats scissors`"),
                );
                return None;
            }
        };
        Some(Rules::Strategic(StrategicCode { shared_moves, own_moves, payoffs }))
    }

    fn check_beats(&mut self, beats: &[Beat], shared_moves: Option<&Node>, is_shared: bool) {
        let mut pairs = FxHashMap::default();
        for (winner, loser) in
            beats.iter().flat_map(|beat| beat.losers.iter().map(|loser| (&beat.winner, loser)))
        {
            let first = winner.value.label();
            let second = loser.value.label();
            let span = winner.span.to(loser.span);
            let pair = ((&winner.value).min(&loser.value), (&winner.value).max(&loser.value));
            let fault = match pairs.insert(pair, (&winner.value, span)) {
                _ if winner.value == loser.value => {
                    error!(Contradiction, "`{first}` cannot beat itself")
                        .help("a move ties with itself")
                }
                Some((same, earlier)) if *same == winner.value => {
                    error!(DefinedTwice, "`{first} beats {second}` is stated twice")
                        .related(earlier, "first here")
                }
                Some((_, earlier)) => {
                    error!(Contradiction, "`{first}` and `{second}` cannot each beat the other")
                        .related(earlier, format!("`{second}` beats `{first}` here"))
                        .help("state each pair once; a negative `by` reverses the win")
                }
                None => continue,
            };
            self.report(fault.at(span));
        }
        let mentions = beats.iter().flat_map(Beat::mentions);
        match shared_moves.map(|moves| &moves.kind) {
            Some(NodeKind::Constant(listed)) if is_shared => {
                let Ok(moves) = Labels::of(listed, "move") else { return };
                for mention in mentions {
                    if let Err(unknown) = moves.find(&mention.value, "move") {
                        self.report(unknown.at(mention.span));
                    }
                }
            }
            None if is_shared => self.check_mentions(mentions),
            _ => {}
        }
    }
}
