//! Games whose sizes and values are known.

use super::builder::{Branch, Builder};
use crate::model::sequential::SequentialGame;

fn won_by(player: usize, amount: i64) -> Branch {
    Branch::END.paying(&if player == 0 { [amount, -amount] } else { [-amount, amount] })
}

/// Deals each of two players one of `deck` cards.
fn deal(deck: usize, play: impl Fn(&mut Builder, [usize; 2]) -> Branch) -> SequentialGame {
    Builder::build(2, |builder| {
        builder.draw(&vec![1; deck], |builder, first| {
            builder.draw(&vec![1; deck - 1], |builder, rest| {
                play(builder, [first, rest + usize::from(rest >= first)])
            })
        })
    })
}

/// The first move checks or folds, and the second bets or calls. The value is -1/18.
pub fn kuhn() -> SequentialGame {
    fn betting(builder: &mut Builder, cards: [usize; 2], bets: &[usize]) -> Branch {
        let mover = bets.len() % 2;
        let leader = usize::from(cards[1] > cards[0]);
        match bets {
            [0, 0] => won_by(leader, 1),
            [.., 1, 0] => won_by(mover, 1),
            [.., 1, 1] => won_by(leader, 2),
            _ => builder.choose(mover, &[&[cards[mover]], bets].concat(), 2, |builder, bet| {
                betting(builder, cards, &[bets, &[bet]].concat())
            }),
        }
    }
    deal(3, |builder, cards| betting(builder, cards, &[]))
}

/// The moves are fold, call and raise, where they are allowed. The value is about -0.085606424.
pub fn leduc() -> SequentialGame {
    let start = |cards| Leduc { cards, board: None, pot: 1, raises: 0, turn: 0 };
    deal(6, |builder, cards| start(cards).bet(builder, &[]))
}

#[derive(Clone, Copy)]
struct Leduc {
    cards: [usize; 2],
    board: Option<usize>,
    /// What each has matched so far.
    pot: i64,
    raises: usize,
    turn: usize,
}

impl Leduc {
    const FOLD: usize = 0;
    const CALL: usize = 1;
    const RAISE: usize = 2;

    fn bet(self, builder: &mut Builder, public: &[usize]) -> Branch {
        let mover = self.turn % 2;
        let actions =
            &[Self::FOLD, Self::CALL, Self::RAISE][[1..3, 0..3, 0..2][self.raises].clone()];
        let stake = if self.board.is_some() { 4 } else { 2 };
        let pot = if self.raises > 0 { self.pot + stake } else { self.pot };
        let next = Self { pot, turn: self.turn + 1, ..self };
        builder.choose(
            mover,
            &[&[self.cards[mover]], public].concat(),
            actions.len(),
            |builder, index| {
                let public = [public, &[actions[index]]].concat();
                match actions[index] {
                    Self::FOLD => won_by(1 - mover, self.pot),
                    Self::RAISE => Self { raises: self.raises + 1, ..next }.bet(builder, &public),
                    _ if self.turn == 0 => next.bet(builder, &public),
                    _ => next.end_round(builder, &public),
                }
            },
        )
    }

    fn end_round(self, builder: &mut Builder, public: &[usize]) -> Branch {
        if let Some(board) = self.board {
            let [first, second] =
                self.cards.map(|card| if card / 2 == board / 2 { 3 } else { card / 2 });
            return won_by(0, self.pot * first.cmp(&second) as i64);
        }
        let deck: Vec<usize> = (0..6).filter(|card| !self.cards.contains(card)).collect();
        builder.draw(&[1; 4], |builder, index| {
            let round = Self { board: Some(deck[index]), raises: 0, turn: 0, ..self };
            round.bet(builder, &[public, &[deck[index]]].concat())
        })
    }
}

/// One die each, with the highest face wild. The moves are the higher bids, and then the challenge.
pub fn liars_dice(sides: usize) -> SequentialGame {
    fn bidding(builder: &mut Builder, sides: usize, dice: [usize; 2], bids: &[usize]) -> Branch {
        let (mover, lowest) = (bids.len() % 2, bids.last().map_or(0, |bid| bid + 1));
        let moves = 2 * sides - lowest + usize::from(lowest > 0);
        builder.choose(mover, &[&[dice[mover]], bids].concat(), moves, |builder, index| {
            if lowest + index < 2 * sides {
                return bidding(builder, sides, dice, &[bids, &[lowest + index]].concat());
            }
            let claimed = (lowest - 1) / sides + 1;
            let face = (lowest - 1) % sides;
            let shown = dice.iter().filter(|&&die| die == face || die == sides - 1).count();
            won_by(mover, if shown < claimed { 1 } else { -1 })
        })
    }
    let die = vec![1; sides];
    Builder::build(2, |builder| {
        builder.draw(&die, |builder, first| {
            builder.draw(&die, |builder, second| bidding(builder, sides, [first, second], &[]))
        })
    })
}

/// Played for the difference in points, or else to win. Prizes and bids are in rising order.
pub fn goofspiel(cards: usize, for_points: bool) -> SequentialGame {
    /// The deck and the hands have a bit for each card.
    fn round(
        builder: &mut Builder,
        for_points: bool,
        state @ [deck, first, second, lead]: [i64; 4],
    ) -> Branch {
        if deck == 0 {
            return won_by(0, lead.signum());
        }
        builder.stage(&state, |builder| {
            let cards_in =
                |set: i64| (1..32).filter(|card| set >> card & 1 == 1).collect::<Vec<i64>>();
            let [prizes, first_bids, second_bids] = [deck, first, second].map(cards_in);
            builder.draw(&vec![1; prizes.len()], |builder, drawn| {
                builder.choose(0, &[drawn], prizes.len(), |builder, row| {
                    builder.choose(1, &[drawn], prizes.len(), |builder, column| {
                        let prize = prizes[drawn];
                        let bid = first_bids[row];
                        let answer = second_bids[column];
                        let gain = prize * (bid - answer).signum();
                        let (paid, lead) = if for_points { (gain, 0) } else { (0, lead + gain) };
                        let state =
                            [deck ^ (1 << prize), first ^ (1 << bid), second ^ (1 << answer), lead];
                        round(builder, for_points, state).paying(&[paid, -paid])
                    })
                })
            })
        })
    }
    let hand = (2 << cards) - 2;
    Builder::build(2, |builder| round(builder, for_points, [hand, hand, hand, 0]))
}

/// Piccione and Rubinstein's driver, who cannot tell two exits apart. The first move turns off.
pub fn absent_minded_driver() -> SequentialGame {
    Builder::build(1, |builder| {
        builder.choose(0, &[], 2, |builder, onward| match onward {
            0 => Branch::END,
            _ => builder.choose(0, &[], 2, |_, onward| Branch::END.paying(&[[4, 1][onward]])),
        })
    })
}

/// Two players take turns. The first move pays the mover 1 and play goes on; the second pays
/// nothing, and ends play unless `always_onward`. The sets are numbered from the last turn back.
pub fn chain(turns: usize, always_onward: bool) -> SequentialGame {
    Builder::build(2, |builder| {
        (0..turns).rev().fold(Branch::END, |rest, turn| {
            builder.choose(turn % 2, &[turn], 2, |_, index| match index {
                0 => rest.clone().paying(&[[1, 0], [0, 1]][turn % 2]),
                _ if always_onward => rest.clone(),
                _ => Branch::END,
            })
        })
    })
}
