//! Takes over what an object exports through Arrow's PyCapsule interface, without a copy.

use std::ffi::CStr;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, ArrayRef, make_array};
use arrow_schema::{ArrowError, Field};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// A table or column. A stream can be read only once, and this any number of times.
#[pyclass(frozen)]
pub struct Chunks {
    pub field: Field,
    pub arrays: Vec<ArrayRef>,
}

#[pymethods]
impl Chunks {
    #[new]
    fn new(data: &Bound<'_, PyAny>) -> PyResult<Self> {
        import(data).map(|(field, arrays)| Self { field, arrays })
    }

    fn __len__(&self) -> usize {
        self.arrays.iter().map(|array| array.len()).sum()
    }
}

fn import(data: &Bound<'_, PyAny>) -> PyResult<(Field, Vec<ArrayRef>)> {
    if !data.hasattr("__arrow_c_stream__")? {
        return import_array(&data.call_method0("__arrow_c_array__")?);
    }
    let capsule = data.call_method0("__arrow_c_stream__")?;
    // SAFETY: a capsule of this name holds this structure, and the interface lets it move.
    let stream =
        unsafe { FFI_ArrowArrayStream::from_raw(pointer(&capsule, c"arrow_array_stream")?) };
    // The producer may wait for a thread that needs the GIL, even while it is being released.
    data.py().detach(|| {
        let reader = ArrayStreamReader::try_new(stream).map_err(failure)?;
        let field = Field::clone(reader.field());
        let arrays = reader.map(|array| {
            Python::attach(|py| py.check_signals())?;
            array.map_err(failure)
        });
        Ok((field, arrays.collect::<PyResult<_>>()?))
    })
}

fn import_array(capsules: &Bound<'_, PyAny>) -> PyResult<(Field, Vec<ArrayRef>)> {
    let (schema, array) = (capsules.get_item(0)?, capsules.get_item(1)?);
    // SAFETY: capsules of these names hold these structures, and the interface lets them move.
    let (schema, array) = unsafe {
        (
            FFI_ArrowSchema::from_raw(pointer(&schema, c"arrow_schema")?),
            FFI_ArrowArray::from_raw(pointer(&array, c"arrow_array")?),
        )
    };
    if array.is_released() {
        return Err(PyValueError::new_err(
            "the Arrow data has been read already",
        ));
    }
    let field = Field::try_from(&schema).map_err(failure)?;
    // SAFETY: the producer vouches for its buffers; the interface gives no size to check them by.
    let data = unsafe { from_ffi(array, &schema) }.map_err(failure)?;
    Ok((field, vec![make_array(data)]))
}

fn pointer<T>(capsule: &Bound<'_, PyAny>, name: &CStr) -> PyResult<*mut T> {
    let pointer = capsule.cast::<PyCapsule>()?.pointer_checked(Some(name))?;
    Ok(pointer.cast().as_ptr())
}

fn failure(error: ArrowError) -> PyErr {
    match error.to_string() {
        // Ctrl-C within a producer that is written in Python arrives only as text.
        cause if cause.contains("KeyboardInterrupt") => PyKeyboardInterrupt::new_err(()),
        cause => PyValueError::new_err(format!("the Arrow data cannot be read: {cause}")),
    }
}
