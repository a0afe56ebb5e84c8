//! The tree of a game with letters and listed moves, for printing and drawing.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::Machine;
use crate::eval::games::sequential::{Replay, Scene, Sequential};
use crate::eval::value::needs_numbers;
use crate::library::sequential::layout::{self, MOST_HISTORIES};
use crate::library::sequential::outline::{Node, Outline};
use crate::library::shared::letters::Teller;
use crate::library::shared::lines::nothing_to_say;
use crate::math::algebra::Notation;
use crate::model::formulas::Move;
use crate::solve::sequential::letters::Turn;

const MOST_TREES: usize = 4;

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

/// The tree, where it is small. If it differs with the letters, each of a few widest cases has its own.
pub fn layout(game: &Sequential, machine: &mut Machine) -> Result<Document> {
    let letters = machine.letters.clone();
    let small = |machine: &mut Machine| {
        let own = outline(&mut Replay::new(game, machine), MOST_HISTORIES).map(Some);
        let own = own.or_else(nothing_to_say)?;
        let own = own.filter(|own| own.is_whole() && own.nodes.len() <= MOST_HISTORIES);
        Ok(own.map(|own| layout::tree(game, own)))
    };
    letters.under_givens(|| {
        let (cases, mut trees) = (machine.explore_within(&[], small)?, Vec::new());
        for case in cases.iter().min_set_by_key(|case| machine.thinness(case)) {
            trees.extend(case.result.as_ref().filter(|tree| !trees.contains(tree)));
        }
        let mut document = Document::default();
        for &tree in trees.iter().filter(|_| trees.len() <= MOST_TREES) {
            let region =
                letters.region(&cases, |place| cases[place].result.as_ref() == Some(tree))?;
            if !region.is_everything() {
                let region = letters.write_region(&region, Notation::Book)?;
                document = document.paragraph(format!("The tree where {region}:"));
            }
            document = document.then(tree.clone());
        }
        Ok(document)
    })
}
