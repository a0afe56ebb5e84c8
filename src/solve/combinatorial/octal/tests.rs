use super::super::brute_force::{mex, power_of_ten};
use super::super::period::least_period;
use super::*;
use crate::math::Stop;

fn plain_options(code: &[u8], heap: usize) -> impl Iterator<Item = [usize; 2]> {
    code.iter().enumerate().take(heap + 1).flat_map(move |(take, digit)| {
        let pairs = (0..=(heap - take) / 2).map(move |smaller| [smaller, heap - take - smaller]);
        pairs.filter(move |pair| digit >> (pair[0].min(1) + pair[1].min(1)) & 1 == 1)
    })
}

pub fn plain_values(code: &[u8], count: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for heap in 0..count {
        values.push(mex(
            plain_options(code, heap).map(|[smaller, larger]| values[smaller] ^ values[larger])
        ));
    }
    values
}

fn game(text: &str) -> Octal {
    Octal::new(parse(text).unwrap())
}

fn sorted(moves: impl IntoIterator<Item = [impl Into<Integer>; 2]>) -> Vec<[Integer; 2]> {
    let mut moves = Vec::from_iter(moves.into_iter().map(|pair| pair.map(Into::into)));
    moves.sort();
    moves
}

#[test]
fn codes_are_read_and_written() {
    for (text, written) in
        [("0.77", "0.77"), (".770", "0.77"), ("4.07", "4.07"), ("4.", "4.0"), (".0", "0.0")]
    {
        assert_eq!(code_text(&parse(text).unwrap()), written);
    }
    assert_eq!(*parse("4.0700").unwrap(), [4, 0, 7]);
    for (text, character, place) in
        [("0.78", '8', 4), ("0.7.7", '.', 4), ("é.7", 'é', 1), ("-0.7", '-', 1)]
    {
        assert_eq!(parse(text), Err(CodeError::BadCharacter { character, place }));
    }
    assert_eq!(parse("."), Err(CodeError::NoDigits));
    assert_eq!(parse("77"), Err(CodeError::NoPoint));
    assert_eq!(parse("40.7"), Err(CodeError::BadWholePart("40".into())));
    assert_eq!(parse(&format!("0.{}", "7".repeat(257))), Err(CodeError::TooLong { limit: 256 }));
}

#[test]
fn every_short_code_agrees_with_the_definition() {
    const HEAPS: usize = 250;
    let mut random = fastrand::Rng::with_seed(4);
    let budget = Budget::default();
    let mut proofs = 0;
    for text in (0..1024).map(|number| format!("{}.{:03o}", number / 512 * 4, number % 512)) {
        let mut game = game(&text);
        let code = game.code.clone();
        let values = plain_values(&code, HEAPS);
        for (heap, &value) in values.iter().enumerate() {
            assert_eq!(game.grundy(&heap.into(), &budget), Ok(value), "{text} {heap}");
        }
        for heap in (0..6).chain([random.usize(6..40), random.usize(40..HEAPS)]) {
            assert_eq!(
                options(&code, &heap.into(), &budget).map(sorted),
                Ok(sorted(plain_options(&code, heap)))
            );
            for target in 0..4 {
                let expected = plain_options(&code, heap)
                    .filter(|pair| values[pair[0]] ^ values[pair[1]] == target);
                let found = game.moves_to(&heap.into(), target, usize::MAX, &budget);
                assert_eq!(found.map(sorted), Ok(sorted(expected)), "{text} {heap} {target}");
            }
        }
        for samples in 0..60 {
            let period = least_period(&values[..samples]);
            if let Some(period) = period.filter(|&period| proves_period(&code, period, samples)) {
                assert!(
                    (0..HEAPS).all(|heap| values[heap] == values[period.reduce_small(heap)]),
                    "{text}"
                );
                proofs += 1;
            }
        }
    }
    assert!(proofs > 1000);
}

#[test]
fn a_proof_needs_the_whole_of_the_theorem() {
    let kayles = Period { start: 71, length: 12 };
    assert!(proves_period(&[0, 7, 7], kayles, 168) && !proves_period(&[0, 7, 7], kayles, 167));
    // Both games begin with zeros, and do not go on so.
    let zeros = Period { start: 0, length: 1 };
    assert!(!proves_period(&[0, 4], zeros, 3) && !proves_period(&[4], zeros, 2));
}

#[test]
fn the_known_periods_are_proved() {
    for (text, start, length) in [
        ("0.77", 71, 12),
        ("0.07", 53, 34),
        ("0.156", 3479, 349),
        ("0.127", 46_578, 4),
        ("0.16", 105_351, 149_459),
    ] {
        let mut game = game(text);
        game.grundy(&power_of_ten(30), &Budget::default()).unwrap();
        assert_eq!(game.period, Some(Period { start, length }), "{text}");
    }
}

#[test]
fn a_huge_heap_has_its_moves_at_once() {
    let mut kayles = game("0.77");
    let huge = power_of_ten(30);
    let budget = Budget::default();
    // 10^30 is 4 modulo 12.
    assert_eq!(kayles.grundy(&huge, &budget), Ok(plain_values(&[0, 7, 7], 77)[76]));
    let moves = kayles.moves_to(&huge, 0, 500, &budget).unwrap();
    assert_eq!(moves.len(), 500);
    for [smaller, larger] in &moves {
        assert_eq!(kayles.grundy(smaller, &budget), kayles.grundy(larger, &budget));
        assert!((1..=2).contains(&saturated(&(&huge - smaller - larger))));
    }
    let own_value = kayles.known(&huge);
    assert_eq!(kayles.moves_to(&huge, own_value, usize::MAX, &budget), Ok(Vec::new()));
    assert_eq!(kayles.moves_to(&huge, 0, usize::MAX, &budget), Err(TOO_MANY_MOVES));
    assert_eq!(options(&[0, 7, 7], &huge, &budget), Err(TOO_MANY_MOVES));
    assert_eq!(options(&[0, 3], &huge, &budget), Ok(vec![[Integer::ZERO, &huge - 1]]));
    budget.stop(Stop::Interrupted);
    assert_eq!(kayles.moves_to(&huge, 0, 5, &budget), Err(Stop::Interrupted.into()));
}

#[test]
fn a_game_with_no_period_says_how_far_it_got() {
    let mut officers = game("0.6");
    let budget = Budget::default();
    officers.table.limit_steps(1_000_000);
    let Err(Failure::TooLarge { limit, .. }) = officers.grundy(&power_of_ten(30), &budget) else {
        panic!("no period of 0.6 is known")
    };
    assert_eq!(
        officers.grundy(&(limit - 1).into(), &budget),
        Ok(plain_values(&[0, 6], limit)[limit - 1])
    );
}
