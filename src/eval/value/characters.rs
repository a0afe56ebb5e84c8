//! A text with its length in characters, which also tells whether each of them is one byte.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::Value;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text {
    string: String,
    length: usize,
}

thread_local! {
    /// A board that is a text is read one character at a time, so these are built once.
    static ASCII: [Rc<Text>; 128] =
        std::array::from_fn(|code| Text::new(char::from(code as u8).into()));
}

impl Text {
    pub(super) fn new(string: String) -> Rc<Self> {
        Rc::new(Self { length: string.chars().count(), string })
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The characters at these places, counted from 0.
    pub fn part(&self, places: Range<usize>) -> Value {
        if self.length != self.string.len() {
            return String::from_iter(self.chars().skip(places.start).take(places.len())).into();
        }
        match &self.string[places] {
            part if let [only] = part.as_bytes() => char::from(*only).into(),
            part => Value::Text(Rc::new(Self { string: part.into(), length: part.len() })),
        }
    }

    /// The text is copied first if it is shared.
    pub fn append(self: &mut Rc<Self>, later: &Self) {
        let length = self.length + later.length;
        match Rc::get_mut(self) {
            Some(text) => {
                text.string += later;
                text.length = length;
            }
            None => *self = Rc::new(Self { string: [self.as_str(), later].concat(), length }),
        }
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        let shared = ASCII.with(|texts| texts.get(character as usize).cloned());
        Self::Text(shared.unwrap_or_else(|| Text::new(character.into())))
    }
}

impl Deref for Text {
    type Target = String;
    fn deref(&self) -> &String {
        &self.string
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.as_bytes());
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.string.fmt(out)
    }
}
