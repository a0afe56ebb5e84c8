//! Backward induction where moves may be real numbers.
//!
//! A subgame is solved with a new letter for each earlier move on an interval. It gives every vector
//! of payoffs that an equilibrium can have. A move is then part of one if, with some way of playing on,
//! it earns at least what each other move earns when play goes on in the worst way for the mover. The
//! cost multiplies with the pieces of each stage, unless later stages depend on no earlier move.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::ways::{Spread, Way, worst};
use super::{Rules, Seen, Turn, add_weighted, after, are_alike};
use crate::math::algebra::{Condition, Fault, Formula, Letters};
use crate::model::formulas::{Domain, Move};
use crate::model::profiles::all_profiles;
use crate::solve::strategic::letters::intervals::{Choice, with_pieces};
use crate::solve::strategic::letters::pure::those;

/// Why backward induction has no list of answers. Each text names a move, or describes moves.
pub enum Obstacle<E> {
    Rules(E),
    /// A move solves the equation, in which `side` is 0. An earlier player may be able to work with it.
    Algebraic {
        equation: String,
        side: Formula,
    },
    Hidden,
    NoBestMove(String),
    Continuum(String),
    /// A `together` on intervals has a continuum of equilibria.
    RangeTogether(String),
    /// A `together` on intervals has this many equilibria, and not one.
    Equilibria(usize),
    /// Play after such a `together` can go on in several ways.
    SeveralWaysOn,
}

impl<E: From<Fault>> From<Fault> for Obstacle<E> {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Irrational { equation, side } => Self::Algebraic { equation, side },
            _ => Self::Rules(fault.into()),
        }
    }
}

pub type Induced<T, R> = Result<T, Obstacle<<R as Rules>::Error>>;

/// A player in one situation of a stage.
pub struct Agent {
    pub player: usize,
    pub seen: Seen,
    pub choice: Choice,
    /// This leads to the agent's choice, with any move for those who choose at the same time.
    pub history: Vec<Move>,
}

/// What follows a public history, up to the next one.
#[derive(Default)]
pub struct Stage {
    pub agents: Vec<Agent>,
    /// Each way for hidden draws to fall has its history, its probability and its agents.
    states: Vec<(Vec<Move>, Formula, Vec<usize>)>,
    /// A public draw has these probabilities, and no agents.
    pub chances: Vec<Formula>,
}

pub struct Induction<'a, R> {
    pub rules: &'a mut R,
    pub letters: &'a Letters,
    /// A stage has its ways, without earlier payments, if they are the same in every case.
    solved: FxHashMap<usize, Option<Vec<Way>>>,
    /// These stages follow listed moves only. Only a move on an interval opens a case within the running
    /// one, so their ways hold wherever they are read.
    solved_here: FxHashMap<usize, Vec<Way>>,
}

impl Stage {
    pub fn is_hidden(&self) -> bool {
        self.states.len() > 1
    }

    /// Whether players choose among listed moves, with nothing hidden from them.
    pub fn is_listed(&self) -> bool {
        self.states.len() == 1 && self.agents.iter().all(|agent| !agent.choice.domain.is_real())
    }
}

impl<'a, R: Rules> Induction<'a, R> {
    pub fn new(rules: &'a mut R, letters: &'a Letters) -> Self {
        Self { rules, letters, solved: FxHashMap::default(), solved_here: FxHashMap::default() }
    }

    fn position(&mut self, history: &[Move]) -> Induced<super::Position, R> {
        self.rules.position(history).map_err(Obstacle::Rules)
    }

    pub fn stage(&mut self, history: &[Move]) -> Induced<Stage, R> {
        let mut stage = Stage::default();
        let first = self.position(history)?;
        match first.turn {
            Turn::End => return Ok(stage),
            _ if !first.is_public => return Err(Obstacle::Hidden),
            Turn::Draw(chances)
                if chances.len() == 1
                    || self.position(&after(history, &Move::Listed(0)))?.is_public =>
            {
                return Ok(Stage { chances, ..stage });
            }
            _ => {}
        }
        let mut pending = vec![(history.to_vec(), Formula::ONE)];
        while let Some((start, probability)) = pending.pop() {
            let mut position = self.position(&start)?;
            if let Turn::Draw(chances) = &position.turn {
                let branch =
                    |(place, chance)| (after(&start, &Move::Listed(place)), &probability * chance);
                pending.extend(chances.iter().enumerate().map(branch).rev());
                continue;
            }
            let (mut agents, mut probe) = (Vec::<usize>::new(), start.clone());
            while let Turn::Choice { player, choice, is_together } = position.turn {
                let has_moved = agents.iter().any(|&agent| stage.agents[agent].player == player);
                if !agents.is_empty() && (!is_together || position.is_public || has_moved) {
                    break;
                }
                let known = stage
                    .agents
                    .iter()
                    .position(|agent| agent.player == player && agent.seen == position.seen);
                agents.push(known.unwrap_or(stage.agents.len()));
                let next = after(&probe, &choice.domain.first());
                stage.agents.extend(known.is_none().then_some(Agent {
                    player,
                    seen: position.seen,
                    choice,
                    history: probe,
                }));
                probe = next;
                // What follows the stage may fail for this made-up profile, which is no fault of it.
                position = match self.position(&probe) {
                    Ok(next) if is_together => next,
                    _ => break,
                };
            }
            stage.states.push((start, probability, agents));
        }
        Ok(stage)
    }

