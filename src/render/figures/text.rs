//! Labels, and the room that they take.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::canvas::{Area, Point};
use super::pens::{FAINT, INK, short};
use super::tikz;
use crate::render::latex;
use crate::render::{escaped, one_line};

pub const SIZE: f64 = 12.0;
/// A name takes at most this many columns of a terminal.
const LONGEST_NAME: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone)]
pub struct Text {
    content: String,
    size: f64,
    colour: &'static str,
    is_bold: bool,
    /// A turned label reads upwards.
    is_turned: bool,
}

impl Text {
    pub fn new(content: impl AsRef<str>) -> Self {
        Self {
            content: one_line(content.as_ref()),
            size: SIZE,
            colour: INK,
            is_bold: false,
            is_turned: false,
        }
    }

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn coloured(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    pub fn faint(self) -> Self {
        self.sized(11.0).coloured(FAINT)
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub fn turned(self) -> Self {
        Self { is_turned: true, ..self }
    }

    fn advance(&self, character: char) -> f64 {
        ems(character) * self.size * if self.is_bold { 1.08 } else { 1.0 }
    }

    pub fn width(&self) -> f64 {
        self.content.chars().map(|character| self.advance(character)).sum()
    }

    /// Breaks at spaces outside brackets, and elsewhere only where a line has none.
    pub fn wrapped(&self, width: f64) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut line = String::new();
        let mut used = 0.0;
        for character in self.content.chars() {
            if used + self.advance(character) > width {
                let rest = line.split_off(last_break(&line));
                lines.push(std::mem::replace(&mut line, rest));
                used = line.chars().map(|character| self.advance(character)).sum();
            }
            line.push(character);
            used += self.advance(character);
        }
        lines.push(line);
        lines.iter().map(|line| Self { content: line.trim().into(), ..self.clone() }).collect()
    }

    /// The point lies halfway up the letters.
    pub fn area(&self, [x, y]: Point, anchor: Anchor) -> Area {
        let width = self.width();
        let half = self.size * 0.55;
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        if self.is_turned {
            Area { left: x - half, top: y + before - width, right: x + half, bottom: y + before }
        } else {
            Area { left: x - before, top: y - half, right: x - before + width, bottom: y + half }
        }
    }

    /// Moves a point from halfway up the letters to the line that they stand on.
    fn on_baseline(&self, [x, y]: Point) -> Point {
        let drop = self.size * 0.35;
        if self.is_turned { [x + drop, y] } else { [x, y + drop] }
    }

    pub fn element(&self, point: Point, anchor: Anchor) -> String {
        let [x, y] = self.on_baseline(point).map(short);
        let attributes = [
            (anchor == Anchor::Middle).then(|| " text-anchor=\"middle\"".into()),
            (anchor == Anchor::End).then(|| " text-anchor=\"end\"".into()),
            (self.size != SIZE).then(|| format!(" font-size=\"{}\"", self.size)),
            self.is_bold.then(|| " font-weight=\"bold\"".into()),
            (self.colour != INK).then(|| format!(" fill=\"{}\"", self.colour)),
            self.is_turned.then(|| format!(" transform=\"rotate(-90 {x} {y})\"")),
        ];
        let attributes: String = attributes.into_iter().flatten().collect();
        format!("<text x=\"{x}\" y=\"{y}\"{attributes}>{}</text>\n", escaped(&self.content))
    }

    pub(super) fn node(&self, point: Point, anchor: Anchor) -> String {
        format!(
            "\\node[anchor={}, text={}, font=\\fontsize{{{size}}}{{{size}}}\\selectfont{}{}] at {} \
             {{{}}};\n",
            ["base west", "base", "base east"][anchor as usize],
            tikz::colour(self.colour),
            if self.is_bold { "\\bfseries" } else { "" },
            if self.is_turned { ", rotate=90" } else { "" },
            tikz::point(self.on_baseline(point)),
            latex::text::escaped(&self.content),
            size = (self.size * tikz::POINTS_PER_PIXEL).round()
        )
    }
}

fn last_break(line: &str) -> usize {
    let is_outside = |&space: &usize| line[..space].rfind('(') <= line[..space].rfind(')');
    let spaces = line.rmatch_indices(' ').map(|(space, _)| space);
    spaces.clone().find(is_outside).or(spaces.max()).map_or(line.len(), |space| space + 1)
}

/// A generous guess, since the reader's font is not known.
fn ems(character: char) -> f64 {
    match (character.width().unwrap_or(1), character) {
        (0, _) => 0.0,
        (2.., _) => 1.05,
        (_, ' ' | 'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '\'' | '!' | '/' | '|') => 0.32,
        (_, 'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-') => 0.4,
        (_, 'M' | 'W' | '@' | '…' | 'Ж' | 'М' | 'Ш' | 'Щ' | 'Ы' | 'Ю') => 1.02,
        (_, 'm' | 'w' | '%' | 'ж' | 'м' | 'ф' | 'ш' | 'щ' | 'ы' | 'ю') => 0.9,
        _ if character.is_uppercase() => 0.78,
        _ if character.is_alphanumeric() => 0.6,
        _ if character.is_ascii() => 0.7,
        _ => 0.9,
    }
}

/// A long name loses its middle, since names that begin alike tend to differ at the end.
pub fn name(whole: &str) -> String {
    let whole = one_line(whole);
    if whole.width() <= LONGEST_NAME {
        return whole;
    }
    let within = |most: usize| {
        let mut used = 0;
        move |character: &char| {
            used += character.width().unwrap_or(1);
            used <= most
        }
    };
    let tail = Vec::from_iter(whole.chars().rev().take_while(within(LONGEST_NAME / 3)));
    let head = whole.chars().take_while(within(LONGEST_NAME - LONGEST_NAME / 3 - 1));
    head.chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// Fills the text out to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
