//! Converts between the language's data and plain Python values.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};
use saddlepoint::{BigRational, Data};

/// This also ends a list that holds itself.
const MAX_DEPTH: usize = 100;

/// A key must be hashable, so its lists become tuples, and its maps tuples of pairs.
pub fn to_python<'py>(py: Python<'py>, data: &Data, is_key: bool) -> PyResult<Bound<'py, PyAny>> {
    match data {
        Data::Truth(truth) => truth.into_bound_py_any(py),
        Data::Number(number) if number.is_integer() => number.numer().into_bound_py_any(py),
        Data::Number(number) => number.into_bound_py_any(py),
        Data::Approximate(number) => number.into_bound_py_any(py),
        Data::Text(text) | Data::Other(text) => text.into_bound_py_any(py),
        Data::List(items) => {
            let items = items.iter().map(|item| to_python(py, item, is_key));
            let list = PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?;
            Ok(if is_key { list.to_tuple().into_any() } else { list.into_any() })
        }
        Data::Map(entries) => {
            let dict = PyDict::new(py);
            for (key, value) in entries {
                dict.set_item(to_python(py, key, true)?, to_python(py, value, is_key)?)?;
            }
            if dict.len() < entries.len() {
                return Err(PyValueError::new_err("two keys of this map are equal in Python"));
            }
            Ok(if is_key { dict.items().to_tuple().into_any() } else { dict.into_any() })
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

pub fn from_python(value: &Bound<'_, PyAny>) -> PyResult<Data> {
    let py = value.py();
    let reader = Reader {
        fraction: py.import("fractions")?.getattr("Fraction")?,
        simplified: py.import("saddlepoint._values")?.getattr("simplified")?,
    };
    reader.read(value, 0)
}

struct Reader<'py> {
    fraction: Bound<'py, PyAny>,
    /// It takes any other value a step towards a plain one.
    simplified: Bound<'py, PyAny>,
}

impl<'py> Reader<'py> {
    fn read(&self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<Data> {
        if depth > MAX_DEPTH {
            return Err(PyValueError::new_err(format!(
                "this is nested more than {MAX_DEPTH} deep"
            )));
        }
        let inner = |value: Bound<'py, PyAny>| self.read(&value, depth + 1);
        let items = || value.try_iter()?.map(|item| inner(item?)).collect::<PyResult<_>>();
        Ok(if value.is_none() {
            Data::None
        } else if value.is_instance_of::<PyBool>() {
            Data::Truth(value.extract()?)
        } else if value.is_instance_of::<PyInt>() {
            Data::Number(BigRational::from_integer(value.extract()?))
        } else if value.get_type().is(&self.fraction) {
            Data::Number(value.extract()?)
        } else if value.is_instance_of::<PyString>() {
            Data::Text(value.extract()?)
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            Data::List(items()?)
        } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
            Data::Set(items()?)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            let entry = |(key, value)| Ok((inner(key)?, inner(value)?));
            Data::Map(dict.copy()?.iter().map(entry).collect::<PyResult<_>>()?)
        } else {
            inner(self.simplified.call1((value,))?)?
        })
    }
}