    /// One way to play the game for each vector of payoffs.
    pub fn equilibria(&mut self) -> Induced<Vec<Way>, R> {
        let ways = self.solve(&[])?;
        ways.iter().try_for_each(Way::refusal)?;
        Ok(ways)
    }

    /// One way to play the subgame for each vector of payoffs, and then the continua of them.
    pub fn solve(&mut self, history: &[Move]) -> Induced<Vec<Way>, R> {
        let super::Position { stage, paid, .. } = self.position(history)?;
        let Some(stage) = stage else { return self.solve_afresh(history) };
        let plus = |ways: &[Way], paid: &[_]| ways.iter().map(|way| way.plus(paid)).collect_vec();
        let refund = paid.iter().map(|paid| -paid).collect_vec();
        if history.iter().all(|made| matches!(made, Move::Listed(_))) {
            if !self.solved_here.contains_key(&stage) {
                let ways = plus(&self.solve_afresh(history)?, &refund);
                self.solved_here.insert(stage, ways);
            }
            return Ok(plus(&self.solved_here[&stage], &paid));
        } else if !self.solved.contains_key(&stage) {
            let letters = self.letters;
            let cases =
                letters.under_givens(|| letters.explore(&[], || self.solve_afresh(history)));
            let only = cases.ok().and_then(|cases| cases.into_iter().exactly_one().ok());
            self.solved.insert(stage, only.map(|case| plus(&case.result, &refund)));
        }
        match &self.solved[&stage] {
            Some(ways) => Ok(plus(ways, &paid)),
            None => self.solve_afresh(history),
        }
    }

    fn solve_afresh(&mut self, history: &[Move]) -> Induced<Vec<Way>, R> {
        let stage = self.stage(history)?;
        let ways = match &stage.agents[..] {
            _ if !stage.chances.is_empty() => self.draw(history, &stage.chances)?,
            [] if stage.states.is_empty() => {
                vec![Way::new(self.position(history)?.paid, Vec::new())]
            }
            _ if stage.is_hidden() => self.together(&stage)?,
            agents if stage.is_listed() => self.listed(history, agents)?,
            [agent] => self.alone(history, agent)?,
            _ => self.together(&stage)?,
        };
        let (mut spreads, ways): (Vec<_>, Vec<_>) =
            ways.into_iter().partition(|way| way.spread.is_some());
        let (mut distinct, mut payoffs) = (Vec::new(), Vec::new());
        for way in ways {
            if !self.letters.is_among(&way.payoffs, &payoffs)? {
                payoffs.push(way.payoffs.clone());
                distinct.push(way);
            }
        }
        for way in &mut spreads {
            let Some(spread) = &mut way.spread else { continue };
            if distinct.is_empty() {
                return Err(Obstacle::Continuum(spread.words.clone()));
            }
            // A bound that no way reaches would be taken for a threat.
            for (player, low) in way.payoffs.iter().enumerate() {
                let is_missed = || {
                    self.letters
                        .holds(&Condition::above(&worst(&distinct, player, self.letters)?, low))
                };
                spread.has_floor = spread.has_floor && !is_missed()?;
            }
        }
        spreads.sort_by_key(Way::has_floor);
        distinct.extend(spreads.into_iter().unique_by(|way| [&way.payoffs, way.highs()].concat()));
        Ok(distinct)
    }

