//! Whether a symmetric equilibrium of a two-player game is evolutionarily stable, in exact
//! arithmetic.
//!
//! It is when every shift z towards its best replies has z·Az < 0. A used move may shift either way
//! and an unused one only up, so the form must be definite in the former and, with those
//! eliminated, strictly copositive in the latter (Bomze 1992). That last test can take time
//! exponential in the unused best replies.

use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::{Checked, Solved};

pub struct StableMixes {
    pub mixes: Vec<Mix>,
}

/// A stable mix is an isolated equilibrium, so the extreme symmetric equilibria include them all.
pub fn stable_mixes(
    view: &Matrix,
    equilibria: Vec<Mix>,
    budget: &Budget,
) -> Solved<Checked<StableMixes>> {
    let mut stable = Vec::new();
    for mix in equilibria {
        if is_stable(view, &mix, budget)? {
            stable.push(mix);
        }
    }
    Checked::new(StableMixes { mixes: stable }, view, budget)
}

/// `mix` must be a best reply to itself.
pub fn is_stable(view: &Matrix, mix: &[Rational], budget: &Budget) -> Solved<bool> {
    let shares = Fractions::new(mix);
    let earned =
        Vec::from_iter((0..mix.len()).map(|row| shares.scaled_dot(|column| &view[(row, column)])));
    let best = earned.iter().max();
    let (mut replies, unused): (Vec<usize>, Vec<usize>) = (0..mix.len())
        .filter(|&row| Some(&earned[row]) == best)
        .partition(|&row| !mix[row].is_zero());
    // Shares add up to 1, so every shift comes out of one used move.
    let source = replies.remove(0);
    let free = replies.len();
    replies.extend(unused);
    let effect = |row, column| {
        &view[(row, source)] + &view[(source, column)]
            - &view[(row, column)]
            - &view[(source, source)]
    };
    let mut form = Matrix::from_fn(replies.len(), replies.len(), |row, column| {
        effect(replies[row], replies[column]) + effect(replies[column], replies[row])
    });
    for place in 0..free {
        if !form[(place, place)].is_positive() {
            return Ok(false);
        }
        form = form.pivoted(place, place, budget)?;
    }
    is_strictly_copositive(&part(&form, &Vec::from_iter(free..replies.len())), budget)
}

fn part(form: &Matrix, kept: &[usize]) -> Matrix {
    Matrix::from_fn(kept.len(), kept.len(), |row, column| form[(kept[row], kept[column])].clone())
}

/// In a least set of variables on which the form fails, it is definite without any one of them, and
/// the direction that minimises it is not negative. So it is enough to grow the definite sets.
fn is_strictly_copositive(form: &Matrix, budget: &Budget) -> Solved<bool> {
    let can_harm = |&row: &usize| {
        !form[(row, row)].is_positive() || form.row(row).iter().any(Rational::is_negative)
    };
    let form = part(form, &Vec::from_iter((0..form.rows()).filter(can_harm)));
    // Each set that is being grown is kept as the form with it eliminated, and the next variable to
    // try.
    let mut sets = vec![(form.clone(), 0)];
    let mut members = Vec::new();
    let size = form.rows();
    while let Some((reduced, next)) = sets.last_mut() {
        let place = std::mem::replace(next, *next + 1);
        if members.len() == size {
            break;
        } else if place == size {
            sets.pop();
            members.pop();
        } else if reduced[(place, place)].is_positive() {
            let grown = reduced.pivoted(place, place, budget)?;
            sets.push((grown, place + 1));
            members.push(place);
        } else if members.iter().all(|&member| !reduced[(member, place)].is_positive()) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::strategic::zero_sum;

    #[test]
    fn copositivity_agrees_with_the_value_of_every_principal_part() {
        let mut random = fastrand::Rng::with_seed(7);
        let budget = Budget::default();
        let mut verdicts = [0; 2];
        for _ in 0..1500 {
            let size = random.usize(1..=5);
            let half = Matrix::from_fn(size, size, |row, column| {
                random.i64(if row == column { 1..=3 } else { -3..=4 })
            });
            let form = Matrix::from_fn(size, size, |row, column| {
                Rational::whole(half[(row.min(column), row.max(column))])
            });
            // Strictly copositive is strictly semimonotone, for a symmetric matrix.
            let expected = (1..1 << size).all(|mask: usize| {
                let kept = Vec::from_iter((0..size).filter(|place| mask >> place & 1 == 1));
                zero_sum::solve(&part(&form, &kept), &budget).unwrap().value.is_positive()
            });
            assert_eq!(is_strictly_copositive(&form, &budget).unwrap(), expected, "{form:?}");
            verdicts[usize::from(expected)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 300));
    }

    #[test]
    fn a_stable_mix_need_not_have_a_definite_form() {
        let view = Matrix::new(3, 3, [0, 0, 0, 0, -1, -3, 0, -3, -1].map(Rational::whole).into());
        assert!(is_stable(&view, &[1, 0, 0].map(Rational::whole), &Budget::default()).unwrap());
    }
}
