//! Text pasted from a file may use a function above its definition. Separate entries cannot.

use rustc_hash::FxHashMap;

use super::reader::Request;
use crate::syntax::tokens::{TokenKind, tokens, words};

/// Where an entry names a `fn` or a `game` that is defined further down, joins all the entries from
/// the use to the definition into one.
pub fn join_forward_uses(requests: Vec<Request>) -> Vec<Request> {
    let mut defined_at = FxHashMap::default();
    for (place, request) in requests.iter().enumerate() {
        let mut words = tokens(code(request)).map(|token| token.text);
        if let (Some("fn" | "game"), Some(name)) =
            (words.find(|word| *word != "memo"), words.next())
        {
            defined_at.entry(name).or_insert(place);
        }
    }
    let furthest_use = |request| {
        tokens(code(request))
            .filter(|token| token.kind != TokenKind::Comment)
            .flat_map(|token| words(token.text))
            .filter_map(|word| defined_at.get(word).copied())
            .max()
            .unwrap_or(0)
    };
    let uses: Vec<usize> = requests.iter().map(furthest_use).collect();
    let mut joined = Vec::new();
    // The entries up to this place are needed by those joined so far.
    let mut reach = None;
    for (place, request) in requests.into_iter().enumerate() {
        match (joined.last_mut(), request) {
            (Some(Request::Entry(above)), Request::Entry(entry)) if reach >= Some(place) => {
                above.text += "\n\n";
                above.text += &entry.text;
            }
            (_, request) => joined.push(request),
        }
        reach = reach.max(Some(uses[place]));
    }
    joined
}

fn code(request: &Request) -> &str {
    match request {
        Request::Entry(entry) => &entry.text,
        Request::Command { .. } => "",
    }
}
