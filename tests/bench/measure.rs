//! `cargo bench` prints the tables of `docs/performance.md`. A word after `--` picks the rows that hold it.

mod workloads;

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;
use workloads::Workload;

const RUNS: usize = 3;

/// The median of the whole process's seconds, and the peak of its memory in bytes.
fn measure(workload: &Workload) -> (f64, u64) {
    let folder = tempfile::tempdir().unwrap();
    workload.files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut runs = [(); RUNS].map(|()| {
        let (started, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_saddle")));
        let ended = command
            .arg(workload.files[0].0)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
            .wait4()
            .unwrap();
        assert!(ended.status.success(), "{} failed", workload.title);
        (started.elapsed().as_secs_f64(), ended.rusage.maxrss)
    });
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    (runs[RUNS / 2].0, runs.iter().map(|run| run.1).max().unwrap())
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let word = arguments.iter().find(|argument| !argument.starts_with('-')).map_or("", String::as_str);
    // A child's peak counts this process as it was at the fork, so the large inputs are made last.
    for table in [workloads::jobs, workloads::growth] {
        println!("| Job | Seconds | MB |\n| --- | --: | --: |");
        for workload in table().into_iter().filter(|workload| workload.title.contains(word)) {
            let (seconds, bytes) = measure(&workload);
            let places = if seconds < 0.1 { 3 } else { 2 };
            println!("| {} | {seconds:.places$} | {} |", workload.title, bytes >> 20);
        }
        println!();
    }
}
