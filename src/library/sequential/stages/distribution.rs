//! How likely each ending is.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::policies::located;
use super::values::{amount_value, exactly_if_quick};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Labels;
use crate::eval::games::sequential::{Play, Stage, StateId};
use crate::eval::{Call, Value};
use crate::library::sequential::built::{Built, unbuilt};
use crate::library::sequential::profiles::{Asked, staged_profile};
use crate::library::shared::answers::Answered;
use crate::library::shared::claims::computed;
use crate::math::{Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, NodeId, Profile};
use crate::render::numbers::{bound, percentage, share_cells, value_cell};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::sequential::loops::Amount;
use crate::solve::sequential::loops::chain::{Chain, Visits};
use crate::solve::sequential::loops::totals::with_totals;

/// The probability of each key, but for that of play that never ends.
pub struct Endings {
    shares: IndexMap<Value, Rational>,
    bound: Option<f64>,
    may_never_end: bool,
}

pub fn visits(
    game: &Built,
    model: &LoopingGame,
    profile: &Profile,
    budget: &Budget,
) -> Result<Visits> {
    let chain = Chain::new(model, profile, [model.rules.entry.to], budget)?;
    let visits = exactly_if_quick(game, budget, |within, work| match within {
        None => chain.visits(work).map(Some),
        Some(_) => chain.nearly_visits(work).map(Some),
    });
    Ok(visits?.expect("the work always has an answer"))
}

impl Endings {
    /// `key` gets each edge that ends play, with its node and its place there.
    fn new(
        game: &Built,
        (model, profile): (&LoopingGame, &Profile),
        budget: &Budget,
        mut key: impl FnMut(NodeId, usize, Edge) -> Result<Value>,
    ) -> Result<Self> {
        let Visits { counts, bound, may_never_end } = visits(game, model, profile, budget)?;
        let mut shares = IndexMap::<Value, Rational>::new();
        if model.rules.entry.to == END {
            shares.insert(key(END, 0, model.rules.entry)?, Rational::ONE);
        }
        for node in model.graph().inner_nodes().filter(|&node| !counts[node as usize].is_zero()) {
            for (index, &edge) in model.graph().edges(node).iter().enumerate() {
                let share = model.rules.probability(profile, node, index);
                if edge.to == END && !share.is_zero() {
                    budget.check()?;
                    *shares.entry(key(node, index, edge)?).or_default() +=
                        share * &counts[node as usize];
                }
            }
        }
        shares.sort_unstable_keys();
        Ok(Self { shares, bound, may_never_end })
    }

    pub fn by_payoffs(game: &Built, play: &Play, budget: &Budget) -> Result<Self> {
        let model = LoopingGame { rules: play.game.clone(), ..play.arena.looping() };
        let totals = with_totals(&model, &play.profile, game.arena.has_loops, budget).map_err(
            |failure| {
                if !failure.is_too_large() {
                    return Diagnostic::from(failure);
                }
                error!(
                    TooLarge,
                    "`{}` can end with endlessly many lists of payoffs, or too many to list",
                    game.name
                )
                .help(
                    "ask about the last stage, with `of: s => …`; `payoffs` gives the expectation",
                )
            },
        )?;
        let key = |_, _, edge| Ok(Value::list(&*totals.rules.step(edge).payoffs));
        Self::new(game, (&totals, &Profile::new()), budget, key)
    }

