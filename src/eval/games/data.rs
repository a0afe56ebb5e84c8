//! Games and behaviours as plain data, which is how JSON shows them.

use super::sequential::Behaviour;
use super::{Game, Strategic};
use crate::diagnostic::Result;
use crate::eval::Value;
use crate::eval::limits::check_items;
use crate::model::profiles::next_profile;

impl Game {
    pub fn as_data(&self) -> Result<Value> {
        let mut fields = vec![
            ("kind", self.kind().to_string().into()),
            ("name", self.name().into()),
            ("players", Value::list(self.players().iter())),
        ];
        match self {
            Self::Strategic(game) => fields.extend([
                ("moves", Value::list(game.moves.iter().map(|moves| Value::list(moves.iter())))),
                ("payoffs", payoffs(game)?),
            ]),
            Self::Lettered(game) => fields.extend(game.fields()),
            Self::Coalition(_) | Self::Sequential(_) => {}
        }
        Ok(Value::map(fields))
    }
}

/// A list of payoffs for each profile, with the first player's move varying slowest.
fn payoffs(Strategic { model, .. }: &Strategic) -> Result<Value> {
    check_items(model.profile_count().unwrap_or(usize::MAX).saturating_mul(model.players()))?;
    let mut cells = Vec::new();
    let mut profile = vec![0; model.players()];
    loop {
        cells.push(Value::list((0..model.players()).map(|player| model.payoff(player, &profile))));
        if !next_profile(&mut profile, model.shape()) {
            return Ok(Value::list(cells));
        }
    }
}

impl Behaviour {
    pub fn as_data(&self) -> Result<Value> {
        let mut situations = Vec::new();
        let mut outcome = Ok(());
        self.each_situation(|seen, set| {
            outcome = self.play.mix_value(set).and_then(|mix| {
                situations.push(Value::map([("seen", seen), ("mix", mix)]));
                // A situation takes at least four items: itself, what was seen, a mix and a share.
                check_items(4 * situations.len())
            });
            outcome.is_ok()
        });
        outcome.map(|()| Value::list(situations))
    }
}
