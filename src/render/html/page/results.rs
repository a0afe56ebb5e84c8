//! The body of a report for someone who has the source beside it.

use super::{Page, prose};
use crate::render::escaped;

impl Page<'_> {
    /// Of the code it keeps only the first line of each statement that gave something.
    pub fn results(mut self) -> String {
        let passages = self.take_passages();
        let mut html = String::new();
        let Some(source) = &self.source else {
            passages.iter().for_each(|passage| passage.write(&mut html));
            return html;
        };
        let mut written = 0;
        for passage in &passages {
            let lines = &source.text[passage.lines.clone()];
            let start = if lines.is_empty() { source.text.len() } else { passage.lines.start };
            html += &prose::prose(&source.text[written..start]);
            written = passage.lines.end;
            if let Some(first) = lines.lines().next()
                && (passage.asserts > 0 || !passage.shown.is_empty())
            {
                let (line, first) = (source.line_at(start) + 1, escaped(first));
                html +=
                    &format!("<button class=\"origin\" data-line=\"{line}\">{first}</button>\n");
            }
            passage.write(&mut html);
        }
        html
    }
}
