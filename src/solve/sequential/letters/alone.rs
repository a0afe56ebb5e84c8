//! The step of backward induction in which one player chooses from an interval.
//!
//! The subgames after the move cut the interval into pieces. A move is best if it can earn the least
//! upper bound of what the moves are sure to earn. A range of best moves with different payoffs is kept
//! as its extremes and one spread way, so that earlier players can rule it out.

use itertools::{Itertools, chain};

use super::induction::{Agent, Induced, Induction, Obstacle};
use super::ways::{Spread, Way, worst};
use super::{Rules, after};
use crate::math::algebra::{
    Condition, Decided, Family, Formula, Letter, Piece, Signs, Solutions, Supremum,
};
use crate::model::formulas::{Domain, Interval, Move};
use crate::solve::strategic::letters::found::Found;
use crate::solve::strategic::letters::intervals::{Pieces, pieces_within};
use crate::solve::strategic::letters::pure::those;

/// Each piece has the move in terms of the unknown, and one way of playing on in which it is best.
type Best<'a> = Pieces<'a, (Formula, Way)>;

fn interval(agent: &Agent) -> &Interval {
    let Domain::Real(interval) = &agent.choice.domain else { unreachable!("it is not listed") };
    interval
}

fn plain(unknown: Letter) -> Piece {
    Piece { conditions: Vec::new(), value: Formula::letter(unknown) }
}

impl<'a, R: Rules> Induction<'a, R> {
    /// Where a later move is a root, this one is written in a variable that makes the root a formula.
    pub(super) fn alone(&mut self, history: &[Move], agent: &Agent) -> Induced<Vec<Way>, R> {
        let (letters, name) = (self.letters, &agent.choice.name);
        letters.with_unknowns(std::slice::from_ref(name), |unknowns| {
            let mut along =
                |curve: &[Piece]| Self::ways(&self.best(history, agent, unknowns, curve)?, agent);
            let (equation, side) = match along(&[plain(unknowns[0])]) {
                Err(Obstacle::Algebraic { equation, side }) => (equation, side),
                other => return other,
            };
            let Some(curve) = letters.rationalising(&side, unknowns[0])? else {
                return Err(Obstacle::Algebraic { equation, side });
            };
            along(&curve).map_err(|obstacle| match obstacle {
                Obstacle::Algebraic { side, .. } => Obstacle::Algebraic { equation, side },
                other => other,
            })
        })
    }

    /// Every move that is made in some equilibrium of the subgame.
    pub fn best_moves(&mut self, history: &[Move], agent: &Agent) -> Induced<Found, R> {
        let letters = self.letters;
        letters.with_unknowns(std::slice::from_ref(&agent.choice.name), |unknowns| {
            let best = self.best(history, agent, unknowns, &[plain(unknowns[0])])?;
            let mut solutions = Solutions::default();
            for piece in &best.pieces {
                letters.solve(Family::new(piece.conditions.clone(), unknowns), &mut solutions)?;
            }
            Ok(best.found(solutions)?)
        })
    }

