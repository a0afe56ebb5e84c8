//! Finds the fractions and formulas in plain text, and sets them as mathematics.
//!
//! A document has no markup, so a formula is known by its form: numbers, declared letters and
//! single small letters, joined as the layouts join them. Any other word stays text, and so does
//! a name that the user gave.

use num_integer::gcd;
use rustc_hash::FxHashSet;

use super::text::{escaped, lowered_digit, raised_digit, symbol};

const MOST_DEPTH: usize = 24;
/// Longer text is no single formula that a page could hold.
const LONGEST: usize = 2_000;
const LONGEST_NAME: usize = 200;
const FUNCTIONS: [&str; 4] = ["max", "min", "exp", "ln"];

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A pair of backticks marks code here.
    Prose,
    /// Names stand here, so only what has a declared letter and an operator is a formula.
    Name,
    /// A cell, in which a declared letter alone is a formula too.
    Cell,
    /// A cell of numbers holds no names, so any letter in it is an unknown.
    Number,
}

#[derive(Clone, Copy)]
pub struct Formulas<'a> {
    pub letters: &'a [String],
    pub names: &'a FxHashSet<String>,
}

/// A piece of a formula that has been read, and the text after it.
struct Read<'t> {
    set: String,
    /// The piece without its brackets, if it is all in brackets.
    inner: Option<String>,
    rest: &'t str,
}

impl<'t> Read<'t> {
    fn new(set: String, rest: &'t str) -> Self {
        Self { set, inner: None, rest }
    }

    fn bare(&self) -> &str {
        self.inner.as_ref().unwrap_or(&self.set)
    }
}

fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric() && raised_digit(character).is_none()
}

fn may_end(rest: &str) -> bool {
    rest.chars().next().is_none_or(|next| " )]},.;:'`".contains(next))
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !belongs(character)).unwrap_or(text.len()))
}

