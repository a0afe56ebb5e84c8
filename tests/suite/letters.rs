//! The law of letters: a statement with letters means that statement at every allowed value.

use std::fmt::Write;

use saddlepoint::Session;
use serde_json::Value as Json;

const LETTERS: [&str; 4] = ["x", "y", "z", "w"];
/// With small whole coefficients, many of these lie on the boundary of a case.
const VALUES: [&str; 7] = ["-2", "-1", "0", "1/2", "1", "2", "7/3"];

fn json(session: &mut Session, expression: &str) -> Json {
    let output = session.eval(expression).unwrap_or_else(|error| panic!("{expression}: {error}"));
    serde_json::from_str(&output.json().unwrap()).unwrap()
}

/// Evaluates each formula in an answer, where the letters have become numbers.
fn evaluated(answer: &Json, numbers: &mut Session) -> Json {
    match answer {
        Json::String(formula) => numbers
            .eval(formula)
            .map_or(answer.clone(), |value| serde_json::from_str(&value.json().unwrap()).unwrap()),
        Json::Array(items) => items.iter().map(|item| evaluated(item, numbers)).collect(),
        Json::Object(map) => Json::Object(
            map.iter().map(|(key, item)| (key.clone(), evaluated(item, numbers))).collect(),
        ),
        other => other.clone(),
    }
}

fn unordered(mut answer: Json) -> Json {
    answer.as_array_mut().into_iter().for_each(|items| items.sort_by_key(Json::to_string));
    answer
}

#[derive(PartialEq)]
enum Boundaries {
    Parted,
    MayBeShared,
}

/// Compares each question's cases with the solvers for numbers. It gives how many cases were met.
fn check_the_law(
    random: &mut fastrand::Rng,
    letters: usize,
    game: &str,
    questions: &[&str],
    boundaries: Boundaries,
) -> usize {
    let mut general = Session::new(());
    general.run(&format!("given {}\n{game}", LETTERS[..letters].join(", "))).unwrap();
    let answers = Vec::from_iter(questions.iter().map(|question| json(&mut general, question)));
    let mut met = std::collections::BTreeSet::new();
    for _ in 0..8 {
        let lets = String::from_iter(
            LETTERS[..letters]
                .iter()
                .map(|letter| format!("let {letter} = {}\n", random.choice(VALUES).unwrap())),
        );
        let mut numbers = Session::new(());
        numbers.run(&format!("{lets}{game}")).unwrap();
        for (question, answer) in questions.iter().zip(&answers) {
            let own = match answer.get("cases").and_then(Json::as_array) {
                None => vec![answer],
                Some(cases) => {
                    let holding = cases
                        .iter()
                        .filter(|case| json(&mut numbers, case["when"].as_str().unwrap()) == true);
                    holding
                        .inspect(|case| met.extend([(question, case["when"].to_string())]))
                        .map(|case| &case["value"])
                        .collect()
                }
            };
            let mut own = Vec::from_iter(
                own.into_iter().map(|answer| unordered(evaluated(answer, &mut numbers))),
            );
            if boundaries == Boundaries::MayBeShared {
                own.dedup();
            }
            assert_eq!(
                own,
                [unordered(json(&mut numbers, question))],
                "{question} with\n{lets}{game}"
            );
        }
    }
    met.len()
}

fn payoff(random: &mut fastrand::Rng, letters: usize, one_in: usize) -> String {
    let number = random.i32(-2..=2);
    match random.usize(..one_in) {
        0 => format!(
            "{number} {} {}",
            random.choice(["+", "-"]).unwrap(),
            LETTERS[random.usize(..letters)]
        ),
        _ => number.to_string(),
    }
}

fn table(
    random: &mut fastrand::Rng,
    [rows, columns]: [usize; 2],
    mut cell: impl FnMut(&mut fastrand::Rng) -> String,
) -> String {
    let mut row =
        |_| format!("[{}]", Vec::from_iter((0..columns).map(|_| cell(random))).join(", "));
    format!("[{}]", Vec::from_iter((0..rows).map(&mut row)).join(", "))
}

