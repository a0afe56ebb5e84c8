//! A coalition game with its names, and its lowering. A rule is called only when a worth is needed.

use itertools::Itertools;
use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Game, Labels, Lowering};
use crate::diagnostic::wording::{abridged, grouped, listed};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::code::{Closure, Node, NodeKind};
use crate::eval::machine::{Machine, QuickRule};
use crate::eval::value::{Summary, Value, needs_numbers};
use crate::math::Rational;
use crate::math::algebra::Formula;
use crate::model::coalition::{
    Coalition, CoalitionGame, MAX_LISTED_PLAYERS, WorthTable, mask_of, members,
};

const CALLS_PER_REPORT: usize = 4096;

pub struct Coalitional {
    pub name: String,
    pub players: Labels,
    /// The user's numbers are bills, and the model's are their negatives.
    pub is_cost: bool,
    /// A game with a rule fills this in when it is first needed.
    model: OnceCell<CoalitionGame>,
    rule: Option<Rule>,
    /// These lines give formulas, in the user's terms.
    formulas: FxHashMap<Coalition, Value>,
}

struct Rule {
    closure: Rc<Closure>,
    parameter_span: Span,
    /// The coalitions with a line of their own.
    exceptions: FxHashMap<Coalition, Rational>,
    /// The players in the order in which a set holds them.
    set_order: Vec<usize>,
}

pub struct CoalitionCode {
    pub is_cost: bool,
    /// Each line's set and number.
    pub lines: Vec<(Node, Node)>,
    pub rule: Option<Node>,
}

impl Rule {
    fn call(&self, machine: &mut Machine, set: Value) -> Result<Value> {
        machine.call(&Value::Closure(self.closure.clone()), [set], self.parameter_span)
    }
}

impl Coalitional {
    pub fn new(name: &str, players: Labels, model: CoalitionGame) -> Self {
        Self {
            name: name.into(),
            players,
            is_cost: false,
            model: model.into(),
            rule: None,
            formulas: FxHashMap::default(),
        }
    }

    /// Each mask has a number or a formula.
    pub fn of_worths(name: &str, players: Labels, worths: Vec<Value>) -> Self {
        let numbers =
            worths.iter().map(|worth| worth.as_exact().cloned().unwrap_or(Rational::ZERO));
        let model = CoalitionGame::Table(WorthTable::new(numbers.collect()));
        let lines = worths.into_iter().enumerate().filter(|(_, worth)| worth.as_exact().is_none());
        let formulas = lines.map(|(mask, worth)| (members(mask).collect(), worth)).collect();
        Self { formulas, ..Self::new(name, players, model) }
    }

    /// Turns the model's number into the user's, or back.
    pub fn signed(&self, number: &Rational) -> Rational {
        if self.is_cost { -number } else { number.clone() }
    }

    pub fn coalition_name(&self, coalition: &[usize]) -> String {
        const SHOWN: usize = 20;
        let names = coalition.iter().map(|&player| self.players.name(player));
        format!("{{{}}}", abridged(names, SHOWN))
    }

