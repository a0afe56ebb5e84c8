//! `records` and `confidence`: the matches behind a chart, and how sure they make its answers.

use itertools::Itertools;

use crate::diagnostic::wording::{abridged, counted, grouped};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::{Labels, Strategic};
use crate::eval::limits::check_items;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::arguments::{positive, positive_count};
use crate::library::shared::request::{Plot, Request};
use crate::library::shared::series::rows;
use crate::library::strategic::figures::bars::if_asked;
use crate::library::strategic::game;
use crate::math::{Budget, Rational};
use crate::model::chart::{Evidence, Record};
use crate::render::figures::bars::{Bar, win_rates};
use crate::render::numbers::{percentage, win_rate};
use crate::render::{MOST_ROWS, left_out, values};
use crate::solve::balance::confidence::{self, Confidence};

pub const USUAL_SAMPLES: usize = 1000;
const MOST_NAMED_PAIRS: usize = 5;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("records(g)", records)
            .about(
                "`{pick: {opponent: {wins, losses, ties}}}` for the pairs that met, in a chart \
                 that `matchups` read from counts or a log.",
            )
            .example(
                "let g = matchups([{winner: \"fox\", loser: \"owl\"}])\nassert \
                 records(g).owl.fox == {wins: 0, losses: 1, ties: 0}",
            ),
        Builtin::new("confidence(g, samples: 1000, seed: 1, games:)", confidence)
            .about(
                "How sure a chart's answers are. It draws `samples` charts that the matches leave \
                 likely, solves each, and gives `{pick: {used, low, high}}`: how often best play \
                 uses the pick, and the 5% and 95% points of its tier. All are approximate, and \
                 the same for the same `seed`. `games` says how many games each rate rests on, \
                 in place of the chart's own counts.",
            )
            .example(
                "let g = matchups([{deck: \"fox\", opponent: \"owl\", wins: 6, losses: \
                 4}])\nassert confidence(g).fox.used < 0.8 < confidence(g, games: 100).fox.used",
            ),
    ]
}

fn not_a_chart(call: &Call, game: &Strategic) -> Diagnostic {
    let error =
        error!(NotApplicable, "`{}` needs a chart, but `{}` is not one", call.name(), game.name);
    call.blame("g", error.help("`matchups` makes a chart of win rates or of a log of matches"))
}

fn no_counts(call: &Call, game: &Strategic, help: &str) -> Diagnostic {
    let error = error!(NotApplicable, "`{}` has win rates, but no counts of games", game.name);
    call.blame("g", error.help(help))
}

fn records(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let evidence = game.evidence().ok_or_else(|| not_a_chart(call, &game))?;
    let Some(known) = &evidence.records else {
        let help = "if its cells count wins, read it with `matchups(…, counts: true)`";
        return Err(no_counts(call, &game, help));
    };
    // Each pair has a map of three numbers on either side.
    check_items(8 * known.len())?;
    let picks = &game.moves[0];
    let against = |pick: usize| {
        Value::map(picks.iter().enumerate().filter_map(|(opponent, name)| {
            let Record { wins, losses, ties } = evidence.record(pick, opponent)?;
            Some((name, Value::map([("wins", wins), ("losses", losses), ("ties", ties)])))
        }))
    };
    Ok(picks.paired((0..picks.len()).map(against)).shown_as(records_layout))
}

/// Each record is written as people write it: `26-11-3`.
fn records_layout(records: &Value) -> Document {
    let written = |record: &Value| rows(record).map(|(_, count)| count.brief()).join("-");
    let cells = |against: &Value| {
        let cell = |(opponent, _)| {
            let record = against.entries("").ok().and_then(|against| against.get(opponent));
            (opponent, record.map_or(String::new(), written))
        };
        Value::map(rows(records).map(cell))
    };
    values::layout(&Value::map(rows(records).map(|(pick, against)| (pick, cells(against)))))
        .caption("The row's wins, losses and ties against the column.")
}

fn confidence(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let evidence = game.evidence().ok_or_else(|| not_a_chart(call, &game))?;
    let samples = positive_count(call, "samples")?.unwrap_or(USUAL_SAMPLES);
    let seed = call.get("seed", Value::count)?;
    let games = call.optional("games", positive)?;
    if games.is_none() && evidence.records.is_none() {
        let help = "say how many games each rate rests on: `confidence(g, games: 100)`";
        return Err(no_counts(call, &game, help));
    }
    Doubt::measure(&game, evidence, samples, seed, games, call.budget())?.into_value()
}

