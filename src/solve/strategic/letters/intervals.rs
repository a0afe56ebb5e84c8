//! Best replies and pure equilibria where moves are real numbers.
//!
//! The rule runs with a new letter for each move, and its own comparisons cut the profiles into
//! pieces, on each of which the payoffs are formulas. At an equilibrium each move is a stationary point
//! or on the border of its piece. Those equations give the candidates, and a candidate is kept only
//! once it is proved that no move in any piece earns more. The cost is exponential in the players.

use std::rc::Rc;

use itertools::Itertools;

use super::found::Found;
use crate::math::algebra::{
    Condition, Decided, Family, Fault, Formula, Letter, Letters, Piece, Signs, Solutions, Supremum,
};
use crate::model::formulas::{Domain, Move};

/// One choice: the name of its move in messages, and what it is made from.
#[derive(Clone)]
pub struct Choice {
    pub name: String,
    pub domain: Domain,
    /// Names a listed move by its place.
    pub label: Rc<dyn Fn(usize) -> String>,
}

/// A rule, cut into pieces. A listed move is an unknown too, which each piece fixes at its place.
pub struct Pieces<'a, T = Vec<Formula>> {
    pub letters: &'a Letters,
    pub choices: &'a [Choice],
    pub unknowns: &'a [Letter],
    pub pieces: Vec<Piece<T>>,
}

/// Cuts a rule into pieces. An error counts if some values of the unknowns within the bounds meet it.
pub fn pieces_within<T, E: From<Fault>>(
    letters: &Letters,
    unknowns: &[Letter],
    bounds: &[Condition],
    mut rule: impl FnMut() -> Result<T, E>,
) -> Result<Vec<Piece<T>>, E> {
    let run = || letters.budget().check().map(|()| rule()).map_err(Fault::from);
    let mut pieces = Vec::new();
    for case in letters.explore(bounds, run)? {
        match case.result {
            Ok(value) => pieces.push(Piece { conditions: case.conditions, value }),
            Err(error) if letters.exists(&case.conditions, unknowns)? => return Err(error),
            Err(_) => {}
        }
    }
    Ok(pieces)
}

/// Cuts a rule into pieces with an unknown for each choice, and lends them to `work`.
pub fn with_pieces<T, U, E: From<Fault>>(
    letters: &Letters,
    choices: &[Choice],
    mut rule: impl FnMut(&[Move]) -> Result<T, E>,
    work: impl FnOnce(Pieces<T>) -> Result<U, E>,
) -> Result<U, E> {
    let names = choices.iter().map(|choice| choice.name.clone()).collect_vec();
    letters.with_unknowns(&names, |unknowns| {
        let options = |(choice, &unknown): (&Choice, &Letter)| {
            let unknown = Formula::letter(unknown);
            match &choice.domain {
                Domain::Real(interval) => {
                    vec![(Move::Real(unknown.clone()), interval.bounds(&unknown))]
                }
                Domain::Listed(count) => {
                    let fixed = |place: usize| {
                        (Move::Listed(place), vec![Condition::equal(&unknown, &place.into())])
                    };
                    (0..*count).map(fixed).collect()
                }
            }
        };
        let mut pieces = Vec::new();
        for profile in choices.iter().zip(unknowns).map(options).multi_cartesian_product() {
            let (moves, bounds): (Vec<_>, Vec<_>) = profile.into_iter().unzip();
            pieces.extend(pieces_within(letters, unknowns, &bounds.concat(), || rule(&moves))?);
        }
        work(Pieces { letters, choices, unknowns, pieces })
    })
}

/// The least upper bound of what one choice can earn, or `None` where there is none.
pub fn most<E: From<Fault>>(
    letters: &Letters,
    choice: &Choice,
    mut payoff: impl FnMut(&Move) -> Result<Formula, E>,
) -> Result<Option<Formula>, E> {
    if let Domain::Listed(count) = choice.domain {
        let payoffs: Vec<Formula> =
            (0..count).map(|place| payoff(&Move::Listed(place))).try_collect()?;
        return Ok(Some(payoffs[letters.greatest(&payoffs)?].clone()));
    }
    with_pieces(
        letters,
        std::slice::from_ref(choice),
        |moves| payoff(&moves[0]),
        |cut| Ok(cut.most()?),
    )
}

impl Pieces<'_, Formula> {
    /// There must be one choice. It gives `None` where the payoff has no bound.
    pub fn most(&self) -> Decided<Option<Formula>> {
        Ok(match self.letters.supremum(&self.pieces, self.unknowns[0])? {
            Supremum::Finite(most) => Some(most),
            Supremum::Empty | Supremum::Unbounded => None,
        })
    }

    /// Whether some moves earn more than this.
    pub fn exceed(&self, payoff: &Formula) -> Decided<bool> {
        self.pieces.iter().try_fold(false, |is_found, Piece { conditions, value }| {
            let higher = [&conditions[..], &[Condition::above(value, payoff)]].concat();
            Ok(is_found || self.letters.exists(&higher, self.unknowns)?)
        })
    }

    /// There must be one choice.
    pub fn best_replies(&self) -> Decided<Found> {
        let mut solutions = Solutions::default();
        for (most, piece) in self.most()?.iter().cartesian_product(&self.pieces) {
            let conditions =
                [&piece.conditions[..], &[Condition::equal(&piece.value, most)]].concat();
            self.letters.solve(Family::new(conditions, self.unknowns), &mut solutions)?;
        }
        self.found(solutions)
    }
}

