//! JavaScript counts a text in UTF-16 units, and Rust in bytes.

pub fn byte_at(text: &str, unit: usize) -> usize {
    let mut units = 0;
    let is_there = |character: char| {
        units += character.len_utf16();
        units > unit
    };
    text.find(is_there).unwrap_or(text.len())
}

/// Converts bytes to units, in linear time altogether if they come in order.
pub fn units_in(text: &str) -> impl FnMut(usize) -> usize {
    let (mut last, mut units) = (0, 0);
    move |byte| {
        if byte < last {
            (last, units) = (0, 0);
        }
        units += text[last..byte].encode_utf16().count();
        last = byte;
        units
    }
}
