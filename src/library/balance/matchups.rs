//! `matchups`: the game of a chart of win rates.

use crate::diagnostic::{Result, error};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::formats::sheets::chart::{self, Options};
use crate::formats::sheets::{Format, Sheet};
use crate::library::shared::arguments::positive;
use crate::library::shared::files::{fault_error, path_argument, read_sheet, stem};
use crate::library::shared::rows::Rows;
use crate::model::strategic::StrategicGame;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("matchups(chart, scale:, symmetrize: false, sheet:)", matchups)
            .about(
                "The symmetric game of a chart of win rates. The chart is a table, or the path of \
                 a `.csv`, `.tsv`, `.xlsx` or `.ods` file. A payoff is the row's win rate minus \
                 1/2. Cells may read `0.6`, `6`, `60%`, `6-4`, `6:4` or `3/5`. `scale` is what \
                 opposite cells add up to, and is needed only if they do not show it. `symmetrize` \
                 averages opposite cells that disagree. `sheet` is a name, or a number from 1.",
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
    let scale = call.optional("scale", positive)?;
    let options = Options { scale, symmetrize: call.get("symmetrize", Value::truth)? };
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
    let chart = chart::read(&sheet, &options, call.budget())
        .map_err(|fault| fault_error(call, path.as_deref(), fault))?;
    let moves: Labels = chart.names.into_iter().map(Value::from).collect();
    Ok(Strategic {
        name: path.as_deref().map_or_else(|| "chart".into(), stem),
        players: Labels::unnamed_players(),
        moves: vec![moves; 2],
        model: StrategicGame::symmetric(2, chart.payoffs),
        is_chart: true,
        is_shortlist: false,
    }
    .into())
}

fn table_sheet(call: &Call) -> Result<Sheet> {
    if !call.is_absent("sheet") {
        return Err(
            call.blame("sheet", error!(NotApplicable, "`sheet` applies only to a workbook"))
        );
    }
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
