//! A value as JSON. Exact numbers are strings, so that no reader rounds them.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Result, error};
use crate::eval::Value;

/// The output is built in memory, at some dozens of bytes an item.
const MAX_JSON_ITEMS: usize = 20_000_000;

pub fn json(value: &Value) -> Result<Json> {
    Encoder { room: MAX_JSON_ITEMS }.value(value)
}

struct Encoder {
    room: usize,
}

impl Encoder {
    fn value(&mut self, value: &Value) -> Result<Json> {
        self.room = self
            .room
            .checked_sub(1)
            .ok_or_else(|| error!(TooLarge, "this value is too large to write as JSON"))?;
        Ok(match value {
            Value::Unset | Value::Nothing => Json::Null,
            Value::Truth(truth) => json!(truth),
            Value::Approximate(number) => json!(number.value),
            Value::List(_) | Value::Set(_) | Value::SmallSet(_) | Value::Cells(_) => value
                .as_items()
                .unwrap_or_default()
                .iter()
                .map(|item| self.value(item))
                .collect::<Result<_>>()?,
            Value::Map(map) => {
                let mut object = serde_json::Map::new();
                for (key, value) in map.iter() {
                    if object.insert(key.to_text()?, self.value(value)?).is_some() {
                        return Err(error!(
                            DefinedTwice,
                            "two keys of this map are both written `{}` in JSON",
                            key.label()
                        ));
                    }
                }
                Json::Object(object)
            }
            Value::Game(game) => self.value(&game.as_data()?)?,
            Value::Strategy(strategy) => self.value(&strategy.table)?,
            Value::Behaviour(behaviour) => self.value(&behaviour.as_data()?)?,
            _ => Json::String(value.to_text()?),
        })
    }
}
