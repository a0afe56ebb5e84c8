//! Builds the clauses of a game.

use super::ast::{Clause, Given, Label, LabelKind, PayoffForm, PayoffStyle, Roster};
use super::reader::{Pair, Parts, Reader, Rule};
use crate::diagnostic::{Result, error};

impl Reader<'_> {
    /// Gives `None` if the rule is not one for a clause.
    pub(super) fn clause(&mut self, rule: Rule, parts: &mut Parts) -> Result<Option<Clause>> {
        Ok(Some(match rule {
            Rule::players => Clause::Players(self.roster(parts.take()?)?),
            Rule::moves => {
                let owner = parts
                    .take_if(Rule::owner)
                    .map(|owner| self.label(self.parts(owner).take()?))
                    .transpose()?;
                Clause::Moves(owner, self.roster(parts.take()?)?)
            }
            Rule::beats => Clause::Beats(
                self.label(parts.take()?)?,
                self.labels(parts.take()?)?,
                self.optional_expression(parts)?,
            ),
            Rule::payoffs => {
                let form = match parts.take_if(Rule::payoff_form).map(|form| form.as_str()) {
                    None => PayoffForm::EachPlayer,
                    Some("zero_sum") => PayoffForm::ZeroSum,
                    Some(_) => PayoffForm::Symmetric,
                };
                let style = PayoffStyle { form, is_cost: parts.take()?.as_str() == "costs" };
                match parts.take_if(Rule::table) {
                    Some(table) => Clause::Payoffs(style, Given::Value(self.primary(table)?)),
                    None => Clause::Payoffs(style, self.given(parts)?),
                }
            }
            Rule::coalition => Clause::Coalition {
                is_cost: parts.take()?.as_str() == "cost",
                members: parts
                    .take_if(Rule::braces)
                    .map(|members| self.primary(members))
                    .transpose()?,
                worth: self.given(parts)?,
            },
            Rule::picture => Clause::Show(self.next_expression(parts)?),
            Rule::discount => Clause::Discount(self.next_expression(parts)?),
            Rule::endless => Clause::EndlessDraws,
            Rule::play => Clause::Play(self.block(parts.take()?)),
            Rule::stage => Clause::Stage(
                self.name(&parts.take()?),
                self.optional_parameters(parts)?.unwrap_or_default(),
                self.block(parts.take()?),
            ),
            Rule::options => {
                let side = parts.take_if(Rule::side).map(|side| self.name(&side));
                Clause::Options(side, self.next_expression(parts)?)
            }
            _ => return Ok(None),
        }))
    }

    fn given(&mut self, parts: &mut Parts) -> Result<Given> {
        Ok(match self.optional_parameters(parts)? {
            Some(parameters) => Given::Rule(parameters, self.next_expression(parts)?),
            None => Given::Value(self.next_expression(parts)?),
        })
    }

    pub(super) fn roster(&mut self, pair: Pair) -> Result<Roster> {
        match pair.as_rule() {
            Rule::labels => self.labels(pair).map(Roster::Listed),
            _ => self.expression(pair).map(Roster::Computed),
        }
    }

    fn labels(&mut self, pair: Pair) -> Result<Vec<Label>> {
        let mut parts = self.parts(pair);
        let mut labels = Vec::new();
        while let Some(label) = parts.next()? {
            labels.push(self.label(label)?);
        }
        Ok(labels)
    }

    pub(super) fn label(&mut self, pair: Pair) -> Result<Label> {
        let (span, is_fraction) = (self.span(&pair), pair.as_str().contains('/'));
        let kind = match pair.as_rule() {
            Rule::name => LabelKind::Name(self.name(&pair).text),
            Rule::text => LabelKind::Text(self.plain_text(pair)?),
            _ => {
                let mut parts = self.parts(pair);
                let is_negative = parts.take_if(Rule::minus).is_some();
                parts.take_if(Rule::plus);
                let mut number = self.number(&parts.take()?)?;
                if let Some(divisor) = parts.next()? {
                    let divisor = self.number(&divisor)?;
                    if divisor.is_zero() {
                        return Err(error!(Arithmetic, "division by zero").at(span));
                    }
                    number = number / divisor;
                }
                LabelKind::Number(if is_negative { -number } else { number })
            }
        };
        Ok(Label { kind, span, is_fraction })
    }
}
