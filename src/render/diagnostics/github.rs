//! A diagnostic as a workflow command of GitHub Actions, which annotates its line.

use super::{Located, Place, severity};
use crate::render::harmless;

/// A line break would end the command, and let the text after it start another.
fn data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn github(located: &Located) -> String {
    let Located { code, place: Place { file, start, end }, .. } = located;
    // GitHub takes columns only within one line, and counts the last one in.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, (end.column - 1).max(start.column))
    } else {
        String::new()
    };
    format!(
        "::{} file={},line={},endLine={}{columns},title={}::{}",
        severity(*code),
        property(file),
        start.line,
        end.line,
        property(&format!("{}: {}", code.id(), code.title())),
        data(&located.details())
    )
}
