//! The structures of Arrow's C data and stream interfaces, and who releases them.
//!
//! The producer vouches for its pointers: the interface gives no buffer's size to check them by.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::{ptr, slice};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

#[repr(C)]
pub struct Schema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *const *const Schema,
    dictionary: *const Schema,
    release: Option<unsafe extern "C" fn(*mut Schema)>,
    private_data: *mut c_void,
}

#[repr(C)]
pub struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *const *const u8,
    children: *const *const Array,
    dictionary: *const Array,
    release: Option<unsafe extern "C" fn(*mut Array)>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Stream {
    get_schema: Option<unsafe extern "C" fn(*mut Stream, *mut Schema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Stream, *mut Array) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Stream) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Stream)>,
    private_data: *mut c_void,
}

macro_rules! owned {
    ($($type:ident in $capsule_name:literal),+) => {$(
        impl $type {
            fn released() -> Self {
                // SAFETY: every field is a number, a pointer or an optional function.
                unsafe { std::mem::zeroed() }
            }

            /// Moves the structure out of its capsule, which then has nothing to release.
            fn take(capsule: &Bound<'_, PyAny>) -> PyResult<Self> {
                let pointer = capsule.cast::<PyCapsule>()?.pointer_checked(Some($capsule_name))?;
                // SAFETY: a capsule of this name holds this structure, and the interface lets it move.
                let taken = unsafe { pointer.cast::<Self>().replace(Self::released()) };
                match taken.release {
                    Some(_) => Ok(taken),
                    None => Err(PyValueError::new_err("the Arrow data has been read already")),
                }
            }
        }

        impl Drop for $type {
            fn drop(&mut self) {
                if let Some(release) = self.release {
                    // SAFETY: this is the structure's own callback. Children are only borrowed.
                    unsafe { release(self) }
                }
            }
        }
    )+};
}

owned!(Schema in c"arrow_schema", Array in c"arrow_array", Stream in c"arrow_array_stream");

/// # Safety
/// Unless it is null, `start` must point to `count` items that live and do not change for `'a`.
unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    match start.is_null() {
        true => &[],
        // SAFETY: as the caller says.
        false => unsafe { slice::from_raw_parts(start, count) },
    }
}

/// # Safety
/// Unless it is null, `text` must be a C string that lives for `'a`.
unsafe fn text<'a>(text: *const c_char) -> &'a str {
    match text.is_null() {
        true => "",
        // SAFETY: as the caller says.
        false => unsafe { CStr::from_ptr(text) }.to_str().unwrap_or("?"),
    }
}

macro_rules! tree {
    ($($type:ident),+) => {$(
        impl $type {
            pub fn children(&self) -> &[&Self] {
                // SAFETY: there are so many pointers, none null, to children that live as long.
                unsafe { items(self.children.cast(), self.n_children as usize) }
            }

            pub fn dictionary(&self) -> Option<&Self> {
                // SAFETY: a dictionary lives as long as its parent.
                unsafe { self.dictionary.as_ref() }
            }
        }
    )+};
}

tree!(Schema, Array);

impl Schema {
    pub fn format(&self) -> &str {
        // SAFETY: the schema owns the string.
        unsafe { text(self.format) }
    }

    pub fn name(&self) -> &str {
        // SAFETY: the schema owns the string.
        unsafe { text(self.name) }
    }
}

impl Array {
    pub fn count(&self) -> usize {
        self.length as usize
    }

    /// The slots in the buffers before the array's first.
    pub fn offset(&self) -> usize {
        self.offset as usize
    }

    pub fn buffer_count(&self) -> usize {
        self.n_buffers as usize
    }

    /// A bit for each slot, set unless it is null. Empty if none is.
    pub fn validity(&self) -> &[u8] {
        match self.null_count {
            0 => &[],
            // SAFETY: in every layout that is read, the first buffer is this one, or is absent.
            _ => unsafe { self.buffer(0, (self.offset() + self.count()).div_ceil(8)) },
        }
    }

    /// # Safety
    /// The array's layout must give this buffer at least so many bytes.
    pub unsafe fn buffer(&self, index: usize, bytes: usize) -> &[u8] {
        // SAFETY: the array owns so many buffers, and the caller vouches for the size.
        unsafe {
            let start = items(self.buffers, self.buffer_count()).get(index);
            items(start.copied().unwrap_or(ptr::null()), bytes)
        }
    }
}

impl Stream {
    fn call<T>(
        &mut self,
        function: Option<unsafe extern "C" fn(*mut Self, *mut T) -> c_int>,
        mut out: T,
    ) -> PyResult<T> {
        // SAFETY: these are the stream's own callbacks, and its error lives until the next call.
        unsafe {
            if function.is_some_and(|function| function(self, &mut out) == 0) {
                return Ok(out);
            }
            let cause = self.get_last_error.map_or("", |get| text(get(self)));
            Err(PyValueError::new_err(format!(
                "the Arrow stream failed: {cause}"
            )))
        }
    }
}

/// Takes over all that an object exports: its type, and its chunks.
pub fn import(data: &Bound<'_, PyAny>) -> PyResult<(Schema, Vec<Array>)> {
    if !data.hasattr("__arrow_c_stream__")? {
        let capsules = data.call_method0("__arrow_c_array__")?;
        let schema = Schema::take(&capsules.get_item(0)?)?;
        return Ok((schema, vec![Array::take(&capsules.get_item(1)?)?]));
    }
    let mut stream = Stream::take(&data.call_method0("__arrow_c_stream__")?)?;
    let schema = stream.call(stream.get_schema, Schema::released())?;
    let mut chunks = Vec::new();
    loop {
        data.py().check_signals()?;
        match stream.call(stream.get_next, Array::released())? {
            end if end.release.is_none() => return Ok((schema, chunks)),
            chunk => chunks.push(chunk),
        }
    }
}
