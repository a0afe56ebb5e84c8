//! Small pieces of English that messages share.

use std::fmt::Display;

/// "1 move", "1,200 moves". The noun must take a plain -s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// The first `shown` items, and then "5 more" if there are others.
fn first_few<T: Display>(
    items: impl IntoIterator<Item = T>,
    shown: usize,
) -> (Vec<String>, Option<String>) {
    let mut items = items.into_iter();
    let first = items.by_ref().take(shown).map(|item| item.to_string()).collect();
    let more = Some(items.count()).filter(|&more| more > 0);
    (first, more.map(|more| format!("{} more", grouped(more))))
}

/// "a, b and c", cut short after a dozen.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const SHOWN: usize = 12;
    let (mut shown, more) = first_few(items, SHOWN);
    shown.extend(more);
    match shown.split_last() {
        None => "nothing".into(),
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// "a, b, c", or with more than `shown` items "a, b, and 5 more".
pub fn abridged<T: Display>(items: impl IntoIterator<Item = T>, shown: usize) -> String {
    let (mut shown, more) = first_few(items, shown);
    shown.extend(more.map(|more| format!("and {more}")));
    shown.join(", ")
}

/// The text, cut to about `width` characters.
pub fn clipped(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    }
}

/// The candidate that `word` most likely misspells.
pub fn nearest<T: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    const LONGEST_WORD: usize = 60;
    let (word, length) = (word.to_lowercase(), word.chars().count());
    let allowed = (length / 3).clamp(usize::from(length > 1), 3);
    let comparable = |candidate: &T| {
        length <= LONGEST_WORD && candidate.as_ref().chars().count().abs_diff(length) <= allowed
    };
    candidates
        .into_iter()
        .filter(comparable)
        .map(|candidate| {
            (strsim::osa_distance(&word, &candidate.as_ref().to_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<T: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = T>,
) -> Option<String> {
    nearest(word, candidates).map(|name| format!("did you mean `{}`?", name.as_ref()))
}
