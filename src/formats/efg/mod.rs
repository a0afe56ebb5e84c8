//! Gambit's `.efg` format for sequential games.
//!
//! After the header come the nodes of the tree, each before its children. A node names its
//! information set and its outcome by number, and describes them at least where they first appear.

mod chance;
mod nodes;
mod reading;
#[cfg(test)]
mod tests;
mod writing;

pub use reading::read;
pub use writing::write;

use crate::model::sequential::SequentialGame;

/// What a player has seen at a set: its name, or its number in the file where the name is empty or
/// repeated among that player's sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetName {
    Name(String),
    Number(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedTree {
    pub title: String,
    pub players: Vec<String>,
    pub game: SequentialGame,
    /// A `SetId` indexes these.
    pub set_names: Vec<SetName>,
    /// A `StepId` indexes these.
    pub step_labels: Vec<String>,
}

impl SetName {
    pub fn text(&self) -> Option<&String> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }
}
