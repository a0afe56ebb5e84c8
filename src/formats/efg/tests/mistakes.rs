use super::*;

#[test]
fn errors_name_the_cause_and_the_place() {
    let choice = "p \"\" 1 1 \"s\" { \"a\" \"b\" } 1 \"o\" { 1 2 }\n";
    for (rest, message, place) in [
        (
            r#"p "" 1 1 "s" { "a" }"#,
            "information set 1 of player 1 has other moves on line 2",
            r#""s" { "a" }"#,
        ),
        (r#"p "" 1 1 "" { "a" "b" }"#, "has another name on line 2", r#""" { "a" "b" }"#),
        (
            "c \"\" 1 \"\" { \"a\" 1 } 0\nc \"\" 1 \"\" { \"a\" 2 }",
            "information set 1 of chance has other probabilities on line 3",
            r#""" { "a" 2 }"#,
        ),
        (r#"t "" 1 "o" { 1 3 }"#, "outcome 1 has other payoffs on line 2", r#""o" { 1 3 }"#),
        (r#"t "" 1 "" { 1 2 }"#, "outcome 1 has another name on line 2", r#""" { 1 2 }"#),
        (r#"p "" 2 1 0"#, "information set 1 of player 2 is used before it is described", "1"),
        (r#"t "" 4000000000"#, "outcome 4000000000 is used before it is described", "4000000000"),
        (r#"t "" 99999999999999999999"#, "too large", "99999999999999999999"),
        (r#"t "" 0 "" { 1 2 }"#, "outcome 0 pays nothing", "0"),
        (r#"t "" 2 "" { 1 2 3 }"#, "has 3 payoffs, but the game has 2 players", r#""" { 1 2 3 }"#),
        (r#"p "" 3 1 0"#, "no such player: the game has 2 players", "3"),
        (r#"p "" 0 1 0"#, "no such player", "0"),
        (r#"p "" 2 1 "" { } 0"#, "at least one move", r#""" { }"#),
        (r#"c "" 1 "" { "a" 2 "b" -1 }"#, "cannot be negative", "-1"),
        (r#"c "" 1 "" { "a" .5 "b" .4 }"#, "sum to 9/10, not 1", r#""" { "a" .5 "b" .4 }"#),
        (r#"c "" 1 "" { "a" "b" }"#, "expected the move's probability", r#""b""#),
        (r#"c "" 1 "" { "a" 0 "b" 1 } 0 t "" 8"#, "outcome 8 is used before", "8"),
        (r#"t "" 0"#, "ends early: the node on line 2 has 2 moves, and nothing follows for 1", ""),
        (r#"t """#, "expected the outcome's number (0 for none), but the file ends", ""),
        (r#"t "" 0 t "" 0 extra"#, "the tree is complete, but the file goes on", "extra"),
        (r#"x "" 0"#, "expected a node, but found `x`", "x"),
    ] {
        let text = format!("{HEADER}{choice}{rest}");
        let error = read(&text).unwrap_err();
        assert!(error.message.contains(message), "{error:?}");
        assert!(error.range.start >= HEADER.len() + choice.len());
        assert_eq!(&text[error.range], place);
    }
    assert_eq!(read(HEADER).unwrap_err().message, "expected a node, but the file ends");
    assert_eq!(
        read("NFG 1 R").unwrap_err().message,
        "this file holds a strategic game, not a tree"
    );
}

#[test]
fn probabilities_that_rounding_does_not_explain_are_refused() {
    for (probabilities, message) in [
        ("0.3 0.3 0.3", "sum to 9/10,"),
        ("0.499 0.500", "sum to 999/1000,"),
        ("333/1000 333/1000 333/1000", "sum to 999/1000,"),
        ("0 0", "sum to 0,"),
        ("1 1e-30", "more than 1"),
        ("0.333333333333 0.333333333333", "about 0.333 less than 1"),
        ("1e310000 1e-310000", "more than 1"),
    ] {
        let error = read(&format!("{HEADER}{}", draw(1, probabilities))).unwrap_err();
        assert!(error.message.contains(message), "{error:?}");
    }
}

#[test]
fn a_short_file_cannot_fill_the_memory() {
    let nodes: String =
        (1..400).map(|number| format!("p \"\" 1 1 {number} \"\" {{ {number} 0 }}\n")).collect();
    let text =
        format!("{HEADER}p \"\" 1 1 \"\" {{ \"{}\" }} 0\n{nodes}t \"\" 0", "x".repeat(1 << 20));
    assert!(read(&text).unwrap_err().message.contains("too much memory"));
}

#[test]
fn damaged_files_give_an_error_within_the_text_or_a_sound_tree() {
    let mut random = fastrand::Rng::with_seed(2);
    let stock: Vec<&str> = "|{|}|\"|\\|,| |0|1|2|7|-|.|/|e|é|c|p|t|.3333|99999999999999999999| t \
                            \"\" 0 "
        .split('|')
        .collect();
    let sources = [ENTRY.to_string(), ENTRY.replace(".25", "0").replace("3/4", "1")];
    let mut trees = 0;
    for round in 0..20_000 {
        let mut pieces: Vec<String> = sources[round % 2].chars().map(String::from).collect();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..pieces.len());
            pieces[place] = stock[random.usize(..stock.len())].into();
        }
        pieces.truncate(random.usize(..4 * pieces.len()));
        let text = pieces.concat();
        match read(&text) {
            Err(error) => assert!(text.get(error.range).is_some(), "{text}"),
            Ok((tree, _)) => {
                trees += 1;
                assert_eq!(read(&write(&tree)).unwrap().0, tree);
            }
        }
    }
    assert!(trees > 500);
}
