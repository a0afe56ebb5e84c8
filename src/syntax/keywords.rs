//! The one list of keywords. A test holds the grammar and the editors' colouring to it.

/// These can never be names.
pub const RESERVED: [&str; 17] = [
    "let", "fn", "game", "import", "assert", "if", "then", "else", "for", "in", "and", "or", "not",
    "mod", "true", "false", "none",
];
/// These reserved words can only start a statement.
pub(super) const STATEMENT_WORDS: &[&str] = RESERVED.split_at(5).0;
/// These are keywords only at the start of a clause in a game's body.
pub const CLAUSE_WORDS: [&str; 14] = [
    "players",
    "moves",
    "payoffs",
    "costs",
    "zero_sum",
    "symmetric",
    "coalition",
    "cost",
    "play",
    "stage",
    "options",
    "show",
    "discount",
    "endless",
];
/// These are keywords only at the start of a step in `play` or a `stage`.
pub const STEP_WORDS: [&str; 7] = ["chance", "together", "tell", "pay", "end", "go", "show"];
/// These are keywords only after an operand.
pub const JOINING_WORDS: [&str; 6] = ["beats", "by", "chooses", "seen", "secretly", "as"];
/// This is a keyword only before `fn`.
pub const MEMO: &str = "memo";
/// This is a keyword only at the start of a file's own statement, before a number or a name.
pub const GIVEN: &str = "given";

pub fn all() -> impl Iterator<Item = &'static str> {
    RESERVED
        .into_iter()
        .chain(CLAUSE_WORDS)
        .chain(STEP_WORDS)
        .chain(JOINING_WORDS)
        .chain([MEMO, GIVEN])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::syntax::is_name;

    #[test]
    fn the_grammar_has_the_same_keywords() {
        let grammar = include_str!("../../grammar/saddle.pest");
        let is_word = |text: &&str| {
            text.len() > 1 && text.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        let second_words = ["left", "right", "draws"];
        assert_eq!(
            BTreeSet::from_iter(grammar.split('"').filter(is_word)),
            BTreeSet::from_iter(all().chain(second_words))
        );
        assert_eq!(Vec::from_iter(all().filter(|word| !is_name(word))), RESERVED);
    }

    #[test]
    fn editors_colour_every_keyword() {
        let grammar = include_str!("../../grammar/editor/saddle.tmLanguage.json");
        let patterns = grammar.lines().filter(|line| line.contains("\"match\""));
        let words = patterns.flat_map(|line| line.split(|c: char| !c.is_alphabetic() && c != '_'));
        let coloured = BTreeSet::from_iter(words);
        assert_eq!(Vec::from_iter(all().filter(|word| !coloured.contains(word))), [""; 0]);
    }
}
