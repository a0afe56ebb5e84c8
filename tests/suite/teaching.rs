//! LaTeX, figures without marks, problem sheets, and answers printed as a course writes them.

use std::process::Command;

use crate::support::{Sandbox, run_program};

const GAMES: &str = r#"
given a > c > 0
assert a > c
game odd {
  players "Zoë_1 & co", "Игрок %$#"
  moves "Zoë_1 & co": "[up]", "*\\stop~^^5c", "1/4"
  moves "Игрок %$#": "石<a>|b", "δ--`x`"
  payoffs = [[(2, 1/3), (0, 0)], [(-1, 0), (1, 2)], [(0, 5), (1/2, -2/3)]]
}
game job(kinds) {
  players worker, firm
  play {
    chance kind in kinds seen by worker
    worker chooses school: long, "\\short"
    firm chooses offer: high, low
    pay if offer == high then 2.5 else 0, if (kind == 1) == (offer == high) then 1 else 0
  }
}
"#;

/// Saves each of `values` in a file named by its place, with any further arguments after a `;`.
fn saved(values: &[&str], extension: &str) -> (Sandbox, Vec<String>) {
    let save = |(place, value): (usize, &&str)| {
        let (value, more) = value.split_once(';').unwrap_or((value, " marks: true"));
        format!("save({value}, \"{place}.{extension}\",{more})\n")
    };
    let saves = String::from_iter(values.iter().enumerate().map(save));
    let sandbox = Sandbox::new().with("g.game", format!("{GAMES}{saves}"));
    sandbox.saddle(&["run", "g.game"]).printed();
    let read = |place| sandbox.read(&format!("{place}.{extension}"));
    let files = (0..values.len()).map(read).collect();
    (sandbox, files)
}

#[test]
fn latex_has_tables_formulas_and_trees_and_compiles() {
    let values = [
        "solve(odd)",
        "(a - c)^2 / 9",
        "job(1..2)",
        "explain(value, [[4, -1], [1, 3]], method: \"simplex\")",
        "plot(odd)",
        "solve(job(1..2))",
        "explain(nash, odd)",
    ];
    let (sandbox, files) = saved(&values, "tex");
    let expected = [
        r"{*}\textbackslash{}stop\textasciitilde{}",
        r"\[ \frac{(a - c)^{2}}{9} \]",
        r"{\textbackslash{}short};",
        r"{[}6{]}",
        r"\begin{tikzpicture}",
        r"\begin{tikzpicture}",
        r"1/4",
    ];
    assert!(!files[6].contains(r"\texttt{x}") && !files[6].contains(r"with $\frac{1}{4}$"));
    for (file, expected) in files.iter().zip(expected) {
        assert!(file.contains(expected), "{expected} is not in\n{file}");
    }
    let has_tikz = Command::new("kpsewhich").arg("tikz.sty").output();
    if !has_tikz.is_ok_and(|found| found.status.success()) {
        return eprintln!("skipped compiling, since TeX with TikZ is not installed");
    }
    let inputs = String::from_iter((0..values.len()).map(|place| format!("\\input{{{place}}}\n")));
    let paper = format!(
        "\\documentclass{{article}}\\usepackage{{tikz}}\\begin{{document}}\n{inputs}\
         \\typeout{{the end}}\\end{{document}}\n"
    );
    let sandbox = sandbox.with("paper.tex", paper);
    for (file, ending) in [("0", "0.pdf"), ("2", "2.pdf"), ("paper", "the end")] {
        let mut engine = Command::new("pdflatex");
        engine.args(["-interaction=nonstopmode", "-halt-on-error", file]);
        let run = engine.current_dir(sandbox.path()).output().unwrap();
        let log = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success() && log.contains(ending), "{log}");
    }
}

#[test]
fn without_marks_no_answer_shows() {
    let cases = [
        ("odd", "md", "best response"),
        ("[[4, 1], [1, 2]]", "tex", "best response"),
        ("[[4, 1], [1, 2]]", "svg", "7/4"),
        ("plot([[(2, 1), (0, 0)], [(0, 0), (1, 2)]], kind: \"responses\")", "svg", "equilibri"),
        ("job(1..2)", "tex", "path of play"),
    ];
    for (value, extension, answer) in cases {
        let (_, files) = saved(&[value, &format!("{value}; marks: false")], extension);
        assert!(files[0].contains(answer) && !files[1].contains(answer), "{value}");
    }
    run_program("save(solve([[1]]), \"g.tex\", marks: false)").assert_ends(1, "this is an answer");
}

#[test]
fn each_information_set_has_an_upright_line_of_its_own() {
    let (_, files) = saved(&["job(1..2)", "job(1..3)"], "svg");
    let [two, three] = [0, 1].map(|place| {
        let dashed = files[place].lines().filter(|line| line.contains("dasharray"));
        let ends = dashed.map(|line| {
            let numbers = line.split('"').nth(1).unwrap()[1..].split(' ').step_by(2);
            Vec::from_iter(numbers.map(|x| x.parse::<f64>().unwrap()))
        });
        // The line in the key is the only level one.
        Vec::from_iter(ends.filter(|ends| ends[0] == ends[1]).map(|ends| ends[0]))
    });
    assert!(matches!(two[..], [left, right] if left == -right && left < 0.0), "{two:?}");
    assert!(matches!(three[..], [a, b, c, d] if a == b && c == d && a != c), "{three:?}");
}

