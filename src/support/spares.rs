//! Large buffers that are used again. The allocator would give each back to the system, and every
//! page of the next one would fault.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Spares<T = Vec<u8>>(Arc<Mutex<Vec<T>>>);

impl<T: Default> Spares<T> {
    /// A buffer that still has its last content.
    pub fn take(&self) -> Buffer<T> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Buffer {
            content: spare.unwrap_or_default(),
            home: Some(Self(Arc::clone(&self.0))),
        }
    }
}

/// Dropped, it goes back to its spares, if it has any.
#[derive(Debug, Default)]
pub(crate) struct Buffer<T: Default = Vec<u8>> {
    content: T,
    home: Option<Spares<T>>,
}

impl<T: Default> From<T> for Buffer<T> {
    fn from(content: T) -> Self {
        Self {
            content,
            home: None,
        }
    }
}

impl<T: Default> Deref for Buffer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.content
    }
}

impl<T: Default> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.content
    }
}

impl<T: Default> Drop for Buffer<T> {
    fn drop(&mut self) {
        if let Some(Spares(home)) = &self.home {
            home.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(std::mem::take(&mut self.content));
        }
    }
}
