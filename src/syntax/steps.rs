//! Builds the steps of `play` and `stage`.

use super::ast::{Expr, Offer, Roster, Step};
use super::reader::{Parts, Reader, Rule};
use crate::diagnostic::{Result, error};

impl Reader<'_> {
    pub(super) fn step(&mut self, rule: Rule, parts: &mut Parts) -> Result<Step> {
        Ok(match rule {
            Rule::choice | Rule::chance => Step::Pick {
                player: if rule == Rule::choice {
                    Some(self.next_expression(parts)?)
                } else {
                    None
                },
                variable: self.name(&parts.take()?),
                offer: match parts.peek() {
                    Some(Rule::outcome) => self.outcomes(parts)?,
                    _ => Offer::Plain(self.roster(parts.take()?)?),
                },
                audience: parts
                    .next()?
                    .map(|audience| self.series(&mut self.parts(audience)))
                    .transpose()?,
            },
            Rule::together => Step::Together(self.block(parts.take()?)),
            Rule::tell => {
                let mut players = self.series(parts)?;
                let told = players.pop().expect("the grammar ends `tell` with a value");
                Step::Tell(players, told)
            }
            Rule::pay => Step::Pay(self.series(parts)?),
            Rule::show => Step::Show(self.next_expression(parts)?),
            Rule::end => Step::End,
            Rule::go => Step::Go(
                self.name(&parts.take()?),
                parts.next()?.map_or(Ok(Vec::new()), |list| self.arguments(list))?,
            ),
            _ => {
                let mut branches = Vec::new();
                while let Some(condition) = self.optional_expression(parts)? {
                    branches.push((condition, self.block(parts.take()?)));
                }
                Step::If(
                    branches,
                    parts.next()?.map_or_else(Vec::new, |otherwise| self.block(otherwise)),
                )
            }
        })
    }

    fn series(&mut self, parts: &mut Parts) -> Result<Vec<Expr>> {
        let mut series = Vec::new();
        while let Some(pair) = parts.next()? {
            series.push(self.expression(pair)?);
        }
        Ok(series)
    }

    fn outcomes(&mut self, parts: &mut Parts) -> Result<Offer> {
        let mut plain = Vec::new();
        let mut weighted = Vec::new();
        while let Some(outcome) = parts.take_if(Rule::outcome) {
            let mut outcome = self.parts(outcome);
            let label = self.label(outcome.take()?)?;
            match self.optional_expression(&mut outcome)? {
                Some(weight) => weighted.push((label, weight)),
                None => plain.push(label),
            }
        }
        match plain.first() {
            None => Ok(Offer::Weighted(weighted)),
            Some(_) if weighted.is_empty() => Ok(Offer::Plain(Roster::Listed(plain))),
            Some(bare) => Err(error!(Syntax, "this outcome has no weight, though others have")
                .at(bare.span)
                .help("give every outcome a weight, or none")),
        }
    }
}
