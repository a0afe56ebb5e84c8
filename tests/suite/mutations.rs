//! Damaged examples get diagnostics, never a panic.

use crate::support::{Sandbox, files_in};

const SCRAPS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "\"", "|", "\n", ",", ":", "=", "-", "0", "..", " none ", " in ",
    "é", "#", ";", " end ", "1/2", "[]", " go ",
];

fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let is_code = |line: &&str| !line.starts_with('#');
    let code = Vec::from_iter(text.lines().filter(is_code)).join("\n");
    let mut pieces =
        Vec::from_iter(code.split_inclusive(|character: char| !character.is_alphanumeric()));
    for _ in 0..random.usize(1..3) {
        let (place, other) = (random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
        match random.usize(0..4) {
            0 => pieces[place] = "",
            1 => pieces[place] = other,
            2 => pieces.insert(place, other),
            _ => pieces.insert(place, SCRAPS[random.usize(..SCRAPS.len())]),
        }
    }
    pieces.concat()
}

#[test]
fn mutated_examples_never_panic() {
    let mut random = fastrand::Rng::with_seed(10);
    let mut sandbox = Sandbox::copy_of("examples");
    for file in files_in("examples", "game") {
        let text = sandbox.read(&file);
        for _ in 0..6 {
            sandbox = sandbox.with("mutant.game", mutated(&text, &mut random));
            for arguments in [&["run", "--timeout", "0.3"][..], &["fmt", "--check"]] {
                let run = sandbox.saddle(&[arguments, &["mutant.game"]].concat());
                let is_sound = matches!(run.status, Some(0 | 1))
                    && !run.stderr.contains("panicked")
                    && !run.stderr.contains("E504");
                assert!(is_sound, "{}\n{run:?}", sandbox.read("mutant.game"));
            }
        }
    }
}
