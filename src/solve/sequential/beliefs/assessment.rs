//! The beliefs that support a perfect Bayesian equilibrium. A set that play does not reach costs up
//! to two linear programs for each of its nodes, and equilibria that agree after it share them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Histories;
use super::prospects::Prospects;
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SetId};
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::{Checked, Solved};

/// The supporting beliefs at one set, each with a probability for each of its nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Belief {
    /// It is true if Bayes' rule does not apply, and there are several nodes.
    pub is_free: bool,
    /// Among these are beliefs that give each node its least and its greatest probability.
    pub extremes: Vec<Vec<Rational>>,
}

impl Belief {
    /// The least and the greatest probability of the node at this place in its set.
    pub fn range(&self, place: usize) -> (&Rational, &Rational) {
        let shares = self.extremes.iter().map(|belief| &belief[place]);
        shares.minmax().into_option().expect("some belief supports an equilibrium")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub equilibrium: Equilibrium,
    /// There is one for each set.
    pub beliefs: Vec<Arc<Belief>>,
}

/// The equilibria must be perfect Bayesian, and on the graph of `histories`.
pub fn assess(
    histories: &Histories,
    equilibria: Vec<Equilibrium>,
    budget: &Budget,
) -> Solved<Vec<Checked<Assessment>>> {
    let mut work = budget.allowance("the beliefs");
    let mut known: FxHashMap<_, Arc<Belief>> = FxHashMap::default();
    let total = equilibria.len() as u64;
    let assess = |(equilibrium, done): (Equilibrium, u64)| {
        budget.report("equilibria", done, Some(total))?;
        let profile = &equilibrium.profile;
        let values = histories.values(profile, budget)?;
        let belief = |set| {
            if let Some(forced) = histories.forced_belief(profile, set) {
                return Ok(Arc::new(Belief { is_free: false, extremes: vec![forced] }));
            }
            let prospects = Prospects::new(histories, profile, &values, set, &mut work)?;
            let key = (prospects.followed(profile), prospects);
            if let Some(belief) = known.get(&key) {
                return Ok(belief.clone());
            }
            work.hold((key.1.cells() + 2 * key.0.len().pow(2)) * size_of::<Rational>())?;
            let extremes = key.1.extreme_beliefs(&key.0, budget)?;
            Ok(known.entry(key).or_insert(Arc::new(Belief { is_free: true, extremes })).clone())
        };
        let beliefs = histories.sets().map(belief).collect::<Solved<_>>()?;
        Checked::new(Assessment { equilibrium, beliefs }, histories, budget)
    };
    equilibria.into_iter().zip(0..).map(assess).collect()
}

/// What each move at a set pays its player in all, under a belief and with their best later moves.
pub fn earnings(
    histories: &Histories,
    profile: &Profile,
    set: SetId,
    belief: &[Rational],
    budget: &Budget,
) -> Solved<Vec<Rational>> {
    let values = histories.values(profile, budget)?;
    let work = &mut budget.allowance("the beliefs");
    let before = histories.paid_before(set, belief);
    let later = Prospects::new(histories, profile, &values, set, work)?.by_move(belief);
    Ok(later.into_iter().map(|earned| earned + &before).collect())
}
