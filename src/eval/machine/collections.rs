//! Builds texts, lists, sets, maps and tables, and runs the loops of comprehensions.

use super::arithmetic::range_extent;
use super::{Frame, Machine};
use crate::diagnostic::{At, Diagnostic, Result, Span, error};
use crate::eval::code::{Comprehension, Loop, Node, NodeKind, Pattern};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long};
use crate::eval::value::{Entries, Value};
use crate::math::Rational;
use crate::syntax::ast::{BinaryOp, Yield};

/// The items that a `for` goes through. A range is never listed.
pub(in crate::eval) enum Turns {
    Range(Rational, usize),
    Items(Value),
}

impl Turns {
    /// Packs the loop into two slots, where it waits between a game's moves.
    pub fn into_values(self) -> [Value; 2] {
        match self {
            Self::Range(first, count) => [first.into(), count.into()],
            Self::Items(items) => [items, Value::Nothing],
        }
    }

    pub fn from_values(first: &Value, count: &Value) -> Result<Self> {
        Ok(match first {
            Value::Number(first) => Self::Range(first.clone(), count.count("the turns")?),
            items => Self::Items(items.clone()),
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Range(_, count) => *count,
            Self::Items(Value::List(items) | Value::Set(items)) => items.len(),
            Self::Items(_) => 0,
        }
    }

    #[inline]
    pub fn get(&self, turn: usize) -> Value {
        match self {
            Self::Range(first, _) => (first + Rational::from(turn)).into(),
            Self::Items(Value::List(items) | Value::Set(items)) => items[turn].clone(),
            Self::Items(_) => Value::Unset,
        }
    }
}

impl Machine {
    pub(super) fn collection(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        match &node.kind {
            NodeKind::List(items) => Ok(Value::list(self.eval_all(items, frame)?)),
            NodeKind::Set(members) => {
                let mut small = 0;
                let mut others = Vec::new();
                for node in members {
                    let member = self.key(node, "a member of a set", frame)?;
                    member.small_bit().map_or_else(|| others.push(member), |bit| small |= bit);
                }
                if others.is_empty() {
                    return Ok(Value::SmallSet(small));
                }
                others.extend(Value::SmallSet(small).as_items().unwrap_or_default().into_owned());
                Ok(Value::set(others))
            }
            NodeKind::Map(pairs) => {
                let mut entries = Entries::default();
                for (key, value) in pairs {
                    let (place, earlier) = entries
                        .insert_full(self.key(key, "a key", frame)?, self.eval(value, frame)?);
                    if earlier.is_some() {
                        let twice = error!(
                            DefinedTwice,
                            "the key {} is given twice",
                            entries.keys()[place].brief()
                        );
                        return Err(twice.at(key.span).related(pairs[place].0.span, "first here"));
                    }
                }
                Ok(Value::from_entries(entries))
            }
            NodeKind::Table(table) => {
                let mut rows = Entries::default();
                for (header, cells) in &table.rows {
                    rows.insert(
                        header.clone(),
                        Value::map(table.columns.iter().zip(self.eval_all(cells, frame)?)),
                    );
                }
                Ok(Value::from_entries(rows))
            }
            NodeKind::Template(pieces) => {
                let mut text = String::new();
                for piece in pieces {
                    text += &self.eval(piece, frame)?.to_text()?;
                    if text.len() > MAX_TEXT_BYTES {
                        return Err(text_too_long());
                    }
                }
                Ok(text.into())
            }
            NodeKind::Comprehension(comprehension) => self.comprehension(comprehension, frame),
            _ => unreachable!("every other node is evaluated before this"),
        }
    }

    pub(in crate::eval) fn eval_all(
        &mut self,
        nodes: &[Node],
        frame: &Frame,
    ) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            values.push(self.eval(node, frame)?);
        }
        Ok(values)
    }

    fn key(&mut self, node: &Node, role: &str, frame: &Frame) -> Result<Value> {
        let key = self.eval(node, frame)?;
        key.check_key(role).at(node.span)?;
        Ok(key)
    }

    fn comprehension(
        &mut self,
        Comprehension { yields, loops }: &Comprehension,
        frame: &Frame,
    ) -> Result<Value> {
        let mut items = Vec::new();
        let mut entries = Entries::default();
        self.iterate(loops, frame, &mut |machine| {
            match yields {
                Yield::List(item) => items.push(machine.eval(item, frame)?),
                Yield::Set(member) => drop(
                    entries
                        .insert(machine.key(member, "a member of a set", frame)?, Value::Nothing),
                ),
                Yield::Map(key, value) => drop(
                    entries.insert(machine.key(key, "a key", frame)?, machine.eval(value, frame)?),
                ),
            }
            check_items(items.len() + entries.len())
        })?;
        Ok(match yields {
            Yield::List(_) => Value::list(items),
            Yield::Set(_) => Value::set(entries.into_keys().collect()),
            Yield::Map(..) => Value::from_entries(entries),
        })
    }

    /// Runs `turn` once for each pass through all the loops.
    pub(super) fn iterate(
        &mut self,
        loops: &[Loop],
        frame: &Frame,
        turn: &mut impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match loops.split_first() {
            None => turn(self),
            Some((Loop::If(filter), inner)) if self.condition(filter, frame)? => {
                self.iterate(inner, frame, turn)
            }
            Some((Loop::If(_), _)) => Ok(()),
            Some((Loop::For(pattern, collection), inner)) => {
                self.for_each(pattern, collection, frame, |machine, _| {
                    machine.iterate(inner, frame, turn)
                })
            }
        }
    }

    pub(in crate::eval) fn turns(&mut self, collection: &Node, frame: &Frame) -> Result<Turns> {
        if let NodeKind::Binary(BinaryOp::Range, ends) = &collection.kind {
            let (first, count) =
                range_extent(&self.eval(&ends[0], frame)?, &self.eval(&ends[1], frame)?)
                    .at(collection.span)?;
            return Ok(Turns::Range(first, count));
        }
        match self.eval(collection, frame)? {
            listed @ (Value::List(_) | Value::Set(_)) => Ok(Turns::Items(listed)),
            other => {
                let hint = other.is_number().then(|| {
                    format!("to count, write a range: `1..{}`", self.sources.text(collection.span))
                });
                let items = other
                    .items("what `for` goes through")
                    .map_err(|error| error.at(collection.span).maybe_help(hint))?;
                Ok(Turns::Items(Value::list(items.into_owned())))
            }
        }
    }

    /// Binds `pattern` to each item in turn. An error says which item it met.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        pattern: &Pattern,
        collection: &Node,
        frame: &Frame,
        mut body: impl FnMut(&mut Self, (&Turns, usize)) -> Result<()>,
    ) -> Result<()> {
        let turns = self.turns(collection, frame)?;
        for turn in 0..turns.len() {
            self.budget.check().map_err(|stop| Diagnostic::from(stop).at(collection.span))?;
            self.bind(pattern, turns.get(turn), frame)?;
            body(self, (&turns, turn))
                .map_err(|error| self.in_turn(error, pattern.span, &turns.get(turn)))?;
        }
        Ok(())
    }

    #[cold]
    pub(in crate::eval) fn in_turn(
        &self,
        error: Diagnostic,
        pattern: Span,
        item: &Value,
    ) -> Diagnostic {
        const MOST_LABELS: usize = 8;
        if error.related.len() >= MOST_LABELS
            || error.related.iter().any(|label| label.span == pattern)
        {
            return error;
        }
        error.related(pattern, format!("with {} = {}", self.sources.text(pattern), item.brief()))
    }
}
