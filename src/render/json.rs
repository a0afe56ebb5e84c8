//! A value as JSON. Exact numbers are strings, so that no reader rounds them.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::sequential::Behaviour;
use crate::eval::games::{Game, Labels, Strategic};
use crate::model::profiles::next_profile;

/// The output is built in memory, at some dozens of bytes an item.
const MAX_JSON_ITEMS: usize = 10_000_000;

pub fn json(value: &Value) -> Result<Json> {
    Encoder { room: MAX_JSON_ITEMS }.value(value)
}

struct Encoder {
    room: usize,
}

impl Encoder {
    fn spend(&mut self, items: usize) -> Result<()> {
        self.room = self
            .room
            .checked_sub(items)
            .ok_or_else(|| error!(TooLarge, "this value is too large to write as JSON"))?;
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<Json> {
        self.spend(1)?;
        Ok(match value {
            Value::Unset | Value::Nothing => Json::Null,
            Value::Truth(truth) => json!(truth),
            Value::Approximate(number) => json!(number.value),
            Value::List(_) | Value::Set(_) | Value::SmallSet(_) => {
                self.array(value.as_items().unwrap_or_default().iter())?
            }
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
            Value::Game(game) => match &**game {
                Game::Strategic(game) => self.strategic(game)?,
                _ => {
                    json!({"kind": game.kind().to_string(), "name": game.name(), "players": self.labels(game.players())?})
                }
            },
            Value::Behaviour(behaviour) => self.behaviour(behaviour)?,
            _ => Json::String(value.to_text()?),
        })
    }

    fn array<'a>(&mut self, items: impl Iterator<Item = &'a Value>) -> Result<Json> {
        items.map(|item| self.value(item)).collect()
    }

    fn labels(&mut self, labels: &Labels) -> Result<Json> {
        self.array(labels.iter())
    }

    fn behaviour(&mut self, behaviour: &Behaviour) -> Result<Json> {
        let mut situations = Ok(Vec::new());
        behaviour.each_situation(|seen, set| {
            let situation = behaviour
                .play
                .mix_value(set)
                .and_then(|mix| self.value(&Value::map([("seen", seen), ("mix", mix)])));
            match (situation, &mut situations) {
                (Ok(situation), Ok(situations)) => situations.push(situation),
                (situation, _) => situations = situation.map(|_| Vec::new()),
            }
            situations.is_ok()
        });
        situations.map(Json::Array)
    }

    /// `payoffs` has a list for each profile, the first player's move varying slowest.
    fn strategic(&mut self, game: &Strategic) -> Result<Json> {
        let model = &game.model;
        let mut cells = Vec::new();
        self.spend(model.profile_count().unwrap_or(usize::MAX).saturating_mul(model.players()))?;
        let mut profile = vec![0; model.players()];
        loop {
            cells.push(
                (0..model.players())
                    .map(|player| model.payoff(player, &profile).to_string())
                    .collect::<Json>(),
            );
            if !next_profile(&mut profile, model.shape()) {
                break;
            }
        }
        let moves = game.moves.iter().map(|moves| self.labels(moves)).collect::<Result<Json>>()?;
        Ok(
            json!({"kind": "strategic", "name": game.name, "players": self.labels(&game.players)?, "moves": moves, "payoffs": cells}),
        )
    }
}
