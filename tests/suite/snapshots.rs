//! What a person reads, stored beside the source that causes it.

use crate::support::{Run, Sandbox, files_in};

/// Each `NAME.game` in the folder has a `NAME.snap` next to it.
fn snapshot_each(folder: &str, shown: impl Fn(&str, Run) -> String) {
    let (sandbox, mut settings) = (Sandbox::copy_of(folder), insta::Settings::clone_current());
    settings.set_snapshot_path(crate::support::repository().join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for file in files_in(folder, "game").iter().filter(|file| !file.contains('/')) {
        let output = shown(file, sandbox.saddle(&["run", file]));
        let snapshot = format!("{}\n----- output -----\n\n{output}", sandbox.read(file));
        insta::assert_snapshot!(file.trim_end_matches(".game"), snapshot);
    }
}

#[test]
fn mistakes() {
    snapshot_each("tests/mistakes", |file, run| {
        assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.is_empty(), "{file}: {run:?}");
        run.stderr
    });
}

#[test]
fn printing() {
    snapshot_each("tests/printing", |file, run| {
        assert!(run.is_clean(), "{file}: {run:?}");
        run.stdout
    });
}
