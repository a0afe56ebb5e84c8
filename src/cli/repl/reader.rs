//! Turns lines into requests: entries of the language, and `:commands`.

use super::commands;
use crate::syntax::continuation::{Awaited, Entry, Splitter};

pub enum Request {
    Entry(Entry),
    Command { text: String, line: usize },
}

#[derive(Default)]
pub struct Reader {
    pub splitter: Splitter,
}

impl Reader {
    /// Reads all that was typed or pasted at one prompt.
    pub fn over(text: &str) -> (Self, Vec<Request>) {
        let mut reader = Self::default();
        let requests = text.split('\n').flat_map(|line| reader.push(line)).collect();
        (reader, requests)
    }

    pub fn push(&mut self, line: &str) -> Vec<Request> {
        // In braces a line may start with the colon of a map.
        let is_command = match self.splitter.awaited() {
            Some(Awaited::Closer('}')) => commands::is_spelt_out(line),
            _ => line.trim_start().starts_with(':'),
        };
        if !is_command {
            return self.splitter.push(line).into_iter().map(Request::Entry).collect();
        }
        let command = Request::Command { text: line.into(), line: self.splitter.lines_read + 1 };
        self.splitter.skip_line().map(Request::Entry).into_iter().chain([command]).collect()
    }

    /// Gives what is left at the end of the input. If it is unfinished, running it says so.
    pub fn finish(&mut self) -> Option<Request> {
        self.splitter.finish().map(Request::Entry)
    }
}
