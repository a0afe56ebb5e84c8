//! Plays a game with letters or intervals from its start, along one history at a time.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::offers::{Offers, pay};
use super::script::{Instruction, NameId, Pick};
use super::stages::{Heading, StageKey};
use super::{Sequential, Stage, Start};
use crate::diagnostic::{At, Diagnostic, Result, error};
use crate::eval::code::Node;
use crate::eval::games::{Labels, Moves};
use crate::eval::machine::{Frame, Machine};
use crate::eval::value::Value;
use crate::math::Rational;
use crate::math::algebra::{Condition, Formula, Signs};
use crate::model::formulas::Move;
use crate::solve::sequential::letters::laps::Exit;
use crate::solve::sequential::letters::{Position, Rules, Seen, Turn};

/// One play of such a game has at most this many picks, payments and stages.
const MAX_EVENTS: usize = 1_000;
/// No backward induction gets through a stage that depends on more moves on intervals.
const MOST_UNKNOWNS: usize = 40;
const COUNT_HINT: &str = "count the turns in an argument of the stage, and `end` play at a limit";
const STEPS_PER_EVENT: usize = 5_000;
const STEPS_PER_OPTION: usize = 200;
const EVERY_WAY: &str = "all the ways to play this game";
const LOOP_HINT: &str = "with letters, stages may recur for `payoffs`, `regret` and `distribution` \
    under policies, and for `value` with one player, or two who move in turn for a constant sum; or \
    give each letter a number with `--set`, and list the moves of each interval";

/// Values under the names that the rules give them.
pub type Named = Vec<(String, Value)>;

/// Each lap has the stage that it starts with, unless it starts with the game.
pub type Starts = IndexMap<Option<StageKey>, Option<Stage>>;

/// Where play stands after a history.
pub struct Scene {
    pub position: Position,
    /// The pick that comes next has a name, and its moves or outcomes.
    pub next: Option<(String, Moves)>,
    pub picks: Named,
    pub seen: Named,
    /// This is the last stage entered, and how much of `seen` came before it.
    pub stage: Option<(Stage, usize)>,
    /// Whatever is paid from now on is multiplied by this.
    pub discount: Formula,
    /// A lap has ended at the start of `stage`.
    pub goes_on: bool,
}

pub struct Replay<'a> {
    pub machine: &'a mut Machine,
    pub game: &'a Sequential,
    /// The values that have been seen, other than numbers.
    sights: IndexSet<Value>,
    /// The moves of an information set keep the order of its first situation.
    menus: FxHashMap<(usize, Seen), Labels>,
    headings: Vec<Rc<Heading>>,
    /// These are the stages that `Position::stage` numbers, each with its discount.
    plain_stages: IndexSet<(StageKey, Formula)>,
    /// A lap starts here, and ends at the next stage that is entered with nothing hidden.
    lap: Option<Start>,
    /// Play ends where a stage recurs, since nothing new could follow.
    pub(super) is_trying: bool,
}

/// What has happened so far in one play.
struct Record {
    paid: Vec<Formula>,
    seen: Vec<Named>,
    picks: Named,
    /// These are the choices of a `together` that has not ended, each with who will see it.
    unrevealed: Vec<((String, Value), Vec<usize>)>,
    is_public: bool,
    /// This is the last stage entered, and how much each player had seen by then.
    stage: Option<(Stage, Vec<usize>)>,
    discount: Formula,
    /// Nothing has been picked in that stage.
    is_at_its_start: bool,
}

impl Scene {
    /// The lap that follows, unless play ends. One that is new is added to `starts`.
    pub fn next_lap(&self, starts: &mut Starts) -> Option<usize> {
        let stage = self.stage.as_ref().map(|(stage, _)| stage);
        self.goes_on.then(|| starts.insert_full(stage.map(Stage::key), stage.cloned()).0)
    }

    /// How a lap ends here.
    pub fn exit(self, probability: Formula, starts: &mut Starts) -> Exit {
        let next = self.next_lap(starts);
        Exit { probability, paid: self.position.paid, discount: self.discount, next }
    }
}

impl Record {
    fn show(&mut self, sight: &(String, Value), audience: &[usize]) {
        self.is_public &= audience.len() == self.seen.len();
        audience.iter().for_each(|&player| self.seen[player].push(sight.clone()));
    }
}

