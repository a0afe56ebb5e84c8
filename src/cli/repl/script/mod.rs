//! Writes a session as one file that gives the same answers.
//!
//! A file may define a name only once, has no `_`, and sees its functions and imports from the top.
//! So a definition that was replaced is dropped, or renamed where something still uses it. The
//! definitions of loaded files are copied in, because the files may have changed since.

mod paths;
mod pieces;
mod rewriting;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::eval::{Interpreter, Trace, Value};
use pieces::Piece;

/// An entry that succeeded, or a file that was loaded.
pub struct Record {
    pub trace: Trace,
    /// The value that it gave to `_`, and the statement that printed that value.
    pub last: Option<(Span, Value)>,
    pub is_file: bool,
}

pub struct Script {
    pub text: String,
    /// The files that it imports or loads.
    pub reads: Vec<PathBuf>,
    /// The number of statements that need something unwritable, such as a definition that failed.
    pub left_out: usize,
}

/// The script's paths start from `folder`.
pub fn write(records: &[Record], interpreter: &Interpreter, folder: &Path) -> Script {
    let pieces: Vec<Piece> = records.iter().flat_map(pieces::of).collect();
    let current: FxHashSet<Span> = interpreter.names().iter().map(|name| name.span).collect();
    let is_wanted = |piece: &Piece| {
        piece.names.is_empty() || piece.names.iter().any(|name| current.contains(&name.span))
    };
    let owners: FxHashMap<Span, usize> = pieces
        .iter()
        .enumerate()
        .flat_map(|(place, piece)| piece.provides().map(move |span| (span, place)))
        .collect();
    let is_sound = soundness(&pieces, &owners);
    let (mut needed, unsound): (Vec<usize>, Vec<usize>) = (0..pieces.len())
        .filter(|&place| is_wanted(&pieces[place]))
        .partition(|&place| is_sound[place]);
    let mut is_kept = vec![false; pieces.len()];
    while let Some(place) = needed.pop() {
        if !std::mem::replace(&mut is_kept[place], true) {
            needed.extend(pieces[place].needs().filter_map(|span| owners.get(&span)));
        }
    }
    let kept: Vec<&Piece> = pieces
        .iter()
        .zip(is_kept)
        .filter_map(|(piece, is_kept)| is_kept.then_some(piece))
        .collect();
    let (text, reads) = rewriting::as_one_file(&kept, &current, interpreter.sources(), folder);
    Script { text, reads, left_out: unsound.len() }
}

/// Says of each piece whether all that it needs, directly or not, can be written.
fn soundness(pieces: &[Piece], owners: &FxHashMap<Span, usize>) -> Vec<bool> {
    let mut users = vec![Vec::new(); pieces.len()];
    let mut unsound = Vec::new();
    for (user, piece) in pieces.iter().enumerate() {
        for span in piece.needs() {
            match owners.get(&span) {
                Some(&owner) => users[owner].push(user),
                None => unsound.push(user),
            }
        }
    }
    let mut is_sound = vec![true; pieces.len()];
    while let Some(place) = unsound.pop() {
        is_sound[place] = false;
        unsound.append(&mut users[place]);
    }
    is_sound
}
