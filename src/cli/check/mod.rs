//! `saddle check`: runs files for their diagnostics, several at a time, and reports in order.

mod inspection;
mod repository;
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
use crate::diagnostic::Code;
use crate::diagnostic::wording::{counted, grouped};
use crate::eval::limits::STACK_BYTES;
use crate::math::parallel::current_num_threads;
use crate::render::diagnostics::{Located, Suite, github, junit};
use inspection::{Inspection, inspect};
use repository::Repository;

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
    let mut repository = Repository::around_working_directory();
    let mut checked = 0;
    let mut asserts = 0;
    let mut status = Status::Success;
    let take = |input: &Input, mut inspection: Inspection| {
        if inspection.has_wrong_setting {
            status = Status::WrongCall;
        } else if inspection.found.iter().any(|(located, _)| is_fault(located)) {
            status = status.max(Status::Failure);
        }
        // A file that several others import has its errors told once.
        let mut fault_of = |located: &Located| fault(repository.renamed(located.clone()), format);
        inspection.found.retain(|(located, _)| !told.contains(&fault_of(located)));
        told.extend(inspection.found.iter().map(|(located, _)| fault_of(located)));
        for (located, drawn) in &inspection.found {
            supervisor.printing(|| match format {
                Format::Human => complain(drawn),
                Format::Short => emit(&(located.short() + "\n"), status),
                Format::Github => {
                    emit(&(github(&repository.renamed(located.clone())) + "\n"), status)
                }
                Format::Json | Format::Junit => {}
            });
        }
        checked += usize::from(!inspection.was_skipped);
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
            Format::Junit => {
                emit(&junit(&suites, &is_fault, &mut |file| repository.name(file)), status)
            }
            _ => {}
        }
        let part = if checked < inputs.len() { grouped(checked) + " of " } else { String::new() };
        tell(&format!("Checked {part}{}: {counts}.", counted(inputs.len(), "file")));
    });
    Ok(status)
}

/// Drops from a diagnostic what depends on the way by which its file was reached.
fn fault(mut located: Located, format: Format) -> Located {
    // The message spells out a path, which the place determines.
    if located.code == Code::File {
        located.message.clear();
    }
    // An annotation marks one place, whichever file led there.
    if format == Format::Github {
        located.labels.clear();
    }
    located
}

/// Hands each file's result to `take` in the order of the files.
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
            take(input, early.remove(&place).unwrap_or_else(|| inspect(input)));
        }
    });
}
