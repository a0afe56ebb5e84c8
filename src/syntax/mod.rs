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

/// What a file offers to `--set`.
pub struct Outline {
    pub lets: Vec<String>,
    /// These stand in a `given`, and are letters unless they are defined.
    pub given: Vec<String>,
    /// Each path says whether the file gets a name with `as`.
    pub imports: Vec<(String, bool)>,
}

impl Outline {
    pub fn read(text: &str) -> Self {
        Self::of(&reader::read_program(text, 0).0)
    }

    pub fn of(statements: &[ast::Statement]) -> Self {
        let (mut lets, mut given, mut imports) = (Vec::new(), Vec::new(), Vec::new());
        for statement in statements {
            match &statement.kind {
                ast::StatementKind::Let(pattern, _) => {
                    lets.extend(pattern.names().into_iter().cloned())
                }
                ast::StatementKind::Broken(ast::Remains::Variables(names)) => {
                    lets.extend(names.clone())
                }
                ast::StatementKind::Given(conditions) => {
                    conditions.iter().for_each(|condition| condition.operand_names(&mut given));
                }
                ast::StatementKind::Import(path, name) => {
                    imports.push((path.text.clone(), name.is_some()))
                }
                _ => {}
            }
        }
        let [lets, given] =
            [lets, given].map(|names| names.into_iter().map(|name| name.text).collect());
        Self { lets, given, imports }
    }
}

/// Names and texts are compared in this form.
pub fn normalized(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

pub use format::formatted;
pub use reader::is_name;
