//! A check as JUnit XML: a suite for each file, with a case for each `assert` and each other error.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;

use super::{Located, Place};
use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Code, Sources, Span};
use crate::render::{one_line, valid_xml};

const LONGEST_NAME: usize = 200;

type Xml = Writer<Vec<u8>>;

/// An `assert` that ran, once or many times.
pub struct Assertion {
    text: String,
    place: Place,
    pub failures: Vec<Located>,
}

impl Assertion {
    pub fn new(condition: Span, sources: &Sources) -> Self {
        let text = sources.text(condition).split_whitespace().take(LONGEST_NAME).join(" ");
        Self {
            text: format!("assert {}", clipped(&text, LONGEST_NAME)),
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
    name: String,
    /// The path by which a CI service links to the file.
    file: String,
    place: &'a Place,
    faults: Vec<&'a Located>,
}

impl Case<'_> {
    /// Gives the name of the element that says what went wrong.
    fn verdict(&self) -> Option<&'static str> {
        self.faults
            .first()
            .map(|fault| if fault.code == Code::AssertFailed { "failure" } else { "error" })
    }

    fn write(&self, suite: &str, xml: &mut Xml) -> io::Result<()> {
        let line = self.place.start.line.to_string();
        let attributes =
            [("classname", suite), ("name", &self.name), ("file", &self.file), ("line", &line)];
        let case = element(xml, "testcase", &attributes);
        let Some(verdict) = self.verdict() else { return case.write_empty().map(drop) };
        let first = self.faults[0];
        let details = self
            .faults
            .iter()
            .map(|fault| format!("{}: {}", fault.place, fault.details()))
            .join("\n\n");
        case.write_inner_content(|xml| {
            element(xml, verdict, &[("type", first.code.id()), ("message", &first.message)])
                .write_text_content(BytesText::new(&valid_xml(&details)))
                .map(drop)
        })
        .map(drop)
    }
}

fn element<'a>(
    xml: &'a mut Xml,
    tag: &'a str,
    attributes: &[(&str, &str)],
) -> ElementWriter<'a, Vec<u8>> {
    attributes.iter().fold(xml.create_element(tag), |element, &(name, value)| {
        element.with_attribute((name, valid_xml(&one_line(value)).as_str()))
    })
}

/// Starts an element that counts its cases.
fn group<'a>(
    xml: &'a mut Xml,
    tag: &'a str,
    name: &str,
    cases: &[Vec<Case>],
) -> ElementWriter<'a, Vec<u8>> {
    let verdicts = cases.iter().flatten().map(Case::verdict).collect_vec();
    let count = |verdict| verdicts.iter().filter(|&&own| own == Some(verdict)).count();
    let [tests, failures, errors] =
        [verdicts.len(), count("failure"), count("error")].map(|count| count.to_string());
    element(
        xml,
        tag,
        &[("name", name), ("tests", &tests), ("failures", &failures), ("errors", &errors)],
    )
}

fn cases<'a>(
    suite: &'a Suite,
    is_fault: &dyn Fn(&Located) -> bool,
    link: &mut dyn FnMut(&str) -> String,
) -> Vec<Case<'a>> {
    let mut others =
        suite.found.iter().map(|located| is_fault(located).then_some(located)).collect_vec();
    let mut indices: HashMap<_, VecDeque<_>> = HashMap::new();
    for (index, located) in suite.found.iter().enumerate() {
        indices.entry((&located.place, &located.message)).or_default().push_back(index);
    }
    let mut case = |title: &str, place: &'a Place, faults| {
        let name = format!("line {}: {title}", place.start.line);
        Case { name, file: link(&place.file), place, faults }
    };
    let mut cases = Vec::new();
    for Assertion { text, place, failures } in &suite.assertions {
        // What was reported has gathered more labels since it left the assert.
        let reported = |raised: &'a Located| {
            let same = indices.get_mut(&(&raised.place, &raised.message));
            same.and_then(|same| others[same.pop_front()?].take()).unwrap_or(raised)
        };
        cases.push(case(text, place, failures.iter().map(reported).collect()));
    }
    for other in others.into_iter().flatten() {
        cases.push(case(other.code.title(), &other.place, vec![other]));
    }
    cases.sort_by_key(|case| (&case.place.file, case.place.start.line));
    number_namesakes(&mut cases);
    cases
}

/// GitLab keeps only the first of the cases that share a name, so the later ones are numbered.
fn number_namesakes(cases: &mut [Case]) {
    let mut taken = HashSet::new();
    let mut last_numbers = HashMap::new();
    for case in cases {
        let stem = valid_xml(&one_line(&case.name));
        let number = last_numbers.entry(stem.clone()).or_insert(1);
        case.name.clone_from(&stem);
        while !taken.insert(case.name.clone()) {
            *number += 1;
            case.name = format!("{stem} ({number})");
        }
    }
}

/// A diagnostic outside an assert becomes a case if `is_fault` says so. `link` gives a file's path
/// in its repository.
pub fn junit(
    suites: &[Suite],
    is_fault: &dyn Fn(&Located) -> bool,
    link: &mut dyn FnMut(&str) -> String,
) -> String {
    let all = suites.iter().map(|suite| cases(suite, is_fault, link)).collect_vec();
    let write_suites = |xml: &mut Xml| {
        for (suite, cases) in suites.iter().zip(&all) {
            group(xml, "testsuite", &suite.file, std::slice::from_ref(cases)).write_inner_content(
                |xml| cases.iter().try_for_each(|case| case.write(&suite.file, xml)),
            )?;
        }
        Ok(())
    };
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| {
            group(&mut xml, "testsuites", "saddle", &all).write_inner_content(write_suites)
        })
        .expect("a vector takes every write");
    String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n"
}
