//! What the grammar makes of the tokens whose spacing depends on it.

use rustc_hash::FxHashSet;

use crate::syntax::reader::{Rule, pairs_of};
use crate::syntax::tokens::Token;

/// Each set holds the offsets at which its tokens start.
#[derive(Default)]
pub(super) struct Roles {
    statements: FxHashSet<usize>,
    block_braces: FxHashSet<usize>,
    signs: FxHashSet<usize>,
    /// The brackets of calls, indices and parameter lists.
    attached: FxHashSet<usize>,
}

impl Roles {
    /// The text must be free of syntax errors.
    pub fn of(rule: Rule, text: &str) -> Self {
        let mut roles = Self::default();
        for pair in pairs_of(rule, text) {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            match rule {
                Rule::statement | Rule::given | Rule::member | Rule::step => {
                    roles.statements.insert(span.start());
                }
                Rule::block | Rule::game_body | Rule::steps => {
                    roles.block_braces.extend([span.start(), span.end() - 1])
                }
                Rule::arguments | Rule::index => drop(roles.attached.insert(span.start())),
                _ => {}
            }
            let mut follows_operand = false;
            for part in pair.into_inner() {
                let start = part.as_span().start();
                match part.as_rule() {
                    Rule::plus | Rule::minus if !follows_operand => drop(roles.signs.insert(start)),
                    Rule::parameters if rule != Rule::lambda => drop(roles.attached.insert(start)),
                    _ => {}
                }
                follows_operand = is_operand(part.as_rule());
            }
        }
        roles
    }

    pub fn starts_statement(&self, token: &Token) -> bool {
        self.statements.contains(&token.range.start)
    }

    pub fn is_block_brace(&self, token: &Token) -> bool {
        self.block_braces.contains(&token.range.start)
    }

    pub fn is_sign(&self, token: &Token) -> bool {
        self.signs.contains(&token.range.start)
    }

    pub fn is_attached(&self, token: &Token) -> bool {
        self.attached.contains(&token.range.start)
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
