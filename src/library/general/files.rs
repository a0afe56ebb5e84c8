//! `load` and `save`.

use std::path::Path;

use encoding_rs::UTF_8;
use itertools::Itertools;

use super::{documents, tables};
use crate::diagnostic::wording::abridged;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, error, warning};
use crate::eval::games::{Game, Labels, Provenance, Strategic, check_size};
use crate::eval::{Builtin, Call, Value};
use crate::formats::efg::SetName;
use crate::formats::gambit::{MAX_PLAYERS, is_portable};
use crate::formats::nfg::NamedGame;
use crate::formats::sheets::Format;
use crate::formats::{FormatError, efg, nfg};
use crate::library::any_game::plot;
use crate::library::shared::arguments::takes_no_letters;
use crate::library::shared::files::{encoding, labels, path_argument, refuse_given, stem};
use crate::library::{coalition, sequential, strategic};
use crate::render::json::json;
use crate::syntax::is_name;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("load(path, sheet:, rows: false, header:, pairs:, encoding:)", load)
            .about(
                "Reads the game in a Gambit `.nfg` or `.efg` file, or the table in a `.csv`, \
                 `.tsv`, `.xlsx` or `.ods` file. A table is keyed by its first column, or with \
                 `rows: true` is a list of maps. Its cells are exact numbers, text, or `none` \
                 when blank. Numbers without a header are a list of rows. `header` says whether \
                 the first row is one, and `pairs` whether a cell such as `3,2` is a pair of \
                 payoffs. `sheet` is a name, or a number from 1. `encoding` is a label such as \
                 `\"windows-1251\"`. The path is relative to the file that names it.",
            )
            .example(
                "save([[4, 1], [1, 2]], \"duel.nfg\")\nassert value(load(\"duel.nfg\")) == 7/4",
            ),
        Builtin::new("save(x, path, digits:, marks: true, overwrite: false)", save)
            .about(
                "Writes a file of the kind that the path's extension names: `.game` (a game or \
                 exact data), `.nfg` (a strategic game), `.efg` (a sequential game), `.csv` or \
                 `.tsv` (a table, a list of maps, a map or a two-player game), `.svg` (a figure, \
                 or what `plot` takes), `.json`, `.md` or `.tex` (any value). `digits` rounds the \
                 numbers of a `.csv` or `.tsv` file to that many decimal places. `marks: false` \
                 leaves the best responses and the equilibrium out of a game's table or figure. \
                 Without `overwrite: true` it refuses to replace the running program or an \
                 import, and keeps a backup of a file that was loaded.",
            )
            .example("save(optimal([[4, 1], [1, 2]]), \"answer.json\")"),
    ]
}

fn format_error(failure: FormatError, source: &Source, call: &Call) -> Diagnostic {
    error!(Format, "{}", failure.message)
        .at(Span::new(source.base, failure.range))
        .maybe_help(failure.help)
        .related(call.span, "loaded here")
}

fn load(call: &mut Call) -> Result<Value> {
    let (path, extension) = path_argument(call, "path")?;
    if let Some(format) = Format::of(&path) {
        return tables::load(call, &path, format);
    }
    tables::refuse_sheet_options(call)?;
    if extension != "nfg" && extension != "efg" {
        let hint = if extension == "game" {
            "bring in a `.game` file with `import`"
        } else {
            "it reads `.nfg`, `.efg`, `.csv`, `.tsv`, `.xlsx` and `.ods`"
        };
        return Err(
            call.blame("path", error!(File, "`load` cannot read this kind of file").help(hint))
        );
    }
    let bytes = call.machine.read(&path).map_err(|error| call.blame("path", error))?;
    let source = call.machine.add_encoded(&path, &bytes, encoding(call)?.unwrap_or(UTF_8))?;
    let name = |title: &str| if title.trim().is_empty() { stem(&path) } else { title.into() };
    if extension == "efg" {
        let (tree, warnings) =
            efg::read(&source.text).map_err(|failure| format_error(failure, &source, call))?;
        for warning in warnings {
            let mut warning = format_error(warning, &source, call);
            warning.code = Code::Repaired;
            call.machine.report(&warning);
        }
        return Ok(sequential::from_tree(name(&tree.title), tree).into());
    }
    let read = nfg::read(&source.text).map_err(|failure| format_error(failure, &source, call))?;
    Ok(Strategic {
        name: name(&read.title),
        players: labels(&read.players),
        moves: read.moves.iter().map(|moves| labels(moves)).collect(),
        model: read.game,
        provenance: Provenance::Payoffs,
    }
    .with_apparent_decimals()
    .into())
}

