use fastrand::Rng;

use super::*;
use crate::formats::sheets::samples::{self, Rows, ods, refusal, sheet, xlsx};

const NAMES: [&str; 8] =
    ["Рыцарь", "Маг огня", "Mean Machine", "Dr. No-No", "2B", "Smith, \"Jr\"", "May", "Лучник"];

fn chart(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Chart> {
    Ok(read(&sheet(bytes)?, options, &Budget::default())?.0)
}

/// How one person keeps a chart.
struct Habits {
    /// Of the cells, as `written` numbers them.
    form: u8,
    is_half: bool,
    has_decimal_commas: bool,
}

impl Habits {
    fn written(&self, percent: i64) -> String {
        let [won, lost] = [percent, 100 - percent].map(|percent| percent as f64);
        let text = match self.form {
            0 => format!("{}", won / 100.0),
            1 => format!("{}", won / 10.0),
            2 => format!("{}", percent * 7),
            3 => format!("{percent}%"),
            4 => format!("{}-{}", won / 10.0, lost / 10.0),
            5 => format!("{won} : {lost}"),
            _ => {
                Rational::new(percent * 3, 300).to_string()
                    + if percent % 100 == 0 { "/1" } else { "" }
            }
        };
        if self.has_decimal_commas { text.replace('.', ",") } else { text }
    }

    fn square(&self, names: &[&str], rates: &Matrix<i64>, random: &mut Rng) -> Rows {
        let mut order: Vec<usize> = (0..names.len()).collect();
        random.shuffle(&mut order);
        // Plain numbers in half a chart need the diagonal to show their scale.
        let filler = random.choice([None, Some(""), Some("—"), Some("mirror")]).unwrap();
        let filler = filler.filter(|_| !self.is_half || self.form > 2);
        let is_upper = random.bool();
        let totals = random.choice(["", "Total", "Avg. win rate"]).unwrap();
        let corner = random.choice(["", "vs"]).unwrap().to_string();
        let titles = order.iter().map(|&column| respelt(names[column], random));
        let mut rows: Rows =
            vec![[corner].into_iter().chain(titles).chain([totals.into()]).collect()];
        let has_totals_row = !self.is_half && filler.is_none() && random.bool();
        let mean = |pick: usize| {
            (rates.row(pick).iter().sum::<i64>() as f64 / names.len() as f64).round() as i64
        };
        let total =
            |percent: i64| if totals.is_empty() { String::new() } else { self.written(percent) };
        for (pick, name) in names.iter().enumerate() {
            let cell = |&opponent: &usize| match filler {
                Some(filler) if opponent == pick => filler.into(),
                _ if self.is_half && opponent != pick && (opponent < pick) == is_upper => {
                    String::new()
                }
                _ => self.written(rates[(pick, opponent)]),
            };
            rows.push(
                [name.to_string()]
                    .into_iter()
                    .chain(order.iter().map(cell))
                    .chain([total(mean(pick))])
                    .collect(),
            );
        }
        if has_totals_row {
            let means = order.iter().map(|&column| total(100 - mean(column)));
            rows.push([totals.into()].into_iter().chain(means).chain([total(50)]).collect());
        }
        if random.u8(..4) == 0 {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        rows
    }

    fn pairs(&self, names: &[&str], rates: &Matrix<i64>, random: &mut Rng) -> Rows {
        let mut rows: Rows =
            vec![["deck", "opponent", "win rate", "games"].map(String::from).into()];
        for (pick, name) in names.iter().enumerate() {
            let first = if self.is_half { pick + usize::from(self.form > 2) } else { 0 };
            for opponent in first..names.len() {
                let rate = self.written(rates[(pick, opponent)]);
                let games = random.u32(..500).to_string();
                let title = if opponent + 1 == names.len() {
                    names[opponent].into()
                } else {
                    respelt(names[opponent], random)
                };
                rows.push(vec![name.to_string(), title, rate, games]);
            }
        }
        if random.bool() {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        rows
    }
}

fn respelt(name: &str, random: &mut Rng) -> String {
    random
        .choice([name.into(), name.to_uppercase(), format!(" {} ", name.replace(' ', ""))])
        .unwrap()
}

fn decorate(rows: &mut Rows, random: &mut Rng) {
    let line = |cells: &[&str]| cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>();
    if random.bool() {
        rows.insert(random.usize(1..rows.len()), Vec::new());
    }
    if random.bool() {
        rows.splice(..0, [line(&["Matchups, as measured"]), line(&["Patch", "1.4"]), Vec::new()]);
    }
    if random.bool() {
        rows.extend([Vec::new(), line(&["Games", "1200"]), line(&[NAMES[0], "was changed"])]);
    }
    let margin = random.usize(..3);
    rows.iter_mut().for_each(|row| drop(row.splice(..0, vec![String::new(); margin])));
}

fn saved(rows: &Rows, random: &mut Rng) -> Vec<u8> {
    let separator = random.choice([",", ";", "\t"]).unwrap();
    let field = |text: &String| {
        if text.contains(separator) || text.contains('"') {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.clone()
        }
    };
    let lines: Vec<String> =
        rows.iter().map(|row| Vec::from_iter(row.iter().map(field)).join(separator)).collect();
    let text = lines.join(random.choice(["\n", "\r\n", "\r"]).unwrap());
    match random.u8(..8) {
        0 => xlsx(&[("Chart", rows)]),
        1 => ods(rows),
        2 => encoding_rs::WINDOWS_1251.encode(&text).0.into(),
        3 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        4 => format!("\u{FEFF}sep={separator}\n{text}").into(),
        _ => text.into(),
    }
}

#[test]
fn every_layout_gives_the_same_game() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let names = &NAMES[..random.usize(2..=NAMES.len())];
        let drawn = Matrix::from_fn(names.len(), names.len(), |_, _| random.i64(-50..=50));
        let edges = Matrix::from_fn(names.len(), names.len(), |pick, opponent| {
            drawn[(pick.min(opponent), pick.max(opponent))]
                * (opponent as i64 - pick as i64).signum()
        });
        let rates = edges.map(|edge| 50 + edge);
        let habits = Habits {
            form: random.u8(..7),
            is_half: random.bool(),
            has_decimal_commas: random.bool(),
        };
        let lay_out = if random.u8(..4) == 0 { Habits::pairs } else { Habits::square };
        let mut rows = lay_out(&habits, names, &rates, random);
        decorate(&mut rows, random);
        let names = Vec::from_iter(names.iter().map(|name| Datum::Text(name.to_string())));
        let expected = (names, edges.map(|&edge| Rational::new(edge, 100)));
        let found = chart(saved(&rows, random), &Options::default()).map_err(|fault| fault.message);
        assert_eq!(
            found.map(|chart| (chart.names, chart.payoffs)),
            Ok(expected),
            "seed {seed}: {rows:?}"
        );
    }
}

type Line = Vec<String>;

/// Writes one season's results in each layout that keeps counts, and says if it needs `counts:`.
fn counted_layouts(
    names: &[&str],
    results: &Matrix<[i64; 3]>,
    random: &mut Rng,
) -> Vec<(Rows, bool)> {
    let line = |cells: &[&dyn ToString]| Vec::from_iter(cells.iter().map(|cell| cell.to_string()));
    let headed = |header: &str, rows: Rows| [samples::rows(header), rows].concat();
    let square = |write: &dyn Fn([i64; 3]) -> String| {
        let row = |pick: usize| {
            let cell =
                |other| if other == pick { String::new() } else { write(results[(pick, other)]) };
            [names[pick].into()].into_iter().chain((0..names.len()).map(cell)).collect()
        };
        let header = [""].iter().chain(names).map(|name| name.to_string()).collect();
        [header].into_iter().chain((0..names.len()).map(row)).collect::<Rows>()
    };
    let sides = |[pick, opponent]: [usize; 2], is_twice: bool| {
        [[pick, opponent], [opponent, pick]].into_iter().take(1 + usize::from(is_twice))
    };
    let is_twice = random.bool();
    let list = |write: &dyn Fn(&str, &str, [i64; 3]) -> Line| -> Rows {
        let pairs = all_pairs(names.len()).flat_map(|pair| sides(pair, is_twice));
        pairs
            .map(|[pick, other]| write(names[pick], names[other], results[(pick, other)]))
            .collect()
    };
    let mut matches = Vec::new();
    for [pick, opponent] in all_pairs(names.len()) {
        let winners = [names[pick], names[opponent], "draw"];
        for (winner, count) in winners.into_iter().zip(results[(pick, opponent)]) {
            for _ in 0..count {
                let mut players = [names[pick], names[opponent]];
                random.shuffle(&mut players);
                matches.push((players, winner));
            }
        }
    }
    random.shuffle(&mut matches);
    let log = |write: &dyn Fn(usize, [&str; 2], &str) -> Line| -> Rows {
        matches
            .iter()
            .enumerate()
            .map(|(at, &(players, winner))| write(at, players, winner))
            .collect()
    };
    let mut layouts = vec![
        (square(&|[wins, losses, ties]| format!("{wins}-{losses}-{ties}")), false),
        (
            headed(
                "Ties,Deck,Opponent,Losses,Wins",
                list(&|a, b, [w, l, t]| line(&[&t, &a, &b, &l, &w])),
            ),
            false,
        ),
        (
            headed(
                "id,player 1,player 2,map,winner",
                log(&|at, [a, b], won| line(&[&at, &a, &b, &"dunes", &won])),
            ),
            false,
        ),
    ];
    if matches.iter().all(|(_, winner)| *winner != "draw") {
        let loser =
            |players: [&str; 2], won: &str| players[usize::from(players[0] == won)].to_string();
        layouts.extend([
            (square(&|[wins, ..]| wins.to_string()), true),
            (square(&|[wins, losses, _]| format!("{wins}-{losses}")), true),
            (
                square(&|[wins, losses, _]| {
                    format!("{}% ({})", 100 * wins / (wins + losses), wins + losses)
                }),
                false,
            ),
            (
                headed(
                    "deck,opponent,wins,games",
                    list(&|a, b, [w, l, _]| line(&[&a, &b, &w, &(w + l)])),
                ),
                false,
            ),
            (
                headed(
                    "date,Loser,Winner",
                    log(&|_, players, won| line(&[&"2024-05-06", &loser(players, won), &won])),
                ),
                false,
            ),
        ]);
    }
    layouts
}

#[test]
fn every_layout_of_counts_gives_the_same_records() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let names = &NAMES[..random.usize(2..=NAMES.len())];
        let most_ties = 2 * random.i64(0..2);
        // Each pair's number of games divides 100, so that its rate is a whole percentage.
        let drawn = Matrix::from_fn(names.len(), names.len(), |_, _| {
            let games = random.choice([4, 5, 10]).unwrap();
            let ties = random.i64(0..=most_ties);
            let wins = random.i64(0..=games - ties);
            [wins, games - ties - wins, ties]
        });
        let results = Matrix::from_fn(names.len(), names.len(), |pick, opponent| {
            let [wins, losses, ties] = drawn[(pick.min(opponent), pick.max(opponent))];
            if pick < opponent { [wins, losses, ties] } else { [losses, wins, ties] }
        });
        for (mut rows, counts) in counted_layouts(names, &results, random) {
            decorate(&mut rows, random);
            let found = chart(saved(&rows, random), &Options { counts, ..Options::default() });
            let found =
                found.unwrap_or_else(|fault| panic!("seed {seed}: {}: {rows:?}", fault.message));
            assert_eq!(found.names.len(), names.len(), "seed {seed}: {rows:?}");
            let place = |pick: usize| {
                found
                    .names
                    .iter()
                    .position(|name| *name == Datum::Text(names[pick].into()))
                    .unwrap()
            };
            for [pick, opponent] in all_pairs(names.len()) {
                let [wins, losses, ties] = results[(pick, opponent)].map(Rational::whole);
                let record = Record { wins, losses, ties };
                let payoff = &found.payoffs[(place(pick), place(opponent))];
                assert_eq!(
                    payoff + Rational::new(1, 2),
                    record.win_rate(),
                    "seed {seed}: {rows:?}"
                );
                assert_eq!(
                    found.evidence.record(place(pick), place(opponent)),
                    Some(record),
                    "seed {seed}: {rows:?}"
                );
            }
        }
    }
}

