//! The SVG that `plot` draws, read back as a browser would read it.

use std::fs;
use std::sync::LazyLock;

use roxmltree::{Document, Node};
use unicode_width::UnicodeWidthChar;

use crate::support::{Sandbox, assert_no_faults, repository};

/// The name and the contents of each figure that a program saves.
type Figures = Vec<(String, String)>;

static KINDS: LazyLock<Figures> = LazyLock::new(|| saved_by("tests/figures/kinds.game"));
static AWKWARD: LazyLock<Figures> = LazyLock::new(|| saved_by("tests/figures/awkward.game"));

fn saved_by(program: &str) -> Figures {
    let sandbox = Sandbox::new().with("main.game", fs::read(repository().join(program)).unwrap());
    sandbox.saddle(&["main.game"]).printed();
    let files = fs::read_dir(sandbox.path())
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut figures: Figures = files
        .filter_map(|file| Some((file.strip_suffix(".svg")?.into(), sandbox.read(&file))))
        .collect();
    figures.sort();
    assert!(!figures.is_empty(), "{program} saves no figure");
    figures
}

fn all_parsed() -> impl Iterator<Item = (&'static str, Document<'static>)> {
    KINDS.iter().chain(&*AWKWARD).map(|(name, svg)| {
        (name.as_str(), Document::parse(svg).unwrap_or_else(|failure| panic!("{name}: {failure}")))
    })
}

#[test]
fn each_kind_matches_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository().join("tests/figures"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for (name, svg) in &*KINDS {
        insta::assert_snapshot!(name.as_str(), svg);
    }
}

#[test]
fn figures_are_self_contained_and_modest() {
    for (name, figure) in all_parsed() {
        let root = figure.root_element();
        assert!(root.has_tag_name(("http://www.w3.org/2000/svg", "svg")), "{name}");
        assert!(root.first_element_child().unwrap().has_tag_name("title"), "{name}");
        assert!(figure.input_text().len() < 300_000, "{name}");
        for node in root.descendants() {
            let is_plain = ["svg", "title", "rect", "g", "path", "circle", "text"]
                .contains(&node.tag_name().name());
            assert!(node.is_text() || is_plain, "{name}: {node:?}");
            for attribute in node.attributes() {
                assert!(
                    !["id", "class", "style", "href"].contains(&attribute.name()),
                    "{name}: {node:?}"
                );
                assert!(
                    !["NaN", "inf", "url("].iter().any(|word| attribute.value().contains(word)),
                    "{name}: {node:?}"
                );
            }
        }
    }
}

#[test]
fn hostile_names_stay_text() {
    let hostile = Vec::from_iter(all_parsed().filter(|(name, _)| name.starts_with("hostile")));
    assert_eq!(hostile.len(), 10);
    for (name, figure) in hostile {
        let text = String::from_iter(labels(&figure).filter_map(|label| label.text()));
        assert!(text.contains("<script>") && text.contains("]]>&"), "{name}: {text}");
    }
}

#[test]
fn a_report_inlines_the_figure_and_markdown_its_stand_in() {
    let program = "let figure = plot({\"<script>\": 1, b: 2}, title: \
                   \"</svg><script>\")\nfigure\nsave(figure, \"f.md\")\n";
    let sandbox = Sandbox::new().with("main.game", program);
    sandbox.saddle(&["main.game"]).printed();
    assert!(
        sandbox.read("f.md").starts_with("## \\</svg\\>\\<script\\>\n\n```text\n  <script> │█")
    );
    assert_eq!(sandbox.saddle(&["report", "main.game", "-o", "page.html"]).status, Some(0));
    let page = sandbox.read("page.html");
    assert!(page.contains("<figure>\n<svg ") && !page.contains("<script>"), "{page}");
}

#[test]
fn each_copy_of_a_merged_stage_has_its_own_information_set() {
    let (_, figure) = all_parsed().find(|(name, _)| *name == "tree_of_stages").unwrap();
    let sets = labels(&figure).filter_map(|label| label.text()).filter(|text| text.contains('['));
    assert_eq!(Vec::from_iter(sets), ["b [1]", "b [1]", "b [2]", "b [2]"]);
}

fn labels<'a>(figure: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    figure.descendants().filter(|node| node.has_tag_name("text"))
}

/// Left, top, right and bottom, with letters about as wide as Helvetica's.
fn area(label: Node) -> [f64; 4] {
    let number = |name| {
        label.ancestors().find_map(|node| node.attribute(name)).unwrap().parse::<f64>().unwrap()
    };
    let (x, y, size) = (number("x"), number("y"), number("font-size"));
    let ems = |character: char| match character {
        'W' => 0.94,
        _ if " ijlfrt.,:;'!/|()[]-".contains(character) => 0.3,
        _ => 0.52 * character.width().unwrap() as f64,
    };
    let width = size * label.text().unwrap_or("").chars().map(ems).sum::<f64>();
    let before = match label.attribute("text-anchor") {
        Some("middle") => width / 2.0,
        Some("end") => width,
        _ => 0.0,
    };
    match label.has_attribute("transform") {
        true => [x - 0.8 * size, y + before - width, x + 0.2 * size, y + before],
        false => [x - before, y - 0.8 * size, x - before + width, y + 0.2 * size],
    }
}

#[test]
fn labels_keep_apart_and_inside_the_frame() {
    let mut faults = Vec::new();
    for (name, figure) in all_parsed() {
        let frame = figure.root_element().attribute("viewBox").unwrap().split(' ');
        let frame = Vec::from_iter(frame.map(|number| number.parse::<f64>().unwrap()));
        let areas = Vec::from_iter(labels(&figure).map(|label| (label.text(), area(label))));
        for (place, (text, own)) in areas.iter().enumerate() {
            if (0..2).any(|axis| {
                own[axis] < frame[axis] || own[axis + 2] > frame[axis] + frame[axis + 2]
            }) {
                faults.push(format!("{name}: {text:?} leaves the frame"));
            }
            for (other_text, other) in &areas[..place] {
                if (0..2).all(|axis| own[axis] < other[axis + 2] && other[axis] < own[axis + 2]) {
                    faults.push(format!("{name}: {text:?} runs into {other_text:?}"));
                }
            }
        }
    }
    assert_no_faults(faults);
}

/// `UPDATE_DOCS=1 cargo test` redraws them.
#[test]
fn the_figures_in_the_manual_are_current() {
    for (name, svg) in saved_by("docs/figures/draw.game") {
        let path = repository().join(format!("docs/figures/{name}.svg"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &svg).unwrap();
        }
        let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(kept == svg, "docs/figures/{name}.svg is stale: run UPDATE_DOCS=1 cargo test");
    }
}

#[test]
fn a_reaction_curve_breaks_at_a_small_jump() {
    let program = "game g {\n moves = interval(0, 1)\n symmetric payoffs(x, y) = -(x - (if y < 2/7 \
                   then 1/2 else 3/5))^2\n}\nsave(plot(g), \"g.svg\")";
    let drawn = |program: &str| {
        let sandbox = Sandbox::new().with("main.game", program);
        sandbox.saddle(&["main.game"]).printed();
        sandbox.read("g.svg").matches("<path").count()
    };
    assert_eq!(drawn(program), drawn(&program.replace("1/2", "3/5")) + 2);
}
