//! The tree of a `.game` file. Equality ignores spans, so two layouts of one program are equal.

use crate::diagnostic::Span;
use crate::math::Rational;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, PartialEq)]
pub enum ExprKind {
    Nothing,
    Truth(bool),
    Number(Rational),
    /// A table's cell holds a quotient of whole numbers as one number, which is no decimal.
    Fraction(Rational),
    Text(String),
    /// A text with values inserted: its pieces, to be joined.
    Template(Vec<Expr>),
    Name(String),
    /// Brackets stay in the tree because `(k): v` and `xs[(a..b)]` differ from the bare forms.
    Group(Box<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    Comprehension(Box<Yield<Expr>>, Vec<Loop>),
    Table(Box<TableLiteral>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    Logic(Logic, Box<[Expr; 2]>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    If(Box<[Expr; 3]>),
    Lambda(Vec<Parameter>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    Index(Box<[Expr; 2]>),
    Field(Box<Expr>, Box<Name>),
}

/// What each turn of a comprehension adds.
#[derive(Debug, PartialEq)]
pub enum Yield<T> {
    List(T),
    Set(T),
    Map(T, T),
}

#[derive(Debug, PartialEq)]
pub enum Loop {
    For(Pattern, Expr),
    Let(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remembers {
    Nothing,
    /// It is a `memo fn`.
    Results,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Intersect,
    Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "mod", "^", "&", ".."][self as usize]
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "in", "not in"][self as usize]
    }

    /// A bit for each order of the sides in which it holds: less, equal and greater, from the
    /// lowest. `in` has none.
    #[inline]
    pub fn orders(self) -> Option<u8> {
        [0b010, 0b101, 0b001, 0b011, 0b100, 0b110].get(self as usize).copied()
    }
}

#[derive(Debug, PartialEq)]
pub struct TableLiteral {
    pub columns: Vec<Label>,
    pub rows: Vec<(Label, Vec<Expr>)>,
}

impl TableLiteral {
    /// Those of the columns, then those of the rows.
    pub fn headers(&self) -> impl Iterator<Item = &Label> {
        self.columns.iter().chain(self.rows.iter().map(|(header, _)| header))
    }
}

/// A player, a move or a header, as it is listed.
#[derive(Clone, Debug)]
pub struct Label {
    pub kind: LabelKind,
    pub span: Span,
    /// A number is written with `/`, and so is no decimal.
    pub is_fraction: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LabelKind {
    Name(String),
    Text(String),
    Number(Rational),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    Unpack(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Unpack(parts, _) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub name: Name,
    pub default: Option<Expr>,
    pub is_rest: bool,
}

#[derive(Debug, PartialEq)]
pub enum Argument {
    Positional(Expr),
    Spread(Expr),
    Named(Name, Expr),
}

impl Argument {
    fn value(&self) -> &Expr {
        let (Self::Positional(value) | Self::Spread(value) | Self::Named(_, value)) = self;
        value
    }
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// The grammar allows clauses only in a game's body, and steps only in `play` and `stage`.
#[derive(Debug, PartialEq)]
pub enum StatementKind {
    Let(Pattern, Expr),
    /// `fn f(x) = e` has a block of that one expression.
    Function(Name, Vec<Parameter>, Vec<Statement>, Remembers),
    Game(Name, Option<Vec<Parameter>>, Vec<Statement>),
    Import(Name, Option<Name>),
    /// Each is a condition, or a bare name.
    Given(Vec<Expr>),
    Assert(Expr, Option<Expr>),
    For(Pattern, Expr, Vec<Statement>),
    Expression(Expr),
    Clause(Clause),
    Step(Step),
    Broken(Remains),
}

/// What can be told of a statement with a syntax error, so that its users raise no false alarm.
#[derive(Debug, PartialEq)]
pub enum Remains {
    Variables(Vec<Name>),
    Function(Name),
    /// An import or a clause, which might have defined any name.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub enum Clause {
    Players(Roster),
    Moves(Option<Label>, Roster),
    Payoffs(PayoffStyle, Given),
    Beats(Label, Vec<Label>, Option<Expr>),
    Coalition { is_cost: bool, members: Option<Expr>, worth: Given },
    Play(Vec<Statement>),
    Stage(Name, Vec<Parameter>, Vec<Statement>),
    Options(Option<Name>, Expr),
    Show(Expr),
    Discount(Expr),
    EndlessDraws,
}

#[derive(Debug, PartialEq)]
pub enum Roster {
    Listed(Vec<Label>),
    Computed(Expr),
}

/// The right-hand side of a clause.
#[derive(Debug, PartialEq)]
pub enum Given {
    Value(Expr),
    Rule(Vec<Parameter>, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PayoffStyle {
    pub form: PayoffForm,
    pub is_cost: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PayoffForm {
    EachPlayer,
    ZeroSum,
    Symmetric,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    /// A choice, or without a player a draw of chance.
    Pick {
        player: Option<Expr>,
        variable: Name,
        offer: Offer,
        audience: Option<Vec<Expr>>,
    },
    Together(Vec<Statement>),
    Tell(Vec<Expr>, Expr),
    Pay(Vec<Expr>),
    Show(Expr),
    End,
    Go(Name, Vec<Argument>),
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
}

#[derive(Debug, PartialEq)]
pub enum Offer {
    Plain(Roster),
    Weighted(Vec<(Label, Expr)>),
}

macro_rules! equal_by {
    ($($node:ident.$field:ident),+) => {$(
        impl PartialEq for $node {
            fn eq(&self, other: &Self) -> bool {
                self.$field == other.$field
            }
        }
    )+};
}
equal_by!(Name.text, Expr.kind, Label.kind, Statement.kind);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Name(left), Self::Name(right)) => left == right,
            (Self::Unpack(left, _), Self::Unpack(right, _)) => left == right,
            _ => false,
        }
    }
}

impl Expr {
    /// Adds the names in a condition that are not being called, in the order written.
    pub fn operand_names(&self, names: &mut Vec<Name>) {
        let parts: Vec<&Self> = match &self.kind {
            ExprKind::Name(text) => {
                return names.push(Name { text: text.clone(), span: self.span });
            }
            ExprKind::Group(inner) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::List(parts) => parts.iter().collect(),
            ExprKind::Binary(_, parts) | ExprKind::Logic(_, parts) => parts.iter().collect(),
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Compare(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|(_, part)| part)).collect()
            }
            ExprKind::Call(_, arguments) => arguments.iter().map(Argument::value).collect(),
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|part| part.operand_names(names));
    }
}
