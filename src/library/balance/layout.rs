//! Tiers, thresholds, tunings and the parts of a chart's report.

use std::cmp::Reverse;

use crate::diagnostic::wording::{counted, grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::Value;
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::wording::{mix_in_words, player_title};
use crate::math::decimal::{fixed, power_of_ten, significant};
use crate::math::{Matrix, Rational};
use crate::render::numbers::{cell, compact, computed, decimal, percentage, share_cells, with_decimal};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::balance::tune::{Goal, Tuned, negligible};
use crate::solve::strategic::dominance::Dominated;
use crate::solve::strategic::usage::Range;

const MOST_LOPSIDED: usize = 5;
const MOST_DOMINATED: usize = 20;

/// The moves by falling tier, ties in the game's order.
pub fn best_first(tiers: &[Rational]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..tiers.len());
    order.sort_by_key(|&choice| Reverse(&tiers[choice]));
    order
}

/// A rate that is not quite level never prints as level.
fn win_rate(payoff: &Rational) -> String {
    let (rate, level) = (percentage(&(payoff + Rational::new(1, 2))), percentage(&Rational::new(1, 2)));
    match payoff.signum() {
        1 if rate == level => ">50%".into(),
        -1 if rate == level => "<50%".into(),
        _ => rate,
    }
}

pub fn tiers(game: &Strategic, player: usize, value: &Rational, tiers: &[Rational]) -> Document {
    let line = |choice: usize| {
        let (tier, behind) = (&tiers[choice], value - &tiers[choice]);
        let last = if game.is_chart {
            win_rate(tier)
        } else if behind.is_zero() {
            String::new()
        } else {
            decimal(&behind)
        };
        vec![
            Cell::text(game.moves[player].name(choice)).toned(Tone::Strong, tier == value),
            cell(tier),
            Cell::number(last),
        ]
    };
    let header = [
        player_title(&game.players[player]),
        "tier".into(),
        if game.is_chart { "wins" } else { "behind by" }.into(),
    ];
    let table = Document::default().table(header, best_first(tiers).into_iter().take(MOST_ROWS).map(line));
    computed(
        left_out(table, tiers.len(), MOST_ROWS, "moves"),
        "each move's worst payoff against any optimal mix",
        tiers.iter(),
    )
}

pub fn best_play(picks: &Labels, mix: &[Rational], ranges: &[Range]) -> Document {
    let is_unique = ranges.iter().all(|(least, most)| least == most);
    let mut used = Vec::from_iter((0..picks.len()).filter(|&pick| ranges[pick].1.is_positive()));
    used.sort_by_key(|&pick| Reverse((&mix[pick], &ranges[pick].1)));
    let line = |&pick: &usize| {
        let range = [&ranges[pick].0, &ranges[pick].1]
            .map(|end| Cell::number(percentage(end)))
            .into_iter()
            .filter(|_| !is_unique);
        [Cell::text(picks.name(pick))].into_iter().chain(share_cells(&mix[pick])).chain(range).collect()
    };
    let header = &["pick", "share", "", "at least", "at most"][..if is_unique { 3 } else { 5 }];
    let lead = match &used[..] {
        [only] => format!("{} loses to nobody, so best play picks nothing else:", picks.name(*only)),
        _ => format!(
            "Best play {} {} of them. No pick beats this mix:",
            if is_unique { "uses" } else { "can use" },
            grouped(used.len())
        ),
    };
    let table = Document::default()
        .paragraph(lead)
        .table(header.iter().copied(), used.iter().take(MOST_ROWS).map(line));
    let claim = if is_unique {
        "no other mix is optimal"
    } else {
        "one of many optimal mixes, with each pick's range over them all"
    };
    computed(left_out(table, used.len(), MOST_ROWS, "picks"), claim, mix.iter())
}

