//! A diagnostic as a workflow command of GitHub Actions, which annotates its line.

use super::Located;
use crate::render::harmless;

/// A line break would end the command, and let the text after it start another.
fn data(text: &str) -> String {
    harmless(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn github(located: &Located) -> String {
    let (place, title) = (&located.place, format!("{}: {}", located.code.id(), located.code.title()));
    // GitHub takes columns only within one line, and counts the last one in.
    let columns = match place.start.line == place.end.line {
        true => format!(
            ",col={},endColumn={}",
            place.start.column,
            (place.end.column - 1).max(place.start.column)
        ),
        false => String::new(),
    };
    format!(
        "::{} file={},line={},endLine={}{columns},title={}::{}",
        located.severity(),
        property(&place.file),
        place.start.line,
        place.end.line,
        property(&title),
        data(&located.details())
    )
}
