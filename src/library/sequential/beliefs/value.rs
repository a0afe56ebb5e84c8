//! The equilibria as data: `{mix, payoffs, beliefs}`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Assessments, Supported, layout};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::sequential::{Play, Strategy};
use crate::eval::limits::check_items;
use crate::library::sequential::answers::Strategies;
use crate::library::shared::answers::Answered;
use crate::math::Rational;
use crate::model::sequential::SetId;
use crate::solve::sequential::beliefs::{Belief, Histories};

/// Makes the values for beliefs, which the equilibria of a game mostly share.
struct Writer<'a> {
    /// Each set has what is seen there, and the history of each of its nodes.
    situations: Vec<(Value, Vec<Value>)>,
    /// Each player has the row of their table for all that they may have seen.
    rows: Vec<Rc<FxHashMap<Value, usize>>>,
    written: FxHashMap<(SetId, &'a [Vec<Rational>]), Value>,
}

impl<'a> Writer<'a> {
    fn new(play: &Play, histories: &Histories) -> Result<Self> {
        let (graph, mut items) = (&play.game.graph, 0);
        let mut situations = Vec::new();
        let mut rows = vec![FxHashMap::default(); play.players.len()];
        for set in histories.sets() {
            let paths =
                Vec::from_iter(histories.nodes(set).iter().map(|&node| histories.path(node)));
            items += paths.iter().map(Vec::len).sum::<usize>();
            check_items(items)?;
            let seen = play.arena.seen(graph.set(set).origin, &paths[0]);
            let own = &mut rows[graph.player(set)];
            own.insert(seen.clone(), own.len());
            let labels =
                paths.iter().map(|path| path[1..].iter().map(|by| play.arena.label(by.step)));
            situations.push((seen, labels.map(Value::list).collect()));
        }
        let rows = rows.into_iter().map(Rc::new).collect();
        Ok(Self { situations, rows, written: FxHashMap::default() })
    }

    fn row(&mut self, set: SetId, belief: &'a Belief) -> Value {
        let (seen, histories) = &self.situations[set as usize];
        let write = || {
            let ranges = (0..histories.len()).map(|place| belief.range(place));
            let ranges = ranges.map(|(min, max)| Value::map([("min", min), ("max", max)]));
            Value::map([
                ("seen", seen.clone()),
                ("beliefs", Value::map(histories.iter().zip(ranges))),
            ])
        };
        self.written.entry((set, &belief.extremes)).or_insert_with(write).clone()
    }

    fn function(&mut self, found: &'a Supported, player: usize) -> Value {
        let graph = &found.play.game.graph;
        let sets = (0..).zip(&found.found.beliefs).filter(|&(set, _)| graph.player(set) == player);
        let table = Vec::from_iter(sets.map(|(set, belief)| self.row(set, belief)));
        let (rows, shown) = (self.rows[player].clone(), found.clone());
        Value::Strategy(Rc::new(Strategy {
            player: found.play.players[player].clone(),
            table: Value::list(&table).shown_as(move |_| layout::table(&shown, Some(player))),
            answer: Box::new(move |seen, _| {
                Ok(rows
                    .get(&Value::list(seen))
                    .and_then(|&row| table[row].field("beliefs").cloned()))
            }),
        }))
    }

    fn equilibrium(&mut self, found: &'a Supported) -> Result<Value> {
        let (play, shown) = (&found.play, found.clone());
        let beliefs = (0..play.players.len()).map(|player| self.function(found, player));
        let beliefs = play.players.paired(beliefs).shown_as(move |_| layout::table(&shown, None));
        let fields = [
            ("mix", Strategies { play: play.clone(), caption: Document::default() }.into_value()),
            ("payoffs", play.payoffs_value(&found.found.equilibrium.payoffs)?),
            ("beliefs", beliefs),
        ];
        Ok(Value::map(fields).with_answer(found.clone()))
    }
}

impl Assessments {
    pub fn into_value(self) -> Result<Value> {
        let mut items = Vec::new();
        if let Some(first) = self.all.first() {
            let mut writer = Writer::new(&first.play, &self.setting.histories)?;
            items = self.kept().map(|found| writer.equilibrium(found)).collect::<Result<_>>()?;
        }
        Ok(Value::list(items).with_answer(self))
    }
}
