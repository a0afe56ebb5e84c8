//! What a game's own clauses say of how a position looks, and of what its sides are called.

use super::layout::name;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::Picture;
use crate::eval::value::{Part, Position};
use crate::eval::{Machine, Value};
use crate::library::shared::pictures;
use crate::model::combinatorial::Side;

const MOST_PICTURES: usize = 8;

/// The names of the sides, if the parts that name them agree.
fn named_sides(position: &Position, machine: &mut Machine) -> Result<Option<[Value; 2]>> {
    let mut found = None;
    for part in position.parts() {
        if let Part::Custom(call, false) = part
            && let Some(sides) = call.sides(machine)?
        {
            let names = [sides[0].clone(), sides[1].clone()];
            if *found.get_or_insert(names.clone()) != names {
                return Ok(None);
            }
        }
    }
    Ok(found)
}

pub fn sides(position: &Position, machine: &mut Machine) -> Result<[Value; 2]> {
    Ok(named_sides(position, machine)?.unwrap_or_else(|| Side::BOTH.map(|side| side.name().into())))
}

/// The sides as a sentence calls them.
pub fn titles(position: &Position, machine: &mut Machine) -> Result<[String; 2]> {
    Ok(named_sides(position, machine)?
        .map_or(["Left", "Right"].map(String::from), |own| own.map(|name| name.label())))
}

/// The picture of a position that is one part.
pub fn picture(position: &Position, machine: &mut Machine) -> Result<Option<Picture>> {
    if let [Part::Custom(call, _)] = position.parts() { call.picture(machine) } else { Ok(None) }
}

/// The pictures of the parts that have one. In a sum, each is named.
pub fn board(position: &Position, machine: &mut Machine) -> Result<Document> {
    let mut document = Document::default();
    for part in position.parts().iter().take(MOST_PICTURES) {
        let alone = Position::from(part.clone());
        if let Some(picture) = picture(&alone, machine)? {
            if alone != *position {
                document = document.paragraph(format!("{}:", name(&alone)));
            }
            document = document.then(pictures::layout(&picture));
        }
    }
    Ok(document)
}