#[test]
fn odd_charts_have_their_known_payoff() {
    let plain = Options::default();
    let averaged = Options { symmetrize: true, ..Options::default() };
    for (text, options, expected) in [
        (",1,2,3\n1,5,7,2\n2,3,5,1\n3,8,9,5", &plain, (1, 5)),
        ("#,,a,b,Punkte,Notes\n1,a,5,7,12,good\n2,b,3,5,8,", &plain, (1, 5)),
        (",a,b\na,0,12-8\nb,40%,#DIV/0!", &plain, (1, 10)),
        (",🪨,📄\n🪨,,6\n📄,4,", &plain, (1, 10)),
        ("Mario 64,Mage 2,60%", &plain, (1, 10)),
        (",a,b,Mean\na,5,7,6\nb,3,5,4\nMean,4,6,5", &plain, (1, 5)),
        (",a,Mean\na,5,7\n'Mean,3,5", &plain, (1, 5)),
        (",a,b\na,,6\nb,40%,", &plain, (1, 10)),
        (
            ",a,b\na,0.5,0.966666666666667\nb,0.0333333333333333,0.5",
            &plain,
            (466_666_666_666_667, 1_000_000_000_000_000),
        ),
        ("deck,opponent,wins\nLoser,Win,27-73", &plain, (-23, 100)),
        ("winner,loser,win,games\na,b,62%,50", &plain, (3, 25)),
        ("a,b,0.75\nb,a,0.25", &plain, (1, 4)),
        (
            ",a,b\na,,6\nb,,",
            &Options { scale: Some(Rational::whole(8)), ..Options::default() },
            (1, 4),
        ),
        (",a,b\na,50,75\nb,35,50", &averaged, (1, 5)),
        (",a,b,c\na,49,61,50\nb,40,52,50\nc,51,48,50", &averaged, (21, 200)),
    ] {
        let found = chart(text, options).map(|chart| chart.payoffs[(0, 1)].clone());
        assert_eq!(
            found.map_err(|fault| fault.message),
            Ok(Rational::new(expected.0, expected.1)),
            "{text}"
        );
    }
}

