use crate::math::Failure;
use std::cmp::Ordering::{Equal, Greater, Less};

use fastrand::Rng;

use super::*;
use crate::math::{Integer, Rational, Stop};

/// Games as they are given, never simplified, and a store that is held to them.
#[derive(Default)]
struct Table {
    games: Vec<[Vec<usize>; 2]>,
    values: Vec<Form>,
    answers: FxHashMap<(usize, usize), bool>,
    sums: FxHashMap<(usize, usize), usize>,
    forms: Forms,
}

impl Table {
    fn add(&mut self, options: [Vec<usize>; 2]) -> usize {
        let [left, right] = options
            .each_ref()
            .map(|own| own.iter().map(|&game| self.values[game].clone()).collect());
        self.values.push(self.forms.canonical([left, right], &Budget::default()).unwrap());
        self.games.push(options);
        self.games.len() - 1
    }

    /// Whether Left wins `high - low` when Right starts.
    fn is_at_most(&mut self, low: usize, high: usize) -> bool {
        if let Some(&answer) = self.answers.get(&(low, high)) {
            return answer;
        }
        let answer = !self.games[low][Side::Left]
            .clone()
            .into_iter()
            .any(|option| self.is_at_most(high, option))
            && !self.games[high][Side::Right]
                .clone()
                .into_iter()
                .any(|option| self.is_at_most(option, low));
        self.answers.insert((low, high), answer);
        answer
    }

    fn sum(&mut self, first: usize, second: usize) -> usize {
        if let Some(&sum) = self.sums.get(&(first, second)) {
            return sum;
        }
        let options = Side::BOTH.map(|side| {
            let [ours, theirs] = [first, second].map(|game| self.games[game][side].clone());
            let mut options: Vec<usize> =
                ours.into_iter().map(|option| self.sum(option, second)).collect();
            options.extend(theirs.into_iter().map(|option| self.sum(first, option)));
            options
        });
        let sum = self.add(options);
        self.sums.insert((first, second), sum);
        sum
    }

    /// The canonical form written out in full, as a game.
    fn spell(&mut self, form: &Form, spelt: &mut FxHashMap<Form, usize>) -> usize {
        if !spelt.contains_key(form) {
            let options = form
                .options()
                .unwrap()
                .map(|own| own.iter().map(|option| self.spell(option, spelt)).collect());
            let game = self.add(options);
            spelt.insert(form.clone(), game);
        }
        spelt[form]
    }

    /// Random games over nimbers beyond the small ones, ups and, unless all are to be small,
    /// numbers.
    fn random(random: &mut Rng, count: usize) -> Self {
        let mut table = Self::default();
        let least_options = random.usize(0..2);
        for heap in 0..[2, 4, 13][random.usize(0..3)] {
            table.add([(0..heap).collect(), (0..heap).collect()]);
        }
        if least_options == 0 {
            let [one, minus_one] =
                [[vec![0], vec![]], [vec![], vec![0]]].map(|options| table.add(options));
            table.add([vec![one], vec![minus_one]]);
        }
        while table.games.len() < count {
            let known = table.games.len();
            table.add([(); 2].map(|()| {
                (0..random.usize(least_options..4)).map(|_| random.usize(0..known)).collect()
            }));
        }
        table
    }
}

fn name(form: &Form) -> String {
    format!("{form:?}")
}

fn number(text: &str) -> Form {
    Form::from_number(&fraction(text)).unwrap()
}

fn fraction(text: &str) -> Rational {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    Rational::from_integers(top.parse().unwrap(), bottom.parse().unwrap())
}

fn game(left: &[&Form], right: &[&Form]) -> Form {
    let [left, right] = [left, right].map(|own| own.iter().copied().cloned().collect());
    Forms::default().canonical([left, right], &Budget::default()).unwrap()
}

fn total(terms: &[&Form]) -> Form {
    terms.iter().fold(Form::zero(), |sum, term| {
        Forms::default().sum(&sum, term, &Budget::default()).unwrap()
    })
}