impl<'a> Replay<'a> {
    pub fn new(game: &'a Sequential, machine: &'a mut Machine) -> Self {
        let headings = game.start.as_ref().map(Start::headings).unwrap_or_default();
        Self {
            machine,
            game,
            sights: IndexSet::new(),
            menus: FxHashMap::default(),
            headings,
            plain_stages: IndexSet::new(),
            lap: None,
            is_trying: false,
        }
    }

    /// From now on, histories are those of one lap: from this stage, or else from the game's start.
    pub fn start_lap(&mut self, stage: Option<&Stage>) {
        let start = self.game.start.as_ref();
        self.lap = start.map(|start| stage.map_or_else(|| start.clone(), |stage| start.at(stage)));
        self.menus.clear();
    }

    pub fn sight(&mut self, value: &Value) -> Move {
        value
            .as_formula()
            .map_or_else(|| Move::Listed(self.sights.insert_full(value.clone()).0), Move::Real)
    }

    pub fn scene(&mut self, history: &[Move]) -> Result<Scene> {
        let Some(start) = &self.lap.clone().or_else(|| self.game.start.clone()) else {
            return Err(error!(NeedsNumbers, "a game from a file takes no letters"));
        };
        let base = self.machine.stack.len();
        let scene = self.play(start, history).at(start.span);
        self.machine.shrink_stack(base);
        scene
    }

    fn play(&mut self, start: &Start, history: &[Move]) -> Result<Scene> {
        let players = self.game.players.len();
        let mut record = Record {
            paid: vec![Formula::ZERO; players],
            seen: vec![Vec::new(); players],
            picks: Vec::new(),
            unrevealed: Vec::new(),
            is_public: true,
            stage: None,
            discount: Formula::ONE,
            is_at_its_start: false,
        };
        let name = |id: NameId| start.script.names[id as usize].clone();
        let (mut cursor, mut moves) = (start.first_cursor(self.machine)?, history.iter());
        let enter = |replay: &Self, cursor: &_, record: &mut Record| {
            let arguments = start.arguments_at(cursor, replay.machine).to_vec();
            let stage = Stage { heading: replay.headings[cursor.stage].clone(), arguments };
            record.stage = Some((stage, record.seen.iter().map(Vec::len).collect()));
            record.is_at_its_start = true;
        };
        if cursor.stage != start.script.play {
            enter(self, &cursor, &mut record);
        }
        let mut entered = FxHashSet::default();
        for _ in 0..MAX_EVENTS {
            self.machine.letters.spend(STEPS_PER_EVENT, EVERY_WAY)?;
            let event = start.next_event(&mut cursor, self.machine)?;
            let frame = start.frame(&cursor);
            match event {
                Instruction::Pick(pick) => {
                    let (turn, offer) = self.at_pick(pick, &name(pick.name), &record, &frame)?;
                    let count = offer.labels().map_or(0, |labels| labels.len());
                    self.machine.letters.spend(STEPS_PER_OPTION * count, EVERY_WAY)?;
                    let Some(next) = moves.next() else {
                        return Ok(self.scene_of(&record, turn, Some((name(pick.name), offer))));
                    };
                    let sight = (name(pick.name), offer.value_of(next, &self.machine.letters));
                    let chooser =
                        if let Turn::Choice { player, .. } = turn { Some(player) } else { None };
                    let audience = self.audience(pick.audience.as_deref(), chooser, &frame)?;
                    self.machine.bind(&pick.variable, sight.1.clone(), &frame)?;
                    record.picks.push(sight.clone());
                    record.is_at_its_start = false;
                    if pick.is_together {
                        record.unrevealed.push((sight, audience))
                    } else {
                        record.show(&sight, &audience)
                    }
                }
                Instruction::Mark(_) => {}
                Instruction::Reveal(_) => std::mem::take(&mut record.unrevealed)
                    .iter()
                    .for_each(|(sight, audience)| record.show(sight, audience)),
                Instruction::Tell { audience, value, name: id } => {
                    let told = self.machine.eval(value, &frame)?;
                    if told.as_formula().is_none() {
                        told.check_key("told").at(value.span)?;
                    }
                    record.show(&(name(*id), told), &self.audience(Some(audience), None, &frame)?);
                }
                Instruction::Pay(amounts, span) => {
                    self.pay(&mut record, amounts, &frame).at(*span)?
                }
                Instruction::Go { stage, arguments, span } => {
                    if let Some(rate) = self.game.discount().and_then(Value::as_formula)
                        && cursor.stage != start.script.play
                    {
                        record.discount = &record.discount * rate;
                    }
                    cursor = start.go(*stage, arguments, &cursor, self.machine).at(*span)?;
                    enter(self, &cursor, &mut record);
                    if record.picks.len() > MOST_UNKNOWNS {
                        self.check_unknowns(start.arguments_at(&cursor, self.machine))?;
                    }
                    let recurs =
                        record.stage.as_ref().is_some_and(|own| !entered.insert(own.0.key()));
                    if record.is_public && (self.lap.is_some() || recurs && self.is_trying) {
                        return Ok(Scene {
                            goes_on: true,
                            ..self.scene_of(&record, Turn::End, None)
                        });
                    } else if let Some((stage, _)) = record.stage.as_ref().filter(|_| recurs) {
                        let (name, stage) = (&self.game.name, stage.text());
                        let error = error!(
                            Endless,
                            "`{name}` has letters or intervals, and can come back to {stage}"
                        );
                        return Err(error.help(LOOP_HINT));
                    }
                }
                _ => return Ok(self.scene_of(&record, Turn::End, None)),
            }
        }
        Err(error!(Endless, "one play of `{}` takes more than {MAX_EVENTS} steps", self.game.name)
            .help(COUNT_HINT))
    }

