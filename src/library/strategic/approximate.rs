//! Approximate numbers in mixes: reading them from arguments, and giving the answers that rest on them.

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::math::Rational;
use crate::math::decimal::{power_of_ten, significant};
use crate::solve::strategic::many_players::{BOUND, payoff_range};

/// The power of ten by which approximate probabilities may miss adding up to 1.
const SLACK: i64 = -9;

/// A number within `error` of `value`, where that is known.
pub fn within(value: &Rational, error: Option<f64>) -> Result<Value> {
    let float = value.to_f64();
    // A fifth more covers the rounding of the bound, here and in print.
    let bound = error.map(|error| (1.2 * (error + 8.0 * f64::EPSILON * float.abs())).max(BOUND));
    Value::bounded(float, bound.unwrap_or(f64::INFINITY))
}

/// A mix with approximate probabilities as an exact one, scaled to add up to 1. Anything else stays as it is.
pub fn made_exact(mix: &Value, whose: &str) -> Result<Value> {
    let shares = match mix {
        Value::Map(shares) if mix.summary().has_approximate && shares.values().all(Value::is_number) => {
            shares
        }
        _ => return Ok(mix.clone()),
    };
    let exact = |share: &Value| match (share.as_rational().unwrap_or_default(), share) {
        (noise, Value::Approximate(_)) if noise.is_negative() && noise > -power_of_ten(SLACK) => {
            Rational::ZERO
        }
        (share, _) => share,
    };
    let total: Rational = shares.values().map(exact).sum();
    if (&total - Rational::ONE).abs() > power_of_ten(SLACK) {
        return Err(error!(
            BadMix,
            "the probabilities in {whose} add up to ≈{}, not 1",
            significant(&total, 12)
        ));
    }
    Ok(Value::map(shares.iter().map(|(choice, share)| (choice, exact(share) / &total))))
}

/// How far the payoffs of a profile can be from those of the exact one that stands in for it.
#[derive(Clone, Copy)]
pub enum Blur {
    Exact,
    Within(f64),
    Unknown,
}

impl Blur {
    /// Of a profile that has been read without error. The mix of `ignored` does not count.
    pub fn of(profile: &Value, game: &Strategic, ignored: Option<usize>) -> Self {
        let Value::Map(mixes) = profile else { return Self::Exact };
        let counted =
            mixes.iter().filter(|(player, _)| ignored.is_none_or(|own| game.players[own] != **player));
        let shares = counted.filter_map(|(_, mix)| mix.entries("a mix").ok()).flat_map(|mix| mix.values());
        let bounds: Vec<Option<f64>> = shares
            .filter_map(
                |share| if let Value::Approximate(share) = share { Some(share.known_bound()) } else { None },
            )
            .collect();
        if bounds.is_empty() {
            return Self::Exact;
        }
        // Scaling at most doubles a mix's error, and moving a probability of d changes it by 2d.
        let total: Option<f64> = bounds.into_iter().sum();
        total.map_or(Self::Unknown, |total| Self::Within(total * payoff_range(&game.model).to_f64()))
    }

    /// For the difference of two payoffs.
    pub fn doubled(self) -> Self {
        if let Self::Within(error) = self { Self::Within(2.0 * error) } else { self }
    }

    pub fn value(self, number: &Rational) -> Result<Value> {
        match self {
            Self::Exact => Ok(number.into()),
            Self::Within(error) => within(number, Some(error)),
            Self::Unknown => within(number, None),
        }
    }

    pub fn values(self, numbers: &[Rational]) -> Result<Vec<Value>> {
        numbers.iter().map(|number| self.value(number)).collect()
    }

    /// Refuses to name the best of a player's moves unless it leads by more than the error.
    pub fn check_best_is_clear(self, game: &Strategic, player: usize, payoffs: &[Rational]) -> Result<()> {
        let margin = match self.doubled() {
            Self::Exact => return Ok(()),
            Self::Within(error) => Rational::from_float(1.2 * error),
            Self::Unknown => None,
        };
        let margin = margin.unwrap_or_else(|| payoff_range(&game.model) * power_of_ten(SLACK));
        let threshold = payoffs.iter().max().cloned().unwrap_or_default() - margin;
        let mut contenders = (0..payoffs.len()).filter(|&choice| payoffs[choice] >= threshold);
        let (Some(first), Some(second)) = (contenders.next(), contenders.next()) else { return Ok(()) };
        let [first, second] = [first, second].map(|choice| game.moves[player].name(choice));
        Err(error!(
            Approximate,
            "approximate probabilities cannot tell whether `{first}` and `{second}` tie as best responses"
        )
        .help("`responses` gives what each move earns, to compare with `near`"))
    }
}
