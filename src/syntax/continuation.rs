//! Cuts input that arrives line by line into entries, each of which can be run alone.

use super::keywords::STATEMENT_WORDS;
use super::tokens::{Token, TokenKind, closer_of, tokens};

/// A line that ends in one of these goes on.
const JOINERS: [&str; 29] = [
    "+", "-", "−", "*", "×", "/", "^", "&", "..", "==", "!=", "<", "<=", ">", ">=", "≤", "≥", "≠",
    "=", "=>", ",", "and", "or", "not", "mod", "in", "if", "then", "else",
];

pub struct Entry {
    pub text: String,
    /// How many lines of the input come before it.
    pub lines_above: usize,
}

/// What an unfinished entry needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    Closer(char),
    Operand,
    Then,
    Else,
    /// The body of a `fn`, a `game` or a `for`.
    Body,
    /// Another row of a table, which may as well not come.
    Row,
}

#[derive(Default)]
pub struct Splitter {
    text: String,
    lines_above: usize,
    pub lines_read: usize,
    closers: Vec<u8>,
    /// The `then`s, `else`s and body that are owed outside brackets, innermost last.
    owed: Vec<Awaited>,
    /// What the last token asks for: an operand, a row or nothing.
    sequel: Option<Awaited>,
}

impl Splitter {
    /// Gives `None` between entries.
    pub fn awaited(&self) -> Option<Awaited> {
        let closer = self.closers.last().map(|&closer| Awaited::Closer(closer.into()));
        let operand = self.sequel.filter(|sequel| *sequel == Awaited::Operand);
        closer.or(operand).or(self.owed.last().copied()).or(self.sequel)
    }

    /// Gives the entries that end with this line or just before it.
    pub fn push(&mut self, line: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        if !self.is_continued_by(tokens(line).next().as_ref()) {
            entries.extend(self.finish());
        }
        self.text += line;
        self.text.push('\n');
        self.lines_read += 1;
        self.scan(line);
        if self.awaited().is_none() {
            entries.extend(self.finish());
        }
        entries
    }

    /// Ends the entry in hand, finished or not.
    pub fn finish(&mut self) -> Option<Entry> {
        let fresh =
            Self { lines_above: self.lines_read, lines_read: self.lines_read, ..Self::default() };
        let Self { text, lines_above, .. } = std::mem::replace(self, fresh);
        let text = text.trim_end();
        (!text.is_empty()).then(|| Entry { text: text.into(), lines_above })
    }

    /// Ends the entry in hand, and counts a line that belongs to no entry.
    pub fn skip_line(&mut self) -> Option<Entry> {
        self.lines_read += 1;
        self.finish()
    }

    fn is_continued_by(&self, first: Option<&Token>) -> bool {
        let Some(awaited) = self.awaited() else { return false };
        let Some(first) = first else { return awaited != Awaited::Row };
        match awaited {
            _ if first.kind == TokenKind::Comment => true,
            Awaited::Closer('}') => true,
            // A comprehension may have a `let` among its clauses.
            Awaited::Closer(']') if first.text == "let" => {
                tokens(&self.text).any(|token| token.text == "for")
            }
            Awaited::Closer(_) | Awaited::Operand => !STATEMENT_WORDS.contains(&first.text),
            _ if first.kind == TokenKind::Row => self.sequel == Some(Awaited::Row),
            Awaited::Then => first.text == "then",
            Awaited::Else => first.text == "else",
            Awaited::Body => first.text == "{",
            Awaited::Row => false,
        }
    }

    fn scan(&mut self, line: &str) {
        // A slip on this line says nothing about the brackets of the lines above.
        let mut inherited = self.closers.len();
        let mut previous = "";
        for token in tokens(line).filter(|token| token.kind != TokenKind::Comment) {
            let is_field = previous == ".";
            if self.closers.is_empty() && !is_field {
                self.follow_keywords(&token);
            }
            match token.kind {
                TokenKind::Open => self.closers.push(closer_of(token.text.as_bytes()[0])),
                TokenKind::Close => {
                    if self.closers.len() > inherited
                        || self.closers.last() == token.text.as_bytes().first()
                    {
                        self.closers.pop();
                    } else if token.text == "}" {
                        let block = self.closers.iter().rposition(|&closer| closer == b'}');
                        self.closers.truncate(block.unwrap_or(0));
                    } else if self.closers.last() != Some(&b'}') {
                        self.closers.pop();
                    }
                    inherited = inherited.min(self.closers.len());
                }
                TokenKind::BrokenText => {
                    self.closers.truncate(inherited);
                    self.owed.clear();
                }
                _ => {}
            }
            self.sequel = match token.kind {
                TokenKind::Row => Some(Awaited::Row),
                _ => (!is_field && JOINERS.contains(&token.text)).then_some(Awaited::Operand),
            };
            previous = token.text;
        }
    }

    fn follow_keywords(&mut self, token: &Token) {
        match (token.text, self.owed.last()) {
            ("fn" | "game" | "for", _) => self.owed = vec![Awaited::Body],
            ("if", _) => self.owed.extend([Awaited::Else, Awaited::Then]),
            ("then", Some(Awaited::Then))
            | ("else", Some(Awaited::Else))
            | ("=", Some(Awaited::Body)) => {
                self.owed.pop();
            }
            // After an operand a brace opens a block, and no `then` can follow one.
            ("{", _) if self.sequel.is_none() => self.owed.clear(),
            (";" | "else", _) => self.owed.clear(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Vec<Entry>, Splitter) {
        let mut splitter = Splitter::default();
        (text.split('\n').flat_map(|line| splitter.push(line)).collect(), splitter)
    }

    #[test]
    fn unfinished_entries_say_what_they_await() {
        for (text, awaited) in [
            ("f(1, [2", Awaited::Closer(']')),
            ("game g {\n  | :} | a |", Awaited::Closer('}')),
            ("game g {\n  let a = f(\"b)", Awaited::Closer('}')),
            ("game g {\n  let a = f(1))", Awaited::Closer('}')),
            ("1 + # more", Awaited::Operand),
            ("let f = x =>", Awaited::Operand),
            ("if a then b else", Awaited::Operand),
            ("if s == {}", Awaited::Then),
            ("if a then if b then 1 else 2", Awaited::Else),
            ("fn f(x = 1)", Awaited::Body),
            ("for x in {1, 2}", Awaited::Body),
            ("let t =\n| | a |\n# note", Awaited::Row),
        ] {
            assert_eq!(read(text).1.awaited(), Some(awaited), "{text}");
        }
    }

    #[test]
    fn whole_and_hopeless_entries_do_not_wait() {
        for text in [
            "\"(\" # [",
            "[x for x in xs if x > 1]",
            "m.if + m.in",
            "20%",
            "fn f(x) = x",
            "if a\nthen 1\n\nelse 2",
            "game g\n{\n}",
            "(1]",
            "print(\"a)",
            "if a { 1 } else { 2 }",
            "game g {\n  f(1\n}",
        ] {
            let (entries, splitter) = read(text);
            assert!(entries.len() == 1 && splitter.awaited().is_none(), "{text}");
        }
    }

    #[test]
    fn a_line_that_cannot_continue_starts_the_next_entry() {
        let (entries, _) =
            read("\nlet t =\n| | a |\n| b | 1 |\nt.b\nif a then 1\n2\nf(1 +\nlet b = 2");
        let found: Vec<_> =
            entries.iter().map(|entry| (entry.lines_above, entry.text.lines().count())).collect();
        assert_eq!(found, [(1, 3), (4, 1), (5, 1), (6, 1), (7, 1), (8, 1)]);
    }
}
