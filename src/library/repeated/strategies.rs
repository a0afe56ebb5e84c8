//! The user's strategies as the solver's machines. A function's state is the whole history.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::games::sequential::assignments;
use crate::eval::games::{Labels, Moves, check_size};
use crate::eval::value::Automaton;
use crate::eval::{Call, Value};
use crate::library::shared::arguments::distribution;
use crate::library::shared::letters::Teller;
use crate::math::algebra::Formula;
use crate::model::mix::Mix;
use crate::solve::repeated::{State, Strategies};

/// Between samples, an automaton's states are forgotten once there are more than this.
const MOST_KEPT_STATES: usize = 10_000;

// These hints show the form of each function that a user supplies.
const FUNCTION_FORM: &str =
    "a strategy is `(mine, theirs) => move`, on the two lists of past moves";
const PLAY_FORM: &str = "an automaton's `play` is `state => move`";
const NEXT_FORM: &str = "an automaton's `next` is `(state, mine, theirs) => state`";

pub struct Strategy {
    /// Messages call the strategy by this title.
    pub title: String,
    pub value: Value,
    /// Errors are placed on the argument for this parameter.
    pub parameter: &'static str,
}

impl Strategy {
    pub fn new(
        call: &Call,
        parameter: &'static str,
        value: &Value,
        name: Option<String>,
    ) -> Result<Self> {
        let title = match name {
            Some(name) => format!("the strategy `{name}`"),
            None => format!(
                "the {} strategy",
                if matches!(parameter, "s1" | "first") { "first" } else { "second" }
            ),
        };
        if !value.is_function() && !matches!(value, Value::Automaton(_)) {
            let error = value.mismatch(&title, "a function or an automaton");
            let hint =
                format!("to play that in every round, write `(mine, theirs) => {}`", value.brief());
            return Err(call.blame(parameter, error.help(hint)));
        }
        Ok(Self { title, value: value.clone(), parameter })
    }

    /// Reads the arguments for these two parameters.
    pub fn both(call: &Call, parameters: [&'static str; 2]) -> Result<[Self; 2]> {
        let [first, second] = parameters.map(|parameter| {
            Self::new(call, parameter, call.value(parameter), call.value(parameter).own_name())
        });
        Ok([first?, second?])
    }

    /// Reads the argument `strategies`.
    pub fn named(call: &Call) -> Result<(Labels, Vec<Self>)> {
        let hint = "name each: `{fair: tit_for_tat, mean: always_defect}`";
        let named = call.get("strategies", Value::entries).map_err(|error| error.help(hint))?;
        let names = call.get("strategies", |value, _| Labels::of(value, "strategy"))?;
        check_size([names.len(), names.len(), 2].into_iter())?;
        let strategy =
            |(name, value): (&Value, _)| Self::new(call, "strategies", value, Some(name.label()));
        Ok((names, named.iter().map(strategy).collect::<Result<_>>()?))
    }

    /// Only an automaton can play for ever.
    pub fn need_automaton(&self, call: &Call) -> Result<()> {
        if let Value::Automaton(_) = self.value {
            return Ok(());
        }
        let error = error!(
            NotApplicable,
            "{} is a function of the whole history, so it cannot play for ever", self.title
        );
        Err(call.blame(self.parameter, error.help("give `rounds`, or write it as an `automaton`")))
    }

    /// Says whose function failed. `form` is the hint where it could not even be called.
    fn fault(&self, mut error: Diagnostic, round: Option<usize>, form: &str) -> Diagnostic {
        if error.code == Code::Stopped {
            return error;
        }
        let when = round.map_or(String::new(), |round| format!(" in round {round}"));
        error.message = format!("{} fails{when}: {}", self.title, error.message);
        let is_misshapen = error.code == Code::Arguments && error.calls == 0;
        error.maybe_help(is_misshapen.then(|| form.into()))
    }
}

/// The states that one strategy has been in.
#[derive(Default)]
struct States {
    /// An automaton's states are values, numbered in the order in which they were reached.
    values: IndexSet<Value, FxBuildHasher>,
    mixes: FxHashMap<State, Mix>,
    next: FxHashMap<(State, usize, usize), State>,
    /// A function's states are histories. Entry k is state k + 1: the state before it, and the
    /// player's own move and the other's.
    histories: Vec<(State, [usize; 2])>,
}

pub struct Pair<'a, 'c> {
    call: &'a mut Call<'c>,
    moves: &'a [Labels],
    strategies: [&'a Strategy; 2],
    states: [States; 2],
}

impl<'a, 'c> Pair<'a, 'c> {
    pub fn new(call: &'a mut Call<'c>, moves: &'a [Labels], strategies: [&'a Strategy; 2]) -> Self {
        let states = strategies.map(|strategy| match &strategy.value {
            Value::Automaton(automaton) if let Automaton::Custom { start, .. } = &**automaton => {
                States { values: IndexSet::from_iter([start.clone()]), ..States::default() }
            }
            _ => States::default(),
        });
        Self { call, moves, strategies, states }
    }

    fn history(&self, player: usize, state: State) -> Vec<[&Value; 2]> {
        let round =
            |state: State| self.states[player].histories.get((state as usize).checked_sub(1)?);
        let rounds = std::iter::successors(round(state), |(before, _)| round(*before));
        let mut history = Vec::from_iter(rounds.map(|(_, [mine, theirs])| {
            [&self.moves[player][*mine], &self.moves[1 - player][*theirs]]
        }));
        history.reverse();
        history
    }