    fn draw(&mut self, history: &[Move], chances: &[Formula]) -> Induced<Vec<Way>, R> {
        let branch = |place| self.solve(&after(history, &Move::Listed(place)));
        let below: Vec<Vec<Way>> = (0..chances.len()).map(branch).try_collect()?;
        let combined = |ways: Vec<Way>| {
            self.letters.spend(100_000, "all the equilibria")?;
            let (mut payoffs, mut highs) = (Vec::new(), Vec::new());
            let words = ways.iter().find_map(|way| Some(way.spread.as_ref()?.words.clone()));
            for (way, chance) in ways.iter().zip(chances) {
                add_weighted(&mut payoffs, chance, &way.payoffs);
                if words.is_some() {
                    add_weighted(&mut highs, chance, way.highs());
                }
            }
            let has_floor = ways.iter().all(Way::has_floor);
            Ok(Way {
                payoffs,
                moves: Vec::new(),
                branches: ways.into_iter().map(|way| way.payoffs).collect(),
                spread: words.map(|words| Spread { highs, words, has_floor }),
            })
        };
        below.into_iter().multi_cartesian_product().map(combined).collect()
    }

    /// Every profile of listed moves that can be played, even where several pay the same.
    pub fn listed(&mut self, history: &[Move], agents: &[Agent]) -> Induced<Vec<Way>, R> {
        let count =
            |agent: &Agent| if let Domain::Listed(count) = agent.choice.domain { count } else { 0 };
        let profiles = all_profiles(&agents.iter().map(count).collect_vec()).collect_vec();
        let moves = |profile: &[usize]| profile.iter().copied().map(Move::Listed).collect_vec();
        let below = |profile: &Vec<usize>| self.solve(&[history, &moves(profile)].concat());
        let below: Vec<Vec<Way>> = profiles.iter().map(below).try_collect()?;
        self.check_floors(&below, agents)?;
        let mut found = Vec::new();
        for (profile, ways) in
            profiles.iter().zip(&below).filter(|_| below.iter().all(|ways| !ways.is_empty()))
        {
            let mut threats = Vec::new();
            for (other, onward) in profiles.iter().zip(&below) {
                if let Ok(deviator) =
                    (0..agents.len()).filter(|&agent| profile[agent] != other[agent]).exactly_one()
                {
                    let player = agents[deviator].player;
                    threats.push((player, worst(onward, player, self.letters)?));
                }
            }
            for way in ways {
                let incentives = threats
                    .iter()
                    .map(|(player, threat)| Condition::at_least(&way.payoffs[*player], threat));
                if self.letters.all_hold(&incentives.collect_vec())? {
                    found.push(Way { moves: moves(profile), ..way.clone() });
                } else if let Some(Spread { highs, .. }) = &way.spread {
                    let deviates = |(player, threat): &&(usize, Formula)| {
                        let is_below = Condition::above(threat, &way.payoffs[*player]);
                        self.letters
                            .all_hold(&[is_below, Condition::at_least(threat, &highs[*player])])
                    };
                    if those(&threats, deviates)?.is_empty() {
                        // Several players might cut away all of it between them.
                        if agents.len() > 1 {
                            way.refusal()?;
                        }
                        found.push(Way { moves: moves(profile), ..way.cut() });
                    }
                }
            }
        }
        Ok(found)
    }

    /// A subgame without a floor is in the way, unless a lone mover is sure of more elsewhere.
    fn check_floors(&self, below: &[Vec<Way>], agents: &[Agent]) -> Induced<(), R> {
        let (known, floorless): (Vec<_>, Vec<_>) = below
            .iter()
            .filter(|ways| !ways.is_empty())
            .partition(|ways| ways.iter().all(Way::has_floor));
        for ways in floorless {
            let [Agent { player, .. }] = *agents else {
                return ways.iter().try_for_each(Way::refusal);
            };
            let is_better = |other: &&&Vec<Way>| {
                let sure = worst(other, player, self.letters)?;
                let gains = ways.iter().map(|way| Condition::above(&sure, &way.highs()[player]));
                self.letters.all_hold(&gains.collect_vec())
            };
            if those(&known, is_better)?.is_empty() {
                ways.iter().try_for_each(Way::refusal)?;
            }
        }
        Ok(())
    }

    /// What everyone gets when the agents make these moves, and what each agent expects.
    pub fn worth(&mut self, stage: &Stage, moves: &[Move]) -> Induced<[Vec<Formula>; 2], R> {
        let (mut totals, mut own) = (Vec::new(), vec![Formula::ZERO; moves.len()]);
        for (start, probability, agents) in &stage.states {
            let history = start
                .iter()
                .chain(agents.iter().map(|&agent| &moves[agent]))
                .cloned()
                .collect_vec();
            if stage.is_hidden() && !matches!(self.position(&history)?.turn, Turn::End) {
                return Err(Obstacle::Hidden);
            }
            let Ok(way) = self.solve(&history)?.into_iter().exactly_one() else {
                return Err(Obstacle::SeveralWaysOn);
            };
            add_weighted(&mut totals, probability, &way.payoffs);
            for &agent in agents {
                own[agent] = &own[agent] + probability * &way.payoffs[stage.agents[agent].player];
            }
        }
        Ok([totals, own])
    }