fn negative(form: &Form) -> Form {
    Forms::default().negative(form, &Budget::default()).unwrap()
}

fn compare(first: &Form, second: &Form) -> Option<Ordering> {
    Forms::default().compare(first, second, &Budget::default()).unwrap()
}

#[test]
fn comparison_and_equality_agree_with_playing_the_difference() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let mut table = Table::random(&mut random, 45);
        let mut other_store = Forms::default();
        for (first, second) in (0..45).flat_map(|first| (0..45).map(move |second| (first, second)))
        {
            let expected = match (table.is_at_most(first, second), table.is_at_most(second, first))
            {
                (true, true) => Some(Equal),
                (true, false) => Some(Less),
                (false, true) => Some(Greater),
                (false, false) => None,
            };
            let (first, second) = (&table.values[first], &table.values[second]);
            assert_eq!(
                other_store.compare(first, second, &Budget::default()),
                Ok(expected),
                "{first:?}, {second:?}"
            );
            assert_eq!(first.cmp(second).is_eq(), expected == Some(Equal));
            assert_eq!(first.cmp(second), second.cmp(first).reverse());
        }
    }
}

#[test]
fn a_form_equals_its_game_and_has_no_dominated_or_reversible_option() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let mut table = Table::random(&mut random, 50);
        let mut spelt = FxHashMap::default();
        for given in 0..50 {
            let value = table.values[given].clone();
            let canonical = table.spell(&value, &mut spelt);
            assert!(
                table.is_at_most(given, canonical) && table.is_at_most(canonical, given),
                "{value:?}"
            );
            assert_eq!(table.values[canonical], value);
            for side in Side::BOTH {
                let options = table.games[canonical][side].clone();
                for &option in &options {
                    assert!(
                        options
                            .iter()
                            .all(|&rival| rival == option || !table.is_at_most(option, rival))
                    );
                    for reply in table.games[option][side.other()].clone() {
                        let (low, high) = if side == Side::Left {
                            (reply, canonical)
                        } else {
                            (canonical, reply)
                        };
                        assert!(!table.is_at_most(low, high), "{value:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn sums_are_the_forms_of_the_games_side_by_side() {
    let mut random = Rng::with_seed(3);
    let budget = Budget::default();
    for _ in 0..100 {
        let mut table = Table::random(&mut random, 24);
        let mut other_store = Forms::default();
        for _ in 0..30 {
            let (first, second) = (random.usize(0..24), random.usize(0..24));
            let sum = table.sum(first, second);
            let [first, second, sum] = [first, second, sum].map(|game| &table.values[game]);
            assert_eq!(
                other_store.sum(first, second, &budget).as_ref(),
                Ok(sum),
                "{first:?} + {second:?}"
            );
            assert_eq!(other_store.sum(first, &negative(first), &budget), Ok(Form::zero()));
        }
    }
}

#[test]
fn values_have_their_usual_names() {
    let [zero, star, star_two] = [0, 1, 2].map(|nimber| Form::from_nimber(nimber.into()));
    let up = game(&[&zero], &[&star]);
    let down = negative(&up);
    let hot = game(&[&game(&[&number("2")], &[&zero])], &[&zero]);
    for (form, expected) in [
        (game(&[], &[]), "0"),
        (game(&[&number("1/2")], &[&number("1")]), "3/4"),
        (game(&[&number("-7")], &[&number("-5/2")]), "-3"),
        (game(&[&zero, &star], &[&star, &zero]), "*2"),
        (game(&[&zero, &star], &[&zero]), "↑*"),
        (game(&[&number("1")], &[&number("1")]), "1*"),
        (game(&[&up], &[&down]), "*"),
        (game(&[&zero], &[&up]), "⇑*"),
        (total(&[&down, &down]), "⇓"),
        (total(&[&up, &up, &up]), "↑3"),
        (total(&[&down, &down, &down, &star]), "↓3*"),
        (total(&[&number("1/2"), &up, &star_two]), "1/2↑*2"),
        (game(&[&star, &zero], &[&number("-1")]), "{0, * | -1}"),
        (hot.clone(), "{{2 | 0} | 0}"),
    ] {
        assert_eq!(name(&form), expected);
    }
    assert_eq!((zero.as_number(), zero.as_nimber()), (Some(Rational::ZERO), Some(Integer::ZERO)));
    assert_eq!((star.as_number(), up.as_nimber(), hot.as_number()), (None, None, None));
    assert_eq!(Form::from_number(&fraction("1/6")), None);
    for (form, max_bytes, expected) in
        [(&hot, 13, "= {{2 | 0} | 0}"), (&hot, 5, "= {{2 |…"), (&up, 2, "= …")]
    {
        let mut text = String::from("= ");
        form.write(&mut text, max_bytes);
        assert_eq!(text, expected);
    }
}

#[test]
fn huge_compact_values_are_never_spelt_out() {
    let size = Integer::from(10).pow(30);
    let zero = Form::zero();
    let far_star = Form::from_nimber(size.clone());
    let (large, small) = (number(&size.to_string()), number(&format!("1/{}", Integer::ONE << 100)));
    let switch = game(&[&number("1")], &[&number("-1")]);
    let tiny = game(&[&zero], &[&game(&[&zero], &[&number("-2")])]);
    let up = game(&[&zero], &[&Form::from_nimber(Integer::ONE)]);
    let many_ups = (0..100).fold(up, |ups, _| total(&[&ups, &ups]));
    assert_eq!(name(&game(&[&zero], &[&far_star])), format!("↑*{}", &size + 1));
    assert_eq!(name(&total(&[&switch, &far_star])), format!("{{1*{size} | -1*{size}}}"));
    let threat = game(&[&large], &[&far_star]);
    assert_eq!(name(&game(&[&threat], &[&Form::from_nimber(5.into())])), "↑*4");
    assert_eq!(game(&[&large], &[]).as_number(), Some((&size + Integer::ONE).into()));
    for (value, against_tiny) in [
        (&far_star, None),
        (&large, Some(Greater)),
        (&small, Some(Greater)),
        (&many_ups, Some(Greater)),
    ] {
        assert_eq!(compare(value, &tiny), against_tiny);
        assert_eq!(total(&[&switch, value, &switch]), *value);
        assert_eq!(total(&[&switch, value, &negative(value)]), switch);
    }
    // This canonical form has an option for each smaller nimber.
    assert!(matches!(
        Forms::default().sum(&tiny, &far_star, &Budget::default()),
        Err(Failure::TooLarge { .. })
    ));
}

#[test]
fn deep_forms_need_no_deep_stack() {
    let budget = Budget::default();
    let chain = |last: &str| {
        let mut forms = Forms::default();
        (0..30_000).fold(number(last), |form, step| {
            let cold = Form::from_number(&Rational::whole(step)).unwrap();
            forms.canonical([vec![cold], vec![form]], &budget).unwrap()
        })
    };
    let (deep, lower) = (chain("-1"), chain("-2"));
    assert_eq!(deep, chain("-1"));
    assert_eq!(deep.cmp(&lower), Greater);
    assert_eq!(compare(&deep, &lower), Some(Greater));
    assert_eq!(negative(&total(&[&negative(&deep), &number("1")])), total(&[&deep, &number("-1")]));
    let mut text = String::new();
    deep.write(&mut text, usize::MAX);
    assert_eq!(text.matches('{').count(), 30_000);
    budget.stop(Stop::Interrupted);
    assert_eq!(
        Forms::default().sum(&deep, &lower, &budget),
        Err(Failure::Stopped(Stop::Interrupted))
    );
}

/// Rows are 8 bits apart, so that no domino wraps round.
fn domineering(free: u64, forms: &mut Forms, values: &mut FxHashMap<u64, Form>) -> Form {
    if !values.contains_key(&free) {
        let [left, right] = [0x101_u64, 0b11].map(|domino| {
            let placed =
                (0..48).map(|place| domino << place).filter(|domino| free & domino == *domino);
            placed.map(|domino| domineering(free ^ domino, forms, values)).collect()
        });
        values.insert(free, forms.canonical([left, right], &Budget::default()).unwrap());
    }
    values[&free].clone()
}

#[test]
fn domineering_boards_have_their_known_values() {
    for (rows, columns, expected) in [
        (2, 2, "{1 | -1}"),
        (2, 3, "{2 | -1/2}"),
        (2, 4, "{{2 | 0} | 0}"),
        (2, 5, "1/2"),
        (3, 3, "{1 | -1}"),
        (3, 4, "-3/2"),
        (3, 5, "-1"),
        (4, 5, "1"),
    ] {
        let board = (0..rows).map(|row| ((1 << columns) - 1) << (8 * row)).sum();
        assert_eq!(
            name(&domineering(board, &mut Forms::default(), &mut FxHashMap::default())),
            expected
        );
    }
}

/// Values born within a few days of some numbers and infinitesimals, of which many are hot.
fn hot_values(forms: &mut Forms, seed: u64) -> Vec<Form> {
    let (mut random, budget) = (fastrand::Rng::with_seed(seed), Budget::default());
    let seeds = ["0", "1", "-1", "3", "-2", "1/2", "-3/4", "*", "*2", "↑", "1⇓*", "↑3*5"];
    let mut values = Vec::from_iter(seeds.map(|text| forms.read(text, &budget).unwrap().unwrap()));
    for born in 0..150 {
        let mut options = || {
            let picks = (0..random.usize(..3)).map(|_| random.usize(..seeds.len() + born / 2));
            Vec::from_iter(picks.map(|place| values[place].clone()))
        };
        let value = forms.canonical([options(), options()], &budget).unwrap();
        values.push(value);
    }
    values
}

#[test]
fn every_value_reads_back_from_its_name() {
    let (mut forms, budget) = (Forms::default(), Budget::default());
    for value in (1..5).flat_map(|seed| hot_values(&mut Forms::default(), seed)) {
        let mut name = String::new();
        value.write(&mut name, usize::MAX);
        let bare = name.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(&name);
        for text in [&name, bare, &name.replace('↑', "^").replace('↓', "v")] {
            assert_eq!(forms.read(text, &budget).unwrap().as_ref(), Ok(&value), "{text}");
        }
    }
    let faults =
        [("", 0), ("1, 2", 4), ("1 | x", 4), ("{1 | 2", 6), ("1/3", 0), ("1,|2", 2), ("1|2|3", 3)];
    for (text, place) in faults {
        assert_eq!(forms.read(text, &budget).unwrap().unwrap_err().0, place, "{text}");
    }
}

#[test]
fn means_add_and_cooling_follows_the_thermograph() {
    let (mut forms, budget) = (Forms::default(), Budget::default());
    let values = hot_values(&mut forms, 7);
    let graph = |form: &Form| super::temperature::Thermograph::new(form, &budget).unwrap();
    assert!(values.iter().filter(|value| graph(value).temperature.is_positive()).count() > 15);
    for (one, other) in values.iter().zip(values.iter().rev()) {
        let sum = forms.sum(one, other, &budget).unwrap();
        let [own, others, both] = [one, other, &sum].map(graph);
        assert_eq!(both.mean, &own.mean + &others.mean);
        assert!(both.temperature <= own.temperature.clone().max(others.temperature));
        let tax = crate::math::Rational::new(3, 4);
        let cooled = [one, other, &sum].map(|form| forms.cooled(form, &tax, &budget).unwrap());
        assert_eq!(forms.sum(&cooled[0], &cooled[1], &budget).unwrap(), cooled[2]);
        for side in Side::BOTH {
            for [tax, stop] in &own.walls[side].corners {
                assert_eq!(
                    forms.cooled(one, tax, &budget).unwrap().stop(side).to_rational(),
                    *stop
                );
            }
        }
    }
}
