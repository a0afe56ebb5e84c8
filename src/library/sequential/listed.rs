//! Lists whole profiles, which unlike `subgame_perfect` tells apart those with equal payoffs.

use std::sync::Arc;

use super::answers::{Equilibria, Found};
use super::built::Built;
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::library::shared::wording::all_of;
use crate::math::{Budget, Failure, Integer};
use crate::model::sequential::SequentialGame;
use crate::render::numbers::large_count;
use crate::solve::sequential::beliefs::Demand;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};
use crate::solve::sequential::listing::{Kind, Listing};
use crate::solve::sequential::size::size;
use crate::solve::sequential::unfold::tree;
use crate::solve::{Checked, Solved};

const MAX_EQUILIBRIA: u64 = 100_000;
/// This bounds the equilibria times the edges of the tree, each of which is checked.
const MAX_EDGES_LISTED: u64 = 20_000_000;

pub fn listing<'a>(game: &'a Built, kind: Kind, budget: &Budget) -> Result<Listing<'a>> {
    Listing::new(game.model(), kind, budget).map_err(|failure| refusal(game, failure, budget))
}

/// Says what was counted, where a search is too large.
pub fn refusal(game: &Built, failure: Failure, budget: &Budget) -> Diagnostic {
    let mut error = Diagnostic::from(failure);
    if let Some(Ok(size)) = failure.is_too_large().then(|| size(game.model(), budget)) {
        error.message += &format!(
            ": `{}` has {} histories and {} information sets",
            game.name,
            large_count(&size.histories),
            large_count(&size.information_sets.iter().sum::<Integer>())
        );
        return error.help("`subgame_perfect(g, mixed: true)` finds one equilibrium");
    }
    error
}

/// Writes out up to `limit` of them on `copy`, unless they are too many. `adjective` names them.
pub fn written_out(
    game: &Built,
    listing: &Listing,
    copy: &Arc<SequentialGame>,
    (adjective, limit): (&str, Option<usize>),
    budget: &Budget,
) -> Result<Vec<Equilibrium>> {
    let wanted = listing.count().min(limit.map_or(u64::MAX, |limit| limit as u64));
    let most = MAX_EQUILIBRIA.min(MAX_EDGES_LISTED / (copy.graph.edge_count() as u64 + 1)).max(1);
    if wanted > most {
        return Err(error!(
            TooLarge,
            "`{}` has {}{} {adjective} equilibria, but at most {} can be listed",
            game.name,
            if listing.count() == u64::MAX { "at least " } else { "" },
            grouped(listing.count()),
            grouped(most)
        )
        .help("`subgame_perfect(g)` lists one for each different payoff"));
    }
    Ok(listing.equilibria(copy, wanted as usize, budget)?)
}

/// The answer of `subgame_perfect(g, all: true)`.
pub fn subgame_perfect(
    game: &Built,
    may_mix: bool,
    limit: Option<usize>,
    budget: &Budget,
) -> Result<Equilibria> {
    let kind = match game.players.len() {
        2 if may_mix => Kind::Extreme,
        players @ 3.. if may_mix => {
            let error = error!(
                NotApplicable,
                "`all` and `mixed` together are for two players, but `{}` has {}",
                game.name,
                counted(players, "player")
            );
            return Err(error.help("either of them alone takes any number of players"));
        }
        _ => Kind::Pure(Demand::Nash),
    };
    let listing = listing(game, kind, budget)?;
    let copy = match listing.is_stationary() || listing.count() == 0 {
        true => game.model().clone(),
        false => tree(game.model(), budget).map_err(|fault| refusal(game, fault, budget))?.into(),
    };
    let found = written_out(game, &listing, &copy, ("subgame-perfect", limit), budget)?;
    let sort = if kind == Kind::Extreme { "extreme" } else { "pure" };
    let [one, several] =
        ["equilibrium", "equilibria"].map(|noun| format!("{sort} subgame-perfect {noun}"));
    let claim = match found.len() {
        count if count as u64 == listing.count() => all_of(count, &one, &several),
        _ => format!("there are other {several}"),
    };
    let checked = |found| Checked::new(found, &Concept::SubgamePerfect, budget).map(Found::Exact);
    let found = found.into_iter().map(checked).collect::<Solved<_>>()?;
    Ok(Equilibria::new(game, found, Concept::SubgamePerfect, &claim))
}
