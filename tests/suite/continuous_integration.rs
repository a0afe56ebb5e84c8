//! What Git, GitHub, GitLab and a shell expect of the command.

use std::collections::HashSet;

use crate::support::{Run, Sandbox};

const ENDLESS: &str = "for n in 1..10^15 { let _m = n }";

fn check_in(sandbox: &Sandbox, folder: &str, format: &str) -> Run {
    let mut command = sandbox.command(&["check", "--format", format, "."]);
    command.current_dir(sandbox.path().join(folder));
    Run::of(command, "")
}

#[test]
fn only_the_repositorys_own_rules_hide_files() {
    let sandbox = Sandbox::new()
        .with(".gitignore", "draft*")
        .with(".ignore", "draft*")
        .with("project/.git/HEAD", "")
        .with("project/.gitignore", "built.game")
        .with("project/src/draft.game", "assert false")
        .with("project/src/built.game", "assert false");
    for folder in ["project", "project/src"] {
        let run = check_in(&sandbox, folder, "short");
        assert!(run.stdout.contains("draft") && !run.stdout.contains("built"), "{run:?}");
    }
}

#[test]
fn a_fault_is_annotated_once_by_its_path_in_the_repository() {
    let uses = "import \"../lib/bad.game\"\nload(\"./../lib/bad.csv\")";
    let sandbox = Sandbox::new()
        .with(".git/HEAD", "")
        .with("src/lib/bad.game", "let x = 1 / 0\nlet y = load(\"missing.csv\")")
        .with("src/lib/bad.csv", "unit,hp\npike,1\npike,2\n")
        .with("src/games/a.game", uses)
        .with("src/games/b.game", uses);
    for folder in [".", "src", "src/games"] {
        let run = check_in(&sandbox, folder, "github");
        let files = run.stdout.lines().map(|line| line.split(['=', ',']).nth(1).unwrap());
        let expected = ["src/lib/bad.csv", "src/lib/bad.game", "src/lib/bad.game"];
        let mut files = Vec::from_iter(files);
        files.sort_unstable();
        assert_eq!(files, expected, "{run:?}");
    }
    assert_eq!(check_in(&sandbox, ".", "short").stdout.matches("bad.game:1:").count(), 1);
}

#[test]
fn junit_names_are_unique() {
    let source = "fn f(x) = true\nassert f; assert f; assert f (2)\n[nope, nada, nix]";
    let run = check_in(&Sandbox::new().with("a.game", source), ".", "junit");
    let results = roxmltree::Document::parse(&run.stdout).unwrap();
    let cases = Vec::from_iter(results.descendants().filter(|node| node.has_tag_name("testcase")));
    let names: HashSet<_> = cases.iter().map(|case| case.attribute("name")).collect();
    assert!(cases.len() >= 6 && names.len() == cases.len(), "{run:?}");
}

#[test]
fn after_a_timeout_every_file_is_accounted_for() {
    let names = ["a.game", "b.game", "c.game", "d.game"];
    let sandbox = names.iter().fold(Sandbox::new(), |sandbox, name| sandbox.with(name, ENDLESS));
    for threads in ["1", "2"] {
        let run = sandbox.saddle(&["check", "--json", "--timeout=0.2", "--threads", threads, "."]);
        run.assert_ends(1, "of 4 files");
        let found = run.json();
        assert_eq!(Vec::from_iter(found.as_array().unwrap().iter().map(|it| &it["file"])), names);
    }
}

#[cfg(unix)]
mod shell {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::path::Path;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::repository;

    #[test]
    fn ctrl_c_ends_the_process_by_the_signal() {
        // The first line of an error shows that the command is under way.
        let sandbox = Sandbox::new()
            .with("slow.game", format!("1 / 0\n{ENDLESS}"))
            .with("quick.game", "1 / 0");
        for call in [
            "slow.game",
            "report slow.game",
            "check quick.game slow.game",
            "check --watch quick.game",
            "check --watch quick.game slow.game",
        ] {
            let mut command = sandbox.command(&Vec::from_iter(call.split(' ')));
            let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
            let mut errors = BufReader::new(child.stderr.take().unwrap());
            errors.read_line(&mut String::new()).unwrap();
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(2), "{call}");
        }
        assert!(!sandbox.path().join("slow.html").exists());
    }

    #[test]
    fn the_manuals_hook_fails_only_for_a_faulty_file() {
        let manual = std::fs::read_to_string(repository().join("docs/tooling.md")).unwrap();
        let hook = manual.split("```sh\n").find(|block| block.starts_with("#!")).unwrap();
        let hook = hook.split("```").next().unwrap();
        let programs = Path::new(env!("CARGO_BIN_EXE_saddle")).parent().unwrap();
        for (file, text, passes) in [
            ("notes.txt", "", true),
            ("my games/a.game", "assert true\n", true),
            ("my games/a.game", "assert false\n", false),
            ("-a.game", "1+1\n", false),
        ] {
            let sandbox = Sandbox::new().with(file, text);
            let mut command = Command::new("sh");
            command.args(["-c", &format!("PATH=$0:$PATH; git init -q; git add .\n{hook}")]);
            command.arg(programs).current_dir(sandbox.path());
            command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
            let run = Run::of(command, "");
            assert_eq!(run.status == Some(0), passes, "{file}: {run:?}");
        }
    }
}
