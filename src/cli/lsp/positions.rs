//! The protocol's names for files and places: URIs, and lines with columns in UTF-16 units.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use url::Url;

use crate::facade::{Disk, Host, without_dots};

/// A buffer that is no file keeps its URI as its name.
pub fn path_of(uri: &str) -> PathBuf {
    let file = Url::parse(uri).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.replace('/', "_").into())
}

/// Links stay as they are, since the editor would take their target for another file.
pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    let plain = without_dots(&path);
    // After a link, `..` leads to the folder above the link's target.
    let real = Disk.identity(&path);
    let url = Url::from_file_path(if Disk.identity(&plain) == real { plain } else { real }).ok()?;
    // A URL may hold these characters as they are, but a URI may not.
    let escape = |text: String, sign: char| text.replace(sign, &format!("%{:X}", u32::from(sign)));
    "[]^|".chars().fold(url.into(), escape).parse().ok()
}

pub fn range(text: &str, range: std::ops::Range<usize>) -> Range {
    let position = |offset: usize| {
        let before = &text[..offset];
        let line = before.rsplit('\n').next().unwrap_or("");
        Position::new(before.matches('\n').count() as u32, line.encode_utf16().count() as u32)
    };
    Range::new(position(range.start), position(range.end))
}

/// A place past the end of its line, or of the text, is that end.
pub fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let mut units = 0;
    let is_there = |character: char| {
        units += character.len_utf16();
        units > position.character as usize || character == '\n'
    };
    text[start..].find(is_there).map_or(text.len(), |place| start + place)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn any_path_comes_back_from_its_uri() {
        let path = Path::new("/no such/[игра] ^|`{50%}#?\\\".game");
        assert_eq!(path_of(uri_of(path).unwrap().as_str()), path);
        assert_eq!(path_of("file://localhost/a.game"), Path::new("/a.game"));
        assert_eq!(path_of("untitled:/draft"), Path::new("untitled:_draft"));
    }
}
