//! The one way to run the language. `Program` and the command are built on it.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::limits::Watcher;
use super::stack::{self, drop_nested, with_stack};
use super::{CancelHandle, Data, Error, Host, Limits, Output, Problem};
use crate::diagnostic::{self, Diagnostic, Sources, error};
use crate::eval::limits::STACK_BYTES;
use crate::eval::{Interpreter, Listener, Mode, Value};
use crate::library;
use crate::math::Budget;
use crate::syntax::{is_name, normalized};

/// Runs one piece of source after another, and keeps their definitions.
///
/// A session reaches files only through its [`Host`]. It works on the thread that calls it, however
/// small that thread's stack is, and cannot move to another. Only solvers start threads, and
/// without the feature `parallel` they do not.
///
/// ```
/// use saddlepoint::{Data, Session};
///
/// let mut session = Session::new(());
/// session.run("game duel { rock beats scissors by 2; paper beats rock; scissors beats paper }")?;
///
/// let printed = session.run("let best = optimal(duel)\nbest.row.paper")?;
/// assert_eq!(printed[0].text(80), "1/2\n");
///
/// assert_eq!(session.eval("best.row.rock > 1")?.data()?, Data::Truth(false));
/// assert!(session.eval("best")?.html().contains("<table>"));
/// assert_eq!(session.eval("worst").unwrap_err().problems[0].code, "E201");
/// # Ok::<(), saddlepoint::Error>(())
/// ```
pub struct Session {
    /// This is `None` only while the session is dropped.
    interpreter: Option<Interpreter>,
    collector: Rc<Collector>,
    /// The bytes by which its runs have grown the process, where the memory is limited.
    bytes_held: usize,
}

/// Passes what happens on to the host, and keeps it for the result of the run.
struct Collector {
    host: Rc<dyn Host>,
    watcher: Arc<Watcher>,
    budget: Budget,
    outputs: RefCell<Vec<Output>>,
    errors: RefCell<Vec<Problem>>,
}

impl Listener for Collector {
    fn reads_values(&self) -> bool {
        true
    }

    fn show(&self, value: &Value) -> diagnostic::Result<()> {
        let output = Output(value.clone());
        self.host.show(&output);
        self.outputs.borrow_mut().push(output);
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let problem = Problem::new(diagnostic, sources);
        self.host.report(&problem);
        if !problem.is_warning {
            self.errors.borrow_mut().push(problem);
        }
    }

    fn allocated(&self) {
        if let Some(reason) = self.watcher.poll_fully() {
            self.budget.stop(reason);
        }
    }
}

impl Session {
    /// Starts a session without limits. Its host may be `()`, [`Disk`](super::Disk) or your own.
    pub fn new(host: impl Host + 'static) -> Self {
        Self::with_limits(host, Limits::default())
    }

    /// Starts a session whose runs stop at these limits.
    pub fn with_limits(host: impl Host + 'static, limits: Limits) -> Self {
        let (watcher, budget) = Watcher::with_budget(limits);
        Self::assemble(Rc::new(host), None, watcher, budget)
    }

    /// Starts a session for the command, which has a listener of its own and watches the budget
    /// from another thread. It runs things through `interpret`.
    pub(crate) fn supervised(
        host: Rc<dyn Host>,
        listener: Rc<dyn Listener>,
        budget: Budget,
    ) -> Self {
        Self::assemble(host, Some(listener), Arc::default(), budget)
    }

    fn assemble(
        host: Rc<dyn Host>,
        listener: Option<Rc<dyn Listener>>,
        watcher: Arc<Watcher>,
        budget: Budget,
    ) -> Self {
        let collector = Rc::new(Collector {
            host: host.clone(),
            watcher,
            budget: budget.clone(),
            outputs: RefCell::default(),
            errors: RefCell::default(),
        });
        let listener = listener.unwrap_or_else(|| collector.clone());
        let interpreter = Interpreter::new(
            library::builtins(),
            library::prepare_game,
            Box::new(host),
            listener,
            budget,
        );
        Self { interpreter: Some(interpreter), collector, bytes_held: 0 }
    }

    /// Gives a handle through which another thread can interrupt this session's runs.
    pub fn cancel_handle(&self) -> CancelHandle {
        CancelHandle(self.collector.budget.clone())
    }

    /// Runs statements, asserts included, and gives the values that they print.
    ///
    /// After an error the other statements still run, the host still sees what they print, and the
    /// definitions that work are kept. A later run may define a name again.
    pub fn run(&mut self, source: &str) -> Result<Vec<Output>, Error> {
        self.run_at("<source>", source)
    }

