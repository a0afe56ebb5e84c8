//! Source as highlighted HTML.

use crate::diagnostic::wording::counted;
use crate::render::escaped;
use crate::syntax::highlight::{Shade, shades};

/// Longer code starts folded, so that a table of data does not bury the results.
const MOST_OPEN_LINES: usize = 80;

pub fn code(text: &str) -> String {
    let text = text.trim_end();
    let mut html = String::new();
    let mut written = 0;
    for (range, shade) in shades(text) {
        let class = match shade {
            Shade::Keyword => "keyword",
            Shade::Number => "literal",
            Shade::Text => "text",
            Shade::Faint => "comment",
            Shade::Callee => continue,
        };
        html += &format!(
            "{}<span class=\"{class}\">{}</span>",
            escaped(&text[written..range.start]),
            escaped(&text[range.clone()])
        );
        written = range.end;
    }
    let block = format!("<pre class=\"source\">{html}{}</pre>\n", escaped(&text[written..]));
    match text.lines().count() {
        ..=MOST_OPEN_LINES => block,
        lines => {
            format!(
                "<details><summary>{} of source</summary>\n{block}</details>\n",
                counted(lines, "line")
            )
        }
    }
}
