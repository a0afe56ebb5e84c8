//! Bytes to text: UTF-8 and UTF-16, with or without a byte-order mark, and any kind of line break.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncodingError {
    pub message: String,
    /// Of the first byte at fault, counted from 1.
    pub line: usize,
}

const UTF_32: &str = "the file seems to be in UTF-32, and only UTF-8 and UTF-16 can be read";
const BINARY: &str = "the file seems to hold binary data, not text";

/// The text, without a byte-order mark and with every line break as LF.
pub fn decode(bytes: &[u8]) -> Result<String, EncodingError> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(fault(UTF_32, "")),
        [0xFF, 0xFE, rest @ ..] => utf_16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf_16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf_8(rest),
        [b'P', b'K', 3, 4, ..] => {
            Err(fault("the file seems to be a zip archive or an office document, not text", ""))
        }
        _ if bytes.contains(&0) => unmarked_wide_text(bytes),
        _ => utf_8(bytes),
    }?;
    match text.find('\0') {
        Some(place) => {
            Err(fault("the file holds a zero byte, so it seems to be binary or damaged", &text[..place]))
        }
        None => Ok(with_line_feeds(text)),
    }
}

/// A decoded text as bytes again, with the byte-order mark, encoding and line ends of `original`.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let ends_with_return = original.iter().find(|byte| b"\r\n".contains(byte)) == Some(&b'\r');
    let text = if ends_with_return { text.replace('\n', "\r\n") } else { text.into() };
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

fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn fault(message: &str, before: &str) -> EncodingError {
    EncodingError { message: message.into(), line: with_line_feeds(before.into()).matches('\n').count() + 1 }
}

fn is_unprintable(character: char) -> bool {
    character.is_ascii_control() && !character.is_ascii_whitespace()
}

fn utf_8(bytes: &[u8]) -> Result<String, EncodingError> {
    let error = match str::from_utf8(bytes) {
        Ok(text) => return Ok(text.into()),
        Err(error) => error,
    };
    let (before, rest) = bytes.split_at(error.valid_up_to());
    let before = String::from_utf8_lossy(before);
    if bytes.iter().filter(|&&byte| is_unprintable(byte.into())).count() * 32 > bytes.len() {
        return Err(fault(BINARY, &before));
    }
    // A Western language has a few accents among plain letters; other scripts have whole words.
    let guess = if !before.is_ascii() {
        "it starts as UTF-8, so it seems to be damaged or to mix two encodings"
    } else if rest.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii())) {
        "it seems to be in a Windows code page such as Windows-1251 or GBK"
    } else {
        "it seems to be in a Windows code page such as Windows-1252 (Latin-1)"
    };
    Err(fault(&format!("the file is not UTF-8 (byte 0x{:02X}): {guess}", rest[0]), &before))
}

fn utf_16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, EncodingError> {
    let mut text = String::with_capacity(bytes.len() / 2);
    for character in char::decode_utf16(bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
        let damaged = |_| fault("the file seems to be damaged UTF-16: half of a character is missing", &text);
        text.push(character.map_err(damaged)?);
    }
    if bytes.len() % 2 == 1 {
        return Err(fault("the file seems to be UTF-16 that was cut off within a character", &text));
    }
    Ok(text)
}

/// Zero bytes are the upper halves of ASCII characters, so their places tell the encoding.
fn unmarked_wide_text(bytes: &[u8]) -> Result<String, EncodingError> {
    let is_utf_32 = |unit: fn([u8; 4]) -> u32| {
        let mut codes = bytes.chunks(4).map(|four| char::from_u32(unit(four.try_into().ok()?)));
        codes.all(|character| character.is_some_and(|character| !is_unprintable(character)))
    };
    if is_utf_32(u32::from_le_bytes) || is_utf_32(u32::from_be_bytes) {
        return Err(fault(UTF_32, ""));
    }
    let zeros_from = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros_from(0), zeros_from(1));
    if (even + odd) * 4 < bytes.len()
        && let Ok(text) = str::from_utf8(bytes)
        && !text.contains(|character| character != '\0' && is_unprintable(character))
    {
        // Ordinary text with a stray zero, which the caller points at.
        return Ok(text.into());
    }
    match utf_16(bytes, if odd >= even { u16::from_le_bytes } else { u16::from_be_bytes }) {
        Ok(text) if even.max(odd) * 32 >= bytes.len() && !text.contains(is_unprintable) => Ok(text),
        Err(error) if even.max(odd) * 3 >= bytes.len() && even.min(odd) == 0 => Err(error),
        _ => Err(fault(BINARY, "")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_reads_alike() {
        for clean in ["", "1", "let a = 1\n", "# Камень, ножницы\nlet 石 = \"🎲\"\n\tb\n"] {
            for (mark, line_break) in [("", "\n"), ("", "\r"), ("\u{FEFF}", "\r\n")] {
                let text = mark.to_string() + &clean.replace('\n', line_break);
                assert_eq!(decode(text.as_bytes()).unwrap(), clean);
                for order in [u16::to_le_bytes, u16::to_be_bytes] {
                    let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
                    assert_eq!(decode(&bytes).unwrap(), clean);
                }
            }
        }
    }

    #[test]
    fn other_bytes_are_named_for_what_they_seem() {
        let cases: [(&[u8], &str, usize); 9] = [
            (b"a\r\nb\rcaf\xE9 au lait", "Windows-1252", 3),
            (b"# \xCA\xE0\xEC\xE5\xED\xFC", "Windows-1251", 1),
            (b"\xFF\xFE\0\0a\0\0\0", "UTF-32", 1),
            (b"\0\0\0a\0\0\0b", "UTF-32", 1),
            (b"\xFF\xFEa\0\n\0b", "cut off", 2),
            (b"\xFF\xFE\0\xD8a\0", "damaged UTF-16", 1),
            (b"let a = 1\nlet b\0 = 2", "zero byte", 2),
            (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "binary", 1),
            (b"PK\x03\x04\x14\0", "zip", 1),
        ];
        for (bytes, expected, line) in cases {
            let error = decode(bytes).unwrap_err();
            assert!(error.message.contains(expected) && error.line == line, "{expected}: {error:?}");
        }
    }

    #[test]
    fn no_bytes_cause_a_panic() {
        let mut random = fastrand::Rng::with_seed(1);
        let stock = [0, 0, b'a', b'\r', b'\n', 0xFF, 0xFE, 0xEF, 0xBB, 0xBF, 0xD8, 0xDC];
        for _ in 0..5000 {
            let bytes: Vec<u8> = (0..random.usize(..10)).filter_map(|_| random.choice(stock)).collect();
            assert!(!decode(&bytes).is_ok_and(|text| text.contains(['\r', '\0'])));
        }
    }
}
