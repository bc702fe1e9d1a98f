//! Runs a job without the GIL, and turns its end into Python's terms.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use sudokulint::embed::{Caller, Options};
use sudokulint::{Error, Warning};

/// Options by name. A repeated option is there several times.
pub type Named = Vec<(String, OsString)>;

pub fn raise(py: Python<'_>, error: Error) -> PyErr {
    let exception = py
        .import("sudokulint._errors")
        .and_then(|module| module.call_method1("from_engine", (error.to_string(),)));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}

/// Issues a job's warnings, which raises if the caller's filters say so.
pub fn warn<T>(py: Python<'_>, (result, warnings): (T, Vec<Warning>)) -> PyResult<T> {
    for warning in &warnings {
        let (code, line) = (warning.code().name(), warning.line());
        let fields = (warning.path(), line, code, warning.message());
        (py.import("sudokulint._errors")?).call_method1("warn", fields)?;
    }
    Ok(result)
}

pub fn options(py: Python<'_>, named: &Named) -> PyResult<Options> {
    let named = named.iter().map(|(name, value)| (&**name, &**value));
    Options::new(named).map_err(|error| raise(py, error))
}

/// Python handles signals only on its main thread, so this one looks for them while the job runs.
/// A handler that raises, as that of Ctrl-C does, stops the job.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    named: &Named,
    is_small: bool,
    job: impl FnOnce(&Options, Caller<'_>) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (options, stop, raised) = (options(py, named)?, AtomicBool::new(false), OnceLock::new());
    let poll = || {
        if raised.get().is_none()
            && let Some(Err(exception)) = Python::try_attach(|py| py.check_signals())
        {
            raised.get_or_init(|| exception);
            stop.store(true, Ordering::Relaxed);
        }
    };
    let outcome = py.detach(|| Caller::run(is_small, &stop, &poll, |caller| job(&options, caller)));
    match raised.into_inner() {
        Some(exception) => Err(exception),
        None => outcome.map_err(|error| raise(py, error)),
    }
}