    /// What a function or a custom automaton says that it plays.
    fn ask(&mut self, player: usize, state: State, round: usize) -> Result<Value> {
        let (strategy, span) = (self.strategies[player], self.call.span);
        if let Value::Automaton(automaton) = &strategy.value
            && let Automaton::Custom { play, .. } = &**automaton
        {
            let value = self.states[player].values[state as usize].clone();
            let answer = self.call.machine.call(play, [value], span);
            return answer.map_err(|error| strategy.fault(error, Some(round), PLAY_FORM));
        }
        let history = self.history(player, state);
        let lists = [0, 1].map(|side| Value::list(history.iter().map(|moves| moves[side])));
        let answer = self.call.machine.call(&strategy.value, lists, span);
        answer.map_err(|error| strategy.fault(error, Some(round), FUNCTION_FORM))
    }

    /// Says when the strategy gave what is no mix.
    fn misplayed(
        &self,
        mut error: Diagnostic,
        player: usize,
        state: State,
        round: usize,
    ) -> Diagnostic {
        let Strategy { title, parameter, .. } = self.strategies[player];
        let past = |[mine, theirs]: &[&Value; 2]| format!("({}, {})", mine.label(), theirs.label());
        let situation = match self.states[player].values.get_index(state as usize) {
            Some(value) => format!(", in the state {}", value.brief()),
            None => assignments(&self.history(player, state), past).map_or(String::new(), |past| {
                format!(", after its own and the other's moves {past}")
            }),
        };
        error.message = format!("{title} fails in round {round}{situation}: {}", error.message);
        self.call.blame(*parameter, error)
    }
}

impl Strategies for Pair<'_, '_> {
    type Error = Diagnostic;

    fn mix(&mut self, player: usize, state: State, round: usize) -> Result<Mix> {
        let moves = &self.moves[player];
        let automaton = match &self.strategies[player].value {
            Value::Automaton(automaton) => Some(&**automaton),
            _ => None,
        };
        match (automaton, self.states[player].mixes.get(&state)) {
            (_, Some(known)) => Ok(known.clone()),
            (Some(Automaton::Stock(stock)), _) if moves.len() > 1 => {
                Ok(stock.mix(state, moves.len()))
            }
            (Some(Automaton::Stock(stock)), _) => Err(error!(
                NotApplicable,
                "`{}` needs two moves, to cooperate and to defect", stock.name
            )),
            _ => {
                let answer = self.ask(player, state, round)?;
                let mix =
                    distribution(&answer, moves, "its mix", |label| moves.find(label, "move"))
                        .map_err(|error| self.misplayed(error, player, state, round))?;
                self.states[player].mixes.extend(automaton.map(|_| (state, mix.clone())));
                Ok(mix)
            }
        }
    }

    fn shares(&mut self, player: usize, state: State, round: usize) -> Result<Vec<Formula>> {
        match self.mix(player, state, round) {
            Err(error) if error.is_for_letters() => {}
            mix => return Ok(mix?.iter().map(Formula::from).collect()),
        }
        let (answer, moves) = (self.ask(player, state, round)?, &self.moves[player]);
        let teller = Teller::new(self.call.letters(), moves);
        let lottery = teller.lottery(&answer, &Moves::Listed(moves.clone()), "its mix");
        let mut shares = vec![Formula::ZERO; moves.len()];
        for (own, share) in lottery.map_err(|error| self.misplayed(error, player, state, round))? {
            shares[own.place()] = share;
        }
        Ok(shares)
    }

    fn next(&mut self, player: usize, state: State, mine: usize, theirs: usize) -> Result<State> {
        let strategy = self.strategies[player];
        let states = &mut self.states[player];
        let Value::Automaton(automaton) = &strategy.value else {
            states.histories.push((state, [mine, theirs]));
            return Ok(states.histories.len() as State);
        };
        match (&**automaton, states.next.get(&(state, mine, theirs))) {
            (_, Some(known)) => Ok(*known),
            (Automaton::Stock(stock), _) => Ok(stock.next(state, mine, theirs)),
            (Automaton::Custom { next, .. }, _) => {
                let arguments = [
                    &states.values[state as usize],
                    &self.moves[player][mine],
                    &self.moves[1 - player][theirs],
                ];
                let after =
                    self.call.machine.call(next, arguments.map(Value::clone), self.call.span);
                let after = after.map_err(|error| strategy.fault(error, None, NEXT_FORM))?;
                after
                    .check_key("a state")
                    .map_err(|error| self.call.blame(strategy.parameter, error))?;
                let after = states.values.insert_full(after).0 as State;
                states.next.insert((state, mine, theirs), after);
                Ok(after)
            }
        }
    }

    /// Blames the strategy that has been in more states.
    fn too_many_states(&self, limit: usize) -> Diagnostic {
        let count =
            |player: usize| self.states[player].values.len() + self.states[player].histories.len();
        let player = usize::from(count(1) > count(0));
        let Strategy { title, parameter, .. } = self.strategies[player];
        let (fact, hint) = match self.states[player].values.last() {
            Some(last) => (
                format!(
                    "has been in {} states, the latest {}",
                    grouped(count(player)),
                    last.brief()
                ),
                "keep its states few, for example by capping a count with `min`",
            ),
            None => {
                ("is a function, so each history is a state".into(), "write it as an `automaton`")
            }
        };
        let error = error!(
            TooLarge,
            "the answer needs more than {} states of the two strategies together: {title} {fact}",
            grouped(limit)
        );
        self.call
            .blame(*parameter, error.help(format!("{hint}; or estimate, with `samples: 1000`")))
    }

    fn restart(&mut self) {
        for states in &mut self.states {
            states.histories.clear();
            if states.values.len() > MOST_KEPT_STATES {
                *states =
                    States { values: states.values.drain(..1).collect(), ..States::default() };
            }
        }
    }
}
