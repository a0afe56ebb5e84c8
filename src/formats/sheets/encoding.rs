//! Bytes to text, where the Windows code pages that spreadsheets write are allowed too.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Cause, Fault, Result};
use crate::formats::text;

/// The detector is slow, and has made up its mind long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 18;

pub fn decode(bytes: &[u8]) -> Result<String> {
    text::decode(bytes).or_else(|failure| {
        from_code_page(bytes).ok_or_else(|| {
            let readable = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
            let lines_above = readable.split_inclusive('\n').take(failure.line - 1);
            let start = lines_above.map(str::len).sum();
            Fault::new(failure.message)
                .because(Cause::Encoding)
                .within(&readable, start..start)
                .help("save it as CSV in UTF-8, or as `.xlsx`")
        })
    })
}

fn from_code_page(bytes: &[u8]) -> Option<String> {
    let is_binary = bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    if is_binary || encoding_rs::Encoding::for_bom(bytes).is_some() || is_mostly_utf_8(bytes) {
        return None;
    }
    let start = bytes.iter().position(|byte| !byte.is_ascii())?.saturating_sub(100);
    let end = bytes.len().min(start + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    let encoding = detector.guess(None, Utf8Detection::Deny);
    text::decode(encoding.decode_without_bom_handling_and_without_replacement(bytes)?.as_bytes()).ok()
}

/// A code page spells a UTF-8 character only by chance, so such a file is damaged UTF-8.
fn is_mostly_utf_8(bytes: &[u8]) -> bool {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        broken += chunk.invalid().len();
    }
    whole > 2 * broken
}
