//! The programs that are timed. Random inputs are seeded, so each run gets the same.

use std::fmt::Write;

pub struct Workload {
    pub title: String,
    /// Each name and text. The first is run.
    pub files: Vec<(&'static str, String)>,
}

fn program(title: impl Into<String>, source: impl Into<String>) -> Workload {
    Workload { title: title.into(), files: vec![("main.game", source.into())] }
}

/// The game that an example declares first, and then `question`.
fn example(text: &str, question: &str) -> String {
    format!("{}\n{question}", &text[..text.find("\n}\n").expect("an example declares a game") + 2])
}

fn random_game(
    title: &str,
    (players, moves): (usize, usize),
    is_zero_sum: bool,
    question: &str,
) -> Workload {
    let (mut random, range) =
        (fastrand::Rng::with_seed(1), if players == 2 { -100..=100 } else { 0..=9999 });
    let names = String::from_iter((0..players).map(|player| format!("\"p{player}\" ")));
    let mut table =
        format!("NFG 1 R \"\" {{ {names}}} {{ {}}}\n", format!("{moves} ").repeat(players));
    for _ in 0..moves.pow(players as u32) {
        let first = random.i64(range.clone());
        let others =
            (1..players).map(|_| if is_zero_sum { -first } else { random.i64(range.clone()) });
        [first].into_iter().chain(others).for_each(|payoff| write!(table, "{payoff} ").unwrap());
    }
    Workload {
        title: title.into(),
        files: vec![
            ("main.game", format!("let g = load(\"g.nfg\")\n{question}")),
            ("g.nfg", table),
        ],
    }
}

fn chart(picks: usize) -> Workload {
    let mut random = fastrand::Rng::with_seed(1);
    let row = |pick: usize| {
        format!(
            "u{pick}{},50{}\n",
            ",".repeat(pick),
            String::from_iter((pick + 1..picks).map(|_| format!(",{}", random.u32(20..=80))))
        )
    };
    let text = String::from_iter((0..picks).map(|pick| format!(",u{pick}")))
        + "\n"
        + &String::from_iter((0..picks).map(row));
    Workload {
        title: format!("The report on a chart of {picks} picks"),
        files: vec![("chart.csv", text)],
    }
}

fn log(picks: usize, matches: usize, title: &str, question: &str) -> Workload {
    let mut random = fastrand::Rng::with_seed(1);
    let line = |id| format!("{id},pick {},pick {}\n", random.usize(..picks), random.usize(..picks));
    let text = String::from("id,winner,loser\n") + &String::from_iter((0..matches).map(line));
    let main = format!("let g = matchups(\"log.csv\")\n{question}");
    Workload { title: title.into(), files: vec![("main.game", main), ("log.csv", text)] }
}

const HANDICAPS: &str = "let edge = {pick: responses(g, {column: pick}) for pick in moves(g)}
fn roster(bonus) = {a: {b: edge[b][a] + bonus[a] - bonus[b] for b in edge} for a in edge}
tune(roster, \"viable\", {pick: [-10%, 10%] for pick in edge})";

fn written_table(side: usize) -> Workload {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |own| {
        format!(
            "| {own} |{}\n",
            String::from_iter((0..side).map(|_| format!(
                " {}, {} |",
                random.i32(-99..99),
                random.i32(-99..99)
            )))
        )
    };
    let header = String::from_iter((0..side).map(|column| format!(" {column} |")));
    let rows = String::from_iter((0..side).map(&mut row));
    program(
        format!("Reading a written {side} × {side} table"),
        format!("game g {{\npayoffs\n| |{header}\n{rows}}}\nlen(moves(g))"),
    )
}

fn long_file(lines: usize) -> Workload {
    let source = String::from_iter(
        (1..lines).map(|line| format!("let x{line} = x{} + len([{line}, \"a\"])\n", line - 1)),
    );
    program(
        format!("Running a file of {lines} lines"),
        format!("let x0 = 0\n{source}x{}", lines - 1),
    )
}

const GOOFSPIEL: &str = "game goofspiel(hand) {
  play { go round(hand, hand, hand) }
  stage round(deck, hand_a, hand_b) {
    if deck == {} { end }
    chance prize in deck
    together { row chooses x in hand_a; column chooses y in hand_b }
    pay prize * sign(x - y)
    go round(deck - {prize}, hand_a - {x}, hand_b - {y})
  }
}
";

const LIARS_DICE: &str = "game liar {
  play { chance x in 1..6 seen by row; chance y in 1..6 seen by column; go bidding([x, y], 0, row, \
                          column) }
  stage bidding(dice, last, mover, other) {
    mover chooses bid in (last + 1..12) + (if last > 0 then [\"liar\"] else [])
    if bid != \"liar\" { go bidding(dice, bid, other, mover) }
    let held = len([die for die in dice if die in [(last - 1) mod 6 + 1, 6]])
    pay if (held < ceil(last / 6)) == (mover == row) then 1 else -1
  }
}
";

const DOMINEERING: &str = "game domineering(free) {
  fn after(dx, dy) = [domineering(free - {(x, y), (x + dx, y + dy)})
    for (x, y) in free if (x + dx, y + dy) in free]
  options left = after(0, 1)
  options right = after(1, 0)
}
fn board(width, height) = domineering({(x, y) for x in 1..width for y in 1..height})
";

const CLOBBER: &str = "game clobber(black, white) {
  fn hits(me, you) = [(me - {(x, y)} + {t}, you - {t})
    for (x, y) in me for t in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] if t in you]
  options left = [clobber(b, w) for (b, w) in hits(black, white)]
  options right = [clobber(b, w) for (w, b) in hits(white, black)]
}
fn colour(k) = {(x, y) for x in 1..4 for y in 1..4 if (x + y) mod 2 == k}
winner(clobber(colour(0), colour(1)))";

