//! Source files as editors save them, and files that no one would write.

use crate::support::{Sandbox, run_program};

const SOURCE: &str = "\
# Кто кого
game дуэль {
  zero_sum payoffs
    |       | влево | вправо |
    | влево | 1     | -2     |
    | прямо | -1    | 3      |
}
solve(дуэль)
";

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn marks_line_ends_tabs_and_utf_16_read_like_a_clean_file() {
    let (clean, marked) = (run_program(SOURCE), format!("\u{feff}{SOURCE}"));
    for (name, bytes) in [
        ("byte-order mark", marked.clone().into_bytes()),
        ("CRLF", SOURCE.replace('\n', "\r\n").into_bytes()),
        ("tabs", SOURCE.replace("  ", "\t").into_bytes()),
        ("no-break spaces", SOURCE.replace(' ', "\u{a0}").into_bytes()),
        ("no last line break", SOURCE.trim_end().into()),
        ("UTF-16 LE", utf_16(&marked.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", utf_16(&marked, u16::to_be_bytes)),
    ] {
        assert_eq!(run_program(bytes).printed(), clean.printed(), "{name}");
    }
}

#[test]
fn marks_and_line_ends_do_not_move_a_diagnostic() {
    assert_eq!(run_program("\u{feff}1 / 0\r\n2 / 0\r\n"), run_program("1 / 0\n2 / 0\n"));
}

#[test]
fn another_encoding_is_refused_at_its_line() {
    let run = run_program(b"1\nlet \xf6\xe5\xed\xe0 = 1\n");
    run.assert_ends(1, "E103");
    run.assert_ends(1, "main.game:2:");
    run.assert_ends(1, "not valid UTF-8");
}

#[test]
fn utf_16_without_a_mark_is_refused_with_the_way_out() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let run = run_program(utf_16(SOURCE, order));
        run.assert_ends(1, "E103");
        run.assert_ends(1, "NUL characters");
        run.assert_ends(1, "UTF-8");
    }
}

#[test]
fn an_empty_file_is_no_error() {
    assert_eq!(run_program("").status, Some(0));
}

#[test]
fn an_import_cycle_is_an_error() {
    let sandbox =
        Sandbox::new().with("a.game", "import \"b.game\"").with("b.game", "import \"a.game\"");
    sandbox.saddle(&["a.game"]).assert_ends(1, "E106");
    run_program("import \"main.game\"").assert_ends(1, "E106");
}

#[test]
fn deep_nesting_is_refused_without_a_crash() {
    const DEPTH: usize = 50_000;
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(DEPTH), close.repeat(DEPTH));
    for source in [
        nested("(", ")"),
        nested("[", "]"),
        nested("{a: ", "}"),
        nested("-", ""),
        nested("x => ", ""),
        nested("2 ^ ", ""),
        nested("if true then ", " else 0"),
        "fn wrap(x, n) = if n == 0 then x else wrap([x], n - 1)\nwrap(1, 20_000)".into(),
    ] {
        run_program(source).assert_ends(1, "E502");
    }
}
