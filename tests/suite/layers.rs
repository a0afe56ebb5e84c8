//! Holds `src` to the shape that `docs/architecture.md` describes.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{assert_no_faults, files_in, repository};

/// Each module and those that it may use, lowest first.
type Order = &'static [(&'static str, &'static str)];

const LAYERS: Order = &[
    ("math", ""),
    ("diagnostic", ""),
    ("document", ""),
    ("model", "math"),
    ("solve", "math model"),
    ("formats", "math diagnostic model"),
    ("syntax", "math diagnostic"),
    ("eval", "math diagnostic document model solve formats syntax"),
    ("render", "math diagnostic document syntax eval"),
    ("library", "math diagnostic document model solve formats syntax eval render"),
    ("facade", "math diagnostic document model solve formats syntax eval render library"),
    ("assist", "diagnostic document formats syntax eval library"),
    ("web", "math diagnostic document formats syntax eval render library facade assist"),
    ("cli", "math diagnostic document formats syntax eval render library facade assist"),
];

const SOLVERS: Order = &[
    ("checked", ""),
    ("strategic", "checked"),
    ("combinatorial", "checked"),
    ("coalition", "checked strategic"),
    ("sequential", "checked strategic"),
    ("balance", "checked strategic"),
    ("evolution", "checked strategic"),
    ("repeated", "checked strategic"),
];

const TOPICS: Order = &[
    ("shared", ""),
    ("strategic", "shared"),
    ("combinatorial", "shared"),
    ("coalition", "shared strategic"),
    ("sequential", "shared strategic"),
    ("balance", "shared strategic"),
    ("repeated", "shared strategic"),
    ("any_game", "shared strategic combinatorial coalition sequential balance repeated"),
    ("general", "shared strategic combinatorial coalition sequential any_game"),
];

struct SourceFile {
    name: String,
    /// The file's module, from the root of the crate.
    module: Vec<String>,
    /// The text without its tests.
    code: String,
}

fn sources() -> Vec<SourceFile> {
    let read = |name: String| {
        let text = fs::read_to_string(repository().join("src").join(&name)).unwrap();
        let path = name.trim_end_matches(".rs").trim_end_matches("/mod");
        SourceFile {
            module: path.split('/').map(String::from).collect(),
            code: text.split("#[cfg(test)]\nmod tests {").next().unwrap().into(),
            name,
        }
    };
    // The Python package is a crate of its own, which sees only the public API.
    let is_product = |name: &String| {
        name != "lib.rs"
            && name != "main.rs"
            && !name.contains("/tests")
            && !name.starts_with("python/")
    };
    files_in("src", "rs").into_iter().filter(is_product).map(read).collect()
}

/// Reads the path that `text` starts with, giving one path for each item in its braces.
fn expand(prefix: Vec<String>, text: &mut &str) -> Vec<Vec<String>> {
    *text = text.trim_start();
    if let Some(inside) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        *text = inside;
        loop {
            paths.extend(expand(prefix.clone(), text));
            let (_, rest) = text.split_at(text.find([',', '}']).unwrap());
            *text = &rest[1..];
            if rest.starts_with('}') {
                return paths;
            }
        }
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap();
    let (word, rest) = text.split_at(end);
    let mut path = prefix;
    match word {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(word.into()),
    }
    *text = rest.trim_start_matches("::");
    if rest.starts_with("::") { expand(path, text) } else { vec![path] }
}

impl SourceFile {
    /// Every path that starts with `crate` or `super`, from the root of the crate.
    fn paths(&self) -> BTreeSet<Vec<String>> {
        let starts = self.code.match_indices("crate::").chain(self.code.match_indices("super::"));
        starts
            .filter(|&(place, _)| !self.code[..place].ends_with("::"))
            .flat_map(|(place, _)| expand(self.module.clone(), &mut &self.code[place..]))
            .collect()
    }
}

/// The imports between the modules directly under `parent` that `order` does not allow.
fn faults(parent: &[&str], order: Order) -> Vec<String> {
    let child = |path: &[String]| {
        path.get(parent.len()).filter(|_| path[..parent.len()] == *parent).cloned()
    };
    let mut faults = Vec::new();
    for file in sources() {
        let Some(user) = child(&file.module) else { continue };
        let Some((_, allowed)) = order.iter().find(|(name, _)| *name == user) else {
            faults.push(format!("src/{} is in a module that this test does not know", file.name));
            continue;
        };
        for used in BTreeSet::from_iter(file.paths().iter().filter_map(|path| child(path))) {
            // `solve` itself holds the types that all its folders return.
            let is_common = parent == ["solve"] && !order.iter().any(|(name, _)| *name == used);
            if used != user
                && !used.is_empty()
                && !is_common
                && !allowed.split(' ').any(|name| name == used)
            {
                faults.push(format!("src/{} uses `{used}`, which `{user}` may not", file.name));
            }
        }
    }
    faults
}

#[test]
fn the_tables_allow_no_circle() {
    for order in [LAYERS, SOLVERS, TOPICS] {
        for (height, (module, allowed)) in order.iter().enumerate() {
            for used in allowed.split_whitespace() {
                let is_lower = order[..height].iter().any(|(lower, _)| *lower == used);
                assert!(is_lower, "{module} may use {used}");
            }
        }
    }
}

#[test]
fn imports_run_one_way() {
    let faults = [faults(&[], LAYERS), faults(&["solve"], SOLVERS), faults(&["library"], TOPICS)];
    assert_no_faults(faults.concat());
}

#[test]
fn paths_are_read_through_braces_and_super() {
    let file = SourceFile {
        name: String::new(),
        module: ["a", "b", "c"].map(String::from).into(),
        code: "use super::super::{d as e, f::{g, h}};\ncrate::i::j()".into(),
    };
    let paths = Vec::from_iter(file.paths().iter().map(|path| path.join("::")));
    assert_eq!(paths, ["a::d", "a::f::g", "a::f::h", "i::j"]);
}

/// Each file under `folder` whose code holds one of the `banned` texts.
fn holding(folder: &str, banned: &[&str]) -> Vec<String> {
    let files = sources().into_iter().filter(|file| file.name.starts_with(folder));
    let fault = |file: SourceFile| {
        let text = banned.iter().find(|text| file.code.contains(**text))?;
        Some(format!("src/{} holds `{text}`", file.name))
    };
    files.filter_map(fault).collect()
}

#[test]
fn math_and_render_know_no_kind_of_game() {
    assert_no_faults(holding(
        "math",
        &["player", "Player", "payoff", "Payoff", "coalition", "Nash"],
    ));
    assert_no_faults(holding("render", &["Game::", "Strategic", "Sequential", "Coalitional"]));
}

#[test]
fn no_control_flow_reads_a_message() {
    assert_no_faults(holding(
        "",
        &["message.contains(", "message.starts_with(", "message.ends_with("],
    ));
}

#[test]
fn checkers_stand_apart_from_solvers() {
    let outside = |file: &SourceFile| !file.module.iter().any(|name| name == "check");
    let misplaced = sources().into_iter().filter(outside).filter(|file| {
        file.code.lines().any(|line| line.starts_with("impl") && line.contains(" Claim<"))
    });
    assert_no_faults(misplaced.map(|file| format!("src/{} holds a checker", file.name)));
}
