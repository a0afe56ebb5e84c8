//! Numbers as bars, and ranges as bars with a paler end.

use unicode_width::UnicodeWidthStr;

use super::Figure;
use super::axes::Scale;
use super::pens::{BLUE, FAINT, Mark, PALE_BLUE, Pen, colour};
use super::text::{Anchor, Text, name, padded};
use crate::diagnostic::wording::counted;
use crate::document::Document;
use crate::eval::Value;
use crate::math::Rational;
use crate::math::decimal::look_decimal;
use crate::render::numbers::{decimal, percentage, value_cell, win_rate};
use crate::render::one_line;

const MOST_BARS: usize = 100;
const WIDTH: f64 = 320.0;
const ROW: f64 = 22.0;
const SKETCH_WIDTH: f64 = 30.0;

pub struct Bar {
    name: String,
    /// The ends are equal unless the bar shows a range.
    ends: [Value; 2],
}

pub struct Group {
    /// A lone group has an empty name.
    pub name: String,
    pub bars: Vec<Bar>,
}

impl Group {
    pub fn lone(bars: Vec<Bar>) -> Vec<Self> {
        vec![Self { name: String::new(), bars }]
    }
}

fn all_bars(groups: &[Group]) -> impl Iterator<Item = &Bar> {
    groups.iter().flat_map(|group| &group.bars)
}

impl Bar {
    pub fn new(name: String, number: Value) -> Self {
        Self::range(name, number.clone(), number)
    }

    pub fn range(name: String, least: Value, most: Value) -> Self {
        Self { name, ends: [least, most] }
    }

    fn numbers(&self) -> [Rational; 2] {
        self.ends.each_ref().map(|end| end.as_rational().unwrap_or_default())
    }

