//! Spreadsheets on the command line, and the files that `save` writes for other programs.

use crate::support::Sandbox;

#[test]
fn a_spreadsheet_is_taken_for_a_chart() {
    let sandbox = Sandbox::new()
        .with("Patch.CSV", ",monk,rogue\nmonk,5,7\nrogue,3,5\n")
        .with("uneven.csv", ",monk,rogue\nmonk,5,7\nrogue,4,5\n");
    assert!(sandbox.saddle(&["Patch.CSV"]).printed().contains("monk"));
    assert_eq!(sandbox.saddle(&["eval", "optimal(Patch).row.monk", "Patch.CSV"]).printed(), "1\n");
    assert_eq!(sandbox.saddle(&["check", "Patch.CSV"]).status, Some(0));
    let found = &sandbox.saddle(&["check", "--format", "json", "uneven.csv"]).json()[0];
    assert!(found["file"] == "uneven.csv" && found["line"] == 2 && found["column"] == 8, "{found}");
}

#[test]
fn saved_text_is_no_formula_and_a_fraction_no_date() {
    let program = r#"save({"=1+1": {a: "+x", b: 1/3}, "-x": {a: "@x", b: -0.25},
        monk: {a: "12", b: "1/3"}}, "out.csv")"#;
    let sandbox = Sandbox::new();
    sandbox.saddle(&["eval", program]).printed();
    assert_eq!(sandbox.read("out.csv"), ",a,b\n'=1+1,'+x,0 1/3\n'-x,'@x,-0.25\nmonk,'12,'1/3\n");
}

#[test]
fn markdown_holds_a_report_or_a_whole_table() {
    let program = "save(solve([[4, 1], [1, 2]]), \"report.md\")\nsave([{\"a|b\": n} for n in \
                   1..100], \"table.md\")";
    let sandbox = Sandbox::new().with("main.game", program);
    assert_eq!(sandbox.saddle(&["main.game"]).status, Some(0));
    assert!(
        sandbox.read("report.md").starts_with("## ") && sandbox.read("report.md").contains("7/4")
    );
    let table = sandbox.read("table.md");
    assert!(table.starts_with("| a\\|b |\n| ---: |\n") && table.ends_with("|  100 |\n"), "{table}");
}
