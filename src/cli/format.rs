//! `saddle fmt`: rewrites files in the one style, or shows what would change.

use std::io;
use std::time::Duration;

use itertools::Itertools;
use similar::TextDiff;

use super::arguments::FormatArguments;
use super::console::{complain, emit, emit_bytes, tell, tell_error};
use super::input::{Input, files_in, write_file};
use super::{Context, Exit, Status};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Sources};
use crate::formats::text::{decode, encode_like};
use crate::render::diagnostics::human;
use crate::render::{harmless, one_line};
use crate::syntax::formatted;

/// After this long, a difference that is not the shortest will do.
const DIFF_TIME: Duration = Duration::from_secs(1);

pub(super) fn format(arguments: &FormatArguments, context: &Context) -> Exit {
    let inputs: Vec<_> =
        files_in(&arguments.paths)?.iter().map(|file| Input::read(file)).try_collect()?;
    if let Some(data) = inputs.iter().find(|input| input.source.is_none()) {
        return Err(format!(
            "{} is a data file, and `fmt` is for .game files",
            data.path.display()
        ));
    }
    let results = inputs.iter().map(|input| format_file(input, arguments, context)).collect_vec();
    let changed = results.iter().filter(|&&differs| differs == Some(true)).count();
    let failed = results.iter().filter(|differs| differs.is_none()).count();
    if !inputs.iter().all(Input::is_piped) {
        let verb = if arguments.check { "would change" } else { "changed" };
        let left = if failed == 0 {
            String::new()
        } else {
            format!(", {failed} left alone because of errors")
        };
        tell(&format!("Read {}: {changed} {verb}{left}.", counted(inputs.len(), "file")));
    }
    Ok(if failed > 0 || arguments.check && changed > 0 { Status::Failure } else { Status::Success })
}

/// Says whether the file differs from its formatted text. It gives `None` after telling an error.
fn format_file(input: &Input, arguments: &FormatArguments, context: &Context) -> Option<bool> {
    let name = input.path.display().to_string();
    let bytes = input.source.as_ref()?;
    if let Err(stop) = context.supervisor.budget.check() {
        tell_error(&format!("{name} was not formatted: {}", Diagnostic::from(stop).message));
        return None;
    }
    let text = decode(bytes)
        .map_err(|fault| tell_error(&format!("{name}:{}: {}", fault.line, fault.message)))
        .ok()?;
    let mut sources = Sources::default();
    let source = sources.add(name.clone(), "".into(), text, 0).expect("a file is far below 4 GB");
    let draw = |error| complain(&(human(&error, &sources, context.style(&io::stderr())) + "\n"));
    let text = formatted(&source.text).map_err(|errors| errors.into_iter().for_each(draw)).ok()?;
    let differs = text != source.text;
    if arguments.check {
        let name = one_line(&name);
        let difference = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&source.text, &text);
        emit(
            &harmless(&difference.unified_diff().header(&name, &name).to_string()),
            Status::Failure,
        );
    } else if input.is_piped() {
        emit_bytes(&encode_like(bytes, &text), Status::Success);
    } else if differs {
        write_file(&input.path, &encode_like(bytes, &text))
            .map_err(|message| tell_error(&message))
            .ok()?;
    }
    Some(differs)
}
