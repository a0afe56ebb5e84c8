//! `saddle check`: runs files for their diagnostics, several at a time, and reports in order.

mod inspection;
mod watch;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::{io, thread};

use super::arguments::{Check, Format};
use super::console::{complain, emit, tell};
use super::input::{Input, files_in};
use super::memory::address_space_cap;
use super::overlay::Stamps;
use super::{Context, Exit, Status};
use crate::diagnostic::wording::counted;
use crate::eval::limits::STACK_BYTES;
use crate::math::parallel::current_num_threads;
use crate::render::diagnostics::{Located, Suite, github, junit};
use inspection::{Inspection, inspect};

pub(super) fn check(check: &Check, context: &Context) -> Exit {
    if check.watch {
        Ok(watch::watch(check, context))
    } else {
        context.supervisor.timing(|| check_once(check, context, &mut Stamps::new()))
    }
}

/// Checks every file, and adds to `stamps` what they have read.
fn check_once(check: &Check, context: &Context, stamps: &mut Stamps) -> Exit {
    let Context { options, supervisor } = context;
    let inputs = Input::read_all(&files_in(&check.paths)?, options)?;
    let format = if options.json { Format::Json } else { check.format };
    let style = (format == Format::Human).then(|| context.style(&io::stderr()));
    let is_fault = |located: &Located| check.deny_warnings || !located.code.is_warning();
    let mut suites = Vec::new();
    let mut told = HashSet::new();
    let mut asserts = 0;
    let mut status = Status::Success;
    let take = |input: &Input, mut inspection: Inspection| {
        if inspection.has_wrong_setting {
            status = Status::WrongCall;
        } else if inspection.found.iter().any(|(located, _)| is_fault(located)) {
            status = status.max(Status::Failure);
        }
        // A file that several others import has its errors told once.
        inspection.found.retain(|(located, _)| !told.contains(located));
        for (located, drawn) in &inspection.found {
            told.insert(located.clone());
            supervisor.printing(|| match format {
                Format::Human => complain(drawn),
                Format::Short => emit(&(located.short() + "\n"), status),
                Format::Github => emit(&(github(located) + "\n"), status),
                Format::Json | Format::Junit => {}
            });
        }
        asserts += inspection.asserts_run;
        // The earliest stamp counts, so that a change during the check leads to another.
        for (file, stamp) in inspection.stamps {
            stamps.entry(file).or_insert(stamp);
        }
        suites.push(Suite {
            file: input.path.display().to_string(),
            assertions: inspection.assertions,
            found: inspection.found.into_iter().map(|(located, _)| located).collect(),
        });
    };
    inspect_in_order(&inputs, |input| inspect(input, style, context), take);

    let all = || suites.iter().flat_map(|suite| &suite.found);
    let warnings = all().filter(|located| located.code.is_warning()).count();
    let counts = [(asserts, "assert"), (all().count() - warnings, "error"), (warnings, "warning")];
    let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    supervisor.printing(|| {
        match format {
            Format::Json => emit(
                &format!("{}\n", serde_json::Value::from_iter(all().map(Located::json))),
                status,
            ),
            Format::Junit => emit(&junit(&suites, &is_fault), status),
            _ => {}
        }
        tell(&format!("Checked {}: {counts}.", counted(suites.len(), "file")));
    });
    Ok(status)
}

/// Hands each file's result to `take` in the order of the files, up to the first that was stopped.
fn inspect_in_order(
    inputs: &[Input],
    inspect: impl Fn(&Input) -> Inspection + Sync,
    mut take: impl FnMut(&Input, Inspection),
) {
    // Each thread reserves a large stack, for which a capped address space has no room.
    let is_parallel =
        inputs.len() > 1 && address_space_cap().is_none() && current_num_threads() > 1;
    let workers = if is_parallel { current_num_threads().min(inputs.len()) } else { 0 };
    let next = AtomicUsize::new(0);
    let (sender, receiver) = channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            let (next, inspect) = (&next, &inspect);
            let work = move || {
                while let place = next.fetch_add(1, Relaxed)
                    && let Some(input) = inputs.get(place)
                {
                    sender.send((place, inspect(input))).ok();
                }
            };
            // Whatever no thread takes is done below.
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        }
        let mut early = HashMap::new();
        for (place, input) in inputs.iter().enumerate() {
            while !early.contains_key(&place)
                && let Ok((done, inspection)) = receiver.recv()
            {
                early.insert(done, inspection);
            }
            let inspection = early.remove(&place).unwrap_or_else(|| inspect(input));
            let was_stopped = inspection.was_stopped;
            take(input, inspection);
            if was_stopped {
                next.store(inputs.len(), Relaxed);
                break;
            }
        }
    });
}
