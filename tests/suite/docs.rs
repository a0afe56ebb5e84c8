//! Every fenced `game` block in the README and the manual runs, and every link leads somewhere.
//!
//! | Fence | The block |
//! | --- | --- |
//! | `game` | stands alone, and passes without a warning |
//! | `game continued` | is appended to the page's previous block |
//! | `game E302` | earns that code; `continued` may go with it |
//! | `output` | is what the block before it prints; `UPDATE_DOCS=1` rewrites it |
//!
//! A block may load the sheets of `examples/roster`.

use std::fs;
use std::ops::Range;

use crate::support::{Sandbox, assert_no_faults, files_in, repository};

struct Block<'a> {
    line: usize,
    words: Vec<&'a str>,
    body: Range<usize>,
}

fn pages() -> Vec<String> {
    let manual = files_in("docs", "md").into_iter().map(|page| format!("docs/{page}"));
    manual.chain(["README.md".into()]).collect()
}

fn read(page: &str) -> String {
    fs::read_to_string(repository().join(page)).unwrap().replace("\r\n", "\n")
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut open, mut offset) = (Vec::new(), None::<Block>, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let next = offset + line.len();
        if let Some(info) = line.trim_start().strip_prefix("```") {
            match open.take() {
                Some(block) => blocks.push(Block { body: block.body.start..offset, ..block }),
                None => {
                    let words = info.split_whitespace().collect();
                    open = Some(Block { line: index + 1, words, body: next..next });
                }
            }
        }
        offset = next;
    }
    assert!(open.is_none(), "a fence is never closed");
    blocks
}

/// A program built up from a page's blocks, and all that it prints.
#[derive(Clone, Default)]
struct Program {
    source: String,
    printed: String,
}

impl Program {
    /// Runs a block, and gives what the block itself shows: its values, or its diagnostics.
    fn advance(&mut self, flags: &[&str], body: &str) -> Result<String, String> {
        let (before, code) = match flags {
            [] => (Self::default(), None),
            ["continued"] => (self.clone(), None),
            [code] => (Self::default(), Some(code)),
            ["continued", code] => (self.clone(), Some(code)),
            _ => return Err(format!("unknown words in the fence: {flags:?}")),
        };
        let source = before.source + body;
        // An assert keeps a program that only declares games from having them solved.
        let run = Sandbox::copy_of("examples/roster")
            .with("main.game", format!("{source}assert true\n"))
            .saddle(&["main.game"]);
        if let Some(code) = code {
            // A mistake is not carried into the blocks that continue the page.
            let status = if code.starts_with('W') { 0 } else { 1 };
            let is_earned = run.status == Some(status) && run.stderr.contains(code);
            return if is_earned {
                Ok(run.stderr)
            } else {
                Err(format!("expected {code}, but got {run:?}"))
            };
        }
        let own =
            run.stdout.strip_prefix(&before.printed).filter(|_| run.is_clean()).map(String::from);
        *self = Self { source, printed: run.stdout.clone() };
        own.ok_or_else(|| format!("{run:?}"))
    }
}

fn faults_of(page: &str) -> Vec<String> {
    let text = read(page);
    let (mut faults, mut stale, mut program) = (Vec::new(), Vec::new(), Program::default());
    let mut shown = None;
    for Block { line, words, body } in blocks(&text) {
        match (&words[..], shown.take()) {
            (["game", flags @ ..], _) => match program.advance(flags, &text[body]) {
                Ok(output) => shown = Some(format!("{}\n", output.trim_matches('\n'))),
                Err(fault) => faults.push(format!("{page}:{line}: {fault}")),
            },
            (["output"], Some(output)) if output != text[body.clone()] => {
                stale.push((line, body, output))
            }
            (["output"], None) => {
                faults.push(format!("{page}:{line}: follows no working `game` block"))
            }
            _ => {}
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_none() {
        faults.extend(stale.iter().map(|(line, _, output)| {
            format!("{page}:{line}: stale; `UPDATE_DOCS=1 cargo test` would write:\n{output}")
        }));
    } else if !stale.is_empty() {
        let mut text = text.clone();
        for (_, body, output) in stale.into_iter().rev() {
            text.replace_range(body, &output);
        }
        fs::write(repository().join(page), text).unwrap();
    }
    faults
}

#[test]
fn snippets_run_and_print_what_is_shown() {
    assert_no_faults(pages().iter().flat_map(|page| faults_of(page)));
}

#[test]
fn links_lead_to_files() {
    let mut faults = Vec::new();
    for page in pages() {
        let (mut prose, folder) = (read(&page), repository().join(&page).with_file_name(""));
        let bodies: Vec<_> = blocks(&prose).into_iter().map(|block| block.body).collect();
        for body in bodies.into_iter().rev() {
            prose.replace_range(body, "");
        }
        let outside_code: String = prose.split('`').step_by(2).collect();
        for link in outside_code.split("](").skip(1) {
            let target = link.split([')', '#']).next().unwrap();
            if !target.contains("://") && !folder.join(target).exists() {
                faults.push(format!("{page} links to {target}, which does not exist"));
            }
        }
    }
    assert_no_faults(faults);
}
