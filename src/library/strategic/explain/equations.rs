//! The indifference equations behind one player's mix in a two-player game.

use super::wording::{letter, move_name, move_names, unknowns, who};
use crate::diagnostic::wording::{counted, listed};
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::library::shared::steps::{expression, operand, relation, solution, weighted_sum};
use crate::math::Rational;
use crate::model::mix::Mix;
use crate::render::numbers::{Writer, as_written, compact};
use crate::solve::strategic::worked::envelope::Line;
use crate::solve::strategic::worked::indifference::{Equation, Indifference, equalise, leading};
use itertools::Itertools;

pub const MOST_UNKNOWNS: usize = 6;

/// One player, and the payoffs that their mix must make equal.
pub struct Mixer<'a> {
    pub game: &'a Strategic,
    pub player: usize,
    /// The payoffs are the opponent's, or in a zero-sum game always the first player's.
    pub payee: usize,
}

impl Mixer<'_> {
    pub fn payoff(&self, reply: usize, own: usize) -> Rational {
        self.game
            .model
            .payoff(self.payee, &if self.player == 0 { [own, reply] } else { [reply, own] })
            .clone()
    }

    fn writer(&self) -> Writer {
        as_written(&self.game.players)
    }

    /// The payoff against `reply`, as the share of the first of two moves goes from 0 to 1.
    pub fn line(&self, reply: usize, pair: [usize; 2]) -> Line {
        Line::between(&self.payoff(reply, pair[1]), &self.payoff(reply, pair[0]))
    }

    /// A line reads "1 + 3 p".
    pub fn line_text(&self, line: &Line) -> String {
        expression([(&line.start, ""), (&line.slope, letter(self.player))], self.writer())
    }

    pub fn pair_text(&self, pair: [usize; 2]) -> String {
        let [first, second] = pair.map(|choice| move_name(self.game, self.player, choice));
        let letter = letter(self.player);
        format!(
            "Let {} play {first} with probability {letter}, and {second} with 1 - {letter}.",
            who(self.game, self.player)
        )
    }

    pub fn lines_table(&self, replies: &[usize], pair: [usize; 2]) -> Document {
        let other = 1 - self.player;
        let letter = letter(self.player);
        let row = |&reply: &usize| {
            let [first, second] = pair.map(|own| self.writer()(&self.payoff(reply, own)));
            let working = format!("{first} × {letter} + {} × (1 - {letter})", operand(second));
            let line = format!("= {}", self.line_text(&self.line(reply, pair)));
            vec![
                Cell::text(self.game.moves[other].name(reply)),
                Cell::number(working),
                Cell::text(line),
            ]
        };
        let [opponent, payee] = [other, self.payee].map(|player| who(self.game, player));
        Document::default().table(
            [format!("if {opponent} plays"), format!("{payee} earns"), String::new()],
            replies.iter().map(row),
        )
    }

    /// `mixes` are in equilibrium, and `replies` are the opponent's moves that are still in play.
    pub fn equations(&self, mixes: &[Mix], replies: &[usize]) -> Document {
        let &Self { game, player, .. } = self;
        let other = 1 - player;
        let (name, opponent) = (who(game, player), who(game, other));
        let used = mixes[player].support().collect_vec();
        if let [only] = used[..] {
            return Document::default().paragraph(format!(
                "There is nothing to solve for {name}, who plays only {}.",
                move_name(game, player, only)
            ));
        }
        if used.len() > MOST_UNKNOWNS {
            let size = counted(used.len(), "unknown share");
            return Document::default().paragraph(format!(
                "The equations for {name}'s mix are left out, since they have {size}."
            ));
        }
        let worked =
            equalise(&|reply, own| self.payoff(reply, own), &mixes[player], &mixes[other], replies);
        let tied = move_names(game, other, &worked.replies, "and");
        let unused = Vec::from_iter(
            worked.replies.iter().copied().filter(|&reply| mixes[other][reply].is_zero()),
        );
        let aim = match (&unused[..], worked.replies.len()) {
            (_, 1) => {
                format!("Against {name}'s mix, {tied} must be a best response for {opponent}.")
            }
            ([], _) => {
                format!(
                    "For {opponent} to be willing to mix, {name}'s mix must make {opponent} \
                     indifferent between {tied}."
                )
            }
            _ => format!(
                "The moves that {opponent} uses are too few to fix {name}'s mix. Take the limit \
                 at which the unused {} would do just as well for {opponent}.",
                move_names(game, other, &unused, "and")
            ),
        };
        match (&used[..], &worked.replies[..]) {
            (&[first, second], [_, _]) => self.with_one_unknown(&aim, &worked, [first, second]),
            _ => self.by_elimination(&aim, &worked),
        }
    }

    fn with_one_unknown(&self, aim: &str, worked: &Indifference, pair: [usize; 2]) -> Document {
        let [first, second] = [0, 1].map(|place| self.line(worked.replies[place], pair));
        let letter = letter(self.player);
        let write = self.writer();
        let slope = &first.slope - &second.slope;
        let gap = &second.start - &first.start;
        let sign = Rational::whole(slope.signum());
        let gathered = match slope.abs() {
            size if size.is_one() => String::new(),
            size => format!("{} {letter} = {} and ", write(&size), write(&(gap * sign))),
        };
        let answer = format!(
            "These are equal when {} = {}, so {gathered}{letter} = {}. Both are then {}.",
            self.line_text(&first),
            self.line_text(&second),
            compact(&worked.shares[0]),
            write(&worked.payoff)
        );
        Document::default()
            .paragraph(format!("{aim} {}", self.pair_text(pair)))
            .then(self.lines_table(&worked.replies, pair))
            .paragraph(answer)
    }

    fn by_elimination(&self, aim: &str, worked: &Indifference) -> Document {
        let game = self.game;
        let write = self.writer();
        let names = unknowns(self.player, &worked.used);
        let size = names.len();
        let payoffs =
            |reply: usize| Vec::from_iter(worked.used.iter().map(|&own| self.payoff(reply, own)));
        let reply_name = |reply: usize| move_name(game, 1 - self.player, reply);
        let line = |label: String, equation: &Equation| {
            relation(label, equation, &names, format!("= {}", write(&equation[size])), write)
        };
        let given = worked.replies.iter().map(|&reply| {
            relation(reply_name(reply), &payoffs(reply), &names, "= v".into(), write)
        });
        let total = line("the shares".into(), &worked.triangle[0]);
        let mut document = Document::default()
            .paragraph(format!(
                "{aim} Let {} be the shares of {}, and v what {} then earns.",
                listed(&names, "and"),
                move_names(game, self.player, &worked.used, "and"),
                who(game, self.payee)
            ))
            .table::<String>([], given.chain([total]));
        if !worked.differences.is_empty() {
            let differences =
                worked.replies[1..].iter().zip(&worked.differences).map(|(&reply, difference)| {
                    line(
                        format!("{} less {}", reply_name(reply), reply_name(worked.replies[0])),
                        difference,
                    )
                });
            document = document
                .paragraph("Subtract the first equation from each other one that has v:")
                .table::<String>([], differences)
                .paragraph(
                    "Start from the sum of the shares, and eliminate one unknown after another to \
                     reach triangular form:",
                )
                .table::<String>(
                    [],
                    worked
                        .triangle
                        .iter()
                        .zip(1..)
                        .map(|(row, number)| line(format!("({number})"), row)),
                );
        }
        let first =
            weighted_sum(worked.shares.iter().zip(payoffs(worked.replies[0])), compact, write);
        let substitutions = (0..size).rev().map(|place| substitution(worked, &names, place, write));
        document
            .paragraph("Solve from the last unknown to the first:")
            .bullets(substitutions.chain([format!("v = {first} = {}", write(&worked.payoff))]))
    }
}

/// A step reads "from (2): 3 p2 + 1/3 = 1, so p2 = 2/9"
fn substitution(worked: &Indifference, names: &[String], place: usize, write: Writer) -> String {
    let size = names.len();
    let found = solution(&names[place..=place], [&worked.shares[place]]);
    let Some(number) = worked.triangle.iter().position(|row| leading(row) == Some(place)) else {
        return format!("no equation fixes {}, so there is a choice: take {found}", names[place]);
    };
    let row = &worked.triangle[number];
    let known = Vec::from_iter((place + 1..size).map(|later| &row[later] * &worked.shares[later]));
    let parts = || {
        [(&row[place], names[place].as_str())]
            .into_iter()
            .chain(known.iter().map(|term| (term, "")))
    };
    if row[place].is_one() && known.iter().all(Rational::is_zero) {
        return format!("from ({}): {found}", number + 1);
    }
    format!(
        "from ({}): {} = {}, so {found}",
        number + 1,
        expression(parts(), write),
        write(&row[size])
    )
}
