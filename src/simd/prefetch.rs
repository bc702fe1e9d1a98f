//! Asks the cache for memory ahead of its use.

use super::Simd;

/// Walks through memory that will be read soon, asking the cache for it a step at a time.
///
/// Spread through the arithmetic, the requests hide the memory's latency. In one burst they
/// overflow the CPU's queue and stall. They fill the second cache level, one batch ahead: the first
/// level, or a longer lead, is no quicker.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) struct Prefetch {
    next: usize,
    stride: usize,
    /// The place in the other half, for [`Self::step_for`].
    other: usize,
}

impl Prefetch {
    /// Covers `upcoming` in about `steps` calls of `step`.
    pub fn new(upcoming: &[u8], steps: usize) -> Self {
        let next = upcoming.as_ptr().addr();
        Self {
            next,
            stride: upcoming.len().div_ceil(steps.max(1)),
            other: next,
        }
    }

    /// The same for `calls` of [`Self::step_for`], which walk the two halves in turn: memory
    /// delivers two streams sooner than one.
    pub fn for_lanes<S: Simd>(upcoming: &[u8], calls: usize) -> Self {
        let (first, second) = upcoming.split_at(upcoming.len() / 2);
        Self {
            other: second.as_ptr().addr(),
            ..Self::new(first, calls * Self::steps_of_call::<S>() / 2)
        }
    }

    /// Wider vectors get through more memory in each step of their work. At order 9 this asks
    /// twice for each cache line, which is quicker than once.
    const fn steps_of_call<S: Simd>() -> usize {
        S::LANES.div_ceil(16)
    }

    #[inline(always)]
    pub fn step_for<S: Simd>(&mut self) {
        for _ in 0..Self::steps_of_call::<S>() {
            self.step();
            std::mem::swap(&mut self.next, &mut self.other);
        }
    }

    /// The same walk, so many bytes further on, for a reader that follows close behind.
    pub fn ahead_by(self, bytes: usize) -> Self {
        let next = self.next.wrapping_add(bytes);
        Self { next, ..self }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has SSE, and a prefetch of any address is only a hint.
        unsafe {
            // Given the addition, the optimiser keeps a pointer for each step of a loop, on the stack.
            std::arch::asm!(
                "prefetcht1 [{next}]",
                "add {next}, {stride}",
                next = inout(reg) self.next,
                stride = in(reg) self.stride,
                options(nomem, nostack),
            );
        }
    }
}