    /// The curve gives the move in terms of the unknown. There are no pieces if some subgame has no way.
    fn best<'b>(
        &mut self,
        history: &[Move],
        agent: &'b Agent,
        unknowns: &'b [Letter],
        curve: &[Piece],
    ) -> Induced<Best<'b>, R>
    where
        'a: 'b,
    {
        let (letters, player, mut pieces) = (self.letters, agent.player, Vec::new());
        let mut best = Pieces {
            letters,
            choices: std::slice::from_ref(&agent.choice),
            unknowns,
            pieces: Vec::new(),
        };
        for Piece { conditions, value: made } in curve {
            let bounds = [&conditions[..], &interval(agent).bounds(made)].concat();
            pieces.extend(pieces_within(letters, unknowns, &bounds, || {
                let ways = self.solve(&after(history, &Move::Real(made.clone())))?;
                let floor = (!ways.is_empty()).then(|| worst(&ways, player, letters));
                Induced::<_, R>::Ok((made, ways, floor.transpose()?))
            })?);
        }
        let (pieces, floorless): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| piece.value.1.iter().all(Way::has_floor));
        let mut floors = Vec::new();
        for Piece { conditions, value: (.., floor) } in &pieces {
            match floor.clone() {
                Some(value) => floors.push(Piece { conditions: conditions.clone(), value }),
                None if letters.exists(conditions, unknowns)? => return Ok(best),
                None => {}
            }
        }
        let sure = letters.supremum(&floors, unknowns[0])?;
        for Piece { conditions, value: (_, ways, _) } in &floorless {
            let may_be_best = |way: &&Way| {
                let reaches = match &sure {
                    Supremum::Finite(sure) => Some(Condition::at_least(&way.highs()[player], sure)),
                    _ => None,
                };
                letters.exists(&[conditions, reaches.as_slice()].concat(), unknowns)
            };
            if !those(ways, may_be_best)?.is_empty() {
                ways.iter().try_for_each(Way::refusal)?;
            }
        }
        let Supremum::Finite(sure) = sure else {
            return Err(Obstacle::NoBestMove(agent.choice.name.clone()));
        };
        for Piece { conditions, value: (made, ways, _) } in pieces {
            for way in ways {
                let (low, high) = (&way.payoffs[player], &way.highs()[player]);
                if way.spread.is_some() {
                    let is_cut = [Condition::above(&sure, low), Condition::above(high, &sure)];
                    let conditions = [&conditions[..], &is_cut].concat();
                    if letters.exists(&conditions, unknowns)? {
                        best.pieces.push(Piece { conditions, value: (made.clone(), way.cut()) });
                    }
                }
                let is_best = Condition::at_least(low, &sure);
                let conditions = [&conditions[..], &[is_best]].concat();
                best.pieces.push(Piece { conditions, value: (made.clone(), way) });
            }
        }
        Ok(best)
    }

    fn ways(best: &Best, agent: &Agent) -> Induced<Vec<Way>, R> {
        let mut found = Vec::new();
        for piece in &best.pieces {
            let mut solutions = Solutions::default();
            best.letters
                .solve(Family::new(piece.conditions.clone(), best.unknowns), &mut solutions)?;
            let points = solutions.points.iter().filter_map(|point| way_at(best, piece, &point[0]));
            found.extend(points.map(|way| (false, way)));
            for range in &solutions.continua {
                found.extend(Self::ways_along(best, piece, range, agent)?);
            }
        }
        if found.is_empty() && !best.pieces.is_empty() {
            return Err(Obstacle::NoBestMove(agent.choice.name.clone()));
        }
        // The first of equally good moves is kept. One that stands out tends to serve in other cases too.
        found.sort_by_cached_key(|(is_sample, way)| {
            let (made, Interval { from, to }) = (way.moves[0].number(), interval(agent));
            (*is_sample, made == *from || Some(&made) == to.as_ref(), made.size())
        });
        Ok(found.into_iter().map(|(_, way)| way).collect())
    }

    /// The ways that stand for a range of best moves. Each says whether its move is a mere sample.
    fn ways_along(
        best: &Best,
        piece: &Piece<(Formula, Way)>,
        range: &Family,
        agent: &Agent,
    ) -> Induced<Vec<(bool, Way)>, R> {
        let (letters, unknown, (made, way)) = (best.letters, best.unknowns[0], &piece.value);
        let varies = |payoff: &&Formula| {
            let slope = Condition::new(&payoff.derivative(unknown), Signs::NOT_ZERO);
            letters.exists(&[&range.conditions[..], &[slope]].concat(), best.unknowns)
        };
        let varying = those(chain(&way.payoffs, way.highs()).unique(), varies)?;
        let Some(mut sample) =
            way_at(best, piece, &letters.some_value(&range.conditions, unknown)?)
        else {
            return Ok(Vec::new());
        };
        if varying.is_empty() {
            return Ok(vec![(true, sample)]);
        }
        // No message may speak of a new variable, which has the move's name.
        let words = match *made == Formula::letter(unknown) {
            true => best.describe(range)?.words,
            false => format!("a range of `{}`", agent.choice.name),
        };
        let mut extremes = Solutions::default();
        let mut bounds = |payoffs: &[Formula], sign: &Formula| -> Decided<Option<Vec<_>>> {
            let bound = |own| {
                extreme(best, range, own, sign, varying.contains(&own).then_some(&mut extremes))
            };
            payoffs.iter().map(bound).collect()
        };
        let lows = bounds(&way.payoffs, &-&Formula::ONE)?;
        let Some(highs) = bounds(way.highs(), &Formula::ONE)? else {
            return Err(Obstacle::Continuum(words));
        };
        sample.spread = Some(Spread { highs, words, has_floor: lows.is_some() && way.has_floor() });
        sample.payoffs = lows.unwrap_or(sample.payoffs);
        let ends = extremes.points.iter().filter_map(|point| way_at(best, piece, &point[0]));
        Ok(ends.map(|way| (false, way)).chain([(true, sample)]).collect())
    }
}

fn way_at(best: &Best, piece: &Piece<(Formula, Way)>, value: &Formula) -> Option<Way> {
    let there = |own: &Formula| own.substituted(&[(best.unknowns[0], value.clone())]);
    let (made, way) = &piece.value;
    Some(Way { moves: vec![Move::Real(there(made)?)], ..way.mapped(there)? })
}

/// The payoff's bound over the range on the side of `sign`, if it has one. The moves that reach it are
/// added to `reaching`.
fn extreme(
    best: &Best,
    range: &Family,
    payoff: &Formula,
    sign: &Formula,
    reaching: Option<&mut Solutions>,
) -> Decided<Option<Formula>> {
    let piece = Piece { conditions: range.conditions.clone(), value: payoff * sign };
    let Supremum::Finite(most) = best.letters.supremum(&[piece], best.unknowns[0])? else {
        return Ok(None);
    };
    let bound = most * sign;
    if let Some(reaching) = reaching {
        let conditions = [&range.conditions[..], &[Condition::equal(payoff, &bound)]].concat();
        best.letters.solve(Family::new(conditions, best.unknowns), reaching)?;
    }
    Ok(Some(bound))
}
