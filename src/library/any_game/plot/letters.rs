//! An answer against its one letter, or the regions of its cases over its two.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Result, error};
use crate::eval::{Call, Value};
use crate::library::shared::request::{FigureKind, Plot, Request};
use crate::math::Rational;
use crate::math::algebra::{
    Case, Condition, Formula, Letter, Letters, Notation, Piece, Point, Supremum,
};
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::lines::{Line, Lines, lines};
use crate::render::figures::pens::{INK, Mark, pale};
use crate::render::figures::text::{Anchor, Text};

const STEPS: i64 = 240;
const CELLS: i64 = 120;

/// The cases of an answer, with the conditions on its own letters alone.
struct Answer<'a> {
    cases: Vec<Case<Option<Value>>>,
    own: Vec<Letter>,
    letters: &'a Letters,
}

pub fn has_letters(subject: &Value, call: &Call) -> bool {
    !matches!(subject, Value::Game(_) | Value::Closure(_))
        && (!subject.held_formulas().is_empty() || call.machine.letters.has_split())
}

/// Gives `None` if no letter bears on the answer.
pub fn draw(subject: &Value, request: &Request, call: &mut Call) -> Result<Option<Plot>> {
    let letters = call.letters();
    let Some(mut cases) = call.machine.gather(subject) else {
        return Ok(Some((FigureKind::Line, Figure::default())));
    };
    // The figure is of all the cases, so it must be the same in each.
    let restore = letters.enter_givens();
    let drawn = own_letters(&cases, call).and_then(|own| {
        let allowed = letters.implied(&own)?;
        for case in &mut cases {
            case.conditions.retain(|one| one.letters().is_subset(&own));
            case.conditions.extend_from_slice(&allowed);
        }
        let answer = Answer { cases, own: own.into_iter().collect(), letters: &letters };
        match answer.own.len() {
            0 => Ok(None),
            1 => answer.lines().map(|figure| Some((FigureKind::Line, figure))),
            2 => answer.regions(call).map(|figure| Some((FigureKind::Regions, figure))),
            count => Err(error!(
                NeedsNumbers,
                "`plot` draws an answer with one letter or two, but this has {count}"
            )
            .help("give the others numbers with `--set NAME=VALUE`")),
        }
    });
    restore(&letters);
    drawn?.map(|(kind, figure)| Ok((request.choose(&[kind])?, figure))).transpose()
}

/// The letters that the answer depends on, and those that its cases tie to them.
fn own_letters(cases: &[Case<Option<Value>>], call: &Call) -> Result<BTreeSet<Letter>> {
    let mut own = BTreeSet::new();
    for (region, answer) in call.machine.regions(cases)? {
        own.extend(region.clauses.iter().flatten().flat_map(Condition::letters));
        own.extend(answer.held_formulas().into_iter().flat_map(Formula::letters));
    }
    let is_shared = |one: &Condition| cases.iter().all(|case| case.conditions.contains(one));
    let splitting = cases.iter().flat_map(|case| &case.conditions).filter(|one| !is_shared(one));
    let ties = splitting.map(Condition::letters).unique().collect_vec();
    while let Some(tie) = ties.iter().find(|tie| !tie.is_disjoint(&own) && !tie.is_subset(&own)) {
        own.extend(tie);
    }
    Ok(own)
}

/// Adds each number that a value holds, under the keys that lead to it. A truth value is 0 or 1.
fn add_numbers(value: &Value, path: &str, numbers: &mut Vec<(String, Formula)>) {
    let deeper = |key: String| if path.is_empty() { key } else { format!("{path}.{key}") };
    match value {
        Value::Truth(truth) => numbers.push((path.into(), usize::from(*truth).into())),
        Value::List(items) => items.iter().for_each(|item| add_numbers(item, path, numbers)),
        Value::Map(map) => {
            map.iter().for_each(|(key, item)| add_numbers(item, &deeper(key.label()), numbers))
        }
        _ => numbers.extend(value.as_formula().map(|formula| (path.into(), formula))),
    }
}

