//! A behaviour as a map over one or two numeric arguments of a stage.

use indexmap::IndexSet;
use itertools::Itertools;

use super::table::{Situation, situations};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Result, error};
use crate::eval::games::sequential::{Play, Stage};
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::render::figures::Figure;
use crate::render::figures::axes::{Axes, Scale};
use crate::render::figures::pens::{INK, Mark, pale};
use crate::render::figures::text::{Anchor, Text, name};

/// Any further moves share the last colour.
const MOST_COLOURS: usize = 7;

/// The distinct numbers on an axis, and the borders of their cells.
struct Ruler {
    numbers: Vec<Rational>,
    borders: Vec<Rational>,
}

impl Ruler {
    fn new(numbers: impl Iterator<Item = Rational>) -> Self {
        let numbers = numbers.sorted().dedup().collect_vec();
        let half = |gap: Rational| gap / Rational::whole(2);
        let margin =
            half(numbers.windows(2).map(|pair| &pair[1] - &pair[0]).min().unwrap_or(Rational::ONE));
        let middles = numbers.windows(2).map(|pair| half(&pair[0] + &pair[1]));
        let [first, last] = [&numbers[0] - &margin, &numbers[numbers.len() - 1] + &margin];
        Self { borders: [first].into_iter().chain(middles).chain([last]).collect(), numbers }
    }

    fn place(&self, number: &Rational) -> usize {
        self.numbers.partition_point(|other| other < number)
    }

    fn scale(&self) -> Scale {
        Scale::tight(self.borders.iter()).whole(self.numbers.iter().all(Rational::is_integer))
    }
}

/// The places of the first and the last argument that are numbers and vary.
fn varying(first: &Stage, all: &[(&Stage, &Situation)]) -> Vec<usize> {
    let own = || all.iter().map(|(stage, _)| stage).filter(|stage| stage.heading == first.heading);
    let varies = |&place: &usize| {
        own().all(|stage| stage.arguments[place].as_exact().is_some())
            && own().any(|stage| stage.arguments[place] != first.arguments[place])
    };
    let places = (0..first.arguments.len()).filter(varies).collect_vec();
    places.first().into_iter().chain(places.last()).copied().dedup().collect()
}

/// Without a player, it is the first who chooses. Other arguments stay as they first are.
pub fn policy_map(play: &Play, player: Option<usize>) -> Result<Figure> {
    let first_chooser = play.game.graph.sets().first().map_or(0, |set| set.player as usize);
    let player = player.unwrap_or(first_chooser);
    let (title, all) = (player_title(&play.players[player]), situations(play, player));
    let all = all.iter().filter_map(|own| Some((own.stage.as_ref()?, own))).collect_vec();
    let mut firsts = all.iter().unique_by(|(stage, _)| &stage.heading);
    let Some((&(first, origin), places)) = firsts
        .find_map(|own| Some((own, varying(own.0, &all))).filter(|(_, places)| !places.is_empty()))
    else {
        let error = error!(
            NotApplicable,
            "{title} chooses in no stage whose arguments are numbers that vary"
        );
        return Err(error.help("`solve` prints the policy as a table"));
    };
    let fixed = (0..first.arguments.len()).filter(|place| !places.contains(place)).collect_vec();
    let is_shown = |(stage, own): &&(&Stage, &Situation)| {
        (&stage.heading, &own.seen_since) == (&first.heading, &origin.seen_since)
            && fixed.iter().all(|&place| stage.arguments[place] == first.arguments[place])
    };
    let number = |stage: &Stage, axis: usize| {
        places
            .get(axis)
            .and_then(|&place| stage.arguments[place].as_exact().cloned())
            .unwrap_or_default()
    };
    let shown = all.iter().filter(is_shown).collect_vec();
    let rulers = [0, 1].map(|axis| Ruler::new(shown.iter().map(|(stage, _)| number(stage, axis))));
    let (mut kinds, mut cells) = (IndexSet::new(), Vec::new());
    for (stage, own) in shown {
        let (moves, mix) = play.mix(own.set);
        let used = mix.iter().positions(|share| !share.is_zero()).map(|place| moves.name(place));
        let kind = kinds.insert_full(used.collect_vec()).0.min(MOST_COLOURS - 1);
        cells.push([rulers[1].place(&number(stage, 1)), rulers[0].place(&number(stage, 0)), kind]);
    }
    cells.sort_unstable();
    let has_blanks = cells.len() < rulers.iter().map(|ruler| ruler.borders.len() - 1).product();

    let names = places.iter().map(|&place| first.heading.parameters[place].label()).collect_vec();
    let mut figure =
        Figure::new(format!("What {title} plays in the stage `{}`", first.heading.name));
    let size = [420.0, if places.len() == 2 { 320.0 } else { 48.0 }];
    let axes = Axes { across: rulers[0].scale(), up: rulers[1].scale(), size };
    let corner = |x: usize, y: usize| axes.point(&rulers[0].borders[x], &rulers[1].borders[y]);
    let mut middles = vec![Vec::new(); MOST_COLOURS];
    for run in cells.chunk_by(|one, next| [one[0], one[1] + 1, one[2]] == *next) {
        let [y, x, kind] = run[0];
        let [from, to] = [corner(x, y), corner(x + run.len(), y + 1)];
        // Neighbouring strips overlap a little, or a seam would show between them.
        figure.canvas.rectangle(from, [to[0], to[1] - 0.5], pale(kind), None);
        middles[kind].push([0, 1].map(|axis| (from[axis] + to[axis]) / 2.0));
    }
    match &names[..] {
        [across, up] => axes.draw(&mut figure.canvas, [across, up]),
        _ => axes.across.draw_across(&mut figure.canvas, size, &names[0]),
    }
    for (kind, used) in kinds.iter().enumerate().take(MOST_COLOURS) {
        let words = match &used[..] {
            _ if kind == MOST_COLOURS - 1 && kinds.len() > MOST_COLOURS => "other moves".into(),
            [only] => only.clone(),
            _ => format!("a mix of {}", listed(used, "and")),
        };
        let label = Text::new(name(&words)).bold();
        figure.canvas.place(
            &label,
            middles[kind].iter().skip(middles[kind].len() / 2).map(|&at| (at, Anchor::Middle)),
        );
        figure.key(Mark::Square(pale(kind), INK), words);
    }
    let held = |&place: &usize| {
        format!("{} = {}", first.heading.parameters[place].label(), first.arguments[place].label())
    };
    let held = fixed
        .iter()
        .map(held)
        .chain((!origin.seen_since.is_empty()).then(|| origin.seen_since.clone()))
        .collect_vec();
    if !held.is_empty() {
        figure.finding(format!("Here {}; `at` starts the game elsewhere.", listed(held, "and")));
    }
    if has_blanks {
        figure.guide("Play never comes to a blank cell.");
    }
    Ok(figure)
}