const CHOMP: &str = "game chomp(rows) {
  options = [chomp([if i >= r then min(rows[i], c - 1) else rows[i] for i in 1..len(rows)])
    for r in 1..len(rows) for c in 1..rows[r] if (r, c) != (1, 1)]
}
len(winning_moves(chomp(repeat([10], 8))))";

const CONNECT_FOUR: &str = "let cells = {(x, y) for x in 1..4 for y in 1..4}
let lines = [line for (x, y) in cells for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)]
  let line = {(x + i * dx, y + i * dy) for i in 0..3} if line - cells == {}]
let through = {cell: [line for line in lines if cell in line] for cell in cells}
game four {
  players x, o
  play { go turn({}, {}, [0, 0, 0, 0], x) }
  stage turn(me, you, height, who) {
    if sum(height) == 16 { end }
    who chooses file in [c for c in 1..4 if height[c] < 4]
    let cell = (file, height[file] + 1)
    let mine = me + {cell}
    if any([line - mine == {} for line in through[cell]]) { pay if who == x then 1 else -1; end }
    go turn(you, mine, replace(height, file, cell[2]), if who == x then o else x)
  }
}
value(four)";

const GRUNDYS_GAME: &str = "game heap(n) {
  options = [heap(i) + heap(n - i) for i in 1..floor((n - 1) / 2)]
}
sum([grundy(heap(n)) for n in 0..4000])";

const SNAKES: &str = "let jumps = {4: 25, 13: 46, 33: 49, 42: 63, 50: 69, 62: 81, 74: 92,
  27: 5, 40: 3, 43: 18, 54: 31, 66: 45, 76: 58, 89: 53, 99: 41}
game race {
  players runner
  play { go square(0) }
  stage square(n) {
    if n == 100 { end }
    pay 1
    chance roll in 1..6
    let next = if n + roll > 100 then n else n + roll
    go square(if next in jumps then jumps[next] else next)
  }
}
value(race)";

const ONE_LETTER: &str = "given x
nash([[0, x, -1, 2, -2], [-x, 0, 3, -1, 1], [1, -3, 0, x, 2], [-2, 1, -x, 0, 1], [2, -1, -2, -1, 0]])";

const FOUR_LETTERS: &str = "given w, x, y, z
value([[w, 2, 0], [1, x, 3], [y, 0, z]])";

const CROWDED: &str = "given a, b, c, d\noptimal([[-b, -d, d], [a, -3, 2 * b], [c, 2 * c, 2 * a]])";
const CROWDED_NASH: &str = "given a, b, c, d
nash([[(a, a), (c, 2 * c), (c + 1, b)], [(2 * a, 2 * b), (d, a + 1), (b + 1, b)],
  [(c, a + 1), (2 * a, b - 2), (d, a - 2)]])";
