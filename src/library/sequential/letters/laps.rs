//! Games with letters under policies, which may loop. A *lap* runs from one stage that is entered
//! with nothing hidden to the next.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::profiles::Following;
use crate::diagnostic::{Result, error};
use crate::eval::games::Labels;
use crate::eval::games::sequential::{Circuit, Stage};
use crate::eval::{Call, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::sequential::stages::{distribution_value, key_of};
use crate::library::shared::letters::Teller;
use crate::math::algebra::{Formula, Letters};
use crate::solve::sequential::letters::chain::{self, Steps, Visits};
use crate::solve::sequential::letters::expectation;

const MOST_TOTALS: usize = 5_000;

/// One way through a lap.
#[derive(Clone)]
struct Way {
    probability: Formula,
    paid: Vec<Formula>,
    discount: Formula,
    /// This is the lap that follows, unless play ends.
    next: Option<usize>,
    last: Option<Stage>,
}

pub struct Laps {
    /// The first starts with the game.
    laps: Vec<Vec<Way>>,
    is_discounted: bool,
    letters: Rc<Letters>,
}

impl Laps {
    /// Without `is_stationary` behaviours, all of play is one lap.
    pub fn new(following: &mut Following) -> Result<Self> {
        let (game, letters) = (following.replay.game, following.replay.machine.letters.clone());
        let circuit = Circuit::new(|start, starts| {
            if following.is_stationary() {
                following.start_lap(start);
            }
            let mut ways = Vec::new();
            for ending in expectation::endings(following)? {
                let scene = following.replay.scene(&ending.history)?;
                let next = scene.next_lap(starts);
                let last = scene.stage.map(|(stage, _)| stage);
                let (probability, paid, discount) =
                    (ending.probability, ending.position.paid, scene.discount);
                ways.push(Way { probability, paid, discount, next, last });
            }
            Ok(Some(ways))
        })?;
        let mut circuit = circuit.expect("no lap is given up");
        let laps = std::mem::take(&mut circuit.laps);
        let laps = Self { laps, is_discounted: game.is_discounted(), letters };
        for part in laps.visits(false)?.closed.into_iter().filter(|_| !laps.is_discounted) {
            let mut paid = part.iter().flat_map(|&lap| &laps.laps[lap]).flat_map(|way| &way.paid);
            if !game.has_endless_draws()
                || paid.any(|paid| !laps.letters.simplified(paid).is_zero())
            {
                return Err(circuit.unending(&part, game));
            }
        }
        Ok(laps)
    }

    fn visits(&self, is_discounted: bool) -> Result<Visits> {
        let weight = |way: &Way| {
            if is_discounted { &way.probability * &way.discount } else { way.probability.clone() }
        };
        let steps =
            |ways: &Vec<Way>| -> Steps { ways.iter().map(|way| (way.next, weight(way))).collect() };
        Ok(chain::visits(&self.laps.iter().map(steps).collect_vec(), is_discounted, &self.letters)?)
    }

    /// Each way, with the expected number of times that it is taken.
    fn taken<'a>(&'a self, visits: &'a Visits) -> impl Iterator<Item = (&'a Way, Formula)> {
        let laps = self.laps.iter().zip(&visits.counts);
        laps.flat_map(|(ways, count)| ways.iter().map(move |way| (way, count * &way.probability)))
    }

    pub fn payoffs(&self) -> Result<Vec<Formula>> {
        let visits = self.visits(self.is_discounted)?;
        let payoff =
            |player: usize| self.taken(&visits).map(|(way, times)| times * &way.paid[player]).sum();
        Ok((0..self.laps[0][0].paid.len()).map(payoff).collect())
    }

    /// The same play, with a lap for each total so far. A way's `paid` is then the total after it.
    fn with_totals(&self) -> Result<Self> {
        let nothing = vec![Formula::ZERO; self.laps[0][0].paid.len()];
        let (mut starts, mut laps) = (IndexSet::from([(0, nothing, Formula::ONE)]), Vec::new());
        while let Some((lap, before, discount)) = starts.get_index(laps.len()).cloned() {
            let total = |way: &Way| {
                let paid = before
                    .iter()
                    .zip(&way.paid)
                    .map(|(before, paid)| before + &discount * paid)
                    .collect_vec();
                let start = way.next.map(|next| (next, paid.clone(), &discount * &way.discount));
                Way { next: start.map(|start| starts.insert_full(start).0), paid, ..way.clone() }
            };
            laps.push(self.laps[lap].iter().map(total).collect());
            if starts.len() > MOST_TOTALS || discount.size() > 100 {
                return Err(error!(
                    TooLarge,
                    "with letters, play can have at most {MOST_TOTALS} lists of payoffs"
                )
                .help("ask about the last stage, with `of: s => …`"));
            }
        }
        Ok(Self { laps, is_discounted: false, letters: self.letters.clone() })
    }

    fn distribution(
        &self,
        heading: &str,
        mut key: impl FnMut(&Way) -> Result<Value>,
    ) -> Result<Value> {
        let (visits, mut shares) = (self.visits(false)?, IndexMap::<Value, Formula>::new());
        for (way, times) in self.taken(&visits).filter(|(way, _)| way.next.is_none()) {
            let share = shares.entry(key(way)?).or_insert(Formula::ZERO);
            *share = &*share + times;
        }
        shares.sort_unstable_keys();
        if !visits.closed.is_empty() {
            let rest = Formula::ONE - shares.values().sum::<Formula>();
            let share = shares.entry(Value::Nothing).or_insert(Formula::ZERO);
            *share = &*share + rest;
        }
        let teller = Teller::new(self.letters.clone(), &Labels::unnamed_players());
        let entries = shares.into_iter().map(|(key, share)| Ok((key, teller.value(&share)?)));
        Ok(distribution_value(
            entries.collect::<Result<_>>()?,
            heading,
            &Labels::unnamed_players(),
            !visits.closed.is_empty(),
            None,
        ))
    }

    pub fn by_payoffs(&self) -> Result<Value> {
        let teller = Teller::new(self.letters.clone(), &Labels::unnamed_players());
        self.with_totals()?.distribution("payoffs", |way| {
            let key = Value::list(
                way.paid.iter().map(|paid| teller.value(paid)).collect::<Result<Vec<_>>>()?,
            );
            key.check_key("a key")
                .map_err(|error| error.help("ask about the last stage, with `of: s => …`"))?;
            Ok(key)
        })
    }
}

