//! Runs a job without the GIL, and turns its end into Python's terms.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;
use sudokulint::embed::Options;
use sudokulint::{Error, Warning};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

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

/// Python handles signals only on its main thread, so the job gets a thread of its own while this
/// one looks for them. A handler that raises, as that of Ctrl-C does, stops the job.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    named: &Named,
    job: impl FnOnce(&Options, &AtomicBool) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (options, stop) = (&options(py, named)?, &AtomicBool::new(false));
    let outcome = py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job(options, stop)
            })?;
            let mut signals = Ok(());
            while signals.is_ok()
                && ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout)
            {
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            stop.store(true, Ordering::Relaxed);
            let outcome = worker
                .join()
                .unwrap_or_else(|bug| panic::resume_unwind(bug));
            signals.map(|()| outcome)
        })
    });
    outcome?.map_err(|error| raise(py, error))
}
