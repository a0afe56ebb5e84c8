//! Highlighting, hover help, completion and formatting, as JSON.

use serde_json::{Value as Json, json};

use super::offsets::units_in;
use super::workspace::Workspace;
use crate::assist::analysis::Analysis;
use crate::assist::answers::{Candidate, tidied};
use crate::render::html::section;
use crate::syntax::highlight::{self, Shade};

pub fn shades(source: &str) -> Json {
    let mut units = units_in(source);
    let shaded = highlight::shades(source).into_iter().map(|(range, shade)| {
        let class = match shade {
            Shade::Keyword => "keyword",
            Shade::Number => "literal",
            Shade::Text => "text",
            Shade::Faint => "comment",
            Shade::Callee => "callee",
        };
        json!([units(range.start), units(range.end), class])
    });
    shaded.collect()
}

pub fn format(source: &str) -> Json {
    json!(tidied(source))
}

pub fn hover(workspace: Option<&Workspace>, source: &str, offset: usize) -> Json {
    let blank = Analysis::default();
    let current = workspace.filter(|workspace| workspace.source == source);
    let analysis = current.map_or(&blank, |workspace| &workspace.analysis);
    json!(analysis.hover(source, offset).as_ref().map(section))
}

/// Completion comes at every key, and can do with the names from the last run.
pub fn complete(workspace: Option<&Workspace>, source: &str, offset: usize) -> Json {
    let blank = Analysis::default();
    let analysis = workspace.map_or(&blank, |workspace| &workspace.analysis);
    let item = |(label, candidate)| match candidate {
        Candidate::Name => json!({"label": label, "type": "variable"}),
        Candidate::Keyword => json!({"label": label, "type": "keyword"}),
        Candidate::Function(builtin) => {
            let parameters = builtin.heading.strip_prefix(label);
            json!({"label": label, "type": "function", "detail": parameters, "info": builtin.about})
        }
    };
    analysis.completion(source, offset).into_iter().map(item).collect()
}
