use super::*;

#[test]
fn the_style() {
    let untidy = "\n\n# About  it \nlet   a={x :-1/3,y:[ 1 , 2/ 3 ][ -1 ]}# why\n\n\n\nfn f \
                  (n,...rest)=if n>0\nthen - n ^ 2\n      else f( n-1 , by : 1 .. 3 ) .x\ngame \
                  g(k=1){\n\nplayers a,b\n# the \
                  table\npayoffs\n||левый|東京|\n|-|:-:|\n|C#|1,-2|k*2,(1+k)| # note\n  # \
                  between\n|b|0,0|\"|\",-k\n\n}\ngame h{play{row chooses x:-1,1\nif x<0{pay \
                  (x)-1;end}\nelse{\ngo s (x=>x,\n{})}}\nstage s(f,\nt){}}";
    let tidy = "# About  it\nlet a = {x: -1/3, y: [1, 2 / 3][-1]}  # why\n\nfn f(n, ...rest) = if \
                n > 0\n  then -n^2\n  else f(n - 1, by: 1..3).x\ngame g(k = 1) {\n  players a, \
                b\n  # the table\n  payoffs\n    |    | левый | 東京           |\n    \
                |----|-------|----------------|\n    | C# | 1, -2 | k * 2, (1 + k) |  # note\n    \
                # between\n    | b  | 0, 0  | \"|\", -k        |\n}\ngame h { play { row chooses \
                x: -1, 1\n  if x < 0 { pay (x) - 1; end }\n  else {\n    go s(x => x,\n      {}) \
                } }\n  stage s(f,\n    t) {} }\n";
    assert_eq!(formatted(untidy).unwrap(), tidy);
}

#[test]
fn cells_keep_their_meaning_whatever_the_gaps() {
    for (cell, tidy) in [
        ("-9, - 9", "-9, -9"),
        ("+ 1/3, 2", "+1/3, 2"),
        ("-1,\t-2", "-1, -2"),
        ("\u{A0}1/3,2\t", "1/3, 2"),
    ] {
        let text =
            formatted(&format!("game g {{\nplayers a, b\npayoffs\n| | x |\n| y | {cell} |\n}}"))
                .unwrap();
        assert!(text.contains(&format!("| y | {tidy} |")), "{text}");
        assert_eq!(formatted(&text).unwrap(), text);
    }
}

#[test]
fn a_syntax_error_is_refused() {
    assert!(formatted("let a = (1\nlet b = 2").is_err() && formatted("1 && 2").is_err());
    assert_eq!(formatted("\n \n").unwrap(), "");
}

/// The examples are formatted, and more white space in them changes nothing.
#[test]
fn examples_come_back_from_any_spacing() {
    let mut random = fastrand::Rng::with_seed(10);
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "game") {
            let text = std::fs::read_to_string(&path).unwrap();
            let mut loose = String::new();
            let mut copied = 0;
            for token in tokens(&text) {
                let gap = &text[copied..token.range.start];
                let may_widen =
                    !gap.is_empty() || token.kind == TokenKind::Close || loose.ends_with('\n');
                loose += &format!(
                    "{gap}{}{}",
                    if may_widen { [" ", "\t", ""][random.usize(0..3)] } else { "" },
                    token.text
                );
                copied = token.range.end;
            }
            assert_eq!(formatted(&loose).unwrap(), text, "{}", path.display());
        }
    }
}
