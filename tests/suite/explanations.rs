//! On seeded games, `explain` gives the function's own result, and its steps state that result.

use fastrand::Rng;

use crate::support::run_program;

/// Each case is a call's arguments, and an expression in its `result` for a phrase that the steps
/// must hold.
fn check(definitions: &str, cases: &[(String, &str)]) {
    let line = |(call, phrase): &(String, &str)| {
        let (function, arguments) = call.split_once(", ").unwrap();
        let plain = arguments.split(", method:").next().unwrap();
        format!(
            "for e in [explain({call})] {{\n  assert e.result == {function}({plain})\n  \
             print((result => {phrase})(e.result))\n  print(e.steps)\n  print(\"=====\")\n}}\n"
        )
    };
    let run = run_program(definitions.to_string() + &cases.iter().map(line).collect::<String>());
    let outputs = Vec::from_iter(run.printed().split_terminator("=====\n"));
    assert_eq!(outputs.len(), cases.len());
    for (output, (call, _)) in outputs.iter().zip(cases) {
        let (phrase, steps) = output.trim_start().split_once('\n').unwrap();
        assert!(
            Vec::from_iter(steps.split_whitespace()).join(" ").contains(phrase),
            "{call}:\n{output}"
        );
    }
}

fn table(
    random: &mut Rng,
    [rows, columns]: [usize; 2],
    cell: impl Fn(&mut Rng) -> String,
) -> String {
    let mut row = || format!("[{}]", Vec::from_iter((0..columns).map(|_| cell(random))).join(", "));
    format!("[{}]", Vec::from_iter((0..rows).map(|_| row())).join(", "))
}

#[test]
fn every_method_arrives_at_the_value() {
    let (mut random, mut cases) = (Rng::with_seed(1), Vec::new());
    for round in 0..150 {
        let (shape, levels) = ([random.usize(1..5), random.usize(1..6)], [1, 2, 9][round % 3]);
        let game = table(&mut random, shape, |random| random.i64(-levels..=levels).to_string());
        let methods = ["none", "\"equations\"", "\"lp\"", "\"graph\""];
        for method in &methods[..if shape.contains(&2) { 4 } else { 3 }] {
            cases.push((
                format!("value, {game}, method: {method}"),
                "\"the value is \" + text(result) + \",\"",
            ));
            cases.push((format!("optimal, {game}, method: {method}"), "\"with optimal play\""));
        }
    }
    check("", &cases);
}

#[test]
fn strategic_games_end_with_their_answers() {
    let (mut random, mut definitions, mut cases) = (Rng::with_seed(2), String::new(), Vec::new());
    for round in 0..60 {
        let (shape, levels) = ([random.usize(1..5), random.usize(1..5)], [2, 9][round % 2]);
        let payoffs = table(&mut random, shape, |random| {
            format!("({}, {})", random.u8(..levels), random.u8(..levels))
        });
        definitions += &format!("game g{round} {{ payoffs = {payoffs} }}\n");
        cases.extend([
            (
                format!("regret, g{round}, {{row: 1, column: 1}}"),
                "\"the regret is \" + text(result)",
            ),
            (format!("nash, g{round}"), "\"equilibrium \" + text(min(len(result), 5))"),
            (format!("loops, g{round}"), "\"gives \" + text(len(result)) + \" loop\""),
            (format!("reduce, g{round}, weakly: true"), "\"is dominated\""),
            (
                format!("decide, g{round}, optimism: 1/3"),
                "\"best and worst: \" + text(result.hurwicz.value)",
            ),
        ]);
    }
    check(&definitions, &cases);
}

#[test]
fn coalition_games_end_with_their_answers() {
    let (mut random, mut definitions, mut cases) = (Rng::with_seed(3), String::new(), Vec::new());
    for round in 0..40 {
        let (players, clause) = (1 + round % 5, ["coalition", "cost"][round % 2]);
        let worths = Vec::from_iter(
            (0..1 << players).map(|mask: u32| mask.count_ones() * 2 + random.u32(..3)),
        );
        definitions += &format!(
            "game g{round} {{\n  players = 1..{players}\n  {clause}(s) = {worths:?}[1 + sum([2^(p \
             - 1) for p in s])]\n}}\n"
        );
        let share =
            ["\"player 1 gets \" + text(result[1])", "\"player 1 pays \" + text(result[1])"]
                [round % 2];
        cases.extend([
            (format!("shapley, g{round}"), share),
            (format!("prenucleolus, g{round}"), share),
            (
                format!("core, g{round}"),
                "if result == [] then \"the core is empty\" else \"vertices\"",
            ),
            (
                format!("in_core, g{round}, shapley(g{round})"),
                "if result then \"is in the core.\" else \"is not in the core.\"",
            ),
            (format!("convex, g{round}"), "if result then \"is convex.\" else \"is not convex.\""),
        ]);
    }
    check(&definitions, &cases);
}

#[test]
fn positions_end_with_their_winner() {
    let definitions = "game pile(n) { options = [pile(n - take) for take in [1, 3, 4] if take <= \
                       n] }\ngame race(n) {\n  options left = [race(n - take) for take in [1, 4] \
                       if take <= n]\n  options right = [race(n - take) for take in [2, 3] if \
                       take <= n]\n}\n";
    let verdict = "{first: \"first player wins\", second: \"second player wins\", left: \"Left \
                   wins, whoever\", right: \"Right wins, whoever\"}[result]";
    let (mut random, mut cases) = (Rng::with_seed(4), Vec::new());
    for round in 0..160 {
        let mut part = || {
            let [a, b, c] = [(); 3].map(|()| random.u8(..[3, 7][round % 2]));
            match random.u8(..7) {
                0 => format!("nim({a}, {b}, {c})"),
                1 => format!("moore(2, [{a}, {b}, {c}, 1])"),
                2 => format!("wythoff({a}, {b})"),
                3 => format!("subtraction([2, 3], {a})"),
                4 => format!("octal(\"0.77\", {a})"),
                5 => format!("pile({a})"),
                _ => format!("race({a})"),
            }
        };
        let position = if round % 4 == 0 { format!("{} + {}", part(), part()) } else { part() };
        cases.extend(
            [false, true].map(|misere| (format!("winner, {position}, misere: {misere}"), verdict)),
        );
        cases.push((format!("value, {position}"), "\"the value is \" + text(result) + \".\""));
    }
    check(definitions, &cases);
}
