//! Paths, names and sheets from the files that built-ins read.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result, Span, error};
use crate::eval::games::Labels;
use crate::eval::{Call, Parameter, Subject, Value};
use crate::formats::sheets::{Cause, Choice, Encoding, Fault, Format, Hints, Sheet};
use crate::math::decimal::parse_number;
use crate::syntax::normalized;

/// Gives the path, and its extension in lower case.
pub fn path_argument(call: &Call, parameter: impl Parameter) -> Result<(PathBuf, String)> {
    let path = call.machine.path(call.get(parameter, Value::text)?, call.span);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok((path, extension))
}

pub fn stem(path: &Path) -> String {
    normalized(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// A name that is plainly a number becomes one, as in a table's header.
pub fn label(name: &str) -> Value {
    let number = parse_number(name).ok().filter(|number| number.to_string() == name);
    number.map_or_else(|| normalized(name).into(), Value::from)
}

pub fn labels(names: &[String]) -> Labels {
    let labels: Labels = names.iter().map(|name| label(name)).collect();
    // Normalising can make two names one.
    if labels.len() == names.len() {
        labels
    } else {
        names.iter().map(|name| name.as_str().into()).collect()
    }
}

/// Reads the parameter `encoding:`.
pub fn encoding(call: &Call) -> Result<Option<&'static Encoding>> {
    call.optional("encoding", |label, role| {
        let label = label.text(role)?;
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            error!(BadValue, "there is no encoding called `{label}`")
                .help("give a label of the web's, such as `utf-8`, `windows-1251` or `shift_jis`")
        })
    })
}

/// Refuses the first of the `parameters` that is given. `files` says what it applies to.
pub fn refuse_given(call: &Call, parameters: &[&str], files: &str) -> Result<()> {
    match parameters.iter().find(|&&parameter| !call.is_absent(parameter)) {
        Some(&given) => {
            Err(call.blame(given, error!(NotApplicable, "`{given}` applies only to {files}")))
        }
        None => Ok(()),
    }
}

/// The built-in must take the path as its first argument, and have the parameters `sheet:` and
/// `encoding:`.
pub fn read_sheet(call: &mut Call, path: &Path, format: Format) -> Result<Sheet> {
    let chosen = call.optional("sheet", |value, role| match value {
        Value::Text(name) => Ok(Choice::Name(name.to_string())),
        Value::Number(_) => value.count(role).map(Choice::Number),
        _ => Err(value.mismatch(role, "a name or a number")),
    })?;
    let hints = Hints { sheet: chosen, encoding: encoding(call)? };
    let bytes = call.machine.read(path).map_err(|error| call.blame(Subject, error))?;
    Sheet::read(&bytes, format, &hints, call.budget()).map_err(|fault| match fault.cause {
        Cause::Choice if hints.sheet.is_some() => {
            call.blame("sheet", error!(BadValue, "{}", fault.message).maybe_help(fault.help))
        }
        _ => fault_error(call, Some(path), fault),
    })
}

/// Points into the file at `path` if the fault has a place there, and otherwise at the first
/// argument.
pub fn fault_error(call: &mut Call, path: Option<&Path>, fault: Fault) -> Diagnostic {
    let error = match fault.cause {
        Cause::Stopped(stop) => return stop.into(),
        Cause::TooLarge => error!(TooLarge, "{}", fault.message),
        Cause::Encoding => error!(Encoding, "{}", fault.message),
        Cause::Contents | Cause::Choice if path.is_some() => error!(Format, "{}", fault.message),
        Cause::Contents | Cause::Choice => error!(BadValue, "{}", fault.message),
    }
    .maybe_help(fault.help);
    let mut marks = fault.marks.into_iter();
    let (Some(path), Some((place, remark))) = (path, marks.next()) else {
        return call.blame(Subject, error);
    };
    match call.machine.add_source(&path.display().to_string(), Path::new(""), fault.text) {
        Ok(source) => marks
            .fold(
                error.at(Span::new(source.base, place)).remark(remark),
                |error, (place, remark)| error.related(Span::new(source.base, place), remark),
            )
            .related(call.span, "loaded here"),
        Err(error) => error,
    }
}

/// Warns of each other way in which the sheet could have been read.
pub fn warn_of(call: &mut Call, path: Option<&Path>, doubts: impl IntoIterator<Item = Fault>) {
    for doubt in doubts {
        let mut warning = fault_error(call, path, doubt);
        warning.code = Code::Ambiguous;
        call.machine.report(&warning);
    }
}