pub fn distribution(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let laps = Laps::new(&mut Following::new(&game, call)?)?;
    match call.is_absent("of") {
        true => laps.by_payoffs(),
        false => laps.distribution("at the end", |way| key_of(way.last.as_ref(), call)),
    }
}

/// The first player's expectation in a game where nobody chooses, if that is its value.
pub fn value(call: &mut Call) -> Result<Option<Formula>> {
    let game = unbuilt(call)?;
    if game.has_choices() || game.players.len() > 2 {
        return Ok(None);
    }
    let laps = Laps::new(&mut Following::new(&game, call)?)?;
    let is_transfer = |way: &Way| way.paid.iter().sum::<Formula>().is_zero();
    let has_value = game.players.len() == 1 || laps.laps.iter().flatten().all(is_transfer) || {
        let totals = laps.with_totals()?.laps.concat().into_iter().filter(|way| way.next.is_none());
        let sums = totals.map(|way| way.paid.iter().sum::<Formula>()).collect_vec();
        laps.visits(false)?.closed.is_empty() && laps.letters.all_are(&sums, &sums[0])?
    };
    if !has_value {
        let error =
            error!(NotApplicable, "`value` needs a zero-sum game, but `{}` is not one", game.name);
        return Err(error.help("`payoffs(g, {:})` gives what each player expects"));
    }
    Ok(Some(laps.payoffs()?.swap_remove(0)))
}