#[test]
fn a_sheet_has_the_story_and_the_games_but_no_answers() {
    let source = "# Two firms duel.\nlet student = 1\n\
                  let stake = sample([4], 1, seed: student)[1]\n\
                  let known = 7/4\ngame duel { zero_sum payoffs = [[stake, 1], [1, 2]] }\n\
                  \"What is the value for {stake}?\"\nfn worth_of(g) = value(g)\n\
                  \"It is {worth_of(duel)}.\"\nsolve(duel)\nplot(duel)\nreduce([[9, 8], [6, 5]])\n\
                  assert value(duel) == known  # 7/4\n# Good luck.\n";
    let sandbox = Sandbox::new().with("g.game", source);
    let run = sandbox.saddle(&["report", "g.game", "--no-answers", "--set", "student=3"]);
    run.assert_ends(0, "Wrote g.html");
    let page = sandbox.read("g.html");
    let page = &page[page.find("\n<body>").unwrap()..];
    for kept in ["Two firms", "What is the value for 4?", "<svg", ">6</td>", "Good luck"] {
        assert!(page.contains(kept), "{kept} is not in\n{page}");
    }
    for hidden in ["7/4", "known", "sample", "assert", "best response", "1 × 1"] {
        assert!(!page.contains(hidden), "{hidden} is in\n{page}");
    }
}

#[test]
fn saving_latex_opens_a_shared_list_once() {
    let lists = (1..=64).map(|copy| format!("let big{copy} = [doubled]\n"));
    let source = "let doubled = fold(1..27, [1], (xs, _) => [xs, xs])\n".to_string()
        + &String::from_iter(lists)
        + "save(1/2, \"half.tex\")";
    let sandbox = Sandbox::new().with("g.game", source);
    sandbox.saddle(&["run", "g.game"]).assert_ends(0, "");
    assert!(sandbox.read("half.tex").contains(r"\frac{1}{2}"));
}

#[test]
fn lines_are_named_as_the_game_writes_its_moves() {
    for (low, other) in [("1/4", "0.25"), ("0.25", "1/4")] {
        let source = format!(
            "game g {{ moves {low}, 2, 3, 4\nsymmetric payoffs(own, rival) = own * rival }}\n\
             save(plot(replicator(g, {{{low}: 1/2, 3: 1/2}}, 1)), \"g.svg\")"
        );
        let sandbox = Sandbox::new().with("g.game", source);
        sandbox.saddle(&["run", "g.game"]).printed();
        let names = |name| sandbox.read("g.svg").contains(&format!(">{name}<"));
        assert!(names(low) && !names(other), "{low}");
    }
}

#[test]
fn no_case_of_a_game_has_marks_on_a_sheet() {
    let program = "given a > 0\ngame g { zero_sum payoffs = [[max(a, 5), 0], [0, 1]] }\n\
                   save(g, \"marked.md\")\nsave(g, \"plain.md\", marks: false)\n\
                   save(nash(g), \"answer.md\", marks: false)";
    let sandbox = Sandbox::new().with("main.game", program);
    sandbox.saddle(&["main.game"]).assert_ends(1, "this is an answer");
    assert!(sandbox.read("marked.md").contains("best response"));
    assert!(!sandbox.read("plain.md").contains("best response"));
}

#[test]
fn a_sheet_leaves_out_a_let_that_only_shares_its_name_with_a_parameter() {
    let source = "given a > 0\nlet cost = a / 5\nlet outlay = cost\ngame market {\n  moves = interval(0)\n  \
                  symmetric payoffs(q, r) = q * (a - q - r - outlay)\n}\nlet q = 4 * a / 15\n\
                  assert nash(market)[1].mix.row == q\n";
    let sandbox = Sandbox::new().with("g.game", source);
    sandbox.saddle(&["report", "g.game", "--no-answers"]).assert_ends(0, "Wrote g.html");
    let page = sandbox.read("g.html");
    let page = &page[page.find("\n<body>").unwrap()..];
    assert!(page.contains("cost") && page.contains("u(row)") && !page.contains("15"), "{page}");
}

#[test]
fn a_tree_with_letters_is_drawn() {
    let program = "given stake > 0\ngame g { play { row chooses m: up, down\n\
                   pay if m == up then 2 * stake else 1 } }\nsave(g, \"g.svg\")\nsave(g, \"g.tex\")";
    let sandbox = Sandbox::new().with("main.game", program);
    sandbox.saddle(&["main.game"]).assert_ends(0, "");
    assert!(sandbox.read("g.svg").contains("2·stake, −2·stake"));
    assert!(sandbox.read("g.tex").contains("tikzpicture"));
}
