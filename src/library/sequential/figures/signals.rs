//! Knows a signalling game with two types and two messages, which textbooks draw as an H.
//!
//! Chance stands in the middle, with a type above and a type below. Each sends one message to the
//! left and the other to the right, so each information set of the receiver is one upright line.

use crate::library::sequential::outline::Outline;

const MOST_REPLIES: usize = 5;

/// The places in the outline of each type's two messages, if the game has that form. A message
/// may end play.
pub fn messages(outline: &Outline) -> Option<[[usize; 2]; 2]> {
    let nodes = &outline.nodes;
    let mover = |place: usize| nodes[place].player();
    let pair = |place: usize| {
        let children = &nodes[place].children;
        (children.len() == 2).then_some([children.start, children.start + 1])
    };
    let [one, other] = pair(0).filter(|_| mover(0).is_none())?;
    let sender = mover(one).filter(|&sender| mover(other) == Some(sender))?;
    let sent = [pair(one)?, pair(other)?];
    let is_end = |place: usize| nodes[place].is_ending();
    let is_answered = |side: usize| {
        let both = sent.map(|messages| messages[side]);
        let is_last = |&place: &usize| {
            let mut replies = nodes[place].children.clone();
            mover(place) != Some(sender) && replies.len() <= MOST_REPLIES && replies.all(is_end)
        };
        outline.shared_sets.iter().any(|set| *set == both) && both.iter().all(is_last)
    };
    let ends_play = |side: usize| sent.iter().all(|messages| is_end(messages[side]));
    let is_signalling = outline.shared_set_of(one).is_none()
        && (0..2).any(is_answered)
        && (0..2).all(|side| is_answered(side) || ends_play(side));
    is_signalling.then_some(sent)
}
