//! How tiers and the parts of a chart's report are printed.

use std::cmp::Reverse;

use itertools::{Itertools, chain, iproduct};

use crate::diagnostic::wording::{grouped, listed};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::{Labels, Strategic};
use crate::library::shared::claims::{computed, exact};
use crate::library::shared::wording::{best_first, mix_in_words, player_title};
use crate::math::decimal::fixed;
use crate::math::{Matrix, Rational};
use crate::render::numbers::{decimal, payoff_cell, percentage, share_cells, win_rate};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::balance::strengths::Strengths;
use crate::solve::balance::tiers::Tiers;
use crate::solve::strategic::dominance::Dominated;
use crate::solve::strategic::usage::Range;
use crate::solve::strategic::zero_sum::Optimum;

const MOST_LOPSIDED: usize = 5;
const MOST_DOMINATED: usize = 20;

pub fn tiers(game: &Strategic, player: usize, tiers: &Checked<Tiers>) -> Document {
    let value = &tiers.optimum.value;
    let line = |choice: usize| {
        let tier = &tiers.by_move[choice];
        let last = if game.is_chart() {
            win_rate(tier)
        } else if tier == value {
            String::new()
        } else {
            decimal(&(value - tier))
        };
        vec![
            Cell::text(game.moves[player].name(choice)).toned(Tone::Strong, tier == value),
            payoff_cell(&game.players, tier),
            Cell::number(last),
        ]
    };
    let header = [
        player_title(&game.players[player]),
        "tier".into(),
        if game.is_chart() { "wins" } else { "behind by" }.into(),
    ];
    let table = Document::default()
        .table(header, best_first(&tiers.by_move).into_iter().take(MOST_ROWS).map(line));
    let claim = "a move's tier is its worst payoff against any optimal mix of the opponent";
    exact(
        left_out(table, tiers.by_move.len(), MOST_ROWS, "moves"),
        tiers,
        claim,
        tiers.by_move.iter(),
    )
}

pub fn best_play(
    picks: &Labels,
    optimum: &Checked<Optimum>,
    ranges: &Checked<Vec<Range>>,
    is_measured: bool,
) -> Document {
    let mix = &optimum.mixes[0];
    let is_unique = ranges.iter().all(|(least, most)| least == most);
    let mut used = Vec::from_iter((0..picks.len()).filter(|&pick| ranges[pick].1.is_positive()));
    used.sort_by_key(|&pick| Reverse((&mix[pick], &ranges[pick].1)));
    let header = &["pick", "share", "", "at least", "at most"][..if is_unique { 3 } else { 5 }];
    let line = |&pick: &usize| {
        let (least, most) = &ranges[pick];
        let range = [least, most].map(|end| Cell::number(percentage(end)));
        chain!([Cell::text(picks.name(pick))], share_cells(&mix[pick]), range)
            .take(header.len())
            .collect()
    };
    let lead = match &used[..] {
        [only] => {
            format!("{} loses to nobody, so best play picks nothing else:", picks.name(*only))
        }
        _ => format!(
            "Best play {} {} of them. No pick beats this mix:",
            if is_unique { "uses" } else { "can use" },
            grouped(used.len())
        ),
    };
    let table = Document::default()
        .paragraph(lead)
        .table(header.iter().copied(), used.iter().take(MOST_ROWS).map(line));
    let claim = match (is_unique, is_measured) {
        (true, false) => "no other mix is optimal",
        (true, true) => "the only optimal mix for these results, but more matches may change it",
        (false, _) => "one of many optimal mixes, with each pick's range over them all",
    };
    exact(left_out(table, used.len(), MOST_ROWS, "picks"), ranges, claim, mix.iter())
}

