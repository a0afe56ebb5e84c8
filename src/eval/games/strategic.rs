//! A strategic game with its names, and the lowering of its moves and of `beats`.

use std::rc::Rc;

use itertools::Itertools;

use super::{Game, Labels, Lowering, Placed};
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{At, Diagnostic, Result, error};
use crate::eval::code::Node;
use crate::eval::value::Value;
use crate::math::decimal::look_decimal;
use crate::math::decimal::significant;
use crate::math::{Matrix, Rational};
use crate::model::chart::Evidence;
use crate::model::strategic::{MAX_PAYOFFS, StrategicGame};
use crate::syntax::ast::{PayoffForm, PayoffStyle};

/// The name of a profile gives at most this many moves.
const MOST_NAMED: usize = 60;
/// A count with more digits cannot be recovered exactly from its logarithm.
const MOST_DIGITS: f64 = 13.0;

pub(super) const MARGIN: &str = "what follows `by`";

pub struct Strategic {
    pub name: String,
    pub players: Labels,
    pub moves: Vec<Labels>,
    pub model: StrategicGame,
    pub provenance: Provenance,
}

/// Where a game came from, as far as that changes how its answers are told.
#[derive(Clone, Default)]
pub enum Provenance {
    #[default]
    Payoffs,
    /// Each payoff is a win rate less 1/2.
    Chart(Rc<Evidence>),
    /// The moves are only some of the strategies of a repeated game.
    Shortlist,
    /// The moves are plans of a sequential game, and these lines say what their parts answer.
    Plans(Rc<[String]>),
}

impl Strategic {
    pub fn with_decimals(self, has_decimals: bool) -> Self {
        let moves = self.moves.into_iter().map(|own| own.with_decimals(has_decimals)).collect();
        Self { players: self.players.with_decimals(has_decimals), moves, ..self }
    }

    /// A game that comes from data is printed in decimals if its numbers look like them.
    pub fn with_apparent_decimals(self) -> Self {
        let payoffs = (0..self.players.len()).flat_map(|player| self.model.view(player).cells());
        let moves = self.moves.iter().flat_map(|own| own.iter()).filter_map(Value::as_exact);
        let has_decimals = look_decimal(payoffs.chain(moves));
        self.with_decimals(has_decimals)
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        if let Provenance::Chart(evidence) = &self.provenance { Some(evidence) } else { None }
    }

    pub fn is_chart(&self) -> bool {
        self.evidence().is_some()
    }

    /// Whether the players have the same moves and can swap places.
    pub fn is_symmetric(&self) -> bool {
        self.moves.iter().all_equal() && self.model.is_symmetric()
    }

    /// The number of players who need looking at: in a symmetric game, one stands for all.
    pub fn sides(&self) -> usize {
        if self.is_symmetric() { 1 } else { self.players.len() }
    }

    pub fn find_move(&self, player: usize, label: &Value) -> Result<usize> {
        match self.moves[player].get_index_of(label) {
            Some(place) => Ok(place),
            None => {
                self.moves[player].find(label, &format!("move of `{}`", self.players.name(player)))
            }
        }
    }

    /// Names a profile as "(rock, paper)".
    pub fn profile_name(&self, profile: &[usize]) -> String {
        profile_name(&self.moves, profile)
    }
}

pub(super) fn profile_name(moves: &[Labels], profile: &[usize]) -> String {
    let names = moves
        .iter()
        .zip(profile)
        .take(MOST_NAMED)
        .map(|(moves, &choice)| moves.name(choice))
        .join(", ");
    format!("({names}{})", if profile.len() > MOST_NAMED { ", …" } else { "" })
}

/// Neither the name nor where the game came from counts.
impl PartialEq for Strategic {
    fn eq(&self, other: &Self) -> bool {
        self.players == other.players && self.moves == other.moves && self.model == other.model
    }
}

impl From<Strategic> for Value {
    fn from(game: Strategic) -> Self {
        Game::Strategic(Rc::new(game)).into()
    }
}

pub struct StrategicCode {
    pub shared_moves: Option<Node>,
    pub own_moves: Vec<(Placed, Node)>,
    pub payoffs: PayoffCode,
}

pub enum PayoffCode {
    Table(PayoffStyle, Node),
    Rule(PayoffStyle, Node),
    Beats(Vec<Beat>),
}

impl PayoffCode {
    fn is_symmetric(&self) -> bool {
        match self {
            Self::Table(style, _) | Self::Rule(style, _) => style.form == PayoffForm::Symmetric,
            Self::Beats(_) => true,
        }
    }
}

pub struct Beat {
    pub winner: Placed,
    pub losers: Vec<Placed>,
    pub margin: Option<Node>,
}

impl Beat {
    pub fn mentions(&self) -> impl Iterator<Item = &Placed> {
        [&self.winner].into_iter().chain(&self.losers)
    }
}

/// Refuses a table of as many payoffs as the product of `factors`, if that is too many.
pub fn check_size(factors: impl Iterator<Item = usize> + Clone) -> Result<()> {
    if factors.clone().fold(1, usize::saturating_mul) <= MAX_PAYOFFS {
        return Ok(());
    }
    Err(too_large(factors.map(|factor| (factor as f64).log10()).sum()))
}

