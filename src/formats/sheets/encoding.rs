//! The text of a spreadsheet, which is often in a Windows code page.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{Cause, Fault, Result};
use crate::formats::text::{decode_as, with_line_feeds};

/// The detector skips leading ASCII. After that it is slow, and this many bytes are plenty.
const SAMPLE_BYTES: usize = 1 << 18;

fn guess(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> Result<String> {
    let encoding = named.unwrap_or_else(|| guess(bytes));
    decode_as(encoding, bytes).map_err(|error| {
        let readable = with_line_feeds(encoding.decode(bytes).0.into());
        let start = readable.split_inclusive('\n').take(error.line - 1).map(str::len).sum();
        Fault::new(error.message).because(Cause::Encoding).within(&readable, start..start)
    })
}