    /// Stages whose arguments gather ever more moves would take long to reach the limit of steps.
    fn check_unknowns(&self, arguments: &[Value]) -> Result<()> {
        let held = arguments.iter().flat_map(Value::held_formulas).flat_map(Formula::letters);
        let declared = self.machine.letters.declared();
        if held.filter(|letter| !declared.contains(letter)).unique().count() <= MOST_UNKNOWNS {
            return Ok(());
        }
        let name = &self.game.name;
        Err(error!(
            Endless,
            "a stage of `{name}` depends on more than {MOST_UNKNOWNS} moves on intervals"
        )
        .help(COUNT_HINT))
    }

    fn scene_of(&mut self, record: &Record, turn: Turn, next: Option<(String, Moves)>) -> Scene {
        let player = if let Turn::Choice { player, .. } = turn { player } else { 0 };
        let seen = record.seen[player].clone();
        let is_public = record.is_public && record.unrevealed.is_empty();
        let is_plain =
            |value: &Value| !value.summary().has_opaque && value.held_formulas().is_empty();
        let stage = record.stage.as_ref().filter(|(stage, _)| {
            is_public && record.is_at_its_start && stage.arguments.iter().all(is_plain)
        });
        let key = stage.map(|(stage, _)| (stage.key(), record.discount.clone()));
        let position = Position {
            stage: key.map(|key| self.plain_stages.insert_full(key).0),
            paid: record.paid.clone(),
            turn,
            is_public,
            seen: seen.iter().map(|(_, value)| self.sight(value)).collect(),
        };
        Scene {
            position,
            next,
            picks: record.picks.clone(),
            seen,
            stage: record.stage.as_ref().map(|(stage, before)| (stage.clone(), before[player])),
            discount: record.discount.clone(),
            goes_on: false,
        }
    }

    fn at_pick(
        &mut self,
        pick: &Pick,
        name: &str,
        record: &Record,
        frame: &Frame,
    ) -> Result<(Turn, Moves)> {
        let offer = self.machine.eval(&pick.offer, frame)?;
        let Some(node) = &pick.player else {
            let (outcomes, chances) = self.lottery(offer).at(pick.offer.span)?;
            return Ok((Turn::Draw(chances), Moves::Listed(outcomes)));
        };
        let player =
            self.game.players.find(&self.machine.eval(node, frame)?, "player").at(node.span)?;
        let mut moves = Moves::of(&offer).at(pick.offer.span)?;
        if let Moves::Listed(labels) = &mut moves {
            let seen = record.seen[player].iter().map(|(_, value)| self.sight(value)).collect();
            let first = self.menus.entry((player, seen)).or_insert(labels.clone());
            // With a formula in what was seen, the moves may differ from case to case.
            if **first == **labels {
                *labels = first.clone();
            } else if !record.is_public {
                let error = error!(
                    Knowledge,
                    "`{}` has different moves in two situations that look alike",
                    self.game.players.name(player)
                );
                return Err(error.at(pick.span).help("show the player what differs, with `tell`"));
            }
        }
        let title = match record.picks.iter().filter(|(earlier, _)| earlier == name).count() {
            0 => name.into(),
            earlier => name.to_string() + &crate::eval::games::lettered::subscript(earlier + 1),
        };
        let turn =
            Turn::Choice { player, choice: moves.choice(title), is_together: pick.is_together };
        Ok((turn, moves))
    }

