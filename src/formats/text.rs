//! Bytes to text and back. A byte-order mark decides the encoding, and any line break is read as
//! LF.

use encoding_rs::{DecoderResult, Encoding, UTF_8};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodingError {
    /// It says how to mend the file, too.
    pub message: String,
    /// The line of the first fault, counted from 1.
    pub line: usize,
}

/// Decodes a source file or a Gambit file, which is UTF-8 unless it is marked as UTF-16.
pub fn decode(bytes: &[u8]) -> Result<String, EncodingError> {
    decode_as(UTF_8, bytes)
}

/// `encoding` applies only if the bytes have no byte-order mark.
pub fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, EncodingError> {
    let mut decoder = encoding.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.expect("a file is far smaller than the memory"));
    // It stops at the first malformed byte, so the text then ends on the line at fault.
    let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let mut text = with_line_feeds(text);
    let fault = if let Some(place) = text.find('\0') {
        text.truncate(place);
        "the text holds NUL characters, as UTF-16 without a byte-order mark does".into()
    } else if outcome != DecoderResult::InputEmpty {
        format!("this line is not valid {}", decoder.encoding().name())
    } else {
        text.shrink_to_fit();
        return Ok(text);
    };
    let line = text.split('\n').count();
    Err(EncodingError { message: format!("{fault}; save the file as text in UTF-8"), line })
}

/// Encodes a text again, with the byte-order mark, encoding and line breaks of `original`.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let text = text.replace('\n', usual_line_break(&UTF_8.decode(original).0));
    let wide = |order: fn(u16) -> [u8; 2]| {
        "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(order).collect()
    };
    match original {
        [0xFF, 0xFE, ..] => wide(u16::to_le_bytes),
        [0xFE, 0xFF, ..] => wide(u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => ["\u{FEFF}", &text].concat().into(),
        _ => text.into(),
    }
}

/// Gives the line break that ends most lines.
fn usual_line_break(text: &str) -> &'static str {
    let pairs = text.matches("\r\n").count();
    let alone = |sign| text.matches(sign).count() - pairs;
    let counts = [("\r", alone('\r')), ("\r\n", pairs), ("\n", alone('\n'))];
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("\n", |(line_break, _)| line_break)
}

pub fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_reads_alike() {
        for clean in ["", "1", "let a = 1\n", "# Камень, ножницы\nlet 石 = \"🎲\"\n\tb\n"]
        {
            for (mark, line_break) in [("", "\n"), ("", "\r"), ("\u{FEFF}", "\r\n")] {
                let text = mark.to_string() + &clean.replace('\n', line_break);
                assert_eq!(decode(text.as_bytes()).unwrap(), clean);
                assert_eq!(encode_like(text.as_bytes(), clean), text.as_bytes());
                let marked = format!("\u{FEFF}{}", clean.replace('\n', line_break));
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = marked.encode_utf16().flat_map(order).collect();
                    assert_eq!(decode(&bytes).unwrap(), clean);
                    assert_eq!(encode_like(&bytes, clean), bytes);
                }
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_at_their_line() {
        let cases: [(&[u8], &str, usize); 12] = [
            (b"a\r\nb\rcaf\xE9 au lait", "not valid UTF-8", 3),
            (b"# \xCA\xE0\xEC\xE5\xED\xFC", "not valid UTF-8", 1),
            (b"\xEF\xBF\xBD is valid\n\xFF is not", "not valid UTF-8", 2),
            (b"\xFF\xFE\0\0a\0\0\0", "NUL", 1),
            (b"\0\0\0a\0\0\0b", "NUL", 1),
            (b"a\0\n\0\xE9\0", "NUL", 1),
            (b"\0a\0\n", "NUL", 1),
            (b"\xFF\xFEa\0\n\0b", "not valid UTF-16", 2),
            (b"\xFF\xFE\0\xD8a\0", "not valid UTF-16", 1),
            (b"let a = 1\nlet b\0 = 2", "NUL", 2),
            (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "not valid UTF-8", 1),
            (b"PK\x03\x04\x14\0", "NUL", 1),
        ];
        for (bytes, expected, line) in cases {
            let error = decode(bytes).unwrap_err();
            assert!(
                error.message.contains(expected) && error.line == line,
                "{expected}: {error:?}"
            );
        }
    }

    #[test]
    fn no_bytes_cause_a_panic() {
        let mut random = fastrand::Rng::with_seed(1);
        let stock = [0, 0, b'a', b'\r', b'\n', 0xFF, 0xFE, 0xEF, 0xBB, 0xBF, 0xD8, 0xDC];
        for _ in 0..5000 {
            let bytes: Vec<u8> =
                (0..random.usize(..10)).filter_map(|_| random.choice(stock)).collect();
            assert!(!decode(&bytes).is_ok_and(|text| text.contains(['\r', '\0'])));
        }
    }
}
