//! The tree of a game with letters and listed moves, for printing and drawing.

use indexmap::IndexSet;

use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::Machine;
use crate::eval::games::sequential::{Replay, Scene, Sequential};
use crate::eval::value::needs_numbers;
use crate::library::sequential::layout::{self, MOST_HISTORIES};
use crate::library::sequential::outline::{Node, Outline};
use crate::library::shared::letters::Teller;
use crate::math::algebra::Notation;
use crate::model::formulas::Move;
use crate::solve::sequential::letters::Turn;

pub fn outline(replay: &mut Replay, most_levels: usize) -> Result<Outline> {
    let teller = Teller::new(replay.machine.letters.clone(), &replay.game.players);
    let mut sets = IndexSet::new();
    let mut node = |history: Vec<Move>, label, odds| {
        let scene = replay.scene(&history)?;
        let mut node = Node { label, odds, ..Node::default() };
        if let Some((name, moves)) = &scene.next {
            let listed =
                moves.labels().ok_or_else(|| needs_numbers("an interval has no branches"))?;
            (node.variable, node.branches) = (Some(name.clone()), listed.len());
        } else {
            node.paid = scene.position.paid.iter().map(|paid| teller.words(paid)).collect();
        }
        if let Turn::Choice { player, .. } = scene.position.turn {
            node.mover = Some((player, [sets.insert_full(scene.position.seen.clone()).0, 0]));
        }
        Result::Ok((node, (history, scene)))
    };
    let root = node(Vec::new(), String::new(), None)?;
    let child = |(history, scene): &(Vec<Move>, Scene), branch: usize, _| {
        let next = Move::Listed(branch);
        let label = scene.next.iter().map(|(_, moves)| teller.move_words(moves, &next)).collect();
        let odds = match &scene.position.turn {
            Turn::Draw(chances) => Some(teller.words(&chances[branch])),
            _ => None,
        };
        node([&history[..], &[next]].concat(), label, odds)
    };
    Ok(Outline::grown(root, most_levels, child)?.0)
}

/// The tree, where it is small. If it differs with the letters, it is that of one of the widest cases.
pub fn layout(game: &Sequential, machine: &mut Machine) -> Result<Document> {
    let letters = machine.letters.clone();
    let small =
        |machine: &mut Machine| match outline(&mut Replay::new(game, machine), MOST_HISTORIES) {
            Ok(own) if own.is_whole() && own.nodes.len() <= MOST_HISTORIES => {
                Ok(layout::tree(game, own))
            }
            Err(error) if error.code == Code::Stopped => Err(error),
            _ => Ok(Document::default()),
        };
    letters.under_givens(|| {
        let cases = machine.explore_within(&[], small)?;
        let Some(shown) =
            cases.iter().map(|case| (machine.thinness(case), &case.result)).min_by_key(|own| own.0)
        else {
            return Ok(Document::default());
        };
        let (shown, region) =
            (shown.1.clone(), letters.region(&cases, |place| cases[place].result == *shown.1)?);
        if region.is_everything() || shown.blocks.is_empty() {
            return Ok(shown);
        }
        let region = letters.write_region(&region, Notation::Book)?;
        Ok(shown.caption(format!("This is the tree where {region}.")))
    })
}