#[test]
fn strategic_games_obey_the_law() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..18 {
        let (letters, side) = (1 + round % 3, 2 + round % 2);
        let single = |random: &mut fastrand::Rng| payoff(random, letters, 3);
        let pairs = table(&mut random, [2, side], |random| {
            format!("({}, {})", single(random), single(random))
        });
        let [gains, own] = [(); 2].map(|()| table(&mut random, [side; 2], single));
        let game = format!(
            "game g {{ payoffs = {pairs} }}\ngame duel {{ zero_sum payoffs = {gains} }}\ngame s {{ symmetric payoffs = {own} }}"
        );
        let questions = [
            "nash(g)",
            "pure_nash(g)",
            "pareto(g)",
            "maximin(g)",
            "minmax(g, \"column\")",
            "dominant(g, weakly: true)",
            "dominated(s)",
            "dominated(s, weakly: true)",
            "moves(reduce(g), \"column\")",
            "if x > 0 then nash(duel) else []",
            "nash(duel)",
            "value(duel)",
            "usage(duel)",
            "viable(duel)",
            "regret(duel, optimal(duel))",
            "ess(s)",
            "symmetric_nash(s)",
            "match(s, tit_for_tat, pavlov, discount: 1/2, noise: 1/10).scores[1]",
        ];
        met += check_the_law(&mut random, letters, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 200, "{met}");
}

#[test]
fn duels_with_four_letters_obey_the_law() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..3 {
        let mut cells = Vec::from_iter(LETTERS.map(String::from));
        cells.resize_with(9, || random.i32(-2..=2).to_string());
        random.shuffle(&mut cells);
        let gains = table(&mut random, [3, 3], |_| cells.pop().unwrap());
        let game = format!("game duel {{ zero_sum payoffs = {gains} }}");
        let questions =
            ["nash(duel)", "value(duel)", "usage(duel)", "viable(duel)", "dominated(duel)"];
        met += check_the_law(&mut random, 4, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 40, "{met}");
}

#[test]
fn a_table_crowded_with_letters_is_answered() {
    let [a, b, c, d] = LETTERS;
    let rows = format!("[[4 - {c}, 3 - {b}, 2 - {c}], [{d}, -{a}, 3 - {b}], [2, {d}, 1 - {a}]]");
    let game = format!("game s {{ symmetric payoffs = {rows} }}");
    assert!(
        check_the_law(&mut fastrand::Rng::with_seed(4), 4, &game, &["ess(s)"], Boundaries::Parted)
            > 2
    );
}

#[test]
fn duels_crowded_with_letters_are_right_in_every_case_that_holds() {
    let mut random = fastrand::Rng::with_seed(5);
    for (rows, question) in [
        ("[[x, y, 1], [w, -y, 2 * z], [z, 2 - w, x]]", "value(duel)"),
        ("[[w, 0, -x], [z, 3, x], [y, 1, -y]]", "usage(duel)"),
        ("[[0, y - 2, z + 1], [1, 5, w], [x - 2, -z, y]]", "nash(duel)"),
        ("[[4, 2 * z, x], [y, w, z], [z + 1, -w, 1]]", "viable(duel)"),
    ] {
        let game = format!("game duel {{ zero_sum payoffs = {rows} }}");
        assert!(check_the_law(&mut random, 4, &game, &[question], Boundaries::MayBeShared) > 3);
    }
}

#[test]
fn sequential_and_coalition_games_obey_the_law() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(2), 0);
    for round in 0..12 {
        let letters = 1 + round % 3;
        let single = |random: &mut fastrand::Rng| payoff(random, letters, 4);
        let [first, second] = [(); 2].map(|()| table(&mut random, [4, 2], single));
        let worths = table(&mut random, [1, 7], single);
        let hiding = ["", "secretly"][round / 3 % 2];
        let game = format!(
            "let (gains, others, worths) = ({first}, {second}, {worths})
             game tree(is_duel) {{ play {{
               chance luck in [0, 2] seen by row
               row chooses m in 1..2 {hiding}
               column chooses n in 1..2
               pay gains[luck + m][n], if is_duel then -gains[luck + m][n] else others[luck + m][n]
             }} }}
             game club {{ players = [1, 2, 4]; coalition(s) = worths[1][sum(s)] + len(s)^2 }}"
        );
        let questions = [
            "[values(e.payoffs) for e in subgame_perfect(tree(false))]",
            "value(tree(true))",
            "[[own, payoffs(strategic(tree(false)), {row: own, column: moves(strategic(tree(false)), \"column\")[2]})] \
             for own in moves(strategic(tree(false)), \"row\")]",
            "moves(strategic(tree(false), reduced: false), \"column\")",
            "regret(tree(false), {row: 1, column: {1: 1/3, 2: 2/3}})",
            "shapley(club)",
            "shapley(bankruptcy([1, 2, 2 + x^2], min(abs(x), 4)))",
            "shapley(voting([1, 2, abs(x)], quota: 5/2))",
            "core(club)",
            "convex(club)",
            "superadditive(club)",
        ];
        met += check_the_law(&mut random, letters, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 60, "{met}");
}

