//! No command destroys what someone wrote.

use std::fs;

use crate::support::{Run, Sandbox};

const UNITS: &str = "Roster\nunit,hp\npike,60\nTotal,60\n";

fn files(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path()).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    names.iter().map(|name| name.to_str().unwrap().into()).collect()
}

#[test]
fn save_replaces_source_only_when_told_to() {
    for (path, why) in [("main.game", "the running program"), ("lib/../deep.game", "imported")] {
        let source = |more| format!("import \"lib/rules.game\"\nsave(1, \"{path}\"{more})");
        let sandbox = Sandbox::new()
            .with("main.game", source(""))
            .with("lib/rules.game", "import \"../deep.game\"")
            .with("deep.game", "# Notes");
        let before = sandbox.read(path);
        sandbox.saddle(&["main.game"]).assert_ends(1, why);
        sandbox.saddle(&["check", "main.game"]).assert_ends(1, "E414");
        assert_eq!(sandbox.read(path), before);
        let sandbox = sandbox.with("main.game", source(", overwrite: true"));
        sandbox.saddle(&["main.game"]).printed();
        assert!(sandbox.read(path).ends_with("= 1\n"));
    }
}

#[test]
fn a_loaded_file_is_backed_up_and_no_backup_is_replaced() {
    let update = "let units = load(\"u.csv\")\nsave(units, \"u.csv\")\nsave(units, \"./u.csv\")";
    let sandbox = Sandbox::new().with("a.game", update).with("u.csv", UNITS).with("u.csv.bak", "x");
    sandbox.saddle(&["check", "."]).assert_ends(0, "1 warning");
    assert_eq!(files(&sandbox).len(), 3);
    for backup in ["u.csv.2.bak", "u.csv.3.bak", "u.csv.3.bak"] {
        sandbox.saddle(&["a.game"]).assert_ends(0, backup);
    }
    assert_eq!([sandbox.read("u.csv.bak"), sandbox.read("u.csv.2.bak")], ["x", UNITS]);
    sandbox.saddle(&["eval", "save(load(\"u.csv\"), \"u.csv\", overwrite: true)"]).printed();
    assert_eq!(files(&sandbox).len(), 5);
}

#[test]
fn the_runs_own_output_needs_no_backup() {
    let source = "save({a: {b: 1}}, \"out.csv\")\nsave(load(\"./out.csv\"), \"out.csv\")";
    let sandbox = Sandbox::new().with("a.game", source);
    sandbox.saddle(&["check", "."]).assert_ends(0, "0 warnings");
    for _ in 0..2 {
        sandbox.saddle(&["a.game"]).printed();
    }
    assert_eq!(files(&sandbox), ["a.game", "out.csv"]);
}

#[test]
fn the_repl_remembers_what_earlier_entries_read() {
    let sandbox = Sandbox::new().with("a.game", "let a = 1").with("u.csv", UNITS);
    let entries = ":load a.game\nlet u = load(\"u.csv\")\nsave(u, \"u.csv\")\nsave(2, \"a.game\")";
    Run::of(sandbox.command(&[]), entries).assert_ends(1, "E414");
    assert_eq!([sandbox.read("a.game"), sandbox.read("u.csv.bak")], ["let a = 1", UNITS]);
}

#[test]
fn a_report_replaces_no_source_and_no_data() {
    let sandbox = Sandbox::new()
        .with("a.game", "import \"rules.txt\"")
        .with("rules.txt", "x")
        .with("b.GAME", "x")
        .with("unread.csv", "x");
    for file in ["rules.txt", "b.GAME", "unread.csv"] {
        sandbox.saddle(&["report", "a.game", "-o", file]).assert_ends(2, "name another with -o");
        assert_eq!(sandbox.read(file), "x");
    }
}

#[test]
fn a_read_only_file_is_left_alone() {
    let sandbox = Sandbox::new().with("a.game", "1+1").with("u.csv", UNITS);
    for file in ["a.game", "u.csv"].map(|file| sandbox.path().join(file)) {
        let mut permissions = fs::metadata(&file).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions).unwrap();
    }
    sandbox.saddle(&["fmt"]).assert_ends(1, "read-only");
    sandbox.saddle(&["eval", "save(1, \"a.game\", overwrite: true)"]).assert_ends(1, "read-only");
    sandbox.saddle(&["eval", "save(load(\"u.csv\"), \"u.csv\")"]).assert_ends(1, "read-only");
    assert_eq!([sandbox.read("a.game"), sandbox.read("u.csv")], ["1+1", UNITS]);
    assert_eq!(files(&sandbox).len(), 2);
}

#[test]
fn fmt_keeps_line_ends() {
    for end in ["\r", "\r\n", "\n"] {
        let [source, tidy] = ["1+1\n2\n", "1 + 1\n2\n"].map(|text| text.replace('\n', end));
        let sandbox = Sandbox::new().with("a.game", &source);
        sandbox.saddle(&["fmt"]).assert_ends(0, "1 changed");
        assert_eq!(sandbox.read("a.game"), tidy);
        assert_eq!(Run::of(sandbox.command(&["fmt", "-"]), &source).printed(), tidy);
    }
}

#[cfg(unix)]
mod links_and_owners {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;

    #[test]
    fn fmt_keeps_them() {
        for (source, tidy) in [("1+1", "1 + 1\n"), ("1   +   1\n\n\n", "1 + 1\n")] {
            let sandbox = Sandbox::new().with("a.game", source).with("b.game", source);
            let path = |file| sandbox.path().join(file);
            fs::hard_link(path("a.game"), path("hard")).unwrap();
            symlink("b.game", path("soft")).unwrap();
            // Only root may give a file away.
            chown(path("b.game"), Some(4321), Some(4321)).ok();
            fs::set_permissions(path("b.game"), fs::Permissions::from_mode(0o640)).unwrap();
            let rights = || fs::metadata(path("b.game")).map(|b| (b.uid(), b.gid(), b.mode()));
            let before = rights().unwrap();
            sandbox.saddle(&["fmt", "a.game", "soft"]).assert_ends(0, "2 changed");
            assert_eq!([sandbox.read("hard"), sandbox.read("b.game")], [tidy, tidy]);
            assert_eq!((rights().unwrap(), files(&sandbox).len()), (before, 4));
        }
    }

    #[test]
    fn a_link_does_not_hide_the_program() {
        let source = "save(1, \"hard.json\")\nsave(1, \"soft.json\")";
        let sandbox = Sandbox::new().with("a.game", source);
        fs::hard_link(sandbox.path().join("a.game"), sandbox.path().join("hard.json")).unwrap();
        symlink("a.game", sandbox.path().join("soft.json")).unwrap();
        assert_eq!(sandbox.saddle(&["a.game"]).stderr.matches("E414").count(), 2);
        sandbox.saddle(&["report", "a.game", "-o", "hard.json"]).assert_ends(2, "itself");
        assert_eq!(sandbox.read("a.game"), source);
    }

    #[test]
    fn a_failed_write_leaves_things_as_they_were() {
        let sandbox = Sandbox::new().with("a.game", "1+1");
        fs::hard_link(sandbox.path().join("a.game"), sandbox.path().join("hard")).unwrap();
        for (arguments, status) in [("new first", 2), ("fmt", 1)] {
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
            let mut full = std::process::Command::new("sh");
            full.args(["-c", &script, env!("CARGO_BIN_EXE_saddle")]).current_dir(sandbox.path());
            Run::of(full, "").assert_ends(status, "cannot write");
        }
        assert_eq!((&*sandbox.read("a.game"), files(&sandbox).len()), ("1+1", 2));
    }
}
