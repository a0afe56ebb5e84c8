//! `saddle new`: writes a commented file to start from.

use std::io::ErrorKind;
use std::path::Path;

use super::arguments::GameKind;
use super::console::tell;
use super::{Exit, Status};
use crate::eval::write_error;
use crate::facade::Disk;

pub(super) fn new(name: &Path, kind: GameKind) -> Exit {
    let text = match kind {
        GameKind::Strategic => include_str!("strategic.game"),
        GameKind::Balance => include_str!("balance.game"),
        GameKind::Sequential => include_str!("sequential.game"),
        GameKind::Coalition => include_str!("coalition.game"),
        GameKind::Combinatorial => include_str!("combinatorial.game"),
        GameKind::Repeated => include_str!("repeated.game"),
    };
    let path = if name.extension().is_some_and(|extension| extension == "game") {
        name.into()
    } else {
        name.with_added_extension("game")
    };
    Disk::create(&path, text.as_bytes()).map_err(|failure| match failure.kind() {
        ErrorKind::AlreadyExists => format!("{} exists already, and is left alone", path.display()),
        _ => write_error(&path, &failure).message.clone(),
    })?;
    tell(&format!("Wrote {0}. Run it with `saddle {0}`.", path.display()));
    Ok(Status::Success)
}
