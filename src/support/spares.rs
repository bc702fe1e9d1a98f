//! Large buffers that are used again. The allocator would give each back to the system, and every
//! page of the next one would fault.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Spares(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spares {
    /// A buffer that still has its last content.
    pub fn take(&self) -> Buffer {
        let bytes = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop()
            .unwrap_or_default();
        Buffer {
            bytes,
            home: Some(self.clone()),
        }
    }
}

/// Dropped, it goes back to its spares, if it has any.
#[derive(Debug, Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    home: Option<Spares>,
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, home: None }
    }
}

impl Deref for Buffer {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.bytes
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(Spares(home)) = &self.home {
            home.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(std::mem::take(&mut self.bytes));
        }
    }
}
