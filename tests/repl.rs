//! The REPL, through a pipe and through a real pseudo-terminal.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "only the core is barred")]

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

const SADDLE: &str = env!("CARGO_BIN_EXE_saddle");
const ENDLESS: &str = "fn spin(n) = if n == 0 then 0 else spin(n - 1) + spin(n - 1)";

struct Ran {
    status: i32,
    out: String,
    errors: String,
}

fn saddle(folder: &Path, arguments: &[&str], input: impl Into<Vec<u8>>) -> Ran {
    let mut command = assert_cmd::Command::new(SADDLE);
    command.current_dir(folder).args(arguments).env("SADDLE_HISTORY", folder.join("history"));
    let output = command.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

mod piped {
    use super::*;

    #[test]
    fn entries_span_lines_in_every_encoding() {
        let text = "let t =\n| | (a |\n| б | 2 |\nt.б[\"(a\"]\nif _ > 1\n  then 10\n  else \
                    20\n[_, # ]\n\n 1][1] +\n 1";
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let wide =
            |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
        let folder = tempdir().unwrap();
        for input in
            [text.into(), marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
        {
            let ran = saddle(folder.path(), &[], input);
            assert_eq!((ran.status, &*ran.out, &*ran.errors), (0, "2\n10\n11\n", ""));
        }
        assert!(!folder.path().join("history").exists());
    }

    #[test]
    fn failures_name_their_line_and_change_nothing() {
        let input = "let a = 1\n7\nlet a = 2; 8; 1/0\n:lood\n\na + _\n[1,\n";
        let ran = saddle(tempdir().unwrap().path(), &[], input);
        assert_eq!((ran.status, &*ran.out), (1, "7\n8\n8\n"));
        for expected in ["<stdin>:3:", " 3 │ let a = 2", "<stdin>:4: ", "`:load`?", "<stdin>:7:"]
        {
            assert!(ran.errors.contains(expected), "{expected} in {}", ran.errors);
        }
    }

    #[test]
    fn another_encoding_is_named() {
        let ran = saddle(tempdir().unwrap().path(), &[], *b"1\n\"caf\xE9\"\n");
        let is_named = ran.errors.contains("<stdin>:2: this line is not valid UTF-8");
        assert!(ran.status == 1 && is_named, "{}", ran.errors);
    }

    #[test]
    fn flags_apply_to_each_entry() {
        let folder = folder_with(&[("a.game", "let n = 1")]);
        let arguments = ["repl", "a.game", "--set", "n=1/3", "--json", "--timeout", "1"];
        let ran = saddle(
            folder.path(),
            &arguments,
            format!("{ENDLESS}\nspin(99)\n:reload\n[n]\n:quit\n2"),
        );
        assert_eq!((ran.status, &*ran.out), (1, "[\"1/3\"]\n"));
        assert!(ran.errors.contains("the time ran out"));
        assert_eq!(saddle(folder.path(), &["repl", "a.game", "--set", "n=("], "1").status, 2);
    }

    #[test]
    fn entries_that_fit_run_after_one_that_did_not() {
        let large = "len([i for i in 1..1_000_000])";
        let hog = "fn hog(n, xs) = hog(n + 1, [x + n for x in xs] + [n]) + sum(xs)";
        let entries = format!("{hog}\nhog(1, [])\n{large}\n{large} + 1");
        let ran = saddle(folder_with(&[]).path(), &["--max-memory", "120M"], entries);
        assert!(ran.errors.contains("the memory ran out"), "{}", ran.errors);
        assert_eq!(ran.out, "1000000\n1000001\n");
    }

    #[test]
    fn load_keeps_what_worked() {
        let folder = folder_with(&[("a b.game", "let a = 1/0\nlet b = 2\nlet c = (")]);
        let ran = saddle(folder.path(), &[], "let a = 5\n:load a b.game\na + b");
        assert_eq!((ran.status, &*ran.out), (1, "7\n"));
    }

    #[cfg(unix)]
    #[test]
    fn ctrl_c_ends_a_wait_and_a_computation() {
        use std::io::{BufRead, BufReader, Write};
        use std::process::{Command, Stdio};

        for input in ["1\n".into(), format!("{ENDLESS}\n1; spin(99)\n2\n")] {
            let mut command = Command::new(SADDLE);
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let mut open_input = child.stdin.take().unwrap();
            open_input.write_all(input.as_bytes()).unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert_eq!(lines.next().unwrap().unwrap(), "1");
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
            assert!(lines.next().is_none());
            assert_eq!(child.wait().unwrap().code(), Some(1));
        }
    }
}

mod saving {
    use super::*;

    /// Saves the session into another folder, and gives the text, which must print the same.
    fn saved(files: &[(&str, &str)], arguments: &[&str], entries: &str) -> String {
        let folder = folder_with(files);
        fs::create_dir(folder.path().join("out")).unwrap();
        let session = saddle(folder.path(), arguments, format!("{entries}\n:save out/session"));
        let text =
            fs::read_to_string(folder.path().join("out/session.game")).expect(&session.errors);
        let file = saddle(folder.path(), &["out/session.game"], "");
        assert_eq!((file.status, &file.out), (0, &session.out), "{text}\n{}", file.errors);
        text
    }

    #[test]
    fn replaced_names_and_last_values_get_names_of_their_own() {
        let entries = "# Costs\nlet a = 0\nlet a = 1 # first\nfn f(x) = \"{a + x}\"\nlet a = a + \
                       1\noops\nf(a)\n[_, {a: a}.a, (a => a)(5)]";
        assert_eq!(
            saved(&[], &[], entries),
            "# Costs\nlet a_1 = 1 # first\nfn f(x) = \"{a_1 + x}\"\nlet a = a_1 + 1\nlet last_1 = \
             f(a)\nlast_1\n[last_1, {a: a}.a, (a => a)(5)]\n"
        );
    }

    #[test]
    fn awkward_sessions_print_the_same() {
        for entries in [
            "sum([1, 2])\nfn sum(xs) = 0\nsum([1, 2])",
            "for n in 1..3 { n }\n_ + 1\n_ + 1",
            "let a = 1\n| | x |\n| y | a |\n\n| | x |\n| y | _.y.x |\nlet a = 2; let a_1 = \
             3\n_.y.x + a + a_1",
            "let (_, b, _) = (1, 2, 3)\nlet (b, c) = (_, b)\nb - c",
            "game g { a beats b }\nvalue(g)\ngame g { zero_sum payoffs = [[3]] }\nvalue(g)",
        ] {
            saved(&[], &[], entries);
        }
    }

    #[test]
    fn files_imports_and_settings_are_carried_over() {
        let files = [
            ("lib/base.game", "let unit = 10\nlet rock = 1"),
            (
                "lib/a.game",
                "import \"base.game\"\nlet n = 1\nlet (p, q) = (1, 2)\nlet bad = 1/0\nfn f() = n \
                 * unit + q",
            ),
        ];
        let arguments = ["repl", "lib/a.game", "--set", "n=unit + 1", "--set", "q=n"];
        saved(&files, &arguments, "f()\n:reload\nlet unit = 3\nf() + unit + p");
        saved(&files, &[], "import \"lib/base.game\" as b\nb.unit\nlet b = b.unit + 1\nb");
        saved(
            &files,
            &[],
            "game g { rock beats paper }\nimport \"lib/base.game\"\nvalue(g) + rock",
        );
        saved(&[], &[], "save([[4]], \"g.nfg\")\n:load g.nfg\nvalue(g)");
    }

    #[test]
    fn the_paths_of_spreadsheets_are_carried_over() {
        let program = "let g = matchups(\"chart.csv\", scale: 10)\nlet t = load(rows: true, path: \
                       \"chart.csv\")";
        let files = [("lib/chart.csv", ",a,b\na,5,7\nb,3,5\n"), ("lib/a.game", program)];
        saved(&files, &["repl", "lib/a.game"], ":load lib/chart.csv\nchart == g\nt[1].b");
    }

    #[test]
    fn only_the_sessions_own_file_is_replaced_unasked() {
        let folder = folder_with(&[("old.game", "let kept = 1")]);
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        let ran = saddle(
            folder.path(),
            &[],
            "1\n:save old\n:save new\n2\n:save new\nimport \"old.game\"\n:save! old",
        );
        assert!(
            ran.errors.contains("`:save! old.game`") && ran.errors.contains("imports old.game")
        );
        assert_eq!((read("old.game"), read("new.game")), ("let kept = 1".into(), "1\n2\n".into()));
        saddle(folder.path(), &[], "3\n:save! old");
        assert_eq!(read("old.game"), "3\n");
    }
}

#[cfg(unix)]
mod terminal {
    use std::io::{Read, Write};
    use std::process::Child;
    use std::sync::Arc;
    use std::sync::mpsc::{Receiver, channel};
    use std::time::Duration;

    use pty_process::blocking::{Command, Pty, open};

    use super::*;

    /// The editor turns bracketed paste on each time that it is ready for keys.
    const READY: &str = "\x1b[?2004h";
    /// Only so that a failing test ends.
    const GIVE_UP: Duration = Duration::from_secs(120);

    struct Terminal {
        pty: Arc<Pty>,
        child: Child,
        output: Receiver<Vec<u8>>,
        unread: Vec<u8>,
    }

    impl Terminal {
        fn start(folder: &Path, variables: &[(&str, &str)]) -> Self {
            Self::running(&[], folder, variables)
        }

        fn running(arguments: &[&str], folder: &Path, variables: &[(&str, &str)]) -> Self {
            let (pty, pts) = open().unwrap();
            pty.resize(pty_process::Size::new(50, 100)).unwrap();
            let command = Command::new(SADDLE)
                .args(arguments)
                .current_dir(folder)
                .env("TERM", "xterm")
                .env("NO_COLOR", "1");
            let child = command
                .env("SADDLE_HISTORY", "state/history")
                .envs(variables.to_vec())
                .spawn(pts)
                .unwrap();
            let (pty, (sender, output)) = (Arc::new(pty), channel());
            let screen = pty.clone();
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(length @ 1..) = (&*screen).read(&mut bytes) {
                    sender.send(bytes[..length].to_vec()).ok();
                }
            });
            let mut terminal = Self { pty, child, output, unread: Vec::new() };
            terminal.expect(READY);
            terminal
        }

        fn press(&mut self, keys: &str) {
            (&*self.pty).write_all(keys.as_bytes()).unwrap();
        }

        fn expect(&mut self, text: &str) {
            loop {
                if let Some(place) =
                    self.unread.windows(text.len()).position(|part| part == text.as_bytes())
                {
                    self.unread.drain(..place + text.len());
                    return;
                }
                match self.output.recv_timeout(GIVE_UP) {
                    Ok(bytes) => self.unread.extend(bytes),
                    Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.unread)),
                }
            }
        }

        /// Waits for the text, and then for the next prompt.
        fn ask(&mut self, keys: &str, text: &str) {
            self.press(keys);
            self.expect(text);
            self.expect(READY);
        }

        fn leave(mut self, keys: &str) {
            self.press(keys);
            assert!(self.child.wait().unwrap().success());
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }

    #[test]
    fn a_position_is_played_to_its_end() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::running(&["play", "nim(2, 2)"], folder.path(), &[]);
        terminal.ask("tke 1\r", "not a legal move");
        terminal.ask("hint\r", "Every move loses");
        terminal.ask("take 1\r", "nim(1, 1)");
        terminal.ask("undo\r", "nim(2, 2)");
        terminal.press("2\r");
        terminal.expect("Saddle wins.");
        terminal.leave("");
    }

    #[test]
    fn the_repl_goes_on_after_a_game() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::start(folder.path(), &[]);
        terminal.ask(":play nim(1, 1, 5) --misere --as second\r", "take 4 from the heap of 5");
        terminal.ask("1\r", "nim(1)");
        terminal.ask("1\r", "Saddle wins.");
        terminal.ask(":play nim(9)\r", "take the whole heap");
        terminal.press("\x03");
        terminal.expect(READY);
        terminal.ask("6 * 7\r", "42");
        terminal.leave("\x04");
    }

    #[test]
    fn typed_entries_go_on_until_they_are_whole() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::start(folder.path(), &[]);
        terminal.press("let t =\r| | a |\r| b | 21 |\r");
        terminal.expect("Enter to end the table");
        terminal.ask("t.b.a * 2\r", "\n42\r");
        terminal.ask("| | a |\r| b | _ + 1 |\r\r", "43");
        terminal.ask("1 +\r\r", "error[");
        terminal.press("game g {\r\r");
        terminal.expect("`}` to come");
        terminal.press("\x03");
        terminal.expect(READY);
        terminal.ask("if _.b.a > 50\rthen 1\relse 3 * 3\r", "\n9\r");
        terminal.leave("\x04");
    }

    #[test]
    fn pastes_lose_no_line() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::start(folder.path(), &[]);
        let text = "game g {\r\tzero_sum payoffs\r\t|\t| a\t| b |\r\t| a | 4 | 1 |\r\t| b | 1 | 2 \
                    |\r\r}\rlet v = value(g)\rv\r";
        terminal.ask(text, "\n7/4");
        terminal.ask("\x1b[200~oops\rtwice(v)\rfn twice(x) = 2 * x\r_ * 3\r\x1b[201~\r", "\n21/2");
        terminal.leave(":quit\r");
    }

    #[test]
    fn ctrl_c_stops_the_computation_only() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::start(folder.path(), &[]);
        terminal.ask(&format!("{ENDLESS}; let a = 6; a * a\r"), "\n36\r");
        terminal.press("let a = 0; spin(99)\r");
        terminal.expect("Ctrl-C stops");
        terminal.ask("\x03", "interrupted");
        terminal.ask("a + _ + spin(3)\r", "\n42\r");
        terminal.leave("\x04");
    }

    #[test]
    fn history_outlives_the_process_and_is_not_essential() {
        let folder = folder_with(&[("file", "")]);
        for keys in ["[20,\r22][2] + 20\r", "\x1b[A\r"] {
            let mut terminal = Terminal::start(folder.path(), &[]);
            terminal.ask(keys, "\n42\r");
            terminal.leave("\x04");
        }
        let mut terminal = Terminal::start(folder.path(), &[("SADDLE_HISTORY", "file/history")]);
        terminal.ask("6 * 7\r", "cannot keep history");
        terminal.ask("\x1b[A + 1\r", "\n43\r");
        terminal.leave("\x04");
    }

    #[test]
    fn files_are_completed_loaded_and_reloaded() {
        let folder =
            folder_with(&[("roster.game", "let stats = {knight: {hp: 120}}\nlet gone = 1")]);
        let mut terminal = Terminal::start(folder.path(), &[]);
        terminal.ask(":lo\t ros\t\r", "defines stats and gone");
        terminal.ask("stat\t.\t.\t\r", "\n120\r");
        fs::write(folder.path().join("roster.game"), "let stats = 75").unwrap();
        terminal.ask(":reload\r", "defines stats.");
        terminal.ask("stats\r", "\n75\r");
        terminal.ask("gone\r", "unknown name");
        terminal.ask(":help nas\t\r", "nash(g");
        terminal.leave("\x04");
    }

    #[test]
    fn keywords_are_coloured() {
        let folder = tempdir().unwrap();
        let mut terminal = Terminal::start(folder.path(), &[("NO_COLOR", "")]);
        terminal.ask("let a = 1\r", "\x1b[35mlet\x1b[0m");
        terminal.leave("\x04");
    }
}