    fn role(&self) -> &'static str {
        if self.is_cost { "a coalition's cost" } else { "a coalition's worth" }
    }

    /// The game must have no model yet.
    fn rule(&self) -> &Rule {
        self.rule.as_ref().expect("a game has a model or a rule")
    }

    pub fn coalition_value(&self, coalition: &[usize]) -> Value {
        Value::set(coalition.iter().map(|&player| self.players[player].clone()).collect())
    }

    pub(super) fn summary(&self) -> Summary {
        Summary::opaque(self.rule.as_ref().map(|rule| Value::Closure(rule.closure.clone())).iter())
    }

    /// Whether every worth was given without a rule.
    pub fn is_written_out(&self) -> bool {
        self.rule.is_none()
    }

    /// What the coalition's line gives, in a game without a rule.
    pub fn written_worth(&self, coalition: &[usize]) -> Value {
        let number = || Some(self.signed(&self.model.get()?.worth(coalition)).into());
        self.formulas.get(coalition).cloned().or_else(number).unwrap_or(Value::Nothing)
    }

    /// The model, unless it would take calls of the rule.
    pub fn known_model(&self) -> Option<&CoalitionGame> {
        self.model.get().filter(|_| self.formulas.is_empty())
    }

    pub fn model(&self, machine: &mut Machine) -> Result<&CoalitionGame> {
        self.refuse_formulas()?;
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let (rule, questions) = (self.rule(), machine.letters.questions());
        if self.players.len() > MAX_LISTED_PLAYERS {
            return Err(self.too_many_players());
        }
        let mut worths = vec![None; 1 << self.players.len()];
        worths[0] = Some(Rational::ZERO);
        for (coalition, worth) in &rule.exceptions {
            worths[mask_of(coalition)] = Some(worth.clone());
        }
        let total = worths.len() as u64;
        let mut quick = QuickRule::new(&rule.closure, 1, machine);
        let mut set = Value::EMPTY_SET;
        let worth = |(mask, known): (usize, Option<Rational>)| {
            if mask % CALLS_PER_REPORT == 0 {
                machine.budget.report("coalitions", mask as u64, Some(total))?;
            }
            // Counting up adds one player, and removes all those before.
            if mask > 0 {
                let joining = mask.trailing_zeros() as usize;
                self.players.iter().take(joining).for_each(|player| set.remove(player));
                set.insert(self.players[joining].copied());
            }
            if let Some(worth) = known {
                return Ok(worth);
            }
            let mut worth = Rational::ZERO;
            let is_quick = quick.number(std::iter::once(&set), &mut worth, machine);
            quick.release();
            match is_quick {
                Some(()) => Ok(if self.is_cost { -worth } else { worth }),
                None => self.ask(machine, set.clone()),
            }
        };
        let table =
            WorthTable::new(worths.into_iter().enumerate().map(worth).collect::<Result<_>>()?);
        if machine.letters.questions() != questions {
            return Err(self.has_letters());
        }
        Ok(self.model.get_or_init(|| CoalitionGame::Table(table)))
    }

    fn has_letters(&self) -> Diagnostic {
        needs_numbers(format_args!("this analysis needs numbers, but `{}` has letters", self.name))
    }

    fn refuse_formulas(&self) -> Result<()> {
        if self.formulas.is_empty() { Ok(()) } else { Err(self.has_letters()) }
    }

    /// The model's number or formula for the players listed in order.
    pub fn formula(&self, machine: &mut Machine, coalition: &[usize]) -> Result<Formula> {
        let signed = |worth: Formula| if self.is_cost { -&worth } else { worth };
        if let Some(worth) = self.formulas.get(coalition) {
            return worth.formula(self.role()).map(signed);
        }
        if let Some(model) = self.model.get() {
            return Ok((&model.worth(coalition)).into());
        }
        let rule = self.rule();
        match rule.exceptions.get(coalition) {
            Some(worth) => Ok(worth.into()),
            None if coalition.is_empty() => Ok(Formula::ZERO),
            None => {
                let worth = rule.call(machine, self.coalition_value(coalition))?;
                worth.formula(self.role()).map(signed).at(rule.closure.function().body.span)
            }
        }
    }

    /// The model's number for the players listed, in any order.
    pub fn worth(&self, machine: &mut Machine, coalition: &[usize]) -> Result<Rational> {
        self.refuse_formulas()?;
        if let Some(model) = self.model.get() {
            return Ok(model.worth(coalition));
        }
        let rule = self.rule();
        let mut is_member = vec![false; self.players.len()];
        coalition.iter().for_each(|&player| is_member[player] = true);
        let sorted = || Vec::from_iter((0..is_member.len()).filter(|&player| is_member[player]));
        match (!rule.exceptions.is_empty()).then(|| rule.exceptions.get(&sorted())).flatten() {
            Some(worth) => Ok(worth.clone()),
            None if coalition.is_empty() => Ok(Rational::ZERO),
            None => {
                let members = rule.set_order.iter().filter(|&&player| is_member[player]);
                let set = members.map(|&player| self.players[player].clone()).collect();
                self.ask(machine, Value::sorted_set(set))
            }
        }
    }

    pub fn total_worth(&self, machine: &mut Machine) -> Result<Rational> {
        self.worth(machine, &Vec::from_iter(0..self.players.len()))
    }

    fn ask(&self, machine: &mut Machine, set: Value) -> Result<Rational> {
        let rule = self.rule();
        let worth = rule.call(machine, set.clone())?;
        worth.exact(self.role()).map(|worth| self.signed(worth)).map_err(|error| {
            let coalition = self.players.coalition(&set).unwrap_or_default();
            error.at(rule.closure.function().body.span).related(
                rule.parameter_span,
                format!("for the coalition {}", self.coalition_name(&coalition)),
            )
        })
    }

    pub fn too_many_players(&self) -> Diagnostic {
        let players = self.players.len();
        let error = error!(
            TooLarge,
            "`{}` has {} players, so 2^{players} coalitions; this needs every one of them, which \
             is possible for at most {MAX_LISTED_PLAYERS} players",
            self.name,
            grouped(players)
        );
        error.help(
            "`shapley(g, samples: 10_000, seed: 1)` gives an estimate with its error at any size",
        )
    }
}

