//! A check as JUnit XML: a suite for each file, with a case for each `assert` and for each other error.

use super::{Located, Place};
use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Code, Sources, Span};
use crate::render::{escaped, one_line};

/// An `assert` that ran, once or many times.
pub struct Assertion {
    text: String,
    place: Place,
    pub failures: Vec<Located>,
}

impl Assertion {
    pub fn new(condition: Span, sources: &Sources) -> Self {
        let text = Vec::from_iter(sources.text(condition).split_whitespace().take(200)).join(" ");
        Self {
            text: format!("assert {}", clipped(&text, 200)),
            place: Place::of(condition, sources),
            failures: Vec::new(),
        }
    }
}

pub struct Suite {
    pub file: String,
    pub assertions: Vec<Assertion>,
    pub found: Vec<Located>,
}

struct Case<'a> {
    name: &'a str,
    place: &'a Place,
    faults: Vec<&'a Located>,
}

impl Case<'_> {
    fn verdict(&self) -> Option<&'static str> {
        self.faults.first().map(|fault| if fault.code == Code::AssertFailed { "failure" } else { "error" })
    }

    fn write(&self, suite: &str) -> String {
        let (file, line) = (attribute(&self.place.file), self.place.start.line);
        let head = format!(
            "    <testcase classname=\"{}\" name=\"line {line}: {}\" file=\"{file}\" line=\"{line}\"",
            attribute(suite),
            attribute(self.name)
        );
        let (Some(verdict), Some(first)) = (self.verdict(), self.faults.first()) else {
            return head + "/>\n";
        };
        let details =
            Vec::from_iter(self.faults.iter().map(|fault| format!("{}: {}", fault.place, fault.details())))
                .join("\n\n");
        let (code, message) = (first.code.id(), attribute(&first.message));
        format!(
            "{head}>\n      <{verdict} type=\"{code}\" message=\"{message}\">{}</{verdict}>\n    </testcase>\n",
            escaped(&details)
        )
    }
}

fn attribute(text: &str) -> String {
    escaped(&one_line(text))
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let count = |verdict| cases.clone().filter(|case| case.verdict() == Some(verdict)).count();
    format!(
        "tests=\"{}\" failures=\"{}\" errors=\"{}\"",
        cases.clone().count(),
        count("failure"),
        count("error")
    )
}

fn cases(suite: &Suite, denies_warnings: bool) -> Vec<Case<'_>> {
    // What was reported has gathered more labels since it left the assert.
    let is_same = |raised: &Located, reported: &Located| {
        (&raised.place, &raised.message) == (&reported.place, &reported.message)
    };
    let mut others =
        Vec::from_iter(suite.found.iter().filter(|located| denies_warnings || !located.code.is_warning()));
    let mut cases = Vec::new();
    for assertion in &suite.assertions {
        let reported = |raised| {
            others
                .iter()
                .position(|other| is_same(raised, other))
                .map_or(raised, |place| others.remove(place))
        };
        cases.push(Case {
            name: &assertion.text,
            place: &assertion.place,
            faults: assertion.failures.iter().map(reported).collect(),
        });
    }
    cases.extend(others.into_iter().map(|other| Case {
        name: other.code.title(),
        place: &other.place,
        faults: vec![other],
    }));
    cases.sort_by_key(|case| (&case.place.file, case.place.start.line));
    cases
}

pub fn junit(suites: &[Suite], denies_warnings: bool) -> String {
    let all = Vec::from_iter(suites.iter().map(|suite| cases(suite, denies_warnings)));
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"saddle\" {}>\n",
        counts(all.iter().flatten())
    );
    for (suite, cases) in suites.iter().zip(&all) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", attribute(&suite.file), counts(cases.iter()));
        xml.extend(cases.iter().map(|case| case.write(&suite.file)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
