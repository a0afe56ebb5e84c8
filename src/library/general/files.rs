//! `load` and `save`.

use std::path::Path;

use super::tables;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span, error};
use crate::eval::games::{Game, Labels, Strategic, check_size};
use crate::eval::{Builtin, Call, Value};
use crate::formats::gambit::MAX_PLAYERS;
use crate::formats::nfg::NamedGame;
use crate::formats::sheets::Format;
use crate::formats::{FormatError, efg, nfg};
use crate::library::any_game::plot;
use crate::library::shared::files::{labels, path_argument, stem};
use crate::library::{coalition, sequential, strategic};
use crate::render::json::json;
use crate::syntax::is_name;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("load(path, sheet:, rows: false)", load)
            .about("The game in a Gambit `.nfg` or `.efg` file, or the table in a `.csv`, `.tsv`, `.xlsx` or `.ods` file: keyed by its first column, or with `rows: true` a list of maps. Cells are exact numbers, text, or `none` when blank. `sheet` is a name, or a number from 1. The path starts from the folder of the file that names it.")
            .example("save([[4, 1], [1, 2]], \"duel.nfg\")\nassert value(load(\"duel.nfg\")) == 7/4"),
        Builtin::new("save(x, path)", save)
            .about("Writes a file of the kind that the path's extension names: `.game` (a game or exact data), `.nfg` (a strategic game), `.efg` (a sequential game), `.csv` or `.tsv` (a table, a list of maps, a map or a two-player game), `.svg` (a figure, or what `plot` takes), `.json` or `.md` (any value).")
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
    let (path, extension) = path_argument(call, 0)?;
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
        return Err(call.blame(0, error!(File, "`load` cannot read this kind of file").help(hint)));
    }
    let bytes = call.machine.read(&path).map_err(|error| call.blame(0, error))?;
    let source = call.machine.add_file(&path, &bytes)?;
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
    let name = name(&read.title);
    Ok(Strategic {
        name,
        players: labels(&read.players),
        moves: read.moves.iter().map(|moves| labels(moves)).collect(),
        model: read.game,
        is_chart: false,
    }
    .into())
}

fn save(call: &mut Call) -> Result<Value> {
    let (path, extension) = path_argument(call, 1)?;
    let contents = match extension.as_str() {
        "game" => source(call, &path)?,
        "csv" => tables::delimited(call, Format::Csv)?,
        "tsv" => tables::delimited(call, Format::Tsv)?,
        "md" => tables::as_markdown(call.value(0))?,
        "json" => format!("{:#}\n", json(call.value(0))?),
        "svg" => plot::svg(call)?,
        "efg" => efg::write(&sequential::to_tree(call)?),
        "nfg" => nfg::write(&named(&*strategic::game(call)?)?),
        _ => {
            return Err(call.blame(
                1,
                error!(File, "`save` cannot write this kind of file")
                    .help("it writes `.game`, `.nfg`, `.efg`, `.csv`, `.tsv`, `.svg`, `.json` and `.md`"),
            ));
        }
    };
    call.machine.write(&path, contents.as_bytes()).map_err(|error| call.blame(1, error))?;
    Ok(Value::Nothing)
}

fn source(call: &mut Call, path: &Path) -> Result<String> {
    let (value, mut names) = (call.value(0).clone(), vec![stem(path)]);
    if let Value::Game(game) = &value {
        // `let voting = voting(…)` would hide the built-in from whoever imports it.
        names.extend(
            (!call.machine.builtins.iter().any(|builtin| builtin.name() == game.name()))
                .then(|| game.name().into()),
        );
        if let Game::Coalition(game) = &**game {
            game.model(call.machine)?;
        }
    }
    let name = names.into_iter().rfind(|name| is_name(name)).unwrap_or_else(|| "saved".into());
    definition(&name, &value).map_err(|error| call.blame(0, error))
}

fn named(game: &Strategic) -> Result<NamedGame> {
    check_size(game.model.shape().iter().copied().chain([game.players.len()]))
        .map_err(|error| error.help("an `.nfg` file lists every profile; save it as `.game`"))?;
    if game.players.len() > MAX_PLAYERS {
        return Err(error!(TooLarge, "an `.nfg` file holds at most {} players", MAX_PLAYERS));
    }
    let names = |labels: &Labels| labels.iter().map(Value::to_text).collect::<Result<Vec<_>>>();
    Ok(NamedGame {
        title: game.name.clone(),
        players: names(&game.players)?,
        moves: game.moves.iter().map(names).collect::<Result<_>>()?,
        game: game.model.clone(),
    })
}

/// Defines `name`, which must be a valid one.
fn definition(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => strategic::source(name, game),
            Game::Coalition(game) => coalition::source(name, game),
            Game::Sequential(_) => Err(error!(NotApplicable, "a sequential game cannot be saved as source")
                .help("save it as `.efg`, which `load` reads back")),
        },
        _ if value.summary().has_opaque || value.summary().has_approximate => Err(error!(
            WrongType,
            "only a game or exact data can be saved as source, but this is {}",
            value.described()
        )),
        _ => Ok(format!("let {name} = {}\n", value.to_source()?)),
    }
}
