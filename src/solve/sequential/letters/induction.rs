//! Backward induction where moves may be real numbers.
//!
//! A subgame is solved with a new letter for each earlier move on an interval. It gives every vector
//! of payoffs that an equilibrium can have. A move is then part of one if, with some way of playing on,
//! it earns at least what each other move earns when play goes on in the worst way for the mover. The
//! cost multiplies with the pieces of each stage, unless later stages depend on no earlier move.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Rules, Seen, Turn, add_weighted, after, are_alike};
use crate::math::algebra::{
    Condition, Family, Fault, Formula, Letter, Letters, Piece, Signs, Solutions, Supremum,
};
use crate::model::formulas::{Domain, Move};
use crate::model::profiles::all_profiles;
use crate::solve::strategic::letters::intervals::{Choice, Pieces, pieces_within, with_pieces};
use crate::solve::strategic::letters::pure::least;

/// Why backward induction has no list of answers. Each text names a move, or describes moves.
pub enum Obstacle<E> {
    Rules(E),
    /// A move solves the equation in which this is 0. An earlier player may be able to work with it.
    Algebraic(Formula, E),
    Hidden,
    NoBestMove(String),
    Continuum(String),
    /// A `together` on intervals has this many equilibria, and not one.
    Equilibria(usize),
    /// Play after such a `together` can go on in several ways.
    SeveralWaysOn,
}

impl<E: From<Fault>> From<Fault> for Obstacle<E> {
    fn from(fault: Fault) -> Self {
        match &fault {
            Fault::Irrational { side, .. } => Self::Algebraic(side.clone(), fault.into()),
            _ => Self::Rules(fault.into()),
        }
    }
}

type Induced<T, R> = Result<T, Obstacle<<R as Rules>::Error>>;