    /// Does what [`run`](Self::run) does, and takes the source to lie at `path`. Problems then name
    /// that file, and the source's own paths start from its folder.
    pub fn run_at(&mut self, path: impl AsRef<Path>, source: &str) -> Result<Vec<Output>, Error> {
        self.limited(&mut |interpreter| {
            interpreter.run_text(path.as_ref(), source.as_bytes(), Mode::Plain);
        })
    }

    /// Gives the value of an expression. Nothing is printed, saved or defined.
    pub fn eval(&mut self, expression: &str) -> Result<Output, Error> {
        self.eval_with(expression, &[])
    }

    /// Calls a function, your own or a built-in, with arguments by position and by name.
    ///
    /// ```
    /// use saddlepoint::{BigRational, Data, Session};
    ///
    /// let number = |whole: i32| Data::Number(BigRational::from_integer(whole.into()));
    /// let mut session = Session::new(());
    /// session.define("fee", &number(1))?;
    /// session.run("fn net(gain, times = 1) = gain * times - fee")?;
    /// assert_eq!(session.call("net", &[number(5)], &[("times", number(2))])?.data()?, number(9));
    /// # Ok::<(), saddlepoint::Error>(())
    /// ```
    pub fn call(
        &mut self,
        function: &str,
        by_position: &[Data],
        by_name: &[(&str, Data)],
    ) -> Result<Output, Error> {
        function
            .split('.')
            .chain(by_name.iter().map(|(name, _)| *name))
            .try_for_each(check_name)?;
        let labelled = by_name.iter().map(|(name, data)| (format!("{name}: "), data));
        let arguments = by_position.iter().map(|data| (String::new(), data)).chain(labelled);
        let (mut written, mut values) = (Vec::new(), Vec::new());
        for ((label, data), place) in arguments.zip(1..) {
            written.push(format!("{label}argument_{place}"));
            values.push((format!("argument_{place}"), data));
        }
        self.eval_with(&format!("{function}({})", written.join(", ")), &values)
    }

    /// Gives a name to a value, as `let` does.
    pub fn define(&mut self, name: &str, data: &Data) -> Result<(), Error> {
        check_name(name)?;
        let define = |interpreter: &mut Interpreter| {
            interpreter.define(&normalized(name), data.to_value(0)?)
        };
        self.interpret(define).map_err(Error::of)
    }

    fn eval_with(&mut self, expression: &str, names: &[(String, &Data)]) -> Result<Output, Error> {
        let mut output = Output(Value::Nothing);
        let collector = self.collector.clone();
        self.limited(&mut |interpreter| {
            let values = names.iter().map(|(name, data)| Ok((name.clone(), data.to_value(0)?)));
            let outcome = values
                .collect::<diagnostic::Result<_>>()
                .and_then(|values| interpreter.evaluate_with(expression, values))
                .map_err(|error| collector.report(&error, interpreter.sources()));
            let Some((span, value)) = outcome.ok().and_then(|outcome| outcome.last) else { return };
            interpreter.with_machine(span, |machine| machine.prepare_layout(&value));
            output = Output(value);
        })?;
        Ok(output)
    }

    /// Does one run under the limits, and gives what it printed or else its errors.
    pub(super) fn limited(
        &mut self,
        work: &mut dyn FnMut(&mut Interpreter),
    ) -> Result<Vec<Output>, Error> {
        if !stack::is_available(STACK_BYTES) {
            let megabytes = STACK_BYTES >> 20;
            return Err(Error::of(error!(TooLarge, "cannot reserve {megabytes} MB for the stack")));
        }
        let collector = self.collector.clone();
        let mut held = self.bytes_held;
        collector.budget.resume();
        collector.watcher.watch(&mut held, || {
            self.interpret(|interpreter| {
                work(interpreter);
                if !collector.errors.borrow().is_empty() {
                    collector.outputs.take();
                }
            });
        });
        // Some values compute with the budget while they are printed.
        collector.budget.resume();
        self.bytes_held = held;
        let problems = collector.errors.take();
        if problems.is_empty() { Ok(collector.outputs.take()) } else { Err(Error { problems }) }
    }

    /// Lends out the interpreter, with the stack that it needs.
    pub(crate) fn interpret<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let interpreter = self.interpreter.as_mut().expect("the session has not been dropped");
        with_stack(STACK_BYTES, || work(interpreter))
    }
}

fn check_name(name: &str) -> Result<(), Error> {
    if is_name(name) { Ok(()) } else { Err(Error::of(error!(Syntax, "`{name}` is not a name"))) }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop_nested(self.interpreter.take());
    }
}
