//! `nash` and `regret` of a strategic game.

use super::earnings::{Earnings, Terms, distinct_players};
use super::equations::Mixer;
use super::wording::{answer, move_name, move_names, who};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{
    MOST_MOVES, MOST_TERMS, omitting, operand, playing, shown, step, weighted_sum,
};
use crate::library::strategic::arguments::{game, profile};
use crate::library::strategic::equilibria::Equilibria;
use crate::library::strategic::layout::{payoff_table, swaps};
use crate::math::Budget;
use crate::model::mix::Mix;
use crate::render::numbers::{as_written, compact};
use crate::solve::strategic::equilibrium::pure_profile;
use crate::solve::strategic::pure::Best;
use itertools::Itertools;

const MOST_EQUILIBRIA: usize = 5;
const MOST_PLAYERS: usize = 5;

pub fn nash(call: &mut Call, question: &Question) -> Result<Document> {
    let Equilibria { game, findings, .. } = answer(question);
    let equilibria = swaps::equilibria(game, &findings.equilibria).items;
    let mut document = Document::default().paragraph(
        "In an equilibrium each player uses only best responses: moves that earn the most against \
         what the others play.",
    );
    if game.players.len() == 2 && game.model.shape().iter().all(|&moves| moves <= MOST_MOVES) {
        document = document.heading("Mark the best responses").then(payoff_table(game)).paragraph(
            "A cell with both players' marks is a pure equilibrium. To find the mixed ones, try \
             each pair of supports (the moves that are used): solve for the shares that make the \
             opponent indifferent, and keep a solution if no other move earns more.",
        );
    }
    for ((found, _), number) in equilibria.iter().take(MOST_EQUILIBRIA).zip(1..) {
        let terms = if found.is_exact() { Terms::Earned } else { Terms::Approximate };
        document = document.then(equilibrium(game, &found.mixes, number, terms, call.budget())?);
    }
    document = document.heading("Collect the equilibria");
    if equilibria.len() > MOST_EQUILIBRIA {
        document = document
            .paragraph(format!("The steps for all but the first {MOST_EQUILIBRIA} are left out."));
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
    let players = distinct_players(game, mixes);
    let earnings =
        players.iter().take(MOST_PLAYERS).map(|&player| Earnings::new(game, mixes, player, budget));
    let earnings: Vec<_> = earnings.try_collect()?;
    let note = |document| noting_others(document, game, &players);
    if let Some(profile) = pure_profile(mixes) {
        let lines =
            earnings.iter().map(|earnings| staying(game, earnings, profile[earnings.player]));
        return Ok(note(
            step(format!("Check equilibrium {number}: {}", game.profile_name(&profile)))
                .bullets(lines),
        ));
    }
    let mut document = step(format!(
        "{} equilibrium {number}, which mixes",
        if mixes.len() == 2 { "Find" } else { "Check" }
    ));
    if mixes.len() == 2 {
        let [first, second] = [0, 1].map(|player| {
            let used = mixes[player].support().collect_vec();
            format!("{} for {}", move_names(game, player, &used, "and"), who(game, player))
        });
        document = document.paragraph(format!("Try {first}, and {second}."));
        for &player in &players {
            let replies = Vec::from_iter(0..game.moves[1 - player].len());
            document =
                document.then(Mixer { game, player, payee: 1 - player }.equations(mixes, &replies));
        }
    }
    document = document.paragraph("Against what the others play, each move earns:");
    let tables =
        earnings.iter().fold(document, |document, earnings| document.then(earnings.table(terms)));
    let precision = if let Terms::Approximate = terms { ", to the digits shown," } else { "" };
    Ok(note(tables).paragraph(format!(
        "Every move that has a share earns{precision} the most in its table, so nobody gains by \
         deviating."
    )))
}

/// Says why a player keeps to a move.
fn staying(game: &Strategic, earnings: &Earnings, choice: usize) -> String {
    let &Earnings { player, ref by_move, .. } = earnings;
    let earned = |choice: usize| {
        format!(
            "{} with {}",
            as_written(&game.players)(&by_move[choice]),
            move_name(game, player, choice)
        )
    };
    let rival = (0..by_move.len())
        .rev()
        .filter(|&other| other != choice)
        .max_by_key(|&other| &by_move[other]);
    let alternative = match rival {
        None => "has no other move".into(),
        Some(rival) if by_move[rival] == by_move[choice] => {
            format!("switching would bring at best the same {}", earned(rival))
        }
        Some(rival) if by_move.len() == 2 => format!("would get only {}", earned(rival)),
        Some(rival) => format!("switching would bring at best {}", earned(rival)),
    };
    format!("{} earns {}, and {alternative}.", who(game, player), earned(choice))
}

pub fn regret(call: &mut Call) -> Result<Document> {
    let game = &*game(call)?;
    let mixes = profile(call, "profile", game, None)?;
    let players = distinct_players(game, &mixes);
    let mut all = players
        .iter()
        .map(|&player| Earnings::new(game, &mixes, player, call.budget()))
        .collect::<Result<Vec<_>>>()?;
    all.sort_by_cached_key(|earnings| earnings.expected() - earnings.best());
    all.truncate(MOST_PLAYERS);
    let keenest = &all[0];
    let gain = keenest.best() - keenest.expected();
    let conclusion = if gain.is_zero() {
        "Nobody gains by deviating, so the regret is 0 and this is an equilibrium.".into()
    } else {
        format!(
            "The largest gain is that of {}, by switching to {}. So the regret is {}, and this is \
             not an equilibrium.",
            who(game, keenest.player),
            best_moves(game, keenest),
            as_written(&game.players)(&gain)
        )
    };
    all.sort_by_key(|earnings| earnings.player);
    let mut document = Document::default().paragraph(
        "The regret is the most that one player can gain by changing their play while the others \
         keep to theirs.",
    );
    for earnings in &all {
        document = document.then(temptation(game, &mixes[earnings.player], earnings));
    }
    Ok(noting_others(document, game, &players)
        .heading("Take the largest gain")
        .paragraph(conclusion))
}

/// Accounts for the players who are not shown. `distinct` are those with different views.
fn noting_others(document: Document, game: &Strategic, distinct: &[usize]) -> Document {
    let document = omitting(document, distinct.len(), MOST_PLAYERS, "player");
    if distinct.len() == game.players.len() {
        return document;
    }
    document.caption("By symmetry, the same holds for the other players who use the same mix.")
}

fn best_moves(game: &Strategic, earnings: &Earnings) -> String {
    move_names(game, earnings.player, &Best::of(earnings.by_move.iter().cloned()).moves, "or")
}

fn temptation(game: &Strategic, mix: &Mix, earnings: &Earnings) -> Document {
    let name = who(game, earnings.player);
    let write = as_written(&game.players);
    let used = mix.support().collect_vec();
    let (now, best) = (earnings.expected(), earnings.best());
    let working = match used.len() {
        2..=MOST_TERMS => {
            weighted_sum(
                used.iter().map(|&choice| (&mix[choice], earnings.by_move[choice].clone())),
                compact,
                write,
            ) + " = "
        }
        _ => String::new(),
    };
    let change = if now == best {
        "No move earns more.".into()
    } else {
        format!(
            "Switching to {} gains {} - {} = {}.",
            best_moves(game, earnings),
            write(&best),
            operand(write(&now)),
            write(&(&best - &now))
        )
    };
    step(format!("See what {name} could gain")).then(earnings.table(Terms::Earned)).paragraph(
        format!(
            "With {}, {name} earns {working}{}. {change}",
            playing(&game.moves[earnings.player], mix, compact),
            write(&now)
        ),
    )
}
