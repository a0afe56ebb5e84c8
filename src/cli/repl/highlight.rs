//! Colours an entry as it is typed.

use super::commands;
use crate::cli::help::builtin;
use crate::syntax::highlight::{Shade, shades};

// These codes pick from the terminal's own palette, which suits a light or a dark background.
pub const STRONG: &str = "1";
pub const FAINT: &str = "2";
const TEXT: &str = "32";
const NUMBER: &str = "33";
const KEYWORD: &str = "35";
const FUNCTION: &str = "36";

pub fn painted(colour: &str, text: &str) -> String {
    format!("\x1b[{colour}m{text}\x1b[0m")
}

pub fn highlighted(text: &str) -> String {
    let mut coloured = String::new();
    let mut entry = String::new();
    for line in text.split_inclusive('\n') {
        let (word, _) = commands::split(line);
        if commands::named(word).is_some() {
            coloured += &code(&std::mem::take(&mut entry));
            coloured += &line.replacen(word, &painted(KEYWORD, word), 1);
        } else {
            entry += line;
        }
    }
    coloured + &code(&entry)
}

fn code(text: &str) -> String {
    let mut coloured = String::new();
    let mut copied = 0;
    for (range, shade) in shades(text) {
        let piece = &text[range.clone()];
        let colour = match shade {
            Shade::Keyword => KEYWORD,
            Shade::Number => NUMBER,
            Shade::Text => TEXT,
            Shade::Faint => FAINT,
            Shade::Callee if builtin(piece).is_some() => FUNCTION,
            Shade::Callee => continue,
        };
        coloured += &text[copied..range.start];
        coloured += &painted(colour, piece);
        copied = range.end;
    }
    coloured + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_changes_no_character() {
        let text = " :load a b\ngame é { moves end # \"\n\t| C# | 1, 2 |\n} len(\"a{1}\") + \"open";
        let coloured = highlighted(text);
        let plain = [FAINT, TEXT, NUMBER, KEYWORD, FUNCTION, "0"]
            .iter()
            .fold(coloured.clone(), |text, colour| text.replace(&format!("\x1b[{colour}m"), ""));
        assert_eq!(plain, text);
        assert!(coloured.contains(&painted(KEYWORD, "moves")) && coloured.contains(" end "));
    }
}
