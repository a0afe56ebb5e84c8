//! `saddle new`: writes a commented file to start from.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Status;
use super::arguments::Kind;
use super::console::{complain, wrong_call};
use crate::eval::file_error;
use crate::render::one_line;

pub(super) fn new(name: &Path, kind: Kind) -> Status {
    let text = match kind {
        Kind::Strategic => include_str!("strategic.game"),
        Kind::Balance => include_str!("balance.game"),
        Kind::Sequential => include_str!("sequential.game"),
        Kind::Coalition => include_str!("coalition.game"),
        Kind::Combinatorial => include_str!("combinatorial.game"),
        Kind::Repeated => include_str!("repeated.game"),
    };
    let path = if name.extension().is_some_and(|extension| extension == "game") {
        name.into()
    } else {
        name.with_added_extension("game")
    };
    match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => {
            complain(&format!(
                "Wrote {0}. Run it with `saddle {0}`.\n",
                one_line(&path.display().to_string())
            ));
            Status::Success
        }
        Err(failure) if failure.kind() == ErrorKind::AlreadyExists => {
            wrong_call(&format!("{} exists already, and is left alone", path.display()))
        }
        Err(failure) => wrong_call(&file_error("write", &path, &failure).message),
    }
}
