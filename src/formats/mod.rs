//! Files of other programs: bytes to models and back.

pub mod efg;
pub mod gambit;
pub mod nfg;
pub mod sheets;
pub mod text;

use std::ops::Range;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    pub message: String,
    /// The range counts bytes of the decoded text.
    pub range: Range<usize>,
    pub help: Option<String>,
}

impl FormatError {
    fn new(message: impl Into<String>, range: Range<usize>) -> Self {
        Self { message: message.into(), range, help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Whether the path's extension names one of the formats that `load` reads.
pub fn is_data_file(path: &std::path::Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    extension == "nfg" || extension == "efg" || sheets::Format::of(path).is_some()
}
