//! `nash` and `regret` of a strategic game.

use super::earnings::{Earnings, Terms, distinct_players, mixes_of};
use super::equations::Mixer;
use super::wording::{move_name, move_names};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{
    MOST_MOVES, MOST_TERMS, omitting, operand, playing, shown, step, weighted_sum, who,
};
use crate::library::strategic::layout::payoff_table;
use crate::library::strategic::{game, profile};
use crate::math::Budget;
use crate::model::mix::Mix;
use crate::render::numbers::compact;
use crate::solve::strategic::pure::Best;
use crate::solve::strategic::worked::indifference::support;

const MOST_EQUILIBRIA: usize = 5;
const MOST_PLAYERS: usize = 5;

pub fn nash(call: &mut Call, question: &Question) -> Result<Document> {
    let (game, equilibria) = (&*game(call)?, question.result.items("the equilibria")?);
    let mut document = Document::default().paragraph("In an equilibrium each player uses only best responses: moves that earn the most against what the others play.");
    if game.players.len() == 2 && game.model.shape().iter().all(|&moves| moves <= MOST_MOVES) {
        document = document
            .heading("Mark the best responses")
            .then(payoff_table(game))
            .paragraph("A cell with both players' marks is an equilibrium. For those that mix, try sets of moves: solve for the shares that make the opponent indifferent, and keep a solution if no other move earns more.");
    }
    for (mix, number) in
        equilibria.iter().filter_map(|found| found.field("mix")).take(MOST_EQUILIBRIA).zip(1..)
    {
        let terms = if mix.summary().has_approximate { Terms::Approximate } else { Terms::Earned };
        document = document.then(equilibrium(game, &mixes_of(game, mix)?, number, terms, call.budget())?);
    }
    document = document.heading("Collect the equilibria");
    if equilibria.len() > MOST_EQUILIBRIA {
        document =
            document.paragraph(format!("The steps for all but the first {MOST_EQUILIBRIA} are left out."));
    }
    Ok(document.then(shown(question.result)))
}

fn equilibrium(
    game: &Strategic,
    mixes: &[Mix],
    number: usize,
    terms: Terms,
    budget: &Budget,
) -> Result<Document> {
    let (used, players) =
        (Vec::from_iter(mixes.iter().map(|mix| support(mix))), distinct_players(game, mixes));
    let earnings = players
        .iter()
        .take(MOST_PLAYERS)
        .map(|&player| Earnings::new(game, mixes, player, budget))
        .collect::<Result<Vec<_>>>()?;
    let note = |document: Document| match players.len() < mixes.len() {
        true => omitting(document, players.len(), MOST_PLAYERS, "player")
            .caption("By symmetry, the same holds for whoever plays alike."),
        false => omitting(document, players.len(), MOST_PLAYERS, "player"),
    };
    if used.iter().all(|moves| moves.len() == 1) {
        let profile = used.concat();
        let lines = earnings.iter().map(|earnings| staying(game, earnings, profile[earnings.player]));
        return Ok(note(
            step(format!("Check equilibrium {number}: {}", game.profile_name(&profile))).bullets(lines),
        ));
    }
    let mut document = step(format!(
        "{} equilibrium {number}, which mixes",
        if mixes.len() == 2 { "Find" } else { "Check" }
    ));
    if mixes.len() == 2 {
        let [first, second] = [0, 1].map(|player| {
            format!("{} for {}", move_names(game, player, &used[player], "and"), who(&game.players, player))
        });
        document = document.paragraph(format!("Try {first}, and {second}."));
        for &player in &players {
            let replies = Vec::from_iter(0..game.moves[1 - player].len());
            document = document.then(Mixer { game, player, payee: 1 - player }.equations(mixes, &replies));
        }
    }
    document = document.paragraph("Against what the others play, each move earns:");
    let tables = earnings.iter().fold(document, |document, earnings| document.then(earnings.table(terms)));
    let precision = if let Terms::Approximate = terms { ", to the digits shown," } else { "" };
    Ok(note(tables).paragraph(format!(
        "Every move that has a share earns{precision} the most in its table, so nobody gains by deviating."
    )))
}

/// Why a player keeps to a move.
fn staying(game: &Strategic, earnings: &Earnings, choice: usize) -> String {
    let (player, by_move) = (earnings.player, &earnings.by_move);
    let earned =
        |choice: usize| format!("{} with {}", compact(&by_move[choice]), move_name(game, player, choice));
    let rival =
        (0..by_move.len()).rev().filter(|&other| other != choice).max_by_key(|&other| &by_move[other]);
    let alternative = match rival {
        None => "has no other move".into(),
        Some(rival) if by_move[rival] == by_move[choice] => {
            format!("switching would bring at best the same {}", earned(rival))
        }
        Some(rival) if by_move.len() == 2 => format!("would get only {}", earned(rival)),
        Some(rival) => format!("switching would bring at best {}", earned(rival)),
    };
    format!("{} earns {}, and {alternative}.", who(&game.players, player), earned(choice))
}

pub fn regret(call: &mut Call) -> Result<Document> {
    let game = &*game(call)?;
    let mixes = profile(call, 1, game, None)?;
    let players = distinct_players(game, &mixes);
    let mut all = players
        .iter()
        .map(|&player| Earnings::new(game, &mixes, player, call.budget()))
        .collect::<Result<Vec<_>>>()?;
    all.sort_by_cached_key(|earnings| earnings.expected() - earnings.best());
    all.truncate(MOST_PLAYERS);
    let (keenest, gain) = (&all[0], all[0].best() - all[0].expected());
    let conclusion = match gain.is_zero() {
        true => "Nobody gains by deviating, so the regret is 0 and this is an equilibrium.".into(),
        false => format!(
            "The largest gain is that of {}, by switching to {}. So the regret is {}, and this is no equilibrium.",
            who(&game.players, keenest.player),
            best_moves(game, keenest),
            compact(&gain)
        ),
    };
    all.sort_by_key(|earnings| earnings.player);
    let mut document = Document::default().paragraph("The regret is the most that one player can gain by changing their play while the others keep to theirs.");
    for earnings in &all {
        document = document.then(temptation(game, &mixes[earnings.player], earnings));
    }
    document = omitting(document, players.len(), MOST_PLAYERS, "player");
    if players.len() < mixes.len() {
        document = document.caption("By symmetry, the same holds for whoever plays alike.");
    }
    Ok(document.heading("Take the largest gain").paragraph(conclusion))
}

fn best_moves(game: &Strategic, earnings: &Earnings) -> String {
    move_names(game, earnings.player, &Best::of(earnings.by_move.iter().cloned()).moves, "or")
}

fn temptation(game: &Strategic, mix: &Mix, earnings: &Earnings) -> Document {
    let (name, used) = (who(&game.players, earnings.player), support(mix));
    let (now, best) = (earnings.expected(), earnings.best());
    let working = match used.len() {
        2..=MOST_TERMS => {
            weighted_sum(used.iter().map(|&choice| (&mix[choice], earnings.by_move[choice].clone()))) + " = "
        }
        _ => String::new(),
    };
    let change = match now == best {
        true => "No move earns more.".into(),
        false => format!(
            "Switching to {} gains {} - {} = {}.",
            best_moves(game, earnings),
            compact(&best),
            operand(compact(&now)),
            compact(&(&best - &now))
        ),
    };
    step(format!("See what {name} could gain")).then(earnings.table(Terms::Earned)).paragraph(format!(
        "With {}, {name} earns {working}{}. {change}",
        playing(&game.moves[earnings.player], mix, compact),
        compact(&now)
    ))
}