    fn lottery(&mut self, offer: Value) -> Result<(Labels, Vec<Formula>)> {
        let weights = match &offer {
            Value::Map(weights) if !offer.held_formulas().is_empty() => weights,
            _ => {
                let lottery = Offers::default().lottery(offer)?;
                return Ok((
                    lottery.iter().map(|(outcome, _)| outcome.clone()).collect(),
                    lottery.iter().map(|(_, chance)| chance.into()).collect(),
                ));
            }
        };
        let (letters, mut outcomes, mut chances) = (&self.machine.letters, Vec::new(), Vec::new());
        for (outcome, weight) in weights.iter() {
            let chance = weight.formula("a weight")?;
            if letters.is(&chance, Signs::NEGATIVE)? {
                return Err(error!(
                    BadMix,
                    "the outcome `{}` has the negative weight {}",
                    outcome.label(),
                    weight.brief()
                ));
            } else if letters.is(&chance, Signs::POSITIVE)? {
                outcomes.push(outcome.clone());
                chances.push(chance);
            }
        }
        let total = chances.iter().sum();
        if !letters.holds(&Condition::equal(&total, &Formula::ONE))? {
            return Err(error!(BadMix, "these weights add up to {}, not 1", letters.book(&total)));
        }
        Ok((outcomes.into_iter().collect(), chances))
    }

    fn audience(
        &mut self,
        named: Option<&[Node]>,
        chooser: Option<usize>,
        frame: &Frame,
    ) -> Result<Vec<usize>> {
        let Some(named) = named else { return Ok((0..self.game.players.len()).collect()) };
        let mut audience = Vec::from_iter(chooser);
        for node in named {
            audience.extend(
                self.game.players.coalition(&self.machine.eval(node, frame)?).at(node.span)?,
            );
        }
        Ok(audience.into_iter().unique().collect())
    }

    fn pay(&mut self, record: &mut Record, amounts: &[Node], frame: &Frame) -> Result<()> {
        let Record { paid: totals, discount, .. } = record;
        let (amounts, players) = (self.machine.eval_all(amounts, frame)?, &self.game.players);
        pay(
            &mut vec![Rational::ZERO; totals.len()],
            &amounts.iter().map(Value::without_letters).collect_vec(),
            players,
        )?;
        let each = |amounts: &[Value]| amounts.iter().filter_map(Value::as_formula).collect_vec();
        let paid = match &amounts[..] {
            [Value::List(listed)] => each(listed),
            [Value::Map(named)] => players
                .iter()
                .map(|player| {
                    named.get(player).and_then(Value::as_formula).unwrap_or(Formula::ZERO)
                })
                .collect(),
            [_] if totals.len() == 2 => {
                each(&amounts).into_iter().flat_map(|gain| [gain.clone(), -&gain]).collect()
            }
            _ => each(&amounts),
        };
        totals
            .iter_mut()
            .zip(paid)
            .for_each(|(total, amount)| *total = &*total + amount * &*discount);
        Ok(())
    }
}

impl Rules for Replay<'_> {
    type Error = Diagnostic;

    fn position(&mut self, history: &[Move]) -> Result<Position> {
        Ok(self.scene(history)?.position)
    }

    fn move_seen_as(&mut self, history: &[Move], sight: &Move) -> Result<Option<Move>> {
        let letters = self.machine.letters.clone();
        match (self.scene(history)?.next, sight) {
            (Some((_, Moves::Real(interval))), Move::Real(number)) => {
                Ok(letters.all_hold(&interval.bounds(number))?.then(|| sight.clone()))
            }
            (Some((_, Moves::Listed(labels))), _) => {
                Ok(labels.iter().position(|label| self.sight(label) == *sight).map(Move::Listed))
            }
            _ => Ok(None),
        }
    }
}