    fn amount(&self, unit: Unit) -> String {
        let numbers = self.numbers();
        let [least, most] = match unit {
            Unit::WinRates => numbers.each_ref().map(|rate| win_rate(&(rate - unit.base()))),
            Unit::Decimals => numbers.each_ref().map(decimal),
            Unit::Plain | Unit::Shares => self.ends.each_ref().map(|end| value_cell(end).text),
        };
        match (least == most, unit == Unit::Shares && !numbers[0].is_integer()) {
            (false, _) => format!("{least} to {most}"),
            (true, true) => format!("{least} ({})", percentage(&numbers[0])),
            (true, false) => least,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Plain,
    Decimals,
    Shares,
    WinRates,
}

impl Unit {
    /// Bars grow from here.
    fn base(self) -> Rational {
        if self == Self::WinRates { Rational::new(1, 2) } else { Rational::ZERO }
    }
}

pub fn bars(title: &str, groups: Vec<Group>, are_shares: bool) -> Figure {
    let ends = || all_bars(&groups).flat_map(|bar| &bar.ends);
    let numbers: Option<Vec<_>> = ends().map(Value::as_exact).collect();
    let unit = match numbers {
        _ if are_shares => Unit::Shares,
        Some(numbers) if look_decimal(numbers.iter().copied()) => Unit::Decimals,
        _ => Unit::Plain,
    };
    draw(title, groups, unit)
}

/// The bars hold a chart's payoffs.
pub fn win_rates(title: &str, mut bars: Vec<Bar>) -> Figure {
    for bar in &mut bars {
        bar.ends = bar.numbers().map(|payoff| (payoff + Unit::WinRates.base()).into());
    }
    draw(title, Group::lone(bars), Unit::WinRates)
}

fn draw(title: &str, mut groups: Vec<Group>, unit: Unit) -> Figure {
    let mut figure = Figure::new(title);
    shorten(&mut groups, &mut figure);
    let mut numbers = Vec::from_iter(all_bars(&groups).flat_map(Bar::numbers));
    numbers.push(unit.base());
    let scale = Scale::tight(numbers.iter())
        .in_percent(matches!(unit, Unit::Shares | Unit::WinRates))
        .rounded();
    figure.sketch = Some(sketch(&groups, &Scale::tight(numbers.iter()), unit));

    let rows: usize =
        groups.iter().map(|group| group.bars.len() + usize::from(!group.name.is_empty())).sum();
    let height = rows as f64 * ROW + 4.0;
    let zero = scale.fraction(&unit.base()) * WIDTH;
    let widths = all_bars(&groups).map(|bar| Text::new(name(&bar.name)).width());
    let headings = groups.iter().map(|group| Text::new(&group.name).bold().width() - 12.0);
    let margin = widths.chain(headings).fold(0.0, f64::max) + 20.0;
    let canvas = &mut figure.canvas;
    scale.draw_across(canvas, [WIDTH, height], "");
    canvas.line(&[[zero, 0.0], [zero, height]], Pen::new(FAINT, 1.0));
    let mut y = 2.0 - ROW / 2.0;
    let mut has_ranges = false;
    for (place, group) in groups.iter().enumerate() {
        if !group.name.is_empty() {
            y += ROW;
            canvas.place(&Text::new(&group.name).bold(), [([-margin, y], Anchor::Start)]);
        }
        for bar in &group.bars {
            y += ROW;
            let [least, most] = bar.numbers().map(|end| scale.fraction(&end) * WIDTH);
            let is_range = bar.ends[0] != bar.ends[1];
            if !is_range || zero <= least {
                canvas.rectangle([zero, y - 7.0], [least, y + 7.0], colour(place), None);
            }
            if is_range {
                canvas.rectangle(
                    [least, y - 4.0],
                    [most, y + 4.0],
                    PALE_BLUE,
                    Some(Pen::new(BLUE, 1.0)),
                );
            }
            has_ranges |= is_range;
            canvas.write(&Text::new(name(&bar.name)), [-8.0, y], Anchor::End);
            canvas.write(&Text::new(bar.amount(unit)), [WIDTH + 8.0, y], Anchor::Start);
        }
    }
    if has_ranges && unit != Unit::WinRates {
        figure.key(Mark::Square(BLUE, BLUE), "at least");
        figure.key(Mark::Square(PALE_BLUE, BLUE), "at most (the thinner bar)");
    }
    figure
}

/// Where there are too many bars, those at 0 go first. Each group keeps its part of the room.
fn shorten(groups: &mut Vec<Group>, figure: &mut Figure) {
    let count = |groups: &[Group]| all_bars(groups).count();
    let whole = count(groups);
    if whole <= MOST_BARS {
        return;
    }
    groups
        .iter_mut()
        .for_each(|group| group.bars.retain(|bar| !bar.numbers().iter().all(Rational::is_zero)));
    let used = count(groups);
    if used < whole {
        figure.finding(format!("Left out: {} at 0.", counted(whole - used, "bar")));
    }
    groups.truncate(MOST_BARS / 4);
    if count(groups) > MOST_BARS {
        let each = MOST_BARS / groups.len();
        groups.iter_mut().for_each(|group| group.bars.truncate(each));
    }
    if count(groups) < used {
        figure.finding(format!(
            "Left out for lack of room: {}.",
            counted(used - count(groups), "later bar")
        ));
    }
}

fn sketch(groups: &[Group], scale: &Scale, unit: Unit) -> Document {
    let column = |number: &Rational| (scale.fraction(number) * SKETCH_WIDTH).round() as usize;
    let margin = all_bars(groups).map(|bar| name(&bar.name).width()).max().unwrap_or(0);
    let zero = column(&unit.base());
    let line = |bar: &Bar| {
        let [least, most] = bar.numbers().each_ref().map(column);
        let glyph = |place: usize| match place {
            _ if (least..most).contains(&place) => '░',
            _ if (zero.min(most)..zero.max(least)).contains(&place) => '█',
            _ => ' ',
        };
        let [below, above] =
            [0..zero, zero..SKETCH_WIDTH as usize].map(|side| String::from_iter(side.map(glyph)));
        format!("  {} {below}│{above} {}", padded(&name(&bar.name), margin), bar.amount(unit))
    };
    let lines = groups.iter().flat_map(|group| {
        let heading = (!group.name.is_empty()).then(|| one_line(&group.name));
        heading.into_iter().chain(group.bars.iter().map(line))
    });
    Document::default().verbatim(Vec::from_iter(lines).join("\n"))
}
