//! What the grammar makes of the tokens whose spacing depends on it.

use rustc_hash::FxHashSet;

use crate::syntax::reader::{Rule, pairs_of};
use crate::syntax::tokens::Token;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    StartsStatement,
    BlockBrace,
    Sign,
    /// It opens a call, an index or a list of parameters.
    Attached,
}

/// Each role comes with the offset at which its token starts.
pub(super) struct Roles(FxHashSet<(usize, Role)>);

impl Roles {
    /// The text must be free of syntax errors.
    pub fn of(rule: Rule, text: &str) -> Self {
        let mut roles = FxHashSet::default();
        for pair in pairs_of(rule, text) {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            match rule {
                Rule::statement | Rule::given | Rule::member | Rule::step => {
                    roles.insert((span.start(), Role::StartsStatement));
                }
                Rule::block | Rule::game_body | Rule::steps => roles
                    .extend([(span.start(), Role::BlockBrace), (span.end() - 1, Role::BlockBrace)]),
                Rule::arguments | Rule::index => _ = roles.insert((span.start(), Role::Attached)),
                _ => {}
            }
            let mut follows_operand = false;
            for part in pair.into_inner() {
                let start = part.as_span().start();
                match part.as_rule() {
                    Rule::plus | Rule::minus if !follows_operand => {
                        _ = roles.insert((start, Role::Sign))
                    }
                    Rule::parameters if rule != Rule::lambda => {
                        _ = roles.insert((start, Role::Attached))
                    }
                    _ => {}
                }
                follows_operand = is_operand(part.as_rule());
            }
        }
        Self(roles)
    }

    pub fn has(&self, token: &Token, role: Role) -> bool {
        self.0.contains(&(token.range.start, role))
    }

    pub fn is_block_brace(&self, token: &Token) -> bool {
        self.has(token, Role::BlockBrace)
    }
}

fn is_operand(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        number
            | name
            | text
            | parentheses
            | brackets
            | braces
            | constant
            | table
            | arguments
            | index
            | field
    )
}
