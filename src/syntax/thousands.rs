//! Warns where a comma between two numbers was probably meant to group thousands.

use crate::diagnostic::{Diagnostic, Span, warning};

/// Whether the text is one number with a comma before each three digits, as `12,500.5` is.
pub(super) fn is_grouped(text: &str) -> bool {
    let whole = text.trim_start_matches(['-', '+', '−']).split('.').next().unwrap_or("");
    let Some((first, groups)) = whole.split_once(',') else { return false };
    let has_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && has_digits(first)
        && groups.split(',').all(|group| group.len() == 3 && has_digits(group))
}

/// Whether `after` starts with three digits such as `000` or `050`, which nobody writes as a
/// number.
pub(super) fn splits_a_number(before: &str, after: &str) -> bool {
    let follows_digit = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
    after.starts_with('0')
        && after.bytes().take_while(u8::is_ascii_digit).count() == 3
        && before.trim_end_matches(' ').strip_suffix(',').is_some_and(follows_digit)
}

pub(super) fn warning(span: Span) -> Diagnostic {
    warning!(Thousands, "this comma separates two numbers, and does not group thousands")
        .at(span)
        .help("write a thousand as `1000` or `1_000`, and a pair as `1, 0`")
}
