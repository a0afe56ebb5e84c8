//! Sets a document as Markdown, with tables as GitHub has them. No text can become markup.

use unicode_width::UnicodeWidthStr;

use super::{harmless, one_line};
use crate::document::{Block, Cell, Document, Table, Tone};

/// A longer cell is not matched by padding the rest of its column.
const WIDEST_PADDING: usize = 40;

pub fn markdown(document: &Document) -> String {
    let blocks: Vec<String> =
        document.blocks.iter().map(block).filter(|text| !text.is_empty()).collect();
    blocks.join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("## {}\n", escaped(text)),
        Block::Paragraph(text) => format!("{}\n", opening(text)),
        Block::Caption(text) if text.trim().is_empty() => String::new(),
        Block::Caption(text) => format!("*{}*\n", escaped(text)),
        Block::Verbatim(text) => {
            let longest_run =
                text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat((longest_run + 1).max(3));
            format!("{fence}text\n{}\n{fence}\n", harmless(text))
        }
        Block::Bullets(items) => {
            items.iter().map(|item| format!("- {}\n", opening(item))).collect()
        }
        Block::Table(contents) => table(contents),
        Block::Figure { stand_in, .. } => markdown(stand_in),
    }
}

fn escaped(text: &str) -> String {
    let text = one_line(text);
    let mut safe = String::new();
    let text = text.trim();
    for (place, character) in text.char_indices() {
        // GitHub makes links of bare addresses.
        let starts_link = character == ':' && text[place..].starts_with("://")
            || character == '.' && text[..place].ends_with("www");
        if starts_link || "\\`*_[]<>|&~#$@".contains(character) {
            safe.push('\\');
        }
        safe.push(character);
    }
    safe
}

/// At the start of a line, a sign or a number could also begin a list or a rule.
fn opening(text: &str) -> String {
    let mut safe = escaped(text);
    let digits = safe.bytes().take_while(u8::is_ascii_digit).count();
    let is_marker = match &safe.as_bytes()[digits..] {
        [b'-' | b'+' | b'=', ..] => digits == 0,
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        _ => false,
    };
    if is_marker {
        safe.insert(digits, '\\');
    }
    safe
}

fn table(table: &Table) -> String {
    let count = table.rows.iter().map(Vec::len).max().unwrap_or(0).max(table.header.len());
    if count == 0 {
        return String::new();
    }
    let cell = |cell: &Cell| match escaped(&cell.text) {
        text if cell.tone == Tone::Strong && !text.is_empty() => format!("**{text}**"),
        text => text,
    };
    let mut lines: Vec<Vec<String>> =
        vec![table.header.iter().map(|title| escaped(title)).collect()];
    lines.extend(table.rows.iter().map(|row| row.iter().map(cell).collect()));
    let columns: Vec<(usize, bool)> = (0..count)
        .map(|column| {
            let width =
                lines.iter().filter_map(|line| line.get(column)).map(|text| text.width()).max();
            let mut cells = table.rows.iter().filter_map(|row| row.get(column));
            (
                width.unwrap_or(0).clamp(3, WIDEST_PADDING),
                cells.all(|cell| cell.is_numeric || cell.text.is_empty()),
            )
        })
        .collect();
    let rule = |&(width, is_numeric): &(usize, bool)| {
        "-".repeat(width - 1) + if is_numeric { ":" } else { "-" }
    };
    lines.insert(1, columns.iter().map(rule).collect());

    let mut set = String::new();
    for line in &lines {
        for (column, &(width, is_numeric)) in columns.iter().enumerate() {
            let text = line.get(column).map_or("", String::as_str);
            let padding = " ".repeat(width.saturating_sub(text.width()));
            set += &if is_numeric {
                format!("| {padding}{text} ")
            } else {
                format!("| {text}{padding} ")
            };
        }
        set += "|\n";
    }
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let document = Document::default()
            .heading("C# <b>")
            .paragraph("1. [a](http://b)\n# c")
            .bullets(["- *x*".to_string(), "1.5 & up".into()])
            .verbatim("```\nx")
            .table(
                ["a|b", "n"],
                [vec![Cell::text("`c`\\"), Cell::number("-1").toned(Tone::Strong, true)]],
            )
            .caption("_d_");
        let expected = r"## C\# \<b\>

1\. \[a\](http\://b)␊\# c

- \- \*x\*
- 1.5 \& up

````text
```
x
````

| a\|b    |      n |
| ------- | -----: |
| \`c\`\\ | **-1** |

*\_d\_*
";
        assert_eq!(markdown(&document), expected);
    }
}
