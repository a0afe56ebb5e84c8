//! The programs in `tests/programs` hold their own asserts.

use crate::support::{Sandbox, assert_no_faults, files_in};

#[test]
fn programs_pass_their_asserts() {
    let sandbox = Sandbox::copy_of("tests/programs");
    // Subfolders hold the files that programs import or load.
    let programs =
        files_in("tests/programs", "game").into_iter().filter(|file| !file.contains('/'));
    assert_no_faults(programs.filter_map(|file| {
        let run = sandbox.saddle(&["run", &file]);
        (!run.is_clean() || !run.stdout.is_empty())
            .then(|| format!("tests/programs/{file}: {run:?}"))
    }));
}
