//! Gathers the texts that a program has given as names, which no back end may take for markup.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Global, Machine};
use crate::diagnostic::Result;
use crate::eval::games::Game;
use crate::eval::value::Value;
use crate::syntax::tokens::{TokenKind, tokens};

impl Machine {
    /// Those that its files quote, and those that its top-level definitions or this value hold.
    pub fn names_with(&self, value: &Value) -> Result<FxHashSet<String>> {
        let quoted = self.sources.iter().flat_map(|source| tokens(&source.text));
        let quoted = quoted.filter(|token| token.kind == TokenKind::Text);
        let mut names: FxHashSet<_> =
            quoted.map(|token| token.text.trim_matches('"').into()).collect();
        let defined = self.globals.iter().filter_map(|global| match global {
            Global::Ready(value) => Some(value),
            _ => None,
        });
        let mut pending = Vec::from_iter(defined.chain([value]).cloned());
        // A value may hold one part many times over, so each is opened once.
        let mut opened = FxHashSet::<*const ()>::default();
        while let Some(value) = pending.pop() {
            self.budget.check()?;
            match &value {
                Value::Text(text) => drop(names.insert(text.as_str().into())),
                Value::List(items) | Value::Set(items)
                    if opened.insert(Rc::as_ptr(items).cast()) =>
                {
                    pending.extend_from_slice(items)
                }
                Value::Map(map) if opened.insert(Rc::as_ptr(map).cast()) => {
                    pending.extend(map.keys().chain(map.values()).cloned())
                }
                Value::Game(game) if opened.insert(Rc::as_ptr(game).cast()) => {
                    pending.extend(labels(game))
                }
                _ => {}
            }
        }
        Ok(names)
    }
}

fn labels(game: &Game) -> Vec<Value> {
    let mut labels = Vec::from_iter(game.players().iter().cloned());
    match game {
        Game::Strategic(game) => {
            labels.extend(game.moves.iter().flat_map(|own| own.iter()).cloned())
        }
        Game::Lettered(game) => labels.extend(
            game.moves.iter().filter_map(|own| own.labels()).flat_map(|own| own.iter()).cloned(),
        ),
        Game::Sequential(game) => labels.extend(game.known_labels()),
        Game::Coalition(_) => {}
    }
    labels
}
