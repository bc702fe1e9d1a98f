//! A variant's parts, one grid at a time.

use super::locate::first_repeat;
use crate::finding::{Code, Codes};
use crate::grid::{Part, PartKind, RuleSet};

/// The codes that the parts give a grid. `value` reads a cell.
#[inline]
pub(super) fn codes(rules: &RuleSet, value: impl Fn(usize) -> u8 + Copy) -> Codes {
    let order = rules.shape().order();
    (rules.parts()).fold(Codes::NONE, |codes, part| {
        codes | codes_of(part, order, value)
    })
}

#[inline]
fn codes_of(part: Part<'_>, order: usize, value: impl Fn(usize) -> u8 + Copy) -> Codes {
    if !part.kind.is_group() {
        let code = match part.kind {
            PartKind::Unmarked => Code::UnitConflict,
            _ => Code::PairConflict,
        };
        return Codes::when(!cells_at_fault(part, code, order, value).is_empty(), code);
    }
    // Bit 0 is the blank's.
    let (mut seen, mut repeated, mut sum, mut is_full) = (0, 0, 0, true);
    for value in part.indices().map(value) {
        let bit = 1_u64 << (value % 64);
        (seen, repeated) = (seen | bit, repeated | seen & bit);
        (sum, is_full) = (sum + u32::from(value), is_full & (value != 0));
    }
    let has_repeat = match order {
        ..64 => repeated > 1,
        _ => first_repeat(part.indices(), value).is_some(),
    };
    let wanted = u32::from(part.number);
    Codes::when(has_repeat, Code::UnitConflict)
        | Codes::when(
            (wanted > 0) & ((sum > wanted) | is_full & (sum < wanted)),
            Code::CageSum,
        )
}

fn cells_at_fault(
    part: Part<'_>,
    code: Code,
    order: usize,
    value: impl Fn(usize) -> u8,
) -> Vec<usize> {
    let clash = |&[first, second]: &[usize; 2]| {
        let gap = u8::from(part.kind == PartKind::Consecutive);
        value(first).min(value(second)) > 0 && value(first).abs_diff(value(second)) == gap
    };
    let is_unmarked = |&cell: &usize| u16::from(value(cell)) == part.number;
    match part.kind {
        _ if code == Code::CageSum => part.indices().collect(),
        kind if kind.is_group() => first_repeat(part.indices(), value)
            .into_iter()
            .flatten()
            .collect(),
        PartKind::Unmarked => part.indices().find(is_unmarked).into_iter().collect(),
        kind => kind
            .pairs(order)
            .find(clash)
            .into_iter()
            .flatten()
            .collect(),
    }
}

/// A part that a grid breaks.
pub(crate) struct Breach<'a> {
    pub part: Part<'a>,
    pub code: Code,
    pub cells: Vec<usize>,
}

/// The first with one of these codes.
pub(crate) fn first_breach<'a>(
    rules: &'a RuleSet,
    grid: &[u8],
    wanted: Codes,
) -> Option<Breach<'a>> {
    let (order, value) = (rules.shape().order(), |cell: usize| grid[cell]);
    rules.parts().find_map(|part| {
        let code = (codes_of(part, order, value) & wanted).iter().next()?;
        Some(Breach {
            part,
            code,
            cells: cells_at_fault(part, code, order, value),
        })
    })
}