impl Labels {
    /// The players in a set or a list, in the game's order, or else a lone player.
    pub fn coalition(&self, value: &Value) -> Result<Coalition> {
        let items = if matches!(value, Value::Map(_)) { None } else { value.as_items() };
        let are_players =
            items.as_ref().is_some_and(|items| items.iter().all(|item| self.contains(item)));
        if !are_players && self.contains(value) {
            return Ok(vec![self.find(value, "player")?]);
        }
        let items = items.ok_or_else(|| {
            self.find(value, "player")
                .err()
                .unwrap_or_else(|| value.mismatch("a coalition", "a set of players"))
        })?;
        let mut coalition =
            items.iter().map(|name| self.find(name, "player")).collect::<Result<Coalition>>()?;
        coalition.sort_unstable();
        match coalition.iter().tuple_windows().find(|(a, b)| a == b) {
            Some((&twice, _)) => {
                Err(error!(DefinedTwice, "`{}` is in this coalition twice", self.name(twice)))
            }
            None => Ok(coalition),
        }
    }
}

/// Games with rules are equal only to themselves, since comparing them would take every call.
impl PartialEq for Coalitional {
    fn eq(&self, other: &Self) -> bool {
        let are_listed = self.is_written_out() && other.is_written_out();
        std::ptr::eq(self, other)
            || are_listed
                && (&self.players, self.is_cost, &self.model, &self.formulas)
                    == (&other.players, other.is_cost, &other.model, &other.formulas)
    }
}

impl From<Coalitional> for Value {
    fn from(game: Coalitional) -> Self {
        Game::Coalition(Rc::new(game)).into()
    }
}

impl Lowering<'_> {
    pub(super) fn coalitional(&mut self, code: &CoalitionCode) -> Result<Coalitional> {
        let mut game = Coalitional {
            name: self.code.name.text.clone(),
            players: self.players.clone(),
            is_cost: code.is_cost,
            model: OnceCell::new(),
            rule: None,
            formulas: FxHashMap::default(),
        };
        let exceptions = self.coalition_lines(code, &mut game)?;
        match &code.rule {
            None => game.model = CoalitionGame::Table(game.complete_table(&exceptions)?).into(),
            Some(node) => {
                let Value::Closure(closure) = self.eval(node)? else {
                    unreachable!("a rule is resolved to a closure")
                };
                let mut set_order = Vec::from_iter(0..self.players.len());
                set_order.sort_by_key(|&player| &self.players[player]);
                game.rule =
                    Some(Rule { parameter_span: node.span, closure, exceptions, set_order });
            }
        }
        Ok(game)
    }

    /// A line that goes into the game's `formulas` counts as 0 among the others.
    fn coalition_lines(
        &mut self,
        code: &CoalitionCode,
        game: &mut Coalitional,
    ) -> Result<FxHashMap<Coalition, Rational>> {
        let mut lines: FxHashMap<Coalition, (Rational, Span)> = FxHashMap::default();
        for (set, number) in &code.lines {
            // Read as a list, since a set would hide a player who is named twice.
            let named = match &set.kind {
                NodeKind::Set(names) => Value::list(self.machine.eval_all(names, self.frame)?),
                _ => self.eval(set)?,
            };
            let coalition = self.players.coalition(&named).at(set.span)?;
            let given = self.eval(number)?;
            let worth = given
                .without_letters()
                .exact(game.role())
                .map(|worth| game.signed(worth))
                .at(number.span)?;
            if let Value::Formula(_) = &given {
                game.formulas.insert(coalition.clone(), given.clone());
            }
            if coalition.is_empty() && given.as_i64() != Some(0) {
                return Err(
                    error!(BadValue, "the empty coalition is always worth 0").at(number.span)
                );
            }
            if let Some((_, first)) = lines.get(&coalition) {
                let twice = error!(
                    DefinedTwice,
                    "the coalition {} is listed twice",
                    game.coalition_name(&coalition)
                );
                return Err(twice.at(set.span).related(*first, "first here"));
            }
            lines.insert(coalition, (worth, set.span));
        }
        Ok(lines.into_iter().map(|(coalition, (worth, _))| (coalition, worth)).collect())
    }
}

impl Coalitional {
    fn complete_table(&self, lines: &FxHashMap<Coalition, Rational>) -> Result<WorthTable> {
        const NAMED: usize = 8;
        let players = self.players.len();
        let unlisted =
            (0..players).powerset().skip(1).filter(|coalition| !lines.contains_key(coalition));
        let mut missing =
            unlisted.take(NAMED + 1).map(|coalition| self.coalition_name(&coalition)).collect_vec();
        if let Some(last) = missing.get_mut(NAMED) {
            *last = "others".into();
        }
        if !missing.is_empty() {
            let word = if self.is_cost { "cost" } else { "coalition" };
            let error = error!(
                Clauses,
                "the game `{}` has no line for {}",
                self.name,
                listed(missing, "or")
            );
            return Err(
                error.help(format!("add each, or a rule for all the rest: `{word}(s) = 0`"))
            );
        }
        let worth =
            |mask: usize| lines.get(&Vec::from_iter(members(mask))).cloned().unwrap_or_default();
        Ok(WorthTable::new((0..1 << players).map(worth).collect()))
    }
}