    /// What an agent may expect from these moves of the stage, as play goes on in one way or another.
    pub fn prospects(
        &mut self,
        stage: &Stage,
        moves: &[Move],
        agent: usize,
    ) -> Induced<Vec<Formula>, R> {
        if let [(start, ..)] = &stage.states[..] {
            let (ways, player) =
                (self.solve(&[start, moves].concat())?, stage.agents[agent].player);
            return match ways.iter().any(|way| way.spread.is_some()) {
                true => Err(Obstacle::SeveralWaysOn),
                false => Ok(ways.iter().map(|way| way.payoffs[player].clone()).unique().collect()),
            };
        }
        let own = stage.states.iter().filter(|(.., agents)| agents.contains(&agent));
        let reach: Formula = own.map(|(_, probability, _)| probability).sum();
        Ok(vec![&self.worth(stage, moves)?[1][agent] / reach])
    }

    fn together(&mut self, stage: &Stage) -> Induced<Vec<Way>, R> {
        let mut choices = stage.agents.iter().map(|agent| agent.choice.clone()).collect_vec();
        // Each further type of a player gets a prime, so that a message can tell their moves apart.
        for place in 0..choices.len() {
            while choices[..place].iter().any(|other| other.name == choices[place].name) {
                choices[place].name.push('′');
            }
        }
        let letters = self.letters;
        let own = |moves: &[Move]| self.worth(stage, moves).map(|[_, own]| own);
        let found = with_pieces(letters, &choices, own, |cut| Ok(cut.equilibria()?))?;
        if !found.continua.is_empty() {
            return Err(Obstacle::RangeTogether(found.descriptions().join("; ")));
        }
        if found.points.len() != 1 && choices.iter().any(|choice| choice.domain.is_real()) {
            return Err(Obstacle::Equilibria(found.points.len()));
        }
        let way =
            |moves: Vec<Move>| self.worth(stage, &moves).map(|[totals, _]| Way::new(totals, moves));
        found.points.into_iter().map(way).collect()
    }

    /// How the subgame after `next` is played, when that before it is played in this way. A lone
    /// deviator is punished as hard as an equilibrium can.
    pub fn onward(
        &mut self,
        history: &[Move],
        stage: &Stage,
        way: &Way,
        next: &[Move],
    ) -> Induced<Option<Way>, R> {
        let letters = self.letters;
        let mut ways = self.solve(&[history, next].concat())?;
        ways.retain(|way| way.spread.is_none());
        if ways.len() < 2 {
            return Ok(ways.pop());
        }
        let mut wanted = &way.payoffs;
        if let [Move::Listed(branch)] = next
            && stage.agents.is_empty()
        {
            wanted = &way.branches[*branch];
        }
        for (agent, (made, planned)) in stage.agents.iter().zip(next.iter().zip(&way.moves)) {
            if !are_alike(std::slice::from_ref(made), std::slice::from_ref(planned), letters)? {
                let losses = ways.iter().map(|way| -&way.payoffs[agent.player]).collect_vec();
                return Ok(Some(ways.swap_remove(letters.greatest(&losses)?)));
            }
        }
        Ok(those(ways, |way| letters.are_equal(&way.payoffs, wanted))?.pop())
    }

    /// The history at which the player has seen this, and their move there, if they ever do.
    pub fn play(
        &mut self,
        mut way: Way,
        player: usize,
        seen: &Seen,
    ) -> Induced<Option<(Vec<Move>, Move)>, R> {
        let mut history = Vec::new();
        loop {
            let stage = self.stage(&history)?;
            for (agent, planned) in stage.agents.iter().zip(&way.moves) {
                if agent.player == player && are_alike(&agent.seen, seen, self.letters)? {
                    return Ok(Some((agent.history.clone(), planned.clone())));
                }
            }
            let count = if stage.chances.is_empty() { stage.agents.len() } else { 1 };
            let shown = self.position(&history)?.seen.len();
            let sights = seen.get(shown..shown + count).filter(|_| count > 0 && !stage.is_hidden());
            let (Some(sights), mut longer) = (sights, history.clone()) else { return Ok(None) };
            for sight in sights {
                let Some(next) =
                    self.rules.move_seen_as(&longer, sight).map_err(Obstacle::Rules)?
                else {
                    return Ok(None);
                };
                longer.push(next);
            }
            let Some(next) = self.onward(&history, &stage, &way, &longer[history.len()..])? else {
                return Ok(None);
            };
            (history, way) = (longer, next);
        }
    }
}