impl Formulas<'_> {
    /// The text as a displayed formula, if it is nothing else.
    pub fn whole(self, text: &str) -> Option<String> {
        let read = self.sum(text, 0).filter(|read| read.rest.is_empty())?;
        let is_formula = text.len() < LONGEST && self.is_formula(text, Place::Cell);
        (is_formula && self.name_length(text) != Some(text.len())).then_some(read.set)
    }

    pub fn set(self, text: &str, place: Place) -> String {
        let mut set = String::new();
        let (mut plain, mut at) = (0, 0);
        while let Some(first) = text[at..].chars().next() {
            let may_start = text[..at].chars().next_back().is_none_or(|c| " ([{*".contains(c));
            let rest = &text[at..];
            let name =
                (may_start && place != Place::Number).then(|| self.name_length(rest)).flatten();
            let markup = may_start.then(|| self.markup(rest, place)).flatten();
            match markup.filter(|&(_, length)| Some(length) > name) {
                Some((markup, length)) => {
                    set += &(escaped(&text[plain..at]) + &markup);
                    at += length;
                    plain = at;
                }
                None => at += name.unwrap_or(first.len_utf8()),
            }
        }
        set + &escaped(&text[plain..])
    }

    /// Sets the formula or the code that starts the text, and gives its length.
    fn markup(self, text: &str, place: Place) -> Option<(String, usize)> {
        if let Some(rest) = text.strip_prefix('`').filter(|_| place == Place::Prose) {
            let name = self.name_length(rest).filter(|&end| rest[end..].starts_with('`'));
            let length = name.or_else(|| rest.find('`'))?;
            return Some((format!("\\texttt{{{}}}", escaped(&rest[..length])), length + 2));
        }
        let window = &text[..text.floor_char_boundary(LONGEST)];
        let read = self.sum(window, 0)?;
        let length = window.len() - read.rest.len();
        (may_end(&text[length..]) && self.is_formula(&text[..length], place))
            .then(|| (format!("${}$", read.set), length))
    }

    /// The length of the longest name that starts the text.
    fn name_length(self, text: &str) -> Option<usize> {
        let mut ends = (1..=text.len().min(LONGEST_NAME)).rev();
        let is_name = |&end: &usize| {
            text.split_at_checked(end).is_some_and(|(name, rest)| {
                may_end(rest) && self.names.contains(name) && !self.is_declared(name)
            })
        };
        ends.find(is_name)
    }

    /// Something must tell a formula from a name such as `a/b` or `50/50`.
    fn is_formula(self, text: &str, place: Place) -> bool {
        let has_letter = text
            .split(|character| !is_word(character))
            .any(|word| self.is_declared(word.trim_start_matches(|c: char| c.is_ascii_digit())));
        let is_one_word = text.chars().all(is_word);
        let has_sign = text.contains([' ', '−', '·', '√'])
            || text.chars().any(|character| raised_digit(character).is_some());
        let number = text.trim_start_matches(['(', '-']).trim_end_matches(')');
        let is_fraction = number.split_once('/').is_some_and(|(top, bottom)| {
            matches!((top.parse::<u128>(), bottom.parse()), (Ok(a), Ok(b)) if gcd(a, b) == 1)
        });
        match place {
            Place::Name => has_letter && !is_one_word,
            Place::Prose if is_one_word => false,
            Place::Number if text.contains(char::is_alphabetic) => true,
            _ => has_letter || has_sign || is_fraction,
        }
    }

    fn is_declared(self, word: &str) -> bool {
        self.letters.iter().any(|letter| letter == word)
    }

    /// Terms, with a space on each side of the signs and relations between them.
    fn sum(self, text: &str, depth: usize) -> Option<Read<'_>> {
        let mut sum = self.term(text, depth)?;
        loop {
            let mut after = sum.rest.chars();
            let [Some(' '), Some(sign), Some(' ')] = [(); 3].map(|()| after.next()) else { break };
            let is_sign = "+-−×÷·/=<>≤≥≠≈".contains(sign);
            let is_sign = is_sign && self.name_length(after.as_str()).is_none();
            let Some(term) = is_sign.then(|| self.term(after.as_str(), depth)).flatten() else {
                break;
            };
            let sign = symbol(sign).map_or(sign.into(), String::from);
            sum = Read::new(format!("{} {sign} {}", sum.set, term.set), term.rest);
        }
        Some(sum)
    }

    fn term(self, text: &str, depth: usize) -> Option<Read<'_>> {
        let unsigned = text.strip_prefix(['-', '−']);
        let mut term = self.product(unsigned.unwrap_or(text), depth)?;
        if let Some(below) = term.rest.strip_prefix('/').and_then(|rest| self.power(rest, depth)) {
            term = Read::new(format!("\\frac{{{}}}{{{}}}", term.bare(), below.bare()), below.rest);
        }
        // A coefficient is set apart from its unknown: "3/4 p".
        if unsigned.unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
            && let Some(rest) = term.rest.strip_prefix(' ')
            && rest.starts_with(['p', 'q', 'x', 'y', 'z'])
            && let Some(unknown) = self.product(rest, depth)
        {
            term = Read::new(format!("{} {}", term.set, unknown.set), unknown.rest);
        }
        Some(if unsigned.is_some() { Read::new(format!("-{}", term.set), term.rest) } else { term })
    }

    fn product(self, text: &str, depth: usize) -> Option<Read<'_>> {
        let mut product = self.power(text, depth)?;
        loop {
            let dotted = product.rest.strip_prefix('·');
            let Some(factor) = self.power(dotted.unwrap_or(product.rest), depth) else { break };
            let times = if dotted.is_some() { " \\cdot " } else { " " };
            product = Read::new(format!("{}{times}{}", product.set, factor.set), factor.rest);
        }
        Some(product)
    }

    fn power(self, text: &str, depth: usize) -> Option<Read<'_>> {
        let base = self.atom(text, depth)?;
        let (raised, rest) = split_while(base.rest, |character| raised_digit(character).is_some());
        let digits = raised.chars().filter_map(raised_digit).map(|digit| digit.to_string());
        Some(match String::from_iter(digits) {
            exponent if exponent.is_empty() => base,
            exponent => Read::new(format!("{}^{{{exponent}}}", base.set), rest),
        })
    }

    fn atom(self, text: &str, depth: usize) -> Option<Read<'_>> {
        if depth > MOST_DEPTH {
            return None;
        } else if let Some(rest) = text.strip_prefix('√') {
            let below = self.atom(rest, depth + 1)?;
            return Some(Read::new(format!("\\sqrt{{{}}}", below.bare()), below.rest));
        } else if let Some(rest) = text.strip_prefix('(') {
            let inner = self.sum(rest, depth + 1)?;
            let rest = inner.rest.strip_prefix(')')?;
            return Some(Read { set: bracketed(&inner.set), inner: Some(inner.set), rest });
        }
        let is_digit = |character: char| character.is_ascii_digit();
        if text.starts_with(is_digit) {
            let (whole, mut rest) = split_while(text, is_digit);
            let mut number = whole.to_string();
            while let Some(mark @ ('.' | ',')) = rest.chars().next()
                && let (digits, after) = split_while(&rest[1..], is_digit)
                && !digits.is_empty()
            {
                number += &format!("{}{digits}", if mark == '.' { "." } else { "{,}" });
                rest = after;
            }
            return Some(Read::new(number, rest));
        }
        let (word, rest) = split_while(text, is_word);
        if FUNCTIONS.contains(&word) {
            return self.call(word, rest.strip_prefix('(')?, depth + 1);
        }
        let mut characters = word.chars();
        let first = characters.next()?;
        let index = String::from_iter(characters.map(|own| lowered_digit(own).unwrap_or(own)));
        let initial = symbol(first).map_or(first.into(), String::from);
        let is_short = (first.is_ascii_alphabetic() || symbol(first).is_some())
            && index.chars().all(is_digit)
            && (first.is_lowercase() || self.is_declared(word));
        let set = match index.as_str() {
            "" if is_short => initial,
            _ if is_short => format!("{initial}_{{{index}}}"),
            _ if !self.is_declared(word) => return None,
            _ if word.is_ascii() => format!("\\mathit{{{}}}", escaped(word)),
            _ => format!("\\mbox{{\\itshape {}}}", escaped(word)),
        };
        Some(Read::new(set, rest))
    }

    fn call<'t>(self, name: &str, mut rest: &'t str, depth: usize) -> Option<Read<'t>> {
        let mut arguments = Vec::new();
        loop {
            let argument = self.sum(rest, depth)?;
            arguments.push(argument.set);
            if let Some(rest) = argument.rest.strip_prefix(')') {
                let set = format!("\\{name}{}", bracketed(&arguments.join(", ")));
                return Some(Read::new(set, rest));
            }
            rest = argument.rest.strip_prefix(", ")?;
        }
    }
}

