//! Errors and warnings as plain data: a code, a message and labelled places in source files.

mod codes;
mod sources;
pub mod wording;

pub use codes::Code;
pub use sources::{Location, Source, Sources, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// The details are boxed, so that a `Result` that holds one is no larger than a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub code: Code,
    pub message: String,
    /// The span is `None` until the error reaches code that knows the place.
    pub span: Option<Span>,
    /// What the label on the place says.
    pub remark: String,
    /// Causes and calls that lie elsewhere.
    pub related: Vec<Label>,
    pub help: Option<String>,
    /// How many calls of functions it has passed out of.
    pub calls: usize,
    /// It only follows from an error that has been reported already, and is not shown.
    pub is_echo: bool,
    pub cause: Option<Cause>,
}

/// What went wrong, where a caller needs to know more than the code tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A fraction was given where a whole number is needed.
    NotWhole,
    /// A letter or an interval was met by code for plain numbers, so other code may take over.
    Letters,
    /// A search has met a loop in a game where endless play is a draw.
    Draws,
}

impl Diagnostic {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            message: message.into(),
            span: None,
            remark: String::new(),
            related: Vec::new(),
            help: None,
            calls: 0,
            is_echo: false,
            cause: None,
        }))
    }

    /// Stops whatever depends on a statement that has failed.
    pub fn echo() -> Self {
        let mut echo = Self::new(Code::UnknownName, "this depends on something that has an error");
        echo.is_echo = true;
        echo
    }

    /// Gives the place, unless one is known already.
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    pub fn remark(mut self, remark: impl Into<String>) -> Self {
        self.remark = remark.into();
        self
    }

    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label { span, text: text.into() });
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help.take());
        self
    }

    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.cause = Some(cause);
        self
    }

    /// Whether code for letters should take over. An error from the user's own function stands.
    pub fn is_for_letters(&self) -> bool {
        self.cause == Some(Cause::Letters) && self.calls == 0
    }

    /// Keeps other code from taking over.
    pub fn finally(mut self) -> Self {
        self.cause = self.cause.filter(|&cause| cause != Cause::Letters);
        self
    }

    pub fn is_error(&self) -> bool {
        !self.code.is_warning()
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// Places an error that has no place yet.
pub trait At {
    fn at(self, span: Span) -> Self;
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, span: Span) -> Self {
        self.map_err(|error| error.at(span))
    }
}

/// `error!(Code, "a message with {arguments}")`
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::diagnostic::Diagnostic::new($crate::diagnostic::Code::$code, format!($($message)+))
    };
}
pub(crate) use error;
pub(crate) use error as warning;
