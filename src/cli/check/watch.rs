//! `saddle check --watch`: checks again whenever a file changes.
//!
//! Editors save by renaming a new file over the old one, so it is folders that are watched. An
//! event only prompts a look at the files' stamps, and those decide whether anything has changed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::sleep;
use std::time::{Duration, Instant};

use itertools::Itertools;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::check_once;
use crate::cli::arguments::Check;
use crate::cli::console::{tell, wrong_call};
use crate::cli::input::{files_in, walk};
use crate::cli::overlay::{Stamps, has_changed, stamp};
use crate::cli::{Context, Status};

/// One save makes several events, which come within this time. Ctrl-C is noticed as often.
const SETTLING_TIME: Duration = Duration::from_millis(50);
/// Network drives send no events, and the system limits how many folders can be watched.
const LONGEST_WITHOUT_LOOKING: Duration = Duration::from_secs(1);

pub fn watch(check: &Check, context: &Context) -> Status {
    let supervisor = &context.supervisor;
    loop {
        let files = files_in(&check.paths);
        let mut stamps: Stamps =
            files.iter().flatten().map(|file| (file.clone(), stamp(file))).collect();
        let exit = supervisor.timing_entry(|| check_once(check, context, &mut stamps));
        let status = exit.unwrap_or_else(wrong_call);
        let (sender, events) = channel();
        let _watcher = watch_folders(&check.paths, &stamps, sender);
        tell("Watching for changes; Ctrl-C stops.");
        while files_in(&check.paths) == files && !has_changed(&stamps) {
            let looked = Instant::now();
            let mut has_event = false;
            while !has_event && looked.elapsed() < LONGEST_WITHOUT_LOOKING {
                has_event = events.try_iter().count() > 0;
                sleep(SETTLING_TIME);
                if supervisor.is_interrupted() {
                    return status;
                }
            }
        }
        tell("");
    }
}

/// Watches the folders that are searched, and the folder of each file that was read.
fn watch_folders(
    paths: &[PathBuf],
    stamps: &Stamps,
    sender: Sender<()>,
) -> Option<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Looking at the files makes events too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            sender.send(()).ok();
        }
    })
    .ok()?;
    let searched =
        paths.iter().flat_map(|path| walk(path)).flatten().map(ignore::DirEntry::into_path);
    let holding = stamps.keys().filter_map(|file| Some(Path::new(".").join(file.parent()?)));
    for folder in searched.chain(holding).filter(|path| path.is_dir()).unique() {
        watcher.watch(&folder, RecursiveMode::NonRecursive).ok();
    }
    Some(watcher)
}
