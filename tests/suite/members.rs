//! A list with too many cases prints each member under its own condition, and obeys the law there too.

use saddlepoint::Session;

use crate::support::{Sandbox, run_program};

const GENERAL: &str =
    "given a, b, c, d, e, f, g, h\nlet t = [[(a, b), (c, d)], [(e, f), (g, h)]]\n";
const OFTEN_DOMINATED: &str = "[[(a, b), (2 * d, d), (d, d)], \
    [(-d, 2 * b), (2 * b, b), (-c, b)], [(c - 2, a), (2 * c, c - 2), (a + 1, a + 1)]]";
const OPEN_DUEL: &str = "[[b, c - 2, 2 * a], [a, -d, 3], [d + 1, b - 2, -c]]";
const LEAD: &str = "is shown with its own condition";

/// Turns the notation of a book into source.
fn source(book: &str) -> String {
    let signs = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        (" = ", " == "),
        ("≤", "<="),
        ("≥", ">="),
        ("≠", "!="),
        ("−", "-"),
        ("·", "*"),
        ("²", "^2"),
        ("³", "^3"),
        ("⁴", "^4"),
        ("⁵", "^5"),
        (", or ", " or "),
    ];
    let text = signs.iter().fold(book.to_string(), |text, (from, to)| text.replace(from, to));
    text.chars().fold(String::new(), |mut text, sign| {
        let follows_factor = text.ends_with(|last: char| last.is_ascii_digit() || last == ')');
        text.extend((follows_factor && (sign == '(' || sign.is_alphabetic())).then_some('*'));
        text + &sign.to_string()
    })
}

/// "if …", "unless …" or "always"
fn condition(book: &str) -> String {
    match book.split_once(' ') {
        Some(("if", rest)) => source(rest),
        Some(("unless", rest)) => format!("not ({})", source(rest)),
        _ => (book == "always").to_string(),
    }
}

fn mix(book: &str) -> String {
    if book.contains(':') {
        format!("used({{{}}})", source(book))
    } else {
        format!("{{{book}: 1}}")
    }
}

/// The cells of the members that a program prints. A report has them without line breaks.
fn printed_rows(program: &str) -> Vec<Vec<String>> {
    let sandbox = Sandbox::new().with("main.game", program);
    sandbox.saddle(&["report", "main.game", "-o", "main.html"]);
    let page = sandbox.read("main.html");
    assert!(page.contains(LEAD), "{program}");
    let rows =
        page.lines().filter_map(|line| line.strip_prefix("<tr><td>")?.strip_suffix("</td></tr>"));
    rows.map(|row| row.split("</td><td>").map(String::from).collect()).collect()
}

/// Each member has its condition, and itself in the shape of `expected`.
fn members(analysis: &str, rows: &[Vec<String>]) -> Vec<[String; 2]> {
    let member = |rows: &[Vec<String>]| match rows {
        [first, second, last] => {
            let parts = [first, second].map(|row| format!("{}, {}", mix(&row[2]), source(&row[3])));
            [condition(&last[2]), format!("[{}]", parts.join(", "))]
        }
        _ => match &rows[0][..] {
            [row, column, payoffs, holds] => {
                [condition(holds), format!("[{row}, {column}, {}]", source(payoffs))]
            }
            other => [condition(&other[1]), mix(&other[0])],
        },
    };
    rows.chunks(if analysis == "nash" { 3 } else { 1 }).map(member).collect()
}

fn expected(analysis: &str) -> String {
    let member = match analysis {
        "nash" => "[used(e.mix.row), e.payoffs.row, used(e.mix.column), e.payoffs.column]",
        "symmetric_nash" => "used(e)",
        "dominated" | "viable" => "{(e): 1}",
        "usage" => return "set([used(e.mix.row) for e in nash(g)])".into(),
        _ => "values(e) + values(payoffs(g, e))",
    };
    format!("set([{member} for e in {analysis}(g)])")
}

fn crowded_table(random: &mut fastrand::Rng, payoffs: usize) -> String {
    let mut payoff = || {
        let letter = random.choice(["a", "b", "c", "d"]).unwrap();
        random.choice(["x", "x", "-x", "2 * x", "x + 1"]).unwrap().replace('x', letter)
    };
    let joined = |count: usize, item: &mut dyn FnMut() -> String| {
        Vec::from_iter((0..count).map(|_| item())).join(", ")
    };
    let cells = Vec::from_iter((0..9).map(|_| format!("({})", joined(payoffs, &mut payoff))));
    format!("[[{}]]", Vec::from_iter(cells.chunks(3).map(|row| row.join(", "))).join("], ["))
}