impl Answer<'_> {
    /// An end that `given` leaves open lies some way beyond all the cases.
    fn range(&self, letter: Letter) -> Result<[Rational; 2]> {
        let letters = self.letters;
        let alone = |one: &&Condition| {
            one.letters().len() == 1
                && one.has(letter)
                && self.cases.iter().all(|case| case.conditions.contains(one))
        };
        let given = self.cases[0].conditions.iter().filter(alone).cloned().collect_vec();
        let end = |sign: Formula| {
            letters.with_unknowns(&[letters.name(letter)], |free| {
                let conditions = given
                    .iter()
                    .map(|one| one.substituted(&[(letter, Formula::letter(free[0]))]))
                    .collect();
                Result::Ok(
                    match letters.supremum(
                        &[Piece { conditions, value: Formula::letter(free[0]) * &sign }],
                        free[0],
                    )? {
                        Supremum::Finite(end) => {
                            Some(letters.nearby(&letters.witness(), &(end * &sign))?)
                        }
                        _ => None,
                    },
                )
            })
        };
        let places: Vec<Rational> = self
            .cases
            .iter()
            .map(|case| letters.nearby(&case.witness, &Formula::letter(letter)))
            .try_collect()?;
        let (low, high) = (end(-&Formula::ONE)?, end(Formula::ONE)?);
        let (least, most) = places
            .iter()
            .chain(&low)
            .chain(&high)
            .cloned()
            .minmax()
            .into_option()
            .unwrap_or_default();
        let margin = ((&most - &least) / Rational::whole(2)).max(Rational::whole(2));
        Ok([low.unwrap_or((least - &margin).floor()), high.unwrap_or((most + margin).ceil())])
    }

    fn lines(&self) -> Result<Figure> {
        let (letter, range) = (self.own[0], self.range(self.own[0])?);
        // Each formula has a line of its own, so that nothing joins the two sides of a jump.
        let mut series = IndexMap::<String, IndexMap<Formula, Line>>::new();
        for step in 0..=STEPS {
            let x = &range[0] + (&range[1] - &range[0]) * Rational::new(step, STEPS);
            let (point, mut numbers) = (Point::of([(letter, x.clone())]), Vec::new());
            if let Some(value) = self
                .letters
                .case_at(&point, &self.cases)?
                .and_then(|place| self.cases[place].result.as_ref())
            {
                add_numbers(value, "", &mut numbers);
            }
            for (name, formula) in numbers {
                let line = series.entry(name).or_default().entry(formula.clone()).or_default();
                line.resize(step as usize, None);
                line.push(point.value(&formula).map(|y| [x.clone(), y]));
            }
        }
        if series.is_empty() {
            return Err(error!(WrongType, "this answer holds no number to draw"));
        }
        let parameter = self.letters.name(letter);
        let series = series.into_iter().map(|(name, lines)| (name, lines.into_values().collect()));
        Ok(lines(
            &format!("The answer against {parameter}"),
            Lines { series: series.collect(), parameter, range: Some(range), ..Lines::default() },
        ))
    }

    fn regions(&self, call: &Call) -> Result<Figure> {
        let ranges = [self.range(self.own[0])?, self.range(self.own[1])?];
        let names = [0, 1].map(|axis| self.letters.name(self.own[axis]));
        let [across, up] = ranges.each_ref().map(|range| Scale::tight(range.iter()));
        let axes = Axes { across, up, size: [360.0, 360.0] };
        let groups = call.machine.groups(&self.cases, false)?;
        // The offsets keep the middle of a cell off such lines as the diagonal.
        let at = |axis: usize, cell: i64, offset: i64| {
            &ranges[axis][0]
                + (&ranges[axis][1] - &ranges[axis][0])
                    * Rational::new(97 * cell + offset, 97 * CELLS)
        };
        let mut figure = Figure::new(format!("The cases over {} and {}", names[0], names[1]));
        let mut cells = vec![Vec::new(); groups.len()];
        for row in 0..CELLS {
            let group = |column| {
                let point =
                    Point::of([(self.own[0], at(0, column, 47)), (self.own[1], at(1, row, 50))]);
                let case = self.letters.case_at(&point, &self.cases)?;
                Ok(case
                    .and_then(|case| groups.iter().position(|group| group.members.contains(&case))))
            };
            let mut start = 0;
            for (count, group) in
                (0..CELLS).map(group).collect::<Result<Vec<_>>>()?.into_iter().dedup_with_count()
            {
                let [from, to] = [(start, row), (start + count as i64, row + 1)]
                    .map(|(x, y)| axes.point(&at(0, x, 0), &at(1, y, 0)));
                start += count as i64;
                let Some(group) = group else { continue };
                // Neighbouring strips overlap a little, or a seam would show between them.
                figure.canvas.rectangle(from, [to[0], to[1] - 0.5], pale(group), None);
                cells[group].push([0, 1].map(|axis| (from[axis] + to[axis]) / 2.0));
            }
        }
        axes.draw(&mut figure.canvas, [&names[0], &names[1]]);
        for (place, (group, cells)) in groups.iter().zip(cells).enumerate() {
            let region = self.letters.write_region(
                &self.letters.region(&self.cases, |case| group.members.contains(&case))?,
                Notation::Book,
            );
            let meaning = format!(
                "{}: where {}, the answer is {}",
                place + 1,
                region?,
                clipped(&group.answer.brief(), 80)
            );
            if let Some(&middle) = cells.get(cells.len() / 2) {
                figure.canvas.write(
                    &Text::new(format!("{}", place + 1)).bold(),
                    middle,
                    Anchor::Middle,
                );
                figure.key(Mark::Square(pale(place), INK), meaning);
            } else {
                figure.finding(format!("Too thin to see, {meaning}."));
            }
        }
        Ok(figure)
    }
}