fn save(call: &mut Call) -> Result<Value> {
    let (path, extension) = path_argument(call, "path")?;
    if !matches!(extension.as_str(), "csv" | "tsv") {
        refuse_given(call, &["digits"], "`.csv` and `.tsv`")?;
    }
    call.get("marks", Value::truth)?;
    let value = call.value("x").clone();
    let holds_cases = matches!(extension.as_str(), "md" | "tex" | "json");
    let own = if holds_cases { value } else { written(call, &path, &extension)?.into() };
    let Some(value) = call.machine.saved_in_all_cases(&path, own)? else {
        return Ok(Value::Nothing);
    };
    let contents = match extension.as_str() {
        "md" => documents::as_markdown(call, &value)?,
        "tex" => documents::as_latex(call, &value)?,
        "json" => format!("{:#}\n", json(&value)?),
        _ if let Ok(text) = value.text("a file") => text.into(),
        _ => {
            let error = error!(NeedsNumbers, "what is saved here differs from case to case");
            return Err(error
                .help("narrow the letters with `given`, or save it as `.md`, `.tex` or `.json`"));
        }
    };
    if !call.get("overwrite", Value::truth)? {
        call.machine.protect(&path, call.span).map_err(|error| call.blame("path", error))?;
    }
    call.machine.write(&path, contents.as_bytes()).map_err(|error| call.blame("path", error))?;
    Ok(Value::Nothing)
}

/// The contents of a file whose format has no place for cases.
fn written(call: &mut Call, path: &Path, extension: &str) -> Result<String> {
    Ok(match extension {
        "game" => source(call, path)?,
        "csv" => tables::delimited(call, Format::Csv)?,
        "tsv" => tables::delimited(call, Format::Tsv)?,
        "svg" => plot::svg(call)?,
        "efg" => {
            let tree = sequential::to_tree(call)?;
            let sets = tree.set_names.iter().filter_map(SetName::text);
            warn_of_names(call, tree.players.iter().chain(&tree.step_labels).chain(sets));
            efg::write(&tree)
        }
        "nfg" => {
            let game = named(&*strategic::game(call)?)?;
            warn_of_names(call, game.players.iter().chain(game.moves.iter().flatten()));
            nfg::write(&game)
        }
        _ => {
            let help = "it writes `.game`, `.nfg`, `.efg`, `.csv`, `.tsv`, `.svg`, `.json`, `.md` \
                        and `.tex`";
            return Err(call
                .blame("path", error!(File, "`save` cannot write this kind of file").help(help)));
        }
    })
}

fn warn_of_names<'a>(call: &mut Call, names: impl Iterator<Item = &'a String>) {
    const MOST_NAMED: usize = 3;
    let refused = names
        .filter(|name| !is_portable(name))
        .unique()
        .map(|name| Value::from(name.as_str()).brief());
    let refused = abridged(refused, MOST_NAMED);
    if !refused.is_empty() {
        let warning =
            warning!(NotPortable, "Gambit will refuse this file for its names: {refused}")
                .help("Gambit takes only printable ASCII, with single spaces between the words");
        call.machine.report(&call.blame("x", warning));
    }
}

fn source(call: &mut Call, path: &Path) -> Result<String> {
    let value = call.value("x").clone();
    let stem = stem(path);
    let mut name = if is_name(&stem) { &stem } else { "saved" };
    if let Value::Game(game) = &value {
        // `let voting = voting(…)` would hide the built-in from whoever imports it.
        if is_name(game.name())
            && call.machine.builtins.iter().all(|builtin| builtin.name() != game.name())
        {
            name = game.name();
        }
        if let Game::Coalition(game) = &**game {
            game.model(call.machine)?;
        }
    }
    definition(name, &value).map_err(|error| call.blame("x", error))
}

fn named(game: &Strategic) -> Result<NamedGame> {
    check_size(game.model.shape().iter().copied().chain([game.players.len()]))
        .map_err(|error| error.help("an `.nfg` file lists every profile; save it as `.game`"))?;
    if game.players.len() > MAX_PLAYERS {
        return Err(error!(TooLarge, "an `.nfg` file holds at most {MAX_PLAYERS} players"));
    }
    let names = |labels: &Labels| labels.iter().map(Value::to_text).collect::<Result<Vec<_>>>();
    Ok(NamedGame {
        title: game.name.clone(),
        players: names(&game.players)?,
        moves: game.moves.iter().map(names).collect::<Result<_>>()?,
        game: game.model.clone(),
    })
}

/// The source text that defines `name`, which must be a valid name, as the value.
fn definition(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::Game(game) => match &**game {
            Game::Lettered(game) => Err(takes_no_letters("save", game)),
            Game::Strategic(game) => strategic::source(name, game),
            Game::Coalition(game) => coalition::source(name, game),
            Game::Sequential(_) => {
                Err(error!(NotApplicable, "a sequential game cannot be saved as source")
                    .help("save it as `.efg`, which `load` reads back"))
            }
        },
        _ if value.summary().has_opaque || value.summary().has_approximate => Err(error!(
            WrongType,
            "only a game or exact data can be saved as source, but this is {}",
            value.described()
        )),
        _ => Ok(format!("let {name} = {}\n", value.to_source()?)),
    }
}
