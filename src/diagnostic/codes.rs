//! The stable codes of diagnostics. `saddle help CODE` and the manual's page come from this table,
//! and a test runs each example. A released code never changes its meaning.

macro_rules! codes {
    ($($name:ident $id:literal $title:literal $explanation:literal $example:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($name),+ }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),+];

            pub fn id(self) -> &'static str {
                match self { $(Code::$name => $id),+ }
            }

            pub fn title(self) -> &'static str {
                match self { $(Code::$name => $title),+ }
            }

            pub fn explanation(self) -> &'static str {
                match self { $(Code::$name => $explanation),+ }
            }

            /// A program that earns this code, where one needs no other file.
            pub fn example(self) -> Option<&'static str> {
                match self { $(Code::$name => Option::from($example)),+ }
            }
        }
    };
}

codes! {
    Syntax "E101" "Syntax error"
        "The text does not follow the grammar. Reading resumes at the next statement."
        "assert 1 < 2 && 2 < 3";
    Unclosed "E102" "Unbalanced bracket or quote"
        "A bracket or a text is opened and never closed, or closed and never opened. A text ends on the line where it starts."
        "let prices = [1, 2, 3";
    Encoding "E103" "Unknown encoding"
        "Source files and Gambit files are UTF-8, or UTF-16 with a byte-order mark, and spreadsheets may also be in a Windows code page. Save the file again as UTF-8."
        None;
    File "E104" "File not readable or writable"
        "A file is missing, is not an ordinary file, or cannot be written. Paths start from the folder of the file that names them."
        "import \"no_such_file.game\"";
    Format "E105" "Broken data file"
        "A file given to `load` or `matchups` does not follow its format, or could be read in two ways. The diagnostic points into that file."
        None;
    ImportCycle "E106" "Circular import"
        "Files import each other. Move what they share into a third file."
        None;

    UnknownName "E201" "Unknown name"
        "Nothing of this name is in scope. A move's bare name works only inside its own game; elsewhere, write it in quotes."
        "let total = 3\ntotl + 1";
    DefinedTwice "E202" "Defined twice"
        "A name, a key, a player, a move or a clause is given twice. Values never change, so a second `let` needs a new name."
        "let cost = 1\nlet cost = 2";
    UsedTooEarly "E203" "Used before its definition"
        "A `let` can be used only below its line, directly or through a function. A `fn` or a `game` can be used anywhere in its scope, but a game cannot be built from itself."
        "cost + 1\nlet cost = 1";
    Arguments "E204" "Wrong arguments"
        "A call has too many or too few arguments, or names one that the function lacks. `saddle help NAME` shows a built-in's parameters."
        "round(2/3, 2)";
    Misplaced "E205" "Misplaced statement"
        "The statement is not allowed here, or a function's block does not end in its result."
        "fn double(x) { assert x > 0 }";

    WrongType "E301" "Wrong kind of value"
        "An operator, a function or a clause got a kind of value that it cannot use."
        "1 + \"one\"";
    Missing "E302" "No such key or index"
        "A map lacks the key, or a list the index. Lists count from 1, and from -1 at the end."
        "[10, 20][0]";
    Arithmetic "E303" "Undefined arithmetic"
        "The result is not a number: a division by zero, the root of a negative number, or the like."
        "1 / 0";
    Approximate "E304" "Approximate number where an exact one is needed"
        "Approximate numbers cannot be compared with `==`, be keys, or be payoffs. Compare them with `near`, or make them exact with `round`."
        "sqrt(2) == 1.4142";
    BadValue "E305" "Value out of range"
        "The value is of the right kind, but not one that makes sense here."
        "range(1, 10, 0)";
    AssertFailed "E306" "Failed assert"
        "The condition of an `assert` is false. The diagnostic shows the value of each side."
        "assert 1 + 1 == 3";
    NeedsNumbers "E307" "Letter where a number is needed"
        "A formula cannot be a count, an index, an exponent, a key or a listed move, nor go into `floor`, `round`, `mod`, `ln` or `sqrt`. Some analyses take no letters or intervals either. `--set` gives a letter a number."
        "given n > 0\nfloor(n)";
    Irrational "E308" "Answer is no formula"
        "The answer is not a quotient of polynomials in the letters. The message shows the equation that it solves. Write a square as `k^2` so that its root is a letter, or give the letters numbers with `--set`."
        "given a > 0\ngame cubic {\n  moves = interval(0)\n  symmetric payoffs(x, _y) = a * x - x^3\n}\npure_nash(cubic)";

    Clauses "E401" "Incomplete or conflicting clauses"
        "A game lacks a clause that it needs, or mixes the clauses of two kinds of game."
        "game empty { players a, b }";
    LabelCollision "E402" "Label collides with a variable"
        "A name listed as a player or a move stands for its own text, so it cannot also be a variable. To compute the list, write `=`."
        "let prices = 1..5\ngame shop {\n  moves prices\n  symmetric payoffs(p, q) = p - q\n}";
    TableShape "E403" "Malformed table"
        "A row has more or fewer cells than there are columns, or a header or a cell is empty."
        "let stats =\n  |        | hp  | cost |\n  | knight | 120 |";
    UnknownLabel "E404" "No such player or move"
        "The game has no player or move of this name."
        "game duel {\n  moves rock, paper\n  papr beats rock\n}";
    PayoffShape "E405" "Wrong number of payoffs"
        "An outcome needs one number for each player, or a single number under `zero_sum` or `symmetric`."
        "game contest { payoffs = [[1, 2], [3, 4]] }";
    Contradiction "E406" "Contradictory statements"
        "Two statements give different answers for the same case."
        "game duel {\n  rock beats paper\n  paper beats rock\n}";
    BadMix "E407" "Not a probability distribution"
        "Probabilities must be at least 0 and add up to 1: exactly, or to within 1e-9 where a profile has approximate ones."
        "payoffs([[1, 0], [0, 1]], {row: {1: 0.5, 2: 0.4}, column: 1})";
    NotApplicable "E408" "Function does not apply to this game"
        "The analysis needs another kind of game. The hint names one that applies."
        "game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nvalue(dilemma)";
    Endless "E409" "Endless play"
        "A position or a stage can come round again, so the game might never end. The diagnostic shows the loop. If that is meant, add `endless draws`, or for stages a `discount`. An analysis that needs the whole tree refuses any game whose stages recur. Play also counts as endless if it goes on for a million turns, or for thousands while its stages or payoffs keep growing."
        "game clock(hour) { options = [clock((hour + 1) mod 3)] }\nwinner(clock(0))";
    Knowledge "E410" "Situations that look alike but differ"
        "A player knows only the list of values that they have seen. Two situations with the same list must offer the same moves, and follow the same choices of that player. Use `tell` to show the player what differs."
        "game bids {\n  players a, b\n  play {\n    chance card in 1..2 seen by a\n    b chooses bid in 0..card\n  }\n}\nsize(bids)";
    NoBestMove "E411" "No best move"
        "A payoff on an interval has no maximum. It grows without bound, or comes ever closer to a level that it never reaches."
        "game greed {\n  players a\n  play {\n    a chooses x in interval(0)\n    pay x\n  }\n}\nsubgame_perfect(greed)";
    WouldReplaceSource "E414" "Save would replace source"
        "`save` was given the path of the running program, or of a file that it imports. The rules and comments there would be lost, so nothing is written. Add `overwrite: true` where that is meant."
        None;

    TooLarge "E501" "Too large"
        "A number, a collection, a game or an answer exceeds one of the limits in the manual, or would need more than half of `--max-memory`."
        "2^(10^12)";
    TooDeep "E502" "Too deep"
        "Calls, brackets or values are nested beyond the limit. A function that calls itself needs a case in which it stops."
        "fn forever(n) = 1 + forever(n + 1)\nforever(0)";
    Stopped "E503" "Stopped"
        "The time given by `--timeout` ran out, the memory given by `--max-memory` filled up, or Ctrl-C was pressed. Nothing after this point ran."
        None;
    Unverified "E504" "Answer failed its check"
        "The independent check rejected a solver's answer, so none is given. That is a bug in Saddle: please report it with the game."
        None;
    Undecided "E505" "List cannot be completed"
        "Ties give the game infinitely many equilibria, or a singular point that the proof cannot settle. `limit:` asks for those that can be proved, and `solve` reports them. With letters or intervals, the answers may fill a range, or a question about signs may be too hard; `--set` gives a letter a number."
        "game flat {\n  players a, b, c\n  moves left, right\n  symmetric payoffs(_me, ..._others) = 0\n}\nnash(flat)";

    Unused "W101" "Unused definition"
        "A local `let`, a game's parameter or a computed value is never used, or a step of play is never reached. Start a name with `_` where it is meant to go unused."
        "game duel(bonus = 2) { rock beats scissors }";
    Lookalike "W102" "Two moves look like one"
        "Two moves differ so little that one may be a misspelling. List the moves with `moves` where both are meant."
        "game duel {\n  rock beats scissors\n  sissors beats paper\n}";
    KeyIsVariable "W103" "Map key is also a loop variable"
        "A bare name as a key is text. Write `(name): …` for the variable's value, or `\"name\": …` for the text."
        "[{unit: 1} for unit in [\"knight\", \"archer\"]]";
    LoneSign "W104" "Line starts with a sign"
        "A line break ends a statement, so this line stands alone. To continue the line above, end that line with the operator."
        "let total = 100\n  - 20";
    NothingToShow "W105" "Nothing to show"
        "The file was run, but it prints and asserts nothing, and each of its games needs arguments. Add a line such as `solve(pile(10))`."
        None;
    Repaired "W106" "Data file read with a repair"
        "A data file has a small fault, and was read as its author plainly meant. For example, rounded probabilities are read as the simple fractions that add up to 1."
        None;
    Suspicious "W107" "Argument is probably a mistake"
        "The argument is valid, but you most likely meant something else. The hint says what."
        "voting({a: 40, b: 35, c: 25}, quota: 2/3)";
    InDoubt "W108" "Result in doubt"
        "An approximate number is too close to a whole number, to zero or to another number for its known digits to decide the result. Arithmetic on roots of fractions is decided exactly."
        "floor(ln(243) / ln(3))";
    Thousands "W109" "Comma in a number"
        "A comma separates two values, so `1,000` is the pair 1 and 0. Write `1000` or `1_000` for a thousand, and put a space after the comma of a pair."
        "let prices = [1,000, 250]";
    Ambiguous "W110" "Data file has two readings"
        "A sheet was read in one way, but another fits too. The hint names the argument that settles it."
        None;
    NotPortable "W111" "Saved file may not suit another program"
        "The file is complete, and `load` reads it back. But Gambit refuses one of its names, or a spreadsheet would take one of its fractions for text."
        "save({pike: {share: (6/7)^40}}, \"shares.csv\")";
    ReplacesData "W112" "Save replaces a loaded file"
        "`save` was given the path of a file that the program loaded, whose titles, totals and notes would be lost. A run first keeps the old contents in `NAME.bak`, or `NAME.2.bak` and so on. With `overwrite: true` there is no backup and no warning."
        None;
}

impl Code {
    pub fn is_warning(self) -> bool {
        self.id().starts_with('W')
    }
}