/// A payoff with a kink, and perhaps a jump where the moves cross.
fn payoff_on_intervals(random: &mut fastrand::Rng, own: &str, other: &str) -> String {
    let mut text = String::new();
    for term in
        [format!("{own}^2"), format!("{own} * {other}"), own.into(), format!("abs({own} - 1/2)")]
    {
        write!(text, "{} * {term} + ", random.i32(-3..=2)).unwrap();
    }
    text + &format!("(if {own} >= {other} then {} else 0)", random.choice([0, 0, 1]).unwrap())
}

#[test]
fn games_on_intervals_agree_with_a_fine_search() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..40 {
        let [first, second] = [("x", "y"), ("y", "x")]
            .map(|(own, other)| payoff_on_intervals(&mut random, own, other));
        let program = format!(
            "fn u(x, y) = ({first}, {second})
             game g {{ moves = interval(0, 1); payoffs(x, y) = u(x, y) }}
             let fine = range(0, 1, 1/240)
             fn gain(x, y) = max(max([u(t, y)[1] for t in fine]) - u(x, y)[1], max([u(x, t)[2] for t in fine]) - u(x, y)[2])
             let report = solve(g)
             let listed = [values(e.mix) for e in report.equilibria]
             for (x, y) in listed {{ assert gain(x, y) <= 0 }}
             for x in range(0, 1, 1/4) {{ for y in range(0, 1, 1/4) {{
               let most = regret(g, {{row: x, column: y}})
               assert gain(x, y) <= most <= gain(x, y) + 1/20
               assert \"continua\" in report or (most == 0) == ([x, y] in listed)
             }} }}"
        );
        let mut session = Session::new(());
        session.run(&program).unwrap_or_else(|error| panic!("{error}\n{program}"));
        found += json(&mut session, "listed").as_array().unwrap().len();
    }
    assert!(found > 30, "{found}");
}

/// Where the last move is linear, a list that holds the ends of its interval gives the same extremes.
#[test]
fn a_tie_over_an_interval_is_broken_as_one_over_a_list() {
    let (mut random, mut answered) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..80 {
        let middle = [
            "let z = 0",
            "c chooses z in [0, 1]",
            "c chooses z in interval(0, 1)",
            "chance draw: low, high; let z = if draw == low then 0 else 1",
        ][random.usize(..4)];
        let mut line = || {
            let [fixed, x, z] = [(); 3].map(|()| random.i32(-1..=2));
            format!("({fixed} + {x} * x + {z} * z)")
        };
        let payoffs = [(); 3].map(|()| format!("{} + q * {}", line(), line())).join(", ");
        let mut session = Session::new(());
        let game = format!(
            "game g(last) {{
               players a, b, c
               play {{ a chooses x in interval(0, 2); {middle}; b chooses q in last; pay {payoffs} }}
             }}
             fn paid(found) = sort([values(e.payoffs) for e in found])"
        );
        session.run(&game).unwrap_or_else(|error| panic!("{error}\n{game}"));
        match session.run("let whole = g(interval(0, 1))\nlet found = subgame_perfect(whole)") {
            Err(error) => assert!(error.to_string().contains("continuum"), "{error}\n{game}"),
            Ok(_) => {
                let checks = "assert paid(found) == paid(subgame_perfect(g([0, 1/3, 1])))
                              for e in found { assert regret(whole, e.mix) == 0 }";
                session.run(checks).unwrap_or_else(|error| panic!("{error}\n{game}"));
                answered += 1;
            }
        }
    }
    assert!(answered > 40, "{answered}");
}

#[test]
fn the_law_holds_for_one_player_on_a_loop() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(31), 0);
    for round in 0..12 {
        let mut paid =
            || format!("{} * {}", random.i32(-2..=2), random.choice(["x", "y", "1"]).unwrap());
        let table = [(); 3].map(|()| format!("[{}, {}]", paid(), paid())).join(", ");
        let endless = ["discount = 2/3", ""][round % 2];
        let game = format!(
            "game g {{\n players solo\n {endless}\n play {{ go room(1) }}\n stage room(k) {{\n \
             solo chooses door in 1..2\n pay [{table}][k][door]\n chance next in 1..(2 + door)\n \
             if next == {} {{ end }}\n go room(min(next, 3))\n }}\n}}",
            [4, 1][round % 2]
        );
        let questions = ["value(g)", "regret(g, {solo: 1})"];
        met += check_the_law(&mut random, 2, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 50, "{met}");
}

