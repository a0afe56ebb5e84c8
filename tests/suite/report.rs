//! `saddle report`.

use crate::support::Sandbox;

fn page(source: &str, status: i32) -> String {
    let sandbox = Sandbox::new().with("g.game", source);
    sandbox.saddle(&["report", "g.game", "-o", "out.html"]).assert_ends(status, "Wrote out.html");
    sandbox.read("out.html")
}

#[test]
fn prose_source_results_and_asserts_come_in_order() {
    let source = "# # A duel\n# With **two** moves.\nlet table = [[4, 1], [1, 2]]  # the \
                  stakes\noptimal(table)\n\n# Checks:\nassert value(table) == 7/4\nfor n in 1..3 \
                  {\n  assert n < 3\n}\nvalu(table)\n# The end.\n";
    let page = page(source, 1);
    insta::assert_snapshot!(page[page.find("<body>").unwrap()..page.find("<footer>").unwrap()]);
}

#[test]
fn text_stays_text_and_nothing_is_fetched() {
    let source = "# <script>alert(1)</script> ![x](https://example.org/x.png) \
                  [y](javascript:alert(1))\n#\n# <img src=x>\ngame g { \"<script>\" beats \
                  \"</td><img src=x>\" }\nsolve(g)\n\"</pre><script>\"\nassert false, \
                  \"<script>\"\n";
    let page = page(source, 1);
    for markup in ["<script", "<img", "href=\"javascript", "<link", "url("] {
        assert!(!page.contains(markup), "{markup} in {page}");
    }
    assert!(page.contains("<td>&lt;script&gt;</td>"), "{page}");
}

#[test]
fn a_silent_file_is_solved_and_the_source_is_never_replaced() {
    assert!(page("game g { a beats b }", 0).contains("<table>"));
    let sandbox = Sandbox::new().with("g.game", "1");
    sandbox
        .saddle(&["report", "g.game", "-o", "./g.game"])
        .assert_ends(2, "replace the file itself");
    assert_eq!(sandbox.read("g.game"), "1");
}
