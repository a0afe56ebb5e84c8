//! Sequential games to and from the trees that `.efg` files hold.

use super::built::built;
use crate::diagnostic::Result;
use crate::eval::games::Labels;
use crate::eval::games::sequential::{Arena, Sequential, first_paths};
use crate::eval::{Call, Value};
use crate::formats::efg::{NamedTree, SetName};
use crate::library::shared::files::{label, labels};
use crate::math::decimal::look_decimal;
use crate::solve::sequential::unfold;

/// A set this deep gets a number, since its name would be as long as its history.
const DEEPEST_NAMED: usize = 12;

pub fn from_tree(name: String, tree: NamedTree) -> Sequential {
    let set_name = |name: &SetName| match name {
        SetName::Name(name) => name.as_str().into(),
        SetName::Number(number) => Value::from(*number),
    };
    // Normalising can make two labels one.
    let distinct = |labels: &mut dyn Iterator<Item = Value>| labels.collect::<Labels>().len();
    let plain = |label: &String| Value::from(label.as_str());
    let stay_distinct = distinct(&mut tree.step_labels.iter().map(|name| label(name)))
        == distinct(&mut tree.step_labels.iter().map(plain));
    let steps = tree
        .step_labels
        .iter()
        .map(|name| if stay_distinct { label(name) } else { plain(name) })
        .collect();
    let has_decimals = look_decimal(tree.game.steps.iter().flat_map(|step| step.payoffs.iter()));
    Sequential::from_arena(
        name,
        labels(&tree.players).with_decimals(has_decimals),
        Arena::named(tree.game, steps, tree.set_names.iter().map(set_name).collect()),
    )
}

/// Unfolds the game that `save` was given.
pub fn to_tree(call: &mut Call) -> Result<NamedTree> {
    let game = built(call)?;
    let tree = unfold::tree(game.model(), call.budget())?;
    let arena = &game.arena;
    let mut set_names = Vec::from_iter((1..=tree.graph.sets().len()).map(SetName::Number));
    first_paths(
        &tree,
        |_, _| true,
        |set, path| {
            let origin = tree.graph.set(set).origin;
            set_names[set as usize] = match arena.set_name(origin) {
                Some(Value::Text(name)) => SetName::Name(name.to_string()),
                Some(number) => SetName::Number(number.count("a set").unwrap_or_default()),
                None if path.len() <= DEEPEST_NAMED => SetName::Name(arena.seen_text(origin, path)),
                None => return true,
            };
            true
        },
    );
    let step_label = |step: usize| {
        if step == tree.entry.step as usize && !arena.is_from_file() {
            Ok(String::new())
        } else {
            arena.label(step as u32).to_text()
        }
    };
    Ok(NamedTree {
        title: game.name.clone(),
        players: game.players.iter().map(Value::to_text).collect::<Result<_>>()?,
        step_labels: (0..tree.steps.len()).map(step_label).collect::<Result<_>>()?,
        set_names,
        game: tree,
    })
}