#[test]
fn the_law_holds_for_two_who_take_turns_on_a_loop() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(32), 0);
    for round in 0..10 {
        let paid = table(&mut random, [4, 2], |random| payoff(random, 2, 2));
        let endless = ["discount = 2/3", ""][round % 2];
        let game = format!(
            "game g {{\n players a, b\n {endless}\n play {{ go room(1) }}\n stage room(k) {{\n \
             (if k <= 2 then a else b) chooses door in 1..2\n pay {paid}[k][door]\n \
             chance next in door..(3 + door)\n if next == {} {{ end }}\n go room(min(next, 4))\n }}\n}}",
            [5, 2][round % 2]
        );
        let questions = ["value(g)", "regret(g, {a: 1, b: 2})"];
        met += check_the_law(&mut random, 2, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 30, "{met}");
}

/// These have too many histories to be solved one by one.
#[test]
fn the_law_holds_for_long_games_in_stages() {
    let (mut random, mut met) = (fastrand::Rng::with_seed(33), 0);
    for round in 0..9 {
        let [first, second] = [(); 2].map(|()| table(&mut random, [2, 2], |own| payoff(own, 1, 3)));
        let picks = [
            "row chooses m in 1..2; column chooses n in 1..2",
            "together { row chooses m in 1..2; column chooses n in 1..2 }",
            "chance m in 1..2; column chooses n in 1..2",
        ][round % 3];
        let game = format!(
            "game g(is_duel, last) {{\n play {{ go round(1, 1) }}\n stage round(k, weight) {{\n \
             if k > last {{ end }}\n {picks}\n let gain = {first}[m][n] * weight\n \
             pay gain, if is_duel then 1 - gain else {second}[m][n] + m / 7 + n / 17\n \
             go round(k + 1, if k == 1 then n else weight)\n }}\n}}"
        );
        let questions = [
            "value(g(true, 5))",
            "[values(e.payoffs) for e in subgame_perfect(g(false, 5))]",
            "regret(g(false, 12), {row: 1, column: 2})",
            "describe(g(true, 12)).constant_sum",
            "describe(g(false, 12)).perfect_information",
            "size(g(true, 30))",
        ];
        met += check_the_law(&mut random, 1, &game, &questions, Boundaries::Parted);
    }
    assert!(met > 30, "{met}");
}

#[test]
fn asking_for_a_game_leaves_its_letters_as_they_were() {
    let mut session = Session::new(());
    session.run("given x > 0\ngame g { play { row chooses m: l, r; pay max(x, 1) } }").unwrap();
    let printed = session.eval("g").unwrap().text(80);
    assert_eq!(printed.matches("The tree where").count(), 2, "{printed}");
    assert_eq!(json(&mut session, "x > 1")["cases"].as_array().unwrap().len(), 2);
}

#[test]
fn a_path_shows_each_way_in_which_it_plays_a_stage() {
    let mut session = Session::new(());
    let game = "given x > 0\ngame g { play { chance c in 1..2; go tie() }\n\
                stage tie() { row chooses m: l, r; pay 0, if m == l then x else 0; go on(1) }\n\
                stage on(n) { if n <= 9 { row chooses z in 1..2; pay z, 0; go on(n + 1) } } }";
    session.run(game).unwrap();
    let printed = session.eval("subgame_perfect(g)").unwrap().text(200);
    let half = printed.split("Equilibrium").find(|own| own.contains("gets x/2")).unwrap();
    assert!(half.contains("m = l\n") && half.contains("m = r\n"), "{half}");
}

#[test]
fn a_game_is_printed_without_payoffs_that_are_hard_to_write() {
    let mut session = Session::new(());
    let game = "given x, y, z, w\ngame g { moves = interval(0, 1)\nsymmetric payoffs(q, r) = \
                abs(q^3 - x*r^2 + y) + abs(r^3*z - q^2*w + x*q) + abs(q*r*x - y*z + w^2) \
                + max(q^2*y, r*w, z) }";
    session.run(game).unwrap();
    let printed = session.eval("g").unwrap().text(80);
    assert!(printed.contains("interval(0, 1)") && !printed.contains("u(row)"), "{printed}");
}
