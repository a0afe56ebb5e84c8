//! The compiled half of the Python package. Its types are in `saddlepoint/_native.pyi`.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the package is the outside"
)]

mod values;
mod worker;

use std::ffi::OsString;
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use saddlepoint::{Data, Error, Limits, Output, Problem};

use values::{from_python, to_python};
use worker::{Event, Worker};

#[global_allocator]
static ALLOCATOR: saddlepoint::Allocator = saddlepoint::Allocator;

/// A session, on a thread of its own.
#[pyclass(frozen)]
struct Interpreter(Worker);

#[pymethods]
impl Interpreter {
    #[new]
    fn new(timeout: Option<f64>, max_memory: Option<usize>) -> PyResult<Self> {
        let time = timeout.map(Duration::try_from_secs_f64).transpose();
        let time =
            time.map_err(|_| PyValueError::new_err("timeout must be a number of seconds"))?;
        let limits = time.into_iter().fold(Limits::default(), Limits::time);
        Ok(Self(Worker::start(max_memory.into_iter().fold(limits, Limits::memory))?))
    }

    fn run<'py>(&self, py: Python<'py>, source: String) -> PyResult<Bound<'py, PyAny>> {
        self.data(py, move |session| {
            let outputs = session.run(&source)?;
            outputs.iter().map(Output::data).collect::<Result<_, _>>().map(Data::List)
        })
    }

    fn eval<'py>(&self, py: Python<'py>, expression: String) -> PyResult<Bound<'py, PyAny>> {
        self.data(py, move |session| session.eval(&expression)?.data())
    }

    fn call<'py>(
        &self,
        py: Python<'py>,
        function: String,
        by_position: Vec<Bound<'py, PyAny>>,
        by_name: Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let by_position = by_position.iter().map(from_python).collect::<PyResult<Vec<_>>>()?;
        let names: Vec<String> = by_name.keys().extract()?;
        let values = by_name.values().iter().map(|value| from_python(&value));
        let values = values.collect::<PyResult<Vec<_>>>()?;
        self.data(py, move |session| {
            let by_name = Vec::from_iter(names.iter().map(String::as_str).zip(values));
            session.call(&function, &by_position, &by_name)?.data()
        })
    }

    fn define(&self, py: Python<'_>, name: String, value: Bound<'_, PyAny>) -> PyResult<()> {
        let data = from_python(&value)?;
        self.data(py, move |session| session.define(&name, &data).map(|()| Data::None)).map(drop)
    }

    /// Runs source, and gives each value and each problem, in order, as HTML and as text.
    fn show(&self, py: Python<'_>, source: String) -> PyResult<(Vec<Shown>, Option<Py<PyAny>>)> {
        let (outcome, events) =
            self.0.perform(py, true, move |session| session.run(&source).map(drop))?;
        let shown = events.into_iter().map(|event| match event {
            Event::Value { html, text } => (Some(html), text),
            Event::Problem(problem) => (None, problem.rendered),
        });
        let failure = outcome.err().map(|error| exception(py, error).into_value(py).into_any());
        Ok((shown.collect(), failure))
    }
}

type Shown = (Option<String>, String);

impl Interpreter {
    fn data<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut saddlepoint::Session) -> Result<Data, Error> + Send + 'static,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (outcome, events) = self.0.perform(py, false, work)?;
        for event in events {
            if let Event::Problem(problem @ Problem { is_warning: true, .. }) = event {
                py.import("saddlepoint._problems")?.call_method1("warn", (fields(problem),))?;
            }
        }
        to_python(py, &outcome.map_err(|error| exception(py, error))?, false)
    }
}

/// These are the fields of `Problem` in `_problems.py`.
type Fields =
    (&'static str, String, Option<String>, Option<String>, Option<usize>, Option<usize>, String);

fn fields(problem: Problem) -> Fields {
    let (line, column) = problem.place.unzip();
    (problem.code, problem.message, problem.help, problem.file, line, column, problem.rendered)
}

fn exception(py: Python<'_>, error: Error) -> PyErr {
    let problems = Vec::from_iter(error.problems.into_iter().map(fields));
    let made = py
        .import("saddlepoint._problems")
        .and_then(|module| module.call_method1("SaddleError", (problems,)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// Runs the `saddle` command, and gives its exit status.
#[pyfunction]
fn command_line(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| saddlepoint::command_line_of(words))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Interpreter>()?;
    module.add_function(wrap_pyfunction!(command_line, module)?)
}
