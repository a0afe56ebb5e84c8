//! What other people's repositories use: the formats of `check`, `--watch`, `fmt` and `new`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Run, Sandbox};

#[test]
fn an_annotation_is_one_line_whatever_the_text() {
    let source = "\nassert false, \"100%\\n::add-mask::x\"\nfn f(x) { let y = 1; x }\n";
    let run = Sandbox::new().with("a,b.game", source).saddle(&["check", "--format", "github", "."]);
    let lines = Vec::from_iter(run.stdout.lines());
    assert_eq!(lines.len(), 2, "{run:?}");
    assert!(
        lines[0].starts_with(
            "::error file=a%2Cb.game,line=2,endLine=2,col=8,endColumn=12,title=E306%3A "
        ),
        "{run:?}"
    );
    assert!(
        lines[0].contains("100%25%0A::add-mask::x") && lines[1].starts_with("::warning "),
        "{run:?}"
    );
    run.assert_ends(1, "1 file: 1 assert, 1 error, 1 warning");
}

#[test]
fn junit_has_a_case_for_each_assert() {
    let source = "assert 1 < 2\nfor n in 1..3 { assert n == 1, \"<{n}> & ]]>\" }\nassert 1 / 0 == \
                  1\nunknown\n";
    let run = Sandbox::new()
        .with("a.game", source)
        .with("b.game", "assert true")
        .saddle(&["check", "--format", "junit", "."]);
    assert_eq!(run.status, Some(1));
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_order_of_files_does_not_depend_on_threads() {
    let slow = |steps: usize| format!("for n in 1..{steps} {{ let m = n }}\nassert false");
    let sandbox = (0..9).fold(Sandbox::new(), |sandbox, file| {
        sandbox.with(format!("{file}.game"), slow(20_000 * (9 - file)))
    });
    let check =
        |threads| sandbox.saddle(&["check", "--format", "short", "--threads", threads, "."]);
    assert!(check("1") == check("4") && check("4").stdout.lines().is_sorted(), "{:?}", check("4"));
}

#[test]
fn watch_runs_again_when_an_import_or_a_sheet_changes() {
    let sandbox = Sandbox::new()
        .with(
            "src/main.game",
            "import \"../lib.game\"\nassert load(\"../units.csv\").pike.hp == hp",
        )
        .with("lib.game", "let hp = 5")
        .with("units.csv", "unit,hp\npike,5\n");
    let mut child =
        sandbox.command(&["check", "--watch", "src"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut counts = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("Checked"));
    let first = counts.next();
    // Editors save by renaming.
    let sandbox = sandbox.with("lib.new", "let hp = 60");
    std::fs::rename(sandbox.path().join("lib.new"), sandbox.path().join("lib.game")).unwrap();
    let second = counts.next();
    let _sandbox = sandbox.with("units.csv", "unit,hp\npike,60\n");
    // A check may catch a file half written, and then runs again.
    let third = counts.find(|line| line.contains("0 errors"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        first.unwrap().contains("0 errors")
            && second.unwrap().contains("1 error")
            && third.is_some()
    );
}

#[test]
fn fmt_rewrites_only_what_it_can_read() {
    let sandbox = Sandbox::new()
        .with("a.game", "\u{FEFF}let  x=1\r\nx\r\n")
        .with("b.game", "let  y=(1")
        .with("c.game", "1\n");
    let checked = sandbox.saddle(&["fmt", "--check", "."]);
    checked.assert_ends(1, "3 files: 1 would change, 1 left alone");
    assert!(
        checked.stdout.contains("-let  x=1\n+let x = 1\n")
            && sandbox.read("a.game").contains("x=1"),
        "{checked:?}"
    );
    sandbox.saddle(&["fmt", "."]).assert_ends(1, "E102");
    assert_eq!(
        [sandbox.read("a.game"), sandbox.read("b.game")],
        ["\u{FEFF}let x = 1\r\nx\r\n", "let  y=(1"]
    );
    sandbox.saddle(&["fmt", "--check", "a.game", "c.game"]).assert_ends(0, "0 would change");
    assert_eq!(Run::of(sandbox.command(&["fmt", "-"]), "1+1").printed(), "1 + 1\n");
}

#[test]
fn every_starter_runs_and_none_replaces_a_file() {
    let sandbox = Sandbox::new();
    for kind in ["strategic", "balance", "sequential", "coalition", "combinatorial", "repeated"] {
        sandbox.saddle(&["new", kind, "--kind", kind]).assert_ends(0, "Wrote");
        assert!(!sandbox.saddle(&[&format!("{kind}.game")]).printed().is_empty());
    }
    sandbox.saddle(&["fmt", "--check", "."]).assert_ends(0, "6 files");
    sandbox.saddle(&["new", "balance.game"]).assert_ends(2, "exists already");
    assert!(sandbox.saddle(&["completions", "bash"]).printed().contains("--deny-warnings"));
}

#[test]
fn memory_is_limited() {
    let hungry = "let hoard = [list(1..1_000_000) for _ in 1..900]";
    let sandbox = Sandbox::new().with("a.game", hungry);
    sandbox.saddle(&["a.game", "--max-memory", "100M"]).assert_ends(1, "the memory ran out");
    if cfg!(target_os = "linux") {
        let mut capped = std::process::Command::new("sh");
        capped
            .args(["-c", "ulimit -v 1000000; exec \"$0\" a.game", env!("CARGO_BIN_EXE_saddle")])
            .current_dir(sandbox.path());
        Run::of(capped, "").assert_ends(1, "memory ran out");
    }
}
