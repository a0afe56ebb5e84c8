//! The protocol's names for files and places: URIs, and lines with columns in UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A buffer that is no file keeps its URI as its name.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(path) = uri.strip_prefix("file://") else { return uri.replace('/', "_").into() };
    let path = percent_decode_str(path.strip_prefix("localhost").unwrap_or(path)).decode_utf8_lossy();
    path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into()
}

pub fn uri_of(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.into()).to_string_lossy().replace('\\', "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches(['/', '?']), ESCAPED))
}

pub fn position(text: &str, offset: usize) -> Json {
    let before = &text[..offset];
    let line = before.rsplit('\n').next().unwrap_or("");
    json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
}

pub fn range(text: &str, range: Range<usize>) -> Json {
    json!({"start": position(text, range.start), "end": position(text, range.end)})
}

/// A place past the end of its line, or of the text, is that end.
pub fn offset(text: &str, position: &Json) -> Option<usize> {
    let (line, units) = (position["line"].as_u64()?, position["character"].as_u64()?);
    let start: usize = text.split_inclusive('\n').take(usize::try_from(line).ok()?).map(str::len).sum();
    let mut passed = 0;
    let is_there = |&(_, character): &(usize, char)| {
        passed += character.len_utf16() as u64;
        passed > units || character == '\n'
    };
    Some(text[start..].char_indices().find(is_there).map_or(text.len(), |(place, _)| start + place))
}
