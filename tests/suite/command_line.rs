//! Commands, flags, streams and exit statuses.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, Sandbox, run_program};

const DUEL: &str =
    "game duel {\n  rock beats scissors\n  paper beats rock\n  scissors beats paper\n}\n";
const WARNED: &str = "game duel(bonus = 2) { rock beats scissors }\n";
const ESCAPE: char = '\u{1b}';

fn holding(source: &str) -> Sandbox {
    Sandbox::new().with("main.game", source)
}

#[test]
fn an_error_exits_with_1_and_spares_independent_statements() {
    let run = run_program("1 + 1\nlet bad = 1 / 0\nbad + 1\n2 + 2\n");
    run.assert_ends(1, "E303");
    assert_eq!(run.stdout, "2\n4\n");
    run_program("assert 1 == 2").assert_ends(1, "E306");
}

#[test]
fn a_wrong_call_exits_with_2() {
    let sandbox = holding("let cost = 1");
    for (arguments, complaint) in [
        (&["--no-such-flag"][..], "--no-such-flag"),
        (&["absent.game"], "absent.game"),
        (&["chek"], "`check`"),
        (&["run", "."], "folder"),
        (&["check"], "PATHS"),
        (&["help", "optimall"], "`optimal`"),
        (&["main.game", "--timeout", "0"], "seconds"),
        (&["main.game", "--set", "cost"], "NAME=EXPR"),
        (&["main.game", "--set", "cots=2"], "`cost`"),
    ] {
        sandbox.saddle(arguments).assert_ends(2, complaint);
    }
    Sandbox::new().saddle(&["check", "."]).assert_ends(2, "no .game file");
}

#[test]
fn a_silent_file_has_its_games_solved() {
    assert_eq!(run_program(DUEL).printed(), run_program(format!("{DUEL}solve(duel)")).printed());
    assert_eq!(run_program(format!("{DUEL}assert true")).printed(), "");
}

#[test]
fn a_gambit_file_is_solved_or_named_after_its_file() {
    let sandbox = holding(&format!("{DUEL}save(duel, \"saved.nfg\")"));
    sandbox.saddle(&["main.game"]).printed();
    assert_eq!(sandbox.saddle(&["saved.nfg", "--json"]).json()["value"], "0");
    assert_eq!(
        sandbox.saddle(&["eval", "optimal(saved).row.rock", "saved.nfg"]).printed(),
        "1/3\n"
    );
}

#[test]
fn eval_uses_definitions_and_skips_prints_and_asserts() {
    let sandbox = holding("let cost = 50\ncost\nassert false");
    assert_eq!(sandbox.saddle(&["eval", "-cost * 2", "main.game"]).printed(), "-100\n");
}

#[test]
fn a_dash_is_standard_input() {
    let sandbox = Sandbox::new();
    assert_eq!(Run::of(sandbox.command(&["-"]), "6 * 7").printed(), "42\n");
    Run::of(sandbox.command(&["check", "-"]), "assert false").assert_ends(1, "<stdin>");
}

#[test]
fn json_has_a_line_for_each_value() {
    let run = holding("1/3\n[2, sqrt(2), none]\n{1: true, name: {\"b\", \"a\"}}")
        .saddle(&["main.game", "--json"]);
    let lines: Vec<serde_json::Value> =
        run.printed().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        lines,
        [json!("1/3"), json!(["2", 2f64.sqrt(), null]), json!({"1": true, "name": ["a", "b"]})]
    );
}

#[test]
fn json_lists_a_games_payoffs_by_profile() {
    let run = holding("game g { payoffs = [[(1, 2), (3, 4)], [(5, 6), (7, 8)]] }\ng")
        .saddle(&["main.game", "--json"]);
    let expected = json!({
        "kind": "strategic",
        "name": "g",
        "players": ["row", "column"],
        "moves": [["1", "2"], ["1", "2"]],
        "payoffs": [["1", "2"], ["3", "4"], ["5", "6"], ["7", "8"]],
    });
    assert_eq!(run.json(), expected);
}

