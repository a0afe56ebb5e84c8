//! Runs a whole source in a session of its own, and hands its values over as plain data.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::stack::{STACK_BYTES, with_stack};
use super::{Data, Disk, Error, Host, Limits, Output, Session};
use crate::eval::{Interpreter, Mode};

/// The source of a `.game` file. It may import and load files, but `save` fails.
///
/// Each call starts afresh. To keep definitions between runs, use a [`Session`].
///
/// ```
/// use saddlepoint::{Data, Program};
///
/// let program = Program::new(
///     "game duel(edge) { rock beats scissors by edge; paper beats rock; scissors beats paper }",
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

struct ReadOnlyDisk;

impl Host for ReadOnlyDisk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

impl Program {
    /// Nothing runs until [`run`](Self::run) or [`eval`](Self::eval).
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), path: "<program>".into(), timeout: None }
    }

    /// Takes the source to lie at this path, from whose folder its own paths start. Otherwise
    /// they start from the working directory.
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
    /// let endless = Program::new("for n in 1..10^15 { let m = n }");
    /// let failure = endless.timeout(Duration::from_millis(50)).run().unwrap_err();
    /// assert_eq!(failure.problems[0].code, "E503");
    /// # Ok::<(), saddlepoint::Error>(())
    /// ```
    pub fn run(&self) -> Result<Vec<Data>, Error> {
        self.in_session(&mut |interpreter| {
            interpreter.run_text(&self.path, self.source.as_bytes(), Mode::Plain);
        })
    }

    /// Gives the value of an expression that may use the program's definitions. The program's own
    /// asserts and prints do not run.
    pub fn eval(&self, expression: &str) -> Result<Data, Error> {
        let mut shown = self.in_session(&mut |interpreter| {
            let outcome =
                interpreter.run_text(&self.path, self.source.as_bytes(), Mode::Definitions);
            if outcome.errors == 0 {
                let path = self.path.with_file_name("<expression>");
                interpreter.run_text(&path, expression.as_bytes(), Mode::Plain);
            }
        })?;
        Ok(shown.pop().unwrap_or(Data::None))
    }

    fn in_session(&self, work: &mut dyn FnMut(&mut Interpreter)) -> Result<Vec<Data>, Error> {
        let limits = self.timeout.into_iter().fold(Limits::default(), Limits::time);
        let outputs = Session::with_limits(ReadOnlyDisk, limits).limited(work)?;
        // One stack serves all the outputs, each of which would otherwise borrow its own.
        with_stack(STACK_BYTES, move || outputs.iter().map(Output::data).collect())
    }
}
