//! Lowers `payoffs(x, y) = …` by calling the rule for every cell, and reads what a cell holds.

use std::fmt::Display;
use std::rc::Rc;

use super::strategic::{StrategicCode, check_size, profile_name, too_large};
use super::{Labels, Lowering};
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{At, Diagnostic, Result, Span, error, warning};
use crate::eval::code::{Closure, Node, NodeKind};
use crate::eval::machine::{Machine, QuickRule};
use crate::eval::value::Value;
use crate::math::{Matrix, Rational};
use crate::model::profiles::{all_profiles, multiset_count, next_multiset, next_profile};
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::syntax::ast::{PayoffForm, PayoffStyle};

/// This bounds the moves handed to a rule over all its calls, which matters with thousands of
/// players.
const MAX_ARGUMENTS: usize = 2_000_000_000;
/// Up to this many profiles, a symmetric rule is checked not to depend on the order of the others.
const MOST_CHECKED_PROFILES: usize = 200_000;
const CALLS_PER_REPORT: u64 = 1024;

/// Warns of `[from, to]` where an interval may be meant. `clause` is what would list the two moves.
pub fn just_two_moves<T: Display>(from: T, to: T, clause: &str) -> Diagnostic {
    warning!(Suspicious, "this gives just two moves, {from} and {to}").help(format!(
        "for every number between them, write `interval({from}, {to})`; for two moves, `{clause} \
         {from}, {to}`"
    ))
}

/// A cost is a payoff negated.
#[inline]
fn signed(number: &Value, style: PayoffStyle) -> Result<Rational> {
    number.exact("a payoff").map(|payoff| if style.is_cost { -payoff } else { payoff.clone() })
}

/// The one number of a cell under `zero_sum` or `symmetric`.
#[inline]
pub(super) fn single_payoff(cell: &Value, style: PayoffStyle) -> Result<Rational> {
    match cell {
        Value::List(items) => {
            let form = if style.form == PayoffForm::ZeroSum { "zero_sum" } else { "symmetric" };
            let error = error!(
                PayoffShape,
                "`{form}` takes one number for each outcome, but this is {}",
                counted(items.len(), "value")
            );
            Err(error.help(format!(
                "leave out `{form}` to give each player's payoff; a decimal takes a point, not a \
                 comma"
            )))
        }
        _ => signed(cell, style),
    }
}

/// Fills in a number for each player.
pub(super) fn each_payoff(
    cell: &Value,
    style: PayoffStyle,
    payoffs: &mut [Rational],
) -> Result<()> {
    let players = payoffs.len();
    let items = match cell {
        Value::List(items) if items.len() == players => items,
        Value::List(items) => {
            return Err(error!(
                PayoffShape,
                "this gives {} for {}",
                counted(items.len(), "payoff"),
                counted(players, "player")
            ));
        }
        _ if cell.is_number() && players == 1 => std::slice::from_ref(cell),
        _ if cell.is_number() => {
            let hint = match players {
                2 => {
                    "give a pair `(a, b)`; or write `zero_sum` before the clause if one's gain is \
                     the other's loss, or `symmetric` if the game looks the same to both"
                }
                _ => {
                    "give a list with a number for each; or write `symmetric` before the clause if \
                     the game looks the same to all (`zero_sum` is for two)"
                }
            };
            return Err(error!(
                PayoffShape,
                "this gives one number, but there are {players} players"
            )
            .help(hint));
        }
        _ => {
            return Err(
                cell.mismatch("the payoffs of an outcome", "a list with a number for each player")
            );
        }
    };
    for (payoff, item) in payoffs.iter_mut().zip(items.iter()) {
        *payoff = signed(item, style)?;
    }
    Ok(())
}

struct Rule<'a> {
    machine: &'a mut Machine,
    function: &'a Value,
    moves: &'a [Labels],
    style: PayoffStyle,
    parameters: Span,
    body: Span,
    calls: u64,
    total: u64,
    quick: QuickRule,
}

#[inline(always)]
fn chosen<'a>(moves: &'a [Labels], profile: &'a [usize]) -> impl Iterator<Item = &'a Value> {
    moves.iter().zip(profile).map(|(moves, &choice)| &moves[choice])
}

