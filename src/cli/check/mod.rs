//! `saddle check`: runs files for their diagnostics, several at a time, and reports in a fixed order.

mod inspection;

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::Status;
use super::arguments::{Check, Format, Options};
use super::console::{complain, emit, style, wrong_call};
use super::memory::address_space_cap;
use super::run::{Input, read_inputs};
use super::walk::files_in;
use super::watch::Watch;
use crate::diagnostic::wording::counted;
use crate::eval::limits::STACK_BYTES;
use crate::math::Stop;
use crate::render::diagnostics::{Located, Suite, github, junit};
use inspection::{Inspection, Stamp, inspect, stamp};

const POLL: Duration = Duration::from_millis(200);

pub(super) fn check(check: &Check, options: &Options, watch: &Watch) -> Status {
    if !check.watch {
        return watch.timing(|| check_once(check, options, watch, &mut Vec::new()));
    }
    loop {
        let files = files_in(&check.paths);
        let mut stamps = Vec::from_iter(files.iter().flatten().map(|file| (file.clone(), stamp(file))));
        let status = watch.timing_entry(|| check_once(check, options, watch, &mut stamps));
        complain("Watching for changes; Ctrl-C stops.\n");
        while files_in(&check.paths) == files && stamps.iter().all(|(file, known)| stamp(file) == *known) {
            if watch.budget.check() == Err(Stop::Interrupted) {
                return status;
            }
            std::thread::sleep(POLL);
        }
        complain("\n");
    }
}

/// Adds to `stamps` what the files read.
fn check_once(check: &Check, options: &Options, watch: &Watch, stamps: &mut Vec<(PathBuf, Stamp)>) -> Status {
    let inputs = match files_in(&check.paths)
        .map_err(|message| wrong_call(&message))
        .and_then(|files| read_inputs(&files, options))
    {
        Ok(inputs) => inputs,
        Err(status) => return status,
    };
    let format = if options.json { Format::Json } else { check.format };
    let style = (format == Format::Human).then(|| style(options, &io::stderr()));
    let (mut suites, mut told, mut asserts, mut status) =
        (Vec::<Suite>::new(), HashSet::new(), 0, Status::Success);
    in_order(
        &inputs,
        options,
        |input| inspect(input, style, options, &watch.budget),
        |input, mut inspection| {
            let is_fault = |located: &Located| check.deny_warnings || !located.code.is_warning();
            if inspection.has_wrong_setting {
                status = Status::WrongCall;
            } else if status == Status::Success
                && inspection.found.iter().any(|(located, _)| is_fault(located))
            {
                status = Status::Failure;
            }
            // A file that several others import has its errors told once.
            inspection.found.retain(|(located, _)| !told.contains(located));
            for (located, drawn) in &inspection.found {
                told.insert(located.clone());
                watch.printing(|| match format {
                    Format::Human => complain(drawn),
                    Format::Short => emit(&(located.short() + "\n"), status),
                    Format::Github => emit(&(github(located) + "\n"), status),
                    Format::Json | Format::Junit => {}
                });
            }
            asserts += inspection.asserts;
            stamps.append(&mut inspection.read);
            let found = inspection.found.into_iter().map(|(located, _)| located).collect();
            suites.push(Suite {
                file: input.path.display().to_string(),
                assertions: inspection.assertions,
                found,
            });
            !inspection.was_stopped
        },
    );
    let all = || suites.iter().flat_map(|suite| &suite.found);
    let warnings = all().filter(|located| located.code.is_warning()).count();
    let counts = [(asserts, "assert"), (all().count() - warnings, "error"), (warnings, "warning")]
        .map(|(count, noun)| counted(count, noun));
    watch.printing(|| {
        match format {
            Format::Json => {
                emit(&format!("{}\n", all().map(Located::json).collect::<serde_json::Value>()), status)
            }
            Format::Junit => emit(&junit(&suites, check.deny_warnings), status),
            _ => {}
        }
        complain(&format!("Checked {}: {}.\n", counted(suites.len(), "file"), counts.join(", ")));
    });
    status
}

/// Hands each file's result to `take` in the files' order, for as long as that returns true.
fn in_order(
    inputs: &[Input],
    options: &Options,
    work: impl Fn(&Input) -> Inspection + Sync,
    mut take: impl FnMut(&Input, Inspection) -> bool,
) {
    let cores = options
        .threads
        .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    // Each thread reserves a large stack, for which a capped address space has no room.
    let threads = if address_space_cap().is_some() { 1 } else { cores.min(inputs.len()) };
    let (next, (sender, receiver)) = (AtomicUsize::new(0), channel());
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, if threads > 1 { threads } else { 0 }) {
            let (next, work) = (&next, &work);
            let serve = move || {
                let mut places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&place| place < inputs.len());
                places.try_for_each(|place| sender.send((place, work(&inputs[place]))).ok());
            };
            // Whatever no thread takes is done below.
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).ok();
        }
        let mut early = BTreeMap::new();
        for (place, input) in inputs.iter().enumerate() {
            while !early.contains_key(&place)
                && let Ok((done, inspection)) = receiver.recv()
            {
                early.insert(done, inspection);
            }
            if !take(input, early.remove(&place).unwrap_or_else(|| work(input))) {
                next.store(inputs.len(), Relaxed);
                break;
            }
        }
    });
}