#[test]
fn the_printed_members_are_the_answer_for_numbers_wherever_they_hold() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut table = |payoffs| crowded_table(&mut random, payoffs);
    for (analysis, rule, table) in [
        ("nash", "", table(2)),
        ("nash", "", table(2)),
        ("nash", "zero_sum", table(1)),
        ("usage", "zero_sum", OPEN_DUEL.into()),
        ("viable", "zero_sum", OPEN_DUEL.into()),
        ("pure_nash", "", table(2)),
        ("pareto", "", table(2)),
        ("symmetric_nash", "symmetric", table(1)),
        ("dominated", "", OFTEN_DOMINATED.into()),
    ] {
        let game = format!("game g {{ {rule} payoffs = {table} }}");
        let rows = printed_rows(&format!("given a, b, c, d\n{game}\n{analysis}(g)"));
        let each = |[holds, member]: [String; 2]| format!("(if {holds} then [{member}] else [])");
        let shown = Vec::from_iter(members(analysis, &rows).into_iter().map(each)).join(" + ");
        // Small values make many payoffs tie.
        for _ in 0..40 {
            let values = [(); 4].map(|()| random.i32(-2..=2));
            let program = format!(
                "let (a, b, c, d) = {values:?}\n{game}\nfn used(mix) = {{m: mix[m] for m in mix if mix[m] > 0}}\n\
                 assert set({shown}) == {}",
                expected(analysis)
            );
            if let Err(error) = Session::new(()).run(&program) {
                panic!("{analysis} at {values:?} of {game}: {error}");
            }
        }
    }
}

#[test]
fn a_value_that_is_read_keeps_its_cases() {
    let sandbox = Sandbox::new().with("main.game", format!("{GENERAL}nash(t)"));
    assert!(sandbox.saddle(&["main.game"]).printed().contains(LEAD));
    let count = sandbox.saddle(&["main.game", "--json"]).json()["cases"].as_array().unwrap().len();
    assert!(count > 9, "{count}");
    for reading in ["let found = nash(t)\nfound", "[nash(own) for own in [t]]", "explain(nash, t)"]
    {
        let run = run_program(format!("{GENERAL}{reading}"));
        assert!(!run.printed().contains(LEAD), "{reading}");
    }
}

#[test]
fn the_repl_can_go_on_from_a_list_that_was_printed_by_member() {
    let noisy = "fn noisy() { print(\"built\"); t }";
    let entries =
        format!("{GENERAL}{noisy}\nnash(noisy())\nlen(_) == 0\nnash(t)\nassert _ == nash(t)");
    let run = crate::support::Run::of(Sandbox::new().command(&[]), &entries);
    assert!(run.printed().contains(LEAD) && run.stdout.contains("\nfalse\n"), "{run:?}");
    assert_eq!(run.stdout.matches("built").count(), 1);
}

#[test]
fn a_warning_outlasts_the_new_start() {
    let run = run_program(format!(
        "{GENERAL}nash(if len({{1: 1/2, 2: 1/2}} + {{1: 1/2, 2: 1/2}}) > 0 then t else t)"
    ));
    assert!(run.stdout.contains(LEAD), "{run:?}");
    assert_eq!(run.stderr.matches("warning[").count(), 1, "{run:?}");
}

#[test]
fn the_same_members_in_other_places_are_another_answer() {
    let rows = "given i, j, k\nlet (r, s) = (t[1] + [(i, j)], t[2] + [(j, i)])";
    let run = run_program(format!("{GENERAL}{rows}\npure_nash(if k > 0 then [r, s] else [s, r])"));
    assert!(run.printed().contains(LEAD) && run.stdout.contains("Where k > 0"), "{run:?}");
}

#[test]
fn a_question_that_is_hard_outside_its_case_is_not_asked_there() {
    let program = "given a, b, c, d, e
        let p = (a*b*c - d*e + 1)^2 + (a*d - b*e*c + a)^2 + (c*e*a - b + d*d)^2 + 1
        let t = [[(p, p), (0, 0)], [(0, 0), (1, 1)]]
        assert [a, b, c, d, e] != [1, 2, 3, 1, 2] or len(pure_nash(t) + pareto(t)) == 3";
    assert!(run_program(program).is_clean());
}

#[test]
fn a_grid_of_moves_is_answered_within_the_allowance() {
    let program = "given 0 < c < 5
        game g { moves = 0..90; symmetric payoffs(q, rival) = q * (90 - q - rival - c) }
        assert c >= 1 or pure_nash(g) == [{row: 30, column: 30}]
        assert {row: 30, column: 30} not in pareto(restrict(g, {row: 10..40, column: 10..40}))";
    assert!(run_program(program).is_clean());
}

#[test]
fn commands_that_read_no_value_do_not_need_the_cases() {
    let rows = "[[(a, b), (c, d), (0, 1)], [(b, 1), (a, c), (d, d)], [(c, a), (1, 2), (b, 0)], \
                [(d, 1), (b, 2), (a, 3)]]";
    let sandbox = Sandbox::new().with("main.game", format!("given a, b, c, d\nnash({rows})"));
    assert_eq!(sandbox.saddle(&["check", "main.game"]).status, Some(0));
    let sheet = sandbox.saddle(&["report", "main.game", "--no-answers", "-o", "sheet.html"]);
    assert!(sheet.status == Some(0) && !sandbox.read("sheet.html").contains(LEAD), "{sheet:?}");
}

#[test]
fn many_tables_with_few_cases_each_are_printed_by_case() {
    let many_tables = "given a > 0, b > 0
        game g { moves = 0..3; symmetric payoffs(q, r) = q * max(0, a - q - r) + min(b, q + 2 * r) }
        pure_nash(g)";
    let run = run_program(many_tables);
    assert!(run.printed().contains("Where ") && !run.stdout.contains(LEAD), "{run:?}");
}