#[test]
fn set_replaces_a_let_and_all_that_follows_from_it() {
    let sandbox = holding("let cost = 1 / 0\nlet count = 1\nlet total = cost * count\ntotal");
    assert_eq!(
        sandbox.saddle(&["main.game", "--set", "cost=1/2", "--set", "count=2 + 4"]).printed(),
        "3\n"
    );
}

#[test]
fn set_reaches_the_letters_of_an_import_but_not_its_lets() {
    let sandbox = holding(
        "import \"parts/model.game\"\nimport \"other.game\" as other\ngiven a < 9, n > 0\na + n",
    )
    .with("other.game", "let a = 1")
    .with("parts/model.game", "given a > 0\nlet n = 3");
    assert_eq!(sandbox.saddle(&["main.game", "--set", "a=5"]).printed(), "8\n");
    sandbox.saddle(&["main.game", "--set", "a=-1"]).assert_ends(1, "E406");
    sandbox.saddle(&["main.game", "--set", "a=10"]).assert_ends(1, "E406");
    sandbox.saddle(&["main.game", "--set", "n=2"]).assert_ends(2, "`let n`");
}

#[test]
fn letters_of_one_name_from_two_files_print_apart() {
    let sandbox = holding("import \"model.game\" as m\ngiven a\nm.a - a\nm.b")
        .with("model.game", "given a > b > 0");
    assert_eq!(sandbox.saddle(&["main.game"]).printed(), "m.a − a\nb\n");
    let later = holding("import \"one.game\"\nimport \"two.game\" as n\na - 2 * n.a")
        .with("one.game", "given a")
        .with("two.game", "given a");
    assert_eq!(later.saddle(&["main.game"]).printed(), "a − 2n.a\n");
}

#[test]
fn check_builds_a_game_with_letters_that_loops() {
    let game = "given 0 < p < 1\ngame g {\n players a\n play { go s(0) }\n stage s(k) {\n \
                chance x in {0: p, 1: 1 - p}\n if x == 0 { go s(1 - k) }\n pay 1 / (2 - k)\n }\n}";
    assert_eq!(holding(game).saddle(&["check", "main.game"]).status, Some(0));
    holding(&game.replace("2 - k", "1 - k")).saddle(&["check", "main.game"]).assert_ends(1, "E303");
    let endless = game.replace("chance x in {0: p, 1: 1 - p}", "a chooses x in 0..1\n pay p");
    holding(&endless).saddle(&["check", "main.game"]).assert_ends(1, "s(0) → s(1)");
    let paying = endless.replace("players a", "players a\n endless draws");
    holding(&paying).saddle(&["check", "main.game"]).assert_ends(1, "pay each time round");
    let detour = "given v > 0\ngame g {\n players a\n endless draws\n play { go s() }\n \
                  stage s() { a chooses m: paid, free; if m == paid { pay v; go w() } else { go u() } }\n \
                  stage u() { a chooses k: on, off; if k == on { go w() } }\n \
                  stage w() { a chooses n: back, stop; if n == back { go s() } }\n}";
    holding(detour).saddle(&["check", "main.game"]).assert_ends(1, "round: s → w → s");
    let refunded = paying.replace("pay p", "pay p - 2 * p * k");
    assert_eq!(holding(&refunded).saddle(&["check", "main.game"]).status, Some(0));
}

#[test]
fn timeout_stops_long_work() {
    let endless =
        "fn slow(n) = if n == 0 then 0 else slow(n - 1) + slow(n - 1)\nslow(200)\n\"later\"";
    let run = holding(endless).saddle(&["main.game", "--timeout", "0.2"]);
    run.assert_ends(1, "time ran out");
    assert_eq!(run.stdout, "");
}

#[test]
fn answers_do_not_depend_on_the_threads() {
    let sandbox = holding(
        "game g {\n  moves = 1..7\n  payoffs(x, y) = ((x * x * y + y) mod 5, (x * y * y + x) mod \
         7)\n}\nnash(g)",
    );
    let with = |threads| sandbox.saddle(&["main.game", "--json", "--threads", threads]);
    assert_eq!(with("1").printed(), with("4").printed());
}