impl Rule<'_> {
    #[inline]
    fn count_calls(&mut self, count: u64) -> Result<()> {
        self.calls += count;
        if self.calls % CALLS_PER_REPORT < count {
            self.machine.budget.report("cells", self.calls, Some(self.total))?;
        }
        Ok(())
    }

    fn ask<T>(&mut self, profile: &[usize], read: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        let cell = self.machine.call(
            self.function,
            chosen(self.moves, profile).cloned(),
            self.parameters,
        )?;
        read(&cell).map_err(|error| {
            error.at(self.body).related(
                self.parameters,
                format!("for the moves {}", profile_name(self.moves, profile)),
            )
        })
    }

    #[inline(always)]
    fn single(&mut self, profile: &[usize], payoff: &mut Rational) -> Result<()> {
        self.count_calls(1)?;
        let style = self.style;
        match self.quick.number(chosen(self.moves, profile), payoff, self.machine) {
            Some(()) if style.is_cost => *payoff = -&*payoff,
            Some(()) => {}
            None => *payoff = self.ask(profile, |cell| single_payoff(cell, style))?,
        }
        Ok(())
    }

    fn each(&mut self, profile: &[usize], payoffs: &mut [Rational]) -> Result<()> {
        self.count_calls(1)?;
        let style = self.style;
        if self.quick.numbers(chosen(self.moves, profile), payoffs, self.machine).is_none() {
            return self.ask(profile, |cell| each_payoff(cell, style, payoffs));
        }
        if style.is_cost {
            payoffs.iter_mut().for_each(|payoff| *payoff = -&*payoff);
        }
        Ok(())
    }

    /// Makes a row for each of the first player's moves. `advance` steps through what the others
    /// do.
    fn first_view(
        &mut self,
        columns: usize,
        mut advance: impl FnMut(&mut [usize]) -> bool,
    ) -> Result<Matrix> {
        let rows = self.moves[0].len();
        let mut profile = vec![0; self.moves.len()];
        let mut cells = vec![Rational::ZERO; rows * columns];
        self.total = (rows * columns) as u64;
        let replies = (profile.len() == 2).then(|| Vec::from_iter(self.moves[1].iter().cloned()));
        for (own, row) in cells.chunks_mut(columns).enumerate() {
            if let Some(replies) = &replies {
                self.row_of_two(own, replies, row)?;
                continue;
            }
            profile.fill(0);
            profile[0] = own;
            for cell in row {
                self.single(&profile, cell)?;
                advance(&mut profile[1..]);
            }
        }
        Ok(Matrix::new(rows, columns, cells))
    }

    fn row_of_two(&mut self, own: usize, replies: &[Value], row: &mut [Rational]) -> Result<()> {
        let mut column = 0;
        while column < row.len() {
            let (own_move, rest) = (&self.moves[0][own], &mut row[column..]);
            let filled = self.quick.row(own_move, &replies[column..], rest, self.machine);
            if self.style.is_cost {
                rest[..filled].iter_mut().for_each(|payoff| *payoff = -&*payoff);
            }
            column += filled;
            let unfilled = row.get_mut(column);
            self.count_calls(filled as u64 + u64::from(unfilled.is_some()))?;
            if let Some(payoff) = unfilled {
                let style = self.style;
                *payoff = self.ask(&[own, column], |cell| single_payoff(cell, style))?;
                column += 1;
            }
        }
        Ok(())
    }

    fn symmetric(&mut self, closure: &Closure) -> Result<StrategicGame> {
        let players = self.moves.len();
        let moves = self.moves[0].len();
        let Some(columns) = multiset_count(moves, players - 1)
            .filter(|columns| columns.saturating_mul(moves) <= MAX_PAYOFFS)
        else {
            let (short, long) = ((players - 1).min(moves - 1), (players - 1).max(moves - 1));
            return Err(too_large(
                (1..=short).map(|step| ((long + step) as f64 / step as f64).log10()).sum::<f64>()
                    + (moves as f64).log10(),
            ));
        };
        if (columns * moves).saturating_mul(players) > MAX_ARGUMENTS {
            return Err(error!(
                TooLarge,
                "this game needs {} calls of its rule, each with {}",
                grouped(columns * moves),
                counted(players, "move")
            ));
        }
        let game = StrategicGame::symmetric(
            players,
            self.first_view(columns, |others| next_multiset(others, moves))?,
        );
        // A rest parameter always gets the others' moves in order.
        if players > 2
            && closure.function().signature.rest.is_none()
            && game.profile_count().is_some_and(|count| count <= MOST_CHECKED_PROFILES)
        {
            self.check_order_is_irrelevant(&game)?;
        }
        Ok(game)
    }

    fn check_order_is_irrelevant(&mut self, game: &StrategicGame) -> Result<()> {
        for profile in all_profiles(game.shape()) {
            let mut payoff = game.payoff(0, &profile).clone();
            if !profile[1..].is_sorted() {
                self.single(&profile, &mut payoff)?;
            }
            if payoff != *game.payoff(0, &profile) {
                let mut sorted = profile.clone();
                sorted[1..].sort_unstable();
                let (one, other) =
                    (profile_name(self.moves, &sorted), profile_name(self.moves, &profile));
                let error = error!(
                    Contradiction,
                    "this rule is not symmetric: it gives different payoffs for {one} and {other}"
                )
                .at(self.parameters);
                return Err(error.help(
                    "it must not matter which of the others plays what; `(me, ...others)` gets \
                     their moves in the order of `moves`",
                ));
            }
        }
        Ok(())
    }
}