/// `log_size` is the logarithm, to base 10, of the number of payoffs.
pub(super) fn too_large(log_size: f64) -> Diagnostic {
    let size = if log_size < MOST_DIGITS {
        grouped(10f64.powf(log_size).round() as u64)
    } else {
        let leading = Rational::from_float(10f64.powf(log_size.fract())).unwrap_or_default();
        format!("about {}e{}", significant(&leading, 2), log_size.trunc())
    };
    let error = error!(
        TooLarge,
        "this game has {size} payoffs, and at most {} can be stored",
        grouped(MAX_PAYOFFS)
    );
    error.help("use fewer moves or players; a game declared `symmetric` stores far fewer payoffs")
}

impl Lowering<'_> {
    pub(super) fn strategic(&mut self, code: &StrategicCode) -> Result<Strategic> {
        let mut declared = self.declared_moves(code, Self::listed_moves)?;
        let (moves, model) = match &code.payoffs {
            PayoffCode::Table(style, table) => self.table_game(*style, table, declared)?,
            PayoffCode::Rule(style, rule) => {
                self.warn_of_two_ends(code, rule)?;
                self.rule_game(*style, rule, declared)?
            }
            PayoffCode::Beats(beats) => self.beats_game(beats, declared.swap_remove(0))?,
        };
        Ok(Strategic {
            name: self.code.name.text.clone(),
            players: self.players.clone(),
            moves: moves.into_iter().map(|own| own.with_decimals(self.code.has_decimals)).collect(),
            model,
            provenance: Provenance::Payoffs,
        })
    }

    fn listed_moves(&mut self, node: &Node) -> Result<Labels> {
        self.labels(node, "move")
    }

    pub(super) fn declared_moves<T: Clone + PartialEq>(
        &mut self,
        code: &StrategicCode,
        read: fn(&mut Self, &Node) -> Result<T>,
    ) -> Result<Vec<Option<T>>> {
        let shared = code.shared_moves.as_ref().map(|moves| read(self, moves)).transpose()?;
        let mut declared = vec![shared; self.players.len()];
        for (owner, moves) in &code.own_moves {
            let hint = self.code.players.is_none().then(|| {
                "name the players with `players`; two left unnamed are `row` and `column`".into()
            });
            let player = self
                .players
                .find(&owner.value, "player")
                .map_err(|error| error.at(owner.span).maybe_help(hint))?;
            declared[player] = Some(read(self, moves)?);
        }
        if code.payoffs.is_symmetric() {
            self.share_moves(&mut declared, code)?;
        }
        Ok(declared)
    }

    fn share_moves<T: Clone + PartialEq>(
        &self,
        declared: &mut [Option<T>],
        code: &StrategicCode,
    ) -> Result<()> {
        let Some(first) = declared.iter().position(Option::is_some) else { return Ok(()) };
        if let Some(other) =
            declared.iter().position(|moves| moves.is_some() && *moves != declared[first])
        {
            let (first, other) = (self.players.name(first), self.players.name(other));
            let error = error!(
                Contradiction,
                "`{first}` and `{other}` have different moves, so the game cannot be symmetric"
            );
            return Err(error
                .at(code.own_moves.last().map_or(self.code.name.span, |(owner, _)| owner.span))
                .help("give one `moves` clause for all players"));
        }
        declared.fill(declared[first].clone());
        Ok(())
    }

    /// `what` is the form that needs them.
    pub(super) fn require_two_players(&self, what: &str) -> Result<()> {
        if self.players.len() == 2 {
            return Ok(());
        }
        let error = error!(
            Clauses,
            "{what} is for two players, but this game has {}",
            counted(self.players.len(), "player")
        );
        let error = self
            .code
            .players
            .iter()
            .fold(error, |error, players| error.related(players.span, "the players"));
        Err(error
            .help("write a rule that gives each player's payoff: `payoffs(x, y, z) = (…, …, …)`"))
    }

    fn beats_game(
        &mut self,
        beats: &[Beat],
        declared: Option<Labels>,
    ) -> Result<(Vec<Labels>, StrategicGame)> {
        let (moves, gains) =
            self.margins::<Rational>(beats, declared, |margin| margin.exact(MARGIN).cloned())?;
        Ok((vec![moves; 2], StrategicGame::symmetric(2, gains)))
    }

    /// What each move wins from each other one.
    pub(super) fn margins<T: Clone + From<usize>>(
        &mut self,
        beats: &[Beat],
        declared: Option<Labels>,
        read: fn(&Value) -> Result<T>,
    ) -> Result<(Labels, Matrix<T>)>
    where
        for<'a> &'a T: std::ops::Neg<Output = T>,
    {
        self.require_two_players("`beats`").at(beats[0].winner.span)?;
        let moves = declared.unwrap_or_else(|| {
            beats.iter().flat_map(Beat::mentions).map(|mention| mention.value.clone()).collect()
        });
        let count = moves.len();
        check_size([count, count].into_iter())?;
        let mut gains = vec![T::from(0); count * count];
        for beat in beats {
            let margin = match &beat.margin {
                Some(margin) => read(&self.eval(margin)?).at(margin.span)?,
                None => T::from(1),
            };
            let winner = moves.find(&beat.winner.value, "move").at(beat.winner.span)?;
            for loser in &beat.losers {
                let loser = moves.find(&loser.value, "move").at(loser.span)?;
                (gains[winner * count + loser], gains[loser * count + winner]) =
                    (margin.clone(), -&margin);
            }
        }
        Ok((moves, Matrix::new(count, count, gains)))
    }
}
