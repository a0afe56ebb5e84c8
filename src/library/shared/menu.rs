//! The legal moves: how they are listed, and which one a typed line means.

use crate::diagnostic::wording::{clipped, did_you_mean, grouped, listed};
use crate::document::{Cell, Document};
use crate::render::one_line;
use crate::syntax::normalized;

const MOST_LISTED: usize = 30;
const LINE_WIDTH: usize = 90;

pub struct Choice {
    pub text: String,
    /// Other ways to type it.
    pub aliases: Vec<String>,
}

impl Choice {
    pub fn new(text: String) -> Self {
        Self { text, aliases: Vec::new() }
    }
}

#[derive(Default)]
pub struct Menu {
    choices: Vec<Choice>,
    /// Where a move is itself a number, numbering the list would mislead.
    is_numbered: bool,
}

/// Drops the case, spacing and punctuation, which do not matter in an answer.
fn plain(text: &str) -> String {
    let is_gap = |character: char| character.is_whitespace() || "\"'()[]{},".contains(character);
    Vec::from_iter(normalized(text).to_lowercase().split(is_gap).filter(|word| !word.is_empty()))
        .join(" ")
}

impl Menu {
    pub fn new(choices: Vec<Choice>) -> Self {
        Self {
            is_numbered: choices.iter().all(|choice| plain(&choice.text).parse::<i64>().is_err()),
            choices,
        }
    }

    #[cfg(target_family = "wasm")]
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().map(|choice| choice.text.as_str())
    }

    pub fn names(&self, line: &str) -> bool {
        self.choices.iter().any(|choice| choice.text == line)
    }

    pub fn layout(&self, is_whole: bool) -> Document {
        let shown = if is_whole { self.choices.len() } else { self.choices.len().min(MOST_LISTED) };
        let numbered = self.choices[..shown].iter().zip(1..);
        let item = |(choice, number): (&Choice, usize)| {
            if self.is_numbered {
                format!("{number}) {}", choice.text)
            } else {
                choice.text.clone()
            }
        };
        let line = Vec::from_iter(numbered.clone().map(item)).join(if self.is_numbered {
            "  "
        } else {
            ", "
        });
        let document = match line.chars().count() {
            0 if self.choices.is_empty() => return Document::default(),
            length if length + "Your move: ".len() <= LINE_WIDTH || !self.is_numbered => {
                Document::default().paragraph(format!("Your move: {line}"))
            }
            _ if let Some(width) =
                numbered.clone().map(|own| item(own).chars().count() + 2).max()
                && width <= LINE_WIDTH / 4 =>
            {
                let items =
                    Vec::from_iter(numbered.map(|own| format!("{:width$}", one_line(&item(own)))));
                let lines = items
                    .chunks(LINE_WIDTH / width)
                    .map(|line| format!("  {}", line.concat().trim_end()));
                Document::default()
                    .paragraph("Your move:")
                    .verbatim(Vec::from_iter(lines).join("\n"))
            }
            _ => {
                let row = |(choice, number): (&Choice, usize)| {
                    vec![Cell::number(format!("{number})")), Cell::text(&choice.text)]
                };
                Document::default().table(["", "your move"], numbered.map(row))
            }
        };
        let Some(hidden) = self.choices.get(shown) else { return document };
        let example = hidden.aliases.iter().chain([&hidden.text]).min_by_key(|text| text.len());
        let example = example.unwrap_or(&hidden.text);
        document.caption(format!(
            "… and {} more, such as `{example}`; `moves` lists them all.",
            grouped(self.choices.len() - shown)
        ))
    }

    /// The place of the move meant, or what to say.
    pub fn find(&self, line: &str) -> Result<usize, String> {
        if let Some(place) = self.choices.iter().position(|choice| choice.text == line) {
            return Ok(place);
        }
        if let (true, Ok(number)) = (self.is_numbered, line.trim_end_matches(')').parse::<usize>())
        {
            let last = self.choices.len();
            return (1..=last)
                .contains(&number)
                .then(|| number - 1)
                .ok_or(format!("The moves are numbered from 1 to {last}."));
        }
        let typed = plain(line);
        if typed.is_empty() {
            return Err("Type a move, or `hint`, `undo` or `quit`.".into());
        }
        let matching = |fits: &dyn Fn(&str) -> bool| {
            let is_meant = |choice: &Choice| {
                [&choice.text].into_iter().chain(&choice.aliases).any(|text| fits(&plain(text)))
            };
            Vec::from_iter((0..self.choices.len()).filter(|&place| is_meant(&self.choices[place])))
        };
        let mut meant = matching(&|text| text == typed);
        // The start of a word will do, but not the start of a number.
        if meant.is_empty() && !typed.contains(|character: char| character.is_numeric()) {
            meant = matching(&|text| text.starts_with(&typed));
        }
        match meant[..] {
            [place] => Ok(place),
            [] => {
                let hint =
                    did_you_mean(line, self.choices.iter().take(10_000).map(|choice| &choice.text));
                Err(format!(
                    "`{}` is not a legal move; {}",
                    clipped(line, 60),
                    hint.unwrap_or_else(|| "`moves` lists them.".into())
                ))
            }
            _ => Err(format!(
                "That could be {}.",
                listed(meant.iter().map(|&place| &self.choices[place].text), "or")
            )),
        }
    }
}
