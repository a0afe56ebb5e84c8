//! Comments as prose. They are read as Markdown, but HTML stays text and nothing is fetched.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::render::harmless;

/// `lines` holds only comments and blank lines.
pub fn prose(lines: &str) -> String {
    let uncommented = |line: &str| {
        let text = line.trim_start().strip_prefix('#').unwrap_or("");
        let text = if text.starts_with('!') { "" } else { text };
        harmless(text.strip_prefix(' ').unwrap_or(text).trim_end_matches('\r')) + "\n"
    };
    let markdown: String = lines.lines().map(uncommented).collect();
    // The page's own title is its one heading of the first level.
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let is_safe = |address: &str| {
        ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
    };
    let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => Event::Start(Tag::Link {
            link_type,
            dest_url: if is_safe(&dest_url) { dest_url } else { "#".into() },
            title,
            id,
        }),
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Event::Start(Tag::Heading { level: lower(level), id, classes, attrs })
        }
        Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(lower(level))),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
