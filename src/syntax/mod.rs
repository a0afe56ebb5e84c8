//! Reads text into a tree. No pest type leaves this module.

pub mod ast;
mod balance;
pub mod continuation;
mod expressions;
mod format;
mod games;
pub mod highlight;
pub mod keywords;
mod literals;
mod mistakes;
mod reader;
mod statements;
mod steps;
mod tables;
mod thousands;
pub mod tokens;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::diagnostic::{Diagnostic, Source};

/// A browser gives WebAssembly about half a megabyte for its calls, and no way to ask for more.
pub const HAS_SMALL_STACK: bool = cfg!(target_family = "wasm");
/// How deep brackets may nest.
pub const MAX_BRACKET_DEPTH: usize = if HAS_SMALL_STACK { 100 } else { 200 };
/// How deep the tree of one expression may be, which a long chain of operators also adds to.
pub const MAX_EXPRESSION_DEPTH: usize = if HAS_SMALL_STACK { 400 } else { 5_000 };

/// A statement with an error stays in the tree, marked as broken.
pub fn parse(source: &Source) -> (Vec<ast::Statement>, Vec<Diagnostic>) {
    reader::read_program(&source.text, source.base)
}

/// The names that `--set` can replace.
pub fn top_level_lets(text: &str) -> Vec<String> {
    let names = |statement: &ast::Statement| match &statement.kind {
        ast::StatementKind::Let(pattern, _) => pattern.names().into_iter().cloned().collect(),
        ast::StatementKind::Given(conditions) => {
            let mut names = Vec::new();
            conditions.iter().for_each(|condition| condition.operand_names(&mut names));
            names
        }
        ast::StatementKind::Broken(ast::Remains::Variables(names)) => names.clone(),
        _ => Vec::new(),
    };
    reader::read_program(text, 0).0.iter().flat_map(names).map(|name| name.text).collect()
}

/// Names and texts are compared in this form.
pub fn normalized(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

pub use format::formatted;
pub use reader::is_name;