#[test]
fn a_doubtful_chart_is_refused_at_the_cell() {
    for (text, complaint, place) in [
        (",a,b\na,,6\nb,,", "scale: 10", "6"),
        (",a,b,c\na,,6,20\nb,40,,1\nc,3,2,", "anything from 3 to 46", "6"),
        (",a,b\na,50,75\nb,35,50", "add up to 110, not 100", "75"),
        (",a,b\na,,6-4\nb,5-5,", "add up to 110%, not 100%", "6-4"),
        (",a,b,c\na,5,6,\nb,4,5,6\nc,-,4,5", "no win rate for `a` against `c`", "a"),
        (",a,b\na,5,6\nb,4,5\nc,3,7", "`c` has a row but no column", "c"),
        (",a,b,c\na,5,6,7\nb,4,5,3", "`c` has a column but no row", "c"),
        (",a,b,Mean\na,5,7,2\nb,3,5,6\nMean,8,4,5", "could be a pick", "Mean"),
        (",a,bat\na,5,6\nbet,4,5", "spell them alike", "bet"),
        (",a,b\na,5,6\nb,4,5\nA ,5,6", "two rows named `A`", "A"),
        (",a,b,B\na,5,6,6\nb,4,5,5", "two columns named `B`", "B"),
        ("a,b,wins,losses\nx,y,NaN,2\ny,z,1,2\nz,x,3,2", "no number of wins", "NaN"),
        ("a,b,60%\nb,a,40%\na,b,55%", "given twice", "55%"),
        ("a,b,60%\nb,c,40%\nc,a,good", "not a win rate", "good"),
        ("x,y,p,q\na,b,6,1\nb,a,4,2", "which column", "p"),
        (",a,b\na,5,16\nb,,5", "at most 10", "16"),
        (",a,b\na,,-1\nb,1,", "negative", "-1"),
        (",a,b\na,100%,60%\nb,40%,50%", "mirror match", "100%"),
        (",a,b\na,,60/40\nb,,", "write a score", "60/40"),
        (";a;b\na;;06.апр\nb;;", "a date", "06.апр"),
        (",a,b\na,,6:04\nb,,", "a time", "6:04"),
        (",a,b\na,,45812\nb,45753,", "stores a date", "45812"),
        (",a,b\na,,0.252777778\nb,0.170833333,", "or a time", "0.252777778"),
        (",a,b\na,5,6,5\nb,,5", "more cells than the header", "5"),
        ("unit,hp,cost\nmonk,5,6\nrogue,6,5", "found no chart", "unit"),
    ] {
        let (message, found) = refusal(chart(text, &Options::default()));
        assert!(message.contains(complaint) && found == place, "{text}: {message} at {found}");
    }
}

#[test]
fn a_list_tells_a_pick_called_total_from_a_total() {
    let picks = |rows: &str| {
        let list =
            format!("pick,opponent,win rate\nRyu,Ken,60%\nRyu,Guile,40%\nKen,Guile,70%\n{rows}");
        let (chart, doubt) =
            read(&sheet(list).unwrap(), &Options::default(), &Budget::default()).unwrap();
        (chart.names.len(), doubt.is_some())
    };
    assert_eq!(picks("Ryu,Total,30%\nKen,Total,80%\nGuile,Total,45%\n"), (4, false));
    assert_eq!(picks("Mean,Ryu,10%\nMean,Ken,20%\nMean,Guile,90%\n"), (4, false));
    assert_eq!(picks("Ryu,Mean,50%\nKen,Mean,55%\nGuile,Mean,45%\n"), (3, false));
    assert_eq!(picks("Ryu,Total,100%\nKen,Total,110%\nGuile,Total,90%\n"), (3, false));
    assert_eq!(picks("Ryu,Total,43%\nKen,Total,62%\nGuile,Total,35%\n"), (3, true));
}
