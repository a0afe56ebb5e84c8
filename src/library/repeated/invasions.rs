//! The worked steps of `ess`: Maynard Smith's two conditions, for each symmetric equilibrium.

use itertools::{Itertools, iproduct};

use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::eval::{Call, Question};
use crate::library::shared::steps::{
    MOST_LINES, MOST_TERMS, expression, label_name, omitting, playing, shown, step,
};
use crate::library::strategic::layout::{payoff_table, row};
use crate::library::strategic::{game, symmetric_equilibria};
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::render::numbers::{Writer, as_written, compact};
use crate::solve::evolution::stability::is_stable;

const MOST_CANDIDATES: usize = 8;

pub fn steps(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let candidates = symmetric_equilibria(game, None, call.budget())?.equilibria;
    let mixes = || candidates.iter().take(MOST_CANDIDATES).map(|found| &found.mixes[0]);
    let list = Document::default()
        .paragraph(
            "Write E(x, y) for what x earns against y. A mix x is evolutionarily stable if each \
             mutant y has E(y, x) < E(x, x), or else ties there and has E(y, y) < E(x, y).",
        )
        .heading("List the symmetric equilibria")
        .then(payoff_table(game))
        .paragraph(
            "No mutant may earn more against x than x does, so only these can be stable. \
             `explain(symmetric_nash, g)` finds them.",
        )
        .bullets(mixes().map(|mix| playing(&game.moves[0], mix, compact)));
    let mut document = omitting(list, candidates.len(), MOST_CANDIDATES, "candidate");
    for mix in mixes() {
        document = document.then(trial(game, mix, call.budget())?);
    }
    Ok(document.heading("Collect the stable mixes").then(shown(question.result)))
}

fn trial(game: &Strategic, mix: &Mix, budget: &Budget) -> Result<Document> {
    let (view, moves, shares) = (game.model.view(0), &game.moves[0], Fractions::new(mix));
    let write = as_written(&game.players);
    let cell = |payoff: &Rational| Cell::number(write(payoff));
    let earned = (0..mix.len()).map(|row| shares.dot(|column| &view[(row, column)])).collect_vec();
    let average = shares.dot(|row| &earned[row]);
    let against = |mutant: usize| shares.dot(|row| &view[(row, mutant)]);
    let tied = earned.iter().positions(|own| *own == average).collect_vec();
    let invades = |mutant: usize| view[(mutant, mutant)] >= against(mutant);
    let line = |&mutant: &usize| {
        let rest = if tied.contains(&mutant) {
            let verdict = if invades(mutant) { "is not driven out" } else { "ties, then loses" };
            [cell(&view[(mutant, mutant)]), cell(&against(mutant)), Cell::text(verdict)]
        } else {
            [Cell::default(), Cell::default(), Cell::text("earns less")]
        };
        row(moves.name(mutant), [cell(&earned[mutant])].into_iter().chain(rest))
    };
    let mutants = (0..mix.len()).filter(|&mutant| !mix[mutant].is_one()).collect_vec();
    let table = step(format!("Test {}", playing(moves, mix, compact)))
        .paragraph(format!("With this as x, E(x, x) = {}.", write(&average)))
        .table(
            ["mutant y", "E(y, x)", "E(y, y)", "E(x, y)", ""],
            mutants.iter().take(MOST_LINES).map(line),
        );
    let table = omitting(table, mutants.len(), MOST_LINES, "mutant");
    let invader = tied.iter().find(|&&mutant| !mix[mutant].is_one() && invades(mutant));
    let verdict = match (invader, tied.len()) {
        (Some(&mutant), _) => format!(
            "So x is not stable: {} ties against x, and does at least as well against itself.",
            label_name(moves, mutant, "move")
        ),
        (None, 1) => "Every mutant earns less against x, so x is stable.".into(),
        (None, 2) => "Each mutant that ties against x loses against itself, and with two such \
                      moves so does any mix of them. So x is stable."
            .into(),
        (None, _) => {
            let sign = match is_stable(view, mix, budget)? {
                true => "That is negative for every such mutant, so x is stable.",
                false => "For some such mutant that is not negative, so x is not stable.",
            };
            let form = shifts(view, mix, &tied, write, |choice| label_name(moves, choice, "move"));
            format!("A mutant may also mix the moves that tie. {form} {sign}")
        }
    };
    Ok(table.paragraph(verdict))
}

/// Writes E(y, y) - E(x, y) as a quadratic form in the shares that y moves out of one used move.
fn shifts(
    view: &Matrix,
    mix: &Mix,
    tied: &[usize],
    write: Writer,
    name: impl Fn(usize) -> String,
) -> String {
    let source = mix.support().next().unwrap_or(0);
    let others = tied.iter().copied().filter(|&choice| choice != source).collect_vec();
    if others.len() >= MOST_TERMS {
        return "Then E(y, y) - E(x, y) is a quadratic form in the changes of the shares.".into();
    }
    let effect = |row, column| {
        &view[(row, column)] + &view[(source, source)]
            - &view[(row, source)]
            - &view[(source, column)]
    };
    let pairs = iproduct!(&others, &others).filter(|(one, other)| one <= other);
    let terms: Vec<(Rational, String)> = pairs
        .map(|(&one, &other)| match one == other {
            true => (effect(one, one), format!("z{}²", one + 1)),
            false => {
                (effect(one, other) + effect(other, one), format!("z{}·z{}", one + 1, other + 1))
            }
        })
        .collect();
    let mut meanings = others.iter().map(|&choice| {
        let bound = if mix.uses(choice) { "" } else { " ≥ 0" };
        format!("z{}{bound} to {}", choice + 1, name(choice))
    });
    format!(
        "If it shifts {}, all from {}, then E(y, y) - E(x, y) = {}.",
        meanings.join(" and "),
        name(source),
        expression(terms.iter().map(|(number, product)| (number, product.as_str())), write)
    )
}