/// One way in which a subgame can be played.
#[derive(Clone)]
pub struct Way {
    pub payoffs: Vec<Formula>,
    /// Each agent of the first stage has a move.
    pub moves: Vec<Move>,
    /// After a public draw, each branch has its payoffs.
    branches: Vec<Vec<Formula>>,
}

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
        Self { rules, letters, solved: FxHashMap::default() }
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

    /// One way to play the subgame for each vector of payoffs.
    pub fn solve(&mut self, history: &[Move]) -> Induced<Vec<Way>, R> {
        let super::Position { stage, paid, .. } = self.position(history)?;
        let is_after_a_real = history.iter().any(|made| matches!(made, Move::Real(_)));
        let Some(stage) = stage.filter(|_| is_after_a_real) else {
            return self.solve_afresh(history);
        };
        if !self.solved.contains_key(&stage) {
            let (letters, restore) = (self.letters, self.letters.enter_givens());
            let cases = letters.explore(&[], || self.solve_afresh(history));
            restore(letters);
            let only = cases.ok().and_then(|cases| cases.into_iter().exactly_one().ok());
            let refund = paid.iter().map(|paid| -paid).collect_vec();
            let ways = only.map(|case| case.result.iter().map(|way| way.plus(&refund)).collect());
            self.solved.insert(stage, ways);
        }
        match &self.solved[&stage] {
            Some(ways) => Ok(ways.iter().map(|way| way.plus(&paid)).collect()),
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
        let (mut distinct, mut payoffs) = (Vec::new(), Vec::new());
        for way in ways {
            if !self.letters.is_among(&way.payoffs, &payoffs)? {
                payoffs.push(way.payoffs.clone());
                distinct.push(way);
            }
        }
        Ok(distinct)
    }

    fn draw(&mut self, history: &[Move], chances: &[Formula]) -> Induced<Vec<Way>, R> {
        let branch = |place| self.solve(&after(history, &Move::Listed(place)));
        let below: Vec<Vec<Way>> = (0..chances.len()).map(branch).try_collect()?;
        let combined = |ways: Vec<Way>| {
            self.letters.spend(100_000, "all the equilibria")?;
            let mut payoffs = Vec::new();
            ways.iter()
                .zip(chances)
                .for_each(|(way, chance)| add_weighted(&mut payoffs, chance, &way.payoffs));
            Ok(Way {
                payoffs,
                moves: Vec::new(),
                branches: ways.into_iter().map(|way| way.payoffs).collect(),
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
                    found.push(Way::new(way.payoffs.clone(), moves(profile)));
                }
            }
        }
        Ok(found)
    }

    /// Where a later move is a root, this one is written in a variable that makes the root a formula.
    fn alone(&mut self, history: &[Move], agent: &Agent) -> Induced<Vec<Way>, R> {
        let (letters, name) = (self.letters, &agent.choice.name);
        letters.with_unknowns(std::slice::from_ref(name), |unknowns| {
            let own = unknowns[0];
            let plain = Piece { conditions: Vec::new(), value: Formula::letter(own) };
            let (side, error) = match self.along(history, agent, own, &[plain]) {
                Err(Obstacle::Algebraic(side, error)) => (side, error),
                other => return other,
            };
            let Some(curve) = letters.rationalising(&side, own)? else {
                return Err(Obstacle::Algebraic(side, error));
            };
            // No message may speak of the new variable, which has the move's name.
            self.along(history, agent, own, &curve).map_err(|obstacle| match obstacle {
                Obstacle::Algebraic(side, _) => Obstacle::Algebraic(side, error),
                Obstacle::Continuum(_) => Obstacle::Continuum(format!("a range of `{name}`")),
                other => other,
            })
        })
    }

    /// The curve gives the move in terms of the unknown.
    fn along(
        &mut self,
        history: &[Move],
        agent: &Agent,
        unknown: Letter,
        curve: &[Piece],
    ) -> Induced<Vec<Way>, R> {
        let (letters, player, name) = (self.letters, agent.player, &agent.choice.name);
        let Domain::Real(interval) = &agent.choice.domain else { unreachable!("it is not listed") };
        let (unknowns, choices) = (&[unknown], std::slice::from_ref(&agent.choice));
        let mut cut = Pieces { letters, choices, unknowns, pieces: Vec::new() };
        for Piece { conditions, value: made } in curve {
            let bounds = [&conditions[..], &interval.bounds(made)].concat();
            cut.pieces.extend(pieces_within(letters, unknowns, &bounds, || {
                let ways = self.solve(&after(history, &Move::Real(made.clone())))?;
                let floor = (!ways.is_empty()).then(|| worst(&ways, player, letters));
                Induced::<_, R>::Ok((made, ways, floor.transpose()?))
            })?);
        }
        let (mut floors, mut found) = (Vec::new(), Vec::new());
        for Piece { conditions, value: (.., floor) } in &cut.pieces {
            match floor.clone() {
                Some(value) => floors.push(Piece { conditions: conditions.clone(), value }),
                None if letters.exists(conditions, unknowns)? => return Ok(Vec::new()),
                None => {}
            }
        }
        let Supremum::Finite(sure) = letters.supremum(&floors, unknown)? else {
            return Err(Obstacle::NoBestMove(name.clone()));
        };
        for Piece { conditions, value: (made, ways, _) } in &cut.pieces {
            for Way { payoffs, .. } in ways {
                let is_best = Condition::at_least(&payoffs[player], &sure);
                let conditions = [&conditions[..], &[is_best]].concat();
                let [points, samples] = Self::moves_within(&cut, conditions, payoffs)?;
                for (place, value) in points.iter().chain(&samples).enumerate() {
                    let there = |own: &Formula| own.substituted(&[(unknown, value.clone())]);
                    let way = payoffs.iter().map(there).collect::<Option<_>>().zip(there(made));
                    found.extend(way.map(|way| (place >= points.len(), way)));
                }
            }
        }
        if found.is_empty() {
            return Err(Obstacle::NoBestMove(name.clone()));
        }
        // The first of equally good moves is kept. One that stands out tends to serve in other cases too.
        found.sort_by_cached_key(|(is_sample, (_, made))| {
            let is_end = *made == interval.from || Some(made) == interval.to.as_ref();
            (*is_sample, is_end, made.size())
        });
        Ok(found
            .into_iter()
            .map(|(_, (paid, made))| Way::new(paid, vec![Move::Real(made)]))
            .collect())
    }

    /// The isolated moves that meet the conditions, and a sample of each range in which all pay the same.
    fn moves_within<T>(
        cut: &Pieces<T>,
        conditions: Vec<Condition>,
        payoffs: &[Formula],
    ) -> Induced<[Vec<Formula>; 2], R> {
        let (letters, unknown) = (cut.letters, cut.unknowns[0]);
        let (mut solutions, mut samples) = (Solutions::default(), Vec::new());
        letters.solve(Family::new(conditions, cut.unknowns), &mut solutions)?;
        for family in solutions.continua {
            for payoff in payoffs {
                let varies = Condition::new(&payoff.derivative(unknown), Signs::NOT_ZERO);
                if letters.exists(&[&family.conditions[..], &[varies]].concat(), cut.unknowns)? {
                    return Err(Obstacle::Continuum(cut.describe(&family)?.words));
                }
            }
            samples.push(letters.some_value(&family.conditions, unknown)?);
        }
        Ok([solutions.points.concat(), samples])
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

    fn together(&mut self, stage: &Stage) -> Induced<Vec<Way>, R> {
        let choices = stage.agents.iter().map(|agent| agent.choice.clone()).collect_vec();
        let letters = self.letters;
        let own = |moves: &[Move]| self.worth(stage, moves).map(|[_, own]| own);
        let found = with_pieces(letters, &choices, own, |cut| Ok(cut.equilibria()?))?;
        if !found.continua.is_empty() {
            return Err(Obstacle::Continuum(found.descriptions().join("; ")));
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
        Ok(crate::solve::strategic::letters::pure::those(ways, |way| {
            letters.are_equal(&way.payoffs, wanted)
        })?
        .pop())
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

impl Way {
    fn new(payoffs: Vec<Formula>, moves: Vec<Move>) -> Self {
        Self { payoffs, moves, branches: Vec::new() }
    }

    fn plus(&self, paid: &[Formula]) -> Self {
        let add = |payoffs: &Vec<Formula>| payoffs.iter().zip(paid).map(|(a, b)| a + b).collect();
        let branches = self.branches.iter().map(add).collect();
        Self { payoffs: add(&self.payoffs), moves: self.moves.clone(), branches }
    }
}

fn worst(ways: &[Way], player: usize, letters: &Letters) -> Result<Formula, Fault> {
    least(&ways.iter().map(|way| way.payoffs[player].clone()).collect_vec(), letters)
}
