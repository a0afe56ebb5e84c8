//! Holds the names by which built-ins read their arguments to their signatures.
//!
//! Running the examples shows this for most names, but not for those on the path to an error.

use std::fs;

use crate::support::{assert_no_faults, files_in, repository};

const READERS: [&str; 5] = [".get(", ".value(", ".optional(", ".is_absent(", ".blame("];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The function and the parameters of each `Builtin::new("name(a, b)", function)`.
fn declarations(code: &str) -> Vec<(&str, Vec<&str>)> {
    let declarations = code.split("Builtin::new(").skip(1).filter_map(|text| {
        let (signature, rest) = text.split_once('"')?.1.split_once('"')?;
        Some((words(rest).next()?, words(signature).skip(1).collect()))
    });
    declarations.collect()
}

fn names_read(function: &str) -> Vec<String> {
    let dense: String = function.split_whitespace().collect();
    let after_call = dense.split("call").skip(1);
    let argument =
        after_call.filter_map(|text| READERS.iter().find_map(|reader| text.strip_prefix(reader)));
    argument.filter_map(|text| Some(text.strip_prefix('"')?.split('"').next()?.into())).collect()
}

#[test]
fn arguments_are_read_by_the_names_in_their_signatures() {
    let folder = repository().join("src/library");
    let files = files_in("src/library", "rs");
    let texts =
        Vec::from_iter(files.iter().map(|file| fs::read_to_string(folder.join(file)).unwrap()));
    let everywhere = Vec::from_iter(texts.iter().flat_map(|code| declarations(code)));
    let (mut faults, mut reads) = (Vec::new(), 0);
    for (file, code) in files.iter().zip(&texts) {
        let here = declarations(code);
        for function in code.split("fn ").skip(1) {
            let own = Vec::from_iter(
                here.iter().filter(|(name, _)| words(function).next() == Some(name)),
            );
            for name in names_read(function) {
                reads += 1;
                let declares =
                    |(_, parameters): &(&str, Vec<&str>)| parameters.contains(&name.as_str());
                // A helper may serve any built-in.
                if !own.iter().copied().all(declares) || !everywhere.iter().any(declares) {
                    faults
                        .push(format!("src/library/{file} reads `{name}`, which is not declared"));
                }
            }
        }
    }
    assert!(reads > 100, "only {reads} reads were recognised");
    assert_no_faults(faults);
}