    pub fn by_stage(
        call: &mut Call,
        game: &Built,
        play: &Play,
        mut key: impl FnMut(Option<Stage>, &mut Call) -> Result<Value>,
    ) -> Result<Self> {
        let (arena, budget) = (located(call, game)?, &call.budget().clone());
        let model = LoopingGame { rules: play.game.clone(), ..play.arena.looping() };
        // Where play depends on history its graph is a copy, whose edges are in the same order.
        let mut originals = Vec::from_iter(0..model.graph().node_count() as NodeId);
        if *play.game != *arena.model {
            originals[play.game.entry.to as usize] = arena.model.entry.to;
            for node in model.graph().inner_nodes().rev() {
                let own = arena.model.graph.edges(originals[node as usize]);
                for (edge, own) in
                    model.graph().edges(node).iter().zip(own).filter(|(edge, _)| edge.to != END)
                {
                    originals[edge.to as usize] = own.to;
                }
            }
        }
        let (endings, mut keys) =
            (&arena.whereabouts.endings, FxHashMap::<StateId, Value>::default());
        Self::new(game, (&model, &play.profile), budget, |node, index, _| {
            let place =
                endings.partition_point(|own| (own.0, own.1) < (originals[node as usize], index));
            let state = endings[place].2;
            if let std::collections::hash_map::Entry::Vacant(slot) = keys.entry(state) {
                slot.insert(key(arena.stages.stage(state), call)?);
            }
            Ok(keys[&state].clone())
        })
    }

    pub fn count(&self) -> usize {
        self.shares.len()
    }

    pub fn into_value(mut self, play: &Play, heading: &str) -> Result<Value> {
        if self.may_never_end {
            let rest = (Rational::ONE - self.shares.values().sum::<Rational>()).max(Rational::ZERO);
            *self.shares.entry(Value::Nothing).or_default() += rest;
        }
        let value = |number: Rational| match play.is_approximate {
            true => play.number(&number),
            false => amount_value(Amount { number, bound: self.bound }),
        };
        let entries = self.shares.into_iter().map(|(key, share)| Ok((key, value(share)?)));
        let caption = match self.bound {
            _ if play.is_approximate => Some("Approximate, as the behaviours are.".into()),
            proved => proved.map(|own| format!("Approximate, to within {}.", bound(own))),
        };
        Ok(distribution_value(
            entries.collect::<Result<_>>()?,
            heading,
            &play.players,
            self.may_never_end,
            caption,
        ))
    }
}

/// Makes the map that prints as a table. Without a caption it is exact.
pub fn distribution_value(
    entries: Vec<(Value, Value)>,
    heading: &str,
    players: &Labels,
    may_never_end: bool,
    caption: Option<String>,
) -> Value {
    let row = |(key, share): &(Value, Value)| {
        let key = if may_never_end && *key == Value::Nothing {
            "none (never ends)".into()
        } else {
            players.written(key)
        };
        let cells = match (share.as_exact(), share.as_rational()) {
            (Some(share), _) => share_cells(share),
            (_, near) => {
                [value_cell(share), Cell::number(near.as_ref().map(percentage).unwrap_or_default())]
            }
        };
        [Cell::text(key)].into_iter().chain(cells).collect()
    };
    let shown = entries.iter().take(MOST_ROWS);
    let table = Document::default().table([heading, "probability", ""], shown.clone().map(row));
    let table = left_out(table, entries.len(), MOST_ROWS, "endings");
    let document = match caption {
        Some(caption) => table.caption(caption),
        None => computed(table, "", shown.filter_map(|(_, share)| share.as_exact())),
    };
    Value::map(entries).shown_as(move |_| document.clone())
}

/// Applies the argument `of` to a stage.
pub fn key_of(stage: Option<&Stage>, call: &mut Call) -> Result<Value> {
    let key =
        call.machine.call(&call.value("of").clone(), [Stage::as_map(stage, None)], call.span)?;
    key.check_key("what `of` gives").map_err(|error| call.blame("of", error))?;
    Ok(key)
}

pub fn distribution(call: &mut Call) -> Result<Value> {
    if !call.is_absent("of") && !call.value("of").is_function() {
        return call.get("of", |value, role| {
            Err(value.mismatch(role, "a function, such as `s => s.score`"))
        });
    } else if !call.is_absent("of") {
        unbuilt(call)?.stages_with_whereabouts(call.machine)?;
    }
    let (game, play) = staged_profile(call, Asked::OnThePath)?;
    if call.is_absent("of") {
        return Endings::by_payoffs(&game, &play, call.budget())?.into_value(&play, "payoffs");
    }
    let endings =
        Endings::by_stage(call, &game, &play, |stage, call| key_of(stage.as_ref(), call))?;
    endings.into_value(&play, "at the end")
}
