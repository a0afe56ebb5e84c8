//! The Rust API, as a program that embeds the crate meets it. It needs no feature.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "only the core is barred")]

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io, thread};

use saddlepoint::{Disk, Error, Host, Limits, Output, Problem, Program, Session};

const ENDLESS: &str = "for n in 1..10^15 { let _m = n }";

/// The limit on memory measures the whole process, so the tests that use much of it take turns.
static MEMORY: Mutex<()> = Mutex::new(());

#[derive(Default)]
struct Notebook {
    files: RefCell<HashMap<PathBuf, Vec<u8>>>,
    shown: RefCell<Vec<String>>,
    problems: RefCell<Vec<Problem>>,
}

impl Host for Notebook {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.borrow().get(&self.identity(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.files.borrow_mut().insert(self.identity(path), contents.into());
        Ok(())
    }

    fn show(&self, output: &Output) {
        self.shown.borrow_mut().push(output.json().unwrap());
    }

    fn report(&self, problem: &Problem) {
        self.problems.borrow_mut().push(problem.clone());
    }
}

#[track_caller]
fn first_problem<T: std::fmt::Debug>(result: Result<T, Error>) -> Problem {
    result.unwrap_err().problems.remove(0)
}

#[track_caller]
fn printed(session: &mut Session, expression: &str) -> String {
    session.eval(expression).unwrap().text(80).trim_end().into()
}

#[test]
fn the_host_sees_everything_and_working_definitions_stay() {
    let notebook = Rc::new(Notebook::default());
    let mut session = Session::new(notebook.clone());
    let source = "let a = 2\nlet b = 1 / 0\nfn f(x) { let y = 1; x }\na\nsave([[a]], \"g.nfg\")";
    let failure = session.run_at("work/main.game", source).unwrap_err();
    let [problem] = &failure.problems[..] else { panic!("{failure}") };
    assert_eq!((problem.code, problem.file.as_deref()), ("E303", Some("work/main.game")));
    assert!(problem.rendered.contains("let b = 1 / 0"));
    assert!(notebook.problems.borrow().iter().any(|problem| problem.is_warning));
    assert_eq!(*notebook.shown.borrow(), ["\"2\""]);
    assert_eq!(printed(&mut session, "f(a) + value(load(\"work/g.nfg\"))"), "4");
    assert_eq!(first_problem(session.eval("b")).code, "E201");
}

#[test]
fn a_cycle_of_imports_is_found_without_a_disk() {
    let notebook = Notebook::default();
    notebook.write(Path::new("lib/a.game"), b"import \"../lib/./a.game\"").unwrap();
    let problem = first_problem(Session::new(notebook).run("import \"lib/a.game\""));
    assert!(problem.message.contains("a.game → a.game"), "{problem:?}");
}

#[test]
fn only_the_disk_host_reaches_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("main.game");
    let save = "save([[3]], \"g.nfg\")";
    assert!(Session::new(()).run_at(&main, save).is_err());
    assert!(Program::new(save).at(&main).run().is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    Session::new(Disk).run_at(&main, save).unwrap();
    assert!(Session::new(()).run_at(&main, "load(\"g.nfg\")").is_err());
    assert!(Program::new("load(\"g.nfg\")").at(&main).run().is_ok());

    fs::write(&main, "").unwrap();
    let permissions = |path: &Path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(&folder.path().join("g.nfg")), permissions(&main));
}

#[test]
fn a_small_stack_is_enough() {
    let _turn = MEMORY.lock();
    let work = || {
        let mut session = Session::new(());
        let source = "fn forever(n) = 1 + forever(n + 1)\nforever(0)";
        assert_eq!(first_problem(session.run(source)).code, "E502");
        session
            .run("fn nest(n) = if n == 0 then 0 else [nest(n - 1)]\nlet deep = nest(9000)")
            .unwrap();
        let deep = session.eval("nest(9000)").unwrap();
        drop(session);
        assert_eq!(first_problem(deep.data()).code, "E502");
        assert!(!format!("{}{}{:?}{deep:?}", deep.text(80), deep.html(), deep.json()).is_empty());
    };
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_session_goes_on_after_each_kind_of_stop() {
    let is_tired = Arc::new(AtomicBool::new(true));
    let asked = is_tired.clone();
    let limits =
        Limits::default().time(Duration::from_secs(1)).stop_when(move || asked.load(Relaxed));
    let mut session = Session::with_limits((), limits);
    assert_eq!(first_problem(session.run(ENDLESS)).message, "interrupted");
    is_tired.store(false, Relaxed);
    assert_eq!(first_problem(session.run(ENDLESS)).message, "the time ran out");
    session.cancel_handle().cancel();
    assert_eq!(printed(&mut session, "sum([n for n in 1..1000])"), "500500");
}

#[test]
fn huge_values_of_every_kind_meet_the_memory_limit() {
    let _turn = MEMORY.lock();
    for hoard in [
        "[1..1_000_000 for _ in 1..60]",
        "[reverse(long) for _ in 1..60]",
        "[long[2..200_000] for _ in 1..60]",
        "[\"{wide}{n}\" for n in 1..60]",
        "[[n] for n in 1..9_000_000]",
    ] {
        let mut session = Session::with_limits((), Limits::default().memory(100 << 20));
        session.run("fn grow(t, n) = if n == 0 then t else grow(\"{t}{t}\", n - 1)").unwrap();
        session.run("let long = 1..1_000_000\nlet wide = grow(\"x\", 24)").unwrap();
        let problem = first_problem(session.run(&format!("let hoard = {hoard}")));
        assert_eq!(problem.message, "the memory ran out", "{hoard}");
        assert_eq!(printed(&mut session, "len(long)"), "1000000");
    }
}
