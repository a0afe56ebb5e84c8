//! `matchups`: the game of a chart of win rates.

use crate::diagnostic::{Result, error};
use crate::eval::games::{Labels, Provenance, Strategic};
use crate::eval::{Builtin, Call, Role, Value};
use crate::formats::sheets::chart::{self, Options};
use crate::formats::sheets::{Format, Sheet};
use crate::library::shared::arguments::positive;
use crate::library::shared::files::{
    fault_error, path_argument, read_sheet, refuse_given, stem, warn_of,
};
use crate::library::shared::rows::Rows;
use crate::math::Rational;
use crate::model::strategic::StrategicGame;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new(
            "matchups(chart, scale:, symmetrize: false, counts: false, unplayed:, sheet:, encoding:)",
            matchups,
        )
            .about(
                "The symmetric game of a chart of win rates, a list of pairs or a log of matches, \
                 given as a table, a list of maps, or the path of a `.csv`, `.tsv`, `.xlsx` or \
                 `.ods` file. A payoff is the row's win rate minus 1/2. Cells may read `0.6`, `6`, \
                 `60%`, `6-4`, `3/5`, `26-11-3` or `60% (40)`. `scale` is what opposite cells add \
                 up to, if they do not show it. `symmetrize` averages opposite rates that \
                 disagree, and adds such records. `counts` says that plain numbers are wins. \
                 `unplayed` is the rate of pairs that never met. `sheet` and `encoding` are as \
                 for `load`.",
            )
            .example(
                "let chart =\n  \
                 |       | monk | rogue | witch |\n  \
                 | monk  | 5    | 7     | 4     |\n  \
                 | rogue | 3    | 5     | 6     |\n  \
                 | witch | 6    | 4     | 5     |\n\
                 assert optimal(matchups(chart)).row.witch == 1/2",
            ),
    ]
}

fn matchups(call: &mut Call) -> Result<Value> {
    let options = Options {
        scale: call.optional("scale", positive)?,
        symmetrize: call.get("symmetrize", Value::truth)?,
        counts: call.get("counts", Value::truth)?,
        unplayed: call.optional("unplayed", win_rate)?,
    };
    let (sheet, path) = if let Value::Text(_) = call.value("chart") {
        let (path, _) = path_argument(call, "chart")?;
        let Some(format) = Format::of(&path) else {
            let error = error!(File, "`matchups` cannot read this kind of file");
            return Err(
                call.blame("chart", error.help("it reads `.csv`, `.tsv`, `.xlsx` and `.ods`"))
            );
        };
        (read_sheet(call, &path, format)?, Some(path))
    } else {
        (table_sheet(call)?, None)
    };
    let (chart, doubt) = chart::read(&sheet, &options, call.budget())
        .map_err(|fault| fault_error(call, path.as_deref(), fault))?;
    warn_of(call, path.as_deref(), doubt);
    let moves: Labels = chart.names.into_iter().map(Value::from).collect();
    Ok(Strategic {
        name: path.as_deref().map_or_else(|| "chart".into(), stem),
        players: Labels::unnamed_players(),
        moves: vec![moves; 2],
        model: StrategicGame::symmetric(2, chart.payoffs),
        provenance: Provenance::Chart(chart.evidence.into()),
    }
    .into())
}

fn win_rate(rate: &Value, role: Role) -> Result<Rational> {
    match rate.exact(role)? {
        rate if (Rational::ZERO..=Rational::ONE).contains(rate) => Ok(rate.clone()),
        _ => Err(error!(BadValue, "{role} must be from 0 to 1, but it is {}", rate.brief())
            .help("write a win rate such as `50%`")),
    }
}

fn table_sheet(call: &Call) -> Result<Sheet> {
    refuse_given(call, &["sheet", "encoding"], "a file")?;
    call.get("chart", |table, role| {
        let rows = Rows::of_table(table)?
            .ok_or_else(|| table.mismatch(role, "a table or a file's path"))?;
        if table.summary().has_approximate {
            return Err(error!(
                Approximate,
                "win rates must be exact, but this table has an approximate one"
            )
            .help("make it exact with `round(x, digits: 6)`"));
        }
        Ok(Sheet::of_data(rows.data(call.budget())?))
    })
}