const CROWDED_CASES: &str = "given a, b, c, d
print(nash([[(a, 5), (3, 1), (d, c)], [(d, 3), (a, 4), (-1, 1)], [(-3, a - 2), (b, c), (5, 2)]]))";
const CROWDED_DUEL: &str = "given a, b, c, d
nash([[c - 2, d - 2, a], [2 * b, 2 * c, c + 1], [a - 2, -1, d]])";
const FOUR_LETTERS_NASH: &str = "given w, x, y, z
nash([[w, 2, 0], [1, x, 3], [y, 0, z]])";

const COURNOT: &str = "given a > 0, c >= 0, d >= 0
game g {
  moves = interval(0, a)
  payoffs(q, r) = (q * (a - q - r - c), r * (a - q - r - d))
}
pure_nash(g)";

const HOTELLING: &str = "given t > 0, c > 0, r > 0
game g {
  moves = interval(0)
  symmetric payoffs(p, q) = (p - c) * max(0, min(1, 1/2 + (q - p) / (2 * t), (r - p) / t))
}
solve(g)";

const MILLION_DRAWS: &str = "game ring(x, y) {
  endless draws
  options = if x == y then [] else [ring(y, (x + 1) mod 1000), ring(y, (3 * x + 2) mod 1000)]
}
winner(ring(0, 500))";

