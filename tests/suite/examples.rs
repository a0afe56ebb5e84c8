//! Every example prints its answer and asserts it.

use crate::support::{Sandbox, assert_no_faults, files_in};

#[test]
fn examples_pass_check() {
    Sandbox::copy_of("examples")
        .saddle(&["check", "--deny-warnings", "."])
        .assert_ends(0, "0 errors");
}

#[test]
fn examples_print_and_assert() {
    let sandbox = Sandbox::copy_of("examples");
    assert_no_faults(files_in("examples", "game").iter().filter_map(|file| {
        let run = sandbox.saddle(&["run", file]);
        if !run.is_clean() {
            Some(format!("examples/{file}: {run:?}"))
        } else if run.stdout.trim().is_empty() {
            Some(format!("examples/{file} prints nothing"))
        } else if !sandbox.read(file).lines().any(|line| line.trim_start().starts_with("assert ")) {
            Some(format!("examples/{file} asserts nothing"))
        } else {
            None
        }
    }));
}

#[test]
fn the_army_shows_each_share_beside_its_unit() {
    let run = Sandbox::copy_of("examples").saddle(&["army.game"]);
    let rows: Vec<Vec<_>> =
        run.printed().lines().map(|line| line.split_whitespace().collect()).collect();
    for share in [["knights", "14/37"], ["archers", "10/37"], ["flyers", "13/37"]] {
        assert!(rows.iter().any(|row| row.starts_with(&share)), "{run:?}");
    }
}