pub struct Doubt {
    picks: Labels,
    by_pick: Vec<Confidence>,
    samples: usize,
}

impl Doubt {
    /// `games` stand in for the record of each pair that met.
    pub fn measure(
        game: &Strategic,
        evidence: &Evidence,
        samples: usize,
        seed: usize,
        games: Option<Rational>,
        budget: &Budget,
    ) -> Result<Self> {
        let record = |pair @ [pick, opponent]: [usize; 2]| match &games {
            _ if evidence.unplayed.binary_search(&pair).is_ok() => Record::default(),
            Some(games) => {
                Record::of_rate(&(game.model.payoff(0, &pair) + Rational::new(1, 2)), games)
            }
            None => evidence.record(pick, opponent).unwrap_or_default(),
        };
        let picks = game.moves[0].clone();
        let by_pick = confidence::confidence(picks.len(), record, samples, seed as u64, budget)?;
        Ok(Self { picks, by_pick, samples })
    }

    pub fn into_value(self) -> Result<Value> {
        let fields = |&Confidence { used, low, high }: &Confidence| {
            let [used, low, high] = [used, low, high].map(Value::approximate);
            Ok(Value::map([("used", used?), ("low", low?), ("high", high?)]))
        };
        let by_pick: Vec<Value> = self.by_pick.iter().map(fields).collect::<Result<_>>()?;
        Ok(self.picks.paired(by_pick).with_answer(self))
    }

    /// Gives each pick's name, its share of the draws, and the two ends of its tier.
    fn best_first(&self) -> impl Iterator<Item = (String, [Rational; 3])> {
        let exact = |&Confidence { used, low, high }: &Confidence| {
            [used, low, high].map(|number| Rational::from_float(number).unwrap_or_default())
        };
        let picks = self.picks.names().zip(self.by_pick.iter().map(exact));
        picks.sorted_by(|(_, one), (_, other)| other.cmp(one))
    }

    pub fn document(&self) -> Document {
        let line = |(name, [used, low, high]): (String, [Rational; 3])| {
            vec![
                Cell::text(name).toned(Tone::Strong, low.is_zero()),
                Cell::number(percentage(&used)),
                Cell::number(win_rate(&low)),
                Cell::number(win_rate(&high)),
            ]
        };
        let lines = self.best_first().take(MOST_ROWS).map(line);
        let table = Document::default().table(["pick", "used", "wins from", "to"], lines);
        left_out(table, self.picks.len(), MOST_ROWS, "picks").caption(format!(
            "Approximate, from {} that the matches leave likely. `used` is how often best play \
             uses the pick. Nine times in ten, its win rate against best play is in the range.",
            counted(self.samples, "chart")
        ))
    }
}

impl Answer for Doubt {
    fn layout(&self, _: &Value) -> Document {
        self.document()
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        let bar = |(name, [_, low, high]): (String, [Rational; 3])| {
            Bar::range(name, low.into(), high.into())
        };
        let title = "The likely range of each win rate against best play";
        if_asked(request, || Ok(win_rates(title, self.best_first().map(bar).collect())))
    }
}

/// Opens a chart's report with what was read, so that a wrong guess is seen at once.
pub fn opening(game: &Strategic, evidence: &Evidence) -> Document {
    let picks = &game.moves[0];
    let roster = counted(picks.len(), "pick");
    let read = match evidence.games() {
        Some(games) if games.is_one() => format!("1 match between {roster}"),
        Some(games) => format!("{} matches between {roster}", grouped(games.round())),
        None => format!("a chart of {roster}"),
    };
    let Some(first) = evidence.unplayed.first() else {
        return Document::default().heading(format!("{}: {read}", game.name));
    };
    let assumed = match game.model.payoff(0, first) {
        payoff if payoff.is_zero() => "even".into(),
        payoff => format!("{} for the first", win_rate(payoff)),
    };
    let title = |&[pick, opponent]: &[usize; 2]| {
        format!("{} against {}", picks.name(pick), picks.name(opponent))
    };
    let gaps = counted(evidence.unplayed.len(), "pair");
    Document::default().heading(format!("{}: {read}; {gaps} never met", game.name)).paragraph(
        format!(
            "Every answer below takes unplayed pairs as {assumed}: {}.",
            abridged(evidence.unplayed.iter().map(title), MOST_NAMED_PAIRS)
        ),
    )
}
