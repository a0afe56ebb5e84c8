//! Runs source, and hands its values over as plain data.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::{BigRational, Error, Problem};
use crate::diagnostic::{self, Diagnostic, Sources, error};
use crate::eval::limits::STACK_BYTES;
use crate::eval::{Host, Mode, Session, Value};
use crate::library;
use crate::math::{Budget, Stop};
use crate::render::diagnostics::Located;

/// Data is dropped on the caller's stack, which may be small.
const MAX_DEPTH: usize = 500;

/// The source of a `.game` file. It may import and load files, but `save` fails.
///
/// ```
/// use saddlepoint::{Data, Program};
///
/// let program = Program::new(
///     "game duel(bonus) { rock beats scissors by bonus; paper beats rock; scissors beats paper }",
/// );
/// let best = program.eval("optimal(duel(2)).row")?;
/// assert_eq!(best.get("paper").and_then(Data::as_number).unwrap().to_string(), "1/2");
///
/// let failure = program.eval("optimal(dual(2))").unwrap_err();
/// assert_eq!((failure.problems[0].code, failure.problems[0].place), ("E201", Some((1, 9))));
/// # Ok::<(), saddlepoint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    source: String,
    path: PathBuf,
    timeout: Option<Duration>,
}

/// A value of the language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `none`
    None,
    /// `true` or `false`
    Truth(bool),
    /// An exact number.
    Number(BigRational),
    /// A number that is printed with `≈`.
    Approximate(f64),
    /// A text.
    Text(String),
    /// A list, or the members of a set in order.
    List(Vec<Data>),
    /// The keys and values of a map, in order.
    Map(Vec<(Data, Data)>),
    /// A function, a game, a position or the like, as `text` writes it.
    Other(String),
}

impl Data {
    /// What a map holds under a text.
    pub fn get(&self, key: &str) -> Option<&Data> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(own, _)| matches!(own, Self::Text(text) if text == key)).map(|(_, value)| value)
    }

    /// The number, if this is an exact one.
    pub fn as_number(&self) -> Option<&BigRational> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    fn of(value: &Value, depth: usize) -> diagnostic::Result<Self> {
        let inner = |value| Self::of(value, depth + 1);
        Ok(match value {
            _ if depth > MAX_DEPTH => {
                return Err(error!(TooDeep, "this value is nested more than {MAX_DEPTH} deep"));
            }
            Value::Nothing => Self::None,
            Value::Truth(truth) => Self::Truth(*truth),
            Value::Number(number) => Self::Number(BigRational::from(number)),
            Value::Approximate(number) => Self::Approximate(number.value),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Map(map) => Self::Map(
                map.iter()
                    .map(|(key, value)| Ok((inner(key)?, inner(value)?)))
                    .collect::<diagnostic::Result<_>>()?,
            ),
            _ => match value.as_items() {
                Some(items) => Self::List(
                    items.iter().map(|item| Self::of(item, depth + 1)).collect::<diagnostic::Result<_>>()?,
                ),
                None => Self::Other(value.to_text()?),
            },
        })
    }
}

#[derive(Default)]
struct Collector {
    shown: RefCell<Vec<Data>>,
    problems: RefCell<Vec<Problem>>,
}

impl Host for Collector {
    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("a program that is run from Rust writes no files"))
    }

    fn show(&self, value: &Value) -> diagnostic::Result<()> {
        self.shown.borrow_mut().push(Data::of(value, 0)?);
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        self.problems
            .borrow_mut()
            .extend(diagnostic.is_error().then(|| Located::new(diagnostic, sources, "").into()));
    }
}

impl Program {
    /// Nothing runs until [`run`](Self::run) or [`eval`](Self::eval).
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), path: "<program>".into(), timeout: None }
    }

    /// Takes the source to lie at this path, from whose folder its own paths start. Otherwise they start from
    /// the working directory.
    pub fn at(self, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..self }
    }

    /// Stops each run after this long, with the code `E503`.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Runs it, asserts included, and gives the values that it prints.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use saddlepoint::{Data, Program};
    ///
    /// let shown = Program::new("assert grundy(nim(2, 8, 13)) == 7\nwinner(nim(5, 5))").run()?;
    /// assert_eq!(shown, [Data::Text("second".into())]);
    ///
    /// let endless = Program::new("for n in 1..10^15 { let m = n }").timeout(Duration::from_millis(50));
    /// assert_eq!(endless.run().unwrap_err().problems[0].code, "E503");
    /// # Ok::<(), saddlepoint::Error>(())
    /// ```
    pub fn run(&self) -> Result<Vec<Data>, Error> {
        self.in_session(|session| drop(session.run_text(&self.path, self.source.as_bytes(), Mode::Plain)))
    }

    /// The value of an expression that may use its definitions. Its own asserts and prints do not run.
    pub fn eval(&self, expression: &str) -> Result<Data, Error> {
        let mut shown = self.in_session(|session| {
            if session.run_text(&self.path, self.source.as_bytes(), Mode::Definitions).errors == 0 {
                session.run_text(
                    &self.path.with_file_name("<expression>"),
                    expression.as_bytes(),
                    Mode::Plain,
                );
            }
        })?;
        Ok(shown.pop().unwrap_or(Data::None))
    }

    /// The interpreter needs a thread with a large stack, and this one keeps the time meanwhile.
    fn in_session(&self, work: impl FnOnce(&mut Session) + Send) -> Result<Vec<Data>, Error> {
        let (budget, (running, ended)) = (Budget::default(), channel::<()>());
        let run = || {
            let (collector, _running) = (Rc::new(Collector::default()), running);
            work(&mut Session::new(library::builtins(), collector.clone(), budget.clone()));
            match collector.problems.take() {
                problems if problems.is_empty() => Ok(collector.shown.take()),
                problems => Err(Error { problems }),
            }
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
            let thread = thread.map_err(|failure| {
                Error::of(error!(TooLarge, "cannot start the interpreter's thread: {failure}"))
            })?;
            if self
                .timeout
                .is_some_and(|timeout| ended.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout))
            {
                budget.stop(Stop::OutOfTime);
            }
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