#[test]
fn check_counts_columns_in_characters_in_each_format() {
    let sandbox = holding("let цена = 1\nlet итог = цена + ценаа\n");
    let check = |format| sandbox.saddle(&["check", "main.game", "--format", format]);

    let human = check("human");
    human.assert_ends(1, "main.game:2:19");
    assert_eq!(human.stdout, "");

    let short = check("short");
    short.assert_ends(1, "1 error");
    assert!(
        short.stdout.starts_with("main.game:2:19: ") && short.stdout.lines().count() == 1,
        "{short:?}"
    );

    let found = check("json").json();
    let expected = json!({
        "file": "main.game", "line": 2, "column": 19, "end_line": 2, "end_column": 24,
        "severity": "error", "code": "E201",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[0][field], value, "{field}");
    }
    assert!(
        found[0]["message"].is_string()
            && found[0]["help"].is_string()
            && found[0]["labels"].is_array()
    );
}

#[test]
fn check_gives_an_empty_array_for_a_sound_file() {
    let run = holding(DUEL).saddle(&["check", ".", "--format", "json"]);
    run.assert_ends(0, "0 errors");
    assert_eq!(run.stdout, "[]\n");
}

#[test]
fn check_fails_on_warnings_only_when_asked() {
    holding(WARNED).saddle(&["check", "."]).assert_ends(0, "W101");
    holding(WARNED).saddle(&["check", ".", "--deny-warnings"]).assert_ends(1, "W101");
}

#[test]
fn check_builds_games_that_nothing_uses() {
    let source = "game g(size = 0) {\n  moves = 1..2\n  zero_sum payoffs(x, y) = (x - y) / size\n}";
    holding(source).saddle(&["check", "."]).assert_ends(1, "E303");
}

#[test]
fn check_searches_folders_and_skips_ignored_files() {
    let sandbox = holding("assert true")
        .with("deep/er.game", "assert true")
        .with("drafts/broken.game", "assert false")
        .with(".gitignore", "drafts/")
        .with("notes.txt", "not a program");
    sandbox.saddle(&["check", "."]).assert_ends(0, "2 files: 2 asserts");
}

#[test]
fn check_prints_no_value_and_writes_no_file() {
    let sandbox =
        holding("1 + 1\nprint(3)\nsave([[1]], \"out.nfg\")\nassert value(load(\"out.nfg\")) == 1");
    let run = sandbox.saddle(&["check", "main.game"]);
    run.assert_ends(0, "1 assert");
    assert_eq!(run.stdout, "");
    assert_eq!(sandbox.path().read_dir().unwrap().count(), 1);
}

#[test]
fn paths_start_from_the_file_that_names_them() {
    let sandbox = Sandbox::new().with("inner/main.game", "save(1/2, \"half.json\")");
    sandbox.saddle(&["inner/main.game"]).printed();
    assert_eq!(sandbox.read("inner/half.json"), "\"1/2\"\n");
}

#[test]
fn commands_that_take_an_expression_still_answer_the_help_flag() {
    for arguments in [["eval", "--help"], ["play", "--help"], ["play", "-h"]] {
        assert!(Sandbox::new().saddle(&arguments).printed().contains("Usage:"), "{arguments:?}");
    }
}

