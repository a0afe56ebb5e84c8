//! Equilibria that may be irrational: those of three or more players, and symmetric ones.

use std::rc::Rc;

use super::approximate::within;
use super::arguments::{check_result_size, equilibrium_value, symmetric_game};
use super::layout::many_players as layouts;
use crate::diagnostic::wording::{clipped, counted, grouped};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::limit;
use crate::library::shared::wording::all_of;
use crate::math::roots::Accuracy;
use crate::math::{Budget, Failure};
use crate::solve::Solved;
use crate::solve::strategic::many_players::{self, Doubt, Findings, Goal, Proved};

/// The equilibria that a failure shows, and the characters of each.
const MOST_SHOWN: usize = 4;
const WIDEST_SHOWN: usize = 120;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("symmetric_nash(g, limit:)", symmetric_nash)
            .about("The mixes that are an equilibrium when every player of a symmetric game plays them: all, on the same terms as `nash`, or up to `limit`.")
            .example("game chicken { symmetric payoffs = [[6, 2], [7, 0]] }\nassert symmetric_nash(chicken) == [{1: 2/3, 2: 1/3}]"),
    ]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Any,
    Symmetric,
}

impl Kind {
    fn function(self) -> &'static str {
        if self == Self::Any { "nash" } else { "symmetric_nash" }
    }

    fn plural(self) -> &'static str {
        if self == Self::Any { "equilibria" } else { "symmetric equilibria" }
    }

    pub fn search(self, game: &Strategic, goal: Goal, budget: &Budget) -> Solved<Findings> {
        match self {
            Self::Any => many_players::equilibria(&game.model, goal, budget),
            Self::Symmetric => many_players::symmetric_equilibria(&game.model, goal, budget),
        }
    }

    /// Up to `limit` equilibria, and whether there are no others. Without a limit, all or an error.
    pub fn list(
        self,
        game: &Strategic,
        limit: Option<usize>,
        budget: &Budget,
    ) -> Result<(Vec<Proved>, bool)> {
        let findings = self.search(game, limit.map_or(Goal::All, Goal::UpTo), budget).map_err(|failure| {
            let can_help = limit.is_none() && matches!(failure, Failure::TooLarge { .. });
            Diagnostic::from(failure).maybe_help(can_help.then(|| self.smaller_questions(game, 10)))
        })?;
        let is_complete = findings.is_complete();
        if !is_complete && (limit.is_none() || findings.equilibria.is_empty()) {
            return Err(self.undecided(game, &findings));
        }
        check_result_size(findings.equilibria.len(), game.model.shape().iter().sum(), self.plural())
            .map_err(|error| error.help("ask for fewer with `limit:`"))?;
        Ok((findings.equilibria, is_complete))
    }

    fn smaller_questions(self, game: &Strategic, limit: usize) -> String {
        let symmetric = match self == Self::Any && game.is_symmetric() {
            true => ", or for those in which all play alike with `symmetric_nash(g)`",
            false => "",
        };
        format!("ask for some of them with `{}(g, limit: {limit})`{symmetric}", self.function())
    }

    fn undecided(self, game: &Strategic, findings: &Findings) -> Diagnostic {
        let (name, things, found) = (&game.name, self.plural(), &findings.equilibria);
        let error = match findings.doubts.first() {
            Some(Doubt { support, is_continuum }) => {
                match (is_continuum, layouts::support_in_words(game, support)) {
                    (true, support) => error!(
                        Undecided,
                        "`{name}` has a continuum of {things} in which {support}, so no list is complete"
                    ),
                    (false, support) => error!(
                        Undecided,
                        "cannot decide which {things} `{name}` has in which {support}: a singular point or a continuum is not ruled out"
                    ),
                }
            }
            None => error!(Undecided, "none of the {things} of `{name}` could be proved"),
        };
        if found.is_empty() {
            return error.help("a slight change to the payoffs removes the ties that cause this");
        }
        let players = if self == Self::Any { game.players.len() } else { 1 };
        let brief = |proved| clipped(&layouts::profile_in_brief(game, proved, players), WIDEST_SHOWN);
        let mut shown: Vec<String> = found.iter().take(MOST_SHOWN).map(brief).collect();
        shown.extend(
            (found.len() > MOST_SHOWN).then(|| format!("{} more", grouped(found.len() - MOST_SHOWN))),
        );
        error.help(format!(
            "{}. Proved so far: {}",
            self.smaller_questions(game, found.len()),
            shown.join("; ")
        ))
    }

    /// "all 3 equilibria"
    pub fn claim(self, game: &Strategic, count: usize, is_complete: bool) -> String {
        match self {
            _ if !is_complete => format!("there may be other {}", self.plural()),
            Self::Any => all_of(count, "equilibrium", "equilibria"),
            Self::Symmetric if game.players.len() > 2 => {
                all_of(count, "symmetric equilibrium", self.plural())
            }
            Self::Symmetric => all_of(count, "symmetric equilibrium", "extreme symmetric equilibria"),
        }
    }
}

