//! The diagnostics of building a sequential game, which say where in play a fault lies.

use itertools::Itertools;

use super::arena::assignments;
use super::growth::LONG_PATH;
use super::knowledge::Situation;
use super::lowering::{Builder, State};
use super::script::{NameId, Pick};
use super::stages::stage_text;
use crate::diagnostic::wording::{counted, grouped, listed};
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::games::{Labels, loop_text};
use crate::eval::value::Value;

const HOW_TO_END: &str = "count the turns in an argument of the stage, and `end` play at a limit";

/// A path that seems endless is shown by this many of its first stages.
const SHOWN_STAGES: usize = 4;

impl Builder<'_> {
    pub(super) fn never_ending(&self) -> Diagnostic {
        let turns = grouped(self.path.len().max(self.stages.len() - 1));
        let first = self.stages.iter().take(SHOWN_STAGES).map(|state| self.state_text(state));
        let path = first.chain(["…".into()]).join(" → ");
        error!(Endless, "play seems never to end, and has gone on for {turns} turns: {path}")
            .help(HOW_TO_END)
    }

    pub(super) fn check_forecast(&self) -> Result<()> {
        let size = self.growth.hopeless_size(self.graph.edge_count(), self.stages.iter());
        let Some(size) = size.filter(|_| !self.has_loops) else { return Ok(()) };
        let error = error!(
            TooLarge,
            "this game is too large to build: it is on course for over 10^{} branches",
            size.min(f64::MAX).log10().floor()
        );
        Err(error.at(self.start.span))
    }

    fn after(&self, picks: &[(NameId, Value)]) -> String {
        let write = |(name, value): &(NameId, Value)| {
            format!("{} = {}", self.start.script.names[*name as usize], value.label())
        };
        assignments(picks, write).map_or("at the start".into(), |picks| format!("after {picks}"))
    }

    fn state_text(&self, (stage, arguments): &State) -> String {
        let signature = &self.start.stage.group.members[*stage].signature;
        stage_text(&signature.name, &arguments[..signature.slots()], self.start.has_decimals)
    }

    /// Adds how far the work had come, or else the path that was being played.
    pub(super) fn placed(&self, mut error: Diagnostic, game: &str) -> Diagnostic {
        let is_own_limit = error.code == Code::TooLarge && error.span == Some(self.start.span);
        let is_descending = self.stages.len() > LONG_PATH && !self.growth.has_finished_a_stage();
        if error.code == Code::Stopped && is_descending {
            error.message += &format!("; {}", self.never_ending().message);
            return error.help(HOW_TO_END);
        }
        if is_own_limit || error.code == Code::Stopped {
            error.message += &format!(
                "; so far `{game}` had {} branches, {} and {}",
                grouped(self.graph.edge_count()),
                counted(self.graph.sets().len(), "information set"),
                counted(self.known.count(), "merged stage")
            );
            let hint = "equal stages merge while nothing is hidden, so carry the state in a \
                        `stage`, with only what still matters; or start later, with `at`";
            return error.maybe_help(is_own_limit.then(|| hint.into()));
        }
        if error.code == Code::Knowledge || self.path.is_empty() && self.stages.len() <= 1 {
            return error;
        }
        let picks = Vec::from_iter(
            self.path
                .iter()
                .filter(|open| open.taken > 0)
                .filter_map(|open| self.sight(open))
                .map(|sight| (sight.name, sight.value)),
        );
        let stage = self.stages.last().filter(|_| self.stages.len() > 1);
        let stage = stage.map_or(String::new(), |state| format!(", in {}", self.state_text(state)));
        error.at(self.start.span).related(self.start.span, format!("{}{stage}", self.after(&picks)))
    }

    /// Reports that the stage at `first` on the path has come round again, with something hidden.
    pub(super) fn hidden_loop(&self, first: usize) -> Diagnostic {
        let states = self.stages.iter().skip(first).chain([&self.stages[first]]);
        let states = loop_text(states.map(|state| self.state_text(state)));
        error!(Endless, "play comes round to a stage while something is still hidden: {states}")
            .help(
                "a stage may recur only where every player has seen everything; `tell` them each \
             hidden value first, or choose in a `together`",
            )
    }

    /// Reports two situations in which a player has seen the same, but which cannot be one
    /// information set.
    pub(super) fn confusion(
        &self,
        pick: &Pick,
        player: usize,
        [first, this]: [Situation; 2],
    ) -> Diagnostic {
        let name = self.players.name(player);
        let [first_moves, moves] =
            [first, this].map(|situation| &self.offers.menus[situation.menu as usize]);
        let is_forgetting = first.last_move != this.last_move;
        let describe = |situation: Situation, moves: &Labels| {
            let after = self.after(&self.observer.picks(situation.history));
            if is_forgetting {
                after
            } else {
                format!("{after}, the moves are {}", listed(moves.names(), "and"))
            }
        };
        let fault = if is_forgetting {
            "their own earlier choices differ"
        } else {
            "has different moves in them"
        };
        let hint = if is_forgetting && pick.is_together && first.span != this.span {
            "a player chooses once in a `together`, so offer pairs, or choose again after it; \
             elsewhere, `tell` them what differs"
                .into()
        } else {
            format!(
                "a player knows only the values that they have seen; `tell {name}: …` one that \
                 differs"
            )
        };
        let error = error!(
            Knowledge,
            "`{name}` has seen the same in two situations, but {fault}: {}; and {}",
            describe(first, first_moves),
            describe(this, moves)
        )
        .at(this.span)
        .help(hint);
        if first.span == this.span {
            error
        } else {
            error.related(first.span, "the first situation")
        }
    }
}