pub fn jobs() -> Vec<Workload> {
    let pig = |question| example(include_str!("../../examples/pig.game"), question);
    let leduc = |question| example(include_str!("../../examples/leduc.game"), question);
    let mut random = fastrand::Rng::with_seed(1);
    let weights = Vec::from_iter((0..20).map(|_| random.u32(1..1_000_000)));
    let stock = "always_cooperate always_defect tit_for_tat suspicious_tit_for_tat \
                 tit_for_two_tats grim_trigger pavlov alternator coin_flip";
    let field = String::from_iter(stock.split(' ').map(|name| format!("{name}: {name}, ")));
    vec![
        program(
            "Starting, and solving a 3 × 3 game",
            "value([[0, -1, 2], [1, 0, -1], [-1, 1, 0]])",
        ),
        random_game("The value of a random 50 × 50 game", (2, 50), true, "value(g)"),
        random_game("The value of a random 500 × 500 game", (2, 500), true, "value(g)"),
        random_game("The value of a random 1,000 × 1,000 game", (2, 1000), true, "value(g)"),
        random_game("All equilibria of a random 16 × 16 game", (2, 16), false, "len(nash(g))"),
        random_game("All equilibria of a random 4 × 4 × 4 game", (3, 4), false, "len(nash(g))"),
        random_game("All equilibria of a random 28 × 28 game", (2, 28), false, "len(nash(g))"),
        random_game("All equilibria of a random 5 × 5 × 5 game", (3, 5), false, "len(nash(g))"),
        program(
            "One equilibrium of a nearly zero-sum 300 × 300 game",
            "fn noise(x) = x^3 mod 1000003 mod 2001\nfn gain(a, b) = noise(301 * a + b)\ngame g { \
             moves = 1..300\npayoffs(a, b) = (gain(a, b), gain(b + 300, a) / 3 - gain(a, b)) \
             }\nlen(nash(g, limit: 1))",
        ),
        program(
            "One equilibrium of a price war with 100 prices",
            "game g { moves = 1..100\nsymmetric payoffs(a, b) = a * (5 + 3 * sign(b - a)) \
             }\nlen(nash(g, limit: 1))",
        ),
        chart(200),
        log(200, 1_000_000, "Reading a million matches between 200 picks", "len(moves(g))"),
        log(60, 100_000, "`confidence` with 1,000 draws on 60 picks", "confidence(g)"),
        log(16, 10_000, "`tune` of 16 handicaps, until all are viable", HANDICAPS),
        program("Leduc poker, to 1e-3", leduc("value(leduc, within: 1e-3)")),
        program("Leduc poker, exact", leduc("value(leduc)")),
        program(
            "Liar's dice with six sides, to 1e-3",
            format!("{LIARS_DICE}value(liar, within: 1e-3)"),
        ),
        program("Liar's dice with six sides, exact", format!("{LIARS_DICE}value(liar)")),
        program(
            "Goofspiel for points with 5 cards, exact",
            format!("{GOOFSPIEL}value(goofspiel(set(1..5)))"),
        ),
        program(
            "Goofspiel for points with 7 cards, to 1e-3",
            format!("{GOOFSPIEL}value(goofspiel(set(1..7)), within: 1e-3)"),
        ),
        program(
            "The nucleolus of 20 players, from a rule",
            format!(
                "game g {{ players = {weights:?}\ncoalition(s) = if len(s) == 20 then 180000 else \
                 (len(s) - 1) * (sum(s) mod 10007) }}\nnucleolus(g)"
            ),
        ),
        program(
            "Shapley-Shubik for 1,000 voters with weights up to 10",
            "shapley(voting([1 + n mod 10 for n in 1..1000], 2751))",
        ),
        program("Pig to 100, to 1e-6", pig("value(pig(100), within: 1e-6)")),
        program("Pig to 20, exact", pig("value(pig(20))")),
        program("Snakes and ladders on 100 squares, exact", SNAKES),
        program("All equilibria of a 5 × 5 game with one letter", ONE_LETTER),
        program("The value of a 3 × 3 game with four free letters", FOUR_LETTERS),
        program("All equilibria of that game", FOUR_LETTERS_NASH),
        program("Optimal mixes of a 3 × 3 game with four letters in eight cells", CROWDED),
        program("All equilibria of such a game, by member", CROWDED_DUEL),
        program("All equilibria with four letters in all 18 payoffs, by member", CROWDED_NASH),
        program("The same with letters in eight payoffs, in 600 cases", CROWDED_CASES),
        program("Cournot's game with two costs, in all cases", COURNOT),
        program("The report on Hotelling's prices, where buyers may abstain", HOTELLING),
        program("A million positions with draws", MILLION_DRAWS),
        program("The octal game 0.16 at heap 100,000", "grundy(octal(\"0.16\", 100000))"),
        program("Who wins Domineering on 5 × 5", format!("{DOMINEERING}winner(board(5, 5))")),
        program("The value of Domineering on 4 × 5", format!("{DOMINEERING}value(board(4, 5))")),
        program("Who wins Clobber on 4 × 4", CLOBBER),
        program("The winning moves of Chomp on 8 × 10", CHOMP),
        program("The value of Connect Four on 4 × 4", CONNECT_FOUR),
        program("Grundy's game, for each heap up to 4,000", GRUNDYS_GAME),
        program(
            "Nine automata, 200 noisy rounds for each pair",
            format!(
                "game g {{ symmetric payoffs = [[3, 0], [5, 1]] }}\ntournament(g, {{{field}}}, \
                 rounds: 200, noise: 5%)"
            ),
        ),
    ]
}

/// Each at a usual size and at ten times that.
pub fn growth() -> Vec<Workload> {
    let rule = |moves: usize| {
        let demand = moves * 3 / 2;
        let source = format!(
            "game g {{ moves = 1..{moves}\nsymmetric payoffs(q, r) = if q + r < {demand} then q * \
             ({demand} - q - r) else -(q * r mod 7) }}\nlen(pure_nash(g))"
        );
        program(format!("Pure equilibria of {moves} × {moves} payoffs from a rule"), source)
    };
    let tree = |turns: u32| {
        let source = format!(
            "game g {{ play {{ for turn in 1..{turns} {{ (if turn mod 2 == 0 then row else \
             column) chooses x in 1..10; pay x * turn mod 7 }} }} }}\nvalue(g)"
        );
        program(format!("A tree with {} endings, unmerged", 10usize.pow(turns)), source)
    };
    let positions = |heap: usize| {
        let source = format!(
            "game pile(n) {{ options = [pile(n - take) for take in [1, 3, 4] if take <= n] \
             }}\nwinner(pile({heap}))"
        );
        program(format!("A rule with {heap} positions"), source)
    };
    vec![
        long_file(10_000),
        long_file(100_000),
        written_table(300),
        written_table(950),
        rule(1000),
        rule(3162),
        tree(5),
        tree(6),
        positions(100_000),
        positions(1_000_000),
    ]
}
