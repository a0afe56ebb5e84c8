//! Notes which definitions are written in decimals, so that their games can be printed so.

use rustc_hash::FxHashSet;

use crate::math::Rational;
use crate::syntax::ast::{Label, LabelKind, Name};

#[derive(Default)]
pub(super) struct Decimals {
    /// Counts the decimals so far, and the uses of definitions that have them.
    pub count: usize,
    names: FxHashSet<String>,
}

impl Decimals {
    /// A fraction is no literal, so one that is not whole is a decimal.
    pub fn note(&mut self, literal: &Rational) {
        self.count += usize::from(!literal.is_integer());
    }

    pub fn note_label(&mut self, label: &Label) {
        if let LabelKind::Number(number) = &label.kind
            && !label.is_fraction
        {
            self.note(number);
        }
    }

    pub fn note_use(&mut self, name: &str) {
        self.count += usize::from(self.names.contains(name));
    }

    /// `before` is the count from before the definition was read.
    pub fn define(&mut self, name: &Name, before: usize) {
        if self.count > before {
            self.names.insert(name.text.clone());
        } else {
            self.names.remove(&name.text);
        }
    }
}
