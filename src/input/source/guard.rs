//! Keeps the process alive when a mapped file shrinks.
//!
//! Touching a page beyond a file's end raises SIGBUS. For a guarded map, the handler puts zeros in
//! place of the whole map and sets a flag, and the reader goes on until it is asked to verify. Any
//! other SIGBUS goes to whoever handled it before.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, ptr};

/// A handler can take no lock, so the maps are in a fixed table. Further files are read instead.
static SLOTS: [Slot; 64] = [const { Slot::free() }; 64];

static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

struct Slot {
    /// 0 in a free slot.
    start: AtomicUsize,
    length: AtomicUsize,
    has_faulted: AtomicBool,
}

impl Slot {
    const fn free() -> Self {
        Self {
            start: AtomicUsize::new(0),
            length: AtomicUsize::new(0),
            has_faulted: AtomicBool::new(false),
        }
    }
}

/// It must be dropped before its map is.
pub(super) struct Guard(&'static Slot);

impl Guard {
    /// None if the table is full, or the program has since set a handler of its own.
    pub fn new(map: &memmap2::Mmap) -> Option<Self> {
        if !install_handler() {
            return None;
        }
        let start = map.as_ptr().expose_provenance();
        let slot = SLOTS.iter().find(|slot| {
            slot.start
                .compare_exchange(0, start, SeqCst, SeqCst)
                .is_ok()
        })?;
        slot.has_faulted.store(false, SeqCst);
        slot.length.store(map.len(), SeqCst);
        Some(Self(slot))
    }

    pub fn has_faulted(&self) -> bool {
        self.0.has_faulted.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.length.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

/// Installs the handler at the first call, and returns whether it is in place.
fn install_handler() -> bool {
    let handler: extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void) = on_bus_error;
    // SAFETY: zeros are a valid `sigaction`, the pointers are live, and the handler only makes
    // calls that are safe in one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        PREVIOUS.get_or_init(|| {
            let mut previous = action;
            action.sa_sigaction = handler as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGBUS, &action, &mut previous);
            previous
        });
        libc::sigaction(libc::SIGBUS, ptr::null(), &mut action);
        action.sa_sigaction == handler as libc::sighandler_t
    }
}

extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: with `SA_SIGINFO` the system passes a valid `info`.
    let (address, is_fault) = unsafe { ((*info).si_addr().addr(), (*info).si_code > 0) };
    if is_fault && SLOTS.iter().any(|slot| fill_with_zeros(slot, address)) {
        return;
    }
    // SAFETY: these calls are async-signal-safe, and the action is the one that was replaced.
    unsafe {
        match PREVIOUS.get() {
            Some(previous) => _ = libc::sigaction(signal, previous, ptr::null_mut()),
            None => _ = libc::signal(signal, libc::SIG_DFL),
        }
        // A fault comes again by itself, once this handler returns.
        if !is_fault {
            libc::raise(signal);
        }
    }
}

/// Returns whether the address is in this slot's map, and can now be read.
fn fill_with_zeros(slot: &Slot, address: usize) -> bool {
    let (start, length) = (slot.start.load(SeqCst), slot.length.load(SeqCst));
    // The slot may have passed to another map between the two loads.
    if !(start..start + length).contains(&address) || slot.start.load(SeqCst) != start {
        return false;
    }
    slot.has_faulted.store(true, SeqCst);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
    let start = ptr::with_exposed_provenance_mut(start);
    // SAFETY: the range is exactly one map, which the faulting thread keeps alive by reading it.
    // `mmap` is a bare system call.
    unsafe { libc::mmap(start, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
}