/// The tiers of a chart, whose value is 0, grouped by how far behind they are.
pub fn chart_tiers(picks: &Labels, tiers: &[Rational]) -> Document {
    const BANDS: [&str; 4] = ["viable", "within 1 point", "within 2 points", "further behind"];
    let band = |pick: usize| {
        (0..3).find(|&points| -&tiers[pick] <= Rational::new(points, 100)).unwrap_or(3) as usize
    };
    let order = best_first(tiers);
    let (viable, others) = order.split_at(order.partition_point(|&pick| band(pick) == 0));
    let mut lines = vec![vec![
        Cell::text(BANDS[0]),
        Cell::text(listed(viable.iter().map(|&pick| picks.name(pick)), "and")),
        Cell::number(win_rate(&Rational::ZERO)),
    ]];
    lines.extend(others.iter().enumerate().take(MOST_ROWS).map(|(place, &pick)| {
        let title = if place == 0 || band(others[place - 1]) != band(pick) { BANDS[band(pick)] } else { "" };
        let rate = match band(pick) {
            1 if -&tiers[pick] >= Rational::new(1, 10_000) => {
                fixed(&(&tiers[pick] * Rational::whole(100) + Rational::whole(50)), 2) + "%"
            }
            _ => win_rate(&tiers[pick]),
        };
        vec![Cell::text(title), Cell::text(picks.name(pick)), Cell::number(rate)]
    }));
    let within = |points: usize| grouped(order.iter().filter(|&&pick| band(pick) <= points).count());
    let table = Document::default()
        .heading("Tiers, by win rate against best play:")
        .table(["tier", "pick", "wins"], lines);
    left_out(table, others.len(), MOST_ROWS, "picks").caption(format!(
        "Measured rates are noisy, so count near misses: of {}, {} are viable within 1 point and {} within 2.",
        counted(picks.len(), "pick"),
        within(1),
        within(2)
    ))
}

pub fn dominated(picks: &Labels, dominated: &[Dominated], tried_mixes: bool) -> Document {
    let line = |Dominated { row, by }: &Dominated| {
        let kind = if by.iter().any(Rational::is_one) { "" } else { "the mix " };
        format!("{}, by {kind}{}", picks.name(*row), mix_in_words(picks, by))
    };
    let document = match (dominated, tried_mixes) {
        ([], true) => Document::default().paragraph(
            "No pick is dominated: nothing does as well as it in every matchup and better in one.",
        ),
        ([], false) => Document::default().paragraph("No pick is dominated by another."),
        _ => Document::default()
            .heading("Dominated, by something that does as well in every matchup and better in some:")
            .bullets(
                dominated.iter().take(MOST_DOMINATED).map(line).chain(
                    (dominated.len() > MOST_DOMINATED)
                        .then(|| format!("and {} more", grouped(dominated.len() - MOST_DOMINATED))),
                ),
            ),
    };
    if tried_mixes {
        document
    } else {
        document.caption("Left out for the chart's size: picks that only a mix dominates, which `dominated(g, weakly: true)` gives.")
    }
}

pub fn lopsided(picks: &Labels, chart: &Matrix) -> Document {
    let pairs = (0..picks.len()).flat_map(|winner| (0..picks.len()).map(move |loser| (winner, loser)));
    let mut wins = Vec::from_iter(pairs.filter(|&pair| chart[pair].is_positive()));
    if wins.is_empty() {
        return Document::default().paragraph("Every matchup is even.");
    }
    wins.sort_by_key(|&pair| Reverse(&chart[pair]));
    let line = |&(winner, loser): &(usize, usize)| {
        vec![
            Cell::text(picks.name(winner)),
            Cell::text(picks.name(loser)),
            Cell::number(win_rate(&chart[(winner, loser)])),
        ]
    };
    let table = Document::default()
        .heading("The most lopsided matchups:")
        .table(["pick", "against", "wins"], wins.iter().take(MOST_LOPSIDED).map(line));
    let last = &chart[wins[wins.len().min(MOST_LOPSIDED) - 1]];
    match wins.iter().skip(MOST_LOPSIDED).take_while(|&&pair| chart[pair] == *last).count() {
        0 => table,
        ties => table.caption(format!("… and {} more at {}.", grouped(ties), win_rate(last))),
    }
}

pub fn cycles(picks: &Labels, chart: &Matrix, cycles: &[Vec<usize>]) -> Document {
    if cycles.is_empty() {
        return Document::default().paragraph("There is no counter cycle.");
    }
    let line = |cycle: &Vec<usize>| {
        let names = Vec::from_iter(cycle.iter().chain(&cycle[..1]).map(|&pick| picks.name(pick)));
        let rates = cycle
            .iter()
            .zip(cycle.iter().cycle().skip(1))
            .map(|(&winner, &loser)| win_rate(&chart[(winner, loser)]));
        format!("{} ({})", names.join(" > "), Vec::from_iter(rates).join(", "))
    };
    Document::default()
        .heading("Counter cycles, the sharpest among viable picks first:")
        .bullets(cycles.iter().map(line))
}

