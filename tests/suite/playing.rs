//! `saddle play`, fed through a pipe. `tests/repl.rs` plays at a terminal.

use crate::support::{Run, Sandbox};

const GAMES: &str = "
    game race(n) {
      players a, b
      play { go turn(a, b, n) }
      stage turn(mover, other, left) {
        mover chooses take in 1..min(left, 3)
        if take == left { pay {(mover): 1, (other): -1} } else { go turn(other, mover, left - \
                     take) }
      }
    }
    game guess {
      players hider, seeker
      play {
        chance secret: walrus, heron seen by hider
        if secret == walrus { chance sea: fog } else { chance sky: fog }
        seeker chooses answer: quit, stay
        pay if secret == walrus then 1 else -1
      }
    }
    game rps { rock beats scissors; scissors beats paper; paper beats rock }
";

fn play(arguments: &[&str], lines: &str) -> Run {
    let sandbox = Sandbox::new().with("g.game", GAMES);
    Run::of(sandbox.command(&[&["play", arguments[0], "g.game"], &arguments[1..]].concat()), lines)
}

#[test]
fn a_won_game_is_never_lost() {
    let mut random = fastrand::Rng::with_seed(8);
    let stalks = r#"hackenbush([[0, 1, "red"], [1, 2, "blue"], [0, 3, "red"], [3, 4, "blue"], [0, 5, "blue"]])"#;
    let won: [(&[&str], &str); 8] = [
        (&["nim(1, 3, 5, 7)"], "Saddle wins."),
        (&["nim(1, 3, 5, 7)", "--misere"], "Saddle wins."),
        (&["nim(3, 4, 5)", "--as", "second"], "Saddle wins."),
        (&["octal(\"0.77\", 9) + wythoff(2, 3) + nim(7)", "--as", "second"], "Saddle wins."),
        (&["moore(2, [3, 5, 6, 7])"], "Saddle wins."),
        (&[stalks, "--as", "left"], "Saddle wins."),
        (&["race(12)"], "You get -1"),
        (&["race(13)", "--as", "b"], "You get -1"),
    ];
    for (arguments, ending) in won {
        for seed in ["1", "2", "3", "4"] {
            // A number that is too large is refused, and the next line is tried.
            let lines = String::from_iter((0..200).map(|_| format!("{}\n", random.usize(1..7))));
            let run = play(&[arguments, &["--seed", seed]].concat(), &lines);
            assert!(
                run.printed().lines().last().unwrap().contains(ending),
                "{arguments:?}: {run:?}"
            );
        }
    }
}

#[test]
fn hints_win_and_slips_ask_again() {
    let run = play(&["nim(1, 2)"], "undo\ntake 5\n\n9\nhint\n2 from 2\nquit\n");
    for said in [
        "no move to take back",
        "not a legal move",
        "from 1 to 3",
        "You can win: take 1 from the heap of 2",
    ] {
        assert!(run.printed().contains(said), "{said}: {run:?}");
    }
    let run = play(&["nim(2, 3)"], "3 from 2\n1 from 2\nundo\nTake 1 from 3\n");
    assert_eq!(run.printed().matches("\nnim(2, 3)\n").count(), 2, "{run:?}");
    assert!(run.printed().contains("facing nim(2, 2)"), "{run:?}");
}

#[test]
fn nothing_hidden_shows_before_the_end() {
    let before_moving = |seed: &str| {
        play(&["guess", "--as", "seeker", "--seed", seed], ":quit\n").printed().to_string()
    };
    let ending = |seed: &str| {
        play(&["guess", "--as", "seeker", "--seed", seed], "quit\n").printed().contains("You get 1")
    };
    let seeds = ["1", "2", "3", "4", "5", "6"];
    assert!(seeds.iter().any(|seed| ending(seed)) && !seeds.iter().all(|seed| ending(seed)));
    assert!(seeds.iter().all(|seed| before_moving(seed) == before_moving("1")));
    assert!(before_moving("1").contains("fog") && !before_moving("1").contains("walrus"));
}

#[test]
fn rounds_repeat_with_their_seed() {
    let rounds = |seed| play(&["rps", "--seed", seed], &"rock\n".repeat(12));
    assert!(rounds("1") == rounds("1") && rounds("1") != rounds("2"));
    assert!(rounds("1").printed().contains("in 12 rounds"));
}

#[test]
fn what_cannot_be_played_is_refused() {
    play(&["voting([1, 1], 2)"], "").assert_ends(1, "no moves to play");
    play(&["rps", "--misere"], "").assert_ends(1, "only to a position");
    play(&["race(3)", "--as", "c"], "").assert_ends(1, "`c` is not a player");
    play(&["race"], "").assert_ends(1, "call it");
}

#[test]
fn a_board_is_drawn_and_a_name_comes_before_a_number() {
    let games = "
        game row(n) {
          options = {(k): row(n - k) for k in [3, 1] if k <= n}
          show = [repeat([\"o\"], n)]
        }
        game alike(n) { options = {1: nim(0), \"1\": nim(n)} }
        game stuck { endless draws; options = {pass: stuck} }
        game drift {
          players sailor
          endless draws
          play { go sea(0) }
          stage sea(day) { show \"day {day}\"; sailor chooses act: row, sleep; go calm }
          stage calm { go calm }
        }
    ";
    let play = |game: &str, lines: &str| {
        Run::of(Sandbox::new().with("g.game", games).command(&["play", game, "g.game"]), lines)
    };
    let run = play("row(4)", "1\n");
    assert!(
        run.stdout.contains("1  o o o o\n") && run.stdout.contains("1  o o o\n"),
        "{}",
        run.stdout
    );
    assert!(play("alike(1)", "").stderr.contains("cannot tell them apart"));
    assert!(play("stuck", "").stdout.contains("It is a draw."));
    let run = play("drift", "sleep\n");
    assert!(
        run.stdout.contains("day 0") && run.stdout.contains("goes on for ever"),
        "{}",
        run.stdout
    );
}
