//! Plain text as LaTeX that any engine compiles, whatever characters it holds.

use unicode_normalization::char::decompose_canonical;

use crate::render::one_line;

pub(super) const OTHER_CHARACTER: &str = r"% Sets a character, or its code if the font lacks it.
\def\saddlechar#1#2{\ifdefined\Umathchar\iffontchar\font`#1 #1\else[U+#2]\fi\else[U+#2]\fi}
";
pub(super) const CYRILLIC_CHARACTER: &str = r"% pdfLaTeX has Cyrillic only in the encoding T2A.
\def\saddlecyrillic#1#2{\ifcsname T@T2A\endcsname{\fontencoding{T2A}\selectfont#1}%
  \else\ifdefined\Umathchar\iffontchar\font`#1 #1\else[U+#2]\fi\else[U+#2]\fi\fi}
";

/// The names of the Greek letters from α to ω. One that looks like a Latin letter is that letter.
const GREEK: &str = "\\alpha \\beta \\gamma \\delta \\varepsilon \\zeta \\eta \\theta \\iota \
    \\kappa \\lambda \\mu \\nu \\xi o \\pi \\rho \\varsigma \\sigma \\tau \\upsilon \\varphi \
    \\chi \\psi \\omega";
const GREEK_CAPITALS: &str = "A B \\Gamma \\Delta E Z H \\Theta I K \\Lambda M N \\Xi O \\Pi P \
    \\Sigma \\Sigma T \\Upsilon \\Phi X \\Psi \\Omega";
const SYMBOLS: &str = "−- ×\\times ÷\\div ·\\cdot ±\\pm ≤\\leq ≥\\geq ≠\\neq ≈\\approx √\\surd \
    ∑\\Sigma ∂\\partial ∞\\infty ∈\\in ∅\\emptyset ←\\leftarrow →\\rightarrow ↑\\uparrow \
    ↓\\downarrow ⇑\\Uparrow ⇓\\Downarrow ↺\\hookleftarrow ⌊\\lfloor ⌋\\rfloor ′{}' •\\bullet \
    ✓\\surd ✗\\times °{}^\\circ ␊\\hookleftarrow";
const LETTERS: &str = "ß\\ss æ\\ae Æ\\AE œ\\oe Œ\\OE ø\\o Ø\\O ł\\l Ł\\L ı\\i …\\ldots \
    –\\textendash —\\textemdash ‘\\textquoteleft ’\\textquoteright “\\textquotedblleft \
    ”\\textquotedblright ¡\\textexclamdown ¿\\textquestiondown \\\\textbackslash \
    ~\\textasciitilde ^\\textasciicircum <\\textless >\\textgreater |\\textbar │\\textbar \
    `\\textasciigrave";
/// Each combining mark is followed by its command.
const ACCENTS: &str = "\u{300}\\` \u{301}\\' \u{302}\\^ \u{303}\\~ \u{304}\\= \u{306}\\u \
    \u{307}\\. \u{308}\\\" \u{30A}\\r \u{30B}\\H \u{30C}\\v \u{323}\\d \u{327}\\c";

fn looked_up(table: &'static str, character: char) -> Option<&'static str> {
    table.split(' ').find_map(|entry| entry.strip_prefix(character))
}

/// The command for a character that is set in a formula.
pub(super) fn symbol(character: char) -> Option<&'static str> {
    match character {
        'α'..='ω' => GREEK.split(' ').nth(character as usize - 'α' as usize),
        'Α'..='Ω' => GREEK_CAPITALS.split(' ').nth(character as usize - 'Α' as usize),
        _ => looked_up(SYMBOLS, character),
    }
}

pub(super) fn raised_digit(character: char) -> Option<usize> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == character)
}

pub(super) fn lowered_digit(character: char) -> Option<char> {
    ('₀'..='₉').position(|digit| digit == character).map(|digit| char::from(b'0' + digit as u8))
}

pub fn escaped(text: &str) -> String {
    let characters = Vec::from_iter(one_line(text).chars());
    let mut set = String::new();
    for (place, &character) in characters.iter().enumerate() {
        let before = place.checked_sub(1).map_or(' ', |place| characters[place]);
        let is_sign =
            " ([*".contains(before) && characters.get(place + 1).is_some_and(char::is_ascii_digit);
        match character {
            '-' if is_sign => set += "$-$",
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => set.extend(['\\', character]),
            // Braces keep these from joining a ligature, or from being read by `\\` or `\item`.
            '-' | '\'' | ',' if before == character => set.extend(['{', '}', character]),
            '[' | ']' | '*' => set.extend(['{', character, '}']),
            '"' => set += "\\texttt{\\char34}",
            '├' | '└' => set.push('+'),
            '─' => set += "{-}",
            '█' | '▓' | '▒' | '░' | '■' => set += "\\rule{.5em}{1.4ex}",
            _ if character.is_ascii_alphanumeric() || character == ' ' => set.push(character),
            _ => set += &unusual(character),
        }
    }
    set
}

fn unusual(character: char) -> String {
    let code = character as u32;
    if let Some(command) = looked_up(LETTERS, character) {
        format!("{command}{{}}")
    } else if character.is_ascii() {
        character.into()
    } else if let Some(symbol) = symbol(character) {
        format!("${symbol}$")
    } else if let Some(digit) = raised_digit(character) {
        format!("$^{digit}$")
    } else if let Some(digit) = lowered_digit(character) {
        format!("$_{digit}$")
    } else if let Some(accented) = accented(character) {
        accented
    } else if matches!(character, 'Ё'..='Ќ' | 'Ў'..='я' | 'ё'..='ќ' | 'ў'..='џ' | 'Ґ' | 'ґ')
    {
        format!("\\saddlecyrillic{{{character}}}{{{code:04X}}}")
    } else {
        format!("\\saddlechar{{{character}}}{{{code:04X}}}")
    }
}

fn accented(character: char) -> Option<String> {
    let mut parts = Vec::new();
    decompose_canonical(character, |part| parts.push(part));
    let (base, marks) = parts.split_first().filter(|(base, _)| base.is_ascii_alphabetic())?;
    marks.iter().try_fold(base.to_string(), |letter, &mark| {
        Some(format!("{}{{{letter}}}", looked_up(ACCENTS, mark)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(escaped(r"\end{x} 5% a_b"), r"\textbackslash{}end\{x\} 5\% a\_b");
        assert_eq!(escaped("^^5c [a]--b"), r"\textasciicircum{}\textasciicircum{}5c {[}a{]}-{}-b");
        assert_eq!(escaped("Erdős δ (-1) 石"), r"Erd\H{o}s $\delta$ ($-$1) \saddlechar{石}{77F3}");
    }
}