fn bracketed(inner: &str) -> String {
    if inner.contains("\\frac") { format!("\\left({inner}\\right)") } else { format!("({inner})") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_found_and_names_are_not() {
        let letters = ["a".to_string(), "c".into()];
        let names = ["1/3", "a - c", "the `ace`"].map(String::from).into_iter().collect();
        let set = |text| Formulas { letters: &letters, names: &names }.set(text, Place::Prose);
        assert_eq!(set("plays 1/3, a - c or 2/3"), r"plays 1/3, a - c or $\frac{2}{3}$");
        assert_eq!(set("so x = 1/3"), "so x = 1/3");
        assert_eq!(set("the `ace`, by `nash`"), escaped("the `ace`") + r", by \texttt{nash}");
        assert_eq!(set("pays (a − c)²/9."), r"pays $\frac{(a - c)^{2}}{9}$.");
        assert_eq!(set("so 4 p1 = -1/4, a share"), r"so $4 p_{1} = -\frac{1}{4}$, a share");
        assert_eq!(set("(√5 − 1)/2"), r"$\frac{\sqrt{5} - 1}{2}$");
        for name in ["50/50", "u/d", "salt + pepper", "t1/2x", "2-1", "1/2/2024"] {
            assert_eq!(set(name), name);
        }
    }
}
