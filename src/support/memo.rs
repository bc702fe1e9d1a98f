//! Remembers a slow function of a name, for all threads, without a lock.

use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

const SLOTS: usize = 1024;

/// The slots that a name may take. If others have them all, it is worked out each time.
const PROBES: usize = 4;

/// Longer names are not kept, so that memory stays small.
const MAX_NAME_BYTES: usize = 256;

pub(crate) struct Memo<T> {
    slots: Vec<OnceLock<(Box<str>, T)>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        let slots = (0..SLOTS + PROBES).map(|_| OnceLock::new()).collect();
        Self { slots }
    }
}

impl<T: Copy> Memo<T> {
    pub fn get(&self, name: &str, work_out: impl Fn() -> T) -> T {
        let first = xxh3_64(name.as_bytes()) as usize % SLOTS;
        (self.slots[first..first + PROBES].iter())
            .filter(|_| name.len() <= MAX_NAME_BYTES)
            .map(|slot| slot.get_or_init(|| (name.into(), work_out())))
            .find(|(known, _)| **known == *name)
            .map_or_else(&work_out, |&(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn each_name_keeps_its_value_and_the_first_are_worked_out_once() {
        let (memo, calls) = (Memo::default(), Cell::new(0));
        let ask = |count: usize| {
            for number in 0..count {
                let work_out = || {
                    calls.set(calls.get() + 1);
                    number
                };
                assert_eq!(memo.get(&number.to_string(), work_out), number);
            }
            calls.take()
        };
        assert_eq!([ask(100), ask(100)], [100, 0]);
        ask(5 * SLOTS);
        assert!(ask(5 * SLOTS) > 3 * SLOTS);
        assert_eq!(ask(100), 0);
    }
}
