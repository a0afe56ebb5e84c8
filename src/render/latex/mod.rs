//! Sets a document as LaTeX. No text can become a command.
//!
//! A file compiles alone, and can also be read by `\input` into a paper or a slide. Only a figure
//! needs a package, TikZ.

mod formulas;
mod tables;
pub mod text;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::harmless;
use crate::document::{Block, Document};
use formulas::{Formulas, Place};
use text::escaped;

/// LaTeX makes `\@nodocument` do nothing once a document has begun.
const OPENING: &str = r"% Compile this file alone, or \input it. A figure needs the package tikz.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\saddleend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{graphicx}
";
const BEGINNING: &str = r"  \pagestyle{empty}
  \begin{document}
  \def\saddleend{\end{document}}
\fi
\begingroup
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}
";
const TIKZ: &str = "  \\usepackage{tikz}\n";
const CYRILLIC: &str = r"  \ifdefined\Umathchar\else
    \IfFileExists{t2acmr.fd}{\usepackage[T2A]{fontenc}}{}
  \fi
";
const FIT: &str = r"% Centres a table or a figure, and shrinks it if it is too large.
\def\saddlefit#1{\par\begingroup\sbox0{#1}%
  \ifdefined\resizebox
    \ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
    \ifdim\ht0>.85\textheight\sbox0{\resizebox{!}{.85\textheight}{\usebox0}}\fi
  \fi
  \smallskip\makebox[\linewidth]{\usebox0}\par\smallskip\endgroup}
";

/// `letters` are the names that stand for numbers, and so belong in formulas. The user's other
/// `names` stay text, whatever they look like.
pub fn latex(document: &Document, letters: &[String], names: &FxHashSet<String>) -> String {
    let formulas = Formulas { letters, names };
    let body = document.blocks.iter().map(|own| block(own, formulas)).join("\n");
    let if_used = |command: &str, text| if body.contains(command) { text } else { "" };
    [
        OPENING,
        if_used("\\begin{tikzpicture}", TIKZ),
        if_used("\\saddlecyrillic", CYRILLIC),
        BEGINNING,
        if_used("\\saddlefit", FIT),
        if_used("\\saddlechar", text::OTHER_CHARACTER),
        if_used("\\saddlecyrillic", text::CYRILLIC_CHARACTER),
        "\n",
        &body,
        "\\par\\endgroup\n\\saddleend\n",
    ]
    .concat()
}

fn block(block: &Block, formulas: Formulas) -> String {
    match block {
        Block::Heading(text) => {
            format!("\\medskip\\textbf{{{}}}\\par\\nopagebreak\n", formulas.set(text, Place::Name))
        }
        Block::Paragraph(text) => formulas.set(text, Place::Prose) + "\n",
        Block::Caption(text) => format!("{{\\small {}\\par}}\n", formulas.set(text, Place::Prose)),
        Block::Verbatim(text) if let Some(formula) = formulas.whole(text) => {
            format!("\\[ {formula} \\]\n")
        }
        Block::Verbatim(text) if !text.contains('\n') => formulas.set(text, Place::Prose) + "\n",
        Block::Verbatim(text) => {
            let text = harmless(text);
            let mut lines = text
                .lines()
                .map(|line| format!("\\mbox{{}}{}\\par\n", escaped(line).replace(' ', "\\ ")));
            format!("{{\\ttfamily\\small\\setlength{{\\parskip}}{{0pt}}\n{}}}\n", lines.join(""))
        }
        Block::Bullets(items) if items.is_empty() => String::new(),
        Block::Bullets(items) => {
            let mut items =
                items.iter().map(|item| format!("\\item {}\n", formulas.set(item, Place::Prose)));
            format!("\\begin{{itemize}}\n{}\\end{{itemize}}\n", items.join(""))
        }
        Block::Table(table) => tables::table(table, formulas),
        Block::Figure { tikz, .. } => format!("\\saddlefit{{%\n{tikz}}}\n"),
    }
}