/// Of the list that `thresholds` gives.
pub fn thresholds(ranges: &Value, step: &Rational) -> Document {
    let ranges = ranges.as_items().unwrap_or_default();
    let end = |range: &Value, field| match range.field(field) {
        Some(Value::Number(exact)) => Cell::number(with_decimal(exact)),
        other => Cell::number(other.map_or_else(String::new, Value::brief)),
    };
    let viable = |range: &Value| {
        Labels::from_iter(range.field("viable").and_then(Value::as_items).unwrap_or_default().iter().cloned())
    };
    let line = |(place, range): (usize, &Value)| {
        let (now, before) = (viable(range), viable(&ranges[place.saturating_sub(1)]));
        let only_in = |own: &Labels, other: &Labels, sign| {
            Vec::from_iter(own.difference(other).map(|pick| format!("{sign}{}", pick.label())))
        };
        let mut change = [only_in(&now, &before, '+'), only_in(&before, &now, '−')].concat().join(", ");
        if change.is_empty() && place > 0 {
            change = "differs only at `from`".into();
        }
        vec![end(range, "from"), end(range, "to"), Cell::text(listed(now.names(), "and")), Cell::text(change)]
    };
    let table = Document::default()
        .table(["from", "to", "viable", "change"], ranges.iter().enumerate().take(MOST_ROWS).map(line));
    let exactness = if ranges.iter().any(|range| range.summary().has_approximate) {
        "Ends are exact unless marked ≈"
    } else {
        "Ends are exact"
    };
    left_out(table, ranges.len(), MOST_ROWS, "ranges")
        .caption(format!("{exactness}; a range narrower than {} may have been missed.", significant(step, 3)))
}

pub fn tuned(
    game: &Strategic,
    names: &Labels,
    defaults: &[Option<Rational>],
    goal: &Goal,
    tuned: &Tuned,
) -> Document {
    let is_near = tuned.distance <= negligible();
    let lead = match tuned.distance.is_zero() {
        true => "The target is met exactly:".into(),
        false if is_near => "The target is all but met, to within a ten-millionth of a point:".into(),
        false => format!(
            "The target was not met. The nearest found is off by up to {} points:",
            significant(&(&tuned.distance * Rational::whole(100)), 3)
        ),
    };
    let has_defaults = defaults.iter().any(Option::is_some);
    let parameter = |(place, value): (usize, &Rational)| {
        let was =
            has_defaults.then(|| Cell::number(defaults[place].as_ref().map_or_else(String::new, plain)));
        let is_at_bound = !is_near && goal.bounds[place].contains(value);
        let note = Cell::text(if is_at_bound { "at the end of its range" } else { "" });
        [Cell::text(names.name(place))]
            .into_iter()
            .chain(was)
            .chain([Cell::number(plain(value)), note])
            .collect()
    };
    let share = |(choice, share): (usize, &Rational)| {
        let target = Cell::number(goal.shares[choice].as_ref().map_or_else(String::new, percentage));
        [Cell::text(game.moves[0].name(choice)), target].into_iter().chain(share_cells(share)).collect()
    };
    let header =
        ["parameter", "was", "set to", ""].into_iter().filter(|title| has_defaults || *title != "was");
    let document = Document::default()
        .paragraph(lead)
        .table(header, tuned.parameters.iter().enumerate().map(parameter))
        .table(["move", "target", "share", ""], tuned.mixes[0].iter().enumerate().take(MOST_ROWS).map(share));
    let used = goal.shares.iter().flatten().filter(|share| share.is_positive());
    let is_even = used.clone().sum::<Rational>().is_one() && used.count() % 2 == 0 && game.is_symmetric();
    let claim = match (tuned.distance.is_zero(), is_even) {
        (true, _) => "every optimal mix has those shares",
        (false, true) => {
            "no symmetric game has a single optimal mix of an even number of moves, so aim for `viable(g, within:)` instead"
        }
        (false, false) if is_near => "the values that meet it may be irrational",
        (false, false) => "the search is not exhaustive, so other values may come nearer",
    };
    computed(
        left_out(document, goal.shares.len(), MOST_ROWS, "moves"),
        claim,
        tuned.parameters.iter().chain(&tuned.mixes[0]),
    )
}

/// A decimal where that is all of it.
fn plain(number: &Rational) -> String {
    if let Some(places) = (0..=12).find(|&places| (number * power_of_ten(places)).is_integer())
        && number.abs() < power_of_ten(12)
    {
        return fixed(number, places as usize);
    }
    let digits = decimal(number);
    if digits.contains('…') && !compact(number).contains('…') { with_decimal(number) } else { digits }
}
