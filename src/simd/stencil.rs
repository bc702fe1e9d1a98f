//! Picks scattered bytes out of a text whose other bytes are known.
//!
//! ```text
//! model   [5, 3, 0], [6, 0, 0]
//! fixed   [ ,  ,  ], [ ,  ,  ]      compared
//! picks    ^  ^  ^    ^  ^  ^       shuffled to the front of their group of 16, and stored
//! ```

use super::{Backend, MAX_LANES, Scalar, Simd, dispatch};

const GROUP: usize = 16;

/// One vector's part of the model. Only as many lanes are in use as the back end has.
#[derive(Clone)]
#[repr(align(64))]
struct Window {
    model: [u8; MAX_LANES],
    /// All ones where the text must be as the model is.
    fixed: [u8; MAX_LANES],
    picks: [u8; MAX_LANES],
    /// Where each group's picks go.
    places: [u32; MAX_LANES / GROUP],
}

#[derive(Clone)]
pub(crate) struct Stencil {
    windows: Vec<Window>,
    lanes: usize,
    length: usize,
}

impl Stencil {
    /// The room that the output needs beyond its bytes.
    pub const SLACK: usize = GROUP;

    /// `picks` are places in the model, rising.
    pub fn new(model: &[u8], picks: impl Iterator<Item = usize>, backend: Backend) -> Self {
        let lanes = dispatch!(backend, |cpu| cpu.lanes());
        let (mut picks, mut count, mut windows) = (picks.peekable(), 0, Vec::new());
        for (index, bytes) in model.chunks(lanes).enumerate() {
            let mut window = Window {
                model: [0; _],
                fixed: [0; _],
                picks: [0; _],
                places: [0; _],
            };
            window.model[..bytes.len()].copy_from_slice(bytes);
            window.fixed[..bytes.len()].fill(u8::MAX);
            for first in (0..lanes).step_by(GROUP) {
                window.places[first / GROUP] = count;
                let (start, mut lane) = (index * lanes + first, first);
                while let Some(pick) = picks.next_if(|&pick| pick < start + GROUP) {
                    window.fixed[first + pick - start] = 0;
                    window.picks[lane] = (pick - start) as u8;
                    (lane, count) = (lane + 1, count + 1);
                }
            }
            windows.push(window);
        }
        Self {
            windows,
            lanes,
            length: model.len(),
        }
    }

    /// The length of the model.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }
}

pub(crate) trait Gather: Copy {
    fn lanes(self) -> usize;
    /// Fills `out` with the picks of a text that starts as the model does, but for those. A text
    /// that ends within the last vector counts as different.
    fn gather(self, stencil: &Stencil, text: &[u8], out: &mut [u8]) -> bool;
}

impl Gather for Scalar {
    fn lanes(self) -> usize {
        GROUP
    }

    fn gather(self, stencil: &Stencil, text: &[u8], out: &mut [u8]) -> bool {
        assert!(stencil.lanes == GROUP);
        let groups = text.as_chunks::<GROUP>().0;
        let mut differences = u8::from(groups.len() < stencil.windows.len());
        for (window, bytes) in stencil.windows.iter().zip(groups) {
            let out = &mut out[window.places[0] as usize..][..GROUP];
            for lane in 0..GROUP {
                differences |= (bytes[lane] ^ window.model[lane]) & window.fixed[lane];
                out[lane] = bytes[usize::from(window.picks[lane]) % GROUP];
            }
        }
        differences == 0
    }
}

impl<S: Simd> Gather for S {
    #[inline(always)]
    fn lanes(self) -> usize {
        S::LANES
    }

    #[inline(always)]
    fn gather(self, stencil: &Stencil, text: &[u8], out: &mut [u8]) -> bool {
        assert!(stencil.lanes == S::LANES);
        let Some(text) = text.get(..stencil.windows.len() * S::LANES) else {
            return false;
        };
        let mut differences = self.splat(0);
        for (window, bytes) in stencil.windows.iter().zip(text.chunks_exact(S::LANES)) {
            let (bytes, mut picked) = (self.load(bytes), [0; MAX_LANES]);
            let changed = self.xor(bytes, self.load(&window.model));
            differences = self.or(differences, self.and(changed, self.load(&window.fixed)));
            self.store(self.shuffle(bytes, self.load(&window.picks)), &mut picked);
            for group in 0..S::LANES / GROUP {
                out[window.places[group] as usize..][..GROUP]
                    .copy_from_slice(&picked[group * GROUP..][..GROUP]);
            }
        }
        self.equal_lanes(differences, self.splat(0)) == u64::MAX >> (64 - S::LANES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_picked_or_compared_wherever_it_is() {
        let model: Vec<u8> = (0..150).collect();
        for backend in Backend::available() {
            for is_picked in
                [|_| true, |at| at % 3 == 1, |at| at % 70 < 2] as [fn(usize) -> bool; 3]
            {
                let picks = || (0..model.len()).filter(|&at| is_picked(at));
                let stencil = Stencil::new(&model, picks(), backend);
                let mut out = vec![0; picks().count() + Stencil::SLACK];
                for place in 0..200 {
                    let mut text: Vec<u8> = (0..200).collect();
                    text[place] = u8::MAX;
                    let fits = dispatch!(backend, |cpu| cpu.gather(&stencil, &text, &mut out));
                    assert_eq!(fits, place >= 150 || is_picked(place), "{backend} {place}");
                    assert!(picks().zip(&out).all(|(at, &byte)| text[at] == byte));
                }
                assert!(!dispatch!(backend, |cpu| cpu.gather(
                    &stencil,
                    &model[..149],
                    &mut out
                )));
            }
        }
    }
}
