//! Warns where two moves look like one that is misspelt.

use indexmap::IndexMap;

use super::Resolver;
use super::expressions::label_value;
use crate::diagnostic::{Span, warning};
use crate::eval::games::Placed;
use crate::eval::value::Value;
use crate::syntax::ast::Label;

/// Every pair is compared, so longer lists, which no one types, are passed over.
const MOST_MOVES: usize = 400;

/// Whether one is a slip for the other, and not its sibling, as `tank_a` is of `tank_b` and
/// `lizard` of `wizard`.
fn look_alike(first: &Value, second: &Value) -> bool {
    let (Value::Text(first), Value::Text(second)) = (first, second) else { return false };
    let (first, second) = (first.to_lowercase(), second.to_lowercase());
    let stem = |name: &str| {
        let letters: String = name.chars().filter(|letter| !letter.is_numeric()).collect();
        letters
            .rsplit_once(['_', ' '])
            .filter(|(_, tag)| tag.chars().count() <= 2)
            .map_or(letters.clone(), |(stem, _)| stem.into())
    };
    let lengths = [&first, &second].map(|name| name.chars().count());
    let same_start = first.chars().next() == second.chars().next();
    let longest = lengths[0].max(lengths[1]);
    if first == second {
        return longest > 1;
    }
    (4..60).contains(&longest)
        && same_start
        && stem(&first) != stem(&second)
        && strsim::osa_distance(&first, &second) <= 1 + longest / 10
}

impl Resolver<'_> {
    fn warn_lookalike(
        &mut self,
        (suspect, span): (&Value, Span),
        (other, other_span): (&Value, Span),
        hint: &str,
    ) {
        let (suspect, other) = (suspect.label(), other.label());
        let warning = warning!(Lookalike, "`{suspect}` and `{other}` are two different moves")
            .at(span)
            .remark(format!("did you mean `{other}`?"));
        self.report(warning.related(other_span, "the other").help(hint));
    }

    /// Among the moves of `beats` lines, a misspelling is usually mentioned only once.
    pub(super) fn check_mentions<'m>(&mut self, mentions: impl Iterator<Item = &'m Placed>) {
        let mut moves: IndexMap<&Value, (usize, Span)> = IndexMap::new();
        for mention in mentions {
            moves.entry(&mention.value).or_insert((0, mention.span)).0 += 1;
        }
        for (place, (later, (count, span))) in moves.iter().enumerate().take(MOST_MOVES) {
            let is_suspect = |(earlier, (other_count, _)): &(&&Value, &(usize, Span))| {
                (*count == 1 || *other_count == 1) && look_alike(earlier, later)
            };
            if let Some((earlier, (_, earlier_span))) = moves.iter().take(place).find(is_suspect) {
                let pair = [(*later, *span), (*earlier, *earlier_span)];
                let rare = usize::from(*count > 1);
                self.warn_lookalike(
                    pair[rare],
                    pair[1 - rare],
                    "if both are meant, list the moves with `moves`",
                );
            }
        }
    }

    /// Where the rows and columns of a table share some headers, the rest may be meant to agree
    /// too.
    pub(super) fn check_headers(&mut self, rows: &[&Label], columns: &[Label]) {
        let placed = |label: &Label| (label_value(label), label.span);
        let (rows, columns): (Vec<_>, Vec<_>) = (
            rows.iter().copied().take(MOST_MOVES).map(placed).collect(),
            columns.iter().take(MOST_MOVES).map(placed).collect(),
        );
        let is_among = |name: &Value, headers: &[(Value, Span)]| {
            headers.iter().any(|(header, _)| header == name)
        };
        if !rows.iter().any(|(row, _)| is_among(row, &columns)) {
            return;
        }
        for (row, span) in rows.iter().filter(|(row, _)| !is_among(row, &columns)) {
            if let Some((column, column_span)) = columns
                .iter()
                .find(|(column, _)| look_alike(row, column) && !is_among(column, &rows))
            {
                self.warn_lookalike(
                    (row, *span),
                    (column, *column_span),
                    "spell the row and the column alike, or make them plainly different",
                );
            }
        }
    }
}