impl Lowering<'_> {
    /// Checks that a rule fits the players, and that each of them has moves.
    pub(super) fn checked_rule<T>(
        &mut self,
        style: PayoffStyle,
        node: &Node,
        declared: Vec<Option<T>>,
    ) -> Result<(Rc<Closure>, Vec<T>)> {
        let Value::Closure(closure) = self.eval(node)? else {
            unreachable!("a rule is resolved to a closure")
        };
        self.check_parameters(&closure, style).at(node.span)?;
        if let Some(player) = declared.iter().position(Option::is_none) {
            let error =
                error!(Clauses, "the moves of `{}` are not given", self.players.name(player))
                    .at(node.span);
            return Err(error.help("a rule needs a `moves` clause: `moves a, b` or `moves = 1..5`"));
        }
        if style.form == PayoffForm::ZeroSum {
            self.require_two_players("`zero_sum`").at(node.span)?;
        }
        Ok((closure, declared.into_iter().flatten().collect()))
    }

    /// An economist writes an interval as `[0, 100]`, which here is two moves.
    pub(super) fn warn_of_two_ends(&mut self, code: &StrategicCode, rule: &Node) -> Result<()> {
        const LEAST_GAP: i64 = 5;
        let is_bracketed = |node: &&Node| self.machine.sources.text(node.span).starts_with('[');
        let clauses = code.shared_moves.iter().chain(code.own_moves.iter().map(|(_, moves)| moves));
        let pairs =
            clauses.filter(|node| matches!(&node.kind, NodeKind::Constant(_) | NodeKind::List(_)));
        for node in Vec::from_iter(pairs.filter(is_bracketed)) {
            if let [Value::Number(from), Value::Number(to)] =
                &*self.eval(node)?.items("the moves")?
                && to - from >= Rational::whole(LEAST_GAP)
                && let Value::Closure(rule) = self.eval(rule)?
                && self.machine.does_arithmetic(&rule)
            {
                self.machine.warn(Some(just_two_moves(from, to, "moves")), node.span);
            }
        }
        Ok(())
    }

    pub(super) fn rule_game(
        &mut self,
        style: PayoffStyle,
        node: &Node,
        declared: Vec<Option<Labels>>,
    ) -> Result<(Vec<Labels>, StrategicGame)> {
        let (closure, moves) = self.checked_rule(style, node, declared)?;
        let (function, closure) = (Value::Closure(closure.clone()), &closure);
        let shape: Vec<usize> = moves.iter().map(|moves| moves.len()).collect();

        let mut rule = Rule {
            quick: QuickRule::new(closure, moves.len(), self.machine),
            machine: self.machine,
            function: &function,
            moves: &moves,
            style,
            parameters: node.span,
            body: closure.function().body.span,
            calls: 0,
            total: 0,
        };
        if style.form != PayoffForm::Symmetric {
            check_size(shape.iter().copied().chain([shape.len()]))?;
        }
        let model = match style.form {
            PayoffForm::Symmetric => rule.symmetric(closure)?,
            PayoffForm::ZeroSum => StrategicGame::zero_sum(
                rule.first_view(shape[1], |other| next_profile(other, &shape[1..]))?,
            ),
            PayoffForm::EachPlayer => {
                rule.total = shape.iter().product::<usize>() as u64;
                StrategicGame::try_from_cells(shape, |profile, payoffs| {
                    rule.each(profile, payoffs)
                })?
            }
        };
        Ok((moves, model))
    }

    fn check_parameters(&self, rule: &Closure, style: PayoffStyle) -> Result<()> {
        let signature = &rule.function().signature;
        let players = self.players.len();
        if signature.positions == players
            || signature.positions < players && signature.rest.is_some()
        {
            return Ok(());
        }
        let error = error!(
            PayoffShape,
            "this rule has {}, but the game has {}",
            counted(signature.positions, "parameter"),
            counted(players, "player")
        );
        Err(error.help(match self.code.players {
            Some(_) if style.is_cost && signature.positions == 1 => {
                "give one parameter for each player's move; the bill of a coalition is written \
                 `cost(s) = …`"
            }
            Some(_) => "give one parameter for each player's move, or collect them with `...all`",
            None => "a game has two players unless `players` names others",
        }))
    }
}