impl Pieces<'_> {
    /// Choice `k` earns payoff `k`.
    pub fn equilibria(&self) -> Decided<Found> {
        let letters = self.letters;
        let mut solutions = Solutions::default();
        for piece in &self.pieces {
            for conditions in self.first_order_systems(piece)? {
                for family in letters.families(Family::new(conditions, self.unknowns))? {
                    let is_stable = || self.is_equilibrium(piece, &family.values);
                    if family.free.is_empty() {
                        if letters.all_hold(&family.conditions)?
                            && !letters.is_among(&family.values, &solutions.points)?
                            && is_stable()?
                        {
                            solutions.points.push(family.values);
                        }
                        continue;
                    }
                    let cases = letters.explore(&family.conditions, is_stable)?;
                    if cases.iter().any(|case| case.result) {
                        for clause in self.clauses(&family, &cases)? {
                            letters.solve(
                                Family { conditions: clause, ..family.clone() },
                                &mut solutions,
                            )?;
                        }
                    }
                }
            }
        }
        self.found(solutions)
    }

    /// The fewest sets of conditions that hold just the stable cases of a family.
    fn clauses(
        &self,
        family: &Family,
        cases: &[crate::math::algebra::Case<bool>],
    ) -> Decided<Vec<Vec<Condition>>> {
        let region = self.letters.region(cases, |place| cases[place].result)?;
        Ok(region
            .clauses
            .into_iter()
            .map(|clause| [&family.conditions[..], &clause].concat())
            .collect())
    }

    /// The ways in which each move can be a stationary point, an end, or on a border of the piece.
    fn first_order_systems(&self, piece: &Piece<Vec<Formula>>) -> Decided<Vec<Vec<Condition>>> {
        let letters = self.letters;
        let mut systems = vec![piece.conditions.clone()];
        for ((choice, &unknown), payoff) in self.choices.iter().zip(self.unknowns).zip(&piece.value)
        {
            let own = piece.conditions.iter().filter(|condition| condition.has(unknown));
            let slope = payoff.derivative(unknown);
            let Domain::Real(interval) = &choice.domain else { continue };
            if slope.is_zero() || own.clone().any(|condition| condition.signs == Signs::ZERO) {
                continue;
            }
            let bounds = interval.bounds(&Formula::letter(unknown));
            let ends = letters.reduced(&bounds)?.unwrap_or_default();
            let borders = own.filter(|condition| condition.is_weak() && !ends.contains(condition));
            let mut ways = vec![vec![Condition::new(&slope, Signs::ZERO)]];
            for (bound, outwards) in bounds.iter().zip([Signs::NEGATIVE, Signs::POSITIVE]) {
                ways.push(vec![bound.with_signs(Signs::ZERO), Condition::new(&slope, outwards)]);
            }
            if let Some(to) = &interval.to {
                ways.push(vec![Condition::equal(&interval.from, to)]);
            }
            ways.extend(borders.map(|border| vec![border.with_signs(Signs::ZERO)]));
            let longer = systems
                .iter()
                .cartesian_product(&ways)
                .map(|(system, way)| [&system[..], way].concat());
            let is_possible = |system: &Vec<Condition>| {
                Ok(!letters.families(Family::new(system.clone(), self.unknowns))?.is_empty())
            };
            systems = super::pure::those(longer, is_possible)?;
        }
        Ok(systems)
    }

    /// Whether no other move of one choice earns more than this profile of the piece.
    fn is_equilibrium(&self, piece: &Piece<Vec<Formula>>, values: &[Formula]) -> Decided<bool> {
        let letters = self.letters;
        let profile = self.unknowns.iter().copied().zip(values.iter().cloned()).collect_vec();
        for (player, choice) in self.choices.iter().enumerate() {
            let Some(earned) = piece.value[player].substituted(&profile) else { return Ok(false) };
            let gains = letters.with_unknowns(&[format!("{}′", choice.name)], |other| {
                let mut profile = profile.clone();
                profile[player].1 = Formula::letter(other[0]);
                for Piece { conditions, value } in &self.pieces {
                    let Some(payoff) = value[player].substituted(&profile) else { continue };
                    let there = conditions.iter().map(|condition| condition.substituted(&profile));
                    if letters.exists(
                        &there.chain([Condition::above(&payoff, &earned)]).collect_vec(),
                        other,
                    )? {
                        return Ok(true);
                    }
                }
                Decided::Ok(false)
            })?;
            if gains {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first choice whose payoff is not strictly below each of its tangents, if there is one.
    pub fn first_not_concave(&self) -> Decided<Option<usize>> {
        let letters = self.letters;
        for (player, (choice, &unknown)) in self.choices.iter().zip(self.unknowns).enumerate() {
            let fails = letters.with_unknowns(&[format!("{}′", choice.name)], |other| {
                let step = Formula::letter(other[0]) - Formula::letter(unknown);
                let moved = [(unknown, Formula::letter(other[0]))];
                for (here, there) in self.pieces.iter().cartesian_product(&self.pieces) {
                    let Some(payoff) = there.value[player].substituted(&moved) else { continue };
                    let tangent =
                        &here.value[player] + here.value[player].derivative(unknown) * &step;
                    let inside = |one: &Condition| {
                        one.with_signs(
                            one.signs & if one.has(unknown) { Signs::NOT_ZERO } else { Signs::ANY },
                        )
                    };
                    let conditions = (here.conditions.iter().map(inside))
                        .chain(
                            there.conditions.iter().map(|condition| condition.substituted(&moved)),
                        )
                        .chain([
                            Condition::new(&step, Signs::NOT_ZERO),
                            Condition::at_least(&payoff, &tangent),
                        ]);
                    if letters
                        .exists(&conditions.collect_vec(), &[self.unknowns, other].concat())?
                    {
                        return Ok(true);
                    }
                }
                Decided::Ok(false)
            })?;
            if fails || !choice.domain.is_real() {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }
}