fn mix_value(game: &Rc<Strategic>, proved: &Rc<Proved>, player: usize) -> Result<Value> {
    let share = |(choice, share)| match proved.accuracy(player, choice) {
        Accuracy::Exact => Ok(Value::from(share)),
        _ => within(share, Some(0.0)),
    };
    let shares =
        proved.equilibrium.mixes[player].iter().enumerate().map(share).collect::<Result<Vec<_>>>()?;
    let mix = game.moves[player].paired(shares);
    if !mix.summary().has_approximate {
        return Ok(mix);
    }
    let (game, proved) = (game.clone(), proved.clone());
    Ok(mix.shown_as(move |_| layouts::mix(&game, &proved, player)))
}

/// `{mix, payoffs}`, with approximate numbers where the equilibrium has them.
pub fn proved_value(game: &Rc<Strategic>, proved: &Proved) -> Result<Value> {
    let Some(known) = &proved.approximation else { return Ok(equilibrium_value(game, &proved.equilibrium)) };
    let proved = Rc::new(proved.clone());
    let mixes = (0..game.players.len()).map(|player| mix_value(game, &proved, player));
    let payoffs =
        proved.equilibrium.payoffs.iter().map(|payoff| within(payoff, Some(known.payoff_error.to_f64())));
    Ok(Value::map([
        ("mix", game.players.paired(mixes.collect::<Result<Vec<_>>>()?)),
        ("payoffs", game.players.paired(payoffs.collect::<Result<Vec<_>>>()?)),
    ]))
}

pub fn equilibria_layout(game: &Strategic, equilibria: &[Proved], is_complete: bool) -> Document {
    layouts::equilibria(game, equilibria, &Kind::Any.claim(game, equilibria.len(), is_complete))
}

/// A sentence on the first doubt, which counts the others.
pub fn doubts_in_words(game: &Strategic, doubts: &[Doubt]) -> Option<String> {
    let (first, others) = doubts.split_first()?;
    let support = layouts::support_in_words(game, &first.support);
    let sentence = match first.is_continuum {
        true => format!("There is a continuum of equilibria in which {support}."),
        false => format!("Undecided: whether there are other equilibria in which {support}."),
    };
    let continua = others.iter().filter(|doubt| doubt.is_continuum).count();
    let more = |count: usize, what: &str| match count {
        0 => String::new(),
        _ => format!(" {what} {} of moves.", counted(count, "other choice")),
    };
    Some(sentence + &more(continua, "The same holds for") + &more(others.len() - continua, "Also undecided:"))
}

fn symmetric_nash(call: &mut Call) -> Result<Value> {
    let game = symmetric_game(call, "nash")?;
    let (equilibria, is_complete) = Kind::Symmetric.list(&game, limit(call)?, call.budget())?;
    let mixes = equilibria.iter().map(|proved| mix_value(&game, &Rc::new(proved.clone()), 0));
    Ok(Value::list(mixes.collect::<Result<Vec<_>>>()?).shown_as(move |_| {
        let claim = Kind::Symmetric.claim(&game, equilibria.len(), is_complete);
        layouts::symmetric_equilibria(&game, &equilibria, &claim)
    }))
}
