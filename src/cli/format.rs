//! `saddle fmt`: rewrites files in the one style, or shows what would change.

use std::io;
use std::path::Path;

use similar::TextDiff;

use super::Status;
use super::arguments::{FormatArguments, Options};
use super::console::{complain, emit, style, write_atomically, wrong_call};
use super::run::Input;
use super::walk::files_in;
use crate::diagnostic::Sources;
use crate::diagnostic::wording::counted;
use crate::eval::file_error;
use crate::formats::text::{decode, encode_like};
use crate::render::diagnostics::human;
use crate::render::{harmless, one_line};
use crate::syntax::formatted;

pub(super) fn format(arguments: &FormatArguments, options: &Options) -> Status {
    let inputs = files_in(&arguments.paths)
        .and_then(|files| files.iter().map(|file| Input::read(file)).collect::<Result<Vec<_>, _>>());
    let inputs = match inputs {
        Ok(inputs) => inputs,
        Err(message) => return wrong_call(&message),
    };
    if let Some(data) = inputs.iter().find(|input| input.source().is_none()) {
        return wrong_call(&format!("{} is a data file, and `fmt` is for .game files", data.path.display()));
    }
    let (mut changed, mut failed) = (0, 0);
    for input in &inputs {
        match format_file(input, arguments.check, options) {
            Ok(differs) => changed += usize::from(differs),
            Err(complaint) => {
                complain(&complaint);
                failed += 1;
            }
        }
    }
    let verb = if arguments.check { "would change" } else { "changed" };
    let left = if failed == 0 { String::new() } else { format!(", {failed} left alone for errors") };
    if !inputs.iter().all(Input::is_piped) {
        complain(&format!("Read {}: {changed} {verb}{left}.\n", counted(inputs.len(), "file")));
    }
    if failed > 0 || arguments.check && changed > 0 { Status::Failure } else { Status::Success }
}

/// Whether it differs from its formatted text, or else what to say.
fn format_file(input: &Input, only_checks: bool, options: &Options) -> Result<bool, String> {
    let (name, bytes, mut sources) =
        (input.path.display().to_string(), input.source().unwrap_or_default(), Sources::default());
    let failure = |message: &str| format!("error: {}\n", one_line(message));
    let text =
        decode(bytes).map_err(|fault| failure(&format!("{name}:{}: {}", fault.line, fault.message)))?;
    let source = sources
        .add(name.clone(), Path::new("").into(), text, 0)
        .ok_or_else(|| failure("the file is too large"))?;
    let drawn = |error| human(&error, &sources, style(options, &io::stderr())) + "\n";
    let text = formatted(&source).map_err(|errors| String::from_iter(errors.into_iter().map(drawn)))?;
    let differs = text != source.text;
    if only_checks && differs {
        let difference =
            TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&source.text, &text);
        emit(
            &harmless(&difference.unified_diff().header(&one_line(&name), &one_line(&name)).to_string()),
            Status::Failure,
        );
    } else if input.is_piped() && !only_checks {
        emit(&text, Status::Success);
    } else if differs {
        write_atomically(&input.path, &encode_like(bytes, &text))
            .map_err(|fault| failure(&file_error("write", &input.path, &fault).message))?;
    }
    Ok(differs)
}