/// The tiers of a chart, whose value is 0, grouped by how far behind they are.
pub fn chart_tiers(picks: &Labels, tiers: &Checked<Tiers>) -> Document {
    let order = best_first(&tiers.by_move);
    let tiers = &tiers.by_move;
    const BANDS: [&str; 4] = ["viable", "within 1 point", "within 2 points", "further behind"];
    let band = |pick: usize| {
        (0..3).find(|&points| -&tiers[pick] <= Rational::new(points, 100)).unwrap_or(3) as usize
    };
    let (viable, others) = order.split_at(order.partition_point(|&pick| band(pick) == 0));
    let mut lines = vec![vec![
        Cell::text(BANDS[0]),
        Cell::text(listed(viable.iter().map(|&pick| picks.name(pick)), "and")),
        Cell::number(win_rate(&Rational::ZERO)),
    ]];
    lines.extend(others.iter().enumerate().take(MOST_ROWS).map(|(place, &pick)| {
        let title = if place == 0 || band(others[place - 1]) != band(pick) {
            BANDS[band(pick)]
        } else {
            ""
        };
        // A near miss gets a second decimal, if that tells it from 50%.
        let rate = match band(pick) {
            1 if -&tiers[pick] >= Rational::new(1, 10_000) => {
                fixed(&(&tiers[pick] * Rational::whole(100) + Rational::whole(50)), 2) + "%"
            }
            _ => win_rate(&tiers[pick]),
        };
        vec![Cell::text(title), Cell::text(picks.name(pick)), Cell::number(rate)]
    }));
    let within =
        |points: usize| grouped(order.iter().filter(|&&pick| band(pick) <= points).count());
    let table = Document::default()
        .heading("Tiers, by win rate against best play:")
        .table(["tier", "pick", "wins"], lines);
    left_out(table, others.len(), MOST_ROWS, "picks").caption(format!(
        "Measured rates are noisy, so near misses matter. Picks within 1 point of 50%: {} of {}. \
         Within 2 points: {}.",
        within(1),
        grouped(picks.len()),
        within(2)
    ))
}

pub fn dominated(picks: &Labels, dominated: &[Dominated], if_none: &str) -> Document {
    if dominated.is_empty() {
        return Document::default().paragraph(if_none);
    }
    let line = |Dominated { row, by }: &Dominated| {
        let kind = if by.iter().any(Rational::is_one) { "" } else { "the mix " };
        format!("{}, by {kind}{}", picks.name(*row), mix_in_words(picks, by))
    };
    let list = Document::default()
        .heading(
            "Dominated picks (another choice does as well in every matchup, and better in some):",
        )
        .bullets(dominated.iter().take(MOST_DOMINATED).map(line));
    match dominated.len().saturating_sub(MOST_DOMINATED) {
        0 => list,
        more => list.caption(format!(
            "… and {} more; `dominated(g, weakly: true)` lists all.",
            grouped(more)
        )),
    }
}

pub fn lopsided(picks: &Labels, chart: &Matrix) -> Document {
    let pairs = iproduct!(0..picks.len(), 0..picks.len());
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
        let lap = cycle.iter().chain(&cycle[..1]).copied();
        let names = lap.clone().map(|pick| picks.name(pick)).join(" > ");
        let rates = lap.tuple_windows::<(_, _)>().map(|pair| win_rate(&chart[pair])).join(", ");
        format!("{names} ({rates})")
    };
    Document::default()
        .heading("Counter cycles, in which each pick beats the next:")
        .bullets(cycles.iter().map(line))
}

pub fn strengths(game: &Strategic, strengths: &Strengths) -> Document {
    let Strengths { by_move, cyclic } = strengths;
    let line = |pick: usize| {
        let rate = game.is_chart().then(|| Cell::number(win_rate(&by_move[pick])));
        chain(
            [Cell::text(game.moves[0].name(pick)), payoff_cell(&game.players, &by_move[pick])],
            rate,
        )
        .collect()
    };
    let header = chain(["pick", "strength"], game.is_chart().then_some("wins"));
    let lines = best_first(by_move).into_iter().take(MOST_ROWS).map(line);
    let table =
        left_out(Document::default().table(header, lines), by_move.len(), MOST_ROWS, "picks");
    computed(table, "a strength is the mean payoff over all picks", by_move.iter()).paragraph(
        format!(
            "Differences of strength explain {} of the matchups. The other {} is cyclic.",
            percentage(&(Rational::ONE - cyclic)),
            percentage(cyclic)
        ),
    )
}
