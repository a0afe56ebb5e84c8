//! A function's parameters, and how a call's arguments meet them. The resolver checks calls with
//! the same code that binds them when they run.

use crate::diagnostic::wording::{counted, did_you_mean, listed};
use crate::diagnostic::{Diagnostic, Result, Span, error};
use crate::syntax::ast::{self, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// The parameter is optional, and is given by name only.
    Named,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    /// The parameters that can be given by position come first.
    pub parameters: Vec<(String, Need)>,
    /// The parameter that collects any further arguments.
    pub rest: Option<String>,
    /// Whether it takes arguments of any other name too, to hand them to another function.
    pub forwards: bool,
    /// The place at which a user's function is defined.
    pub span: Option<Span>,
    /// How many arguments given by position alone are enough, and how many have a parameter.
    pub least: usize,
    pub positions: usize,
}

impl Signature {
    pub fn new(
        name: &str,
        parameters: Vec<(String, Need)>,
        rest: Option<String>,
        span: Option<Span>,
    ) -> Self {
        let least = parameters
            .iter()
            .rposition(|(_, need)| *need == Need::Required)
            .map_or(0, |last| last + 1);
        let positions = parameters.iter().filter(|(_, need)| *need != Need::Named).count();
        Self { name: name.into(), parameters, rest, forwards: false, span, least, positions }
    }

    pub fn declared(name: &Name, parameters: &[ast::Parameter]) -> Self {
        let need = |parameter: &ast::Parameter| {
            if parameter.default.is_some() { Need::Optional } else { Need::Required }
        };
        let fixed = parameters.iter().filter(|parameter| !parameter.is_rest);
        let rest = parameters
            .iter()
            .find(|parameter| parameter.is_rest)
            .map(|parameter| parameter.name.text.clone());
        Self::new(
            &name.text,
            fixed.map(|parameter| (parameter.name.text.clone(), need(parameter))).collect(),
            rest,
            Some(name.span),
        )
    }

    /// How many slots a call's arguments fill.
    pub fn slots(&self) -> usize {
        self.parameters.len() + usize::from(self.rest.is_some())
    }

    pub fn needs_arguments(&self) -> bool {
        self.least > 0
    }

    #[inline]
    pub fn accepts(&self, positional: usize) -> bool {
        positional >= self.least && (positional <= self.positions || self.rest.is_some())
    }

    /// Whether this many arguments, given by position, are one for each parameter.
    #[inline]
    pub fn is_filled_by(&self, positional: usize) -> bool {
        positional == self.positions && positional == self.parameters.len() && self.rest.is_none()
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|(parameter, _)| parameter == name)
    }

    pub fn is_forwarded(&self, name: &Name) -> bool {
        self.forwards && self.position_of(&name.text).is_none()
    }

    /// The parameter that each of `names` goes to. `positional` is `None` while a spread hides the
    /// count.
    pub fn bind(&self, positional: Option<usize>, names: &[&Name]) -> Result<Vec<usize>> {
        let given = positional.unwrap_or(0);
        if given > self.positions && self.rest.is_none() {
            return Err(self.too_many(given));
        }
        let mut targets = Vec::with_capacity(names.len());
        for name in names {
            let target =
                self.position_of(&name.text).ok_or_else(|| self.no_such_parameter(name))?;
            if target < given.min(self.positions) || targets.contains(&target) {
                return Err(error!(
                    Arguments,
                    "`{}` is given twice in this call of `{}`", name.text, self.name
                )
                .at(name.span));
            }
            targets.push(target);
        }
        let is_missing = |&place: &usize| {
            self.parameters[place].1 == Need::Required && !targets.contains(&place)
        };
        let missing: Vec<_> = (given..self.least)
            .filter(is_missing)
            .map(|place| format!("`{}`", self.parameters[place].0))
            .collect();
        if positional.is_some() && !missing.is_empty() {
            let noun = if missing.len() == 1 { "argument" } else { "arguments" };
            return Err(self.pointing_here(error!(
                Arguments,
                "this call of `{}` lacks the {noun} {}",
                self.name,
                listed(missing, "and")
            )));
        }
        Ok(targets)
    }

    fn too_many(&self, given: usize) -> Diagnostic {
        let at_most = if self.least < self.positions { "at most " } else { "" };
        let verb = if given == 1 { "is" } else { "are" };
        let error = error!(
            Arguments,
            "`{}` takes {at_most}{}, but {given} {verb} given",
            self.name,
            counted(self.positions, "argument")
        );
        let by_name = self
            .parameters
            .get(self.positions)
            .map(|(name, _)| format!("give `{name}` by name: `{name}: …`"));
        self.pointing_here(error).maybe_help(by_name)
    }

    fn no_such_parameter(&self, name: &Name) -> Diagnostic {
        let error =
            error!(Arguments, "`{}` has no parameter `{}`", self.name, name.text).at(name.span);
        self.pointing_here(error)
            .maybe_help(did_you_mean(&name.text, self.parameters.iter().map(|(name, _)| name)))
    }

    fn pointing_here(&self, error: Diagnostic) -> Diagnostic {
        let error = error.help(format!("it is called as `{self}`"));
        match self.span {
            Some(span) => error.related(span, "defined here"),
            None => error,
        }
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let written = |(name, need): &(String, Need)| {
            if *need == Need::Named { format!("{name}:") } else { name.clone() }
        };
        let mut parameters: Vec<String> = self.parameters.iter().map(written).collect();
        if let Some(rest) = &self.rest {
            parameters.insert(self.positions, format!("...{rest}"));
        }
        write!(out, "{}({})", self.name, parameters.join(", "))
    }
}
