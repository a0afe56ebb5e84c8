//! General-sum games in which ties, threats and history matter.

use fastrand::Rng;

use crate::model::sequential::SequentialGame;
use crate::solve::sequential::samples::{Branch, Builder};

/// One round has the equilibria (1, 1) and (3, 3), and a cell (4, 4) that is none.
pub fn repeated(rounds: usize) -> SequentialGame {
    const PAYOFFS: [[i64; 3]; 3] = [[1, 5, 0], [0, 4, 0], [0, 0, 3]];
    Builder::build(2, |builder| {
        (0..rounds).fold(Branch::END, |rest, round| {
            builder.choose(0, &[round], 3, |builder, row| {
                builder.choose(1, &[round], 3, |_, column| {
                    rest.clone().paying(&[PAYOFFS[row][column], PAYOFFS[column][row]])
                })
            })
        })
    })
}

pub fn ultimatum(pie: i64) -> SequentialGame {
    Builder::build(2, |builder| {
        builder.choose(0, &[], pie as usize + 1, |builder, offer| {
            let shares = [[pie - offer as i64, offer as i64], [0, 0]];
            builder.choose(1, &[offer], 2, |_, refuses| Branch::END.paying(&shares[refuses]))
        })
    })
}

/// The first player may give the second each power of two, at no cost. Every total is an
/// equilibrium.
pub fn gifts(builder: &mut Builder, powers: usize) -> Branch {
    (0..powers).fold(Branch::END, |rest, power| {
        builder
            .choose(0, &[power], 2, |_, gives| rest.clone().paying(&[0, (gives as i64) << power]))
    })
}

pub fn tic_tac_toe() -> SequentialGame {
    const LINES: [i64; 8] = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
    fn turn(builder: &mut Builder, mover: usize, mine: i64, theirs: i64) -> Branch {
        let free: Vec<i64> =
            (0..9).map(|square| 1 << square).filter(|bit| (mine | theirs) & bit == 0).collect();
        if LINES.iter().any(|line| line & !theirs == 0) {
            return Branch::END.paying(&[[-1, 1], [1, -1]][mover]);
        } else if free.is_empty() {
            return Branch::END;
        }
        builder.stage(&[mine, theirs], |builder| {
            builder.choose(mover, &[], free.len(), |builder, index| {
                turn(builder, 1 - mover, theirs, mine | free[index])
            })
        })
    }
    Builder::build(2, |builder| turn(builder, 0, 0, 0))
}

/// The host opens one door. With many doors, a great many behaviours are best.
pub fn monty_hall(doors: usize) -> SequentialGame {
    Builder::build(1, |builder| {
        builder.draw(&vec![1; doors], |builder, car| {
            builder.choose(0, &[], doors, |builder, first| {
                let goats: Vec<usize> =
                    (0..doors).filter(|&door| door != car && door != first).collect();
                builder.draw(&vec![1; goats.len()], |builder, opened| {
                    builder.choose(0, &[first, goats[opened]], doors, |_, second| {
                        Branch::END.paying(&[(second == car).into()])
                    })
                })
            })
        })
    })
}

/// First price, with private values of 2, 4, 6 and so on, and bids from 0. Winners share the gain.
pub fn auction(bidders: usize, types: usize, bids: usize) -> SequentialGame {
    fn play(
        builder: &mut Builder,
        sizes @ [bidders, types, bids]: [usize; 3],
        past: &[usize],
    ) -> Branch {
        let next = |builder: &mut Builder, index| play(builder, sizes, &[past, &[index]].concat());
        let Some(bidder) = past.len().checked_sub(bidders) else {
            return builder.draw(&vec![1; types], next);
        };
        if bidder < bidders {
            return builder.choose(bidder, &[past[bidder]], bids, next);
        }
        let (values, offers) = past.split_at(bidders);
        let price = *offers.iter().max().unwrap();
        let share = 12 / offers.iter().filter(|&&offer| offer == price).count() as i64;
        let gain = |(&value, &offer)| {
            if offer == price { (2 * value as i64 + 2 - price as i64) * share } else { 0 }
        };
        Branch::END.paying(&values.iter().zip(offers).map(gain).collect::<Vec<_>>())
    }
    Builder::build(bidders, |builder| play(builder, [bidders, types, bids], &[]))
}

fn random_payoffs(random: &mut Rng, players: usize, levels: i64) -> Vec<i64> {
    (0..players).map(|_| random.i64(0..levels)).collect()
}

/// A signalling game. After some endings a third player, who gains nothing, rewards or punishes the
/// two.
pub fn signals_and_rewards(random: &mut Rng) -> SequentialGame {
    Builder::build(3, |builder| {
        let sees_message = random.bool();
        builder.draw(&[1, random.i64(1..3)], |builder, kind| {
            builder.choose(0, &[kind], 2, |builder, message| {
                builder.choose(1, &[if sees_message { message } else { 0 }], 2, |builder, _| {
                    let rest = match random.i64(0..4) {
                        state @ (0 | 1) => builder.stage(&[state], |builder| {
                            builder.choose(2, &[], 2 + state as usize, |_, _| {
                                Branch::END.paying(&random_payoffs(random, 2, 5))
                            })
                        }),
                        _ => Branch::END,
                    };
                    rest.paying(&random_payoffs(random, 3, 4))
                })
            })
        })
    })
}

/// One block. The first player may know a draw.
pub fn three_at_once(random: &mut Rng) -> SequentialGame {
    Builder::build(3, |builder| {
        builder.draw(&vec![1; random.usize(1..3)], |builder, kind| {
            builder.choose(0, &[kind], 2, |builder, _| {
                builder.choose(1, &[], 2, |builder, _| {
                    builder.choose(2, &[], 2, |_, _| {
                        Branch::END.paying(&random_payoffs(random, 3, 20))
                    })
                })
            })
        })
    })
}
