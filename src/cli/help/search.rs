//! Finds the entries of the help whose descriptions hold some words.

use std::cmp::Reverse;

use clap::CommandFactory;
use itertools::{Itertools, chain};

use super::{KEYWORDS, description};
use crate::cli::arguments::Arguments;
use crate::diagnostic::Code;
use crate::diagnostic::wording::clipped;
use crate::document::{Cell, Document};
use crate::library;

const MOST_MATCHES: usize = 20;
const LONGEST_QUOTE: usize = 160;
/// Shorter words must match whole, since they are the start of too many others.
const SHORTEST_STEM: usize = 4;
/// Two forms of one word differ in at most this many last letters, as `dominance` and `dominated`.
const LONGEST_ENDING: usize = 3;

struct Topic {
    name: String,
    text: String,
}

fn topics() -> Vec<Topic> {
    let topic = |name: &str, text| Topic { name: name.into(), text };
    let command = Arguments::command();
    chain!(
        library::builtins().iter().map(|builtin| topic(builtin.name(), description(builtin))),
        KEYWORDS.iter().map(|(words, about, _)| topic(words[0], (*about).into())),
        command.get_subcommands().filter_map(|command| Some(topic(
            command.get_name(),
            format!("{}.", command.get_about()?)
        ))),
        Code::ALL
            .iter()
            .map(|code| topic(code.id(), format!("{}. {}", code.title(), code.explanation()))),
    )
    .collect()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|sign: char| !sign.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Says whether `word` starts with `sought`, or is another form of it.
fn is_match(sought: &str, word: &str) -> bool {
    let shared = sought.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
    sought == word
        || shared >= SHORTEST_STEM && shared == sought.len()
        || shared > SHORTEST_STEM && sought.len().max(word.len()) - shared <= LONGEST_ENDING
}

/// Counts the sought words that the text holds.
fn hits(sought: &[String], text: &str) -> usize {
    let own = words(text);
    sought.iter().filter(|sought| own.iter().any(|word| is_match(sought, word))).count()
}

/// Lists the topics that hold every word of the query, each with its most fitting sentence.
pub fn search(query: &str) -> Option<Document> {
    let sought = words(query);
    let found = topics()
        .into_iter()
        .filter(|Topic { name, text }| hits(&sought, &format!("{name} {text}")) == sought.len())
        .sorted_by_cached_key(|topic| Reverse(hits(&sought, &topic.name)))
        .collect_vec();
    if sought.is_empty() || found.is_empty() {
        return None;
    }
    let row = |Topic { name, text }: &Topic| {
        let sentence = text.split_inclusive(". ").min_by_key(|part| Reverse(hits(&sought, part)));
        vec![Cell::text(name), Cell::text(clipped(sentence.unwrap_or("").trim(), LONGEST_QUOTE))]
    };
    let others = found.iter().skip(MOST_MATCHES).map(|topic| &topic.name).join(", ");
    let document = Document::default()
        .heading(format!("These topics mention `{query}`:"))
        .table(["topic", "what it says"], found.iter().take(MOST_MATCHES).map(row));
    let document =
        if others.is_empty() { document } else { document.paragraph(format!("Also: {others}.")) };
    Some(document.caption("Give `help` one of them for its whole entry."))
}
