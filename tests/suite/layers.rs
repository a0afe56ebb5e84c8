//! Imports between the top-level modules of `src` run one way.

use std::fs;

use crate::support::{assert_no_faults, files_in, repository};

/// Each module and those that it may use, lowest first. `docs/architecture.md` shows the same.
const LAYERS: &[(&str, &[&str])] = &[
    ("math", &[]),
    ("diagnostic", &[]),
    ("document", &[]),
    ("model", &["math"]),
    ("solve", &["math", "model"]),
    ("formats", &["math", "model"]),
    ("syntax", &["math", "diagnostic"]),
    ("eval", &["math", "diagnostic", "document", "model", "solve", "formats", "syntax"]),
    ("render", &["math", "diagnostic", "document", "model", "solve", "formats", "syntax", "eval"]),
    ("library", &["math", "diagnostic", "document", "model", "solve", "formats", "syntax", "eval", "render"]),
    ("facade", &["math", "diagnostic", "model", "solve", "formats", "syntax", "eval", "render", "library"]),
    (
        "cli",
        &[
            "math",
            "diagnostic",
            "document",
            "model",
            "solve",
            "formats",
            "syntax",
            "eval",
            "render",
            "library",
        ],
    ),
];

#[test]
fn no_layer_may_use_a_higher_one() {
    for (height, (layer, allowed)) in LAYERS.iter().enumerate() {
        for used in *allowed {
            assert!(LAYERS[..height].iter().any(|(lower, _)| lower == used), "{layer} may use {used}");
        }
    }
}

#[test]
fn imports_follow_the_layers() {
    let mut faults = Vec::new();
    for file in files_in("src", "rs").iter().filter(|file| !["lib.rs", "main.rs"].contains(&file.as_str())) {
        let layer = file.split(['/', '.']).next().unwrap();
        let Some((_, allowed)) = LAYERS.iter().find(|(name, _)| *name == layer) else {
            faults.push(format!("src/{file} is in no layer"));
            continue;
        };
        for path in fs::read_to_string(repository().join("src").join(file)).unwrap().split("crate::").skip(1)
        {
            let used = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            if used.is_empty() {
                faults.push(format!("src/{file}: write a `use` for each module, not `crate::{{…}}`"));
            } else if used != layer && !allowed.contains(&used) {
                faults.push(format!("src/{file} uses `{used}`, which `{layer}` may not"));
            }
        }
    }
    assert_no_faults(faults);
}