#[test]
fn help_explains_functions_keywords_commands_and_codes() {
    for (topic, expected) in
        [("nash", "limit"), ("beats", "game"), ("check", "--format"), ("e302", "E302")]
    {
        assert!(Sandbox::new().saddle(&["help", topic]).printed().contains(expected), "{topic}");
    }
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_asked_for() {
    let sandbox = holding(&format!("{DUEL}solve(duel)\n1 / 0"));
    for (choice, no_color, is_coloured) in [
        ("auto", "", false),
        ("auto", "1", false),
        ("never", "", false),
        ("always", "", true),
        ("always", "1", true),
    ] {
        let mut command = sandbox.command(&["main.game", "--color", choice]);
        command.env("NO_COLOR", no_color);
        let run = Run::of(command, "");
        assert_eq!(
            [run.stdout.contains(ESCAPE), run.stderr.contains(ESCAPE)],
            [is_coloured; 2],
            "{choice}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = holding("for n in 1..1_000_000 { print(n) }");
    let mut child = sandbox
        .command(&["main.game"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
        (Some(0), "")
    );
}

#[test]
fn a_saved_coalition_game_keeps_every_worth() {
    let definitions = "\
game bills {
  players = [\"E. Honda\", \"if\", 1, 2, [1, 2], {1}]
  cost(s) = len(text(s)) / 3 - 4
}
let votes = voting({a: 1/2, 5: 2, \"x y\": 3}, 7/2)
let debts = bankruptcy([1, 2.5], 2)
";
    for name in ["bills", "votes", "debts"] {
        let sandbox = holding(&format!("{definitions}save({name}, \"{name}.game\")"));
        sandbox.saddle(&["main.game"]).printed();
        let facts =
            format!("[describe({name}), [worth({name}, s) for s in subsets(players({name}))]]");
        let read_from = |file: &str| sandbox.saddle(&["eval", &facts, file, "--json"]);
        assert_eq!(read_from(&format!("{name}.game")).printed(), read_from("main.game").printed());
    }
}

#[test]
fn what_is_saved_as_source_imports_unchanged() {
    let definitions = "\
let data = {\"a \\{b}\": [1/3, none, {true}], 2: {:}}
game duel { \"Chun-Li\" beats камень, -1 by 1/3 }
game trio {
  players a, b, c
  moves = [[0], [1, 2]]
  payoffs(x, y, z) = (len(x), sum(y), sum(x + z) / 7)
}
";
    for name in ["data", "duel", "trio"] {
        let sandbox = holding(&format!("{definitions}save({name}, \"{name}.game\")"));
        sandbox.saddle(&["main.game"]).printed();
        let read_from = |file: &str| sandbox.saddle(&["eval", name, file, "--json"]);
        assert_eq!(read_from(&format!("{name}.game")).printed(), read_from("main.game").printed());
    }
}

#[test]
fn help_searches_the_descriptions() {
    for (words, expected) in [
        (&["bayesian"][..], "play"),
        (&["Minimax"], "optimal"),
        (&["backward", "induction"], "subgame_perfect"),
        (&["backward_induction"], "subgame_perfect"),
    ] {
        let run = Sandbox::new().saddle(&[&["help"], words].concat());
        let is_listed = |line: &str| line.split_whitespace().next() == Some(expected);
        assert!(run.printed().lines().any(is_listed), "{run:?}");
    }
    Sandbox::new().saddle(&["help", "xylophone"]).assert_ends(2, "no help");
}

#[test]
fn the_flag_and_the_environment_decide_all_colour() {
    let sandbox = Sandbox::new();
    for call in [&["--help"][..], &["help"], &["--no-such-flag"], &["eval", "1/0"]] {
        for (flag, variables, is_coloured) in [
            (&[][..], &[][..], false),
            (&["--color", "always"], &[("NO_COLOR", "1")], true),
            (&["--color=never"], &[("CLICOLOR_FORCE", "1")], false),
            (&[], &[("CLICOLOR_FORCE", "1")], true),
            (&[], &[("CLICOLOR_FORCE", "0")], false),
            (&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], false),
        ] {
            let mut command = sandbox.command(&[call, flag].concat());
            command.envs(variables.iter().copied());
            let run = Run::of(command, "");
            let has_colour = (run.stdout + &run.stderr).contains('\x1b');
            assert_eq!(has_colour, is_coloured, "{call:?} {flag:?} {variables:?}");
        }
    }
}

#[test]
fn far_into_a_file_each_diagnostic_still_shows_its_own_lines() {
    let gap = "\n".repeat(5_000);
    let run = crate::support::run_program(format!("let a = 1{gap}# above\nlet a = 2\n# below"));
    for line in ["main.game:5002:5", " 1 │ let a = 1", "5001 │ # above", "5003 │ # below"] {
        run.assert_ends(1, line);
    }
}
