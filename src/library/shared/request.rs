//! What a call of `plot` asks for, besides what to draw.

use crate::diagnostic::wording::{clipped, listed};
use crate::diagnostic::{Diagnostic, Result, Span, error};
use crate::eval::games::Game;
use crate::eval::{Call, Value};
use crate::math::Rational;
use crate::render::figures::Figure;

const LONGEST_TITLE: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum FigureKind {
    Bars,
    Core,
    Counters,
    Envelope,
    Feasible,
    HeatMap,
    Line,
    Policy,
    Ranges,
    Regions,
    Responses,
    Sequence,
    Shares,
    Thermograph,
    Tree,
    Triangle,
}

impl FigureKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bars => "bars",
            Self::Core => "core",
            Self::Counters => "counters",
            Self::Envelope => "envelope",
            Self::Feasible => "feasible",
            Self::Regions => "regions",
            Self::HeatMap => "heat_map",
            Self::Line => "line",
            Self::Policy => "policy",
            Self::Ranges => "ranges",
            Self::Responses => "responses",
            Self::Sequence => "sequence",
            Self::Shares => "shares",
            Self::Thermograph => "thermograph",
            Self::Tree => "tree",
            Self::Triangle => "triangle",
        }
    }
}

pub type Plot = (FigureKind, Figure);

#[derive(Clone, Default)]
pub struct Request {
    pub profile: Option<Value>,
    pub from: Option<Rational>,
    pub to: Option<Rational>,
    pub up_to: Option<Rational>,
    pub title: Option<String>,
    /// The best responses and the equilibria are to be left out.
    pub is_unmarked: bool,
    /// The name of the kind that is asked for, and the place of that argument.
    kind: Option<(String, Option<Span>)>,
}

impl Request {
    pub fn read(call: &Call) -> Result<Self> {
        let is_function = call.value("x").is_function();
        let is_sequential =
            matches!(call.value("x"), Value::Game(game) if matches!(**game, Game::Sequential(_)));
        let by_position: &[&str] = match call.rest().len() {
            0 => &[],
            1 if is_sequential => &["profile"],
            1 if is_function && call.is_absent("to") && call.is_absent("up_to") => &["up_to"],
            1 if is_function => &["from"],
            2 if is_function => &["from", "to"],
            _ => {
                return Err(error!(Arguments, "`plot` has too many arguments here").help(
                    "a function takes `from` and `to`, or `up_to`, and a sequential game a \
                     profile; give `kind:` and `title:` by name",
                ));
            }
        };
        let given = |name: &str, applies: bool, owner: &str| {
            let placed = by_position
                .iter()
                .position(|&other| other == name)
                .map(|place| &call.rest()[place]);
            let fault = match (placed, call.is_absent(name)) {
                (Some(_), false) => {
                    error!(Arguments, "`{name}` is given twice in this call of `plot`")
                }
                (None, false) if !applies => {
                    error!(Arguments, "`{name}` applies only to the plot of {owner}")
                }
                (None, false) => return Ok(Some(call.value(name))),
                (placed, true) => return Ok(placed),
            };
            Err(call.blame(name, fault))
        };
        let number = |name: &str| -> Result<Option<Rational>> {
            let Some(value) = given(name, is_function, "a function")? else { return Ok(None) };
            let role = format!("the argument `{name}` of `plot`");
            let number = if name == "up_to" {
                value.integer(role).map(Rational::from)
            } else {
                value.exact(role).cloned()
            };
            number.map(Some).map_err(|error| call.blame(name, error))
        };
        let place_of_kind = call.blame("kind", Diagnostic::echo()).span;
        Ok(Self {
            profile: given("profile", is_sequential, "a sequential game")?.cloned(),
            from: number("from")?,
            to: number("to")?,
            up_to: number("up_to")?,
            title: call.optional("title", Value::text)?.map(|title| clipped(title, LONGEST_TITLE)),
            is_unmarked: !call.get("marks", Value::truth)?,
            kind: call.optional("kind", Value::text)?.map(|kind| (kind.into(), place_of_kind)),
        })
    }

    pub fn unmarked_if(self, is_unmarked: bool) -> Self {
        Self { is_unmarked, ..self }
    }

    /// The error for a figure of which `marks: false` would leave nothing.
    pub fn only_answers(&self) -> Diagnostic {
        error!(NotApplicable, "this figure shows only an answer, which `marks: false` leaves out")
            .help("`save(g, \"g.tex\", marks: false)` writes the game itself")
    }

    pub fn asks_for_a_kind(&self) -> bool {
        self.kind.is_some()
    }

    /// The kind that was asked for, or else the first of those that fit.
    pub fn choose(&self, fitting: &[FigureKind]) -> Result<FigureKind> {
        let Some((asked, span)) = &self.kind else { return Ok(fitting[0]) };
        fitting.iter().copied().find(|kind| kind.name() == asked).ok_or_else(|| {
            let mut names = Vec::new();
            for name in fitting.iter().map(|kind| format!("\"{}\"", kind.name())) {
                names.extend((!names.contains(&name)).then_some(name));
            }
            let lead = if names.len() == 1 {
                "the only kind that fits is"
            } else {
                "the kinds that fit are"
            };
            let mut error = error!(
                BadValue,
                "this cannot be plotted as {}",
                Value::from(asked.as_str()).brief()
            )
            .help(format!("{lead} {}", listed(names, "and")));
            error.span = *span;
            error
        })
    }
}

/// The kinds that apply, in the same order.
pub fn fitting<const COUNT: usize>(kinds: [(FigureKind, bool); COUNT]) -> Vec<FigureKind> {
    kinds.into_iter().filter_map(|(kind, applies)| applies.then_some(kind)).collect()
}
