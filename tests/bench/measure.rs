//! `cargo bench` prints the tables of `docs/performance.md`. A word after `--` picks the rows that
//! hold it.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "only the core is barred")]

mod workloads;

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;
use workloads::Workload;

const RUNS: usize = 3;
const MEASURE: &str = "--measure";

/// Prints the median of the whole process's seconds, and the peak of its memory in megabytes.
fn measure(file: &str) {
    let mut runs = [(); RUNS].map(|()| {
        let (started, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_saddle")));
        let ended = command.arg(file).stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
        assert!(ended.status.success());
        (started.elapsed().as_secs_f64(), ended.rusage.maxrss)
    });
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (seconds, bytes) = (runs[RUNS / 2].0, runs.iter().map(|run| run.1).max().unwrap());
    print!("{seconds:.places$} | {}", bytes >> 20, places = if seconds < 0.1 { 3 } else { 2 });
}

/// A child's peak memory counts that of its parent, so a fresh and small copy of this program
/// starts it.
fn row(workload: &Workload) -> String {
    let folder = tempfile::tempdir().unwrap();
    workload
        .files
        .iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut copy = Command::new(std::env::current_exe().unwrap());
    let output = copy
        .args([MEASURE, workload.files[0].0])
        .current_dir(&folder)
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "{} failed", workload.title);
    format!("| {} | {} |", workload.title, String::from_utf8_lossy(&output.stdout))
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let word =
        arguments.iter().find(|argument| !argument.starts_with('-')).map_or("", String::as_str);
    if arguments.iter().any(|argument| argument == MEASURE) {
        return measure(word);
    }
    for table in [workloads::jobs, workloads::growth] {
        println!("| Job | Seconds | MB |\n| --- | --: | --: |");
        table()
            .iter()
            .filter(|workload| workload.title.contains(word))
            .for_each(|workload| println!("{}", row(workload)));
        println!();
    }
}
