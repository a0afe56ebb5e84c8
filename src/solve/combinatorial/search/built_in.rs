//! The options of a built-in part, one by one, for the questions that no closed form answers.

use std::sync::Arc;

use super::Options;
use crate::math::{Budget, Failure, Integer};
use crate::model::combinatorial::{OctalCode, Part, Position, Side};
use crate::solve::combinatorial::{hackenbush, moore, octal};
use crate::solve::{MAX_RESULTS, Solved};

/// Each option of a drawing is a copy of most of its edges.
const MAX_COPIED_EDGES: usize = 25_000_000;
const TOO_MANY: Failure = Failure::TooLarge { what: "options of one position", limit: MAX_RESULTS };

/// A part that follows the user's rule gets no options here.
pub fn built_in_options<Call: Clone + Ord>(
    part: &Part<Call>,
    budget: &Budget,
) -> Solved<Options<Call>> {
    let listable = |heap: &Integer| {
        usize::try_from(heap).ok().filter(|&heap| heap <= MAX_RESULTS).ok_or(TOO_MANY)
    };
    Ok(Options::Shared(match part {
        Part::Nim(heap) => {
            (0..listable(heap)?).rev().map(|left| Part::Nim(left.into()).into()).collect()
        }
        Part::Moore(most_heaps, heaps) => moore::options(*most_heaps, heaps, budget)?
            .into_iter()
            .map(|heaps| Part::moore(*most_heaps, heaps).into())
            .collect(),
        Part::Subtraction(takes, heap) => takes
            .iter()
            .map(|&take| heap - Integer::from(take))
            .take_while(|left| *left >= Integer::ZERO)
            .map(|left| Part::Subtraction(takes.clone(), left).into())
            .collect(),
        Part::Octal(code, heap) => octal::options(code, heap, budget)?
            .into_iter()
            .map(|heaps| octal_heaps(code, heaps))
            .collect(),
        Part::Wythoff(heaps) => {
            let (small, large) = (listable(&heaps[0])?, listable(&heaps[1])?);
            let from_one =
                (0..large).map(|left| [small, left]).chain((0..small).map(|left| [left, large]));
            let from_both = (1..=small).map(|take| [small - take, large - take]);
            from_one
                .chain(from_both)
                .map(|heaps| Part::wythoff(heaps.map(Integer::from)).into())
                .collect()
        }
        Part::Hackenbush(edges) => {
            if edges.len().pow(2) > MAX_COPIED_EDGES {
                return Err(Failure::TooLarge {
                    what: "edges in all the options",
                    limit: MAX_COPIED_EDGES,
                });
            }
            return Ok(Options::Apart(Side::BOTH.map(|side| {
                hackenbush::options(edges, side)
                    .into_iter()
                    .map(|(_, left)| Part::Hackenbush(Arc::from(left)).into())
                    .collect()
            })));
        }
        Part::Value(form, is_negated) => {
            let mut options =
                form.options()?.map(|own| Vec::from_iter(own.into_iter().map(Position::from)));
            if *is_negated {
                options.reverse();
                options.iter_mut().flatten().for_each(|option| *option = option.negated());
            }
            return Ok(Options::Apart(options));
        }
        Part::Custom(..) => Vec::new(),
    }))
}

pub fn octal_heaps<Call: Clone + Ord>(code: &OctalCode, heaps: [Integer; 2]) -> Position<Call> {
    heaps.into_iter().map(|heap| Part::Octal(code.clone(), heap)).collect()
}
