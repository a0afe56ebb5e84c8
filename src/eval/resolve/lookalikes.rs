//! Warns where two moves look like one that is misspelt.

use indexmap::IndexMap;

use super::Resolver;
use super::expressions::placed;
use crate::diagnostic::warning;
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
    fn warn_lookalike(&mut self, suspect: &Placed, other: &Placed, hint: &str) {
        let [slip, meant] = [suspect, other].map(|name| name.value.label());
        let warning = warning!(Lookalike, "`{slip}` and `{meant}` are two different moves")
            .at(suspect.span)
            .remark(format!("did you mean `{meant}`?"));
        self.report(warning.related(other.span, "the other").help(hint));
    }

    /// Among the moves of `beats` lines, a misspelling is usually mentioned only once.
    pub(super) fn check_mentions<'m>(&mut self, mentions: impl Iterator<Item = &'m Placed>) {
        let mut moves = IndexMap::new();
        for mention in mentions {
            moves.entry(&mention.value).or_insert((mention, 0)).1 += 1;
        }
        for (place, &(later, count)) in moves.values().enumerate().take(MOST_MOVES) {
            let suspect = moves.values().take(place).find(|(earlier, other_count)| {
                (count == 1 || *other_count == 1) && look_alike(&earlier.value, &later.value)
            });
            if let Some(&(earlier, _)) = suspect {
                let (rare, usual) = if count == 1 { (later, earlier) } else { (earlier, later) };
                self.warn_lookalike(rare, usual, "if both are meant, list the moves with `moves`");
            }
        }
    }

    /// Where the rows and columns of a table share some headers, the rest may be meant to agree
    /// too.
    pub(super) fn check_headers<'l>(
        &mut self,
        rows: impl Iterator<Item = &'l Label>,
        columns: &[Label],
    ) {
        let rows = Vec::from_iter(rows.take(MOST_MOVES).map(placed));
        let columns = Vec::from_iter(columns.iter().take(MOST_MOVES).map(placed));
        let is_among = |name: &Placed, headers: &[Placed]| {
            headers.iter().any(|header| header.value == name.value)
        };
        if !rows.iter().any(|row| is_among(row, &columns)) {
            return;
        }
        for row in rows.iter().filter(|row| !is_among(row, &columns)) {
            if let Some(column) = columns
                .iter()
                .find(|column| look_alike(&row.value, &column.value) && !is_among(column, &rows))
            {
                let hint = "spell the row and the column alike, or make them plainly different";
                self.warn_lookalike(row, column, hint);
            }
        }
    }
}
