//! Reads a value from the text that it prints as, in one pass and without recursion.

use super::{Form, Forms};
use crate::math::{Budget, Integer, Rational};
use crate::model::forms::{Compact, Dyadic, Options};
use crate::solve::Solved;

/// Where a text stops being a value, as an offset in bytes, and what was expected there.
#[derive(Debug, PartialEq, Eq)]
pub struct Misread(pub usize, pub &'static str);

/// A brace that is open, with its options so far.
#[derive(Default)]
struct Brace {
    options: Options,
    has_bar: bool,
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn fault(&self, expected: &'static str) -> Misread {
        Misread(self.text.len() - self.rest.len(), expected)
    }

    fn take(&mut self, symbols: &[char]) -> bool {
        self.rest.strip_prefix(symbols).inspect(|rest| self.rest = rest).is_some()
    }

    fn whole(&mut self) -> Option<Integer> {
        let length =
            self.rest.len() - self.rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        digits.parse().ok()
    }

    /// A number, then arrows, then a star; at least one of them is there.
    fn compact(&mut self) -> Result<Compact, Misread> {
        const ARROWS: [(&[char], i8); 4] =
            [(&['↑', '^'], 1), (&['↓', 'v'], -1), (&['⇑'], 2), (&['⇓'], -2)];
        let (start, mut value) = (self.fault("a value"), Compact::default());
        let sign = if self.take(&['-', '−']) { -1 } else { 1 };
        if let Some(top) = self.whole() {
            let bottom = match self.take(&['/']) {
                true => self.whole().filter(|bottom| !bottom.is_zero()),
                false => Some(Integer::ONE),
            };
            let number = bottom.map(|bottom| Rational::from_integers(top * sign, bottom));
            value.number = (number.as_ref().and_then(Dyadic::from_rational))
                .ok_or(Misread(start.0, "a number with a power of 2 as its denominator"))?;
        } else if sign < 0 {
            return Err(self.fault("a number"));
        }
        while let Some(&(_, ups)) = ARROWS.iter().find(|(symbols, _)| self.take(symbols)) {
            value.ups += self.whole().unwrap_or(Integer::ONE) * ups;
        }
        if self.take(&['*', '∗']) {
            value.nimber = self.whole().unwrap_or(Integer::ONE);
        }
        if self.fault("").0 == start.0 { Err(start) } else { Ok(value) }
    }
}

impl Forms {
    /// The outermost braces may be left out.
    pub fn read(&mut self, text: &str, budget: &Budget) -> Solved<Result<Form, Misread>> {
        let (mut reader, mut open) = (Reader { text, rest: text }, vec![Brace::default()]);
        // A value may not follow another, and one must follow a comma.
        let (mut may_start, mut may_end) = (true, true);
        loop {
            reader.rest = reader.rest.trim_start();
            let (depth, has_bar) = (open.len(), open[open.len() - 1].has_bar);
            let value = if may_end
                && has_bar
                && (depth == 1 && reader.rest.is_empty() || depth > 1 && reader.take(&['}']))
            {
                let value = self.canonical(open.pop().unwrap_or_default().options, budget)?;
                if depth == 1 {
                    return Ok(Ok(value));
                }
                value
            } else if depth == 1
                && reader.rest.is_empty()
                && may_end
                && open[0].options[0].len() == 1
            {
                return Ok(Ok(open[0].options[0].remove(0)));
            } else if may_end && !has_bar && reader.take(&['|']) {
                (open[depth - 1].has_bar, may_start) = (true, true);
                continue;
            } else if !may_start && reader.take(&[',']) {
                (may_start, may_end) = (true, false);
                continue;
            } else if !may_start {
                let expected = [["`,` or `|`"; 2], ["`,` or the end", "`,` or `}`"]];
                return Ok(Err(
                    reader.fault(expected[usize::from(has_bar)][usize::from(depth > 1)])
                ));
            } else if reader.take(&['{']) {
                open.push(Brace::default());
                may_end = true;
                continue;
            } else {
                match reader.compact() {
                    Ok(value) => value.into(),
                    Err(fault) => return Ok(Err(fault)),
                }
            };
            let brace = open.last_mut().expect("the outermost brace is open");
            brace.options[usize::from(brace.has_bar)].push(value);
            (may_start, may_end) = (false, true);
        }
    }
}
