//! What each function, keyword and diagnostic code means.

use crate::diagnostic::Code;
use crate::document::Document;
use crate::eval::Builtin;
use crate::library;

/// The words that start a statement or a clause: what each does, and how it is written.
pub const KEYWORDS: &[(&[&str], &str, &str)] = &[
    (
        &["let"],
        "Names a value. Values never change.",
        "let cost = {knight: 50, archer: 75}\nlet (low, high) = (1, 2)",
    ),
    (
        &["fn", "memo"],
        "`fn` defines a function, which can be used above its definition too. `memo fn` defines \
         one that computes each result only once.",
        "fn loss(price, share = 1) = share * price\nmemo fn ways(n) = if n < 2 then 1 else ways(n \
         - 1) + ways(n - 2)",
    ),
    (
        &["given"],
        "Makes its unknown names letters: real numbers of which only these conditions are known. \
         Answers are then formulas, with cases, and an `assert` is a proof.",
        "given a > c > 0\nassert (a - c) / 3 < (a - c) / 2",
    ),
    (
        &["assert"],
        "Reports an error, and fails `saddle check`, unless the condition is true.",
        "assert 1 + 1 == 2, \"an optional message\"",
    ),
    (
        &["for"],
        "Repeats statements. In brackets, it builds a list, a set or a map.",
        "for n in 1..3 { assert n in [k for k in 1..9 if k < 4] }",
    ),
    (&["if"], "Chooses between two values.", "let size = if 2 > 1 then \"large\" else \"small\""),
    (
        &["import"],
        "Brings in the definitions of another file: `import \"roster.game\"`. With `as old` after \
         it, they are called `old.NAME`.",
        "",
    ),
    (
        &["game", "players", "moves", "beats"],
        "`game` declares a game. With parameters, it declares a function that returns one. \
         `players` and `moves` list names, or compute them after `=`. `a beats b` makes `a` win 1 \
         from `b`, or the amount after `by`.",
        r"game duel(bonus = 1) {
  players alice, bob
  moves rock, paper, scissors
  rock beats scissors by bonus
  paper beats rock
  scissors beats paper
}",
    ),
    (
        &["payoffs", "costs", "zero_sum", "symmetric"],
        "`payoffs` gives the payoffs of a strategic game, as a table or a rule. `costs` does the \
         same with numbers that the players want to be low. After `zero_sum` or `symmetric`, each \
         outcome takes one number, the first player's.",
        r"game dilemma {
  symmetric costs
    |         | silent | confess |
    | silent  | 1      | 10      |
    | confess | 0      | 8       |
}
game prices {
  moves = 1..5
  payoffs(p, q) = (p * (6 - p + q), q * (6 - q + p))
}",
    ),
    (
        &["coalition", "cost"],
        "`coalition` gives what a coalition of players can earn, and `cost` what it must pay. A \
         rule covers every coalition without a line of its own.",
        r"game gloves {
  players left, right, spare
  coalition {left, spare} = 0
  coalition(s) = if len(s) > 1 then 1 else 0
}",
    ),
    (
        &["play", "chooses", "chance", "seen", "secretly", "together", "tell", "pay", "end"],
        "`play` says what happens in a sequential game. Everyone sees each choice and chance \
         move, unless `seen by`, `secretly` or `together` hides it. `tell` shows a value to \
         players, `pay` adds to the payoffs, and `end` ends the game. A Bayesian or \
         signalling game starts with a chance move that only some players see.",
        r"game bluff {
  players a, b
  play {
    chance card: high, low seen by a
    a chooses opening: bet, fold
    if opening == fold { pay -1; end }
    b chooses reply: call, pass
    pay if reply == pass then 1 else if card == high then 2 else -2
  }
}",
    ),
    (
        &["stage", "go"],
        "`go` continues the game in a `stage`, and does not come back. As long as nothing is \
         hidden, a stage that is reached again with the same arguments is built only once.",
        r"game race {
  players a, b
  play { go turn(a, b, 10) }
  stage turn(mover, other, left) {
    mover chooses take in 1..min(left, 3)
    if take == left { pay {(mover): 1, (other): -1} } else { go turn(other, mover, left - take) }
  }
}",
    ),
    (
        &["options"],
        "`options` lists the positions that one move can reach. In a partisan game, `options \
         left` and `options right` list them for each player. Whoever cannot move loses.",
        "game pile(n) { options = [pile(n - take) for take in [1, 3, 4] if take <= n] }",
    ),
];

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    library::builtins().iter().find(|builtin| builtin.name() == name)
}

pub fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    library::builtins().iter().map(|builtin| builtin.name())
}

fn entry(heading: &str, about: &str, example: &str) -> Document {
    let document = Document::default().heading(heading).paragraph(about);
    if example.is_empty() { document } else { document.verbatim(textwrap::indent(example, "    ")) }
}

pub fn description(builtin: &Builtin) -> String {
    match builtin.explain {
        Some(_) => format!("{} `explain({}, …)` shows the steps.", builtin.about, builtin.name()),
        None => builtin.about.into(),
    }
}

/// Explains everything that `topic` names.
pub fn explain(topic: &str) -> Option<Document> {
    let topic = topic.trim().trim_end_matches("()");
    let keyword = KEYWORDS.iter().find(|(words, ..)| words.contains(&topic));
    let code = Code::ALL.iter().find(|code| code.id().eq_ignore_ascii_case(topic));
    let entries = [
        builtin(topic)
            .map(|builtin| entry(builtin.heading, &description(builtin), builtin.example)),
        keyword.map(|(_, about, example)| entry(&format!("The keyword `{topic}`"), about, example)),
        code.map(|code| {
            let heading = format!("{}: {}", code.id(), code.title());
            entry(&heading, code.explanation(), code.example().unwrap_or(""))
        }),
    ];
    entries.into_iter().flatten().reduce(Document::then)
}
